//! `gunkview check`

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::input::{AtSavePoint, InputOptions, OpenedInput};
use super::terminal::{self, CommandOutcome, camera_json};
use crate::analysis::check::{self, Baselines, CheckReport, Problem, ProblemKind, Severity};
use crate::import::Catalog;
use crate::play::Simulation;
use crate::scene::{QuadId, VolumeId, World};
use crate::support::text::{abridged, counted};
use crate::view::name_of;

#[derive(clap::Args)]
pub struct CheckArguments {
    #[command(flatten)]
    input: InputOptions,
    /// An older build of the level; only the problems that it does not have are listed
    #[arg(long, value_name = "OLDER")]
    since: Option<PathBuf>,
    /// Also list the problems that a package inherits from the game's own level
    #[arg(long)]
    inherited: bool,
    #[command(flatten)]
    at: AtSavePoint,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct CheckOutput<'a> {
    problems: Vec<ProblemEntry<'a>>,
    inherited: Vec<ProblemEntry<'a>>,
    unchanged: usize,
}

#[derive(Serialize)]
struct ProblemEntry<'a> {
    kind: ProblemKind,
    severity: Severity,
    message: &'a str,
    advice: &'static str,
    quads: &'a [QuadId],
    bnvs: &'a [VolumeId],
    camera: [f64; 5],
    file: Option<&'a str>,
    line: Option<u32>,
}

impl CheckArguments {
    pub fn run(self) -> Result<CommandOutcome> {
        let OpenedInput { name, source, world, passed_over } = self.input.load()?;
        let options = self.input.choice.load_options()?;
        terminal::warn(&Simulation::new(&world, self.at.scenario()).doubts(&world));
        let report = terminal::with_progress(|progress| {
            let load_older = |path: &PathBuf| -> Result<World> {
                let catalog = Catalog::open(std::slice::from_ref(path), &options.data)?;
                // The scripts and the edits that were named are the new build's.
                let options = crate::import::LoadOptions { scripts: None, ..options.without_edits() };
                Ok(catalog.counterpart(&name)?.load(&options, progress)?.world)
            };
            let older = self.since.as_ref().map(load_older).transpose()?;
            let installed = source.load_installed(&world, &options, progress)?;
            let baselines = Baselines { older: older.as_ref(), installed: installed.as_ref() };
            check::run(&world, &self.at.scenario().into(), &passed_over, baselines, progress, Default::default())
        })?;
        if self.json {
            let [problems, inherited] = [&report.problems, &report.inherited]
                .map(|problems| problems.iter().map(|problem| entry(&world, problem)).collect());
            terminal::print_json(&CheckOutput { problems, inherited, unchanged: report.unchanged })?;
        } else {
            terminal::print(self.lines(&report))?;
        }
        Ok(CommandOutcome::findings_if(report.problems.iter().any(|problem| problem.severity == Severity::Error)))
    }

    fn lines(&self, CheckReport { problems, inherited, unchanged }: &CheckReport) -> Vec<String> {
        let mut lines: Vec<String> = problems.iter().flat_map(|problem| problem_lines(problem, &self.at)).collect();
        if self.inherited && !inherited.is_empty() {
            lines.extend(["Inherited from the game's own level:".into(), String::new()]);
            lines.extend(inherited.iter().flat_map(|problem| problem_lines(problem, &self.at)));
        }
        lines.extend([check::SAMPLED.into(), tally(problems)]);
        if !inherited.is_empty() {
            let hint = if self.inherited { "" } else { "; --inherited lists them" };
            lines.push(format!("Inherited from the game's own level: {}{hint}", tally(inherited)));
        }
        if let Some(older) = &self.since {
            lines.push(format!("Left out: {} that {} has too", counted(*unchanged, "problem"), older.display()));
        }
        lines
    }
}

fn tally(problems: &[Problem]) -> String {
    let [errors, warnings, notes] = [Severity::Error, Severity::Warning, Severity::Note]
        .map(|severity| Problem::total(problems.iter().filter(|problem| problem.severity == severity)));
    let notes = if notes > 0 { format!(", {}", counted(notes, "note")) } else { String::new() };
    format!("{}, {}{notes}", counted(errors, "error"), counted(warnings, "warning"))
}

fn entry<'a>(world: &'a World, problem: &'a Problem) -> ProblemEntry<'a> {
    ProblemEntry {
        kind: problem.kind,
        severity: problem.severity,
        message: &problem.message,
        advice: problem.advice(),
        quads: &problem.quads,
        bnvs: &problem.volumes,
        camera: camera_json(problem.camera),
        file: world.scripts().zip(problem.place).map(|(program, place)| &*program.files[place.file].name),
        line: problem.place.map(|place| place.line),
    }
}

fn problem_lines(problem: &Problem, at: &AtSavePoint) -> impl Iterator<Item = String> + use<> {
    let lines = [
        Some(format!("{}[{}]: {}", name_of(problem.severity), problem.kind.name(), problem.message)),
        (!problem.quads.is_empty()).then(|| format!("  quads: {}", abridged(problem.quads.iter(), 10))),
        Some(format!("  to do: {}", problem.advice())),
        (problem.item().is_some() && problem.place.is_none())
            .then(|| format!("  look:  {}", at.view_from(problem.camera))),
        Some(String::new()),
    ];
    lines.into_iter().flatten()
}
