//! The line near the end of every exported file, by which a later export knows its own untouched work.
//!
//! The stamp names an owner, and has a checksum of all the bytes before it. An editor either drops the stamp or breaks
//! that sum.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use image::RgbaImage;

use crate::files::Files;
use crate::support::staged::{StagedFile, encode_png};

/// The stamp's length in bytes. This is a multiple of four, since the stamp is also the end of a glb's last chunk.
pub const LENGTH: usize = 32;
/// The bytes that follow the stamp in a PNG: the checksum of the stamp's own chunk, and the closing chunk.
const PNG_TAIL: usize = 16;
const PNG_CLOSING_CHUNK: usize = 12;
const PNG_TEXT_HEAD: &[u8] = b"tEXtComment\0";
/// In XML, such as an SVG, the stamp is inside a comment.
const XML_HEAD: &[u8] = b"\n<!--\n";
const XML_TAIL: &[u8] = b"-->\n";

#[derive(Clone, Copy)]
pub struct Stamp {
    /// A hash of the owner's name, so that a shared file does not give away its maker's paths.
    owner: u32,
}

struct Summing<'a> {
    out: &'a mut dyn Write,
    sum: crc32fast::Hasher,
}

impl Write for Summing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        self.sum.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

fn is_xml(file: &[u8]) -> bool {
    matches!(file.first_chunk(), Some(b"<svg" | b"<?xm"))
}

impl Stamp {
    pub fn of(owner: &str) -> Self {
        Self { owner: crc32fast::hash(owner.as_bytes()) }
    }

    /// The stamp's text, which is a comment in OBJ, MTL and BSL. The 1 is the version of its format.
    fn line(self, sum: u32) -> String {
        format!("# gunkview v1 {:08x} {sum:08x}\n", self.owner)
    }

    /// Whether a line is some stamp's text.
    pub fn is_line(line: &[u8]) -> bool {
        line.starts_with(b"# gunkview v1 ")
    }

    /// Stages a file that ends with the stamp.
    pub fn stage(self, path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<StagedFile> {
        StagedFile::write(path, |out| {
            let mut summing = Summing { out, sum: crc32fast::Hasher::new() };
            fill(&mut summing)?;
            Ok(summing.out.write_all(self.line(summing.sum.finalize()).as_bytes())?)
        })
    }

    /// Encodes a PNG with the stamp as its comment.
    pub fn png(self, picture: &RgbaImage) -> io::Result<Vec<u8>> {
        let mut png = Vec::new();
        encode_png(picture, &mut png)?;
        let closing = png.split_off(png.len() - PNG_CLOSING_CHUNK);
        let text_length = PNG_TEXT_HEAD.len() - b"tEXt".len() + LENGTH;
        png.extend((text_length as u32).to_be_bytes());
        let chunk_start = png.len();
        png.extend(PNG_TEXT_HEAD);
        png.extend(self.line(crc32fast::hash(&png)).as_bytes());
        png.extend(crc32fast::hash(&png[chunk_start..]).to_be_bytes());
        png.extend(closing);
        Ok(png)
    }

    pub fn stage_png(self, path: &Path, picture: &RgbaImage) -> Result<StagedFile> {
        StagedFile::bytes(path, &self.png(picture)?)
    }

    pub fn stage_svg(self, path: &Path, svg: &str) -> Result<StagedFile> {
        let mut bytes = svg.into();
        self.seal(&mut bytes);
        StagedFile::bytes(path, &bytes)
    }

    /// Adds the stamp to the end of a file in memory.
    pub fn seal(self, file: &mut Vec<u8>) {
        let (head, tail) = if is_xml(file) { (XML_HEAD, XML_TAIL) } else { Default::default() };
        file.extend(head);
        file.extend(self.line(crc32fast::hash(file)).as_bytes());
        file.extend(tail);
    }

    /// Whether a file has this stamp, and has not changed since it got it.
    pub fn is_intact_in(self, path: &Path) -> bool {
        const PIECE: usize = 1 << 20;
        let check = || {
            let file = Files::disk().open(path).ok()?;
            let tail = match &file.read_start(4).ok()?[..] {
                b"\x89PNG" => PNG_TAIL,
                start if is_xml(start) => XML_TAIL.len(),
                _ => 0,
            };
            let end = usize::try_from(file.size()).ok()?.checked_sub(LENGTH + tail)?;
            let found = file.read_at(end, LENGTH).ok().filter(|line| Self::is_line(line))?;
            let mut sum = crc32fast::Hasher::new();
            for start in (0..end).step_by(PIECE) {
                sum.update(&file.read_at(start, PIECE.min(end - start)).ok()?);
            }
            Some(found == self.line(sum.finalize()).as_bytes())
        };
        check() == Some(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_is_still_known() {
        let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/stamp-v1.png");
        assert!(Stamp::of("film").is_intact_in(&sample) && !Stamp::of("map").is_intact_in(&sample));
    }

    #[test]
    fn any_change_breaks_it() {
        let folder = tempfile::tempdir().unwrap();
        let stamp = Stamp::of("level");
        let path = folder.path().join("a.obj");
        stamp.stage(&path, |out| Ok(out.write_all(b"v 1 2 3\n")?)).unwrap().commit().unwrap();
        let whole = std::fs::read(&path).unwrap();
        assert!(stamp.is_intact_in(&path) && whole.len() == 8 + LENGTH);
        for index in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[index] ^= 1;
            for changed in [flipped, whole[..index].to_vec(), [&whole, &whole[index..]].concat()] {
                std::fs::write(&path, changed).unwrap();
                assert!(!stamp.is_intact_in(&path), "at {index}");
            }
        }
    }
}
