//! Lays labels out on the picture: the nearest first, leaving out those that would overlap or are behind a wall.

use glam::{Vec2, vec2};

use super::canvas::{OverlayCanvas, OverlayLayer, TextVertex};
use super::font::{Font, SOLID_TEXEL};
use super::legend::LegendEntry;
use crate::scene::Ray;
use crate::view::input::FrameInput;
use crate::visibility::VisibleSet;

const MOST_LABELS: usize = 160;
/// The most labels that are considered in a frame. Finding out whether a wall hides one takes a ray.
const MOST_TRIED: usize = 2000;
const MOST_CHARACTERS: usize = 32;
const BACKGROUND: [u8; 4] = [12, 14, 18, 190];

#[derive(Clone, Copy)]
struct LabelRect {
    min: Vec2,
    size: Vec2,
}

impl LabelRect {
    fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.min + other.size).all() && other.min.cmplt(self.min + self.size).all()
    }
}

pub fn draw(canvas: &mut OverlayCanvas, FrameInput { world, view, .. }: FrameInput, visible: &VisibleSet) {
    let projection = canvas.projection;
    let font = Font { is_large: canvas.is_dense };
    let glyph = font.glyph_size();
    let padding = vec2(4.0, 1.0);
    let depth = |anchor| projection.to_view(anchor).z;
    canvas.labels.sort_by(|a, b| a.layer.cmp(&b.layer).then(depth(a.anchor).total_cmp(&depth(b.anchor))));

    let on_screen = canvas.labels.iter().filter_map(|label| Some((label, projection.fraction_of(label.anchor)?)));
    let on_screen = on_screen.filter(|(label, _)| label.layer == OverlayLayer::OnTop || !view.display.hides_labels);
    let mut taken = Vec::from_iter(draw_legend(&mut canvas.overlay.text, font, &canvas.legend));
    for (label, fraction) in
        on_screen.filter(|(_, at)| at.min_element() >= 0.0 && at.max_element() <= 1.0).take(MOST_TRIED)
    {
        let characters = label.text.chars().take(MOST_CHARACTERS);
        let size = glyph * vec2(characters.clone().count() as f32, 1.0) + 2.0 * padding;
        let rect = LabelRect { min: (fraction * projection.pixels.as_vec2() - size * vec2(0.5, 1.2)).round(), size };
        let is_hidden = || {
            label.layer == OverlayLayer::Tested
                && visible.is_blocked(
                    world,
                    &Ray { length: 0.99, ..Ray::between(projection.ray(fraction).origin, label.anchor) },
                )
        };
        if taken.len() == MOST_LABELS || taken.iter().any(|other| other.overlaps(rect)) || is_hidden() {
            continue;
        }
        taken.push(rect);
        add_rect(&mut canvas.overlay.text, rect, LabelRect { min: SOLID_TEXEL, size: Vec2::ZERO }, BACKGROUND);
        // The colour is lightened, so that dark ones can be read too.
        let [r, g, b] = label.colour.map(|channel| channel / 2 + 127);
        write(&mut canvas.overlay.text, font, rect.min + padding, characters, [r, g, b, 255]);
    }
}

/// Draws the legend in the top left corner, and returns the rectangle that it takes.
fn draw_legend(text: &mut Vec<TextVertex>, font: Font, keys: &[LegendEntry]) -> Option<LabelRect> {
    let glyph = font.glyph_size();
    let longest = keys.iter().map(|key| key.words.len()).max()?;
    let margin = Vec2::splat(glyph.y / 2.0);
    let solid = LabelRect { min: SOLID_TEXEL, size: Vec2::ZERO };
    let whole = LabelRect { min: margin, size: glyph * vec2(longest as f32 + 2.0, keys.len() as f32) + 2.0 * margin };
    add_rect(text, whole, solid, BACKGROUND);
    for (row, &LegendEntry { words, colour: [r, g, b] }) in keys.iter().enumerate() {
        let start = 2.0 * margin + Vec2::Y * glyph.y * row as f32;
        add_rect(text, LabelRect { min: start + Vec2::Y * glyph.y / 4.0, size: margin }, solid, [r, g, b, 255]);
        write(text, font, start + Vec2::X * 2.0 * glyph.x, words.chars(), [230, 233, 240, 255]);
    }
    Some(whole)
}

fn write(text: &mut Vec<TextVertex>, font: Font, start: Vec2, characters: impl Iterator<Item = char>, rgba: [u8; 4]) {
    let size = font.glyph_size();
    for (column, character) in characters.enumerate().filter(|&(_, character)| character != ' ') {
        let place = LabelRect { min: start + Vec2::X * column as f32 * size.x, size };
        add_rect(text, place, LabelRect { min: font.glyph_origin(character), size }, rgba);
    }
}

fn add_rect(text: &mut Vec<TextVertex>, pixels: LabelRect, texels: LabelRect, rgba: [u8; 4]) {
    let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::ZERO, Vec2::ONE, Vec2::Y];
    text.extend(corners.map(|at| TextVertex {
        pixel: pixels.min + at * pixels.size,
        texel: texels.min + at * texels.size,
        rgba,
    }));
}
