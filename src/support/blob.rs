//! An open file that can be read at any offset.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

pub trait Blob: Send + Sync {
    fn size(&self) -> u64;

    fn read_at(&self, offset: usize, length: usize) -> io::Result<Vec<u8>>;

    /// Reads the first bytes. A file in a zip can do that without unpacking and keeping the rest.
    fn read_start(&self, length: usize) -> io::Result<Vec<u8>> {
        self.read_at(0, length)
    }
}

impl Blob for Arc<[u8]> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: usize, length: usize) -> io::Result<Vec<u8>> {
        let part = self.get(offset..).and_then(|rest| rest.get(..length));
        part.map(<[u8]>::to_vec).ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
    }
}

impl Blob for Arc<dyn Blob> {
    fn size(&self) -> u64 {
        (**self).size()
    }

    fn read_at(&self, offset: usize, length: usize) -> io::Result<Vec<u8>> {
        (**self).read_at(offset, length)
    }
}

/// Adapts a blob to [`Read`] and [`Seek`].
pub struct BlobReader {
    blob: Box<dyn Blob>,
    position: u64,
}

impl BlobReader {
    pub fn new(blob: Box<dyn Blob>) -> Self {
        Self { blob, position: 0 }
    }
}

impl Read for BlobReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.blob.size().saturating_sub(self.position).min(buffer.len() as u64) as usize;
        if length > 0 {
            let offset = usize::try_from(self.position).map_err(io::Error::other)?;
            buffer[..length].copy_from_slice(&self.blob.read_at(offset, length)?);
        }
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for BlobReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.blob.size().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
