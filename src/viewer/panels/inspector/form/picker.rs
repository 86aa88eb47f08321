//! The list that drops down from a control.

use egui::{Align2, Key, Popup, PopupCloseBehavior, Rect, Response, Sense, Ui, vec2};

use super::boxes::{PADDING, paint_box};
use super::controls::{Cell, MIXED};
use super::input;
use super::rows::{self, Rows};
use crate::formats::fields::Value;
use crate::scene::TextureId;
use crate::support::order::Order;
use crate::support::text::printable;
use crate::viewer::panels::inspector::grid::FONT;
use crate::viewer::panels::{theme, widgets};

const WIDTH: f32 = 250.0;
const TALLEST_LIST: f32 = 264.0;
/// A list with more choices than this can be searched.
const MOST_UNSEARCHED: usize = 7;
const ARROW_ROOM: f32 = 14.0;

#[derive(Clone)]
pub struct Choice {
    pub value: Value,
    pub label: String,
    pub detail: String,
    pub picture: Option<TextureId>,
}

impl Choice {
    pub fn new(value: impl Into<Value>, label: impl Into<String>) -> Self {
        Self { value: value.into(), label: label.into(), detail: String::new(), picture: None }
    }

    pub fn of_name(name: &str) -> Self {
        Self::new(name, name)
    }
}

/// Shows a box that opens a list. Without words, it says that the value is mixed.
pub fn button(ui: &mut Ui, area: Rect, cell: &Cell, words: Option<&str>) -> Response {
    let ui = rows::within(ui, area, cell.id, cell.is_enabled());
    let response = ui.interact(area, cell.id, Sense::click());
    let fill = ui.style().interact(&response).weak_bg_fill;
    paint_box(&ui, &response, fill, words, area.width() - 2.0 * PADDING - ARROW_ROOM);
    let arrow = area.right_center() - vec2(PADDING, 0.0);
    ui.painter().text(arrow, Align2::RIGHT_CENTER, widgets::icon("chevron-down"), FONT, theme::MUTED);
    response.widget_info(|| egui::WidgetInfo {
        current_text_value: Some(words.unwrap_or(MIXED).into()),
        ..egui::WidgetInfo::labeled(egui::Role::ComboBox, cell.is_enabled(), &cell.name)
    });
    response
}

impl Rows<'_> {
    /// Shows the list while `button` has it open, and returns the value that is chosen from it.
    pub fn pick<'c>(
        &mut self,
        button: &Response,
        cell: &Cell,
        choices: impl IntoIterator<Item = &'c Choice>,
    ) -> Option<Value> {
        let popup = Popup::from_toggle_button_response(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let shown = popup.accessible_name(format!("Choices for {}", cell.name)).show(|ui| {
            let chosen = self.list(ui, cell, choices.into_iter().collect(), button.clicked());
            if chosen.is_some() {
                ui.close();
            }
            chosen
        });
        shown?.inner
    }

    fn list(&mut self, ui: &mut Ui, cell: &Cell, mut choices: Vec<&Choice>, is_new: bool) -> Option<Value> {
        ui.set_width(WIDTH.min(ui.ctx().content_rect().width() - 24.0));
        let has_pictures = choices.iter().any(|choice| choice.picture.is_some());
        let is_phone = ui.input(egui::InputState::has_touch_screen);
        let text_height = if is_phone { widgets::ICON_SIDE } else { widgets::ROW_HEIGHT };
        let row_height = if has_pictures { widgets::PICTURE_ROW_HEIGHT } else { text_height };
        // The height does not follow the search, or the list would jump while one types.
        let height = (choices.len().max(1) as f32 * row_height).min(TALLEST_LIST);

        let id = cell.id.with("search");
        let mut search: String = ui.data(|data| data.get_temp(id)).filter(|_| !is_new).unwrap_or_default();
        let mut is_entered = false;
        if choices.len() > MOST_UNSEARCHED {
            let field = widgets::field(ui, &mut search, "Search the list", 0.0);
            is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            // On a phone, the keyboard would cover the list.
            if !is_phone && ui.memory(|memory| memory.focused().is_none_or(|own| is_new && own != field.id)) {
                field.request_focus();
            }
            ui.data_mut(|data| data.insert_temp(id, search.clone()));
        }
        let (typed, wanted) = (search.trim(), search.to_lowercase());
        choices.retain(|choice| wanted.split_whitespace().all(|word| choice.label.to_lowercase().contains(word)));
        let value = input::parse(&cell.field.kind, typed).ok().filter(|_| !typed.is_empty());
        choices.order_by_key(|choice| Some(&choice.value) != value.as_ref());
        let unlisted = value.filter(|value| choices.first().is_none_or(|first| first.value != *value));
        let unlisted = unlisted.map(|value| Choice::new(value, format!("Use \"{typed}\"")));
        let choices = Vec::from_iter(choices.into_iter().chain(&unlisted));

        let mut chosen = choices.first().filter(|_| is_entered && !typed.is_empty()).map(|first| first.value.clone());
        ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
            ui.set_height(height);
            if choices.is_empty() {
                return widgets::hint(ui, "Nothing to choose from");
            }
            widgets::list(ui, "choices", row_height, choices.len(), |ui, index| {
                let Choice { value, label, detail, picture } = choices[index];
                let is_current = cell.value() == Some(value);
                let row = if has_pictures {
                    let picture = picture.map(|id| self.thumbnails.of(ui.ctx(), self.world, id));
                    widgets::picture_row(ui, picture, is_current, label, detail)
                } else {
                    widgets::row(ui, is_current, printable(label), detail)
                };
                if row.clicked() {
                    chosen = Some(value.clone());
                }
            });
        });
        chosen
    }
}
