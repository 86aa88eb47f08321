//! Turns the marks of a tool's drawing into overlay vertices.

use super::canvas::{OverlayCanvas, OverlayLayer};
use crate::scene::geometry::BOX_EDGES;
use crate::view::annotations::{Drawing, Mark, Stroke};

pub fn draw(canvas: &mut OverlayCanvas, drawing: &Drawing) {
    for &Stroke { ref mark, colour } in &drawing.0 {
        match *mark {
            Mark::Tile(corners) | Mark::Patch(corners) | Mark::Tint(corners)
                if canvas.projection.excludes(&corners.map(|corner| canvas.projection.to_view(corner))) => {}
            Mark::Tile(corners) => canvas.fill(OverlayLayer::Tested, &corners, colour, 150),
            Mark::Patch(corners) => {
                canvas.tint(&corners, colour, 150);
                canvas.fill(OverlayLayer::OnTop, &corners, colour, 40);
            }
            Mark::Tint(corners) => {
                canvas.fill(OverlayLayer::Tested, &corners, colour, 95);
                canvas.outline(&corners, colour, 150);
            }
            Mark::Area { ref outline, shows_through } => {
                let layer = if shows_through { OverlayLayer::OnTop } else { OverlayLayer::Tested };
                canvas.fill(layer, outline, colour, 150);
                canvas.bold_outline(layer, outline, colour);
            }
            Mark::Line(ends) => canvas.bold(OverlayLayer::OnTop, ends, colour, 255),
            Mark::Arrow(ends) => canvas.arrow(OverlayLayer::OnTop, ends, colour),
            Mark::Dot(point) => canvas.dot(point, colour),
            Mark::Frame(bounds) => {
                canvas.solid_box(bounds.corners(), colour, 70);
                for edge in &BOX_EDGES {
                    canvas.bold(OverlayLayer::OnTop, edge.map(|corner| bounds.corners()[corner]), colour, 255);
                }
            }
            Mark::Note { at, ref text } => canvas.label(at, text.clone(), colour, OverlayLayer::OnTop),
        }
    }
}
