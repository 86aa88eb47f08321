//! Projects a decal onto the quads around it.

use glam::{Mat3, Vec2, Vec3};

use super::picture::ParticleQuad;
use crate::formats::oni::flags::QuadFlags;
use crate::play::particles::Pose;
use crate::scene::{Aabb, Plane, Quad};

/// The box through which a decal is projected.
pub struct DecalBox {
    centre: Vec3,
    /// Unit vectors: the two along which the texture's u and v fall, and the wall's normal.
    axes: Mat3,
    /// Half its extent along each axis. A negative one mirrors the texture.
    half_size: Vec3,
    least_cosine: f32,
}

/// Scratch space for cutting triangles to a box.
#[derive(Default)]
pub struct DecalClipper {
    polygon: Vec<Vec3>,
    clipped: Vec<Vec3>,
}

impl DecalBox {
    /// The pose's y is the wall's normal. Returns `None` for a decal that has no area.
    pub fn new(pose: Pose, size: Vec2, wrap_degrees: f32) -> Option<Self> {
        let normal = pose.axes.y_axis;
        let across = normal.cross(pose.axes.z_axis).try_normalize()?;
        (size.is_finite() && size.x != 0.0 && size.y != 0.0).then(|| Self {
            centre: pose.position,
            axes: Mat3::from_cols(across, across.cross(normal), normal),
            half_size: size.extend(size.abs().max_element()),
            // The slack keeps the wall itself, whose neighbours' planes are rounded.
            least_cosine: wrap_degrees.clamp(0.0, 180.0).to_radians().cos() - 1e-3,
        })
    }

    pub fn bounds(&self) -> Aabb {
        let half = self.axes.abs() * self.half_size.abs();
        Aabb { min: self.centre - half, max: self.centre + half }
    }

    /// Whether a quad takes the decal, where it is in the box.
    pub fn covers(&self, quad: &Quad) -> bool {
        let refusing = QuadFlags::NO_DECALS | QuadFlags::NO_OBJECT_COLLISION | QuadFlags::NO_COLLISION;
        quad.is_scenery()
            && !quad.flags.intersects(refusing)
            && quad.plane.normal.dot(self.axes.z_axis) >= self.least_cosine
    }

    /// Its six sides, which face outwards. They are for points that are measured from its centre.
    fn sides(&self) -> impl Iterator<Item = Plane> {
        let side =
            |axis: usize, sign: f32| Plane { normal: self.axes.col(axis) * sign, offset: -self.half_size[axis].abs() };
        (0..3).flat_map(move |axis| [side(axis, 1.0), side(axis, -1.0)])
    }

    fn uv_at(&self, from_centre: Vec3) -> Vec2 {
        0.5 - 0.5 * (self.axes.transpose() * from_centre / self.half_size).truncate()
    }
}

/// The weights of a triangle's corners at a point in its plane.
fn weights_at([a, b, c]: [Vec3; 3], point: Vec3) -> Vec3 {
    let normal = (b - a).cross(c - a);
    let opposite = |from: Vec3, to: Vec3| (to - from).cross(point - from).dot(normal);
    Vec3::new(opposite(b, c), opposite(c, a), opposite(a, b)) / normal.length_squared()
}

impl DecalClipper {
    /// Adds the part of a quad that is in the box, as triangles that are otherwise like `plain`.
    pub fn add_pieces(
        &mut self,
        area: &DecalBox,
        quad: &Quad,
        is_shaded: bool,
        plain: ParticleQuad,
        pieces: &mut Vec<ParticleQuad>,
    ) {
        let [r, g, b, alpha] = plain.colours[0];
        let tint = Vec3::from([r, g, b].map(f32::from));
        for indices in quad.triangle_corners() {
            let triangle = indices.map(|corner| quad.corners[corner] - area.centre);
            let shades = Mat3::from_cols_array_2d(&indices.map(|corner| quad.shades[corner].map(f32::from))) / 255.0;
            let colour_at = |point: Vec3| {
                let shade = if is_shaded { shades * weights_at(triangle, point) } else { Vec3::ONE };
                (tint * shade).round().extend(alpha.into()).to_array().map(|channel| channel as u8)
            };
            let [first, rest @ ..] = self.clip(area, triangle) else { continue };
            for &[second, third] in rest.array_windows() {
                let points = [*first, second, third, third];
                pieces.push(ParticleQuad {
                    corners: points.map(|point| area.centre + point),
                    uvs: points.map(|point| area.uv_at(point)),
                    colours: points.map(colour_at),
                    ..plain
                });
            }
        }
    }

    fn clip(&mut self, area: &DecalBox, triangle: [Vec3; 3]) -> &[Vec3] {
        self.polygon.clear();
        self.polygon.extend(triangle);
        for side in area.sides() {
            self.clipped.clear();
            self.clipped.extend(side.clipped(&self.polygon));
            std::mem::swap(&mut self.polygon, &mut self.clipped);
        }
        &self.polygon
    }
}
