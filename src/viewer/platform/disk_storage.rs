//! The files that the window keeps for itself, on a desktop.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::Files;
use crate::support::staged::StagedFile;

/// The files in a folder, which need not exist.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    Files::disk().entries(folder)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    Ok(Files::disk().read(path)?)
}

pub fn replace(path: &Path, text: &str) -> Result<()> {
    // The path is resolved first, since renaming onto a symbolic link would replace the link.
    StagedFile::bytes(&Files::disk().canonical(path), text.as_bytes())?.commit().map(drop)
}

/// Makes a file. While its name is taken, it gets a number.
pub fn create(path: &Path, text: &str) -> Result<PathBuf> {
    StagedFile::bytes(path, text.as_bytes())?.commit_under_free_name()
}

pub fn remove(path: &Path) -> Result<()> {
    std::fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
}
