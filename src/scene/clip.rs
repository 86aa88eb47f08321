//! Animations: keys, and how ticks choose a frame.

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{Aabb, id};
pub use crate::formats::oni::body::TrackKey;

id!(ClipId);

pub const TICKS_A_SECOND: f32 = 60.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clip {
    pub name: String,
    /// The number of frames, which is at least one. A frame lasts a tick.
    pub frames: u32,
    pub playback: Playback,
    /// Whether the tracks are in the world's space, and so ignore where the joint that plays them is.
    pub is_absolute: bool,
    pub tracks: Vec<Track>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Playback {
    Once,
    Loop,
    BackAndForth,
}

/// The motion of one joint. Its matrix at a frame is the translation, times the rotation, times `base`. The keys are in
/// order, and either list may be empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Track {
    pub positions: Vec<TrackKey<Vec3>>,
    pub rotations: Vec<TrackKey<Quat>>,
    pub base: Affine3A,
    /// The box around the positions.
    pub travel: Aabb,
}

impl Clip {
    /// Whether the frame no longer changes once it has played for this long.
    pub fn rests_after(&self, ticks: u32) -> bool {
        self.frames == 1 || (self.playback == Playback::Once && ticks >= self.frames - 1)
    }
}

impl Playback {
    /// The frame that is reached after `steps` steps, which may be negative.
    pub fn frame(self, steps: i64, frames: u32) -> u32 {
        let frames = i64::from(frames);
        (match self {
            Self::Once => steps.clamp(0, frames - 1),
            Self::Loop => steps.rem_euclid(frames),
            Self::BackAndForth => {
                let phase = steps.rem_euclid(2 * frames);
                phase.min(2 * frames - 1 - phase)
            }
        }) as u32
    }
}

impl Track {
    pub fn new(positions: Vec<TrackKey<Vec3>>, rotations: Vec<TrackKey<Quat>>, base: Affine3A) -> Self {
        Self { travel: Aabb::around(positions.iter().map(|key| key.value)), positions, rotations, base }
    }

    /// The track's matrix at a frame. Rotations mix linearly and are normalised, as in the games.
    pub fn at(&self, frame: u32) -> Affine3A {
        let rotation = sample(&self.rotations, frame, Quat::lerp);
        Affine3A::from_rotation_translation(rotation, self.position_at(frame)) * self.base
    }

    pub fn position_at(&self, frame: u32) -> Vec3 {
        sample(&self.positions, frame, Vec3::lerp)
    }
}

/// Mixes the two keys around a frame. Before the first key and after the last, the nearest one holds.
pub(super) fn sample<T: Copy + Default>(keys: &[TrackKey<T>], frame: u32, mix: impl Fn(T, T, f32) -> T) -> T {
    let (before, after) = keys.split_at(keys.partition_point(|key| key.frame <= frame));
    match (before.last(), after.first()) {
        (Some(from), Some(to)) => {
            mix(from.value, to.value, (frame - from.frame) as f32 / (to.frame - from.frame) as f32)
        }
        (one, other) => one.or(other).map_or_else(T::default, |key| key.value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_choose_frames() {
        let frames = |playback: Playback| [-1, 0, 2, 3, 4, 6].map(|steps| playback.frame(steps, 3));
        assert_eq!(frames(Playback::Once), [0, 0, 2, 2, 2, 2]);
        assert_eq!(frames(Playback::Loop), [2, 0, 2, 0, 1, 0]);
        assert_eq!(frames(Playback::BackAndForth), [0, 0, 2, 2, 1, 0]);
    }
}
