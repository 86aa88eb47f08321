//! Everything drawn over a world, as coloured triangles, lines and text. Rebuilt each frame, for what is in view.

pub mod canvas;
pub mod font;
pub mod legend;

mod labels;
mod routes;
mod things;
mod volumes;

use std::sync::Arc;

use glam::{Vec2, Vec3, vec3};

use self::canvas::{Canvas, Layer, Overlay};
use crate::scene::{Aabb, Item, QuadId, Rgb, World};
use crate::support::text::decimal;
use crate::view::Show;
use crate::visibility::Sight;

/// More leaves than this are a blur, so the nearest are drawn.
const MOST_LEAVES: usize = 4000;

/// What a user has pointed at or asked for, beyond the view.
#[derive(Clone, Default, PartialEq)]
pub struct Annotations {
    pub selection: Option<Item>,
    /// Selected along with it.
    pub group: Arc<[QuadId]>,
    /// Up to two points.
    pub ruler: Vec<Vec3>,
    pub heat_map: Arc<[Decal]>,
    pub differences: Arc<[Decal]>,
    /// Whether a figure stands at the view's jello target.
    pub shows_target: bool,
    /// Doubles text and bold lines, for dense displays.
    pub is_dense: bool,
}

/// A coloured quad that is no part of the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decal {
    pub corners: [Vec3; 4],
    pub colour: Rgb,
}

pub fn build(overlay: &mut Overlay, sight: Sight, notes: &Annotations) {
    let Sight { world, view, projection, culler, .. } = sight;
    let canvas = &mut Canvas::new(overlay, projection, notes.is_dense);
    tint_quads(canvas, sight);
    for decal in notes.heat_map.iter() {
        canvas.fill(Layer::Tested, &decal.corners, decal.colour, 150);
    }
    for decal in notes.differences.iter() {
        canvas.tint(&decal.corners, decal.colour, 150);
        canvas.fill(Layer::OnTop, &decal.corners, decal.colour, 40);
    }
    volumes::draw(canvas, world, view.show);
    things::draw(canvas, sight);
    routes::draw(canvas, sight);
    if view.show.contains(Show::OCTREE) {
        draw_leaves(canvas, world);
    }
    if view.plan.is_some() {
        draw_section(canvas, sight);
    }
    if let Some(frozen) = culler.frozen() {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| frozen.ray(corner).at(world.scale.speed));
        canvas.bold_outline(Layer::OnTop, &corners, legend::FROZEN);
        corners.into_iter().for_each(|corner| canvas.bold(Layer::OnTop, [frozen.eye, corner], legend::FROZEN, 255));
    }
    if let Some(feet) = view.jello.filter(|_| notes.shows_target) {
        let body = Aabb { min: feet - vec3(2.5, 0.0, 2.5), max: feet + vec3(2.5, world.scale.eye_height, 2.5) };
        canvas.solid_box(body.corners(), legend::TARGET, 90);
    }
    draw_ruler(canvas, world, &notes.ruler);
    draw_selection(canvas, sight, notes);
    labels::draw(canvas, sight);
}

fn tint_quads(canvas: &mut Canvas, Sight { world, view, culler, .. }: Sight) {
    let list = culler.list();
    for quad in list.helpers.iter().map(|&id| &world[id]) {
        // One that no switch brings in is one that a script has hidden.
        let of_hidden = if view.show.contains(Show::ABSENT) { Show::ABSENT } else { Show::INVISIBLE };
        canvas.tint(quad.outline(), legend::colour_of(view.show.helper_for(quad).unwrap_or(of_hidden)), 84);
    }
    if !view.highlight.is_empty() {
        let shown = list.drawn().chain(list.helpers.iter().copied()).map(|id| &world[id]);
        shown
            .filter(|quad| quad.flags.intersects(view.highlight))
            .for_each(|quad| canvas.tint(quad.outline(), legend::HIGHLIGHT, 130));
    }
    for &id in culler.missed() {
        canvas.fill(Layer::Tested, world[id].outline(), legend::colour_of(Show::MISSED), 170);
    }
    if view.show.contains(Show::WIREFRAME) {
        for quad in list.drawn().map(|id| &world[id]) {
            // Otherwise the walls that one sees through from outside would show as wires, unless culled.
            if quad.faces(canvas.projection) {
                canvas.outline(quad.outline(), legend::colour_of(Show::WIREFRAME), 150);
            }
        }
    }
}

fn draw_leaves(canvas: &mut Canvas, world: &World) {
    let Ok(octree) = world.engine_octree() else { return };
    let filled = octree.leaves.iter().filter(|leaf| !leaf.quad_range().is_empty()).map(|leaf| leaf.cube());
    let boxes = filled.map(|cube| Aabb { min: cube.min.as_vec3(), max: cube.max().as_vec3() });
    let mut boxes: Vec<Aabb> = boxes.filter(|&bounds| canvas.projection.may_see(bounds)).collect();
    if boxes.len() > MOST_LEAVES {
        let distance = |bounds: &Aabb| bounds.distance_squared(canvas.projection.eye);
        boxes.select_nth_unstable_by(MOST_LEAVES, |a, b| distance(a).total_cmp(&distance(b)));
        boxes.truncate(MOST_LEAVES);
    }
    boxes.into_iter().for_each(|bounds| canvas.box_edges(bounds.corners(), legend::colour_of(Show::OCTREE), 110));
}

/// Walls are edge-on in a plan, so they are drawn where the cut passes through them.
fn draw_section(canvas: &mut Canvas, sight @ Sight { world, .. }: Sight) {
    let height = canvas.projection.eye.y;
    let below = Vec3::Y * world.scale.far * 1e-4;
    // Not from the draw list: culling may leave out a wall that is edge-on.
    let cut = Aabb { min: world.bounds.min.with_y(height), max: world.bounds.max.with_y(height) };
    world.derived.index.near(cut, |item| {
        let id = QuadId(item);
        if let Some(ends) = world[id].section(height).filter(|_| world[id].is_scenery() && !sight.lacks(id)) {
            canvas.bold(Layer::OnTop, ends.map(|end| end - below), legend::SECTION, 255);
        }
    });
}

/// `42.5 units (4.25 m)`.
pub fn length_text(world: &World, units: f32) -> String {
    let metres = world.scale.metres_per_unit.map(|scale| format!(" ({:.2} m)", units * scale));
    format!("{} units{}", decimal((units * 10.0).round() / 10.0), metres.unwrap_or_default())
}

fn draw_ruler(canvas: &mut Canvas, world: &World, points: &[Vec3]) {
    points.iter().for_each(|&point| canvas.dot(point, legend::RULER));
    if let &[from, to] = points {
        canvas.bold(Layer::OnTop, [from, to], legend::RULER, 255);
        canvas.label(from.midpoint(to), length_text(world, from.distance(to)), legend::RULER, Layer::OnTop);
    }
}

fn draw_selection(canvas: &mut Canvas, sight @ Sight { world, view, .. }: Sight, notes: &Annotations) {
    for &id in notes.group.iter() {
        canvas.tint(world[id].outline(), legend::SELECTION, 70);
    }
    match notes.selection {
        Some(Item::Quad(id)) if world[id].is_broken() => {}
        Some(Item::Quad(id)) => {
            canvas.fill(Layer::Tested, world[id].outline(), legend::SELECTION, 40);
            canvas.bold_outline(Layer::OnTop, world[id].outline(), legend::SELECTION);
            if let Some(volume) = world.volume_of(id).filter(|_| view.show.intersects(Show::BNV)) {
                volumes::draw_selected(canvas, world, volume);
            }
        }
        Some(Item::Thing(id)) => things::draw_selected(canvas, sight, id),
        Some(Item::Volume(id)) => volumes::draw_selected(canvas, world, id),
        None => {}
    }
}
