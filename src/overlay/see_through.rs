//! The look of whatever the game does not draw: a clear outline, a glow just inside it, and a faint fill.
//!
//! The fill and the glow fade near the eye, and a shape that takes up much of the picture has less fill. So neither
//! colours the whole view.

use glam::{FloatExt, Vec3};

use super::canvas::{BOLD_PIXELS, Corner, OverlayCanvas, OverlayLayer};
use super::ink::{Fade, Ink, fade_distance};
use super::plan;
use crate::scene::geometry::{BOX_EDGES, BOX_FACES, edges};
use crate::scene::{Aabb, Projection, Rgb};

const FILL_ALPHA: u8 = 26;
const GLOW_ALPHA: f32 = 64.0;
/// The width and the alpha of a distant outline. Near ones are bolder, which tells them apart where many cross.
const DISTANT_PIXELS: f32 = 1.4;
const DISTANT_ALPHA: f32 = 170.0;
/// The next three lengths are in eye heights.
const DISTANT: f32 = 30.0;
const GLOW_WIDTH: f32 = 0.14;
/// These shapes mostly lie in a floor or end inside a wall, and their outlines would otherwise be half buried.
const LIFT: f32 = 0.15;

/// About how many times a polygon would cover a square as high as the picture, if it faced the eye.
pub fn share_of_view(projection: &Projection, polygon: &[Vec3]) -> f32 {
    let bounds = Aabb::around(polygon.iter().copied());
    let area = edges(polygon).map(|[a, b]| (a - bounds.min).cross(b - bounds.min)).sum::<Vec3>().length() / 2.0;
    let distance = if projection.is_orthographic { 1.0 } else { bounds.distance(projection.eye).max(projection.near) };
    area / (2.0 * projection.half_extent.y * distance).powi(2)
}

#[derive(Clone, Copy)]
pub struct SeeThrough {
    pub outline: Ink,
    pub fill_alpha: u8,
    /// The share of their opacity that the fill and the glow keep.
    pub strength: f32,
}

impl SeeThrough {
    pub fn new(canvas: &OverlayCanvas, colour: Rgb) -> Self {
        let outline = Ink { lift: LIFT * canvas.scale.eye_height, ..Ink::new(OverlayLayer::ShowsThrough, colour, 255) };
        Self { outline, fill_alpha: FILL_ALPHA, strength: 1.0 }
    }

    /// The same look, with an outline that nothing hides.
    pub fn on_top(self) -> Self {
        Self { outline: Ink { layer: OverlayLayer::OnTop, ..self.outline }, ..self }
    }

    pub fn draw_polygon(self, canvas: &mut OverlayCanvas, polygon: &[Vec3]) {
        self.draw_fill(canvas, polygon);
        self.draw_glow(canvas, polygon);
        for edge in edges(polygon) {
            self.draw_edge(canvas, edge);
        }
        plan::draw_cut(canvas, polygon, self.outline.colour, BOLD_PIXELS * 1.6);
    }

    pub fn draw_box(self, canvas: &mut OverlayCanvas, corners: [Vec3; 8]) {
        for face in BOX_FACES {
            self.draw_fill(canvas, &face.map(|corner| corners[corner]));
        }
        self.draw_box_edges(canvas, corners);
    }

    pub fn draw_box_edges(self, canvas: &mut OverlayCanvas, corners: [Vec3; 8]) {
        for edge in BOX_EDGES {
            self.draw_edge(canvas, edge.map(|corner| corners[corner]));
        }
        for face in BOX_FACES {
            plan::draw_cut(canvas, &face.map(|corner| corners[corner]), self.outline.colour, BOLD_PIXELS);
        }
    }

    fn draw_edge(self, canvas: &mut OverlayCanvas, ends: [Vec3; 2]) {
        let distance = fade_distance(canvas.projection, Aabb::around(ends)) / canvas.scale.eye_height;
        let thinning = if self.outline.layer == OverlayLayer::OnTop { 0.0 } else { (distance / DISTANT).min(1.0) };
        let ink = Ink { alpha: f32::lerp(255.0, DISTANT_ALPHA, thinning) as u8, ..self.outline };
        canvas.stroke(ink, ends, BOLD_PIXELS.lerp(DISTANT_PIXELS, thinning));
    }

    fn fading_ink(self, canvas: &OverlayCanvas, alpha: f32) -> Ink {
        let alpha = (alpha * self.strength).round() as u8;
        let fade = Fade::near_the_eye(canvas.scale, canvas.projection);
        Ink { layer: OverlayLayer::ShowsThrough, alpha, fade, is_see_through: true, ..self.outline }
    }

    pub fn draw_fill(self, canvas: &mut OverlayCanvas, polygon: &[Vec3]) {
        let alpha = f32::from(self.fill_alpha) / (1.0 + 2.0 * share_of_view(canvas.projection, polygon));
        canvas.paint(self.fading_ink(canvas, alpha), polygon);
    }

    /// The glow tells which side of an outline is the inside.
    fn draw_glow(self, canvas: &mut OverlayCanvas, polygon: &[Vec3]) {
        let width = GLOW_WIDTH * canvas.scale.eye_height;
        if polygon.iter().all(|&corner| canvas.pixels_at(corner, 2.0) > width) {
            return;
        }
        let ink = self.fading_ink(canvas, GLOW_ALPHA);
        let outer = |index: usize| polygon[index % polygon.len()];
        let inner = |index: usize| {
            let towards = |neighbour: usize| ((outer(neighbour) - outer(index)) / 3.0).clamp_length_max(width);
            let position = outer(index) + towards(index + 1) + towards(index + polygon.len() - 1);
            Corner { opacity: 0.0, ..Corner::at(position) }
        };
        for index in 0..polygon.len() {
            canvas.add(ink, &[Corner::at(outer(index)), Corner::at(outer(index + 1)), inner(index + 1), inner(index)]);
        }
    }
}
