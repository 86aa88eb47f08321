//! Quads that the engine's rays can never reach.

use glam::Vec3;
use rayon::prelude::*;

use super::problem::{Problem, ProblemKind};
use super::quads::has_no_area;
use crate::formats::oni::octree::Octree;
use crate::formats::oni::octree::{Cube, LAST_LIST_START, MOST_QUADS_IN_A_LEAF, OctreeLink};
use crate::scene::{Aabb, Plane, Quad, QuadId, World};
use crate::support::text::{counted, grouped};

/// A quad that reaches no further than this into a leaf only grazes it, and compilers leave such a quad out.
const GRAZE: f32 = 0.5;

pub fn check(world: &World) -> Vec<Problem> {
    let octree = match world.engine_octree() {
        Ok(octree) => octree,
        Err(why) => {
            let message = format!("The octree is damaged, so the game can find no quad in it: {why}.");
            return vec![Problem::about_quads(ProblemKind::NotInOctree, message, Vec::new())];
        }
    };
    let reachable = octree.reachable_entries();
    let mut is_listed = vec![false; world.quads.len()];
    for (&quad, &reachable) in octree.quad_list.iter().zip(&reachable) {
        is_listed[quad as usize] |= reachable;
    }
    let lost: Vec<QuadId> = world
        .quads()
        .filter(|(id, quad)| quad.is_drawn() && !is_listed[id.index()] && !has_no_area(quad))
        .map(|(id, _)| id)
        .collect();

    let mut problems = Vec::new();
    if let Some(message) = overflow(octree, &reachable, !lost.is_empty()) {
        problems.push(Problem::about_quads(ProblemKind::LeafOverflow, message, lost.clone()));
    } else {
        let mut listed = world.quads_where(Quad::is_drawn);
        listed.retain(|&id| is_listed[id.index()] && !has_no_area(&world[id]));
        let holed: Vec<QuadId> =
            listed.into_par_iter().filter(|&id| is_missing_from_a_leaf(octree, id, &world[id])).collect();
        let message = format!(
            "{} missing from a leaf of the octree that it passes through: there it can vanish, and does not collide.",
            counted(holed.len(), "drawn quad")
        );
        problems
            .extend((!holed.is_empty()).then(|| Problem::about_quads(ProblemKind::MissingFromLeaf, message, holed)));
    }
    if !lost.is_empty() {
        let message = format!(
            "{} in no leaf of the octree: the game will neither draw nor collide there.",
            counted(lost.len(), "drawn quad")
        );
        problems.push(Problem::about_quads(ProblemKind::NotInOctree, message, lost));
    }
    problems
}

fn is_missing_from_a_leaf(octree: &Octree, id: QuadId, quad: &Quad) -> bool {
    let bounds = quad.bounds();
    let mut pending = vec![(OctreeLink(0), Cube::WORLD)];
    // A damaged tree may link one node many times.
    for _ in 0..=8 * octree.nodes.len() {
        let Some((link, cube)) = pending.pop() else { break };
        let core = |cube: Cube| Aabb { min: cube.min.as_vec3(), max: cube.max().as_vec3() }.grown(-GRAZE);
        if let Some(node) = link.node() {
            let children =
                octree.nodes[node].into_iter().enumerate().map(|(octant, child)| (child, cube.octant(octant)));
            pending.extend(children.filter(|&(_, cube)| core(cube).overlaps(bounds)));
        } else if link.leaf().is_some_and(|leaf| !octree.quads_of(&octree.leaves[leaf]).contains(&id.0))
            && passes_through(quad, core(cube))
        {
            return true;
        }
    }
    false
}

fn passes_through(quad: &Quad, region: Aabb) -> bool {
    let sides = Vec3::AXES.map(|axis| [Plane::through(region.min, -axis), Plane::through(region.max, axis)]);
    let is_inside = |triangle: [Vec3; 3]| {
        let normal = (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]);
        let is_near_plane = normal.dot(region.centre() - triangle[0]).abs() <= normal.abs().dot(region.size() / 2.0);
        is_near_plane
            && !sides.iter().flatten().fold(triangle.to_vec(), |left, side| side.clip_polygon(&left)).is_empty()
    };
    quad.triangles().any(is_inside)
}

/// Describes an overflow of the octree's fields, if there was one. The file does not record an overflow, but shows
/// traces of it.
fn overflow(octree: &Octree, reachable: &[bool], has_lost_quads: bool) -> Option<String> {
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
