//! Everything drawn over a world, as coloured triangles, lines and text. Rebuilt each frame, for what is in view.

pub mod canvas;
pub mod font;
pub mod heat;
pub mod legend;

mod collision;
mod drawing;
mod labels;
mod routes;
mod things;
mod volumes;

use glam::{Vec2, Vec3, vec3};

use self::canvas::{Overlay, OverlayCanvas, OverlayLayer};
use crate::scene::{Aabb, Item, QuadId, World};
use crate::view::Show;
use crate::view::input::FrameInput;
use crate::visibility::VisibleSet;

/// More octree leaves than this are a blur, so only the nearest are drawn.
const MOST_LEAVES: usize = 4000;
/// The largest selection whose routes and wires are drawn. Those of a larger one would be a tangle.
const MOST_WITH_RELATIONS: usize = 8;

pub fn build(overlay: &mut Overlay, input: FrameInput, visible: &VisibleSet) {
    let FrameInput { world, view, annotations, .. } = input;
    let canvas = &mut OverlayCanvas::new(overlay, &visible.projection, annotations.is_dense);
    tint_quads(canvas, input, visible);
    if view.display.show.contains(Show::COLLISION) {
        collision::draw(canvas, world, visible);
    }
    volumes::draw(canvas, world, view.display.show);
    things::draw(canvas, input, visible);
    routes::draw(canvas, input, visible);
    if view.display.show.contains(Show::OCTREE) {
        draw_leaves(canvas, world);
    }
    if view.lens.plan.is_some() {
        draw_section(canvas, world, visible);
    }
    if let Some(frozen) = &visible.frozen {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| frozen.ray(corner).at(world.scale.speed));
        canvas.bold_outline(OverlayLayer::OnTop, &corners, legend::FROZEN);
        for corner in corners {
            canvas.bold(OverlayLayer::OnTop, [frozen.eye, corner], legend::FROZEN, 255);
        }
    }
    if let Some(feet) = view.display.jello.filter(|_| annotations.shows_target) {
        let body = Aabb { min: feet - vec3(2.5, 0.0, 2.5), max: feet + vec3(2.5, world.scale.eye_height, 2.5) };
        canvas.solid_box(body.corners(), legend::TARGET, 90);
    }
    draw_pane(canvas, input);
    for drawing in &annotations.drawings {
        drawing::draw(canvas, &drawing.0);
    }
    draw_selection(canvas, input);
    labels::draw(canvas, input, visible);
}

fn tint_quads(canvas: &mut OverlayCanvas, FrameInput { world, view, .. }: FrameInput, visible: &VisibleSet) {
    let list = &visible.quads;
    for quad in list.helpers.iter().map(|&id| &world[id]) {
        // A quad that no switch brings in is listed because a script has hidden it.
        let of_hidden = if view.display.show.contains(Show::ABSENT) { Show::ABSENT } else { Show::INVISIBLE };
        canvas.tint(quad.outline(), legend::colour_of(view.display.show.helper_for(quad).unwrap_or(of_hidden)), 84);
    }
    if !view.display.highlight.is_empty() {
        let shown = list.drawn().chain(list.helpers.iter().copied()).map(|id| &world[id]);
        for quad in shown.filter(|quad| quad.flags.intersects(view.display.highlight)) {
            canvas.tint(quad.outline(), legend::HIGHLIGHT, 130);
        }
    }
    for &id in &visible.missed {
        canvas.fill(OverlayLayer::Tested, world[id].outline(), legend::colour_of(Show::MISSED), 170);
    }
    if view.display.show.contains(Show::WIREFRAME) {
        for quad in list.drawn().map(|id| &world[id]) {
            // Back faces are skipped, or the walls that one sees through from outside would show as wires.
            if quad.faces(canvas.projection) {
                canvas.outline(quad.outline(), legend::colour_of(Show::WIREFRAME), 150);
            }
        }
    }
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
    for bounds in boxes {
        canvas.box_edges(bounds.corners(), legend::colour_of(Show::OCTREE), 110);
    }
}

/// Walls are edge-on in a plan, so they are drawn where the cut passes through them.
fn draw_section(canvas: &mut OverlayCanvas, world: &World, visible: &VisibleSet) {
    let height = canvas.projection.eye.y;
    let below = Vec3::Y * world.scale.far * 1e-4;
    // The walls come from the spatial index, since culling may leave an edge-on wall out of the draw list.
    let cut = Aabb { min: world.bounds.min.with_y(height), max: world.bounds.max.with_y(height) };
    world.derived.index.near(cut, |item| {
        let id = QuadId(item);
        if let Some(ends) = world[id].section(height).filter(|_| world[id].is_scenery() && !visible.is_absent(id)) {
            canvas.bold(OverlayLayer::OnTop, ends.map(|end| end - below), legend::SECTION, 255);
        }
    });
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

fn draw_selection(canvas: &mut OverlayCanvas, input @ FrameInput { world, view, annotations, .. }: FrameInput) {
    for &id in annotations.group.iter() {
        canvas.tint(world[id].outline(), legend::SELECTION, 70);
    }
    for &item in annotations.selection.iter() {
        match item {
            Item::Quad(id) if world[id].is_broken() => {}
            Item::Quad(id) => {
                canvas.fill(OverlayLayer::Tested, world[id].outline(), legend::SELECTION, 40);
                canvas.bold_outline(OverlayLayer::OnTop, world[id].outline(), legend::SELECTION);
                if let Some(volume) = view.display.show.intersects(Show::BNV).then(|| world.volume_of(id)).flatten() {
                    volumes::draw_selected(canvas, world, volume);
                }
            }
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
