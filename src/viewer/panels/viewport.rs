//! The picture, the pointer on it, and the messages over it.

use egui::{Align2, Area, Event, Frame, Id, PointerButton, Rect, Sense, Ui, vec2};
use glam::{UVec2, Vec2};

use super::{Form, theme, widgets};
use crate::viewer::notices::Tone;
use crate::viewer::present;
use crate::viewer::request::Request;

/// What egui scrolls for one notch of a wheel.
const POINTS_A_NOTCH: f32 = 40.0;

/// Returns whether the right button is held on the picture.
pub fn show(ui: &mut Ui, form: &mut Form) -> bool {
    // On whole pixels, so that the picture is copied, not resampled.
    let scale = ui.pixels_per_point();
    let rect = egui::emath::GuiRounding::round_to_pixels(ui.max_rect(), scale);
    let pixels = Vec2::new(rect.width(), rect.height()) * scale;
    let (pixels, is_dense) = (pixels.round().as_uvec2().max(UVec2::ONE), scale >= 1.75);
    if form.workbench.canvas.pixels != pixels || form.workbench.canvas.is_dense != is_dense {
        form.ask(Request::Resize { pixels, is_dense });
    }
    ui.painter().add(present::picture(rect));

    let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Picture"));
    if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
        let fraction = (at - rect.min) / rect.size();
        form.ask(Request::Click(Vec2::new(fraction.x, fraction.y)));
    }
    let scroll = ui.input(|input| input.smooth_scroll_delta);
    if response.hovered() && scroll != egui::Vec2::ZERO {
        // With Shift held, a wheel scrolls sideways.
        form.ask(Request::Wheel((scroll.x + scroll.y) / POINTS_A_NOTCH));
    }
    if response.hovered() && form.modes.measures {
        ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
    }
    take_clipboard_keys(ui, form, response.hovered());
    show_messages(ui, form, rect);
    response.is_pointer_button_down_on() && ui.input(|input| input.pointer.button_down(PointerButton::Secondary))
}

/// Elsewhere, Ctrl+C copies the text that is selected in a panel.
fn take_clipboard_keys(ui: &Ui, form: &mut Form, is_hovered: bool) {
    if !ui.ctx().text_edit_focused() {
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::Copy if is_hovered => form.ask(Request::CopyView),
                Event::Paste(text) => form.ask(Request::GoTo(text)),
                _ => {}
            }
        }
    }
}

fn show_messages(ui: &Ui, form: &mut Form, picture: Rect) {
    let card = Frame::new().fill(theme::BAR.gamma_multiply(0.94)).corner_radius(6).inner_margin(10);
    let area = |name: &str, pivot: Align2| {
        Area::new(Id::unique(name)).pivot(pivot).fixed_pos(pivot.pos_in_rect(&picture.shrink2(vec2(14.0, 14.0))))
    };
    if let Some(progress) = form.workbench.loader.progress() {
        area("loading", Align2::CENTER_CENTER)
            .interactable(false)
            .show(ui.ctx(), |ui| card.show(ui, |ui| widgets::progress_bar(ui, progress, 280.0)));
    }
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        area("drop", Align2::CENTER_TOP)
            .interactable(false)
            .show(ui.ctx(), |ui| card.show(ui, |ui| ui.heading("Drop to open")));
    }
    if !form.workbench.what_if.steps.is_empty() {
        area("firing", Align2::LEFT_TOP).show(ui.ctx(), |ui| {
            ui.set_max_width(380.0);
            card.show(ui, |ui| super::play::last_firing(ui, form));
        });
    }
    if form.workbench.notices.shown.is_empty() {
        return;
    }
    area("notices", Align2::LEFT_BOTTOM).show(ui.ctx(), |ui| {
        ui.set_max_width((picture.width() - 48.0).clamp(120.0, 680.0));
        for (index, notice) in form.workbench.notices.shown.iter().enumerate() {
            let colour = match notice.tone {
                Tone::Info => theme::TEXT,
                Tone::Warning => theme::WARNING,
                Tone::Error => theme::ERROR,
            };
            card.show(ui, |ui| {
                ui.add(egui::Label::new(egui::RichText::new(&notice.text).color(colour)).wrap());
                if notice.tone == Tone::Error {
                    form.button(ui, "Dismiss", Request::Dismiss(index));
                }
            });
        }
    });
}
