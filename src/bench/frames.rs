//! Measures frames in each culling mode, beside the least that a frame can cost.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::{UVec2, Vec2};
use serde::Serialize;

use super::{CameraCourse, STRIDE, WARM_UP, milliseconds, percentile};
use crate::analysis::tour;
use crate::frame::{Pace, Still};
use crate::render::{RenderTarget, Renderer};
use crate::scene::sketch::{Sketch, SketchStyle};
use crate::scene::{Camera, Image, Projection, Quad, Scale, ThingKind, World};
use crate::support::order::Order;
use crate::support::progress::Progress;
use crate::view::{Cull, Display, View};
use crate::viewport::{FrameStats, Viewport};

/// This many of the slowest views are drawn again, so many times each, to tell a slow view from a busy machine.
const SUSPECTS: usize = 6;
const RETRIALS: usize = 9;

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

#[derive(Serialize)]
pub struct FrameTimings {
    /// The time to draw one textured quad over the whole picture, which is the least that a frame can cost.
    pub fill_ms: f64,
    pub exact: Option<Timing>,
    pub game: Option<Timing>,
    pub off: Option<Timing>,
    /// The `exact` frames without the level's particles, if it has any.
    pub without_particles: Option<Timing>,
    /// The `exact` frame of the slowest view, as a multiple of the fill.
    pub slowest_to_fill: Option<f64>,
}

/// One culling mode's part of the benchmark.
struct ModeRun {
    still: Still,
    viewport: Viewport,
    timed: Vec<TimedFrame>,
}

struct TimedFrame {
    camera: Camera,
    took: Duration,
    stats: FrameStats,
}

impl ModeRun {
    fn new(renderer: &Renderer, world: &Arc<World>, view: View, size: UVec2) -> Self {
        let viewport = Viewport::new(&renderer.gpu, world.clone());
        Self { still: Still::new(world.clone(), view, size), viewport, timed: Vec::new() }
    }

    /// Whatever moves is posed anew for each frame.
    fn draw(&mut self, renderer: &mut Renderer, target: &RenderTarget, tick: u32, pace: Pace) -> Result<TimedFrame> {
        let Self { still, viewport, .. } = self;
        let started = Instant::now();
        still.simulation.seek(&still.world, tick);
        viewport.build(still.input(), pace);
        let stats = viewport.draw(renderer, target);
        renderer.gpu.wait()?;
        Ok(TimedFrame { camera: still.view.camera, took: started.elapsed(), stats })
    }
}

/// The modes take turns at each camera, so that whatever else the machine does falls on all alike.
pub fn run(
    renderer: &mut Renderer,
    world: &Arc<World>,
    course: &CameraCourse,
    base: &View,
    progress: &Progress,
) -> Result<FrameTimings> {
    let target = RenderTarget::new(&renderer.gpu, course.size)?;
    let is_camera_fixed = course.view.camera.is_some() || base.lens.plan.is_some();
    let in_mode = |cull: Cull, base: &View| {
        let view = View { display: Display { cull, ..base.display.clone() }, ..base.clone() };
        (view.culling(world) == cull).then(|| ModeRun::new(renderer, world, view, course.size))
    };
    let [exact, game, off] = [Cull::Exact, Cull::Game, Cull::Off].map(|cull| in_mode(cull, base));
    let mut bare = base.clone();
    let particles = world.things_with(ThingKind::Particle, None);
    for &id in particles {
        bare.display.hidden.hide(world, id);
    }
    let bare = particles.first().and_then(|_| in_mode(Cull::Exact, &bare));
    let mut at_wall = View::default();
    at_wall.display.quality = base.display.quality;
    let fill = ModeRun::new(renderer, &Arc::new(wall(course.size)), at_wall, course.size);

    let mut runs = [Some(fill), exact, game, off, bare];
    progress.begin("drawing", WARM_UP + course.frames);
    for (frame, camera) in tour::cameras(world, course.seed, STRIDE).take(WARM_UP + course.frames).enumerate() {
        // Whichever mode comes first finds the caches cold, so two swap places each frame.
        for turn in [0, 1 + frame % 2, 2 - frame % 2, 3, 4] {
            let Some(run) = &mut runs[turn] else { continue };
            if !is_camera_fixed && turn > 0 {
                run.still.view.camera = Camera { fov: base.camera.fov, ..camera };
            }
            let pace = if frame == 0 { Pace::Settled } else { Pace::Live };
            let timed = run.draw(renderer, &target, base.time.tick.saturating_add(frame as u32), pace)?;
            run.timed.extend((frame >= WARM_UP).then_some(timed));
        }
        progress.step();
    }
    let slowest_to_fill = match &mut runs {
        [Some(fill), Some(exact), ..] if !is_camera_fixed => Some(slowest_to_fill(renderer, &target, [exact, fill])?),
        _ => None,
    };
    let [fill, exact, game, off, without_particles] = runs.map(|run| run.map(|run| Timing::of(&run.timed)));
    let fill_ms = fill.map_or(0.0, |fill| fill.frame_ms);
    Ok(FrameTimings { fill_ms, exact, game, off, without_particles, slowest_to_fill })
}

fn slowest_to_fill(renderer: &mut Renderer, target: &RenderTarget, [exact, fill]: [&mut ModeRun; 2]) -> Result<f64> {
    let mut suspects: Vec<(f64, Camera)> = (exact.timed.iter().zip(&fill.timed))
        .map(|(frame, fill)| (frame.took.div_duration_f64(fill.took), frame.camera))
        .collect();
    suspects.order_by(|a, b| b.0.total_cmp(&a.0));
    let mut slowest: f64 = 0.0;
    for &(_, camera) in suspects.iter().take(SUSPECTS) {
        exact.still.view.camera = camera;
        let mut times = Vec::new();
        for trial in 0..RETRIALS.min(suspects.len()) {
            let tick = exact.still.simulation.tick().saturating_add(1);
            let pace = if trial == 0 { Pace::Settled } else { Pace::Live };
            times.push([exact.draw(renderer, target, tick, pace)?.took, fill.draw(renderer, target, tick, pace)?.took]);
        }
        let [frame, least] = [0, 1].map(|side| percentile(&times, 50, |pair| pair[side]));
        slowest = slowest.max(frame.div_duration_f64(least));
    }
    Ok((slowest * 100.0).round() / 100.0)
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
