//! What a search leaves for the next, so that after a change only the outings that it touches are made again.
//!
//! The next search takes the same steps as a fresh one, and so gives the same answer.

use std::hash::BuildHasher;

use glam::Vec3;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::outing::{Outing, Stand};
use crate::play::nearby::Solid;
use crate::play::walker::Terrain;
use crate::scene::spatial::SpatialIndex;
use crate::scene::{Aabb, QuadId};

/// An outing takes about 600 bytes. Those beyond this many are made afresh each time.
const MOST_OUTINGS: usize = 200_000;

#[derive(Default, Serialize, Deserialize)]
pub struct SearchMemory {
    outings: FxHashMap<[u32; 4], Outing>,
    /// One for each quad, which is `None` if it stopped no body.
    solids: Vec<Option<Imprint>>,
    ground: Aabb,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Imprint {
    bounds: Aabb,
    /// A hash of all that an outing reads of the quad.
    hash: u64,
}

impl Imprint {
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
    /// Starts a memory of a terrain, without any outings.
    pub(super) fn of(terrain: Terrain) -> Self {
        let ids = terrain.world.quads().map(|(id, _)| id).chain(terrain.solids.box_sides(terrain.world));
        let solids = ids.map(|id| Imprint::of(terrain, id)).collect();
        Self { outings: FxHashMap::default(), solids, ground: terrain.ground() }
    }

    pub(super) fn keep(&mut self, from: Stand, outing: Outing) {
        if self.outings.len() < MOST_OUTINGS {
            self.outings.insert(key_of(from), outing);
        }
    }

    /// What still holds of this memory in the terrain of a later one.
    pub(super) fn seen_from<'a>(&'a self, later: &Self) -> Recollection<'a> {
        let imprints = |index: usize| [self, later].map(|memory| memory.solids.get(index).copied().flatten());
        let pairs = (0..self.solids.len().max(later.solids.len())).map(imprints);
        let changed = pairs.filter(|[old, new]| old != new).flatten().flatten();
        let changed: Vec<Aabb> = changed.map(|imprint| imprint.bounds).collect();
        Recollection {
            // The lowest ground decides when a fall is an escape, anywhere in the level.
            outings: Some(&self.outings).filter(|_| self.ground.min.y == later.ground.min.y),
            index: SpatialIndex::build((0..).zip(changed.iter().copied())),
            changed,
        }
    }
}

pub(super) struct Recollection<'a> {
    outings: Option<&'a FxHashMap<[u32; 4], Outing>>,
    /// The boxes of the solids that have come, gone or changed.
    changed: Vec<Aabb>,
    index: SpatialIndex,
}

impl Recollection<'_> {
    pub fn outing(&self, from: Stand) -> Option<Outing> {
        let outing = self.outings?.get(&key_of(from))?;
        let mut is_touched = false;
        self.index.near(outing.region, |item| is_touched |= self.changed[item as usize].overlaps(outing.region));
        (!is_touched).then(|| outing.clone())
    }
}
