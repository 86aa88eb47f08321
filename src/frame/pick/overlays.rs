//! The labels, outlines and fills that the overlays drew at a pixel.

use glam::{Vec2, Vec3};

use super::surfaces::Surfaces;
use super::{Hit, HitPart};
use crate::overlay::canvas::OverlayLayer;
use crate::overlay::data::Drawn;
use crate::overlay::ink::{Fade, Ink, fade_distance};
use crate::scene::{Aabb, Projection};
use crate::support::order::Order;

/// A line is hit within this many pixels.
const LINE_REACH: f32 = 4.0;
/// A hidden line takes the first click until it is this far down its fade.
const LEAST_CLEAR: f32 = 0.5;
/// The most lines and fills at one pixel that are considered. Finding out whether one is hidden takes a ray.
const MOST_MARKS: usize = 256;

/// The hits of each part are in order, from near to far.
pub(super) fn hits(surfaces: &Surfaces, fraction: Vec2) -> Vec<Hit> {
    let frame = surfaces.frame;
    let projection = &frame.visible.projection;
    let clickable = &frame.overlay.clickable;
    let ray = projection.ray(fraction);
    let pixel = fraction * projection.pixels.as_vec2();
    let labels = clickable.labels.iter().filter(|label| label.rect.contains(pixel));
    let mut hits: Vec<Hit> = labels.map(|label| Hit::beside(&ray, label.item, HitPart::Label, label.anchor)).collect();

    let mut marks: Vec<(Hit, Ink)> = Vec::new();
    let reach = LINE_REACH * if frame.pick_shapes.is_dense { 2.0 } else { 1.0 };
    for &Drawn { item, corners, ink } in &clickable.lines {
        if let Some(point) = point_within(projection, corners, pixel, reach) {
            marks.push((Hit::beside(&ray, item, HitPart::Outline, point), ink));
        }
    }
    for &Drawn { item, corners, ink } in &clickable.triangles {
        let Some(distance) = ray.hit_triangle(corners).map(|hit| hit.distance) else { continue };
        let part = if ink.is_see_through { HitPart::Faint } else { HitPart::Outline };
        marks.push((Hit::along(&ray, item, part, distance), ink));
    }
    // Of outlines in one place, such as a door frame's, its ghost's and their BNV's, the smallest item's comes first.
    let rank = |(hit, ink): &(Hit, Ink)| hit.distance - ink.lift - surfaces.nearer_if_small(hit);
    marks.order_by(|a, b| rank(a).total_cmp(&rank(b)));
    for (hit, ink) in marks.into_iter().take(MOST_MARKS) {
        match clearness(surfaces, ink, hit.point) {
            0.0 => {}
            LEAST_CLEAR.. => hits.push(hit),
            _ => hits.push(Hit { part: HitPart::Faint, ..hit }),
        }
    }
    hits
}

/// The point of a line that shows nearest to a pixel, if it is within `reach` pixels of it.
fn point_within(projection: &Projection, ends: [Vec3; 2], pixel: Vec2, reach: f32) -> Option<Vec3> {
    let [from, to] = projection.part_in_front(ends)?;
    let pixel_of = |point| Some(projection.fraction_of(point)? * projection.pixels.as_vec2());
    let [start, end] = [pixel_of(from)?, pixel_of(to)?];
    let along = ((pixel - start).dot(end - start) / start.distance_squared(end).max(1e-6)).clamp(0.0, 1.0);
    // Equal steps on the screen are longer in the world where the line is further away.
    let [at_from, at_to] = [from, to].map(|point| projection.units_per_pixel_at(point));
    let in_world = along * at_from / (along * at_from + (1.0 - along) * at_to);
    (start.lerp(end, along).distance(pixel) <= reach).then(|| from.lerp(to, in_world))
}

/// How well a point of an overlay shows, from 0 where it cannot be seen to 1.
fn clearness(surfaces: &Surfaces, ink: Ink, point: Vec3) -> f32 {
    let projection = &surfaces.frame.visible.projection;
    let lifted = ink.lifted(projection, point);
    match ink.layer {
        OverlayLayer::OnTop => 1.0,
        _ if !surfaces.hide(lifted) => 1.0,
        OverlayLayer::Tested => 0.0,
        OverlayLayer::ShowsThrough | OverlayLayer::Hidden => {
            let fade = Fade::when_hidden(&surfaces.world.scale, projection, ink.reach);
            fade.at(fade_distance(projection, Aabb::at(lifted)))
        }
    }
}
