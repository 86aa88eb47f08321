//! Small copies of a world's textures, made when first shown.

use std::collections::HashMap;

use egui::{ColorImage, TextureHandle, TextureOptions};

use crate::scene::{TextureId, World};

const LONGEST_SIDE: u32 = 128;

#[derive(Default)]
pub struct Thumbnails(HashMap<TextureId, TextureHandle>);

impl Thumbnails {
    pub fn of(&mut self, ui: &egui::Context, world: &World, id: TextureId) -> &TextureHandle {
        self.0.entry(id).or_insert_with(|| {
            let small = crate::scene::texture::shrunk(world[world[id].frames[0]].top(), LONGEST_SIDE);
            let pixels = ColorImage::from_rgba_unmultiplied([small.width() as usize, small.height() as usize], &small);
            ui.load_texture(&world[id].name, pixels, TextureOptions::LINEAR)
        })
    }
}
