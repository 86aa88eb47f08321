//! `gunkview script`

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::Serialize;

use super::input::{AtSavePoint, InputOptions};
use super::terminal;
use crate::import::{LevelEntry, read_scripts_at};
use crate::play::lint::{self, Depth};
use crate::play::{Directory, Scenario, Simulation};
use crate::scene::{Item, World};
use crate::script::effect::CommandTarget;
use crate::script::{Machine, Program, Question, ScriptOutcome, Warning};
use crate::support::order::Order;
use crate::support::text::{abridged, decimal, decimals};

#[derive(clap::Args)]
#[command(mut_arg("path", |path| path.help("A level, a folder of .bsl files, or one .bsl [default: the built-in level]")))]
pub struct ScriptArguments {
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    at: AtSavePoint,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct ScriptReport {
    files: usize,
    functions: usize,
    save_points: Vec<u32>,
    hidden: Vec<i32>,
    created: Vec<usize>,
    locked: Vec<i32>,
    unlocked: Vec<i32>,
    spawned: Vec<String>,
    far: f32,
    fog: FogReport,
    warnings: Vec<Remark>,
    /// For each save point, the trigger volume that saves it.
    saved_by: Vec<Option<String>>,
    assumptions: Vec<Assumed>,
}

/// What a script asked about the game in progress.
#[derive(Serialize)]
struct Assumed {
    question: String,
    answer: i32,
    file: String,
    line: u32,
}

#[derive(Serialize)]
struct FogReport {
    colour: [f32; 3],
    start: f32,
    end: f32,
}

#[derive(Serialize)]
pub struct Remark {
    file: Option<String>,
    line: Option<u32>,
    column: Option<u32>,
    message: String,
}

impl ScriptArguments {
    pub fn run(self) -> Result<()> {
        let (program, world) = read_scripts(&self.input)?;
        let report = ScriptReport::new(&program, world.as_ref(), &self.at.scenario());
        if self.json { terminal::print_json(&report) } else { terminal::print(report.lines()) }
    }
}

/// Reads the scripts that the options name, with their level unless they stand alone.
pub fn read_scripts(input: &InputOptions) -> Result<(Arc<Program>, Option<World>)> {
    let [path, given] = [&input.path, &input.choice.scripts].map(Option::as_deref);
    let scripts_at = |path| read_scripts_at(path).transpose();
    let has_level = |path: &Path| {
        let is_inside = |level: &LevelEntry| level.source.file.path().is_some_and(|file| file.starts_with(path));
        input.catalog().is_ok_and(|catalog| catalog.levels.iter().any(is_inside))
    };
    let alone = match (path, given) {
        (Some(path), None) => scripts_at(path).filter(|_| !has_level(path)),
        (None, Some(given)) => {
            Some(scripts_at(given).with_context(|| format!("{}: no .bsl files here", given.display()))?)
        }
        (Some(path), Some(given)) if scripts_at(path).is_some() && !has_level(path) => scripts_at(given),
        _ => None,
    };
    if let Some(program) = alone {
        anyhow::ensure!(input.choice.edits.is_none(), "--edits needs a level, and these are only scripts");
        return Ok((Arc::new(program?), None));
    }
    let world = input.load()?.world;
    Ok((world.scripts().cloned().unwrap_or_else(|| Arc::new(Program::parse(Vec::new(), Vec::new()))), Some(world)))
}

impl Remark {
    pub fn new(program: &Program, Warning { place, message, .. }: Warning) -> Self {
        Self {
            file: place.map(|place| program.files[place.file].name.clone()),
            line: place.map(|place| place.line),
            column: place.map(|place| place.column),
            message,
        }
    }
}

/// Runs scripts that have no level. Without a save point, nothing runs.
fn run_alone(program: &Program, scenario: &Scenario) -> ScriptOutcome {
    let nothing = Program::default();
    Machine::start(if scenario.save_point.number().is_some() { program } else { &nothing }, scenario.run()).outcome
}

/// The names of the characters that `ai2_spawnall` brings. The player is there already.
fn spawned_by_all<'a>(world: &'a World, directory: &Directory) -> Vec<&'a str> {
    let name = |item| match item {
        Item::Thing(id) if !world[id].is_player() => world[id].name.as_deref(),
        _ => None,
    };
    directory.items(&CommandTarget::EveryCharacter).filter_map(name).collect()
}

impl ScriptReport {
    fn new(program: &Program, world: Option<&World>, scenario: &Scenario) -> Self {
        // Only a level knows its characters' spawn functions.
        let simulation = world.map(|world| Simulation::new(world, scenario.clone()));
        let everyone =
            world.zip(simulation.as_ref()).map(|(world, simulation)| spawned_by_all(world, simulation.directory()));
        let outcome = simulation
            .and_then(|simulation| simulation.outcome().cloned())
            .unwrap_or_else(|| run_alone(program, scenario));
        terminal::warn(&scenario.doubts(Some(program), Some(&outcome)));
        let mut warnings: Vec<Warning> = program.warnings.iter().chain(&outcome.stopped).cloned().collect();
        if let Some(world) = world {
            warnings.extend(lint::missing_subjects(world, program, Depth::Essential));
            warnings.extend(lint::missing_functions(world, program).into_iter().map(|missing| missing.warning));
        }
        warnings.order_by_key(|warning| (warning.place.is_none(), warning.place));
        let saver =
            |number| world.and_then(|world| Some(world[lint::saving_volume(world, program, number)?].label.clone()));
        let atmosphere = outcome.atmosphere;
        let save_points = 0..=program.last_save_point();
        let assumed = |Question { text, answer, place }: &Question| Assumed {
            question: text.clone(),
            answer: *answer,
            file: program.files[place.file].name.clone(),
            line: place.line,
        };
        Self {
            assumptions: outcome.questions.iter().map(assumed).collect(),
            files: program.files.len(),
            functions: program.functions.len(),
            saved_by: save_points.clone().map(saver).collect(),
            save_points: save_points.collect(),
            hidden: outcome.hidden(),
            created: outcome.created(),
            locked: outcome.doors_left(true),
            unlocked: outcome.doors_left(false),
            spawned: outcome.spawned(&everyone.unwrap_or_default()).into_iter().map(String::from).collect(),
            far: atmosphere.far,
            fog: FogReport { colour: atmosphere.fog_colour, start: atmosphere.fog_start, end: atmosphere.fog_end },
            warnings: warnings.into_iter().map(|warning| Remark::new(program, warning)).collect(),
        }
    }

    fn lines(&self) -> Vec<String> {
        fn listed(items: &[impl ToString]) -> String {
            if items.is_empty() { "none".into() } else { abridged(items.iter().map(ToString::to_string), 200) }
        }
        let points = self.save_points.iter().zip(&self.saved_by);
        let points: Vec<String> = points
            .map(|(number, volume)| volume.as_ref().map_or(number.to_string(), |name| format!("{number} (at {name})")))
            .collect();
        let FogReport { colour, start, end } = self.fog;
        let assumed = self.assumptions.iter().map(|Assumed { question, answer, .. }| format!("{question}={answer}"));
        let rows = [
            ("files", self.files.to_string()),
            ("functions", self.functions.to_string()),
            ("save points", listed(&points)),
            ("hidden", listed(&self.hidden)),
            ("created", listed(&self.created)),
            ("locked", listed(&self.locked)),
            ("unlocked", listed(&self.unlocked)),
            ("spawned", listed(&self.spawned)),
            ("far", decimal(self.far)),
            ("fog", format!("{} from {start} to {end}", decimals(colour, ", "))),
            ("assumed", listed(&Vec::from_iter(assumed))),
        ];
        let warning = |Remark { file, line, message, .. }: &Remark| match file.as_ref().zip(*line) {
            Some((file, line)) => format!("{file}:{line}: {message}"),
            None => format!("warning: {message}"),
        };
        rows.into_iter()
            .map(|(name, value)| format!("{name:14}{value}"))
            .chain(self.warnings.iter().map(warning))
            .collect()
    }
}
