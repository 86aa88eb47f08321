//! Text and rectangles that are placed by the pixel.

use glam::Vec2;

use super::data::TextVertex;
use super::font::{Font, SOLID_TEXEL};

/// What text stands on, so that it can be read over any picture.
pub const BACKGROUND: [u8; 4] = [12, 14, 18, 190];

#[derive(Clone, Copy)]
pub struct PixelRect {
    pub min: Vec2,
    pub size: Vec2,
}

impl PixelRect {
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.min + other.size).all() && other.min.cmplt(self.min + self.size).all()
    }

    pub fn contains(self, pixel: Vec2) -> bool {
        self.overlaps(Self { min: pixel, size: Vec2::ZERO })
    }
}

pub fn write(text: &mut Vec<TextVertex>, font: Font, start: Vec2, letters: impl Iterator<Item = char>, rgba: [u8; 4]) {
    let size = font.glyph_size();
    for (column, letter) in letters.enumerate().filter(|&(_, letter)| letter != ' ') {
        let place = PixelRect { min: start + Vec2::X * column as f32 * size.x, size };
        add_rect(text, place, PixelRect { min: font.glyph_origin(letter), size }, rgba);
    }
}

pub fn fill(text: &mut Vec<TextVertex>, pixels: PixelRect, rgba: [u8; 4]) {
    add_rect(text, pixels, PixelRect { min: SOLID_TEXEL, size: Vec2::ZERO }, rgba);
}

fn add_rect(text: &mut Vec<TextVertex>, pixels: PixelRect, texels: PixelRect, rgba: [u8; 4]) {
    let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::ZERO, Vec2::ONE, Vec2::Y];
    text.extend(corners.map(|at| TextVertex {
        pixel: pixels.min + at * pixels.size,
        texel: texels.min + at * texels.size,
        rgba,
    }));
}
