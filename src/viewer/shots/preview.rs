//! A small copy of the screenshot that is being set up. It is drawn again only when it would differ.

use std::ops::Range;

use anyhow::Result;
use egui::{ColorImage, TextureHandle, TextureOptions};
use glam::UVec2;
use web_time::{Duration, Instant};

use crate::render::{Gpu, Readback};
use crate::viewer::canvas::PictureCanvas;
use crate::viewer::request::ShotRequest;

/// Twice the points that the dialog has for it, so that it is sharp on a dense screen.
const LARGEST: UVec2 = UVec2::new(880, 500);
/// While the level moves, the preview rests this long between two pictures, which leaves the GPU to the window.
const REST: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct ShotPreview {
    /// The screenshot to preview. `None` while no dialog asks for one.
    pub wanted: Option<ShotRequest>,
    pub picture: Option<TextureHandle>,
    drawn_for: Option<PreviewSource>,
    in_flight: Option<Readback>,
    arrived_at: Option<Instant>,
}

/// What a preview was drawn from.
struct PreviewSource {
    shot: ShotRequest,
    area: Range<UVec2>,
    /// The number of the window's picture at the time.
    picture_number: u64,
}

impl ShotPreview {
    pub fn want(&mut self, shot: Option<ShotRequest>) {
        if shot.is_none() {
            *self = Self::default();
        }
        self.wanted = shot;
    }

    /// Returns the screenshot if its preview must be drawn now, and counts it as drawn.
    pub fn take_due(&mut self, canvas: &PictureCanvas, ui: &egui::Context) -> Option<ShotRequest> {
        let shot = self.wanted.filter(|_| self.in_flight.is_none())?;
        let source = PreviewSource { shot, area: canvas.shot_area(), picture_number: canvas.pictures_drawn() };
        if let Some(last) = self.drawn_for.as_ref().filter(|last| last.shot == shot && last.area == source.area) {
            if last.picture_number == source.picture_number {
                return None;
            }
            if let Some(left) = self.arrived_at.and_then(|at| REST.checked_sub(at.elapsed())) {
                ui.request_repaint_after(left);
                return None;
            }
        }
        self.drawn_for = Some(source);
        Some(shot)
    }

    /// The size of the preview of a screenshot.
    pub fn size_for(shot: UVec2) -> UVec2 {
        let scale = (LARGEST.as_vec2() / shot.as_vec2()).min_element().min(1.0);
        (shot.as_vec2() * scale).round().as_uvec2().max(UVec2::ONE)
    }

    pub fn expect(&mut self, readback: Readback) {
        self.in_flight = Some(readback);
    }

    /// Takes in the picture if it has come back from the GPU.
    pub fn collect(&mut self, gpu: &Gpu, ui: &egui::Context) -> Result<()> {
        if self.in_flight.is_none() {
            return Ok(());
        }
        gpu.collect_garbage();
        ui.request_repaint();
        if let Some(readback) = self.in_flight.take_if(|readback| readback.has_arrived()) {
            let picture = readback.into_picture()?;
            let size = [picture.width(), picture.height()].map(|side| side as usize);
            let pixels = ColorImage::from_rgba_unmultiplied(size, &picture);
            self.picture = Some(ui.load_texture("preview", pixels, TextureOptions::LINEAR));
            self.arrived_at = Some(Instant::now());
        }
        Ok(())
    }
}
