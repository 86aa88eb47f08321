//! Saves, opens and discards the open level's edits as a whole.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::Workbench;
use crate::edit::file::EditsFile;
use crate::export::SaveMod;
use crate::import::{LoadOptions, Purpose};
use crate::support::paths::{has_extension, name_of};
use crate::support::text::counted;
use crate::viewer::notices::NoticeLevel;
use crate::viewer::request::KeepRequest;
use crate::viewer::store::Edit;
use crate::viewer::task::{ModTask, Task};
use crate::viewer::tools::{ModOrder, place_of};

const NOTHING_TO_EDIT: &str = "this kind of file has nothing to edit";

impl Workbench {
    pub(super) fn apply_to_kept(&mut self, request: KeepRequest) -> Result<()> {
        let (kept, editor) = self.keeper.open.as_mut().zip(self.level.editor.as_mut()).context(NOTHING_TO_EDIT)?;
        let history = &mut editor.history;
        let mut set_aside_before = history.set_aside().len();
        let starts_afresh = matches!(request, KeepRequest::DiscardAll | KeepRequest::SwitchTo(_));
        match request {
            KeepRequest::SaveMod(save) => return self.start_saving_mod(save),
            KeepRequest::SaveFile(file) => return self.save_edits_file(file),
            KeepRequest::OpenFile(file) => self.start_opening_toml(file, false),
            KeepRequest::DiscardSetAside(one) => {
                kept.discard_set_aside(history, |index| one.is_none_or(|meant| meant == index));
            }
            KeepRequest::DiscardAll => {
                ensure!(!history.entries().is_empty(), "there are no edits to discard");
                kept.discard_all(history);
                self.notices.post(NoticeLevel::Info, "All edits are discarded. The Edit tab can bring them back.");
            }
            KeepRequest::BringBack => {
                kept.bring_back(history)?;
                set_aside_before = history.set_aside().len();
            }
            KeepRequest::SwitchTo(set) => {
                kept.switch_to(&set, history)?;
                set_aside_before = 0;
            }
            KeepRequest::Merge(set) => {
                let (count, scripts) = kept.merge(&set, history)?;
                for name in scripts {
                    let words = format!("Your {name} stays as it is. The other set still has its own.");
                    self.notices.post(NoticeLevel::Warning, words);
                }
                self.notices.post(NoticeLevel::Info, format!("Added {} to yours", counted(count, "edit")));
            }
            KeepRequest::DiscardOther(set) => kept.discard_other(&set)?,
        }
        if starts_afresh {
            self.forget_last_mod();
        }
        self.take_up_history(set_aside_before);
        Ok(())
    }

    /// Other edits make another mod, which must not replace the last one unasked.
    fn forget_last_mod(&mut self) {
        let has_one = self.memory().is_some_and(|memory| memory.last_mod.is_some());
        if let Some(edit) = self.level_name().filter(|_| has_one).map(|level| Edit::last_mod(level, None)) {
            self.store.edit(edit);
        }
    }

    /// Keeps and shows a history that has changed by more than a step.
    fn take_up_history(&mut self, set_aside_before: usize) {
        if let Some(editor) = &mut self.level.editor {
            editor.preview = None;
        }
        self.keep_edits();
        self.save();
        self.announce_set_aside(set_aside_before);
        self.show_edits();
    }

    fn save_edits_file(&mut self, mut file: PathBuf) -> Result<()> {
        if !has_extension(&file, "toml") {
            file.add_extension("toml");
        }
        let written = self.keeper.open.as_mut().context(NOTHING_TO_EDIT)?.save_as(&file)?;
        let reason = if name_of(&written) == name_of(&file) { "" } else { ", since that name is taken" };
        self.notices.post(NoticeLevel::Info, format!("Saved the edits as {}{reason}", written.display()));
        Ok(())
    }

    /// The mod gets the edits that are shown, and none of those that are set aside.
    fn start_saving_mod(&mut self, save: SaveMod) -> Result<()> {
        self.level.editor.as_mut().context(NOTHING_TO_EDIT)?.history.note_save();
        self.keep_edits();
        let (document, editor) =
            self.level.document.as_ref().zip(self.level.editor.as_ref()).context(NOTHING_TO_EDIT)?;
        let history = &editor.history;
        let edits = EditsFile { label: "your edits".into(), entries: history.applied().cloned().collect() };
        ensure!(!edits.entries.is_empty(), "there are no edits to save");
        let options = LoadOptions { edits, purpose: Purpose::Show, ..self.loader.options_for(&document.entry) };
        let task = ModTask { save: save.clone(), source: document.entry.source.clone(), options };
        let order = ModOrder {
            save,
            level: document.key.name.clone(),
            digest: self.keeper.open.as_ref().context(NOTHING_TO_EDIT)?.digest(),
            set_aside: history.set_aside().len(),
        };
        self.window_tools.save_mod(order, task)
    }

    pub(super) fn take_saved_mod(&mut self) -> Result<()> {
        let Some((order, outcome)) = self.window_tools.take_saved_mod() else { return Ok(()) };
        let mut saved = outcome.context("the mod was not saved")?;
        if order.set_aside > 0 {
            let edits = counted(order.set_aside, "edit");
            saved.notes.insert(0, format!("The mod leaves out {edits} that the files do not allow."));
        }
        if !saved.removed.is_empty() {
            let files = counted(saved.removed.len(), "file");
            saved.notes.push(format!("This save removed {files} that the mod no longer has."));
        }
        let files = counted(saved.written.len(), "file");
        self.notices.post(NoticeLevel::Info, format!("Saved the mod: {files} {}", place_of(&order.save)));
        if !saved.notes.is_empty() {
            self.notices.post(NoticeLevel::Warning, saved.notes.join(" "));
        }
        self.store.edit(Edit::exported_edits(&order.level, &order.digest));
        // The next window may be started in another folder.
        let folder = std::path::absolute(&order.save.folder).unwrap_or_default();
        self.store.edit(Edit::last_mod(&order.level, Some(&SaveMod { folder, ..order.save.clone() })));
        self.save();
        self.update_export_mark();
        if let Some(kept) = self.keeper.open.as_mut().filter(|kept| kept.folder.level == order.level) {
            kept.last_notes = saved.notes;
        }
        Ok(())
    }

    /// With `may_be_a_path`, a file that has no edits is opened as a camera path.
    pub(super) fn start_opening_toml(&mut self, file: PathBuf, may_be_a_path: bool) {
        let job = Task::ReadEdits { file: file.clone(), is_optional: may_be_a_path }.start(&self.ui);
        self.keeper.opening = Some((file, job));
    }

    pub(super) fn take_opened_edits(&mut self) -> Result<()> {
        let Some((path, job)) = self.keeper.opening.take_if(|(_, job)| job.is_finished()) else { return Ok(()) };
        match job.into_result()? {
            Some(file) => self.take_edits_file(&file)?,
            None => self.level.path_editor.start_opening(path, &self.ui),
        }
        Ok(())
    }

    fn take_edits_file(&mut self, file: &EditsFile) -> Result<()> {
        let open = self.keeper.open.as_mut().zip(self.level.editor.as_mut());
        let (kept, editor) = open.with_context(|| format!("{}: first open the level that it edits", file.label))?;
        editor.history = kept.take_file(file, editor.history.stored())?;
        kept.file.adopt();
        let words = format!("Opened {} from {}", counted(file.entries.len(), "edit"), file.label);
        self.notices.post(NoticeLevel::Info, words);
        self.forget_last_mod();
        self.take_up_history(0);
        self.announce_other_sets();
        Ok(())
    }
}
