//! `gunkview timeline`

use anyhow::Result;
use serde::Serialize;

use super::input::{AtSavePoint, InputOptions};
use super::script::{Remark, read_scripts};
use super::terminal;
use crate::play::cutscene::bare;
use crate::play::cutscene::timeline::Timeline;
use crate::play::{Simulation, StartConditions};
use crate::script::{Event, Program, ScriptValue};
use crate::support::text::counted;

#[derive(clap::Args)]
#[command(mut_arg("path", |path| path.help("A level, a folder of .bsl files, or one .bsl [default: the built-in level]")))]
pub struct TimelineArguments {
    #[command(flatten)]
    input: InputOptions,
    /// The script function to run from tick 0
    #[arg(long, value_name = "FUNCTION")]
    play: String,
    #[command(flatten)]
    at: AtSavePoint,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct TimelineReport<'a> {
    ticks: u32,
    events: Vec<ListedEvent<'a>>,
    warnings: Vec<Remark>,
}

#[derive(Serialize)]
struct ListedEvent<'a> {
    tick: u32,
    command: &'a str,
    arguments: Vec<ListedValue<'a>>,
    file: &'a str,
    line: u32,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ListedValue<'a> {
    Int(i32),
    Float(f32),
    Text(&'a str),
}

impl TimelineArguments {
    pub fn run(self) -> Result<()> {
        let (program, world) = read_scripts(&self.input)?;
        let start = StartConditions { play: Some(self.play.clone()), ..self.at.scenario().into() };
        start.check_play(Some(&program))?;
        terminal::warn(&start.scenario.doubts_about_save_point(Some(&program)));
        let timeline = match &world {
            Some(world) => Simulation::new(world, start).timeline(world),
            None => bare::play(&program, &start.scenario, &self.play),
        };
        let warnings = timeline.warnings_with_slips(&program);
        terminal::warn(&Vec::from_iter(warnings.iter().map(|warning| program.report(warning))));
        if !self.json {
            return terminal::print(lines(&program, &timeline));
        }
        terminal::print_json(&TimelineReport {
            ticks: timeline.ticks,
            events: timeline.events.iter().map(|event| ListedEvent::new(&program, event)).collect(),
            warnings: warnings.into_iter().map(|warning| Remark::new(&program, warning)).collect(),
        })
    }
}

fn lines(program: &Program, timeline: &Timeline) -> Vec<String> {
    let line =
        |Event { tick, command, .. }: &Event| format!("{tick:>6}  {:28}  {command}", program.describe(command.place));
    let total = format!("{} in {}", counted(timeline.events.len(), "event"), counted(timeline.ticks as usize, "tick"));
    let head = format!("{:>6}  {:28}  command", "tick", "line");
    [head].into_iter().chain(timeline.events.iter().map(line)).chain([total]).collect()
}

impl<'a> ListedEvent<'a> {
    fn new(program: &'a Program, Event { tick, command, .. }: &'a Event) -> Self {
        let listed = |value: &'a ScriptValue| match value {
            &ScriptValue::Int(whole) => ListedValue::Int(whole),
            &ScriptValue::Float(real) => ListedValue::Float(real),
            ScriptValue::Text(text) => ListedValue::Text(text),
        };
        Self {
            tick: *tick,
            command: &command.name,
            arguments: command.arguments.iter().map(listed).collect(),
            file: &program.files[command.place.file].name,
            line: command.place.line,
        }
    }
}
