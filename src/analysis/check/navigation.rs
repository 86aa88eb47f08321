//! Faults in the AI's map of the level.

use std::collections::HashSet;

use super::problem::{Problem, ProblemKind};
use crate::play::routing::GhostEdge;
use crate::scene::{Quad, QuadId, Surface, VolumeId, World};
use crate::support::text::grouped;

/// The pathfinder numbers a grid's cells with 16 bits.
const MOST_CELLS: usize = 65_536;

pub fn check(world: &World) -> Vec<Problem> {
    let mut problems = unreachable(world);
    let linking: HashSet<QuadId> = world
        .volumes
        .portals()
        .filter(|(from, portal)| *from != portal.beyond)
        .map(|(_, portal)| portal.quad)
        .collect();
    for id in world
        .quads_where(|quad| quad.is(Surface::GHOST | Surface::STAIR_END))
        .into_iter()
        .filter(|id| !linking.contains(id))
    {
        let cause = flaw_of(&world[id]).map(|flaw| format!(" OniSplit drops a ghost that {flaw}.")).unwrap_or_default();
        let message = format!("The ghost at quad {id} joins no two BNVs, so no AI will walk through it.{cause}");
        problems.push(Problem::about_quads(ProblemKind::OrphanGhost, message, vec![id]));
    }
    for (id, volume) in
        world.volumes.iter().filter(|(_, volume)| volume.grid.size.element_product() as usize > MOST_CELLS)
    {
        let size = volume.grid.size;
        let message = format!(
            "The grid of BNV {id} has {} x {} cells, over the {} that the pathfinder can take.",
            size.x,
            size.y,
            grouped(MOST_CELLS)
        );
        problems.push(Problem::about_volumes(ProblemKind::GridSize, message, vec![id]));
    }
    problems
}

fn flaw_of(ghost: &Quad) -> Option<&'static str> {
    let foot = GhostEdge::of(ghost);
    let flaws = [
        (ghost.corner_count() < 4, "is a triangle"),
        (ghost.plane.normal.y.abs() > 0.01, "is not upright"),
        (ghost.bounds().size().y < 1.0, "is under 1 unit high"),
        (foot.ends[1].y - foot.ends[0].y > 0.1, "has no level foot"),
    ];
    flaws.into_iter().find_map(|(holds, flaw)| holds.then_some(flaw))
}

/// Players jump, ride and teleport, so separate groups of volumes are normal. The AI does none of that.
fn unreachable(world: &World) -> Vec<Problem> {
    let volumes = &world.volumes;
    if volumes.all.len() > 1 && volumes.portals().next().is_none() {
        let message = format!("No ghost joins any two of the {} BNVs, so no AI can leave its own.", volumes.all.len());
        return vec![Problem::about_volumes(
            ProblemKind::UnreachableRoom,
            message,
            volumes.iter().map(|(id, _)| id).collect(),
        )];
    }
    let groups = groups(world);
    let volume_at = |feet: glam::Vec3| volumes.nearest(feet + glam::Vec3::Y);
    let stranded = world.things().filter_map(|(id, thing)| {
        let path = &world[thing.initial.patrol?];
        let home = volume_at(thing.position)?;
        let mut stops = path.route().into_iter().flat_map(|route| &route.points).filter_map(|&point| volume_at(point));
        let beyond = stops.find(|stop| groups[stop.index()] != groups[home.index()])?;
        let message = format!(
            "{} starts in BNV {home}, and no chain of ghosts leads to BNV {beyond} on the path {}.",
            thing.label, path.label
        );
        let mut problem = Problem::about_volumes(ProblemKind::UnreachableRoom, message, vec![beyond, home]);
        problem.thing = Some(id);
        Some(problem)
    });
    stranded.collect()
}

/// Labels each volume with the first volume of its connected group.
fn groups(world: &World) -> Vec<Option<VolumeId>> {
    let mut neighbours = vec![Vec::new(); world.volumes.all.len()];
    for (from, portal) in world.volumes.portals() {
        neighbours[from.index()].push(portal.beyond);
        neighbours[portal.beyond.index()].push(from);
    }
    let mut groups = vec![None; neighbours.len()];
    for (first, _) in world.volumes.iter() {
        let mut pending = vec![first];
        while let Some(volume) = pending.pop() {
            if groups[volume.index()].is_none() {
                groups[volume.index()] = Some(first);
                pending.extend(&neighbours[volume.index()]);
            }
        }
    }
    groups
}
