//! Writes a world for other programs. Every file is complete before the first one takes its name, and only this
//! level's earlier export is ever replaced.

pub mod floor_plan;

mod background;
mod flat;
mod folder;
mod glb;
mod map;
mod obj;
mod owner;
mod sheet;
mod storeys;

use std::path::PathBuf;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use self::folder::Folder;
pub use self::map::USUAL_KINDS;
use crate::scene::{Kind, State, World};
use crate::support::progress::Progress;
use crate::support::staged::StagedFile;
use crate::support::text::SafeNames;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
pub enum Format {
    /// Wavefront OBJ with its MTL and PNGs, in game units
    Obj,
    /// One binary glTF file, in metres, with the baked light
    Glb,
    /// Three flat views: from above, at an angle, and a plan
    Png,
    /// A labelled plan of each floor, with a legend and a scale bar
    Map,
    /// A field's composed picture, and each of its layers
    Background,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Export {
    pub format: Format,
    pub folder: PathBuf,
    /// What a map marks.
    pub kinds: Vec<Kind>,
}

impl Export {
    pub fn new(format: Format, folder: impl Into<PathBuf>) -> Self {
        Self { format, folder: folder.into(), kinds: USUAL_KINDS.into() }
    }

    /// Returns the files written, the main one first. Only a map shows the state.
    pub fn write(&self, world: &World, state: &State, name: &str, progress: &Progress) -> Result<Vec<PathBuf>> {
        let (stem, mut folder) = (SafeNames::default().claim(name), Folder::survey(&self.folder));
        let staged = match self.format {
            Format::Obj => obj::stage(world, &stem, &mut folder, progress)?,
            Format::Glb => vec![glb::stage(world, &folder.claim([stem], "glb", glb::is_export), progress)?],
            Format::Png => flat::stage(world, &stem, &mut folder, progress)?,
            Format::Map => map::stage(world, state, &self.kinds, &stem, &mut folder, progress)?,
            Format::Background => background::stage(world, &self.folder)?,
        };
        if let Some(blocked) = staged.iter().find(|file| file.destination().is_dir()) {
            bail!("cannot write {}: a folder has that name", blocked.destination().display());
        }
        progress.proceed()?;
        StagedFile::commit_all(staged)
    }
}
