//! Draws screenshots beside the window's picture, which stays as it is.

use std::ops::Range;

use anyhow::Result;
use glam::UVec2;

use super::PictureCanvas;
use crate::frame::{FrameInput, Framing, Pace};
use crate::render::{Readback, RenderTarget, Renderer};
use crate::view::DENSE_ABOVE;
use crate::view::annotations::Annotations;
use crate::viewer::request::ShotRequest;
use crate::viewport::Viewport;

/// A screenshot on its way back from the GPU.
pub struct DrawnShot {
    /// The horizontal strips of the picture, from top to bottom.
    pub strips: Vec<Readback>,
    /// The pixels to keep.
    pub crop: Range<UVec2>,
}

/// A screenshot of the window's frame.
pub struct ShotInput<'a> {
    pub window: FrameInput<'a>,
    /// Those of the window's annotations that the screenshot has.
    pub annotations: Annotations,
    pub shot: ShotRequest,
}

impl PictureCanvas {
    /// The pixels that a screenshot shows: those that are uncovered, or all if none is.
    pub fn shot_area(&self) -> Range<UVec2> {
        let end = self.uncovered.end.min(self.pixels);
        if self.uncovered.start.cmplt(end).all() { self.uncovered.start..end } else { UVec2::ZERO..self.pixels }
    }

    pub fn shot_size(&self) -> UVec2 {
        let area = self.shot_area();
        area.end - area.start
    }

    pub fn shoot(&mut self, viewport: &mut Viewport, input: ShotInput) -> Result<DrawnShot> {
        let Some(size) = input.shot.size else {
            let strip = self.shoot_into(viewport, input, self.pixels)?;
            return Ok(DrawnShot { strips: vec![strip], crop: self.shot_area() });
        };
        let mut strips = Vec::new();
        self.aside(viewport, input, |renderer, viewport, input, _| {
            viewport.shoot(renderer, input, |_, strip| {
                strips.push(strip);
                Ok(())
            })
        })?;
        Ok(DrawnShot { strips, crop: UVec2::ZERO..size })
    }

    /// Builds the screenshot's frame, and draws it into this many pixels. Labels shrink with the rest.
    pub fn shoot_into(&mut self, viewport: &mut Viewport, input: ShotInput, pixels: UVec2) -> Result<Readback> {
        self.aside(viewport, input, |renderer, viewport, input, pace| {
            let target = RenderTarget::new(&renderer.gpu, pixels)?;
            viewport.build(input, pace);
            viewport.draw(renderer, &target);
            Ok(target.begin_reading(&renderer.gpu, pixels.y))
        })
    }

    /// Lets `draw` use the viewport for a screenshot, and then gives the viewport the window's frame again.
    fn aside<T>(
        &mut self,
        viewport: &mut Viewport,
        ShotInput { window, mut annotations, shot }: ShotInput,
        draw: impl FnOnce(&mut Renderer, &mut Viewport, FrameInput, Pace) -> T,
    ) -> T {
        if let Some(built) = &mut self.built {
            // The frame may come to rest meanwhile, and the window would then never draw its last step.
            built.is_drawn &= !viewport.frames.is_settling();
        }
        let mut view = window.view.clone();
        view.display.is_transparent |= shot.is_transparent;
        view.display.quality.msaa = shot.samples.or(view.display.quality.msaa);
        let mut pace = Pace::Captured;
        let area = self.shot_area();
        annotations.card_inset = UVec2::new(area.start.x, self.pixels.y - area.end.y);
        if let Some(size) = shot.size {
            pace = Pace::Settled;
            annotations.card_inset = UVec2::ZERO;
            annotations.is_dense = self.is_dense_at(size);
            viewport.frames.framing = Framing::of(&area, self.pixels);
        }
        let pixels = shot.size.unwrap_or(window.pixels);
        let input = FrameInput { view: &view, annotations: &annotations, pixels, ..window };
        let drawn = draw(&mut self.renderer, viewport, input, pace);
        viewport.frames.framing = Framing::WHOLE;
        viewport.build(window, pace);
        drawn
    }

    /// Whether a screenshot of this size gets large text, so that it reads as the window does.
    fn is_dense_at(&self, size: UVec2) -> bool {
        let enlargement = size.y / self.shot_size().y;
        size.y > DENSE_ABOVE || enlargement >= if self.is_dense { 1 } else { 2 }
    }
}
