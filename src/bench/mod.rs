//! Measures loading, frames and streaming, on the path that the window uses.

pub mod analyses;
pub mod frames;
pub mod window;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::UVec2;
use serde::Serialize;
use serde_json::{Map, Value};

use self::analyses::{RayTiming, SeekTiming};
use self::frames::FrameTimings;
use crate::analysis::tour;
use crate::import::{LoadOptions, Source};
use crate::render::{Gpu, Renderer, vertices};
use crate::scene::World;
use crate::support::memory;
use crate::support::order::Order;
use crate::support::progress::{Progress, StageTime};
use crate::view::options::ViewOptions;
use crate::view::{Streaming, View};
use crate::viewport::Viewport;

const LOADS: usize = 5;
/// The number of untimed frames at the start, in which shaders compile and buffers grow.
const WARM_UP: usize = 4;
/// How far the camera moves in a frame, in units. Sixty frames cross about four rooms.
const STRIDE: f32 = 10.0;
const ROOMS_TO_WALK: usize = 20;

pub struct CameraCourse {
    pub size: UVec2,
    pub frames: usize,
    pub seed: u64,
    pub view: ViewOptions,
}

#[derive(Serialize)]
pub struct BenchReport {
    pub adapter: String,
    pub size: [u32; 2],
    pub frames: usize,
    pub load_ms: f64,
    pub load_stages_ms: Map<String, Value>,
    pub peak_memory_bytes: Option<u64>,
    #[serde(flatten)]
    pub timings: FrameTimings,
    pub rays: Option<RayTiming>,
    pub seeking: Option<SeekTiming>,
    pub stream: Option<WalkTiming>,
    pub window: Option<window::WindowBenchReport>,
}

#[derive(Debug, Serialize)]
pub struct WalkTiming {
    pub rooms: usize,
    pub peak_bytes: u64,
    pub whole_bytes: u64,
    pub final_bytes: u64,
    pub final_needed_bytes: u64,
}

struct LoadTiming {
    took: Duration,
    stages: Vec<StageTime>,
}

pub fn run(source: &Source, options: &LoadOptions, course: &CameraCourse, progress: &Progress) -> Result<BenchReport> {
    progress.begin("loading", LOADS);
    let (world, first) = load(source, options)?;
    // The peak is read before a second copy of the level or a graphics driver adds to it.
    let peak_memory_bytes = memory::peak_bytes();
    let again = (1..LOADS).inspect(|_| progress.step()).map(|_| Ok(load(source, options)?.1));
    let mut loads = again.chain([Ok(first)]).collect::<Result<Vec<LoadTiming>>>()?;
    loads.order_by_key(|load| load.took);
    let median_load = &loads[LOADS / 2];

    let world = Arc::new(world);
    let mut renderer = Renderer::new(Gpu::headless()?);
    let view = course.view.resolve_strictly(&world)?;
    let timings = frames::run(&mut renderer, &world, course, &view, progress)?;
    let time = view.time;
    progress.begin("streaming", 0);
    Ok(BenchReport {
        adapter: renderer.gpu.name(),
        size: course.size.into(),
        frames: course.frames,
        load_ms: milliseconds(median_load.took),
        load_stages_ms: median_load
            .stages
            .iter()
            .map(|stage| (stage.name.clone(), milliseconds(stage.took).into()))
            .collect(),
        peak_memory_bytes,
        timings,
        rays: analyses::time_rays(&world, time.simulate(&world).state(), course),
        seeking: analyses::time_seeks(&world, &time, course.seed),
        stream: walk(&renderer, &world, course.seed)?,
        window: None,
    })
}

/// Times a load, from opening the file until vertices and texels are ready for upload.
fn load(source: &Source, options: &LoadOptions) -> Result<(World, LoadTiming)> {
    let progress = Progress::default();
    let started = Instant::now();
    let world = source.load(options, &progress)?.world;
    progress.begin("building vertices", 0);
    let _vertices = vertices::groups(&world, &Default::default(), world.quads().map(|(id, _)| id));
    Ok((world, LoadTiming { took: started.elapsed(), stages: progress.stage_times() }))
}

/// Streams through twenty rooms, or as many as the walk finds, with real uploads.
pub fn walk(renderer: &Renderer, world: &Arc<World>, seed: u64) -> Result<Option<WalkTiming>> {
    const MOST_STEPS: usize = 10_000;
    let mut viewport = Viewport::new(&renderer.gpu, world.clone());
    let mut view = View::default();
    let state = view.time.simulate(world).into_state();
    viewport.load(&view, &state);
    view.display.stream = Some(Streaming::Follow);
    let whole_bytes = viewport.buffers.resident_bytes();
    let mut visited = BTreeSet::new();
    let mut peak_bytes = 0;
    for camera in tour::cameras(world, seed, 4.0).take(MOST_STEPS) {
        view.camera = camera;
        viewport.load(&view, &state);
        let Some(status) = viewport.frames.streaming() else { return Ok(None) };
        visited.extend(status.policy.current());
        peak_bytes = peak_bytes.max(viewport.buffers.resident_bytes());
        renderer.gpu.collect_garbage();
        if visited.len() == ROOMS_TO_WALK.min(status.rooms.all.len()) {
            break;
        }
    }
    renderer.gpu.wait()?;
    Ok(viewport.frames.streaming().map(|status| {
        let needed = status.policy.resident().iter().flat_map(|&room| status.rooms[room].quads.iter().copied());
        WalkTiming {
            rooms: visited.len(),
            peak_bytes,
            whole_bytes,
            final_bytes: viewport.buffers.resident_bytes(),
            final_needed_bytes: vertices::bytes_for(world, needed),
        }
    }))
}

fn percentile<S, T: Ord + Copy>(samples: &[S], percent: usize, value: impl Fn(&S) -> T) -> T {
    let mut values: Vec<T> = samples.iter().map(value).collect();
    values.sort_unstable();
    values[(values.len() * percent).div_ceil(100) - 1]
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}
