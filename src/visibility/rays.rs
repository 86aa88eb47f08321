//! The engine's visibility: a few hundred rays a frame through the octree, leaving marks that age.
//!
//! This is sampling, not proof. Distant quads appear late, as they do in the game.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3A};

use crate::formats::oni::octree::Octree;
use crate::scene::{Aabb, OniLevel, Projection, QuadId, QuadSet, Ray, State, Surface, World};

const RAYS_A_SIDE: usize = 20;
/// The offsets that stagger the rows and columns of rays, in cells.
const STAGGER: [f32; 4] = [0.0, 0.5, 0.25, 0.75];
pub const JITTERS: usize = 25;
const PASSES_TO_AGE: usize = 12;
const FRAMES_TO_REST: usize = 25;
const FRAMES_OF_SKY: usize = 25;
/// With this margin, a quad on a leaf's face is met within the leaf, whichever way the rounding goes.
const FACE_MARGIN: f32 = 0.01;
/// The most leaves entered and quads looked at in a pass, which is a hundred times what a dense level needs. The
/// limit ends a walk that a damaged octree sends in circles.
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

/// What rays travel through.
#[derive(Clone, Copy)]
pub struct Obstacles<'a> {
    world: &'a World,
    octree: &'a Octree,
    empty_regions: &'a [Option<Aabb>],
    hidden: &'a QuadSet,
    jello: &'a QuadSet,
    near: f32,
    far: f32,
}

impl<'a> Obstacles<'a> {
    /// Returns `None` for a world without the engine's octree.
    pub fn new(world: &'a World, state: &'a State, jello: &'a QuadSet) -> Option<Self> {
        let oni = world.oni()?;
        Some(Self {
            world,
            octree: oni.octree.as_ref().ok()?,
            empty_regions: oni.empty_regions(),
            hidden: &state.hidden,
            jello,
            near: world.scale.near,
            far: state.fog.map_or(OniLevel::FAR, |fog| fog.far),
        })
    }
}

impl RayCaster {
    pub fn new(world: &World) -> Self {
        let quads = || QuadSet::with_capacity(world.quads.len());
        let leaves = world.engine_octree().map_or(0, |octree| octree.leaves.len());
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

    pub fn wake(&mut self) {
        self.anchor = None;
        self.frames_at_rest = 0;
    }

    pub fn sees_sky(&self) -> bool {
        self.sky_frames > 0
    }

    /// Replaces `vector` with the quads whose mark is above 0.
    pub fn marked(&self, vector: &mut QuadSet) {
        vector.clear();
        for generation in &self.generations {
            vector.union_with(generation);
        }
    }

    pub fn frame(&mut self, obstacles: Option<Obstacles>, projection: &Projection) {
        if self.anchor.is_some_and(|anchor| is_near(&anchor, projection)) {
            self.frames_at_rest = (self.frames_at_rest + 1).min(FRAMES_TO_REST);
        } else {
            self.anchor = Some(*projection);
            self.frames_at_rest = 0;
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
        let got_out = obstacles.is_none_or(|obstacles| self.cast(obstacles, projection, self.passes));
        self.sky_frames = if got_out { FRAMES_OF_SKY } else { self.sky_frames.saturating_sub(1) };
    }

    /// Forgets all marks, and casts the grid of rays with `jitters` different offsets. With [`JITTERS`] of them, this
    /// quickly gives what a standing camera ends up with.
    pub fn survey(&mut self, obstacles: Obstacles, projection: &Projection, jitters: usize) {
        for generation in &mut self.generations {
            generation.clear();
        }
        self.pass.reset();
        for jitter in 1..=jitters {
            self.cast(obstacles, projection, jitter);
        }
    }

    /// The quads that the last survey marked.
    pub fn surveyed(&self) -> &QuadSet {
        &self.generations[0]
    }

    /// Casts the grid of rays once, and returns whether any ray got through without hitting a wall.
    fn cast(&mut self, obstacles: Obstacles, projection: &Projection, turn: usize) -> bool {
        let Some(home) = obstacles.octree.leaf_at(projection.eye) else { return true };
        // The game's table is not published. A stride coprime to 25 shuffles a 5 x 5 grid over one cell.
        let cell = turn * 7 % JITTERS;
        let jitter = Vec2::new((cell % 5) as f32, (cell / 5) as f32) / 5.0;
        let right = projection.right() * projection.half_extent.x;
        let up = projection.up() * projection.half_extent.y;
        let forward = projection.forward();
        self.pass.work = 0;
        let mut got_out = false;
        for j in 0..RAYS_A_SIDE {
            for i in 0..RAYS_A_SIDE {
                let cells = Vec2::new(i as f32 + STAGGER[j & 3], j as f32 + STAGGER[i & 3]) + jitter;
                let across = cells * (2.0 / RAYS_A_SIDE as f32) - 1.0;
                let ray = Ray::new(projection.eye, forward + right * across.x - up * across.y, obstacles.far);
                got_out |= self.pass.trace(&obstacles, &ray, home, &mut self.generations[0]);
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

    /// Marks the quads of the leaves along a ray, and returns whether the ray got through without hitting a wall.
    fn trace(&mut self, obstacles: &Obstacles, ray: &Ray, mut index: usize, marks: &mut QuadSet) -> bool {
        let [origin, inverse] = [ray.origin, ray.inverse].map(Vec3A::from);
        let rising = inverse.cmpge(Vec3A::ZERO);
        let far_side = Vec3A::select(rising, Vec3A::ONE, Vec3A::ZERO);
        let rising = rising.bitmask() as usize;
        let mut entry = 0.0f32;
        while self.work < WORK_LIMIT {
            if let Some(region) = obstacles.empty_regions[index] {
                self.work += 1;
                let exit = region.clip(ray).map_or(entry, |inside| inside.end);
                let beyond = obstacles.octree.leaf_at(ray.at(exit + FACE_MARGIN)).filter(|_| exit < obstacles.far);
                let Some(next) = beyond else { return true };
                // A ray that grazes the region's side goes on leaf by leaf.
                if obstacles.empty_regions[next] != Some(region) {
                    index = next;
                    entry = exit;
                    continue;
                }
            }
            let leaf = &obstacles.octree.leaves[index];
            let cube = leaf.cube();
            let exits = (cube.min.as_vec3a() + far_side * cube.size as f32 - origin) * inverse;
            let exit = exits.min_element();
            // The exit's axis is found without a branch, which the processor would guess wrong half the time.
            let axis = (exits.cmple(Vec3A::splat(exit)).bitmask() | 0b100).trailing_zeros() as usize;

            if !self.entered.put(index) {
                self.enter(obstacles, index, ray, marks);
            }
            let [first, end] = self.blockers_of_leaf[index];
            let blockers = &self.blockers[first as usize..end as usize];
            self.work += 1 + blockers.len();
            for blocker in blockers {
                let distance = -blocker.clearance / blocker.normal.dot(ray.direction);
                if (distance >= (entry - FACE_MARGIN).max(obstacles.near)) & (distance <= exit + FACE_MARGIN) {
                    let quads = &self.blocking_quads[blocker.quads.start as usize..blocker.quads.end as usize];
                    self.work += quads.len();
                    if quads.iter().any(|&quad| obstacles.world[quad].intersect(ray).is_some()) {
                        return false;
                    }
                }
            }
            match obstacles.octree.neighbour(leaf, 2 * axis + (rising >> axis & 1), ray.at(exit)) {
                Some(next) if exit < obstacles.far => {
                    index = next;
                    entry = exit;
                }
                _ => return true,
            }
        }
        false
    }

    fn enter(&mut self, obstacles: &Obstacles, index: usize, ray: &Ray, marks: &mut QuadSet) {
        let first = self.blockers.len() as u32;
        let quads = obstacles.octree.quads_of(&obstacles.octree.leaves[index]);
        self.work += quads.len();
        let summaries = obstacles.world.summaries();
        for id in quads.iter().map(|&quad| QuadId(quad)) {
            let quad = &summaries[id.index()];
            let is_jello = obstacles.jello.contains(id.index());
            if !self.met.put(id.index()) {
                let is_one_sided = !quad.surface.contains(Surface::TWO_SIDED) && !is_jello;
                if quad.surface.contains(Surface::BROKEN)
                    || (is_one_sided && quad.plane.distance(ray.at(obstacles.near)) < 0.0)
                {
                    self.facing_away.insert(id.index());
                } else {
                    marks.insert(id.index());
                }
            }
            let stops_rays =
                quad.surface.contains(Surface::STOPS_RAYS) && !is_jello && !obstacles.hidden.contains(id.index());
            if stops_rays && !self.facing_away.contains(id.index()) {
                let normal = quad.plane.normal;
                let clearance = quad.plane.distance(ray.origin);
                let place = self.blocking_quads.len() as u32;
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
