//! A way out of the level, and why there is one.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::wording;
use crate::play::collision::LEAST_SLOPE;
use crate::play::keys::{KeyRecording, Keys, WalkInput};
use crate::play::surroundings::RADIUS;
use crate::play::trail::Trail;
use crate::play::walker::{DEADLY_AIR_TICKS, Death, Terrain, Walker};
use crate::scene::{QuadId, Ray, Surface};

/// A trail follows the fall for this many units below the place where the body leaves the level.
const FALL_SHOWN: f32 = 30.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Escape {
    /// Where the keys start. A player can stand there.
    pub from: Vec3,
    pub keys: KeyRecording,
    pub cause: EscapeCause,
    /// The slope or wall that the body goes through.
    pub quad: Option<QuadId>,
    /// Where the feet leave the level.
    pub exit: Vec3,
    /// The way that the keys lead, with the start of the fall.
    pub trail: Trail,
    /// The keys that lead from the search's start to `from`, and the way that they lead.
    pub approach_keys: KeyRecording,
    pub approach: Trail,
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

    /// Why the body gets out, and what to do about it.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Hole => "Nothing solid is in the way. Close the gap, or make the quad there collide.",
            Self::SteepSlope => "A body sinks through a slope of over 60 degrees. Flatten it, or put a floor under it.",
            Self::LeaningWall => {
                "A falling body sinks through a wall that leans. Stand it up, or put a floor under it."
            }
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
        let mut steps = vec![from];
        // The body is in the level while it has a floor or a volume, until it sinks through something.
        let mut last_inside = 0;
        let falling = std::iter::repeat_n(lead_up.inputs().last()?, DEADLY_AIR_TICKS as usize);
        for input in lead_up.inputs().chain(falling) {
            let was_in_the_open = pierced.is_none();
            pierced = pierced.or(step(terrain, &mut walker, input));
            let is_inside = || walker.is_standing() || terrain.world.volumes.containing(walker.feet).is_some();
            if was_in_the_open && (pierced.is_some() || is_inside()) {
                last_inside = steps.len();
            }
            keys.push(input);
            steps.push(walker.feet);
            if walker.death.is_some() {
                break;
            }
        }
        let cause = match pierced.map(|id| terrain.world[id].plane.normal.y.abs()) {
            None => EscapeCause::Hole,
            Some(rise) if rise > LEAST_SLOPE => EscapeCause::SteepSlope,
            Some(_) => EscapeCause::LeaningWall,
        };
        let exit = steps[last_inside];
        let fall = steps.split_off(last_inside).into_iter().take_while(|feet| feet.y > exit.y - FALL_SHOWN);
        (walker.death == Some(Death::Void)).then(|| Self {
            from,
            keys,
            cause,
            quad: pierced,
            exit,
            trail: steps.into_iter().chain(fall).collect(),
            approach_keys: KeyRecording::default(),
            approach: Trail::default(),
        })
    }

    /// All the keys, from the search's start to the end of the fall.
    pub fn keys_from_start(&self) -> KeyRecording {
        let mut keys = self.approach_keys.clone();
        for input in self.keys.inputs() {
            keys.push(input);
        }
        keys
    }

    pub fn keys_in_words(&self) -> String {
        wording::in_full(&self.keys)
    }

    pub fn keys_in_brief(&self) -> String {
        wording::in_brief(&self.keys)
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
