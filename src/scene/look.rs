//! What lies behind a world, and the fog and light in it.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::painting::Painting;
use super::{ImageId, Rgb, TextureId};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Backdrop {
    pub colour: Rgb,
    /// The faces of the sky's cube, in the order +y, -x, +x, -z, +z, -y.
    pub sky: [Option<ImageId>; 6],
    pub painting: Option<Painting>,
    pub planets: Vec<Planet>,
}

/// An upright rectangle square to the view, behind everything but the sky.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Planet {
    pub texture: TextureId,
    pub from_eye: Vec3,
    pub half_size: Vec2,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Look {
    /// The fog that `--fog` shows, unless scripts have set another.
    pub fog: Option<Fog>,
    pub light: MeshLight,
}

/// Fog that thickens linearly from `start` to `end`. Those are depths as OpenGL would project them between `near` and
/// `far`, from -1 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fog {
    pub colour: Vec3,
    pub start: f32,
    pub end: f32,
    pub near: f32,
    pub far: f32,
}

/// The colourless light with which meshes are lit.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct MeshLight {
    pub ambient: f32,
    /// A vector towards each light, whose length is the light's strength.
    pub directions: [Vec3; 2],
}

impl MeshLight {
    pub fn grey(&self, normal: Vec3) -> f32 {
        self.directions.iter().fold(self.ambient, |grey, light| grey + light.dot(normal).max(0.0)).min(1.0)
    }
}

/// Coloured lights that fall on one thing alone.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Lamps {
    pub ambient: Rgb,
    pub lamps: [Lamp; 3],
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Lamp {
    pub colour: Rgb,
    /// The unit vector towards the lamp, or zero for a lamp that is off.
    pub towards: Vec3,
}

impl Lamps {
    /// The light that falls on a surface with this normal. A channel can be over 1.
    pub fn light(&self, normal: Vec3) -> Vec3 {
        let colour = |rgb: Rgb| Vec3::from(rgb.map(f32::from));
        let direct: Vec3 = self.lamps.iter().map(|lamp| colour(lamp.colour) * normal.dot(lamp.towards).max(0.0)).sum();
        (colour(self.ambient) + direct) / 255.0
    }
}
