//! The sizes beyond which input is refused, so that a damaged file cannot exhaust memory or time. Each limit is far
//! above real use, and docs/files.md lists them.

use glam::Vec3;

use super::{Cause, Result, require};

pub const QUADS: usize = 4_000_000;
/// A quad's texture index is 16 bits wide.
pub const TEXTURES: usize = 65_536;
pub const TEXTURE_SIDE: usize = 4096;
pub const DECODED_TEXEL_BYTES: usize = 2 << 30;
pub const ANIMATION_FRAMES: usize = 1024;
pub const VOLUMES: usize = 16_384;
pub const GRID_SIDE: usize = 4096;
pub const GRID_CELLS_IN_ALL: usize = 64 << 20;
/// Oni's world ends at 4,096. A point beyond this limit is damaged, or was moved far away to hide it.
const COORDINATE: f32 = 1.0e6;
/// This counts placed objects, actors and other markers.
pub const THINGS: usize = 100_000;
pub const MESH_POINTS: usize = 65_536;
/// This counts points and triangles. Meshes may share their arrays, so the file's size does not bound it.
pub const MESH_ELEMENTS_IN_ALL: usize = 8_000_000;
/// The meshes of one moving object or door leaf.
pub const MESHES_OF_AN_OBJECT: usize = 256;
/// Every character in Oni has 19 bones.
pub const BONES: usize = 64;
pub const KEYS_IN_ALL: usize = 4_000_000;
/// The keys of one film. Ten minutes with a key on every tick are 36,000.
pub const FILM_KEYS: usize = 65_536;
/// The bytes of all the characters' animations that a level can play.
pub const BODY_ANIMATION_BYTES: usize = 128 << 20;
/// The bytes of one sound as it is stored. These are 12 minutes of the game's music.
pub const WAVEFORM_BYTES: usize = 16 << 20;
/// The bytes of all the sounds that a level can play.
pub const WAVEFORM_BYTES_IN_ALL: usize = 128 << 20;
pub const SOUNDS_OF_A_GROUP: usize = 256;
/// The data of one OSBD. The largest group that is allowed has 13,344.
pub const SOUND_RECORD_BYTES: usize = 16_384;
/// The classes of particles that one level can use.
pub const PARTICLE_CLASSES: usize = 2048;
/// The data of one class. The largest that is allowed has 116,204.
pub const PARTICLE_CLASS_BYTES: usize = 128 << 10;
pub const PARTICLE_VARIABLES: usize = 64;
pub const PARTICLE_ACTIONS: usize = 256;
/// The emitters of one class. The game has no more.
pub const EMITTERS: usize = 8;
/// The entries of one table of subtitles or messages.
pub const TEXTS: usize = 16_384;
/// The name and the text of one such entry.
pub const TEXT_BYTES: usize = 2048;
/// The events in the list of one door, console or trigger.
pub const EVENTS: usize = 256;
pub const PATROL_STEPS: usize = 1024;
/// The ancestors of a material or of a collection of animations. Real chains have under ten links.
pub const CHAIN_LINKS: usize = 256;
pub const UNPACKED_FIELD_BYTES: usize = 32 << 20;
/// A field counts its models in one byte.
pub const FIELD_MODELS: usize = 255;
/// The access table addresses triangles with 16 bits.
pub const WALKMESH_TRIANGLES: usize = 65_535;
/// The tiles of a field's background. A large one has 5,000.
pub const TILES: usize = 32_768;
/// The bones of a field model. Characters have about 25.
pub const FIELD_BONES: usize = 256;
/// The parts of one bone, and also the textures of one part.
pub const FIELD_PARTS: usize = 64;
/// The groups of triangles in one .p file.
pub const MESH_GROUPS: usize = 1024;
/// The size of a .hrc or .rsd file.
pub const MODEL_TEXT_BYTES: usize = 1 << 20;

pub const BLOCK_NESTING: usize = 64;
pub const BLOCKS: usize = 1_000_000;

pub fn check(what: &'static str, count: usize, limit: usize) -> Result<()> {
    require!(count <= limit, Cause::OverLimit { what, count, limit });
    Ok(())
}

pub fn check_index(what: &'static str, index: usize, count: usize) -> Result<()> {
    require!(index < count, Cause::OutOfRange { what, index, count });
    Ok(())
}

pub fn check_point(what: &'static str, point: Vec3) -> Result<Vec3> {
    require!(is_in_range(point), Cause::unusable(what, point));
    Ok(point)
}

pub fn check_number(what: &'static str, number: f32) -> Result<f32> {
    require!(number.abs() <= COORDINATE, Cause::unusable(what, number));
    Ok(number)
}

/// Whether every coordinate is a number within the limit. NaN is not.
pub fn is_in_range(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(COORDINATE)).all()
}
