//! The classes that a new thing may have.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::LevelEditor;
use crate::formats::fields::{ClassKind, FieldKind};
use crate::formats::oni::instance_file::Tag;
use crate::formats::oni::placed::Record;
use crate::scene::{ThingKind, World};
use crate::support::order::Order;

#[derive(Clone, Copy)]
pub struct OfferedClass<'a> {
    pub name: &'a str,
    /// How many of the level's things have it, apart from the player.
    pub uses: usize,
}

pub fn has_classes(kind: ThingKind) -> bool {
    kind == ThingKind::PowerUp || class_kind(kind).is_some()
}

/// The kind of the files that hold the classes. A power-up's classes are built into the game.
pub fn class_kind(kind: ThingKind) -> Option<ClassKind> {
    match kind {
        ThingKind::Character => Some(ClassKind::Character),
        ThingKind::Weapon => Some(ClassKind::Weapon),
        ThingKind::Particle => Some(ClassKind::Particle),
        ThingKind::Sound => Some(ClassKind::Sound),
        _ => None,
    }
}

/// The classes that the files have or that the level names. Those that it uses most come first.
pub fn offered<'a>(editor: &'a LevelEditor, world: &'a World, kind: ThingKind) -> Vec<OfferedClass<'a>> {
    let things = world.things_with(kind, None).iter().map(|&id| &world[id]).filter(|thing| !thing.is_player());
    let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
    for class in things.filter_map(|thing| thing.class.as_deref()) {
        *uses.entry(class).or_default() += 1;
    }
    if kind == ThingKind::PowerUp {
        return power_ups(&uses);
    }
    for name in class_kind(kind).map_or(&[][..], |kind| editor.workshop.classes(kind)) {
        uses.entry(name).or_default();
    }
    let mut classes: Vec<_> = uses.into_iter().map(|(name, uses)| OfferedClass { name, uses }).collect();
    classes.order_by_key(|class| Reverse(class.uses));
    classes
}

/// The class that was chosen, or else the first that is offered.
pub fn in_use<'a>(
    editor: &'a LevelEditor,
    world: &'a World,
    kind: ThingKind,
    chosen: Option<&'a str>,
) -> Option<&'a str> {
    chosen.or_else(|| Some(offered(editor, world, kind).first()?.name))
}

/// `uses` has the classes by the four letters that a record stores.
fn power_ups(uses: &BTreeMap<&str, usize>) -> Vec<OfferedClass<'static>> {
    let fields = Record::blank(Tag::new(b"PWRU"), 0).layout().fields();
    let class = fields.into_iter().find(|field| field.name == "Class");
    let Some(FieldKind::Choice(names)) = class.map(|field| field.kind) else { return Vec::new() };
    let uses_of = |letters: u32| uses.get(str::from_utf8(&letters.to_le_bytes()).ok()?).copied();
    names.iter().map(|&(name, letters)| OfferedClass { name, uses: uses_of(letters).unwrap_or(0) }).collect()
}
