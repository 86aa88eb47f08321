//! Turns the plan's props into meshes, and its keys into animations.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use anyhow::Result;
use glam::{Affine3A, Quat, Vec3, vec3};

use super::paint::{TextureSet, smoothstep};
use super::plan::{MaterialPlan, PartPlan, Plan, rotation};
use super::props::part_facets;
use crate::formats::oni::animation::{AnimationFlags, RigidAnimation, RigidKey};
use crate::formats::oni::mesh::OniMesh;
use crate::formats::oni::texture::OniTexture;
use crate::scene::Camera;
use crate::scene::quad::TRIANGLES;

pub struct Modeller<'a> {
    pub plan: &'a Plan,
    pub texture_set: &'a TextureSet,
    pub textures: Vec<OniTexture>,
}

impl Modeller<'_> {
    pub fn texture(&self, name: &str) -> Result<Arc<OniTexture>> {
        Ok(Arc::new(self.textures[self.texture_set.named(name)?.id.index()].clone()))
    }

    /// Merges parts into one mesh, which takes the texture of the first part.
    fn merged(&self, name: String, parts: &[PartPlan]) -> Result<Arc<OniMesh>> {
        let painted = self.texture_set.named(&parts[0].texture)?;
        let texture = Some(self.texture(&parts[0].texture)?);
        let is_unlit = matches!(painted.material, MaterialPlan::Luminous | MaterialPlan::Additive);
        let mut mesh = OniMesh { name, is_unlit, texture, ..OniMesh::default() };
        for facet in parts.iter().flat_map(|part| part_facets(part, &painted, f32::MAX / 4.0, 0)) {
            let first = mesh.points.len() as u32;
            mesh.points.extend(&facet.corners[..facet.corner_count]);
            mesh.normals.extend(&facet.normals[..facet.corner_count]);
            mesh.uvs.extend(&facet.surface[..facet.corner_count]);
            mesh.triangles.extend(
                TRIANGLES[..facet.corner_count - 2].iter().map(|corners| corners.map(|corner| first + corner as u32)),
            );
        }
        Ok(Arc::new(mesh))
    }

    pub fn mesh(&self, prop: &str) -> Result<Option<Arc<OniMesh>>> {
        self.merged(prop.into(), &self.plan.prop(prop)?.parts).map(Some)
    }

    /// Makes one mesh for each part of a prop, so that each keeps its own texture.
    pub fn meshes(&self, prop: &str) -> Result<Vec<Arc<OniMesh>>> {
        self.plan
            .prop(prop)?
            .parts
            .chunks(1)
            .zip(0..)
            .map(|(part, index)| self.merged(format!("{prop}_{index}"), part))
            .collect()
    }
}

fn animation(name: &str, flags: AnimationFlags, keys: Vec<RigidKey>) -> RigidAnimation {
    let frames = keys.last().map_or(0, |key| key.frame) as u16 + 1;
    RigidAnimation { name: name.into(), flags, base: Affine3A::IDENTITY, frames, open_frame: 0, keys }
}

/// Makes an animation that is relative to the object that plays it. Each key is a frame, then x, y, z and a yaw in
/// degrees.
pub fn local_animation(name: &str, flags: AnimationFlags, keys: &[[f32; 5]]) -> RigidAnimation {
    let z_up = Quat::from_rotation_x(-FRAC_PI_2);
    let key = |&[frame, x, y, z, yaw]: &[f32; 5]| RigidKey {
        frame: frame as u32,
        rotation: z_up * rotation(Vec3::Y * yaw),
        position: z_up * vec3(x, y, z),
    };
    animation(name, flags | AnimationFlags::LOCAL, keys.iter().map(key).collect())
}

/// Makes a camera's animation. Each key is a frame, the camera's position, and the point that it looks at.
pub fn camera_animation(name: &str, keys: &[[f32; 7]]) -> RigidAnimation {
    let key = |key: &[f32; 7]| {
        let [position, subject] = [&key[1..], &key[4..]].map(Vec3::from_slice);
        RigidKey {
            frame: key[0] as u32,
            rotation: Quat::from_mat3(&Camera::looking_along(position, subject - position).orientation()),
            position,
        }
    };
    animation(name, AnimationFlags::empty(), keys.iter().map(key).collect())
}

/// Replaces keys, each of which starts with its frame, by closer ones on a curve through them. It starts and ends at
/// rest.
pub fn smoothed<const N: usize>(keys: &[[f32; N]], frames_per_key: usize) -> Vec<[f32; N]> {
    let slope =
        |index: usize, column: usize| match (index.checked_sub(1).map(|before| keys[before]), keys.get(index + 1)) {
            (Some(before), Some(after)) => (after[column] - before[column]) / (after[0] - before[0]),
            _ => 0.0,
        };
    let mut smooth = Vec::new();
    for (index, [from, to]) in keys.array_windows().enumerate() {
        let span = to[0] - from[0];
        for frame in (from[0] as u32..to[0] as u32).step_by(frames_per_key) {
            let gone = (frame as f32 - from[0]) / span;
            let left = 1.0 - gone;
            let mut key = std::array::from_fn(|column| {
                let bulge = span * gone * left * (left * slope(index, column) - gone * slope(index + 1, column));
                from[column] + (to[column] - from[column]) * smoothstep(0.0, 1.0, gone) + bulge
            });
            key[0] = frame as f32;
            smooth.push(key);
        }
    }
    smooth.extend(keys.last());
    smooth
}
