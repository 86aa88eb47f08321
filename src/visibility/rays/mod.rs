//! The engine's visibility: a few hundred rays a frame through the octree, leaving marks that age.
//!
//! This is sampling, not proof. Distant quads appear late, as they do in the game.

mod grid;
mod lanes;
mod packet;
mod pass;

use fearless_simd::{Level, dispatch};

use self::grid::{Bundle, Fan, LATER_TURNS, ONE_TURN, RAYS_A_TURN, RayNumber, TURNS};
use self::packet::Tracer;
use self::pass::Pass;
use crate::formats::oni::octree::Octree;
use crate::scene::{Aabb, OniLevel, Projection, QuadSet, State, World};

const PASSES_TO_AGE: usize = 12;
const FRAMES_TO_REST: usize = 25;
const FRAMES_OF_SKY: usize = 25;
/// The most leaves entered and quads looked at in a turn, which is a hundred times what a dense level needs.
const WORK_LIMIT: usize = 2_000_000;

/// How many rays a survey casts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thoroughness {
    /// Those of one frame. This is quick, but counts too few quads.
    Glance,
    /// Those of every jitter, which give what a standing camera ends up with.
    Full,
}

impl Thoroughness {
    pub fn rays(self) -> usize {
        if self == Self::Full { TURNS * RAYS_A_TURN } else { RAYS_A_TURN }
    }
}

/// How rays are traced. Each way marks the same quads.
#[derive(Clone, Copy, Debug)]
pub enum Tracing {
    OneByOne,
    InPackets(Level),
}

pub struct RayCaster {
    /// The quads with mark 3, 2 and 1. Ageing all marks is a rotation.
    generations: [QuadSet; 3],
    /// Where the camera was when it last counted as moving.
    anchor: Option<Projection>,
    frames_at_rest: usize,
    passes: usize,
    sky_frames: usize,
    pub tracing: Tracing,
    pass: Pass,
    /// The rays that are to be traced one by one.
    put_off: Vec<RayNumber>,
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
        Self {
            generations: [quads(), quads(), quads()],
            anchor: None,
            frames_at_rest: 0,
            passes: 0,
            sky_frames: 0,
            tracing: Tracing::InPackets(Level::new()),
            pass: Pass::new(world.quads.len(), leaves),
            put_off: Vec::with_capacity(Thoroughness::Full.rays()),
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
        let turn = &ONE_TURN[(self.passes - 1) % TURNS];
        let got_out = obstacles.is_none_or(|obstacles| self.cast(&obstacles, projection, turn));
        self.generations[0].union_with(&self.pass.marks);
        self.sky_frames = if got_out { FRAMES_OF_SKY } else { self.sky_frames.saturating_sub(1) };
    }

    /// Casts rays from a camera, whatever came before. It leaves the marks of [`Self::frame`] alone.
    pub fn survey(&mut self, obstacles: Obstacles, projection: &Projection, thoroughness: Thoroughness) {
        self.pass.reset();
        // The first turn settles nearly all that depends on the rays' order, so that few of the rest are put off.
        self.cast(&obstacles, projection, &ONE_TURN[0]);
        if thoroughness == Thoroughness::Full {
            self.cast(&obstacles, projection, &LATER_TURNS);
        }
    }

    /// The quads that the last survey marked.
    pub fn surveyed(&self) -> &QuadSet {
        &self.pass.marks
    }

    /// Returns whether any ray got through without hitting a wall.
    fn cast<const GROUPS: usize>(
        &mut self,
        obstacles: &Obstacles,
        projection: &Projection,
        bundles: &[Bundle<GROUPS>],
    ) -> bool {
        let Some(home) = obstacles.octree.leaf_at(projection.eye) else { return true };
        let fan = Fan::new(projection, obstacles.near, obstacles.far);
        let rays = bundles.iter().flat_map(|bundle| bundle.numbers.as_flattened());
        self.pass.work_left = WORK_LIMIT * (bundles.len() * GROUPS * grid::LANES).div_ceil(RAYS_A_TURN);
        let mut got_out = false;
        match self.tracing {
            Tracing::OneByOne => self.put_off.extend(rays),
            Tracing::InPackets(level) => {
                let mut tracer = Tracer { obstacles, fan, home, pass: &mut self.pass, put_off: &mut self.put_off };
                got_out = dispatch!(level, simd => tracer.trace_all(simd, bundles));
            }
        }
        self.put_off.sort_unstable();
        for number in self.put_off.drain(..) {
            got_out |= self.pass.trace(obstacles, &fan.ray(number), home);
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
