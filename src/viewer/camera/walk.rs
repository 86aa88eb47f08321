//! Walking in the window: a walker on a fixed tick, drawn between its ticks.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;

use super::fly::FlyController;
use crate::play::collision::{Passage, Solids};
use crate::play::keys::{KeyRecording, Keys, WalkInput};
use crate::play::walker::{Landing, Terrain, Walker};
use crate::scene::{Aabb, Camera, Shape, State, ThingId, ThingKind, World};
use crate::support::keyed::{ByAddress, Keyed};
use crate::viewer::timeline::TICK;
use crate::visibility::jello::chase_camera;

/// Under the top of the body by the near plane's distance, so that no ceiling is seen through.
const EYE_HEIGHT: f32 = 16.0;
const CROUCHED_EYE_HEIGHT: f32 = 14.0;
const DOORS_OPEN_WITHIN: f32 = 30.0;
/// A body that is so far past a door is clear of it.
const DOORWAY: f32 = 8.0;

pub struct WalkController {
    pub walker: Walker,
    /// Only its angles count.
    pub gaze: Camera,
    pub is_third_person: bool,
    /// The last one that was a real fall.
    pub landing: Option<Landing>,
    feet_before: Vec3,
    is_crouched: bool,
    /// What is left of the time that has passed, after the whole ticks.
    spare: Duration,
    /// Takes the place of the keys, until it runs out.
    replay: VecDeque<WalkInput>,
    solids: Keyed<ByAddress<State>, Solids>,
}

impl WalkController {
    pub fn new(feet: Vec3, gaze: Camera, is_third_person: bool) -> Self {
        let (landing, spare, replay, solids) = Default::default();
        Self {
            walker: Walker::new(feet),
            gaze: Camera { roll: 0.0, ..gaze },
            is_third_person,
            landing,
            feet_before: feet,
            is_crouched: false,
            spare,
            replay,
            solids,
        }
    }

    pub fn replaying(from: Vec3, keys: &KeyRecording) -> Self {
        Self { replay: keys.inputs().collect(), ..Self::new(from, Camera { pitch: -15.0, ..Camera::default() }, true) }
    }

    /// Returns whether the next frame will differ.
    pub fn advance(&mut self, world: &World, state: &Arc<State>, fly: &mut FlyController, elapsed: Duration) -> bool {
        let is_turning = fly.look_about(&mut self.gaze, elapsed.as_secs_f32());
        let solids = self.solids.get(&ByAddress(state.clone()), || {
            self.walker.forget_surroundings();
            Solids::new(world, state)
        });
        self.spare += elapsed;
        while let Some(rest) = self.spare.checked_sub(TICK) {
            let own = WalkInput { yaw: self.gaze.yaw, keys: fly.take_keys() };
            let input = self.replay.pop_front().unwrap_or(own);
            self.spare = rest;
            self.feet_before = self.walker.feet;
            self.gaze.yaw = input.yaw;
            self.is_crouched = input.keys.contains(Keys::C);
            let landing = self.walker.tick(Terrain { world, solids }, input);
            self.landing = landing.map_or(self.landing, |landing| (landing.fall >= 1.0).then_some(landing));
        }
        let is_busy = !self.walker.is_standing() || !self.replay.is_empty() || !(fly.keys() - Keys::C).is_empty();
        let is_busy = is_busy || self.is_crouched != fly.keys().contains(Keys::C);
        is_turning || (self.walker.death.is_none() && (is_busy || self.feet_before != self.walker.feet))
    }

    pub fn feet(&self) -> Vec3 {
        if self.walker.death.is_some() {
            return self.walker.feet;
        }
        self.feet_before.lerp(self.walker.feet, self.spare.div_duration_f32(TICK))
    }

    pub fn eyes(&self) -> Camera {
        let height = if self.is_crouched { CROUCHED_EYE_HEIGHT } else { EYE_HEIGHT };
        Camera { position: self.feet() + Vec3::Y * height, ..self.gaze }
    }

    pub fn camera(&self) -> Camera {
        if self.is_third_person { chase_camera(&Camera { position: self.feet(), ..self.gaze }) } else { self.eyes() }
    }

    pub fn has_fallen_out(&self, world: &World) -> bool {
        self.walker.is_under(world.bounds)
    }

    /// Those that would open for it now.
    pub fn doors_near(&self, world: &World, state: &State) -> BTreeSet<ThingId> {
        let opens = |&door: &ThingId| match Passage::of(world, state, door) {
            Passage::Opens => true,
            // Once it is open, it waits for whoever goes through.
            Passage::OpensFrom(side) => {
                let ahead = side.dot(self.walker.feet - world[door].bounds.centre());
                ahead > if state[door].animation.opening > 0 { -DOORWAY } else { 0.0 }
            }
            Passage::Locked | Passage::Jammed => false,
        };
        let doors = world.things_with(ThingKind::Door, None).iter().copied().filter(opens);
        doors.filter(|&door| world[door].bounds.distance(self.walker.feet) < DOORS_OPEN_WITHIN).collect()
    }

    /// The trigger volumes that the body is in.
    pub fn volumes_around(&self, world: &World) -> impl Iterator<Item = ThingId> {
        let holds = move |&id: &ThingId| {
            let Shape::Marker { world_from_cube, .. } = world[id].shape else { return false };
            let body = [1.0, EYE_HEIGHT / 2.0, EYE_HEIGHT].map(|height| self.walker.feet + Vec3::Y * height);
            body.into_iter().any(|point| Aabb::UNIT.contains(world_from_cube.inverse().transform_point3(point)))
        };
        world.things_with(ThingKind::Volume, None).iter().copied().filter(holds)
    }
}
