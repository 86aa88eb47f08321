//! Lists the things that were added, removed, moved or changed between two builds of a level.

use serde::{Deserialize, Serialize};

use super::pairing::pair_off;
use super::thing_pairs::{Pair, SAME_PLACE, ThingPairs, settings};
use crate::scene::{Thing, ThingData, ThingId, World};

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

/// A setting that differs. Its value is `None` in a build that lacks it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ChangedField {
    pub name: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

/// It is empty if only the thing's meshes or animations differ.
pub fn changed_fields(old: &Thing, new: &Thing) -> Vec<ChangedField> {
    let [mut old, mut new] = [old, new].map(settings);
    pair_off([&mut old, &mut new], |_, setting| Some(setting.clone()));
    let pairs = pair_off([&mut old, &mut new], |_, (name, _)| Some(name.clone()));
    let changed =
        pairs.into_iter().map(|[(name, old), (_, new)]| ChangedField { name, old: Some(old), new: Some(new) });
    let removed = old.into_iter().map(|(name, old)| ChangedField { name, old: Some(old), new: None });
    let added = new.into_iter().map(|(name, new)| ChangedField { name, old: None, new: Some(new) });
    changed.chain(removed).chain(added).collect()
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
    // These stand wherever their flags do, and the flags' moves are listed.
    if matches!(after.data, ThingData::Path { .. } | ThingData::ScriptedCharacter { .. }) || after.spawn().is_some() {
        return false;
    }
    let is_turned = before.orientation.dot(after.orientation).abs() < 1.0 - 1e-6;
    is_turned || before.position.distance(after.position) > SAME_PLACE
}
