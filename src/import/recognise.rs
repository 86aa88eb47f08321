//! Tells what a file is by its content.

use std::path::Path;

use anyhow::{Result, bail};

use crate::files::Files;
use crate::formats::ff7::field::{PLAYSTATION, Packaging};
use crate::formats::ff7::skeleton::Skeleton;
use crate::formats::ff7::{lgp, mesh, texture};
use crate::formats::oni::instance_file::Form;
use crate::formats::{Within, ati};

/// Holds any header, and a whole section 3.
const SAMPLE_BYTES: usize = 128 << 10;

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
    let (name, start) = (path.display(), files.read_start(path, SAMPLE_BYTES)?);
    if let Some(form) = Form::of(&start) {
        return Ok(if form.within(&name)? == Form::Single { FileKind::OniLoose } else { FileKind::OniPacked });
    }
    let packed: [(&[u8], &str); 5] =
        [(b"PK\x03\x04", "zip"), (b"PK\x05\x06", "zip"), (b"7z\xbc\xaf", "7z"), (b"Rar!", "rar"), (b"\xfd7zXZ", "xz")];
    if let Some((_, format)) = packed.iter().find(|(magic, _)| start.starts_with(magic)) {
        bail!("{name}: a {format} archive; unpack it, and open the folder");
    }
    Ok(match Packaging::of(&start) {
        _ if start.starts_with(lgp::SIGNATURE) => FileKind::FieldArchive,
        _ if ati::Signature::of(&start).is_some() => FileKind::Actors,
        _ if start.is_empty() => bail!("{name}: the file is empty"),
        Some(Packaging::PlayStation) => bail!("{name}: {PLAYSTATION}"),
        Some(_) => FileKind::Field,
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
