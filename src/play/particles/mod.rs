//! Runs particles. A record's particle and all that comes of it are an [`Effect`], which depends on no other.
//!
//! An effect is a function of its record, the state's cues and the tick. Nothing else in the level depends on it, so it
//! is only stepped while someone looks, and an [`EffectCache`] saves taking the same steps again.

mod actions;
mod cache;
mod dice;
mod effect;
mod emitters;
mod motion;
mod pool;
mod runner;
mod source;

pub use self::cache::{EffectCache, Patience};
pub use self::dice::Dice;
pub use self::effect::{Effect, EffectFault, PERIOD};
pub use self::pool::{Particle, Pose};
pub use self::source::EffectSource;
