//! One placed object's bytes, and its fields in them.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use serde::{Deserialize, Serialize};

use super::entries::EntryList;
use super::storage::{Spec, Storage, unsigned};
use super::table::{self, RecordKind};
use crate::formats::fields::{Field, Refusal, Value, refuse};
use crate::formats::oni::instance_file::Tag;
use crate::formats::reader::{Append, Reader, padded_text};
use crate::formats::{Cause, Error, Result};

const ID: Range<usize> = 4..8;
const UNREADABLE_LIST: &str = "it has an entry of an unknown type, which a change would destroy";

/// A record from its tag on. Its clones share their bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record(Arc<[u8]>);

/// Where the fields of a record or of an entry lie. Those past the end of a short record are absent.
pub struct Layout<'a> {
    bytes: &'a [u8],
    slots: Vec<(&'static Spec, Range<usize>)>,
}

impl Record {
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }

    /// A record whose fields are all zero.
    pub fn blank(tag: Tag, id: u32) -> Self {
        let mut bytes = Vec::new();
        bytes.put(tag);
        bytes.put(id);
        let specs = table::specs(tag, &[]);
        bytes.resize(specs.map(|spec| spec.storage.size()).sum::<usize>().next_multiple_of(4), 0);
        Self(bytes.into())
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn tag(&self) -> Tag {
        Reader::new(&self.0).read().unwrap_or(Tag::new(b"    "))
    }

    pub fn kind(&self) -> Option<&'static RecordKind> {
        RecordKind::of(self.tag())
    }

    pub fn id(&self) -> u32 {
        unsigned(self.0.get(ID).unwrap_or_default())
    }

    pub fn with_id(&self, id: u32) -> Self {
        self.spliced(ID, &id.to_le_bytes())
    }

    pub fn layout(&self) -> Layout<'_> {
        Layout::of(&self.0, table::specs(self.tag(), &self.0))
    }

    /// The data that the table has no fields for: the techniques of a melee profile, or all of an unknown kind's own.
    pub fn unnamed_data(&self) -> &[u8] {
        let has_more = self.kind().is_none_or(|kind| kind.tag == b"MELE");
        let end = self.layout().slots.last().map_or(0, |(_, range)| range.end);
        if has_more { &self.0[end..] } else { &[] }
    }

    /// The record with one field changed. Every other byte stays, unless a list or a sound's shape changes its size.
    pub fn with(&self, name: &str, value: &Value) -> std::result::Result<Self, Refusal> {
        if let Some(reshaped) = self.reshaped_for(name, value)? {
            return reshaped.with(name, value);
        }
        let layout = self.layout();
        let (spec, range) = layout.named(name)?;
        let bytes = spec.storage.write(value).map_err(|why| why.about(spec.name))?;
        if !matches!(spec.storage, Storage::Entries(_)) {
            return Ok(self.spliced(range, &bytes));
        }
        let Some(old) = layout.entries().ok().filter(|list| list.unknown_code.is_none()) else {
            refuse!("{}: {UNREADABLE_LIST}", spec.name)
        };
        let listed = self.with_entries(value.items().len(), &bytes);
        // A list that keeps its size also keeps whatever follows it.
        let end = range.start + bytes.len();
        Ok(if bytes.len() == old.size { listed.spliced(end..listed.0.len(), &self.0[end..]) } else { listed })
    }

    /// Stores a field unchecked. The bytes are cut to its size, or padded with zeros.
    pub fn with_bytes(&self, name: &str, bytes: &[u8]) -> Self {
        let Ok((_, range)) = self.layout().named(name) else { return self.clone() };
        let mut bytes = bytes.to_vec();
        bytes.resize(range.len(), 0);
        self.spliced(range, &bytes)
    }

    /// Replaces the list with which the record ends, unchecked.
    pub fn with_entries(&self, count: usize, bytes: &[u8]) -> Self {
        let layout = self.layout();
        let (Some(counter), Some((_, list))) = (layout.count(), layout.slots.last()) else { return self.clone() };
        let padding = vec![0; (list.start + bytes.len()).wrapping_neg() % 4];
        let counted = self.spliced(counter.clone(), &count.to_le_bytes()[..counter.len()]);
        counted.spliced(list.clone(), &[bytes, &padding].concat())
    }

    /// A sound is a box or two spheres. Naming the other shape, or one of its fields, first makes it that shape.
    fn reshaped_for(&self, name: &str, value: &Value) -> std::result::Result<Option<Self>, Refusal> {
        let layout = self.layout();
        let Ok((Spec { storage: Storage::Choice(_, shapes), .. }, range)) = layout.named(table::SHAPE) else {
            return Ok(None);
        };
        let wanted = match without_section(name).split_once('.') {
            Some((group, _)) => Value::from(group).to_choice(shapes, 0).ok(),
            None if without_section(name).eq_ignore_ascii_case(table::SHAPE) => Some(value.to_choice(shapes, 0)?),
            None => None,
        };
        let Some(wanted) = wanted.filter(|&wanted| wanted != unsigned(&self.0[range.clone()])) else { return Ok(None) };
        let Some((_, extent)) = table::SHAPE_DEFAULTS.iter().find(|(shape, _)| *shape == wanted) else {
            refuse!("{value} is no shape of a sound")
        };
        let mut bytes = self.0[..range.start].to_vec();
        bytes.put(wanted);
        bytes.extend_from_slice(bytemuck::cast_slice(extent));
        bytes.extend([layout.bytes("Volume")?, layout.bytes("Pitch")?].concat());
        bytes.resize(Self::blank(self.tag(), 0).0.len(), 0);
        Ok(Some(Self(bytes.into())))
    }

    fn spliced(&self, range: Range<usize>, bytes: &[u8]) -> Self {
        Self([&self.0[..range.start], bytes, &self.0[range.end..]].concat().into())
    }
}

/// A name may start with the XML element that holds it.
fn without_section(name: &str) -> &str {
    let is_section = |group: &str| ["Header", "OSD"].iter().any(|section| section.eq_ignore_ascii_case(group));
    name.split_once('.').filter(|(group, _)| is_section(group)).map_or(name, |(_, rest)| rest)
}

impl<'a> Layout<'a> {
    pub(super) fn of(bytes: &'a [u8], specs: impl Iterator<Item = &'static Spec>) -> Self {
        let mut start = 0;
        let slots = specs.map_while(|spec| {
            let is_list = matches!(spec.storage, Storage::Entries(_));
            let range = start..if is_list { bytes.len() } else { start + spec.storage.size() };
            start = range.end;
            (start <= bytes.len()).then_some((spec, range))
        });
        Self { slots: slots.collect(), bytes }
    }

    /// Each named field with its bytes, in the order in which they are stored.
    pub fn slots(&self) -> impl Iterator<Item = (&'static Spec, &'a [u8])> {
        let named = self.slots.iter().filter(|(spec, _)| !spec.name.is_empty());
        named.map(|(spec, range)| (*spec, &self.bytes[range.clone()]))
    }

    /// Finds a field as a user names it. `Flags` is the header's only if the kind has none of its own.
    pub fn named(&self, name: &str) -> std::result::Result<(&'static Spec, Range<usize>), Refusal> {
        let names = [name, without_section(name), &format!("Header.{name}")];
        let find = |name: &str| {
            self.slots.iter().find(|(spec, _)| !name.is_empty() && spec.name.eq_ignore_ascii_case(name)).cloned()
        };
        let unknown = || Refusal::no_field(name, self.slots().map(|(spec, _)| spec.name));
        names.into_iter().find_map(find).ok_or_else(unknown)
    }

    pub fn fields(&self) -> Vec<Field> {
        let field = |(spec, bytes): (&Spec, &[u8])| {
            let Storage::Entries(table) = spec.storage else { return spec.field(spec.storage.read(bytes)) };
            let list = self.entries().ok();
            let value = list.as_ref().map_or(Value::List(Vec::new()), |list| table.value_of(list));
            let is_whole = list.is_some_and(|list| list.unknown_code.is_none());
            Field { fixed: (!is_whole).then_some(UNREADABLE_LIST), ..spec.field(value) }
        };
        self.slots().map(field).collect()
    }

    /// The bytes of the field that has exactly this name in the table.
    pub fn bytes(&self, name: &str) -> Result<&'a [u8]> {
        let found = self.slots().find(|(spec, _)| spec.name == name);
        found.map(|(_, bytes)| bytes).ok_or_else(|| self.ends_before(name))
    }

    pub fn get<T: Pod>(&self, name: &str) -> Result<T> {
        Reader::new(self.bytes(name)?).read()
    }

    pub fn unsigned(&self, name: &str) -> Result<u32> {
        self.bytes(name).map(unsigned)
    }

    pub fn text(&self, name: &str) -> Result<String> {
        self.bytes(name).map(padded_text)
    }

    /// The list with which the record ends.
    pub fn entries(&self) -> Result<EntryList<'a>> {
        let (Some(count), Some((Spec { storage: Storage::Entries(table), .. }, range))) =
            (self.count(), self.slots.last())
        else {
            return Err(self.ends_before("list"));
        };
        table.read(&self.bytes[range.clone()], unsigned(&self.bytes[count]) as usize)
    }

    fn count(&self) -> Option<Range<usize>> {
        self.slots.iter().find(|(spec, _)| matches!(spec.storage, Storage::Count(_))).map(|(_, range)| range.clone())
    }

    fn ends_before(&self, name: &str) -> Error {
        Error::new(Cause::EndsBefore { field: name.into(), length: self.bytes.len() })
    }
}
