//! Compares two builds of a level. Compilers renumber quads freely, so they are matched by their corners.

use std::collections::HashMap;

use serde::Serialize;

use super::thing_diff::ThingDiff;
use crate::scene::{Quad, QuadId, Rgb, World};

/// Corners this close are the same corner.
const STEPS_PER_UNIT: f32 = 256.0;

#[derive(Clone, Debug)]
pub struct Diff {
    /// Quads of the new world.
    pub added: Vec<QuadId>,
    /// Quads of the old world.
    pub removed: Vec<QuadId>,
    pub changed: Vec<Change>,
    pub things: ThingDiff,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Change {
    pub old: QuadId,
    pub new: QuadId,
    pub flags: bool,
    pub texture: bool,
    pub shade: bool,
}

/// The corners in their winding order, whichever of them the quad starts at.
type Outline = [[i32; 3]; 4];

#[derive(PartialEq, Eq, Hash)]
struct Look<'a> {
    flags: u32,
    texture: &'a str,
    shades: [Rgb; 4],
}

/// The corner indices, starting from the least corner.
fn canonical_order(quad: &Quad) -> [usize; 4] {
    let count = quad.corner_count();
    let rotated = |first: usize| std::array::from_fn(|place| (first + place.min(count - 1)) % count);
    (0..count).map(rotated).min_by_key(|&order| corners_in(quad, order)).unwrap_or_default()
}

fn corners_in(quad: &Quad, order: [usize; 4]) -> Outline {
    order.map(|corner| (quad.corners[corner] * STEPS_PER_UNIT).round().as_ivec3().to_array())
}

/// Equal for quads in the same place that face the same way.
pub fn outline(quad: &Quad) -> Outline {
    corners_in(quad, canonical_order(quad))
}

fn look(world: &World, id: QuadId) -> Look<'_> {
    let quad = &world[id];
    Look {
        flags: quad.stored_flags.bits(),
        texture: &world[quad.texture].name,
        shades: canonical_order(quad).map(|corner| quad.shades[corner]),
    }
}

impl Diff {
    pub fn between(old: &World, new: &World) -> Self {
        let mut diff = Self {
            removed: old.quads_where(|_| true),
            added: new.quads_where(|_| true),
            changed: Vec::new(),
            things: ThingDiff::between(old, new),
        };
        // Identical quads pair off first, so that duplicates in another order are no change.
        diff.pair_off([old, new], |world, id| (outline(&world[id]), look(world, id)));
        let in_place = diff.pair_off([old, new], |world, id| outline(&world[id]));
        let change = |[before, after]: [QuadId; 2]| {
            let (a, b) = (look(old, before), look(new, after));
            Change {
                old: before,
                new: after,
                flags: a.flags != b.flags,
                texture: a.texture != b.texture,
                shade: a.shades != b.shades,
            }
        };
        diff.changed = in_place.into_iter().map(change).collect();
        diff
    }

    /// Takes out of `removed` and `added` the pairs that have equal keys.
    fn pair_off<'a, K: Eq + std::hash::Hash>(
        &mut self,
        [old, new]: [&'a World; 2],
        key: impl Fn(&'a World, QuadId) -> K,
    ) -> Vec<[QuadId; 2]> {
        let mut waiting: HashMap<K, Vec<QuadId>> = HashMap::new();
        self.removed.iter().rev().for_each(|&id| waiting.entry(key(old, id)).or_default().push(id));
        let mut pairs = Vec::new();
        self.added.retain(|&id| {
            waiting.get_mut(&key(new, id)).and_then(Vec::pop).map(|twin| pairs.push([twin, id])).is_none()
        });
        self.removed = waiting.into_values().flatten().collect();
        self.removed.sort_unstable();
        pairs
    }

    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.changed.is_empty() && self.things.is_empty()
    }
}

impl Change {
    pub fn what(&self) -> String {
        let parts = [(self.flags, "flags"), (self.texture, "texture"), (self.shade, "shade")];
        parts.iter().filter(|part| part.0).map(|part| part.1).collect::<Vec<_>>().join(", ")
    }
}
