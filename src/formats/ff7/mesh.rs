//! A field model's mesh (.p).

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use super::background::BlendMode;
use crate::formats::reader::Reader;
use crate::formats::{Cause, Result, Within, limits, require};

pub const SIGNATURE: [u8; 8] = [1, 0, 0, 0, 1, 0, 0, 0];
/// This bit of a render state's features turns its blend mode on.
const BLENDS: u32 = 0x400;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct MeshHeader {
    pub signature: [u8; 8],
    pub unused_8: u32,
    pub positions: u32,
    pub normals: u32,
    pub unused_vectors: u32,
    pub uvs: u32,
    pub colours: u32,
    pub edges: u32,
    pub triangles: u32,
    pub unused_40: [u32; 2],
    pub states: u32,
    pub groups: u32,
    pub unused_56: [u32; 18],
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct TriangleRecord {
    pub unused_0: u16,
    /// The indices count from the first vertex of the triangle's group.
    pub vertices: [u16; 3],
    pub normals: [u16; 3],
    pub unused_14: [u16; 5],
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct StateRecord {
    pub unused_0: [u32; 2],
    pub features: u32,
    pub unused_12: [u32; 14],
    pub blend_mode: u32,
    pub unused_72: [u32; 7],
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct GroupRecord {
    pub unused_0: u32,
    pub first_triangle: u32,
    pub triangles: u32,
    pub first_vertex: u32,
    pub unused_16: [u32; 7],
    pub first_uv: u32,
    pub is_textured: u32,
    pub texture: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub rgb: [u8; 3],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// The corners run clockwise when seen from the front.
    pub triangles: Vec<[Corner; 3]>,
    /// An index into the textures that the part's .rsd lists.
    pub texture: Option<usize>,
    pub blend_mode: Option<BlendMode>,
}

struct MeshArrays {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    bgras: Vec<[u8; 4]>,
    triangles: Vec<TriangleRecord>,
}

pub fn parse(bytes: &[u8]) -> Result<Vec<Group>> {
    require!(bytes.starts_with(&SIGNATURE), Cause::OtherFormat { format: "a .p mesh", length: bytes.len() });
    let mut data = Reader::new(bytes);
    let header: MeshHeader = data.read()?;
    limits::check("triangles", header.triangles as usize, limits::MESH_POINTS)?;
    limits::check("groups", header.groups as usize, limits::MESH_GROUPS)?;
    let positions = data.vec(header.positions as usize)?;
    let normals = data.vec(header.normals as usize)?;
    data.skip::<Vec3>(header.unused_vectors as usize)?;
    let uvs = data.vec(header.uvs as usize)?;
    let bgras = data.vec(header.colours as usize)?;
    // A colour for each triangle and the list of edges come next.
    data.skip::<u32>(header.triangles as usize)?;
    data.skip::<u32>(header.edges as usize)?;
    let arrays = MeshArrays { positions, normals, uvs, bgras, triangles: data.vec(header.triangles as usize)? };
    let states: Vec<StateRecord> = data.vec(header.states as usize)?;
    let groups: Vec<GroupRecord> = data.vec(header.groups as usize)?;

    let claimed = groups.iter().fold(0, |sum: usize, group| sum.saturating_add(group.triangles as usize));
    let available = arrays.triangles.len();
    require!(claimed <= available, Cause::Overlap { what: "groups' triangles", claimed, available });
    let group = |(index, record): (usize, &GroupRecord)| {
        let state = states.get(index).filter(|state| state.features & BLENDS != 0);
        Ok(Group {
            triangles: arrays.triangles_of(record).within(format_args!("group {index}"))?,
            texture: (record.is_textured != 0).then_some(record.texture as usize),
            blend_mode: state.and_then(|state| BlendMode::of(state.blend_mode)),
        })
    };
    groups.iter().enumerate().map(group).collect()
}

fn element<T: Copy>(what: &'static str, table: &[T], first: u32, offset: impl Into<u32>) -> Result<T> {
    let index = first.saturating_add(offset.into()) as usize;
    limits::check_index(what, index, table.len())?;
    Ok(table[index])
}

impl MeshArrays {
    fn triangles_of(&self, group: &GroupRecord) -> Result<Vec<[Corner; 3]>> {
        let corner = |triangle: TriangleRecord, corner: usize| {
            let vertex = triangle.vertices[corner];
            let [b, g, r, _] = element("colour", &self.bgras, group.first_vertex, vertex)?;
            let uv = if group.is_textured == 0 {
                Vec2::ZERO
            } else {
                element("texture coordinate", &self.uvs, group.first_uv, vertex)?
            };
            require!(uv.is_finite(), Cause::unusable("texture coordinate", uv));
            // Some meshes have no normals at all.
            let normal = self
                .normals
                .get(usize::from(triangle.normals[corner]))
                .map_or(Vec3::ZERO, |normal| normal.normalize_or_zero());
            let position =
                limits::check_point("position", element("position", &self.positions, group.first_vertex, vertex)?)?;
            Ok(Corner { position, normal, uv, rgb: [r, g, b] })
        };
        let triangle = |offset: u32| {
            let record = element("triangle", &self.triangles, group.first_triangle, offset)?;
            Ok([corner(record, 0)?, corner(record, 1)?, corner(record, 2)?])
        };
        (0..group.triangles).map(triangle).collect()
    }
}
