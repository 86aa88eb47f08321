//! The window's picture. A frame is built only when it would differ from the last, and drawn only when it is new.

mod shooting;

use std::ops::Range;
use std::time::Duration;

use anyhow::Result;
use glam::UVec2;

pub use self::shooting::{DrawnShot, ShotInput};
use crate::frame::{FrameInput, Pace};
use crate::render::{Gpu, RenderTarget, Renderer};
use crate::view::View;
use crate::view::annotations::Annotations;
use crate::viewport::{FrameStats, Viewport};

pub struct PictureCanvas {
    pub pixels: UVec2,
    /// The pixels that the user sees. The inspector or a sheet lies over the rest.
    pub uncovered: Range<UVec2>,
    /// See [`Annotations::card_inset`].
    pub card_inset: UVec2,
    /// Whether the screen has about two or more pixels to a point.
    pub is_dense: bool,
    pub stats: FrameStats,
    pub frame_time: Duration,
    renderer: Renderer,
    target: Option<RenderTarget>,
    built: Option<BuiltFrame>,
    pictures_drawn: u64,
}

/// What the last frame was built from.
struct BuiltFrame {
    /// The view, with its tick set to 0, since `ticks` says when the frame is valid.
    view: View,
    annotations: Annotations,
    pixels: UVec2,
    revision: u64,
    /// The ticks for which the frame is valid. The range ends when something in the picture next moves.
    ticks: Range<u64>,
    is_drawn: bool,
}

impl PictureCanvas {
    pub fn new(renderer: Renderer) -> Self {
        Self {
            pixels: UVec2::ONE,
            uncovered: UVec2::ZERO..UVec2::ONE,
            card_inset: UVec2::ZERO,
            is_dense: false,
            stats: FrameStats::default(),
            frame_time: Duration::ZERO,
            renderer,
            target: None,
            built: None,
            pictures_drawn: 0,
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.renderer.gpu
    }

    pub fn target(&self) -> Option<&RenderTarget> {
        self.target.as_ref()
    }

    pub fn pictures_drawn(&self) -> u64 {
        self.pictures_drawn
    }

    /// The tick at which something in the picture next moves.
    pub fn changes_at(&self) -> Option<u32> {
        self.built.as_ref()?.ticks.end.try_into().ok()
    }

    pub fn invalidate(&mut self) {
        self.built = None;
    }

    /// Brings the viewport's frame up to date without drawing. Returns whether the view has changed in more
    /// than its tick.
    pub fn build(&mut self, viewport: &mut Viewport, input: FrameInput) -> bool {
        let mut view = input.view.clone();
        view.time.tick = 0;
        let tick = u64::from(input.tick());
        let is_new_view = self.built.as_ref().is_none_or(|built| built.view != view);
        let holds = self.built.as_ref().is_some_and(|built| {
            built.annotations == *input.annotations
                && built.pixels == input.pixels
                && built.revision == input.simulation.revision()
                && built.ticks.contains(&tick)
        });
        if is_new_view || !holds || viewport.frames.is_settling() {
            viewport.build(input, Pace::Live);
            let end = viewport.frames.ticks_until_change(input).map_or(u64::MAX, |ticks| tick + u64::from(ticks));
            self.built = Some(BuiltFrame {
                view,
                annotations: input.annotations.clone(),
                pixels: input.pixels,
                revision: input.simulation.revision(),
                ticks: tick..end,
                is_drawn: false,
            });
        }
        is_new_view
    }

    /// Draws the frame that was built last, unless it has been tried before. Returns whether it drew.
    pub fn draw(&mut self, viewport: &mut Viewport) -> Result<bool> {
        let Some(built) = self.built.as_mut().filter(|built| !built.is_drawn) else { return Ok(false) };
        built.is_drawn = true;
        self.pictures_drawn += 1;
        self.target.take_if(|target| target.size != built.pixels);
        let target = match &mut self.target {
            Some(target) => target,
            vacant => vacant.insert(RenderTarget::new(&self.renderer.gpu, built.pixels)?),
        };
        self.stats = viewport.draw(&mut self.renderer, target);
        self.renderer.gpu.check().map(|()| true)
    }
}
