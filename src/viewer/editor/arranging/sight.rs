//! The picture in points from its top left corner, which is how a pointer and the handles measure it.

use glam::{Vec2, Vec3};

use crate::scene::{Projection, Ray};

/// A line that is seen at a smaller sine than this is too short to drag along.
const END_ON: f32 = 0.12;

#[derive(Clone, Copy, PartialEq)]
pub struct Sight {
    pub projection: Projection,
    pub size: Vec2,
}

impl Sight {
    /// `None` for a point behind the eye. Unlike the level, a handle shows before the near plane and above a plan's cut.
    pub fn show(&self, point: Vec3) -> Option<Vec2> {
        let mut projection = self.projection;
        projection.near = if projection.is_orthographic { f32::MIN } else { projection.near / 4.0 };
        Some(projection.fraction_of(point)? * self.size)
    }

    pub fn ray(&self, at: Vec2) -> Ray {
        self.projection.ray(at / self.size)
    }

    /// The length in the world that takes up one point of the picture.
    pub fn unit_at(&self, point: Vec3) -> f32 {
        self.projection.units_per_pixel_at(point) * self.projection.pixels.y as f32 / self.size.y
    }

    /// The direction in which one sees a point, as a unit vector.
    pub fn towards(&self, point: Vec3) -> Vec3 {
        self.projection.sight_line(point).normalize_or(self.projection.forward())
    }

    /// The direction in the picture of a line through a point. `None` if the line is seen end on.
    pub fn way_of(&self, point: Vec3, direction: Vec3) -> Option<Vec2> {
        let across = direction.reject_from_normalized(self.towards(point));
        let ahead = self.show(point + across.try_normalize()? * self.unit_at(point) * 50.0)?;
        (ahead - self.show(point)?).try_normalize().filter(|_| across.length() > END_ON)
    }

    /// Where the ray through a point of the picture meets a plane, as an offset from `origin` in that plane.
    pub fn on_plane(&self, at: Vec2, origin: Vec3, normal: Vec3) -> Option<Vec3> {
        let Ray { origin: on_near_plane, direction, .. } = self.ray(at);
        let from = if self.projection.is_orthographic { on_near_plane } else { self.projection.eye } - origin;
        let distance = -from.dot(normal) / direction.dot(normal);
        let is_ahead = distance > 0.0 || self.projection.is_orthographic;
        (is_ahead && distance.is_finite()).then(|| from + direction * distance)
    }

    /// How far a drag may take a point. Without a limit, the horizon would take it to infinity.
    pub fn reach_from(&self, point: Vec3) -> f32 {
        if self.projection.is_orthographic { f32::MAX } else { 8.0 * self.projection.eye.distance(point) }
    }
}
