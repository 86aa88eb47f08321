//! A field's background as a world's painting.

use std::cmp::Reverse;

use glam::{I16Vec2, IVec2, Mat3, Vec3};

use crate::formats::ff7::background::{self, Background, BlendMode};
use crate::scene::mesh::Blending;
use crate::scene::painting::{Painting, PaintingTile, TileSource};
use crate::support::order::Order;

/// Walkmesh units in one step of a tile's depth.
const DEPTH_STEP: f32 = 4.0;

pub struct Mix {
    pub blending: Blending,
    pub opacity: f32,
}

impl Mix {
    pub fn of(mode: Option<BlendMode>) -> Self {
        match mode {
            None => Self { blending: Blending::None, opacity: 1.0 },
            Some(BlendMode::Average) => Self { blending: Blending::Alpha, opacity: 0.5 },
            Some(BlendMode::Add) => Self { blending: Blending::Additive, opacity: 1.0 },
            Some(BlendMode::Subtract) => Self { blending: Blending::Subtractive, opacity: 1.0 },
            Some(BlendMode::AddQuarter) => Self { blending: Blending::Additive, opacity: 0.25 },
        }
    }
}

/// Makes the painting, or `None` if there are no tiles. Its eye is at the origin, looking along -z.
pub fn of(background: &Background) -> Option<Painting> {
    let mut stored: Vec<&background::Tile> = background.tiles.iter().collect();
    stored.order_by_key(|tile| Reverse(tile.depth));
    let tiles: Vec<PaintingTile> = stored.into_iter().map(tile).collect();
    let corner = tiles.iter().map(|tile| tile.corner).reduce(IVec2::min)?;
    let end = tiles.iter().map(|tile| tile.corner + tile.texels.width() as i32).reduce(IVec2::max)?;
    let mut groups = std::collections::BTreeMap::new();
    for tile in tiles.iter().filter(|tile| tile.group != 0) {
        *groups.entry(tile.group).or_default() |= tile.states;
    }
    let offset_from_pixel = Mat3::from_diagonal(Vec3::new(1.0 / 240.0, -1.0 / 240.0, -1.0));
    Some(Painting {
        eye: Vec3::ZERO,
        offset_from_pixel,
        corner,
        size: (end - corner).as_uvec2(),
        pane_depth: 1.0,
        tiles,
        groups,
    })
}

fn tile(stored: &background::Tile) -> PaintingTile {
    let Mix { blending, opacity } = Mix::of(stored.blend_mode);
    let depth = if matches!(stored.layer, 0 | 2) { f32::INFINITY } else { DEPTH_STEP * f32::from(stored.depth) };
    PaintingTile {
        corner: I16Vec2::from(stored.corner).into(),
        texels: stored.texels.clone(),
        layer: stored.layer,
        depth,
        group: stored.group,
        states: stored.states,
        blending,
        opacity,
        source: TileSource { index: stored.index, depth: stored.depth, palette: stored.palette, page: stored.page },
    }
}
