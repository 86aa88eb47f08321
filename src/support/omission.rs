//! What a load did without.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Omission {
    /// Its file is damaged.
    Unreadable(String),
    /// It was not found, is past a limit, or is of a kind that is not read.
    NotLoaded(String),
}

impl Omission {
    pub fn message(&self) -> &str {
        let (Self::Unreadable(message) | Self::NotLoaded(message)) = self;
        message
    }
}
