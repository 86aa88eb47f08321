//! Carries out the streaming policy's orders: loads rooms on a background thread, and frees them.

use std::sync::Arc;
use std::thread::JoinHandle;

use glam::Vec3;

use super::residency::{Chunk, Residency};
use super::stage::Pace;
use crate::scene::{Rgb, Scene};
use crate::view::Streaming;
use crate::visibility::Resident;
use crate::visibility::rooms::{RoomId, Rooms};
use crate::visibility::streaming::{Order, Policy};

/// Where there is no sky to take it from.
const PLAIN_HAZE: Rgb = [84, 92, 106];

#[derive(Clone)]
pub struct StreamStatus {
    pub rooms: Arc<Rooms>,
    pub policy: Policy,
}

pub struct Streamer {
    pub status: StreamStatus,
    pub resident: Resident,
    pub haze: Rgb,
    loading: Option<Loading>,
}

struct Loading {
    room: RoomId,
    /// Dropping it lets the thread finish on its own, and free what it made.
    worker: JoinHandle<Chunk>,
}

impl Streamer {
    pub fn new(scene: &Scene) -> Self {
        let sides = scene.sky[1..].iter().flatten().map(|&face| scene[face].mean_colour().extend(1.0));
        let dusk = |sum: glam::Vec4| (sum.truncate() / sum.w * 0.75).to_array().map(|channel| channel as u8);
        Self {
            status: StreamStatus { rooms: Arc::new(Rooms::build(scene)), policy: Policy::default() },
            resident: Resident::default(),
            haze: sides.reduce(|a, b| a + b).map_or(PLAIN_HAZE, dusk),
            loading: None,
        }
    }

    pub fn update(&mut self, scene: &Scene, residency: &mut Residency, mode: Streaming, position: Vec3, pace: Pace) {
        let rooms = self.status.rooms.clone();
        let Some(located) = rooms.at(scene, position) else { return };
        let revision = residency.revision;
        loop {
            if let Some(Loading { room, worker }) =
                self.loading.take_if(|loading| pace == Pace::Settled || loading.worker.is_finished())
            {
                residency.insert(room.0 as u32, worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
                self.status.policy.finish_loading();
            }
            for order in self.status.policy.update(&rooms, mode, position, located) {
                match order {
                    Order::Drop(room) => residency.remove(room.0 as u32),
                    Order::Load(room) => {
                        let (rooms, uploader) = (rooms.clone(), residency.uploader.clone());
                        let worker = std::thread::spawn(move || uploader.upload(rooms[room].quads.iter().copied()));
                        self.loading = Some(Loading { room, worker });
                    }
                }
            }
            if pace == Pace::Live || self.loading.is_none() {
                break;
            }
        }
        if residency.revision != revision {
            self.resident = self.status.policy.resident_part(scene, &rooms);
        }
    }
}
