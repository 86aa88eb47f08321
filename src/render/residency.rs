//! A scene's buffers and textures on the GPU.
//!
//! They come in chunks: the whole scene, or one room each. Chunks share images, and an image lives as long as some
//! chunk holds it. Every allocation is entered in a ledger until it is dropped.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::Gpu;
use super::mesh;
use super::pipelines::Bindings;
use crate::scene::{ImageId, QuadId, Scene, TextureId};

struct Entered<T> {
    resource: T,
    bytes: u64,
    ledger: Arc<AtomicU64>,
}

impl<T> Drop for Entered<T> {
    fn drop(&mut self) {
        self.ledger.fetch_sub(self.bytes, Relaxed);
    }
}

type GpuImage = Entered<wgpu::TextureView>;

/// An image with its sampler.
pub struct BoundImage {
    pub bind_group: wgpu::BindGroup,
    _image: Arc<GpuImage>,
}

pub struct Group {
    pub texture: TextureId,
    /// One for each frame of the texture.
    pub frames: Vec<BoundImage>,
    quads: Vec<QuadId>,
    vertices: Entered<wgpu::Buffer>,
}

pub struct Chunk {
    pub groups: Vec<Group>,
}

/// Makes chunks, on any thread.
pub struct Uploader {
    gpu: Gpu,
    bindings: Arc<Bindings>,
    scene: Arc<Scene>,
    images: Mutex<HashMap<ImageId, Weak<GpuImage>>>,
    ledger: Arc<AtomicU64>,
}

/// Where a quad's vertices are, and all else that building indices needs.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    pub group: GroupId,
    pub first_vertex: u32,
    pub is_triangle: bool,
    pub is_two_sided: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct GroupId {
    pub chunk: u32,
    index: u32,
}

pub struct Residency {
    pub uploader: Arc<Uploader>,
    pub sky: [Option<BoundImage>; 5],
    /// Rises whenever a chunk comes or goes.
    pub revision: u64,
    chunks: HashMap<u32, Chunk>,
    /// Valid for the drawn quads of resident chunks.
    placements: Vec<Placement>,
}

impl Group {
    pub fn vertices(&self) -> wgpu::BufferSlice<'_> {
        self.vertices.resource.slice(..)
    }
}

impl Uploader {
    fn enter<T>(&self, resource: T, bytes: u64) -> Entered<T> {
        self.ledger.fetch_add(bytes, Relaxed);
        Entered { resource, bytes, ledger: self.ledger.clone() }
    }

    fn bind(&self, label: &str, id: ImageId, clamp: [bool; 2]) -> BoundImage {
        let mut images = self.images.lock().unwrap_or_else(PoisonError::into_inner);
        let image = images.get(&id).and_then(Weak::upgrade).unwrap_or_else(|| {
            Arc::new(self.enter(self.gpu.upload_image(label, &self.scene[id].levels), self.scene[id].bytes()))
        });
        images.insert(id, Arc::downgrade(&image));
        BoundImage { bind_group: self.bindings.bind_image(&self.gpu, label, &image.resource, clamp), _image: image }
    }

    pub fn upload(&self, quads: impl Iterator<Item = QuadId>) -> Chunk {
        let upload = |mesh::Group { texture: id, quads, vertices }| {
            let (texture, bytes): (_, &[u8]) = (&self.scene[id], bytemuck::cast_slice(&vertices));
            let buffer = self.gpu.buffer(&texture.name, bytes.len() as u64, wgpu::BufferUsages::VERTEX);
            self.gpu.queue.write_buffer(&buffer, 0, bytes);
            let frames = texture.frames.iter().map(|&image| self.bind(&texture.name, image, texture.clamp)).collect();
            Group { texture: id, frames, quads, vertices: self.enter(buffer, bytes.len() as u64) }
        };
        Chunk { groups: mesh::groups(&self.scene, quads).into_iter().map(upload).collect() }
    }
}

impl Residency {
    pub fn new(gpu: Gpu, bindings: Arc<Bindings>, scene: Arc<Scene>) -> Self {
        let placements = vec![Placement::default(); scene.quads.len()];
        let uploader = Arc::new(Uploader { gpu, bindings, scene, images: Mutex::default(), ledger: Arc::default() });
        Self { uploader, sky: Default::default(), revision: 0, chunks: HashMap::new(), placements }
    }

    /// Buffers and textures that exist now, including those of a chunk still on its way.
    pub fn bytes(&self) -> u64 {
        self.uploader.ledger.load(Relaxed)
    }

    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    pub fn load_everything(&mut self) {
        let uploader = self.uploader.clone();
        self.insert(0, uploader.upload(uploader.scene.quads().map(|(id, _)| id)));
        self.sky = uploader.scene.sky.map(|face| face.map(|image| uploader.bind("sky", image, [true; 2])));
    }

    pub fn insert(&mut self, number: u32, chunk: Chunk) {
        for (group, index) in chunk.groups.iter().zip(0..) {
            for (&id, first_vertex) in group.quads.iter().zip((0..).step_by(4)) {
                let quad = &self.uploader.scene[id];
                let (is_triangle, is_two_sided) = (quad.corner_count() == 3, quad.is_two_sided());
                self.placements[id.index()] =
                    Placement { group: GroupId { chunk: number, index }, first_vertex, is_triangle, is_two_sided };
            }
        }
        self.chunks.insert(number, chunk);
        self.revision += 1;
    }

    pub fn remove(&mut self, number: u32) {
        self.chunks.remove(&number);
        self.revision += 1;
    }

    pub fn clear(&mut self) {
        self.chunks.clear();
        self.sky = Default::default();
        self.revision += 1;
    }

    pub fn placement(&self, quad: QuadId) -> Placement {
        self.placements[quad.index()]
    }

    pub fn group(&self, id: GroupId) -> Option<&Group> {
        self.chunks.get(&id.chunk)?.groups.get(id.index as usize)
    }
}
