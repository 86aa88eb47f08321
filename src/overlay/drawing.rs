//! What a tool has to show in the picture: a heat map, a route, the place of a problem.

use glam::Vec3;

use super::canvas::{OverlayCanvas, OverlayLayer};
use crate::scene::geometry::BOX_EDGES;
use crate::scene::{Aabb, Rgb};

#[derive(Clone, Debug, Default)]
pub struct Drawing(pub Vec<Stroke>);

#[derive(Clone, Debug)]
pub struct Stroke {
    pub mark: Mark,
    pub colour: Rgb,
}

#[derive(Clone, Debug)]
pub enum Mark {
    /// A quad that lies on the floor.
    Tile([Vec3; 4]),
    /// One that is outlined, and shows faintly through walls.
    Patch([Vec3; 4]),
    /// These show through walls.
    Line([Vec3; 2]),
    Arrow([Vec3; 2]),
    Dot(Vec3),
    Frame(Aabb),
    Note {
        at: Vec3,
        text: String,
    },
}

impl Drawing {
    pub fn add(&mut self, colour: Rgb, marks: impl IntoIterator<Item = Mark>) {
        self.0.extend(marks.into_iter().map(|mark| Stroke { mark, colour }));
    }

    pub fn draw(&self, canvas: &mut OverlayCanvas) {
        for &Stroke { ref mark, colour } in &self.0 {
            match *mark {
                Mark::Tile(corners)
                    if canvas.projection.excludes(&corners.map(|corner| canvas.projection.to_view(corner))) => {}
                Mark::Tile(corners) => canvas.fill(OverlayLayer::Tested, &corners, colour, 150),
                Mark::Patch(corners) => {
                    canvas.tint(&corners, colour, 150);
                    canvas.fill(OverlayLayer::OnTop, &corners, colour, 40);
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
}
