//! What the window does differently on a desktop and in a browser: where tasks run, dialogs, stored settings, the
//! clipboard and the address.
//!
//! Both sides supply the same names. Reading and writing files differs further down, in `support::system`.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(not(target_family = "wasm"))]
mod dialogs;
#[cfg(any(test, target_family = "wasm"))]
pub(super) mod messages;
#[cfg(not(target_family = "wasm"))]
mod watch;
#[cfg(target_family = "wasm")]
mod worker;

#[cfg(target_family = "wasm")]
pub use self::browser::*;
#[cfg(not(target_family = "wasm"))]
pub use self::desktop::*;
