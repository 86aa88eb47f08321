//! The engine's visibility: a few hundred rays a frame through the octree, leaving marks that age.
//!
//! This is sampling, not proof. Distant quads appear late, as they do in the game.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3A};

use super::QuadSet;
use crate::scene::{EngineOctree, Projection, QuadFlags, QuadId, Ray, Scene};

const RAYS_A_SIDE: usize = 20;
/// Staggers rows and columns by quarters of a cell.
const STAGGER: [f32; 4] = [0.0, 0.5, 0.25, 0.75];
const JITTERS: usize = 25;
const PASSES_TO_AGE: usize = 12;
const FRAMES_TO_REST: usize = 25;
const FRAMES_OF_SKY: usize = 25;
const NEAR: f32 = 2.0;
const FAR: f32 = 10_000.0;
/// A quad on a leaf's face is met within the leaf, whichever way the rounding goes.
const ON_FACE: f32 = 0.01;
/// Leaves entered and quads looked at in a pass: a hundred times a dense level's. It ends a walk that a damaged
/// octree sends in circles.
const WORK_LIMIT: usize = 2_000_000;

pub struct RayCaster {
    /// The quads with mark 3, 2 and 1. Ageing all marks is a rotation.
    generations: [QuadSet; 3],
    /// Where the camera was when it last counted as moving.
    anchor: Option<Projection>,
    frames_at_rest: usize,
    passes: usize,
    sky_frames: usize,
    pass: Pass,
}

/// What the rays of one pass share. Only the first ray to enter a leaf looks at its quads; it leaves behind the
/// few that can stop the others.
struct Pass {
    met: QuadSet,
    facing_away: QuadSet,
    entered: fixedbitset::FixedBitSet,
    blockers_of_leaf: Vec<[u32; 2]>,
    blockers: Vec<Blocker>,
    blocking_quads: Vec<QuadId>,
    work: usize,
}

/// A run of a leaf's quads that share a plane, as the tiles of a floor do. Missing the plane misses them all.
struct Blocker {
    normal: Vec3,
    /// The eye's distance from the plane. Every ray passes through the eye.
    clearance: f32,
    quads: Range<u32>,
}

#[derive(Clone, Copy)]
struct World<'a> {
    scene: &'a Scene,
    octree: &'a EngineOctree,
    jello: &'a QuadSet,
}

impl RayCaster {
    pub fn new(scene: &Scene) -> Self {
        let quads = || QuadSet::with_capacity(scene.quads.len());
        let leaves = scene.engine_octree().map_or(0, |octree| octree.leaves.len());
        let pass = Pass {
            met: quads(),
            facing_away: quads(),
            entered: fixedbitset::FixedBitSet::with_capacity(leaves),
            blockers_of_leaf: vec![[0; 2]; leaves],
            blockers: Vec::with_capacity(1 << 15),
            blocking_quads: Vec::with_capacity(1 << 16),
            work: 0,
        };
        Self {
            generations: [quads(), quads(), quads()],
            anchor: None,
            frames_at_rest: 0,
            passes: 0,
            sky_frames: 0,
            pass,
        }
    }

    pub fn is_resting(&self) -> bool {
        self.frames_at_rest >= FRAMES_TO_REST
    }

    pub fn sees_sky(&self) -> bool {
        self.sky_frames > 0
    }

    /// Replaces `vector` with the quads whose mark is above 0.
    pub fn marked(&self, vector: &mut QuadSet) {
        vector.clear();
        self.generations.iter().for_each(|generation| vector.union_with(generation));
    }

    pub fn frame(&mut self, scene: &Scene, projection: &Projection, jello: &QuadSet) {
        if self.anchor.is_some_and(|anchor| is_near(&anchor, projection)) {
            self.frames_at_rest = (self.frames_at_rest + 1).min(FRAMES_TO_REST);
        } else {
            (self.anchor, self.frames_at_rest) = (Some(*projection), 0);
        }
        if self.is_resting() {
            return;
        }
        self.passes += 1;
        if self.passes.is_multiple_of(PASSES_TO_AGE) {
            self.generations.rotate_right(1);
            self.generations[0].clear();
        }
        self.pass.reset();
        let got_out = self.cast(scene, projection, jello, self.passes);
        self.sky_frames = if got_out { FRAMES_OF_SKY } else { self.sky_frames.saturating_sub(1) };
    }

    /// Forgets all marks and casts every jitter at once: what a standing camera ends up with, but faster.
    pub fn survey(&mut self, scene: &Scene, projection: &Projection) {
        self.generations.iter_mut().for_each(QuadSet::clear);
        self.pass.reset();
        for jitter in 1..=JITTERS {
            self.cast(scene, projection, &QuadSet::new(), jitter);
        }
    }

    /// Whether any ray got out.
    fn cast(&mut self, scene: &Scene, projection: &Projection, jello: &QuadSet, turn: usize) -> bool {
        let Ok(octree) = scene.engine_octree() else { return true };
        let Some(home) = octree.leaf_at(projection.eye) else { return true };
        // The game's table is not published. A stride coprime to 25 shuffles a 5 x 5 grid over one cell.
        let cell = turn * 7 % JITTERS;
        let jitter = Vec2::new((cell % 5) as f32, (cell / 5) as f32) / 5.0;
        let (right, up) = (projection.right() * projection.half_extent.x, projection.up() * projection.half_extent.y);
        let forward = projection.forward();
        self.pass.work = 0;
        let mut got_out = false;
        for j in 0..RAYS_A_SIDE {
            for i in 0..RAYS_A_SIDE {
                let cells = Vec2::new(i as f32 + STAGGER[j & 3], j as f32 + STAGGER[i & 3]) + jitter;
                let across = cells * (2.0 / RAYS_A_SIDE as f32) - 1.0;
                let ray = Ray::new(projection.eye, forward + right * across.x - up * across.y, FAR);
                got_out |= self.pass.trace(World { scene, octree, jello }, &ray, home, &mut self.generations[0]);
            }
        }
        got_out
    }
}

fn is_near(anchor: &Projection, now: &Projection) -> bool {
    anchor.eye.distance(now.eye) < 0.1
        && anchor.forward().distance(now.forward()) < 0.05
        && anchor.up().distance(now.up()) < 0.05
        && anchor.half_extent == now.half_extent
}

impl Pass {
    fn reset(&mut self) {
        self.met.clear();
        self.facing_away.clear();
        self.entered.clear();
        self.blockers.clear();
        self.blocking_quads.clear();
    }

    /// Whether the ray got out.
    fn trace(&mut self, world: World, ray: &Ray, mut index: usize, marks: &mut QuadSet) -> bool {
        let [origin, inverse] = [ray.origin, ray.inverse].map(Vec3A::from);
        let rising = inverse.cmpge(Vec3A::ZERO);
        let (far_side, rising) = (Vec3A::select(rising, Vec3A::ONE, Vec3A::ZERO), rising.bitmask() as usize);
        let mut entry = 0.0f32;
        while self.work < WORK_LIMIT {
            let leaf = &world.octree.leaves[index];
            let cube = leaf.cube();
            let exits = (cube.min.as_vec3a() + far_side * cube.size as f32 - origin) * inverse;
            let exit = exits.min_element();
            // Without a branch, which the processor would guess wrong half the time.
            let axis = (exits.cmple(Vec3A::splat(exit)).bitmask() | 0b100).trailing_zeros() as usize;

            if !self.entered.put(index) {
                self.enter(world, index, ray, marks);
            }
            let [first, end] = self.blockers_of_leaf[index];
            let blockers = &self.blockers[first as usize..end as usize];
            self.work += 1 + blockers.len();
            for blocker in blockers {
                let distance = -blocker.clearance / blocker.normal.dot(ray.direction);
                if (distance >= (entry - ON_FACE).max(NEAR)) & (distance <= exit + ON_FACE) {
                    let quads = &self.blocking_quads[blocker.quads.start as usize..blocker.quads.end as usize];
                    self.work += quads.len();
                    if quads.iter().any(|&quad| world.scene[quad].intersect(ray).is_some()) {
                        return false;
                    }
                }
            }
            match world.octree.neighbour(leaf, 2 * axis + (rising >> axis & 1), ray.at(exit)) {
                Some(next) if exit < FAR => (index, entry) = (next, exit),
                _ => return true,
            }
        }
        false
    }

    fn enter(&mut self, world: World, index: usize, ray: &Ray, marks: &mut QuadSet) {
        let first = self.blockers.len() as u32;
        let quads = world.octree.quads_of(&world.octree.leaves[index]);
        self.work += quads.len();
        let briefs = world.scene.briefs();
        for id in quads.iter().map(|&quad| QuadId(quad)) {
            let (quad, is_jello) = (&briefs[id.index()], world.jello.contains(id.index()));
            if !self.met.put(id.index()) {
                let is_one_sided = !quad.flags.intersects(QuadFlags::BOTH_SIDES) && !is_jello;
                if quad.is_broken || (is_one_sided && quad.plane.distance(ray.at(NEAR)) < 0.0) {
                    self.facing_away.insert(id.index());
                } else {
                    marks.insert(id.index());
                }
            }
            if !self.facing_away.contains(id.index()) && !quad.flags.intersects(QuadFlags::SEE_THROUGH) && !is_jello {
                let (normal, clearance, place) =
                    (quad.plane.normal, quad.plane.distance(ray.origin), self.blocking_quads.len() as u32);
                self.blocking_quads.push(id);
                match self.blockers[first as usize..].last_mut() {
                    Some(run) if run.clearance == clearance && run.normal == normal => run.quads.end += 1,
                    _ => self.blockers.push(Blocker { normal, clearance, quads: place..place + 1 }),
                }
            }
        }
        self.blockers_of_leaf[index] = [first, self.blockers.len() as u32];
    }
}
