//! Runs the streaming policy. Whoever draws the frames carries out its orders, and says when a room has arrived.

use std::sync::Arc;

use glam::Vec3;

use super::{FrameInput, Pace};
use crate::scene::{Rgb, ThingId, World};
use crate::support::job::Job;
use crate::view::View;
use crate::visibility::rooms::{RoomId, Rooms};
use crate::visibility::streaming::{ResidentSet, StreamOrder, StreamPolicy};

/// The haze has this colour where there is no sky to take one from.
const PLAIN_HAZE: Rgb = [84, 92, 106];

#[derive(Clone)]
pub struct StreamStatus {
    pub rooms: Arc<Rooms>,
    pub policy: StreamPolicy,
    /// The colour of the fog in which the loaded world ends.
    pub haze: Rgb,
    /// Where each thing first stands, and the room there.
    homes: Vec<(Vec3, Option<RoomId>)>,
}

#[derive(Default)]
pub struct Streamer {
    /// The job that divides the level into rooms, which can take longer than a frame. Until it is done, the level is
    /// drawn whole.
    dividing: Option<Job<StreamStatus>>,
    /// The status is kept while streaming is off, so that the level is only divided once.
    status: Option<StreamStatus>,
    is_on: bool,
    resident: ResidentSet,
    /// The rooms that `resident` was made from.
    resident_rooms: Vec<RoomId>,
}

impl StreamStatus {
    fn new(world: &World) -> Self {
        let sides = world.backdrop.sky[1..5].iter().flatten().map(|&face| world[face].mean_colour().extend(1.0));
        let darkened_mean = |sum: glam::Vec4| (sum.truncate() / sum.w * 0.75).to_array().map(|channel| channel as u8);
        let haze = sides.reduce(|a, b| a + b).map_or(PLAIN_HAZE, darkened_mean);
        Self { rooms: Arc::new(Rooms::build(world)), policy: StreamPolicy::default(), haze, homes: Vec::new() }
    }

    fn room_of(&self, world: &World, thing: ThingId, position: Vec3) -> Option<RoomId> {
        match self.homes.get(thing.index()) {
            Some(&(home, room)) if home == position => room,
            _ => self.rooms.at(world, position + Vec3::Y),
        }
    }

    fn find_homes(&mut self, world: &World) {
        self.homes =
            world.things().map(|(id, thing)| (thing.position, self.room_of(world, id, thing.position))).collect();
    }

    /// The fog fade of the room that the thing is in now. `None` if that room is not resident.
    pub fn fog_fade_of(&self, input: FrameInput, thing: ThingId) -> Option<f32> {
        let position = input.state().position(input.world, thing, input.tick());
        let room = self.room_of(input.world, thing, position);
        room.filter(|room| self.policy.resident().contains(room)).map(|room| self.policy.fog_fade(room))
    }
}

impl Streamer {
    pub fn status(&self) -> Option<&StreamStatus> {
        self.status.as_ref().filter(|_| self.is_on)
    }

    pub fn resident(&self) -> Option<&ResidentSet> {
        self.status().map(|_| &self.resident)
    }

    pub fn is_busy(&self) -> bool {
        self.is_on && self.status().is_none_or(|status| status.policy.loading().is_some())
    }

    /// Goes on with a revision of the world that has the same quads.
    pub fn revise(&mut self, world: &World) {
        if let Some(status) = self.status.as_mut().filter(|_| self.is_on) {
            status.find_homes(world);
        }
    }

    pub fn room_arrived(&mut self) {
        if let Some(status) = &mut self.status {
            status.policy.finish_loading();
        }
    }

    pub fn update(&mut self, world: &Arc<World>, view: &View, pace: Pace) -> Vec<StreamOrder> {
        let mode = view.display.stream.filter(|_| !world.volumes.all.is_empty());
        self.is_on = mode.is_some();
        let Some(mode) = mode else {
            if let Some(status) = &mut self.status {
                status.policy = StreamPolicy::default();
            }
            return Vec::new();
        };
        if self.status.is_none() && self.dividing.is_none() {
            let world = world.clone();
            self.dividing = Some(Job::start(move || StreamStatus::new(&world)));
        }
        if let Some(worker) = self.dividing.take_if(|worker| pace == Pace::Settled || worker.is_finished()) {
            self.status.insert(worker.join()).find_homes(world);
        }
        let Some(StreamStatus { rooms, policy, .. }) = &mut self.status else { return Vec::new() };
        let Some(located) = rooms.at(world, view.camera.position) else { return Vec::new() };
        let mut orders = policy.update(rooms, mode, view.camera.position, located);
        while pace == Pace::Settled && policy.loading().is_some() {
            policy.finish_loading();
            orders.extend(policy.update(rooms, mode, view.camera.position, located));
        }
        if self.resident_rooms != policy.resident() {
            policy.resident().clone_into(&mut self.resident_rooms);
            self.resident = policy.resident_part(world, rooms);
        }
        orders
    }
}
