//! Small tools that every layer may use.

pub mod blob;
pub mod crew;
pub mod file_tree;
pub mod job;
pub mod keyed;
pub mod log;
pub mod memory;
pub mod omission;
pub mod order;
pub mod paths;
pub mod progress;
pub mod shared;
pub mod staged;
pub mod system;
pub mod text;
pub mod wire;
pub mod words;
