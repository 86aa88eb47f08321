//! The controls for fields that name something else: a box to type in, and a list of what the level has.

use egui::Ui;

use super::controls::Cell;
use super::input::text_of;
use super::lists;
use super::picker::Choice;
use super::rows::{self, Rows};
use crate::edit::alter::Alteration;
use crate::edit::{Target, users};
use crate::formats::fields::{ClassKind, FieldKind, IdSpace, Reference, Value};
use crate::script::builtins;
use crate::support::text::abridged;
use crate::viewer::panels::{theme, widgets};

/// The id 0xffff, as a record's two bytes are read.
const ALL: i64 = -1;

impl Rows<'_> {
    pub fn reference(&mut self, ui: &mut Ui, cell: &Cell, reference: Reference) {
        let listed = self.lists.of(reference, self.editor, self.world);
        let [_, area] = self.named(ui, cell, 0.0);
        if let Reference::OwnId(_) = reference {
            self.number_box(ui, area, cell, Some(&text_of(&cell.field.value)));
            return self.say_if_taken(ui, cell, &listed);
        }
        let is_unset = self.is_unset(cell, reference, &listed);
        let special = special_choice(cell, reference, &listed);
        let choices = || special.iter().chain(listed.iter());
        let found = cell.value().and_then(|value| choices().find(|choice| is_same(&choice.value, value, reference)));

        let [mut area, arrow] = rows::split_button(area);
        if let Some(id) = found.and_then(|choice| choice.picture) {
            let (frame, rest) = area.split_left_right_at_x(area.left() + area.height());
            widgets::picture(ui, frame, Some(self.thumbnails.of(ui.ctx(), self.world, id)));
            area = rest.with_min_x(rest.left() + rows::GAP);
        }
        if let FieldKind::Integer(_) = cell.field.kind {
            let label = found.map_or_else(|| text_of(&cell.field.value), |choice| choice.label.clone());
            self.number_box(ui, area, cell, Some(if is_unset { "none" } else { &label }));
        } else {
            self.text_box(ui, area, cell, "none");
        }
        let label = format!("Choose {}", cell.name);
        let button = rows::icon_button(ui, arrow, cell.id, ["chevron-down", &label], cell.is_enabled());
        if let Some(value) = self.pick(&button, cell, choices()) {
            self.input.drafts.retain(|draft| draft.control != cell.id);
            self.choose(&cell.address, Alteration::Set(value));
        }
        let is_settled = cell.value().is_some() && self.input.draft(cell.id).is_none();
        if is_settled && !is_unset && found.is_none_or(|choice| choice.label == "none") {
            self.say_if_missing(ui, cell, reference, &listed);
        }
    }

    /// Whether the field is left blank, and may be.
    fn is_unset(&self, cell: &Cell, reference: Reference, listed: &[Choice]) -> bool {
        let value = &cell.field.value;
        match reference {
            Reference::Id(IdSpace::Path | IdSpace::Volume) => {
                users::is_unset(cell.field, self.subject.fields.iter().map(|shared| &shared.field))
            }
            Reference::Id(_) => {
                let is_blank = cell.address.item.is_none() && matches!(value, Value::Integer(0 | ALL));
                is_blank && listed.iter().all(|choice| choice.value != *value)
            }
            _ => value.as_text() == Some(""),
        }
    }

    fn say_if_missing(&mut self, ui: &mut Ui, cell: &Cell, reference: Reference, listed: &[Choice]) {
        let name = text_of(&cell.field.value);
        let words = match reference {
            Reference::Function if self.world.scripts().is_none() || builtins::find(&name).is_some() => return,
            Reference::Function => "Missing: no script defines it",
            // With nothing listed, these are in files that were not opened.
            Reference::Class(_) | Reference::Id(IdSpace::Combat | IdSpace::Melee) if listed.is_empty() => return,
            Reference::Class(_) | Reference::Texture => "Missing from the level's files",
            Reference::Id(_) | Reference::OwnId(_) => "Missing: nothing has this id",
        };
        self.note(ui, words, theme::WARNING);
    }

    /// Names the other things that have the id, also while it is being typed.
    fn say_if_taken(&mut self, ui: &mut Ui, cell: &Cell, listed: &[Choice]) {
        let id = match self.input.draft(cell.id).map(|draft| &draft.change.alteration) {
            Some(Alteration::Set(typed)) => typed,
            _ => &cell.field.value,
        };
        let keys = listed.iter().filter(|choice| choice.value == *id).filter_map(|choice| choice.detail.parse().ok());
        let other_name = |target: Target| match &target {
            Target::Thing(key) if target != self.subject.targets[0] => Some(lists::full_name(self.world, key)),
            _ => None,
        };
        let others: Vec<String> = keys.filter_map(other_name).collect();
        if !others.is_empty() {
            self.note(ui, &format!("This id is taken by {}", abridged(others.iter(), 3)), theme::WARNING);
        }
    }
}

/// The choice that stands for no thing or for all, where the field has one.
fn special_choice(cell: &Cell, reference: Reference, listed: &[Choice]) -> Option<Choice> {
    let is_operand = cell.address.item.is_some();
    match reference {
        _ if cell.takes_all => Some(Choice::new(ALL, "all")),
        Reference::Id(_) if !is_operand && listed.iter().all(|own| own.value != 0.into()) => {
            Some(Choice::new(0, "none"))
        }
        Reference::Function => Some(Choice::new("", "none")),
        Reference::Texture if cell.field.name != "Texture" => Some(Choice::new("", "none")),
        Reference::Class(ClassKind::Weapon) if cell.field.name != "Class" => Some(Choice::new("", "none")),
        _ => None,
    }
}

/// The game finds a file by its name in any letter case, but not a function.
fn is_same(a: &Value, b: &Value, reference: Reference) -> bool {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) if reference != Reference::Function => a.eq_ignore_ascii_case(b),
        _ => a == b,
    }
}
