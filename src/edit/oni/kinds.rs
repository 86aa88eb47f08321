//! Which kind of thing each record makes, and what the level's compiler has fixed about it.

use crate::formats::fields::{IdSpace, Refusal, refuse};
use crate::formats::oni::instance_file::Tag;
use crate::formats::oni::placed::Record;
use crate::scene::ThingKind;

const KINDS: [(&[u8; 4], ThingKind, Option<IdSpace>); 16] = [
    (b"CHAR", ThingKind::Character, None),
    (b"CONS", ThingKind::Console, Some(IdSpace::Console)),
    (b"DOOR", ThingKind::Door, Some(IdSpace::Door)),
    (b"FLAG", ThingKind::Flag, Some(IdSpace::Flag)),
    (b"FURN", ThingKind::Furniture, None),
    (b"PART", ThingKind::Particle, None),
    (b"PATR", ThingKind::Path, Some(IdSpace::Path)),
    (b"PWRU", ThingKind::PowerUp, None),
    (b"SNDG", ThingKind::Sound, None),
    (b"TRGV", ThingKind::Volume, Some(IdSpace::Volume)),
    (b"TRIG", ThingKind::Trigger, Some(IdSpace::Trigger)),
    (b"TURR", ThingKind::Turret, Some(IdSpace::Turret)),
    (b"WEAP", ThingKind::Weapon, None),
    (b"CMBT", ThingKind::Other, Some(IdSpace::Combat)),
    (b"MELE", ThingKind::Other, Some(IdSpace::Melee)),
    (b"NEUT", ThingKind::Other, Some(IdSpace::Talk)),
];

const BAKED: &str = "its shape is baked into the level's quads, so it moves only when the level is compiled again";

fn row_of(record: &Record) -> Option<(ThingKind, Option<IdSpace>)> {
    KINDS.iter().find(|(tag, ..)| Tag::new(tag) == record.tag()).map(|&(_, kind, space)| (kind, space))
}

pub fn kind_of(record: &Record) -> ThingKind {
    row_of(record).map_or(ThingKind::Other, |(kind, _)| kind)
}

pub fn id_space_of(record: &Record) -> Option<IdSpace> {
    row_of(record)?.1
}

pub fn new_record(kind: ThingKind) -> Result<Record, Refusal> {
    let Some((tag, ..)) = KINDS.iter().find(|(_, own, _)| *own == kind && kind != ThingKind::Other) else {
        refuse!("only a character, flag, path, weapon, power-up, particle, sound or volume can be added")
    };
    let blank = Record::blank(Tag::new(tag), 0);
    let defaults = blank.kind().map_or(&[][..], |kind| kind.defaults);
    defaults.iter().try_fold(blank, |record, &(name, value)| record.with(name, &value.into()))
}

fn is_baked(kind: ThingKind) -> bool {
    matches!(kind, ThingKind::Door | ThingKind::Console | ThingKind::Trigger | ThingKind::Turret | ThingKind::Furniture)
}

pub fn refuse_if_baked(kind: ThingKind, verb: &str) -> Result<(), Refusal> {
    if is_baked(kind) {
        refuse!("a {} cannot be {verb}, since its shape is baked into the level's quads", kind.name());
    }
    Ok(())
}

/// Why a field of this record cannot be changed.
pub fn why_fixed(record: &Record, field: &str) -> Option<&'static str> {
    match (kind_of(record), field) {
        (kind, "Position" | "Rotation" | "Center") if is_baked(kind) => Some(BAKED),
        (ThingKind::Furniture, "Class") => Some("its shape is baked into the level's quads"),
        _ => None,
    }
}

/// Refuses a new record that differs from the old one where it must not.
pub fn keep_baked_fields(old: &Record, new: &Record) -> Result<(), Refusal> {
    for ((spec, before), (_, after)) in old.layout().slots().zip(new.layout().slots()) {
        if let Some(why) = why_fixed(old, spec.name).filter(|_| before != after) {
            refuse!("{}: {why}", spec.name);
        }
    }
    Ok(())
}
