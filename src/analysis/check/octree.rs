//! Quads that the engine's rays can never reach.

use super::{Kind, Problem};
use crate::formats::oni::octree::{LAST_LIST_START, MOST_QUADS_IN_A_LEAF};
use crate::scene::{EngineOctree, QuadId, Scene};
use crate::support::text::{counted, grouped};

pub fn check(scene: &Scene) -> Vec<Problem> {
    let octree = match scene.engine_octree() {
        Ok(octree) => octree,
        Err(why) => {
            let message = format!("The octree is damaged, so the game can find no quad in it: {why}.");
            return vec![Problem::about_quads(scene, Kind::NotInOctree, message, Vec::new())];
        }
    };
    let reachable = octree.reachable_entries();
    let mut is_listed = vec![false; scene.quads.len()];
    octree.quad_list.iter().zip(&reachable).for_each(|(&quad, &reachable)| is_listed[quad as usize] |= reachable);
    let lost: Vec<QuadId> =
        scene.quads().filter(|(id, quad)| quad.is_drawn() && !is_listed[id.index()]).map(|(id, _)| id).collect();

    let mut problems = Vec::new();
    if let Some(message) = overflow(octree, &reachable, !lost.is_empty()) {
        problems.push(Problem::about_quads(scene, Kind::LeafOverflow, message, lost.clone()));
    }
    if !lost.is_empty() {
        let message = format!(
            "{} in no leaf of the octree: the game will neither draw nor collide there.",
            counted(lost.len(), "drawn quad")
        );
        problems.push(Problem::about_quads(scene, Kind::NotInOctree, message, lost));
    }
    problems
}

/// A field that overflowed does not say so, but it leaves traces.
fn overflow(octree: &EngineOctree, reachable: &[bool], has_lost_quads: bool) -> Option<String> {
    let entries = octree.quad_list.len();
    // Compilers stop at the last leaf that fits, or go on with starts that have wrapped around.
    let list_is_full = entries + MOST_QUADS_IN_A_LEAF > LAST_LIST_START && has_lost_quads;
    // A count is cut off at its largest value, or wraps and strands a run of the list.
    let leaf_is_full = octree.leaves.iter().any(|leaf| leaf.quad_range().len() == MOST_QUADS_IN_A_LEAF)
        || reachable.split(|&reached| reached).any(|stranded| stranded.len() > MOST_QUADS_IN_A_LEAF);
    if list_is_full {
        let limit = grouped(LAST_LIST_START);
        Some(format!(
            "The octree's quad list has {} entries, and a leaf can only address {limit}, so later leaves are empty.",
            grouped(entries)
        ))
    } else {
        leaf_is_full.then(|| {
            format!(
                "A leaf of the octree touches more quads than the {} that it can count.",
                grouped(MOST_QUADS_IN_A_LEAF)
            )
        })
    }
}
