//! Triangles in a space of their own, which things place.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use super::{Aabb, id};

id!(MeshId);

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct MeshVertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
}

#[derive(Clone, Debug)]
pub struct Mesh {
    pub name: String,
    pub vertices: Vec<MeshVertex>,
    /// Counter-clockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    pub bounds: Aabb,
    pub is_unlit: bool,
}

impl Mesh {
    pub fn new(name: String, vertices: Vec<MeshVertex>, triangles: Vec<[u32; 3]>, is_unlit: bool) -> Self {
        Self {
            name,
            bounds: Aabb::around(vertices.iter().map(|vertex| vertex.position)),
            vertices,
            triangles,
            is_unlit,
        }
    }

    pub fn corners(&self) -> impl Iterator<Item = [MeshVertex; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.vertices[index as usize]))
    }
}
