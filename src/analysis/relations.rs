//! What an item is tied to: what it switches, what switches it, and the script lines that name it.

use std::collections::HashMap;

use super::describe::InspectContext;
use crate::formats::oni::events::EventRecord;
use crate::scene::{Item, ThingId, World};
use crate::script::effect::ItemChange;
use crate::script::{Program, SourcePosition};

const MOST_RELATIONS: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub enum RelationTarget {
    Item(Item),
    Line(SourcePosition),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Relation {
    pub words: String,
    /// What the relation leads to, or `None` if that does not exist.
    pub to: Option<RelationTarget>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RelationGroup {
    pub title: &'static str,
    pub relations: Vec<Relation>,
}

fn group(title: &'static str, relations: impl IntoIterator<Item = Relation>) -> RelationGroup {
    RelationGroup { title, relations: relations.into_iter().take(MOST_RELATIONS).collect() }
}

fn to_thing(words: String, id: ThingId) -> Relation {
    Relation { words, to: Some(RelationTarget::Item(Item::Thing(id))) }
}

fn full_name(world: &World, id: ThingId) -> String {
    format!("{} {}", world[id].kind.name(), world[id].label)
}

pub fn to_line(program: &Program, lead: &str, place: SourcePosition) -> Relation {
    let text: String = program.line_text(place).chars().take(120).collect();
    Relation { words: format!("{lead}{}: {text}", program.describe(place)), to: Some(RelationTarget::Line(place)) }
}

/// Lists an item's relations in groups, none of which is empty.
pub fn of(context: InspectContext, item: Item) -> Vec<RelationGroup> {
    let InspectContext { world, simulation, .. } = context;
    let mut groups = match item {
        Item::Thing(id) => of_thing(context, id),
        Item::Quad(id) => {
            vec![group("Part of", world.owner_of(id).map(|owner| to_thing(full_name(world, owner), owner)))]
        }
        Item::Volume(_) | Item::Tile(_) => Vec::new(),
    };
    if let Some(program) = world.scripts() {
        let latest: HashMap<_, _> =
            simulation.records_of(item).map(|record| (std::mem::discriminant(&record.effect.change), record)).collect();
        let mut causes: Vec<_> = latest.into_values().collect();
        causes.sort_by_key(|record| record.place);
        let cause = |record: &crate::script::outcome::EffectRecord| {
            Some(to_line(program, &format!("{} by ", verb_for(&record.effect.change)?), record.place))
        };
        groups.push(group("As it stands", causes.into_iter().filter_map(cause)));
        let naming = program
            .calls
            .iter()
            .filter(|call| call.subjects().any(|subject| simulation.directory().names(&subject, item)));
        groups.push(group("Named in scripts", naming.map(|call| to_line(program, "", call.place))));
    }
    groups.retain(|group| !group.relations.is_empty());
    groups
}

fn of_thing(InspectContext { world, state, .. }: InspectContext, id: ThingId) -> Vec<RelationGroup> {
    let thing = &world[id];
    let effects = thing.events().filter(|event| matches!(event.record, EventRecord::Switch { .. })).flat_map(|event| {
        let targets = world.targets_of(event);
        let words = |target: ThingId| {
            if targets.len() == 1 { event.words() } else { format!("{}: {}", event.words(), world[target].label) }
        };
        let nothing = targets.is_empty().then(|| Relation { words: event.words(), to: None });
        targets
            .iter()
            .map(move |&target| to_thing(words(target), target))
            .chain(nothing)
            .take(MOST_RELATIONS)
            .collect::<Vec<_>>()
    });
    let causes = world.things().flat_map(|(other, source)| {
        let events = source.events().filter(|event| event.switches(thing));
        events.map(move |event| to_thing(format!("{} {}", full_name(world, other), event.words()), other))
    });
    let calls = thing.hooks().map(|hook| {
        let definition = world.scripts().and_then(|program| program.functions.get(hook.function));
        Relation {
            words: format!("{}: {}", hook.reason, hook.function),
            to: definition.map(|function| RelationTarget::Line(function.name.place)),
        }
    });
    let aimers = world.things().filter(|(_, other)| other.targets().contains(&id));
    let walkers = world.things().filter(|&(other, _)| state[other].patrol == Some(id));
    vec![
        group("Switches", effects),
        group("Switched by", causes),
        group("Targets", thing.targets().iter().map(|&target| to_thing(world[target].label.clone(), target))),
        group("Target of", aimers.map(|(other, source)| to_thing(source.label.clone(), other))),
        group("Calls", calls),
        group("Patrols", state[id].patrol.map(|path| to_thing(full_name(world, path), path))),
        group("Walked by", walkers.map(|(other, _)| to_thing(full_name(world, other), other))),
    ]
}

/// Whatever calls a function: other scripts, and the level's data.
pub fn callers(world: &World, program: &Program, function: &str) -> Vec<Relation> {
    let data = world.things().flat_map(|(id, thing)| {
        let hooks = thing.hooks().filter(|hook| hook.function == function);
        hooks.map(move |hook| to_thing(format!("{}, {}", full_name(world, id), hook.reason.to_lowercase()), id))
    });
    let scripts =
        program.calls.iter().filter(|call| call.name == function).map(|call| to_line(program, "", call.place));
    data.chain(scripts).take(MOST_RELATIONS).collect()
}

fn verb_for(change: &ItemChange) -> Option<&'static str> {
    let either = |is_on: &bool, on, off| if *is_on { on } else { off };
    Some(match change {
        ItemChange::None => return None,
        ItemChange::Show(on) => either(on, "Shown", "Hidden"),
        ItemChange::Create(on) => either(on, "Spawned", "Removed"),
        ItemChange::Lock(on) => either(on, "Locked", "Unlocked"),
        ItemChange::Jam(on) => either(on, "Jammed", "Unjammed"),
        ItemChange::Open(on) => either(on, "Opened", "Shut"),
        ItemChange::Activate(on) => either(on, "Switched on", "Switched off"),
        ItemChange::Shade(_) => "Shaded",
        ItemChange::Retexture(_) => "Retextured",
        ItemChange::Play(_) => "Set moving",
        ItemChange::Reset => "Reset",
        ItemChange::Speed(_) => "Speed set",
        ItemChange::Teleport { .. } | ItemChange::Film { .. } => "Moved",
        ItemChange::Restore => "Put at the save point",
        ItemChange::Patrol(_) => "Sent on patrol",
    })
}
