//! A film as numbered pictures. A folder holds one take under each stem.

use std::path::Path;

use anyhow::{Result, anyhow};
use image::RgbaImage;

use super::folder::{Folder, is_number_between};
use super::stamp::Stamp;

pub struct Frames {
    folder: Folder,
    stem: String,
}

impl Frames {
    /// The new take will replace an earlier one of the same level. Any other numbered picture would be lost, or be
    /// taken for part of it.
    pub fn prepare(folder: &Path, stem: String, identity: &str) -> Result<Self> {
        let mut folder = Folder::survey(folder, Stamp::of(identity));
        let earlier =
            folder.earlier_export(&stem, |ending| is_number_between(ending, "-", ".png")).map_err(|file| {
                anyhow!(
                    "{} has been changed, or is not from a take of this level, so nothing was written; \
                     move the numbered pictures away, or choose another folder",
                    file.display()
                )
            })?;
        folder.replace(earlier);
        Ok(Self { folder, stem })
    }

    pub fn write(self, pictures: impl Iterator<Item = Result<RgbaImage>>) -> Result<()> {
        let Self { folder, stem } = self;
        let stage = |(picture, number): (Result<RgbaImage>, u32)| {
            folder.stamp.stage_png(&folder.path_of(&format!("{stem}-{number:05}.png")), &picture?)
        };
        let staged = pictures.zip(1..).map(stage).collect::<Result<_>>()?;
        folder.commit(staged).map(drop)
    }
}
