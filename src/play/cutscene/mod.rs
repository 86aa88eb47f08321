//! What scripts do in time: the camera, the characters' moves, the screen and the cues for sound.
//!
//! Only the characters are stepped. All the rest is a function of the tick and of the last command that it was given.

pub mod bare;
pub mod camera;
pub mod cast;
pub mod cue;
pub mod screen;
pub mod timeline;
pub mod waits;

mod film;
mod patrol;
mod performer;
