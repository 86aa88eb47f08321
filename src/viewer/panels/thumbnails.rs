//! Small copies of a world's textures, made when first shown.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use egui::{ColorImage, TextureHandle, TextureOptions, Ui};

use crate::scene::{TextureId, World};

const LONGEST_SIDE: u32 = 128;

#[derive(Default)]
pub struct Thumbnails {
    world: Weak<World>,
    made: HashMap<TextureId, TextureHandle>,
}

impl Thumbnails {
    /// Forgets them when the world changes.
    pub fn follow(&mut self, world: Option<&Arc<World>>) {
        let world = world.map(Arc::downgrade).unwrap_or_default();
        if !world.ptr_eq(&self.world) {
            *self = Self { world, made: HashMap::new() };
        }
    }

    pub fn show(&mut self, ui: &mut Ui, world: &World, id: TextureId, side: f32) {
        let handle = self.made.entry(id).or_insert_with(|| {
            let image = world[world[id].frames[0]].top();
            let shrink = image.width().max(image.height()).div_ceil(LONGEST_SIDE);
            let small =
                image::imageops::thumbnail(image, image.width().div_ceil(shrink), image.height().div_ceil(shrink));
            let pixels = ColorImage::from_rgba_unmultiplied([small.width() as usize, small.height() as usize], &small);
            ui.ctx().load_texture(&world[id].name, pixels, TextureOptions::LINEAR)
        });
        let (frame, _) = ui.allocate_exact_size(egui::Vec2::splat(side), egui::Sense::hover());
        ui.painter().rect_filled(frame, 3.0, egui::Color32::from_gray(52));
        let size = handle.resolution_vec2() * side / handle.resolution_vec2().max_elem();
        egui::Image::new(&*handle).corner_radius(3).paint_at(ui, egui::Rect::from_center_size(frame.center(), size));
    }
}
