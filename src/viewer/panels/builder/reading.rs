//! The pieces that lists of findings are set in. All of them wrap to a narrow panel.

use egui::collapsing_header::{CollapsingState, paint_default_icon};
use egui::text::LayoutJob;
use egui::{Button, Color32, Frame, Margin, RichText, Sense, TextFormat, TextStyle, TextWrapMode, Ui, vec2};

use crate::scene::Rgb;
use crate::viewer::panels::{theme, widgets};

const SWATCH_SIDE: f32 = 10.0;
const FOLD_INDENT: f32 = 14.0;

/// Shows counts on one line, each in its own colour.
pub fn totals(ui: &mut Ui, counts: impl IntoIterator<Item = (Color32, String)>) {
    let font = TextStyle::Body.resolve(ui.style());
    let mut line = LayoutJob::default();
    for (index, (colour, words)) in counts.into_iter().enumerate() {
        if index > 0 {
            line.append(", ", 0.0, TextFormat::simple(font.clone(), theme::MUTED));
        }
        line.append(&words, 0.0, TextFormat::simple(font.clone(), colour));
    }
    ui.add(egui::Label::new(line).wrap());
}

/// Shows what colours in the picture mean. A swatch never parts from its words at the end of a line.
pub fn key<'a>(ui: &mut Ui, entries: impl IntoIterator<Item = (Rgb, &'a str)>) {
    let indent = SWATCH_SIDE + 5.0;
    let widest = ui.available_width() - indent;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(10.0, 2.0);
        for (colour, words) in entries {
            let text =
                egui::WidgetText::from(words).into_galley(ui, Some(TextWrapMode::Truncate), widest, TextStyle::Body);
            let (rect, response) = ui.allocate_exact_size(text.size() + vec2(indent, 0.0), Sense::hover());
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("Colour of {words}")));
            let swatch = egui::Align2::LEFT_CENTER.align_size_within_rect(egui::Vec2::splat(SWATCH_SIDE), rect);
            ui.painter().rect_filled(swatch, 2.0, widgets::colour(colour));
            ui.painter().galley(rect.min + vec2(indent, 0.0), text, theme::TEXT);
        }
    });
}

/// Shows a heading that folds its body away. Unlike egui's own, it wraps, and does not widen its panel.
pub fn fold(
    ui: &mut Ui,
    salt: impl std::hash::Hash + std::fmt::Debug,
    heading: RichText,
    starts_open: bool,
    body: impl FnOnce(&mut Ui),
) {
    let id = ui.make_persistent_id(salt);
    let mut state = CollapsingState::load_with_default_open(ui.ctx(), id, starts_open);
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let (rect, arrow) = ui.allocate_exact_size(vec2(FOLD_INDENT, ui.spacing().interact_size.y), Sense::CLICK);
        let icon = egui::Rect::from_center_size(rect.center() - vec2(2.0, 0.0), egui::Vec2::splat(10.0));
        paint_default_icon(ui, state.openness(ui.ctx()), &arrow.clone().with_new_rect(icon));
        let heading = Button::new(heading).frame(false).wrap().min_size(vec2(0.0, rect.height()));
        if ui.add(heading).clicked() || arrow.clicked() {
            state.toggle(ui);
        }
    });
    state.store(ui.ctx());
    if state.is_open() {
        ui.push_id(id, |ui| Frame::new().inner_margin(Margin { left: 6, bottom: 4, ..Margin::ZERO }).show(ui, body));
    }
}

/// Shows muted words under a row of a list, in line with the row's text.
pub fn remark(ui: &mut Ui, words: impl Into<String>) {
    Frame::new().inner_margin(Margin::symmetric(8, 0)).show(ui, |ui| widgets::hint(ui, words));
}

/// Shows the details of the row above on a darker ground.
pub fn inset(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    Frame::new().fill(theme::INSET).corner_radius(5).inner_margin(6).show(ui, |ui| {
        ui.set_width(ui.available_width());
        content(ui);
    });
}
