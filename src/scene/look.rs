//! What lies behind a world, and the air and light in it.

use glam::{Vec2, Vec3};

use super::{ImageId, Rgb, TextureId};

#[derive(Clone, Debug, Default)]
pub struct Backdrop {
    pub colour: Rgb,
    /// The faces +y, -x, +x, -z, +z.
    pub sky: [Option<ImageId>; 5],
    pub planets: Vec<Planet>,
}

/// An upright rectangle square to the view, behind everything but the sky.
#[derive(Clone, Copy, Debug)]
pub struct Planet {
    pub texture: TextureId,
    pub from_eye: Vec3,
    pub half_size: Vec2,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    /// What `--fog` shows.
    pub fog: Option<Fog>,
    pub light: MeshLight,
}

/// It is linear in the depth that OpenGL would project between `near` and `far`, which runs from -1 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    pub colour: Vec3,
    pub start: f32,
    pub end: f32,
    pub near: f32,
    pub far: f32,
}

/// The grey with which meshes are lit.
#[derive(Clone, Copy, Debug, Default)]
pub struct MeshLight {
    pub ambient: f32,
    /// Towards each light, and as long as it is strong.
    pub directions: [Vec3; 2],
}

impl MeshLight {
    pub fn grey(&self, normal: Vec3) -> f32 {
        self.directions.iter().fold(self.ambient, |grey, light| grey + light.dot(normal).max(0.0)).min(1.0)
    }
}
