//! What moves: the camera, its target in third person, and animated textures.

use std::time::{Duration, Instant};

use glam::{Vec2, Vec3};

use super::Workbench;
use crate::scene::{Aabb, Camera};
use crate::view::View;
use crate::viewer::pilot;
use crate::viewer::settings::Preferences;
use crate::visibility::jello::chase_camera;

const DEGREES_A_PIXEL: f32 = 0.16;
const TICKS_A_SECOND: f64 = 60.0;
/// After a stall, the camera does not leap.
const LONGEST_STEP: Duration = Duration::from_millis(250);
const FIRST_STEP: Duration = Duration::from_millis(16);
/// For one notch of the wheel.
const WHEEL_FACTOR: f32 = 1.25;

impl Workbench {
    /// Units a second.
    pub fn speed(&self) -> f32 {
        let suited = self.view.plan.map_or(self.scene().map_or(0.0, |scene| scene.scale.speed), |span| span / 2.0);
        suited * self.store.settings.preferences.speed as f32
    }

    /// Changes what the user steers: the target in third person, else the camera.
    fn steer(&mut self, change: impl FnOnce(&mut Camera, &mut pilot::Pilot)) {
        change(self.chase.as_mut().unwrap_or(&mut self.view.camera), &mut self.pilot);
        if let Some(pose) = self.chase {
            (self.view.camera, self.view.jello) =
                (chase_camera(&Camera { fov: self.view.camera.fov, ..pose }), Some(pose.position));
        }
    }

    pub(super) fn fly(&mut self) {
        if !self.pilot.is_moving() {
            self.last_step = None;
            return;
        }
        let now = Instant::now();
        let seconds =
            self.last_step.replace(now).map_or(FIRST_STEP, |last| (now - last).min(LONGEST_STEP)).as_secs_f32();
        let (speed, stays_level) = (self.speed(), self.view.plan.is_some() || self.chase.is_some());
        self.steer(|pose, pilot| pilot.fly(pose, speed, stays_level, seconds));
        self.ui.request_repaint();
    }

    /// In a plan, the drag moves the map.
    pub(super) fn look(&mut self, pixels: Vec2) {
        if let Some(span) = self.view.plan {
            let axes = Camera { pitch: 0.0, roll: 0.0, ..self.view.camera }.orientation();
            self.view.camera.position -=
                (axes.x_axis * pixels.x + axes.z_axis * pixels.y) * span / self.viewport.y as f32;
            return;
        }
        let Preferences { sensitivity, invert_look, .. } = self.store.settings.preferences;
        let degrees =
            pixels * Vec2::new(-1.0, if invert_look { 1.0 } else { -1.0 }) * DEGREES_A_PIXEL * sensitivity as f32;
        self.steer(|pose, _| pilot::look(pose, degrees));
    }

    pub(super) fn wheel(&mut self, notches: f32) {
        let factor = WHEEL_FACTOR.powf(notches);
        match &mut self.view.plan {
            Some(span) => *span = (*span / factor).clamp(0.1, 1e6),
            None => {
                let speed = &mut self.store.settings.preferences.speed;
                *speed = (*speed * f64::from(factor)).clamp(*Preferences::SPEEDS.start(), *Preferences::SPEEDS.end());
                self.save_soon();
            }
        }
    }

    pub(super) fn set_third_person(&mut self, on: bool) {
        let eye_height = self.scene().map_or(0.0, |scene| scene.scale.eye_height);
        let camera = self.view.camera;
        if let Some(pose) = self.chase.take() {
            (self.view.camera, self.view.jello) =
                (Camera { position: pose.position + Vec3::Y * eye_height, fov: camera.fov, ..pose }, None);
        }
        (self.modes.third_person, self.annotations.shows_target) = (on, on);
        if on {
            (self.chase, self.view.plan) =
                (Some(Camera { position: camera.position - Vec3::Y * eye_height, ..camera }), None);
            self.steer(|_, _| {});
        }
    }

    pub(super) fn jump_to(&mut self, view: View) {
        self.set_third_person(false);
        self.pilot.halt();
        self.view = view;
    }

    /// Keeps the user's field of view, and leaves a plan.
    pub(super) fn fly_to(&mut self, camera: Camera) {
        self.jump_to(View {
            camera: Camera { fov: self.view.camera.fov, ..camera },
            plan: None,
            jello: None,
            ..self.view.clone()
        });
    }

    pub(super) fn centre_plan_on(&mut self, bounds: Aabb) {
        self.view.camera.position = bounds.centre().with_y(self.view.camera.position.y.max(bounds.min.y + 1.0));
    }

    /// Time moves on only when that changes a texture in view, so that a still scene is not drawn again.
    pub(super) fn animate(&mut self) {
        let Some(level) = self
            .level
            .as_ref()
            .filter(|level| self.modes.animates && level.scene().textures.iter().any(|texture| texture.is_animated()))
        else {
            return;
        };
        let (scene, now) = (level.scene(), (self.animation_start.elapsed().as_secs_f64() * TICKS_A_SECOND) as u32);
        let mut in_view: Vec<_> = level
            .stage
            .culler
            .list()
            .drawn()
            .map(|id| scene[id].texture)
            .filter(|&id| scene[id].is_animated())
            .collect();
        in_view.dedup();
        for texture in in_view.into_iter().map(|id| &scene[id]) {
            if texture.frame_at(now) != texture.frame_at(self.view.time) {
                self.view.time = now;
            }
            let ticks_left = texture.ticks_per_frame - now % texture.ticks_per_frame;
            self.ui.request_repaint_after(Duration::from_secs_f64(f64::from(ticks_left) / TICKS_A_SECOND));
        }
    }
}
