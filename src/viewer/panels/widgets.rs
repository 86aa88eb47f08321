//! Pieces that several panels use.

use egui::{Color32, Response, RichText, Sense, TextEdit, Ui, vec2};

use super::theme;
use crate::scene::Rgb;
use crate::support::progress::Progress;

pub fn colour([r, g, b]: Rgb) -> Color32 {
    Color32::from_rgb(r, g, b)
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(title.to_uppercase()).small().color(theme::ACCENT).extra_letter_spacing(1.2));
}

pub fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).color(theme::MUTED)).wrap());
}

pub fn swatch(ui: &mut Ui, rgb: Rgb) {
    let (rect, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
    ui.painter().rect(rect, 2.0, colour(rgb), (1.0, Color32::from_gray(84)), egui::StrokeKind::Outside);
}

pub fn legend_entry(ui: &mut Ui, rgb: Rgb, text: &str) {
    ui.horizontal(|ui| {
        swatch(ui, rgb);
        ui.label(text);
    });
}

/// A full-width line of a list.
pub fn row(ui: &mut Ui, is_selected: bool, text: impl Into<egui::WidgetText>, detail: &str) -> Response {
    let button = egui::Button::selectable(is_selected, text.into())
        .right_text(RichText::new(crate::support::text::printable(detail)).color(theme::MUTED));
    ui.add(button.truncate().min_size(vec2(ui.available_width(), 0.0)))
}

/// A text field that `name` identifies to screen readers, leaving `spare` points to its right.
pub fn field(ui: &mut Ui, text: &mut String, name: &str, spare: f32) -> Response {
    let response = ui.add(
        TextEdit::singleline(text).hint_text(name).margin(vec2(6.0, 4.0)).desired_width(ui.available_width() - spare),
    );
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

pub fn was_entered(ui: &Ui, field: &Response) -> bool {
    field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
}

/// A field with a button. Returns its text when either confirms it.
pub fn prompt(ui: &mut Ui, text: &mut String, name: &str, action: &str) -> Option<String> {
    let confirmed = ui.horizontal(|ui| {
        let response = field(ui, text, name, 84.0);
        ui.button(action).clicked() || was_entered(ui, &response)
    });
    (confirmed.inner && !text.trim().is_empty()).then(|| text.trim().to_owned())
}

pub fn progress_bar(ui: &mut Ui, progress: &Progress, width: f32) {
    ui.add(egui::ProgressBar::new(progress.fraction()).desired_width(width).text(progress.stage()));
}
