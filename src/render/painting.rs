//! A world's painting on the GPU: its tiles in an atlas, and where a frame puts them.
//!
//! Tiles are drawn after all that is solid, far to near, and only tested against its depth. So they compose exactly
//! as they do alone, and the near ones hide models.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, UVec2, Vec2, Vec4};
use image::{Rgba, RgbaImage};

use super::gpu::DynamicBuffer;
use super::residency::{BoundImage, Uploader};
use crate::frame::Frame;
use crate::scene::mesh::Blending;
use crate::scene::painting::Painting;
use crate::support::order::Order;

/// The atlas's least width in texels, which every adapter allows. Only a painting far larger than any real one makes
/// the atlas wider or higher than this.
const ATLAS_WIDTH: u32 = 2048;
/// The atlas starts with a black square, for what lies under the tiles.
const BLACK_SIDE: u32 = 2;
/// How far texture coordinates are moved inwards, in texels, so that rounding stays inside a tile.
const INSET: f32 = 0.004;
const CORNERS: [Vec2; 6] = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::ZERO, Vec2::ONE, Vec2::X];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TileVertex {
    clip: [f32; 4],
    texel: Vec2,
    opacity: f32,
}

pub struct TileDraw {
    pub blending: Blending,
    pub vertices: Range<u32>,
}

pub struct Atlas {
    pub image: BoundImage,
    /// Where each tile is in the image.
    corners: Vec<UVec2>,
}

pub struct PaintingBuffers {
    pub atlas: Option<Atlas>,
    pub vertices: DynamicBuffer,
    pub calls: Vec<TileDraw>,
    vertex_list: Vec<TileVertex>,
    /// The index of each tile that is drawn.
    drawn: Vec<usize>,
}

/// One rectangle of the painting.
struct PaintingRect {
    corner: IVec2,
    size: UVec2,
    in_atlas: UVec2,
    side_in_atlas: u32,
    depth: f32,
    blending: Blending,
    opacity: f32,
}

impl Atlas {
    /// Packs the tiles in shelves, the largest first.
    fn upload(painting: &Painting, uploader: &Uploader) -> Self {
        let side_of = |index: usize| painting.tiles[index].texels.width();
        let mut order: Vec<usize> = (0..painting.tiles.len()).collect();
        order.order_by_key(|&index| std::cmp::Reverse(side_of(index)));
        let area: u32 = order.iter().map(|&index| side_of(index).pow(2)).sum();
        let width = ATLAS_WIDTH.max(area.isqrt().next_multiple_of(64));

        let mut corners = vec![UVec2::ZERO; order.len()];
        let mut next = UVec2::Y * BLACK_SIDE;
        let mut bottom = BLACK_SIDE;
        for index in order {
            if next.x + side_of(index) > width {
                next = UVec2::Y * bottom;
            }
            corners[index] = next;
            bottom = bottom.max(next.y + side_of(index));
            next.x += side_of(index);
        }
        let mut image = RgbaImage::from_pixel(width, bottom, Rgba([0, 0, 0, 255]));
        for (tile, corner) in painting.tiles.iter().zip(&corners) {
            image::imageops::replace(&mut image, &tile.texels, corner.x.into(), corner.y.into());
        }
        Self { image: uploader.bind_own("painting", image), corners }
    }
}

impl PaintingBuffers {
    pub fn new() -> Self {
        let vertices = DynamicBuffer::new("tiles", wgpu::BufferUsages::VERTEX);
        Self { atlas: None, vertices, calls: Vec::new(), vertex_list: Vec::new(), drawn: Vec::new() }
    }

    /// How many vertices are drawn before the tile with this index.
    pub fn vertices_before(&self, tile: usize) -> u32 {
        ((1 + self.drawn.partition_point(|&drawn| drawn < tile)) * CORNERS.len()) as u32
    }

    pub fn write(&mut self, frame: &Frame, uploader: &Uploader) {
        let Some(painting) = &uploader.world.backdrop.painting else { return };
        let atlas = self.atlas.take().unwrap_or_else(|| Atlas::upload(painting, uploader));
        self.vertex_list.clear();
        self.calls.clear();
        self.drawn.clear();
        let backing = PaintingRect {
            corner: painting.corner,
            size: painting.size,
            in_atlas: UVec2::ZERO,
            side_in_atlas: BLACK_SIDE,
            depth: f32::INFINITY,
            blending: Blending::Alpha,
            opacity: (!frame.is_transparent).into(),
        };
        self.add(frame, painting, backing);
        for id in &frame.tiles {
            let tile = &painting.tiles[id.index()];
            let piece = PaintingRect {
                corner: tile.corner,
                size: tile.texels.dimensions().into(),
                in_atlas: atlas.corners[id.index()],
                side_in_atlas: tile.texels.width(),
                depth: tile.depth,
                blending: tile.blending.max(Blending::Alpha),
                opacity: tile.opacity,
            };
            self.add(frame, painting, piece);
            self.drawn.push(id.index());
        }
        self.vertices.write(&uploader.gpu, &self.vertex_list);
        self.atlas = Some(atlas);
    }

    fn add(&mut self, frame: &Frame, painting: &Painting, piece: PaintingRect) {
        let projection = &frame.visible.projection;
        let clip_from_offset = projection.clip_from_offset();
        let is_in_place = frame.is_painting_in_place;
        let to_eye = if is_in_place { glam::Vec3::ZERO } else { painting.eye - projection.eye };
        let project =
            |pixel: Vec2, depth: f32| clip_from_offset * (painting.offset_of(pixel, depth) + to_eye).extend(1.0);
        let start = self.vertex_list.len() as u32;
        self.vertex_list.extend(CORNERS.map(|at| {
            // All tiles are placed in the pane, so that neighbours share their corners exactly. Only the depth differs.
            let pixel = piece.corner.as_vec2() + at * piece.size.as_vec2();
            let mut clip: Vec4 = project(pixel, painting.pane_depth);
            if is_in_place {
                let own = project(pixel, piece.depth.clamp(projection.near, projection.far));
                clip.z = (own.z / own.w).clamp(0.0, 0.9999) * clip.w;
            }
            let texel = piece.in_atlas.as_vec2() + INSET + at * (piece.side_in_atlas as f32 - 2.0 * INSET);
            TileVertex { clip: clip.into(), texel, opacity: piece.opacity }
        }));
        let end = self.vertex_list.len() as u32;
        match self.calls.last_mut().filter(|last| last.blending == piece.blending) {
            Some(last) => last.vertices.end = end,
            None => self.calls.push(TileDraw { blending: piece.blending, vertices: start..end }),
        }
    }
}
