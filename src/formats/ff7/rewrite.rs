//! Puts another model loader into a stored field, and leaves every other byte as it is.

use super::field::{PLAYSTATION, Packaging, SECTION_TABLE, SECTIONS};
use super::{ModelLoader, lzs};
use crate::formats::reader::{Append, Reader};
use crate::formats::{Cause, Result, Within, fail, limits};

/// The index of the model loader in the table of sections.
const LOADER: usize = 2;

/// The file in the packaging that it has. If the loader is the one that it holds, so are the bytes.
pub fn with_loader(stored: &[u8], loader: &ModelLoader) -> Result<Vec<u8>> {
    let body = loader.to_bytes()?;
    match Packaging::of(stored) {
        Some(Packaging::Plain) => with_section(stored, &body),
        Some(Packaging::Compressed) => {
            let plain = lzs::unpack(stored, usize::MAX)?;
            let changed = with_section(&plain, &body)?;
            if changed == plain {
                return Ok(stored.to_vec());
            }
            let stream_length = Reader::new(stored).u32()? as usize;
            let trailer = stored[4..].get(stream_length..).unwrap_or_default();
            Ok([&lzs::pack(&changed), trailer].concat())
        }
        Some(Packaging::ModelLoader(0)) => Ok(body),
        Some(Packaging::ModelLoader(_)) => Ok([&(body.len() as u32).to_le_bytes()[..], &body].concat()),
        Some(Packaging::PlayStation) => fail!(PLAYSTATION),
        None => fail!(Cause::OtherFormat { format: "a Final Fantasy VII field", length: stored.len() }),
    }
}

fn with_section(plain: &[u8], body: &[u8]) -> Result<Vec<u8>> {
    let positions = Reader::new(plain).at(SECTION_TABLE).read::<[u32; SECTIONS]>().within("the section table")?;
    let length_at = positions[LOADER] as usize;
    let start = length_at.saturating_add(4);
    let end = (positions[LOADER + 1] as usize).min(plain.len());
    let Some(old_body) = plain.get(start..end) else {
        fail!(Cause::PastTheEnd { what: "section 3", start, end, length: plain.len() })
    };
    let mut field = [&plain[..start], body, &plain[end..]].concat();
    limits::check("unpacked bytes", field.len(), limits::UNPACKED_FIELD_BYTES)?;
    if body.len() != old_body.len() {
        let growth = body.len() as i32 - old_body.len() as i32;
        let moved = |position: u32| position.saturating_add_signed(if position as usize >= end { growth } else { 0 });
        field.overwrite(SECTION_TABLE, positions.map(moved));
        field.overwrite(length_at, (body.len() - uncounted(plain, length_at, old_body)?) as u32);
    }
    Ok(field)
}

/// How many bytes of padding after the last model the section's length word leaves out. A word that is wrong leaves
/// out none.
fn uncounted(plain: &[u8], length_at: usize, body: &[u8]) -> Result<usize> {
    let length = Reader::new(plain).at(length_at).u32()? as usize;
    let padding = ModelLoader::parse(body)?.trailing.len();
    Ok(body.len().checked_sub(length).filter(|&rest| rest <= padding).unwrap_or(0))
}
