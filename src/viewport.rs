//! A stage with its buffers on the GPU. The window, shots, tests and benchmarks all draw this way.

use std::io::Write;
use std::sync::Arc;
use web_time::{Duration, Instant};

use anyhow::Result;
use glam::UVec2;

use crate::frame::{FrameBuilder, FrameCounts, FrameInput, Pace};
use crate::render::{Gpu, Predecessor, Readback, RenderTarget, Renderer, Strip, WorldBuffers};
use crate::scene::World;
use crate::view::DEFAULT_SIZE;
use crate::visibility::Effort;

/// A larger picture is drawn in strips of this many samples, which take 128 MiB with their depth.
const MOST_SAMPLES_AT_ONCE: u32 = 16 << 20;

#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct FrameStats {
    #[serde(flatten)]
    pub counts: FrameCounts,
    pub draw_calls: usize,
    pub resident_bytes: u64,
    /// Building the frame and its indices and instances, and encoding its passes.
    #[serde(skip)]
    pub cpu: Duration,
}

pub struct Viewport {
    pub frames: FrameBuilder,
    pub buffers: WorldBuffers,
}

impl Viewport {
    /// Uploads nothing yet.
    pub fn new(gpu: &Gpu, world: Arc<World>) -> Self {
        Self::after(Predecessor::default(), gpu, world)
    }

    pub fn after(earlier: Predecessor, gpu: &Gpu, world: Arc<World>) -> Self {
        Self {
            buffers: WorldBuffers::new(gpu, world.clone(), earlier),
            frames: FrameBuilder::new(world, Effort::for_adapter(gpu.is_software())),
        }
    }

    /// Brings onto the GPU what a moment needs: the whole world, or the rooms around the camera.
    pub fn load(&mut self, frame_input: &FrameInput) {
        self.frames.follow(frame_input, DEFAULT_SIZE, Pace::Settled);
        self.buffers.keep_for(&self.frames.frame());
    }

    fn prepare(&mut self, frame_input: &FrameInput, pixels: UVec2, pace: Pace) -> Duration {
        if self.buffers.has_room_arrived() {
            self.frames.room_arrived();
        }
        let started = Instant::now();
        self.frames.update(frame_input, pixels, pace);
        let building = started.elapsed();
        self.buffers.keep_for(&self.frames.frame());
        let started = Instant::now();
        self.buffers.write(&self.frames.frame());
        building + started.elapsed()
    }

    fn stats(&self, draw_calls: usize, cpu: Duration) -> FrameStats {
        FrameStats {
            counts: self.frames.frame().counts(),
            draw_calls,
            resident_bytes: self.buffers.resident_bytes(),
            cpu,
        }
    }

    pub fn draw(
        &mut self,
        renderer: &mut Renderer,
        target: &RenderTarget,
        frame_input: &FrameInput,
        pace: Pace,
    ) -> FrameStats {
        let cpu = self.prepare(frame_input, target.size, pace);
        let started = Instant::now();
        let encoded = renderer.encode(target, &self.frames.frame(), &self.buffers, Strip::WHOLE);
        let stats = self.stats(encoded.draw_calls, cpu + started.elapsed());
        renderer.gpu.queue.submit([encoded.commands]);
        stats
    }

    /// Draws a settled picture of any size that the adapter allows, and hands over each strip of it from the top.
    pub fn shoot(
        &mut self,
        renderer: &mut Renderer,
        frame_input: &FrameInput,
        size: UVec2,
        mut take: impl FnMut(&Gpu, Readback) -> Result<()>,
    ) -> Result<FrameStats> {
        RenderTarget::check_size(&renderer.gpu, size)?;
        let rows = (MOST_SAMPLES_AT_ONCE / frame_input.view.display.quality.msaa.unwrap_or_default() as u32 / size.x)
            .min(size.y);
        let target = RenderTarget::new(&renderer.gpu, size.with_y(rows))?;
        let cpu = self.prepare(frame_input, size, Pace::Settled);
        let mut draw_calls = 0;
        for top in (0..size.y).step_by(rows as usize) {
            let strip = Strip { top: top as f32 / size.y as f32, height: rows as f32 / size.y as f32 };
            let encoded = renderer.encode(&target, &self.frames.frame(), &self.buffers, strip);
            renderer.gpu.queue.submit([encoded.commands]);
            draw_calls = encoded.draw_calls;
            take(&renderer.gpu, target.begin_reading(&renderer.gpu, rows.min(size.y - top)))?;
        }
        Ok(self.stats(draw_calls, cpu))
    }

    /// Never holds more than a strip of the picture.
    pub fn write_png(
        &mut self,
        renderer: &mut Renderer,
        frame_input: &FrameInput,
        size: UVec2,
        out: &mut dyn Write,
    ) -> Result<FrameStats> {
        let mut encoder = png::Encoder::new(out, size.x, size.y);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let mut file = encoder.write_header()?;
        let mut pixels = file.stream_writer_with_size(1 << 16)?;
        let stats = self.shoot(renderer, frame_input, size, |gpu, strip| {
            gpu.wait()?;
            Ok(pixels.write_all(&strip.into_picture()?)?)
        })?;
        pixels.finish()?;
        file.finish()?;
        Ok(stats)
    }
}
