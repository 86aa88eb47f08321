//! Keeps the edits of every level as they are made, in edits files beside the settings.

mod file;
mod folder;
mod level;
mod text;

use std::path::PathBuf;

use anyhow::{Context, Result};

pub use self::folder::EditSet;
use self::folder::EditsFolder;
pub use self::level::KeptEdits;
use super::document::key_before_loading;
use super::settings::{LevelKey, Settings};
use crate::edit::file::EditsFile;
use crate::edit::{Entry, History, Records};
use crate::import::LevelEntry;
use crate::support::job::Job;

#[derive(Default)]
pub struct EditKeeper {
    /// The kept edits of the open level, if it has anything to edit.
    pub open: Option<KeptEdits>,
    /// Whether the open level's edits differ from those that were last saved as a mod.
    pub is_unexported: bool,
    /// Whether some edits could not be stored at the last try.
    pub is_failing: bool,
    /// A file that is being read. It gives nothing if it turns out not to be an edits file.
    pub opening: Option<(PathBuf, Job<Result<Option<EditsFile>>>)>,
    /// The folder that has a folder for each level. Without one, edits last until the window closes.
    root: Option<PathBuf>,
    /// The edits of `--edits`, until the level that they were given for has opened.
    given: Option<GivenEdits>,
    /// The other levels that have been open, each with its undo history.
    shelved: Vec<(KeptEdits, History)>,
}

pub struct GivenEdits {
    pub file: EditsFile,
    /// They are for the first of these that opens. There are several if the user has yet to choose one.
    pub levels: Vec<LevelEntry>,
}

/// Whether a mod would have anything in it.
pub fn changes_anything(history: &History) -> bool {
    // The steps come first, since comparing equal records takes longest.
    !history.done().is_empty() && history.records() != history.stored()
}

impl EditKeeper {
    pub fn new(settings: Option<PathBuf>, given: Option<GivenEdits>) -> Self {
        Self { root: settings.map(|file| file.with_file_name("edits")), given, ..Self::default() }
    }

    /// The edits that a level will open with, as far as that is known before it has loaded. Loading it with them
    /// spares a second load.
    pub fn expected(&self, entry: &LevelEntry, settings: &Settings) -> Vec<Entry> {
        if let Some(given) = self.given.as_ref().filter(|given| given.levels.contains(entry)) {
            return given.file.entries.clone();
        }
        let Some(key) = key_before_loading(entry) else { return Vec::new() };
        let folder = EditsFolder::new(self.root.as_deref(), &key);
        let mut sets = folder.read(None, Vec::new());
        let chosen = folder.choose(&sets, settings.last_edits(&key));
        chosen.and_then(|index| sets.swap_remove(index).entries.ok()).unwrap_or_default()
    }

    pub fn take_given(&mut self, entry: &LevelEntry) -> Option<EditsFile> {
        self.given.take_if(|given| given.levels.contains(entry)).map(|given| given.file)
    }

    /// Returns the history that this window had in a level, unless another has edited the level since. Otherwise it
    /// starts one from the kept edits.
    pub fn open_level(&mut self, key: &LevelKey, stored: &Records, settings: &Settings) -> History {
        let folder = EditsFolder::for_records(self.root.as_deref(), key, stored);
        let is_current = |(kept, _): &(KeptEdits, History)| kept.file.is_behind() || !kept.file.was_taken();
        let shelved = self.shelved.extract_if(.., |(kept, _)| kept.folder == folder).next().filter(is_current);
        let (kept, mut history) = shelved.unwrap_or_else(|| KeptEdits::open(folder, settings.last_edits(key), stored));
        history.rebase(stored.clone());
        self.open = Some(kept);
        history
    }

    pub fn close_level(&mut self, history: Option<History>) {
        let is_of_use = |(kept, history): &(KeptEdits, History)| {
            kept.file.is_own() || kept.last_discarded().is_some() || !history.entries().is_empty()
        };
        self.shelved.extend(self.open.take().zip(history).filter(is_of_use));
        self.opening = None;
        self.is_unexported = false;
    }

    fn all(&self) -> impl Iterator<Item = &KeptEdits> {
        self.open.iter().chain(self.shelved.iter().map(|(kept, _)| kept))
    }

    /// Whether the edits of any level would be lost with the window.
    pub fn holds_unstored_edits(&self) -> bool {
        self.all().any(|kept| kept.file.is_behind())
    }

    /// Stores the edits of each level that needs it. One failure does not keep the others from being tried.
    pub fn store(&mut self) -> Result<()> {
        let mut outcome = Ok(());
        let all = self.open.iter_mut().chain(self.shelved.iter_mut().map(|(kept, _)| kept));
        for KeptEdits { folder, file, .. } in all.filter(|_| self.root.is_some()) {
            let stored = file.store(folder).with_context(|| {
                format!("your edits of {} are not kept. Save the edits file, from the File menu", folder.level)
            });
            outcome = outcome.and(stored);
        }
        self.is_failing = outcome.is_err();
        outcome
    }
}
