//! What went wrong without stopping a load.

use std::collections::BTreeSet;

use crate::formats::Result;
use crate::support::omission::Omission;
use crate::support::system::advice;

#[derive(Clone, Debug, Default)]
pub struct Warnings {
    /// The first few warnings, for the terminal.
    pub messages: Vec<String>,
    /// Everything that is left out or in doubt, for `gunkview check`.
    pub omissions: BTreeSet<Omission>,
    /// The parts of the level, such as "textures", that are wholly or partly left out.
    pub lost: BTreeSet<&'static str>,
}

impl Warnings {
    /// Further messages would mostly repeat the first ones.
    const MOST_MESSAGES: usize = 40;
    const MOST_OMISSIONS: usize = 10_000;

    /// Adds a message for the terminal, without recording that anything is left out.
    pub fn mention(&mut self, message: String) {
        if self.messages.len() == Self::MOST_MESSAGES {
            self.messages
                .push(format!("there are more warnings; {} lists them", advice("`gunkview check`", "a check")));
        } else if self.messages.len() < Self::MOST_MESSAGES && !self.messages.contains(&message) {
            self.messages.push(message);
        }
    }

    /// Records an omission, and mentions it on the terminal.
    pub fn omit(&mut self, omission: Omission) {
        self.mention(omission.message().into());
        self.record(omission);
    }

    /// Records an omission without mentioning it on the terminal.
    pub fn record(&mut self, omission: Omission) {
        let overflow = || Omission::NotLoaded("over 10,000 things are left out, and the rest are not listed".into());
        self.omissions.insert(if self.omissions.len() < Self::MOST_OMISSIONS { omission } else { overflow() });
    }

    /// Goes on without `part` if it cannot be read. Only the first failure is mentioned, since one truncated file
    /// causes many.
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
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.lost.insert(item);
                self.omit(Omission::Unreadable(format!("{error} (the {item} is left out)")));
                None
            }
        }
    }
}
