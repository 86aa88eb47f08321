//! Finds the same thing in two builds of a level. `diff`, `check --since` and the selection on reload all ask here.
//!
//! A key alone cannot decide, because editors renumber records and then give an old number to another thing. So a
//! key counts only together with something else that the two things share.

use std::collections::HashMap;
use std::hash::Hash;

use serde::{Deserialize, Serialize};

use super::pairing::pair_off;
use crate::scene::{Property, Thing, ThingId, Topic, World};

/// Positions nearer than this are the same place.
pub const SAME_PLACE: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    pub old: ThingId,
    pub new: ThingId,
    /// Whether the two are alike in everything but their place.
    pub has_same_content: bool,
}

#[derive(Default)]
pub struct ThingPairs {
    /// The surest pairs come first.
    pub pairs: Vec<Pair>,
    pub only_old: Vec<ThingId>,
    pub only_new: Vec<ThingId>,
}

/// A thing that has no partner yet.
struct Candidate<'a> {
    id: ThingId,
    thing: &'a Thing,
    key: &'a crate::scene::ThingKey,
    place: [i32; 3],
    content: &'a str,
}

/// What the records' numbers say when no thing that is surely the same has changed its number.
#[derive(Clone, Copy)]
struct KeptNumbering {
    /// The highest number of the old build.
    highest: u32,
    /// The highest number that is surely the same thing in both builds.
    highest_kept: u32,
}

impl KeptNumbering {
    fn of(old: &World, new: &World, sure: &[Pair]) -> Option<Self> {
        let is_kept = sure.iter().all(|pair| old[pair.old].object_id() == new[pair.new].object_id());
        let highest_kept = sure.iter().filter_map(|pair| old[pair.old].object_id()).max().filter(|_| is_kept)?;
        Some(Self { highest: old.things.iter().filter_map(Thing::object_id).max()?, highest_kept })
    }

    fn is_new(self, thing: &Thing) -> bool {
        thing.object_id().is_some_and(|number| number > self.highest)
    }

    /// An editor that had given this number to another thing would have shifted the numbers above it too.
    fn is_pinned(self, thing: &Thing) -> bool {
        thing.object_id().is_some_and(|number| number < self.highest_kept)
    }
}

impl ThingPairs {
    pub fn between(old: &World, new: &World) -> Self {
        Self::among(old, new, |_| true)
    }

    /// Pairs only the things that `is_wanted` accepts, which must be all things of a kind or none.
    pub fn among(old: &World, new: &World, is_wanted: impl Fn(&Thing) -> bool) -> Self {
        let contents = |world: &World| -> Vec<(ThingId, String)> {
            let wanted = world.things().filter(|(_, thing)| is_wanted(thing));
            wanted.map(|(id, thing)| (id, content(world, thing))).collect()
        };
        let old_contents = contents(old);
        let new_contents = contents(new);
        let mut unpaired = [candidates(old, &old_contents), candidates(new, &new_contents)];
        let mut pairs = [
            take_pairs(&mut unpaired, |one| Some((one.key, one.place, one.content))),
            take_pairs(&mut unpaired, |one| Some((one.place, one.content))),
            take_pairs(&mut unpaired, |one| Some((&one.thing.label, one.place))),
            take_pairs(&mut unpaired, |one| Some((&one.thing.label, one.key))),
        ]
        .concat();
        let numbering = KeptNumbering::of(old, new, &pairs);
        let is_addition = |one: &Candidate| numbering.is_some_and(|numbering| numbering.is_new(one.thing));
        let is_pinned = |one: &Candidate| numbering.is_some_and(|numbering| numbering.is_pinned(one.thing));
        pairs.extend(take_pairs(&mut unpaired, |one| is_pinned(one).then_some((one.key, &one.thing.class))));
        pairs.extend(take_pairs(&mut unpaired, |one| (!is_addition(one)).then_some(&one.thing.label)));
        pairs.extend(take_pairs(&mut unpaired, |one| {
            one.thing.id.or(one.thing.script_id()).filter(|_| !is_addition(one))
        }));
        pairs.extend(take_pairs(&mut unpaired, |one| Some((one.key, one.place))));
        pairs.extend(take_pairs(&mut unpaired, |one| is_pinned(one).then_some(one.key)));
        let [only_old, only_new] = unpaired.map(|rest| rest.iter().map(|one| one.id).collect());
        Self { pairs, only_old, only_new }
    }

    /// Maps each thing of the old world that is still there to its id in the new one.
    pub fn new_ids(&self) -> HashMap<ThingId, ThingId> {
        self.pairs.iter().map(|pair| (pair.old, pair.new)).collect()
    }
}

fn candidates<'a>(world: &'a World, contents: &'a [(ThingId, String)]) -> Vec<Candidate<'a>> {
    let candidate = |(id, content): &'a (ThingId, String)| {
        let thing = &world[*id];
        let place = (thing.position / SAME_PLACE).round().as_ivec3().to_array();
        Candidate { id: *id, thing, key: world.key_of(*id), place, content }
    };
    contents.iter().map(candidate).collect()
}

/// Takes out the pairs of one kind for which `feature` gives equal values.
fn take_pairs<'a, K: Eq + Hash>(
    unpaired: &mut [Vec<Candidate<'a>>; 2],
    feature: impl Fn(&Candidate<'a>) -> Option<K>,
) -> Vec<Pair> {
    let pairs = pair_off(unpaired.each_mut(), |_, one| Some((one.thing.kind, feature(one)?)));
    let pair =
        |[old, new]: [Candidate; 2]| Pair { old: old.id, new: new.id, has_same_content: old.content == new.content };
    pairs.into_iter().map(pair).collect()
}

/// Describes everything about a thing but its place. The text is only ever compared.
fn content(world: &World, thing: &Thing) -> String {
    let meshes: Vec<_> = thing
        .rig
        .parts
        .iter()
        .map(|part| (&world[part.mesh].name, world[part.mesh].bounds, &world[part.texture].name))
        .collect();
    let clips: Vec<_> = thing
        .rig
        .joints
        .iter()
        .filter_map(|joint| joint.motion)
        .map(|motion| world[motion.clip].tracks[motion.track].travel)
        .collect();
    format!("{} {:?} {meshes:?} {clips:?}", thing.label, settings(thing))
}

/// Each setting of a thing, with its value as text. A placed object's are the fields of its own record, so a change to
/// another record, such as a flag on its path, does not count as its own.
pub fn settings(thing: &Thing) -> Vec<(String, String)> {
    if let Some(record) = &thing.stored {
        let layout = record.layout();
        let fields = layout.fields().into_iter().filter(|field| !matches!(&*field.name, "Position" | "Rotation"));
        let mut settings: Vec<_> = fields.map(|field| (field.name, field.value.to_string())).collect();
        let unnamed = record.unnamed_data();
        settings
            .extend((!unnamed.is_empty()).then(|| ("Other data".into(), format!("{:08x}", crc32fast::hash(unnamed)))));
        return settings;
    }
    let sheet = thing.sheet();
    let rows = sheet.groups().filter(|&(topic, _)| topic != Topic::Place).flat_map(|(_, rows)| rows);
    let mut settings = Vec::new();
    flatten("", rows.filter(|row| row.name != Thing::OBJECT_ID_ROW), &mut settings);
    settings
}

fn flatten<'a>(group: &str, rows: impl Iterator<Item = &'a Property>, settings: &mut Vec<(String, String)>) {
    for row in rows {
        let name = [group, &row.name].join(if group.is_empty() || row.name.is_empty() { "" } else { "." });
        settings.push((name.clone(), row.value.clone()));
        flatten(&name, row.children.iter(), settings);
    }
}
