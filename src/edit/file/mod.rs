//! The edits file: versioned TOML that people can read and write. docs/edits-file.md describes it.

mod fold;
mod read;
mod write;

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

pub use self::read::parse;
pub use self::write::to_text;
use super::{Entry, Replayed};
use crate::files::Files;

const VERSION: i64 = 1;
const MOST_BYTES: usize = 32 << 20;
const MOST_ENTRIES: usize = 200_000;

/// A list of edits, and the name by which messages call it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EditsFile {
    pub label: String,
    pub entries: Vec<Entry>,
}

impl EditsFile {
    pub fn read(path: &Path) -> Result<Self> {
        let label = path.display().to_string();
        let bytes = Files::disk().read_start(path, MOST_BYTES + 1)?;
        Ok(Self { entries: parse(&bytes).with_context(|| label.clone())?, label })
    }

    /// Fails with the line of the first edit that could not be made.
    pub fn require_applied(&self, replayed: &Replayed) -> Result<()> {
        let Some(first) = replayed.unapplied().next() else { return Ok(()) };
        let line = first.entry.line.map(|line| format!("line {line}: ")).unwrap_or_default();
        bail!("{}: {line}{}", self.label, first.why)
    }
}
