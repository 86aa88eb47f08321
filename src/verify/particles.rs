//! Counts a game's classes of particles, and what gunkview skips in them. That tells us what to add next.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::formats::oni::InstanceFile;
use crate::formats::oni::particle::{CLASS_PREFIX, ClassFlags, read_class};
use crate::support::order::Order;
use crate::support::text::{counted, grouped};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ParticleCensus {
    pub classes: usize,
    /// The classes that are damaged, or of another version than the CD's.
    pub unreadable: usize,
    /// How many actions and emitters are skipped.
    pub skipped: usize,
    /// The same by kind, such as `action 20 (sound)`.
    pub skipped_kinds: BTreeMap<String, usize>,
    /// The classes that would be drawn as contrails.
    pub contrails: usize,
}

impl ParticleCensus {
    pub fn add(&mut self, file: &Arc<InstanceFile>) {
        for bina in file.instances().filter(|bina| bina.name().is_some_and(|name| name.starts_with(CLASS_PREFIX))) {
            self.classes += 1;
            let Ok(Some(class)) = read_class(&bina) else {
                self.unreadable += 1;
                continue;
            };
            self.contrails += usize::from(class.look.mode.is_contrail() && !class.has(ClassFlags::NEVER_DRAWN));
            for part in class.skipped() {
                self.skipped += 1;
                *self.skipped_kinds.entry(part.to_string()).or_default() += 1;
            }
        }
    }

    pub fn summary(&self) -> String {
        let [classes, unreadable, contrails] = [self.classes, self.unreadable, self.contrails].map(grouped);
        let skipped = counted(self.skipped, "skipped part");
        format!("Classes of particles: {classes}, with {skipped}; unreadable: {unreadable}; contrails: {contrails}.")
    }

    /// A line for each kind that is skipped, with the commonest first.
    pub fn kind_lines(&self) -> impl ExactSizeIterator<Item = String> {
        let mut kinds = Vec::from_iter(&self.skipped_kinds);
        kinds.order_by_key(|&(_, count)| std::cmp::Reverse(count));
        kinds.into_iter().map(|(kind, &count)| format!("skipped: {} of {kind}", grouped(count)))
    }
}
