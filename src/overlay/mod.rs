//! Everything drawn over a world, as coloured triangles, lines and text. Rebuilt each frame, for what is in view.
//!
//! Whatever shows through walls is listed without the help of culling, so that every mode of it gives one picture.

pub mod canvas;
pub mod data;
pub mod font;
pub mod heat;
pub mod ink;
pub mod legend;

mod cards;
mod collision;
mod drawing;
mod figure;
mod labels;
mod plan;
mod quads;
pub mod routes;
mod see_through;
mod text;
mod things;
mod volumes;

use glam::Vec2;

use self::canvas::{OverlayCanvas, OverlayLayer};
use self::cards::Cards;
use self::data::Overlay;
use self::ink::Ink;
pub use self::routes::paths_through;
use crate::scene::geometry::BOX_EDGES;
use crate::scene::{Aabb, Item, World};
use crate::view::Show;
use crate::view::input::FrameInput;
use crate::visibility::VisibleSet;

/// More octree leaves than this are a blur, so only the nearest are drawn.
const MOST_LEAVES: usize = 4000;
/// For the same reason, leaves show through walls for only this share of the usual distance.
const LEAF_REACH: f32 = 0.4;
/// The largest selection whose routes and wires are drawn. Those of a larger one would be a tangle.
const MOST_WITH_RELATIONS: usize = 8;

pub fn build(overlay: &mut Overlay, input: FrameInput, visible: &VisibleSet) {
    let FrameInput { world, view, annotations, .. } = input;
    let show = view.display.show;
    let canvas = &mut OverlayCanvas::new(overlay, &visible.projection, &world.scale, annotations.is_dense);
    let mut cards = Cards::new(canvas, annotations.card_inset);
    if let Some(spacing) = plan::grid_spacing(canvas).filter(|_| !view.display.hides_labels) {
        plan::draw_grid(canvas, spacing);
        cards.add_scale_bar(canvas, spacing);
    }
    quads::draw_tints(canvas, input, visible);
    if show.contains(Show::COLLISION) {
        collision::draw(canvas, world, visible);
        cards.add_collision_legend(canvas);
    }
    volumes::draw(canvas, world, show);
    if show.contains(Show::OCTREE) {
        draw_leaves(canvas, world);
    }
    if view.lens.plan.is_some() {
        plan::draw_walls(canvas, world, visible);
    }
    quads::draw_helpers(canvas, input, visible);
    things::draw(canvas, input, visible);
    routes::draw(canvas, input, visible);
    if let Some(frozen) = &visible.frozen {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| frozen.ray(corner).at(world.scale.speed));
        canvas.bold_outline(OverlayLayer::OnTop, &corners, legend::FROZEN);
        for corner in corners {
            canvas.bold(OverlayLayer::OnTop, [frozen.eye, corner], legend::FROZEN, 255);
        }
    }
    if let Some(feet) = view.display.jello.filter(|_| annotations.shows_target && !input.simulation.has_walked_body()) {
        figure::draw(canvas, input, feet);
    }
    draw_pane(canvas, input);
    for drawing in &annotations.drawings {
        drawing::draw(canvas, &drawing.0);
    }
    draw_selection(canvas, input);
    labels::draw(canvas, input, visible, cards.taken);
}

fn draw_leaves(canvas: &mut OverlayCanvas, world: &World) {
    let Ok(octree) = world.engine_octree() else { return };
    let filled = octree.leaves.iter().filter(|leaf| !leaf.quad_range().is_empty()).map(|leaf| leaf.cube());
    let boxes = filled.map(|cube| Aabb { min: cube.min.as_vec3(), max: cube.max().as_vec3() });
    let mut boxes: Vec<Aabb> = boxes.filter(|&bounds| canvas.projection.may_see(bounds)).collect();
    if boxes.len() > MOST_LEAVES {
        let distance = |bounds: &Aabb| bounds.distance_squared(canvas.projection.eye);
        boxes.select_nth_unstable_by(MOST_LEAVES, |a, b| distance(a).total_cmp(&distance(b)));
        boxes.truncate(MOST_LEAVES);
    }
    let ink = Ink { reach: LEAF_REACH, ..Ink::new(OverlayLayer::ShowsThrough, legend::colour_of(Show::OCTREE), 130) };
    for corners in boxes.into_iter().map(Aabb::corners) {
        for edge in BOX_EDGES {
            canvas.hairline(ink, edge.map(|corner| corners[corner]));
        }
    }
}

/// Outlines a painting and its camera's frustum, when the eye is not where the painting was made from.
fn draw_pane(canvas: &mut OverlayCanvas, FrameInput { world, view, .. }: FrameInput) {
    if let Some(painting) = world.backdrop.painting.as_ref().filter(|_| view.painting_in_place(world).is_none()) {
        let corners = painting.in_pane(painting.corner, painting.size);
        canvas.outline(&corners, legend::CAMERA_PATH, 200);
        for corner in corners {
            canvas.line([painting.eye, corner], legend::CAMERA_PATH, 120);
        }
    }
}

fn draw_selection(canvas: &mut OverlayCanvas, input @ FrameInput { world, annotations, .. }: FrameInput) {
    for &id in annotations.group.iter() {
        quads::draw_selected(canvas, input, id, true);
    }
    for &item in annotations.selection.iter() {
        match item {
            Item::Quad(id) => quads::draw_selected(canvas, input, id, false),
            Item::Thing(id) => {
                things::draw_selected(canvas, input, id, annotations.selection.len() <= MOST_WITH_RELATIONS);
            }
            Item::Volume(id) => volumes::draw_selected(canvas, world, id),
            Item::Tile(id) => {
                if let Some(painting) = &world.backdrop.painting {
                    canvas.bold_outline(OverlayLayer::OnTop, &painting.outline_of(id), legend::SELECTION);
                }
            }
        }
    }
}
