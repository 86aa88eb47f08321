//! How a world was loaded: from which files, and with what trouble.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::facts::Facts;
use crate::layers::LayerSummary;
use crate::support::omission::Omission;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct LoadReport {
    pub facts: Facts,
    /// The layers that the world was made from, the winner first.
    pub layers: Vec<LayerSummary>,
    /// The game's own file of this level, if there is one and packages override it.
    pub installed: Option<PathBuf>,
    pub variants: Option<Variants>,
    pub warnings: Vec<String>,
    /// What the load did without, where nothing else in the world shows the lack.
    pub omissions: BTreeSet<Omission>,
    /// The names that the files link to, and that are in none of them.
    pub unresolved: BTreeSet<String>,
    /// How many kinds of data could not be read. A file that is still being written has some.
    pub losses: usize,
}

/// The ways to read a file where its descriptions disagree. Choosing another loads the world again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variants {
    pub title: String,
    pub note: String,
    pub labels: Vec<String>,
}

impl LoadReport {
    /// Records, and warns, that the load did without something.
    pub fn leave_out(&mut self, message: String) {
        self.warnings.push(message.clone());
        self.omissions.insert(Omission::NotLoaded(message));
    }
}
