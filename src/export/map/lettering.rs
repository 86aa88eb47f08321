//! The widths and outlines of words in the window's font. Lengths are in ems, so one outline serves any size, weight
//! and halo.

use std::cell::RefCell;
use std::sync::Arc;

use egui::epaint::{FontColorTransferFunction, Fonts, TextOptions};
use egui::text::LayoutJob;
use egui::{FontDefinitions, FontId, Galley, TextFormat};
use glam::{FloatExt, IVec2, Vec2};

/// The size at which glyphs are drawn, in pixels.
const EM: f32 = 64.0;
/// The room around the words for a halo, in those pixels.
const MARGIN: i32 = 20;
/// Thickened strokes need more room than the font gives them.
const LETTER_SPACING: f32 = 0.025 * EM;

pub struct Lettering {
    fonts: RefCell<Fonts>,
}

/// A grid of signed distances to the edge of the ink.
pub struct Outline {
    size: IVec2,
    /// Where the baseline starts in the grid.
    origin: Vec2,
    distances: Vec<f32>,
}

impl Lettering {
    pub fn new() -> Self {
        let options = TextOptions {
            max_texture_side: 4096,
            color_transfer_function: FontColorTransferFunction::Off,
            font_hinting: false,
            subpixel_binning: false,
        };
        Self { fonts: Fonts::new(options, FontDefinitions::default()).into() }
    }

    fn lay_out(&self, words: &str) -> Arc<Galley> {
        let format = TextFormat {
            font_id: FontId::proportional(EM),
            extra_letter_spacing: LETTER_SPACING,
            ..Default::default()
        };
        self.fonts.borrow_mut().with_pixels_per_point(1.0).layout_job(LayoutJob::single_section(words.into(), format))
    }

    pub fn width(&self, words: &str) -> f32 {
        self.lay_out(words).rect.width() / EM
    }

    pub fn outline(&self, words: &str) -> Outline {
        let galley = self.lay_out(words);
        let fonts = self.fonts.borrow();
        let atlas = fonts.texture_atlas().image();
        let size = Vec2::new(galley.rect.width(), galley.rect.height()).ceil().as_ivec2() + 2 * MARGIN;
        let mut ink = vec![0.0f32; size.element_product() as usize];
        let mut baseline = 0.0;
        for glyph in galley.rows.iter().flat_map(|row| &row.glyphs) {
            baseline = glyph.pos.y.round();
            let corner = (glyph.pos + glyph.uv_rect.offset).round();
            let [min, max] = [glyph.uv_rect.min, glyph.uv_rect.max].map(|texel| texel.map(usize::from));
            for (row, y) in (min[1]..max[1]).zip(corner.y as i32 + MARGIN..) {
                for (column, x) in (min[0]..max[0]).zip(corner.x as i32 + MARGIN..) {
                    if let Some(index) = index_in(size, x, y) {
                        ink[index] = ink[index].max(f32::from(atlas[(column, row)].a()) / 255.0);
                    }
                }
            }
        }
        let outside = spread(size, ink.iter().map(|&ink| if ink > 0.0 { 1.0 - ink } else { EM }).collect());
        let inside = spread(size, ink.iter().map(|&ink| if ink < 1.0 { ink } else { EM }).collect());
        let signed = |at: usize| if ink[at] < 0.5 { outside[at] - 0.5 } else { 0.5 - inside[at] };
        Outline {
            size,
            origin: Vec2::new(0.0, baseline) + MARGIN as f32,
            distances: (0..ink.len()).map(signed).collect(),
        }
    }
}

impl Outline {
    /// The distance from a point, given from the start of the baseline, to the ink. It is negative inside the ink.
    pub fn distance(&self, point: Vec2) -> f32 {
        let place = self.origin + point * EM - 0.5;
        let [x, y] = place.floor().as_ivec2().into();
        let share = place.fract_gl();
        let at = |x, y| index_in(self.size, x, y).map_or(EM, |index| self.distances[index]);
        let row = |y| at(x, y).lerp(at(x + 1, y), share.x);
        row(y).lerp(row(y + 1), share.y) / EM
    }
}

fn index_in(size: IVec2, x: i32, y: i32) -> Option<usize> {
    (x >= 0 && y >= 0 && x < size.x && y < size.y).then(|| (y * size.x + x) as usize)
}

/// Lowers each distance to what a neighbour's allows. One sweep each way is enough, as in any chamfer transform. The
/// sweeps run from one row into the next, which is harmless because both ends are margin.
fn spread(size: IVec2, mut distances: Vec<f32>) -> Vec<f32> {
    let width = size.x as usize;
    for _ in 0..2 {
        for at in width + 1..distances.len() {
            let straight = distances[at - 1].min(distances[at - width]) + 1.0;
            let diagonal = distances[at - width - 1].min(distances[at - width + 1]) + std::f32::consts::SQRT_2;
            distances[at] = distances[at].min(straight).min(diagonal);
        }
        distances.reverse();
    }
    distances
}
