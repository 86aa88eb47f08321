//! The steps of a patrol path.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::placed::Layout;
use crate::formats::{Result, limits};

struct StepType {
    pattern: &'static str,
    /// Whether the character goes to its flag or point.
    moves: bool,
}

/// By their stored numbers.
const STEP_TYPES: [StepType; 24] = {
    const fn go(pattern: &'static str) -> StepType {
        StepType { pattern, moves: true }
    }
    const fn stay(pattern: &'static str) -> StepType {
        StepType { pattern, moves: false }
    }
    [
        go("Go to {flag}"),
        stay("Stop"),
        stay("Wait {ticks}"),
        stay("Look at {flag}"),
        stay("Look at {point}"),
        go("Go to {flag} and face the way that it points"),
        stay("Start again from step 1"),
        stay("{gait} from here on (mode {number})"),
        go("Go to {point}"),
        stay("Keep facing {facing} (direction {number})"),
        go("Pass within {amount} units of {flag}"),
        go("Pass within {amount} units of {point}"),
        stay("Stop looking"),
        stay("Face freely again"),
        stay("Glance at {flag} for {ticks}"),
        go("Go to within {amount} units of {flag}"),
        stay("Start again from step {step}"),
        stay("Scan through {amount} degrees for {ticks}"),
        stay("Stop scanning"),
        go("Go to {flag} and wait {ticks}, looking around through {amount} degrees"),
        stay("Run the script {script}"),
        stay("Run the script {script}"),
        stay("{ignore} the player"),
        stay("Fire at {flag} for {ticks}, with a spread of {amount}"),
    ]
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PatrolStep {
    /// An index into the table of types.
    pub code: usize,
    pub flag: Option<u16>,
    pub point: Option<Vec3>,
    /// Ticks, a step's index, a script's number or a mode.
    pub number: Option<u32>,
    /// A distance or an angle.
    pub amount: Option<f32>,
}

impl PatrolStep {
    pub const LOOP: Self = Self { code: 6, flag: None, point: None, number: None, amount: None };

    pub fn go_to(flag: u16) -> Self {
        Self { flag: Some(flag), ..Self::default() }
    }

    pub fn go_to_and_face(flag: Option<u16>, takes_facing: bool) -> Self {
        Self { code: if takes_facing { 5 } else { 0 }, flag, ..Self::default() }
    }

    /// Whether the character then faces as the flag does.
    pub fn takes_facing(&self) -> bool {
        self.code == 5
    }

    pub fn ticks_to_stand(&self) -> u32 {
        self.number.filter(|_| matches!(self.code, 2 | 19)).unwrap_or(0)
    }

    /// The mode of movement that it sets.
    pub fn mode(&self) -> Option<u32> {
        self.number.filter(|_| self.code == 7)
    }

    /// Says what the step does, with a blank such as `{flag}` for each operand.
    pub fn pattern(&self) -> &'static str {
        STEP_TYPES[self.code].pattern
    }

    pub fn moves(&self) -> bool {
        STEP_TYPES[self.code].moves
    }

    /// The index of the step at which it starts again.
    pub fn loops_to(&self) -> Option<usize> {
        matches!(self.code, 6 | 16).then(|| self.number.unwrap_or(0) as usize)
    }

    pub fn script(&self) -> Option<String> {
        self.number.filter(|_| matches!(self.code, 20 | 21)).map(|number| format!("patrolscript{number:04}"))
    }
}

/// Reads the steps with which a record ends. A step of an unknown type ends the path.
pub fn read(record: &Layout) -> Result<Vec<PatrolStep>> {
    let step = |(code, fields): &(usize, Layout)| {
        let mut step = PatrolStep { code: *code, ..PatrolStep::default() };
        for (spec, _) in fields.slots() {
            match spec.name {
                "FlagId" => step.flag = Some(fields.get("FlagId")?),
                "X" | "Y" | "Z" => {
                    let point = Vec3::new(fields.get("X")?, fields.get("Y")?, fields.get("Z")?);
                    step.point = Some(limits::check_point("point", point)?);
                }
                "Distance" | "Rotation" | "Spread" => step.amount = Some(fields.get(spec.name)?),
                name => step.number = Some(fields.unsigned(name)?),
            }
        }
        Ok(step)
    };
    record.entries()?.entries.iter().map(step).collect()
}
