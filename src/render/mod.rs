//! Draws a scene into a target that the caller supplies. It knows no window and no file format.
//!
//! A [`Stage`] holds one scene and takes a view through culling to the [`Renderer`]. The window, screenshots,
//! tests and benchmarks all go that way.

pub mod mesh;

mod batches;
mod gpu;
mod pipelines;
mod renderer;
mod residency;
mod stage;
mod streamer;
mod target;

pub use gpu::Gpu;
pub use renderer::Renderer;
pub use stage::{FrameStats, Pace, Stage};
pub use streamer::StreamStatus;
pub use target::Target;
