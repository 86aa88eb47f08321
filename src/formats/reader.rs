//! The one bounds-checked reader. A count is checked against the bytes at hand before anything is allocated.

use bytemuck::Pod;

use super::{Cause, Result, fail, require};
use crate::support::text;

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// Returns a reader of the same bytes at another offset. The offset is checked only when something is read there.
    pub fn at(self, position: usize) -> Self {
        Self { position, ..self }
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn remaining(&self) -> usize {
        self.bytes.len().saturating_sub(self.position)
    }

    pub fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.position..).unwrap_or_default()
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let Some(taken) = self.bytes.get(self.position..).and_then(|rest| rest.get(..length)) else {
            fail!(Cause::CutShort { needed: length, offset: self.position, end: self.bytes.len() });
        };
        self.position += length;
        Ok(taken)
    }

    /// Takes the next `length` bytes as a reader of their own. Its offsets, and so its errors, still count from the
    /// start of the whole.
    pub fn section(&mut self, length: usize) -> Result<Self> {
        let position = self.position;
        self.take(length)?;
        Ok(Self { bytes: &self.bytes[..self.position], position })
    }

    /// Steps over `count` values that are not needed.
    pub fn skip<T: Pod>(&mut self, count: usize) -> Result<()> {
        self.records::<T>(count).map(drop)
    }

    pub fn read<T: Pod>(&mut self) -> Result<T> {
        self.take(size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.read()
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.read()
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.read()
    }

    pub fn f32(&mut self) -> Result<f32> {
        self.read()
    }

    /// Checks the four letters with which a block of data starts.
    pub fn expect(&mut self, magic: &[u8; 4], format: &'static str) -> Result<()> {
        require!(self.take(4)? == magic, Cause::OtherFormat { format, length: self.bytes.len() });
        Ok(())
    }

    /// Reads `count` records lazily, after checking that all of them are there.
    pub fn records<T: Pod>(&mut self, count: usize) -> Result<impl ExactSizeIterator<Item = T> + use<'a, T>> {
        let size = size_of::<T>();
        let left = self.remaining();
        require!(count <= left / size, Cause::DoesNotFit { count, size, left });
        Ok(self.take(count * size)?.chunks_exact(size).map(bytemuck::pod_read_unaligned))
    }

    pub fn vec<T: Pod>(&mut self, count: usize) -> Result<Vec<T>> {
        Ok(self.records(count)?.collect())
    }

    /// Reads a text field of fixed width that is padded with NULs.
    pub fn text(&mut self, width: usize) -> Result<String> {
        self.take(width).map(padded_text)
    }
}

pub fn until_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}

/// Decodes the text before the first NUL.
pub fn padded_text(bytes: &[u8]) -> String {
    text::decode(until_nul(bytes))
}

/// Appends values to a buffer in the layout that [`Reader`] reads.
pub trait Append {
    fn put<T: Pod>(&mut self, value: T);
    /// Pads with zeros up to `offset`, then appends.
    fn put_at<T: Pod>(&mut self, offset: usize, value: T);
    /// Replaces bytes that the buffer has already.
    fn overwrite<T: Pod>(&mut self, offset: usize, value: T);
    /// Cuts `text` so that at least one NUL ends the field.
    fn put_text(&mut self, text: &str, width: usize);
}

impl Append for Vec<u8> {
    fn put<T: Pod>(&mut self, value: T) {
        self.extend_from_slice(bytemuck::bytes_of(&value));
    }

    fn put_at<T: Pod>(&mut self, offset: usize, value: T) {
        self.resize(offset, 0);
        self.put(value);
    }

    fn overwrite<T: Pod>(&mut self, offset: usize, value: T) {
        self[offset..offset + size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
    }

    fn put_text(&mut self, text: &str, width: usize) {
        let end = self.len() + width;
        self.extend(text::encode(text).iter().take(width - 1));
        self.resize(end, 0);
    }
}
