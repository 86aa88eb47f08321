//! Tells what a file is by its content.

use std::path::Path;

use anyhow::{Result, bail};

use crate::files::Files;
use crate::formats::ff7::field::{PLAYSTATION, Packaging};
use crate::formats::ff7::motion::Motion;
use crate::formats::ff7::skeleton::Skeleton;
use crate::formats::ff7::{lgp, mesh, texture};
use crate::formats::oni::instance_file::FileFormat;
use crate::formats::{Within, ati};
use crate::support::paths::stem_of;

/// How much of a file is read to recognise it. This is enough for any header, and for a whole section 3.
const SAMPLE_BYTES: usize = 128 << 10;

/// The archive formats that cannot be read in place, by their first bytes.
const ARCHIVES: [(&[u8], &str); 5] = [
    (b"7z\xbc\xaf", "a 7z archive"),
    (b"Rar!", "a rar archive"),
    (b"\xfd7zXZ", "an xz archive"),
    (b"\x1f\x8b\x08", "a gzip archive"),
    (b"IROS", "a 7th Heaven archive (.iro)"),
];

pub const INSTALL_FIRST: &str = "this is a disc or its installer, and on Oni's CD the levels are packed inside ONISETUP; \
    install the game first, or unpack it with visextract, and then open the game's folder";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    OniPacked,
    OniLoose,
    FieldArchive,
    Field,
    FieldModel,
    Actors,
}

/// The error says what the file is instead, and what to do.
pub fn recognise(files: &Files, path: &Path) -> Result<FileKind> {
    let name = path.display();
    let start = files.read_start(path, SAMPLE_BYTES)?;
    if let Some(form) = FileFormat::of(&start) {
        return Ok(if form.within(&name)? == FileFormat::Single { FileKind::OniLoose } else { FileKind::OniPacked });
    }
    if let Some((_, archive)) = ARCHIVES.iter().find(|(magic, _)| start.starts_with(magic)) {
        bail!("{name}: {archive}; unpack it, and open the folder");
    }
    if is_of_the_cd(path, &start) {
        bail!("{name}: {INSTALL_FIRST}");
    }
    if Motion::fits(&start, files.open(path)?.size()) {
        bail!("{name}: a field model's animation, which has nothing to draw; open the .hrc skeleton that plays it");
    }
    Ok(match Packaging::of(&start) {
        _ if start.starts_with(lgp::SIGNATURE) => FileKind::FieldArchive,
        _ if ati::Signature::of(&start).is_some() => FileKind::Actors,
        _ if start.is_empty() => bail!("{name}: the file is empty"),
        Some(Packaging::PlayStation) => bail!("{name}: {PLAYSTATION}"),
        Some(_) => FileKind::Field,
        None if start.starts_with(b"@RSD") => {
            bail!("{name}: a field model's list of parts; open the .hrc skeleton that names it")
        }
        None if Skeleton::starts(&start) || start.starts_with(&mesh::SIGNATURE) || texture::starts(&start) => {
            FileKind::FieldModel
        }
        None => bail!(
            "{name}: not a file that gunkview knows, or one that is damaged or cut short. It opens Oni levels (.dat, \
             .oni), Final Fantasy VII fields (flevel.lgp, a field, a section 3) and models (.hrc, .p, .tex), \
             and Turok actor files (.ati, .atr)"
        ),
    })
}

/// Whether a file is the game's installer, the installer's data, or an image of the disc.
fn is_of_the_cd(path: &Path, start: &[u8]) -> bool {
    /// Where the name of a disc's format lies: in an .iso, and in a .bin with raw sectors of either mode.
    const DESCRIPTOR_OFFSETS: [usize; 3] = [0x8001, 0x9311, 0x9319];
    let has_at = |offset: usize, magic: &[u8]| start.get(offset..).is_some_and(|rest| rest.starts_with(magic));
    stem_of(path).eq_ignore_ascii_case("ONISETUP")
        || has_at(0, b"ESIV")
        || DESCRIPTOR_OFFSETS.into_iter().any(|offset| has_at(offset, b"CD001"))
}
