//! A way out of the level, and why there is one.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::play::collision::LEAST_SLOPE;
use crate::play::keys::{KeyRecording, Keys, WalkInput};
use crate::play::surroundings::RADIUS;
use crate::play::walker::{DEADLY_AIR_TICKS, Death, Terrain, Walker};
use crate::scene::{QuadId, Ray, Surface};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Escape {
    /// Where the keys start. A player can stand there.
    pub from: Vec3,
    pub keys: KeyRecording,
    pub cause: EscapeCause,
    /// The slope or wall that the body goes through.
    pub quad: Option<QuadId>,
}

/// A fall meets only floors. So a body sinks through whatever is steeper, if that is under it on the way down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EscapeCause {
    /// Nothing that collides was in the way.
    Hole,
    SteepSlope,
    LeaningWall,
}

impl EscapeCause {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hole => "hole",
            Self::SteepSlope => "steep slope",
            Self::LeaningWall => "leaning wall",
        }
    }
}

impl Escape {
    /// Plays keys that lead out of the level, and lets the body fall until it dies. Returns `None` if the body does not
    /// fall out after all.
    pub fn replayed(terrain: Terrain, from: Vec3, lead_up: &KeyRecording) -> Option<Self> {
        let mut walker = Walker::new(from);
        let mut keys = KeyRecording::default();
        let mut pierced = None;
        let falling = std::iter::repeat_n(lead_up.inputs().last()?, DEADLY_AIR_TICKS as usize);
        for input in lead_up.inputs().chain(falling) {
            pierced = pierced.or(step(terrain, &mut walker, input));
            keys.push(input);
            if let Some(death) = walker.death {
                let cause = match pierced.map(|id| terrain.world[id].plane.normal.y.abs()) {
                    None => EscapeCause::Hole,
                    Some(rise) if rise > LEAST_SLOPE => EscapeCause::SteepSlope,
                    Some(_) => EscapeCause::LeaningWall,
                };
                return (death == Death::Void).then_some(Self { from, keys, cause, quad: pierced });
            }
        }
        None
    }

    pub fn words(&self) -> String {
        match self.quad {
            Some(quad) => format!("through the {} at quad {quad}", self.cause.name()),
            None => format!("through a {}", self.cause.name()),
        }
    }
}

/// Moves the walker by one tick. Returns the quad that the body's lowest sphere sank through, in spite of its
/// collision.
fn step(terrain: Terrain, walker: &mut Walker, input: WalkInput) -> Option<QuadId> {
    let before = walker.feet;
    walker.tick(terrain, input);
    let way = Ray::between(before + Vec3::Y * RADIUS, walker.feet + Vec3::Y * RADIUS);
    let mut pierced = None;
    terrain.world.derived.index.along(&way, |item, _| {
        let id = QuadId(item);
        let quad = &terrain.world.quads[item as usize];
        let is_from_outside = quad.intersect(&way)?.from_front || quad.is_two_sided();
        let is_broken = quad.is(Surface::BREAKABLE) && input.keys.contains(Keys::B);
        let is_door = terrain.solids.only_side_of(id).is_some();
        if is_from_outside && terrain.solids.block(id, quad) && !is_broken && !is_door {
            pierced.get_or_insert(id);
        }
        None
    });
    pierced
}
