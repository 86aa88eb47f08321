//! The images and the corners of a frame's sprites.

use std::sync::Arc;

use glam::Vec2;

use super::gpu::{DynamicBuffer, Gpu};
use crate::frame::Sprite;
use crate::overlay::data::TextVertex;
use crate::scene::Image;
use crate::view::Filtering;

pub struct SpriteBuffers {
    /// Each sprite has six.
    pub vertices: DynamicBuffer,
    /// An image stays on the GPU for as long as each frame shows it.
    images: Vec<(Image, wgpu::BindGroup)>,
}

fn is_same(a: &Image, b: &Image) -> bool {
    Arc::ptr_eq(&a.levels, &b.levels)
}

impl SpriteBuffers {
    pub fn new() -> Self {
        Self { vertices: DynamicBuffer::new("sprites", wgpu::BufferUsages::VERTEX), images: Vec::new() }
    }

    pub fn write(&mut self, gpu: &Gpu, sprites: &[Sprite]) {
        self.images.retain(|(image, _)| sprites.iter().any(|sprite| is_same(&sprite.image, image)));
        for Sprite { image, .. } in sprites {
            if self.binding_of(image).is_none() {
                let view = gpu.upload_image("sprite", &image.levels);
                let binding = gpu.bindings.bind_image("sprite", &view, [true; 2], Filtering::Trilinear);
                self.images.push((image.clone(), binding));
            }
        }
        let corners = |&Sprite { corners: [first, last], rgba, .. }: &Sprite| {
            let uvs = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::ZERO, Vec2::ONE, Vec2::Y];
            uvs.map(|uv| TextVertex { pixel: first + (last - first) * uv, texel: uv, rgba })
        };
        self.vertices.write(gpu, &Vec::from_iter(sprites.iter().flat_map(corners)));
    }

    pub fn binding_of(&self, wanted: &Image) -> Option<&wgpu::BindGroup> {
        self.images.iter().find(|(image, _)| is_same(image, wanted)).map(|(_, binding)| binding)
    }
}
