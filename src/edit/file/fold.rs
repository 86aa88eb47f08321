//! Shortens a list of edits without changing what it does, so that twenty drags of a guard are stored as one.

use std::collections::HashMap;

use crate::edit::{Assignments, Edit, Entry, Target, actors, field};

pub fn folded(entries: &[Entry]) -> Vec<Entry> {
    let mut kept: Vec<Entry> = Vec::new();
    // The kept entry that the next change of each target can join, and the one that writes each script.
    let mut open: HashMap<Target, usize> = HashMap::new();
    let mut scripts: HashMap<String, usize> = HashMap::new();
    for entry in entries {
        match &entry.edit {
            // A key may mean another actor after this, and whether an ID is free depends on the moment.
            Edit::Change { target, set } if actors::may_change_keys(target, set) => open.clear(),
            Edit::Change { target, set } => {
                if let Some(earlier) = open.get(target).map(|&index| &mut kept[index])
                    && join(&mut earlier.edit, set)
                {
                    earlier.saved.extend(entry.saved.iter().cloned());
                    continue;
                }
                open.insert(target.clone(), kept.len());
            }
            Edit::Script { name, .. } => {
                let index = *scripts.entry(name.to_ascii_lowercase()).or_insert(kept.len());
                if let Some(earlier) = kept.get_mut(index) {
                    *earlier = entry.clone();
                    continue;
                }
            }
            // A copy is of its source as it is at that moment.
            Edit::Copy { source, .. } => drop(open.remove(&source.clone().into())),
            // The things that shared its key move up.
            Edit::Delete(key) => open.retain(|own, _| !matches!(own, Target::Thing(own) if own.record == key.record)),
            Edit::Add { .. } => {}
        }
        open.extend(entry.made.clone().map(|made| (made.into(), kept.len())));
        kept.push(entry.clone());
    }
    kept
}

/// Adds later assignments to an earlier edit, unless their order could matter.
fn join(earlier: &mut Edit, later: &Assignments) -> bool {
    let (Edit::Change { set, .. } | Edit::Copy { set, .. } | Edit::Add { set, .. }) = earlier else { return false };
    // A sound's shape decides which other fields it has.
    let is_shape = |(name, _): &(String, _)| {
        let name = name.to_ascii_lowercase();
        ["shape", "box.", "sphere."].iter().any(|word| name.contains(word))
    };
    let shape_fields =
        |set: &Assignments| Vec::from_iter(set.iter().filter(|own| is_shape(own)).map(|own| own.0.clone()));
    let (before, after) = (shape_fields(set), shape_fields(later));
    let sets_shape = after.iter().any(|name| name.to_ascii_lowercase().ends_with("shape"));
    if !before.is_empty() && !after.is_empty() && (before != after || sets_shape) {
        return false;
    }
    // An animation's unknown word follows it from each list to the next.
    if field::changes_animations(set) && field::changes_animations(later) {
        return false;
    }
    set.retain(|(name, _)| later.iter().all(|(own, _)| !own.eq_ignore_ascii_case(name)));
    set.extend(later.iter().cloned());
    true
}
