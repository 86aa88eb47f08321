//! Keeps the right quads on the GPU: the whole world, or the rooms that streaming orders.

use std::sync::Arc;

use crate::frame::StreamStatus;
use crate::render::{Chunk, WorldBuffers};
use crate::scene::state::Repaints;
use crate::support::job::Job;
use crate::visibility::rooms::RoomId;
use crate::visibility::streaming::StreamOrder;

#[derive(Default)]
pub struct ChunkLoader {
    /// What the chunks on the GPU were built from. `None` until something has been loaded.
    loaded: Option<ChunkLayout>,
    upload: Option<RoomUpload>,
}

/// What the chunks were built from. When it changes, they are all built again.
struct ChunkLayout {
    is_by_room: bool,
    repaints: Arc<Repaints>,
}

struct RoomUpload {
    room: RoomId,
    /// Dropping the job lets its thread finish on its own, and free what it made.
    worker: Job<Chunk>,
}

impl ChunkLoader {
    /// Adds the room that was being uploaded, if it is ready or `waits` is set. Returns whether a room was added.
    pub fn finish_upload(&mut self, buffers: &mut WorldBuffers, waits: bool) -> bool {
        let Some(upload) = self.upload.take_if(|upload| waits || upload.worker.is_finished()) else { return false };
        buffers.insert_chunk(upload.room.0 as u32, upload.worker.join());
        true
    }

    /// Loads and drops rooms as ordered. `streaming` is the status after the orders were given.
    pub fn carry_out(
        &mut self,
        orders: Vec<StreamOrder>,
        streaming: Option<&StreamStatus>,
        repaints: &Arc<Repaints>,
        buffers: &mut WorldBuffers,
    ) {
        let is_by_room = streaming.is_some();
        let is_same = self.loaded.as_ref().is_some_and(|loaded| {
            loaded.is_by_room == is_by_room && (Arc::ptr_eq(&loaded.repaints, repaints) || loaded.repaints == *repaints)
        });
        self.loaded = Some(ChunkLayout { is_by_room, repaints: repaints.clone() });
        if !is_same {
            self.load_afresh(streaming, repaints, buffers);
        } else if let Some(status) = streaming {
            for order in orders {
                match order {
                    StreamOrder::Load(room) => self.load_room(room, status, repaints, buffers),
                    StreamOrder::Drop(room) => buffers.remove_chunk(room.0 as u32),
                }
            }
        }
    }

    fn load_afresh(&mut self, streaming: Option<&StreamStatus>, repaints: &Arc<Repaints>, buffers: &mut WorldBuffers) {
        self.upload = None;
        let old_chunks = buffers.take_chunks();
        match streaming {
            Some(status) => {
                for room in status.policy.resident().iter().copied().chain(status.policy.loading()) {
                    self.load_room(room, status, repaints, buffers);
                }
            }
            None => buffers.load_everything(repaints),
        }
        // The old chunks are dropped last, so that the new ones find their images still on the GPU.
        drop(old_chunks);
    }

    /// A room that the frame already counts on is uploaded at once, and any other in the background.
    fn load_room(&mut self, room: RoomId, status: &StreamStatus, repaints: &Arc<Repaints>, buffers: &mut WorldBuffers) {
        let uploader = buffers.uploader().clone();
        let rooms = status.rooms.clone();
        let repaints = repaints.clone();
        let upload = move || uploader.upload(&repaints, rooms[room].quads.iter().copied());
        if status.policy.loading() == Some(room) {
            self.upload = Some(RoomUpload { room, worker: Job::start(upload) });
        } else {
            buffers.insert_chunk(room.0 as u32, upload());
        }
    }
}
