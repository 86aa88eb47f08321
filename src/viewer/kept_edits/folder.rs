//! The place where the edits of one level are kept. It has an edits file for each set of them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::text::digest;
use crate::edit::{self, Entry, Records};
use crate::support::order::Order;
use crate::support::paths::{has_extension, name_of};
use crate::support::text::printable;
use crate::viewer::platform;
use crate::viewer::settings::LevelKey;

/// A folder's name starts with this many letters of the level's, so that people can find it.
const LONGEST_NAME: usize = 40;

#[derive(Clone, PartialEq)]
pub struct EditsFolder {
    /// `None` in a window that has no settings file.
    path: Option<PathBuf>,
    /// The level's name in the settings.
    pub level: String,
    /// A digest of the level's records, where its name could also be that of other files.
    build: Option<String>,
}

/// One file of the folder, as it was read.
pub struct EditSet {
    pub path: PathBuf,
    pub text: String,
    /// The edits, or why they cannot be read.
    pub entries: Result<Vec<Entry>, String>,
}

impl EditsFolder {
    pub fn new(root: Option<&Path>, key: &LevelKey) -> Self {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let name = name_of(key.name.as_ref()).replace(|letter| !is_plain(letter), "-");
        let name = format!("{name:.LONGEST_NAME$}-{:08x}", crc32fast::hash(key.name.as_bytes()));
        Self { path: root.map(|root| root.join(name)), level: key.name.clone(), build: None }
    }

    /// A browser knows only a file's name. There, the records tell two files of one name apart.
    pub fn for_records(root: Option<&Path>, key: &LevelKey, stored: &Records) -> Self {
        Self { build: key.dropped_as.is_some().then(|| digest(stored)), ..Self::new(root, key) }
    }

    /// Takes the changed files of the open level for the same level.
    pub fn follow(&mut self, stored: &Records) {
        if let Some(build) = &mut self.build {
            *build = digest(stored);
        }
    }

    /// The comment that a kept file starts with.
    pub fn heading(&self) -> String {
        let build = self.build.as_ref().map(|build| format!(", build {build}")).unwrap_or_default();
        format!("# gunkview keeps these edits of {}{build}\n", printable(&self.level))
    }

    /// Whether a set is known to have been made on this level, and not only on one of its name.
    pub fn is_home_of(&self, set: &EditSet) -> bool {
        self.build.is_none() || set.text.starts_with(&self.heading())
    }

    /// Stores a set under a name that no other has.
    pub fn add(&self, text: &str) -> Result<PathBuf> {
        let folder = self.path.as_ref().context("there is no folder for the settings")?;
        platform::storage::create(&folder.join("edits.toml"), text)
    }

    fn discarded(&self) -> Option<PathBuf> {
        Some(self.path.as_ref()?.join("discarded.txt"))
    }

    /// Keeps what was discarded last for a later window. It may fail, since discarding is how a full store is emptied.
    pub fn keep_discarded(&self, text: &str) {
        _ = self.discarded().map(|path| platform::storage::replace(&path, text));
    }

    pub fn last_discarded(&self) -> Option<Vec<Entry>> {
        parse(&platform::storage::read(&self.discarded()?).ok()?).ok()
    }

    pub fn forget_discarded(&self) {
        _ = self.discarded().map(|path| platform::storage::remove(&path));
    }

    /// Reads every set but `skipped`. Those of `known` that have not changed are not parsed again.
    pub fn read(&self, skipped: Option<&Path>, mut known: Vec<EditSet>) -> Vec<EditSet> {
        let mut paths = self.path.as_deref().map(platform::storage::list).unwrap_or_default();
        paths.retain(|path| has_extension(path, "toml") && Some(&**path) != skipped);
        paths.order_by_key(|path| (path.as_os_str().len(), path.clone()));
        let read = |path: PathBuf| {
            let bytes = platform::storage::read(&path);
            let text = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default()).into_owned();
            let unchanged = known.iter().position(|set| set.path == path && set.text == text);
            unchanged.map(|index| known.swap_remove(index)).unwrap_or_else(|| {
                let entries = bytes.and_then(|bytes| parse(&bytes)).map_err(|error| format!("{error:#}"));
                EditSet { path, text, entries }
            })
        };
        paths.into_iter().map(read).collect()
    }

    /// The index of the set to open the level with: the one that is named, or else the first. If the named one is
    /// gone, its edits were all undone or discarded, and no older set takes its place unasked.
    pub fn choose(&self, sets: &[EditSet], wanted: Option<&str>) -> Option<usize> {
        if wanted.is_some_and(|wanted| sets.iter().all(|set| name_of(&set.path) != wanted)) {
            return None;
        }
        let usable = sets.iter().enumerate().filter(|(_, set)| set.entries.is_ok() && self.is_home_of(set));
        usable.min_by_key(|(_, set)| Some(&*name_of(&set.path)) != wanted).map(|(index, _)| index)
    }
}

/// Reads entries without their lines, which would tell equal edits apart.
pub fn parse(bytes: &[u8]) -> Result<Vec<Entry>> {
    Ok(edit::file::parse(bytes)?.iter().map(without_line).collect())
}

pub fn without_line(entry: &Entry) -> Entry {
    Entry { line: None, ..entry.clone() }
}
