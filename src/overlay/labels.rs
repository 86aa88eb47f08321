//! Lays labels out on the picture: the nearest first, leaving out those that would overlap or are behind a wall.

use std::collections::HashSet;

use glam::vec2;

use super::canvas::{Label, OverlayCanvas, OverlayLayer};
use super::data::PlacedLabel;
use super::font::Font;
use super::text::{self, BACKGROUND, PixelRect};
use crate::scene::Ray;
use crate::view::input::FrameInput;
use crate::visibility::VisibleSet;

const MOST_LABELS: usize = 160;
/// The most labels that are considered in a frame. Finding out whether a wall hides one takes a ray.
const MOST_TRIED: usize = 2000;
const MOST_CHARACTERS: usize = 32;

/// `taken` holds the rectangles that no label may overlap.
pub fn draw(canvas: &mut OverlayCanvas, input: FrameInput, visible: &VisibleSet, mut taken: Vec<PixelRect>) {
    let FrameInput { world, view, .. } = input;
    let projection = canvas.projection;
    let font = Font { is_large: canvas.is_dense };
    let glyph = font.glyph_size();
    let padding = vec2(4.0, 1.0);
    let depth = |label: &Label| projection.to_view(label.anchor).z;
    let is_on_top = |label: &Label| label.layer == OverlayLayer::OnTop;
    // A selected thing's label takes the place of its plain one.
    let on_top = canvas.labels.iter().filter(|label| is_on_top(label)).take(MOST_TRIED);
    let on_top: HashSet<_> = on_top.filter_map(|label| Some((label.item?, label.text.clone()))).collect();
    let is_doubled = |label: &Label| label.item.is_some_and(|item| on_top.contains(&(item, label.text.clone())));
    canvas.labels.retain(|label| on_top.is_empty() || is_on_top(label) || !is_doubled(label));
    canvas.labels.sort_by(|a, b| is_on_top(b).cmp(&is_on_top(a)).then(depth(a).total_cmp(&depth(b))));

    let wanted = canvas.labels.iter().filter(|label| is_on_top(label) || !view.display.hides_labels);
    let in_front = wanted.filter_map(|label| Some((label, projection.fraction_of(label.anchor)?)));
    let on_screen = in_front.filter(|(_, at)| at.min_element() >= 0.0 && at.max_element() <= 1.0);
    for (label, fraction) in on_screen.take(MOST_TRIED) {
        let characters = label.text.chars().take(MOST_CHARACTERS);
        let size = glyph * vec2(characters.clone().count() as f32, 1.0) + 2.0 * padding;
        let rect = PixelRect { min: (fraction * projection.pixels.as_vec2() - size * vec2(0.5, 1.2)).round(), size };
        let is_hidden = || {
            let to_anchor = Ray::between(projection.ray(fraction).origin, label.anchor);
            !is_on_top(label) && visible.is_blocked(world, &Ray { length: 0.99, ..to_anchor })
        };
        if taken.len() == MOST_LABELS || taken.iter().any(|other| other.overlaps(rect)) || is_hidden() {
            continue;
        }
        taken.push(rect);
        if let Some(item) = label.item {
            canvas.overlay.clickable.labels.push(PlacedLabel { item, anchor: label.anchor, rect });
        }
        text::fill(&mut canvas.overlay.text, rect, BACKGROUND);
        // The colour is lightened, so that dark ones can be read too.
        let [r, g, b] = label.colour.map(|channel| channel / 2 + 127);
        text::write(&mut canvas.overlay.text, font, rect.min + padding, characters, [r, g, b, 255]);
    }
}
