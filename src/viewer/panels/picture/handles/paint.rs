//! Draws the handles over the picture and not into it, so that no screenshot has them.

use egui::{Align2, Area, Color32, FontId, Id, Label, Order, Painter, Pos2, Rect, Sense, Shape, Ui, vec2};
use glam::{Quat, Vec2, Vec3};

use crate::edit::place::{Dimension, Place, centre_of};
use crate::scene::ThingKind;
use crate::scene::geometry::BOX_EDGES;
use crate::viewer::editor::arranging::{Drag, Grip, Handle, Sight, lay_out, ring_radius};
use crate::viewer::panels::gizmo::AXES;
use crate::viewer::panels::picture::placement::Placement;
use crate::viewer::panels::picture::to_glam;
use crate::viewer::panels::{PanelContext, theme};

/// A dark edge keeps a handle clear on a bright floor.
const EDGE: Color32 = Color32::from_black_alpha(150);
const MOST_STAND_INS: usize = 32;
const NOTE_WIDTH: f32 = 260.0;

pub struct HandlePainter<'a> {
    ui: &'a Ui,
    painter: Painter,
    corner: Pos2,
    sight: Sight,
}

impl<'a> HandlePainter<'a> {
    /// `free` is the part of the picture that no panel covers.
    pub fn new(ui: &'a Ui, free: Rect, placement: &Placement, sight: Sight) -> Self {
        Self { ui, painter: ui.painter().with_clip_rect(free), corner: placement.rect().min, sight }
    }

    pub fn in_picture(&self, at: Pos2) -> Vec2 {
        to_glam(at - self.corner)
    }

    pub fn grips(&self, grips: &[Grip], lit: Option<Handle>) {
        for (index, grip) in grips.iter().enumerate() {
            self.grip(grip, lit == Some(grip.handle));
            let knob = Rect::from_center_size(self.on_screen(grip.knob), vec2(2.0, 2.0));
            if self.painter.clip_rect().contains_rect(knob) {
                let response = self.ui.interact(knob, self.ui.make_persistent_id(("handle", index)), Sense::hover());
                response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, name_of(grip.handle)));
            }
        }
    }

    /// Shows only the handle that is held, with its track and how far it has come.
    pub fn drag(&self, drag: &Drag, grip: Option<&Grip>) {
        let [from, to] = [&drag.old, &drag.new].map(|places| centre_of(places));
        match (grip, drag.sweep) {
            (Some(ring), Some((spoke, degrees))) => self.sweep(ring, spoke, degrees),
            (Some(&Grip { handle: handle @ (Handle::Arrow(_) | Handle::Size(_)), origin, direction, .. }), _) => {
                self.track(origin, direction, colour_of(handle));
            }
            _ => self.dashes([from, to]),
        }
        let held = grip.map_or(Handle::Middle, |grip| grip.handle);
        let held = if matches!(held, Handle::Stop(_)) { Handle::Middle } else { held };
        for grip in lay_out(&self.sight, &drag.new) {
            if grip.handle == held {
                self.grip(&grip, true);
            }
        }
        self.note(&drag.readout);
    }

    /// Outlines the stored place of each character that a script or a patrol has taken elsewhere.
    pub fn stand_ins(&self, panel: &PanelContext, places: &[Place]) {
        let Some((world, simulation)) = panel.world().zip(panel.workbench.simulation()) else { return };
        for place in places.iter().filter(|place| place.key.kind == ThingKind::Character).take(MOST_STAND_INS) {
            let Some(id) = world.find(&place.key) else { continue };
            let shown = simulation.state().position(world, id, simulation.tick());
            if shown.distance(world[id].position) < 1.0 {
                continue;
            }
            let corners = world[id].bounds.corners().map(|corner| corner - world[id].position + place.position);
            for edge in BOX_EDGES {
                if let Some(ends) = self.ends(edge.map(|corner| corners[corner])) {
                    self.line(ends.into(), 1.0, theme::TEXT);
                }
            }
            self.dashes([place.position, shown]);
            if let Some(top) = self.sight.show(place.position.with_y(corners[7].y)) {
                let text = self.painter.layout_no_wrap("Placed here".into(), FontId::proportional(12.0), theme::TEXT);
                let rect = Align2::LEFT_BOTTOM.anchor_size(self.on_screen(top) + vec2(14.0, -8.0), text.size());
                self.painter.rect_filled(rect.expand2(vec2(5.0, 2.0)), 4.0, theme::BAR.gamma_multiply(0.85));
                self.painter.galley(rect.min, text, theme::TEXT);
            }
        }
    }

    /// Shows words above the pointer, where a finger does not cover them.
    pub fn note(&self, words: &str) {
        let Some(pointer) = self.ui.ctx().pointer_interact_pos() else { return };
        let lift = if self.ui.input(egui::InputState::any_touches) { 48.0 } else { 12.0 };
        let area = Area::new(Id::unique("handle's note")).order(Order::Tooltip).interactable(false).fade_in(false);
        let area = area.pivot(Align2::LEFT_BOTTOM).fixed_pos(pointer + vec2(16.0, -lift));
        area.constrain_to(self.painter.clip_rect()).show(self.ui.ctx(), |ui| {
            ui.set_max_width(NOTE_WIDTH);
            let frame = theme::card().inner_margin(egui::Margin::symmetric(7, 4));
            frame.show(ui, |ui| ui.add(Label::new(words).wrap().selectable(false)));
        });
    }

    fn grip(&self, grip: &Grip, is_lit: bool) {
        let plain = colour_of(grip.handle);
        let colour = if is_lit { plain.lerp_to_gamma(Color32::WHITE, 0.55) } else { plain };
        let growth = f32::from(u8::from(is_lit));
        let line: Vec<Pos2> = grip.line.iter().map(|&point| self.on_screen(point)).collect();
        match grip.handle {
            Handle::Ring(1) => self.line(line, 2.5 + growth, colour),
            Handle::Ring(_) => self.line(line, 1.5 + growth * 1.5, colour),
            Handle::Arrow(_) => {
                let way = (line[1] - line[0]).normalized();
                let neck = line[1] - way * 15.0;
                let wing = way.rot90() * (6.0 + growth);
                self.line(vec![line[0], neck], 2.5 + growth, colour);
                self.painter.add(Shape::convex_polygon(vec![line[1], neck - wing, neck + wing], colour, (1.0, EDGE)));
            }
            Handle::Middle => {
                self.painter.circle(line[0], 7.0 + growth, colour.gamma_multiply(0.3 + 0.4 * growth), (3.5, EDGE));
                self.painter.circle_stroke(line[0], 8.0 + growth, (1.5, colour));
            }
            Handle::Stop(_) | Handle::Size(Dimension::Radius(_)) => {
                self.painter.circle(line[0], 5.0 + growth * 1.5, colour, (1.5, EDGE));
            }
            Handle::Size(Dimension::Face { .. }) => {
                let square = Rect::from_center_size(line[0], egui::Vec2::splat(10.0 + growth * 3.0));
                self.painter.rect(square, 2.0, colour, (1.5, EDGE), egui::StrokeKind::Outside);
            }
        }
    }

    /// Fills the part of a ring through which it has been turned.
    fn sweep(&self, &Grip { handle, origin, direction, .. }: &Grip, spoke: Vec3, degrees: f32) {
        const SLICES: u8 = 36;
        let Handle::Ring(axis) = handle else { return };
        let spoke = spoke * ring_radius(axis) * self.sight.unit_at(origin);
        let rim = (0..=SLICES).map(|slice| degrees.to_radians() * f32::from(slice) / f32::from(SLICES));
        let points =
            [origin].into_iter().chain(rim.map(|radians| origin + Quat::from_axis_angle(direction, radians) * spoke));
        let Some(points) =
            points.map(|point| Some(self.on_screen(self.sight.show(point)?))).collect::<Option<Vec<_>>>()
        else {
            return;
        };
        let mut fan = egui::Mesh::default();
        for &point in &points {
            fan.colored_vertex(point, colour_of(handle).gamma_multiply(0.35));
        }
        for slice in 1..=u32::from(SLICES) {
            fan.add_triangle(0, slice, slice + 1);
        }
        self.painter.add(fan);
        self.line(vec![points[1], points[0], points[points.len() - 1]], 1.0, colour_of(handle));
    }

    /// Draws the line along which a handle moves, right across the picture.
    fn track(&self, origin: Vec3, direction: Vec3, colour: Color32) {
        if let Some((at, way)) = self.sight.show(origin).zip(self.sight.way_of(origin, direction)) {
            let ends = [-1.0, 1.0].map(|side| self.on_screen(at + way * side * self.sight.size.length()));
            self.painter.line_segment(ends, (1.0, colour.gamma_multiply(0.7)));
        }
    }

    fn dashes(&self, ends: [Vec3; 2]) {
        // A line that passes near the eye can be long enough for millions of dashes.
        if let Some([from, to]) = self.ends(ends) {
            let dash = (from.distance(to) / 400.0).max(5.0);
            self.painter.extend(Shape::dashed_line(&[from, to], (1.5, theme::TEXT.gamma_multiply(0.8)), dash, dash));
        }
    }

    fn line(&self, points: Vec<Pos2>, width: f32, colour: Color32) {
        self.painter.line(points.clone(), (width + 2.0, EDGE));
        self.painter.line(points, (width, colour));
    }

    fn ends(&self, [from, to]: [Vec3; 2]) -> Option<[Pos2; 2]> {
        Some([self.sight.show(from)?, self.sight.show(to)?].map(|end| self.on_screen(end)))
    }

    fn on_screen(&self, point: Vec2) -> Pos2 {
        self.corner + vec2(point.x, point.y)
    }
}

fn colour_of(handle: Handle) -> Color32 {
    match handle {
        Handle::Arrow(axis) | Handle::Ring(axis) | Handle::Size(Dimension::Face { axis, .. }) => AXES[axis].colour,
        Handle::Middle | Handle::Stop(_) | Handle::Size(Dimension::Radius(_)) => theme::TEXT,
    }
}

fn name_of(handle: Handle) -> String {
    match handle {
        Handle::Middle => "Handle: move along the floor".into(),
        Handle::Stop(index) => format!("Handle: move point {}", index + 1),
        Handle::Arrow(axis) => format!("Handle: move along {}", AXES[axis].name),
        Handle::Ring(axis) => format!("Handle: turn about {}", AXES[axis].name),
        Handle::Size(Dimension::Face { axis, end }) => format!("Handle: face {}{}", ["-", "+"][end], AXES[axis].name),
        Handle::Size(Dimension::Radius(sphere)) => format!("Handle: {} radius", ["inner", "outer"][sphere]),
    }
}
