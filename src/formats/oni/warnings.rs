//! What went wrong without stopping a load.

use std::collections::BTreeSet;

use crate::formats::Result;
use crate::support::omission::Omission;

#[derive(Clone, Debug, Default)]
pub struct Warnings {
    /// For the terminal: the first few.
    pub messages: Vec<String>,
    /// All that is left out or in doubt, for `check`.
    pub omissions: BTreeSet<Omission>,
    /// The parts that are wholly or partly left out.
    pub lost: BTreeSet<&'static str>,
}

impl Warnings {
    /// More would only repeat the first ones.
    const MOST: usize = 40;
    const MOST_OMISSIONS: usize = 10_000;

    /// For what costs the level nothing.
    pub fn mention(&mut self, message: String) {
        if self.messages.len() == Self::MOST {
            self.messages.push("there are more warnings; `gunkview check` lists them".into());
        } else if self.messages.len() < Self::MOST && !self.messages.contains(&message) {
            self.messages.push(message);
        }
    }

    pub fn omit(&mut self, omission: Omission) {
        self.mention(omission.message().into());
        self.record(omission);
    }

    /// Without a word on the terminal.
    pub fn record(&mut self, omission: Omission) {
        let overflow = || Omission::NotLoaded("over 10,000 things are left out, and the rest are not listed".into());
        self.omissions.insert(if self.omissions.len() < Self::MOST_OMISSIONS { omission } else { overflow() });
    }

    /// Goes on without `part` if it cannot be read. Only the first time is mentioned, since one cut file is many losses.
    pub fn tolerate<T: Default>(&mut self, part: &'static str, result: Result<T>) -> T {
        result.unwrap_or_else(|error| {
            let omission = Omission::Unreadable(format!("{error} (the level opens without the {part} affected)"));
            if self.lost.insert(part) {
                self.mention(omission.message().into());
            }
            self.record(omission);
            T::default()
        })
    }

    /// Goes on without one `item` of many if it cannot be read, and says so each time.
    pub fn skip<T>(&mut self, item: &'static str, result: Result<T>) -> Option<T> {
        let report = |error: &_| {
            self.lost.insert(item);
            self.omit(Omission::Unreadable(format!("{error} (the {item} is left out)")));
        };
        result.inspect_err(report).ok()
    }
}
