//! Mods fake lightmaps with transparent quads in the plane of solid ones. Those need a bias to show without flicker.

use glam::Vec3;
use rayon::prelude::*;

use crate::scene::{Quad, QuadId, Surface, World};

const SAME_PLANE: f32 = 0.02;
/// A quad with more neighbours than this is taken for a decal without a look at the rest. The bias does it no harm.
const MOST_NEIGHBOURS: usize = 512;

pub fn mark(world: &mut World) {
    let blended = world.quads_where(|quad| quad.is_drawn() && quad.is_blended());
    let decals: Vec<QuadId> = blended.into_par_iter().filter(|&id| lies_on_a_wall(world, &world[id])).collect();
    for quad in world.quads.iter_mut() {
        quad.surface -= Surface::DECAL;
    }
    for id in decals {
        world.quads[id.index()].surface |= Surface::DECAL;
    }
}

fn lies_on_a_wall(world: &World, quad: &Quad) -> bool {
    let region = quad.bounds().grown(SAME_PLANE);
    let mut neighbours = 0;
    let mut found = false;
    let visit = |item: u32, _| {
        let other = &world.quads[item as usize];
        let is_wall = other.is_drawn() && !other.is_blended() && other.bounds().overlaps(region);
        neighbours += 1;
        found |= neighbours > MOST_NEIGHBOURS
            || is_wall && quad.triangles().any(|own| other.triangles().any(|wall| are_coplanar(own, wall)));
        found.then_some(-1.0)
    };
    world.derived.index.search(|bounds| bounds.overlaps(region).then_some(0.0), visit);
    found
}

/// Whether two triangles lie in one plane. Only the corners can tell: a stored plane is rounded, and far from the
/// origin it misses its own quad. A small triangle's plane is as unsure far from the triangle, so each of the two is
/// tried against the other.
fn are_coplanar(one: [Vec3; 3], other: [Vec3; 3]) -> bool {
    let holds = |[a, b, c]: [Vec3; 3], corners: [Vec3; 3]| {
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { return false };
        corners.into_iter().all(|corner| normal.dot(corner - a).abs() < SAME_PLANE)
    };
    holds(one, other) || holds(other, one)
}
