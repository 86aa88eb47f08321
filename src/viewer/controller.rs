//! Who moves the camera, and how.

use std::time::{Duration, Instant};

use glam::{Vec2, Vec3};

use super::pilot::{self, Pilot};
use super::settings::Preferences;
use crate::scene::{Camera, State, ThingId, World};
use crate::view::View;
use crate::visibility::jello::chase_camera;

const DEGREES_A_PIXEL: f32 = 0.16;
/// After a stall, the camera does not leap.
const LONGEST_STEP: Duration = Duration::from_millis(250);
const FIRST_STEP: Duration = Duration::from_millis(16);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Mode {
    /// Also over a plan, which is part of the view.
    #[default]
    Free,
    /// The user steers a target, given by its feet, and the camera hangs behind it.
    Chase(Camera),
    /// A camera animation steers.
    Ride(ThingId),
}

#[derive(Default)]
pub struct Controller {
    pub pilot: Pilot,
    mode: Mode,
    /// Set while the camera moves.
    last_step: Option<Instant>,
}

impl Controller {
    pub fn is_chasing(&self) -> bool {
        matches!(self.mode, Mode::Chase(_))
    }

    pub fn is_riding(&self) -> bool {
        matches!(self.mode, Mode::Ride(_))
    }

    /// Changes what the user steers: the target in third person, else the camera.
    fn steer(&mut self, view: &mut View, change: impl FnOnce(&mut Camera, &mut Pilot)) {
        if let Mode::Chase(target) = &mut self.mode {
            change(target, &mut self.pilot);
            (view.camera, view.jello) =
                (chase_camera(&Camera { fov: view.camera.fov, ..*target }), Some(target.position));
        } else {
            self.mode = Mode::Free;
            change(&mut view.camera, &mut self.pilot);
        }
    }

    /// Returns whether the camera is on the move. `speed` is in units a second.
    pub fn fly(&mut self, view: &mut View, speed: f32) -> bool {
        let last_step = self.last_step.take();
        if self.pilot.is_moving() {
            let now = *self.last_step.insert(Instant::now());
            let seconds = last_step.map_or(FIRST_STEP, |last| (now - last).min(LONGEST_STEP)).as_secs_f32();
            let stays_level = view.plan.is_some() || self.is_chasing();
            self.steer(view, |pose, pilot| pilot.fly(pose, speed, stays_level, seconds));
        }
        self.last_step.is_some()
    }

    /// In a plan, the drag moves the map.
    pub fn look(&mut self, view: &mut View, pixels: Vec2, picture_height: u32, preferences: &Preferences) {
        if let Some(span) = view.plan {
            let axes = Camera { pitch: 0.0, roll: 0.0, ..view.camera }.orientation();
            view.camera.position -= (axes.x_axis * pixels.x + axes.z_axis * pixels.y) * span / picture_height as f32;
        } else {
            let way = Vec2::new(-1.0, if preferences.invert_look { 1.0 } else { -1.0 });
            self.steer(view, |pose, _| {
                pilot::look(pose, pixels * way * DEGREES_A_PIXEL * preferences.sensitivity as f32)
            });
        }
    }

    pub fn chase(&mut self, view: &mut View, world: &World) {
        let feet = view.camera.position - Vec3::Y * world.scale.eye_height;
        (self.mode, view.plan) = (Mode::Chase(Camera { position: feet, ..view.camera }), None);
        self.steer(view, |_, _| {});
    }

    pub fn ride(&mut self, thing: ThingId) {
        self.mode = Mode::Ride(thing);
    }

    /// Puts a riding camera where its animation has it, and lets go at the animation's end.
    pub fn follow_ride(&mut self, view: &mut View, world: &World, state: &State) {
        let Mode::Ride(id) = self.mode else { return };
        if let Some(&pose) = state.posed(world, id, view.time).first() {
            view.camera = Camera { fov: view.camera.fov, ..Camera::at(pose) };
        }
        if world[id]
            .rig
            .joints
            .iter()
            .filter_map(|joint| joint.motion)
            .all(|motion| view.time >= world[motion.clip].frames)
        {
            self.mode = Mode::Free;
        }
    }

    /// The view as it would be in free flight: in third person, from the target's eyes.
    pub fn in_first_person(&self, view: &View, world: &World) -> View {
        let Mode::Chase(target) = self.mode else { return view.clone() };
        let eyes = target.position + Vec3::Y * world.scale.eye_height;
        View { camera: Camera { position: eyes, fov: view.camera.fov, ..target }, jello: None, ..view.clone() }
    }
}
