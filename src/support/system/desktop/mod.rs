//! Linux, Windows and macOS.

pub mod files;
pub mod staged;

use std::borrow::Cow;
use std::io;

/// Whether a thread may wait for the GPU.
pub const CAN_BLOCK: bool = true;
/// Scratch data that grows past this size moves from memory to a temporary file.
pub const MOST_SCRATCH_BYTES_IN_MEMORY: usize = 16 << 20;
pub const NO_ADAPTER_MESSAGE: &str = "no graphics adapter was found. Install your card's Vulkan, Metal or DirectX 12 \
    driver. On Debian or Ubuntu, `sudo apt-get install mesa-vulkan-drivers libvulkan1` also works without a card";

/// Every folder on a desktop is real.
pub fn without_made_up_folders(text: &str) -> Cow<'_, str> {
    text.into()
}

pub fn run_in_background(work: impl FnOnce() + Send + 'static) {
    std::thread::spawn(work);
}

/// `scripts/bake` writes this zip from the recipes beside it.
pub fn built_in_zip() -> io::Result<&'static [u8]> {
    Ok(include_bytes!("../../../../assets/built-in.zip"))
}
