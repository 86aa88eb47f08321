//! Paints an evening sky onto the five faces of the sky cube.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use rayon::prelude::*;

use super::draft::Draft;
use super::paint::{noise, picture, smoothstep};
use super::plan::Sky;
use crate::formats::oni::texels::TexelType;
use crate::formats::oni::texture::TextureFlags;

const SIDE: u32 = 256;
const NAMES: [&str; 5] = ["sky_top", "sky_west", "sky_east", "sky_north", "sky_south"];

pub fn add_sky(draft: &mut Draft, sky: &Sky) {
    let face = |index: usize| {
        picture(SIDE, |at| {
            let Vec2 { x: u, y: v } = at * 2.0 - 1.0;
            let direction =
                [vec3(u, 1.0, -v), vec3(-1.0, -v, -u), vec3(1.0, -v, u), vec3(u, -v, -1.0), vec3(-u, -v, 1.0)][index];
            colour(sky, direction.normalize()).extend(255.0)
        })
    };
    let faces: Vec<_> = (0..NAMES.len()).into_par_iter().map(face).collect();
    for (name, face) in NAMES.into_iter().zip(faces) {
        let texture =
            draft.encode_texture(name, &[face], TexelType::Rgb888, TextureFlags::CLAMP_U | TextureFlags::CLAMP_V);
        draft.sky.push(texture);
    }
}

/// The sky in one direction: a gradient with a glow round the sun, then clouds, the sun's disc and two ridges of hills.
fn colour(sky: &Sky, direction: Vec3) -> Vec3 {
    let height = direction.y;
    let to_sun = direction.dot(sky.sun.normalize()).max(0.0);
    let gradient = sky.horizon.lerp(sky.zenith, smoothstep(-0.1, 0.6, height)).lerp(sky.glow, to_sun.powi(6) * 0.7);

    // The clouds are noise on a plane overhead, so they crowd together towards the horizon.
    let overhead = direction.xz() / (height.max(0.0) + 0.22) * 0.1;
    let cloud = smoothstep(0.5, 0.72, noise(overhead, vec2(9.0, 16.0))) * smoothstep(0.03, 0.2, height);
    let cloud_colour = sky.horizon.lerp(sky.glow, 0.35 + 0.65 * to_sun) * (1.04 - 0.12 * cloud);
    let above = gradient.lerp(cloud_colour, cloud * 0.85) + Vec3::splat(90.0) * smoothstep(0.994, 0.999, to_sun);

    let bearing = direction.x.atan2(direction.z) / std::f32::consts::TAU;
    let ridge = |cells: f32, peak: f32| {
        1.0 - smoothstep(0.0, 0.008, height + 0.03 - peak * noise(vec2(bearing, 0.3), vec2(cells, 1.0)))
    };
    let hills = above
        .lerp(sky.zenith.lerp(sky.horizon, 0.45) * 0.85, ridge(9.0, 0.2))
        .lerp(sky.zenith * 0.5, ridge(14.0, 0.09));
    // The cube has no bottom, so the ground fades to the black that shows there.
    hills * smoothstep(-0.55, 0.0, height)
}
