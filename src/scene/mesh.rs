//! Triangles in a space of their own, which things place.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Aabb, id};

id!(MeshId);

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct MeshVertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// The alpha is not used.
    pub colour: [u8; 4],
}

/// How a surface mixes with what is behind it. The variants are in the order in which they are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Blending {
    #[default]
    None,
    /// The surface is solid, but for its transparent texels. It shows over another surface in its own plane.
    Cutout,
    Alpha,
    Additive,
    Subtractive,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mesh {
    pub name: String,
    #[serde(with = "crate::support::wire::plain_data")]
    pub vertices: Vec<MeshVertex>,
    /// The vertex indices of each triangle, counter-clockwise as seen from the front.
    #[serde(with = "crate::support::wire::plain_data")]
    pub triangles: Vec<[u32; 3]>,
    pub bounds: Aabb,
    pub is_unlit: bool,
    /// How the mesh is blended, unless a translucent texture overrides that.
    pub blending: Blending,
    pub opacity: f32,
}

impl MeshVertex {
    pub fn white(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self { position, normal, uv, colour: [255; 4] }
    }
}

impl Blending {
    pub fn is_solid(self) -> bool {
        self <= Self::Cutout
    }
}

impl Mesh {
    pub fn new(name: String, vertices: Vec<MeshVertex>, triangles: Vec<[u32; 3]>, is_unlit: bool) -> Self {
        let bounds = Aabb::around(vertices.iter().map(|vertex| vertex.position));
        Self { name, vertices, triangles, bounds, is_unlit, blending: Blending::None, opacity: 1.0 }
    }

    pub fn corners(&self) -> impl Iterator<Item = [MeshVertex; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.vertices[index as usize]))
    }
}
