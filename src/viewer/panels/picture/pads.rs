//! The stick and the buttons that stand in for the keyboard on a touch screen.

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, vec2};
use glam::Vec2;

use super::touch::Fingers;
use crate::viewer::camera::fly::Control;
use crate::viewer::panels::{PanelContext, theme, widgets};
use crate::viewer::request::{Mode, SteerRequest};

const STICK_SIDE: f32 = 104.0;
const KNOB_RADIUS: f32 = 22.0;
const BUTTON_SIDE: f32 = 48.0;
const MARGIN: f32 = 14.0;
/// The share of the stick's travel that does nothing, so that a resting thumb does not drift.
const DEAD_ZONE: f32 = 0.15;

#[derive(Clone, Copy, PartialEq)]
pub enum PadKind {
    Stick,
    Button(Control),
}

pub struct Pad {
    pub kind: PadKind,
    pub rect: Rect,
    label: &'static str,
    icon: &'static str,
}

/// Places the pads in the lower corners of the picture. There are none without a touch screen, or over a small picture.
pub fn lay_out(ui: &Ui, panel: &PanelContext, free: Rect) -> Vec<Pad> {
    let has_room = free.width() > 2.5 * STICK_SIDE && free.height() > 2.5 * STICK_SIDE;
    if !panel.is_touch_screen(ui) || !has_room || panel.world().is_none() {
        return Vec::new();
    }
    let room = free.shrink(MARGIN);
    let stick = Align2::LEFT_BOTTOM.align_size_within_rect(egui::Vec2::splat(STICK_SIDE), room);
    let lower = Align2::RIGHT_BOTTOM.align_size_within_rect(egui::Vec2::splat(BUTTON_SIDE), room);
    let upper = lower.translate(vec2(0.0, BUTTON_SIDE - STICK_SIDE));
    let button = |rect, control, label, icon| Pad { kind: PadKind::Button(control), rect, label, icon };
    let level = &panel.workbench.level;
    let [first, second] = if level.controller.mode(&level.view) == Mode::Walk {
        [button(upper, Control::Jump, "Jump", "chevrons-up"), button(lower, Control::Fast, "Crouch", "chevrons-down")]
    } else {
        [button(upper, Control::Up, "Move up", "arrow-up"), button(lower, Control::Down, "Move down", "arrow-down")]
    };
    vec![Pad { kind: PadKind::Stick, rect: stick, label: "Stick for moving", icon: "move" }, first, second]
}

/// Paints the pads, and passes on where the stick is held.
pub fn show(ui: &Ui, panel: &mut PanelContext, pads: &[Pad], fingers: &Fingers) {
    let mut thrust = Vec2::ZERO;
    for pad in pads {
        // The fingers are followed elsewhere. This keeps a press on a pad from being a click on the picture.
        let response = ui.interact(pad.rect, ui.make_persistent_id(pad.label), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, pad.label));

        let finger = fingers.on_pad(pad.kind);
        let rim = (1.0, Color32::from_white_alpha(70));
        let fill = if finger.is_some() { theme::ACCENT_FILL } else { theme::BAR.gamma_multiply(0.7) };
        let mut centre = pad.rect.center();
        let mut radius = pad.rect.width() / 2.0;
        if pad.kind == PadKind::Stick {
            ui.painter().circle(centre, radius, theme::BAR.gamma_multiply(0.35), rim);
            let travel = radius - KNOB_RADIUS / 2.0;
            let tilt = finger.map_or(Vec2::ZERO, |at| (super::to_glam(at - centre) / travel).clamp_length_max(1.0));
            let strength = ((tilt.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).max(0.0);
            thrust = Vec2::new(tilt.x, -tilt.y).normalize_or_zero() * strength;
            centre += vec2(tilt.x, tilt.y) * travel;
            radius = KNOB_RADIUS;
        }
        ui.painter().circle(centre, radius, fill, rim);
        let font = FontId::proportional(19.0);
        ui.painter().text(centre, Align2::CENTER_CENTER, widgets::icon(pad.icon), font, theme::TEXT);
    }
    if thrust != panel.workbench.level.controller.fly.stick {
        panel.ask(SteerRequest::Stick(thrust));
    }
}
