//! What the layers below the window need from the system: files to read, files to write, and threads.
//!
//! A desktop and a browser each supply the same names. What the window needs is in `viewer::platform`.

#[cfg(any(test, target_family = "wasm"))]
mod batches;
#[cfg_attr(target_family = "wasm", path = "browser/mod.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop/mod.rs")]
mod current;

pub use self::current::*;

/// Picks the words that this user can act on. A browser has no flags and no subcommands, and sees only what it is given.
pub const fn advice<'a>(on_a_desktop: &'a str, in_a_browser: &'a str) -> &'a str {
    if cfg!(target_family = "wasm") { in_a_browser } else { on_a_desktop }
}
