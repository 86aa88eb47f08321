//! The builder's tools. Each runs a task in the background, and keeps the result for the panels to show.

mod film;
mod level;
mod window;

pub use self::film::FilmOrder;
pub use self::level::{Differences, LevelTools};
pub use self::window::WindowTools;
