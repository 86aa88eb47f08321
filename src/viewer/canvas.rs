//! The window's picture, drawn again only when it would differ.

use std::time::Duration;

use anyhow::{Context, Result};
use glam::UVec2;

use super::request::ShotRequest;
use crate::frame::{FrameInput, Pace};
use crate::render::{Gpu, Readback, RenderTarget, Renderer};
use crate::viewport::{FrameStats, Viewport};

pub struct PictureCanvas {
    pub pixels: UVec2,
    /// The screen has two pixels to a point.
    pub is_dense: bool,
    pub stats: FrameStats,
    pub frame_time: Duration,
    /// The tick at which something in the picture next moves.
    pub changes_at: Option<u32>,
    renderer: Renderer,
    target: Option<RenderTarget>,
    shows: Option<FrameInput>,
}

impl PictureCanvas {
    pub fn new(renderer: Renderer) -> Self {
        let (stats, frame_time) = Default::default();
        Self {
            pixels: UVec2::ONE,
            is_dense: false,
            stats,
            frame_time,
            changes_at: None,
            renderer,
            target: None,
            shows: None,
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.renderer.gpu
    }

    pub fn target(&self) -> Option<&RenderTarget> {
        self.target.as_ref()
    }

    pub fn shows(&self) -> Option<&FrameInput> {
        self.shows.as_ref()
    }

    pub fn invalidate(&mut self) {
        self.shows = None;
        self.changes_at = None;
    }

    pub fn is_stale(&self, viewport: &Viewport, frame_input: &FrameInput) -> bool {
        self.shows() != Some(frame_input)
            || viewport.frames.is_settling()
            || self.target().is_some_and(|target| target.size != self.pixels)
    }

    /// A moment that fails is not tried again.
    pub fn draw(&mut self, viewport: &mut Viewport, frame_input: FrameInput) -> Result<()> {
        self.target.take_if(|target| target.size != self.pixels);
        let frame_input = self.shows.insert(frame_input);
        let target = match &mut self.target {
            Some(target) => target,
            vacant => vacant.insert(RenderTarget::new(&self.renderer.gpu, self.pixels)?),
        };
        self.stats = viewport.draw(&mut self.renderer, target, frame_input, Pace::Live);
        self.changes_at =
            viewport.frames.ticks_until_change().map(|ticks| frame_input.view.time.tick.saturating_add(ticks));
        self.renderer.gpu.check()
    }

    /// The picture as it is shown, or drawn anew as the shot asks.
    pub fn shoot(&mut self, viewport: &mut Viewport, shot: ShotRequest) -> Result<Vec<Readback>> {
        let (target, shown) = self.target.as_ref().zip(self.shows.as_ref()).context("there is no picture yet")?;
        if shot.size.is_none() && !shot.is_transparent {
            return Ok(vec![target.begin_reading(&self.renderer.gpu, target.size.y)]);
        }
        let size = shot.size.unwrap_or(target.size);
        let mut frame_input = shown.clone();
        let mut strips = Vec::new();
        frame_input.view.display.is_transparent |= shot.is_transparent;
        frame_input.annotations.is_dense = size.y > crate::view::DENSE_ABOVE;
        self.invalidate();
        viewport.shoot(&mut self.renderer, &frame_input, size, |_, strip| {
            strips.push(strip);
            Ok(())
        })?;
        Ok(strips)
    }
}
