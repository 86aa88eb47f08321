//! A [`FrameBuilder`] takes a [`FrameInput`] to a [`Frame`], which holds all of one picture as plain data.
//!
//! Drawing, picking and counts read the same frame, and none of this needs a GPU.

pub mod pick;

mod builder;
mod data;
mod framing;
mod screen;
mod still;
mod streamer;

pub use self::builder::{FrameBuilder, Pace};
pub use self::data::{Frame, FrameCounts};
pub use self::framing::Framing;
pub use self::screen::Sprite;
pub use self::still::Still;
pub use self::streamer::StreamStatus;
pub use crate::view::input::FrameInput;
