//! A real-time level viewer for Bungie's Oni.
//!
//! The public interface is small on purpose: [`run`] is the whole program, and [`formats`] reads and writes
//! Turok's actor files and the model loader of Final Fantasy VII fields. Scripts use the command line's JSON.

#![warn(missing_docs)]
// The browser has no command line, and so no use for what only that calls.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

// In the order of the layers: each module uses only those before it. See docs/architecture.md.
mod support;

mod files;

mod layers;

pub mod formats;

mod script;

mod scene;

mod demo;
mod edit;

mod import;

mod play;

mod view;
mod visibility;

mod sound;

mod analysis;
mod export;
mod overlay;
mod verify;

mod frame;

mod render;

mod viewport;

mod film;

mod viewer;

#[cfg(not(target_family = "wasm"))]
mod bench;

#[cfg(not(target_family = "wasm"))]
mod cli;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(test)]
mod tests;

#[cfg(not(target_family = "wasm"))]
pub use cli::run;
