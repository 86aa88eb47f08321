//! Which moment of a game a level is taken at.

use std::fmt;

use crate::script::{Assumption, Assumptions, Program, RunOptions, ScriptOutcome};
use crate::support::words::Shell;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Scenario {
    pub save_point: SavePoint,
    pub assumptions: Assumptions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Doors {
    Open,
    /// The doors stand at this frame of their animation. Frame 0 is shut.
    Frame(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum SavePoint {
    /// The level as its scripts, if it has any, leave it at this save point.
    At(u32),
    /// The level with all that its files store. No script runs.
    None,
}

impl Scenario {
    /// What a run of the scripts starts from.
    pub fn run(&self) -> RunOptions {
        let save_point = self.save_point.number().unwrap_or(0);
        RunOptions { save_point, assumptions: self.assumptions.clone(), ..RunOptions::default() }
    }

    /// The scenario as command-line options, leaving out those that have their defaults.
    pub fn options(&self, shell: Shell) -> Vec<String> {
        let save_point = (self.save_point != SavePoint::default()).then(|| format!("--save-point {}", self.save_point));
        let assumed = self.assumptions.iter().map(|one| format!("--assume {}", shell.quoted(&one.to_string())));
        save_point.into_iter().chain(assumed).collect()
    }

    /// Warns of what was asked for and had no effect on a run, since a slip would otherwise pass for an answer.
    pub fn doubts(&self, program: Option<&Program>, outcome: Option<&ScriptOutcome>) -> Vec<String> {
        let is_asked = |assumption: &Assumption| {
            outcome.iter().flat_map(|outcome| &outcome.questions).any(|question| assumption.answers(question))
        };
        let idle = self.assumptions.iter().filter(|assumption| !is_asked(assumption));
        let idle = idle
            .map(|idle| format!("no script asks {} on the way here, so assuming it changes nothing", idle.question));
        self.doubts_about_save_point(program).into_iter().chain(idle).collect()
    }

    pub fn doubts_about_save_point(&self, program: Option<&Program>) -> Vec<String> {
        let asked = self.save_point.number().unwrap_or(0);
        let doubt = match program.map(Program::last_save_point) {
            None if asked > 0 => Some(format!("there are no scripts, so save point {asked} shows all that is stored")),
            Some(last) if asked > last => Some(format!(
                "no script saves point {asked}, so no player sees this state; the last save point is {last}"
            )),
            _ => None,
        };
        doubt.into_iter().collect()
    }
}

impl fmt::Display for SavePoint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::At(number) => number.fmt(f),
            Self::None => f.write_str("none"),
        }
    }
}

impl Doors {
    pub fn frame(self, open_frame: u32) -> u32 {
        if let Self::Frame(frame) = self { frame } else { open_frame }
    }
}

impl SavePoint {
    pub fn number(self) -> Option<u32> {
        if let Self::At(number) = self { Some(number) } else { None }
    }
}

impl Default for SavePoint {
    fn default() -> Self {
        Self::At(0)
    }
}

impl From<SavePoint> for Scenario {
    fn from(save_point: SavePoint) -> Self {
        Self { save_point, ..Self::default() }
    }
}
