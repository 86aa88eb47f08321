//! Markers, the labels of entities, and a scene's own lines.

use glam::Vec3;

use super::canvas::{Canvas, Layer};
use super::legend::SELECTION;
use crate::scene::entity::LineStyle;
use crate::scene::geometry::BOX_EDGES;
use crate::scene::{Aabb, Entity, Line, Scene, Shape};
use crate::view::Show;

pub fn draw(canvas: &mut Canvas, scene: &Scene, show: Show) {
    scene.lines.iter().for_each(|line| draw_line(canvas, Layer::Tested, line));
    for entity in scene.entities.iter().filter(|entity| !entity.is_marker() || show.contains(Show::OBJECTS)) {
        if !canvas.projection.may_see(entity.bounds) {
            continue;
        }
        if let Shape::Marker { world_from_cube, facing } = entity.shape {
            let corners = Aabb::UNIT.transformed_corners(world_from_cube);
            canvas.solid_box(corners, entity.colour, if facing.is_some() { 70 } else { 22 });
            // A marker is often inside the furniture that it stands for.
            if entity.bounds.distance(canvas.projection.eye) < scene.scale.speed * 1.5 {
                BOX_EDGES
                    .iter()
                    .for_each(|edge| canvas.bold(Layer::OnTop, edge.map(|corner| corners[corner]), entity.colour, 50));
            }
            if let Some(facing) = facing {
                let from = entity.bounds.centre();
                canvas.arrow(Layer::Tested, [from, from + facing * scene.scale.eye_height * 0.6], entity.colour);
            }
        }
        canvas.label(label_anchor(scene, entity), entity.label.clone(), entity.colour, Layer::Tested);
    }
}

fn top(bounds: Aabb) -> Vec3 {
    bounds.centre().with_y(bounds.max.y)
}

fn label_anchor(scene: &Scene, entity: &Entity) -> Vec3 {
    let clear_of_furniture = entity.bounds.min.y + scene.scale.eye_height * 0.75;
    let top = top(entity.bounds);
    if entity.is_marker() { top.with_y(top.y.max(clear_of_furniture)) } else { top }
}

pub fn draw_selected(canvas: &mut Canvas, entity: &Entity) {
    let corners = match entity.shape {
        Shape::Marker { world_from_cube, .. } => Aabb::UNIT.transformed_corners(world_from_cube),
        Shape::Quads(_) => entity.bounds.corners(),
    };
    BOX_EDGES.iter().for_each(|edge| canvas.bold(Layer::OnTop, edge.map(|corner| corners[corner]), SELECTION, 220));
    entity.detail_lines.iter().for_each(|line| draw_line(canvas, Layer::OnTop, line));
    canvas.label(top(entity.bounds), entity.label.clone(), SELECTION, Layer::OnTop);
}

fn draw_line(canvas: &mut Canvas, layer: Layer, &Line { ends, colour, style }: &Line) {
    match style {
        LineStyle::Faint => canvas.line(ends, colour, 170),
        LineStyle::Bold => canvas.bold(layer, ends, colour, 255),
        LineStyle::Arrow => canvas.arrow(layer, ends, colour),
    }
}
