//! The cards that are stacked in the picture's bottom left corner: a plan's scale bar, and the collision legend.

use glam::{UVec2, Vec2, vec2};

use super::canvas::OverlayCanvas;
use super::font::Font;
use super::legend::{LegendEntry, OBSTRUCTIONS};
use super::text::{self, BACKGROUND, PixelRect};

const FOREGROUND: [u8; 4] = [230, 233, 240, 255];

pub struct Cards {
    font: Font,
    /// The gap between cards, and the padding inside each.
    margin: f32,
    /// The bottom left of the stack.
    corner: Vec2,
    /// The rectangles that the cards take, from the bottom up.
    pub taken: Vec<PixelRect>,
}

impl Cards {
    pub fn new(canvas: &OverlayCanvas, inset: UVec2) -> Self {
        let font = Font { is_large: canvas.is_dense };
        let corner = vec2(inset.x as f32, canvas.projection.pixels.y as f32 - inset.y as f32);
        Self { font, margin: font.glyph_size().y / 2.0, corner, taken: Vec::new() }
    }

    /// Draws an empty card above the last, and returns the top left of its content.
    fn add(&mut self, canvas: &mut OverlayCanvas, content: Vec2) -> Vec2 {
        let size = content + 2.0 * self.margin;
        let bottom = self.taken.last().map_or(self.corner.y, |below| below.min.y) - self.margin;
        let card = PixelRect { min: vec2(self.corner.x + self.margin, bottom - size.y), size };
        text::fill(&mut canvas.overlay.text, card, BACKGROUND);
        self.taken.push(card);
        card.min + self.margin
    }

    /// Draws a bar that is `length` long in the world's units.
    pub fn add_scale_bar(&mut self, canvas: &mut OverlayCanvas, length: f32) {
        let words = canvas.scale.round_length_text(length);
        let glyph = self.font.glyph_size();
        let width = (length / canvas.projection.units_per_pixel_at(canvas.projection.eye)).round();
        let start = self.add(canvas, vec2(width + glyph.x * (words.len() + 1) as f32, glyph.y));
        let line = canvas.density();
        let tick = vec2(line, glyph.y / 2.0);
        let top_left = start + Vec2::Y * glyph.y / 4.0;
        for rect in [
            PixelRect { min: top_left, size: tick },
            PixelRect { min: top_left + Vec2::X * (width - line), size: tick },
            PixelRect { min: top_left + Vec2::Y * (tick.y - 2.0 * line), size: vec2(width, 2.0 * line) },
        ] {
            text::fill(&mut canvas.overlay.text, rect, FOREGROUND);
        }
        let beside = start + Vec2::X * (width + glyph.x);
        text::write(&mut canvas.overlay.text, self.font, beside, words.chars(), FOREGROUND);
    }

    pub fn add_collision_legend(&mut self, canvas: &mut OverlayCanvas) {
        let entries = OBSTRUCTIONS.map(|obstruction| obstruction.key);
        let glyph = self.font.glyph_size();
        let longest = entries.iter().map(|entry| entry.words.len()).max().unwrap_or(0);
        let top_left = self.add(canvas, glyph * vec2(longest as f32 + 2.0, entries.len() as f32));
        for (row, LegendEntry { words, colour: [r, g, b] }) in entries.into_iter().enumerate() {
            let start = top_left + Vec2::Y * glyph.y * row as f32;
            let swatch = PixelRect { min: start + Vec2::Y * glyph.y / 4.0, size: Vec2::splat(glyph.y / 2.0) };
            text::fill(&mut canvas.overlay.text, swatch, [r, g, b, 255]);
            let beside = start + Vec2::X * 2.0 * glyph.x;
            text::write(&mut canvas.overlay.text, self.font, beside, words.chars(), FOREGROUND);
        }
    }
}
