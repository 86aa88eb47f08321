//! Lends the view to the scripts' camera, until the user steers.

use glam::Vec3;

use super::{Controller, Driver};
use crate::play::Simulation;
use crate::scene::{Camera, Quad, Ray, World};
use crate::view::View;

/// Where the user stands to look at the scripts' camera: to its right, above it and behind it.
const OUTSIDE: Vec3 = Vec3::new(14.0, 12.0, 30.0);

#[derive(Clone, Copy)]
pub(super) struct LentCamera {
    own: Camera,
    /// The camera that the scripts last gave the view. If the view has another, the user has steered.
    shown: Camera,
}

impl Controller {
    pub fn is_directed(&self) -> bool {
        self.lent_camera.is_some()
    }

    /// Looks through the scripts' camera while they have one, and then through the user's own again.
    pub fn follow_scripts(&mut self, view: &mut View, world: &World, simulation: &Simulation) {
        let is_walking = self.walk().is_some();
        let is_free = matches!(self.driver, Driver::Free) && view.lens.plan.is_none();
        match self.lent_camera {
            Some(lent) if lent.shown == view.camera && is_free => view.camera = lent.own,
            Some(_) => self.keep_camera(view),
            None => {}
        }
        self.lent_camera = None;
        // A walker sees what it sets off, as the player of the game does.
        if is_walking && view.time.play.is_none() {
            view.lens.is_directed = simulation.camera(world).is_some();
        } else if !is_free && view.lens.is_directed {
            self.keep_camera(view);
        }
        if let Some(shown) = view.directed_camera(world, simulation) {
            self.lent_camera = Some(LentCamera { own: std::mem::replace(&mut view.camera, shown), shown });
        }
    }

    /// Stops following the scripts, and stays where their camera is.
    pub fn keep_camera(&mut self, view: &mut View) {
        view.lens.is_directed = false;
        view.lens.directed_fov = None;
        if let Some(LentCamera { own, shown }) = self.lent_camera.take() {
            view.camera.fov = if view.camera.fov == shown.fov { own.fov } else { view.camera.fov };
            view.camera.roll = if view.camera.roll == shown.roll { 0.0 } else { view.camera.roll };
        }
    }

    pub fn join_scripts(&mut self, view: &mut View, world: &World) {
        if !self.is_directed() || self.walk().is_some() {
            self.leave(view, world);
        }
        view.lens.plan = None;
        view.lens.is_directed = true;
        view.display.hides_screen = false;
    }

    /// Backs away from the scripts' camera, as far as the walls allow, so that it can be seen.
    pub fn step_outside(&mut self, view: &mut View, world: &World) {
        self.keep_camera(view);
        let camera = view.camera;
        let level = Camera { pitch: 0.0, ..camera }.orientation();
        let ways = [OUTSIDE, OUTSIDE.with_x(-OUTSIDE.x), OUTSIDE.with_y(0.0), OUTSIDE.with_z(0.0)].map(|way| {
            let ray = Ray::new(camera.position, (level * way).normalize(), way.length());
            let wall = world.first_hit(&ray, |_, quad| Quad::is_scenery(quad));
            ray.direction * wall.map_or(way.length(), |distance| (distance - 2.0 * world.scale.near).max(0.0))
        });
        let away = ways.into_iter().reduce(|best, way| if way.length() > best.length() + 1.0 { way } else { best });
        let eye = camera.position + away.unwrap_or_default();
        let target = camera.position + camera.forward() * OUTSIDE.z / 2.0;
        view.camera = Camera { fov: camera.fov, ..Camera::looking_along(eye, target - eye) };
    }

    /// The view without the function that is played, which is how the window opens the next time.
    pub fn without_play(&self, view: &View) -> View {
        let mut own = view.clone();
        own.camera = self.lent_camera.filter(|lent| lent.shown == view.camera).map_or(view.camera, |lent| lent.own);
        own.lens.is_directed = false;
        if own.time.play.take().is_some() {
            own.display.hides_screen = false;
            own.time.tick = 0;
        }
        own
    }
}
