//! Patrols that the AI cannot walk, with the doors as they stand.

use std::collections::HashSet;

use super::problem::{Problem, ProblemKind};
use crate::play::patrols::BlockedLeg;
use crate::play::walker::Terrain;
use crate::play::{Simulation, lint};
use crate::scene::{self, ThingId};
use crate::support::text::{abridged, counted};

pub fn check(terrain: Terrain, simulation: &Simulation) -> Vec<Problem> {
    let world = terrain.world;
    let state = simulation.state();
    let patrols = simulation.patrols(world);
    let can_be_opened = lint::doors_that_get_opened(world, simulation.directory());
    let in_use: HashSet<ThingId> =
        state.things.iter().filter(|thing| thing.exists).filter_map(|thing| thing.patrol).collect();
    let mut problems = Vec::new();
    let mut unrouted = Vec::new();
    for &id in world.things_with(scene::ThingKind::Path, None) {
        let Some(patrol) = patrols.get(id) else {
            unrouted.extend(world[id].route().into_iter().filter(|route| route.points.len() > 1).map(|_| id));
            continue;
        };
        // The path may be for later in the game.
        let can_wait = |leg: &BlockedLeg| {
            !in_use.contains(&id) && leg.failure.door.is_some_and(|door| can_be_opened.contains(&door))
        };
        let Some(worst) = patrol.blocked.iter().min_by_key(|leg| can_wait(leg)) else { continue };
        let mut told = HashSet::new();
        let reasons =
            patrol.blocked.iter().map(|leg| leg.failure.reason.as_str()).filter(|&reason| told.insert(reason));
        let reasons = Vec::from_iter(reasons).join("; ");
        let excuse = if can_wait(worst) { " Nobody follows it yet, and play can open the way." } else { "" };
        let message = format!("The path {} cannot be walked: {reasons}.{excuse}", world[id].label);
        let problem = Problem::about_thing(ProblemKind::PatrolBlocked, message, id).at(terrain, worst.failure.at);
        problems.push(problem.harmless_if(can_wait(worst)));
    }
    for (&id, BlockedLeg { failure, .. }) in &patrols.barred {
        let message = format!("{} cannot get to the start of its patrol: {}.", world[id].label, failure.reason);
        problems.push(Problem::about_thing(ProblemKind::PatrolBlocked, message, id).at(terrain, failure.at));
    }
    unrouted.extend(&patrols.untried);
    // For a level without BNVs, the coverage check already says that no patrol was checked.
    if let Some(&first) = unrouted.first().filter(|_| !world.volumes.all.is_empty()) {
        let names = abridged(unrouted.iter().map(|&id| &world[id].label), 100);
        let paths = counted(unrouted.len(), "route");
        let message = format!(
            "The patrols are over the limit of 20,000 legs or 8,000,000 cells, which leaves {paths} unwalked: {names}."
        );
        problems.push(Problem::about_thing(ProblemKind::NotChecked, message, first));
    }
    problems
}
