//! The room graph around the camera, seen from above.

use egui::{Sense, Ui, vec2};
use glam::Vec3;

use super::{theme, widgets};
use crate::frame::StreamStatus;
use crate::scene::{Camera, Rgb};
use crate::support::text::byte_size;
use crate::visibility::streaming::RoomState;

const POINTS_A_UNIT: f32 = 0.2;
/// Upper storeys are drawn a little aside, so that they do not cover the lower ones.
const SLANT: f32 = 0.8;
const STATES: [(RoomState, &str, Rgb); 4] = [
    (RoomState::Current, "current", [240, 244, 250]),
    (RoomState::Resident, "resident", [126, 214, 150]),
    (RoomState::Loading, "loading", [110, 180, 255]),
    (RoomState::Absent, "absent", [84, 90, 104]),
];

pub fn show(ui: &mut Ui, StreamStatus { rooms, policy, .. }: &StreamStatus, camera: &Camera, resident_bytes: u64) {
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), 150.0), Sense::hover());
    painter.rect_filled(response.rect, 4.0, theme::BAR);
    let place = |point: Vec3| {
        let offset = point - camera.position;
        response.rect.center() + vec2(offset.x + offset.y * SLANT, offset.z - offset.y * SLANT) * POINTS_A_UNIT
    };
    let near = || rooms.ids().filter(|&id| response.rect.expand(100.0).contains(place(rooms[id].centre)));
    for room in near().map(|id| &rooms[id]) {
        for portal in &room.portals {
            painter
                .line_segment([place(room.centre), place(portal.bounds.centre())], (1.0, egui::Color32::from_gray(72)));
        }
    }
    for (state, _, colour) in STATES.into_iter().rev() {
        for room in near().filter(|&id| policy.state(id) == state).map(|id| &rooms[id]) {
            painter.circle_filled(
                place(room.centre),
                if state == RoomState::Absent { 3.5 } else { 5.5 },
                widgets::colour(colour),
            );
            if response.hover_pos().is_some_and(|pointer| pointer.distance(place(room.centre)) < 6.0) {
                response.clone().on_hover_text_at_pointer(&room.name);
            }
        }
    }
    let heading = camera.forward().with_y(0.0).normalize_or_zero();
    painter.arrow(response.rect.center(), vec2(heading.x, heading.z) * 14.0, (1.5, theme::TEXT));

    ui.horizontal_wrapped(|ui| {
        for (_, name, colour) in STATES {
            widgets::legend_entry(ui, colour, name);
        }
    });
    let current = policy.current().map_or("no room", |room| &rooms[room].name);
    ui.label(format!(
        "In {current}. Resident: {} of {} rooms, {}",
        policy.resident().len(),
        rooms.all.len(),
        byte_size(resident_bytes)
    ));
    if policy.is_adrift() {
        ui.colored_label(theme::WARNING, "You left without a portal. Go near one to stream again.");
    }
}
