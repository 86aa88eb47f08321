//! How near segments come to a triangle. Four are tested at once, since a body is four spheres.

use std::ops::{Add, Mul, Sub};

use glam::{BVec4A, Vec3, Vec4};

use super::{Plane, Ray};

/// Four points or vectors, one in each lane.
#[derive(Clone, Copy, Debug)]
pub struct Points {
    pub x: Vec4,
    pub y: Vec4,
    pub z: Vec4,
}

impl From<Vec3> for Points {
    #[inline]
    fn from(point: Vec3) -> Self {
        Self { x: Vec4::splat(point.x), y: Vec4::splat(point.y), z: Vec4::splat(point.z) }
    }
}

impl<T: Into<Self>> Add<T> for Points {
    type Output = Self;
    #[inline]
    fn add(self, other: T) -> Self {
        let other = other.into();
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<T: Into<Self>> Sub<T> for Points {
    type Output = Self;
    #[inline]
    fn sub(self, other: T) -> Self {
        let other = other.into();
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl Mul<Vec4> for Points {
    type Output = Self;
    #[inline]
    fn mul(self, factors: Vec4) -> Self {
        Self { x: self.x * factors, y: self.y * factors, z: self.z * factors }
    }
}

impl Points {
    #[inline]
    pub fn lane(self, lane: usize) -> Vec3 {
        Vec3::new(self.x[lane], self.y[lane], self.z[lane])
    }

    #[inline]
    pub fn dot(self, other: impl Into<Self>) -> Vec4 {
        let other = other.into();
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// [`Plane::distance`] for each point.
    #[inline]
    pub fn over(self, plane: Plane) -> Vec4 {
        self.dot(plane.normal) + plane.offset
    }

    #[inline]
    fn cross(self, other: impl Into<Self>) -> Self {
        let Self { x, y, z } = other.into();
        Self { x: self.y * z - y * self.z, y: self.z * x - z * self.x, z: self.x * y - x * self.y }
    }

    #[inline]
    fn select(mask: BVec4A, chosen: Self, other: Self) -> Self {
        let select = |chosen, other| Vec4::select(mask, chosen, other);
        Self { x: select(chosen.x, other.x), y: select(chosen.y, other.y), z: select(chosen.z, other.z) }
    }
}

/// For each of four segments, the nearest point of a shape.
#[derive(Clone, Copy, Debug)]
pub struct Approaches {
    pub point: Points,
    pub distance: Vec4,
}

impl Approaches {
    pub const NONE: Self =
        Self { point: Points { x: Vec4::ZERO, y: Vec4::ZERO, z: Vec4::ZERO }, distance: Vec4::splat(f32::MAX) };

    #[inline]
    fn select(mask: BVec4A, chosen: Self, other: Self) -> Self {
        Self {
            point: Points::select(mask, chosen.point, other.point),
            distance: Vec4::select(mask, chosen.distance, other.distance),
        }
    }

    /// Takes the other's point in those of `lanes` where it is nearer.
    #[inline]
    pub fn or_nearer(self, lanes: BVec4A, other: Self) -> Self {
        Self::select(lanes & other.distance.cmplt(self.distance), other, self)
    }
}

/// Which of four segments are worth an approach to a triangle, and which parts of it.
#[derive(Clone, Copy)]
pub struct PartsInReach {
    pub lanes: BVec4A,
    face: bool,
    edges: [bool; 3],
}

impl PartsInReach {
    pub const ALL: Self = Self { lanes: BVec4A::TRUE, face: true, edges: [true; 3] };
}

#[derive(Clone, Copy)]
pub struct Segments {
    pub start: Points,
    pub end: Points,
}

impl Segments {
    fn all([start, end]: [Vec3; 2]) -> Self {
        Self { start: start.into(), end: end.into() }
    }

    /// The answers are right for the lanes and the parts that `parts` names.
    pub fn approach_triangle(&self, triangle @ [a, b, c]: [Vec3; 3], parts: PartsInReach) -> Approaches {
        let to_edges = || {
            let mut nearest = Approaches::NONE;
            for (edge, is_in_reach) in [[a, b], [b, c], [c, a]].into_iter().zip(parts.edges) {
                if is_in_reach {
                    nearest = nearest.or_nearer(BVec4A::TRUE, self.approach_segment(edge));
                }
            }
            nearest
        };
        if !parts.face {
            return to_edges();
        }
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let heights = [(self.start - a).dot(normal), (self.end - a).dot(normal)];
        let to_face = |from: Points, height: Vec4| {
            hit_triangle(from, Points::from(-normal) * height.signum(), f32::MAX, triangle)
        };
        let [(start_is_over, from_start), (end_is_over, from_end)] =
            [to_face(self.start, heights[0]), to_face(self.end, heights[1])];

        // A segment that stays on one side comes no nearer than its lower end, if that is over the face.
        let end_is_lower = heights[1].abs().cmplt(heights[0].abs());
        let lower_is_over = (end_is_lower & end_is_over) | (!end_is_lower & start_is_over);
        let is_settled = (heights[0] * heights[1]).cmpgt(Vec4::ZERO) & lower_is_over;
        let mut nearest = Approaches::select(end_is_lower, from_end, from_start);
        if (parts.lanes & !is_settled).any() {
            let best = to_edges().or_nearer(start_is_over, from_start).or_nearer(end_is_over, from_end);
            nearest = Approaches::select(is_settled, nearest, best);
        }
        // No segment whose ends are well clear of the plane on one side goes through it.
        if !(parts.lanes & (heights[0] * heights[1]).cmplt(Vec4::ONE)).any() {
            return nearest;
        }
        let (goes_through, through) = hit_triangle(self.start, self.end - self.start, 1.0, triangle);
        Approaches::select(goes_through, Approaches { distance: Vec4::ZERO, ..through }, nearest)
    }

    #[inline]
    fn approach_segment(&self, [start, end]: [Vec3; 2]) -> Approaches {
        let share =
            |part: Vec4, whole: Points| (part / whole.dot(whole).max(Vec4::splat(1e-12))).clamp(Vec4::ZERO, Vec4::ONE);
        let nearest_on = |start: Points, way: Points, point: Points| start + way * share((point - start).dot(way), way);
        let own_way = self.end - self.start;
        let way = Points::from(end - start);
        let start = Points::from(start);
        let across = own_way.cross(way);
        let along_own = share((start - self.start).cross(way).dot(across), across);
        let point = nearest_on(start, way, self.start + own_way * along_own);
        let gap = point - nearest_on(self.start, own_way, point);
        Approaches { point, distance: gap.dot(gap).sqrt() }
    }
}

/// A triangle as planes, which tell roughly how near a segment comes, and far sooner than an approach does.
#[derive(Clone, Copy)]
pub struct TrianglePlanes {
    face: Plane,
    /// They stand on the edges, and face outwards. Those of a triangle without area are not numbers.
    sides: [Plane; 3],
}

impl TrianglePlanes {
    /// This is well over what rounding does to a distance, anywhere in a level.
    const MARGIN: f32 = 0.005;

    pub fn of([a, b, c]: [Vec3; 3]) -> Self {
        let unit = |way: Vec3| way / way.length();
        let normal = unit((b - a).cross(c - a));
        let side = |from: Vec3, to: Vec3| Plane::through(from, unit((to - from).cross(normal)));
        Self { face: Plane::through(a, normal), sides: [side(a, b), side(b, c), side(c, a)] }
    }

    /// What the segments in `lanes` may come within `reach` of.
    #[inline]
    pub fn parts_in_reach(&self, Segments { start, end }: &Segments, lanes: BVec4A, reach: f32) -> PartsInReach {
        /// A ray may hit a large triangle from a little outside it.
        const BESIDE_THE_FACE: f32 = 0.1;
        // Each pair says how far the whole segment is in front of a plane, and how far behind it.
        let gaps = |plane: Plane| {
            let [from, to] = [start.over(plane), end.over(plane)];
            [from.min(to), -from.max(to)]
        };
        let squared = |[front, behind]: [Vec4; 2]| {
            let gap = front.max(behind).max(Vec4::ZERO);
            gap * gap
        };
        let spare = Vec4::splat((reach + Self::MARGIN).powi(2)) - squared(gaps(self.face));
        let [a, b, c] = [gaps(self.sides[0]), gaps(self.sides[1]), gaps(self.sides[2])];
        let outside = a[0].max(b[0]).max(c[0]).max(Vec4::ZERO);
        let lanes = lanes & !(outside * outside).cmpgt(spare);
        let is_in_reach = |gaps: [Vec4; 2]| (lanes & !squared(gaps).cmpgt(spare)).any();
        let face = (lanes & !outside.cmpgt(Vec4::splat(BESIDE_THE_FACE))).any();
        PartsInReach { lanes, face, edges: [is_in_reach(a), is_in_reach(b), is_in_reach(c)] }
    }

    /// True in a lane only if that point is over the face, and within `reach` of it.
    #[inline]
    pub fn is_surely_reached(&self, points: Points, reach: f32) -> BVec4A {
        let is_inside = |side: Plane| points.over(side).cmplt(Vec4::splat(-Self::MARGIN));
        let [a, b, c] = self.sides;
        is_inside(a)
            & is_inside(b)
            & is_inside(c)
            & points.over(self.face).abs().cmplt(Vec4::splat(reach - Self::MARGIN))
    }
}

/// [`Ray::hit_triangle`] for four rays. Returns which of them hit, and where.
#[inline]
fn hit_triangle(origin: Points, direction: Points, length: f32, [a, b, c]: [Vec3; 3]) -> (BVec4A, Approaches) {
    let [ab, ac] = [b - a, c - a];
    let from_a = origin - a;
    let across = direction.cross(ac);
    let scale = across.dot(ab).recip();
    let along = from_a.cross(ab);
    let u = from_a.dot(across) * scale;
    let v = direction.dot(along) * scale;
    let distance = along.dot(ac) * scale;
    let [least, most] = [Vec4::splat(-Ray::SLACK), Vec4::splat(1.0 + Ray::SLACK)];
    let is_within = u.cmpge(least) & u.cmple(most) & v.cmpge(least) & (u + v).cmple(most);
    let hits = is_within & distance.cmpge(Vec4::ZERO) & distance.cmple(Vec4::splat(length));
    (hits, Approaches { point: origin + direction * distance, distance })
}

pub fn distance_to_triangle(segment: [Vec3; 2], triangle: [Vec3; 3]) -> f32 {
    Segments::all(segment).approach_triangle(triangle, PartsInReach::ALL).distance.x
}

pub fn distance_to_segment(segment: [Vec3; 2], other: [Vec3; 2]) -> f32 {
    Segments::all(segment).approach_segment(other).distance.x
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn a_segment_is_nearest_to_a_face_an_edge_or_a_corner() {
        let triangle = [Vec3::ZERO, vec3(10.0, 0.0, 0.0), vec3(0.0, 10.0, 0.0)];
        let distance = |a, b| distance_to_triangle([a, b], triangle);
        assert_eq!(distance(vec3(2.0, 2.0, -1.0), vec3(2.0, 2.0, 1.0)), 0.0);
        assert_eq!(distance(vec3(2.0, 2.0, 3.0), vec3(2.0, 2.0, 9.0)), 3.0);
        assert_eq!(distance(vec3(5.0, -2.0, -9.0), vec3(5.0, -2.0, 9.0)), 2.0);
        assert_eq!(distance(vec3(-3.0, -4.0, 0.0), vec3(-6.0, -8.0, 0.0)), 5.0);
    }

    #[test]
    fn the_cheap_tests_agree_with_the_exact_one_wherever_they_are_sure() {
        for offset in [Vec3::ZERO, vec3(3900.3, -2100.7, 4000.1)] {
            let triangle = [Vec3::ZERO, vec3(10.0, 1.0, 0.0), vec3(2.0, 9.0, 3.0)].map(|corner| corner + offset);
            let triangle_planes = TrianglePlanes::of(triangle);
            let point = |i: u8| vec3((i % 5).into(), (i / 5 % 5).into(), (i / 25).into()) * 5.0 - 7.0 + offset;
            let mut sure = [0, 0];
            for segment in (0..125).flat_map(|start| (0..125).map(move |end| [point(start), point(end)])) {
                let is_near = distance_to_triangle(segment, triangle) <= 4.0;
                let segments = Segments::all(segment);
                let parts = triangle_planes.parts_in_reach(&segments, BVec4A::TRUE, 4.0);
                if is_near {
                    let [some, all] =
                        [parts, PartsInReach::ALL].map(|parts| segments.approach_triangle(triangle, parts));
                    assert!(parts.lanes.all() && some.point.lane(0) == all.point.lane(0), "{segment:?}");
                }
                sure[0] += usize::from(!parts.lanes.any());
                if triangle_planes.is_surely_reached(segment[1].into(), 4.0).any() {
                    assert!(is_near, "{segment:?}");
                    sure[1] += 1;
                }
            }
            assert!(sure[0] > 1000 && sure[1] > 100, "{sure:?}");
        }
    }

    #[test]
    fn no_lane_depends_on_the_others() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut point = || Vec3::from_array([(); 3].map(|()| random.f32() * 20.0));
        for _ in 0..2000 {
            let triangle = [(); 3].map(|()| point());
            let ends = [(); 2].map(|()| [(); 4].map(|()| point()));
            let [start, end] = ends.map(|points| {
                let [x, y, z] = [0, 1, 2].map(|axis| Vec4::from_array(points.map(|point| point[axis])));
                Points { x, y, z }
            });
            let together = Segments { start, end }.approach_triangle(triangle, PartsInReach::ALL).distance;
            let alone = [0, 1, 2, 3].map(|lane| distance_to_triangle([ends[0][lane], ends[1][lane]], triangle));
            assert_eq!(together.to_array(), alone);
        }
    }
}
