//! What differs between two states, in words.

use crate::scene::{Item, QuadId, State, ThingState, World};
use crate::support::text::{counted, decimal};

#[derive(Clone, Debug, PartialEq)]
pub struct StateDifference {
    pub item: Option<Item>,
    pub words: String,
}

pub fn between(world: &World, before: &State, after: &State) -> Vec<StateDifference> {
    let mut differences = Vec::new();
    for (id, thing) in world.things().filter(|&(id, _)| before[id] != after[id]) {
        let words = thing_words(world, &before[id], &after[id]).join(", ");
        differences.push(StateDifference {
            item: Some(Item::Thing(id)),
            words: format!("{} {}: {words}", thing.kind.name(), thing.label),
        });
    }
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
        differences.extend(quads.first().map(|&first| StateDifference { item: Some(Item::Quad(first)), words }));
    }
    if let Some(fog) = after.fog.filter(|_| after.fog != before.fog) {
        let words = format!("the fog starts at {}, and the far plane is at {}", decimal(fog.start), decimal(fog.far));
        differences.push(StateDifference { item: None, words });
    }
    differences
}

fn thing_words(world: &World, before: &ThingState, after: &ThingState) -> Vec<String> {
    type Test = fn(&ThingState) -> bool;
    let switches: [(Test, &str, &str); 7] = [
        (|state| state.exists, "appears", "is removed"),
        (|state| state.is_hidden, "is hidden", "is shown"),
        (|state| state.is_locked == Some(true), "is locked", "is unlocked"),
        (|state| state.is_active == Some(true), "is switched on", "is switched off"),
        (|state| state.is_used, "is set off", "is reset"),
        (|state| state.was_left, "is left", "can be left again"),
        (|state| state.rests_at > 0, "opens", "shuts"),
    ];
    let flipped = switches.into_iter().filter(|(test, ..)| test(before) != test(after));
    let mut words: Vec<String> = flipped.map(|(test, on, off)| if test(after) { on } else { off }.into()).collect();
    words.extend(
        after.patrol.filter(|_| after.patrol != before.patrol).map(|path| format!("follows {}", world[path].label)),
    );
    words.extend((after.animation.moved_by != before.animation.moved_by).then(|| "is moved".into()));
    words.extend((after.shade != before.shade).then(|| "is shaded".into()));
    if words.is_empty() { vec!["moves differently".into()] } else { words }
}
