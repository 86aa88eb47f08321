//! The lists at the end of some records: a device's events, a path's steps and the lines of a talk.

use super::record::Layout;
use super::storage::{Spec, unsigned};
use crate::formats::fields::{EntryKinds, Refusal, Value, refuse};
use crate::formats::reader::Reader;
use crate::formats::{Result, limits};

/// An entry is a code, and then the fields of the kind that has this code.
pub struct EntryTable {
    /// The key under which an entry names its kind.
    pub tag: &'static str,
    pub plural: &'static str,
    /// The size of the code in bytes. A list with one kind of entry stores none.
    pub code_size: usize,
    /// Each kind's name and fields, by its code.
    pub kinds: &'static [(&'static str, &'static [Spec])],
    pub most: usize,
}

pub struct EntryList<'a> {
    /// Each entry's code and fields.
    pub entries: Vec<(usize, Layout<'a>)>,
    /// A code that no kind has. It ends the list, since the size of its entry is unknown.
    pub unknown_code: Option<u32>,
    /// The size of the entries in bytes.
    pub size: usize,
}

impl EntryTable {
    pub fn kinds(&self) -> EntryKinds {
        let blank = |spec: &Spec| spec.field(spec.storage.read(&vec![0; spec.storage.size()]));
        let fields = |specs: &[Spec]| specs.iter().filter(|spec| !spec.name.is_empty()).map(blank).collect();
        EntryKinds { tag: self.tag, kinds: self.kinds.iter().map(|&(name, specs)| (name, fields(specs))).collect() }
    }

    pub fn read<'a>(&self, bytes: &'a [u8], count: usize) -> Result<EntryList<'a>> {
        limits::check(self.plural, count, self.most)?;
        let mut data = Reader::new(bytes);
        let mut entries = Vec::new();
        for _ in 0..count {
            let code = unsigned(data.take(self.code_size)?);
            let Some((_, specs)) = self.kinds.get(code as usize) else {
                return Ok(EntryList { entries, unknown_code: Some(code), size: bytes.len() });
            };
            let own = data.take(specs.iter().map(|spec| spec.storage.size()).sum())?;
            entries.push((code as usize, Layout::of(own, specs.iter())));
        }
        Ok(EntryList { entries, unknown_code: None, size: data.position() })
    }

    pub fn value_of(&self, list: &EntryList) -> Value {
        Value::list(list.entries.iter().map(|(code, layout)| {
            let kind = (self.tag.to_owned(), self.kinds[*code].0.into());
            let fields = layout.fields().into_iter().map(|field| (field.name, field.value));
            Value::Table([kind].into_iter().chain(fields).collect())
        }))
    }

    pub fn write(&self, value: &Value) -> std::result::Result<Vec<u8>, Refusal> {
        let Value::List(entries) = value else { refuse!("{value} is not a list of {}", self.plural) };
        limits::check(self.plural, entries.len(), self.most)?;
        let mut bytes = Vec::new();
        for (entry, number) in entries.iter().zip(1..) {
            self.write_entry(entry, &mut bytes).map_err(|why| why.about(format_args!("{} {number}", self.tag)))?;
        }
        Ok(bytes)
    }

    /// A field that the entry does not give is zero.
    fn write_entry(&self, entry: &Value, out: &mut Vec<u8>) -> std::result::Result<(), Refusal> {
        let (tag, kinds) = (self.tag, self.kinds);
        let (Value::Table(members), Some(Value::Text(kind))) = (entry, entry.member(tag)) else {
            refuse!("{entry} is not a table such as {{ {tag} = \"{}\" }}", kinds[kinds.len() / 2].0)
        };
        let Some(code) = kinds.iter().position(|(name, _)| name.eq_ignore_ascii_case(kind)) else {
            refuse!("\"{kind}\" is none of {}", Vec::from_iter(kinds.iter().map(|(name, _)| *name)).join(", "))
        };
        let specs = kinds[code].1;
        let known = || [tag].into_iter().chain(specs.iter().map(|spec| spec.name)).filter(|name| !name.is_empty());
        if let Some((stray, _)) = members.iter().find(|(name, _)| !known().any(|own| own.eq_ignore_ascii_case(name))) {
            return Err(Refusal::no_field(stray, known()));
        }
        out.extend(&code.to_le_bytes()[..self.code_size]);
        for Spec { name, storage, .. } in specs {
            let given = entry.member(name).map(|value| storage.write(value).map_err(|why| why.about(name)));
            out.extend(given.transpose()?.unwrap_or_else(|| vec![0; storage.size()]));
        }
        Ok(())
    }
}
