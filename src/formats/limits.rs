//! Where input is refused. Each limit is far above real use, and docs/files.md lists them.

use glam::Vec3;

use super::{Result, require};
use crate::support::text::grouped;

pub const FILE_BYTES: usize = 1 << 30;
pub const QUADS: usize = 4_000_000;
/// A quad's texture index is 16 bits wide.
pub const TEXTURES: usize = 65_536;
pub const TEXTURE_SIDE: usize = 4096;
pub const DECODED_TEXEL_BYTES: usize = 2 << 30;
pub const ANIMATION_FRAMES: usize = 1024;
pub const VOLUMES: usize = 16_384;
pub const GRID_SIDE: usize = 4096;
pub const GRID_CELLS_IN_ALL: usize = 64 << 20;
/// Points beyond this are parked or damaged; the world ends at 4,096.
const COORDINATE: f32 = 1.0e6;
/// Placed objects, actors and other markers.
pub const ENTITIES: usize = 100_000;
pub const UNPACKED_FIELD_BYTES: usize = 32 << 20;
/// A field counts its models in one byte.
pub const FIELD_MODELS: usize = 255;
/// The access table addresses triangles with 16 bits.
pub const WALKMESH_TRIANGLES: usize = 65_535;
pub const BLOCK_NESTING: usize = 64;
pub const BLOCKS: usize = 1_000_000;

pub fn check(what: &str, count: usize, limit: usize) -> Result<()> {
    require!(count <= limit, "{} {what} are over the limit of {}", grouped(count), grouped(limit));
    Ok(())
}

/// False for parked points and for NaN.
pub fn is_in_range(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(COORDINATE)).all()
}
