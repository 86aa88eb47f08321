//! Chooses the control for each kind of field.

use egui::{Id, Ui};

use super::input::{Change, text_of};
use super::picker::{self, Choice};
use super::rows::{GAP, Rows};
use super::subject::{Mixed, SharedField, Subject};
use crate::edit::alter::{Address, Alteration};
use crate::formats::fields::{Field, FieldKind, Names, Value};
use crate::support::text::printable;
use crate::viewer::panels::theme;

/// What a control shows in place of a value in which the targets differ.
pub const MIXED: &str = "mixed";
/// A box of this width holds a number such as -1510.8.
const NUMBER_WIDTH: f32 = 52.0;

/// A field, or a part of one, that has a control.
pub struct Cell<'a> {
    pub id: Id,
    /// Its name for screen readers, such as `Position X` or `FlagId of step 2`.
    pub name: String,
    pub address: Address,
    pub field: &'a Field,
    pub mixed: Mixed,
    /// Whether it is an id that can stand for every thing of its kind.
    pub takes_all: bool,
}

impl<'a> Cell<'a> {
    pub fn of(subject: &Subject, SharedField { field, mixed }: &'a SharedField) -> Self {
        let (id, name) = (subject.id.with(&field.name), printable(&field.name));
        Self { id, name, address: Address::of(&field.name), field, mixed: *mixed, takes_all: false }
    }

    /// The cell of a part of this one, which `field` describes.
    pub fn part<'b>(&self, address: Address, name: String, field: &'b Field) -> Cell<'b> {
        let mixed = self.mixed.of_item(address.item.unwrap_or(0));
        Cell { id: self.id.with(&address), name, address, field, mixed, takes_all: false }
    }

    /// Describes an item of this cell's list as a field of its own.
    pub fn item(&self, kind: FieldKind, value: Value) -> Field {
        Field { fixed: self.field.fixed, ..Field::new(&self.field.name, kind, value) }
    }

    pub fn is_enabled(&self) -> bool {
        self.field.fixed.is_none()
    }

    /// The value that all the targets have.
    pub fn value(&self) -> Option<&'a Value> {
        (!self.mixed.any()).then_some(&self.field.value)
    }
}

impl Rows<'_> {
    pub fn field(&mut self, ui: &mut Ui, cell: &Cell) {
        match (&cell.field.kind, cell.field.refers_to) {
            (FieldKind::Integer(_) | FieldKind::Text { .. }, Some(reference)) => self.reference(ui, cell, reference),
            (FieldKind::Integer(_) | FieldKind::Number, _) => {
                let [_, area] = self.named(ui, cell, 0.0);
                self.number_box(ui, area, cell, None);
            }
            (FieldKind::Text { .. } | FieldKind::Bytes, _) => {
                let [_, area] = self.named(ui, cell, 0.0);
                self.text_box(ui, area, cell, "");
            }
            (FieldKind::Integers(range), _) => self.numbers(ui, cell, &FieldKind::Integer(range.clone())),
            (FieldKind::Numbers, _) => self.numbers(ui, cell, &FieldKind::Number),
            (FieldKind::Colour, _) => self.colour(ui, cell),
            (FieldKind::Choice(names), _) => self.choice(ui, cell, names),
            (FieldKind::Flags(names), _) => self.flags(ui, cell, names),
            (FieldKind::Texts { longest }, _) => self.texts(ui, cell, *longest),
            (FieldKind::Entries(kinds), _) => self.entries(ui, cell, kinds),
        }
        self.refusal(ui, cell.id);
    }

    pub fn change(&self, address: &Address, alteration: Alteration) -> Change {
        Change { subject: self.subject.clone(), address: address.clone(), alteration }
    }

    /// Makes a change that needs no more from the user.
    pub fn choose(&mut self, address: &Address, alteration: Alteration) {
        let change = self.change(address, alteration);
        self.input.chosen.push(change);
    }

    /// Says why the text in a control cannot be stored.
    pub fn refusal(&mut self, ui: &mut Ui, control: Id) {
        if let Some(why) = self.input.draft(control).and_then(|draft| draft.refusal.clone()) {
            self.note(ui, &why.0, theme::ERROR);
        }
    }

    /// Shows a list of numbers, three to a line.
    fn numbers(&mut self, ui: &mut Ui, cell: &Cell, kind: &FieldKind) {
        let Value::List(items) = &cell.field.value else { return };
        let across = if items.len() == 4 { 2 } else { items.len().clamp(1, 3) };
        let [_, first] = self.named(ui, cell, across as f32 * (NUMBER_WIDTH + GAP) - GAP);
        let width = (first.width() + GAP) / across as f32;
        for (row, values) in items.chunks(across).enumerate().take(self.room + 1) {
            let line = if row == 0 { first } else { self.line(ui).with_min_x(first.left()) };
            let mut controls = Vec::new();
            for (column, value) in values.iter().enumerate() {
                let index = row * across + column;
                let which = if items.len() == 3 { ["X", "Y", "Z"][index].into() } else { (index + 1).to_string() };
                let field = cell.item(kind.clone(), value.clone());
                let part = cell.part(cell.address.item(index), format!("{} {which}", cell.name), &field);
                let left = line.left() + column as f32 * width;
                self.number_box(ui, line.with_min_x(left).with_max_x(left + width - GAP), &part, None);
                controls.push(part.id);
            }
            for control in controls {
                self.refusal(ui, control);
            }
        }
    }

    fn choice(&mut self, ui: &mut Ui, cell: &Cell, names: Names) {
        let [_, area] = self.named(ui, cell, 0.0);
        let button = picker::button(ui, area, cell, cell.value().map(text_of).as_deref());
        let choices = Vec::from_iter(names.iter().map(|&(name, _)| Choice::of_name(name)));
        if let Some(value) = self.pick(&button, cell, &choices) {
            self.choose(&cell.address, Alteration::Set(value));
        }
        if matches!(cell.value(), Some(Value::Integer(_))) {
            self.note(ui, "This number has no name", theme::WARNING);
        }
    }
}
