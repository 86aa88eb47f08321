//! One world on the GPU: what stays from frame to frame, and what each frame writes.

use std::sync::{Arc, Weak};

use super::batches::Batches;
use super::gpu::{DynamicBuffer, Gpu};
use super::meshes::MeshBuffers;
use super::painting::PaintingBuffers;
use super::particles::ParticleBuffers;
use super::residency::{Chunk, Residency, Uploader};
use crate::frame::Frame;
use crate::scene::World;
use crate::scene::state::Repaints;

/// A world's buffers and textures. Their owner decides which chunks of quads they hold. Meshes, paintings and
/// the images of particles are uploaded when a frame first needs them.
pub struct WorldBuffers {
    /// The world that is drawn. The uploader's may be an earlier revision of it, whose things are out of date.
    world: Arc<World>,
    pub(super) residency: Residency,
    pub(super) meshes: MeshBuffers,
    pub(super) particles: ParticleBuffers,
    pub(super) painting: PaintingBuffers,
    /// The solid, the jello and the alpha pass.
    pub(super) passes: [Batches; 3],
    /// The fog fade of each chunk.
    pub(super) fog_fades: DynamicBuffer,
    /// A copy of what `fog_fades` holds, so that unchanged values are not written again.
    fog_fade_list: Vec<f32>,
}

/// A world that is about to be replaced. While it lasts, its successor can share its images.
#[derive(Clone, Default)]
pub struct Predecessor(Weak<Uploader>);

impl Predecessor {
    pub fn world(&self) -> Option<Arc<World>> {
        Some(self.0.upgrade()?.world.clone())
    }
}

impl WorldBuffers {
    pub fn new(gpu: &Gpu, world: Arc<World>, earlier: Predecessor) -> Self {
        Self {
            residency: Residency::new(gpu.clone(), world.clone(), earlier.0),
            world,
            meshes: MeshBuffers::new(),
            particles: ParticleBuffers::new(),
            painting: PaintingBuffers::new(),
            passes: [Batches::new("solid", false), Batches::new("jello", true), Batches::new("alpha", false)],
            fog_fades: DynamicBuffer::new("fog fades", wgpu::BufferUsages::VERTEX),
            fog_fade_list: Vec::new(),
        }
    }

    /// Whether these buffers can draw another world as they are.
    pub fn suit(&self, world: &World) -> bool {
        let own = &self.world;
        own.shares_quads_with(world)
            && own.meshes.is_shared_with(&world.meshes)
            && own.images.is_shared_with(&world.images)
    }

    /// Goes on with a world that these buffers [suit](Self::suit).
    pub fn revise(&mut self, world: Arc<World>) {
        self.world = world;
    }

    pub fn as_predecessor(&self) -> Predecessor {
        Predecessor(Arc::downgrade(&self.residency.uploader))
    }

    pub fn resident_bytes(&self) -> u64 {
        self.residency.bytes()
    }

    pub fn uploader(&self) -> &Arc<Uploader> {
        &self.residency.uploader
    }

    /// Uploads every quad as chunk 0, and the sky.
    pub fn load_everything(&mut self, repaints: &Repaints) {
        self.residency.load_everything(repaints);
    }

    /// Adds a chunk. `number` is its index in a frame's fog fades.
    pub fn insert_chunk(&mut self, number: u32, chunk: Chunk) {
        self.residency.insert(number, chunk);
    }

    /// Drops a chunk, and the textures of all meshes, since some were only needed in that chunk. The next frame uploads
    /// those that it shows.
    pub fn remove_chunk(&mut self, number: u32) {
        self.residency.remove(number);
        self.meshes.textures.clear();
    }

    /// Takes out every chunk. Their images stay on the GPU for as long as the result is held.
    pub fn take_chunks(&mut self) -> Vec<Chunk> {
        self.residency.clear()
    }

    /// Uploads the meshes and textures that the frame needs and earlier frames did not.
    pub fn upload_for(&mut self, frame: &Frame) {
        self.meshes.upload_for(&frame.visible, &self.residency.uploader);
        self.particles.upload_for(&frame.visible, &self.residency.uploader);
    }

    /// Writes the frame's indices and instances.
    pub fn write(&mut self, frame: &Frame) {
        let uploader = &*self.residency.uploader;
        let list = &frame.visible.quads;
        for (batches, quads) in self.passes.iter_mut().zip([&list.solid, &list.jello, &list.alpha]) {
            batches.update(&uploader.gpu, &self.residency, quads);
        }
        if self.fog_fade_list != frame.fog_fades {
            self.fog_fade_list.clone_from(&frame.fog_fades);
            self.fog_fades.write(&uploader.gpu, &self.fog_fade_list);
        }
        self.meshes.write(&self.world, &frame.visible, uploader);
        self.particles.write(&self.world, &frame.visible, uploader);
        self.painting.write(frame, uploader);
    }
}
