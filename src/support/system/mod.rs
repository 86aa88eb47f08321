//! What the layers below the window need from the system: files to read, files to write, and threads.
//!
//! A desktop and a browser each supply the same names. What the window needs is in `viewer::platform`.

#[cfg_attr(target_family = "wasm", path = "browser/mod.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop/mod.rs")]
mod current;

pub use self::current::*;
