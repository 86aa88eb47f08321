//! The camera that scripts move.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::performer::Stance;
use crate::scene::{Camera, Clip, ClipId, World};
use crate::script::direction::CameraMove;

/// Where the following camera is, from the feet of a player who faces +z, and how high above them it looks.
const FOLLOWING_EYE: Vec3 = Vec3::new(0.0, 23.0, -33.0);
const FOLLOWING_AIM: f32 = 15.0;

#[derive(Clone)]
pub struct ScriptCamera {
    course: Course,
    since: u32,
    /// The pose that a move given on this tick would leave from.
    departure: Camera,
}

#[derive(Clone)]
enum Course {
    Follow,
    Orbit { speed: f32, stop: Option<f32> },
    Glide { from: Camera, to: Camera, ticks: u32 },
    Ride(ClipId),
    Stay(Camera),
}

fn level(camera: Camera) -> Camera {
    Camera { roll: 0.0, ..camera }
}

fn on_clip(clip: &Clip, ticks: u32) -> Camera {
    Camera::at(clip.tracks[0].at(clip.playback.frame(ticks.into(), clip.frames)))
}

fn behind(player: Stance, extra_degrees: f32) -> Camera {
    let offset = Quat::from_rotation_y(player.facing + extra_degrees.to_radians()) * FOLLOWING_EYE;
    Camera::looking_along(player.feet + offset, Vec3::Y * FOLLOWING_AIM - offset)
}

/// The degrees that an orbit has gone after some ticks.
fn orbited(speed: f32, stop: Option<f32>, ticks: u32) -> f32 {
    let gone = f64::from(speed.abs()) * f64::from(ticks);
    let until_stop = stop.map_or(f64::INFINITY, |stop| f64::from(stop * speed.signum()).rem_euclid(360.0));
    (gone.min(until_stop) % 360.0) as f32 * speed.signum()
}

impl ScriptCamera {
    /// It follows the player. In a level without one, it stays at `first`.
    pub fn new(first: Camera) -> Self {
        Self { course: Course::Follow, since: 0, departure: first }
    }

    pub fn let_go(&mut self) {
        self.course = Course::Follow;
    }

    pub fn is_following(&self) -> bool {
        matches!(self.course, Course::Follow)
    }

    /// Whether it may move after this tick, even if the player stands still.
    pub fn is_moving(&self, world: &World, tick: u32) -> bool {
        let ticks = tick - self.since;
        match self.course {
            Course::Follow | Course::Stay(_) => false,
            Course::Orbit { speed, stop } => {
                orbited(speed, stop, ticks) != orbited(speed, stop, ticks.saturating_add(1))
            }
            Course::Glide { ticks: length, .. } => ticks < length,
            Course::Ride(clip) => !world[clip].rests_after(ticks),
        }
    }

    pub fn at(&self, world: &World, player: Option<Stance>, tick: u32) -> Camera {
        let ticks = tick - self.since;
        match self.course {
            Course::Follow => player.map_or(self.departure, |player| behind(player, 0.0)),
            Course::Orbit { speed, stop } => {
                player.map_or(self.departure, |player| behind(player, orbited(speed, stop, ticks)))
            }
            Course::Glide { from, to, ticks: length } if ticks < length => {
                let share = (1.0 - (PI * ticks as f32 / length as f32).cos()) / 2.0;
                Camera::looking_along(from.position.lerp(to.position, share), from.forward().lerp(to.forward(), share))
            }
            Course::Glide { to, .. } => to,
            Course::Ride(clip) => on_clip(&world[clip], ticks),
            Course::Stay(camera) => camera,
        }
    }

    /// Must be called on a tick before its first command. So a move that follows a cut on one tick loses the cut.
    pub fn begin_tick(&mut self, world: &World, player: Option<Stance>, tick: u32) {
        self.departure = self.at(world, player, tick);
    }

    /// `clip` is the animation that the order names. Without it, such an order does nothing.
    pub fn obey(&mut self, order: &CameraMove, clip: Option<ClipId>, world: &World, player: Option<Stance>, tick: u32) {
        self.course = match (order, clip) {
            (&CameraMove::Interpolate { ticks, .. }, Some(clip)) => {
                Course::Glide { from: self.departure, to: level(on_clip(&world[clip], 0)), ticks }
            }
            (CameraMove::Animate(_), Some(clip)) => Course::Ride(clip),
            (CameraMove::Reset, _) => {
                self.departure = player.map_or(self.departure, |player| behind(player, 0.0));
                Course::Follow
            }
            (CameraMove::Detach, _) => Course::Stay(level(self.departure)),
            (&CameraMove::Orbit { speed, stop }, _) => Course::Orbit { speed, stop },
            _ => return,
        };
        self.since = tick;
    }
}
