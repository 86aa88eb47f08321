//! The block tree of Turok: Evolution's actor instance (ATI) and actor definition (ATR) files.
//!
//! Loading and then saving gives the same bytes, whatever kinds, size widths or stale counts the file has.
//!
//! ```
//! use gunkview::formats::ati::{Block, Document, Payload, Signature, Value};
//!
//! let id = Block::new("ID", Payload::Value { kind: 5, bytes: vec![7] });
//! let actor = Block::new("ACTOR", Payload::Labelled { label: b"a.atr".to_vec(), children: vec![id] });
//! let bytes = Document { signature: Signature::Instances, blocks: vec![actor] }.to_bytes()?;
//!
//! let document = Document::parse(&bytes)?;
//! assert_eq!(document.blocks[0].child("ID").and_then(Block::value), Some(Value::Integer(7)));
//! # Ok::<(), gunkview::formats::Error>(())
//! ```

pub(crate) mod actor;
mod read;
mod write;

use serde::{Deserialize, Serialize};

use crate::support::text;

const KIND_BITS: u8 = 0x1f;
const HAS_COUNT: u8 = 0x20;
const GROUP: u8 = 1;
const LABELLED: u8 = 2;

/// A whole ATI or ATR file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    /// Whether the file is an ATI or an ATR.
    pub signature: Signature,
    /// The top-level blocks, in order.
    pub blocks: Vec<Block>,
}

/// The first four bytes of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Signature {
    /// An ATI.
    Instances,
    /// An ATR.
    Definition,
}

/// A named value, or a named list of blocks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Block {
    /// Names are upper-case ASCII in known files, and may repeat.
    pub name: Vec<u8>,
    /// The block's children or value.
    pub payload: Payload,
    /// The narrowest size field to write; a payload that needs a wider one gets it.
    pub size_width: SizeWidth,
    /// Whether the header counts the children.
    pub count: Count,
    /// The stored depth, where it disagrees with the block's place in the tree.
    pub stale_depth: Option<u8>,
}

/// The content of a block. Its kind alone decides between children and a value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Payload {
    /// A list of blocks, stored as kind 1.
    Group(Vec<Block>),
    /// A label followed by a list of blocks, stored as kind 2.
    Labelled {
        /// The label, without its length byte and NUL.
        label: Vec<u8>,
        /// The blocks after the label.
        children: Vec<Block>,
    },
    /// Any other kind, as stored. [`Block::value`] interprets it.
    Value {
        /// The kind is 0, or 3 to 31.
        kind: u8,
        /// The whole payload.
        bytes: Vec<u8>,
    },
}

/// The width of a block's size field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum SizeWidth {
    /// One byte.
    One = 1,
    /// Two bytes.
    Two = 2,
    /// Four bytes.
    Four = 3,
}

/// A block's count field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Count {
    /// The header has no count field.
    Absent,
    /// The number of children, worked out when saving.
    Children,
    /// A stored number that is not the number of children.
    Stored(u16),
}

/// A payload read by its kind.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// Kinds 5 to 7, taken as signed, and 8 and 9, taken as unsigned.
    Integer(i64),
    /// Kind 10.
    Floats(Vec<f32>),
    /// Kind 11, without its NUL.
    Text(&'a [u8]),
    /// An unknown kind, or a known one of an unexpected size.
    Raw(&'a [u8]),
}

impl Signature {
    pub(crate) fn of(start: &[u8]) -> Option<Self> {
        [Self::Instances, Self::Definition].into_iter().find(|signature| start.starts_with(signature.bytes()))
    }

    fn bytes(self) -> &'static [u8; 4] {
        match self {
            Self::Instances => b"\x01ati",
            Self::Definition => b"\x01atr",
        }
    }
}

impl Document {
    /// The number of blocks at all depths.
    pub fn block_count(&self) -> usize {
        Block::count_in(&self.blocks)
    }
}

impl Block {
    /// A block with the narrowest size field and no count. The name is stored as it is given, and read as Windows-1252.
    pub fn new(name: impl Into<Vec<u8>>, payload: Payload) -> Self {
        Self { name: name.into(), payload, size_width: SizeWidth::One, count: Count::Absent, stale_depth: None }
    }

    /// The block's kind, which is the low five bits of its tag.
    pub fn kind(&self) -> u8 {
        match self.payload {
            Payload::Group(_) => GROUP,
            Payload::Labelled { .. } => LABELLED,
            Payload::Value { kind, .. } => kind,
        }
    }

    /// The block's direct children. A value has none.
    pub fn children(&self) -> &[Block] {
        match &self.payload {
            Payload::Group(children) | Payload::Labelled { children, .. } => children,
            Payload::Value { .. } => &[],
        }
    }

    /// The first child called `name`, in any letter case.
    pub fn child(&self, name: &str) -> Option<&Block> {
        self.children().iter().find(|child| child.is(name))
    }

    /// Interprets the payload by its kind. Returns `None` for a block that holds other blocks.
    pub fn value(&self) -> Option<Value<'_>> {
        let Payload::Value { kind, bytes } = &self.payload else { return None };
        Some(match (kind, bytes.as_slice()) {
            (5, &[a]) => Value::Integer(i8::from_le_bytes([a]).into()),
            (6, &[a, b]) => Value::Integer(i16::from_le_bytes([a, b]).into()),
            (7, &[a, b, c, d]) => Value::Integer(i32::from_le_bytes([a, b, c, d]).into()),
            (8, &[a]) => Value::Integer(a.into()),
            (9, &[a, b]) => Value::Integer(u16::from_le_bytes([a, b]).into()),
            (10, _) if bytes.len() % 4 == 0 => {
                Value::Floats(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
            }
            (11, [text @ .., 0]) => Value::Text(text),
            _ => Value::Raw(bytes),
        })
    }

    /// The number of these blocks and their descendants.
    pub(crate) fn count_in<'a>(blocks: impl IntoIterator<Item = &'a Self>) -> usize {
        blocks.into_iter().map(|block| 1 + Self::count_in(block.children())).sum()
    }

    pub(crate) fn children_mut(&mut self) -> Option<&mut Vec<Self>> {
        match &mut self.payload {
            Payload::Group(children) | Payload::Labelled { children, .. } => Some(children),
            Payload::Value { .. } => None,
        }
    }

    pub(crate) fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(&text::encode(name))
    }

    pub(crate) fn name_text(&self) -> String {
        text::decode(&self.name)
    }

    /// The block's label or value, as text for display.
    pub(crate) fn summary(&self) -> String {
        match (&self.payload, self.value()) {
            (Payload::Labelled { label, .. }, _) => text::decode(label),
            (_, Some(Value::Integer(number))) => number.to_string(),
            (_, Some(Value::Floats(floats))) => {
                floats.iter().map(|float| format!("{float:?}")).collect::<Vec<_>>().join(", ")
            }
            (_, Some(Value::Text(bytes))) => text::decode(bytes),
            (_, Some(Value::Raw(bytes))) => bytes.iter().map(|byte| format!("{byte:02x}")).collect(),
            (_, None) => String::new(),
        }
    }
}
