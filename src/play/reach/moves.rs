//! The moves that the search is made of. Each starts from rest and ends standing, so their keys can be strung together.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::DIRECTIONS;
use crate::play::keys::{Keys, WalkInput};
use crate::play::walker::{DEADLY_AIR_TICKS, Death, Terrain, Walker};
use crate::scene::{QuadId, Surface};

/// The most ticks in a move. This ends one that neither stands nor falls for good, such as scrambling at a steep slope.
const LONGEST_MOVE: u32 = 2 * DEADLY_AIR_TICKS;
/// The ticks that it takes to leave a cell, at a run and at a creep.
const RUN_TICKS: u32 = 10;
const CREEP_TICKS: u32 = 24;
/// How far a held jump goes on an open floor.
const WHOLE_LEAP: f32 = 46.6;
/// The height of the middle of the body's top sphere. A crouched body might pass under an obstacle above this.
const HEAD_HEIGHT: f32 = 14.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gait {
    Run,
    /// Lets go of the keys at an edge, and so falls straight down.
    Drop,
    Leap,
    Hop,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub gait: Gait,
    /// Which of the [`DIRECTIONS`] it goes in.
    pub turn: u8,
    /// Crouching and breaking glass, which are tried only where they could help.
    #[serde(with = "crate::support::wire::flags")]
    pub extra_keys: Keys,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum MoveEnding {
    Stands,
    Escapes,
    #[default]
    Fails,
}

#[derive(Clone, Copy, Default)]
pub struct MoveAttempt {
    pub ending: MoveEnding,
    pub left_the_floor: bool,
    /// Whether the move went as far and as level as a leap does on an open floor.
    pub was_plain: bool,
    /// The keys that might have got the body past the obstacles that it met.
    pub helpful_keys: Keys,
}

impl Move {
    fn keys(self, tick: u32, has_left_the_floor: bool) -> Keys {
        let own = match (self.gait, tick) {
            (Gait::Drop, _) if has_left_the_floor => Keys::empty(),
            (Gait::Run | Gait::Drop, _) => Keys::W,
            // The move before may have ended with the jump key down.
            (Gait::Leap | Gait::Hop, 0) => return Keys::empty(),
            // A jump takes off at a run, and crouches only in the air.
            (Gait::Leap | Gait::Hop, 1) => return Keys::W | Keys::J | (self.extra_keys - Keys::C),
            (Gait::Leap, _) => Keys::W | Keys::J,
            (Gait::Hop, _) => Keys::W,
        };
        own | self.extra_keys
    }

    /// Plays the move from where the walker stands. A body that falls below all ground has escaped.
    /// `watch` gets each tick's keys, and the walker after them.
    pub fn play(self, terrain: Terrain, walker: &mut Walker, mut watch: impl FnMut(WalkInput, &Walker)) -> MoveAttempt {
        let from = walker.feet;
        let ground = terrain.ground();
        let yaw = f32::from(self.turn) * 360.0 / f32::from(DIRECTIONS);
        let mut attempt = MoveAttempt::default();
        let is_jump = matches!(self.gait, Gait::Leap | Gait::Hop);
        let least_ticks = if self.extra_keys.contains(Keys::C) { CREEP_TICKS } else { RUN_TICKS };
        for tick in 0..LONGEST_MOVE {
            let before = walker.feet;
            let input = WalkInput { yaw, keys: self.keys(tick, attempt.left_the_floor) };
            walker.tick(terrain, input);
            watch(input, walker);
            attempt.left_the_floor |= !walker.is_standing();
            if let Some(touch) = walker.obstacle {
                attempt.helpful_keys |= keys_to_pass(terrain, touch.quad, touch.point.y - before.y);
            }
            let is_over = attempt.left_the_floor || (!is_jump && (tick + 1 >= least_ticks || walker.feet == before));
            attempt.ending = match walker.death {
                Some(Death::Landing) => MoveEnding::Fails,
                Some(Death::Void) => MoveEnding::Escapes,
                None if walker.is_under(ground) => MoveEnding::Escapes,
                None if walker.is_standing() && is_over => MoveEnding::Stands,
                None => continue,
            };
            break;
        }
        attempt.was_plain = is_level_leap(from, walker.feet);
        attempt
    }
}

fn keys_to_pass(terrain: Terrain, obstacle: QuadId, height: f32) -> Keys {
    match terrain.quad(obstacle) {
        quad if quad.is(Surface::BREAKABLE) => Keys::B,
        _ if height > HEAD_HEIGHT => Keys::C,
        _ => Keys::empty(),
    }
}

fn is_level_leap(from: Vec3, to: Vec3) -> bool {
    from.y == to.y && (from.distance(to) - WHOLE_LEAP).abs() < 0.1
}
