//! A bitmap font, so that labels are part of the picture and show in screenshots.

use glam::Vec2;
use image::{Rgba, RgbaImage};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

const COLUMNS: u32 = 16;
const CELL: u32 = 32;
/// The rows of the atlas that each font size takes. They hold the 96 codes from the space on.
const ROWS: u32 = 6;
/// The first texel of the atlas is fully covered, for the backgrounds of labels. Its cell holds the space.
pub const SOLID_TEXEL: Vec2 = Vec2::splat(0.5);

#[derive(Clone, Copy)]
pub struct Font {
    pub is_large: bool,
}

impl Font {
    fn height(self) -> RasterHeight {
        if self.is_large { RasterHeight::Size32 } else { RasterHeight::Size16 }
    }

    pub fn glyph_size(self) -> Vec2 {
        Vec2::new(get_raster_width(FontWeight::Regular, self.height()) as f32, self.height().val() as f32)
    }

    /// The top left of a character in the atlas.
    pub fn glyph_origin(self, character: char) -> Vec2 {
        let index = u32::from(if character.is_ascii_graphic() { character } else { '?' }) - u32::from(' ');
        Vec2::new((index % COLUMNS) as f32, (index / COLUMNS + ROWS * u32::from(self.is_large)) as f32) * CELL as f32
    }
}

/// Draws the glyphs of both sizes into one image, with their coverage in the alpha channel.
pub fn atlas() -> RgbaImage {
    let mut atlas = RgbaImage::new(COLUMNS * CELL, 2 * ROWS * CELL);
    atlas[(0, 0)] = Rgba([255; 4]);
    for font in [false, true].map(|is_large| Font { is_large }) {
        for character in '!'..='~' {
            let Some(glyph) = get_raster(character, FontWeight::Regular, font.height()) else { continue };
            let origin = font.glyph_origin(character).as_uvec2();
            for (row, y) in glyph.rows().zip(origin.y..) {
                for (&coverage, x) in row.iter().zip(origin.x..) {
                    atlas[(x, y)] = Rgba([coverage; 4]);
                }
            }
        }
    }
    atlas
}
