//! Edits, without a window.

mod actors;
mod fields;
mod file;
mod records;
mod revising;
mod saving;
