//! Faults in the AI's map of the level.

use std::collections::HashSet;

use super::{Kind, Problem};
use crate::scene::{QuadFlags, QuadId, Scene, VolumeId};
use crate::support::text::{abridged, grouped};

/// The pathfinder numbers a grid's cells with 16 bits.
const MOST_CELLS: usize = 65_536;

pub fn check(scene: &Scene) -> Vec<Problem> {
    let mut problems = unreachable(scene);
    let linking: HashSet<QuadId> = scene
        .volumes
        .portals()
        .filter(|(from, portal)| *from != portal.beyond)
        .map(|(_, portal)| portal.quad)
        .collect();
    for id in scene
        .quads_where(|quad| quad.flags.intersects(QuadFlags::PORTAL))
        .into_iter()
        .filter(|id| !linking.contains(id))
    {
        let message = format!("The ghost at quad {id} joins no two BNVs, so no AI will walk through it.");
        problems.push(Problem::about_quads(scene, Kind::OrphanGhost, message, vec![id]));
    }
    for (id, volume) in
        scene.volumes.iter().filter(|(_, volume)| volume.grid.size.element_product() as usize > MOST_CELLS)
    {
        let size = volume.grid.size;
        let message = format!(
            "The grid of BNV {id} has {} x {} cells, over the {} that the pathfinder can take.",
            size.x,
            size.y,
            grouped(MOST_CELLS)
        );
        problems.push(Problem::about_volumes(scene, Kind::GridSize, message, vec![id]));
    }
    problems
}

/// One entry for each group of volumes that hang together.
fn unreachable(scene: &Scene) -> Vec<Problem> {
    let mut seen = vec![false; scene.volumes.all.len()];
    let mut flood = |from: VolumeId| {
        let mut group = Vec::new();
        let mut pending = vec![from];
        while let Some(volume) = pending.pop() {
            if !std::mem::replace(&mut seen[volume.index()], true) {
                group.push(volume);
                pending.extend(scene[volume].portals.iter().map(|portal| portal.beyond));
            }
        }
        group.sort_unstable();
        group
    };
    let start = scene.start.and_then(|feet| scene.volumes.nearest(feet + glam::Vec3::Y));
    start.map(&mut flood);
    let mut groups: Vec<Vec<VolumeId>> =
        scene.volumes.iter().map(|(id, _)| flood(id)).filter(|group| !group.is_empty()).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let origin = if start.is_some() {
        "the player's start"
    } else {
        "the largest group of BNVs (the level has no player's start)"
    };
    let problem = |group: Vec<VolumeId>| {
        let message = format!("No chain of ghosts leads to BNV {} from {origin}.", abridged(group.iter(), 8));
        Problem::about_volumes(scene, Kind::UnreachableRoom, message, group)
    };
    groups.into_iter().skip(usize::from(start.is_none())).map(problem).collect()
}
