//! The fields with which a new thing starts, so that it works as it is.

use std::collections::HashSet;

use glam::Vec3;

use super::floor::FloorSpot;
use super::footprint::VolumeBox;
use crate::edit::{Assignments, Edit, OniRecords, Records, assign};
use crate::formats::fields::{IdSpace, Value};
use crate::formats::oni::instance_file::Tag;
use crate::formats::oni::objects::Character;
use crate::formats::oni::placed::Layout;
use crate::scene::{ThingKind, World};

pub struct NewThing {
    /// What the history calls it.
    pub label: String,
    pub edit: Edit,
}

/// `class` is ignored for a flag.
pub fn standing(records: &Records, world: &World, kind: ThingKind, class: &str, spot: FloorSpot) -> NewThing {
    // The game turns a weapon about y by its x angle.
    let axis = if kind == ThingKind::Weapon { Vec3::X } else { Vec3::Y };
    let mut set = assign([("Position", spot.point.into()), ("Rotation", (axis * spot.facing).into())]);
    let mut label = class.to_owned();
    if kind != ThingKind::Flag {
        set.extend(assign([("Class", class.into())]));
    }
    match kind {
        ThingKind::Flag => label = format!("flag {}", records.free_ids(IdSpace::Flag).next().unwrap_or_default()),
        ThingKind::Particle => set.extend(assign([("Tag", free_name(records, world, "particle").into())])),
        ThingKind::Character => {
            label = free_name(records, world, "guard");
            set.extend(assign([("Name", Value::from(&label))]));
            set.extend(ways_of_fighting(records, class));
        }
        _ => {}
    }
    NewThing { label, edit: Edit::Add { kind, set } }
}

pub fn volume(records: &Records, world: &World, VolumeBox { position, degrees, size }: VolumeBox) -> NewThing {
    let label = free_name(records, world, "volume");
    let set = assign([
        ("Name", Value::from(&label)),
        ("Position", position.into()),
        ("Rotation", Vec3::new(0.0, degrees, 0.0).into()),
        ("Size", size.into()),
        ("Flags", Value::list(["PlayerOnly"])),
    ]);
    NewThing { label, edit: Edit::Add { kind: ThingKind::Volume, set } }
}

/// A name such as `guard_1` that nothing has, in any letter case.
pub fn free_name(records: &Records, world: &World, stem: &str) -> String {
    // The world also has the things that scripts make, but it may not have the latest records yet.
    let shown = world.things.iter().filter_map(|thing| thing.name.clone());
    let layouts = records.oni().into_iter().flat_map(OniRecords::records).map(|record| record.layout());
    let stored = layouts.filter_map(|fields| fields.text("Name").or_else(|_| fields.text("Tag")).ok());
    let taken: HashSet<String> = shown.chain(stored).map(|name| name.to_lowercase()).collect();
    let mut names = (1..=taken.len() + 1).map(|number| format!("{stem}_{number}"));
    names.find(|name| !taken.contains(name)).unwrap_or_default()
}

/// The team, and the combat and melee ids, of a character that has this class. An id that no such character gives is
/// one that the level has.
fn ways_of_fighting(records: &Records, class: &str) -> Assignments {
    let has_class = |fields: &Layout, field: &str| fields.text(field).is_ok_and(|own| own.eq_ignore_ascii_case(class));
    let is_player = |fields: &Layout| fields.unsigned("Flags").is_ok_and(|flags| flags & Character::PLAYER != 0);
    let characters = tagged(records, b"CHAR").filter(|fields| !is_player(fields));
    let (kin, others): (Vec<_>, Vec<_>) = characters.partition(|fields| has_class(fields, "Class"));
    let numbers = |among: &[Layout], field: &str| -> Vec<i64> {
        among.iter().filter_map(|fields| fields.unsigned(field).ok()).map(i64::from).collect()
    };
    let id = |field: &'static str, space: IdSpace, made_for_class: Vec<i64>| {
        let existing: Vec<i64> = records.ids(space).into_iter().map(|(_, id)| id).collect();
        let candidates = [numbers(&kin, field), made_for_class, numbers(&others, field), existing.clone()].concat();
        let found = candidates.into_iter().find(|id| existing.contains(id));
        Some((field, found.or(numbers(&kin, field).first().copied())?.into()))
    };
    let profiles: Vec<_> = tagged(records, b"MELE").filter(|fields| has_class(fields, "CharacterClass")).collect();
    let team = kin.first().and_then(|fields| fields.fields().into_iter().find(|field| field.name == "Team"));
    let found = [
        team.map(|team| ("Team", team.value)),
        id("Behaviors.CombatId", IdSpace::Combat, Vec::new()),
        id("Behaviors.MeleeId", IdSpace::Melee, numbers(&profiles, "MeleeId")),
    ];
    assign(found.into_iter().flatten())
}

fn tagged<'a>(records: &'a Records, tag: &'static [u8; 4]) -> impl Iterator<Item = Layout<'a>> {
    let all = records.oni().into_iter().flat_map(OniRecords::records);
    all.filter(move |record| record.tag() == Tag::new(tag)).map(|record| record.layout())
}
