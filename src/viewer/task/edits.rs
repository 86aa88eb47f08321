//! The tasks that read and save a level's edits.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::edit::file::EditsFile;
use crate::export::SaveMod;
use crate::files::Files;
use crate::import::{LoadOptions, Source};

/// An edits file has shown what it is within this many bytes.
const TELLING_BYTES: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
pub struct ModTask {
    pub save: SaveMod,
    pub source: Source,
    /// These have the edits.
    pub options: LoadOptions,
}

/// With `is_optional`, a file that has no `edit` in it gives nothing.
pub(super) fn read(file: &Path, is_optional: bool) -> Result<Option<EditsFile>> {
    if is_optional && !names_an_edit(&Files::disk().read_start(file, TELLING_BYTES)?) {
        return Ok(None);
    }
    EditsFile::read(file).map(Some)
}

/// It goes by lines, so that a damaged edits file is reported as one.
fn names_an_edit(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes).replace([' ', '\t', '"', '\''], "");
    text.lines().any(|line| line.starts_with("[[edit]]") || line.starts_with("edit="))
}
