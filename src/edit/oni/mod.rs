//! The records of an Oni level that can be edited: its placed objects, its quads' flags and textures, and scripts.

mod kinds;
mod quads;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::quads::{QuadChange, StoredQuads};
use super::records::ids_besides;
use super::{Assignments, Origin, RecordSet, Target};
use crate::formats::fields::{Field, IdSpace, Reference, Refusal, Value, refuse};
use crate::formats::oni::objects::{Object, object_number};
use crate::formats::oni::placed::{Collection, Record};
use crate::formats::{bsl, limits};
use crate::scene::{QuadId, RecordId, ThingKey};
use crate::support::text::{decimals, decode, encode, is_windows_device};

/// An object's number has 24 bits in the quads that belong to it.
const LARGEST_NUMBER: u32 = 0xff_ffff;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OniRecords {
    pub collections: Vec<Arc<Collection>>,
    pub quads: Arc<StoredQuads>,
    /// The quads that differ from the stored ones.
    pub quad_changes: Arc<BTreeMap<QuadId, QuadChange>>,
    /// The text of each script file that edits have written, by the file's name.
    pub scripts: BTreeMap<String, Arc<str>>,
    /// The highest number that any record has had. That of a deleted record is not given out again.
    highest_number: u32,
}

/// The index of a collection, and of a record in it.
type Place = (usize, usize);

impl OniRecords {
    pub fn new(collections: Vec<Arc<Collection>>, quads: StoredQuads) -> Self {
        let records = collections.iter().flat_map(|collection| &collection.records);
        let highest_number = records.map(|record| object_number(record.id())).max().unwrap_or(0);
        Self {
            collections,
            quads: quads.into(),
            quad_changes: Arc::default(),
            scripts: BTreeMap::new(),
            highest_number,
        }
    }

    /// Every record, damaged ones too, in the order in which the level's things are made from them.
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.collections.iter().flat_map(|collection| &collection.records)
    }

    /// The text that edits have given the script file of this name, in any letter case.
    pub fn script(&self, name: &str) -> Option<&str> {
        self.scripts.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, text)| &**text)
    }

    /// The records that can be read, each with its key.
    fn keyed(&self, is_wanted: impl Fn(&Record) -> bool) -> impl Iterator<Item = (ThingKey, Place, &Record)> {
        let mut counts = HashMap::new();
        let all = self.collections.iter().enumerate().flat_map(|(outer, collection)| {
            collection.records.iter().enumerate().map(move |(inner, record)| ((outer, inner), record))
        });
        all.filter(move |(_, record)| is_wanted(record) && Object::read(record).is_ok()).map(move |(place, record)| {
            let (kind, number) = (kinds::kind_of(record), object_number(record.id()));
            let repeat = *counts.entry((kind, number)).and_modify(|count| *count += 1).or_insert(0);
            (ThingKey { kind, record: RecordId::Number(number), repeat }, place, record)
        })
    }

    fn find(&self, key: &ThingKey) -> Result<(Place, &Record), Refusal> {
        let RecordId::Number(number) = key.record else {
            refuse!("{key} is not a placed object, and only those can be edited")
        };
        let mut namesakes = self.keyed(|record| object_number(record.id()) == number);
        let Some((_, place, record)) = namesakes.find(|(own, ..)| own == key) else {
            refuse!("the level has no {key}; a key has the number of a record, not its id")
        };
        Ok((place, record))
    }

    fn records_in(&mut self, collection: usize) -> &mut Vec<Record> {
        &mut Arc::make_mut(&mut self.collections[collection]).records
    }

    /// The collection that takes a new record. It is made if the level has none for the record's kind.
    fn collection_for(&mut self, record: &Record) -> usize {
        let empty = Collection::empty(record.kind().map_or("Object", |kind| kind.collection));
        let found = self.collections.iter().position(|own| own.name.eq_ignore_ascii_case(&empty.name));
        found.unwrap_or_else(|| {
            // A level's collections are read in the order of their names.
            let index = self.collections.partition_point(|own| own.name < empty.name);
            self.collections.insert(index, empty.into());
            index
        })
    }

    /// The collection that has a record, or that had it.
    pub fn collection_of(&self, key: &ThingKey) -> Option<&Collection> {
        if let Ok(((collection, _), _)) = self.find(key) {
            return Some(&self.collections[collection]);
        }
        let name = Collection::empty(kinds::new_record(key.kind).ok()?.kind()?.collection).name;
        self.collections.iter().map(Arc::as_ref).find(|own| own.name.eq_ignore_ascii_case(&name))
    }

    /// Gives a new record a free id, unless `set` is about to give it one.
    fn with_free_id(&self, record: Record, set: &Assignments) -> Result<Record, Refusal> {
        let is_open = |name: &str| !set.iter().any(|(own, _)| own.eq_ignore_ascii_case(name));
        let Some((name, ..)) = own_id(&record).filter(|(name, ..)| is_open(name)) else { return Ok(record) };
        // A file may add thousands, so this reads only the ids, which all records of a kind have in one place.
        let (spec, range) = record.layout().named(name)?;
        let kin = self.records().filter(|other| other.tag() == record.tag());
        let taken = kin.filter_map(|other| match spec.storage.read(other.bytes().get(range.clone())?) {
            Value::Integer(id) => Some(id),
            _ => None,
        });
        let Some(id) = ids_besides(taken.collect()).next() else { refuse!("every {name} is taken") };
        record.with(name, &id.into())
    }
}

/// The field by which other records name this one, with its kind and its value.
fn own_id(record: &Record) -> Option<(&'static str, IdSpace, i64)> {
    record.layout().slots().find_map(|(spec, bytes)| match (spec.refers_to, spec.storage.read(bytes)) {
        (Some(Reference::OwnId(space)), Value::Integer(id)) => Some((spec.name, space, id)),
        _ => None,
    })
}

fn changed(record: &Record, set: &Assignments) -> Result<Record, Refusal> {
    let new = set.iter().try_fold(record.clone(), |record, (name, value)| record.with(name, value))?;
    Object::read(&new)?;
    kinds::keep_baked_fields(record, &new)?;
    Ok(new)
}

impl RecordSet for OniRecords {
    fn keys(&self) -> Vec<ThingKey> {
        self.keyed(|_| true).map(|(key, ..)| key).collect()
    }

    fn fields(&self, target: &Target) -> Result<Vec<Field>, Refusal> {
        let record = match target {
            Target::Thing(key) => self.find(key)?.1,
            Target::Quad(id) => return self.quad_fields(*id),
        };
        let marked = |field: Field| Field { fixed: field.fixed.or(kinds::why_fixed(record, &field.name)), ..field };
        Ok(record.layout().fields().into_iter().map(marked).collect())
    }

    fn identity(&self, target: &Target) -> Option<String> {
        let at = |position: glam::Vec3| format!("at {}", decimals(position.round().to_array(), ", "));
        let record = match target {
            Target::Thing(key) => self.find(key).ok()?.1,
            Target::Quad(id) => return self.quads.centres.get(id.index()).copied().map(at),
        };
        let fields = record.layout();
        let name = fields.text("Name").ok().filter(|name| !name.is_empty());
        let id = || own_id(record).map(|(name, _, id)| format!("{name} {id}"));
        let place = || Some(format!("{} {}", fields.text("Class").ok()?, at(fields.get("Position").ok()?)));
        Some(name.or_else(id).or_else(place).unwrap_or_else(|| record.tag().to_string()))
    }

    fn ids(&self, space: IdSpace) -> Vec<(ThingKey, i64)> {
        let own = self.keyed(|record| kinds::id_space_of(record) == Some(space));
        own.filter_map(|(key, _, record)| Some((key, own_id(record)?.2))).collect()
    }

    fn change(&mut self, target: &Target, set: &Assignments) -> Result<(), Refusal> {
        let key = match target {
            Target::Thing(key) => key,
            Target::Quad(id) => return self.change_quad(*id, set),
        };
        let ((collection, index), record) = self.find(key)?;
        let record = changed(record, set).map_err(|why| why.about(key))?;
        self.records_in(collection)[index] = record;
        Ok(())
    }

    fn insert(&mut self, origin: Origin, number: Option<u32>, set: &Assignments) -> Result<ThingKey, Refusal> {
        let (collection, model) = match origin {
            Origin::Copy(source) => self.find(source).map(|(place, record)| (Some(place.0), record.clone()))?,
            Origin::New(kind) => (None, kinds::new_record(kind)?),
        };
        let kind = kinds::kind_of(&model);
        kinds::refuse_if_baked(kind, "added")?;
        limits::check("objects", self.records().count() + 1, limits::THINGS)?;
        let number = number.filter(|&own| own > self.highest_number).unwrap_or(self.highest_number + 1);
        if number > LARGEST_NUMBER {
            refuse!("no number is left for a new object");
        }
        // Some tools keep the object's type in the top byte of its id.
        let record = self.with_free_id(model.with_id(model.id() & !LARGEST_NUMBER | number), set)?;
        let record = changed(&record, set).map_err(|why| why.about(format_args!("the new {}", kind.name())))?;
        let collection = collection.unwrap_or_else(|| self.collection_for(&record));
        self.records_in(collection).push(record);
        self.highest_number = number;
        Ok(ThingKey { kind, record: RecordId::Number(number), repeat: 0 })
    }

    fn delete(&mut self, key: &ThingKey) -> Result<(), Refusal> {
        let ((collection, index), _) = self.find(key)?;
        kinds::refuse_if_baked(key.kind, "deleted")?;
        self.records_in(collection).remove(index);
        Ok(())
    }

    fn write_script(&mut self, name: &str, text: &str) -> Result<(), Refusal> {
        let is_plain = |stem: &str| {
            !is_windows_device(stem.split('.').next().unwrap_or_default().trim_end())
                && stem.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '_')
                && stem.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-. ".contains(letter))
        };
        if name.len() > 64 || !name.to_ascii_lowercase().strip_suffix(".bsl").is_some_and(is_plain) {
            refuse!("\"{name}\" is not a name such as my_mod.bsl, of up to 64 letters, digits and _");
        }
        limits::check("bytes of script", text.len(), bsl::MOST_FILE_BYTES)?;
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if let Some(index) = text.lines().position(|line| decode(&encode(line)) != line) {
            refuse!("line {} of {name} has a character that the game cannot store", index + 1);
        }
        let known = self.scripts.keys().find(|own| own.eq_ignore_ascii_case(name)).cloned();
        limits::check("script files", self.scripts.len() + usize::from(known.is_none()), bsl::MOST_FILES)?;
        self.scripts.insert(known.unwrap_or_else(|| name.into()), text.into());
        Ok(())
    }
}
