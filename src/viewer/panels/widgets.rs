//! Pieces that several panels use.

use egui::{Align2, Color32, FontId, Response, RichText, ScrollArea, Sense, TextEdit, Ui, vec2};

use super::theme;
use crate::scene::Rgb;
use crate::support::progress::Progress;

pub const ROW_HEIGHT: f32 = 22.0;
pub const ICON_SIDE: f32 = 28.0;
/// The side of a button that a finger can hit.
pub const FINGER_SIDE: f32 = 34.0;

/// The character of the Feather icon with this name, or `?` if there is none.
pub fn icon(name: &str) -> char {
    let found = iconflow::try_icon(iconflow::Pack::Feather, name, Default::default(), Default::default());
    found.ok().and_then(|icon| char::from_u32(icon.codepoint)).unwrap_or('?')
}

pub fn icon_button(ui: &mut Ui, name: &str, label: &str, keys: &str, is_on: bool) -> Response {
    sized_icon_button(ui, name, label, keys, is_on, ICON_SIDE)
}

/// An icon button that is as high as a list row.
pub fn small_icon_button(ui: &mut Ui, name: &str, label: &str) -> Response {
    sized_icon_button(ui, name, label, "", false, ROW_HEIGHT.max(ui.spacing().interact_size.y))
}

/// A square icon button. `label` is both its tooltip and its name for screen readers.
pub fn sized_icon_button(ui: &mut Ui, name: &str, label: &str, keys: &str, is_on: bool, side: f32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(side, side), Sense::click());
    // A screen reader would call a plain button a switch that is off.
    let info = || egui::WidgetInfo::labeled(egui::Role::Button, ui.is_enabled(), label);
    response.widget_info(|| egui::WidgetInfo { selected: is_on.then_some(true), ..info() });
    let (fill, ink) = match (is_on, response.hovered() || response.has_focus()) {
        (true, _) => (theme::ACCENT_FILL, Color32::WHITE),
        (false, true) => (ui.visuals().widgets.hovered.bg_fill, theme::TEXT),
        (false, false) => {
            (Color32::TRANSPARENT, if side > ROW_HEIGHT { theme::TEXT.gamma_multiply(0.85) } else { theme::MUTED })
        }
    };
    ui.painter().rect_filled(rect, 5.0, fill);
    ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        icon(name),
        FontId::proportional((side * 0.57).round()),
        ink,
    );
    with_tip(response, label, keys)
}

/// Gives a control a tooltip with its name and its keys.
pub fn with_tip(response: Response, label: &str, keys: &str) -> Response {
    response.on_hover_ui(|ui| {
        ui.horizontal(|ui| {
            ui.label(label);
            if !keys.is_empty() {
                ui.colored_label(theme::MUTED, keys);
            }
        });
    })
}

/// Stores the size that the user has dragged a panel to, but not one that a small window has squeezed it to.
pub fn remember_size(ui: &Ui, stored: &mut u16, size: f32, largest: f32) {
    if ui.input(|input| input.pointer.primary_released())
        && size < largest - 1.0
        && (size - f32::from(*stored)).abs() > 1.5
    {
        *stored = size.round() as u16;
    }
}

/// Shows content in a scroll area, so that it cannot make its panel wider.
pub fn scrolled(ui: &mut Ui, salt: u8, content: impl FnOnce(&mut Ui)) {
    let width = ui.available_width();
    ScrollArea::both().id_salt(salt).auto_shrink(false).show(ui, |ui| {
        ui.set_max_width(width);
        content(ui);
    });
}

/// Shows a scrolling list of rows of one height. Only the visible rows are laid out.
pub fn list(ui: &mut Ui, name: &str, row_height: f32, count: usize, mut row: impl FnMut(&mut Ui, usize)) {
    ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
    ScrollArea::vertical().id_salt(name).auto_shrink(false).min_scrolled_height(0.0).show_rows(
        ui,
        row_height,
        count,
        |ui, rows| {
            let size = vec2(ui.available_width(), row_height);
            let layout = egui::Layout::left_to_right(egui::Align::Center);
            for index in rows {
                ui.allocate_ui_with_layout(size, layout, |ui| {
                    ui.set_height(row_height);
                    row(ui, index);
                });
            }
        },
    );
}

/// Lays `right` out from the right edge, and `rest` in what that leaves.
pub fn split<T>(ui: &mut Ui, shared: &mut T, right: impl FnOnce(&mut Ui, &mut T), rest: impl FnOnce(&mut Ui, &mut T)) {
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    ui.allocate_ui_with_layout(size, egui::Layout::right_to_left(egui::Align::Center), |ui| {
        right(ui, shared);
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| rest(ui, shared));
    });
}

/// Shows a few options side by side, of which one is selected.
pub fn choice<T: PartialEq>(
    ui: &mut Ui,
    value: &mut T,
    options: impl IntoIterator<Item = (T, impl Into<egui::WidgetText>)>,
) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (option, label) in options {
            ui.selectable_value(value, option, label.into());
        }
    });
}

pub fn colour([r, g, b]: Rgb) -> Color32 {
    Color32::from_rgb(r, g, b)
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(title.to_uppercase()).small().color(theme::MUTED).extra_letter_spacing(1.2));
}

pub fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).color(theme::MUTED)).wrap());
}

/// Shows "and N more" under a list that has more rows than it shows.
pub fn rest_of(ui: &mut Ui, count: usize, shown: usize) {
    if count > shown {
        hint(ui, format!("and {} more", crate::support::text::grouped(count - shown)));
    }
}

pub fn swatch(ui: &mut Ui, rgb: Rgb) {
    let (rect, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
    ui.painter().rect(rect, 2.0, colour(rgb), (1.0, Color32::from_gray(84)), egui::StrokeKind::Outside);
}

/// Shows keys side by side, each in the outline of its cap.
pub fn key_caps(ui: &mut Ui, caps: &[String]) -> Response {
    const HEIGHT: f32 = 19.0;
    const GAP: f32 = 3.0;
    let lay_out = |cap: &String| {
        let is_arrow = ["Left", "Right", "Up", "Down"].contains(&cap.as_str());
        let text = if is_arrow { icon(&format!("arrow-{}", cap.to_lowercase())).into() } else { cap.clone() };
        ui.painter().layout_no_wrap(text, FontId::proportional(12.0), theme::TEXT)
    };
    let texts: Vec<_> = caps.iter().map(lay_out).collect();
    let width_of = |text: &egui::Galley| (text.size().x + 10.0).max(HEIGHT).round();
    let width = texts.iter().map(|text| width_of(text) + GAP).sum::<f32>() - GAP;
    let (rect, response) = ui.allocate_exact_size(vec2(width.max(0.0), HEIGHT), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("Keys: {}", caps.join(" "))));
    let mut corner = rect.min;
    for text in texts {
        let cap = egui::Rect::from_min_size(corner, vec2(width_of(&text), HEIGHT));
        ui.painter().rect(cap, 4.0, theme::RULE, (1.0, theme::OUTLINE.gamma_multiply(0.6)), egui::StrokeKind::Inside);
        ui.painter().galley(cap.center() - text.size() / 2.0, text, theme::TEXT);
        corner.x = cap.right() + GAP;
    }
    response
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
    ui.add(button.truncate().min_size(vec2(ui.available_width(), ROW_HEIGHT)))
}

pub const PICTURE_ROW_HEIGHT: f32 = 48.0;

/// Paints a picture in the middle of a square frame, keeping its proportions.
pub fn picture(ui: &Ui, frame: egui::Rect, picture: Option<&egui::TextureHandle>) {
    ui.painter().rect_filled(frame, 3.0, Color32::from_gray(12));
    if let Some(picture) = picture {
        let size = picture.resolution_vec2() * frame.width() / picture.resolution_vec2().max_elem();
        egui::Image::new(picture).corner_radius(3).paint_at(ui, egui::Rect::from_center_size(frame.center(), size));
    }
}

/// A line of a list with a picture and two lines of text.
pub fn picture_row(
    ui: &mut Ui,
    image: Option<&egui::TextureHandle>,
    is_selected: bool,
    name: &str,
    detail: &str,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), PICTURE_ROW_HEIGHT), Sense::click());
    let [name, detail] = [name, detail].map(crate::support::text::printable);
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_selected, &name));
    if is_selected || response.hovered() {
        ui.painter().rect_filled(
            rect,
            4.0,
            if is_selected { theme::ACCENT_FILL } else { ui.visuals().widgets.inactive.bg_fill },
        );
    }
    let frame = egui::Rect::from_min_size(rect.min, egui::Vec2::splat(PICTURE_ROW_HEIGHT)).shrink(3.0);
    picture(ui, frame, image);
    let painter = ui.painter_at(rect);
    let start = frame.right_center() + vec2(9.0, 0.0);
    painter.text(start, Align2::LEFT_BOTTOM, name, FontId::proportional(13.0), theme::TEXT);
    painter.text(start + vec2(0.0, 2.0), Align2::LEFT_TOP, detail, FontId::proportional(11.0), theme::MUTED);
    response
}

/// A text field that `name` identifies to screen readers, leaving `spare` points to its right.
pub fn field(ui: &mut Ui, text: &mut String, name: &str, spare: f32) -> Response {
    let response = ui.add(
        TextEdit::singleline(text)
            .hint_text(name)
            .margin(vec2(6.0, 4.0))
            .align(Align2::LEFT_CENTER)
            .desired_width(ui.available_width() - spare),
    );
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

pub fn was_entered(ui: &Ui, field: &Response) -> bool {
    field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
}

/// Shows a text field with a button. Returns the text, unless it is blank, when Enter or the button confirms it.
pub fn prompt(ui: &mut Ui, text: &mut String, name: &str, action: &str, takes_focus: bool) -> Option<String> {
    let mut is_confirmed = false;
    let button = |ui: &mut Ui, is_confirmed: &mut bool| *is_confirmed = ui.button(action).clicked();
    split(ui, &mut is_confirmed, button, |ui, is_confirmed| {
        let response = field(ui, text, name, 0.0);
        *is_confirmed |= was_entered(ui, &response);
        if takes_focus {
            response.request_focus();
        }
    });
    (is_confirmed && !text.trim().is_empty()).then(|| text.trim().to_owned())
}

pub fn progress_bar(ui: &mut Ui, progress: &Progress, width: f32) {
    ui.add(egui::ProgressBar::new(progress.fraction()).desired_width(width).text(progress.stage()));
}
