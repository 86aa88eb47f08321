//! Vertices ready for upload, one buffer's worth for each texture. Nothing here needs a GPU.

use std::collections::BTreeSet;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use crate::scene::state::Repaints;
use crate::scene::{Quad, QuadId, Rgb, TextureId, World};

/// This limit keeps a group's buffer within the size that any adapter allows.
const MOST_QUADS_IN_A_GROUP: usize = 1 << 20;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct QuadVertex {
    position: Vec3,
    uv: Vec2,
    shade: [u8; 3],
    /// The hue for colouring by object, or 0 for a quad that is part of no object.
    object_hue: u8,
}

const _: () = assert!(size_of::<QuadVertex>() == 24);

pub struct VertexGroup {
    pub texture: TextureId,
    pub quads: Vec<QuadId>,
    pub vertices: Vec<[QuadVertex; 4]>,
}

/// Makes the vertices of the drawn quads among `quads`, grouped by texture.
pub fn groups(world: &World, repaints: &Repaints, quads: impl Iterator<Item = QuadId>) -> Vec<VertexGroup> {
    let mut by_texture = vec![Vec::new(); world.textures.len()];
    for id in quads.filter(|&id| world[id].is_drawn()) {
        by_texture[repaints.texture_of(world, id).index()].push(id);
    }
    let runs = by_texture.par_iter().flat_map_iter(|quads| quads.chunks(MOST_QUADS_IN_A_GROUP));
    let group = |quads: &[QuadId]| VertexGroup {
        texture: repaints.texture_of(world, quads[0]),
        quads: quads.to_vec(),
        vertices: quads.iter().map(|&id| vertices(&world[id], repaints.shades.get(&id).copied())).collect(),
    };
    runs.map(group).collect()
}

/// The hue of an object, which is never 0. A stride near the golden section of the colour wheel keeps consecutive ids
/// far apart.
pub fn hue_of(id: u32) -> u8 {
    (id % 255 * 157 % 255) as u8 + 1
}

fn vertices(quad: &Quad, shade: Option<Rgb>) -> [QuadVertex; 4] {
    let object_hue = quad.object.map_or(0, hue_of);
    std::array::from_fn(|corner| QuadVertex {
        position: quad.corners[corner],
        uv: quad.uvs[corner],
        shade: shade.unwrap_or(quad.shades[corner]),
        object_hue,
    })
}

/// How many bytes these quads take on the GPU, with each image counted once.
pub fn bytes_for(world: &World, quads: impl Iterator<Item = QuadId>) -> u64 {
    let mut textures = BTreeSet::new();
    let mut count = 0;
    for id in quads.filter(|&id| world[id].is_drawn()) {
        textures.insert(world[id].texture);
        count += 1;
    }
    let images: BTreeSet<_> = textures.into_iter().flat_map(|texture| &world[texture].frames).collect();
    (count * size_of::<[QuadVertex; 4]>()) as u64 + images.into_iter().map(|&image| world[image].bytes()).sum::<u64>()
}
