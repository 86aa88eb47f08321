//! The steps of a patrol path as people read them: in sentences, and counted from 1.

use super::{MissingReference, Thing, ThingData};
use crate::formats::oni::patrol::PatrolStep;
use crate::support::text::{counted, decimal, decimals};

/// By their stored numbers.
const GAITS: [&str; 8] = [
    "Move as the alert level demands",
    "Stand still",
    "Crouch",
    "Creep",
    "Walk without aiming",
    "Walk",
    "Run without aiming",
    "Run",
];
const FACINGS: [&str; 4] = ["forwards", "backwards", "to the left", "to the right"];

impl Thing {
    /// The steps of a patrol path, each with its number. Anything else has none.
    pub fn numbered_steps(&self) -> impl Iterator<Item = (usize, &PatrolStep)> {
        let steps = if let ThingData::Path { steps, .. } = &self.data { steps.as_slice() } else { &[] };
        (1..).zip(steps)
    }

    /// For each point of a path's route, the number of the step that goes there.
    pub fn route_step_numbers(&self) -> impl Iterator<Item = usize> {
        let is_lost = |flag: u16| self.missing.contains(&MissingReference::Flag(flag.into()));
        let moves = self.numbered_steps().filter(move |(_, step)| step.moves() && !step.flag.is_some_and(is_lost));
        moves.map(|(number, _)| number)
    }
}

/// Fills the blanks in the sentence of the step's type.
pub(super) fn sentence(step: &PatrolStep) -> String {
    let mut words = String::new();
    // The pieces are text and the names of blanks by turns.
    for (index, piece) in step.pattern().split(['{', '}']).enumerate() {
        words += &if index % 2 == 0 { piece.into() } else { blank(step, piece) };
    }
    words
}

fn blank(step: &PatrolStep, name: &str) -> String {
    let number = step.number.unwrap_or(0);
    let word = |words: &[&'static str], otherwise| words.get(number as usize).copied().unwrap_or(otherwise);
    match name {
        "flag" => format!("flag {}", step.flag.unwrap_or(0)),
        "point" => format!("the point ({})", decimals(step.point.unwrap_or_default().to_array(), ", ")),
        "ticks" => counted(number as usize, "tick"),
        "amount" => decimal(step.amount.unwrap_or(0.0)),
        "step" => (u64::from(number) + 1).to_string(),
        "script" => step.script().unwrap_or_default(),
        "gait" => word(&GAITS, "Move in an unknown way").into(),
        "facing" => word(&FACINGS, "in an unknown direction").into(),
        "ignore" => word(&["Stop ignoring"], "Ignore").into(),
        _ => number.to_string(),
    }
}
