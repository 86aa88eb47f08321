//! Makes the things of an Oni level from its records and its stock.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use rustc_hash::FxHashMap;

use super::links::{self, Flags};
use super::rigs::{placed, upright};
use super::scenery::{ScriptedCharacter, marker};
use super::stock::{Shelf, Stock};
use super::{records, scripted};
use crate::edit::OniRecords;
use crate::formats::oni::objects::{Details, Door, Object};
use crate::formats::oni::placed::Record;
use crate::formats::oni::scenery::SECOND_LEAF;
use crate::scene::rig::Rig;
use crate::scene::thing::{FieldOfFire, MissingReference, ThingData};
use crate::scene::{Aabb, Ray, RecordId, Shape, Surface, Thing, ThingKind, Things, World};
use crate::script::effect::Spawn;

/// The limit on the joints and parts of all rigs together. A thousand characters have 40,000.
const MOST_RIG_PIECES: usize = 500_000;
pub const TOO_MANY_PIECES: &str = "the things have over 500,000 joints and meshes, so the later ones are markers";

pub struct ThingBuilder<'a> {
    /// It has its quads and their index, and its things are not looked at.
    world: &'a World,
    stock: &'a Stock,
    pub things: Things,
    /// The objects whose quads a thing has taken. Where two records have one id, the first gets them.
    with_quads: HashSet<u32>,
    rig_pieces: usize,
}

/// Finds the thing that an earlier world made from the same record.
struct EarlierThings<'a> {
    things: &'a [Arc<Thing>],
    /// The index of the thing with each object id. An id that several have leads to none.
    by_id: FxHashMap<u32, Option<usize>>,
}

impl<'a> EarlierThings<'a> {
    fn new(things: &'a [Arc<Thing>]) -> Self {
        let mut by_id = FxHashMap::default();
        for (index, record) in things.iter().map_while(|thing| thing.stored.as_ref()).enumerate() {
            by_id.entry(record.id()).and_modify(|only| *only = None).or_insert(Some(index));
        }
        Self { things, by_id }
    }

    fn made_from(&self, record: &Record) -> Option<&'a Arc<Thing>> {
        let index = (*self.by_id.get(&record.id())?)?;
        Some(&self.things[index]).filter(|thing| thing.stored.as_ref() == Some(record))
    }
}

fn pieces_of(rig: &Rig) -> usize {
    rig.joints.len() + rig.parts.len()
}

impl<'a> ThingBuilder<'a> {
    /// Takes from `earlier` each thing whose record is unchanged. Those must have been made on the same quads.
    pub fn build(
        world: &'a World,
        stock: &'a Stock,
        records: &OniRecords,
        spawns: &BTreeSet<Spawn>,
        earlier: &[Arc<Thing>],
    ) -> Self {
        let mut builder = Self { world, stock, things: Things::default(), with_quads: HashSet::new(), rig_pieces: 0 };
        let earlier = EarlierThings::new(earlier);
        for record in records.records() {
            match earlier.made_from(record) {
                Some(thing) if builder.has_room_for(&thing.rig) => builder.keep(thing),
                _ => builder.add_record(record),
            }
        }
        let flags = Flags::among(&builder.things);
        links::link(&mut builder.things, &flags);
        builder.add_scenery(&stock.scenery.fixtures);
        for extra in &stock.scenery.extras {
            builder.add_extra(extra, &flags);
        }
        builder.add_scenery(&stock.scenery.cameras);
        for spawn in spawns {
            builder.add_spawn(spawn, &flags);
        }
        builder
    }

    pub fn is_over_the_limit(&self) -> bool {
        self.rig_pieces > MOST_RIG_PIECES
    }

    fn has_room_for(&self, rig: &Rig) -> bool {
        self.rig_pieces + pieces_of(rig) <= MOST_RIG_PIECES
    }

    fn keep(&mut self, thing: &Arc<Thing>) {
        self.rig_pieces += pieces_of(&thing.rig);
        self.things.push(thing.clone());
    }

    fn add(&mut self, mut thing: Thing) {
        self.rig_pieces += pieces_of(&thing.rig);
        if self.is_over_the_limit() {
            thing.rig = Rig::default();
        }
        let mut thing = fit_to_rig(self.world, thing);
        if thing.kind == ThingKind::Weapon {
            drop_to_the_floor(self.world, &mut thing);
        }
        self.things.push(thing);
    }

    fn add_record(&mut self, record: &Record) {
        if let Ok(object) = Object::read(record) {
            let thing = self.placed(&object);
            self.add(Thing { stored: Some(record.clone()), ..thing });
        }
    }

    fn add_scenery(&mut self, things: &Things) {
        for thing in &things[..] {
            if self.has_room_for(&thing.rig) {
                self.keep(thing);
            } else {
                let mut thing = Thing::clone(thing);
                records::set_marker(&mut thing, records::MARKER_SIZE);
                self.add(thing);
            }
        }
    }

    fn note_missing_class(&self, thing: &mut Thing, name: &str) {
        thing.missing.push(MissingReference::Class(name.into()));
        // A character whose weapon is missing still has a body.
        let is_its_own = thing.class.as_deref().unwrap_or_default() == name;
        // A bare map has a player and no classes, and the player's marker would only be in the way of its pictures.
        thing.lacks_class |= is_its_own && (self.stock.has_classes || !thing.is_player());
    }

    fn model<T>(&self, thing: &mut Thing, shelf: &'a Shelf<T>, name: &str) -> Option<&'a T> {
        if !shelf.has(name) {
            self.note_missing_class(thing, name);
        }
        shelf.model(name).filter(|_| !self.is_over_the_limit())
    }

    fn placed(&mut self, object: &Object) -> Thing {
        let mut thing = records::thing_of(object);
        let id = object.id_in_quads().filter(|&id| self.with_quads.insert(id));
        thing.baked = id.and_then(|id| self.stock.baked.get(&id)).cloned().unwrap_or_default();
        thing.rig = self.apply_class(&mut thing, object).unwrap_or_default();
        thing
    }

    /// Adds to the thing what its class says, and builds its rig.
    fn apply_class(&self, thing: &mut Thing, object: &Object) -> Option<Rig> {
        let stock = self.stock;
        let place = object.placement();
        let stance = upright(object.position, object.rotation.y);
        match &object.details {
            Details::Door(door) => self.apply_door_class(thing, door),
            Details::Console(console) => {
                let model = self.model(thing, &stock.consoles, &console.class)?;
                if let ThingData::Console { user_position, .. } = &mut thing.data {
                    *user_position = Some(place.transform_point3(model.stand));
                }
                Some(model.rig(place, console.screens.each_ref().map(|name| stock.textures.get(name).copied())))
            }
            Details::Trigger(trigger) => {
                Some(self.model(thing, &stock.triggers, &trigger.class)?.rig(self.world, place, trigger))
            }
            Details::Turret(turret) => {
                let model = self.model(thing, &stock.turrets, &turret.class)?;
                if let ThingData::Turret { field_of_fire, .. } = &mut thing.data {
                    let apex = place.transform_point3(model.field_of_fire.apex);
                    *field_of_fire = Some(FieldOfFire { apex, ..model.field_of_fire });
                }
                Some(placed(&model.rig, place))
            }
            Details::Weapon { class } => {
                // The game really turns a weapon about y by the record's x angle.
                Some(placed(self.model(thing, &stock.weapons, class)?, upright(object.position, object.rotation.x)))
            }
            Details::PowerUp { class } => Some(placed(self.model(thing, &stock.power_ups, class)?, stance)),
            Details::Character(character) => {
                let weapon = character.weapon_class().and_then(|name| self.model(thing, &stock.weapons, name));
                Some(self.model(thing, &stock.characters, &character.class)?.rig(stance, weapon))
            }
            _ => None,
        }
    }

    fn apply_door_class(&self, thing: &mut Thing, door: &Door) -> Option<Rig> {
        let model = self.model(thing, &self.stock.doors, &door.class)?;
        if let ThingData::Door { open_frame, .. } = &mut thing.data {
            *open_frame = model.open_frame;
        }
        let shade = thing.baked.first().map_or(super::quads::DARK_DOOR, |&quad| self.world[quad].shades[0]);
        let leaf = |offset: u32| self.stock.leaves.get(&(u32::from(door.id) + offset)).filter(|_| door.id != 0);
        Some(model.rig(door, [leaf(0), leaf(SECOND_LEAF)], shade))
    }

    fn add_spawn(&mut self, spawn: &Spawn, flags: &Flags) {
        let flag = u16::try_from(spawn.flag).ok().and_then(|id| flags.get(id));
        let Some((flag, details)) = flag.zip(scripted::details_of(spawn)) else { return };
        let mut thing =
            self.placed(&Object { id: 0, flags: 0, position: flag.position, rotation: flag.rotation, details });
        if let Some(header) = &mut thing.header {
            header.id = None;
        }
        thing.record = RecordId::named(&format!("{}@flag{}", spawn.class, spawn.flag));
        thing.data = ThingData::Pickup { spawn: Some(spawn.clone()), fall: None };
        thing.initial.exists = false;
        self.add(thing);
    }

    fn add_extra(&mut self, extra: &ScriptedCharacter, flags: &Flags) {
        let flag = flags.get(extra.flag);
        let position = flag.map_or(Vec3::ZERO, |flag| flag.position);
        let degrees = flag.map_or(0.0, |flag| flag.rotation.y);
        let data = ThingData::ScriptedCharacter { flag: extra.flag };
        let mut thing = marker(ThingKind::Character, data, &extra.name, position, records::CHARACTER_COLOUR);
        thing.record = RecordId::named(&format!("{}-{}", extra.name, extra.id));
        thing.id = Some(extra.id.into());
        thing.initial.exists = false;
        thing.orientation = Quat::from_rotation_y(degrees.to_radians());
        records::set_marker(&mut thing, records::CHARACTER_SIZE);
        thing.class.clone_from(&extra.class);
        match (&extra.model, &extra.class) {
            (Some(model), _) => thing.rig = model.rig(upright(position, degrees), None),
            (None, Some(class)) => self.note_missing_class(&mut thing, class),
            (None, None) => thing.lacks_class = true,
        }
        self.add(thing);
    }
}

/// Gives a thing the bounds that follow from its rig.
pub fn fit_to_rig(world: &World, mut thing: Thing) -> Thing {
    let mut pose = Vec::new();
    thing.rig.pose(&world.clips, &thing.initial.animation, 0, &mut pose);
    thing.reach = thing.rig.reach(&world.meshes, &world.clips);
    let own_parts = thing.rig.parts.iter().filter(|part| part.is_own());
    let boxes = own_parts.map(|part| world[part.mesh].bounds.transformed(pose[part.joint]));
    if let Some(meshes) = boxes.reduce(Aabb::union) {
        if !thing.lacks_class {
            thing.shape = Shape::Label;
        }
        thing.bounds = thing.baked.iter().map(|&quad| world[quad].bounds()).fold(meshes, Aabb::union);
    }
    thing
}

/// The game lets a weapon fall from where it is placed. This puts it on the floor where it would land.
fn drop_to_the_floor(world: &World, thing: &mut Thing) {
    let down = Ray::new(thing.position + Vec3::Y, Vec3::NEG_Y, world.scale.far);
    let floor = world.first_hit(&down, |_, quad| quad.is(Surface::BLOCKS_SHOTS));
    let Some(fall) = floor.map(|distance| distance - 1.0).filter(|&fall| fall > 0.5) else { return };
    let moved = Affine3A::from_translation(Vec3::NEG_Y * fall);
    if let Some(root) = thing.rig.joints.first_mut() {
        root.offset = moved * root.offset;
        thing.bounds = thing.bounds.transformed(moved);
        thing.reach = thing.reach.map(|reach| reach.transformed(moved));
        if let ThingData::Pickup { fall: own, .. } = &mut thing.data {
            *own = Some(fall);
        }
    }
}
