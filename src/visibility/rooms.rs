//! Divides a world into rooms. A hall is many volumes, so volumes are joined except across doorway-sized portals.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;

use crate::scene::{Aabb, QuadId, Ray, VolumeId, World};

/// Volumes are joined across any portal that is wider than this. A double door is about 45 units wide.
const WIDEST_DOORWAY: f32 = 64.0;
/// A volume with less floor area than this is a threshold or a niche, not a room.
const LEAST_FLOOR: f32 = 900.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RoomId(pub usize);

#[derive(Clone, Debug, Default)]
pub struct Room {
    /// Up to seven letters of the world's name, and then the room's number.
    pub name: String,
    pub volumes: Vec<VolumeId>,
    pub quads: Vec<QuadId>,
    /// The box around the room's volumes and quads.
    pub bounds: Aabb,
    /// The middle of the box around the room's volumes.
    pub centre: Vec3,
    pub portals: Vec<Doorway>,
}

#[derive(Clone, Copy, Debug)]
pub struct Doorway {
    pub beyond: RoomId,
    /// The place of the matching portal in the room beyond.
    pub twin: usize,
    pub bounds: Aabb,
}

#[derive(Default)]
pub struct Rooms {
    pub all: Vec<Room>,
    of_volume: Vec<RoomId>,
}

impl std::ops::Index<RoomId> for Rooms {
    type Output = Room;

    fn index(&self, id: RoomId) -> &Room {
        &self.all[id.0]
    }
}

impl Rooms {
    pub fn build(world: &World) -> Self {
        let letters: String = world.name.chars().filter(char::is_ascii_alphabetic).take(7).collect();
        let prefix = if letters.is_empty() { "room".into() } else { letters.to_ascii_lowercase() };
        let mut rooms = Self::default();
        let mut room_of_leader = BTreeMap::new();
        for (leader, volume) in join_volumes(world).into_iter().zip((0..).map(VolumeId)) {
            let id = *room_of_leader.entry(leader).or_insert_with(|| {
                rooms.all.push(Room { name: format!("{prefix}{}", rooms.all.len() + 1), ..Room::default() });
                RoomId(rooms.all.len() - 1)
            });
            rooms.all[id.0].volumes.push(volume);
            rooms.of_volume.push(id);
        }
        rooms.add_doorways(world);

        let homes: Vec<_> = world
            .quads
            .par_iter()
            .map(|quad| rooms.at(world, quad.just_in_front()).filter(|_| !quad.is_broken()))
            .collect();
        for (home, quad) in homes.into_iter().zip((0..).map(QuadId)) {
            if let Some(home) = home {
                rooms.all[home.0].quads.push(quad);
            }
        }
        for room in &mut rooms.all {
            let floor = room.volumes.iter().map(|&volume| world[volume].bounds).reduce(Aabb::union).unwrap_or_default();
            room.centre = floor.centre();
            room.bounds = room.quads.iter().map(|&quad| world[quad].bounds()).fold(floor, Aabb::union);
        }
        rooms
    }

    fn add_doorways(&mut self, world: &World) {
        let mut seen = BTreeSet::new();
        for (volume, portal) in world.volumes.portals() {
            let [here, there] = [volume, portal.beyond].map(|volume| self.of_volume[volume.index()]);
            // A portal that only one side lists still gets both of its ends.
            if here != there && seen.insert((here.min(there), here.max(there), portal.quad)) {
                let bounds = world[portal.quad].bounds();
                let [place_here, place_there] = [here, there].map(|room| self[room].portals.len());
                self.all[here.0].portals.push(Doorway { beyond: there, twin: place_there, bounds });
                self.all[there.0].portals.push(Doorway { beyond: here, twin: place_here, bounds });
            }
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = RoomId> + use<> {
        (0..self.all.len()).map(RoomId)
    }

    /// The room that a point is in, or belongs with.
    pub fn at(&self, world: &World, point: Vec3) -> Option<RoomId> {
        world.volumes.nearest(point).map(|volume| self.of_volume[volume.index()])
    }

    /// Names a portal, such as `depot2,12`: the room beyond, and the number of the matching portal there.
    pub fn portal_name(&self, doorway: &Doorway) -> String {
        format!("{},{}", self[doorway.beyond].name, doorway.twin + 1)
    }
}

/// For each volume, the one that stands for its room.
fn join_volumes(world: &World) -> Vec<usize> {
    fn leader(leaders: &mut [usize], mut volume: usize) -> usize {
        while leaders[volume] != volume {
            leaders[volume] = leaders[leaders[volume]];
            volume = leaders[volume];
        }
        volume
    }
    let mut leaders: Vec<usize> = (0..world.volumes.all.len()).collect();
    let mut floors: Vec<f32> =
        world.volumes.all.iter().map(|volume| volume.bounds.size().xz().element_product()).collect();
    let mut join = |pair: [VolumeId; 2], if_floor_under: f32| {
        let [own, other] = pair.map(|volume| leader(&mut leaders, volume.index()));
        if own != other && floors[own] < if_floor_under {
            leaders[own] = other;
            floors[other] += floors[own];
        }
    };
    for (id, portal) in world.volumes.portals() {
        if world[portal.quad].bounds().size().xz().length() > WIDEST_DOORWAY {
            join([id, portal.beyond], f32::MAX);
        }
    }
    for (id, _) in world.volumes.iter() {
        for below in overlooked_from(world, id) {
            join([id, below], f32::MAX);
        }
    }
    // Small volumes are joined last, so that only what is still small counts as a threshold.
    for (id, portal) in world.volumes.portals() {
        join([id, portal.beyond], LEAST_FLOOR);
    }
    (0..leaders.len()).map(|volume| leader(&mut leaders, volume)).collect()
}

/// The volumes that a balcony looks down on. No portal leads there, but they share its walls and ceiling.
fn overlooked_from(world: &World, id: VolumeId) -> impl Iterator<Item = VolumeId> {
    const BESIDE: f32 = 8.0;
    const MOST_CANDIDATES: usize = 32;
    let eyes = move |volume: VolumeId| {
        let bounds = world[volume].bounds;
        [[0.2, 0.2], [0.8, 0.2], [0.5, 0.5], [0.2, 0.8], [0.8, 0.8]]
            .map(|[x, z]| bounds.min + bounds.size() * Vec3::new(x, 0.0, z) + Vec3::Y * world.scale.eye_height)
    };
    let is_clear = |ray: &Ray| world.first_hit(ray, |_, quad| quad.divides_rooms()).is_none();
    let own = world[id].bounds.grown(BESIDE);
    let below = Aabb { min: own.min.with_y(f32::MIN), max: own.max.with_y(own.min.y - world.scale.eye_height) };
    let candidates = world.volumes.near(below).into_iter().filter(move |&other| world[other].bounds.overlaps(below));
    candidates.take(MOST_CANDIDATES).filter(move |&other| {
        // These points are level with the balcony, in the air that belongs to the volume below.
        let raised = eyes(other).into_iter().map(|eye| Ray::between(eye, eye.with_y(eyes(id)[0].y)));
        let raised_points = raised.filter(is_clear).map(|ray| ray.at(1.0));
        // A third of the 25 lines of sight is more than a door or a window lets through.
        raised_points.flat_map(|to| eyes(id).map(|from| Ray::between(from, to))).filter(is_clear).count() > 8
    })
}
