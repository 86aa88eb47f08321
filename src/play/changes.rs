//! What differs between two states, in words.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::formats::oni::particle::{ParticleEvent, ParticleVerb};
use crate::scene::particles::CueChange;
use crate::scene::{Item, QuadId, State, Thing, ThingId, ThingState, World};
use crate::support::text::{all_of, counted, decimal};

#[derive(Clone, Debug, PartialEq)]
pub struct StateDifference {
    /// What the words are about. Things of one name that change in the same way share an entry.
    pub items: Vec<Item>,
    pub words: String,
}

impl StateDifference {
    /// An entry that is about nothing in the picture.
    pub fn remark(words: String) -> Self {
        Self { items: Vec::new(), words }
    }
}

pub fn between(world: &World, before: &State, after: &State) -> Vec<StateDifference> {
    let mut differences = of_things(world, before, after);
    differences.extend(of_particles(world, before, after));
    let ids = |quads: &mut dyn Iterator<Item = usize>| quads.map(|index| QuadId(index as u32)).collect::<Vec<_>>();
    let old = &before.repaints;
    let new = &after.repaints;
    let reshaded = new.shades.iter().filter(|(id, shade)| old.shades.get(id) != Some(shade)).map(|(id, _)| *id);
    let retextured =
        new.textures.iter().filter(|(id, texture)| old.textures.get(id) != Some(texture)).map(|(id, _)| *id);
    for (quads, verb) in [
        (ids(&mut after.hidden.difference(&before.hidden)), "hidden"),
        (ids(&mut before.hidden.difference(&after.hidden)), "shown"),
        (reshaded.collect(), "shaded"),
        (retextured.collect(), "given another texture"),
    ] {
        let words = format!("{} {verb}", counted(quads.len(), "quad"));
        differences.extend(quads.first().map(|&first| StateDifference { items: vec![Item::Quad(first)], words }));
    }
    if let Some(fog) = after.fog.filter(|_| after.fog != before.fog) {
        let words = format!("fog: starts at {}, with the far plane at {}", decimal(fog.start), decimal(fog.far));
        differences.push(StateDifference::remark(words));
    }
    differences
}

fn of_things(world: &World, before: &State, after: &State) -> Vec<StateDifference> {
    let mut groups: Vec<(Vec<ThingId>, Vec<String>)> = Vec::new();
    let mut group_of = HashMap::new();
    for (id, thing) in world.things().filter(|&(id, _)| before[id] != after[id]) {
        let phrases = phrases_for(world, &before[id], &after[id]);
        if phrases.is_empty() {
            continue;
        }
        let index = *group_of.entry((thing.kind, thing.title(), phrases.clone())).or_insert(groups.len());
        match groups.get_mut(index) {
            Some((ids, _)) => ids.push(id),
            None => groups.push((vec![id], phrases)),
        }
    }
    let difference = |(ids, phrases): (Vec<ThingId>, Vec<String>)| {
        let thing = &world[ids[0]];
        let words = if ids.len() == 1 {
            format!("{}: {}", name_of(thing), all_of(phrases.iter()))
        } else {
            let phrases = all_of(phrases.iter().map(|phrase| plural(phrase)));
            format!("{} named {}: {phrases}", counted(ids.len(), thing.kind.name()), thing.title())
        };
        StateDifference { items: ids.into_iter().map(Item::Thing).collect(), words }
    };
    groups.into_iter().map(difference).collect()
}

/// The commands that particles have been given, other than those that switch them.
fn of_particles(world: &World, before: &State, after: &State) -> impl Iterator<Item = StateDifference> {
    let mut commanded: BTreeMap<String, BTreeSet<ThingId>> = BTreeMap::new();
    for cue in after.particle_cues.iter_from(before.particle_cues.len()) {
        if let CueChange::Command(id, verb) = cue.change
            && !matches!(verb, ParticleVerb::Run(ParticleEvent::Start | ParticleEvent::Stop))
        {
            let tag = world[id].name.as_deref().unwrap_or_default();
            commanded.entry(format!("particle {tag}: is told to {verb}")).or_default().insert(id);
        }
    }
    commanded
        .into_iter()
        .map(|(words, ids)| StateDifference { items: ids.into_iter().map(Item::Thing).collect(), words })
}

/// A thing's kind and label, with the id that scripts know it by unless the label ends in that.
fn name_of(thing: &Thing) -> String {
    match thing.id_in_scripts().filter(|id| !thing.label.ends_with(&format!(" {id}"))) {
        Some(id) => format!("{} {id}, {}", thing.kind.name(), thing.label),
        None => format!("{} {}", thing.kind.name(), thing.title()),
    }
}

/// Makes a phrase that starts with a verb agree with several things.
fn plural(phrase: &str) -> String {
    let (verb, rest) = phrase.split_at(phrase.find(' ').unwrap_or(phrase.len()));
    format!("{}{rest}", if verb == "is" { "are" } else { verb.trim_end_matches('s') })
}

/// What has happened to a thing. Each phrase starts with its verb.
fn phrases_for(world: &World, before: &ThingState, after: &ThingState) -> Vec<String> {
    type Test = fn(&ThingState) -> bool;
    let switches: [(Test, &str, &str); 8] = [
        (|state| state.exists, "appears", "is removed"),
        (|state| state.is_hidden, "is hidden", "is shown"),
        (|state| state.is_locked == Some(true), "is locked", "is unlocked"),
        (|state| state.is_jammed, "is jammed", "is no longer jammed"),
        (|state| state.is_used, "is set off", "is reset"),
        (|state| state.was_left, "is left", "can be left again"),
        (|state| state.rests_at > 0, "opens", "shuts"),
        (|state| state.animation.is_running, "starts moving", "stops moving"),
    ];
    let flipped = switches.into_iter().filter(|(test, ..)| test(before) != test(after));
    let mut phrases: Vec<String> = flipped.map(|(test, on, off)| if test(after) { on } else { off }.into()).collect();
    if let Some(is_on) = after.is_active.filter(|_| after.is_active != before.is_active) {
        phrases.insert(0, if is_on { "is switched on" } else { "is switched off" }.into());
    }
    match after.patrol {
        Some(path) if after.patrol != before.patrol => phrases.push(format!("follows {}", world[path].label)),
        Some(_) if after.patrols_since != before.patrols_since => phrases.push("restarts the patrol".into()),
        None if before.patrol.is_some() => phrases.push("stops patrolling".into()),
        _ => {}
    }
    let [old, new] = [before.animation, after.animation];
    if let Some(clip) = new.clip.filter(|_| new.clip != old.clip) {
        phrases.push(format!("plays {}", world.clips[clip.index()].name));
    }
    if new.haste != old.haste {
        phrases.push(format!("moves at {} times the usual speed", decimal(new.haste)));
    }
    phrases.extend((new.moved_by != old.moved_by).then(|| "is moved".into()));
    phrases.extend((after.shade != before.shade).then(|| "is shaded".into()));
    if phrases.is_empty() && (new.started_at, new.has_played) != (old.started_at, old.has_played) {
        phrases.push("restarts the animation".into());
    }
    phrases
}
