//! How one field is stored.

use std::ops::RangeInclusive;

use super::entries::EntryTable;
use crate::formats::fields::{Field, FieldKind, Names, Reference, Refusal, Value};
use crate::formats::reader::padded_text;

/// A row of the table of fields. Each field starts where the one before it ends.
#[derive(Clone, Copy)]
pub struct Spec {
    /// It is empty for bytes that are no field of their own.
    pub name: &'static str,
    pub storage: Storage,
    pub refers_to: Option<Reference>,
}

/// The first number of a variant is its size in bytes, but for `Floats`.
#[derive(Clone, Copy)]
pub enum Storage {
    /// A byte has no sign, and wider integers have one.
    Integer(usize),
    Floats(usize),
    /// Blue, green, red and alpha.
    Colour,
    Text(usize),
    Choice(usize, Names),
    Flags(usize, Names),
    Padding(usize),
    /// The length of the record's list of entries.
    Count(usize),
    /// A list, which is the last field of its record.
    Entries(&'static EntryTable),
}

impl Spec {
    pub const fn naming(self, reference: Reference) -> Self {
        Self { refers_to: Some(reference), ..self }
    }

    pub fn field(&self, value: Value) -> Field {
        Field { refers_to: self.refers_to, ..Field::new(self.name, self.storage.kind(), value) }
    }
}

impl Storage {
    /// The size in bytes. That of a list is the size of an empty one.
    pub fn size(self) -> usize {
        match self {
            Self::Integer(size)
            | Self::Text(size)
            | Self::Choice(size, _)
            | Self::Flags(size, _)
            | Self::Padding(size)
            | Self::Count(size) => size,
            Self::Floats(count) => 4 * count,
            Self::Colour => 4,
            Self::Entries(_) => 0,
        }
    }

    fn kind(self) -> FieldKind {
        match self {
            Self::Integer(size) | Self::Count(size) => FieldKind::Integer(integer_range(size)),
            Self::Floats(1) => FieldKind::Number,
            Self::Floats(_) => FieldKind::Numbers,
            Self::Colour => FieldKind::Colour,
            Self::Text(size) => FieldKind::Text { longest: size - 1 },
            Self::Choice(_, names) => FieldKind::Choice(names),
            Self::Flags(_, names) => FieldKind::Flags(names),
            Self::Padding(_) => FieldKind::Bytes,
            Self::Entries(table) => FieldKind::Entries(table.kinds()),
        }
    }

    /// Reads a field from exactly its bytes. A list needs its count too, so [`EntryTable`] reads that.
    pub fn read(self, bytes: &[u8]) -> Value {
        match (self, bytes) {
            (Self::Integer(_), &[a, b]) => i16::from_le_bytes([a, b]).into(),
            (Self::Integer(_), &[a, b, c, d]) => i32::from_le_bytes([a, b, c, d]).into(),
            (Self::Floats(_), &[a, b, c, d]) => f32::from_le_bytes([a, b, c, d]).into(),
            (Self::Floats(_), _) => Value::list(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes)),
            (Self::Colour, &[b, g, r, u8::MAX]) => Value::list([r, g, b]),
            (Self::Colour, &[b, g, r, a]) => Value::list([r, g, b, a]),
            (Self::Text(_), _) => padded_text(bytes).into(),
            (Self::Choice(_, names), _) => Value::of_choice(unsigned(bytes), names),
            (Self::Flags(_, names), _) => Value::of_flags(unsigned(bytes), names),
            (Self::Entries(_), _) => Value::List(Vec::new()),
            _ => unsigned(bytes).into(),
        }
    }

    pub fn write(self, value: &Value) -> Result<Vec<u8>, Refusal> {
        let largest = |size| *integer_range(size).end() as u32;
        let mut bytes = match self {
            Self::Integer(size) | Self::Count(size) => value.to_integer(integer_range(size))?.to_le_bytes().into(),
            Self::Floats(count) => value.to_numbers(count)?.into_iter().flat_map(f32::to_le_bytes).collect(),
            Self::Colour => value.to_colour().map(|[r, g, b, a]| vec![b, g, r, a])?,
            Self::Text(size) => value.to_stored_text(size - 1)?,
            Self::Choice(size, names) => value.to_choice(names, largest(size))?.to_le_bytes().into(),
            Self::Flags(size, names) => value.to_flags(names, largest(size))?.to_le_bytes().into(),
            Self::Padding(_) => Vec::new(),
            Self::Entries(table) => return table.write(value),
        };
        bytes.resize(self.size(), 0);
        Ok(bytes)
    }
}

/// Tools disagree on whether ids have a sign, so both readings are taken.
fn integer_range(size: usize) -> RangeInclusive<i64> {
    let values = 1i64 << (8 * size);
    if size == 1 { 0..=values - 1 } else { -values / 2..=values - 1 }
}

/// Reads a little-endian integer of up to four bytes.
pub fn unsigned(bytes: &[u8]) -> u32 {
    bytes.iter().take(4).rev().fold(0, |number, &byte| number << 8 | u32::from(byte))
}
