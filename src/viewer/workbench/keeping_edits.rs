//! Keeps the edits of each level, so that none is lost when the window closes.

use std::sync::Arc;

use super::Workbench;
use crate::import::Workshop;
use crate::support::paths::name_of;
use crate::support::text::{counted, printable};
use crate::viewer::document::OpenDocument;
use crate::viewer::editor::LevelEditor;
use crate::viewer::kept_edits::{KeptEdits, changes_anything};
use crate::viewer::notices::{ErrorSource, NoticeLevel};
use crate::viewer::store::Edit;

impl Workbench {
    /// The editor for a level that is being opened. That of the level which closes is put aside.
    pub(super) fn editor_for(
        &mut self,
        document: &OpenDocument,
        workshop: Option<Arc<Workshop>>,
        closing: Option<LevelEditor>,
    ) -> Option<LevelEditor> {
        self.keeper.close_level(closing.map(|editor| editor.history));
        let given = self.keeper.take_given(&document.entry);
        let Some(workshop) = workshop else {
            if let Some(file) = given {
                let words = format!("This kind of file has nothing to edit, so {} is not used.", file.label);
                self.notices.post(NoticeLevel::Warning, words);
            }
            return None;
        };
        let mut history = self.keeper.open_level(&document.key, &workshop.stored, self.store.settings());
        let kept = self.keeper.open.as_mut()?;
        if let Some(file) = given {
            history = self.notices.accept(kept.take_file(&file, &workshop.stored)).unwrap_or(history);
        } else if history.applied().next().is_some() {
            self.notices.post(NoticeLevel::Info, "Your edits of this level are back. Edit mode lists them.");
        }
        self.announce_other_sets();
        Some(LevelEditor::new(workshop, history))
    }

    pub(super) fn announce_other_sets(&mut self) {
        let Some(kept) = &mut self.keeper.open else { return };
        kept.read_others();
        for set in &kept.others {
            if let Err(why) = &set.entries {
                let words = format!("The kept edits in {} cannot be read, and stay as they are", set.path.display());
                self.notices.post(NoticeLevel::Warning, format!("{words}: {why}"));
            }
        }
        let count = kept.others.iter().filter(|set| set.entries.is_ok()).count();
        if count > 0 {
            let words = format!("The Edit tab keeps {} of edits for this level.", counted(count, "other set"));
            self.notices.post(NoticeLevel::Info, words);
        }
    }

    pub(super) fn set_aside_count(&self) -> usize {
        self.level.editor.as_ref().map_or(0, |editor| editor.history.set_aside().len())
    }

    /// Warns if more edits are set aside than before.
    pub(super) fn announce_set_aside(&mut self, before: usize) {
        let count = self.set_aside_count();
        if count > before {
            let (verb, them) = if count == 1 { ("does", "it") } else { ("do", "them") };
            let edits = counted(count, "edit");
            let words = format!("{edits} {verb} not apply to the files as they are. The Edit tab keeps {them}.");
            self.notices.post(NoticeLevel::Warning, words);
        }
    }

    /// Stores the edits as a load has left them. `set_aside_before` is 0 for a level that has just been opened.
    pub(super) fn keep_edits_after_load(&mut self, set_aside_before: usize) {
        if let Some((kept, editor)) = self.keeper.open.as_mut().zip(self.level.editor.as_ref()) {
            kept.folder.follow(editor.history.stored());
        }
        self.keep_edits();
        self.announce_set_aside(set_aside_before);
    }

    /// Stores the edits after the history has changed.
    pub(super) fn keep_edits(&mut self) {
        let Some((kept, editor)) = self.keeper.open.as_mut().zip(self.level.editor.as_ref()) else { return };
        kept.follow(&editor.history);
        if kept.file.is_behind() {
            self.store_edits();
        }
        self.update_export_mark();
    }

    /// Makes the shown set the one that the level opens with.
    fn remember_shown_set(&mut self) {
        let Some((kept, document)) = self.keeper.open.as_ref().zip(self.level.document.as_ref()) else { return };
        let name = kept.file.path().map(name_of);
        if let Some(name) = name.filter(|name| self.store.settings().last_edits(&document.key) != Some(name)) {
            self.store.edit(Edit::last_edits(&document.key.name, &name));
            self.save();
        }
    }

    /// Stores all edits that are not stored yet, or that another window has replaced. A failure is tried again soon.
    pub(super) fn store_edits(&mut self) {
        let was_failing = self.keeper.is_failing;
        let has_changed = self.keeper.open.as_ref().is_some_and(|kept| kept.file.is_behind());
        match self.keeper.store() {
            Err(error) if !was_failing => self.notices.post_error(ErrorSource::Edits, &error),
            Ok(()) if was_failing => {
                self.notices.end_error(ErrorSource::Edits);
                self.notices.post(NoticeLevel::Info, "Your edits are kept again");
            }
            _ => {}
        }
        if has_changed {
            self.remember_shown_set();
        }
        if self.keeper.is_failing {
            self.store.save_soon();
        }
        if self.keeper.is_failing != was_failing {
            self.ui.request_repaint();
        }
    }

    pub(super) fn update_export_mark(&mut self) {
        let exported = self.memory().and_then(|memory| memory.exported_edits.as_ref());
        self.keeper.is_unexported = self.level.editor.as_ref().is_some_and(|LevelEditor { history, .. }| {
            changes_anything(history) && exported != self.keeper.open.as_ref().map(KeptEdits::digest).as_ref()
        });
    }

    /// The window's title. A star marks edits that are not exported.
    pub fn title(&self) -> String {
        let Some(document) = &self.level.document else { return "gunkview".into() };
        let mark = if self.keeper.is_unexported { "*" } else { "" };
        format!("{mark}{} - gunkview", printable(&document.entry.name))
    }
}
