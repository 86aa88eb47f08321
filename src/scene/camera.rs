//! Where one stands, and how that maps the world onto a picture.

use glam::{Mat3, Mat3A, Mat4, UVec2, Vec2, Vec3, Vec3A, vec4};
use serde::{Deserialize, Serialize};

use super::{Aabb, Plane, Ray};
use crate::support::text::decimal;

/// Lengths that suit a world, in its own units.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Scale {
    pub near: f32,
    pub far: f32,
    /// The camera's speed, in units a second.
    pub speed: f32,
    pub eye_height: f32,
    pub metres_per_unit: Option<f32>,
}

impl Default for Scale {
    fn default() -> Self {
        Self::for_size(100.0)
    }
}

impl Scale {
    /// The scale for a world in unknown units that is about `size` across.
    pub fn for_size(size: f32) -> Self {
        let size = size.max(1.0);
        Self {
            near: size / 1000.0,
            far: size * 100.0,
            speed: size / 4.0,
            eye_height: size / 20.0,
            metres_per_unit: None,
        }
    }

    /// Words the length of a scale bar, such as `50 units (5 m)`.
    pub fn round_length_text(&self, units: f32) -> String {
        let number = decimal(units);
        let noun = if number == "1" { "unit" } else { "units" };
        let metres = self.metres_per_unit.map(|metres| format!(" ({} m)", decimal(units * metres)));
        format!("{number} {noun}{}", metres.unwrap_or_default())
    }

    /// Formats a length, such as `42.5 units (4.25 m)`.
    pub fn length_text(&self, units: f32) -> String {
        let metres = self.metres_per_unit.map(|scale| format!(" ({:.2} m)", units * scale));
        format!("{} units{}", decimal((units * 10.0).round() / 10.0), metres.unwrap_or_default())
    }
}

/// Angles are in degrees. Yaw 0 looks along -z and 90 along -x; positive pitch looks up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    pub position: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    pub roll: f32,
    /// The vertical field of view.
    pub fov: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { position: Vec3::ZERO, yaw: 0.0, pitch: 0.0, roll: 0.0, fov: Self::GAME_FOV }
    }
}

impl Camera {
    /// The shape that framing assumes of a picture, in its heights.
    pub const USUAL_WINDOW: Vec2 = Vec2::new(4.0 / 3.0, 1.0);
    pub const GAME_FOV: f32 = 45.0;

    pub fn looking_along(position: Vec3, direction: Vec3) -> Self {
        let yaw = (-direction.x).atan2(-direction.z).to_degrees();
        let pitch = direction.y.atan2(direction.x.hypot(direction.z)).to_degrees();
        Self { position, yaw, pitch, ..Self::default() }
    }

    /// The camera at the matrix's origin that looks along its -z, with its +y up.
    pub fn at(matrix: glam::Affine3A) -> Self {
        let level = Self::looking_along(matrix.translation.into(), (-matrix.z_axis).into());
        let axes = level.orientation();
        let up = Vec3::from(matrix.y_axis);
        Self { roll: (-up.dot(axes.x_axis)).atan2(up.dot(axes.y_axis)).to_degrees(), ..level }
    }

    /// The camera's rotation. The matrix's columns are right, up and backward.
    pub fn orientation(&self) -> Mat3 {
        let [yaw, pitch, roll] = [self.yaw, self.pitch, self.roll].map(f32::to_radians);
        Mat3::from_rotation_y(yaw) * Mat3::from_rotation_x(pitch) * Mat3::from_rotation_z(roll)
    }

    pub fn forward(&self) -> Vec3 {
        -self.orientation().z_axis
    }

    /// Keeps the camera's angles, and backs off until `bounds` fits a picture of 4:3 or wider.
    pub fn framing(self, bounds: Aabb, near: f32) -> Self {
        let distance = self.distance_to_fit(bounds, Self::USUAL_WINDOW, near);
        Self { position: bounds.centre() - self.forward() * distance, ..self }
    }

    /// The distance from their centre at which `bounds` fit a window, whose size is given in heights of the picture.
    pub fn distance_to_fit(self, bounds: Aabb, window: Vec2, near: f32) -> f32 {
        let slopes = window * (self.fov.to_radians() / 2.0).tan() * 0.9;
        let view_from_world = self.orientation().transpose();
        let needed = bounds.corners().map(|corner| {
            let local = view_from_world * (corner - bounds.centre());
            local.z + (local.truncate().abs() / slopes).max_element().max(4.0 * near)
        });
        needed.into_iter().fold(0.0, f32::max)
    }

    /// X, Y, Z, YAW, PITCH, as `--camera` takes them.
    pub fn to_array(self) -> [f32; 5] {
        [self.position.x, self.position.y, self.position.z, self.yaw, self.pitch]
    }
}

/// View space here has x right, y up and z forward, so that z is the depth. A shift shears it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    pub eye: Vec3,
    pub view_from_world: Mat3A,
    /// Half the picture's width and height: at depth 1, or at any depth if orthographic.
    pub half_extent: Vec2,
    /// Where the picture's centre is at depth 1, to the right and up.
    shift: Vec2,
    pub is_orthographic: bool,
    pub near: f32,
    pub far: f32,
    pub pixels: UVec2,
}

impl Projection {
    pub fn perspective(camera: &Camera, scale: &Scale, pixels: UVec2) -> Self {
        let axes = camera.orientation();
        let half_height = (camera.fov.to_radians() / 2.0).tan();
        Self {
            eye: camera.position,
            view_from_world: Mat3::from_cols(axes.x_axis, axes.y_axis, -axes.z_axis).transpose().into(),
            half_extent: Vec2::new(pixels.x as f32 / pixels.y as f32, 1.0) * half_height,
            shift: Vec2::ZERO,
            is_orthographic: false,
            near: scale.near,
            far: scale.far,
            pixels,
        }
    }

    /// Shows `span` units from top to bottom, and nothing behind the camera's own position.
    pub fn orthographic(camera: &Camera, span: f32, scale: &Scale, pixels: UVec2) -> Self {
        let base = Self::perspective(camera, scale, pixels);
        Self {
            half_extent: base.half_extent / base.half_extent.y * span / 2.0,
            is_orthographic: true,
            near: 0.0,
            ..base
        }
    }

    /// Slides the picture without turning the eye, as a shift lens does.
    pub fn shifted(self, by: Vec2) -> Self {
        let shear = Mat3A::from_cols(Vec3A::X, Vec3A::Y, Vec3A::from((-by, 1.0)));
        Self { view_from_world: shear * self.view_from_world, shift: self.shift + by, ..self }
    }

    pub fn right(&self) -> Vec3 {
        Vec3::from(self.view_from_world.row(0)) + self.forward() * self.shift.x
    }

    pub fn up(&self) -> Vec3 {
        Vec3::from(self.view_from_world.row(1)) + self.forward() * self.shift.y
    }

    /// A plane's normal in view space.
    pub fn normal_to_view(&self, normal: Vec3) -> Vec3A {
        let across = Vec2::new(self.right().dot(normal), self.up().dot(normal));
        Vec3A::from((across, self.forward().dot(normal) + across.dot(self.shift)))
    }

    pub fn forward(&self) -> Vec3 {
        self.view_from_world.row(2).into()
    }

    #[inline]
    pub fn to_view(self, point: Vec3) -> Vec3A {
        self.view_from_world * Vec3A::from(point - self.eye)
    }

    /// The matrix to clip space. It takes points relative to the eye, which keeps precision far from the origin.
    /// Depth runs from 1 at the near plane to 0 at the far one, which suits a float buffer.
    pub fn clip_from_offset(&self) -> Mat4 {
        let near = self.near;
        let far = self.far;
        let scale = self.half_extent.recip();
        let [z, w] = if self.is_orthographic {
            [vec4(0.0, 0.0, -1.0 / (far - near), 0.0), vec4(0.0, 0.0, far / (far - near), 1.0)]
        } else {
            [vec4(0.0, 0.0, -near / (far - near), 1.0), vec4(0.0, 0.0, near * far / (far - near), 0.0)]
        };
        Mat4::from_cols(vec4(scale.x, 0.0, 0.0, 0.0), vec4(0.0, scale.y, 0.0, 0.0), z, w)
            * Mat4::from_mat3a(self.view_from_world)
    }

    /// The ray from the near plane to the far one through a point of the picture, which is given in fractions from the
    /// top left.
    pub fn ray(&self, fraction: Vec2) -> Ray {
        let across = (fraction * 2.0 - 1.0) * self.half_extent + self.shift * Vec2::new(1.0, -1.0);
        let aside = self.right() * across.x - self.up() * across.y;
        let (origin, direction) =
            if self.is_orthographic { (self.eye + aside, self.forward()) } else { (self.eye, self.forward() + aside) };
        Ray::new(origin + direction * self.near, direction, self.far - self.near)
    }

    /// Where a point falls, in fractions from the top left. `None` if it is too near or behind.
    pub fn fraction_of(&self, point: Vec3) -> Option<Vec2> {
        let view = self.to_view(point);
        (view.z >= self.near).then(|| Vec2::new(view.x, -view.y) / self.half_extent_at(view.z) * 0.5 + 0.5)
    }

    /// The part of a line that lies beyond the near plane.
    pub fn part_in_front(&self, ends: [Vec3; 2]) -> Option<[Vec3; 2]> {
        let front = Plane::through(self.eye + self.forward() * (self.near * 1.01 + 1e-3), self.forward());
        let in_front = |end: Vec3| if front.distance(end) > 0.0 { Some(end) } else { front.crossing(ends[0], ends[1]) };
        Some([in_front(ends[0])?, in_front(ends[1])?])
    }

    fn half_extent_at(&self, depth: f32) -> Vec2 {
        if self.is_orthographic { self.half_extent } else { self.half_extent * depth }
    }

    pub fn units_per_pixel_at(&self, point: Vec3) -> f32 {
        2.0 * self.half_extent_at(self.to_view(point).z.max(self.near)).y / self.pixels.y as f32
    }

    /// The direction in which one sees `point`.
    pub fn sight_line(&self, point: Vec3) -> Vec3 {
        if self.is_orthographic { self.forward() } else { point - self.eye }
    }

    /// True if all the view-space points are beyond one side of the frustum, by a margin that covers rounding.
    #[inline]
    pub fn excludes(&self, points: &[Vec3A]) -> bool {
        const MARGIN: f32 = 1.002;
        let (slope, base) =
            if self.is_orthographic { (Vec2::ZERO, self.half_extent) } else { (self.half_extent, Vec2::ZERO) };
        let slope = Vec3A::from((slope * MARGIN, 0.0));
        let high = Vec3A::from((base * MARGIN, self.far * MARGIN));
        let low = Vec3A::from((-base * MARGIN, self.near * 0.5 - 0.01));
        let sides = points.iter().fold(u32::MAX, |sides, point| {
            let reach = slope * point.z;
            sides & (point.cmpgt(high + reach).bitmask() | point.cmplt(low - reach).bitmask() << 3)
        });
        sides != 0
    }

    pub fn includes(&self, points: &[Vec3A]) -> bool {
        points.iter().all(|&point| !self.excludes(&[point]))
    }

    #[inline]
    pub fn view_corners(&self, bounds: Aabb) -> [Vec3A; 8] {
        let size = bounds.size();
        let axes = &self.view_from_world;
        let first = self.to_view(bounds.min);
        let x = axes.x_axis * size.x;
        let y = axes.y_axis * size.y;
        let z = axes.z_axis * size.z;
        [first, first + x, first + y, first + x + y, first + z, first + x + z, first + y + z, first + x + y + z]
    }

    pub fn may_see(&self, bounds: Aabb) -> bool {
        !self.excludes(&self.view_corners(bounds))
    }
}
