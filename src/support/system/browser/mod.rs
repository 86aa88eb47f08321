//! A web page, or one of its workers.

pub mod files;
pub mod staged;

use std::io;

use wasm_bindgen::prelude::*;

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

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    #[wasm_bindgen(catch, js_name = fetchBuiltIn)]
    fn fetch_built_in() -> Result<Vec<u8>, js_sys::Error>;
}

/// Fetches the zip, so that a link to another level does not pay for it. Only a worker may call this.
pub fn built_in_zip() -> io::Result<Vec<u8>> {
    fetch_built_in().map_err(|error| io::Error::other(String::from(error.message())))
}
