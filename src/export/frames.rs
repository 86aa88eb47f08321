//! A film as numbered pictures. A folder holds one take under each stem.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use glam::UVec2;
use image::RgbaImage;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::folder::{Folder, is_number_between};
use super::stamp::Stamp;
use crate::support::staged::{StagedFile, encode_png};

/// What the pictures are called unless the user says otherwise.
pub const FRAME_STEM: &str = "frame";
/// A page has 4 GiB at most, and holds the archive more than once while it is saved.
const MOST_ARCHIVE_BYTES: u64 = 500 << 20;

pub struct Frames {
    folder: Folder,
    stem: String,
}

/// Numbered pictures in a zip, which grows in memory. This is how a browser gets a film.
pub struct FrameArchive {
    destination: PathBuf,
    zip: ZipWriter<Cursor<Vec<u8>>>,
    pictures: u32,
    bytes: u64,
}

fn frame_name(stem: &str, number: u32) -> String {
    format!("{stem}-{number:05}.png")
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
            folder.stamp.stage_png(&folder.path_of(&frame_name(&stem, number)), &picture?)
        };
        let staged = pictures.zip(1..).map(stage).collect::<Result<_>>()?;
        folder.commit(staged).map(drop)
    }
}

impl FrameArchive {
    pub fn new(destination: PathBuf) -> Self {
        Self { destination, zip: ZipWriter::new(Cursor::default()), pictures: 0, bytes: 0 }
    }

    /// A PNG of a level takes about a byte for each pixel.
    pub fn is_likely_to_hold(pictures: usize, size: UVec2) -> bool {
        pictures as u64 * size.as_u64vec2().element_product() <= MOST_ARCHIVE_BYTES
    }

    pub fn add(&mut self, picture: &RgbaImage) -> Result<()> {
        let mut png = Vec::new();
        encode_png(picture, &mut png)?;
        self.pictures += 1;
        self.bytes += png.len() as u64;
        ensure!(
            self.bytes <= MOST_ARCHIVE_BYTES,
            "the film has passed {} MiB, which is all that a browser can hold; choose a smaller size or frame rate",
            MOST_ARCHIVE_BYTES >> 20
        );
        // A PNG is compressed already.
        let stored = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored);
        self.zip.start_file(frame_name(FRAME_STEM, self.pictures), stored)?;
        Ok(self.zip.write_all(&png)?)
    }

    pub fn save(self) -> Result<PathBuf> {
        StagedFile::bytes(&self.destination, self.zip.finish()?.get_ref())?.commit_under_free_name()
    }
}
