//! Reads an LGP archive. Only its table of contents is needed; the lookup and conflict tables may be absent.

use crate::files::Blob;
use crate::formats::reader::{Reader, padded_text};
use crate::formats::{Cause, Error, Result, Within, limits, require};

pub const SIGNATURE: &[u8] = b"\0\0SQUARESOFT";
const HEADER_BYTES: usize = 16;
const ENTRY_BYTES: usize = 27;
const NAME_BYTES: usize = 20;
/// The lookup table numbers entries with 16 bits.
const MOST_ENTRIES: usize = 65_535;

/// An open archive. The data of an entry is read only when it is asked for.
pub struct Archive {
    file: Box<dyn Blob>,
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

fn read(file: &dyn Blob, offset: usize, needed: usize) -> Result<Vec<u8>> {
    let end = file.size();
    require!(offset as u64 + needed as u64 <= end, Cause::CutShort { needed, offset, end: end as usize });
    file.read_at(offset, needed).map_err(Error::unreadable)
}

impl Archive {
    pub fn open(file: Box<dyn Blob>) -> Result<Self> {
        let header = read(&*file, 0, HEADER_BYTES)?;
        require!(
            header.starts_with(SIGNATURE),
            Cause::OtherFormat { format: "an LGP archive", length: file.size() as usize }
        );
        let count = Reader::new(&header).at(SIGNATURE.len()).u32()? as usize;
        limits::check("entries", count, MOST_ENTRIES)?;
        let table = read(&*file, HEADER_BYTES, count * ENTRY_BYTES).within("the table of contents")?;
        let entry = |record: &[u8]| {
            let mut record = Reader::new(record);
            Ok(Entry { name: record.text(NAME_BYTES)?, position: record.u32()? as usize })
        };
        Ok(Self { entries: table.chunks(ENTRY_BYTES).map(entry).collect::<Result<_>>()?, file })
    }

    pub fn data(&self, entry: &Entry) -> Result<Vec<u8>> {
        self.start_of(entry, usize::MAX)
    }

    /// Reads the first `most` bytes of an entry, or all of a shorter one.
    pub fn start_of(&self, entry: &Entry, most: usize) -> Result<Vec<u8>> {
        let attempt = || {
            let header = read(&*self.file, entry.position, NAME_BYTES + 4)?;
            let length = (Reader::new(&header).at(NAME_BYTES).u32()? as usize).min(most);
            limits::check("bytes", length, limits::UNPACKED_FIELD_BYTES)?;
            read(&*self.file, entry.position + header.len(), length)
        };
        attempt().within(format_args!("entry {}", entry.name))
    }

    /// The names of the fields, indexed by the id that gateways use. It is empty if the archive has no usable
    /// `maplist`.
    pub fn map_list(&self) -> Vec<String> {
        let entry = self.entries.iter().find(|entry| entry.name.eq_ignore_ascii_case("maplist"));
        parse_map_list(&entry.and_then(|entry| self.data(entry).ok()).unwrap_or_default())
    }
}

pub fn parse_map_list(bytes: &[u8]) -> Vec<String> {
    let mut reader = Reader::new(bytes);
    let count = reader.u16().unwrap_or(0);
    reader.rest().chunks_exact(32).take(count.into()).map(padded_text).collect()
}
