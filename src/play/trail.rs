//! The line that a body's feet draw as it moves.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::keys::KeyRecording;
use super::walker::{Terrain, Walker};

/// A step that turns from the stretch before it by less than this angle, in radians, lengthens that stretch.
const STRAIGHT_ENOUGH: f32 = 0.1;

/// The corners of a way. A straight run has none between its ends.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trail(pub Vec<Vec3>);

impl Trail {
    /// Replays keys from a start.
    pub fn walked(terrain: Terrain, from: Vec3, keys: &KeyRecording) -> Self {
        let mut walker = Walker::new(from);
        let steps = keys.inputs().map(|input| {
            walker.tick(terrain, input);
            walker.feet
        });
        [from].into_iter().chain(steps).collect()
    }

    pub fn push(&mut self, feet: Vec3) {
        match &mut self.0[..] {
            [.., last] if *last == feet => {}
            [.., before, last] if (*last - *before).angle_between(feet - *last) < STRAIGHT_ENOUGH => *last = feet,
            _ => self.0.push(feet),
        }
    }

    pub fn legs(&self) -> impl DoubleEndedIterator<Item = [Vec3; 2]> {
        self.0.array_windows().copied()
    }
}

impl FromIterator<Vec3> for Trail {
    fn from_iter<I: IntoIterator<Item = Vec3>>(steps: I) -> Self {
        let mut trail = Self::default();
        for feet in steps {
            trail.push(feet);
        }
        trail
    }
}
