//! Writing files whole or not at all. In a browser they become downloads.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use image::{ImageEncoder, RgbaImage, codecs::png::PngEncoder};

pub use super::system::staged::*;

impl StagedFile {
    pub fn bytes(destination: &Path, bytes: &[u8]) -> Result<Self> {
        Self::write(destination, |out| Ok(out.write_all(bytes)?))
    }

    pub fn png(destination: &Path, picture: &RgbaImage) -> Result<Self> {
        Self::write(destination, |out| Ok(encode_png(picture, out)?))
    }

    /// Replaces whatever has the destination's name.
    pub fn commit(self) -> Result<PathBuf> {
        Ok(Self::commit_all(vec![self], &[])?.swap_remove(0))
    }
}

pub fn encode_png(picture: &RgbaImage, out: &mut dyn Write) -> io::Result<()> {
    PngEncoder::new(out)
        .write_image(picture, picture.width(), picture.height(), image::ExtendedColorType::Rgba8)
        .map_err(io::Error::other)
}
