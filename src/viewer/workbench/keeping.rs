//! The user's own work: the camera path, bookmarks and keys. Every edit can be undone, and is kept when
//! the window closes.

use std::cmp::Ordering;

use anyhow::Result;

use super::Workbench;
use crate::support::text::counted;
use crate::support::text::numbered;
use crate::view::path::CameraPath;
use crate::viewer::actions::{self, ACTIONS, Action};
use crate::viewer::chord::Chord;
use crate::viewer::notices::{ErrorSource, NoticeLevel};
use crate::viewer::path_editor::CameraPathEditor;
use crate::viewer::request::{PathEdit, PathRequest};
use crate::viewer::settings::{Bookmark, LevelMemory};
use crate::viewer::store::Edit;
use crate::viewer::undo::{Restore, UndoDirection, UndoStep};

impl Workbench {
    pub(super) fn level_name(&self) -> Option<&str> {
        self.level.document.as_ref().map(|document| document.key.name.as_str())
    }

    fn shown_name(&self) -> &str {
        self.level.document.as_ref().map_or("", |document| &document.entry.name)
    }

    pub fn memory(&self) -> Option<&LevelMemory> {
        self.store.settings().levels.get(self.level_name()?)
    }

    pub fn bookmarks(&self) -> impl Iterator<Item = Bookmark<'_>> {
        self.level.document.iter().flat_map(|document| self.store.settings().bookmarks(&document.key))
    }

    /// Brings the settings and the address up to date.
    pub fn save(&mut self) {
        if let Some(document) = &self.level.document {
            let view = self.view_to_keep(&self.level.controller.in_first_person(&self.level.view, document.world()));
            self.show_address(&view);
            let next_time = self.level.controller.without_play(&view);
            self.store.edit(Edit::last_view(&document.key.name, &next_time.to_string()));
        }
        self.keep_path();
    }

    /// Reads what other windows have stored in the settings, and makes sure that this window's path and edits are stored.
    pub(super) fn keep_path(&mut self) {
        self.store_path();
        let memory = self.level.document.as_ref().and_then(|open| self.store.settings().levels.get(&open.key.name));
        self.level.path_editor.notice_loss(|name| memory.is_some_and(|memory| memory.unsaved_paths.contains_key(name)));
        if self.level.path_editor.is_ahead_of_the_settings() {
            self.store_path();
        }
        self.store_edits();
        if let Some(kept) = &mut self.keeper.open {
            kept.read_others();
        }
    }

    fn store_path(&mut self) {
        if let Some(document) = &self.level.document {
            for edit in self.level.path_editor.edits_to_keep(&document.key.name) {
                self.store.edit(edit);
            }
        }
        let was_failing = self.store.is_failing();
        match self.store.synchronise() {
            Err(error) if !was_failing => self.notices.post_error(ErrorSource::Settings, &error),
            Ok(()) if was_failing => {
                self.notices.end_error(ErrorSource::Settings);
                self.notices.post(NoticeLevel::Info, "The settings are saved again");
            }
            _ => return,
        }
        self.ui.request_repaint();
    }

    pub fn has_work_at_stake(&self) -> bool {
        self.store.holds_unsaved_work()
            || self.level.path_editor.is_ahead_of_the_settings()
            || self.keeper.holds_unstored_edits()
            || self.window_tools.is_exporting()
    }

    /// Asks the window to close. If work would be lost, it warns instead, and a second try while the
    /// warning shows quits.
    pub(super) fn quit(&mut self) {
        self.save();
        let losses = [
            (self.window_tools.is_exporting(), "An export or a film is still running. "),
            (self.store.holds_unsaved_work(), "Your camera path, bookmarks or keys could not be saved. "),
            (self.keeper.holds_unstored_edits(), "Your edits could not be kept. "),
        ];
        let losses: String = losses.into_iter().filter_map(|(holds, words)| holds.then_some(words)).collect();
        let question = format!("{losses}Close the window again to quit anyway.");
        self.wants_to_quit =
            !self.has_work_at_stake() || self.notices.shown.iter().any(|notice| notice.text == question);
        if !self.wants_to_quit {
            self.notices.post(NoticeLevel::Warning, question);
        }
    }

    pub fn can_retrace(&self, direction: UndoDirection) -> bool {
        if self.retraces_the_level(direction) {
            return self.step_to_retrace(direction).is_some();
        }
        self.history.has(direction, self.level_name())
    }

    pub(super) fn retrace(&mut self, direction: UndoDirection) {
        self.save();
        let level = self.level.document.as_ref().map(|document| document.key.name.as_str());
        let title = self.history.go(direction, level, |restore| match restore {
            Restore::Settings(edits) => Restore::Settings(self.store.exchange(edits)),
            Restore::Path { level, path } => Restore::Path { level, path: self.level.path_editor.exchange(path) },
            Restore::Editor { level, path_editor } => {
                Restore::Editor { level, path_editor: self.level.path_editor.give_way_to(*path_editor).into() }
            }
        });
        let words = match (direction, title) {
            (UndoDirection::Undo, Some(title)) => format!("Undid {title}"),
            (UndoDirection::Redo, Some(title)) => format!("Redid {title}"),
            (UndoDirection::Undo, None) => "There is no edit to undo".into(),
            (UndoDirection::Redo, None) => "There is no edit to redo".into(),
        };
        self.notices.post(NoticeLevel::Info, words);
        self.save();
    }

    fn edit_settings(&mut self, title: String, edits: Vec<Edit>) {
        self.history.record(UndoStep { title, restores: Restore::Settings(self.store.exchange(edits)) });
        self.save();
    }

    /// Bookmarks the current view. If the name is taken, a number is added to it.
    pub(super) fn add_bookmark(&mut self, wanted: String) {
        // Another window may have taken the name meanwhile.
        self.save();
        let Some(level) = self.level_name() else { return };
        let Some(name) = numbered(&wanted, ' ').find(|name| self.bookmarks().all(|taken| taken.name != name)) else {
            return;
        };
        let edit = Edit::bookmark(level, &name, Some(&self.view_to_keep(&self.level.view).to_string()));
        if name != wanted {
            self.notices.post(
                NoticeLevel::Info,
                format!("There is a bookmark \"{wanted}\" already, so this one is \"{name}\""),
            );
        }
        self.edit_settings(format!("adding the bookmark \"{name}\" to {}", self.shown_name()), vec![edit]);
    }

    pub(super) fn remove_bookmark(&mut self, level: &str, name: &str) {
        self.edit_settings(
            format!("removing the bookmark \"{name}\" from {}", self.shown_name()),
            vec![Edit::bookmark(level, name, None)],
        );
    }

    /// Binds a chord to an action. Any clashing action that had the chord loses it.
    pub(super) fn bind(&mut self, name: &str, chord: Option<Chord>) {
        let action = actions::named(name);
        let holds_it = |other: &&Action| {
            action.clashes_with(other) && chord.is_some() && other.chord(self.store.settings()) == chord
        };
        let mut edits = vec![Edit::key(action, chord)];
        for loser in ACTIONS.iter().filter(holds_it) {
            edits.push(Edit::key(loser, None));
            self.notices.post(NoticeLevel::Warning, format!("\"{}\" had that key, and now has none", loser.label));
        }
        self.edit_settings(format!("changing the key of \"{}\"", action.label), edits);
    }

    pub(super) fn restore_keys(&mut self) {
        let edits = self.store.settings().keys.keys().map(|action| Edit::usual_key(action)).collect();
        self.edit_settings("restoring the usual keys".into(), edits);
    }

    fn path_step(&self, title: String, path: CameraPath) -> UndoStep {
        UndoStep { title, restores: Restore::Path { level: self.level_name().unwrap_or_default().into(), path } }
    }

    fn change_path(&mut self, title: &str, path_editor: CameraPathEditor) {
        self.save();
        let path_editor = self.level.path_editor.give_way_to(path_editor).into();
        let level = self.level_name().unwrap_or_default().into();
        self.history.record(UndoStep { title: title.into(), restores: Restore::Editor { level, path_editor } });
    }

    fn edit_path(&mut self, edit: PathEdit) -> Result<()> {
        let Some(document) = &self.level.document else { return Ok(()) };
        // A new recording is of the user's own simulation, so that has to be the one in the picture.
        if edit == PathEdit::ToggleRecording {
            self.level.controller.stop_showing_recording();
            self.level.controller.return_fov(&mut self.level.view);
        }
        self.level.path_editor.edit(edit, &self.level.view, document.world(), &document.simulation)
    }

    /// Posts a notice after an edit whose outcome may come as a surprise.
    fn explain(&mut self, edit: PathEdit) {
        let keyframes = self.level.path_editor.path().keyframes();
        let words = match edit {
            PathEdit::AddKeyframe if !self.level.path_editor.is_recording() => {
                &format!("The path has {}, in the Places tab.", counted(keyframes.len(), "keyframe"))
            }
            PathEdit::Clear => "The path is cleared. Undo brings it back.",
            PathEdit::Retime { index, tick } => match keyframes.get(index).map(|keyframe| keyframe.tick.cmp(&tick)) {
                Some(Ordering::Greater) => "A keyframe must come after the one before it.",
                Some(Ordering::Less) => "A path may last an hour.",
                _ => return,
            },
            _ => return,
        };
        self.notices.post(NoticeLevel::Info, words);
    }

    pub(super) fn apply_to_path(&mut self, request: PathRequest) -> Result<()> {
        match request {
            PathRequest::Edit(edit) => {
                let before = self.level.path_editor.path().clone();
                self.edit_path(edit)?;
                if before != *self.level.path_editor.path() {
                    self.history.record(self.path_step(edit.title(), before));
                }
                self.explain(edit);
            }
            PathRequest::Open(file) => self.level.path_editor.start_opening(file, &self.ui),
            PathRequest::Save(file) => {
                let written = self.level.path_editor.save(file.clone())?;
                let is_renamed = written.file_stem() != file.file_stem() && written.file_stem() != file.file_name();
                let reason = if is_renamed { ", since that name is taken" } else { "" };
                self.notices.post(NoticeLevel::Info, format!("Saved as {}{reason}", written.display()));
            }
            PathRequest::Resume(name) => {
                if let Some(text) = self.memory().and_then(|memory| memory.unsaved_paths.get(&name)) {
                    self.change_path("taking up another path", CameraPathEditor::resumed(&name, text)?);
                }
            }
        }
        self.save();
        Ok(())
    }

    pub(super) fn take_opened_path(&mut self) -> Result<()> {
        if let Some(opened) = self.level.path_editor.take_opened().transpose()? {
            self.change_path("opening a path", CameraPathEditor::from_file(opened));
            self.notices.post(NoticeLevel::Info, "The camera path is open, in the Places tab");
        }
        Ok(())
    }

    /// Returns the path editor for a level that is opening: the one that this window had there, or else one with the
    /// longest unsaved path in the settings. The closing level's editor is put aside until that level is opened again.
    pub(super) fn take_path_editor(&mut self, level: &str) -> CameraPathEditor {
        let closing = self.level_name().map(str::to_owned);
        if closing.as_deref() == Some(level) {
            return std::mem::take(&mut self.level.path_editor);
        }
        if let Some(closing) = closing {
            self.shelved_paths.insert(closing, self.level.path_editor.give_way_to(CameraPathEditor::default()));
        }
        if let Some(own) = self.shelved_paths.remove(level) {
            return own;
        }
        let stored = self.store.settings().levels.get(level).into_iter().flat_map(|memory| &memory.unsaved_paths);
        let longest = stored.max_by_key(|(_, text)| text.len());
        let resumed = longest.and_then(|(name, text)| self.notices.accept(CameraPathEditor::resumed(name, text)));
        if resumed.is_some() {
            self.notices.post(NoticeLevel::Info, "Your unsaved camera path is back, in the Places tab");
        }
        resumed.unwrap_or_default()
    }
}
