//! One floor from straight above: textured ground, and walls where a cut at about eye height passes through them.

use std::cmp::Reverse;

use glam::{Vec2, Vec3, Vec3Swizzles};
use image::{Pixel, Rgba, RgbaImage};
use ordered_float::OrderedFloat;

use super::raster::{BACKGROUND, SoftwareRaster};
use crate::analysis::floors::Floor;
use crate::scene::texture::CUTOUT_BELOW;
use crate::scene::{Aabb, Camera, Plane, Quad, QuadId, State, Surface, World};

/// The box that a floor's plan shows. The walls are cut at its top.
pub fn slab(world: &World, floor: Floor) -> Aabb {
    let Aabb { min, max } = world.main_bounds;
    Aabb {
        min: min.with_y(floor.low - world.scale.eye_height),
        max: max.with_y(floor.high + world.scale.eye_height * 0.7),
    }
}

pub fn draw(world: &World, state: &State, region: Aabb, longest_side: f32, border: f32) -> SoftwareRaster {
    let down = Camera { pitch: -90.0, ..Camera::default() }.orientation();
    let mut sheet = SoftwareRaster::fitting(region, down, longest_side, border);
    let mut quads = Vec::new();
    world.derived.index.near(region, |item| {
        let quad = &world.quads[item as usize];
        let is_shown = quad.is_scenery() && !quad.is(Surface::BURIED) && !world[quad.texture].is_additive;
        quads.extend(
            (is_shown && quad.bounds().overlaps(region) && !state.hidden.contains(item as usize))
                .then_some(QuadId(item)),
        );
    });
    // Of quads in one plane the last one shows, so a rug stays on its floor.
    quads.sort_by_cached_key(|&id| (Reverse(OrderedFloat(world[id].area_vector().length())), id));

    let [top, bottom] = [Plane::through(region.max, Vec3::Y), Plane::through(region.min, Vec3::NEG_Y)];
    let repainted = quads.iter().map(|&id| state.quad(world, id));
    for quad in repainted.filter(|quad| quad.is_two_sided() || quad.area_vector().y > 0.0) {
        for &corners in quad.triangle_corners() {
            let paint = TriangleColours::of(world, &quad, corners, &sheet);
            let polygon = bottom.clip_polygon(&top.clip_polygon(&corners.map(|corner| quad.corners[corner])));
            sheet.fill(&polygon, |point| paint.at(point.xy()));
        }
    }
    for ends in quads.iter().filter_map(|&id| world[id].section(region.max.y)) {
        sheet.stroke(ends);
    }
    sheet
}

/// Lifts the shadows of a dark plan until its ground can be read. White stays white, and each colour keeps its hue.
pub fn brighten(picture: &mut RgbaImage) {
    /// The value, out of 255, that the median pixel's brightest channel should reach.
    const READABLE: f32 = 105.0;
    const STRONGEST_CURVE: f32 = 0.25;
    let brightness = |&Rgba([r, g, b, _]): &Rgba<u8>| r.max(g).max(b).max(1);
    let mut ground: Vec<u8> = picture.pixels().filter(|&&pixel| pixel != BACKGROUND).map(brightness).collect();
    ground.sort_unstable();
    let Some(middle) = ground.get(ground.len() / 2).copied().map(f32::from).filter(|&middle| middle < READABLE) else {
        return;
    };
    let curve = (READABLE / 255.0).log(middle / 255.0).max(STRONGEST_CURVE);
    let gains: [f32; 256] = std::array::from_fn(|level| (level as f32 / 255.0).powf(curve - 1.0));
    for pixel in picture.pixels_mut().filter(|pixel| **pixel != BACKGROUND) {
        let gain = gains[usize::from(brightness(pixel))];
        pixel.apply_without_alpha(|channel| (f32::from(channel.max(1)) * gain) as u8);
    }
}

/// The colours of one triangle.
struct TriangleColours<'a> {
    pixels: [Vec2; 3],
    uvs: [Vec2; 3],
    shades: [Vec3; 3],
    /// The mip level whose texels are about a pixel wide.
    image: &'a RgbaImage,
    has_holes: bool,
}

impl<'a> TriangleColours<'a> {
    fn of(world: &'a World, quad: &Quad, corners: [usize; 3], sheet: &SoftwareRaster) -> Self {
        let pixels = corners.map(|corner| sheet.pixel_of(quad.corners[corner]));
        let uvs = corners.map(|corner| quad.uvs[corner]);
        let texture = &world[quad.texture];
        let area = |[a, b, c]: [Vec2; 3]| (b - a).perp_dot(c - a).abs();
        let levels = &world[texture.frames[0]].levels;
        let texels_a_pixel = area(uvs) * (levels[0].width() * levels[0].height()) as f32 / area(pixels);
        // Baked light is dim seen from above, and a map should be easy to read.
        let brightened =
            |corner: usize| Vec3::from(quad.shades[corner].map(|channel| (f32::from(channel) / 255.0).powf(0.6)));
        Self {
            pixels,
            uvs,
            shades: corners.map(brightened),
            image: &levels[((texels_a_pixel.log2() / 2.0).ceil() as usize).min(levels.len() - 1)],
            has_holes: texture.is_cutout,
        }
    }

    fn at(&self, pixel: Vec2) -> Option<Rgba<u8>> {
        let [a, b, c] = self.pixels.map(|corner| corner - pixel);
        let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let weights = areas / areas.element_sum();
        let uv = self.uvs[0] * weights.x + self.uvs[1] * weights.y + self.uvs[2] * weights.z;
        let size = glam::UVec2::from(self.image.dimensions());
        let Rgba([r, g, b, alpha]) = self.image[(uv.fract_gl() * size.as_vec2()).as_uvec2().min(size - 1).into()];
        let colour = Vec3::from([r, g, b].map(f32::from))
            * (glam::Mat3::from_cols(self.shades[0], self.shades[1], self.shades[2]) * weights);
        (!self.has_holes || alpha >= CUTOUT_BELOW)
            .then(|| Rgba(colour.extend(255.0).to_array().map(|channel| channel as u8)))
    }
}
