//! `gunkview check`

use anyhow::Result;
use serde_json::json;

use super::input::{AtSavePoint, Input};
use super::terminal::{self, Outcome};
use crate::analysis::check::{self, Problem, Severity};
use crate::support::text::{abridged, counted, decimals};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    at: AtSavePoint,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<Outcome> {
        let world = self.input.load()?.world;
        let problems = terminal::with_progress(|progress| check::run(&world, &self.at.state(&world), progress))?;
        let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
        if self.json {
            terminal::print_json(&json!({ "problems": problems }))?;
        } else {
            let summary = format!("{}, {}", counted(errors, "error"), counted(problems.len() - errors, "warning"));
            terminal::print(problems.iter().flat_map(lines).chain([summary]))?;
        }
        Ok(Outcome::findings_if(errors > 0))
    }
}

fn lines(problem: &Problem) -> impl Iterator<Item = String> {
    let severity = if problem.severity == Severity::Error { "error" } else { "warning" };
    let lines = [
        Some(format!("{severity}[{}]: {}", problem.kind.name(), problem.message)),
        (!problem.quads.is_empty()).then(|| format!("  quads: {}", abridged(problem.quads.iter(), 10))),
        Some(format!("  to do: {}", problem.advice)),
        problem.file.is_none().then(|| format!("  look:  --camera {}", decimals(problem.camera.to_array(), ","))),
        Some(String::new()),
    ];
    lines.into_iter().flatten()
}
