//! The camera's controller. It flies, walks, glides, rides an animation or plays a path.

pub mod fly;
pub mod gestures;
pub mod walk;

mod directed;
mod history;
mod steering;

use std::time::Duration;

use glam::Vec3;

use self::directed::LentCamera;
use self::fly::FlyController;
use self::history::CameraHistory;
pub use self::steering::{SteeringContext, SteeringEvent};
use self::walk::WalkController;
use super::request::Mode;
use crate::play::{InputAction, Simulation};
use crate::scene::{Camera, ThingId, World};
use crate::view::View;
use crate::view::path::{CameraPath, TakePlayer};
use crate::visibility::jello::chase_camera;

const GLIDE_DURATION: Duration = Duration::from_millis(350);

#[derive(Default)]
enum Driver {
    /// The user flies the camera. This includes the plan view, which is a setting of the view's lens.
    #[default]
    Free,
    /// The user flies a target, and the camera follows behind it. The position is that of the target's feet.
    Chase(Camera),
    Walk(Box<WalkController>),
    Glide {
        path: CameraPath,
        elapsed: Duration,
    },
    /// The camera rides a thing's animation. Like `Path`, this follows the simulation's clock and not real time.
    Ride(ThingId),
    Path {
        path: CameraPath,
        takes: Box<TakePlayer>,
        target: Option<Vec3>,
    },
}

#[derive(Default)]
pub struct Controller {
    pub fly: FlyController,
    driver: Driver,
    history: CameraHistory,
    /// The point in the world that an orbit turns about, or that a pan drags.
    held: Vec3,
    lent_fov: Option<LentFov>,
    lent_camera: Option<LentCamera>,
}

/// A path plays with its own field of view. The user's waits here until the path ends.
#[derive(Clone, Copy)]
struct LentFov {
    own: f32,
    /// The camera that the path last gave the view. If the view has another, its field of view is the user's choice.
    shown: Camera,
}

/// Moves the view to a camera and sets its third-person target. The view keeps its field of view.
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
        matches!(self.driver, Driver::Ride(_) | Driver::Path { .. })
    }

    pub fn is_playing_path(&self) -> bool {
        matches!(self.driver, Driver::Path { .. })
    }

    fn own_fov(&self, view: &View) -> f32 {
        self.lent_fov.filter(|lent| lent.shown == view.camera).map_or(view.camera.fov, |lent| lent.own)
    }

    /// Gives the view the user's own field of view again, unless a path still plays.
    pub fn return_fov(&mut self, view: &mut View) {
        if !self.is_playing_path() {
            view.camera.fov = self.own_fov(view);
            self.lent_fov = None;
        }
    }

    pub fn walk(&self) -> Option<&WalkController> {
        if let Driver::Walk(walk) = &self.driver { Some(walk) } else { None }
    }

    /// Ends a ride and resets a path's playback, since both refer to things of the world that a reload has replaced.
    pub fn let_go_of_things(&mut self) {
        match &mut self.driver {
            Driver::Ride(_) => self.driver = Driver::Free,
            Driver::Path { takes, .. } => **takes = TakePlayer::default(),
            _ => {}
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
                self.return_fov(view);
                change(&mut view.camera, &mut self.fly);
            }
        }
    }

    /// Flies, glides and turns in real time. Returns whether the camera moved. `speed` is in units a second.
    pub fn advance(&mut self, view: &mut View, world: &World, speed: f32, elapsed: Duration) -> bool {
        let is_moving = match &mut self.driver {
            Driver::Walk(walk) => self.fly.look_about(&mut walk.gaze, elapsed.as_secs_f32()),
            Driver::Glide { path, elapsed: so_far } if !self.fly.is_moving() => {
                *so_far += elapsed;
                let share = so_far.div_duration_f32(GLIDE_DURATION).min(1.0);
                view.camera =
                    path.at(share * share * (3.0 - 2.0 * share) * path.last_tick() as f32).unwrap_or(view.camera);
                if share == 1.0 {
                    self.driver = Driver::Free;
                }
                true
            }
            _ if self.fly.is_moving() => {
                let stays_level = view.lens.plan.is_some() || self.is_third_person();
                self.turn(view, |pose, fly| fly.fly(pose, speed, stays_level, elapsed.as_secs_f32()));
                true
            }
            _ => false,
        };
        if view.painting_in_place(world).is_none() {
            view.lens.pan = glam::Vec2::ZERO;
        }
        is_moving
    }

    /// Gives the simulation a player while the user walks, and takes it away afterwards.
    pub fn place_player(&mut self, world: &World, simulation: &mut Simulation, fires_volumes: bool) {
        match &mut self.driver {
            Driver::Walk(walk) => walk.place_player(world, simulation, fires_volumes),
            _ if simulation.player().is_some() && simulation.next_input_at().is_none() => {
                simulation.push(world, InputAction::RemovePlayer);
            }
            _ => {}
        }
    }

    /// Takes one tick's step, if the user walks.
    pub fn step_player(&mut self, world: &World, simulation: &mut Simulation, fires_volumes: bool) {
        if let Driver::Walk(walk) = &mut self.driver {
            walk.step(world, simulation, &mut self.fly, fires_volumes);
        }
    }

    /// Keeps a walker's camera with the player. A walk ends at a tick that has no player.
    pub fn follow_player(&mut self, view: &mut View, world: &World, simulation: &Simulation) {
        match (&mut self.driver, simulation.player()) {
            (Driver::Walk(walk), Some(player)) => walk.follow(player),
            (Driver::Walk(_), None) => self.fly_free(view, world),
            _ => {}
        }
    }

    pub fn is_player_moving(&self, simulation: &Simulation) -> bool {
        self.walk().is_some_and(|walk| walk.is_moving(simulation, self.fly.keys()))
    }

    /// Moves the camera to where the walk, the ride or the path has it, `fraction` of a tick after the simulation's
    /// tick. At the end of a ride or a path, the camera returns to free flight.
    pub fn follow_clock(&mut self, view: &mut View, world: &World, simulation: &Simulation, fraction: f32) {
        self.return_fov(view);
        let own_fov = self.own_fov(view);
        let tick = simulation.tick();
        let last_tick = match &mut self.driver {
            Driver::Walk(walk) => {
                walk.fraction = fraction;
                return self.turn(view, |_, _| {});
            }
            &mut Driver::Ride(id) => {
                if let Some(&pose) = simulation.state().posed(world, id, tick).first() {
                    place(view, Camera::at(pose), None);
                }
                world[id].rig.frames(&world.clips)
            }
            Driver::Path { path, takes, target } => {
                view.camera = path.at(tick as f32 + fraction).unwrap_or(view.camera);
                self.lent_fov = Some(LentFov { own: own_fov, shown: view.camera });
                *target = path.target_at(tick as f32 + fraction);
                takes.seek(world, path, tick as f32);
                path.last_tick()
            }
            _ => return,
        };
        if tick >= last_tick {
            self.driver = Driver::Free;
            self.return_fov(view);
        }
    }

    /// The simulation that shows the level as it was recorded, while a recorded path plays. The user's own simulation
    /// is left alone.
    pub fn recorded_simulation(&self) -> Option<&Simulation> {
        if let Driver::Path { takes, .. } = &self.driver { takes.simulation() } else { None }
    }

    /// The position of the feet that the camera follows, while a path that was recorded in third person plays.
    pub fn recorded_target(&self) -> Option<Vec3> {
        if let Driver::Path { target, .. } = self.driver { target } else { None }
    }

    pub fn stop_showing_recording(&mut self) {
        if self.recorded_simulation().is_some() {
            self.driver = Driver::Free;
        }
    }

    /// The view as it would be in free flight: with the user's own field of view, and in third person from the target's
    /// eyes.
    pub fn in_first_person(&self, view: &View, world: &World) -> View {
        let mut own = view.clone();
        own.camera.fov = self.own_fov(view);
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
