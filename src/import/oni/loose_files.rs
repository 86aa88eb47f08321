//! The small files that modders save most often, which can be read again without the rest of their level.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::scripts::ScriptFiles;
use super::{gather, textures};
use crate::files::Files;
use crate::formats::oni::Level;
use crate::formats::oni::texture::LoneImage;
use crate::scene::{Image, ImageId, World};

/// The window waits while images are decoded, so more than this is left to a load in the background.
const MOST_DECODED_BYTES: u64 = 8 << 20;

#[derive(Serialize, Deserialize)]
pub struct LooseFiles {
    pub scripts: ScriptFiles,
    images: Arc<[ImageFile]>,
}

#[derive(Serialize, Deserialize)]
struct ImageFile {
    /// In its canonical form.
    path: PathBuf,
    id: ImageId,
    stored: LoneImage,
}

impl LooseFiles {
    pub fn new(files: &Files, scripts: ScriptFiles, level: &Level) -> Self {
        let images = level.lone_images.iter().map(|(&index, stored)| ImageFile {
            path: files.canonical(stored.file.as_ref()),
            id: ImageId(index as u32),
            stored: stored.clone(),
        });
        Self { scripts, images: images.collect() }
    }

    /// Reads the `changed` files from the disk again, and gives `world` the new images. Returns `None` if only a load
    /// can tell what follows from the change.
    pub fn reread(&self, changed: &BTreeSet<PathBuf>, world: &mut World) -> Option<Self> {
        let is_an_image = |path: &Path| self.images.iter().any(|file| file.path == path);
        let scripts = self.scripts.reread(changed.iter().filter(|path| !is_an_image(path)))?;
        let repainted = Vec::from_iter(self.images.iter().filter(|file| changed.contains(&file.path)));
        if repainted.iter().map(|file| world[file.id].bytes()).sum::<u64>() > MOST_DECODED_BYTES {
            return None;
        }
        for file in repainted {
            world.images[file.id.index()] = file.reread(world)?;
        }
        Some(Self { scripts, images: self.images.clone() })
    }
}

impl ImageFile {
    fn reread(&self, world: &World) -> Option<Image> {
        let old = &world[self.id];
        // The sky's bottom is made from its sides, and an image that nothing shows was never decoded.
        if world.backdrop.sky.contains(&Some(self.id)) || old.fingerprint.is_none() {
            return None;
        }
        let file = gather::open_file(&Files::disk(), self.stored.file.as_ref()).ok()?;
        // Holes decide how quads and meshes are drawn, and what they hide.
        Some(textures::decoded(&self.stored.read_again(&file)?)).filter(|new| new.has_holes == old.has_holes)
    }
}
