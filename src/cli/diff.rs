//! `gunkview diff`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::input::{Choice, Input};
use super::{Outcome, terminal};
use crate::analysis::diff::Diff;
use crate::scene::{QuadId, Scene};
use crate::support::text::decimals;

/// Of each kind, in the text report. JSON lists them all.
const MOST_LISTED: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// The old level
    a: PathBuf,
    /// The new level
    b: PathBuf,
    #[command(flatten)]
    choice: Choice,
    /// The level of B, where it is not that of A
    #[arg(long, value_name = "NAME")]
    level_b: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<Outcome> {
        let mut second = Input { path: Some(self.b), choice: self.choice.clone() };
        second.choice.level = self.level_b.or(second.choice.level);
        let (old, new) = (Input { path: Some(self.a), choice: self.choice }.load()?.scene, second.load()?.scene);
        let diff = Diff::between(&old, &new);
        let Diff { added, removed, changed } = &diff;
        if self.json {
            terminal::print_json(&json!({
                "added": added.len(), "removed": removed.len(), "changed": changed.len(),
                "added_quads": added, "removed_quads": removed, "changed_quads": changed,
            }))?;
        } else {
            let mut lines =
                vec![format!("{} added, {} removed, {} changed", added.len(), removed.len(), changed.len())];
            lines.extend(added.iter().take(MOST_LISTED).map(|&id| format!("+ {}", whereabouts(&new, id))));
            lines.extend(removed.iter().take(MOST_LISTED).map(|&id| format!("- {}", whereabouts(&old, id))));
            lines.extend(
                changed
                    .iter()
                    .take(MOST_LISTED)
                    .map(|change| format!("~ {}: {}", whereabouts(&new, change.new), change.what())),
            );
            if added.len().max(removed.len()).max(changed.len()) > MOST_LISTED {
                lines.push(format!("(the first {MOST_LISTED} of each; --json lists them all)"));
            }
            terminal::print(lines)?;
        }
        Ok(Outcome::findings_if(!diff.is_empty()))
    }
}

fn whereabouts(scene: &Scene, id: QuadId) -> String {
    format!("quad {id} at {} ({})", decimals(scene[id].centre().to_array(), ","), scene[scene[id].texture].name)
}
