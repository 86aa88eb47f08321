//! Compares the things of two builds. Editors renumber records, so things are matched by what else they are known by.

use std::hash::Hash;

use super::pairing;
use crate::scene::{Property, Thing, ThingId, World};

/// Nearer than this is the same place.
const SAME_PLACE: f32 = 0.01;
/// These rows say where a thing is, not what it is.
const PLACE_ROWS: [&str; 7] = ["Object id", "Position", "Rotation", "User stands at", "POS", "POSITION", "ROT"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    pub old: ThingId,
    pub new: ThingId,
}

#[derive(Clone, Debug, Default)]
pub struct ThingDiff {
    /// Things of the new world.
    pub added: Vec<ThingId>,
    /// Things of the old world.
    pub removed: Vec<ThingId>,
    /// A pair can be both moved and changed.
    pub moved: Vec<Pair>,
    pub changed: Vec<Pair>,
}

fn place(thing: &Thing) -> [i32; 3] {
    (thing.position / SAME_PLACE).round().as_ivec3().to_array()
}

/// All that it is, but for where.
fn nature(world: &World, thing: &Thing) -> String {
    let rows: Vec<Property> =
        thing.properties.iter().filter(|row| !PLACE_ROWS.contains(&row.name.as_str())).cloned().collect();
    let meshes: Vec<_> = thing
        .rig
        .parts
        .iter()
        .map(|part| (&world[part.mesh].name, world[part.mesh].bounds, &world[part.texture].name))
        .collect();
    let clips: Vec<_> = thing
        .rig
        .joints
        .iter()
        .filter_map(|joint| joint.motion)
        .map(|motion| world[motion.clip].tracks[motion.track].travel)
        .collect();
    let patrol = thing.initial.patrol.map(|path| world[path].id);
    let switches = [thing.initial.is_locked, thing.initial.is_active];
    format!(
        "{} {rows:?} {:?} {:?} {:?} {meshes:?} {clips:?} {patrol:?} {switches:?}",
        thing.label, thing.events, thing.hooks, thing.route
    )
}

impl ThingDiff {
    pub fn between(old: &World, new: &World) -> Self {
        let ids = |world: &World| world.things().map(|(id, _)| id).collect();
        let mut diff = Self { removed: ids(old), added: ids(new), ..Self::default() };
        let worlds = [old, new];
        // From the surest match to the loosest.
        let pairs = [
            diff.pair_off(worlds, |world, thing| Some((place(thing), nature(world, thing)))),
            diff.pair_off(worlds, |_, thing| Some((thing.label.clone(), place(thing)))),
            diff.pair_off(worlds, |_, thing| Some((thing.label.clone(), thing.object_id))),
            diff.pair_off(worlds, |_, thing| Some(thing.label.clone())),
            diff.pair_off(worlds, |_, thing| thing.id.or(thing.script_id)),
            diff.pair_off(worlds, |_, thing| Some((thing.object_id?, place(thing)))),
        ];
        for pair in pairs.into_iter().flatten() {
            let (before, after) = (&old[pair.old], &new[pair.new]);
            let is_turned = before.orientation.dot(after.orientation).abs() < 1.0 - 1e-6;
            diff.moved.extend((before.position.distance(after.position) > SAME_PLACE || is_turned).then_some(pair));
            diff.changed.extend((nature(old, before) != nature(new, after)).then_some(pair));
        }
        diff
    }

    /// Takes out of `removed` and `added` the pairs of one kind that have equal keys.
    fn pair_off<K: Eq + Hash>(&mut self, worlds: [&World; 2], key: impl Fn(&World, &Thing) -> Option<K>) -> Vec<Pair> {
        let key_of = |side: usize, &id: &ThingId| Some((worlds[side][id].kind, key(worlds[side], &worlds[side][id])?));
        let pairs = pairing::pair_off([&mut self.removed, &mut self.added], key_of);
        pairs.into_iter().map(|[old, new]| Pair { old, new }).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.moved.is_empty() && self.changed.is_empty()
    }
}
