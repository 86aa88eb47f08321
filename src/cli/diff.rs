//! `gunkview diff`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::input::{InputOptions, LevelChoice};
use super::terminal::{self, CommandOutcome};
use crate::analysis::diff::Diff;
use crate::analysis::listing;
use crate::analysis::part_diff::{DifferenceKind, PartDiff};
use crate::analysis::thing_diff::ThingDiff;
use crate::analysis::thing_pairs::Pair;
use crate::scene::{QuadId, State, ThingId, World};
use crate::support::text::decimals;

/// Of each kind, in the text report. JSON lists them all.
const MOST_LISTED: usize = 20;

#[derive(clap::Args)]
pub struct DiffArguments {
    /// The old level
    a: PathBuf,
    /// The new level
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
        let old = InputOptions { path: Some(self.a), choice: self.choice }.load()?.world;
        let new = second.load()?.world;
        let diff = Diff::between(&old, &new);
        let Diff { added, removed, changed, things, parts, not_compared, is_in_doubt } = &diff;
        if self.json {
            let old_state = State::stored(&old);
            let new_state = State::stored(&new);
            let of_old = |&id: &ThingId| listing::entry(&old, &old_state, id, 0);
            let of_new = |&id: &ThingId| listing::entry(&new, &new_state, id, 0);
            let pairs = |pairs: &[Pair]| {
                pairs
                    .iter()
                    .map(|pair| json!({ "old": of_old(&pair.old), "new": of_new(&pair.new) }))
                    .collect::<Vec<_>>()
            };
            let mut report = json!({
                "added": added.len(), "removed": removed.len(), "changed": changed.len(),
                "added_quads": added, "removed_quads": removed, "changed_quads": changed,
                "added_things": things.added.iter().map(of_new).collect::<Vec<_>>(),
                "removed_things": things.removed.iter().map(of_old).collect::<Vec<_>>(),
                "moved_things": pairs(&things.moved), "changed_things": pairs(&things.changed),
                "not_compared": not_compared,
            });
            for part in parts {
                for verb in DifferenceKind::ALL {
                    report[part.part.to_lowercase()][verb.name()] = json!(Vec::from_iter(part.names(verb)));
                }
            }
            terminal::print_json(&report)?;
        } else {
            let mut lines =
                vec![format!("quads: {} added, {} removed, {} changed", added.len(), removed.len(), changed.len())];
            lines.extend(added.iter().take(MOST_LISTED).map(|&id| format!("+ {}", whereabouts(&new, id))));
            lines.extend(removed.iter().take(MOST_LISTED).map(|&id| format!("- {}", whereabouts(&old, id))));
            lines.extend(
                changed
                    .iter()
                    .take(MOST_LISTED)
                    .map(|change| format!("~ {}: {}", whereabouts(&new, change.new), change.what())),
            );
            lines.extend(cut_note([added.len(), removed.len(), changed.len()]));
            lines.extend((!things.is_empty()).then(|| thing_lines([&old, &new], things)).into_iter().flatten());
            lines.extend(parts.iter().filter(|part| !part.differences.is_empty()).flat_map(part_lines));
            lines.extend(not_compared.iter().take(MOST_LISTED).map(|words| format!("Not compared: {words}")));
            lines.extend(cut_note([not_compared.len()]));
            terminal::print(lines)?;
        }
        Ok(CommandOutcome::findings_if(!diff.is_empty() || *is_in_doubt))
    }
}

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
    lines.extend(changed.iter().take(MOST_LISTED).map(|pair| format!("~ {}: changed", name(new, pair.new))));
    lines.extend(cut_note([added.len(), removed.len(), moved.len(), changed.len()]));
    lines
}

fn whereabouts(world: &World, id: QuadId) -> String {
    format!("quad {id} at {} ({})", decimals(world[id].centre().to_array(), ","), world[world[id].texture].name)
}
