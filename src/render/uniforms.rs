//! What every shader knows about the frame.

#[cfg(test)]
mod tests;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::frame::Frame;
use crate::scene::World;

/// The distance at which streaming's fog is complete. It lies beyond any room's far wall.
const HAZE_END: f32 = 900.0;

/// The rows of a picture that a target takes, as fractions from the top.
#[derive(Clone, Copy)]
pub struct Strip {
    pub top: f32,
    pub height: f32,
}

impl Strip {
    pub const WHOLE: Self = Self { top: 0.0, height: 1.0 };
}

/// The uniforms of a frame. The layout must match `Frame` in frame.wgsl, which describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FrameUniforms {
    clip_from_offset: [f32; 16],
    eye: Vec3,
    shading: u32,
    forward: Vec3,
    has_fog: u32,
    pub background: Vec3,
    haze_end: f32,
    overlay_lift: Vec2,
    pixels: Vec2,
    fog_colour: Vec3,
    ambient: f32,
    fog_planes: Vec2,
    fog_range: Vec2,
    first_light: Vec3,
    strip_scale: f32,
    second_light: Vec3,
    strip_shift: f32,
    gain: f32,
    padding: Vec3,
}

const _: () = assert!(size_of::<FrameUniforms>() == 208);

impl FrameUniforms {
    pub fn of(world: &World, frame: &Frame, strip: Strip) -> Self {
        let projection = &frame.visible.projection;
        let has_depth = !projection.is_orthographic;
        let fog = frame.fog;
        let haze = frame.haze;
        let gain = frame.exposure.exp2();
        let [first_light, second_light] = world.look.light.directions;
        Self {
            clip_from_offset: projection.clip_from_offset().to_cols_array(),
            eye: projection.eye,
            shading: frame.shading as u32,
            forward: projection.forward(),
            has_fog: fog.is_some().into(),
            background: Vec3::from(haze.unwrap_or(world.backdrop.colour).map(f32::from)) / 255.0 * gain,
            haze_end: haze.map_or(0.0, |_| if has_depth { HAZE_END } else { f32::MAX }),
            overlay_lift: if has_depth { Vec2::new(1.003, 0.0) } else { Vec2::new(1.0, 2e-5) },
            pixels: projection.pixels.as_vec2(),
            fog_colour: fog.map_or(Vec3::ZERO, |fog| fog.colour * gain),
            ambient: world.look.light.ambient,
            fog_planes: fog.map_or(Vec2::Y, |fog| Vec2::new(fog.near, fog.far)),
            fog_range: fog.map_or(Vec2::Y, |fog| Vec2::new(fog.start, fog.end.max(fog.start + 1e-6))),
            first_light,
            second_light,
            strip_scale: strip.height.recip(),
            strip_shift: (2.0 * strip.top + strip.height - 1.0) / strip.height,
            gain,
            padding: Vec3::ZERO,
        }
    }
}
