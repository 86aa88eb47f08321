//! The kept edits of one level: the set that is shown, the other sets, and what was discarded.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::file::KeptFile;
use super::folder::{EditSet, EditsFolder, parse, without_line};
use super::text::EditsWriter;
use crate::edit::file::{EditsFile, to_text};
use crate::edit::{Edit, Entry, History, Records};
use crate::files::Files;
use crate::support::staged::StagedFile;
use crate::viewer::platform::storage;

pub struct KeptEdits {
    pub folder: EditsFolder,
    pub file: KeptFile,
    /// The sets of other windows, and those that gave way to an edits file.
    pub others: Vec<EditSet>,
    /// The user's own file that the edits came from, or were last saved in.
    users_file: Option<UsersFile>,
    /// What this window's last save of a mod had to say.
    pub last_notes: Vec<String>,
    /// The latest is last.
    discarded: Vec<Discarded>,
    writer: EditsWriter,
}

struct UsersFile {
    path: PathBuf,
    /// What it had when it was read or written.
    entries: Vec<Entry>,
}

enum Discarded {
    Shown {
        entries: Vec<Entry>,
        /// The history that had them, and the edits that it was left with.
        before: Box<History>,
        rest: Vec<Entry>,
    },
    Other(EditSet),
    /// What an earlier window discarded last.
    Earlier(Vec<Entry>),
}

impl KeptEdits {
    /// Starts with the set of this name, or else with the level's first.
    pub fn open(folder: EditsFolder, wanted: Option<&str>, stored: &Records) -> (Self, History) {
        let mut kept = Self {
            others: folder.read(None, Vec::new()),
            discarded: Vec::from_iter(folder.last_discarded().map(Discarded::Earlier)),
            folder,
            file: KeptFile::default(),
            users_file: None,
            last_notes: Vec::new(),
            writer: EditsWriter::default(),
        };
        let set = kept.folder.choose(&kept.others, wanted).map(|index| kept.others.remove(index));
        let entries = set.as_ref().and_then(|set| set.entries.clone().ok()).unwrap_or_default();
        let history = kept.begin(set, entries, stored);
        (kept, history)
    }

    fn begin(&mut self, set: Option<EditSet>, entries: Vec<Entry>, stored: &Records) -> History {
        let history = History::new(stored.clone(), entries);
        self.file = KeptFile::new(set, self.text_of(&history));
        self.users_file = None;
        self.read_others();
        history
    }

    fn text_of(&mut self, history: &History) -> String {
        let text = self.writer.text_of(history);
        if text.is_empty() { text } else { self.folder.heading() + &text }
    }

    /// A few letters that differ when the edits do, whatever becomes of the level's files.
    pub fn digest(&self) -> String {
        let (_heading, text) = self.file.text().split_once('\n').unwrap_or_default();
        format!("{:08x}", crc32fast::hash(text.as_bytes()))
    }

    pub fn users_file(&self) -> Option<&Path> {
        self.users_file.as_ref().map(|file| &*file.path)
    }

    /// The user's file, unless someone else has changed it.
    fn intact_users_file(&self) -> Option<&Path> {
        let UsersFile { path, entries } = self.users_file.as_ref()?;
        storage::read(path).and_then(|bytes| parse(&bytes)).is_ok_and(|now| now == *entries).then_some(path)
    }

    /// Writes the edits for the user, and returns where. Only their own intact file is replaced.
    pub fn save_as(&mut self, file: &Path) -> Result<PathBuf> {
        // The heading says where the level is, which is nobody else's business.
        let (_heading, text) = self.file.text().split_once('\n').context("there are no edits to save")?;
        let entries = parse(text.as_bytes()).unwrap_or_default();
        let is_meant = |own: &&Path| Files::disk().canonical(own) == Files::disk().canonical(file);
        let path = match self.intact_users_file().filter(is_meant) {
            Some(_) => storage::replace(file, text).map(|()| file.to_owned())?,
            None => StagedFile::bytes(file, text.as_bytes())?.commit_under_free_name()?,
        };
        self.users_file = Some(UsersFile { path: path.clone(), entries });
        Ok(path)
    }

    /// Notes what is to be stored.
    pub fn follow(&mut self, history: &History) {
        let text = self.text_of(history);
        self.file.want(text);
    }

    pub fn read_others(&mut self) {
        if !self.file.is_behind() {
            self.others = self.folder.read(self.file.intact_path(), std::mem::take(&mut self.others));
        }
    }

    /// A file that gives the edits as they are, for `--edits`.
    pub fn path(&self) -> Option<&Path> {
        let unchanged = self.intact_users_file().filter(|_| !self.file.is_own());
        unchanged.or(self.file.intact_path())
    }

    fn require_stored(&mut self) -> Result<()> {
        self.file.store(&self.folder).context("the edits that are shown would be lost")
    }

    /// Shows the edits of a file. Those that were shown become one of the other sets.
    pub fn take_file(&mut self, file: &EditsFile, stored: &Records) -> Result<History> {
        self.require_stored()?;
        let entries = Vec::from_iter(file.entries.iter().map(without_line));
        let mut sets = self.folder.read(None, std::mem::take(&mut self.others)).into_iter();
        let twin = sets.find(|set| set.entries.as_ref() == Ok(&entries));
        let history = self.begin(twin, file.entries.clone(), stored);
        self.users_file = Some(UsersFile { path: file.label.clone().into(), entries });
        Ok(history)
    }

    /// Takes one of the other sets out of the list, as it is now.
    fn take_other(&mut self, path: &Path) -> Result<(EditSet, Vec<Entry>)> {
        self.require_stored()?;
        self.read_others();
        let index = self.others.iter().position(|set| set.path == path).context("those edits are no longer there")?;
        let entries = self.others[index].entries.clone().map_err(|why| anyhow!("{}: {why}", path.display()))?;
        Ok((self.others.remove(index), entries))
    }

    /// Shows another set. One that was made on other files is copied, so that those files keep it.
    pub fn switch_to(&mut self, path: &Path, history: &mut History) -> Result<()> {
        let (set, entries) = self.take_other(path)?;
        let own = self.folder.is_home_of(&set).then_some(set);
        *history = self.begin(own, entries, history.stored());
        self.file.adopt();
        Ok(())
    }

    /// Adds the edits of another set that the shown one lacks. Returns their number, and the names of the scripts that
    /// it left out because the shown set has written them too.
    pub fn merge(&mut self, path: &Path, history: &mut History) -> Result<(usize, Vec<String>)> {
        let (_, mut entries) = self.take_other(path)?;
        let own = parse(self.file.text().as_bytes()).unwrap_or_default();
        entries.retain(|entry| !own.contains(entry));
        let mut scripts = Vec::new();
        entries.retain(|entry| match &entry.edit {
            Edit::Script { name, .. } if history.records().oni().is_some_and(|own| own.script(name).is_some()) => {
                scripts.push(name.clone());
                false
            }
            _ => true,
        });
        let count = entries.len();
        append(history, entries);
        Ok((count, scripts))
    }

    pub fn discard_other(&mut self, path: &Path) -> Result<()> {
        let (set, _) = self.take_other(path)?;
        storage::remove(path)?;
        self.folder.keep_discarded(&set.text);
        self.discarded.push(Discarded::Other(set));
        Ok(())
    }

    /// Discards those of the edits that no longer apply whose places in their list pass a test.
    pub fn discard_set_aside(&mut self, history: &mut History, is_meant: impl Fn(usize) -> bool) {
        let before = history.clone();
        let indices = Vec::from_iter((0..before.set_aside().len()).filter(|&index| is_meant(index)));
        for &index in indices.iter().rev() {
            history.discard(index);
        }
        let entries = indices.iter().map(|&index| before.set_aside()[index].entry.clone()).collect();
        self.note_discarded(entries, before, history);
    }

    /// The steps stay in the history, where they can be redone.
    pub fn discard_all(&mut self, history: &mut History) {
        let before = history.clone();
        history.go_to(0);
        for index in (0..history.set_aside().len()).rev() {
            history.discard(index);
        }
        self.note_discarded(before.entries(), before, history);
    }

    fn note_discarded(&mut self, entries: Vec<Entry>, before: History, after: &History) {
        if !entries.is_empty() {
            self.folder.keep_discarded(&to_text(&entries));
            self.discarded.push(Discarded::Shown { entries, before: before.into(), rest: after.entries() });
        }
    }

    /// The number of edits that were discarded last.
    pub fn last_discarded(&self) -> Option<usize> {
        self.discarded.last().map(|discarded| match discarded {
            Discarded::Shown { entries, .. } | Discarded::Earlier(entries) => entries.len(),
            Discarded::Other(set) => set.entries.as_ref().map_or(0, Vec::len),
        })
    }

    pub fn bring_back(&mut self, history: &mut History) -> Result<()> {
        ensure!(!self.discarded.is_empty(), "no edits have been discarded");
        if let Some(Discarded::Other(set)) = self.discarded.last() {
            self.folder.add(&set.text)?;
        }
        self.folder.forget_discarded();
        let (mut entries, mut before, rest) = match self.discarded.pop() {
            Some(Discarded::Shown { entries, before, rest }) => (entries, before, rest),
            Some(Discarded::Earlier(entries)) if !history.entries().is_empty() => {
                // They may have been redone since, so they become a set of their own.
                return self.folder.add(&(self.folder.heading() + &to_text(&entries))).map(drop);
            }
            Some(Discarded::Earlier(entries)) => {
                append(history, entries);
                return Ok(());
            }
            Some(Discarded::Other(_)) | None => return Ok(()),
        };
        let now = history.entries();
        if now == rest {
            before.rebase(history.stored().clone());
            *history = *before;
        } else {
            // Some may have been redone.
            entries.retain(|entry| !now.contains(entry));
            append(history, entries);
        }
        Ok(())
    }
}

/// Makes kept edits after those of a history, each as a step. Any that do not apply are set aside.
fn append(history: &mut History, entries: Vec<Entry>) {
    if !entries.is_empty() {
        *history = History::new(history.stored().clone(), [history.entries(), entries].concat());
    }
}
