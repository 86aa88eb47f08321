//! Carries out what the user asks of the level's editor.

use super::Workbench;
use crate::edit::Edit;
use crate::formats::fields::Refusal;
use crate::scene::{Item, ThingKey};
use crate::support::order::Order;
use crate::support::text::counted;
use crate::viewer::editor::arranging::{self, Floors};
use crate::viewer::editor::{EditTool, LevelEditor};
use crate::viewer::measure::MeasureTool;
use crate::viewer::notices::NoticeLevel;
use crate::viewer::request::EditRequest;
use crate::viewer::settings::{Tab, WindowLayout};
use crate::viewer::undo::UndoDirection;

impl Workbench {
    /// The level's editor, while Edit mode is on.
    pub fn editor(&self) -> Option<&LevelEditor> {
        self.level.editor.as_ref().filter(|editor| editor.is_on)
    }

    /// The keys of the selected things.
    pub fn selected_keys(&self) -> Vec<ThingKey> {
        let Some(world) = self.world() else { return Vec::new() };
        let key = |item: &Item| if let Item::Thing(id) = *item { Some(world.key_of(id).clone()) } else { None };
        self.level.selection.items.iter().filter_map(key).collect()
    }

    pub(super) fn edit(&mut self, request: EditRequest) {
        let Some(editor) = &mut self.level.editor else { return };
        match request {
            EditRequest::ToggleMode => self.toggle_edit_mode(),
            _ if !editor.is_on => self.notices.post(NoticeLevel::Info, "Switch Edit mode on first"),
            EditRequest::UseTool(tool) => {
                editor.tool = tool;
                editor.preview = None;
                self.level.measure_tool = MeasureTool::default();
            }
            EditRequest::SetSnapping(snapping) => editor.snapping = snapping,
            // A drag may pass through values that cannot be stored. It then keeps its last good one.
            EditRequest::Preview(edits) => {
                if let Ok((records, _)) = editor.history.try_out(edits) {
                    editor.preview = Some(records);
                }
            }
            EditRequest::CancelPreview => editor.preview = None,
            EditRequest::Commit { title, edits } => self.commit(title, edits),
            EditRequest::Reselect(key) => editor.to_select = vec![key],
            EditRequest::Duplicate => self.duplicate_selection(),
            EditRequest::Delete => self.delete_selection(),
            EditRequest::GoTo(steps) => {
                editor.preview = None;
                editor.history.go_to(steps);
                self.history.give_way();
                self.keep_edits();
            }
        }
        self.show_edits();
    }

    fn toggle_edit_mode(&mut self) {
        let Some(editor) = &mut self.level.editor else { return };
        editor.is_on ^= true;
        self.history.give_way();
        editor.tool = EditTool::default();
        editor.preview = None;
        if editor.is_on {
            self.level.measure_tool = MeasureTool::default();
            self.store.set_layout(&WindowLayout { tab: Tab::Edit, shows_tab: true, ..self.store.settings().layout });
        }
    }

    fn commit(&mut self, title: String, edits: Vec<Edit>) {
        let Some(editor) = &mut self.level.editor else { return };
        editor.preview = None;
        self.history.give_way();
        match editor.history.commit(title, edits) {
            Ok(made) => editor.to_select = made,
            Err(Refusal(why)) => self.notices.post(NoticeLevel::Warning, format!("Nothing was changed: {why}")),
        }
        self.keep_edits();
    }

    /// Words for the selected things in a step's title.
    pub fn selection_title(&self) -> String {
        let keys = self.selected_keys();
        let label = |key| self.world().and_then(|world| Some(world[world.find(key)?].label.clone()));
        keys.first().filter(|_| keys.len() == 1).and_then(label).unwrap_or_else(|| counted(keys.len(), "thing"))
    }

    fn duplicate_selection(&mut self) {
        let (Some(editor), Some(world), Some(simulation)) = (self.editor(), self.world(), self.simulation()) else {
            return;
        };
        let keys = self.selected_keys();
        if keys.is_empty() {
            return self.notices.post(NoticeLevel::Info, "Select a thing to duplicate");
        }
        let floors = Floors::new(world, simulation.state());
        let right = self.level.view.camera.orientation().x_axis;
        match arranging::duplicate(editor.history.records(), world, &floors, &keys, right) {
            Ok(copies) => self.commit(format!("Duplicate {}", self.selection_title()), copies),
            Err(Refusal(why)) => self.notices.post(NoticeLevel::Warning, format!("Nothing was changed: {why}")),
        }
    }

    fn delete_selection(&mut self) {
        let mut keys = self.selected_keys();
        if keys.is_empty() && !self.level.selection.is_empty() {
            return self.notices.post(NoticeLevel::Info, "Only things can be deleted. A quad can be made invisible.");
        }
        // Things that share a number are told apart by their order, so the last goes first.
        keys.order_by(|a, b| b.cmp(a));
        self.commit(format!("Delete {}", self.selection_title()), keys.into_iter().map(Edit::Delete).collect());
    }

    /// In Edit mode, undo and redo are the level's, unless the path, a bookmark or a key has changed since.
    pub(super) fn retraces_the_level(&self, direction: UndoDirection) -> bool {
        self.editor().is_some() && !self.history.comes_first(direction)
    }

    /// The step of the level's history that an undo or a redo would take.
    pub(super) fn step_to_retrace(&self, direction: UndoDirection) -> Option<(&str, usize)> {
        let history = &self.editor()?.history;
        let done = history.done().len();
        match direction {
            UndoDirection::Undo => history.done().last().map(|step| (step.title.as_str(), done - 1)),
            UndoDirection::Redo => history.undone().next().map(|step| (step.title.as_str(), done + 1)),
        }
    }

    pub(super) fn retrace_edit(&mut self, direction: UndoDirection) {
        let Some((title, steps)) = self.step_to_retrace(direction) else {
            let verb = if direction == UndoDirection::Undo { "undo" } else { "redo" };
            return self.notices.post(NoticeLevel::Info, format!("There is no edit of the level to {verb}"));
        };
        let words = format!("{}: {title}", if direction == UndoDirection::Undo { "Undone" } else { "Redone" });
        let before = self.editor().map(|editor| editor.history.records().clone());
        self.edit(EditRequest::GoTo(steps));
        if self.editor().map(|editor| editor.history.records()) == before.as_ref() {
            let words = format!("{words}. Nothing changes while the level's files hold a mod that has this edit.");
            self.notices.post(NoticeLevel::Warning, words);
        } else {
            self.notices.post(NoticeLevel::Info, words);
        }
    }
}
