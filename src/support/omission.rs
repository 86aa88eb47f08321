//! What a load did without.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Omission {
    /// The data is in a file that is damaged.
    Unreadable(String),
    /// The data was not found, is past a limit, or is of a kind that is not read.
    NotLoaded(String),
}

impl Omission {
    pub fn message(&self) -> &str {
        let (Self::Unreadable(message) | Self::NotLoaded(message)) = self;
        message
    }
}
