//! Markers, beams, the labels of things, and a world's own lines.

use glam::{Vec2, Vec3};

use super::canvas::{OverlayCanvas, OverlayLayer};
use super::legend::SELECTION;
use super::routes;
use super::see_through::SeeThrough;
use crate::scene::geometry::BOX_EDGES;
use crate::scene::thing::LineStyle;
use crate::scene::{Aabb, Item, Projection, Rgb, Shape, ThingId, ThingKind, ThingLine, World};
use crate::view::Show;
use crate::view::input::FrameInput;
use crate::visibility::VisibleSet;
use crate::visibility::posed::{GHOST_COLOUR, ShownBeam};

pub fn draw(canvas: &mut OverlayCanvas, input: FrameInput, VisibleSet { posed, .. }: &VisibleSet) {
    let FrameInput { world, simulation, view, .. } = input;
    let state = simulation.state();
    for &ShownBeam { ends, half_width, colour } in &posed.beams {
        canvas.ribbon(ends, half_width, colour);
    }
    let is_buried =
        |owner: ThingId| world[owner].baked.first().is_some_and(|&quad| world[quad].is(crate::scene::Surface::BURIED));
    for line in world.lines.iter().filter(|line| line.owner.is_none_or(|owner| posed.includes(owner))) {
        // A buried box gets no outline, since a thousand outlines in one place look like a few.
        if !line
            .owner
            .is_some_and(|owner| is_buried(owner) && line.ends.iter().all(|&end| world[owner].bounds.contains(end)))
        {
            draw_line(canvas, OverlayLayer::Tested, line);
        }
    }
    let is_wanted = |&(id, thing): &(ThingId, &crate::scene::Thing)| {
        posed.includes(id) && (thing.always_shows() || view.display.show.contains(Show::OBJECTS))
    };
    for (id, thing) in world.things_to_show(view.display.show.contains(Show::OBJECTS)).filter(is_wanted) {
        let bounds = if thing.is_marked() {
            thing.bounds.transformed(state.displacement(world, id, simulation.tick()))
        } else {
            thing.bounds
        };
        if canvas.projection.may_see(bounds) && thing.route().is_none_or(|route| route.points.is_empty()) {
            let colour = if state[id].shows() { thing.colour } else { GHOST_COLOUR };
            let anchor = label_anchor(world, canvas.projection, id, bounds);
            canvas.standing_for(Item::Thing(id), |canvas| {
                draw_shape(canvas, input, id, colour);
                canvas.label(anchor, label(input, id), colour, OverlayLayer::Tested);
            });
        }
    }
}

fn label(FrameInput { world, simulation, .. }: FrameInput, id: ThingId) -> String {
    match simulation.state()[id].is_locked {
        Some(true) => format!("{} (locked)", world[id].label),
        _ => world[id].label.clone(),
    }
}

fn draw_shape(canvas: &mut OverlayCanvas, FrameInput { world, simulation, .. }: FrameInput, id: ThingId, colour: Rgb) {
    let state = simulation.state();
    let thing = &world[id];
    let draw_facing = |canvas: &mut OverlayCanvas, from: Vec3, facing: Vec3| {
        canvas.arrow(OverlayLayer::ShowsThrough, [from, from + facing * world.scale.eye_height * 0.6], colour);
    };
    match thing.shape {
        Shape::Marker { world_from_cube, facing } => {
            let moved = state.displacement(world, id, simulation.tick());
            let corners = Aabb::UNIT.transformed_corners(moved * world_from_cube);
            let bounds = thing.bounds.transformed(moved);
            let look = SeeThrough::new(canvas, colour);
            // Without its class a thing has no meshes, and its box stands in for its body.
            if thing.lacks_class {
                canvas.solid_box(corners, colour, 70);
                look.draw_box_edges(canvas, corners);
            } else {
                look.draw_box(canvas, corners);
            }
            let looking = (thing.kind == ThingKind::Camera)
                .then(|| state.posed(world, id, simulation.tick()).first().map(|eye| -Vec3::from(eye.z_axis)));
            if let Some(facing) = looking.flatten().or(facing.map(|facing| moved.transform_vector3(facing))) {
                draw_facing(canvas, bounds.centre(), facing.normalize_or_zero());
            }
        }
        Shape::Flag { height } => {
            let up = thing.orientation * Vec3::Y * height;
            let ahead = thing.orientation * Vec3::Z * height;
            let top = thing.position + up;
            canvas.bold(OverlayLayer::ShowsThrough, [thing.position, top], colour, 255);
            let pennant = [top, top - up * 0.17 + ahead * 0.45, top - up * 0.34];
            canvas.fill(OverlayLayer::ShowsThrough, &pennant, colour, 190);
            canvas.outline(&pennant, colour, 255);
            canvas.circle(
                thing.position + Vec3::Y * 0.2,
                [Vec3::X, Vec3::Z].map(|axis| axis * height / 8.0),
                colour,
                255,
            );
        }
        Shape::Spheres { inner, outer } => {
            for (radius, alpha) in [(inner, 255), (outer, 110)] {
                for axes in [[Vec3::X, Vec3::Y], [Vec3::Y, Vec3::Z], [Vec3::Z, Vec3::X]] {
                    canvas.circle(thing.position, axes.map(|axis| axis * radius), colour, alpha);
                }
            }
        }
        Shape::Quads | Shape::Label => {}
    }
}

fn top(bounds: Aabb) -> Vec3 {
    bounds.centre().with_y(bounds.max.y)
}

fn label_anchor(world: &World, projection: &Projection, id: ThingId, bounds: Aabb) -> Vec3 {
    let anchor = match world[id].shape {
        Shape::Quads => return top(bounds),
        Shape::Spheres { .. } => bounds.centre(),
        // A door's top is inside its lintel, so the label stands before it.
        _ if world[id].open_frame().is_some() && !world[id].baked.is_empty() => {
            let thickness = Vec2::new(bounds.size().x, bounds.size().z).min_element();
            bounds.centre() - projection.sight_line(bounds.centre()).normalize_or_zero() * (thickness + 4.0)
        }
        Shape::Label => top(bounds),
        // The label is raised clear of the furniture that a marker is often inside.
        _ => top(bounds).with_y(bounds.max.y.max(bounds.min.y + world.scale.eye_height * 0.75)),
    };
    below_the_cut(projection, anchor, bounds)
}

/// A plan shows nothing above its cut, so the label of what the cut passes through goes just under it.
fn below_the_cut(projection: &Projection, anchor: Vec3, bounds: Aabb) -> Vec3 {
    let cut = projection.eye.y - 0.01;
    if projection.is_orthographic && bounds.min.y < cut { anchor.with_y(anchor.y.min(cut)) } else { anchor }
}

pub fn draw_selected(canvas: &mut OverlayCanvas, input: FrameInput, id: ThingId, with_relations: bool) {
    let FrameInput { world, simulation, .. } = input;
    let state = simulation.state();
    let thing = &world[id];
    let bounds = state.bounds(world, id, simulation.tick());
    let corners = match thing.shape {
        Shape::Marker { world_from_cube, .. } if thing.baked.is_empty() => {
            Aabb::UNIT.transformed_corners(state.displacement(world, id, simulation.tick()) * world_from_cube)
        }
        _ => bounds.corners(),
    };
    match thing.shape {
        Shape::Spheres { .. } => draw_shape(canvas, input, id, SELECTION),
        Shape::Label if thing.route().is_some() => {}
        _ => {
            for edge in &BOX_EDGES {
                canvas.bold(OverlayLayer::OnTop, edge.map(|corner| corners[corner]), SELECTION, 220);
            }
        }
    }
    if with_relations {
        for line in &thing.detail_lines() {
            draw_line(canvas, OverlayLayer::OnTop, line);
        }
        routes::draw_selected(canvas, input, id);
    }
    let anchor = below_the_cut(canvas.projection, top(bounds), bounds);
    canvas
        .standing_for(Item::Thing(id), |canvas| canvas.label(anchor, label(input, id), SELECTION, OverlayLayer::OnTop));
}

fn draw_line(canvas: &mut OverlayCanvas, layer: OverlayLayer, &ThingLine { ends, colour, style, .. }: &ThingLine) {
    match style {
        LineStyle::Faint => canvas.line(ends, colour, 170),
        LineStyle::Bold => canvas.bold(layer, ends, colour, 255),
        LineStyle::Arrow => canvas.arrow(layer, ends, colour),
    }
}
