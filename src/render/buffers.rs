//! One world on the GPU: what stays from frame to frame, and what each frame writes.

use std::sync::{Arc, Weak};

use super::batches::Batches;
use super::gpu::{DynamicBuffer, Gpu};
use super::meshes::MeshBuffers;
use super::painting::PaintingBuffers;
use super::residency::{Chunk, Residency, Uploader};
use crate::frame::{Frame, StreamStatus};
use crate::scene::World;
use crate::scene::state::Repaints;
use crate::support::job::Job;
use crate::visibility::rooms::RoomId;

/// What the chunks were built from.
#[derive(Default, PartialEq)]
struct ChunkKey {
    is_by_room: bool,
    repaints: Arc<Repaints>,
}

struct Loading {
    room: RoomId,
    /// Dropping it lets the thread finish on its own, and free what it made.
    worker: Job<Chunk>,
}

pub struct WorldBuffers {
    pub(super) residency: Residency,
    pub(super) meshes: MeshBuffers,
    pub(super) painting: PaintingBuffers,
    /// Solid, jello, alpha.
    pub(super) passes: [Batches; 3],
    /// One for each chunk.
    pub(super) fog_fades: DynamicBuffer,
    fog_fade_list: Vec<f32>,
    key: ChunkKey,
    loading: Option<Loading>,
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
            residency: Residency::new(gpu.clone(), world, earlier.0),
            meshes: MeshBuffers::new(),
            painting: PaintingBuffers::new(),
            passes: [Batches::new("solid", false), Batches::new("jello", true), Batches::new("alpha", false)],
            fog_fades: DynamicBuffer::new("veils", wgpu::BufferUsages::VERTEX),
            fog_fade_list: Vec::new(),
            key: ChunkKey::default(),
            loading: None,
        }
    }

    pub fn as_predecessor(&self) -> Predecessor {
        Predecessor(Arc::downgrade(&self.residency.uploader))
    }

    pub fn resident_bytes(&self) -> u64 {
        self.residency.bytes()
    }

    pub fn has_room_arrived(&self) -> bool {
        self.loading.as_ref().is_some_and(|loading| loading.worker.is_finished())
    }

    /// Uploads what the frame needs, starts on the room that it is waiting for, and frees the rooms that it has left.
    pub fn keep_for(&mut self, frame: &Frame) {
        let repaints = &frame.visible.state.repaints;
        let is_by_room = frame.streaming.is_some();
        let is_repainted = !Arc::ptr_eq(repaints, &self.key.repaints) && *repaints != self.key.repaints;
        let mut _images_in_use = Vec::new();
        if is_by_room != self.key.is_by_room || is_repainted {
            _images_in_use = self.residency.clear();
            self.loading = None;
        }
        self.key = ChunkKey { is_by_room, repaints: repaints.clone() };
        match frame.streaming {
            Some(status) => self.keep_rooms(status),
            None if !self.residency.has(0) => self.residency.load_everything(repaints),
            None => {}
        }
        self.meshes.keep_for(frame.visible, &self.residency.uploader);
    }

    fn keep_rooms(&mut self, StreamStatus { rooms, policy, .. }: &StreamStatus) {
        if self.residency.retain(|number| policy.resident().contains(&RoomId(number as usize))) {
            self.meshes.textures.clear();
        }
        let uploader = self.residency.uploader.clone();
        for &room in policy.resident() {
            if !self.residency.has(room.0 as u32) {
                let chunk = match self.loading.take_if(|loading| loading.room == room) {
                    Some(loading) => loading.worker.join(),
                    None => uploader.upload(&self.key.repaints, rooms[room].quads.iter().copied()),
                };
                self.residency.insert(room.0 as u32, chunk);
            }
        }
        self.loading.take_if(|loading| policy.loading() != Some(loading.room));
        if let Some(room) = policy.loading().filter(|_| self.loading.is_none()) {
            let rooms = rooms.clone();
            let repaints = self.key.repaints.clone();
            let worker = Job::start(move || uploader.upload(&repaints, rooms[room].quads.iter().copied()));
            self.loading = Some(Loading { room, worker });
        }
    }

    /// Writes the frame's indices and instances.
    pub fn write(&mut self, frame: &Frame) {
        let uploader = &*self.residency.uploader;
        let list = frame.visible.quads();
        for (batches, quads) in self.passes.iter_mut().zip([&list.solid, &list.jello, &list.alpha]) {
            batches.update(&uploader.gpu, &self.residency, quads);
        }
        if frame.streaming.is_some() || self.fog_fade_list != [0.0] {
            self.fog_fade_list.clear();
            match frame.streaming {
                Some(StreamStatus { rooms, policy, .. }) => {
                    self.fog_fade_list.extend(rooms.ids().map(|room| policy.fog_fade(room)));
                }
                None => self.fog_fade_list.push(0.0),
            }
            self.fog_fades.write(&uploader.gpu, &self.fog_fade_list);
        }
        self.meshes.write(frame.visible, uploader);
        self.painting.write(frame.visible, uploader);
    }
}
