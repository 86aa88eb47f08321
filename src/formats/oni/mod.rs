//! Oni's instance files, and the level that they describe.
//!
//! An [`InstanceFile`] is one container. A [`Library`] resolves links across several. [`Level`] is what comes out,
//! and what [`write`] turns back into a container.

pub mod bnv;
pub mod environment;
pub mod flags;
pub mod hash;
pub mod instance_file;
pub mod level;
pub mod library;
pub mod materials;
pub mod objects;
pub mod octree;
pub mod octree_builder;
pub mod texels;
pub mod texture;
pub mod write;

mod bulk;
mod container_writer;
mod links;

pub use instance_file::InstanceFile;
pub use level::Level;
pub use library::Library;

/// What an index field holds when it points nowhere.
pub const NONE: u32 = u32::MAX;
/// Marks a leaf among an octree's links, and a negated plane among plane indices.
pub const HIGH_BIT: u32 = 1 << 31;
