//! From a path to a world. [`Catalog`] finds the levels there; one adapter a game builds the world.

mod actors;
mod catalog;
mod field;
mod oni;
mod recognise;
mod source;

pub use self::catalog::{Catalog, LevelEntry};
pub use self::field::{LightAxes, model_properties};
pub use self::oni::scripts::read_scripts_at;
pub use self::source::{LoadOptions, Loaded, Source};
#[cfg(any(test, fuzzing))]
pub use self::{actors::world as actor_world, source::load_from};
#[cfg(test)]
pub use oni::gather::packed as gather_level;
