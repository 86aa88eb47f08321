//! Edits, without a window.

pub mod actors;
mod fields;
mod file;
pub mod records;
pub mod revising;
mod saving;
