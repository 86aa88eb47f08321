//! The edits of one level as steps that can be undone.
//!
//! An undo applies the remaining steps to the stored records again. So it restores every byte, and it still works after
//! the files have changed.

use super::{Edit, Entry, Records, Replayed, Target, Unapplied, replay};
use crate::formats::fields::{Reference, Refusal};
use crate::scene::ThingKey;

#[derive(Clone)]
pub struct History {
    stored: Records,
    records: Records,
    done: Vec<Step>,
    /// The step that would be redone first is last.
    undone: Vec<Step>,
    set_aside: Vec<Unapplied>,
}

/// What one undo takes back.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// Words such as "Move guard".
    pub title: String,
    pub entries: Vec<Entry>,
}

impl History {
    /// Each of the entries becomes a step.
    pub fn new(stored: Records, entries: Vec<Entry>) -> Self {
        let done = entries.into_iter().map(|entry| Step { title: entry.edit.to_string(), entries: vec![entry] });
        let mut history =
            Self { records: stored.clone(), stored, done: done.collect(), undone: Vec::new(), set_aside: Vec::new() };
        history.apply_again();
        history
    }

    /// The records as the files have them.
    pub fn stored(&self) -> &Records {
        &self.stored
    }

    /// The records with every step that is done.
    pub fn records(&self) -> &Records {
        &self.records
    }

    pub fn done(&self) -> &[Step] {
        &self.done
    }

    /// The steps that can be redone, in the order in which they were made.
    pub fn undone(&self) -> impl ExactSizeIterator<Item = &Step> {
        self.undone.iter().rev()
    }

    /// The edits that do not apply to the files as they are. They are tried again whenever the files change.
    pub fn set_aside(&self) -> &[Unapplied] {
        &self.set_aside
    }

    /// The edits that apply.
    pub fn applied(&self) -> impl Iterator<Item = &Entry> {
        self.done.iter().flat_map(|step| &step.entries)
    }

    /// All that is to be kept: the edits that apply, and then those that do not.
    pub fn entries(&self) -> Vec<Entry> {
        self.applied().chain(self.set_aside.iter().map(|unapplied| &unapplied.entry)).cloned().collect()
    }

    /// The records as they would be after these edits, and the entries that would keep them.
    pub fn try_out(&self, edits: Vec<Edit>) -> Result<(Records, Vec<Entry>), Refusal> {
        let mut records = self.records.clone();
        let entry_of = |mut edit: Edit| {
            let is_stored = |subject: &Target| self.stored.identity(subject).is_some();
            let was = edit.subject().filter(is_stored).and_then(|subject| records.identity(&subject));
            let made = records.apply(&edit, None)?;
            if let Some(made) = &made {
                pin_id(&mut edit, &records, made);
            }
            Ok(Entry { edit, made, was, line: None })
        };
        let entries = edits.into_iter().map(entry_of).collect::<Result<_, Refusal>>()?;
        Ok((records, entries))
    }

    /// Makes all the edits as one step, or none of them. Returns the keys of the things that they made. Edits that
    /// change nothing make no step.
    pub fn commit(&mut self, title: String, edits: Vec<Edit>) -> Result<Vec<ThingKey>, Refusal> {
        let (records, entries) = self.try_out(edits)?;
        let made = entries.iter().filter_map(|entry| entry.made.clone()).collect();
        if records != self.records {
            let step = Step { title, entries };
            self.done.pop_if(|last| step.supersedes(last));
            self.done.push(step);
            self.undone.clear();
            self.records = records;
        }
        Ok(made)
    }

    /// Undoes or redoes steps until this many are done.
    pub fn go_to(&mut self, steps: usize) {
        let steps = steps.min(self.done.len() + self.undone.len());
        let redone = self.undone.len() - steps.saturating_sub(self.done.len());
        self.done.extend(self.undone.drain(redone..).rev());
        self.undone.extend(self.done.drain(steps..).rev());
        self.apply_again();
    }

    /// Takes up the files as they are now.
    pub fn rebase(&mut self, stored: Records) {
        if stored != self.stored {
            self.stored = stored;
            let retried = self.set_aside.drain(..).map(|Unapplied { entry, .. }| entry);
            self.done.extend(retried.map(|entry| Step { title: entry.edit.to_string(), entries: vec![entry] }));
            // These name things by keys that may now mean others.
            self.undone.clear();
            self.apply_again();
        }
    }

    /// Forgets an edit that does not apply.
    pub fn discard(&mut self, set_aside: usize) {
        if set_aside < self.set_aside.len() {
            self.set_aside.remove(set_aside);
        }
    }

    fn apply_again(&mut self) {
        let Replayed { records, outcomes } = replay(&self.stored, &Vec::from_iter(self.applied().cloned()));
        self.records = records;
        let mut outcomes = outcomes.into_iter();
        for step in &mut self.done {
            for outcome in outcomes.by_ref().take(std::mem::take(&mut step.entries).len()) {
                match outcome {
                    Ok(entry) => step.entries.push(entry),
                    Err(unapplied) => self.set_aside.push(unapplied),
                }
            }
        }
        self.done.retain(|step| !step.entries.is_empty());
    }
}

impl Step {
    /// Whether this step goes on with the typing of an earlier one, and so takes its place.
    fn supersedes(&self, earlier: &Self) -> bool {
        let script = |step: &Self| match &step.entries[..] {
            [Entry { edit: Edit::Script { name, .. }, .. }] => Some(name.clone()),
            _ => None,
        };
        self.title == earlier.title && script(self).is_some_and(|name| script(earlier) == Some(name))
    }
}

/// Writes the id that a new thing was given into its edit, since other edits may name the thing by that id.
fn pin_id(edit: &mut Edit, records: &Records, made: &ThingKey) {
    let (Edit::Copy { set, .. } | Edit::Add { set, .. }) = edit else { return };
    for field in records.fields(&made.clone().into()).unwrap_or_default() {
        let is_given = set.iter().any(|(name, _)| name.eq_ignore_ascii_case(&field.name));
        if matches!(field.refers_to, Some(Reference::OwnId(_))) && !is_given {
            set.push((field.name, field.value));
        }
    }
}
