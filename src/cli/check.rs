//! `gunkview check`

use anyhow::Result;
use serde_json::{Value, json};

use super::input::{AtSavePoint, Input};
use super::terminal::{self, Outcome, camera_json};
use crate::analysis::check::{self, Problem, Severity};
use crate::scene::World;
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
        let errors = problems.iter().filter(|problem| problem.kind.severity() == Severity::Error).count();
        if self.json {
            let entries: Vec<Value> = problems.iter().map(|problem| entry(&world, problem)).collect();
            terminal::print_json(&json!({ "problems": entries }))?;
        } else {
            let summary = format!("{}, {}", counted(errors, "error"), counted(problems.len() - errors, "warning"));
            terminal::print(problems.iter().flat_map(lines).chain([summary]))?;
        }
        Ok(Outcome::findings_if(errors > 0))
    }
}

fn entry(world: &World, problem: &Problem) -> Value {
    json!({
        "kind": problem.kind,
        "severity": problem.kind.severity(),
        "message": problem.message,
        "advice": problem.kind.advice(),
        "quads": problem.quads,
        "bnvs": problem.volumes,
        "camera": camera_json(problem.camera),
        "file": world.scripts.as_ref().zip(problem.place).map(|(program, place)| &program.files[place.file].name),
        "line": problem.place.map(|place| place.line),
    })
}

fn lines(problem: &Problem) -> impl Iterator<Item = String> {
    let severity = if problem.kind.severity() == Severity::Error { "error" } else { "warning" };
    let lines = [
        Some(format!("{severity}[{}]: {}", problem.kind.name(), problem.message)),
        (!problem.quads.is_empty()).then(|| format!("  quads: {}", abridged(problem.quads.iter(), 10))),
        Some(format!("  to do: {}", problem.kind.advice())),
        problem.place.is_none().then(|| format!("  look:  --camera {}", decimals(problem.camera.to_array(), ","))),
        Some(String::new()),
    ];
    lines.into_iter().flatten()
}
