//! Switches that carry an overlay's colour. One that is off has none of it, so that it looks off.

use egui::{Align2, Color32, FontId, Rect, Response, Role, Sense, StrokeKind, Ui, WidgetInfo, vec2};

use super::{theme, widgets};
use crate::scene::Rgb;

const BOX_SIDE: f32 = 14.0;
const DOT_RADIUS: f32 = 3.5;

/// A button of the toolbar with one word on it. `name` is what a screen reader says. On a phone it is taller, and has
/// no room for the dot.
pub fn chip(ui: &mut Ui, word: &str, name: &str, rgb: Rgb, is_on: bool, is_for_phone: bool) -> Response {
    let text = ui.painter().layout_no_wrap(word.into(), FontId::proportional(13.0), Color32::PLACEHOLDER);
    let [before, after, height] = if is_for_phone { [6.0, 6.0, 30.0] } else { [20.0, 9.0, 24.0] };
    let (rect, response) = ui.allocate_exact_size(vec2(before + text.size().x + after, height), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), is_on, name));

    let colour = widgets::colour(rgb);
    let is_pointed_at = response.hovered() || response.has_focus();
    let (fill, rim, ink) = match (is_on, is_pointed_at) {
        (true, _) => (colour.gamma_multiply(0.25), colour, Color32::WHITE),
        (false, true) => (ui.visuals().widgets.inactive.bg_fill, theme::OUTLINE, theme::TEXT),
        (false, false) => (Color32::TRANSPARENT, theme::RULE, theme::MUTED),
    };
    let painter = ui.painter();
    painter.rect(rect, 6.0, fill, (1.0, rim), StrokeKind::Inside);
    if !is_for_phone {
        let (dot, ring) = if is_on { (colour, colour) } else { (Color32::TRANSPARENT, theme::OUTLINE) };
        painter.circle(rect.left_center() + vec2(11.0, 0.0), DOT_RADIUS, dot, (1.0, ring));
    }
    painter.galley(rect.left_center() + vec2(before, -text.size().y / 2.0), text, ink);
    response
}

/// A check box that is filled with its colour while it is on.
pub fn tick_box(ui: &mut Ui, label: &str, rgb: Rgb, is_on: bool) -> Response {
    let text = ui.painter().layout_no_wrap(label.into(), FontId::proportional(13.0), Color32::PLACEHOLDER);
    let indent = BOX_SIDE + 6.0;
    let size = vec2(indent + text.size().x, ui.spacing().interact_size.y);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, ui.is_enabled(), is_on, label));

    let is_pointed_at = response.hovered() || response.has_focus();
    let square = Rect::from_center_size(rect.left_center() + vec2(BOX_SIDE / 2.0, 0.0), egui::Vec2::splat(BOX_SIDE));
    let fill = if is_on { widgets::colour(rgb) } else { Color32::TRANSPARENT };
    let rim = if is_pointed_at { theme::TEXT } else { theme::OUTLINE };
    let painter = ui.painter();
    painter.rect(square, 3.0, fill, (1.0, rim), StrokeKind::Inside);
    if is_on {
        let ink = if fill.intensity() > 0.3 { Color32::BLACK } else { Color32::WHITE };
        painter.text(square.center(), Align2::CENTER_CENTER, widgets::icon("check"), FontId::proportional(12.0), ink);
    }
    let ink = if is_on || is_pointed_at { theme::TEXT } else { theme::MUTED };
    painter.galley(rect.left_center() + vec2(indent, -text.size().y / 2.0), text, ink);
    response
}
