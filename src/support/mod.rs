//! Small tools that every layer may use.

pub mod files;
pub mod progress;
pub mod text;
