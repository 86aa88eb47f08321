//! What is wrong between a level and its scripts.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::directory::Directory;
use crate::scene::thing::{Event, EventAction, HookCause};
use crate::scene::{Item, ThingId, ThingKind, World};
use crate::script::effect::{CommandTarget, NumberedKind};
use crate::script::{CallSite, Fault, Program, Warning};
use crate::support::order::Order;
use crate::support::text::all_of;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Checks the ids of quads, objects and devices, and the names that are spawned.
    Essential,
    /// Also checks flags, animations, paths, volumes, textures, particles and other characters.
    Thorough,
}

/// Literal ids and names that the level lacks.
pub fn missing_subjects(world: &World, program: &Program, depth: Depth) -> Vec<Warning> {
    let directory = &Directory::of(world);
    let matters = |call: &CallSite, subject: &CommandTarget| match subject {
        CommandTarget::EveryCharacter => false,
        _ if subject.is_every_device() => false,
        // The flag is a subject of its own, and a missing class is the thing's problem.
        CommandTarget::Spawn(_) => false,
        CommandTarget::Numbered(NumberedKind::Flag | NumberedKind::Volume, _) => depth == Depth::Thorough,
        CommandTarget::Numbered(NumberedKind::Character, ids) => depth == Depth::Thorough && *ids.start() != 0,
        CommandTarget::Numbered(..) => true,
        CommandTarget::Named(..) => depth == Depth::Thorough || call.name == "ai2_spawn",
    };
    let of_call = |call: &CallSite| {
        let missing = call.subjects().filter(|subject| matters(call, subject) && !directory.has(subject));
        let warning = |subject| Warning {
            fault: Fault::MissingSubject,
            place: Some(call.place),
            message: format!("{}: the level has no {subject}", call.name),
        };
        missing.map(warning).collect::<Vec<_>>()
    };
    program.calls.iter().flat_map(of_call).collect()
}

pub struct MissingFunction<'a> {
    pub name: &'a str,
    /// The first thing that calls it.
    pub caller: ThingId,
    pub warning: Warning,
}

/// Functions that the level's data calls and no script defines.
pub fn missing_functions<'a>(world: &'a World, program: &Program) -> Vec<MissingFunction<'a>> {
    let is_defined =
        |name: &str| program.functions.contains_key(name) || crate::script::builtins::arguments_of(name).is_some();
    let mut callers: BTreeMap<&str, BTreeSet<ThingId>> = BTreeMap::new();
    for (id, thing) in world.things() {
        for hook in thing.hooks().filter(|hook| !is_defined(hook.function)) {
            callers.entry(hook.function).or_default().insert(id);
        }
    }
    let missing = |(name, callers): (&'a str, BTreeSet<ThingId>)| {
        let title = |&id: &ThingId| format!("the {} {}", world[id].type_name().to_lowercase(), world[id].label);
        let verb = if callers.len() == 1 { "calls" } else { "call" };
        let message = format!("{} {verb} {name}, which no script defines", all_of(callers.iter().map(title)));
        let warning = Warning { fault: Fault::MissingFunction, place: None, message };
        Some(MissingFunction { name, caller: *callers.first()?, warning })
    };
    callers.into_iter().filter_map(missing).collect()
}

/// The functions that the level's data can come to call. A character that nothing spawns calls none, nor does a
/// path that nobody follows, or a volume that stays off.
pub fn reachable_hooks<'a>(world: &'a World, program: &Program) -> BTreeSet<&'a str> {
    let directory = Directory::of(world);
    let subjects: HashSet<CommandTarget> = program.calls.iter().flat_map(CallSite::subjects).collect();
    let items =
        subjects.iter().filter(|subject| matches!(subject, CommandTarget::Named(..) | CommandTarget::EveryCharacter));
    let named = items.flat_map(|subject| directory.items(subject));
    let named = named.filter_map(Item::thing);
    let in_use: HashSet<ThingId> = named.chain(world.things.iter().filter_map(|thing| thing.initial.patrol)).collect();
    // An argument that is held in a variable could name anything.
    let has_variable_argument =
        |command: &str| program.calls.iter().any(|call| call.name == command && call.arguments.contains(&None));
    let [any_spawn, any_path, any_volume] = ["ai2_spawn", "ai2_dopath", "trigvolume_enable"].map(has_variable_argument);
    let things = world.things().filter(|(id, thing)| match thing.kind {
        _ if in_use.contains(id) => true,
        ThingKind::Character => thing.initial.exists || any_spawn,
        ThingKind::Path => any_path,
        ThingKind::Volume => thing.initial.is_active == Some(true) || any_volume,
        _ => true,
    });
    let hooks = things.flat_map(|(_, thing)| thing.hooks()).filter(|hook| hook.cause != HookCause::Never);
    hooks.map(|hook| hook.function).collect()
}

/// The doors that some event or some line of a script unlocks or unjams.
pub fn doors_that_get_opened(world: &World, directory: &Directory) -> HashSet<ThingId> {
    let unlocked_id = |event: Event| match event.action {
        EventAction::Switch { kind: ThingKind::Door, on: false, id } => Some(id),
        _ => None,
    };
    let ids: HashSet<Option<u32>> =
        world.things.iter().flat_map(|thing| thing.events()).filter_map(unlocked_id).collect();
    let by_events = ids.into_iter().flat_map(|id| world.things_with(ThingKind::Door, id)).copied();
    let calls = world.scripts().into_iter().flat_map(|program| &program.calls);
    let calls = calls.filter(|call| matches!(call.name.as_str(), "door_unlock" | "door_unjam"));
    let subjects: HashSet<CommandTarget> = calls.flat_map(CallSite::subjects).collect();
    let items = subjects.iter().flat_map(|subject| directory.items(subject));
    by_events.chain(items.filter_map(Item::thing)).collect()
}

/// The things whose scripts save this point, trigger volumes first.
pub fn savers(world: &World, program: &Program, save_point: u32) -> Vec<ThingId> {
    let functions = program.savers(save_point);
    let saves = |thing: &crate::scene::Thing| thing.hooks().any(|hook| functions.contains(hook.function));
    let mut savers: Vec<ThingId> = world.things().filter(|(_, thing)| saves(thing)).map(|(id, _)| id).collect();
    savers.order_by_key(|&id| world[id].kind != ThingKind::Volume);
    savers
}

/// The volume whose script saves this point.
pub fn saving_volume(world: &World, program: &Program, save_point: u32) -> Option<ThingId> {
    savers(world, program, save_point).first().copied().filter(|&id| world[id].kind == ThingKind::Volume)
}
