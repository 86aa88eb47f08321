//! A level as it is played: the [`Simulation`] that runs its scripts, doors and player through time,
//! and how players and the AI get about in it.

pub mod changes;
pub mod collision;
pub mod crossing;
pub mod cutscene;
pub mod keys;
pub mod lint;
pub mod locate;
mod nearby;
pub mod particles;
pub mod patrols;
pub mod reach;
pub mod routing;
pub mod standing;
pub mod start;
pub mod surroundings;
mod sweep;
pub mod trail;
pub mod walker;

mod directory;
mod first_view;
mod scenario;
mod setup;
mod simulation;

pub use self::directory::Directory;
pub use self::scenario::{Doors, SavePoint, Scenario};
pub use self::setup::Setup;
pub use self::simulation::{Fired, Input, InputAction, Player, Simulation, StartConditions};
