//! The steps of a patrol path.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::formats::reader::{Append, Reader};
use crate::formats::{Result, limits};

#[derive(Clone, Copy)]
enum Operand {
    Flag,
    Point,
    Byte,
    Short,
    Long,
    Float,
}

struct StepType {
    pattern: &'static str,
    operands: &'static [Operand],
    /// Whether the character goes to its flag or point.
    moves: bool,
}

/// By their stored numbers.
const STEP_TYPES: [StepType; 24] = {
    use Operand::*;
    const fn go(pattern: &'static str, operands: &'static [Operand]) -> StepType {
        StepType { pattern, operands, moves: true }
    }
    const fn stay(pattern: &'static str, operands: &'static [Operand]) -> StepType {
        StepType { pattern, operands, moves: false }
    }
    [
        go("Go to {flag}", &[Flag]),
        stay("Stop", &[]),
        stay("Wait {ticks}", &[Long]),
        stay("Look at {flag}", &[Flag]),
        stay("Look at {point}", &[Point]),
        go("Go to {flag} and face the way that it points", &[Flag]),
        stay("Start again from step 1", &[]),
        stay("{gait} from here on (mode {number})", &[Long]),
        go("Go to {point}", &[Point]),
        stay("Keep facing {facing} (direction {number})", &[Long]),
        go("Pass within {amount} units of {flag}", &[Flag, Float]),
        go("Pass within {amount} units of {point}", &[Point, Float]),
        stay("Stop looking", &[]),
        stay("Face freely again", &[]),
        stay("Glance at {flag} for {ticks}", &[Flag, Long]),
        go("Go to within {amount} units of {flag}", &[Flag, Float]),
        stay("Start again from step {step}", &[Long]),
        stay("Scan through {amount} degrees for {ticks}", &[Short, Float]),
        stay("Stop scanning", &[]),
        go("Go to {flag} and wait {ticks}, looking around through {amount} degrees", &[Short, Flag, Float]),
        stay("Run the script {script}", &[Short]),
        stay("Run the script {script}", &[Short]),
        stay("{ignore} the player", &[Byte]),
        stay("Fire at {flag} for {ticks}, with a spread of {amount}", &[Flag, Short, Float]),
    ]
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PatrolStep {
    /// An index into the table of types.
    code: usize,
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

    pub fn write(&self, out: &mut Vec<u8>) {
        out.put(self.code as u32);
        let number = self.number.unwrap_or(0);
        for operand in STEP_TYPES[self.code].operands {
            match operand {
                Operand::Flag => out.put(self.flag.unwrap_or(0)),
                Operand::Point => out.put(self.point.unwrap_or_default()),
                Operand::Byte => out.put(number as u8),
                Operand::Short => out.put(number as u16),
                Operand::Long => out.put(number),
                Operand::Float => out.put(self.amount.unwrap_or(0.0)),
            }
        }
    }
}

/// An unknown type ends the path, as its size is unknown.
pub fn parse_steps(mut data: Reader, count: usize) -> Result<Vec<PatrolStep>> {
    limits::check("steps", count, limits::PATROL_STEPS)?;
    let mut steps = Vec::new();
    for _ in 0..count {
        let mut step = PatrolStep { code: data.u32()? as usize, ..PatrolStep::default() };
        let Some(step_type) = STEP_TYPES.get(step.code) else { break };
        for operand in step_type.operands {
            match operand {
                Operand::Flag => step.flag = Some(data.u16()?),
                Operand::Point => step.point = Some(limits::check_point("point", data.read()?)?),
                Operand::Byte => step.number = Some(data.u8()?.into()),
                Operand::Short => step.number = Some(data.u16()?.into()),
                Operand::Long => step.number = Some(data.u32()?),
                Operand::Float => step.amount = Some(data.f32()?),
            }
        }
        steps.push(step);
    }
    Ok(steps)
}
