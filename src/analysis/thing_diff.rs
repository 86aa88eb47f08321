//! Lists the things that were added, removed, moved or changed between two builds of a level.

use serde::{Deserialize, Serialize};

use super::thing_pairs::{Pair, SAME_PLACE, ThingPairs};
use crate::scene::{Thing, ThingId, World};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ThingDiff {
    /// The added things, by their ids in the new world.
    pub added: Vec<ThingId>,
    /// The removed things, by their ids in the old world.
    pub removed: Vec<ThingId>,
    /// A pair can be both moved and changed.
    pub moved: Vec<Pair>,
    pub changed: Vec<Pair>,
}

impl ThingDiff {
    pub fn between(old: &World, new: &World) -> Self {
        let ThingPairs { pairs, only_old, only_new } = ThingPairs::between(old, new);
        Self {
            added: only_new,
            removed: only_old,
            moved: pairs.iter().copied().filter(|pair| has_moved(&old[pair.old], &new[pair.new])).collect(),
            changed: pairs.into_iter().filter(|pair| !pair.has_same_content).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.moved.is_empty() && self.changed.is_empty()
    }
}

fn has_moved(before: &Thing, after: &Thing) -> bool {
    let is_turned = before.orientation.dot(after.orientation).abs() < 1.0 - 1e-6;
    is_turned || before.position.distance(after.position) > SAME_PLACE
}
