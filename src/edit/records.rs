//! The records of a level, whichever game it is from.

use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};

use super::{ActorRecords, Assignments, Edit, FieldRecords, OniRecords, Target};
use crate::formats::fields::{Field, IdSpace, Refusal, Value, refuse};
use crate::scene::{ThingKey, ThingKind};

/// A clone is cheap, and shares all that neither side changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Records {
    Oni(OniRecords),
    Actors(ActorRecords),
    Field(FieldRecords),
}

/// What a new record starts from.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Copy(&'a ThingKey),
    New(ThingKind),
}

/// What each game's records can do. A method that refuses has changed nothing.
pub trait RecordSet {
    /// The keys of all records, in the order in which they are stored.
    fn keys(&self) -> Vec<ThingKey>;

    /// The fields of a record, in the order in which they are stored.
    fn fields(&self, target: &Target) -> Result<Vec<Field>, Refusal>;

    /// A few words by which a record can be told from another that takes its key in a later build of the files.
    /// `None` if there is no such record.
    fn identity(&self, target: &Target) -> Option<String>;

    /// The records that have an id of this kind, each with its id.
    fn ids(&self, space: IdSpace) -> Vec<(ThingKey, i64)>;

    fn change(&mut self, target: &Target, set: &Assignments) -> Result<(), Refusal>;

    /// Makes a record. It takes `number` if no record has had that, and otherwise the next that none has had.
    fn insert(&mut self, origin: Origin, number: Option<u32>, set: &Assignments) -> Result<ThingKey, Refusal>;

    fn delete(&mut self, key: &ThingKey) -> Result<(), Refusal>;

    fn write_script(&mut self, name: &str, _text: &str) -> Result<(), Refusal> {
        refuse!("{name}: only a level of Oni has scripts")
    }

    /// The value of the field that has exactly this name.
    fn value(&self, target: &Target, name: &str) -> Option<Value> {
        Some(self.fields(target).ok()?.into_iter().find(|field| field.name == name)?.value)
    }

    /// Ids that no record of this kind has, from the one after the highest. Each fits 15 bits.
    fn free_ids(&self, space: IdSpace) -> Box<dyn Iterator<Item = i64>> {
        ids_besides(self.ids(space).into_iter().map(|(_, id)| id).collect())
    }
}

pub(super) fn ids_besides(taken: BTreeSet<i64>) -> Box<dyn Iterator<Item = i64>> {
    const LARGEST: i64 = i16::MAX as i64;
    let highest = taken.range(1..=LARGEST).next_back().copied().unwrap_or(0);
    Box::new((highest + 1..=LARGEST).chain(1..highest).filter(move |id| !taken.contains(id)))
}

impl Records {
    /// Makes one edit, and returns the key of the record that it made, if any. `number` is the one that such a record
    /// should take.
    pub fn apply(&mut self, edit: &Edit, number: Option<u32>) -> Result<Option<ThingKey>, Refusal> {
        match edit {
            Edit::Change { target, set } => self.change(target, set).map(|()| None),
            Edit::Copy { source, set } => self.insert(Origin::Copy(source), number, set).map(Some),
            Edit::Add { kind, set } => self.insert(Origin::New(*kind), number, set).map(Some),
            Edit::Delete(key) => self.delete(key).map(|()| None),
            Edit::Script { name, text } => self.write_script(name, text).map(|()| None),
        }
    }

    pub fn oni(&self) -> Option<&OniRecords> {
        if let Self::Oni(records) = self { Some(records) } else { None }
    }

    pub fn actors(&self) -> Option<&ActorRecords> {
        if let Self::Actors(records) = self { Some(records) } else { None }
    }

    pub fn field(&self) -> Option<&FieldRecords> {
        if let Self::Field(records) = self { Some(records) } else { None }
    }
}

impl Deref for Records {
    type Target = dyn RecordSet;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Oni(records) => records,
            Self::Actors(records) => records,
            Self::Field(records) => records,
        }
    }
}

impl DerefMut for Records {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Oni(records) => records,
            Self::Actors(records) => records,
            Self::Field(records) => records,
        }
    }
}
