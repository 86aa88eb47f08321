//! The flags of Oni's placed objects, in words.

use super::ThingData;
use crate::formats::oni::objects::{ACTIVE_AT_FIRST, Character, Door, LaserTrigger, TriggerVolume};
use crate::scene::Property;

type Meanings = &'static [(u32, &'static str)];

const CHARACTER: Meanings = &[
    (Character::PLAYER, "the player"),
    (0x2, "gets a random class of its family"),
    (Character::ABSENT_AT_FIRST, "absent until spawned"),
    (Character::DOES_NOT_FIGHT, "does not fight"),
    (Character::BOSS, "boss"),
];
const DOOR: Meanings = &[
    (Door::LOCKED as u32, "locked at first"),
    (Door::HAS_FRAME as u32, "has a frame"),
    (Door::MANUAL as u32, "opened by hand"),
    (Door::DOUBLE as u32, "double"),
    (Door::MIRRORED as u32, "mirrored"),
    (Door::ONE_WAY as u32, "opens from one side even when locked"),
    (Door::REVERSED as u32, "its one-way side is the back"),
];
const CONSOLE: Meanings =
    &[(ACTIVE_AT_FIRST as u32, "active at first"), (0x20, "used with a punch"), (0x40, "an alarm console")];
const TRIGGER: Meanings = &[
    (ACTIVE_AT_FIRST as u32, "active at first"),
    (LaserTrigger::BACKWARDS as u32, "moves backwards"),
    (LaserTrigger::BACK_AND_FORTH as u32, "moves back and forth"),
];
const VOLUME: Meanings = &[
    (TriggerVolume::RUNS_ONCE[0], "entry script runs once"),
    (TriggerVolume::RUNS_ONCE[1], "inside script runs once"),
    (TriggerVolume::RUNS_ONCE[2], "exit script runs once"),
    (TriggerVolume::OFF, "off at first"),
    (TriggerVolume::PLAYER_ONLY, "for the player only"),
];

/// Returns `None` for a kind whose flags are not read.
pub(super) fn row(data: &ThingData) -> Option<Property> {
    let (flags, meanings) = match data {
        ThingData::Character(record) => (record.flags, CHARACTER),
        ThingData::Door { record, .. } => (record.flags.into(), DOOR),
        ThingData::Console { record, .. } => (record.flags.into(), CONSOLE),
        ThingData::Trigger(record) => (record.flags.into(), TRIGGER),
        ThingData::Volume(record) => (record.flags, VOLUME),
        _ => return None,
    };
    let known = meanings.iter().filter(|(bit, _)| flags & bit != 0);
    let mut words: Vec<String> = known.map(|&(_, meaning)| meaning.into()).collect();
    let others = meanings.iter().fold(flags, |rest, (bit, _)| rest & !bit);
    words.extend((others != 0).then(|| format!("other bits {others:#x}")));
    Some(Property::new("Flags", if words.is_empty() { "none".into() } else { words.join(", ") }))
}
