//! What is in a BNV.

use glam::Vec3;

use super::Matches;
use crate::scene::{Aabb, Plane, Quad, Thing, VolumeId, World};

/// A floor of the next room, which only touches the volume along an edge, must reach this far in to count.
const EDGE_MARGIN: f32 = 0.1;
/// A thing on the floor is tested this far above its position, which may have been rounded to below the floor.
const THING_LIFT: Vec3 = Vec3::new(0.0, 0.5, 0.0);

/// Finds the things that stand in a volume, its portals, and the quads that face into it with any part.
pub(super) fn contents(world: &World, id: VolumeId) -> Matches {
    let volume = &world[id];
    let holds = |point: Vec3| world.volumes.contains(volume, point);
    let stands_inside = |thing: &Thing| thing.is_marked() && holds(thing.position + THING_LIFT);
    let faces_inside = |quad: &Quad| {
        holds(quad.just_in_front())
            || middle_of_front_within(quad, volume.bounds.grown(-EDGE_MARGIN)).is_some_and(holds)
    };
    let mut found = Matches::of_things(world, world.things().filter(|(_, it)| stands_inside(it)).map(|(id, _)| id));
    let near = volume.bounds.grown(1.0);
    let quads =
        world.quads().filter(|(_, quad)| !quad.is_broken() && quad.bounds().overlaps(near) && faces_inside(quad));
    found.quads.extend(quads.map(|(id, _)| id.index()));
    found.quads.extend(volume.portals.iter().map(|portal| portal.quad.index()));
    found
}

/// Moves a quad just in front of itself, cuts it down to a box, and returns the middle of what is left.
fn middle_of_front_within(quad: &Quad, bounds: Aabb) -> Option<Vec3> {
    let offset = quad.just_in_front() - quad.centre();
    let mut part: Vec<Vec3> = quad.outline().iter().map(|&corner| corner + offset).collect();
    for axis in Vec3::AXES {
        part = Plane::through(bounds.max, axis).clip_polygon(&part);
        part = Plane::through(bounds.min, -axis).clip_polygon(&part);
    }
    (!part.is_empty()).then(|| part.iter().sum::<Vec3>() / part.len() as f32)
}
