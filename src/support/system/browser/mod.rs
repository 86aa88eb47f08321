//! A web page, or one of its workers.

pub mod files;
pub mod staged;

pub use super::batches::without_made_up_folders;

/// A page's thread may not wait for the GPU.
pub const CAN_BLOCK: bool = false;
/// A browser has no temporary files, so scratch data stays in memory.
pub const MOST_SCRATCH_BYTES_IN_MEMORY: usize = usize::MAX;
pub const NO_ADAPTER_MESSAGE: &str =
    "this browser offers neither WebGPU nor WebGL2. Switch hardware acceleration on, or try another";

/// There is no second thread that shares this memory, so the work is done at once.
pub fn run_in_background(work: impl FnOnce() + Send + 'static) {
    work();
}
