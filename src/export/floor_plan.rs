//! One floor from straight above: textured ground, and walls where a cut at about eye height passes through them.

use std::cmp::Reverse;

use glam::{Vec2, Vec3, Vec3Swizzles};
use image::{Pixel, Rgba, RgbaImage};
use ordered_float::OrderedFloat;

use super::raster::{BACKGROUND, SoftwareRaster};
use crate::analysis::floors::Floor;
use crate::play::collision::LEAST_SLOPE;
use crate::scene::texture::CUTOUT_BELOW;
use crate::scene::{Aabb, Camera, Plane, Quad, QuadId, Ray, State, Surface, ThingKind, World};
use crate::support::order::Order;

/// The box that a floor's plan shows. The walls are cut at its top.
pub fn slab(world: &World, floor: Floor) -> Aabb {
    let Aabb { min, max } = world.main_bounds;
    Aabb {
        min: min.with_y(floor.low - world.scale.eye_height),
        max: max.with_y(floor.high + world.scale.eye_height * 0.7),
    }
}

/// What a quad is to someone who walks into it, and so which line a plan draws for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Barrier {
    Wall,
    Door,
    /// A fence, a pane or a piece of furniture.
    Slight,
}

impl Barrier {
    pub const ALL: [Self; 3] = [Self::Wall, Self::Door, Self::Slight];

    /// `None` for what gets no line: a plant, or anything else that one walks through.
    pub fn of(world: &World, id: QuadId) -> Option<Self> {
        let quad = &world[id];
        let is_passed = world.has_collision() && !quad.is(Surface::BLOCKS_BODIES);
        if !is_shown(world, quad) || is_passed {
            None
        } else if world.owner_of(id).is_some_and(|owner| world[owner].kind == ThingKind::Door) {
            Some(Self::Door)
        } else if !quad.occludes() {
            let is_leaf = quad.is(Surface::HOLES) && quad.plane.normal.y.abs() > LEAST_SLOPE;
            (!is_leaf && !is_foliage(world, quad)).then_some(Self::Slight)
        } else {
            Some(if quad.object.is_some() { Self::Slight } else { Self::Wall })
        }
    }
}

/// Tells a plant's see-through quads from a fence's or a grating's: they pass through one another.
pub fn is_foliage(world: &World, quad: &Quad) -> bool {
    let crosses =
        |other: &Quad| other.texture == quad.texture && other.plane.normal.dot(quad.plane.normal).abs() < 0.95;
    let is_crossed = |[from, to]: [Vec3; 2]| {
        world.first_hit(&Ray::between(from.lerp(to, 0.2), from.lerp(to, 0.8)), |_, other| crosses(other)).is_some()
    };
    quad.is_drawn() && !quad.occludes() && quad.section(quad.centre().y).is_some_and(is_crossed)
}

fn is_shown(world: &World, quad: &Quad) -> bool {
    quad.is_scenery() && !quad.is(Surface::BURIED) && !world[quad.texture].is_additive
}

pub fn draw(world: &World, state: &State, region: Aabb, longest_side: f32, border: f32) -> SoftwareRaster {
    let mut sheet = looking_down(region, longest_side, border);
    paint(&mut sheet, world, state, region, |_| true);
    for id in quads_in(world, state, region) {
        if let Some(ends) = world[id].section(region.max.y).filter(|_| Barrier::of(world, id).is_some()) {
            sheet.stroke(ends);
        }
    }
    sheet
}

pub fn looking_down(region: Aabb, longest_side: f32, border: f32) -> SoftwareRaster {
    SoftwareRaster::fitting(region, Camera { pitch: -90.0, ..Camera::default() }.orientation(), longest_side, border)
}

fn quads_in(world: &World, state: &State, region: Aabb) -> Vec<QuadId> {
    let mut quads = Vec::new();
    world.derived.index.near(region, |item| quads.push(QuadId(item)));
    quads.retain(|&id| {
        is_shown(world, &world[id]) && world[id].bounds().overlaps(region) && !state.hidden.contains(id.index())
    });
    quads
}

/// Paints the upper sides of the quads in a region. `shows` takes a point of the sheet's space, and may cut it away.
pub fn paint(sheet: &mut SoftwareRaster, world: &World, state: &State, region: Aabb, shows: impl Fn(Vec3) -> bool) {
    let mut quads = quads_in(world, state, region);
    // Of quads in one plane the last one shows, so a rug stays on its floor.
    quads.order_by_key(|&id| (Reverse(OrderedFloat(world[id].area_vector().length())), id));

    let [top, bottom] = [Plane::through(region.max, Vec3::Y), Plane::through(region.min, Vec3::NEG_Y)];
    let repainted = quads.iter().map(|&id| state.quad(world, id));
    for quad in repainted.filter(|quad| quad.is_two_sided() || quad.area_vector().y > 0.0) {
        for &corners in quad.triangle_corners() {
            let colours = TriangleColours::of(world, &quad, corners, sheet);
            let polygon = bottom.clip_polygon(&top.clip_polygon(&corners.map(|corner| quad.corners[corner])));
            sheet.fill(&polygon, |point| if shows(point) { colours.at(point.xy()) } else { None });
        }
    }
}

/// Brightens a plan enough for a dark panel.
pub fn brighten(picture: &mut RgbaImage) {
    brighten_to(picture, 105.0);
}

/// Lifts the shadows of a plan until the median pixel's brightest channel is `readable`, out of 255. White stays white,
/// and each colour keeps its hue.
pub fn brighten_to(picture: &mut RgbaImage, readable: f32) {
    const STRONGEST_CURVE: f32 = 0.08;
    let brightness = |&Rgba([r, g, b, _]): &Rgba<u8>| r.max(g).max(b).max(1);
    let mut ground: Vec<u8> = picture.pixels().filter(|&&pixel| pixel != BACKGROUND).map(brightness).collect();
    ground.sort_unstable();
    let Some(middle) = ground.get(ground.len() / 2).copied().map(f32::from).filter(|&middle| middle < readable) else {
        return;
    };
    let curve = (readable / 255.0).log(middle / 255.0).max(STRONGEST_CURVE);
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
        let brightened = |corner: usize| {
            Vec3::from(quad.shades[corner].map(|channel| 0.3 + 0.7 * (f32::from(channel) / 255.0).powf(0.6)))
        };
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
