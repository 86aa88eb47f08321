//! The ground that a new trigger volume covers, and the box that stands on it.

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use super::Snapping;
use super::floor::{FloorSpot, onto, tidy};
use crate::scene::{Aabb, Plane, Projection, Quad, Ray, World};

/// A character fits in with room to jump.
pub const USUAL_HEIGHT: f32 = 30.0;
/// This spans a wide doorway.
const USUAL_SIDE: f32 = 40.0;
/// Near the horizon, one pixel is any distance.
const LONGEST_SIDE: f32 = 2000.0;
/// A line of sight with less level length than this is too steep for a height to be read off it.
const LEAST_LEVEL_SIGHT: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    /// The corner at which the drag began.
    start: Vec3,
    /// The floor's normal.
    up: Vec3,
    degrees: f32,
    /// The way to the opposite corner, along the footprint's own x and z. Either part may be negative.
    reach: Vec2,
}

/// A box as a trigger volume's record has it: it runs from its position to its size, under its turn about y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VolumeBox {
    pub position: Vec3,
    pub degrees: f32,
    pub size: Vec3,
}

impl Footprint {
    /// A footprint of no size, whose sides will follow those of the floor.
    pub fn starting_at(world: &World, spot: FloorSpot) -> Self {
        Self { start: spot.point, up: spot.up, degrees: turn_of(&world[spot.quad]), reach: Vec2::ZERO }
    }

    /// A footprint of the usual size, with its middle where this one starts.
    pub fn usual(self) -> Self {
        Self { start: self.point(Vec2::splat(-USUAL_SIDE / 2.0)), reach: Vec2::splat(USUAL_SIDE), ..self }
    }

    /// Puts the opposite corner where a ray meets the floor's plane, if it does.
    pub fn dragged_to(self, ray: &Ray, snapping: Snapping) -> Self {
        let Some(point) = meeting(ray, self.start, self.up) else { return self };
        let local = turn(self.degrees).inverse() * (point - self.start);
        let side = |length: f32| whole_steps(length.abs(), snapping).copysign(length);
        Self { reach: vec2(side(local.x), side(local.z)), ..self }
    }

    /// The corner that was dragged.
    pub fn end(self) -> Vec3 {
        self.point(self.reach)
    }

    /// The height that puts the top of the dragged corner at a point of the picture. Until that is over the floor, it
    /// is the usual one.
    pub fn height_to(self, projection: &Projection, at: Vec2, snapping: Snapping) -> f32 {
        let end = self.end();
        let sight = projection.sight_line(end).normalize_or_zero().with_y(0.0);
        let height = if sight.length() > LEAST_LEVEL_SIGHT {
            meeting(&projection.ray(at), end, sight).map(|top| top.y - end.y)
        } else {
            let units_per_picture = projection.units_per_pixel_at(end) * projection.pixels.y as f32;
            projection.fraction_of(end).map(|own| (own.y - at.y) * units_per_picture)
        };
        let least = if snapping.is_on { snapping.distance.max(2.0) } else { 2.0 };
        height.filter(|&height| height >= least).map_or(USUAL_HEIGHT, |height| whole_steps(height, snapping))
    }

    /// On a slope, the box reaches down to the lowest corner, and its height counts from the highest.
    pub fn with_height(self, height: f32) -> VolumeBox {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|share| self.point(self.reach * share));
        let ground = Aabb::around(corners);
        VolumeBox {
            position: tidy(self.point(self.reach.min(Vec2::ZERO)).with_y(ground.min.y)),
            degrees: self.degrees,
            size: tidy(vec3(self.reach.x.abs(), ground.size().y + height, self.reach.y.abs())),
        }
    }

    fn point(self, local: Vec2) -> Vec3 {
        let offset = turn(self.degrees) * vec3(local.x, 0.0, local.y);
        self.start + onto(Plane::through(Vec3::ZERO, self.up), offset)
    }
}

impl VolumeBox {
    pub fn corners(self) -> [Vec3; 8] {
        let world_from_cube = Affine3A::from_scale_rotation_translation(self.size, turn(self.degrees), self.position);
        Aabb::UNIT.transformed_corners(world_from_cube)
    }
}

fn turn(degrees: f32) -> Quat {
    Quat::from_rotation_y(degrees.to_radians())
}

fn whole_steps(length: f32, snapping: Snapping) -> f32 {
    let step = if snapping.is_on { snapping.distance } else { 1.0 };
    (length.min(LONGEST_SIDE) / step).round().max(1.0) * step
}

/// Where a ray meets the plane through `point`.
fn meeting(ray: &Ray, point: Vec3, normal: Vec3) -> Option<Vec3> {
    let distance = (point - ray.origin).dot(normal) / ray.direction.dot(normal);
    (distance.is_finite() && distance > 0.0).then(|| ray.at(distance))
}

/// How far a floor is turned from the world's axes, from -45 to 45 degrees. Only a square corner tells, since the other
/// edges may be the diagonals of a floor that was cut into triangles.
fn turn_of(floor: &Quad) -> f32 {
    let corners = floor.outline();
    let edge = |index: usize| (corners[(index + 1) % corners.len()] - corners[index % corners.len()]).with_y(0.0);
    let is_square = |&index: &usize| edge(index).normalize().dot(edge(index + 1).normalize()).abs() < 0.005;
    let degrees = |index: usize| (edge(index).x.atan2(edge(index).z).to_degrees() + 45.0).rem_euclid(90.0) - 45.0;
    let turns = (0..corners.len()).filter(is_square).map(|index| (degrees(index) * 10.0).round() / 10.0 + 0.0);
    turns.min_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0)
}
