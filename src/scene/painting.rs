//! A background that was painted for one camera, in tiles that each stand at a depth.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, Mat3, UVec2, Vec2, Vec3};
use image::{Rgba, RgbaImage};
use serde::{Deserialize, Serialize};

use super::mesh::Blending;
use super::{Property, PropertySheet, Topic, id};

id!(TileId);

/// How near the painting's eye a camera must be to count as there. Views are stored with three decimals, and may be far
/// from the origin.
const EYE_TOLERANCE: f32 = 0.5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Painting {
    pub eye: Vec3,
    /// Takes a pixel's (x, y, 1) to its offset from the eye at depth 1. Pixels count from the camera's axis, with y
    /// down.
    pub offset_from_pixel: Mat3,
    /// With `size`, the rectangle of pixels around all tiles, shown or not.
    pub corner: IVec2,
    pub size: UVec2,
    /// The depth of the pane: the flat sheet as which the painting is shown to an eye that is elsewhere.
    pub pane_depth: f32,
    /// The tiles, in the order in which they are drawn: far to near.
    pub tiles: Vec<PaintingTile>,
    /// The states that the tiles of each group use, as bits.
    pub groups: BTreeMap<u8, u8>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PaintingTile {
    pub corner: IVec2,
    /// The tile's image, which is square. Each alpha is 0 or 255.
    #[serde(with = "crate::support::wire::pixels")]
    pub texels: RgbaImage,
    pub layer: u8,
    /// The tile hides whatever is farther away than this.
    pub depth: f32,
    /// Group 0 always shows. A tile of another group shows while the group is in one of the tile's `states`.
    pub group: u8,
    pub states: u8,
    pub blending: Blending,
    pub opacity: f32,
    pub source: TileSource,
}

/// Where a tile came from in its file. Only the inspector reads this.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TileSource {
    /// The tile's place within its layer.
    pub index: usize,
    /// The number by which the game sorts tiles.
    pub depth: u16,
    /// The palette's number, or `None` in a page of direct colour.
    pub palette: Option<u8>,
    pub page: u8,
}

/// The layers and groups of a painting that a user has switched.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Switches {
    /// A bit for each layer, set if the layer is hidden.
    pub hidden_layers: u8,
    /// The states of the groups that are not as they start.
    pub groups: BTreeMap<u8, u8>,
}

impl Painting {
    pub fn is_seen_from(&self, eye: Vec3) -> bool {
        self.eye.distance(eye) <= EYE_TOLERANCE
    }

    /// How many pixels one unit spans at depth 1.
    pub fn pixels_per_unit(&self) -> f32 {
        self.offset_from_pixel.x_axis.length().recip()
    }

    pub fn offset_of(&self, pixel: Vec2, depth: f32) -> Vec3 {
        self.offset_from_pixel * pixel.extend(1.0) * depth
    }

    /// The pixel at which a point appears. `None` for a point that is not in the picture.
    pub fn pixel_of(&self, point: Vec3) -> Option<Vec2> {
        let scaled = self.offset_from_pixel.inverse() * (point - self.eye);
        let pixel = scaled.truncate() / scaled.z;
        let share = (pixel - self.corner.as_vec2()) / self.size.as_vec2();
        (scaled.z > 0.0 && share.min_element() >= 0.0 && share.max_element() <= 1.0).then_some(pixel)
    }

    /// The corners of a rectangle of pixels, as it hangs in the pane.
    pub fn in_pane(&self, corner: IVec2, size: UVec2) -> [Vec3; 4] {
        let pixels = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X].map(|at| corner.as_vec2() + at * size.as_vec2());
        pixels.map(|pixel| self.eye + self.offset_of(pixel, self.pane_depth))
    }

    pub fn outline_of(&self, id: TileId) -> [Vec3; 4] {
        let tile = &self.tiles[id.index()];
        self.in_pane(tile.corner, tile.texels.dimensions().into())
    }

    pub fn layers(&self) -> BTreeSet<u8> {
        self.tiles.iter().map(|tile| tile.layer).collect()
    }

    /// The states that a group is in, as bits. The field's scripts are not run, so a group starts at the lowest state
    /// that it uses.
    pub fn states_of(&self, group: u8, switches: &Switches) -> u8 {
        let used = self.groups.get(&group).copied().unwrap_or(0);
        switches.groups.get(&group).copied().unwrap_or(used & used.wrapping_neg())
    }

    pub fn shown<'a>(&'a self, switches: &'a Switches) -> impl DoubleEndedIterator<Item = (TileId, &'a PaintingTile)> {
        let tiles = self.tiles.iter().enumerate().map(|(index, tile)| (TileId(index as u32), tile));
        tiles.filter(|(_, tile)| {
            switches.hidden_layers >> tile.layer & 1 == 0
                && (tile.group == 0 || self.states_of(tile.group, switches) & tile.states != 0)
        })
    }

    /// Blends the shown tiles into one image, which is transparent where no tile covers it.
    pub fn compose(&self, switches: &Switches) -> RgbaImage {
        let mut picture = RgbaImage::new(self.size.x, self.size.y);
        for (_, tile) in self.shown(switches) {
            let corner = (tile.corner - self.corner).as_uvec2();
            for (x, y, front) in tile.texels.enumerate_pixels().filter(|(.., texel)| texel[3] > 0) {
                let back = &mut picture[(corner.x + x, corner.y + y)];
                let [r, g, b] = [0, 1, 2].map(|channel| tile.mix(back[channel].into(), front[channel].into()) as u8);
                *back = Rgba([r, g, b, 255]);
            }
        }
        picture
    }
}

impl PaintingTile {
    pub fn sheet(&self) -> PropertySheet {
        let TileSource { index, depth, palette, page } = self.source;
        let hides = match self.layer {
            1 => format!("hides what is over {} units deep", self.depth),
            3 => "covers everything".into(),
            _ => "hides nothing".into(),
        };
        let blending = match self.blending {
            Blending::None | Blending::Cutout => "none",
            Blending::Alpha => "half and half",
            Blending::Additive if self.opacity < 1.0 => "a quarter added",
            Blending::Additive => "added",
            Blending::Subtractive => "subtracted",
        };
        let states = (0..8).filter(|state| self.states >> state & 1 != 0).map(|state| state.to_string());
        let shown = match states.collect::<Vec<_>>().join(" or ") {
            _ if self.group == 0 => "always".into(),
            states if states.is_empty() => format!("in no state of group {}", self.group),
            states => format!("while group {} is in state {states}", self.group),
        };
        let identity =
            [Property::new("Tile", index), Property::new("Layer", self.layer), Property::new("Shows", shown)];
        let texture = [
            Property::new("Page", page),
            Property::new("Palette", palette.map_or("none: direct colour".into(), |palette| palette.to_string())),
            Property::new("Blending", blending),
        ];
        let geometry = [
            Property::numbers("Top left", self.corner.as_vec2().to_array()).with_suffix("pixels from the centre"),
            Property::new("Size", format!("{} x {}", self.texels.width(), self.texels.height())).with_suffix("pixels"),
            Property::new("Depth", format!("{hides} (stored as {depth})")),
        ];
        let mut sheet = PropertySheet::default();
        sheet.add(Topic::Identity, identity);
        sheet.add(Topic::Texture, texture);
        sheet.add(Topic::Geometry, geometry);
        sheet
    }

    fn mix(&self, back: f32, front: f32) -> f32 {
        match self.blending {
            Blending::None | Blending::Cutout => front,
            Blending::Alpha => back + (front - back) * self.opacity,
            Blending::Additive => back + front * self.opacity,
            Blending::Subtractive => back - front * self.opacity,
        }
    }

    pub fn covers(&self, pixel: Vec2) -> bool {
        let texel = pixel.floor().as_ivec2().saturating_sub(self.corner).as_uvec2();
        self.texels.get_pixel_checked(texel.x, texel.y).is_some_and(|texel| texel[3] > 0)
    }
}
