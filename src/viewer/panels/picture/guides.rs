//! Lines of the level that follow the cursor. They are painted over the picture, which then need not be drawn again for
//! each move, and they stay out of screenshots.

use std::f32::consts::TAU;

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Ui, vec2};
use glam::{Quat, Vec2, Vec3};

use crate::scene::geometry::{BOX_EDGES, BOX_FACES};
use crate::scene::{Plane, Projection};
use crate::viewer::panels::theme;

const LINE_WIDTH: f32 = 2.0;
const RING_RADIUS: f32 = 4.0;
/// A distant ring is widened to this radius, in points.
const LEAST_RING_RADIUS: f32 = 7.0;
const NOTE_WIDTH: f32 = 240.0;

pub struct Guides<'a> {
    pub projection: Projection,
    ui: &'a Ui,
    painter: Painter,
    /// The whole picture, with the parts that cannot be seen.
    picture: Rect,
}

impl<'a> Guides<'a> {
    /// `free` is the part of the picture that shows, and `slide` how far the picture is moved left and up.
    pub fn new(ui: &'a Ui, projection: Projection, free: Rect, slide: egui::Vec2) -> Self {
        let size = egui::Vec2::from(projection.pixels.as_vec2().to_array()) / ui.pixels_per_point();
        Self { projection, ui, painter: ui.painter_at(free), picture: Rect::from_min_size(free.min - slide, size) }
    }

    pub fn place_of(&self, point: Vec3) -> Option<Pos2> {
        self.projection.fraction_of(point).map(|Vec2 { x, y }| self.picture.lerp_inside(vec2(x, y)))
    }

    /// Lines have a dark rim, so that they show on any floor.
    pub fn lines(&self, lines: impl IntoIterator<Item = [Vec3; 2]>, colour: Color32) {
        let lines: Vec<[Pos2; 2]> =
            lines.into_iter().filter_map(|ends| self.in_front(&ends)[..].first_chunk().copied()).collect();
        for stroke in [(LINE_WIDTH + 2.0, Color32::from_black_alpha(120)), (LINE_WIDTH, colour)] {
            self.painter.extend(lines.iter().map(|&ends| Shape::line_segment(ends, stroke)));
        }
    }

    /// Marks a place on the floor. With `facing`, in degrees, an arrowhead shows how a thing there would stand.
    pub fn ring(&self, centre: Vec3, facing: Option<f32>, colour: Color32) {
        const SIDES: u8 = 24;
        let units_per_point = self.projection.units_per_pixel_at(centre) * self.painter.pixels_per_point();
        let radius = RING_RADIUS.max(LEAST_RING_RADIUS * units_per_point);
        let around = |radians: f32, share: f32| centre + Quat::from_rotation_y(radians) * Vec3::Z * radius * share;
        let outline: Vec<Vec3> = (0..SIDES).map(|side| around(TAU * f32::from(side) / f32::from(SIDES), 1.0)).collect();
        self.fill(&outline, colour.gamma_multiply(0.25));
        self.lines(crate::scene::geometry::edges(&outline), colour);
        if let Some(ahead) = facing.map(f32::to_radians) {
            self.fill(&[around(ahead - 0.45, 1.2), around(ahead, 2.0), around(ahead + 0.45, 1.2)], colour);
        }
    }

    pub fn open_box(&self, corners: [Vec3; 8], colour: Color32) {
        for face in BOX_FACES {
            self.fill(&face.map(|corner| corners[corner]), colour.gamma_multiply(0.07));
        }
        self.lines(BOX_EDGES.map(|edge| edge.map(|corner| corners[corner])), colour);
    }

    /// Writes a few words beside the cursor.
    pub fn note(&self, cursor: Pos2, words: impl Into<String>, colour: Color32) {
        let text = self.painter.layout(words.into(), FontId::proportional(12.0), colour, NOTE_WIDTH);
        let room = self.painter.clip_rect().shrink(8.0);
        let wanted = Align2::LEFT_TOP.anchor_size(cursor + vec2(20.0, 18.0), text.size());
        let rect = wanted.translate((room.max - wanted.max).min(egui::Vec2::ZERO));
        self.painter.rect_filled(rect.expand2(vec2(6.0, 3.0)), 4.0, theme::BAR.gamma_multiply(0.92));
        // A screen reader gets the words too. They have no size, so that the cursor stays on the picture.
        let label =
            self.ui.interact(Rect::from_pos(room.min), self.ui.make_persistent_id("cursor note"), egui::Sense::hover());
        label.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, text.text()));
        self.painter.galley(rect.min, text, colour);
    }

    /// The polygon is not feathered, since one that is seen edge on would grow spikes.
    fn fill(&self, polygon: &[Vec3], colour: Color32) {
        let mut mesh = egui::Mesh::default();
        for (corner, index) in self.in_front(polygon).into_iter().zip(0..) {
            mesh.colored_vertex(corner, colour);
            if index >= 2 {
                mesh.add_triangle(0, index - 1, index);
            }
        }
        self.painter.add(mesh);
    }

    /// The corners of the part of a polygon or a line that is in front of the eye.
    fn in_front(&self, corners: &[Vec3]) -> Vec<Pos2> {
        let Projection { eye, near, .. } = self.projection;
        let forward = self.projection.forward();
        let front = Plane::through(eye + forward * (near + 0.05), -forward);
        front.clipped(corners).filter_map(|corner| self.place_of(corner)).collect()
    }
}
