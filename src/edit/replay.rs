//! Applies kept edits to the stored records, which may have changed since the edits were made.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::{Edit, Entry, Records, Target};
use crate::formats::fields::{Refusal, refuse};
use crate::scene::{RecordId, ThingKey};

pub struct Replayed {
    pub records: Records,
    /// What became of each entry, in order. One that was applied names its things by the keys that they have now.
    pub outcomes: Vec<Result<Entry, Unapplied>>,
}

/// An edit that cannot be made on the files as they are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unapplied {
    pub entry: Entry,
    pub why: Refusal,
}

/// The key that each added thing has now, by the key that its entry recorded. `None` if it could not be added.
type NewKeys = HashMap<ThingKey, Option<ThingKey>>;

pub fn replay(stored: &Records, entries: &[Entry]) -> Replayed {
    let (replayed, new_keys) = replay_without(stored, entries, &BTreeSet::new());
    // Once a mod is installed, the files hold its additions. Making those again would give each thing twice.
    let is_stored = |(recorded, now): (ThingKey, Option<ThingKey>)| {
        let identity = stored.identity(&recorded.clone().into())?;
        (replayed.records.identity(&now?.into())? == identity).then_some(recorded)
    };
    let in_the_files: BTreeSet<ThingKey> = new_keys.into_iter().filter_map(is_stored).collect();
    if in_the_files.is_empty() { replayed } else { replay_without(stored, entries, &in_the_files).0 }
}

fn replay_without(stored: &Records, entries: &[Entry], in_the_files: &BTreeSet<ThingKey>) -> (Replayed, NewKeys) {
    let mut records = stored.clone();
    let mut new_keys = NewKeys::new();
    let mut outcomes = Vec::new();
    for entry in entries {
        let outcome = match &entry.made {
            Some(made) if in_the_files.contains(made) => Err(Refusal(format!("the files have {made} already"))),
            made => {
                let outcome = apply(&mut records, entry, &new_keys);
                let now = outcome.as_ref().ok().and_then(|applied| applied.made.clone());
                new_keys.extend(made.clone().map(|made| (made, now)));
                outcome
            }
        };
        outcomes.push(outcome.map_err(|why| Unapplied { entry: entry.clone(), why }));
    }
    (Replayed { records, outcomes }, new_keys)
}

fn apply(records: &mut Records, entry: &Entry, new_keys: &NewKeys) -> Result<Entry, Refusal> {
    let mut edit = entry.edit.clone();
    if let Edit::Change { target: Target::Thing(key), .. } | Edit::Copy { source: key, .. } | Edit::Delete(key) =
        &mut edit
        && let Some(now) = new_keys.get(key)
    {
        let Some(now) = now else { refuse!("the edit that makes {key} does not apply") };
        *key = now.clone();
    } else if let Some((subject, was)) = entry.edit.subject().zip(entry.was.as_ref())
        && let Some(now) = records.identity(&subject).filter(|now| now != was)
    {
        refuse!("{subject} was \"{was}\" when this edit was made, and is now \"{now}\"");
    }
    let number =
        entry.made.as_ref().and_then(|key| if let RecordId::Number(own) = key.record { Some(own) } else { None });
    let made = records.apply(&edit, number)?;
    Ok(Entry { edit, made, ..entry.clone() })
}

impl Replayed {
    pub fn unapplied(&self) -> impl Iterator<Item = &Unapplied> {
        self.outcomes.iter().filter_map(|outcome| outcome.as_ref().err())
    }
}
