//! The LGP archive. Only its table of contents is needed; the lookup and conflict tables may be absent.

use crate::formats::reader::{Reader, padded_text};
use crate::formats::{Result, Within, limits};

pub const SIGNATURE: &[u8] = b"\0\0SQUARESOFT";
const ENTRY_BYTES: usize = 27;
const NAME_BYTES: usize = 20;
/// The lookup table numbers entries with 16 bits.
const MOST_ENTRIES: usize = 65_535;

pub struct Archive<'a> {
    bytes: &'a [u8],
    pub entries: Vec<Entry>,
}

#[derive(Debug)]
pub struct Entry {
    pub name: String,
    position: usize,
}

impl Entry {
    pub fn is_named_like_a_field(&self) -> bool {
        !self.name.contains('.') && !self.name.eq_ignore_ascii_case("maplist")
    }
}

impl<'a> Archive<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes).at(SIGNATURE.len());
        let count = reader.u32()? as usize;
        limits::check("entries", count, MOST_ENTRIES)?;
        let entry = |record: [u8; ENTRY_BYTES]| {
            let mut record = Reader::new(&record);
            Ok(Entry { name: record.text(NAME_BYTES)?, position: record.u32()? as usize })
        };
        let entries = reader.records(count).within("the table of contents")?.map(entry).collect::<Result<_>>()?;
        Ok(Self { bytes, entries })
    }

    pub fn data(&self, entry: &Entry) -> Result<&'a [u8]> {
        let mut reader = Reader::new(self.bytes).at(entry.position + NAME_BYTES);
        reader.u32().and_then(|length| reader.take(length as usize)).within(format_args!("entry {}", entry.name))
    }

    /// Field names by the id that gateways use; empty if the archive has no usable `maplist`.
    pub fn map_list(&self) -> Vec<String> {
        let entry = self.entries.iter().find(|entry| entry.name.eq_ignore_ascii_case("maplist"));
        entry.and_then(|entry| self.data(entry).ok()).map(parse_map_list).unwrap_or_default()
    }
}

pub fn parse_map_list(bytes: &[u8]) -> Vec<String> {
    let mut reader = Reader::new(bytes);
    let count = reader.u16().unwrap_or(0);
    reader.rest().chunks_exact(32).take(count.into()).map(padded_text).collect()
}
