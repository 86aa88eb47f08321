//! What differs between a desktop and a browser: threads, dialogs, storage, the clipboard and the address.
//!
//! Both sides offer the same names. Files differ further down, in `files` and `support::staged`.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(not(target_family = "wasm"))]
mod dialogs;
#[cfg(not(target_family = "wasm"))]
mod watch;
#[cfg(target_family = "wasm")]
mod worker;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[cfg(target_family = "wasm")]
pub use self::browser::*;
#[cfg(not(target_family = "wasm"))]
pub use self::desktop::*;
use crate::import::{LoadOptions, Source};

pub const IS_BROWSER: bool = cfg!(target_family = "wasm");

/// What some work is going to read. A page cannot wait for a file, so it has all of that fetched first.
#[derive(Serialize, Deserialize)]
pub enum Reading {
    Nothing,
    File(PathBuf),
    Level(Source, LoadOptions),
    /// The level of this name at a path, else the first.
    Place(Vec<PathBuf>, Option<String>, LoadOptions),
    Counterpart(PathBuf, String, LoadOptions),
}
