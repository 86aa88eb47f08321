//! Writes a world for other programs. Every file is complete before the first one takes its name, and only this
//! level's earlier, untouched export is ever replaced.

pub mod floor_plan;
pub mod frames;
pub mod map;
pub mod raster;
#[allow(clippy::drop_non_drop, reason = "a pipe needs no closing in a browser, where none can be opened")]
pub mod video;

mod background;
mod flat;
mod folder;
mod glb;
mod group;
mod modding;
mod obj;
mod stamp;

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use self::folder::{Clash, Folder};
use self::map::MapOptions;
pub use self::modding::{ModFormat, SaveMod, SavedMod};
use self::stamp::Stamp;
use crate::scene::{State, World};
use crate::support::progress::Progress;
use crate::support::text::SafeNames;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
pub enum Format {
    /// Wavefront OBJ with its MTL and PNGs, in game units
    Obj,
    /// One binary glTF file, in metres, with the baked light
    Glb,
    /// Three flat views: from above, at an angle, and a plan
    Png,
    /// A plan of each floor for a wiki, with names, a key and a scale, as PNG or SVG
    Map,
    /// A field's composed picture, and each of its layers
    Background,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Export {
    pub format: Format,
    pub folder: PathBuf,
    /// Only [`Format::Map`] reads these.
    pub map: MapOptions,
}

/// The level that is exported.
#[derive(Clone, Copy)]
pub struct ExportedLevel<'a> {
    pub world: &'a World,
    pub state: &'a State,
    /// The name that the files are named after.
    pub name: &'a str,
    /// A text that tells the level from others that have the same name.
    pub identity: &'a str,
}

impl Export {
    pub fn new(format: Format, folder: impl Into<PathBuf>) -> Self {
        Self { format, folder: folder.into(), map: MapOptions::default() }
    }

    /// Returns the files written, the main one first.
    pub fn write(&self, level: ExportedLevel, progress: &Progress) -> Result<Vec<PathBuf>> {
        /// Another export into the same folder may take the chosen names before this one is complete.
        const MOST_RETRIES: usize = 16;
        for _ in 0..MOST_RETRIES {
            match self.write_once(level, progress) {
                Err(error) if error.is::<Clash>() => {}
                outcome => return outcome,
            }
        }
        self.write_once(level, progress)
    }

    fn write_once(&self, level: ExportedLevel, progress: &Progress) -> Result<Vec<PathBuf>> {
        let ExportedLevel { world, state, name, identity } = level;
        let stem = SafeNames::default().claim(name);
        let mut folder = Folder::survey(&self.folder, Stamp::of(identity));
        let staged = match self.format {
            Format::Obj => obj::stage(world, state, &stem, &mut folder, progress)?,
            Format::Glb => vec![glb::stage(world, state, &stem, &mut folder, progress)?],
            Format::Png => flat::stage(world, state, &stem, &mut folder, progress)?,
            Format::Map => map::stage(level, &self.map, &stem, &mut folder, progress)?,
            Format::Background => background::stage(world, &mut folder)?,
        };
        progress.proceed()?;
        folder.commit(staged)
    }
}
