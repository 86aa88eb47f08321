//! Draws a subtitle or a message into an image, in the window's font, so that it is part of the picture.

use egui::epaint::{FontColorTransferFunction, Fonts, TextOptions};
use egui::text::LayoutJob;
use egui::{Align, Color32, FontDefinitions, FontId, TextFormat};
use glam::{UVec2, Vec2};
use image::{Pixel, Rgba, RgbaImage};

use crate::scene::Image;

const MOST_ROWS: usize = 8;
/// The words stand on this, so that they can be read over any picture.
const PLATE: Rgba<u8> = Rgba([0, 0, 0, 150]);
/// The plate's margin, in the height of the letters.
const MARGIN: Vec2 = Vec2::new(0.5, 0.15);

/// Splits a text at its colour marks, such as `[r.danger]`.
fn runs(text: &str) -> Vec<(&str, Color32)> {
    let mut runs = Vec::new();
    let mut rest = text;
    let mark_in = |text: &str| {
        let mut starts = text.match_indices('[').map(|(start, _)| start);
        starts.find_map(|start| match text.as_bytes()[start..] {
            [_, letter, b'.', ..] if letter.is_ascii_alphabetic() => {
                Some((start, letter, start + text[start..].find(']')?))
            }
            _ => None,
        })
    };
    while let Some((start, letter, end)) = mark_in(rest) {
        runs.push((&rest[..start], Color32::WHITE));
        runs.push((&rest[start + 3..end], colour_of(letter)));
        rest = &rest[end + 1..];
    }
    runs.push((rest, Color32::WHITE));
    runs
}

fn colour_of(letter: u8) -> Color32 {
    match letter.to_ascii_lowercase() {
        b'b' => Color32::from_rgb(120, 160, 255),
        b'c' => Color32::from_rgb(110, 235, 240),
        b'g' => Color32::from_rgb(130, 230, 130),
        b'l' => Color32::from_rgb(205, 175, 255),
        b'o' => Color32::from_rgb(255, 170, 70),
        b'r' => Color32::from_rgb(255, 105, 95),
        b'u' => Color32::from_rgb(205, 150, 105),
        b'y' => Color32::from_rgb(255, 230, 110),
        _ => Color32::WHITE,
    }
}

/// `size` is the height of the letters, and `widest` the length of a row, both in pixels.
pub fn draw(text: &str, size: f32, widest: f32) -> Image {
    let options = TextOptions {
        max_texture_side: 2048,
        color_transfer_function: FontColorTransferFunction::Off,
        font_hinting: false,
        subpixel_binning: true,
    };
    let mut fonts = Fonts::new(options, FontDefinitions::default());
    let mut job = LayoutJob { halign: Align::Center, ..LayoutJob::default() };
    job.wrap.max_width = widest;
    job.wrap.max_rows = MOST_ROWS;
    for (words, colour) in runs(&text.trim().replace('\r', "")) {
        let format = TextFormat::simple(FontId::proportional(size), colour);
        job.append(words, 0.0, TextFormat { extra_letter_spacing: size * 0.02, ..format });
    }
    let galley = fonts.with_pixels_per_point(1.0).layout_job(job);
    let atlas = fonts.texture_atlas().image();

    let margin = (MARGIN * size).round();
    let [width, height] =
        (Vec2::new(galley.rect.width(), galley.rect.height()) + 2.0 * margin).ceil().as_uvec2().into();
    let mut image = RgbaImage::from_pixel(width, height, PLATE);
    for row in &galley.rows {
        // Each glyph is four corners, of which the first and the last lie opposite.
        for [first, .., last] in row.visuals.mesh.vertices[row.visuals.glyph_vertex_range.clone()].as_chunks::<4>().0 {
            let corner = first.pos + row.pos.to_vec2() - galley.rect.min.to_vec2();
            let corner = (Vec2::new(corner.x, corner.y) + margin).round().as_uvec2();
            let [from, to] = [first.uv, last.uv].map(|texel| UVec2::new(texel.x as u32, texel.y as u32));
            for (x, y) in (from.y..to.y).flat_map(|y| (from.x..to.x).map(move |x| (x, y))) {
                let at = corner + UVec2::new(x, y) - from;
                // The font is a light one, and the root thickens its strokes.
                let coverage = (f32::from(atlas[(x as usize, y as usize)].a()) / 255.0).sqrt();
                if let Some(pixel) = image.get_pixel_mut_checked(at.x, at.y) {
                    pixel.blend(&Rgba([first.color.r(), first.color.g(), first.color.b(), (coverage * 255.0) as u8]));
                }
            }
        }
    }
    Image::new(vec![image])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_marks_colour_their_words() {
        let words =
            |text| Vec::from_iter(runs(text).into_iter().map(|(words, colour)| (words, colour != Color32::WHITE)));
        assert_eq!(words("Press [y.F1] now"), [("Press ", false), ("F1", true), (" now", false)]);
        assert_eq!(words("[sic] [r.é]"), [("[sic] ", false), ("é", true), ("", false)]);
        for plain in ["[r.open", "[.]", "[", "[é.x]"] {
            assert_eq!(words(plain), [(plain, false)]);
        }
    }
}
