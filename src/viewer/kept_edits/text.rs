//! The text of a history's edits.

use crate::edit::file::to_text;
use crate::edit::{Edit, Entry, History, Records, Target};

/// Writes the same history again and again. A selection of quads may be thousands of edits, and each key that is typed
/// into a script is one. Those of things, of quads and of scripts do not depend on each other, so each part is written
/// only when it has changed.
#[derive(Default)]
pub struct EditsWriter {
    parts: [Part; 3],
}

#[derive(Default)]
struct Part {
    /// Each with whether it applies.
    entries: Vec<(Entry, bool)>,
    tables: String,
}

impl EditsWriter {
    /// An edits file with all that the history keeps. It is empty if there are no edits.
    pub fn text_of(&mut self, history: &History) -> String {
        let mut sorted: [Vec<(&Entry, bool)>; 3] = Default::default();
        for kept @ (entry, _) in history.in_order() {
            let part = match entry.edit {
                Edit::Change { target: Target::Quad(_), .. } => 1,
                Edit::Script { .. } => 2,
                _ => 0,
            };
            sorted[part].push(kept);
        }
        let tables = String::from_iter(self.parts.iter_mut().zip(sorted).map(|(part, entries)| part.write(&entries)));
        if tables.is_empty() { tables } else { to_text(&[]) + &tables }
    }
}

impl Part {
    fn write(&mut self, entries: &[(&Entry, bool)]) -> &str {
        if !self.entries.iter().map(|(entry, applies)| (entry, *applies)).eq(entries.iter().copied()) {
            self.entries = entries.iter().map(|&(entry, applies)| (entry.clone(), applies)).collect();
            // Written apart, an edit that does not apply cannot be folded into another.
            let runs = entries.chunk_by(|first, second| first.1 && second.1);
            self.tables = runs.map(|run| tables_of(&Vec::from_iter(run.iter().map(|kept| kept.0.clone())))).collect();
        }
        &self.tables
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
