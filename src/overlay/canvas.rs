//! The canvas on which overlays are drawn, as lists of vertices.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::scene::geometry::{BOX_EDGES, BOX_FACES, edges};
use crate::scene::{Plane, Projection, Rgb};

/// This limit keeps each list within any adapter's buffer size. It is a multiple of 2 and 3, so that it holds whole
/// lines and triangles.
const MOST_VERTICES: usize = 6_000_000;
const BOLD_PIXELS: f32 = 2.2;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct OverlayVertex {
    position: Vec3,
    rgba: [u8; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TextVertex {
    pub pixel: Vec2,
    pub texel: Vec2,
    pub rgba: [u8; 4],
}

#[derive(Default)]
pub struct Overlay {
    pub triangles: Vec<OverlayVertex>,
    pub lines: Vec<OverlayVertex>,
    /// Triangles that nothing hides.
    pub on_top: Vec<OverlayVertex>,
    pub text: Vec<TextVertex>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum OverlayLayer {
    OnTop,
    /// The depth is tested, so the world's solid surfaces hide what is drawn behind them.
    Tested,
}

pub struct Label {
    pub anchor: Vec3,
    pub text: String,
    pub colour: Rgb,
    pub layer: OverlayLayer,
}

pub struct OverlayCanvas<'a> {
    pub overlay: &'a mut Overlay,
    pub projection: &'a Projection,
    pub is_dense: bool,
    pub labels: Vec<Label>,
    pub legend: Vec<super::legend::LegendEntry>,
}

impl<'a> OverlayCanvas<'a> {
    pub fn new(overlay: &'a mut Overlay, projection: &'a Projection, is_dense: bool) -> Self {
        for list in [&mut overlay.triangles, &mut overlay.lines, &mut overlay.on_top] {
            list.clear();
        }
        overlay.text.clear();
        Self { overlay, projection, is_dense, labels: Vec::new(), legend: Vec::new() }
    }

    pub fn is_full(&self) -> bool {
        self.overlay.triangles.len() >= MOST_VERTICES
    }

    /// Fills a convex polygon.
    pub fn fill(&mut self, layer: OverlayLayer, polygon: &[Vec3], [r, g, b]: Rgb, alpha: u8) {
        let list = if layer == OverlayLayer::OnTop { &mut self.overlay.on_top } else { &mut self.overlay.triangles };
        if list.len() < MOST_VERTICES {
            let fan = (2..polygon.len()).flat_map(|corner| [0, corner - 1, corner]);
            list.extend(fan.map(|corner| OverlayVertex { position: polygon[corner], rgba: [r, g, b, alpha] }));
        }
    }

    /// Draws a line that is one pixel wide.
    pub fn line(&mut self, ends: [Vec3; 2], [r, g, b]: Rgb, alpha: u8) {
        if self.overlay.lines.len() < MOST_VERTICES {
            self.overlay.lines.extend(ends.map(|position| OverlayVertex { position, rgba: [r, g, b, alpha] }));
        }
    }

    pub fn outline(&mut self, polygon: &[Vec3], colour: Rgb, alpha: u8) {
        for edge in edges(polygon) {
            self.line(edge, colour, alpha);
        }
    }

    /// Fills a polygon with a translucent colour, and gives it an opaque outline.
    pub fn tint(&mut self, polygon: &[Vec3], colour: Rgb, alpha: u8) {
        self.fill(OverlayLayer::Tested, polygon, colour, alpha);
        self.outline(polygon, colour, 255);
    }

    pub fn box_edges(&mut self, corners: [Vec3; 8], colour: Rgb, alpha: u8) {
        for edge in &BOX_EDGES {
            self.line(edge.map(|corner| corners[corner]), colour, alpha);
        }
    }

    pub fn solid_box(&mut self, corners: [Vec3; 8], colour: Rgb, alpha: u8) {
        for face in &BOX_FACES {
            self.fill(OverlayLayer::Tested, &face.map(|corner| corners[corner]), colour, alpha);
        }
        self.box_edges(corners, colour, 255);
    }

    fn pixels_at(&self, point: Vec3, pixels: f32) -> f32 {
        self.projection.units_per_pixel_at(point) * pixels * if self.is_dense { 2.0 } else { 1.0 }
    }

    /// A unit vector across a line, as the eye sees it.
    fn across(&self, [from, to]: [Vec3; 2]) -> Vec3 {
        (to - from).cross(self.projection.sight_line(from)).normalize_or_zero()
    }

    /// Draws a thick line as a ribbon that faces the eye, since GPUs only promise lines one pixel wide.
    pub fn bold(&mut self, layer: OverlayLayer, ends: [Vec3; 2], colour: Rgb, alpha: u8) {
        // The ribbon's width is set at its ends, so both must be in front of the eye.
        let Projection { eye, near, .. } = *self.projection;
        let front = Plane::through(eye + self.projection.forward() * near, self.projection.forward());
        let cut = front.crossing(ends[0], ends[1]);
        let [Some(from), Some(to)] = ends.map(|end| if front.distance(end) > 0.0 { Some(end) } else { cut }) else {
            return;
        };
        let [at_from, at_to] = [from, to].map(|end| self.across(ends) * self.pixels_at(end, BOLD_PIXELS / 2.0));
        self.fill(layer, &[from - at_from, to - at_to, to + at_to, from + at_from], colour, alpha);
    }

    /// Draws an opaque strip that faces the eye, with a width in the world's units.
    pub fn ribbon(&mut self, ends @ [from, to]: [Vec3; 2], half_width: f32, colour: Rgb) {
        let aside = self.across(ends) * half_width;
        self.fill(OverlayLayer::Tested, &[from - aside, to - aside, to + aside, from + aside], colour, 255);
    }

    pub fn circle(&mut self, centre: Vec3, [u, v]: [Vec3; 2], colour: Rgb, alpha: u8) {
        const SIDES: usize = 40;
        let point = |side: usize| Vec2::from_angle(side as f32 / SIDES as f32 * std::f32::consts::TAU);
        self.outline(&std::array::from_fn::<_, SIDES, _>(point).map(|at| centre + u * at.x + v * at.y), colour, alpha);
    }

    pub fn bold_outline(&mut self, layer: OverlayLayer, polygon: &[Vec3], colour: Rgb) {
        for edge in edges(polygon) {
            self.bold(layer, edge, colour, 255);
        }
    }

    pub fn arrow(&mut self, layer: OverlayLayer, ends @ [from, to]: [Vec3; 2], colour: Rgb) {
        let head = self.pixels_at(to, 12.0).min(from.distance(to) / 2.0);
        let neck = to.move_towards(from, head);
        let barb = self.across(ends) * head * 0.45;
        self.bold(layer, [from, neck], colour, 255);
        self.fill(layer, &[to, neck + barb, neck - barb], colour, 255);
    }

    pub fn dot(&mut self, point: Vec3, colour: Rgb) {
        let [right, up] = [self.projection.right(), self.projection.up()].map(|axis| axis * self.pixels_at(point, 5.0));
        self.fill(OverlayLayer::OnTop, &[point + right, point + up, point - right, point - up], colour, 255);
    }

    /// Asks for a label above `anchor`. The label is drawn later, if there is room for it.
    pub fn label(&mut self, anchor: Vec3, text: String, colour: Rgb, layer: OverlayLayer) {
        self.labels.push(Label { anchor, text, colour, layer });
    }
}
