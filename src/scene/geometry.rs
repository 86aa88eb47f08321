//! Boxes, planes and rays.

use glam::{Affine3A, BVec3, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Aabb {
    pub min: Vec3,
    pub max: Vec3,
}

/// Indices into [`Aabb::corners`]: the faces -x, +x, -y, +y, -z, +z, counter-clockwise from outside.
pub const BOX_FACES: [[usize; 4]; 6] =
    [[0, 4, 6, 2], [5, 1, 3, 7], [0, 1, 5, 4], [6, 7, 3, 2], [1, 0, 2, 3], [4, 5, 7, 6]];
pub const BOX_EDGES: [[usize; 2]; 12] =
    [[0, 1], [2, 3], [4, 5], [6, 7], [0, 2], [1, 3], [4, 6], [5, 7], [0, 4], [1, 5], [2, 6], [3, 7]];

impl Aabb {
    pub const UNIT: Self = Self { min: Vec3::ZERO, max: Vec3::ONE };

    pub fn at(point: Vec3) -> Self {
        Self { min: point, max: point }
    }

    /// The box around the points. With no points, it is an empty box at the origin.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().map(Self::at).reduce(Self::union).unwrap_or_default()
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn centre(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// The corners, numbered `x + 2y + 4z`, where each of x, y and z is 1 for the upper side.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|i| Vec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min))
    }

    pub fn transformed_corners(self, transform: Affine3A) -> [Vec3; 8] {
        self.corners().map(|corner| transform.transform_point3(corner))
    }

    /// A box around this one under a transform.
    pub fn transformed(self, transform: Affine3A) -> Self {
        let centre = transform.transform_point3(self.centre());
        let half = transform.matrix3.abs() * (self.size() / 2.0);
        Self { min: centre - half, max: centre + half }
    }

    /// The coordinates of `min`, and then those of `max`.
    pub fn to_array(self) -> [f32; 6] {
        bytemuck::cast([self.min, self.max])
    }

    pub fn contains(self, point: Vec3) -> bool {
        self.overlaps(Self::at(point))
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & self.max.cmpge(other.min)).all()
    }

    /// How far apart the two boxes are along each axis.
    pub fn gap(self, other: Self) -> Vec3 {
        (self.min - other.max).max(other.min - self.max).max(Vec3::ZERO)
    }

    pub fn distance_squared(self, point: Vec3) -> f32 {
        point.max(self.min).min(self.max).distance_squared(point)
    }

    pub fn distance(self, point: Vec3) -> f32 {
        self.distance_squared(point).sqrt()
    }

    /// The range of distances along the ray that is inside the box.
    #[inline]
    pub fn clip(self, ray: &Ray) -> Option<std::ops::Range<f32>> {
        let [origin, inverse] = [Vec3A::from(ray.origin), Vec3A::from(ray.inverse)];
        let a = (Vec3A::from(self.min) - origin) * inverse;
        let b = (Vec3A::from(self.max) - origin) * inverse;
        let enter = a.min(b).max_element().max(0.0);
        let exit = a.max(b).min_element().min(ray.length);
        (enter <= exit).then_some(enter..exit)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plane {
    pub normal: Vec3,
    pub offset: f32,
}

impl Plane {
    pub fn through(point: Vec3, normal: Vec3) -> Self {
        Self { normal, offset: -normal.dot(point) }
    }

    /// The signed distance of a point, which is positive in front of the plane.
    pub fn distance(self, point: Vec3) -> f32 {
        self.normal.dot(point) + self.offset
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    /// The part of a convex polygon that is behind the plane or on it.
    pub fn clipped(self, polygon: &[Vec3]) -> impl Iterator<Item = Vec3> {
        edges(polygon).flat_map(move |[a, b]| [(self.distance(a) <= 0.0).then_some(a), self.crossing(a, b)]).flatten()
    }

    pub fn clip_polygon(self, polygon: &[Vec3]) -> Vec<Vec3> {
        self.clipped(polygon).collect()
    }

    pub fn crossing(self, a: Vec3, b: Vec3) -> Option<Vec3> {
        let from = self.distance(a);
        let to = self.distance(b);
        ((from > 0.0) != (to > 0.0)).then(|| a.lerp(b, from / (from - to)))
    }
}

pub fn edges(polygon: &[Vec3]) -> impl Iterator<Item = [Vec3; 2]> {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
}

/// Distances along a ray are multiples of its direction, which need not be a unit vector.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
    pub length: f32,
    /// The reciprocal of `direction`. Along an axis that the ray does not follow it is huge but finite, because 0 times
    /// infinity is NaN.
    pub inverse: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub struct TriangleHit {
    pub distance: f32,
    /// The barycentric weights of the three corners.
    pub weights: Vec3,
    pub from_front: bool,
}

impl Ray {
    /// The limit on each part of [`Self::inverse`].
    pub const STEEPEST: f32 = 1e20;
    /// How far outside a triangle a ray still hits it, as a share of its sides.
    pub const SLACK: f32 = 1e-5;

    pub fn new(origin: Vec3, direction: Vec3, length: f32) -> Self {
        let inverse = direction.recip().clamp(Vec3::splat(-Self::STEEPEST), Vec3::splat(Self::STEEPEST));
        Self { origin, direction, length, inverse }
    }

    pub fn between(from: Vec3, to: Vec3) -> Self {
        Self::new(from, to - from, 1.0)
    }

    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Möller and Trumbore's test, a hair generous so that no ray slips between two neighbours.
    #[inline]
    pub fn hit_triangle(&self, [a, b, c]: [Vec3; 3]) -> Option<TriangleHit> {
        let ab = b - a;
        let ac = c - a;
        let from_a = self.origin - a;
        let across = self.direction.cross(ac);
        let determinant = ab.dot(across);
        let scale = determinant.recip();
        let u = from_a.dot(across) * scale;
        if !(-Self::SLACK..=1.0 + Self::SLACK).contains(&u) {
            return None;
        }
        let along = from_a.cross(ab);
        let v = self.direction.dot(along) * scale;
        let distance = ac.dot(along) * scale;
        let is_within = v >= -Self::SLACK && u + v <= 1.0 + Self::SLACK;
        (is_within && (0.0..=self.length).contains(&distance)).then(|| TriangleHit {
            distance,
            weights: Vec3::new(1.0 - u - v, u, v),
            from_front: determinant > 0.0,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn box_faces_look_outwards() {
        let corners = Aabb::UNIT.corners();
        let normals = BOX_FACES.map(|[a, b, c, _]| (corners[b] - corners[a]).cross(corners[c] - corners[a]));
        assert_eq!(normals, [-Vec3::X, Vec3::X, -Vec3::Y, Vec3::Y, -Vec3::Z, Vec3::Z]);
    }
}
