//! Which rooms to keep, after Soul Reaver: a state machine that knows neither the GPU nor threads.
//!
//! The caller reports where the camera is and which loads have finished, and carries out the [`StreamOrder`]s.

use std::collections::BTreeMap;

use glam::Vec3;

use super::rooms::{RoomId, Rooms};
use crate::scene::{Aabb, QuadSet, Ray, World};
use crate::view::Streaming;

/// A room is fully clear once the camera is this near its portal.
const CLEAR_WITHIN: f32 = 40.0;
/// A room is all fog while the camera is this far from its portal, or further.
const HIDDEN_BEYOND: f32 = 63.0;
/// A room is loaded once the camera is this near its portal. At normal speed that is a tenth of a second before the
/// room leaves the fog, so nothing is seen to arrive.
const LOAD_WITHIN: f32 = 70.0;
/// A room is dropped beyond this distance. The gap to [`LOAD_WITHIN`] keeps a camera that dithers from thrashing.
/// The distance is under half of a 17 m room, so that such a room's neighbours are seldom resident together.
const DROP_BEYOND: f32 = 82.0;
/// In strict mode, how near a portal the camera must pass to enter its room.
const TRIGGER_REACH: f32 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StreamOrder {
    Load(RoomId),
    Drop(RoomId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoomState {
    Current,
    Resident,
    Loading,
    Absent,
}

/// The part of a world that streaming has on the GPU.
#[derive(Clone, Default)]
pub struct ResidentSet {
    pub quads: QuadSet,
    pub bounds: Aabb,
}

#[derive(Clone, Default)]
pub struct StreamPolicy {
    current: Option<RoomId>,
    loading: Option<RoomId>,
    resident: Vec<RoomId>,
    /// The rooms worth keeping, each with the distance of the furthest portal on the best way to it.
    reach: BTreeMap<RoomId, f32>,
    last_position: Option<Vec3>,
    is_adrift: bool,
}

impl StreamPolicy {
    pub fn resident_part(&self, world: &World, rooms: &Rooms) -> ResidentSet {
        let mut quads = QuadSet::with_capacity(world.quads.len());
        quads.extend(self.resident.iter().flat_map(|&room| &rooms[room].quads).map(|quad| quad.index()));
        ResidentSet {
            quads,
            bounds: self.resident.iter().map(|&room| rooms[room].bounds).reduce(Aabb::union).unwrap_or_default(),
        }
    }

    /// Returns the rooms to load and drop for a camera at `position`. `located` is the room that it is really in.
    pub fn update(&mut self, rooms: &Rooms, mode: Streaming, position: Vec3, located: RoomId) -> Vec<StreamOrder> {
        let step = Ray::between(self.last_position.unwrap_or(position), position);
        self.last_position = Some(position);
        let passes_portal =
            rooms[located].portals.iter().any(|portal| portal.bounds.grown(TRIGGER_REACH).clip(&step).is_some());
        if mode == Streaming::Follow || self.current.is_none() || passes_portal {
            self.current = Some(located);
        }
        self.is_adrift = self.current != Some(located);
        if self.is_adrift {
            return Vec::new();
        }
        self.measure(rooms, position, located);

        let mut orders: Vec<StreamOrder> =
            self.resident.extract_if(.., |room| !self.reach.contains_key(room)).map(StreamOrder::Drop).collect();
        if self.loading.is_none() {
            let wanted =
                self.reach.iter().filter(|&(room, &distance)| distance <= LOAD_WITHIN && !self.resident.contains(room));
            self.loading = wanted.min_by(|a, b| a.1.total_cmp(b.1)).map(|(&room, _)| room);
            orders.extend(self.loading.map(StreamOrder::Load));
        }
        orders
    }

    fn measure(&mut self, rooms: &Rooms, position: Vec3, current: RoomId) {
        // The distance is below zero, so that the current room comes before one whose doorway the camera stands in.
        self.reach = BTreeMap::from([(current, -1.0)]);
        let mut pending = vec![current];
        while let Some(room) = pending.pop() {
            for portal in &rooms[room].portals {
                let distance = portal.bounds.distance(position).max(self.reach[&room]);
                if distance <= DROP_BEYOND && self.reach.get(&portal.beyond).is_none_or(|&known| distance < known) {
                    self.reach.insert(portal.beyond, distance);
                    pending.push(portal.beyond);
                }
            }
        }
    }

    /// Notes that the room being loaded has arrived. If the camera has left meanwhile, the next update drops it.
    pub fn finish_loading(&mut self) {
        self.resident.extend(self.loading.take());
    }

    pub fn loading(&self) -> Option<RoomId> {
        self.loading
    }

    pub fn current(&self) -> Option<RoomId> {
        self.current
    }

    /// Whether, in strict mode, the camera got into a room without passing a portal. Nothing streams meanwhile.
    pub fn is_adrift(&self) -> bool {
        self.is_adrift
    }

    pub fn resident(&self) -> &[RoomId] {
        &self.resident
    }

    pub fn state(&self, room: RoomId) -> RoomState {
        match (self.resident.contains(&room), self.current == Some(room)) {
            (true, true) => RoomState::Current,
            (true, false) => RoomState::Resident,
            (false, _) if self.loading == Some(room) => RoomState::Loading,
            (false, _) => RoomState::Absent,
        }
    }

    /// How far a room has sunk into the fog, from 0 to 1.
    pub fn fog_fade(&self, room: RoomId) -> f32 {
        let distance = self.reach.get(&room).copied().unwrap_or(DROP_BEYOND);
        let fraction = ((distance - CLEAR_WITHIN) / (HIDDEN_BEYOND - CLEAR_WITHIN)).clamp(0.0, 1.0);
        fraction * fraction * (3.0 - 2.0 * fraction)
    }
}
