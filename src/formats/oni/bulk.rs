//! The .raw or .sep file beside an instance file. Most of a retail one is sound and animation, so only the parts that
//! are needed are read.

use crate::files::Blob;
use crate::formats::{Cause, Error, Result, Within};

pub struct Bulk {
    pub label: String,
    /// A level is worth seeing without this file, so its absence is an error only when something is read.
    pub bytes: Result<Box<dyn Blob>>,
}

impl Bulk {
    pub fn len(&self) -> usize {
        self.bytes.as_ref().map_or(0, |blob| blob.size().try_into().unwrap_or(usize::MAX))
    }

    pub fn read(&self, offset: usize, length: usize) -> Result<Vec<u8>> {
        let end = offset.saturating_add(length);
        match &self.bytes {
            Err(why) => Err(why.clone()),
            Ok(_) if end > self.len() => {
                Err(Error::new(Cause::PastTheEnd { what: "the data", start: offset, end, length: self.len() }))
            }
            Ok(blob) => blob.read_at(offset, length).map_err(Error::unreadable),
        }
        .within(&self.label)
    }

    /// Reads `length` bytes, or fewer if the file ends first.
    pub fn read_at_most(&self, offset: usize, length: usize) -> Result<Vec<u8>> {
        self.read(offset, length.min(self.len().saturating_sub(offset)))
    }
}
