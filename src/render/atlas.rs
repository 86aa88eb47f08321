//! One texture that holds the images of particles, so that quads which are sorted by distance can share a draw.
//!
//! Each image has a square whose side is a power of two, and which lies at a multiple of that side. Its mip levels then
//! lie in the same place in the atlas's own. Squares that follow a Z-shaped curve meet both conditions.

use glam::UVec2;
use image::RgbaImage;
use rustc_hash::FxHashMap;

use super::residency::{BoundImage, Uploader};
use crate::scene::texture::shrunk;
use crate::scene::{Image, ImageId};

const FIRST_SIDE: u32 = 256;
/// At this size the atlas takes 85 MiB.
const LARGEST_SIDE: u32 = 4096;
/// A larger image is taken from a smaller mip level. This halves whenever one frame's images do not fit.
const LARGEST_IMAGE: u32 = 1024;

#[derive(Clone, Copy, Default)]
pub struct AtlasPlace {
    pub corner: UVec2,
    pub size: UVec2,
    pub last_level: u8,
}

#[derive(Default)]
pub struct Atlas {
    texture: Option<(wgpu::Texture, BoundImage)>,
    places: FxHashMap<ImageId, AtlasPlace>,
    /// How many texels of the curve are taken.
    used: u32,
    /// How often [`LARGEST_IMAGE`] has been halved.
    halvings: u32,
}

/// The texel at a distance along the Z-shaped curve, whose bits belong to x and y in turn.
fn on_curve(distance: u32) -> UVec2 {
    let every_other = |bits: u32| (0..16).map(|bit| (bits >> (2 * bit) & 1) << bit).sum();
    UVec2::new(every_other(distance), every_other(distance >> 1))
}

fn longer_side(level: &RgbaImage) -> u32 {
    level.width().max(level.height())
}

impl Atlas {
    pub fn image(&self) -> Option<&BoundImage> {
        self.texture.as_ref().map(|(_, image)| image)
    }

    /// The place of an image that the last call of [`Self::hold`] asked for.
    pub fn place_of(&self, image: ImageId) -> AtlasPlace {
        self.places.get(&image).copied().unwrap_or_default()
    }

    /// Adds the images that it lacks. When it is full it grows, and at its largest it keeps only these.
    pub fn hold(&mut self, wanted: impl Iterator<Item = ImageId> + Clone, uploader: &Uploader) {
        if wanted.clone().all(|id| self.places.contains_key(&id) || self.add(id, uploader)) {
            return;
        }
        let limit = LARGEST_SIDE.min(uploader.gpu.device.limits().max_texture_dimension_2d);
        let side = self.texture.as_ref().map_or(0, |(texture, _)| texture.width());
        let kept = self.places.keys().copied().filter(|_| side < limit);
        let mut ids: Vec<ImageId> = wanted.chain(kept).collect();
        // With the largest first, the curve has no gaps.
        ids.sort_unstable_by_key(|&id| (std::cmp::Reverse(longer_side(uploader.world[id].top())), id));
        ids.dedup();
        let area =
            |atlas: &Self| ids.iter().map(|&id| u64::from(atlas.square_of(&uploader.world[id])).pow(2)).sum::<u64>();
        self.halvings = 0;
        while area(self) > u64::from(limit).pow(2) && LARGEST_IMAGE >> self.halvings > 1 {
            self.halvings += 1;
        }
        let needed = ((area(self) as f64).sqrt().ceil() as u32).next_power_of_two();
        self.texture = Some(uploader.blank("particles", needed.max(2 * side).clamp(FIRST_SIDE, limit)));
        self.places.clear();
        self.used = 0;
        for id in ids {
            self.add(id, uploader);
        }
    }

    fn square_of(&self, image: &Image) -> u32 {
        longer_side(image.top()).next_power_of_two().min(LARGEST_IMAGE >> self.halvings)
    }

    /// Returns false if there is no room.
    fn add(&mut self, id: ImageId, uploader: &Uploader) -> bool {
        let image = &uploader.world[id];
        let side = self.square_of(image);
        let start = self.used.next_multiple_of(side * side);
        let has_room = |(texture, _): &&(wgpu::Texture, BoundImage)| start + side * side <= texture.width().pow(2);
        let Some((texture, _)) = self.texture.as_ref().filter(has_room) else { return false };
        let reduced;
        let levels = match image.levels.iter().position(|level| longer_side(level) <= side) {
            Some(first) => &image.levels[first..],
            None => {
                reduced = [shrunk(image.top(), side)];
                &reduced[..]
            }
        };
        // In further levels, the shorter side would be less than the texel that it is stored as.
        let levels = &levels[..levels.len().min(levels[0].width().min(levels[0].height()).ilog2() as usize + 1)];
        let corner = on_curve(start);
        uploader.gpu.write_levels(texture, corner, levels);
        let size = levels[0].dimensions().into();
        self.places.insert(id, AtlasPlace { corner, size, last_level: levels.len() as u8 - 1 });
        self.used = start + side * side;
        true
    }
}
