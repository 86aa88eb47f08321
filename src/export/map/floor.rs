//! The picture under a sheet's lines: the textured ground from above, toned to suit the paper.

use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};
use image::{Rgba, RgbaImage};
use rayon::prelude::*;

use super::layout::Layout;
use super::pen::Palette;
use super::survey::Cutaway;
use crate::export::floor_plan;
use crate::export::raster::SoftwareRaster;
use crate::scene::{Aabb, State, World};

/// The share of flat grey in the ground. It calms the textures, and keeps black ones readable.
const WASH: f32 = 0.25;
/// How strongly the surroundings of the sheet's own ground show.
const FAINT: f32 = 0.2;
/// The least drop that casts a shadow, in eye heights.
const LEAST_DROP: f32 = 0.08;
const DEEPEST_SHADOW: f32 = 0.9;

pub fn draw(world: &World, state: &State, cutaway: &Cutaway, layout: &Layout, palette: &Palette) -> RgbaImage {
    let [near, far] = [layout.plan.min, layout.plan.max].map(|corner| layout.to_world(corner));
    let heights = cutaway.bounds.map_or(world.bounds, |ground| {
        Aabb { min: world.bounds.min, max: ground.max + world.scale.eye_height }.union(ground)
    });
    let region =
        Aabb { min: Vec3::new(near.x, heights.min.y - 1.0, near.y), max: Vec3::new(far.x, heights.max.y + 1.0, far.y) };
    let mut raster = floor_plan::looking_down(region, layout.plan.size().max_element(), 0.0);
    let world_from_raster = raster.sheet_from_world.inverse();
    floor_plan::paint(&mut raster, world, state, region, |point| {
        let point = world_from_raster.transform_point3(point);
        point.y <= cutaway.top_at(point.xz())
    });
    floor_plan::brighten_to(&mut raster.picture, palette.ground_brightness);

    let paper = Vec3::from(palette.paper.map(f32::from));
    let mut picture = RgbaImage::new(raster.picture.width(), raster.picture.height());
    let row_length = picture.width() as usize * 4;
    let tone = |pixel: UVec2| {
        let Some(height) = raster.height_at(pixel.as_ivec2()) else { return paper };
        let Rgba([r, g, b, _]) = raster.picture[pixel.into()];
        let washed = Vec3::from([r, g, b].map(f32::from)).lerp(Vec3::splat(palette.ground_brightness), WASH);
        let shadow = shadow(&raster, pixel.as_ivec2(), height, layout.unit, world.scale.eye_height);
        let lit = washed * (1.0 - DEEPEST_SHADOW * shadow);
        let point = world_from_raster.transform_point3((pixel.as_vec2() + Vec2::splat(0.5)).extend(height));
        let faint = paper.lerp(lit.midpoint(Vec3::splat(lit.element_sum() / 3.0)), FAINT);
        faint.lerp(lit, cutaway.strength_at(point))
    };
    picture.par_chunks_mut(row_length).enumerate().for_each(|(y, row)| {
        for (x, pixel) in row.chunks_mut(4).enumerate() {
            let colour = tone(UVec2::new(x as u32, y as u32)).round().extend(255.0);
            pixel.copy_from_slice(&colour.to_array().map(|channel| channel as u8));
        }
    });
    picture
}

/// The share of nearby pixels that stand well above this one. It outlines steps, ledges and furniture.
fn shadow(raster: &SoftwareRaster, pixel: IVec2, height: f32, unit: f32, eye_height: f32) -> f32 {
    const WAYS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
    let reaches = [1.0, 3.0].map(|reach| (reach * unit).round());
    let mut higher = 0;
    for reach in reaches {
        // A mere slope casts no shadow.
        let limit = height + reach + LEAST_DROP * eye_height * raster.pixels_per_unit;
        higher += WAYS.iter().filter(|&&way| raster.height_at(pixel + way * reach as i32) > Some(limit)).count();
    }
    higher as f32 / (reaches.len() * WAYS.len()) as f32
}
