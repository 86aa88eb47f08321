//! The lines where walls stand on a sheet's ground.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::survey::Cutaway;
use crate::export::floor_plan::Barrier;
use crate::scene::{Quad, State, World};
use crate::support::order::Order;

/// Walls are cut this far over the ground, which is more than a step and less than a railing.
const CUT: f32 = 8.0;
/// A quad whose normal has more y than this is a slope, and shows as part of the floor.
const MOST_LEAN: f32 = 0.7;

/// The x and z of each wall's ends.
pub fn on_sheet(world: &World, state: &State, cutaway: &Cutaway) -> Vec<(Barrier, [Vec2; 2])> {
    let Some(ground) = cutaway.bounds else { return Vec::new() };
    let mut walls = Vec::new();
    for (id, quad) in world.quads().filter(|(id, _)| !state.hidden.contains(id.index())) {
        let bounds = quad.bounds();
        let is_in_range = bounds.max.y >= ground.min.y + CUT && bounds.min.y <= ground.max.y + CUT;
        if is_in_range
            && quad.plane.normal.y.abs() < MOST_LEAN
            && let Some(barrier) = Barrier::of(world, id)
        {
            let normal = quad.plane.normal.with_y(0.0).normalize_or_zero();
            let sides = [normal].into_iter().chain(quad.is_two_sided().then_some(-normal));
            walls.extend(sides.flat_map(|side| sections(quad, side, cutaway)).map(|ends| (barrier, ends)));
        }
    }
    walls
}

/// Goes along a wall a cell at a time, and cuts each piece by the ground that lies before it on one side.
fn sections(quad: &Quad, side: Vec3, cutaway: &Cutaway) -> Vec<[Vec2; 2]> {
    const MOST_PIECES: f32 = 2048.0;
    let centre = quad.centre();
    let tangent = side.cross(Vec3::Y);
    let along = |point: Vec3| (point - centre).dot(tangent);
    let offsets = quad.corners.map(along);
    let start = offsets.into_iter().fold(f32::MAX, f32::min);
    let length = offsets.into_iter().fold(f32::MIN, f32::max) - start;
    let cell = cutaway.cell_size();
    let count = (length / (1.5 * cell)).clamp(1.0, MOST_PIECES).floor();
    let bounds = quad.bounds();

    let piece = |index: u32| {
        let [from, to] = [index, index + 1].map(|end| start + length * end as f32 / count);
        // Any cell that holds this point has its centre in front of the wall.
        let before = |on_wall: Vec3| on_wall + tangent * (from.midpoint(to) - along(on_wall)) + side * 0.75 * cell;
        // A leaning wall is elsewhere at the ground than at its centre, so the ground is sought twice.
        let guess = cutaway.level_at(before(centre)).unwrap_or(bounds.min.y);
        let foot = quad.section((guess + CUT).max(bounds.min.y + 0.1).min(bounds.max.y - 0.1))?[0];
        let mut ends = quad.section(cutaway.level_at(before(foot))? + CUT)?;
        ends.order_by(|a, b| along(*a).total_cmp(&along(*b)));
        let [first, last] = ends.map(along);
        let at = |offset: f32| ends[0].lerp(ends[1], (offset - first) / (last - first)).xz();
        (from.max(first) < to.min(last)).then(|| [at(from.max(first)), at(to.min(last))])
    };
    let mut sections: Vec<[Vec2; 2]> = Vec::new();
    for [from, to] in (0..count as u32).filter_map(piece) {
        match sections.last_mut() {
            Some([_, end]) if end.distance(from) < cell / 4.0 => *end = to,
            _ => sections.push([from, to]),
        }
    }
    sections
}
