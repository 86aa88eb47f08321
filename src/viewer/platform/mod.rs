//! What the window does differently on a desktop and in a browser: where tasks run, dialogs, stored settings and
//! edits, the clipboard, the address, fonts, screen readers and the sound device.
//!
//! Both sides supply the same names. Reading and writing files differs further down, in `support::system`.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(not(target_family = "wasm"))]
mod dialogs;
#[cfg(not(target_family = "wasm"))]
pub(super) mod disk_storage;
#[cfg(target_os = "macos")]
mod finder;
#[cfg(target_family = "wasm")]
mod glyphs;
#[cfg(any(test, target_family = "wasm"))]
mod helper;
#[cfg(any(test, target_family = "wasm"))]
pub(super) mod messages;
#[cfg(any(test, target_family = "wasm"))]
mod narration;
#[cfg(target_family = "wasm")]
pub(super) mod page_storage;
#[cfg(not(target_family = "wasm"))]
mod screen_reader;
pub(super) mod speaker;
#[cfg(target_family = "wasm")]
mod typing;
#[cfg(not(target_family = "wasm"))]
mod watch;
#[cfg(target_family = "wasm")]
mod worker;

#[cfg(target_family = "wasm")]
pub use self::browser::*;
#[cfg(not(target_family = "wasm"))]
pub use self::desktop::*;
#[cfg(not(target_family = "wasm"))]
pub(super) use self::disk_storage as storage;
#[cfg(target_family = "wasm")]
pub(super) use self::page_storage as storage;
