//! What the rays of one view share, and the walk of a single ray. That walk defines the result, which packets only
//! reach sooner.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use glam::{Vec3, Vec3A};

use super::Obstacles;
use super::grid::Fan;
use crate::scene::{Aabb, QuadId, QuadSet, QuadSummary, Ray, Surface};

/// With this margin, a quad on a leaf's face is met within the leaf, whichever way the rounding goes.
pub const FACE_MARGIN: f32 = 0.01;

/// Only the first ray to enter a leaf looks at its quads. It leaves behind the few that can stop the others.
pub struct Pass {
    /// The quads that face the camera, in the leaves that have been entered.
    pub marks: QuadSet,
    facing_away: QuadSet,
    entered: FixedBitSet,
    blockers_of_leaf: Vec<[u32; 2]>,
    blockers: Vec<Blocker>,
    blocking_quads: Vec<QuadId>,
    /// How many more leaves and quads may be looked at. This ends a walk that a damaged octree sends in circles.
    pub work_left: usize,
}

/// A run of a leaf's quads that share a plane, as the tiles of a floor do. Missing the plane misses them all.
pub struct Blocker {
    pub normal: Vec3,
    /// The eye's distance from the plane. Every ray passes through the eye.
    pub clearance: f32,
    quads: Range<u32>,
}

/// Where a ray comes out of a region that holds no quad.
pub enum Beyond {
    Outside,
    Leaf {
        index: usize,
        entry: f32,
    },
    /// The ray grazes the region's side, and goes on leaf by leaf.
    Unclear,
}

impl Obstacles<'_> {
    pub(super) fn beyond(&self, region: Aabb, ray: &Ray, entry: f32) -> Beyond {
        let exit = region.clip(ray).map_or(entry, |inside| inside.end);
        match self.octree.leaf_at(ray.at(exit + FACE_MARGIN)).filter(|_| exit < ray.length) {
            None => Beyond::Outside,
            Some(index) if self.empty_regions[index] == Some(region) => Beyond::Unclear,
            Some(index) => Beyond::Leaf { index, entry: exit },
        }
    }

    fn is_one_sided(&self, index: usize, quad: &QuadSummary) -> bool {
        !quad.surface.contains(Surface::TWO_SIDED) && !self.jello.contains(index)
    }
}

impl Pass {
    pub fn new(quads: usize, leaves: usize) -> Self {
        Self {
            marks: QuadSet::with_capacity(quads),
            facing_away: QuadSet::with_capacity(quads),
            entered: FixedBitSet::with_capacity(leaves),
            blockers_of_leaf: vec![[0; 2]; leaves],
            blockers: Vec::with_capacity(1 << 15),
            blocking_quads: Vec::with_capacity(1 << 16),
            work_left: 0,
        }
    }

    pub fn reset(&mut self) {
        self.marks.clear();
        self.facing_away.clear();
        self.entered.clear();
        self.blockers.clear();
        self.blocking_quads.clear();
    }

    #[inline]
    pub fn spend(&mut self, work: usize) {
        self.work_left = self.work_left.saturating_sub(work);
    }

    /// The blockers of a leaf that has been entered.
    #[inline]
    pub fn blockers_in(&self, leaf: usize) -> &[Blocker] {
        let [first, end] = self.blockers_of_leaf[leaf];
        &self.blockers[first as usize..end as usize]
    }

    #[inline]
    pub fn quads_of(&self, blocker: &Blocker) -> &[QuadId] {
        &self.blocking_quads[blocker.quads.start as usize..blocker.quads.end as usize]
    }

    /// Marks the quads of the leaves along a ray, and returns whether the ray got through without hitting a wall.
    pub fn trace(&mut self, obstacles: &Obstacles, ray: &Ray, mut index: usize) -> bool {
        let [origin, inverse] = [ray.origin, ray.inverse].map(Vec3A::from);
        let rising = inverse.cmpge(Vec3A::ZERO);
        let far_side = Vec3A::select(rising, Vec3A::ONE, Vec3A::ZERO);
        let rising = rising.bitmask() as usize;
        let mut entry = 0.0f32;
        while self.work_left > 0 {
            self.spend(1);
            match obstacles.empty_regions[index].map(|region| obstacles.beyond(region, ray, entry)) {
                Some(Beyond::Outside) => return true,
                Some(Beyond::Leaf { index: next, entry: exit }) => {
                    index = next;
                    entry = exit;
                    continue;
                }
                Some(Beyond::Unclear) | None => {}
            }
            let leaf = &obstacles.octree.leaves[index];
            let cube = leaf.cube();
            let exits = (cube.min.as_vec3a() + far_side * cube.size as f32 - origin) * inverse;
            let exit = exits.min_element();
            // The exit's axis is found without a branch, which the processor would guess wrong half the time.
            let axis = (exits.cmple(Vec3A::splat(exit)).bitmask() | 0b100).trailing_zeros() as usize;

            if !self.entered.contains(index) {
                self.enter(obstacles, index, ray.origin, ray.at(obstacles.near));
            }
            if self.stops(obstacles, index, ray, [(entry - FACE_MARGIN).max(obstacles.near), exit + FACE_MARGIN]) {
                return false;
            }
            match obstacles.octree.neighbour(leaf, 2 * axis + (rising >> axis & 1), ray.at(exit)) {
                Some(next) if exit < ray.length => {
                    index = next;
                    entry = exit;
                }
                _ => return true,
            }
        }
        false
    }

    /// Whether a leaf's quads stop a ray between two distances.
    #[inline]
    fn stops(&mut self, obstacles: &Obstacles, leaf: usize, ray: &Ray, [least, most]: [f32; 2]) -> bool {
        let mut work = 0;
        let is_stopped = self.blockers_in(leaf).iter().any(|blocker| {
            work += 1;
            let distance = -blocker.clearance / blocker.normal.dot(ray.direction);
            (distance >= least) & (distance <= most) && {
                work += blocker.quads.len();
                self.quads_of(blocker).iter().any(|&quad| obstacles.world[quad].intersect(ray).is_some())
            }
        });
        self.spend(work);
        is_stopped
    }

    /// Enters a leaf for whichever ray of a fan comes first. Returns false, and does nothing, if it matters which does.
    ///
    /// The first ray to meet a quad decides whether it faces away, by where that ray starts. The rays agree on that,
    /// unless the quad's plane passes between their starts.
    #[inline]
    pub fn enter_for_any(&mut self, obstacles: &Obstacles, index: usize, fan: &Fan) -> bool {
        self.entered.contains(index) || self.try_entering(obstacles, index, fan)
    }

    fn try_entering(&mut self, obstacles: &Obstacles, index: usize, fan: &Fan) -> bool {
        let summaries = obstacles.world.summaries();
        let start = fan.start();
        let quads = obstacles.octree.quads_of(&obstacles.octree.leaves[index]);
        let is_disputed = quads.iter().map(|&quad| quad as usize).any(|index| {
            let quad = &summaries[index];
            quad.plane.distance(start).abs() <= fan.spread_along(quad.plane.normal) + FACE_MARGIN
                && !self.has_met(index)
                && obstacles.is_one_sided(index, quad)
        });
        if is_disputed {
            self.spend(quads.len());
        } else {
            self.enter(obstacles, index, fan.eye, start);
        }
        !is_disputed
    }

    fn has_met(&self, quad: usize) -> bool {
        self.marks.contains(quad) | self.facing_away.contains(quad)
    }

    fn enter(&mut self, obstacles: &Obstacles, leaf: usize, eye: Vec3, ray_start: Vec3) {
        let first = self.blockers.len();
        let quads = obstacles.octree.quads_of(&obstacles.octree.leaves[leaf]);
        self.spend(quads.len());
        let summaries = obstacles.world.summaries();
        for id in quads.iter().map(|&quad| QuadId(quad)) {
            let index = id.index();
            let quad = &summaries[index];
            if !self.has_met(index) {
                let faces_away = obstacles.is_one_sided(index, quad) && quad.plane.distance(ray_start) < 0.0;
                if faces_away || quad.surface.contains(Surface::BROKEN) {
                    self.facing_away.insert(index);
                } else {
                    self.marks.insert(index);
                }
            }
            let is_there = !obstacles.jello.contains(index) && !obstacles.hidden.contains(index);
            if quad.surface.contains(Surface::STOPS_RAYS) && is_there && !self.facing_away.contains(index) {
                let normal = quad.plane.normal;
                let clearance = quad.plane.distance(eye);
                let place = self.blocking_quads.len() as u32;
                self.blocking_quads.push(id);
                match self.blockers[first..].last_mut() {
                    Some(run) if run.clearance == clearance && run.normal == normal => run.quads.end += 1,
                    _ => self.blockers.push(Blocker { normal, clearance, quads: place..place + 1 }),
                }
            }
        }
        self.blockers_of_leaf[leaf] = [first as u32, self.blockers.len() as u32];
        self.entered.insert(leaf);
    }
}
