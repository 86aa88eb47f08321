//! A world's buffers and textures on the GPU.
//!
//! They come in chunks: the whole world, or one room each. Chunks share images, and an image lives as long as some
//! chunk holds it. Every allocation is entered in a ledger until it is dropped.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use rustc_hash::FxHashSet;

use super::gpu::Gpu;
use super::vertices;
use crate::scene::state::Repaints;
use crate::scene::{ImageId, QuadId, Surface, TextureId, World};
use crate::view::Filtering;

/// A resource whose bytes are in the ledger for as long as it lives.
pub struct Counted<T> {
    pub resource: T,
    bytes: u64,
    ledger: Arc<AtomicU64>,
}

impl<T> Drop for Counted<T> {
    fn drop(&mut self) {
        self.ledger.fetch_sub(self.bytes, Relaxed);
    }
}

type GpuImage = Counted<wgpu::TextureView>;

/// An image with its sampler.
pub struct BoundImage {
    image: Arc<GpuImage>,
    clamp: [bool; 2],
    /// A bind group for each filtering, made when it is first needed.
    bind_groups: [OnceLock<wgpu::BindGroup>; 2],
}

impl BoundImage {
    fn new(image: Arc<GpuImage>, clamp: [bool; 2]) -> Self {
        Self { image, clamp, bind_groups: Default::default() }
    }

    pub fn bind_group(&self, gpu: &Gpu, filtering: Filtering) -> &wgpu::BindGroup {
        self.bind_groups[filtering as usize]
            .get_or_init(|| gpu.bindings.bind_image("image", &self.image.resource, self.clamp, filtering))
    }
}

pub struct TextureGroup {
    pub texture: TextureId,
    /// An image for each frame of the texture.
    pub frames: Vec<BoundImage>,
    quads: Vec<QuadId>,
    vertices: Counted<wgpu::Buffer>,
}

pub struct Chunk {
    pub groups: Vec<TextureGroup>,
}

/// Uploads chunks, buffers and images. It can be used from any thread.
pub struct Uploader {
    pub gpu: Gpu,
    pub world: Arc<World>,
    /// The images on the GPU, keyed by the address of their texels, which an earlier world may share.
    images: Mutex<HashMap<usize, Weak<GpuImage>>>,
    earlier: Weak<Uploader>,
    ledger: Arc<AtomicU64>,
}

/// Where a quad's vertices are, and all else that building indices needs.
#[derive(Clone, Copy, Default)]
pub struct QuadLocation {
    pub group: GroupId,
    pub first_vertex: u32,
    pub surface: Surface,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct GroupId {
    pub chunk: u32,
    index: u32,
}

pub struct Residency {
    pub uploader: Arc<Uploader>,
    pub sky: [Option<BoundImage>; 6],
    /// A counter that rises whenever a chunk is added or removed.
    pub revision: u64,
    chunks: HashMap<u32, Chunk>,
    /// The location of each quad. Only those of the drawn quads in resident chunks are valid.
    placements: Vec<QuadLocation>,
}

impl TextureGroup {
    pub fn vertices(&self) -> wgpu::BufferSlice<'_> {
        self.vertices.resource.slice(..)
    }
}

impl Uploader {
    pub fn buffer(&self, label: &str, bytes: &[u8], usage: wgpu::BufferUsages) -> Counted<wgpu::Buffer> {
        let buffer = self.gpu.buffer(label, bytes.len() as u64, usage);
        self.gpu.queue.write_buffer(&buffer, 0, bytes);
        self.enter(buffer, bytes.len() as u64)
    }

    fn enter<T>(&self, resource: T, bytes: u64) -> Counted<T> {
        self.ledger.fetch_add(bytes, Relaxed);
        Counted { resource, bytes, ledger: self.ledger.clone() }
    }

    fn images(&self) -> MutexGuard<'_, HashMap<usize, Weak<GpuImage>>> {
        self.images.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn bind(&self, label: &str, id: ImageId, clamp: [bool; 2]) -> BoundImage {
        let mut images = self.images();
        let levels = &self.world[id].levels;
        let address = Arc::as_ptr(levels).addr();
        let image = images.get(&address).and_then(Weak::upgrade).unwrap_or_else(|| {
            let view = self.inherited(address).unwrap_or_else(|| self.gpu.upload_image(label, levels));
            Arc::new(self.enter(view, self.world[id].bytes()))
        });
        images.insert(address, Arc::downgrade(&image));
        BoundImage::new(image, clamp)
    }

    fn inherited(&self, address: usize) -> Option<wgpu::TextureView> {
        let earlier = self.earlier.upgrade().filter(|earlier| earlier.gpu.device == self.gpu.device)?;
        let image = earlier.images().get(&address)?.upgrade()?;
        Some(image.resource.clone())
    }

    /// Uploads an image that is not among the world's.
    pub fn bind_own(&self, label: &str, image: image::RgbaImage) -> BoundImage {
        let bytes = image.len() as u64;
        BoundImage::new(Arc::new(self.enter(self.gpu.upload_image(label, &[image]), bytes)), [true; 2])
    }

    /// Makes a square texture with every mip level, for the caller to fill.
    pub fn blank(&self, label: &str, side: u32) -> (wgpu::Texture, BoundImage) {
        let texture = self.gpu.image_texture(label, glam::UVec2::splat(side), side.ilog2() + 1);
        let view = self.enter(texture.create_view(&Default::default()), 4 * u64::from(side).pow(2) * 4 / 3);
        (texture, BoundImage::new(Arc::new(view), [true; 2]))
    }

    /// Returns an image for each frame of the texture.
    pub fn bind_texture(&self, id: TextureId) -> Vec<BoundImage> {
        let texture = &self.world[id];
        texture.frames.iter().map(|&image| self.bind(&texture.name, image, texture.clamp)).collect()
    }

    /// Uploads the images of all drawn quads, a few megabytes for each item. They stay for as long as it is held, and
    /// a chunk that is uploaded meanwhile finds them there.
    pub fn upload_images_in_batches(&self) -> impl Iterator<Item = Vec<BoundImage>> {
        const BATCH_BYTES: u64 = 2 << 20;
        let drawn = self.world.summaries().iter().filter(|quad| quad.surface.contains(Surface::DRAWN));
        let textures: FxHashSet<TextureId> = drawn.map(|quad| quad.texture).collect();
        let mut textures = textures.into_iter();
        std::iter::from_fn(move || {
            let full = self.ledger.load(Relaxed) + BATCH_BYTES;
            let mut batch = self.bind_texture(textures.next()?);
            while self.ledger.load(Relaxed) < full
                && let Some(texture) = textures.next()
            {
                batch.extend(self.bind_texture(texture));
            }
            self.gpu.queue.submit([]);
            Some(batch)
        })
    }

    pub fn upload(&self, repaints: &Repaints, quads: impl Iterator<Item = QuadId>) -> Chunk {
        let upload = |vertices::VertexGroup { texture, quads, vertices }| {
            let vertices =
                self.buffer(&self.world[texture].name, bytemuck::cast_slice(&vertices), wgpu::BufferUsages::VERTEX);
            TextureGroup { texture, frames: self.bind_texture(texture), quads, vertices }
        };
        Chunk { groups: vertices::groups(&self.world, repaints, quads).into_iter().map(upload).collect() }
    }
}

impl Residency {
    pub fn new(gpu: Gpu, world: Arc<World>, earlier: Weak<Uploader>) -> Self {
        let placements = vec![QuadLocation::default(); world.quads.len()];
        let uploader = Arc::new(Uploader { gpu, world, images: Mutex::default(), earlier, ledger: Arc::default() });
        Self { uploader, sky: Default::default(), revision: 0, chunks: HashMap::new(), placements }
    }

    /// The bytes of all buffers and textures that exist now, including those of a chunk that is still being uploaded.
    pub fn bytes(&self) -> u64 {
        self.uploader.ledger.load(Relaxed)
    }

    pub fn load_everything(&mut self, repaints: &Repaints) {
        let uploader = self.uploader.clone();
        self.insert(0, uploader.upload(repaints, uploader.world.quads().map(|(id, _)| id)));
        self.sky = uploader.world.backdrop.sky.map(|face| face.map(|image| uploader.bind("sky", image, [true; 2])));
    }

    pub fn insert(&mut self, number: u32, chunk: Chunk) {
        for (group, index) in chunk.groups.iter().zip(0..) {
            for (&id, first_vertex) in group.quads.iter().zip((0..).step_by(4)) {
                let group = GroupId { chunk: number, index };
                let surface = self.uploader.world[id].surface;
                self.placements[id.index()] = QuadLocation { group, first_vertex, surface };
            }
        }
        self.chunks.insert(number, chunk);
        self.revision += 1;
    }

    pub fn remove(&mut self, number: u32) {
        self.chunks.remove(&number);
        self.revision += 1;
    }

    /// Takes out the sky and every chunk. The chunks' images stay on the GPU for as long as the result is held.
    pub fn clear(&mut self) -> Vec<Chunk> {
        self.sky = Default::default();
        self.revision += 1;
        self.chunks.drain().map(|(_, chunk)| chunk).collect()
    }

    pub fn placement(&self, quad: QuadId) -> QuadLocation {
        self.placements[quad.index()]
    }

    pub fn group(&self, id: GroupId) -> Option<&TextureGroup> {
        self.chunks.get(&id.chunk)?.groups.get(id.index as usize)
    }
}
