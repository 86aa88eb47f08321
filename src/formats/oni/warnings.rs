//! What went wrong without stopping a load.

use std::collections::BTreeSet;

use crate::formats::Result;

#[derive(Clone, Debug, Default)]
pub struct Warnings {
    pub messages: Vec<String>,
    /// The parts that are wholly or partly left out.
    pub lost: BTreeSet<&'static str>,
    /// Names that are linked and are in no file. The game's own levels have dozens, so these are no warnings.
    pub unresolved: BTreeSet<String>,
}

impl Warnings {
    /// More would only repeat the first ones.
    const MOST: usize = 40;

    pub fn add(&mut self, message: String) {
        if self.messages.len() < Self::MOST && !self.messages.contains(&message) {
            self.messages.push(message);
        }
    }

    /// Goes on without `part` if it cannot be read, and says so the first time.
    pub fn tolerate<T: Default>(&mut self, part: &'static str, result: Result<T>) -> T {
        result.unwrap_or_else(|error| {
            if self.lost.insert(part) {
                self.add(format!("{error} (the level opens without the {part} affected)"));
            }
            T::default()
        })
    }

    /// Goes on without one `item` of many if it cannot be read, and says so each time.
    pub fn skip<T>(&mut self, item: &'static str, result: Result<T>) -> Option<T> {
        let report = |error: &_| {
            self.lost.insert(item);
            self.add(format!("{error} (the {item} is left out)"));
        };
        result.inspect_err(report).ok()
    }
}
