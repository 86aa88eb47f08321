//! Where the picture lies on the screen.
//!
//! The inspector and a phone's sheets lie over the picture, so opening one does not change its size or its lens.
//! Instead the picture slides under the opposite edge, as far as it takes to keep what matters in sight.

use egui::emath::GuiRounding;
use egui::{Pos2, Rect, Ui};
use glam::{UVec2, Vec2};

use super::to_glam;
use crate::viewer::panels::PanelContext;
use crate::viewer::present;
use crate::viewer::request::Request;

/// A clicked point that would be out of sight is brought this many points clear of the edge.
const CLEARANCE: f32 = 48.0;

pub struct Placement {
    /// How far the picture is moved left and up, in points.
    pub slide: egui::Vec2,
    rect: Rect,
    free: Rect,
    pixels_per_point: f32,
}

impl Placement {
    /// After a click, the picture slides as little as keeps `clicked_at` in sight. Otherwise its middle is in the
    /// middle of `free`.
    pub fn new(ui: &Ui, whole: Rect, free: Rect, last_slide: egui::Vec2, clicked_at: Option<Vec2>) -> Self {
        // The picture lies on whole pixels, so that it is copied and not resampled.
        let pixels_per_point = ui.pixels_per_point();
        let [whole, free] = [whole, free].map(|rect| rect.round_to_pixels(pixels_per_point));
        let covered = (whole.size() - free.size()).max(egui::Vec2::ZERO);
        let wanted = clicked_at.map_or(covered / 2.0, |at| {
            let clicked = egui::vec2(at.x, at.y) * whole.size();
            let clearance = egui::Vec2::splat(CLEARANCE);
            if Rect::from_min_size(last_slide.to_pos2(), free.size()).contains(clicked.to_pos2()) {
                return last_slide;
            }
            last_slide.max(clicked + clearance - free.size()).min(clicked - clearance)
        });
        let slide = wanted.clamp(egui::Vec2::ZERO, covered).round_to_pixels(pixels_per_point);
        Self { slide, rect: whole.translate(-slide), free, pixels_per_point }
    }

    /// The whole picture, with the parts that cannot be seen.
    pub fn rect(&self) -> Rect {
        self.rect
    }

    pub fn fraction_of(&self, at: Pos2) -> Vec2 {
        to_glam((at - self.rect.min) / self.rect.size())
    }

    pub fn in_pixels(&self, points: egui::Vec2) -> Vec2 {
        to_glam(points) * self.pixels_per_point
    }

    /// Paints the picture, and tells the workbench its size and how much of it shows.
    pub fn paint(&self, ui: &Ui, panel: &mut PanelContext) {
        let canvas = &panel.workbench.canvas;
        let pixel_at = |at: Pos2| self.in_pixels(at - self.rect.min).round().as_uvec2();
        let pixels = pixel_at(self.rect.max).max(UVec2::ONE);
        let is_dense = self.pixels_per_point >= 1.75;
        if canvas.pixels != pixels || canvas.is_dense != is_dense {
            panel.ask(Request::Resize { pixels, is_dense });
        }
        let first = pixel_at(self.free.min).min(pixels - 1);
        let uncovered = first..pixel_at(self.free.max).clamp(first + 1, pixels);
        if canvas.uncovered != uncovered {
            panel.ask(Request::Uncover(uncovered));
        }
        ui.painter().with_clip_rect(self.free).add(present::picture(self.rect));
    }
}
