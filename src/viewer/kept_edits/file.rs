//! The file that keeps the edits which this window shows.
//!
//! It is replaced only while it still has the text that this window read or wrote. Once another window or an editor has
//! changed it, the edits go into a new file, and so nobody's are overwritten.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::folder::{EditSet, EditsFolder, parse};
use crate::viewer::platform::storage;

#[derive(Default)]
pub struct KeptFile {
    /// The file, and its text as it was last read or written.
    seen: Option<(PathBuf, String)>,
    /// The text that it should have. Without edits that is empty, and there should be no file.
    wanted: String,
    is_behind: bool,
    /// Whether this window has changed the edits, and so answers for them.
    is_own: bool,
}

impl KeptFile {
    /// Starts from edits that are safe already, in a kept set or in a file of the user's.
    pub fn new(set: Option<EditSet>, text: String) -> Self {
        Self { seen: set.map(|set| (set.path, set.text)), wanted: text, ..Self::default() }
    }

    /// The file, unless the edits have changed since it was written.
    pub fn path(&self) -> Option<&Path> {
        self.seen.as_ref().filter(|_| !self.is_behind).map(|(path, _)| &**path)
    }

    /// The file, if it has the edits as they are.
    pub fn intact_path(&self) -> Option<&Path> {
        self.path().filter(|_| !self.was_taken())
    }

    pub fn text(&self) -> &str {
        &self.wanted
    }

    /// Whether the edits would be lost with the window.
    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    pub fn is_own(&self) -> bool {
        self.is_own
    }

    pub fn want(&mut self, text: String) {
        if text != self.wanted {
            self.wanted = text;
            self.adopt();
        }
    }

    /// Makes this window answer for the edits, although it has not changed them.
    pub fn adopt(&mut self) {
        self.is_behind = true;
        self.is_own = true;
    }

    /// Whether someone else has changed or removed the file.
    pub fn was_taken(&self) -> bool {
        self.seen.as_ref().is_some_and(|(path, text)| storage::read(path).ok().as_deref() != Some(text.as_bytes()))
    }

    /// Whether the file has all that it had, as it does when another window has only added edits.
    fn has_lost_nothing(&self) -> bool {
        let Some((path, text)) = &self.seen else { return true };
        let now = storage::read(path).and_then(|bytes| parse(&bytes)).unwrap_or_default();
        parse(text.as_bytes()).is_ok_and(|own| own.iter().all(|entry| now.contains(entry)))
    }

    pub fn store(&mut self, folder: &EditsFolder) -> Result<()> {
        if self.is_own && self.was_taken() && (self.is_behind || !self.has_lost_nothing()) {
            self.seen = None;
            self.is_behind = true;
        }
        if !self.is_behind {
            return Ok(());
        }
        let text = self.wanted.clone();
        self.seen = match (&self.seen, text.is_empty()) {
            (None, true) => None,
            (Some((path, _)), true) => storage::remove(path).map(|()| None)?,
            (None, false) => Some((folder.add(&text)?, text)),
            (Some((path, _)), false) => storage::replace(path, &text).map(|()| Some((path.clone(), text)))?,
        };
        self.is_behind = false;
        Ok(())
    }
}
