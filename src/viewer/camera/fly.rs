//! Turns held keys into smooth flight.

use std::collections::HashSet;

use glam::{Vec2, Vec3};

use crate::play::keys::Keys;
use crate::scene::Camera;

/// Seconds in which the velocity closes 63% of the gap to what the keys ask for.
const RESPONSE_SECONDS: f32 = 0.09;
const FAST_FACTOR: f32 = 4.0;
const SLOW_FACTOR: f32 = 0.2;
const TURN_DEGREES_A_SECOND: f32 = 100.0;
/// The share of the flying speed below which a coasting camera stops, so that the window can stop drawing.
const STOP_THRESHOLD: f32 = 0.004;
/// A walker has keys and no stick, so this much tilt towards a side counts as its key.
const TILT_OF_A_KEY: f32 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Control {
    Forward,
    Back,
    Left,
    Right,
    Up,
    Down,
    LookLeft,
    LookRight,
    LookUp,
    LookDown,
    Jump,
    BreakGlass,
    Fast,
    Slow,
}

#[derive(Default)]
pub struct FlyController {
    /// The tilt of the stick on a touch screen, up to a length of 1: x is right and y is forward.
    pub stick: Vec2,
    held: HashSet<Control>,
    /// The controls pressed since the last step, so that a tap between two slow frames still counts.
    tapped: HashSet<Control>,
    modifiers: HashSet<Control>,
    velocity: Vec3,
}

impl FlyController {
    pub fn press(&mut self, key: Control) {
        self.held.insert(key);
        self.tapped.insert(key);
    }

    pub fn release(&mut self, key: Control) {
        self.held.remove(&key);
    }

    /// Sets whether a modifier is held. Unlike other keys, a modifier never counts as a tap.
    pub fn hold(&mut self, key: Control, is_held: bool) {
        if is_held {
            self.modifiers.insert(key);
        } else {
            self.modifiers.remove(&key);
        }
    }

    /// Whether a movement key is down. Shift and Ctrl then change the speed, and do not form shortcuts.
    pub fn is_steered(&self) -> bool {
        !self.held.is_empty()
    }

    /// Returns the walking keys for one tick, and forgets the taps.
    pub fn take_keys(&mut self) -> Keys {
        let keys = self.keys();
        self.tapped.clear();
        keys
    }

    pub fn keys(&self) -> Keys {
        use Control::*;
        let all = [
            (Forward, Keys::W),
            (Left, Keys::A),
            (Back, Keys::S),
            (Right, Keys::D),
            (Jump, Keys::J),
            (Fast, Keys::C),
            (BreakGlass, Keys::B),
        ];
        let Vec2 { x, y } = self.stick;
        let tilts = [(y, Keys::W), (-x, Keys::A), (-y, Keys::S), (x, Keys::D)];
        let of_stick = tilts.into_iter().filter_map(|(tilt, key)| (tilt > TILT_OF_A_KEY).then_some(key));
        all.into_iter().filter_map(|(control, key)| self.is_down(control).then_some(key)).chain(of_stick).collect()
    }

    /// Turns the camera by the look keys, and returns whether they turned it.
    pub fn look_about(&self, pose: &mut Camera, seconds: f32) -> bool {
        look(pose, self.turn() * TURN_DEGREES_A_SECOND * seconds);
        self.turn() != Vec2::ZERO
    }

    pub fn stop(&mut self) {
        self.velocity = Vec3::ZERO;
    }

    pub fn halt(&mut self) {
        *self = Self::default();
    }

    fn is_down(&self, key: Control) -> bool {
        [&self.held, &self.tapped, &self.modifiers].iter().any(|keys| keys.contains(&key))
    }

    fn axis(&self, plus: Control, minus: Control) -> f32 {
        f32::from(self.is_down(plus)) - f32::from(self.is_down(minus))
    }

    /// The direction that the keys and the stick ask for: x is right, y is up and z is forward.
    fn thrust(&self) -> Vec3 {
        Vec3::new(
            self.axis(Control::Right, Control::Left) + self.stick.x,
            self.axis(Control::Up, Control::Down),
            self.axis(Control::Forward, Control::Back) + self.stick.y,
        )
    }

    fn turn(&self) -> Vec2 {
        Vec2::new(self.axis(Control::LookLeft, Control::LookRight), self.axis(Control::LookUp, Control::LookDown))
    }

    pub fn is_moving(&self) -> bool {
        self.is_thrusting() || self.is_turning()
    }

    /// Whether the user is moving the camera from its place, or it still coasts.
    pub fn is_thrusting(&self) -> bool {
        self.velocity != Vec3::ZERO || self.thrust() != Vec3::ZERO
    }

    pub fn is_turning(&self) -> bool {
        self.turn() != Vec2::ZERO
    }

    /// `stays_level` keeps forward horizontal, for a plan or a figure on foot.
    pub fn fly(&mut self, pose: &mut Camera, speed: f32, stays_level: bool, seconds: f32) {
        self.look_about(pose, seconds);
        let factor_for = |control, factor| if self.is_down(control) { factor } else { 1.0 };
        let speed_factor = factor_for(Control::Fast, FAST_FACTOR) * factor_for(Control::Slow, SLOW_FACTOR);
        let axes = Camera { pitch: if stays_level { 0.0 } else { pose.pitch }, roll: 0.0, ..*pose }.orientation();
        let thrust = self.thrust();
        let wanted = (axes.x_axis * thrust.x + Vec3::Y * thrust.y - axes.z_axis * thrust.z).normalize_or_zero()
            * thrust.length().min(1.0)
            * speed
            * speed_factor;

        // The exact integral of an exponential approach, so that the frame rate makes no difference.
        let gap = self.velocity - wanted;
        let remaining = (-seconds / RESPONSE_SECONDS).exp();
        pose.position += wanted * seconds + gap * RESPONSE_SECONDS * (1.0 - remaining);
        self.velocity = wanted + gap * remaining;
        if wanted == Vec3::ZERO && self.velocity.length() < speed * STOP_THRESHOLD {
            self.velocity = Vec3::ZERO;
        }
        self.tapped.clear();
    }
}

/// Turns the camera left by `degrees.x` and up by `degrees.y`. Turning also removes any roll that a file gave it.
pub fn look(pose: &mut Camera, degrees: Vec2) {
    if degrees != Vec2::ZERO {
        pose.yaw = (pose.yaw + degrees.x + 180.0).rem_euclid(360.0) - 180.0;
        pose.pitch = (pose.pitch + degrees.y).clamp(-89.9, 89.9);
        pose.roll = 0.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_of_flight_is_the_same_at_any_frame_rate() {
        let flown = |frames: u16| {
            let mut fly = FlyController::default();
            let mut pose = Camera::default();
            fly.press(Control::Forward);
            for _ in 0..frames {
                fly.fly(&mut pose, 100.0, false, 1.0 / f32::from(frames));
            }
            pose.position
        };
        assert!(flown(7).distance(flown(240)) < 0.01);
        assert!(flown(60).distance(Vec3::new(0.0, 0.0, -91.0)) < 0.01);
    }

    #[test]
    fn the_camera_comes_to_a_full_stop() {
        let mut fly = FlyController::default();
        let mut pose = Camera::default();
        fly.press(Control::Right);
        fly.release(Control::Right);
        for _ in 0..60 {
            fly.fly(&mut pose, 100.0, false, 1.0 / 60.0);
        }
        assert!(pose.position.x > 0.0 && !fly.is_moving());
    }
}
