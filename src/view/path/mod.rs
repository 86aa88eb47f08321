//! A camera path: keyframes, smooth motion through them, and what happened in the level while it was recorded.

mod file;
mod player;
mod take;

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::Vec3;

pub use self::player::TakePlayer;
pub use self::take::{Take, TakeTime};
use crate::scene::Camera;

pub const MOST_KEYFRAMES: usize = 20_000;
/// A path lasts at most an hour.
pub const LAST_TICK: u32 = 216_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keyframe {
    pub tick: u32,
    pub camera: Camera,
    /// A keyframe that was recorded knows the level's time, so the level keeps step however the path is retimed.
    pub recorded: Option<TakeTime>,
    /// In third person, the feet that the camera follows. Walls in between turn to jello.
    pub target: Option<Vec3>,
}

impl Keyframe {
    pub fn new(tick: u32, camera: Camera) -> Self {
        Self { tick, camera, recorded: None, target: None }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CameraPath {
    /// The keyframes' ticks rise, and the level's times in the recorded ones do not fall.
    keyframes: Vec<Keyframe>,
    takes: Vec<Arc<Take>>,
}

/// What is interpolated: the position, then yaw, pitch, roll and field of view.
type Channels = [f32; 7];

fn channels(Camera { position: Vec3 { x, y, z }, yaw, pitch, roll, fov }: Camera) -> Channels {
    [x, y, z, yaw, pitch, roll, fov]
}

/// The difference between two keyframes. Yaw and roll take the short way round.
fn change(from: &Keyframe, to: &Keyframe) -> Channels {
    let [from, to] = [from.camera, to.camera].map(channels);
    std::array::from_fn(|channel| match to[channel] - from[channel] {
        turn if matches!(channel, 3 | 5) => (turn + 180.0).rem_euclid(360.0) - 180.0,
        step => step,
    })
}

impl CameraPath {
    pub fn keyframes(&self) -> &[Keyframe] {
        &self.keyframes
    }

    pub fn last_tick(&self) -> u32 {
        self.keyframes.last().map_or(0, |keyframe| keyframe.tick)
    }

    /// Adds a keyframe, or replaces the one at the same tick. A keyframe that is past the limits is left out.
    pub fn set(&mut self, keyframe: Keyframe) {
        match self.keyframes.binary_search_by_key(&keyframe.tick, |own| own.tick) {
            Ok(index) => self.keyframes[index] = keyframe,
            Err(index) if self.keyframes.len() < MOST_KEYFRAMES && keyframe.tick <= LAST_TICK => {
                self.keyframes.insert(index, keyframe);
            }
            Err(_) => {}
        }
    }

    pub fn remove(&mut self, index: usize) {
        if index < self.keyframes.len() {
            self.keyframes.remove(index);
            self.drop_unused_takes();
        }
    }

    /// The ticks to which a keyframe can be moved.
    pub fn ticks_open_to(&self, index: usize) -> RangeInclusive<u32> {
        let earliest = index.checked_sub(1).map_or(0, |before| self.keyframes[before].tick + 1);
        earliest..=LAST_TICK - (self.last_tick() - self.keyframes[index].tick)
    }

    /// Moves a keyframe in time, and all later ones with it.
    pub fn retime(&mut self, index: usize, tick: u32) {
        let Some(was) = self.keyframes.get(index).map(|keyframe| keyframe.tick) else { return };
        let (earliest, latest) = self.ticks_open_to(index).into_inner();
        let tick = tick.clamp(earliest, latest);
        for keyframe in &mut self.keyframes[index..] {
            keyframe.tick = keyframe.tick - was + tick;
        }
    }

    /// The length of the curve, in units.
    pub fn length(&self) -> f32 {
        self.curve().array_windows().fold(0.0, |length, [from, to]| length + from.distance(*to))
    }

    /// Points along the curve, close enough together to draw it.
    pub fn curve(&self) -> Vec<Vec3> {
        const PIECES: u8 = 8;
        let ticks = self.keyframes.array_windows().flat_map(|[from, to]| {
            (0..PIECES)
                .map(|piece| from.tick as f32 + (to.tick - from.tick) as f32 * f32::from(piece) / f32::from(PIECES))
        });
        ticks.chain([self.last_tick() as f32]).filter_map(|tick| Some(self.at(tick)?.position)).collect()
    }

    /// The camera at a tick, on a cubic Hermite curve through the keyframes. Outside them the nearest holds.
    pub fn at(&self, tick: f32) -> Option<Camera> {
        let next = self.keyframes.partition_point(|keyframe| keyframe.tick as f32 <= tick);
        let (Some(from), Some(to)) =
            (next.checked_sub(1).map(|index| &self.keyframes[index]), self.keyframes.get(next))
        else {
            return self.keyframes.get(next.saturating_sub(1)).map(|keyframe| keyframe.camera);
        };
        let ticks = (to.tick - from.tick) as f32;
        let t = (tick - from.tick as f32) / ticks;
        let start = channels(from.camera);
        let whole = change(from, to);
        let slopes = [next - 1, next].map(|index| self.slope(index));
        let [x, y, z, yaw, pitch, roll, fov] = std::array::from_fn(|channel| {
            let eased = whole[channel] * t * t * (3.0 - 2.0 * t);
            start[channel] + eased + ticks * t * (1.0 - t) * (slopes[0][channel] * (1.0 - t) - slopes[1][channel] * t)
        });
        Some(Camera { position: Vec3::new(x, y, z), yaw, pitch, roll, fov })
    }

    /// The feet that the camera follows at a tick. It is `None` in first person.
    pub fn target_at(&self, tick: f32) -> Option<Vec3> {
        let next = self.keyframes.partition_point(|keyframe| keyframe.tick as f32 <= tick);
        let from = self.keyframes.get(next.saturating_sub(1))?;
        let start = from.target?;
        match self.keyframes.get(next) {
            Some(&Keyframe { tick: end_tick, target: Some(end), .. }) if next > 0 => {
                Some(start.lerp(end, (tick - from.tick as f32) / (end_tick - from.tick) as f32))
            }
            _ => Some(start),
        }
    }

    /// The change in one tick at a keyframe. The harmonic mean of the two sides never overshoots, so a camera that is
    /// held still stays still, and one that stops before a wall stays before it.
    fn slope(&self, index: usize) -> Channels {
        let over = |[from, to]: &[Keyframe; 2]| change(from, to).map(|change| change / (to.tick - from.tick) as f32);
        let sides: Vec<Channels> =
            self.keyframes[index.saturating_sub(1)..].array_windows().take(index.min(1) + 1).map(over).collect();
        std::array::from_fn(|channel| {
            let [before, after] = [sides[0][channel], sides[sides.len() - 1][channel]];
            if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
        })
    }
}
