//! Walking in the window. It turns keys into the simulation's inputs, and puts the camera at the player's eyes.

use std::collections::VecDeque;

use glam::Vec3;

use super::fly::FlyController;
use crate::play::keys::{KeyRecording, Keys, WalkInput};
use crate::play::{Player, Simulation};
use crate::scene::{Camera, World};
use crate::visibility::jello::chase_camera;

/// The eyes are under the top of the body by the near plane's distance, so that no ceiling is seen through.
const EYE_HEIGHT: f32 = 16.0;
const CROUCHED_EYE_HEIGHT: f32 = 14.0;

pub struct WalkController {
    /// The direction in which the player looks. This camera's position is not used.
    pub gaze: Camera,
    pub is_third_person: bool,
    /// How far the camera has moved from the previous tick's position to this tick's, from 0 to 1.
    pub fraction: f32,
    /// The player's feet at the last tick and at this one.
    feet: [Vec3; 2],
    is_crouched: bool,
    is_placed: bool,
    /// The keys and the simulation's revision at the last step. Until one changes, a standing player needs no step.
    last_step: Option<(Keys, u64)>,
    /// Recorded inputs, which are used instead of the keyboard until they run out.
    replay: VecDeque<WalkInput>,
}

impl WalkController {
    pub fn new(feet: Vec3, gaze: Camera, is_third_person: bool) -> Self {
        Self {
            gaze: Camera { roll: 0.0, ..gaze },
            is_third_person,
            fraction: 1.0,
            feet: [feet; 2],
            is_crouched: false,
            is_placed: false,
            last_step: None,
            replay: VecDeque::new(),
        }
    }

    pub fn replaying(from: Vec3, keys: &KeyRecording) -> Self {
        Self { replay: keys.inputs().collect(), ..Self::new(from, Camera { pitch: -15.0, ..Camera::default() }, true) }
    }

    /// Puts the player at the walk's position, if the walk has just begun or the simulation has no player there.
    pub fn place_player(&mut self, world: &World, simulation: &mut Simulation, fires_volumes: bool) {
        let is_there = simulation.player().is_some_and(|player| player.walker.feet == self.feet[1]);
        if !self.is_placed || !is_there {
            simulation.place_player(world, self.feet[1], fires_volumes && !self.is_placed && self.replay.is_empty());
            self.is_placed = true;
            self.last_step = None;
        }
    }

    /// Takes over the player's position. After a seek back, inputs from the earlier walk may have moved the player.
    pub fn follow(&mut self, player: &Player) {
        self.feet = [self.feet[1], player.walker.feet];
        self.is_crouched = player.is_crouched;
    }

    /// Gives the simulation this tick's step, if there is one to take.
    pub fn step(&mut self, world: &World, simulation: &mut Simulation, fly: &mut FlyController, fires_volumes: bool) {
        let needs_step = self.needs_step(simulation, fly.keys());
        let own = WalkInput { yaw: self.gaze.yaw, keys: fly.take_keys() };
        if !needs_step {
            return;
        }
        // A replay fires no trigger volumes: the search that found it fired none, and one might block its way.
        let fires_volumes = fires_volumes && self.replay.is_empty();
        let input = self.replay.pop_front().unwrap_or(own);
        self.gaze.yaw = input.yaw;
        simulation.walk(world, input, fires_volumes);
        self.last_step = Some((input.keys, simulation.revision()));
    }

    fn needs_step(&self, simulation: &Simulation, keys: Keys) -> bool {
        let Some(player) = simulation.player().filter(|player| player.walker.death.is_none()) else { return false };
        if !self.replay.is_empty() || !(keys - Keys::C).is_empty() {
            return true;
        }
        // After a seek back, the earlier walk plays again until the user takes over.
        let is_at_rest = player.walker.is_standing() && self.last_step == Some((keys, simulation.revision()));
        simulation.next_input_at().is_none() && (!is_at_rest || self.feet[0] != self.feet[1])
    }

    /// Whether the next tick will move the camera or the player.
    pub fn is_moving(&self, simulation: &Simulation, keys: Keys) -> bool {
        self.feet[0] != self.feet[1] || self.needs_step(simulation, keys)
    }

    pub fn feet(&self) -> Vec3 {
        self.feet[0].lerp(self.feet[1], self.fraction)
    }

    pub fn eyes(&self) -> Camera {
        let height = if self.is_crouched { CROUCHED_EYE_HEIGHT } else { EYE_HEIGHT };
        Camera { position: self.feet() + Vec3::Y * height, ..self.gaze }
    }

    pub fn camera(&self) -> Camera {
        if self.is_third_person { chase_camera(&Camera { position: self.feet(), ..self.gaze }) } else { self.eyes() }
    }
}
