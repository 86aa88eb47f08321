//! The controls for lists that can grow: a path's steps, a device's events, a talk's lines, and lists of names.

use egui::{Align2, Rect, Ui};

use super::controls::Cell;
use super::picker::{self, Choice};
use super::rows::{self, Rows};
use crate::analysis::describe::fields;
use crate::edit::alter::{self, Alteration};
use crate::formats::fields::{EntryKinds, Field, FieldKind, Reference, Value};
use crate::formats::oni::events::can_be_for_all;
use crate::support::text::grouped;
use crate::viewer::panels::inspector::grid::ARROW_WIDTH;
use crate::viewer::panels::{theme, widgets};

/// The kind of a cell whose value can only be chosen from its list.
const LISTED_ONLY: FieldKind = FieldKind::Choice(&[]);

impl Rows<'_> {
    pub fn entries(&mut self, ui: &mut Ui, cell: &Cell, kinds: &EntryKinds) {
        let Some(entries) = self.open_list(ui, cell) else { return };
        let choices = Vec::from_iter(kinds.kinds.iter().map(|(name, _)| Choice::of_name(name)));
        for (index, entry) in entries.iter().enumerate() {
            if self.room == 0 {
                return;
            }
            let (address, name) = (cell.address.item(index), format!("{} {}", kinds.tag, index + 1));
            let area = self.entry_line(ui, cell, &name, index, entries.len());
            let kind = alter::kind_of(kinds, entry);
            let field = cell.item(LISTED_ONLY, kind.into());
            let part = cell.part(address.clone(), format!("Kind of {name}"), &field);
            let button = picker::button(ui, area, &part, Some(kind));
            if let Some(Value::Text(kind)) = self.pick(&button, &part, &choices) {
                self.choose(&address, Alteration::Set(alter::new_entry(kinds, &kind, Some(entry))));
            }
            for operand in alter::operands(kinds, entry) {
                let field = Field { fixed: cell.field.fixed, ..operand };
                let mut part = cell.part(address.member(&field.name), format!("{} of {name}", field.name), &field);
                let code = kinds.kinds.iter().position(|(own, _)| *own == kind).unwrap_or_default();
                let is_target = kinds.tag == "event" && matches!(field.refers_to, Some(Reference::Id(_)));
                part.takes_all = is_target && can_be_for_all(code as u16);
                if (kind, field.name.as_str()) == alter::JUMP {
                    self.jump(ui, &part, kinds, entries);
                } else {
                    self.field(ui, &part);
                }
            }
            ui.add_space(rows::GAP);
        }
        self.add_entry(ui, cell, kinds, &choices, entries.len());
    }

    fn add_entry(&mut self, ui: &mut Ui, cell: &Cell, kinds: &EntryKinds, choices: &[Choice], count: usize) {
        let (line, address) = (self.line(ui), cell.address.item(count));
        let field = cell.item(LISTED_ONLY, "".into());
        let part = cell.part(address.clone(), format!("Add {}", kinds.tag), &field);
        let button = rows::within(ui, line, cell.id.with("add"), cell.is_enabled()).button(&part.name);
        let chosen = match choices {
            [only] => button.clicked().then(|| only.value.clone()),
            _ => self.pick(&button, &part, choices),
        };
        if let Some(Value::Text(kind)) = chosen {
            self.choose(&address, Alteration::Set(alter::new_entry(kinds, &kind, None)));
        }
    }

    /// The index of another entry is stored from 0, and people count from 1. So it is chosen from a list.
    fn jump(&mut self, ui: &mut Ui, cell: &Cell, kinds: &EntryKinds, entries: &[Value]) {
        let words = |index: i64| {
            let entry = usize::try_from(index).ok().and_then(|index| entries.get(index));
            format!("{} {}", index + 1, entry.map_or("is missing", |entry| alter::kind_of(kinds, entry)))
        };
        let &Value::Integer(goal) = &cell.field.value else { return };
        let field = Field { name: fields::in_words(kinds.tag), ..cell.item(LISTED_ONLY, goal.into()) };
        let cell = &cell.part(cell.address.clone(), cell.name.clone(), &field);
        let [_, area] = self.named(ui, cell, 0.0);
        let button = picker::button(ui, area, cell, Some(&words(goal)));
        let choices = Vec::from_iter((0..entries.len() as i64).map(|index| Choice::new(index, words(index))));
        if let Some(value) = self.pick(&button, cell, &choices) {
            self.choose(&cell.address, Alteration::Set(value));
        }
    }

    /// The last box is empty, and adds what is typed into it.
    pub fn texts(&mut self, ui: &mut Ui, cell: &Cell, longest: usize) {
        let Some(texts) = self.open_list(ui, cell) else { return };
        for index in (0..=texts.len()).take(self.room) {
            let name = format!("{} {}", cell.name, index + 1);
            let is_new = index == texts.len();
            let area = if is_new { self.line(ui) } else { self.entry_line(ui, cell, &name, index, texts.len()) };
            let field = cell.item(FieldKind::Text { longest }, texts.get(index).cloned().unwrap_or("".into()));
            let part = cell.part(cell.address.item(index), name, &field);
            self.text_box(ui, area, &part, if is_new { "Add a name" } else { "" });
            self.refusal(ui, part.id);
        }
    }

    /// Shows a list's heading. Returns its items, unless it is folded or the targets' lists differ.
    fn open_list<'c>(&mut self, ui: &mut Ui, cell: &Cell<'c>) -> Option<&'c [Value]> {
        let items = if let Some(Value::List(items)) = cell.value() { Some(&items[..]) } else { None };
        let count = items.map_or("mixed".into(), |items| grouped(items.len()));
        if !self.heading(ui, &format!("{} ({count})", fields::in_words(&cell.field.name)), &cell.name, true) {
            return None;
        }
        if items.is_none() {
            widgets::hint(ui, "The lists differ. Select one thing to edit its own.");
        }
        items
    }

    /// Shows an entry's number and its buttons, and returns the area that they leave.
    fn entry_line(&mut self, ui: &mut Ui, cell: &Cell, name: &str, index: usize, count: usize) -> Rect {
        let mut area = self.line(ui);
        let middle = area.left_center() - egui::vec2(ARROW_WIDTH / 2.0 + 1.0, 0.0);
        ui.painter().text(middle, Align2::CENTER_CENTER, index + 1, rows::SMALL_FONT, theme::MUTED);
        let buttons = [
            ("x", format!("Remove {name}"), Some(Alteration::Remove(index))),
            (
                "arrow-down",
                format!("Move {name} down"),
                (index + 1 < count).then_some(Alteration::Swap(index, index + 1)),
            ),
            ("arrow-up", format!("Move {name} up"), index.checked_sub(1).map(|above| Alteration::Swap(above, index))),
        ];
        for (icon, label, alteration) in buttons {
            let [rest, square] = rows::split_button(area);
            let is_enabled = cell.is_enabled() && alteration.is_some();
            let button = rows::icon_button(ui, square, cell.id.with(index), [icon, &label], is_enabled);
            if let Some(alteration) = alteration.filter(|_| button.clicked()) {
                self.choose(&cell.address, alteration);
            }
            area = rest;
        }
        area
    }
}
