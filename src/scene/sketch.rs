//! Builds a world from plain coloured shapes, for formats that bring no textures.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use image::{Rgba, RgbaImage};

use super::look::Backdrop;
use super::{Aabb, Image, ImageId, Quad, QuadId, Rgb, Scale, Shape, Surface, Texture, TextureId, Thing, World};
use crate::formats::oni::flags::QuadFlags;

const BACKGROUND: Rgb = [22, 25, 32];
const GLASS_ALPHA: u8 = 84;
/// The most coinciding panes of glass that are drawn. What lies behind this many adds under a thousandth of one step of
/// an 8-bit colour.
const DEEPEST_GLASS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SketchStyle {
    Opaque,
    TwoSided,
    Glassy,
}

pub struct Sketch {
    pub world: World,
}

impl Sketch {
    pub fn new(name: String) -> Self {
        let white = |alpha| Image::new(vec![RgbaImage::from_pixel(1, 1, Rgba([255, 255, 255, alpha]))]);
        let blank =
            |name: &str, image| Texture { name: name.into(), frames: vec![ImageId(image)], ..Texture::default() };
        let images = vec![white(255), white(GLASS_ALPHA)];
        let textures = vec![blank("plain", 0), blank("glassy", 1)];
        Self {
            world: World {
                name,
                images: images.into(),
                textures: textures.into(),
                backdrop: Backdrop { colour: BACKGROUND, ..Backdrop::default() },
                ..World::default()
            },
        }
    }

    pub fn add(&mut self, mut quad: Quad, style: SketchStyle) {
        quad.flags.set(QuadFlags::TWO_SIDED, style == SketchStyle::TwoSided);
        quad.flags.set(QuadFlags::TRANSPARENT, style == SketchStyle::Glassy);
        quad.surface.set(Surface::TWO_SIDED, style != SketchStyle::Opaque);
        quad.surface.set(Surface::BLENDED, style == SketchStyle::Glassy);
        quad.texture = TextureId(u32::from(style == SketchStyle::Glassy));
        self.world.quads.push(quad);
    }

    /// Adds the quads to the world, and returns a thing that is made of them. The caller adds that to the world.
    #[must_use]
    pub fn thing_of_quads(
        &mut self,
        label: String,
        colour: Rgb,
        quads: impl IntoIterator<Item = Quad>,
        style: SketchStyle,
    ) -> Thing {
        let first = self.world.quads.len();
        for quad in quads {
            self.add(quad, style);
        }
        let bounds = Aabb::around(self.world.quads[first..].iter().flat_map(|quad| quad.corners));
        Thing {
            name: Some(label.clone()),
            label,
            colour,
            shape: Shape::Quads,
            position: bounds.centre(),
            bounds,
            baked: (first as u32..self.world.quads.len() as u32).map(QuadId).collect(),
            ..Thing::default()
        }
    }

    pub fn finish(mut self) -> World {
        let mut twins_above: std::collections::HashMap<[u32; 12], usize> = Default::default();
        for quad in self.world.quads.iter_mut().rev().filter(|quad| quad.is_blended()) {
            let count = twins_above.entry(bytemuck::cast(quad.corners)).or_default();
            quad.surface.set(Surface::BURIED, *count >= DEEPEST_GLASS);
            *count += 1;
        }
        self.measure();
        self.world.indexed()
    }

    /// Finishes a sketch that began as a clone of `earlier`, and has the same glass.
    pub fn finish_revision(mut self, earlier: &World) -> World {
        self.measure();
        self.world.indexed_after(Some(earlier))
    }

    fn measure(&mut self) {
        let rigged =
            self.world.things.iter().filter(|thing| thing.reach.is_some()).flat_map(|thing| thing.bounds.corners());
        self.world.bounds = Aabb::around(self.world.quads.iter().flat_map(|quad| quad.corners).chain(rigged));
        self.world.main_bounds = self.world.bounds;
        self.world.scale = Scale::for_size(self.world.bounds.size().length());
    }
}

/// One face of a turned shape. A triangle repeats its last corner.
pub struct Facet {
    pub corners: [Vec3; 4],
    pub normals: [Vec3; 4],
    /// Each corner's place on the surface: x is in turns around the axis, and y is the length along the profile.
    pub surface: [Vec2; 4],
    pub corner_count: usize,
}

/// Turns a profile of (radius, height), given from the bottom up, about the y axis.
pub fn lathe(profile: &[Vec2], sides: usize) -> Vec<Facet> {
    let mut facets = Vec::new();
    let mut length = 0.0;
    for ring in 1..profile.len() {
        let along = profile[ring] - profile[ring - 1];
        // Gentle bends are shaded smoothly; sharp ones keep their edge.
        let outward = |point: usize| {
            let across = (profile[(point + 1).min(profile.len() - 1)] - profile[point]).normalize_or_zero();
            let before = (profile[point] - profile[point.saturating_sub(1)]).normalize_or_zero();
            -(if across.dot(before) > 0.6 { across + before } else { along }).normalize_or_zero().perp()
        };
        for side in 0..sides {
            let mut places = vec![[side, ring - 1], [side + 1, ring - 1], [side + 1, ring], [side, ring]];
            places.dedup_by(|a, b| a[1] == b[1] && profile[a[1]].x == 0.0);
            let places: [[usize; 2]; 4] = std::array::from_fn(|corner| places[corner.min(places.len() - 1)]);
            let turned = |side: usize, flat: Vec2| {
                let (sin, cos) = ((side % sides) as f32 / sides as f32 * TAU).sin_cos();
                Vec3::new(flat.x * sin, flat.y, flat.x * cos)
            };
            facets.push(Facet {
                corners: places.map(|[side, point]| turned(side, profile[point])),
                normals: places.map(|[side, point]| turned(side, outward(point))),
                surface: places.map(|[side, point]| {
                    Vec2::new(side as f32 / sides as f32, length + if point == ring { along.length() } else { 0.0 })
                }),
                corner_count: if places[2] == places[3] { 3 } else { 4 },
            });
        }
        length += along.length();
    }
    facets
}
