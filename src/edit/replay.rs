//! Applies kept edits to the stored records, which may have changed since the edits were made.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::installed::{GONE, digest};
use super::{Edit, Entry, Records, Target};
use crate::formats::fields::{IdSpace, Reference, Refusal, Value, refuse};
use crate::scene::{RecordId, ThingKey};

pub struct Replayed {
    pub records: Records,
    /// What became of each entry, in order. One that was applied names its things by the keys that they have now.
    pub outcomes: Vec<Result<Entry, Unapplied>>,
    /// What the files already have as a saved mod had it.
    pub installed: BTreeSet<Target>,
}

/// An edit that cannot be made on the files as they are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unapplied {
    pub entry: Entry,
    pub why: Refusal,
}

/// Whether an edit is refused if its thing seems to be another, or its id is taken.
#[derive(Clone, Copy, PartialEq)]
enum Checks {
    Made,
    Skipped,
}

struct Replay<'a> {
    stored: &'a Records,
    records: Records,
    /// The key that each added thing has now, by the key that its entry recorded. `None` if it could not be added.
    new_keys: HashMap<ThingKey, Option<ThingKey>>,
    installed: BTreeSet<Target>,
}

pub fn replay(stored: &Records, entries: &[Entry]) -> Replayed {
    let replayed = Replay::run(stored, entries, Checks::Made);
    let goes_as_before = |index: &usize| {
        let made = &entries[*index].made;
        replayed.outcomes[*index].as_ref().is_ok_and(|now| made.is_none() || *made == now.made)
    };
    let doubtful = Vec::from_iter((0..entries.len()).filter(|index| !goes_as_before(index)));
    if doubtful.is_empty() {
        return replayed;
    }
    // A mod that the command saved has left no digests. Its things are those that the edits would only make again.
    let trial = Replay::run(stored, entries, Checks::Skipped);
    let mut entries = entries.to_vec();
    for index in doubtful {
        let now = trial.outcomes[index].as_ref().ok().and_then(Entry::own_target);
        if let Some((recorded, now)) = entries[index].own_target().zip(now) {
            let in_the_files = digest(stored, &recorded);
            let is_news = in_the_files != GONE && !entries[index].saved.contains(&in_the_files);
            if is_news && in_the_files == digest(&trial.records, &now) {
                entries[index].saved.push(in_the_files);
            }
        }
    }
    Replay::run(stored, &entries, Checks::Made)
}

impl<'a> Replay<'a> {
    fn run(stored: &'a Records, entries: &[Entry], checks: Checks) -> Replayed {
        let mut replay = Self { stored, records: stored.clone(), new_keys: HashMap::new(), installed: BTreeSet::new() };
        let mut outcomes = Vec::new();
        for entry in entries {
            let outcome = replay.apply(entry, checks);
            if let Some(made) = &entry.made {
                replay.new_keys.insert(made.clone(), outcome.as_ref().ok().and_then(|now| now.made.clone()));
            }
            outcomes.push(outcome.map_err(|why| Unapplied { entry: entry.clone(), why }));
        }
        Replayed { records: replay.records, outcomes, installed: replay.installed }
    }

    fn apply(&mut self, entry: &Entry, checks: Checks) -> Result<Entry, Refusal> {
        if entry.is_installed_in(self.stored) {
            self.installed.extend(entry.own_target());
            if let (Edit::Copy { set, .. } | Edit::Add { set, .. }, Some(made)) = (&entry.edit, &entry.made) {
                return self.records.change(&made.clone().into(), set).map(|()| entry.clone());
            }
        }
        let mut edit = entry.edit.clone();
        if let Edit::Change { target: Target::Thing(key), .. } | Edit::Copy { source: key, .. } | Edit::Delete(key) =
            &mut edit
            && let Some(now) = self.new_keys.get(key)
        {
            let Some(now) = now else { refuse!("the edit that makes {key} does not apply") };
            *key = now.clone();
        } else if let Some(subject) = entry.edit.subject() {
            let now = self.records.identity(&subject);
            if self.installed.contains(&subject) {
                if now.is_none() && entry.made.is_none() {
                    // The mod has deleted it.
                    return Ok(entry.clone());
                }
            } else if let Some((was, now)) = entry.was.as_ref().zip(now).filter(|(was, now)| *was != now)
                && checks == Checks::Made
            {
                refuse!("{subject} was \"{was}\" when this edit was made, and is now \"{now}\"");
            }
        }
        let number =
            entry.made.as_ref().and_then(|key| if let RecordId::Number(own) = key.record { Some(own) } else { None });
        // If another thing has come to have the number, it may well have the id too.
        let before = (checks == Checks::Made && entry.made.is_some()).then(|| self.records.clone());
        let made = self.records.apply(&edit, number)?;
        if let Some((before, made)) = before.zip(made.as_ref()).filter(|_| made != entry.made)
            && let Some((name, space, id)) = own_id(&self.records, made)
            && let Some((holder, _)) = before.ids(space).into_iter().find(|&(_, own)| own == id)
        {
            self.records = before;
            refuse!("{holder} has come to have the {name} {id}");
        }
        if let Some(made) = made.as_ref().filter(|_| entry.made.is_none()) {
            pin_id(&mut edit, &self.records, made);
        }
        Ok(Entry { edit, made, ..entry.clone() })
    }
}

/// The field by which others name a thing, with its kind and its value. An actor's ID is its key, and does not count.
fn own_id(records: &Records, key: &ThingKey) -> Option<(String, IdSpace, i64)> {
    records.fields(&key.clone().into()).ok()?.into_iter().find_map(|field| match (field.refers_to, field.value) {
        (Some(Reference::OwnId(space)), Value::Integer(id)) if space != IdSpace::Actor => Some((field.name, space, id)),
        _ => None,
    })
}

/// Writes the id that a new thing was given into its edit, since other edits may name the thing by that id.
pub(super) fn pin_id(edit: &mut Edit, records: &Records, made: &ThingKey) {
    if let (Edit::Copy { set, .. } | Edit::Add { set, .. }, Some((name, _, id))) = (edit, own_id(records, made))
        && !set.iter().any(|(own, _)| own.eq_ignore_ascii_case(&name))
    {
        set.push((name, id.into()));
    }
}

impl Replayed {
    pub fn unapplied(&self) -> impl Iterator<Item = &Unapplied> {
        self.outcomes.iter().filter_map(|outcome| outcome.as_ref().err())
    }
}
