//! Tells what a file is by its content.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::formats::ff7::{field::Packaging, lgp};
use crate::formats::oni::instance_file::Form;
use crate::formats::{Within, ati};

/// Holds any header, and a whole section 3.
const SAMPLE_BYTES: u64 = 128 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    OniPacked,
    OniLoose,
    FieldArchive,
    Field,
    Actors,
}

/// The error says what the file is instead, and what to do.
pub fn recognise(path: &Path) -> Result<FileKind> {
    let name = path.display();
    if !path.metadata().with_context(|| format!("cannot open {name}"))?.is_file() {
        bail!("{name}: not a regular file");
    }
    let mut start = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(SAMPLE_BYTES).read_to_end(&mut start));
    read.with_context(|| format!("cannot read {name}"))?;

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
        Some(Packaging::PlayStation) => {
            bail!(
                "{name}: a PlayStation field of Final Fantasy VII, which is not supported; use the PC game's flevel.lgp"
            )
        }
        Some(_) => FileKind::Field,
        None => bail!(
            "{name}: not a file that gunkview knows, or one that is damaged or cut short. It opens Oni levels (.dat, \
             .oni), Final Fantasy VII fields (flevel.lgp, a field, a section 3) and Turok actor files (.ati, .atr)"
        ),
    })
}
