//! The overlays of one frame as plain data: the vertices to draw, and the shapes that a click can hit.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use super::ink::{Fade, Ink};
use super::text::PixelRect;
use crate::scene::Item;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct OverlayVertex {
    pub position: Vec3,
    pub rgba: [u8; 4],
    pub fade: Fade,
    /// From -1 at one side of a bold line to 1 at the other. It is 0 in every other shape.
    pub across: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TextVertex {
    pub pixel: Vec2,
    pub texel: Vec2,
    pub rgba: [u8; 4],
}

/// A shape as it was drawn, with the item that it stands for.
#[derive(Clone, Copy)]
pub struct Drawn<const CORNERS: usize> {
    pub item: Item,
    pub corners: [Vec3; CORNERS],
    pub ink: Ink,
}

#[derive(Clone, Copy)]
pub struct PlacedLabel {
    pub item: Item,
    pub anchor: Vec3,
    pub rect: PixelRect,
}

#[derive(Default)]
pub struct Clickable {
    /// The lines of one item are next to each other.
    pub lines: Vec<Drawn<2>>,
    pub triangles: Vec<Drawn<3>>,
    pub labels: Vec<PlacedLabel>,
}

#[derive(Default)]
pub struct Overlay {
    /// Opaque triangles, which hide what is behind them as the world's own do.
    pub solids: Vec<OverlayVertex>,
    /// These two lists are drawn only where something solid is in front of them.
    pub hidden_triangles: Vec<OverlayVertex>,
    pub hidden_lines: Vec<OverlayVertex>,
    pub triangles: Vec<OverlayVertex>,
    pub lines: Vec<OverlayVertex>,
    /// Triangles that nothing hides.
    pub on_top: Vec<OverlayVertex>,
    pub text: Vec<TextVertex>,
    pub clickable: Clickable,
}

impl Overlay {
    pub(super) fn clear(&mut self) {
        let Self { solids, hidden_triangles, hidden_lines, triangles, lines, on_top, text, clickable } = self;
        for list in [solids, hidden_triangles, hidden_lines, triangles, lines, on_top] {
            list.clear();
        }
        text.clear();
        clickable.lines.clear();
        clickable.triangles.clear();
        clickable.labels.clear();
    }
}
