//! The AI's world: volumes, their grids and their links.

use glam::{UVec2, Vec3, vec2};

use super::canvas::{OverlayCanvas, OverlayLayer};
use super::legend::{SELECTION, colour_of, grid_colour};
use crate::scene::geometry::BOX_EDGES;
use crate::scene::volume::Portal;
use crate::scene::{Volume, VolumeId, World};
use crate::view::Show;

const GRID_LIFT: Vec3 = Vec3::new(0.0, 0.3, 0.0);
/// A slope runs along the inner corners of its steps, so its grid has to clear their noses.
const STAIR_GRID_LIFT: Vec3 = Vec3::new(0.0, 4.0, 0.0);
const LINK_LIFT: Vec3 = Vec3::new(0.0, 8.0, 0.0);

pub fn draw(canvas: &mut OverlayCanvas, world: &World, show: Show) {
    if !show.intersects(Show::BNV | Show::GRID | Show::LINKS) {
        return;
    }
    for (id, volume) in world.volumes.iter().filter(|(_, volume)| canvas.projection.may_see(volume.bounds.grown(8.0))) {
        let switch = if volume.slope.is_some() { Show::BNV_STAIRS } else { Show::BNV_ROOMS };
        if show.contains(switch) {
            // Boxes end inside walls, so their edges also show faintly through what is near.
            let corners = volume.bounds.corners();
            let is_near = volume.bounds.distance(canvas.projection.eye) < world.scale.speed;
            for edge in BOX_EDGES.map(|edge| edge.map(|corner| corners[corner])) {
                canvas.bold(OverlayLayer::Tested, edge, colour_of(switch), 255);
                if is_near {
                    canvas.bold(OverlayLayer::OnTop, edge, colour_of(switch), 110);
                }
            }
            canvas.label(
                volume.floor_centre() + LINK_LIFT,
                format!("BNV {id}"),
                colour_of(switch),
                OverlayLayer::Tested,
            );
        }
        if show.contains(Show::GRID) && !canvas.is_full() {
            draw_grid(canvas, volume);
        }
        if show.contains(Show::LINKS) {
            for portal in &volume.portals {
                draw_link(canvas, world, volume, portal, OverlayLayer::Tested);
            }
        }
    }
}

fn draw_grid(canvas: &mut OverlayCanvas, volume: &Volume) {
    let grid = &volume.grid;
    let lift = if volume.slope.is_some() { STAIR_GRID_LIFT } else { GRID_LIFT };
    for (cells, row) in grid.cells.chunks(grid.size.x.max(1) as usize).zip(0..) {
        let mut column = 0;
        for run in cells.chunk_by(|a, b| a == b) {
            let start = UVec2::new(column, row).as_vec2();
            let length = run.len() as f32;
            column += run.len() as u32;
            if let Some(colour) = grid_colour(run[0]) {
                let corners = [vec2(0.0, 0.0), vec2(length, 0.0), vec2(length, 1.0), vec2(0.0, 1.0)];
                canvas.fill(
                    OverlayLayer::Tested,
                    &corners.map(|corner| volume.floor_at(start + corner) + lift),
                    colour,
                    150,
                );
            }
        }
    }
}

/// Draws a line from the middle of a volume to a portal's ghost quad, and an arrow a little way through it.
fn draw_link(canvas: &mut OverlayCanvas, world: &World, volume: &Volume, portal: &Portal, layer: OverlayLayer) {
    let ghost = world[portal.quad].bounds();
    let sill = ghost.centre().with_y(ghost.min.y) + LINK_LIFT;
    let onward = sill.move_towards(world[portal.beyond].floor_centre() + LINK_LIFT, world.scale.eye_height);
    canvas.bold(layer, [volume.floor_centre() + LINK_LIFT, sill], colour_of(Show::LINKS), 255);
    canvas.arrow(layer, [sill, onward], colour_of(Show::LINKS));
}

pub fn draw_selected(canvas: &mut OverlayCanvas, world: &World, id: VolumeId) {
    let volume = &world[id];
    for face in world.volumes.faces(volume) {
        canvas.fill(OverlayLayer::Tested, &face, SELECTION, 26);
        canvas.bold_outline(OverlayLayer::OnTop, &face, SELECTION);
    }
    canvas.label(volume.floor_centre() + LINK_LIFT, format!("BNV {id}"), SELECTION, OverlayLayer::OnTop);
    for portal in &volume.portals {
        draw_link(canvas, world, volume, portal, OverlayLayer::OnTop);
        canvas.label(
            world[portal.quad].centre(),
            format!("to BNV {}", portal.beyond),
            colour_of(Show::LINKS),
            OverlayLayer::OnTop,
        );
    }
}
