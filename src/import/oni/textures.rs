//! Oni's textures in a world: decoded, with their stand-ins and with the files that they came from.

use std::collections::{BTreeSet, HashMap};
use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use glam::Vec3;
use rayon::prelude::*;

use super::{gather, levels};
use crate::edit::OniRecords;
use crate::files::Files;
use crate::formats::oni::library::Provider;
use crate::formats::oni::texture::{self as stored, StoredImage, TextureContent, TextureFlags};
use crate::formats::oni::{Level, Library};
use crate::scene::look::Planet;
use crate::scene::texture::{FrameOrder, TextureState};
use crate::scene::{Image, ImageId, Rgb, Texture, TextureId, World};
use crate::support::progress::Progress;
use crate::support::text::{abridged, counted};

/// The colours for a missing texture, an unreadable one, and a mesh that has none. Their images follow the level's own.
const STAND_INS: [Rgb; 3] = [[255, 0, 255], [208, 208, 208], [255, 255, 255]];
/// The distance at which planets are drawn, which is half that of the game's far plane.
const PLANET_DISTANCE: f32 = 5000.0;

/// The files that have each texture, by the texture's name.
pub type Origins = HashMap<String, Vec<String>>;

pub fn origins(library: &Library, level: &Level) -> Origins {
    let names = level.textures.iter().chain(&level.sky).map(|texture| &texture.name).chain(&level.mesh_texture_names);
    names.map(|name| (name.clone(), library.files_with(&format!("TXMP{name}")))).collect()
}

fn fingerprint(stored: &StoredImage) -> Option<u64> {
    Some(rustc_hash::FxBuildHasher.hash_one(stored))
}

pub fn decoded(stored: &StoredImage) -> Image {
    Image { fingerprint: fingerprint(stored), ..Image::new(stored.layout.decode(&stored.bytes)) }
}

/// Adds the textures of meshes to a world's table, after those of its quads.
pub struct Textures<'a> {
    stored: &'a [StoredImage],
    origins: Origins,
    /// The key is the address of the stored texture, or `None` for the white that a mesh without one gets.
    added: HashMap<Option<*const stored::OniTexture>, TextureId>,
}

impl<'a> Textures<'a> {
    /// Of the quads' table, only the textures that `wanted` marks are decoded. It takes from `earlier` the images that
    /// have not changed.
    pub fn decode(
        world: &mut World,
        level: &'a Level,
        wanted: &[bool],
        origins: Origins,
        earlier: Option<&World>,
        progress: &Progress,
    ) -> Result<Self> {
        progress.begin("decoding textures", level.images.len());
        let known: HashMap<Option<u64>, &Image> =
            earlier.iter().flat_map(|world| &world.images).map(|image| (image.fingerprint, image)).collect();
        let decode = |(stored, is_wanted): (&StoredImage, bool)| {
            progress.step();
            progress.proceed()?;
            if !is_wanted {
                return Ok(Image::flat(STAND_INS[1]));
            }
            let known = earlier.and_then(|_| known.get(&fingerprint(stored)));
            Ok(known.map_or_else(|| decoded(stored), |&image| image.clone()))
        };
        let images = level.images.par_iter().zip(wanted_images(level, wanted));
        world.images = images.map(decode).collect::<Result<Vec<_>>>()?.into();
        world.images.extend(STAND_INS.map(Image::flat));

        let mut textures = Self { stored: &level.images, origins, added: HashMap::new() };
        world.textures = level.textures.iter().map(|texture| textures.adapt(texture, &world.images)).collect();
        if world.textures.is_empty() {
            // Broken quads still name texture 0.
            textures.of_mesh(world, None);
        }
        for (face, texture) in world.backdrop.sky.iter_mut().zip(&level.sky) {
            if let TextureContent::Frames(frames) = &texture.content {
                *face = Some(ImageId(frames[0] as u32));
            }
        }
        if let [_, Some(west), Some(east), Some(north), Some(south), _] = world.backdrop.sky {
            let floor = nadir([west, east, north, south].map(|side| world[side].top()));
            world.images.push(floor);
            world.backdrop.sky[5] = Some(ImageId(world.images.len() as u32 - 1));
        }
        for planet in &level.scenery.planets {
            let (sin_up, cos_up) = planet.elevation.sin_cos();
            let (sin, cos) = planet.azimuth.sin_cos();
            let from_eye = Vec3::new(sin * cos_up, sin_up, cos * cos_up) * PLANET_DISTANCE;
            let texture = textures.of_mesh(world, Some(&planet.texture));
            world.backdrop.planets.push(Planet { texture, from_eye, half_size: planet.half_size });
        }
        Ok(textures)
    }

    pub fn of_mesh(&mut self, world: &mut World, texture: Option<&Arc<stored::OniTexture>>) -> TextureId {
        let address = texture.map(Arc::as_ptr);
        if !self.added.contains_key(&address) {
            let white = || Texture { frames: vec![ImageId(self.stored.len() as u32 + 2)], ..Texture::default() };
            world.textures.push(texture.map_or_else(white, |texture| self.adapt(texture, &world.images)));
            self.added.insert(address, TextureId(world.textures.len() as u32 - 1));
        }
        self.added[&address]
    }

    fn adapt(&self, texture: &stored::OniTexture, images: &[Image]) -> Texture {
        const ORDERS: [(TextureFlags, FrameOrder); 3] = [
            (TextureFlags::STANDING, FrameOrder::Still),
            (TextureFlags::RANDOM, FrameOrder::Random),
            (TextureFlags::BACK_AND_FORTH, FrameOrder::BackAndForth),
        ];
        let (state, frames) = match &texture.content {
            TextureContent::Frames(frames) => {
                let layout = self.stored[frames[0]].layout;
                (
                    TextureState::Stored {
                        size: [layout.width, layout.height],
                        texel_type: layout.texel_type.name().into(),
                    },
                    frames.clone(),
                )
            }
            TextureContent::Missing => (TextureState::Missing, vec![self.stored.len()]),
            TextureContent::Unreadable => (TextureState::Unreadable, vec![self.stored.len() + 1]),
        };
        let has = |flag| texture.flags.contains(flag);
        let has_alpha = self.stored.get(frames[0]).is_some_and(|image| image.layout.texel_type.has_alpha());
        Texture {
            name: texture.name.clone(),
            state,
            is_cutout: !has(TextureFlags::REFLECTIVE) && frames.iter().any(|&frame| images[frame].has_holes),
            is_translucent: !has(TextureFlags::REFLECTIVE) && (has_alpha || has(TextureFlags::ADDITIVE)),
            frames: frames.into_iter().map(|frame| ImageId(frame as u32)).collect(),
            ticks_per_frame: texture.ticks_per_frame.into(),
            order: ORDERS.into_iter().find(|&(flag, _)| has(flag)).map_or(FrameOrder::Loop, |(_, order)| order),
            clamp: [TextureFlags::CLAMP_U, TextureFlags::CLAMP_V].map(has),
            is_additive: has(TextureFlags::ADDITIVE),
            is_unlit: has(TextureFlags::UNLIT),
            reflection: texture.reflection.map(|image| ImageId(image as u32)),
            files: self.origins.get(&texture.name).cloned().unwrap_or_default(),
            elsewhere: Vec::new(),
        }
    }
}

/// Says for each texture of the quads' table whether some quad has it, as it is stored or as it is edited.
pub fn in_use(records: &OniRecords) -> Vec<bool> {
    let given: BTreeSet<&String> = records.quad_changes.values().flat_map(|change| &change.texture).collect();
    let mut in_use: Vec<bool> = records.quads.texture_table.iter().map(|name| given.contains(name)).collect();
    for &texture in &records.quads.textures {
        if let Some(used) = in_use.get_mut(usize::from(texture)) {
            *used = true;
        }
    }
    in_use
}

/// Says for each image whether to decode it. Only those that the quads' table lists and nothing uses are skipped.
fn wanted_images(level: &Level, in_use: &[bool]) -> Vec<bool> {
    let mut wanted = vec![false; level.images.len()];
    let shown = level.textures.iter().zip(in_use).filter_map(|(texture, &used)| used.then_some(texture));
    for texture in shown.chain(&level.sky) {
        if let TextureContent::Frames(frames) = &texture.content {
            for &frame in frames {
                wanted[frame] = true;
            }
        }
    }
    for &image in &level.mesh_images {
        wanted[image] = true;
    }
    wanted
}

fn missing_and_drawn(world: &World) -> BTreeSet<TextureId> {
    let drawn = world.quads.iter().filter(|quad| quad.is_drawn()).map(|quad| quad.texture);
    drawn.filter(|&id| world[id].state == TextureState::Missing).collect()
}

/// Looks in the install's other levels for the missing textures that quads show.
pub fn look_for_missing(world: &mut World, files: &Files, data_folder: Option<&Path>) {
    let missing = missing_and_drawn(world);
    if missing.is_empty() {
        return;
    }
    let files = files.unwatched();
    for level in data_folder.iter().flat_map(|folder| levels::in_data_folder(&files, folder)) {
        let Ok(provider) = gather::open_file(&files, &level.path).map(|file| Provider::packed(&file)) else { continue };
        for id in &missing {
            let texture = &mut world.textures[id.index()];
            if texture.files.is_empty() && provider.has(&format!("TXMP{}", texture.name)) {
                texture.elsewhere.push(level.name.clone());
            }
        }
    }
}

/// Warns of the missing textures that quads show.
pub fn warnings(world: &World) -> Vec<String> {
    let missing: Vec<&Texture> = missing_and_drawn(world).into_iter().map(|id| &world[id]).collect();
    if missing.is_empty() {
        return Vec::new();
    }
    let names = abridged(missing.iter().map(|texture| &texture.name), 8);
    let summary = format!("{} drawn in magenta: {names}", counted(missing.len(), "missing texture"));
    [summary].into_iter().chain(missing.iter().filter_map(|texture| texture.whereabouts()).take(8)).collect()
}

/// The game's sky has no bottom, since no player sees one. This carries the sides' lowest rows on to the middle.
/// The sides are -x, +x, -z and +z; the result has +x to the right and +z down.
fn nadir(sides: [&image::RgbaImage; 4]) -> Image {
    const SIDE: u32 = 32;
    let texel = |x: u32, y: u32| {
        let [u, v] = [x, y].map(|texels| (texels as f32 + 0.5) / SIDE as f32);
        let distances = [u, 1.0 - u, v, 1.0 - v];
        let places = [1.0 - v, v, u, 1.0 - u];
        let weighted = |side: usize| {
            let image = sides[side];
            let image::Rgba([r, g, b, _]) = image[((places[side] * image.width() as f32) as u32, image.height() - 1)];
            glam::Vec4::from([r, g, b, 255].map(f32::from)) / distances[side].powi(2)
        };
        let sum: glam::Vec4 = (0..4).map(weighted).sum();
        image::Rgba((sum * 255.0 / sum.w).round().to_array().map(|channel| channel as u8))
    };
    Image::new(vec![image::RgbaImage::from_fn(SIDE, SIDE, texel)])
}
