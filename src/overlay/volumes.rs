//! The AI's world: volumes, their grids and their links.

use glam::{UVec2, Vec3, vec2, vec3};

use super::canvas::{OverlayCanvas, OverlayLayer};
use super::ink::Ink;
use super::legend::{SELECTION, colour_of, grid_colour};
use super::see_through::SeeThrough;
use crate::scene::volume::Portal;
use crate::scene::{Aabb, Item, Volume, VolumeId, World};
use crate::view::Show;

const GRID_LIFT: Vec3 = Vec3::new(0.0, 0.3, 0.0);
/// A slope runs along the inner corners of its steps, so its grid has to clear their noses.
const STAIR_GRID_LIFT: Vec3 = Vec3::new(0.0, 4.0, 0.0);
/// Grids show through a wall for only this share of the usual distance, which keeps out those of the storey below.
const GRID_REACH: f32 = 0.25;
const OWN_BOX_REACH: f32 = 20.0;
const PLAN_INSET_PIXELS: f32 = 4.0;
const LINK_LIFT: Vec3 = Vec3::new(0.0, 8.0, 0.0);

pub fn draw(canvas: &mut OverlayCanvas, world: &World, show: Show) {
    if !show.intersects(Show::BNV | Show::GRID | Show::LINKS) {
        return;
    }
    for (id, volume) in world.volumes.iter().filter(|(_, volume)| canvas.projection.may_see(volume.bounds.grown(8.0))) {
        if show.contains(Show::for_volume(volume)) {
            canvas.standing_for(Item::Volume(id), |canvas| draw_box(canvas, id, volume));
        }
        if show.contains(Show::GRID) && !canvas.is_full() {
            draw_grid(canvas, volume);
        }
        if show.contains(Show::LINKS) {
            for portal in &volume.portals {
                draw_link(canvas, world, volume, portal, OverlayLayer::ShowsThrough);
            }
        }
    }
}

fn draw_box(canvas: &mut OverlayCanvas, id: VolumeId, volume: &Volume) {
    let colour = colour_of(Show::for_volume(volume));
    let mut look = SeeThrough::new(canvas, colour);
    // Boxes end inside walls. The one that holds the camera shows whole, however large its room is.
    if volume.bounds.contains(canvas.projection.eye) {
        look.outline.reach = OWN_BOX_REACH;
    }
    // The camera is usually inside a box, and boxes fill the level. So only a plan tints them.
    if !canvas.projection.is_orthographic {
        look.draw_box_edges(canvas, volume.bounds.corners());
    } else if volume.bounds.min.y < canvas.projection.eye.y {
        look.draw_polygon(canvas, &footprint(canvas, volume.bounds, look.outline.lift));
    }
    canvas.label(volume.floor_centre() + LINK_LIFT, format!("BNV {id}"), colour, OverlayLayer::Tested);
}

/// A box as a plan shows it. It is drawn a little small, to part it from the walls and from its neighbours.
fn footprint(canvas: &OverlayCanvas, bounds: Aabb, lift: f32) -> [Vec3; 4] {
    let inset = (bounds.size() / 4.0).min(Vec3::splat(canvas.pixels_at(bounds.min, PLAN_INSET_PIXELS)));
    let [min, max] = [bounds.min + inset, bounds.max - inset];
    // The lift must not bring the top of a box through the floor of the storey above.
    let y = (bounds.max.y - 2.0 * lift).min(canvas.projection.eye.y - lift);
    [vec3(min.x, y, min.z), vec3(min.x, y, max.z), vec3(max.x, y, max.z), vec3(max.x, y, min.z)]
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
                let ink = Ink { reach: GRID_REACH, ..Ink::new(OverlayLayer::ShowsThrough, colour, 150) };
                canvas.paint(ink, &corners.map(|corner| volume.floor_at(start + corner) + lift));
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
    let look = SeeThrough { fill_alpha: 20, ..SeeThrough::new(canvas, SELECTION) };
    for face in world.volumes.faces(volume) {
        look.draw_fill(canvas, &face);
        canvas.bold_outline(OverlayLayer::OnTop, &face, SELECTION);
    }
    let label = |canvas: &mut OverlayCanvas, id, at, text, colour| {
        canvas.standing_for(Item::Volume(id), |canvas| canvas.label(at, text, colour, OverlayLayer::OnTop));
    };
    label(canvas, id, volume.floor_centre() + LINK_LIFT, format!("BNV {id}"), SELECTION);
    for portal @ &Portal { beyond, quad } in &volume.portals {
        draw_link(canvas, world, volume, portal, OverlayLayer::OnTop);
        label(canvas, beyond, world[quad].centre(), format!("to BNV {beyond}"), colour_of(Show::LINKS));
    }
}
