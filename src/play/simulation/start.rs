//! What a simulation starts from.

use anyhow::{Context, bail, ensure};

use crate::play::{Doors, SavePoint, Scenario};
use crate::script::{Fault, Program};
use crate::support::text::abridged;

/// How a level stands before its first tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StartConditions {
    pub scenario: Scenario,
    /// Where all doors stand. With `None`, they are as the scripts leave them.
    pub doors: Option<Doors>,
    /// The index of the animation that every rig plays, if the rig has one with that index.
    pub act: Option<u32>,
    pub walks_patrols: bool,
    /// The script function that runs from tick 0.
    pub play: Option<String>,
}

impl StartConditions {
    /// Fails if a function is to be played that cannot be.
    pub fn check_play(&self, program: Option<&Program>) -> anyhow::Result<()> {
        let Some(function) = &self.play else { return Ok(()) };
        let program = program.with_context(|| format!("{function} cannot be played, since there are no scripts"))?;
        ensure!(
            self.scenario.save_point.number().is_some(),
            "{function} cannot be played at the save point none, where no script runs"
        );
        if program.functions.contains_key(function) {
            return Ok(());
        }
        let namesake = program.functions.keys().find(|name| name.eq_ignore_ascii_case(function));
        let syntax_error = program.warnings.iter().find(|warning| warning.fault == Fault::Syntax);
        let hint = match (namesake, syntax_error, program.cutscenes()) {
            (Some(name), ..) => format!("; letter case matters, and there is {name}"),
            (_, Some(error), _) => format!(" without an error; see {}", program.report(error)),
            (.., cutscenes) if cutscenes.is_empty() => String::new(),
            (.., cutscenes) => format!("; the cutscenes are {}", abridged(cutscenes.into_iter(), 12)),
        };
        bail!("no script defines {function}{hint}")
    }
}

impl From<Scenario> for StartConditions {
    fn from(scenario: Scenario) -> Self {
        Self { scenario, ..Self::default() }
    }
}

impl From<SavePoint> for StartConditions {
    fn from(save_point: SavePoint) -> Self {
        Scenario::from(save_point).into()
    }
}
