//! The canvas on which overlays are drawn. It turns shapes into vertices, and notes those that a click can hit.

use glam::{Vec2, Vec3};

pub use super::data::Overlay;
use super::data::{Drawn, OverlayVertex};
pub use super::ink::OverlayLayer;
use super::ink::{Fade, Ink, fade_distance};
use crate::scene::geometry::{BOX_EDGES, BOX_FACES, edges};
use crate::scene::{Aabb, Item, Plane, Projection, Rgb, Scale};

/// This limit keeps each list within any adapter's buffer size.
const MOST_VERTICES: usize = 4_500_000;
pub const BOLD_PIXELS: f32 = 2.2;
const RIM_PIXELS: f32 = 1.5;
/// The share of its opacity that a hidden shape keeps.
const HIDDEN_OPACITY: f32 = 0.55;

pub struct Label {
    pub anchor: Vec3,
    pub text: String,
    pub colour: Rgb,
    pub layer: OverlayLayer,
    pub item: Option<Item>,
}

#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub position: Vec3,
    /// The share of the ink's alpha that this corner has.
    pub opacity: f32,
    /// See [`OverlayVertex::across`].
    pub across: f32,
}

impl Corner {
    pub fn at(position: Vec3) -> Self {
        Self { position, opacity: 1.0, across: 0.0 }
    }
}

pub struct OverlayCanvas<'a> {
    pub overlay: &'a mut Overlay,
    pub projection: &'a Projection,
    pub scale: &'a Scale,
    pub is_dense: bool,
    pub labels: Vec<Label>,
    /// The item that the shapes being drawn stand for.
    item: Option<Item>,
}

impl<'a> OverlayCanvas<'a> {
    pub fn new(overlay: &'a mut Overlay, projection: &'a Projection, scale: &'a Scale, is_dense: bool) -> Self {
        overlay.clear();
        Self { overlay, projection, scale, is_dense, labels: Vec::new(), item: None }
    }

    pub fn is_full(&self) -> bool {
        self.overlay.triangles.len() >= MOST_VERTICES
    }

    /// Lets a click on anything that `draw` draws select the item.
    pub fn standing_for(&mut self, item: Item, draw: impl FnOnce(&mut Self)) {
        let outer = self.item.replace(item);
        draw(self);
        self.item = outer;
    }

    /// Adds a thin line, given two corners, or else a convex polygon, to the lists that the ink's layer asks for.
    pub(super) fn add(&mut self, ink: Ink, corners: &[Corner]) {
        let projection = self.projection;
        let is_line = corners.len() == 2;
        let extend = |list: &mut Vec<OverlayVertex>, opacity: f32, fade: Fade| {
            let [r, g, b] = ink.colour;
            let vertex = |corner: &Corner| OverlayVertex {
                position: ink.lifted(projection, corner.position),
                rgba: [r, g, b, (f32::from(ink.alpha) * corner.opacity * opacity).round() as u8],
                fade,
                across: corner.across,
            };
            if list.len() >= MOST_VERTICES {
                return;
            }
            if is_line {
                list.extend(corners.iter().map(vertex));
            } else {
                list.extend((2..corners.len()).flat_map(|last| [0, last - 1, last]).map(|at| vertex(&corners[at])));
            }
        };
        let Overlay { hidden_triangles, hidden_lines, triangles, lines, on_top, .. } = self.overlay;
        let (shown, hidden) = if is_line { (lines, hidden_lines) } else { (triangles, hidden_triangles) };
        match ink.layer {
            OverlayLayer::OnTop if !is_line => extend(on_top, 1.0, ink.fade),
            OverlayLayer::Hidden => {}
            _ => extend(shown, 1.0, ink.fade),
        }
        if matches!(ink.layer, OverlayLayer::ShowsThrough | OverlayLayer::Hidden) {
            let fade = Fade::when_hidden(self.scale, projection, ink.reach);
            let bounds = Aabb::around(corners.iter().map(|corner| corner.position));
            if fade_distance(projection, bounds) - ink.lift < fade.gone {
                extend(hidden, HIDDEN_OPACITY, fade);
            }
        }
    }

    /// Fills a convex polygon.
    pub fn paint(&mut self, ink: Ink, polygon: &[Vec3]) {
        for last in 2..polygon.len() {
            let corners = [0, last - 1, last].map(|corner| polygon[corner]);
            self.add(ink, &corners.map(Corner::at));
            if let Some(item) = self.item.filter(|_| !self.is_full()) {
                self.overlay.clickable.triangles.push(Drawn { item, corners, ink });
            }
        }
    }

    /// Draws a line that is one pixel wide. It is cheaper than a stroke, and cannot be on top.
    pub fn hairline(&mut self, ink: Ink, ends: [Vec3; 2]) {
        self.add(ink, &ends.map(Corner::at));
        self.note_line(ink, ends);
    }

    /// Draws a line of any width as a ribbon that faces the eye, since GPUs only promise lines one pixel wide.
    pub fn stroke(&mut self, ink: Ink, ends: [Vec3; 2], pixels: f32) {
        // The ribbon's width is set at its ends, so both must be in front of the eye.
        let Projection { eye, near, .. } = *self.projection;
        let front = Plane::through(eye + self.projection.forward() * near, self.projection.forward());
        let cut = front.crossing(ends[0], ends[1]);
        let [Some(from), Some(to)] = ends.map(|end| if front.distance(end) > 0.0 { Some(end) } else { cut }) else {
            return;
        };
        let aside = self.across(ends);
        // The shader gives each side a soft, dark rim, which lies beyond the line's own width.
        let half_pixels = pixels * self.density() / 2.0 + RIM_PIXELS;
        let corners = [(from, -1.0), (to, -1.0), (to, 1.0), (from, 1.0)].map(|(end, across)| {
            let position = end + aside * across * half_pixels * self.projection.units_per_pixel_at(end);
            Corner { across, ..Corner::at(position) }
        });
        self.add(ink, &corners);
        self.note_line(ink, [from, to]);
    }

    fn note_line(&mut self, ink: Ink, corners: [Vec3; 2]) {
        if let Some(item) = self.item.filter(|_| self.overlay.clickable.lines.len() < MOST_VERTICES / 2) {
            self.overlay.clickable.lines.push(Drawn { item, corners, ink });
        }
    }

    /// How many of the picture's pixels stand for one in the sizes given here.
    pub fn density(&self) -> f32 {
        if self.is_dense { 2.0 } else { 1.0 }
    }

    pub fn pixels_at(&self, point: Vec3, pixels: f32) -> f32 {
        self.projection.units_per_pixel_at(point) * pixels * self.density()
    }

    /// A unit vector across a line, as the eye sees it.
    fn across(&self, [from, to]: [Vec3; 2]) -> Vec3 {
        (to - from).cross(self.projection.sight_line(from)).normalize_or_zero()
    }

    /// Fills a convex polygon with plain ink.
    pub fn fill(&mut self, layer: OverlayLayer, polygon: &[Vec3], colour: Rgb, alpha: u8) {
        self.paint(Ink::new(layer, colour, alpha), polygon);
    }

    /// Draws a line that is one pixel wide, and that solid surfaces hide.
    pub fn line(&mut self, ends: [Vec3; 2], colour: Rgb, alpha: u8) {
        self.hairline(Ink::new(OverlayLayer::Tested, colour, alpha), ends);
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

    pub fn solid_box(&mut self, corners: [Vec3; 8], colour: Rgb, alpha: u8) {
        for face in &BOX_FACES {
            self.fill(OverlayLayer::Tested, &face.map(|corner| corners[corner]), colour, alpha);
        }
        for edge in &BOX_EDGES {
            self.line(edge.map(|corner| corners[corner]), colour, 255);
        }
    }

    pub fn bold(&mut self, layer: OverlayLayer, ends: [Vec3; 2], colour: Rgb, alpha: u8) {
        self.stroke(Ink::new(layer, colour, alpha), ends, BOLD_PIXELS);
    }

    /// Draws an opaque strip that faces the eye, with a width in the world's units.
    pub fn ribbon(&mut self, ends @ [from, to]: [Vec3; 2], half_width: f32, colour: Rgb) {
        let aside = self.across(ends) * half_width;
        self.fill(OverlayLayer::Tested, &[from - aside, to - aside, to + aside, from + aside], colour, 255);
    }

    pub fn circle(&mut self, centre: Vec3, [u, v]: [Vec3; 2], colour: Rgb, alpha: u8) {
        const SIDES: usize = 40;
        let point = |side: usize| Vec2::from_angle(side as f32 / SIDES as f32 * std::f32::consts::TAU);
        for edge in edges(&std::array::from_fn::<_, SIDES, _>(point).map(|at| centre + u * at.x + v * at.y)) {
            self.hairline(Ink::new(OverlayLayer::ShowsThrough, colour, alpha), edge);
        }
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
        self.labels.push(Label { anchor, text, colour, layer, item: self.item });
    }
}
