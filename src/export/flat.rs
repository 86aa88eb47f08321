//! Three maps of a world, drawn on the CPU. Each quad is its texture's mean colour times its shade.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::Result;
use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use image::{Rgba, RgbaImage};
use rayon::prelude::*;

use super::folder::Folder;
use crate::scene::geometry::edges;
use crate::scene::{Aabb, Camera, Plane, Quad, Surface, World};
use crate::support::progress::Progress;
use crate::support::staged::StagedFile;

const LONGEST_SIDE: f32 = 1600.0;
const BORDER: f32 = 24.0;
/// In pixels. Heights this close differ only by rounding.
const SAME_HEIGHT: f32 = 0.02;
const BACKGROUND: Rgba<u8> = Rgba([18, 20, 25, 255]);
const SECTION: Rgba<u8> = Rgba([250, 246, 235, 255]);

struct Map {
    name: &'static str,
    yaw: f32,
    pitch: f32,
    /// As a fraction of the world's height.
    cut: Option<f32>,
}

const MAPS: [Map; 3] = [
    Map { name: "above", yaw: 0.0, pitch: -90.0, cut: None },
    Map { name: "angle", yaw: -35.0, pitch: -38.0, cut: None },
    Map { name: "plan", yaw: 0.0, pitch: -90.0, cut: Some(0.2) },
];

pub fn stage(world: &World, stem: &str, folder: &mut Folder, progress: &Progress) -> Result<Vec<StagedFile>> {
    progress.begin("drawing maps", MAPS.len());
    let image_means: Vec<Vec3> = world.images.par_iter().map(|image| image.mean_colour()).collect();
    let paths = MAPS.each_ref().map(|map| folder.claim([format!("{stem}-{}", map.name)], "png", is_map));
    let draw = |(map, path): (&Map, std::path::PathBuf)| {
        progress.proceed()?;
        let picture = map.draw(world, &image_means);
        progress.step();
        StagedFile::png(&path, &picture)
    };
    MAPS.par_iter().zip(paths).map(draw).collect()
}

/// A map is known by its size and its border.
fn is_map(path: &Path) -> bool {
    let has_size = image::image_dimensions(path).is_ok_and(|(width, height)| width.max(height) <= LONGEST_SIDE as u32);
    has_size
        && image::open(path).is_ok_and(|picture| {
            picture.into_rgba8().rows().take(BORDER as usize / 2).flatten().all(|pixel| *pixel == BACKGROUND)
        })
}

impl Map {
    fn draw(&self, world: &World, image_means: &[Vec3]) -> RgbaImage {
        let orientation = Camera { yaw: self.yaw, pitch: self.pitch, ..Camera::default() }.orientation();
        let mut sheet = Sheet::fitting(world, orientation);
        let cut = self.cut.map(|fraction| world.main_bounds.min.y + world.main_bounds.size().y * fraction);
        let is_glow = |quad: &Quad| world[quad.texture].is_additive;
        let shown =
            || world.quads.iter().filter(|quad| quad.is_scenery() && !is_glow(quad) && !quad.is(Surface::BURIED));
        // As in the game, backs are not drawn, so ceilings do not hide their rooms.
        let faces_eye = |quad: &&Quad| quad.is_two_sided() || quad.area_vector().dot(orientation.z_axis) > 0.0;
        let mut largest_first: Vec<&Quad> = shown().filter(faces_eye).collect();
        // Of quads in one plane the last one shows, so a sign stays on its wall. Positive floats sort by their bits.
        largest_first.sort_by_cached_key(|quad| Reverse(quad.area_vector().length().to_bits()));
        for quad in largest_first {
            let colour = colour_of(quad, image_means[world[quad.texture].frames[0].index()]);
            for triangle in quad.triangles() {
                match cut {
                    Some(height) => {
                        sheet.fill(&Plane::through(Vec3::Y * height, Vec3::Y).clip_polygon(&triangle), colour)
                    }
                    None => sheet.fill(&triangle, colour),
                }
            }
        }
        shown().filter_map(|quad| quad.section(cut?)).for_each(|ends| sheet.stroke(ends));
        sheet.picture
    }
}

fn colour_of(quad: &Quad, texture_mean: Vec3) -> Rgba<u8> {
    let shades = quad.shades[..quad.corner_count()].iter().map(|shade| Vec3::from(shade.map(f32::from)));
    let colour = texture_mean * shades.sum::<Vec3>() / (255 * quad.corner_count()) as f32;
    Rgba(colour.extend(255.0).round().to_array().map(|channel| channel as u8))
}

/// A picture with a depth buffer. Sheet space has x right and y down in pixels, and z towards the eye.
struct Sheet {
    picture: RgbaImage,
    heights: Vec<f32>,
    sheet_from_world: glam::Affine3A,
}

impl Sheet {
    fn fitting(world: &World, orientation: Mat3) -> Self {
        let turn = Mat3::from_diagonal(Vec3::new(1.0, -1.0, 1.0)) * orientation.transpose();
        let extent = Aabb::around(world.main_bounds.corners().map(|corner| turn * corner));
        let scale = (LONGEST_SIDE - 2.0 * BORDER) / extent.size().xy().max_element().max(1e-3);
        let size = (extent.size().xy() * scale + 2.0 * BORDER).round().as_uvec2();
        Self {
            picture: RgbaImage::from_pixel(size.x, size.y, BACKGROUND),
            heights: vec![f32::MIN; size.element_product() as usize],
            sheet_from_world: glam::Affine3A::from_mat3_translation(turn * scale, BORDER - extent.min * scale),
        }
    }

    /// A convex polygon, row by row.
    fn fill(&mut self, polygon: &[Vec3], colour: Rgba<u8>) {
        let polygon: Vec<Vec3> = polygon.iter().map(|&corner| self.sheet_from_world.transform_point3(corner)).collect();
        let (bounds, (width, height)) = (Aabb::around(polygon.iter().copied()), self.picture.dimensions());
        for y in bounds.min.y.round() as u32..(bounds.max.y.round() as u32).min(height) {
            let row = Plane::through(Vec3::Y * (y as f32 + 0.5), Vec3::Y);
            let mut crossings = edges(&polygon).filter_map(|[a, b]| row.crossing(a, b));
            let (Some(a), Some(b)) = (crossings.next(), crossings.next()) else { continue };
            for x in a.x.min(b.x).round() as u32..(a.x.max(b.x).round() as u32).min(width) {
                let z = a.z + (b.z - a.z) * (x as f32 + 0.5 - a.x) / (b.x - a.x);
                let highest = &mut self.heights[(y * width + x) as usize];
                if z > *highest - SAME_HEIGHT {
                    (*highest, self.picture[(x, y)]) = (z.max(*highest), colour);
                }
            }
        }
    }

    fn stroke(&mut self, ends: [Vec3; 2]) {
        let [from, to] = ends.map(|end| self.sheet_from_world.transform_point3(end).xy());
        let steps = from.distance(to).ceil().clamp(1.0, 2.0 * LONGEST_SIDE);
        for point in (0..=steps as u32).map(|step| from.lerp(to, step as f32 / steps)) {
            for pixel in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|nib| (point + nib - 0.5).as_uvec2()) {
                if let Some(pixel) = self.picture.get_pixel_mut_checked(pixel.x, pixel.y) {
                    *pixel = SECTION;
                }
            }
        }
    }
}
