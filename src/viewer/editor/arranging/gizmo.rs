//! Where the handles of a selection lie in the picture. Their sizes are in points, whatever the distance.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3};

use super::sight::Sight;
use crate::edit::place::{Dimension, Place, centre_of};

/// Where an arrow starts and ends.
const ARROW: [f32; 2] = [13.0, 88.0];
/// A face's handle keeps this far from the middle, so that a small box can still be moved and resized.
const FACE_CLEARANCE: f32 = 28.0;
const RING_SEGMENTS: u8 = 48;
/// The points of more paths than anyone edits at once get no handles.
const MOST_STOPS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Handle {
    /// Slides everything along the floor.
    Middle,
    /// Slides one point of a path, which is the place with this index.
    Stop(usize),
    Arrow(usize),
    Ring(usize),
    Size(Dimension),
}

/// A handle as the picture shows it.
#[derive(Clone, Debug)]
pub struct Grip {
    pub handle: Handle,
    /// The line by which it is drawn and grabbed, or its only point.
    pub line: Vec<Vec2>,
    /// The best point to grab: an arrow's head, or the near side of a ring.
    pub knob: Vec2,
    /// The line in the world that it moves along, or turns about.
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Grip {
    fn dot(handle: Handle, at: Vec2, origin: Vec3, direction: Vec3) -> Self {
        Self { handle, line: vec![at], knob: at, origin, direction }
    }

    fn distance(&self, pointer: Vec2) -> f32 {
        let to_segment = |&[from, to]: &[Vec2; 2]| {
            let share = (pointer - from).dot(to - from) / from.distance_squared(to).max(1e-6);
            pointer.distance(from.lerp(to, share.clamp(0.0, 1.0)))
        };
        self.line.array_windows().map(to_segment).fold(pointer.distance(self.knob), f32::min)
    }
}

/// The grips in the order in which they are drawn.
pub fn lay_out(sight: &Sight, places: &[Place]) -> Vec<Grip> {
    if places.is_empty() {
        return Vec::new();
    }
    let centre = centre_of(places);
    let can_turn = places.len() > 1 || places[0].angles.is_some();
    let can_tilt = places.iter().all(|place| place.angles.is_some_and(|angles| angles.can_tilt()));
    let mut grips = Vec::new();
    for (axis, is_offered) in [(0, can_tilt), (2, can_tilt), (1, can_turn)] {
        grips.extend(ring(sight, centre, axis).filter(|_| is_offered));
    }
    grips.extend((0..3).filter_map(|axis| arrow(sight, centre, axis)));
    let dot = |handle, point| Some(Grip::dot(handle, sight.show(point)?, point, Vec3::Y));
    grips.extend(dot(Handle::Middle, centre));
    let stops = places.iter().enumerate().filter(|(_, place)| place.is_on_path && places.len() > 1);
    grips.extend(stops.take(MOST_STOPS).filter_map(|(index, place)| dot(Handle::Stop(index), place.position)));
    if let [only] = places {
        grips.extend(only.dimensions().into_iter().flat_map(|dimension| size_grips(sight, only, dimension)));
    }
    grips
}

/// The grip within `reach` of the pointer. A dot comes before an arrow and that before a ring, which has more to grab.
pub fn grip_at(grips: &[Grip], pointer: Vec2, reach: f32) -> Option<&Grip> {
    let rank = |grip: &Grip| match grip.handle {
        Handle::Middle | Handle::Stop(_) | Handle::Size(_) => grip.distance(pointer) - reach,
        Handle::Arrow(_) => grip.distance(pointer) - reach / 2.0,
        Handle::Ring(_) => grip.distance(pointer),
    };
    grips.iter().filter(|grip| grip.distance(pointer) <= reach).min_by(|a, b| rank(a).total_cmp(&rank(b)))
}

/// The rings that tilt lie inside the one about y, which is used far more.
pub fn ring_radius(axis: usize) -> f32 {
    if axis == 1 { 60.0 } else { 46.0 }
}

fn arrow(sight: &Sight, centre: Vec3, axis: usize) -> Option<Grip> {
    // A level arrow that points away would lie over the thing and the upright arrow, so it points back.
    let points_away = axis != 1 && sight.towards(centre)[axis] > 0.6;
    let direction = Vec3::AXES[axis];
    let way = sight.way_of(centre, if points_away { -direction } else { direction })?;
    let middle = sight.show(centre)?;
    let [tail, tip] = ARROW.map(|length| middle + way * length);
    Some(Grip { handle: Handle::Arrow(axis), line: vec![tail, tip], knob: tip - way * 6.0, origin: centre, direction })
}

fn ring(sight: &Sight, centre: Vec3, axis: usize) -> Option<Grip> {
    let towards = sight.towards(centre);
    let direction = if axis == 1 { tipped_up(towards) } else { Vec3::AXES[axis] };
    let openness = towards[axis].abs();
    // A tilting ring shows only its near half. Seen edge on, it would hide under an arrow.
    let sweep = match axis {
        1 => TAU,
        _ if openness < 0.25 => return None,
        _ if openness > 0.9 => TAU,
        _ => PI,
    };
    let near_side = (-towards).reject_from_normalized(direction).try_normalize().filter(|_| openness < 0.999);
    let spoke = near_side.unwrap_or(Vec3::AXES[(axis + 1) % 3]) * ring_radius(axis) * sight.unit_at(centre);
    let at = |radians: f32| sight.show(centre + Quat::from_axis_angle(direction, radians) * spoke);
    let shares = (0..=RING_SEGMENTS).map(|segment| f32::from(segment) / f32::from(RING_SEGMENTS) - 0.5);
    let line = shares.map(|share| at(share * sweep)).collect::<Option<_>>()?;
    Some(Grip { handle: Handle::Ring(axis), line, knob: at(0.4)?, origin: centre, direction })
}

/// The axis of the ring about y. From eye height a level ring would be a line under the arrows, so it tips to the eye.
fn tipped_up(towards: Vec3) -> Vec3 {
    const LEAST_OPENNESS: f32 = 0.4;
    if towards.y.abs() >= LEAST_OPENNESS {
        return Vec3::Y;
    }
    let up = Vec3::Y.reject_from_normalized(towards).normalize();
    up * (1.0 - LEAST_OPENNESS.powi(2)).sqrt() + towards * LEAST_OPENNESS.copysign(towards.y)
}

/// A face has a handle in its middle, and a sphere one on its left and one on its right.
fn size_grips(sight: &Sight, place: &Place, dimension: Dimension) -> Vec<Grip> {
    let centre = place.centre();
    let length = place.length(dimension);
    let right = sight.projection.right();
    let (normals, distance, clearance) = match dimension {
        Dimension::Face { axis, end } => (vec![place.face_normal(axis, end)], length / 2.0, FACE_CLEARANCE),
        Dimension::Radius(sphere) => (vec![right, -right], length, FACE_CLEARANCE + 14.0 * sphere as f32),
    };
    let grip = |normal: Vec3| {
        let origin = centre + normal * distance;
        let way = sight.way_of(origin, normal)?;
        let at = sight.show(origin)?;
        let crowded = sight.show(centre).filter(|middle| middle.distance(at) < clearance);
        Some(Grip::dot(Handle::Size(dimension), crowded.map_or(at, |middle| middle + way * clearance), origin, normal))
    };
    normals.into_iter().filter_map(grip).collect()
}
