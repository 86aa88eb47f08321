//! Measures loading, frames and streaming, on the path that the window uses.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::UVec2;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::analysis::tour;
use crate::import::{LoadOptions, Source};
use crate::overlay::Annotations;
use crate::render::{FrameStats, Gpu, Pace, Renderer, Stage, Target, mesh};
use crate::scene::{Camera, Scene};
use crate::support::progress::{Progress, StageTime};
use crate::view::options::ViewOptions;
use crate::view::{Cull, Streaming, View};

const LOADS: usize = 5;
/// Untimed frames, in which shaders compile and buffers grow.
const WARM_UP: usize = 4;
/// Units a frame: sixty frames cross about four rooms.
const STRIDE: f32 = 10.0;
const ROOMS_TO_WALK: usize = 20;

pub struct Course {
    pub size: UVec2,
    pub frames: usize,
    pub seed: u64,
    pub view: ViewOptions,
}

#[derive(Serialize)]
pub struct Report {
    pub adapter: String,
    pub size: [u32; 2],
    pub frames: usize,
    pub load_ms: f64,
    pub load_stages_ms: Map<String, Value>,
    pub peak_memory_bytes: Option<u64>,
    pub exact: Option<Timing>,
    pub game: Option<Timing>,
    pub off: Option<Timing>,
    pub stream: Option<Walk>,
}

/// Medians, unless they say otherwise.
#[derive(Serialize)]
pub struct Timing {
    pub frame_ms: f64,
    pub frame_p99_ms: f64,
    pub cpu_ms: f64,
    pub cpu_p99_ms: f64,
    pub quads: usize,
    pub draw_calls: usize,
}

#[derive(Debug, Serialize)]
pub struct Walk {
    pub rooms: usize,
    pub peak_bytes: u64,
    pub whole_bytes: u64,
    pub final_bytes: u64,
    pub final_needed_bytes: u64,
}

struct Load {
    took: Duration,
    stages: Vec<StageTime>,
}

/// One culling mode's part of the benchmark.
struct Run {
    view: View,
    stage: Stage,
    timed: Vec<TimedFrame>,
}

struct TimedFrame {
    took: Duration,
    stats: FrameStats,
}

pub fn run(source: &Source, options: &LoadOptions, course: &Course, progress: &Progress) -> Result<Report> {
    progress.begin("loading", LOADS);
    let (scene, first) = load(source, options)?;
    // Before a second copy or a driver adds to it.
    let peak_memory_bytes = peak_memory();
    let again = (1..LOADS).inspect(|_| progress.step()).map(|_| Ok(load(source, options)?.1));
    let mut loads = again.chain([Ok(first)]).collect::<Result<Vec<Load>>>()?;
    loads.sort_by_key(|load| load.took);
    let median_load = &loads[LOADS / 2];

    let scene = Arc::new(scene);
    let mut renderer = Renderer::new(Gpu::headless()?);
    let [exact, game, off] = time_frames(&mut renderer, &scene, course, progress)?;
    progress.begin("streaming", 0);
    Ok(Report {
        adapter: renderer.gpu.name(),
        size: course.size.into(),
        frames: course.frames,
        load_ms: milliseconds(median_load.took),
        load_stages_ms: median_load
            .stages
            .iter()
            .map(|stage| (stage.name.into(), milliseconds(stage.took).into()))
            .collect(),
        peak_memory_bytes,
        exact,
        game,
        off,
        stream: walk(&renderer, &scene, course.seed)?,
    })
}

/// From opening the file to vertices and texels ready for upload.
fn load(source: &Source, options: &LoadOptions) -> Result<(Scene, Load)> {
    let (progress, started) = (Progress::default(), Instant::now());
    let scene = source.load(options, &progress)?;
    progress.begin("building vertices", 0);
    let _vertices = mesh::groups(&scene, scene.quads().map(|(id, _)| id));
    Ok((scene, Load { took: started.elapsed(), stages: progress.stage_times() }))
}

/// The modes take turns at each camera, so that whatever else the machine does falls on all alike.
fn time_frames(
    renderer: &mut Renderer,
    scene: &Arc<Scene>,
    course: &Course,
    progress: &Progress,
) -> Result<[Option<Timing>; 3]> {
    let (base, target) = (course.view.resolve_strictly(scene)?, Target::new(&renderer.gpu, course.size)?);
    let stands = course.view.camera.is_some() || base.plan.is_some();
    let mut runs = [Cull::Exact, Cull::Game, Cull::Off].map(|cull| {
        let view = View { cull, ..base.clone() };
        (view.culling(scene) == cull).then(|| Run {
            view,
            stage: Stage::new(renderer, scene.clone()),
            timed: Vec::new(),
        })
    });
    progress.begin("drawing", WARM_UP + course.frames);
    for (frame, camera) in tour::cameras(scene, course.seed, STRIDE).take(WARM_UP + course.frames).enumerate() {
        // Whichever mode follows `off` finds the caches cold, so the other two swap places each frame.
        for turn in [frame % 2, 1 - frame % 2, 2] {
            let Some(Run { view, stage, timed }) = &mut runs[turn] else { continue };
            if !stands {
                view.camera = Camera { fov: base.camera.fov, ..camera };
            }
            let started = Instant::now();
            let stats = stage.draw(
                renderer,
                &target,
                view,
                &Annotations::default(),
                if frame == 0 { Pace::Settled } else { Pace::Live },
            );
            renderer.gpu.wait()?;
            timed.extend((frame >= WARM_UP).then(|| TimedFrame { took: started.elapsed(), stats }));
        }
        progress.step();
    }
    Ok(runs.map(|run| run.map(|run| Timing::of(&run.timed))))
}

impl Timing {
    fn of(frames: &[TimedFrame]) -> Self {
        fn percentile<T: Ord + Copy>(frames: &[TimedFrame], percent: usize, value: impl Fn(&TimedFrame) -> T) -> T {
            let mut values: Vec<T> = frames.iter().map(value).collect();
            values.sort_unstable();
            values[(values.len() * percent).div_ceil(100) - 1]
        }
        Self {
            frame_ms: milliseconds(percentile(frames, 50, |frame| frame.took)),
            frame_p99_ms: milliseconds(percentile(frames, 99, |frame| frame.took)),
            cpu_ms: milliseconds(percentile(frames, 50, |frame| frame.stats.cpu)),
            cpu_p99_ms: milliseconds(percentile(frames, 99, |frame| frame.stats.cpu)),
            quads: percentile(frames, 50, |frame| frame.stats.marked - frame.stats.dropped),
            draw_calls: percentile(frames, 50, |frame| frame.stats.draw_calls),
        }
    }
}

/// Streams through twenty rooms, or as many as the walk finds, with real uploads.
pub fn walk(renderer: &Renderer, scene: &Arc<Scene>, seed: u64) -> Result<Option<Walk>> {
    const MOST_STEPS: usize = 10_000;
    let mut stage = Stage::new(renderer, scene.clone());
    stage.load(&View::default(), Pace::Settled);
    let whole_bytes = stage.resident_bytes();
    let (mut visited, mut peak_bytes) = (BTreeSet::new(), 0);
    for camera in tour::cameras(scene, seed, 4.0).take(MOST_STEPS) {
        stage.load(&View { camera, stream: Some(Streaming::Follow), ..View::default() }, Pace::Settled);
        let Some(status) = stage.stream_status() else { return Ok(None) };
        visited.extend(status.policy.current());
        peak_bytes = peak_bytes.max(stage.resident_bytes());
        // Freed resources go back to the driver once the uploads that name them are done.
        renderer.gpu.queue.submit([]);
        if visited.len() == ROOMS_TO_WALK.min(status.rooms.all.len()) {
            break;
        }
    }
    renderer.gpu.wait()?;
    Ok(stage.stream_status().map(|status| {
        let needed = status.policy.resident().iter().flat_map(|&room| status.rooms[room].quads.iter().copied());
        Walk {
            rooms: visited.len(),
            peak_bytes,
            whole_bytes,
            final_bytes: stage.resident_bytes(),
            final_needed_bytes: mesh::bytes_for(scene, needed),
        }
    }))
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}

/// The process's largest resident size so far, where the system tells it.
fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: u64 = status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024)
}
