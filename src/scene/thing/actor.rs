//! The blocks of one of Turok's actors.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::scene::{Property, PropertySheet, Topic};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ActorBlock {
    pub name: String,
    pub value: BlockValue,
    pub children: Vec<ActorBlock>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum BlockValue {
    /// The block only groups its children.
    None,
    Integer(i64),
    Floats(Vec<f32>),
    /// A text value, or the label of a group.
    Text(String),
    /// The bytes of a value whose type is not known.
    Raw(Vec<u8>),
}

impl ActorBlock {
    /// Rows keep the names that the file gives its blocks. The block's own row comes first.
    pub(super) fn sheet(&self) -> PropertySheet {
        let mut sheet = PropertySheet::default();
        sheet.add(Topic::Identity, Some(Property::new(&self.name, &self.value)).filter(|row| !row.is_blank()));
        for child in &self.children {
            let (topic, suffix) = match child.name.to_ascii_uppercase().as_str() {
                "ID" | "NAME" => (Topic::Identity, ""),
                "POS" | "POSITION" => (Topic::Place, "units"),
                "ROT" => (Topic::Place, "degrees"),
                "SCALE" => (Topic::Geometry, ""),
                _ => (Topic::Blocks, ""),
            };
            sheet.add(topic, [child.tree().with_suffix(suffix)]);
        }
        sheet
    }

    fn tree(&self) -> Property {
        Property::new(&self.name, &self.value).with_children(self.children.iter().map(Self::tree))
    }
}

impl fmt::Display for BlockValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Integer(number) => number.fmt(f),
            Self::Floats(floats) => {
                let numbers: Vec<String> = floats.iter().map(|float| format!("{float:?}")).collect();
                f.write_str(&numbers.join(", "))
            }
            Self::Text(text) => f.write_str(text),
            Self::Raw(bytes) => f.write_str(&bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>()),
        }
    }
}
