//! Oni's instance files, and the level that they describe.
//!
//! An instance is one record, whose type is a tag of four letters such as AKEV (the environment) or TXMP (a texture).
//! An [`InstanceFile`] holds many instances, and a [`Library`] resolves the links between them across files. Reading
//! gives a [`Level`], which [`write`] can turn back into a file.

pub mod animation;
pub mod assets;
pub mod bnv;
pub mod body;
pub mod bulk;
pub mod classes;
pub mod digest;
pub mod environment;
pub mod events;
pub mod film;
pub mod flags;
pub mod hash;
pub mod instance_file;
pub mod level;
pub mod library;
pub mod materials;
pub mod mesh;
pub mod objects;
pub mod octree;
pub mod octree_builder;
pub mod particle;
pub mod patrol;
pub mod placed;
pub mod records;
pub mod scenery;
pub mod sound;
pub mod subtitles;
pub mod texels;
pub mod texture;
pub mod warnings;
pub mod waveform;
pub mod write;

mod links;
mod samples;

pub use instance_file::InstanceFile;
pub use level::Level;
pub use library::Library;
pub use warnings::Warnings;

/// What an index field holds when it points nowhere.
pub const NONE: u32 = u32::MAX;
/// Marks a leaf among an octree's links, and a negated plane among plane indices.
pub const HIGH_BIT: u32 = 1 << 31;
