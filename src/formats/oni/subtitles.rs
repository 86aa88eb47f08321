//! SUBT: a table of named texts. One holds the subtitles, and another the messages.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::instance_file::Instance;
use crate::formats::reader::{Reader, until_nul};
use crate::formats::{Result, Within, limits};
use crate::support::text;

pub const RAW_OFFSET: usize = 0x10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TextTable {
    pub entries: Vec<NamedText>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedText {
    pub name: String,
    pub text: Arc<str>,
}

impl TextTable {
    pub fn read(subt: &Instance) -> Result<Self> {
        let start = subt.field::<u32>(RAW_OFFSET)? as usize;
        let entry = |offset: u32| {
            let bytes = subt.file.raw().read_at_most(start.saturating_add(offset as usize), limits::TEXT_BYTES)?;
            let name = until_nul(&bytes);
            let words = until_nul(Reader::new(&bytes).at(name.len() + 1).rest());
            Ok(NamedText { name: text::decode(name), text: text::decode(words).into() })
        };
        let offsets = subt.array_of_at_most("texts", limits::TEXTS)?;
        Ok(Self { entries: offsets.into_iter().map(entry).collect::<Result<_>>().within(subt)? })
    }

    pub fn message(&self, name: &str) -> Option<&Arc<str>> {
        self.entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(name)).map(|entry| &entry.text)
    }

    /// The entry `01_01_01` is for the line `c01_01_01griffin`.
    pub fn subtitle(&self, line: &str) -> Option<&Arc<str>> {
        let is_for_line = |NamedText { name, .. }: &&NamedText| {
            let skipped = usize::from(name.starts_with(|letter: char| letter.is_ascii_digit()));
            let start = line.as_bytes().get(skipped..skipped + name.len());
            !name.is_empty() && start.is_some_and(|start| start.eq_ignore_ascii_case(name.as_bytes()))
        };
        self.entries.iter().find(is_for_line).map(|entry| &entry.text)
    }
}
