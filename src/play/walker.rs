//! A player's body, moved one tick at a time by the game's rules. docs/walking.md gives them in words.

use glam::{Quat, Vec3, vec3};

use super::collision::Solids;
use super::keys::{Keys, WalkInput};
use super::surroundings::{Ahead, CROUCHED, HEIGHT, LONGEST_DROP, LONGEST_STRIDE, Surroundings, pierced};
use super::sweep::{BodyMove, Contact};
use crate::scene::{Aabb, Quad, QuadId, World};

// These are Konoko's speeds, in units a tick.
const RUN: f32 = 0.88;
const BACKWARDS: f32 = 0.8;
const SIDEWAYS: f32 = 0.84;
const CREEP: f32 = 0.37;
const JUMP: f32 = 1.1;
const LEAST_JUMP_SPEED: f32 = 0.55;
const FASTEST_FALL: f32 = LONGEST_DROP;
const GRAVITY: f32 = 0.06;
/// The upward speed that is added in each of a jump's `LIFT_TICKS`, while the jump key is held.
const LIFT: f32 = 0.03;
const LIFT_TICKS: std::ops::RangeInclusive<u32> = 2..=19;
/// The downward move that holds a running body to the ground, and the deepest gap that the body drops in one tick.
const GROUND_PULL: f32 = 0.5;
const DEEPEST_SNAP: f32 = LONGEST_DROP;
/// A body runs on for this many ticks without a floor before it falls.
const GRACE_TICKS: u32 = 12;
const HARMLESS_FALL: f32 = 45.0;
const DEADLY_FALL: f32 = 135.0;
pub const DEADLY_AIR_TICKS: u32 = 300;
/// A wall that takes less than this from a move, on every axis, does not turn it.
const LEAST_SLIDE: f32 = 1.0 / 1024.0;

// A body is fastest as it takes off from a run.
const _: () = assert!(RUN * RUN + JUMP * JUMP < LONGEST_STRIDE * LONGEST_STRIDE && LIFT < GRAVITY);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Footing {
    /// The body is on the ground. `floorless` counts the ticks since the feet last found a floor.
    Ground {
        floorless: u32,
    },
    Air {
        ticks: u32,
        velocity: Vec3,
        is_jump: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Landing {
    /// The tick of the landing, counted from 1.
    pub tick: u32,
    pub fall: f32,
    /// The health that the landing cost, as a share of full health.
    pub damage: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Death {
    Landing,
    /// The body fell out of the level.
    Void,
}

/// A world, together with which of its quads stop a body.
#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    pub world: &'a World,
    pub solids: &'a Solids,
}

impl<'a> Terrain<'a> {
    pub fn quad(self, id: QuadId) -> &'a Quad {
        self.solids.quad(self.world, id)
    }

    /// The box around all that can be stood on.
    pub fn ground(self) -> Aabb {
        self.world.derived.index.node(0).bounds
    }
}

#[derive(Clone)]
pub struct Walker {
    pub feet: Vec3,
    /// Where the feet last had a floor.
    pub last_stand: Vec3,
    /// The health lost so far, as a share of full health.
    pub harm: f32,
    pub death: Option<Death>,
    /// What turned or stopped the last tick's move.
    pub obstacle: Option<Contact>,
    /// Whether `obstacle` may leave out a [plain wall](Ahead::PlainWall). The body moves just the same, and sooner.
    pub overlooks_plain_walls: bool,
    footing: Footing,
    ticks: u32,
    was_jump_down: bool,
    /// The last input and its velocity, whose sine and cosine cost as much as the rest of a tick in the open.
    run: Option<(WalkInput, Vec3)>,
    surroundings: Surroundings,
}

fn height_of(keys: Keys) -> f32 {
    if keys.contains(Keys::C) { CROUCHED } else { HEIGHT }
}

/// The horizontal velocity that the keys ask for, in units a tick.
fn run_velocity(WalkInput { yaw, keys }: WalkInput) -> Vec3 {
    let axis = |plus, minus| f32::from(keys.contains(plus)) - f32::from(keys.contains(minus));
    let way = vec3(axis(Keys::D, Keys::A), 0.0, axis(Keys::S, Keys::W));
    let speed = match way.z {
        _ if keys.contains(Keys::C) => CREEP,
        0.0 => SIDEWAYS,
        ..0.0 => RUN,
        _ => BACKWARDS,
    };
    (Quat::from_rotation_y(yaw.to_radians()) * way.normalize_or_zero() * speed).with_y(0.0)
}

/// The part of a stride that goes into a wall.
#[inline]
fn taken_by(normal: Vec3, stride: Vec3) -> Vec3 {
    normal * stride.dot(normal).min(0.0)
}

#[inline]
fn turns(normal: Vec3, stride: Vec3) -> bool {
    taken_by(normal, stride).abs().max_element() >= LEAST_SLIDE
}

impl Walker {
    pub fn new(feet: Vec3) -> Self {
        Self {
            feet,
            last_stand: feet,
            harm: 0.0,
            death: None,
            obstacle: None,
            overlooks_plain_walls: false,
            footing: Footing::Ground { floorless: 0 },
            ticks: 0,
            was_jump_down: false,
            run: None,
            surroundings: Surroundings::default(),
        }
    }

    /// Starts afresh at `feet`, but keeps the cache of nearby quads.
    pub fn restart(&mut self, feet: Vec3) {
        *self = Self { surroundings: std::mem::take(&mut self.surroundings), ..Self::new(feet) };
    }

    /// Drops the cache of nearby quads. Call this when the solids have changed.
    pub fn forget_surroundings(&mut self) {
        self.surroundings = Surroundings::default();
    }

    pub fn is_standing(&self) -> bool {
        self.footing == Footing::Ground { floorless: 0 }
    }

    pub fn is_in_the_air(&self) -> bool {
        matches!(self.footing, Footing::Air { .. })
    }

    pub fn is_jumping(&self) -> bool {
        matches!(self.footing, Footing::Air { is_jump: true, .. })
    }

    /// Whether the body is falling, and is below everything in `bounds` that could catch it.
    pub fn is_under(&self, bounds: Aabb) -> bool {
        matches!(self.footing, Footing::Air { velocity, .. } if velocity.y < 0.0) && self.feet.y < bounds.min.y - 10.0
    }

    /// A quad that the body is inside. Nothing pushes the body out.
    pub fn stuck_in(&self, terrain: Terrain, keys: Keys) -> Option<QuadId> {
        pierced(terrain, self.feet, height_of(keys))
    }

    pub fn tick(&mut self, terrain: Terrain, input: WalkInput) -> Option<Landing> {
        if self.death.is_some() {
            return None;
        }
        self.ticks += 1;
        let run = self.run.filter(|&(asked, _)| asked == input).map_or_else(|| run_velocity(input), |(_, run)| run);
        self.run = Some((input, run));
        let mut motion = self.motion(run, input.keys.contains(Keys::J));
        self.surroundings.fetch(terrain, self.feet);
        if let Footing::Ground { .. } = self.footing {
            motion.y = -self.surroundings.gap_below(terrain, self.feet, DEEPEST_SNAP).unwrap_or(0.0).max(GROUND_PULL);
        }

        let drop = (-motion.y).max(0.0);
        let stride = motion.with_y(motion.y.max(0.0));
        let height = height_of(input.keys);
        let breaks_glass = input.keys.contains(Keys::B);
        let slid = self.slide(terrain, BodyMove { feet: self.feet, motion: stride, height, breaks_glass });
        self.feet += slid;
        let floor = (drop > 0.0).then(|| self.surroundings.floor(terrain, self.feet, drop)).flatten();
        self.feet.y = floor.unwrap_or(self.feet.y - drop);

        match &mut self.footing {
            _ if floor.is_some() => return self.stand(),
            Footing::Ground { floorless } if *floorless + 1 < GRACE_TICKS => *floorless += 1,
            Footing::Ground { .. } => {
                self.footing = Footing::Air { ticks: 0, velocity: run.with_y(-GROUND_PULL), is_jump: false }
            }
            Footing::Air { ticks, .. } => self.death = (*ticks >= DEADLY_AIR_TICKS).then_some(Death::Void),
        }
        None
    }

    fn motion(&mut self, run: Vec3, is_jump_down: bool) -> Vec3 {
        let is_pressed = is_jump_down && !self.was_jump_down;
        self.was_jump_down = is_jump_down;
        if is_pressed && matches!(self.footing, Footing::Ground { .. }) {
            let onward = run.normalize_or_zero() * run.length().max(LEAST_JUMP_SPEED);
            self.footing = Footing::Air { ticks: 0, velocity: onward.with_y(JUMP), is_jump: true };
        }
        let Footing::Air { ticks, velocity, is_jump } = &mut self.footing else { return run };
        *ticks += 1;
        if *is_jump && is_jump_down && LIFT_TICKS.contains(ticks) {
            velocity.y += LIFT;
        }
        let motion = *velocity;
        velocity.y = (velocity.y - GRAVITY).max(-FASTEST_FALL);
        motion
    }

    /// Returns what is left of a move after walls. The body slides along one wall, and stops dead at a second.
    fn slide(&mut self, terrain: Terrain, step: BodyMove) -> Vec3 {
        self.obstacle = None;
        if !self.surroundings.may_oppose(step.motion) {
            return step.motion;
        }
        let ahead = if self.overlooks_plain_walls { self.surroundings.glance(terrain, step) } else { Ahead::Unclear };
        let mut stride = step.motion;
        match ahead {
            Ahead::Nothing => return stride,
            Ahead::PlainWall(normal) if turns(normal, stride) => stride -= taken_by(normal, stride),
            Ahead::PlainWall(_) | Ahead::Unclear => {
                self.obstacle = self.surroundings.sweep(terrain, step).find(|touch| {
                    let is_turned = turns(touch.normal, stride);
                    stride -= taken_by(touch.normal, stride);
                    is_turned
                });
                if self.obstacle.is_none() {
                    return stride;
                }
            }
        }
        stride.y = stride.y.max(0.0);
        let onward = BodyMove { motion: stride, ..step };
        if self.surroundings.meets(terrain, onward, |normal| turns(normal, stride)) { Vec3::ZERO } else { stride }
    }

    fn stand(&mut self) -> Option<Landing> {
        let fall = (self.last_stand.y - self.feet.y).max(0.0);
        self.last_stand = self.feet;
        let Footing::Air { .. } = std::mem::replace(&mut self.footing, Footing::Ground { floorless: 0 }) else {
            return None;
        };
        let damage = ((fall - HARMLESS_FALL) / (DEADLY_FALL - HARMLESS_FALL)).clamp(0.0, 1.0);
        self.harm += damage;
        self.death = (self.harm >= 1.0).then_some(Death::Landing);
        Some(Landing { tick: self.ticks, fall, damage })
    }
}
