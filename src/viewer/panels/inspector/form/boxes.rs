//! The boxes into which text and numbers are typed.
//!
//! A value changes only when its text is changed or it is dragged. egui's `DragValue` would round and clamp a number
//! that the focus only passes through, and would drop what was typed if it is not shown again.

use egui::text::CCursorRange;
use egui::text_edit::TextEditState;
use egui::{Align2, CursorIcon, Rect, Response, Sense, StrokeKind, TextEdit, Ui, vec2};

use super::controls::{Cell, MIXED};
use super::input::{self, Draft, DraftState, text_of};
use super::rows::{self, Rows};
use crate::analysis::describe::fields;
use crate::edit::alter::Alteration;
use crate::formats::fields::{FieldKind, Value};
use crate::viewer::panels::inspector::grid::FONT;
use crate::viewer::panels::outliner::fitting::{shortened, width_of};
use crate::viewer::panels::{theme, widgets};

pub const PADDING: f32 = 4.0;
/// Shift makes a drag this much finer.
const FINE: f64 = 0.1;

impl Rows<'_> {
    /// `hint` stands in for empty text.
    pub fn text_box(&mut self, ui: &mut Ui, area: Rect, cell: &Cell, hint: &str) {
        let original = cell.value().map(text_of);
        let drafts = &mut self.input.drafts;
        // A refused text gives way to a value that has changed under it.
        drafts.retain(|own| own.control != cell.id || own.state != DraftState::Refused || own.original == original);
        let draft = drafts.iter_mut().find(|draft| draft.control == cell.id);
        let mut text = draft.as_ref().map(|draft| draft.text.clone()).or(original.clone()).unwrap_or_default();
        let is_refused = draft.as_ref().is_some_and(|draft| draft.refusal.is_some());

        ui.memory_mut(|memory| memory.interested_in_focus(cell.id, ui.layer_id()));
        if ui.memory(|memory| memory.has_focus(cell.id) && !memory.had_focus_last_frame(cell.id)) {
            select_all(ui, cell, &text);
        }
        let edit = TextEdit::singleline(&mut text)
            .id(cell.id)
            .font(FONT)
            .hint_text(egui::RichText::new(if original.is_some() { hint } else { MIXED }).font(FONT))
            .text_color_opt(is_refused.then_some(theme::ERROR))
            .margin(vec2(PADDING, 2.0))
            .align(Align2::LEFT_CENTER)
            .min_size(area.size())
            .desired_width(area.width());
        let response = rows::within(ui, area, cell.id, cell.is_enabled()).add(edit);
        ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(cell.name.as_str()));
        if let Some(draft) = draft.filter(|draft| draft.state != DraftState::Refused || response.has_focus()) {
            draft.state = DraftState::Shown;
        }
        if response.changed() {
            self.keep_draft(cell, text, original);
        }
        if widgets::was_entered(ui, &response) && self.input.draft(cell.id).is_some_and(|own| own.refusal.is_some()) {
            response.request_focus();
        }
    }

    fn keep_draft(&mut self, cell: &Cell, text: String, original: Option<String>) {
        let parsed = input::parse(&cell.field.kind, &text);
        let value = parsed.clone().unwrap_or_else(|_| text.as_str().into());
        let change = self.change(&cell.address, Alteration::Set(value));
        let refusal = parsed.and_then(|_| change.check(self.editor.history.records())).err();
        let refusal = refusal.filter(|_| original.as_ref() != Some(&text));
        self.input.drafts.retain(|draft| draft.control != cell.id);
        self.input.drafts.push(Draft { control: cell.id, text, original, change, refusal, state: DraftState::Shown });
    }

    /// A number is dragged until it is clicked, and then typed. An id is only typed, and shows as its `label`.
    pub fn number_box(&mut self, ui: &mut Ui, area: Rect, cell: &Cell, label: Option<&str>) {
        if cell.is_enabled() {
            ui.memory_mut(|memory| memory.interested_in_focus(cell.id, ui.layer_id()));
        }
        if ui.memory(|memory| memory.has_focus(cell.id)) || self.input.draft(cell.id).is_some() {
            return self.text_box(ui, area, cell, "");
        }
        let number = cell.value().and_then(number_of);
        // A finger that starts on a number is scrolling the sheet.
        let is_finger =
            ui.input(|input| input.has_touch_screen() && (input.any_touches() || !input.pointer.has_pointer()));
        let start = number.filter(|number| number.is_finite() && label.is_none() && !is_finger);
        let ui = &mut rows::within(ui, area, cell.id, cell.is_enabled());
        let response =
            ui.interact(area, cell.id, if start.is_some() { Sense::click_and_drag() } else { Sense::click() });

        let room = area.width() - 2.0 * PADDING;
        let words = cell.value().map(|value| label.map_or_else(|| fitted(ui, value, room), str::to_owned));
        paint_box(ui, &response, ui.visuals().extreme_bg_color, words.as_deref(), room);
        ui.ctx().accesskit_node_builder(cell.id, |node| {
            node.set_role(egui::Role::SpinButton);
            node.set_label(cell.name.as_str());
            node.set_value(words.as_deref().unwrap_or(MIXED));
        });
        if response.clicked() {
            response.request_focus();
            select_all(ui, cell, &cell.value().map(text_of).unwrap_or_default());
        } else if let Some(start) = start.filter(|_| response.dragged()) {
            self.drag(ui, &response, cell, start);
        }
        response.on_hover_cursor(if start.is_some() { CursorIcon::ResizeHorizontal } else { CursorIcon::Text });
    }

    fn drag(&mut self, ui: &Ui, response: &Response, cell: &Cell, shown: f64) {
        if response.drag_started() {
            ui.memory_mut(egui::Memory::stop_text_input);
            let speed = fields::drag_speed(&cell.field.name, &cell.field.kind, shown);
            ui.data_mut(|data| data.insert_temp(cell.id, (shown, speed)));
        }
        self.input.hold();
        let travel = f64::from(response.drag_delta().x);
        let Some((exact, speed)) = ui.data(|data| data.get_temp::<(f64, f64)>(cell.id)).filter(|_| travel != 0.0)
        else {
            return;
        };
        let step = if ui.input(|input| input.modifiers.shift) { speed * FINE } else { speed };
        let mut exact = exact + travel * step;
        let value = if let FieldKind::Integer(range) = &cell.field.kind {
            exact = exact.min(*range.end() as f64).max(*range.start() as f64);
            Value::Integer(exact.round() as i64)
        } else {
            Value::Number(egui::emath::round_to_decimals(exact, (-step.log10()).ceil().max(0.0) as usize) as f32)
        };
        ui.data_mut(|data| data.insert_temp(cell.id, (exact, speed)));
        let change = self.change(&cell.address, Alteration::Set(value));
        self.input.drag_to(change);
    }
}

/// Paints a control's box, with its words cut to `room`. Without words, it says that the value is mixed.
pub fn paint_box(ui: &Ui, response: &Response, fill: egui::Color32, words: Option<&str>, room: f32) {
    let visuals = ui.style().interact(response);
    ui.painter().rect(response.rect, visuals.corner_radius, fill, visuals.bg_stroke, StrokeKind::Inside);
    let ink = if words.is_some() { theme::TEXT } else { theme::MUTED };
    let words = shortened(ui, words.unwrap_or(MIXED), &FONT, room);
    ui.painter().text(response.rect.left_center() + vec2(PADDING, 0.0), Align2::LEFT_CENTER, words, FONT, ink);
}

/// Starts the typing afresh, so that Ctrl+Z cannot bring back the text of an earlier visit.
fn select_all(ui: &Ui, cell: &Cell, text: &str) {
    let mut state = TextEditState::default();
    state.cursor.set_char_range(Some(CCursorRange::select_all_str(text)));
    state.store(ui.ctx(), cell.id);
}

fn number_of(value: &Value) -> Option<f64> {
    match *value {
        Value::Integer(integer) => Some(integer as f64),
        Value::Number(number) => Some(number.into()),
        _ => None,
    }
}

/// Writes a number with as many decimals as fit.
fn fitted(ui: &Ui, value: &Value, room: f32) -> String {
    let &Value::Number(number) = value else { return text_of(value) };
    let rounded = |decimals| (egui::emath::round_to_decimals(number.into(), decimals) as f32 + 0.0).to_string();
    let mut forms = (0..=4).rev().map(rounded);
    forms.find(|text| width_of(ui, text, &FONT) <= room).unwrap_or_else(|| format!("{number:.1e}"))
}
