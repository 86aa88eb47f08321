//! Walking in the window: a walker on a fixed tick, drawn between its ticks.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;

use super::pilot::Pilot;
use crate::play::collision::{Solids, gives_way};
use crate::play::keys::{Input, Keys};
use crate::play::reach::Escape;
use crate::play::walker::{Landing, Terrain, Walker};
use crate::scene::{Aabb, Camera, Kind, Shape, State, ThingId, World};
use crate::support::keyed::{Identity, Keyed};
use crate::viewer::timeline::TICK;
use crate::visibility::jello::chase_camera;

/// Under the top of the body by the near plane's distance, so that no ceiling is seen through.
const EYE_HEIGHT: f32 = 16.0;
const DOORS_OPEN_WITHIN: f32 = 30.0;

pub struct Stroll {
    pub walker: Walker,
    /// Only its angles count.
    pub gaze: Camera,
    pub is_third_person: bool,
    /// The last one that was a real fall.
    pub landing: Option<Landing>,
    feet_before: Vec3,
    /// What is left of the time that has passed, after the whole ticks.
    spare: Duration,
    /// Takes the place of the keys, until it runs out.
    replay: VecDeque<Input>,
    solids: Keyed<Identity<State>, Solids>,
}

impl Stroll {
    pub fn new(feet: Vec3, gaze: Camera, is_third_person: bool) -> Self {
        let (landing, spare, replay, solids) = Default::default();
        Self {
            walker: Walker::new(feet),
            gaze: Camera { roll: 0.0, ..gaze },
            is_third_person,
            landing,
            feet_before: feet,
            spare,
            replay,
            solids,
        }
    }

    pub fn replaying(escape: &Escape) -> Self {
        Self {
            replay: escape.keys.inputs().collect(),
            ..Self::new(escape.from, Camera { pitch: -15.0, ..Camera::default() }, true)
        }
    }

    /// Returns whether the next frame will differ.
    pub fn advance(&mut self, world: &World, state: &Arc<State>, pilot: &mut Pilot, elapsed: Duration) -> bool {
        let is_turning = pilot.look_about(&mut self.gaze, elapsed.as_secs_f32());
        let solids = self.solids.get(&Identity(state.clone()), || {
            self.walker.forget_surroundings();
            Solids::new(world, state)
        });
        self.spare += elapsed;
        while let Some(rest) = self.spare.checked_sub(TICK) {
            let own = Input { yaw: self.gaze.yaw, keys: pilot.take_keys() };
            let input = self.replay.pop_front().unwrap_or(own);
            (self.spare, self.feet_before, self.gaze.yaw) = (rest, self.walker.feet, input.yaw);
            let landing = self.walker.tick(Terrain { world, solids }, input);
            self.landing = landing.map_or(self.landing, |landing| (landing.fall >= 1.0).then_some(landing));
        }
        let is_busy = !self.walker.is_standing() || !self.replay.is_empty() || !(pilot.keys() - Keys::C).is_empty();
        is_turning || (self.walker.death.is_none() && (is_busy || self.feet_before != self.walker.feet))
    }

    pub fn feet(&self) -> Vec3 {
        if self.walker.death.is_some() {
            return self.walker.feet;
        }
        self.feet_before.lerp(self.walker.feet, self.spare.div_duration_f32(TICK))
    }

    pub fn eyes(&self) -> Camera {
        Camera { position: self.feet() + Vec3::Y * EYE_HEIGHT, ..self.gaze }
    }

    pub fn camera(&self) -> Camera {
        if self.is_third_person { chase_camera(&Camera { position: self.feet(), ..self.gaze }) } else { self.eyes() }
    }

    pub fn has_fallen_out(&self, world: &World) -> bool {
        self.walker.is_under(world.bounds)
    }

    /// Those that would open for it now.
    pub fn doors_near(&self, world: &World, state: &State) -> BTreeSet<ThingId> {
        let doors = world.things_with(Kind::Door, None).iter().copied().filter(|&door| gives_way(&state[door]));
        doors.filter(|&door| world[door].bounds.distance(self.walker.feet) < DOORS_OPEN_WITHIN).collect()
    }

    /// The trigger volumes that the body is in.
    pub fn volumes_around(&self, world: &World) -> impl Iterator<Item = ThingId> {
        let holds = move |&id: &ThingId| {
            let Shape::Marker { world_from_cube, .. } = world[id].shape else { return false };
            let body = [1.0, EYE_HEIGHT / 2.0, EYE_HEIGHT].map(|height| self.walker.feet + Vec3::Y * height);
            body.into_iter().any(|point| Aabb::UNIT.contains(world_from_cube.inverse().transform_point3(point)))
        };
        world.things_with(Kind::Volume, None).iter().copied().filter(holds)
    }
}
