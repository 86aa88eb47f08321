//! The builder's tools. Each runs a task in the background, and keeps the result for the panels to show.

mod film;
mod level;
mod mod_order;
mod surveys;
mod window;

pub use self::film::FilmOrder;
pub use self::level::{Differences, LevelTools, PAUSE};
pub use self::mod_order::{ModOrder, place_of};
pub use self::window::WindowTools;
