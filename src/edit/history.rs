//! The edits of one level as steps that can be undone.
//!
//! An undo applies the remaining steps to the stored records again. So it restores every byte, and it still works after
//! the files have changed.

use super::replay::pin_id;
use super::{Edit, Entry, Records, Replayed, Target, Unapplied, installed, replay};
use crate::formats::fields::Refusal;
use crate::scene::ThingKey;
use crate::support::order::Order;
use crate::support::text::counted;

#[derive(Clone)]
pub struct History {
    stored: Records,
    records: Records,
    done: Vec<Step>,
    /// The step that would be redone first is last.
    undone: Vec<Step>,
    set_aside: Vec<Unapplied>,
    /// For each edit that is set aside, how many steps came before it. Run later, it could override a newer edit.
    places: Vec<usize>,
}

/// What one undo takes back.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// Words such as "Move guard".
    pub title: String,
    pub entries: Vec<Entry>,
}

impl History {
    pub fn new(stored: Records, entries: Vec<Entry>) -> Self {
        let mut history = Self {
            records: stored.clone(),
            stored,
            done: entries.chunk_by(are_one_step).map(Step::of).collect(),
            undone: Vec::new(),
            set_aside: Vec::new(),
            places: Vec::new(),
        };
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

    /// All that is to be kept, in the order in which it was made, each with whether it applies.
    pub fn in_order(&self) -> Vec<(&Entry, bool)> {
        let waiting = self.places.iter().zip(&self.set_aside).map(|(&place, own)| (place, (&own.entry, false)));
        let steps = self.done.iter().enumerate();
        let applied = steps.flat_map(|(place, step)| step.entries.iter().map(move |entry| (place, (entry, true))));
        let mut all = Vec::from_iter(waiting.chain(applied));
        all.order_by_key(|&(place, _)| place);
        all.into_iter().map(|(_, kept)| kept).collect()
    }

    pub fn entries(&self) -> Vec<Entry> {
        self.in_order().into_iter().map(|(entry, _)| entry.clone()).collect()
    }

    /// Notes that a mod is being saved from the records as they are, so that it is known once it is installed.
    pub fn note_save(&mut self) {
        installed::note_save(self.done.iter_mut().flat_map(|step| &mut step.entries), &self.stored, &self.records);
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
            Ok(Entry { made, was, ..edit.into() })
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
            for place in &mut self.places {
                *place = self.done.len().min(*place);
            }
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
            for (place, Unapplied { entry, .. }) in self.places.drain(..).zip(self.set_aside.drain(..)).rev() {
                self.done.insert(place.min(self.done.len()), Step::of(&[entry]));
            }
            // These name things by keys that may now mean others.
            self.undone.clear();
            self.apply_again();
        }
    }

    /// Forgets an edit that does not apply.
    pub fn discard(&mut self, set_aside: usize) {
        if set_aside < self.set_aside.len() {
            self.set_aside.remove(set_aside);
            self.places.remove(set_aside);
        }
    }

    fn apply_again(&mut self) {
        let Replayed { records, outcomes, .. } = replay(&self.stored, &Vec::from_iter(self.applied().cloned()));
        self.records = records;
        let mut outcomes = outcomes.into_iter();
        for Step { title, entries: tried } in std::mem::take(&mut self.done) {
            let mut entries = Vec::new();
            for outcome in outcomes.by_ref().take(tried.len()) {
                match outcome {
                    Ok(entry) => entries.push(entry),
                    Err(unapplied) => {
                        let place = self.done.len() + usize::from(!entries.is_empty());
                        let index = self.places.partition_point(|&own| own <= place);
                        self.places.insert(index, place);
                        self.set_aside.insert(index, unapplied);
                    }
                }
            }
            self.done.extend((!entries.is_empty()).then_some(Step { title, entries }));
        }
    }
}

/// A file keeps no steps, but quads in a row that get the same fields were most likely one selection.
fn are_one_step(first: &Entry, second: &Entry) -> bool {
    match (&first.edit, &second.edit) {
        (
            Edit::Change { target: Target::Quad(_), set: first },
            Edit::Change { target: Target::Quad(_), set: second },
        ) => first.iter().map(|(name, _)| name).eq(second.iter().map(|(name, _)| name)),
        _ => false,
    }
}

impl Step {
    fn of(entries: &[Entry]) -> Self {
        let title = match entries {
            [only] => match only.name() {
                Some(name) => format!("{} ({name})", only.edit),
                None => only.edit.to_string(),
            },
            _ => format!("Change {}", counted(entries.len(), "quad")),
        };
        Self { title, entries: entries.to_vec() }
    }

    /// Whether this step goes on with the typing of an earlier one, and so takes its place.
    fn supersedes(&self, earlier: &Self) -> bool {
        let script = |step: &Self| match &step.entries[..] {
            [Entry { edit: Edit::Script { name, .. }, .. }] => Some(name.clone()),
            _ => None,
        };
        self.title == earlier.title && script(self).is_some_and(|name| script(earlier) == Some(name))
    }
}
