//! The corners of sprites and lines, as one camera sees them.

use glam::{Vec2, Vec3};

use crate::formats::oni::particle::{ClassFlags, ParticleClass, SpriteMode};
use crate::play::particles::Pose;
use crate::scene::Projection;

pub struct SpriteShape {
    /// The unit vectors along which the texture's u and v rise, before the rotation.
    pub axes: [Vec3; 2],
    pub degrees: f32,
    pub scales: [f32; 2],
    pub shift: f32,
    pub cut: f32,
}

/// The way that a particle points: its y, or without axes the way that it moves.
fn heading(class: &ParticleClass, pose: Pose) -> Option<Vec3> {
    if class.has(ClassFlags::HAS_AXES) { Some(pose.axes.y_axis) } else { pose.velocity.try_normalize() }
}

/// `None` if the particle lacks what its mode needs.
pub fn axes(class: &ParticleClass, pose: Pose, projection: &Projection) -> Option<[Vec3; 2]> {
    let own = Some(pose.axes).filter(|_| class.has(ClassFlags::HAS_AXES));
    let [right, up] = [projection.right(), projection.up()];
    match class.look.mode {
        SpriteMode::Screen => Some([right, up]),
        SpriteMode::Leaning => {
            let heading = heading(class, pose)?;
            let Vec2 { x, y } = Vec2::new(heading.dot(right), heading.dot(up)).try_normalize()?;
            Some([right * x + up * y, right * y - up * x])
        }
        SpriteMode::Beam => {
            let heading = heading(class, pose)?;
            Some([heading, heading.cross(projection.sight_line(pose.position)).try_normalize()?])
        }
        SpriteMode::Arrow => own.map(|own| [own.y_axis, own.z_axis]),
        SpriteMode::Flat => own.map(|own| [own.x_axis, own.z_axis]),
        SpriteMode::Discus => own.map(|own| [own.y_axis, own.x_axis]),
        SpriteMode::Contrail | SpriteMode::OrientedContrail => None,
    }
}

/// The share of its alpha that a sprite keeps when it is seen at a slant.
pub fn edge_fade(class: &ParticleClass, pose: Pose, projection: &Projection, [least, most]: [f32; 2]) -> f32 {
    let normal = match class.look.mode {
        SpriteMode::Arrow => Some(pose.axes.x_axis),
        SpriteMode::Discus => Some(pose.axes.z_axis),
        _ => heading(class, pose),
    };
    let Some(normal) = normal else { return 1.0 };
    let cosine = -normal.dot(projection.sight_line(pose.position).normalize_or_zero());
    let cosine = if class.has(ClassFlags::ONE_SIDED) { cosine } else { cosine.abs() };
    match if class.look.mode == SpriteMode::Beam { 1.0 - cosine } else { cosine } {
        facing if facing < least => 0.0,
        facing if facing >= most => 1.0,
        facing => (facing - least) / (most - least),
    }
}

impl SpriteShape {
    /// The corners and their texture coordinates. `None` if one is not finite.
    pub fn around(self, position: Vec3) -> Option<([Vec3; 4], [Vec2; 4])> {
        let Self { axes: [a, b], degrees, scales, shift, cut } = self;
        let (sin, cos) = if degrees == 0.0 { (0.0, 1.0) } else { degrees.to_radians().sin_cos() };
        let along = (a * cos - b * sin) * scales[0];
        let across = (a * sin + b * cos) * scales[1];
        let [start, end] = [-1.0, 1.0].map(|side| position + along * (1.0 - cut) * (shift + side));
        let [first, last] = [cut * (1.0 - shift) / 2.0, 1.0 - cut * (1.0 + shift) / 2.0];
        let corners = [start - across, end - across, end + across, start + across];
        let uvs = [[first, 0.0], [last, 0.0], [last, 1.0], [first, 1.0]].map(Vec2::from);
        (corners[0].is_finite() && corners[2].is_finite()).then_some((corners, uvs))
    }
}

/// A line as a quad that is a pixel wide. `None` if it is behind the eye, or has no length in the picture.
pub fn line(projection: &Projection, ends: [Vec3; 2]) -> Option<[Vec3; 4]> {
    let [from, to] = projection.part_in_front(ends)?;
    let run = (projection.fraction_of(to)? - projection.fraction_of(from)?) * projection.pixels.as_vec2();
    // The picture's y points down.
    let Vec2 { x, y } = run.try_normalize()?;
    let side = (projection.right() * y + projection.up() * x) / 2.0;
    let [at_from, at_to] = [from, to].map(|end| side * projection.units_per_pixel_at(end));
    Some([from - at_from, to - at_to, to + at_to, from + at_from])
}
