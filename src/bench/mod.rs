//! Measures loading, frames and streaming, on the path that the window uses.

pub mod window;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::{UVec2, Vec2};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::analysis::tour;
use crate::frame::{Pace, Still};
use crate::import::{LoadOptions, Source};
use crate::render::{Gpu, RenderTarget, Renderer, vertices};
use crate::scene::sketch::{Sketch, SketchStyle};
use crate::scene::{Camera, Image, Projection, Quad, Scale, World};
use crate::support::memory;
use crate::support::progress::{Progress, StageTime};
use crate::view::options::ViewOptions;
use crate::view::{Cull, Display, Streaming, View};
use crate::viewport::{FrameStats, Viewport};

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
    /// The time to draw one textured quad over the whole picture, which is the least that a frame can cost.
    pub fill_ms: f64,
    pub exact: Option<Timing>,
    pub game: Option<Timing>,
    pub off: Option<Timing>,
    pub stream: Option<WalkTiming>,
    pub window: Option<window::WindowBenchReport>,
}

/// The figures for one culling mode. Each is a median, unless its name says otherwise.
#[derive(Serialize)]
pub struct Timing {
    pub frame_ms: f64,
    pub frame_p99_ms: f64,
    pub cpu_ms: f64,
    pub cpu_p99_ms: f64,
    pub quads: usize,
    pub meshes: usize,
    pub particles: usize,
    pub draw_calls: usize,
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

/// One culling mode's part of the benchmark.
struct ModeRun {
    still: Still,
    viewport: Viewport,
    timed: Vec<TimedFrame>,
}

struct TimedFrame {
    took: Duration,
    stats: FrameStats,
}

pub fn run(source: &Source, options: &LoadOptions, course: &CameraCourse, progress: &Progress) -> Result<BenchReport> {
    progress.begin("loading", LOADS);
    let (world, first) = load(source, options)?;
    // The peak is read before a second copy of the level or a graphics driver adds to it.
    let peak_memory_bytes = memory::peak_bytes();
    let again = (1..LOADS).inspect(|_| progress.step()).map(|_| Ok(load(source, options)?.1));
    let mut loads = again.chain([Ok(first)]).collect::<Result<Vec<LoadTiming>>>()?;
    loads.sort_by_key(|load| load.took);
    let median_load = &loads[LOADS / 2];

    let world = Arc::new(world);
    let mut renderer = Renderer::new(Gpu::headless()?);
    let [fill, exact, game, off] = time_frames(&mut renderer, &world, course, progress)?;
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
        fill_ms: fill.map_or(0.0, |fill| fill.frame_ms),
        exact,
        game,
        off,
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

/// The modes take turns at each camera, so that whatever else the machine does falls on all alike.
fn time_frames(
    renderer: &mut Renderer,
    world: &Arc<World>,
    course: &CameraCourse,
    progress: &Progress,
) -> Result<[Option<Timing>; 4]> {
    let base = course.view.resolve_strictly(world)?;
    let target = RenderTarget::new(&renderer.gpu, course.size)?;
    let is_camera_fixed = course.view.camera.is_some() || base.lens.plan.is_some();
    let [exact, game, off] = [Cull::Exact, Cull::Game, Cull::Off].map(|cull| {
        let view = View { display: Display { cull, ..base.display.clone() }, ..base.clone() };
        (view.culling(world) == cull).then(|| ModeRun {
            still: Still::new(world.clone(), view, course.size),
            viewport: Viewport::new(&renderer.gpu, world.clone()),
            timed: Vec::new(),
        })
    });
    let wall = Arc::new(wall(course.size));
    let mut at_wall = View::default();
    at_wall.display.quality = base.display.quality;
    let fill = ModeRun {
        viewport: Viewport::new(&renderer.gpu, wall.clone()),
        still: Still::new(wall, at_wall, course.size),
        timed: Vec::new(),
    };
    let mut runs = [Some(fill), exact, game, off];
    progress.begin("drawing", WARM_UP + course.frames);
    for (frame, camera) in tour::cameras(world, course.seed, STRIDE).take(WARM_UP + course.frames).enumerate() {
        // Whichever mode comes first finds the caches cold, so two swap places each frame.
        for turn in [0, 1 + frame % 2, 2 - frame % 2, 3] {
            let Some(ModeRun { still, viewport, timed }) = &mut runs[turn] else { continue };
            if !is_camera_fixed && turn > 0 {
                still.view.camera = Camera { fov: base.camera.fov, ..camera };
            }
            // Whatever moves is posed anew for each frame.
            let started = Instant::now();
            still.simulation.seek(&still.world, base.time.tick.saturating_add(frame as u32));
            viewport.build(still.input(), if frame == 0 { Pace::Settled } else { Pace::Live });
            let stats = viewport.draw(renderer, &target);
            renderer.gpu.wait()?;
            if frame >= WARM_UP {
                timed.push(TimedFrame { took: started.elapsed(), stats });
            }
        }
        progress.step();
    }
    Ok(runs.map(|run| run.map(|run| Timing::of(&run.timed))))
}

/// One quad that fills the picture of a camera at the origin, with a texture of the size that levels mostly have.
fn wall(size: UVec2) -> World {
    const SIDE: u32 = 128;
    let mut sketch = Sketch::new("wall".into());
    let texel = |x: u32, y: u32| image::Rgba([(x * 2) as u8, (y * 2) as u8, (x ^ y) as u8, 255]);
    sketch.world.images[0] = Image::new(
        (0..=SIDE.ilog2()).map(|level| image::RgbaImage::from_fn(SIDE >> level, SIDE >> level, texel)).collect(),
    );
    let half = Projection::perspective(&Camera::default(), &Scale::default(), size).half_extent * 1.01;
    let corners = [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0)].map(|corner| corner * half);
    // About a texel and a half to a pixel, so that two mip levels are mixed, as they are on most of a level.
    let uvs = corners.map(|corner| corner / half.y * 0.75 * size.y as f32 / SIDE as f32);
    sketch.add(Quad { uvs, ..Quad::plain(&corners.map(|corner| corner.extend(-1.0)), [200; 3]) }, SketchStyle::Opaque);
    sketch.finish()
}

impl Timing {
    fn of(frames: &[TimedFrame]) -> Self {
        Self {
            frame_ms: milliseconds(percentile(frames, 50, |frame| frame.took)),
            frame_p99_ms: milliseconds(percentile(frames, 99, |frame| frame.took)),
            cpu_ms: milliseconds(percentile(frames, 50, |frame| frame.stats.cpu)),
            cpu_p99_ms: milliseconds(percentile(frames, 99, |frame| frame.stats.cpu)),
            quads: percentile(frames, 50, |frame| frame.stats.counts.marked - frame.stats.counts.dropped),
            meshes: percentile(frames, 50, |frame| frame.stats.counts.meshes),
            particles: percentile(frames, 50, |frame| frame.stats.counts.particles),
            draw_calls: percentile(frames, 50, |frame| frame.stats.draw_calls),
        }
    }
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
