//! Eight rays from one eye, side by side in vector registers.
//!
//! Each lane rounds exactly as a single ray does, since the same operations come in the same order. Everything is
//! inlined, so that it is compiled for the instructions that were chosen at run time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8, u32x8};
use glam::Vec3;

use super::grid::{Fan, LANES};
use crate::formats::oni::octree::OctreeLink;
use crate::scene::Ray;

/// A vector for each lane.
#[derive(Clone, Copy)]
pub struct Vectors<S: Simd>(pub [f32x8<S>; 3]);

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn dot(self, other: Vec3) -> f32x8<S> {
        let [x, y, z] = self.0;
        x * other.x + y * other.y + z * other.z
    }

    #[inline(always)]
    fn cross(self, other: Vec3) -> Self {
        let [x, y, z] = self.0;
        Self([y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x])
    }
}

/// The part of a triangle's test that is the same for all rays from one eye.
pub struct SeenTriangle {
    ab: Vec3,
    ac: Vec3,
    from_a: Vec3,
    along: Vec3,
}

impl SeenTriangle {
    #[inline(always)]
    pub fn new([a, b, c]: [Vec3; 3], eye: Vec3) -> Self {
        Self { ab: b - a, ac: c - a, from_a: eye - a, along: (eye - a).cross(b - a) }
    }
}

/// Where the lanes leave a leaf.
#[derive(Clone, Copy)]
pub struct Exits<S: Simd> {
    pub distance: f32x8<S>,
    /// Whether the face lies across x, and if not, whether across y.
    pub is_across: [mask32x8<S>; 2],
}

#[derive(Clone, Copy)]
pub struct RayLanes<S: Simd> {
    pub direction: Vectors<S>,
    inverse: Vectors<S>,
    /// The link to the leaf that each ray enters next. A ray that has ended has [`OctreeLink::OUTSIDE`].
    pub link: u32x8<S>,
    /// The distance at which it enters there.
    pub entry: f32x8<S>,
}

impl<S: Simd> RayLanes<S> {
    #[inline(always)]
    pub fn new(simd: S, fan: &Fan, across_x: &[f32; LANES], across_y: &[f32; LANES], home: OctreeLink) -> Self {
        let x = f32x8::load_array_ref(simd, across_x);
        let y = f32x8::load_array_ref(simd, across_y);
        let mut direction = [x; 3];
        let mut inverse = [x; 3];
        for axis in 0..3 {
            direction[axis] = x * fan.right[axis] + fan.forward[axis] - y * fan.up[axis];
            inverse[axis] = (f32x8::splat(simd, 1.0) / direction[axis]).max(-Ray::STEEPEST).min(Ray::STEEPEST);
        }
        let link = u32x8::splat(simd, home.0);
        Self { direction: Vectors(direction), inverse: Vectors(inverse), link, entry: f32x8::splat(simd, 0.0) }
    }

    /// `low` and `high` are a leaf's corners, as offsets from the eye.
    #[inline(always)]
    pub fn exits(&self, low: Vec3, high: Vec3) -> Exits<S> {
        let [x, y, z] = self.inverse.0;
        let x = (x * low.x).max(x * high.x);
        let y = (y * low.y).max(y * high.y);
        let z = (z * low.z).max(z * high.z);
        let distance = x.min(y).min(z);
        Exits { distance, is_across: [x.simd_le(distance), y.simd_le(distance)] }
    }

    /// Chooses for each lane the neighbour beyond its exit.
    #[inline(always)]
    pub fn neighbours(&self, simd: S, exits: Exits<S>, links: &[OctreeLink; 6]) -> u32x8<S> {
        let mut across = [self.link; 3];
        for axis in 0..3 {
            let is_rising = self.inverse.0[axis].simd_ge(0.0);
            across[axis] =
                is_rising.select(u32x8::splat(simd, links[2 * axis + 1].0), u32x8::splat(simd, links[2 * axis].0));
        }
        exits.is_across[0].select(across[0], exits.is_across[1].select(across[1], across[2]))
    }

    /// Where each lane crosses its exit's face, in shares of the face's two sides.
    #[inline(always)]
    pub fn places_on_face(&self, exits: Exits<S>, eye: Vec3, corner: Vec3, size: f32) -> [f32x8<S>; 2] {
        let mut within = self.direction.0;
        for axis in 0..3 {
            // A leaf's size is a power of two, so this is exactly the quotient.
            within[axis] = (within[axis] * exits.distance + eye[axis] - corner[axis]) * size.recip();
        }
        let [x, y, z] = within;
        let [is_across_x, is_across_y] = exits.is_across;
        [is_across_x.select(y, x), (is_across_x | is_across_y).select(z, y)]
    }

    /// The lanes for which [`Ray::hit_triangle`] finds a hit.
    #[inline(always)]
    pub fn hit(&self, simd: S, triangle: &SeenTriangle, far: f32) -> mask32x8<S> {
        let across = self.direction.cross(triangle.ac);
        let scale = f32x8::splat(simd, 1.0) / across.dot(triangle.ab);
        let u = across.dot(triangle.from_a) * scale;
        let v = self.direction.dot(triangle.along) * scale;
        let distance = scale * triangle.ac.dot(triangle.along);
        let is_within = u.simd_ge(-Ray::SLACK) & u.simd_le(1.0 + Ray::SLACK) & v.simd_ge(-Ray::SLACK);
        is_within & (u + v).simd_le(1.0 + Ray::SLACK) & distance.simd_ge(0.0) & distance.simd_le(far)
    }
}
