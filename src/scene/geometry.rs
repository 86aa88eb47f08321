//! Boxes, planes, rays and the distances between them.

use glam::{Affine3A, BVec3, Vec3};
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
        self.min.cmple(other.max).all() && self.max.cmpge(other.min).all()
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
        let a = (self.min - ray.origin) * ray.inverse;
        let b = (self.max - ray.origin) * ray.inverse;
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
    pub fn new(origin: Vec3, direction: Vec3, length: f32) -> Self {
        let inverse = direction.recip().clamp(Vec3::splat(-1e20), Vec3::splat(1e20));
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
        const SLACK: f32 = 1e-5;
        let ab = b - a;
        let ac = c - a;
        let from_a = self.origin - a;
        let across = self.direction.cross(ac);
        let determinant = ab.dot(across);
        let scale = determinant.recip();
        let u = from_a.dot(across) * scale;
        if !(-SLACK..=1.0 + SLACK).contains(&u) {
            return None;
        }
        let along = from_a.cross(ab);
        let v = self.direction.dot(along) * scale;
        let distance = ac.dot(along) * scale;
        (v >= -SLACK && u + v <= 1.0 + SLACK && (0.0..=self.length).contains(&distance)).then(|| TriangleHit {
            distance,
            weights: Vec3::new(1.0 - u - v, u, v),
            from_front: determinant > 0.0,
        })
    }
}

/// The point of a shape that is nearest to a segment.
#[derive(Clone, Copy, Debug)]
pub struct Approach {
    pub point: Vec3,
    pub distance: f32,
}

pub fn approach_triangle(segment: [Vec3; 2], triangle @ [a, b, c]: [Vec3; 3]) -> Approach {
    let through = Ray::between(segment[0], segment[1]);
    if let Some(hit) = through.hit_triangle(triangle) {
        return Approach { point: through.at(hit.distance), distance: 0.0 };
    }
    let normal = (b - a).cross(c - a).normalize_or_zero();
    let heights = segment.map(|end| normal.dot(end - a));
    let to_face = |end: usize| {
        let ray = Ray::new(segment[end], -normal * heights[end].signum(), f32::MAX);
        ray.hit_triangle(triangle).map(|TriangleHit { distance, .. }| Approach { point: ray.at(distance), distance })
    };
    // A segment that stays on one side comes no nearer than its lower end, if that is over the face.
    if heights[0] * heights[1] > 0.0
        && let Some(approach) = to_face(usize::from(heights[1].abs() < heights[0].abs()))
    {
        return approach;
    }
    let to_edges = [[a, b], [b, c], [c, a]].map(|edge| approach_segment(segment, edge));
    let candidates = to_edges.into_iter().chain((0..2).filter_map(to_face));
    let far_off = Approach { point: a, distance: f32::MAX };
    candidates.fold(far_off, |best, next| if next.distance < best.distance { next } else { best })
}

/// False only if the segment stays beyond `reach` of the triangle. Far cheaper than [`approach_triangle`].
pub fn may_reach_triangle([start, end]: [Vec3; 2], [a, b, c]: [Vec3; 3], reach: f32) -> bool {
    let clearance_squared = |point: Vec3, away: Vec3| {
        away.dot(start - point).min(away.dot(end - point)).max(0.0).powi(2) / away.length_squared()
    };
    let normal = (b - a).cross(c - a);
    let over = clearance_squared(a, normal).max(clearance_squared(a, -normal));
    let is_beyond = |from: Vec3, to: Vec3| over + clearance_squared(from, (to - from).cross(normal)) > reach * reach;
    !(is_beyond(a, b) || is_beyond(b, c) || is_beyond(c, a))
}

pub fn approach_segment([p, p_end]: [Vec3; 2], [q, q_end]: [Vec3; 2]) -> Approach {
    let u = p_end - p;
    let v = q_end - q;
    let nearest_on = |start: Vec3, way: Vec3, point: Vec3| {
        start + way * ((point - start).dot(way) / way.length_squared().max(1e-12)).clamp(0.0, 1.0)
    };
    let across = u.cross(v);
    let along_u = (q - p).cross(v).dot(across) / across.length_squared().max(1e-12);
    let point = nearest_on(q, v, p + u * along_u.clamp(0.0, 1.0));
    Approach { point, distance: point.distance(nearest_on(p, u, point)) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::vec3;

    #[test]
    fn a_segment_is_nearest_to_a_face_an_edge_or_a_corner() {
        let triangle = [Vec3::ZERO, vec3(10.0, 0.0, 0.0), vec3(0.0, 10.0, 0.0)];
        let distance = |a, b| approach_triangle([a, b], triangle).distance;
        assert_eq!(distance(vec3(2.0, 2.0, -1.0), vec3(2.0, 2.0, 1.0)), 0.0);
        assert_eq!(distance(vec3(2.0, 2.0, 3.0), vec3(2.0, 2.0, 9.0)), 3.0);
        assert_eq!(distance(vec3(5.0, -2.0, -9.0), vec3(5.0, -2.0, 9.0)), 2.0);
        assert_eq!(distance(vec3(-3.0, -4.0, 0.0), vec3(-6.0, -8.0, 0.0)), 5.0);
    }

    #[test]
    fn the_cheap_test_rules_out_only_what_is_beyond_reach() {
        let triangle = [Vec3::ZERO, vec3(10.0, 1.0, 0.0), vec3(2.0, 9.0, 3.0)];
        let points = || (0..125u8).map(|i| vec3((i % 5).into(), (i / 5 % 5).into(), (i / 25).into()) * 5.0 - 7.0);
        let segments = points().flat_map(|start| points().map(move |end| [start, end]));
        let ruled_out: Vec<_> = segments.filter(|&segment| !may_reach_triangle(segment, triangle, 4.0)).collect();
        assert!(ruled_out.len() > 1000);
        assert!(ruled_out.iter().all(|&segment| approach_triangle(segment, triangle).distance > 3.999));
    }

    #[test]
    fn box_faces_look_outwards() {
        let corners = Aabb::UNIT.corners();
        let normals = BOX_FACES.map(|[a, b, c, _]| (corners[b] - corners[a]).cross(corners[c] - corners[a]));
        assert_eq!(normals, [-Vec3::X, Vec3::X, -Vec3::Y, Vec3::Y, -Vec3::Z, Vec3::Z]);
    }
}
