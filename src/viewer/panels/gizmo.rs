//! The world's axes as the camera sees them. A click on the end of one looks from that side.

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, vec2};
use glam::Vec3;

use super::{PanelContext, theme};
use crate::support::order::Order;
use crate::viewer::request::SteerRequest;

const AXIS_LENGTH: f32 = 25.0;
const TIP_RADIUS: f32 = 8.0;

pub struct Axis {
    pub name: &'static str,
    direction: Vec3,
    pub colour: Color32,
}

pub const AXES: [Axis; 3] = [
    Axis { name: "X", direction: Vec3::X, colour: Color32::from_rgb(240, 104, 112) },
    Axis { name: "Y", direction: Vec3::Y, colour: Color32::from_rgb(130, 208, 100) },
    Axis { name: "Z", direction: Vec3::Z, colour: Color32::from_rgb(100, 160, 250) },
];

pub fn show(ui: &mut Ui, panel: &mut PanelContext, free: Rect) {
    let Some(world) = panel.world().filter(|_| free.width() > 300.0) else { return };
    let projection = panel.view.projection(world, glam::UVec2::ONE);
    let reach = AXIS_LENGTH + TIP_RADIUS + 3.0;
    let centre = free.right_top() + vec2(-reach - 10.0, reach + 10.0);
    ui.painter().circle_filled(centre, reach, theme::BAR.gamma_multiply(0.6));

    let mut ends = [0, 1, 2].map(|axis| [1.0, -1.0].map(|sign: f32| (&AXES[axis], sign)));
    let ends = ends.as_flattened_mut();
    let depth = |(axis, sign): &(&Axis, f32)| projection.forward().dot(axis.direction * *sign);
    ends.order_by(|a, b| depth(b).total_cmp(&depth(a)));
    for &mut (axis, sign) in ends {
        let direction = axis.direction * sign;
        let tip = centre + vec2(projection.right().dot(direction), -projection.up().dot(direction)) * AXIS_LENGTH;
        let label = format!("Look from {}{}", if sign > 0.0 { "+" } else { "-" }, axis.name);
        let response = ui.interact(
            Rect::from_center_size(tip, egui::Vec2::splat(2.0 * TIP_RADIUS)),
            ui.make_persistent_id(&label),
            Sense::CLICK,
        );
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &label));
        let colour = if response.hovered() { Color32::WHITE } else { axis.colour };
        if sign > 0.0 {
            ui.painter().line_segment([centre, tip], (2.0, axis.colour));
            ui.painter().circle_filled(tip, TIP_RADIUS, colour);
            ui.painter().text(tip, Align2::CENTER_CENTER, axis.name, FontId::monospace(11.0), theme::BAR);
        } else {
            ui.painter().circle(tip, TIP_RADIUS * 0.6, colour.gamma_multiply(0.3), (1.0, colour));
        }
        if response.on_hover_text(label).clicked() {
            panel.ask(SteerRequest::Face(-direction));
        }
    }
}
