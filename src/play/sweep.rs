//! Which quads a body's four spheres touch in one tick's move.

use glam::{BVec4A, Vec3, Vec4, vec3};

use super::nearby::{Bounds, Solid};
use super::surroundings::{HEIGHT, RADIUS};
use super::walker::Terrain;
use crate::scene::approach::{Approaches, Points, Segments, TrianglePlanes};
use crate::scene::{Aabb, QuadId, Surface};

const SPHERES: usize = 4;
/// The distance at which a quad touches the body. With the whole radius, the top of a wall that is flush with the floor
/// would stop the body.
const TOUCH_DISTANCE: f32 = RADIUS - 0.01;

/// A quad that the body would run into.
#[derive(Clone, Copy)]
pub struct Contact {
    pub quad: QuadId,
    /// The quad's normal. For a two-sided quad, it is turned towards the body.
    pub normal: Vec3,
    pub point: Vec3,
}

/// One tick's move of a body.
#[derive(Clone, Copy)]
pub struct BodyMove {
    pub feet: Vec3,
    pub motion: Vec3,
    pub height: f32,
    pub breaks_glass: bool,
}

#[inline]
pub fn body_at(feet: Vec3) -> Aabb {
    Aabb { min: feet - vec3(RADIUS, 0.0, RADIUS), max: feet + vec3(RADIUS, HEIGHT, RADIUS) }
}

/// The centres of a body's spheres, from the lowest up.
#[inline]
pub fn spheres(feet: Vec3, height: f32) -> Points {
    let spacing = (height - 2.0 * RADIUS) / (SPHERES - 1) as f32;
    Points { y: Vec4::new(0.0, 1.0, 2.0, 3.0) * spacing + RADIUS + feet.y, ..feet.into() }
}

pub struct Sweep<'a> {
    terrain: Terrain<'a>,
    step: BodyMove,
    ways: Segments,
    bounds: Bounds,
}

/// A quad that the move goes against, and that some spheres may touch.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub solid: &'a Solid,
    planes: &'a [TrianglePlanes; 2],
    /// The normal of the side that opposes the move.
    pub normal: Vec3,
    spheres: BVec4A,
}

impl<'a> Sweep<'a> {
    #[inline]
    pub fn new(terrain: Terrain<'a>, step: BodyMove) -> Self {
        let start = spheres(step.feet, step.height);
        let bounds = body_at(step.feet).union(body_at(step.feet + step.motion)).into();
        Self { terrain, step, ways: Segments { start, end: start + step.motion }, bounds }
    }

    /// Judges a quad by its plane and its box.
    #[inline]
    pub fn candidate<'b>(&self, (solid, planes): (&'b Solid, &'b [TrianglePlanes; 2])) -> Option<Candidate<'b>> {
        let is_two_sided = solid.surface.contains(Surface::TWO_SIDED);
        let against = solid.plane.normal.dot(self.step.motion);
        let gives_way = self.step.breaks_glass & solid.surface.contains(Surface::BREAKABLE);
        if !solid.opposes(self.step.motion) | gives_way | !solid.bounds.overlaps(&self.bounds) {
            return None;
        }
        let plane = if against < 0.0 { solid.plane } else { solid.plane.flipped() };
        let from = self.ways.start.over(plane);
        // A one-sided quad opposes a move against its normal, from whichever side of its plane it is touched.
        let is_on_that_side = match [is_two_sided, against < 0.0] {
            [false, _] => from.cmpge(Vec4::splat(-RADIUS)),
            [true, true] => from.cmpge(Vec4::ZERO),
            [true, false] => from.cmpgt(Vec4::ZERO),
        };
        let spheres = is_on_that_side
            & self.ways.end.over(plane).cmple(Vec4::splat(RADIUS))
            & self.gaps_squared(&solid.bounds).cmple(Vec4::splat(RADIUS * RADIUS));
        spheres.any().then_some(Candidate { solid, planes, normal: plane.normal, spheres })
    }

    /// How far the box around each sphere's way is from another box.
    #[inline]
    fn gaps_squared(&self, bounds: &Bounds) -> Vec4 {
        let Segments { start, end } = self.ways;
        let gap = |start: Vec4, end: Vec4, axis: usize| {
            (bounds.min[axis] - start.max(end)).max(start.min(end) - bounds.max[axis]).max(Vec4::ZERO)
        };
        let gaps = Points { x: gap(start.x, end.x, 0), y: gap(start.y, end.y, 1), z: gap(start.z, end.z, 2) };
        gaps.dot(gaps)
    }

    /// The spheres that end over the quad's face, and well within touch of it. That is quick to tell.
    #[inline]
    fn surely_touching(&self, &Candidate { planes: [first, second], spheres, .. }: &Candidate) -> BVec4A {
        let end = self.ways.end;
        spheres & (first.is_surely_reached(end, TOUCH_DISTANCE) | second.is_surely_reached(end, TOUCH_DISTANCE))
    }

    /// True only if one of the two lowest spheres touches the quad. The nearest contact is then below the head.
    #[inline]
    pub fn is_surely_met_by_legs(&self, candidate: &Candidate) -> bool {
        (self.surely_touching(candidate) & BVec4A::new(true, true, false, false)).any()
    }

    /// Whether any sphere touches the quad.
    pub fn is_touched(&self, candidate: &Candidate) -> bool {
        self.surely_touching(candidate).any() || self.touches(candidate).0.any()
    }

    /// All the spheres that touch the quad, and where.
    fn touches(&self, candidate: &Candidate) -> (BVec4A, Points) {
        let mut nearest = Approaches::NONE;
        for (triangle, triangle_planes) in self.terrain.quad(candidate.solid.id).triangles().zip(candidate.planes) {
            let parts = triangle_planes.parts_in_reach(&self.ways, candidate.spheres, TOUCH_DISTANCE);
            if parts.lanes.any() {
                nearest = nearest.or_nearer(parts.lanes, self.ways.approach_triangle(triangle, parts));
            }
        }
        (nearest.distance.cmple(Vec4::splat(TOUCH_DISTANCE)), nearest.point)
    }

    pub fn contacts(&self, candidate: Candidate) -> impl Iterator<Item = Contact> + use<> {
        let (spheres, points) = self.touches(&candidate);
        let contact = Contact { quad: candidate.solid.id, normal: candidate.normal, point: Vec3::ZERO };
        (0..SPHERES)
            .filter(move |&sphere| spheres.test(sphere))
            .map(move |sphere| Contact { point: points.lane(sphere), ..contact })
    }
}
