//! What the load and the checks left out, so that a short report is not taken for a sound level.

use std::collections::BTreeSet;

use super::problem::{Problem, ProblemKind};
use crate::scene::World;
use crate::support::omission::Omission;
use crate::support::text::counted;

pub fn check(world: &World) -> Vec<Problem> {
    let of_load = |omission: &Omission| {
        let kind =
            if matches!(omission, Omission::Unreadable(_)) { ProblemKind::Unreadable } else { ProblemKind::NotLoaded };
        Problem::new(kind, format!("{}.", omission.message()))
    };
    let mut problems: Vec<Problem> = world.load.omissions.iter().map(of_load).collect();
    let gaps = [
        (world.volumes.all.is_empty(), "The level has no BNVs, so leaks, views, floors and patrols were not checked."),
        (world.engine_octree().is_err(), "The octree cannot be used, so no view was held against the game's limits."),
    ];
    problems.extend(
        gaps.into_iter().filter(|gap| gap.0).map(|(_, words)| Problem::new(ProblemKind::NotChecked, words.into())),
    );
    let called: BTreeSet<&str> =
        world.things.iter().flat_map(|thing| thing.hooks()).map(|hook| hook.function).collect();
    if world.scripts().is_none() && !called.is_empty() {
        let message =
            format!("No scripts were found, though the level's objects call {}.", counted(called.len(), "function"));
        problems.push(Problem::new(ProblemKind::NoScripts, message));
    }
    problems
}

/// `warnings` are those of the search that found the level.
pub fn of_search(warnings: &[String]) -> impl Iterator<Item = Problem> {
    warnings.iter().map(|warning| Problem::new(ProblemKind::PassedOver, format!("Of what was opened: {warning}.")))
}
