//! The techniques with which a melee profile ends. No edit changes them, so the table of fields leaves them out.

use bytemuck::{Pod, Zeroable};

use super::element::{Element, exact_number, text_of};
use crate::formats::fields::{Names, Refusal, refuse};
use crate::formats::oni::placed::storage::Storage;
use crate::formats::oni::placed::{Record, table};
use crate::formats::reader::Reader;

const TECHNIQUE_FLAGS: Names = &[("Interruptible", 0x1), ("GenerousDir", 0x2), ("Fearless", 0x4)];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Technique {
    name: [u8; 64],
    flags: [u8; 4],
    weight: u32,
    importance: u32,
    repeat_delay: u32,
    move_count: u32,
    first_move: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Move {
    /// The category is in the top byte.
    kind: u32,
    parameters: [f32; 3],
}

pub fn techniques(record: &Record) -> Result<Vec<Element>, Refusal> {
    let start = table::specs(record.tag(), record.bytes()).map(|spec| spec.storage.size()).sum();
    let mut data = Reader::new(record.bytes()).at(start);
    let [attacks, evades, maneuvers, move_count] = data.read::<[u32; 4]>()?.map(|count| count as usize);
    let groups: [(&str, Vec<Technique>); 3] =
        [("Attacks", data.vec(attacks)?), ("Evades", data.vec(evades)?), ("Maneuvers", data.vec(maneuvers)?)];
    let moves: Vec<Move> = data.vec(move_count)?;
    let used: u64 = groups.iter().flat_map(|(_, group)| group).map(|own| u64::from(own.move_count)).sum();
    if used > moves.len() as u64 {
        refuse!("its techniques have {used} moves, and it stores {move_count}");
    }
    let group = |(name, techniques): &(&str, Vec<Technique>)| {
        Ok(Element::group(name, techniques.iter().map(|own| technique(own, &moves)).collect::<Result<_, _>>()?))
    };
    groups.iter().map(group).collect()
}

fn technique(technique: &Technique, moves: &[Move]) -> Result<Element, Refusal> {
    let name = text_of(Storage::Text(64), &technique.name)?;
    let Some(own) =
        moves.get(technique.first_move as usize..).and_then(|rest| rest.get(..technique.move_count as usize))
    else {
        refuse!("the technique \"{name}\" has moves that are not stored")
    };
    let children = vec![
        Element::leaf("Name", name),
        Element::leaf("Flags", text_of(Storage::Flags(4, TECHNIQUE_FLAGS), &technique.flags)?),
        Element::leaf("Weight", technique.weight.to_string()),
        Element::leaf("Importance", technique.importance.to_string()),
        Element::leaf("RepeatDelay", technique.repeat_delay.to_string()),
        Element::group("Moves", own.iter().map(step).collect::<Result<_, _>>()?),
    ];
    Ok(Element::group("Technique", children))
}

/// A move's type is given by its number, which OniSplit takes in place of a name.
fn step(step: &Move) -> Result<Element, Refusal> {
    let number = step.kind & 0xff_ffff;
    let (category, parameters): (_, &[&str]) = match (step.kind >> 24, number) {
        (0x00, _) => ("Attack", &[]),
        (0x10, 4..=11) => ("Position", &[]),
        (0x10, _) => ("Position", &["MinRunInDist", "MaxRunInDist", "ToleranceRange"]),
        (0x20, 0) => ("Maneuver", &["Duration", "MinRange", "ThresholdRange"]),
        (0x20, 1) => ("Maneuver", &["Duration", "MaxRange", "ThresholdRange"]),
        (0x20, 2 | 3) => ("Maneuver", &["Duration", "MinAngle", "MaxAngle"]),
        (0x20, 4..=7 | 9..=12) => ("Maneuver", &["Duration"]),
        (0x20, 8) => ("Maneuver", &["Chance"]),
        (0x20, 13) => ("Maneuver", &["MaxRange"]),
        (0x30, _) => ("Evade", &[]),
        (0x40, _) => ("Throw", &[]),
        _ => refuse!("OniSplit knows no move of type {:#x}", step.kind),
    };
    let values = parameters.iter().copied().zip(step.parameters.map(exact_number));
    Ok(Element::leaf(category, String::new()).with([("Type", number.to_string())]).with(values))
}
