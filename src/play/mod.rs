//! A level as it is played: what its scripts and a user's interventions make of its [`State`](crate::scene::State).

pub mod changes;
mod directory;
pub mod lint;
mod situation;

pub use self::directory::Directory;
pub use self::situation::{Fired, Interventions, Situation};
