//! What an item is tied to: what it switches, what switches it, and the script lines that name it.

use std::collections::{BTreeMap, HashMap};

use super::describe::InspectContext;
use crate::formats::oni::events::EventRecord;
pub use crate::scene::property::RelationTarget;
use crate::scene::thing::EventAction;
use crate::scene::{Item, ThingData, ThingId, ThingKind, Topic, World};
use crate::script::effect::ItemChange;
use crate::script::outcome::EffectRecord;
use crate::script::{Program, SourcePosition, builtins};
use crate::support::order::Order;
use crate::support::text::abridged;

const MOST_RELATIONS: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Relation {
    pub words: String,
    /// What the relation leads to, or `None` if that does not exist.
    pub to: Option<RelationTarget>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RelationGroup {
    pub topic: Topic,
    pub title: &'static str,
    pub relations: Vec<Relation>,
}

fn group(title: &'static str, relations: impl IntoIterator<Item = Relation>) -> RelationGroup {
    RelationGroup { topic: Topic::Relations, title, relations: relations.into_iter().take(MOST_RELATIONS).collect() }
}

fn script_group(title: &'static str, relations: impl IntoIterator<Item = Relation>) -> RelationGroup {
    RelationGroup { topic: Topic::Scripts, ..group(title, relations) }
}

fn to_thing(words: String, id: ThingId) -> Relation {
    Relation { words, to: Some(RelationTarget::Item(Item::Thing(id))) }
}

/// A thing's label, after its kind.
pub fn full_name(world: &World, id: ThingId) -> String {
    let kind = world[id].kind.name();
    let label = &world[id].label;
    // A flag's label starts with its kind already, and `other` would say nothing.
    let is_enough = label.split(' ').next() == Some(kind) || world[id].kind == ThingKind::Other;
    if is_enough { label.clone() } else { format!("{kind} {label}") }
}

pub fn to_line(program: &Program, lead: &str, place: SourcePosition) -> Relation {
    let text: String = program.line_text(place).chars().take(120).collect();
    Relation { words: format!("{lead}{}: {text}", program.describe(place)), to: Some(RelationTarget::Line(place)) }
}

/// Lists an item's relations in groups, none of which is empty.
pub fn of(context: InspectContext, item: Item) -> Vec<RelationGroup> {
    let world = context.world;
    let mut groups = match item {
        Item::Thing(id) => of_thing(context, id),
        Item::Quad(id) => {
            vec![group("Part of", world.owner_of(id).map(|owner| to_thing(full_name(world, owner), owner)))]
        }
        Item::Volume(_) | Item::Tile(_) => Vec::new(),
    };
    // Scripts know a quad only by its script id, which spares most quads a search through every call.
    let can_be_named = if let Item::Quad(id) = item { world.script_id(id).is_some() } else { true };
    if let Some(program) = world.scripts().filter(|_| can_be_named) {
        groups.extend(in_scripts(context, program, item));
    }
    groups.retain(|group| !group.relations.is_empty());
    groups
}

fn in_scripts(InspectContext { simulation, .. }: InspectContext, program: &Program, item: Item) -> [RelationGroup; 2] {
    let latest: HashMap<_, _> =
        simulation.records_of(item).map(|record| (std::mem::discriminant(&record.effect.change), record)).collect();
    let mut causes: Vec<_> = latest.into_values().collect();
    causes.order_by_key(|record| record.place);
    let cause = |record: &EffectRecord| {
        Some(to_line(program, &format!("{} by ", verb_for(&record.effect.change)?), record.place))
    };
    let directory = simulation.directory();
    let naming = program.calls.iter().filter(|call| call.mentions().any(|target| directory.names(&target, item)));
    [
        script_group("Last changes", causes.into_iter().filter_map(cause)),
        script_group("Named in", naming.map(|call| to_line(program, "", call.place))),
    ]
}

fn of_thing(InspectContext { world, state, .. }: InspectContext, id: ThingId) -> Vec<RelationGroup> {
    let thing = &world[id];
    let effects = thing.events().filter(|event| matches!(event.record, EventRecord::Switch { .. })).flat_map(|event| {
        let targets = world.targets_of(event);
        let words = |target: ThingId| {
            if targets.len() == 1 { event.words() } else { format!("{}: {}", event.words(), world[target].label) }
        };
        let lack = if event.action == EventAction::Other { "" } else { ", which the level lacks" };
        let nothing = targets.is_empty().then(|| Relation { words: event.words() + lack, to: None });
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
        let is_lacking = world.scripts().is_some() && definition.is_none() && builtins::find(hook.function).is_none();
        let lack = if is_lacking { ", which no script defines" } else { "" };
        Relation {
            words: format!("{}: {}{lack}", hook.reason, hook.function),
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
        script_group("Calls", calls),
        group("Patrols", state[id].patrol.map(|path| to_thing(full_name(world, path), path))),
        group("Walked by", walkers.map(|(other, _)| to_thing(full_name(world, other), other))),
        group("Flags used", flags_of_path(world, id)),
        group("Used by", paths_with_flag(world, id)),
        group("Child of", parents_of_volume(world, id)),
    ]
}

fn in_steps(numbers: &[usize]) -> String {
    format!("in {} {}", if numbers.len() == 1 { "step" } else { "steps" }, abridged(numbers.iter(), 12))
}

fn flags_of_path(world: &World, path: ThingId) -> Vec<Relation> {
    let mut steps_by_flag: BTreeMap<ThingId, Vec<usize>> = BTreeMap::new();
    for (number, step) in world[path].numbered_steps() {
        // Where two flags have one id, the first counts.
        if let Some(&flag) = step.flag.and_then(|id| world.things_with(ThingKind::Flag, Some(id.into())).first()) {
            steps_by_flag.entry(flag).or_default().push(number);
        }
    }
    let relation =
        |(&flag, steps): (&ThingId, &Vec<usize>)| to_thing(format!("{}, {}", world[flag].label, in_steps(steps)), flag);
    steps_by_flag.iter().map(relation).collect()
}

fn paths_with_flag(world: &World, flag: ThingId) -> impl Iterator<Item = Relation> {
    let paths = if world[flag].kind == ThingKind::Flag { world.things_with(ThingKind::Path, None) } else { &[] };
    paths.iter().filter_map(move |&path| {
        let steps = world[path].numbered_steps().filter(|(_, step)| step.flag.map(u32::from) == world[flag].id);
        let numbers: Vec<usize> = steps.map(|(number, _)| number).collect();
        (!numbers.is_empty()).then(|| to_thing(format!("{}, {}", full_name(world, path), in_steps(&numbers)), path))
    })
}

fn parents_of_volume(world: &World, volume: ThingId) -> impl Iterator<Item = Relation> {
    let id = if let ThingData::Volume(record) = &world[volume].data { record.parent_id() } else { None };
    let parents = id.into_iter().flat_map(|id| world.things_with(ThingKind::Volume, Some(id)));
    parents.map(|&parent| to_thing(full_name(world, parent), parent))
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
        ItemChange::Command(_) => "Commanded",
    })
}
