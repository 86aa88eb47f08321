//! Measures the work that needs no GPU: the game's rays, and playing and seeking through time.

use std::time::Instant;

use serde::Serialize;

use super::{CameraCourse, STRIDE, milliseconds};
use crate::analysis::tour;
use crate::play::Simulation;
use crate::scene::{Projection, QuadSet, State, World};
use crate::script::MOST_TICKS;
use crate::view::{DEFAULT_SIZE, Time};
use crate::visibility::rays::{Obstacles, RayCaster, Thoroughness, Tracing};

const MOST_VIEWS: usize = 40;
const SEEKS: usize = 40;

/// Rays a second, on one core.
#[derive(Serialize)]
pub struct RayRates {
    pub one_by_one: f64,
    pub in_packets: f64,
}

#[derive(Serialize)]
pub struct RayTiming {
    /// All 25 jitters of a view, as `budget` casts them.
    pub survey: RayRates,
    /// One jitter, as a frame of `game` casts it.
    pub frame: RayRates,
}

#[derive(Serialize)]
pub struct SeekTiming {
    /// From nothing to the state after ten minutes.
    pub cold_ms: f64,
    /// The slowest of the seeks to random ticks that follow.
    pub seek_ms: f64,
}

/// Returns `None` for a world without the engine's octree.
pub fn time_rays(world: &World, state: &State, course: &CameraCourse) -> Option<RayTiming> {
    let views = course.frames.min(MOST_VIEWS);
    let no_jello = QuadSet::new();
    let obstacles = Obstacles::new(world, state, &no_jello)?;
    let mut casters = [RayCaster::new(world), RayCaster::new(world)];
    casters[0].tracing = Tracing::OneByOne;
    let mut rates = |thoroughness: Thoroughness| {
        let mut seconds = [0.0; 2];
        for camera in tour::cameras(world, course.seed, STRIDE).step_by(2).take(views) {
            let projection = Projection::perspective(&camera, &world.scale, DEFAULT_SIZE);
            for (caster, seconds) in casters.iter_mut().zip(&mut seconds) {
                // The first look fills the processor's caches, for both ways alike.
                caster.survey(obstacles, &projection, thoroughness);
                let started = Instant::now();
                caster.survey(obstacles, &projection, thoroughness);
                *seconds += started.elapsed().as_secs_f64();
            }
        }
        let [one_by_one, in_packets] = seconds.map(|seconds| ((views * thoroughness.rays()) as f64 / seconds).round());
        RayRates { one_by_one, in_packets }
    };
    Some(RayTiming { survey: rates(Thoroughness::Full), frame: rates(Thoroughness::Glance) })
}

/// Returns `None` unless a function is played or characters walk.
pub fn time_seeks(world: &World, time: &Time, seed: u64) -> Option<SeekTiming> {
    if time.play.is_none() && !time.walks_patrols {
        return None;
    }
    let started = Instant::now();
    let mut simulation = Simulation::new(world, time.start());
    simulation.seek(world, MOST_TICKS);
    let cold_ms = milliseconds(started.elapsed());
    let mut random = fastrand::Rng::with_seed(seed);
    let seeks = (0..SEEKS).map(|_| {
        let started = Instant::now();
        simulation.seek(world, random.u32(..MOST_TICKS));
        started.elapsed()
    });
    Some(SeekTiming { cold_ms, seek_ms: milliseconds(seeks.max()?) })
}
