//! What is wrong between a level and its scripts.

use std::collections::BTreeSet;

use super::directory::Directory;
use crate::scene::{ThingId, World};
use crate::script::effect::{Named, Numbered, Subject};
use crate::script::{CallSite, Fault, Program, Warning};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// The ids of quads, objects and devices, and the names that are spawned.
    Essential,
    /// Also flags, animations, paths, volumes, textures and other characters.
    Thorough,
}

/// Literal ids and names that the level lacks.
pub fn missing_subjects(world: &World, program: &Program, depth: Depth) -> Vec<Warning> {
    let directory = &Directory::of(world);
    let matters = |call: &CallSite, subject: &Subject| match subject {
        Subject::Numbered(Numbered::Flag | Numbered::Volume, _) => depth == Depth::Thorough,
        Subject::Numbered(Numbered::Character, ids) => depth == Depth::Thorough && *ids.start() != 0,
        Subject::Numbered(..) => true,
        // Other particles come with objects and furniture, and are not read.
        Subject::Named(Named::Particle, _) => false,
        Subject::Named(..) => depth == Depth::Thorough || call.name == "ai2_spawn",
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

/// Functions that the level's data calls and no script defines, each with the first thing that calls it.
pub fn missing_functions(world: &World, program: &Program) -> Vec<(ThingId, Warning)> {
    let mut seen = BTreeSet::new();
    let hooks = world.things().flat_map(|(id, thing)| thing.hooks.iter().map(move |hook| (id, &hook.function)));
    let is_defined =
        |name: &str| program.functions.contains_key(name) || crate::script::builtins::arguments_of(name).is_some();
    let warning = |(id, name): (ThingId, &String)| {
        let message = format!(
            "the {} {} calls {name}, which no script defines",
            world[id].type_name.to_lowercase(),
            world[id].label
        );
        (id, Warning { fault: Fault::MissingFunction, place: None, message })
    };
    hooks.filter(|(_, name)| !is_defined(name) && seen.insert(*name)).map(warning).collect()
}

/// The volume whose script saves this point.
pub fn saving_volume(world: &World, program: &Program, save_point: u32) -> Option<ThingId> {
    let savers = program.savers(save_point);
    let volumes = world.things_with(crate::scene::Kind::Volume, None).iter().copied();
    { volumes }.find(|&id| world[id].hooks.iter().any(|hook| savers.contains(hook.function.as_str())))
}
