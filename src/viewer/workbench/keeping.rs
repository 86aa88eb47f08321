//! The user's own work: the camera path, bookmarks and keys. Every edit can be undone, and none ends with the window.

use anyhow::Result;

use super::Workbench;
use crate::view::path::CameraPath;
use crate::viewer::actions::{self, ACTIONS, Action};
use crate::viewer::chord::Chord;
use crate::viewer::notices::Tone;
use crate::viewer::reel::Reel;
use crate::viewer::request::{self, PathEdit};
use crate::viewer::settings::{Bookmark, LevelMemory};
use crate::viewer::store::Edit;
use crate::viewer::undo::{Direction, Restore, Step};

impl Workbench {
    fn level_name(&self) -> Option<&str> {
        self.document.as_ref().map(|document| document.key.name.as_str())
    }

    pub fn memory(&self) -> Option<&LevelMemory> {
        self.store.settings().levels.get(self.level_name()?)
    }

    pub fn bookmarks(&self) -> impl Iterator<Item = Bookmark<'_>> {
        self.document.iter().flat_map(|document| self.store.settings().bookmarks(&document.key))
    }

    /// Brings the settings and the address up to date.
    pub fn save(&mut self) {
        if let Some(document) = &self.document {
            let view = self.still(&self.controller.in_first_person(&self.view, document.world()));
            self.show_address(&view);
            self.store.edit(Edit::last_view(&document.key.name, &view.to_string()));
            for edit in self.reel.edits_to_keep(&document.key.name) {
                self.store.edit(edit);
            }
        }
        let was_failing = self.store.is_failing();
        match self.store.synchronise() {
            Err(error) if !was_failing => self.notices.post(Tone::Error, format!("{error:#}")),
            Ok(()) if was_failing => self.notices.post(Tone::Info, "The settings are saved again"),
            _ => return,
        }
        self.ui.request_repaint();
    }

    pub fn has_work_at_stake(&self) -> bool {
        self.store.holds_unsaved_work() || self.reel.is_ahead_of_the_settings() || self.tools.is_exporting()
    }

    /// Where that would lose something, it takes a second try.
    pub(super) fn quit(&mut self) {
        self.save();
        let loss = match self.tools.is_exporting() {
            true => "An export is still running",
            false => "Your camera path, bookmarks or keys could not be saved",
        };
        let question = format!("{loss}. Close the window again to quit anyway.");
        self.wants_to_quit =
            !self.has_work_at_stake() || self.notices.shown.iter().any(|notice| notice.text == question);
        if !self.wants_to_quit {
            self.notices.post(Tone::Error, question);
        }
    }

    pub fn can_retrace(&self, direction: Direction) -> bool {
        self.history.has(direction, self.level_name())
    }

    pub(super) fn retrace(&mut self, direction: Direction) {
        let level = self.document.as_ref().map(|document| document.key.name.as_str());
        let title = self.history.go(direction, level, |restore| match restore {
            Restore::Settings(edits) => Restore::Settings(self.store.exchange(edits)),
            Restore::Path { level, path } => Restore::Path { level, path: self.reel.exchange(path) },
        });
        let words = match (direction, title) {
            (Direction::Undo, Some(title)) => format!("Undid {title}"),
            (Direction::Redo, Some(title)) => format!("Redid {title}"),
            (Direction::Undo, None) => "There is no edit to undo".into(),
            (Direction::Redo, None) => "There is no edit to redo".into(),
        };
        self.notices.post(Tone::Info, words);
        self.save();
    }

    fn edit_settings(&mut self, title: String, edits: Vec<Edit>) {
        self.history.record(Step { title, restores: Restore::Settings(self.store.exchange(edits)) });
        self.save();
    }

    /// A name that is taken gets a number.
    pub(super) fn add_bookmark(&mut self, wanted: String) {
        // Another window may have taken the name meanwhile.
        self.save();
        let Some(level) = self.level_name() else { return };
        let mut names = [wanted.clone()].into_iter().chain((2..).map(|number: u32| format!("{wanted} {number}")));
        let Some(name) = names.find(|name| self.bookmarks().all(|taken| taken.name != name)) else { return };
        let edit = Edit::bookmark(level, &name, Some(&self.still(&self.view).to_string()));
        if name != wanted {
            self.notices
                .post(Tone::Info, format!("There is a bookmark \"{wanted}\" already, so this one is \"{name}\""));
        }
        self.edit_settings(format!("adding the bookmark \"{name}\""), vec![edit]);
    }

    pub(super) fn remove_bookmark(&mut self, level: &str, name: &str) {
        self.edit_settings(format!("removing the bookmark \"{name}\""), vec![Edit::bookmark(level, name, None)]);
    }

    /// An action that had the chord loses it.
    pub(super) fn bind(&mut self, name: &str, chord: Option<Chord>) {
        let action = actions::named(name);
        let holds_it = |other: &&Action| {
            action.clashes_with(other) && chord.is_some() && other.chord(self.store.settings()) == chord
        };
        let mut edits = vec![Edit::key(action, chord)];
        for loser in ACTIONS.iter().filter(holds_it) {
            edits.push(Edit::key(loser, None));
            self.notices.post(Tone::Warning, format!("\"{}\" had that key, and now has none", loser.label));
        }
        self.edit_settings(format!("changing the key of \"{}\"", action.label), edits);
    }

    pub(super) fn restore_keys(&mut self) {
        let edits = self.store.settings().keys.keys().map(|action| Edit::usual_key(action)).collect();
        self.edit_settings("restoring the usual keys".into(), edits);
    }

    fn path_step(&self, title: String, path: CameraPath) -> Step {
        Step { title, restores: Restore::Path { level: self.level_name().unwrap_or_default().into(), path } }
    }

    pub(super) fn apply_to_path(&mut self, request: request::Reel) -> Result<()> {
        match request {
            request::Reel::Edit(edit @ PathEdit::Retime { .. }) => {
                let step = self.path_step(edit.title(), self.reel.path().clone());
                self.reel.edit(edit, self.view.camera)?;
                self.history.record_part(step, self.document.as_ref().map(|document| document.key.name.as_str()));
                // A drag asks at every frame.
                self.store.save_soon();
                return Ok(());
            }
            request::Reel::Edit(edit) => {
                let before = self.reel.path().clone();
                self.reel.edit(edit, self.view.camera)?;
                if before != *self.reel.path() {
                    self.history.record(self.path_step(edit.title(), before));
                }
            }
            request::Reel::Open(file) => self.reel.start_opening(file, &self.ui),
            request::Reel::Save(file) => {
                let written = self.reel.save(file)?;
                self.notices.post(Tone::Info, format!("Saved {}", written.display()));
            }
            request::Reel::Resume(name) => {
                self.save();
                let Some(text) = self.memory().and_then(|memory| memory.unsaved_paths.get(&name)).cloned() else {
                    return Ok(());
                };
                let before = self.reel.resume(&name, &text)?;
                self.history.record(self.path_step("taking up another path".into(), before));
            }
        }
        self.save();
        Ok(())
    }

    pub(super) fn advance_path(&mut self) -> Result<()> {
        if let Some(opened) = self.reel.take_opened().transpose()? {
            self.save();
            let before = self.reel.adopt(opened);
            self.history.record(self.path_step("opening a path".into(), before));
            self.save();
        }
        if self.reel.advance(self.view.camera, &self.ui)? {
            self.save();
        }
        Ok(())
    }

    /// Each level has a path of its own. That of the level before is in the settings by now.
    pub(super) fn take_up_path(&mut self) -> Result<()> {
        self.reel = Reel::default();
        let kept = self.memory().and_then(|memory| memory.unsaved_paths.iter().max_by_key(|(_, text)| text.len()));
        if let Some((name, text)) = kept.map(|(name, text)| (name.clone(), text.clone())) {
            self.reel.resume(&name, &text)?;
            self.notices.post(Tone::Info, "Your unsaved camera path is back, in the Places tab");
        }
        Ok(())
    }
}
