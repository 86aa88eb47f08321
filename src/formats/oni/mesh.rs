//! M3GM: a textured mesh.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::instance_file::Instance;
use super::texture::OniTexture;
use super::{HIGH_BIT, Library};
use crate::formats::{Cause, Result, Within, limits, require};

pub const UNLIT: u32 = 0x10;
pub const TEXTURE_OFFSET: usize = 0x1c;

/// The points, normals and UVs are equally many, and every triangle's indices are in range.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OniMesh {
    pub name: String,
    pub is_unlit: bool,
    pub points: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    /// The corners run counter-clockwise when seen from the front.
    pub triangles: Vec<[u32; 3]>,
    pub texture: Option<Arc<OniTexture>>,
}

impl OniMesh {
    /// Reads everything but the texture, which the caller shares between meshes.
    pub fn read(library: &Library, m3gm: &Instance) -> Result<Self> {
        let part = |offset, tag| library.follow_required(m3gm, offset, tag);
        let mut mesh = Self {
            name: m3gm.short_name().unwrap_or_default(),
            is_unlit: m3gm.field::<u32>(0)? & UNLIT != 0,
            points: part(0x04, b"PNTA")?.points(limits::MESH_POINTS)?,
            normals: part(0x08, b"VCRA")?.array_of_at_most("normals", limits::MESH_POINTS)?,
            uvs: part(0x10, b"TXCA")?.array_of_at_most("texture coordinates", limits::MESH_POINTS)?,
            ..Self::default()
        };
        let most_indices = 8 * limits::MESH_POINTS;
        let strips: Vec<u32> = part(0x14, b"IDXA")?.array_of_at_most("strip indices", most_indices)?;
        let face_normals: Vec<Vec3> = part(0x0c, b"VCRA")?.array_of_at_most("face normals", most_indices)?;
        let normal_of_face: Vec<u32> = part(0x18, b"IDXA")?.array_of_at_most("faces", most_indices)?;
        mesh.trim_attributes().within(m3gm)?;
        mesh.triangles = triangles_from_strips(&mesh.points, &strips, &normal_of_face, &face_normals).within(m3gm)?;
        mesh.replace_unusable_numbers();
        Ok(mesh)
    }

    fn trim_attributes(&mut self) -> Result<()> {
        let expected = self.points.len();
        for count in [self.normals.len(), self.uvs.len()] {
            require!(count >= expected, Cause::CountMismatch { what: "points", count, expected });
        }
        self.normals.truncate(expected);
        self.uvs.truncate(expected);
        Ok(())
    }

    /// Replaces NaNs and huge numbers instead of refusing the mesh. The game accepts them, and merely draws no triangle
    /// that has such a corner.
    fn replace_unusable_numbers(&mut self) {
        self.triangles.retain(|corners| corners.iter().all(|&index| limits::is_in_range(self.points[index as usize])));
        let anywhere = self.points.iter().copied().find(|&point| limits::is_in_range(point)).unwrap_or_default();
        let usable_or = |vector: Vec3, otherwise: Vec3| if limits::is_in_range(vector) { vector } else { otherwise };
        for ((point, normal), uv) in self.points.iter_mut().zip(&mut self.normals).zip(&mut self.uvs) {
            *point = usable_or(*point, anywhere);
            *normal = usable_or(*normal, Vec3::Y);
            *uv = usable_or(uv.extend(0.0), Vec3::ZERO).truncate();
        }
    }
}

/// The corners of each triangle, in the order of the strips. An index with its high bit set starts a new strip.
pub fn strip_corners(strips: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    let corners = strips.chunk_by(|_, next| next & HIGH_BIT == 0).flat_map(|strip| strip.array_windows::<3>());
    corners.map(|corners| corners.map(|index| index & !HIGH_BIT))
}

/// The winding in a strip does not say which side is the front, so each triangle is wound to agree with its face's
/// normal.
fn triangles_from_strips(
    points: &[Vec3],
    strips: &[u32],
    normal_of_face: &[u32],
    face_normals: &[Vec3],
) -> Result<Vec<[u32; 3]>> {
    let mut triangles = Vec::new();
    for [a, b, c] in strip_corners(strips) {
        limits::check_index("point", a.max(b).max(c) as usize, points.len())?;
        limits::check_index("face", triangles.len(), normal_of_face.len())?;
        let normal = normal_of_face[triangles.len()] as usize;
        limits::check_index("face normal", normal, face_normals.len())?;
        let [first, second, third] = [a, b, c].map(|index| points[index as usize]);
        let is_reversed = (second - first).cross(third - first).dot(face_normals[normal]) < 0.0;
        triangles.push(if is_reversed { [a, c, b] } else { [a, b, c] });
    }
    Ok(triangles)
}
