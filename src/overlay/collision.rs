//! Tints every quad in view by what it stops.

use super::canvas::{OverlayCanvas, OverlayLayer};
use super::legend::colour_of_obstruction;
use crate::play::collision::Obstruction;
use crate::scene::{QuadId, Surface, World};
use crate::visibility::VisibleSet;

/// How far away back faces are tinted, in seconds of flight. They are in no draw list, so they have to be searched for.
const BACK_FACE_SECONDS: f32 = 5.0;

pub fn draw(canvas: &mut OverlayCanvas, world: &World, visible @ VisibleSet { projection, .. }: &VisibleSet) {
    let undrawn = world
        .derived
        .helpers
        .iter()
        .copied()
        .filter(|&id| !visible.is_absent(id) && projection.may_see(world[id].bounds()));
    for id in visible.quads.drawn().chain(undrawn).filter(|&id| world[id].faces(projection)) {
        let is_listed = !world.unlisted().contains(id.index());
        let kind = if is_listed {
            Obstruction::of(&world[id])
        } else {
            world[id].is_scenery().then_some(Obstruction::DrawnButNotSolid)
        };
        if let Some(colour) = kind.map(colour_of_obstruction) {
            canvas.fill(OverlayLayer::Tested, world[id].outline(), colour, 120);
            canvas.outline(world[id].outline(), colour, 110);
        }
    }
    // Seen from above or outside, tinted back faces would cover every room like a lid.
    if !projection.is_orthographic && world.bounds.contains(projection.eye) {
        draw_backs(canvas, world, visible);
    }
}

fn draw_backs(canvas: &mut OverlayCanvas, world: &World, visible @ VisibleSet { projection, .. }: &VisibleSet) {
    let is_near = |bounds: crate::scene::Aabb| {
        bounds.distance(projection.eye) < world.scale.speed * BACK_FACE_SECONDS && projection.may_see(bounds)
    };
    let visit = |item: u32, _| {
        let id = QuadId(item);
        let colour = colour_of_obstruction(Obstruction::OneSided);
        let is_solid =
            world[id].is(Surface::BLOCKS_BODIES) && !visible.is_absent(id) && !world.unlisted().contains(id.index());
        if is_solid && !world[id].faces(projection) {
            // The tint is pushed away from the eye, or the far side of a wall without thickness would show through the
            // near one.
            let corners = world[id].corners.map(|corner| projection.eye.lerp(corner, 1.01));
            canvas.fill(OverlayLayer::Tested, &corners, colour, 90);
        }
        None
    };
    world.derived.index.search(|bounds| is_near(bounds).then_some(0.0), visit);
}
