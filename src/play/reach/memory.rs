//! What a search leaves for the next, so that after a change only the move sets that it touches are made again.
//!
//! The next search takes the same steps as a fresh one, and so gives the same answer.

use std::hash::BuildHasher;

use glam::Vec3;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::move_set::{MoveSet, Stand};
use crate::play::nearby::Solid;
use crate::play::walker::Terrain;
use crate::scene::spatial::SpatialIndex;
use crate::scene::{Aabb, QuadId};

/// A move set takes about 600 bytes. Those beyond this many are made afresh each time.
const MOST_MOVE_SETS: usize = 200_000;

#[derive(Default, Serialize, Deserialize)]
pub struct SearchMemory {
    move_sets: FxHashMap<[u32; 4], MoveSet>,
    /// One for each quad, which is `None` if it stopped no body.
    solids: Vec<Option<Fingerprint>>,
    ground: Aabb,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Fingerprint {
    bounds: Aabb,
    /// A hash of all that a move set reads of the quad.
    hash: u64,
}

impl Fingerprint {
    fn of(terrain: Terrain, id: QuadId) -> Option<Self> {
        let Solid { plane, surface, .. } = Solid::of(terrain, id)?;
        let quad = terrain.quad(id);
        let bits = |point: Vec3| point.to_array().map(f32::to_bits);
        let shape = (quad.corners.map(bits), bits(plane.normal));
        let hash = FxBuildHasher.hash_one((shape, surface.bits(), terrain.solids.is_of_a_door(id)));
        Some(Self { bounds: quad.bounds(), hash })
    }
}

fn key_of(stand: Stand) -> [u32; 4] {
    stand.feet.extend(stand.harm).to_array().map(f32::to_bits)
}

impl SearchMemory {
    /// Starts a memory of a terrain, without any move sets.
    pub(super) fn of(terrain: Terrain) -> Self {
        let ids = terrain.world.quads().map(|(id, _)| id).chain(terrain.solids.box_sides(terrain.world));
        let solids = ids.map(|id| Fingerprint::of(terrain, id)).collect();
        Self { move_sets: FxHashMap::default(), solids, ground: terrain.ground() }
    }

    pub(super) fn keep(&mut self, from: Stand, move_set: MoveSet) {
        if self.move_sets.len() < MOST_MOVE_SETS {
            self.move_sets.insert(key_of(from), move_set);
        }
    }

    /// What still holds of this memory in the terrain of a later one.
    pub(super) fn seen_from<'a>(&'a self, later: &Self) -> ReusableMoves<'a> {
        let fingerprints = |index: usize| [self, later].map(|memory| memory.solids.get(index).copied().flatten());
        let pairs = (0..self.solids.len().max(later.solids.len())).map(fingerprints);
        let changed = pairs.filter(|[old, new]| old != new).flatten().flatten();
        let changed: Vec<Aabb> = changed.map(|fingerprint| fingerprint.bounds).collect();
        ReusableMoves {
            // The lowest ground decides when a fall is an escape, anywhere in the level.
            move_sets: Some(&self.move_sets).filter(|_| self.ground.min.y == later.ground.min.y),
            index: SpatialIndex::build((0..).zip(changed.iter().copied())),
            changed,
        }
    }
}

pub(super) struct ReusableMoves<'a> {
    move_sets: Option<&'a FxHashMap<[u32; 4], MoveSet>>,
    /// The boxes of the solids that have come, gone or changed.
    changed: Vec<Aabb>,
    index: SpatialIndex,
}

impl ReusableMoves<'_> {
    pub fn move_set(&self, from: Stand) -> Option<MoveSet> {
        let move_set = self.move_sets?.get(&key_of(from))?;
        let mut is_touched = false;
        self.index.near(move_set.region, |item| is_touched |= self.changed[item as usize].overlaps(move_set.region));
        (!is_touched).then(|| move_set.clone())
    }
}
