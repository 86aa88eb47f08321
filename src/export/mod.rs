//! Writes a world for other programs. Every file is complete before the first one takes its name, and only this
//! level's earlier export is ever replaced.

mod flat;
mod folder;
mod glb;
mod obj;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use self::folder::Folder;
use crate::scene::World;
use crate::support::progress::Progress;
use crate::support::staged::StagedFile;
use crate::support::text::SafeNames;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Wavefront OBJ with its MTL and PNGs, in game units
    Obj,
    /// One binary glTF file, in metres, with the baked light
    Glb,
    /// Three flat views: from above, at an angle, and a plan
    Png,
}

/// Returns the files written, the main one first.
pub fn write(world: &World, name: &str, format: Format, folder: &Path, progress: &Progress) -> Result<Vec<PathBuf>> {
    let (stem, mut folder) = (SafeNames::default().claim(name), Folder::survey(folder));
    let staged = match format {
        Format::Obj => obj::stage(world, &stem, &mut folder, progress)?,
        Format::Glb => vec![glb::stage(world, &folder.claim([stem], "glb", glb::is_export), progress)?],
        Format::Png => flat::stage(world, &stem, &mut folder, progress)?,
    };
    if let Some(blocked) = staged.iter().find(|file| file.destination().is_dir()) {
        bail!("cannot write {}: a folder has that name", blocked.destination().display());
    }
    progress.proceed()?;
    StagedFile::commit_all(staged)
}
