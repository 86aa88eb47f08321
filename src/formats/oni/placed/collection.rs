//! One `BINACJBO` instance: the records of one kind, and the bytes around them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Record;
use crate::formats::oni::Warnings;
use crate::formats::oni::instance_file::Instance;
use crate::formats::oni::level::Roots;
use crate::formats::oni::library::{Library, binary_data};
use crate::formats::oni::objects::Object;
use crate::formats::reader::{Append, Reader};
use crate::formats::{Result, Within, limits};
use crate::support::omission::Omission;

/// Of every collection on the CD.
const VERSION: u32 = 39;
const MAGIC: &[u8; 4] = b"CJBO";
/// The game has one collection for each of some twenty kinds of object. Without a limit, thousands could all name the
/// same large data.
const MOST_COLLECTIONS: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Collection {
    /// The instance's name without `BINA`, such as `CJBOTrigger Volume`.
    pub name: String,
    /// All the records, damaged ones too.
    pub records: Vec<Record>,
    version: u32,
    /// How much the stored size exceeds the true size of what follows it. Tools count it differently.
    size_surplus: u32,
    /// All that follows the last record, which is usually the zero that ends the list.
    tail: Vec<u8>,
}

impl Collection {
    /// `kind` is what follows `BINACJBO` in the instance's name.
    pub fn empty(kind: &str) -> Self {
        Self { name: format!("CJBO{kind}"), records: Vec::new(), version: VERSION, size_surplus: 0, tail: vec![0; 4] }
    }

    /// Reads the collections of a level. Each damaged record is reported here, and costs only itself.
    pub fn read_all(library: &Library, roots: &Roots, warnings: &mut Warnings) -> Result<Vec<Arc<Self>>> {
        let instances = library.own_starting_with("BINACJBO");
        if instances.len() > MOST_COLLECTIONS {
            let words = format!("only the first {MOST_COLLECTIONS} collections of objects are read");
            warnings.omit(Omission::NotLoaded(words));
        }
        let mut collections: Vec<Arc<Self>> = Vec::new();
        for bina in instances.into_iter().take(MOST_COLLECTIONS) {
            let collection = bina.and_then(|bina| Self::read(&bina, warnings));
            collections.extend(warnings.tolerate("objects", collection.map(Some)).map(Arc::new));
            let count = collections.iter().map(|collection| collection.records.len()).sum();
            limits::check("objects", count, limits::THINGS).within(roots.akev.file.label())?;
        }
        Ok(collections)
    }

    fn read(bina: &Instance, warnings: &mut Warnings) -> Result<Self> {
        let collection = Self::parse(bina.short_name().unwrap_or_default(), &binary_data(bina)?).within(bina)?;
        if collection.version != VERSION {
            warnings.omit(Omission::NotLoaded(format!(
                "{bina}: has version {} and is read as version {VERSION}, so its objects may be wrong",
                collection.version
            )));
        }
        for (index, record) in collection.records.iter().enumerate() {
            warnings.skip("object", Object::read(record).within(format_args!("{bina}: record {index}")));
        }
        // A size of 0 ends the list, so one that stops without it has been cut.
        let mut tail = Reader::new(&collection.tail);
        if let Some(size) = warnings.skip("rest of the collection", tail.u32().within(bina)) {
            let place = format_args!("{bina}: record {}", collection.records.len());
            warnings.skip("object", tail.take(size as usize).within(place));
        }
        Ok(collection)
    }

    pub fn parse(name: String, bytes: &[u8]) -> Result<Self> {
        let mut data = Reader::new(bytes);
        data.expect(MAGIC, "a collection of objects")?;
        let size_surplus = data.u32()?.wrapping_sub(data.remaining() as u32);
        let version = data.u32()?;
        let mut records = Vec::new();
        let mut tail = data.rest();
        while let Ok(size @ 1..) = data.u32()
            && let Ok(record) = data.take(size as usize)
        {
            limits::check("objects", records.len() + 1, limits::THINGS)?;
            records.push(Record::from_bytes(record));
            tail = data.rest();
        }
        Ok(Self { name, records, version, size_surplus, tail: tail.into() })
    }

    /// Whether it has the usual version, and ends as it should. Its records are then all that it holds.
    pub fn is_regular(&self) -> bool {
        self.version == VERSION && self.tail.iter().take(4).all(|&byte| byte == 0)
    }

    /// The objects of the records that can be read.
    pub fn objects(&self) -> impl Iterator<Item = Object> {
        self.records.iter().filter_map(|record| Object::read(record).ok())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut rest = Vec::new();
        rest.put(self.version);
        for record in &self.records {
            rest.put(record.bytes().len() as u32);
            rest.extend(record.bytes());
        }
        rest.extend(&self.tail);
        let size = (rest.len() as u32).wrapping_add(self.size_surplus);
        [MAGIC, &size.to_le_bytes()[..], &rest].concat()
    }
}
