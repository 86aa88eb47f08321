//! The body that a user walks, and the doors and trigger volumes that it meets.

use std::collections::BTreeSet;

use glam::{Vec3, Vec3Swizzles};

use crate::formats::oni::objects::TriggerVolume;
use crate::play::collision::Passage;
use crate::play::keys::{Keys, WalkInput};
use crate::play::surroundings::CROUCHED;
use crate::play::walker::{Landing, Terrain, Walker};
use crate::scene::{Aabb, Shape, State, ThingData, ThingId, ThingKind, World};

const DOORS_OPEN_WITHIN: f32 = 30.0;
/// A body that is this far past a door is clear of it.
const DOORWAY: f32 = 8.0;
const JUMPS_KEPT: usize = 4;

#[derive(Clone)]
pub struct Player {
    pub walker: Walker,
    /// The last landing, if it ended a real fall.
    pub landing: Option<Landing>,
    /// How far the last tick moved the body over the ground.
    pub speed: f32,
    /// The last few jumps, the latest first. That one grows while the body is in the air.
    pub jumps: Vec<Jump>,
    pub is_crouched: bool,
    /// The trigger volumes that the body is in.
    pub volumes: Vec<ThingId>,
    /// Those of `volumes` that were ready to go off at the last step.
    pub(super) armed_volumes: BTreeSet<ThingId>,
}

#[derive(Clone, Copy)]
pub struct Jump {
    take_off: Vec3,
    /// How far the feet went over the ground.
    pub length: f32,
    /// How far the feet rose above the take-off.
    pub height: f32,
}

/// Whether a trigger volume is on, and is one that the player sets off.
pub(super) fn is_armed(world: &World, state: &State, volume: ThingId) -> bool {
    let ThingData::Volume(record) = &world[volume].data else { return false };
    // A level without a player's record is walked as Konoko, whose team is the first.
    let team = match world.player().map(|player| &world[player].data) {
        Some(ThingData::Character(player)) => player.team,
        _ => 0,
    };
    let admits_team = record.teams.unbounded_shr(team) & 1 == 1;
    state[volume].is_active == Some(true) && (admits_team || record.flags & TriggerVolume::PLAYER_ONLY != 0)
}

impl Player {
    pub(super) fn new(feet: Vec3) -> Self {
        Self {
            walker: Walker::new(feet),
            landing: None,
            speed: 0.0,
            jumps: Vec::new(),
            is_crouched: false,
            volumes: Vec::new(),
            armed_volumes: BTreeSet::new(),
        }
    }

    pub(super) fn step(&mut self, terrain: Terrain, input: WalkInput) {
        self.is_crouched = input.keys.contains(Keys::C);
        let before = self.walker.feet;
        let was_jumping = self.walker.is_jumping();
        if let Some(landing) = self.walker.tick(terrain, input) {
            self.landing = (landing.fall >= 1.0).then_some(landing);
        }
        let feet = self.walker.feet;
        self.speed = if self.walker.death.is_some() { 0.0 } else { before.xz().distance(feet.xz()) };
        let takes_off = self.walker.is_jumping() && !was_jumping;
        if takes_off {
            self.jumps.insert(0, Jump { take_off: before, length: 0.0, height: 0.0 });
            self.jumps.truncate(JUMPS_KEPT);
        }
        if let Some(jump) = self.jumps.first_mut().filter(|_| takes_off || was_jumping) {
            jump.length = jump.take_off.xz().distance(feet.xz());
            jump.height = jump.height.max(feet.y - jump.take_off.y);
        }
    }

    /// Whether the player is in a trigger volume that is on, and that the player sets off.
    pub fn sets_off(&self, volume: ThingId) -> bool {
        self.armed_volumes.contains(&volume)
    }

    pub(super) fn find_volumes(&mut self, world: &World, state: &State) {
        let body = [1.0, CROUCHED / 2.0, CROUCHED].map(|height| self.walker.feet + Vec3::Y * height);
        let holds_body = |&id: &ThingId| {
            let Shape::Marker { world_from_cube, .. } = world[id].shape else { return false };
            let cube_from_world = world_from_cube.inverse();
            body.iter().any(|&point| Aabb::UNIT.contains(cube_from_world.transform_point3(point)))
        };
        self.volumes = world.things_with(ThingKind::Volume, None).iter().copied().filter(holds_body).collect();
        self.armed_volumes = self.volumes.iter().copied().filter(|&id| is_armed(world, state, id)).collect();
    }

    /// The doors that would open for the player now.
    pub(super) fn doors_near(&self, world: &World, state: &State) -> BTreeSet<ThingId> {
        let feet = self.walker.feet;
        let opens = |&door: &ThingId| match Passage::of(world, state, door) {
            Passage::Opens => true,
            // Once a one-way door is open, it waits for the player to go through.
            Passage::OpensFrom(side) => {
                let ahead = side.dot(feet - world[door].bounds.centre());
                ahead > if state[door].animation.opening > 0 { -DOORWAY } else { 0.0 }
            }
            Passage::Locked | Passage::Jammed => false,
        };
        let doors = world.things_with(ThingKind::Door, None).iter().copied();
        doors.filter(|&door| world[door].bounds.distance(feet) < DOORS_OPEN_WITHIN).filter(opens).collect()
    }
}
