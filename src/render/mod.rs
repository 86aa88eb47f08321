//! Draws a frame into a target that the caller supplies. It knows no window, no file format, no culling and no
//! streaming, and it starts no thread.
//!
//! [`WorldBuffers`] keeps one world on the GPU, and a [`Renderer`] encodes the passes.

pub mod vertices;

mod atlas;
mod batches;
mod bindings;
mod buffers;
mod gpu;
mod meshes;
mod painting;
mod particles;
mod pipelines;
mod renderer;
mod residency;
mod sprites;
mod target;
mod uniforms;

pub use buffers::{Predecessor, WorldBuffers};
pub use gpu::Gpu;
pub use renderer::Renderer;
pub use residency::Chunk;
pub use target::{Readback, RenderTarget};
pub use uniforms::Strip;
#[cfg(test)]
pub use vertices::bytes_for;
