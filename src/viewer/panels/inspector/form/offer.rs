//! What is said after an id or a name has changed: which records and script lines still have the old one.

use egui::{Frame, Ui};

use super::input::{Change, text_of};
use super::lists;
use crate::analysis::describe::mentions;
use crate::analysis::relations::Relation;
use crate::edit::script_text;
use crate::edit::users::{self, User};
use crate::edit::{Edit, Records, Target};
use crate::formats::fields::{Field, FieldKind, Reference, Value};
use crate::scene::{ThingKey, ThingKind, World};
use crate::support::text::{abridged, counted, printable};
use crate::viewer::panels::{PanelContext, theme, widgets};
use crate::viewer::request::EditRequest;

const MOST_LISTED: usize = 8;

pub struct Offer {
    /// The thing's key after the change.
    key: ThingKey,
    /// The field as it was.
    old: Field,
    new: Value,
    /// The edit that changed it, and the title of its step.
    edit: Edit,
    title: String,
    /// The records that name the old id, as they were in the records that come with them.
    users: (Records, Vec<User>),
    has_been_shown: bool,
}

impl Offer {
    /// Replaces `offer` if a change leaves something behind that knows the thing by its old id or name.
    pub fn after(offer: &mut Option<Self>, change: &Change, [before, after]: [&Records; 2], world: &World) {
        let [target @ Target::Thing(key)] = &change.subject.targets[..] else { return };
        let name = &change.address.field;
        let old = before.fields(target).unwrap_or_default().into_iter().find(|field| field.name == *name);
        let new_key = users::new_key(key, [before, after]).unwrap_or_else(|| key.clone());
        let (Some(old), Some(new)) = (old, after.value(&new_key.clone().into(), name)) else { return };
        if old.value == new {
            return;
        }
        // After a second change, the users still have the value from before the first.
        let earlier = offer.take_if(|earlier| earlier.key == *key && earlier.old.name == *name);
        let old = earlier.map_or(old, |earlier| earlier.old);
        if old.value == new || is_owned(after, &old) {
            return;
        }
        let users = (after.clone(), users_of(after, &old));
        let edit = Edit::of_field(key.clone(), name, new.clone());
        let own = Self { key: new_key, old, new, edit, title: change.title(), users, has_been_shown: false };
        if !(own.users.1.is_empty() && own.lines(world).is_empty()) {
            *offer = Some(own);
        }
    }

    /// Returns whether the offer still stands. It ends when it is answered, mended or undone.
    pub fn show(&mut self, ui: &mut Ui, panel: &mut PanelContext, width: f32) -> bool {
        let (Some(editor), Some(world)) = (panel.editor(), panel.world()) else { return false };
        let records = editor.history.records();
        if self.users.0 != *records {
            let value = records.value(&self.key.clone().into(), &self.old.name);
            if value.as_ref() != Some(&self.new) || is_owned(records, &self.old) {
                return false;
            }
            self.users = (records.clone(), users_of(records, &self.old));
        }
        let lines = self.lines(world);
        let mut stands = !(lines.is_empty() && self.users.1.is_empty());
        if stands {
            let frame = Frame::new().fill(theme::INSET).stroke((1.0, theme::WARNING.gamma_multiply(0.6)));
            let frame = frame.corner_radius(4).inner_margin(6);
            let card = frame.show(ui, |ui| {
                ui.set_width(width - frame.total_margin().sum().x);
                stands = self.contents(ui, panel, world, &lines);
            });
            if !std::mem::replace(&mut self.has_been_shown, true) {
                card.response.scroll_to_me(Some(egui::Align::Min));
            }
        }
        stands
    }

    fn contents(&self, ui: &mut Ui, panel: &mut PanelContext, world: &World, lines: &[Relation]) -> bool {
        let [old, new] = [&self.old.value, &self.new].map(|value| printable(&text_of(value)));
        let users = &self.users.1;
        let noun = if self.new.as_text().is_some() { "name" } else { "id" };
        let owner = if self.key.kind == ThingKind::Other { "record" } else { self.key.kind.name() };
        ui.label(format!("The {owner}'s {noun} changed from {old} to {new}."));
        if !users.is_empty() {
            ui.label(format!("The old {noun} is still used by:"));
            for user in users.iter().take(MOST_LISTED) {
                widgets::hint(ui, printable(&describe(world, user)));
            }
            widgets::rest_of(ui, users.len(), MOST_LISTED);
            if ui.button(format!("Change them to {new}")).clicked() {
                self.follow(panel);
            }
        }
        let own_scripts = self.in_own_scripts(panel);
        if !own_scripts.is_empty() && ui.button("Change it in the mod's scripts").clicked() {
            panel.ask(EditRequest::commit(format!("Rename {old} in the scripts"), own_scripts));
        }
        if !lines.is_empty() {
            ui.label(format!("Change the old {noun} yourself in {}:", counted(lines.len(), "script line")));
            for line in lines.iter().take(MOST_LISTED) {
                panel.link(ui, line);
            }
            widgets::rest_of(ui, lines.len(), MOST_LISTED);
        }
        !ui.button("Leave them").clicked()
    }

    /// The edits that give the new name to the scripts that the mod has written.
    fn in_own_scripts(&self, panel: &PanelContext) -> Vec<Edit> {
        let records = panel.editor().and_then(|editor| editor.history.records().oni());
        let (Some(records), Some(old), Some(new)) = (records, self.old.value.as_text(), self.new.as_text()) else {
            return Vec::new();
        };
        let renamed = records.scripts.iter().filter_map(|(name, text)| {
            Some(Edit::Script { name: name.clone(), text: script_text::with_renamed(text, old, new)? })
        });
        renamed.collect()
    }

    /// The change of the id is taken back and made again with its users, so that one undo restores them all.
    fn follow(&self, panel: &mut PanelContext) {
        let (Some(editor), &Value::Integer(id)) = (panel.editor(), &self.new) else { return };
        let done = editor.history.done();
        let is_last = done.last().is_some_and(|step| matches!(&step.entries[..], [entry] if entry.edit == self.edit));
        let mut edits: Vec<Edit> = self.users.1.iter().filter_map(|user| user.following(id)).collect();
        if is_last && editor.history.try_out(edits.clone()).is_ok() {
            panel.ask(EditRequest::GoTo(done.len() - 1));
            edits.insert(0, self.edit.clone());
        }
        panel.ask(EditRequest::commit(format!("{} and its users", self.title), edits));
        if panel.workbench.selected_keys() == [self.key.clone()] {
            panel.ask(EditRequest::Reselect(self.key.clone()));
        }
    }

    fn lines(&self, world: &World) -> Vec<Relation> {
        world.scripts().map(|program| mentions::lines(program, self.key.kind, &self.old)).unwrap_or_default()
    }
}

/// Whether a record has this field's value as its id. Whatever names the id then means that record.
fn is_owned(records: &Records, field: &Field) -> bool {
    let Some(Reference::OwnId(space)) = field.refers_to else { return false };
    records.ids(space).into_iter().any(|(_, id)| field.value == id.into())
}

fn users_of(records: &Records, field: &Field) -> Vec<User> {
    match (field.refers_to, &field.value) {
        (Some(Reference::OwnId(space)), &Value::Integer(id)) => users::of(records, space, id),
        _ => Vec::new(),
    }
}

/// Words such as `path beat, steps 1, 3`.
fn describe(world: &World, User { key, field, operands }: &User) -> String {
    let name = lists::full_name(world, key);
    let FieldKind::Entries(kinds) = &field.kind else { return format!("{name}, {}", field.name) };
    let plural = if operands.len() == 1 { "" } else { "s" };
    format!("{name}, {}{plural} {}", kinds.tag, abridged(operands.iter().map(|(index, _)| index + 1), 6))
}
