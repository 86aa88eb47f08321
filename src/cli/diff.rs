//! `gunkview diff`

use std::path::PathBuf;

use anyhow::Result;
use serde::{Serialize, Serializer};

use super::input::{InputOptions, LevelChoice};
use super::terminal::{self, CommandOutcome};
use crate::analysis::diff::{Diff, QuadChange};
use crate::analysis::listing::{self, ListedThing};
use crate::analysis::part_diff::{DifferenceKind, PartDiff};
use crate::analysis::thing_diff::{ChangedField, ThingDiff, changed_fields};
use crate::analysis::thing_pairs::Pair;
use crate::scene::{QuadId, State, ThingId, World};
use crate::support::text::decimals;

/// The text report lists at most this many differences of each kind. JSON lists them all.
const MOST_LISTED: usize = 20;

#[derive(clap::Args)]
pub struct DiffArguments {
    /// The old level
    a: PathBuf,
    /// The new level, to which --edits applies
    b: PathBuf,
    #[command(flatten)]
    choice: LevelChoice,
    /// The level of B, where it is not that of A
    #[arg(long, value_name = "NAME")]
    level_b: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl DiffArguments {
    pub fn run(self) -> Result<CommandOutcome> {
        let mut second = InputOptions { path: Some(self.b), choice: self.choice.clone() };
        second.choice.level = self.level_b.or(second.choice.level);
        let mut first = InputOptions { path: Some(self.a), choice: self.choice };
        first.choice.edits = None;
        let old = first.load()?.world;
        let new = second.load()?.world;
        let diff = Diff::between(&old, &new);
        if self.json {
            // A `Value` widens each `f32`, and so prints it with the digits that this command has always printed.
            terminal::print_json(&serde_json::to_value(DiffReport::new(&old, &new, &diff))?)?;
        } else {
            terminal::print(text_lines(&old, &new, &diff))?;
        }
        Ok(CommandOutcome::findings_if(!diff.is_empty() || diff.is_in_doubt))
    }
}

#[derive(Serialize)]
struct DiffReport<'a> {
    // These three count quads.
    added: usize,
    removed: usize,
    changed: usize,
    added_quads: &'a [QuadId],
    removed_quads: &'a [QuadId],
    changed_quads: &'a [QuadChange],
    added_things: Vec<ListedThing>,
    removed_things: Vec<ListedThing>,
    moved_things: Vec<PairReport>,
    changed_things: Vec<PairReport>,
    not_compared: &'a [String],
    #[serde(flatten, serialize_with = "parts_by_name")]
    parts: &'a [PartDiff],
}

#[derive(Serialize)]
struct PairReport {
    old: ListedThing,
    new: ListedThing,
    fields: Vec<ChangedField>,
}

#[derive(Serialize)]
struct PartReport<'a> {
    added: Vec<&'a str>,
    removed: Vec<&'a str>,
    changed: Vec<&'a str>,
}

impl<'a> DiffReport<'a> {
    fn new(old: &World, new: &World, diff: &'a Diff) -> Self {
        let old_state = State::stored(old);
        let new_state = State::stored(new);
        let of_old = |&id: &ThingId| listing::entry(old, &old_state, id, 0);
        let of_new = |&id: &ThingId| listing::entry(new, &new_state, id, 0);
        let of_pair = |pair: &Pair| PairReport {
            old: of_old(&pair.old),
            new: of_new(&pair.new),
            fields: changed_fields(&old[pair.old], &new[pair.new]),
        };
        Self {
            added: diff.added.len(),
            removed: diff.removed.len(),
            changed: diff.changed.len(),
            added_quads: &diff.added,
            removed_quads: &diff.removed,
            changed_quads: &diff.changed,
            added_things: diff.things.added.iter().map(of_new).collect(),
            removed_things: diff.things.removed.iter().map(of_old).collect(),
            moved_things: diff.things.moved.iter().map(of_pair).collect(),
            changed_things: diff.things.changed.iter().map(of_pair).collect(),
            not_compared: &diff.not_compared,
            parts: &diff.parts,
        }
    }
}

fn parts_by_name<S: Serializer>(parts: &[PartDiff], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(parts.iter().map(|part| {
        let [added, removed, changed] = DifferenceKind::ALL.map(|verb| part.names(verb).collect());
        (part.part.to_lowercase(), PartReport { added, removed, changed })
    }))
}

fn text_lines(old: &World, new: &World, diff: &Diff) -> Vec<String> {
    let Diff { added, removed, changed, things, parts, not_compared, .. } = diff;
    let mut lines = vec![format!("quads: {} added, {} removed, {} changed", added.len(), removed.len(), changed.len())];
    lines.extend(added.iter().take(MOST_LISTED).map(|&id| format!("+ {}", quad_text(new, id))));
    lines.extend(removed.iter().take(MOST_LISTED).map(|&id| format!("- {}", quad_text(old, id))));
    for change in changed.iter().take(MOST_LISTED) {
        lines.push(format!("~ {}: {}", quad_text(new, change.new), change.what()));
    }
    lines.extend(cut_note([added.len(), removed.len(), changed.len()]));
    if !things.is_empty() {
        lines.extend(thing_lines([old, new], things));
    }
    lines.extend(parts.iter().filter(|part| !part.differences.is_empty()).flat_map(part_lines));
    lines.extend(not_compared.iter().take(MOST_LISTED).map(|words| format!("Not compared: {words}")));
    lines.extend(cut_note([not_compared.len()]));
    lines
}

/// Says that the list is not complete, if any of the counts is over the limit.
fn cut_note<const N: usize>(counts: [usize; N]) -> Option<String> {
    let is_cut = counts.into_iter().any(|count| count > MOST_LISTED);
    is_cut.then(|| format!("(the first {MOST_LISTED} of each; --json lists them all)"))
}

fn part_lines(part: &PartDiff) -> Vec<String> {
    let counts @ [added, removed, changed] = DifferenceKind::ALL.map(|verb| part.names(verb).count());
    let mut lines = vec![format!("{}: {added} added, {removed} removed, {changed} changed", part.part)];
    for (verb, sign) in DifferenceKind::ALL.into_iter().zip(['+', '-', '~']) {
        lines.extend(part.names(verb).take(MOST_LISTED).map(|name| format!("{sign} {name}")));
    }
    lines.extend(cut_note(counts));
    lines
}

fn thing_lines([old, new]: [&World; 2], ThingDiff { added, removed, moved, changed }: &ThingDiff) -> Vec<String> {
    let place = |world: &World, id: ThingId| decimals(world[id].position.to_array(), ",");
    let name =
        |world: &World, id: ThingId| format!("{} {} at {}", world[id].kind.name(), world[id].label, place(world, id));
    let mut lines = vec![format!(
        "things: {} added, {} removed, {} moved, {} changed",
        added.len(),
        removed.len(),
        moved.len(),
        changed.len()
    )];
    lines.extend(added.iter().take(MOST_LISTED).map(|&id| format!("+ {}", name(new, id))));
    lines.extend(removed.iter().take(MOST_LISTED).map(|&id| format!("- {}", name(old, id))));
    lines.extend(
        moved
            .iter()
            .take(MOST_LISTED)
            .map(|pair| format!("> {}: moved from {}", name(new, pair.new), place(old, pair.old))),
    );
    for pair in changed.iter().take(MOST_LISTED) {
        lines.push(format!("~ {}: changed", name(new, pair.new)));
        let fields = changed_fields(&old[pair.old], &new[pair.new]);
        for ChangedField { name, old, new } in fields.iter().take(MOST_LISTED) {
            let [old, new] = [old, new].map(|value| value.as_deref().unwrap_or("absent"));
            lines.push(format!("    {name}: {old} -> {new}"));
        }
        lines.extend(cut_note([fields.len()]));
    }
    lines.extend(cut_note([added.len(), removed.len(), moved.len(), changed.len()]));
    lines
}

fn quad_text(world: &World, id: QuadId) -> String {
    format!("quad {id} at {} ({})", decimals(world[id].centre().to_array(), ","), world[world[id].texture].name)
}
