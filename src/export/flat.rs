//! Three maps of a world, drawn on the CPU. Each quad is its texture's mean colour times its shade.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::Result;
use glam::Vec3;
use image::{Rgba, RgbaImage};
use rayon::prelude::*;

use super::folder::Folder;
use super::sheet::{BACKGROUND, Sheet};
use crate::scene::{Camera, Plane, Quad, Surface, World};
use crate::support::progress::Progress;
use crate::support::staged::StagedFile;

const LONGEST_SIDE: f32 = 1600.0;
const BORDER: f32 = 24.0;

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
pub fn is_map(path: &Path) -> bool {
    let has_size =
        image::image_dimensions(path).is_ok_and(|(width, height)| width.max(height) <= 2 * LONGEST_SIDE as u32);
    has_size
        && image::open(path).is_ok_and(|picture| {
            picture.into_rgba8().rows().take(BORDER as usize / 2).flatten().all(|pixel| *pixel == BACKGROUND)
        })
}

impl Map {
    fn draw(&self, world: &World, image_means: &[Vec3]) -> RgbaImage {
        let orientation = Camera { yaw: self.yaw, pitch: self.pitch, ..Camera::default() }.orientation();
        let mut sheet = Sheet::fitting(world.main_bounds, orientation, LONGEST_SIDE, BORDER);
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
                        sheet.fill(&Plane::through(Vec3::Y * height, Vec3::Y).clip_polygon(&triangle), |_| Some(colour))
                    }
                    None => sheet.fill(&triangle, |_| Some(colour)),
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
