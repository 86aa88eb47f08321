//! Carries out each `SteerRequest`.

use anyhow::{Context, Result, ensure};
use glam::{UVec2, Vec2, Vec3};

use super::gestures::{self, NOTCH};
use super::walk::WalkController;
use super::{Controller, Driver, fly, place};
use crate::analysis::aim;
use crate::analysis::describe::InspectContext;
use crate::frame::{Frame, pick};
use crate::play::collision::Solids;
use crate::play::walker::Terrain;
use crate::play::{Simulation, start};
use crate::scene::{Camera, Item, State, World};
use crate::view::View;
use crate::view::options::{ViewOptions, parse_point};
use crate::view::path::{CameraPath, Keyframe};
use crate::viewer::request::{Mode, SteerRequest};
use crate::viewer::selection::Selection;
use crate::viewer::settings::Preferences;

const DEGREES_A_PIXEL: f32 = 0.16;
const FLOOR_SEARCH_RADIUS: f32 = 24.0;

/// What steering needs to know. For a request that points at the picture, the frame must be that of the view.
#[derive(Clone, Copy)]
pub struct SteeringContext<'a> {
    pub world: &'a World,
    pub simulation: &'a Simulation,
    pub frame: &'a Frame,
    pub pixels: UVec2,
    /// The size of the part of the picture that no panel covers.
    pub uncovered: UVec2,
    pub preferences: &'a Preferences,
    pub selection: &'a Selection,
    pub path: &'a CameraPath,
}

/// What the workbench still has to do after a steering request.
pub enum SteeringEvent {
    None,
    RestartClock,
    SetSpeed(f64),
    /// A whole view has replaced the one before.
    TookView {
        stops_clock: bool,
    },
}

impl SteeringContext<'_> {
    fn point_under(&self, at: Vec2) -> Option<Vec3> {
        pick::hits(self.world, self.frame, at).first().map(|hit| hit.point)
    }

    /// The world's point under a point of the picture. Where the picture shows nothing, this is the point on that ray
    /// that is about as far away as the middle of the world.
    fn point_towards(&self, at: Vec2) -> Vec3 {
        let world = self.world;
        let projection = self.frame.visible.projection;
        self.point_under(at).unwrap_or_else(|| {
            projection.ray(at).at(projection.eye.distance(world.main_bounds.centre()).max(world.scale.speed))
        })
    }

    /// The level without what a walk, a patrol or a play has moved, which is where the player starts.
    fn at_rest(&self) -> State {
        self.simulation.setup(self.world).state(self.world)
    }

    fn degrees(&self, pixels: Vec2) -> Vec2 {
        let way = Vec2::new(-1.0, if self.preferences.invert_look { 1.0 } else { -1.0 });
        pixels * way * DEGREES_A_PIXEL * self.preferences.sensitivity as f32
    }

    fn ask_terrain<T>(&self, question: impl FnOnce(Terrain) -> T) -> T {
        let world = self.world;
        question(Terrain { world, solids: &Solids::new(world, self.simulation.state()) })
    }

    /// Finds where a player can stand, on the floor below a point or a few steps from there.
    fn floor_below(&self, point: Vec3) -> Option<Vec3> {
        self.ask_terrain(|terrain| {
            let floor = terrain.floor_below(point + Vec3::Y, f32::MAX)?;
            Some(terrain.stance_on(floor).or_else(|| terrain.stance_near(floor, FLOOR_SEARCH_RADIUS))?.feet)
        })
    }

    /// Finds where a player can stand below a point of the picture. If that point shows a wall, the search starts a
    /// body's width clear of it.
    fn floor_under(&self, at: Vec2) -> Option<Vec3> {
        let world = self.world;
        let hit = *pick::hits(self.world, self.frame, at).first()?;
        let back = -self.frame.visible.projection.sight_line(hit.point).normalize_or_zero();
        let outward = if let Item::Quad(id) = hit.item {
            world[id].plane.normal * world[id].plane.normal.dot(back).signum()
        } else {
            back
        };
        self.floor_below(hit.point + outward * 5.0)
    }
}

impl Controller {
    pub fn steer(&mut self, request: SteerRequest, view: &mut View, context: SteeringContext) -> Result<SteeringEvent> {
        let world = context.world;
        let is_flat = view.lens.plan.is_some();
        match request {
            SteerRequest::Mode(mode) => self.set_mode(mode, view, context)?,
            SteerRequest::ToggleThirdPerson => self.toggle_third_person(view, world),
            SteerRequest::Look(pixels) | SteerRequest::Orbit(pixels) if is_flat => {
                gestures::pan(view, world, context.pixels, self.held, pixels);
            }
            SteerRequest::Look(pixels) => self.turn(view, |pose, _| fly::look(pose, context.degrees(pixels))),
            SteerRequest::Stick(tilt) => self.fly.stick = tilt,
            SteerRequest::Press(control) => self.fly.press(control),
            SteerRequest::Release(control) => self.fly.release(control),
            SteerRequest::Grab(at) => self.held = context.point_towards(at),
            SteerRequest::Orbit(pixels) => {
                self.fly_free(view, world);
                gestures::orbit(&mut view.camera, self.held, context.degrees(pixels) * 2.0);
            }
            SteerRequest::Pan(pixels) => {
                self.fly_free(view, world);
                gestures::pan(view, world, context.pixels, self.held, pixels);
            }
            SteerRequest::Zoom { at, notches } => {
                self.fly_free(view, world);
                gestures::zoom(view, world, context.pixels, at, context.point_towards(at), NOTCH.powf(notches));
            }
            SteerRequest::Throttle(notches) => {
                return Ok(SteeringEvent::SetSpeed(context.preferences.speed * f64::from(NOTCH.powf(notches))));
            }
            SteerRequest::GlideTo(at) => {
                if let Some(point) = context.point_under(at) {
                    self.glide_to(point, view, world);
                }
            }
            SteerRequest::Back | SteerRequest::Forward => {
                self.fly_free(view, world);
                if request == SteerRequest::Back { self.history.back(view) } else { self.history.forward(view) }
            }
            SteerRequest::GoTo(text) => return self.go_to(&text, view, world),
            SteerRequest::Visit(camera) => self.jump(view, world, camera),
            SteerRequest::MoveOver(Vec2 { x, y: z }) => {
                self.leave(view, world);
                view.camera.position = Vec3::new(x, view.camera.position.y, z);
            }
            SteerRequest::Face(direction) => {
                let level = Camera::looking_along(view.camera.position, direction);
                self.jump(
                    view,
                    world,
                    Camera {
                        yaw: if direction.y == 0.0 { level.yaw } else { 0.0 },
                        pitch: level.pitch.clamp(-89.9, 89.9),
                        ..level
                    },
                );
            }
            SteerRequest::UseViewpoint(index) => return Ok(self.use_viewpoint(index, view, context)),
            SteerRequest::FrameSelection => self.frame_selection(view, context),
            SteerRequest::FrameLevel if is_flat => {
                self.leave(view, world);
                view.show_whole_plan(world);
            }
            SteerRequest::FrameLevel => self.jump(
                view,
                world,
                Camera { fov: view.camera.fov, ..world.overview() }.framing(world.main_bounds, world.scale.near),
            ),
            SteerRequest::DropIn(at) => self.walk_from(
                context.floor_under(at).context("there is no floor to stand on under the cursor")?,
                view,
                world,
            ),
            SteerRequest::Recover => {
                if let Some(feet) = context.simulation.player().map(|player| player.walker.last_stand) {
                    self.walk_from(feet, view, world);
                }
            }
            SteerRequest::Replay { from, keys } => {
                self.begin(Driver::Walk(WalkController::replaying(from, &keys).into()), view, world);
            }
            SteerRequest::PlayPath => {
                ensure!(!context.path.keyframes().is_empty(), "there is no path yet; record one, or add keyframes");
                self.begin(
                    Driver::Path { path: context.path.clone(), takes: Box::default(), target: None },
                    view,
                    world,
                );
                return Ok(SteeringEvent::RestartClock);
            }
        }
        Ok(SteeringEvent::None)
    }

    pub fn fly_free(&mut self, view: &mut View, world: &World) {
        *view = self.in_first_person(view, world);
        self.driver = Driver::Free;
    }

    /// Stops the camera and adds its place to the history before a jump, so that the user can go back.
    pub(super) fn leave(&mut self, view: &mut View, world: &World) {
        self.fly_free(view, world);
        self.fly.stop();
        self.history.leave(view);
    }

    fn jump(&mut self, view: &mut View, world: &World, camera: Camera) {
        self.leave(view, world);
        place(view, camera, None);
        view.lens.plan = None;
        view.lens.pan = Vec2::ZERO;
    }

    fn begin(&mut self, driver: Driver, view: &mut View, world: &World) {
        self.leave(view, world);
        self.driver = driver;
        view.lens.plan = None;
        if matches!(self.driver, Driver::Walk(_) | Driver::Chase(_)) {
            self.turn(view, |_, _| {});
        }
    }

    fn walk_from(&mut self, feet: Vec3, view: &mut View, world: &World) {
        let gaze = self.in_first_person(view, world).camera;
        let walk = WalkController::new(feet, Camera { pitch: 0.0, ..gaze }, self.is_third_person());
        self.begin(Driver::Walk(walk.into()), view, world);
    }

    fn set_mode(&mut self, mode: Mode, view: &mut View, context: SteeringContext) -> Result<()> {
        let world = context.world;
        match mode {
            Mode::Fly => {
                self.fly_free(view, world);
                // A plan's cut may have been left over the roof or inside a floor, where there is nothing to see.
                let eye = view.camera.position;
                if view.lens.plan.take().is_some()
                    && world.has_collision()
                    && !context.ask_terrain(|terrain| world.bounds.contains(eye) && terrain.is_open_air(eye))
                    && let Some(feet) = context.floor_below(eye)
                {
                    view.camera.position = feet + Vec3::Y * world.scale.eye_height;
                }
            }
            _ if mode == self.mode(view) => {}
            Mode::Plan => {
                self.leave(view, world);
                // Most levels are built along the axes, and a plan of one reads best when it is square.
                view.camera.yaw = (view.camera.yaw / 90.0).round() * 90.0 + 0.0;
                view.show_plan(world);
            }
            Mode::Walk => {
                let feet = context
                    .floor_below(self.in_first_person(view, world).camera.position)
                    .or_else(|| context.at_rest().start(world));
                self.walk_from(feet.context("there is no floor below the camera to walk on")?, view, world);
            }
        }
        Ok(())
    }

    fn toggle_third_person(&mut self, view: &mut View, world: &World) {
        match &mut self.driver {
            Driver::Walk(walk) => {
                walk.is_third_person ^= true;
                self.turn(view, |_, _| {});
            }
            Driver::Chase(_) => self.fly_free(view, world),
            _ => {
                let feet = view.camera.position - Vec3::Y * world.scale.eye_height;
                self.begin(Driver::Chase(Camera { position: feet, ..view.camera }), view, world);
            }
        }
    }

    /// Glides to a few steps before a point, and turns to face it.
    fn glide_to(&mut self, point: Vec3, view: &mut View, world: &World) {
        self.leave(view, world);
        let from = view.camera;
        let to = if view.lens.plan.is_some() {
            Camera { position: point.with_y(from.position.y), ..from }
        } else {
            let gap = (2.0 * world.scale.eye_height).min(from.position.distance(point) / 2.0);
            Camera {
                fov: from.fov,
                ..Camera::looking_along(point.move_towards(from.position, gap), point - from.position)
            }
        };
        let mut path = CameraPath::default();
        for keyframe in [Keyframe::new(0, from), Keyframe::new(1, to)] {
            path.set(keyframe);
        }
        self.driver = Driver::Glide { path, elapsed: Default::default() };
    }

    fn go_to(&mut self, text: &str, view: &mut View, world: &World) -> Result<SteeringEvent> {
        if let Ok(position) = parse_point(text) {
            self.jump(view, world, Camera { position, ..view.camera });
            return Ok(SteeringEvent::None);
        }
        match ViewOptions::from_text(text).context("that is neither a position nor a view")? {
            ViewOptions { camera: Some(camera), .. } if !text.contains("--") => self.jump(view, world, camera),
            options => {
                self.leave(view, world);
                self.lent_camera = None;
                *view = options.resolve(world);
                return Ok(SteeringEvent::TookView { stops_clock: options.tick.is_some() });
            }
        }
        Ok(SteeringEvent::None)
    }

    fn use_viewpoint(&mut self, index: usize, view: &mut View, context: SteeringContext) -> SteeringEvent {
        let world = context.world;
        let Some(viewpoint) = world.viewpoints.get(index) else { return SteeringEvent::None };
        // Scripts move the player, so the start depends on the save point.
        let is_start = index == 0 && world.start.is_some();
        self.jump(view, world, if is_start { start::camera(world, &context.at_rest()) } else { viewpoint.camera });
        view.camera.fov = if viewpoint.camera.fov == Camera::GAME_FOV {
            context.preferences.fov as f32
        } else {
            viewpoint.camera.fov
        };
        self.driver = viewpoint.ride.map_or(Driver::Free, Driver::Ride);
        if viewpoint.ride.is_some() { SteeringEvent::RestartClock } else { SteeringEvent::None }
    }

    fn frame_selection(
        &mut self,
        view: &mut View,
        steering @ SteeringContext { world, simulation, selection, .. }: SteeringContext,
    ) {
        let context = InspectContext::new(world, simulation);
        let Some(bounds) = selection.bounds(context) else { return };
        if view.lens.plan.is_some() {
            self.leave(view, world);
            view.camera.position = bounds.centre().with_y(view.camera.position.y.max(bounds.min.y + 1.0));
        } else if let Some(pixel) =
            view.painting_in_place(world).and_then(|painting| painting.pixel_of(bounds.centre()))
        {
            self.leave(view, world);
            view.lens.pan = pixel;
        } else if let Some(camera) = selection.framed(context, view.camera) {
            let camera = Camera { fov: view.camera.fov, ..camera };
            let window = steering.uncovered.as_vec2() / steering.pixels.y as f32;
            self.jump(view, world, steering.ask_terrain(|terrain| aim::backed_off(terrain, camera, bounds, window)));
        }
    }
}
