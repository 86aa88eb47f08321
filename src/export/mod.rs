//! Writes a scene for other programs. Every file is complete before the first one takes its name.

mod flat;
mod glb;
mod obj;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::scene::Scene;
use crate::support::files::StagedFile;
use crate::support::progress::Progress;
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
pub fn write(scene: &Scene, name: &str, format: Format, folder: &Path, progress: &Progress) -> Result<Vec<PathBuf>> {
    let stem = SafeNames::default().claim(name);
    let staged = match format {
        Format::Obj => obj::stage(scene, &stem, folder, progress)?,
        Format::Glb => vec![glb::stage(scene, &folder.join(format!("{stem}.glb")), progress)?],
        Format::Png => flat::stage(scene, &stem, folder, progress)?,
    };
    if let Some(blocked) = staged.iter().find(|file| file.destination().is_dir()) {
        bail!("cannot write {}: a folder has that name", blocked.destination().display());
    }
    staged.into_iter().map(StagedFile::commit).collect()
}
