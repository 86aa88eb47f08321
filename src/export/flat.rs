//! Three maps of a world, drawn on the CPU. Each quad is its texture's mean colour times its shade.

use std::borrow::Cow;
use std::cmp::Reverse;

use anyhow::Result;
use glam::Vec3;
use image::{Rgba, RgbaImage};
use ordered_float::OrderedFloat;
use rayon::prelude::*;

use super::folder::Folder;
use super::raster::SoftwareRaster;
use crate::scene::{Camera, Plane, Quad, State, Surface, World};
use crate::support::order::Order;
use crate::support::progress::Progress;
use crate::support::staged::StagedFile;

const LONGEST_SIDE: f32 = 1600.0;
const BORDER: f32 = 24.0;

struct FlatView {
    /// The ending of the map's file name.
    ending: &'static str,
    yaw: f32,
    pitch: f32,
    /// The height above which everything is cut away, as a fraction of the world's height.
    cut: Option<f32>,
}

const MAPS: [FlatView; 3] = [
    FlatView { ending: "-above.png", yaw: 0.0, pitch: -90.0, cut: None },
    FlatView { ending: "-angle.png", yaw: -35.0, pitch: -38.0, cut: None },
    FlatView { ending: "-plan.png", yaw: 0.0, pitch: -90.0, cut: Some(0.2) },
];

pub fn stage(
    world: &World,
    state: &State,
    stem: &str,
    folder: &mut Folder,
    progress: &Progress,
) -> Result<Vec<StagedFile>> {
    progress.begin("drawing maps", MAPS.len());
    let image_means: Vec<Vec3> = world.images.par_iter().map(|image| image.mean_colour()).collect();
    let stem = folder.take_stem(stem, |ending| MAPS.iter().any(|map| map.ending == ending));
    let is_shown = |quad: &Quad| quad.is_scenery() && !world[quad.texture].is_additive && !quad.is(Surface::BURIED);
    let shown: Vec<Cow<Quad>> = state.quads(world).map(|(_, quad)| quad).filter(|quad| is_shown(quad)).collect();
    let draw = |map: &FlatView| {
        progress.proceed()?;
        let picture = map.draw(world, &shown, &image_means);
        progress.step();
        folder.stamp.stage_png(&folder.path_of(&format!("{stem}{}", map.ending)), &picture)
    };
    MAPS.par_iter().map(draw).collect()
}

impl FlatView {
    fn draw(&self, world: &World, shown: &[Cow<Quad>], image_means: &[Vec3]) -> RgbaImage {
        let orientation = Camera { yaw: self.yaw, pitch: self.pitch, ..Camera::default() }.orientation();
        let mut sheet = SoftwareRaster::fitting(world.main_bounds, orientation, LONGEST_SIDE, BORDER);
        let cut = self.cut.map(|fraction| world.main_bounds.min.y + world.main_bounds.size().y * fraction);
        // As in the game, backs are not drawn, so ceilings do not hide their rooms.
        let faces_eye = |quad: &&Quad| quad.is_two_sided() || quad.area_vector().dot(orientation.z_axis) > 0.0;
        let mut largest_first: Vec<&Quad> = shown.iter().map(Cow::as_ref).filter(faces_eye).collect();
        // Of quads in one plane the last one shows, so a sign stays on its wall.
        largest_first.order_by_key(|quad| Reverse(OrderedFloat(quad.area_vector().length())));
        for quad in largest_first {
            let colour = colour_of(quad, image_means[world[quad.texture].frames[0].index()]);
            for triangle in quad.triangles() {
                match cut {
                    Some(height) => {
                        sheet
                            .fill(&Plane::through(Vec3::Y * height, Vec3::Y).clip_polygon(&triangle), |_| Some(colour));
                    }
                    None => sheet.fill(&triangle, |_| Some(colour)),
                }
            }
        }
        for ends in shown.iter().filter_map(|quad| quad.section(cut?)) {
            sheet.stroke(ends);
        }
        sheet.picture
    }
}

fn colour_of(quad: &Quad, texture_mean: Vec3) -> Rgba<u8> {
    let shades = quad.shades[..quad.corner_count()].iter().map(|shade| Vec3::from(shade.map(f32::from)));
    let colour = texture_mean * shades.sum::<Vec3>() / (255 * quad.corner_count()) as f32;
    Rgba(colour.extend(255.0).round().to_array().map(|channel| channel as u8))
}
