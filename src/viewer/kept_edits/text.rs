//! The text of a history's edits.

use std::slice;

use crate::edit::file::to_text;
use crate::edit::{Edit, Entry, History, Records};

/// Writes the same history again and again. Each key that is typed into a script changes it, so the edits of records,
/// which may be thousands, are written only when they have changed.
#[derive(Default)]
pub struct EditsWriter {
    of_records: Vec<Entry>,
    tables: String,
}

impl EditsWriter {
    /// An edits file with all that the history keeps. It is empty if there are no edits.
    pub fn text_of(&mut self, history: &History) -> String {
        let is_script = |entry: &&Entry| matches!(entry.edit, Edit::Script { .. });
        let (scripts, of_records): (Vec<&Entry>, Vec<&Entry>) = history.applied().partition(is_script);
        if !self.of_records.iter().eq(of_records.iter().copied()) {
            self.of_records = of_records.into_iter().cloned().collect();
            self.tables = tables_of(&self.of_records);
        }
        let mut tables = self.tables.clone() + &tables_of(&Vec::from_iter(scripts.into_iter().cloned()));
        // Written apart, an edit that does not apply cannot be folded into one that does.
        tables.extend(history.set_aside().iter().map(|unapplied| tables_of(slice::from_ref(&unapplied.entry))));
        if tables.is_empty() { tables } else { to_text(&[]) + &tables }
    }
}

/// What follows the version in an edits file.
fn tables_of(entries: &[Entry]) -> String {
    to_text(entries).split_off(to_text(&[]).len())
}

/// A few letters that differ when the records do.
pub fn digest(records: &Records) -> String {
    format!("{:08x}", crc32fast::hash(&postcard::to_stdvec(records).unwrap_or_default()))
}
