//! Who moves the camera, and how.

pub mod fly;
pub mod gestures;
pub mod walk;

mod history;
mod steering;

use std::time::Duration;

use glam::Vec3;
use web_time::Instant;

use self::fly::FlyController;
use self::history::CameraHistory;
pub use self::steering::{SteeringContext, SteeringEvent};
use self::walk::WalkController;
use super::request::Mode;
use crate::frame::FrameBuilder;
use crate::scene::{Camera, ThingId, World};
use crate::view::View;
use crate::view::path::CameraPath;
use crate::visibility::jello::chase_camera;

/// After a stall, the camera does not leap.
const LONGEST_STEP: Duration = Duration::from_millis(250);
const FIRST_STEP: Duration = Duration::from_millis(17);
const GLIDE: Duration = Duration::from_millis(350);

#[derive(Default)]
enum Driver {
    /// The user flies, also over a plan, which is part of the view.
    #[default]
    Free,
    /// The user flies a target, given by its feet, and the camera hangs behind it.
    Chase(Camera),
    Walk(Box<WalkController>),
    Glide {
        path: CameraPath,
        elapsed: Duration,
    },
    /// These two go by the level's clock.
    Ride(ThingId),
    Path(CameraPath),
}

#[derive(Default)]
pub struct Controller {
    pub fly: FlyController,
    driver: Driver,
    history: CameraHistory,
    /// What an orbit or a pan has hold of.
    held: Vec3,
    /// Set while the camera moves.
    last_step: Option<Instant>,
}

/// Keeps the view's field of view.
fn place(view: &mut View, camera: Camera, target: Option<Vec3>) {
    view.camera = Camera { fov: view.camera.fov, ..camera };
    view.display.jello = target;
}

impl Controller {
    pub fn mode(&self, view: &View) -> Mode {
        match self.driver {
            Driver::Walk(_) => Mode::Walk,
            _ if view.lens.plan.is_some() => Mode::Plan,
            _ => Mode::Fly,
        }
    }

    pub fn is_third_person(&self) -> bool {
        matches!(self.driver, Driver::Chase(_)) || self.walk().is_some_and(|walk| walk.is_third_person)
    }

    pub fn is_on_the_clock(&self) -> bool {
        matches!(self.driver, Driver::Ride(_) | Driver::Path(_))
    }

    pub fn walk(&self) -> Option<&WalkController> {
        if let Driver::Walk(walk) = &self.driver { Some(walk) } else { None }
    }

    /// After a reload, nothing may name the old world's things.
    pub fn let_go_of_things(&mut self) {
        if let Driver::Ride(_) = self.driver {
            self.driver = Driver::Free;
        }
    }

    /// Changes what the user steers: a walker's gaze, the target in third person, or else the camera.
    fn turn(&mut self, view: &mut View, change: impl FnOnce(&mut Camera, &mut FlyController)) {
        match &mut self.driver {
            Driver::Chase(target) => {
                change(target, &mut self.fly);
                place(view, chase_camera(target), Some(target.position));
            }
            Driver::Walk(walk) => {
                change(&mut walk.gaze, &mut self.fly);
                place(view, walk.camera(), walk.is_third_person.then(|| walk.feet()));
            }
            driver => {
                *driver = Driver::Free;
                change(&mut view.camera, &mut self.fly);
            }
        }
    }

    /// Returns whether the camera is on the move. `speed` is in units a second.
    pub fn advance(&mut self, view: &mut View, frames: &FrameBuilder, speed: f32) -> bool {
        let now = Instant::now();
        let step = self.last_step.map_or(FIRST_STEP, |last| (now - last).min(LONGEST_STEP));
        let is_moving = match &mut self.driver {
            Driver::Walk(walk) => {
                let is_moving = walk.advance(frames.world(), frames.state(), &mut self.fly, step);
                self.turn(view, |_, _| {});
                is_moving
            }
            Driver::Glide { path, elapsed } if !self.fly.is_moving() => {
                *elapsed += step;
                let share = elapsed.div_duration_f32(GLIDE).min(1.0);
                view.camera =
                    path.at(share * share * (3.0 - 2.0 * share) * path.last_tick() as f32).unwrap_or(view.camera);
                if share == 1.0 {
                    self.driver = Driver::Free;
                }
                true
            }
            _ if self.fly.is_moving() => {
                let stays_level = view.lens.plan.is_some() || self.is_third_person();
                self.turn(view, |pose, fly| fly.fly(pose, speed, stays_level, step.as_secs_f32()));
                true
            }
            _ => false,
        };
        if view.painting_in_place(frames.world()).is_none() {
            view.lens.pan = glam::Vec2::ZERO;
        }
        self.last_step = is_moving.then_some(now);
        is_moving
    }

    /// Puts the camera where its animation or path has it, and lets go at the end. `tick` has the view's fraction.
    pub fn follow_clock(&mut self, view: &mut View, frames: &FrameBuilder, tick: f32) {
        let world = frames.world();
        let last_tick = match &self.driver {
            &Driver::Ride(id) => {
                if let Some(&pose) = frames.state().posed(world, id, view.time.tick).first() {
                    place(view, Camera::at(pose), None);
                }
                world[id].rig.frames(&world.clips)
            }
            Driver::Path(path) => {
                view.camera = path.at(tick).unwrap_or(view.camera);
                path.last_tick()
            }
            _ => return,
        };
        if view.time.tick >= last_tick {
            self.driver = Driver::Free;
        }
    }

    /// The view as it would be in free flight: in third person, from the target's eyes.
    pub fn in_first_person(&self, view: &View, world: &World) -> View {
        let mut own = view.clone();
        match &self.driver {
            Driver::Chase(target) => place(
                &mut own,
                Camera { position: target.position + Vec3::Y * world.scale.eye_height, ..*target },
                None,
            ),
            Driver::Walk(walk) => place(&mut own, walk.eyes(), None),
            _ => {}
        }
        own
    }
}
