//! Edits, without a window.

mod actors;
mod fields;
mod file;
pub mod records;
mod revising;
mod saving;
