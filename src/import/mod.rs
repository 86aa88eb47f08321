//! From a path to a world. [`Catalog`] finds the levels there; one adapter a game builds the world.

mod actors;
mod catalog;
mod field;
mod oni;
mod recognise;
mod source;
mod workshop;

#[cfg(any(test, fuzzing))]
pub use self::actors::of_document as actor_world;
pub use self::catalog::{Catalog, LevelEntry};
pub use self::field::{LightAxes, model_properties};
pub use self::oni::gather::{Gathered, open_file as open_instance_file};
pub use self::oni::scripts::read_scripts_at;
pub use self::source::{ImportedLevel, LevelFile, LoadOptions, Purpose, Source};
pub use self::workshop::{Revision, Workshop};
#[cfg(test)]
pub use oni::gather::level as gather_level;
