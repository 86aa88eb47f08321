//! Tells when the files already hold a mod that was saved from the edits.
//!
//! A modder saves, installs, and goes on editing. The additions must then not be made twice, and a thing that the mod has
//! renamed or moved must not be taken for another. A number, a name or an id proves nothing, since another build of the
//! level gives its own new things the same ones. So a save notes a digest of each edited thing's fields.

use std::collections::HashMap;

use super::{Entry, Records, Target};
use crate::formats::fields::{Field, IdSpace, Reference};

/// The digest of a thing that is not there.
pub const GONE: &str = "gone";

pub fn digest(records: &Records, target: &Target) -> String {
    let Ok(fields) = records.fields(target) else { return GONE.into() };
    // An actor's ID is its key, which a copy takes anew in other files.
    let is_key = |field: &Field| field.refers_to == Some(Reference::OwnId(IdSpace::Actor));
    let values = fields.iter().filter(|field| !is_key(field)).map(|field| format!("{}\n", field.value));
    format!("{:08x}", crc32fast::hash(String::from_iter(values).as_bytes()))
}

impl Entry {
    /// Whether the files have the entry's thing as a saved mod had it.
    pub(super) fn is_installed_in(&self, stored: &Records) -> bool {
        let target = self.own_target().filter(|_| !self.saved.is_empty());
        target.is_some_and(|target| self.saved.contains(&digest(stored, &target)))
    }
}

/// Notes what each thing is like in a mod, in the entry that makes it or else in the first that names it.
pub fn note_save<'a>(entries: impl Iterator<Item = &'a mut Entry>, stored: &Records, edited: &Records) {
    let mut keepers: HashMap<Target, &mut Entry> = HashMap::new();
    for entry in entries {
        if let Some(target) = entry.own_target().filter(|target| entry.made.is_some() || !keepers.contains_key(target))
        {
            keepers.insert(target, entry);
        }
    }
    for (target, entry) in keepers {
        let now = digest(edited, &target);
        // An addition is also gone from files that never had it.
        let tells_nothing = now == digest(stored, &target) || (entry.made.is_some() && now == GONE);
        if !tells_nothing && !entry.saved.contains(&now) {
            entry.saved.push(now);
        }
    }
}
