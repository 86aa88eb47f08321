//! A world's frames and its buffers on the GPU. The window, shots, tests and benchmarks all draw this way.

mod chunks;

use std::io::Write;
use std::sync::Arc;
use web_time::{Duration, Instant};

use anyhow::Result;

use self::chunks::ChunkLoader;
use crate::frame::{FrameBuilder, FrameCounts, FrameInput, Pace};
use crate::render::{Gpu, Predecessor, Readback, RenderTarget, Renderer, Strip, WorldBuffers};
use crate::scene::{State, World};
use crate::view::View;
use crate::visibility::Effort;

/// A larger picture is drawn in strips of this many samples, which take 128 MiB with their depth.
const MOST_SAMPLES_AT_ONCE: u32 = 16 << 20;

#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct FrameStats {
    #[serde(flatten)]
    pub counts: FrameCounts,
    pub draw_calls: usize,
    pub resident_bytes: u64,
    /// The time spent on building the frame, its indices and its instances, and on encoding its passes.
    #[serde(skip)]
    pub cpu: Duration,
}

pub struct Viewport {
    pub frames: FrameBuilder,
    pub buffers: WorldBuffers,
    chunks: ChunkLoader,
    /// How long the last frame took to build.
    building: Duration,
    /// The buffers of an earlier revision, which keep its images on the GPU until the next frame has taken them over.
    retired: Option<WorldBuffers>,
}

fn effort_for(gpu: &Gpu, world: &World) -> Effort {
    if gpu.is_software() {
        Effort::THOROUGH
    } else if gpu.is_a_card() {
        Effort::for_card(world.quads.len())
    } else {
        Effort::LIGHT
    }
}

impl Viewport {
    /// Makes a viewport without uploading anything yet.
    pub fn new(gpu: &Gpu, world: Arc<World>) -> Self {
        Self::after(Predecessor::default(), gpu, world)
    }

    pub fn after(earlier: Predecessor, gpu: &Gpu, world: Arc<World>) -> Self {
        let effort = effort_for(gpu, &world);
        Self {
            buffers: WorldBuffers::new(gpu, world.clone(), earlier),
            frames: FrameBuilder::new(world, effort),
            chunks: ChunkLoader::default(),
            building: Duration::ZERO,
            retired: None,
        }
    }

    /// Goes on with a revision of the world. If only its things differ, nothing is uploaded anew. If its quads are the
    /// same, culling and streaming go on where they were.
    pub fn revise(&mut self, world: Arc<World>) {
        if self.buffers.suit(&world) {
            self.buffers.revise(world.clone());
            return self.frames.revise(world);
        }
        let with_images = self.retired.as_ref().unwrap_or(&self.buffers);
        let buffers = WorldBuffers::new(&self.buffers.uploader().gpu, world.clone(), with_images.as_predecessor());
        let earlier = std::mem::replace(&mut self.buffers, buffers);
        self.retired.get_or_insert(earlier);
        self.chunks = ChunkLoader::default();
        if self.frames.world().shares_quads_with(&world) {
            return self.frames.revise(world);
        }
        let effort = effort_for(&self.buffers.uploader().gpu, &world);
        let earlier = std::mem::replace(&mut self.frames, FrameBuilder::new(world, effort));
        self.frames.take_over_from(&earlier);
    }

    /// Brings onto the GPU the whole world, or the rooms around the camera. It builds no frame.
    pub fn load(&mut self, view: &View, state: &State) {
        self.finish_upload(Pace::Settled);
        let orders = self.frames.stream(view, Pace::Settled);
        self.chunks.carry_out(orders, self.frames.streaming(), &state.repaints, &mut self.buffers);
    }

    /// Builds a frame, and loads and drops the rooms that streaming orders. It draws nothing.
    pub fn build(&mut self, input: FrameInput, pace: Pace) {
        self.finish_upload(pace);
        let started = Instant::now();
        let orders = self.frames.build(input, pace);
        self.building = started.elapsed();
        self.chunks.carry_out(orders, self.frames.streaming(), &input.state().repaints, &mut self.buffers);
    }

    fn finish_upload(&mut self, pace: Pace) {
        if self.chunks.finish_upload(&mut self.buffers, pace == Pace::Settled) {
            self.frames.room_arrived();
        }
    }

    /// Returns the CPU time that the frame has taken so far, without its uploads of meshes.
    fn write_buffers(&mut self) -> Duration {
        self.buffers.upload_for(self.frames.frame());
        self.retired = None;
        let started = Instant::now();
        self.buffers.write(self.frames.frame());
        self.building + started.elapsed()
    }

    fn stats(&self, draw_calls: usize, cpu: Duration) -> FrameStats {
        FrameStats {
            counts: self.frames.frame().counts(),
            draw_calls,
            resident_bytes: self.buffers.resident_bytes(),
            cpu,
        }
    }

    /// Draws the frame that was built last, into a target of its size.
    pub fn draw(&mut self, renderer: &mut Renderer, target: &RenderTarget) -> FrameStats {
        let cpu = self.write_buffers();
        let started = Instant::now();
        let encoded = renderer.encode(target, self.frames.frame(), &self.buffers, Strip::WHOLE);
        let stats = self.stats(encoded.draw_calls, cpu + started.elapsed());
        renderer.gpu.queue.submit([encoded.commands]);
        stats
    }

    /// Draws a settled picture of any size that the adapter allows, and hands over each strip of it from the top.
    pub fn shoot(
        &mut self,
        renderer: &mut Renderer,
        input: FrameInput,
        mut take: impl FnMut(&Gpu, Readback) -> Result<()>,
    ) -> Result<FrameStats> {
        let size = input.pixels;
        RenderTarget::check_size(&renderer.gpu, size)?;
        let rows =
            (MOST_SAMPLES_AT_ONCE / input.view.display.quality.msaa.unwrap_or_default() as u32 / size.x).min(size.y);
        let target = RenderTarget::new(&renderer.gpu, size.with_y(rows))?;
        self.build(input, Pace::Settled);
        let cpu = self.write_buffers();
        let mut draw_calls = 0;
        for top in (0..size.y).step_by(rows as usize) {
            let strip = Strip { top: top as f32 / size.y as f32, height: rows as f32 / size.y as f32 };
            let encoded = renderer.encode(&target, self.frames.frame(), &self.buffers, strip);
            renderer.gpu.queue.submit([encoded.commands]);
            draw_calls = encoded.draw_calls;
            take(&renderer.gpu, target.begin_reading(&renderer.gpu, rows.min(size.y - top)))?;
        }
        Ok(self.stats(draw_calls, cpu))
    }

    /// Draws a settled picture and writes it as a PNG, without ever holding more than a strip of it.
    pub fn write_png(&mut self, renderer: &mut Renderer, input: FrameInput, out: &mut dyn Write) -> Result<FrameStats> {
        let mut encoder = png::Encoder::new(out, input.pixels.x, input.pixels.y);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let mut file = encoder.write_header()?;
        let mut pixels = file.stream_writer_with_size(1 << 16)?;
        let stats = self.shoot(renderer, input, |gpu, strip| {
            gpu.wait()?;
            Ok(pixels.write_all(&strip.into_picture()?)?)
        })?;
        pixels.finish()?;
        file.finish()?;
        Ok(stats)
    }
}
