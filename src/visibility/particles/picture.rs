//! What a frame draws of particles, as plain data.

use glam::{Affine3A, Vec2, Vec3};

use crate::scene::{ImageId, MeshId, TextureId, ThingId};

/// A sprite, a line or a piece of a decal. It is two-sided, and a triangle repeats its last corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParticleQuad {
    pub thing: ThingId,
    pub corners: [Vec3; 4],
    pub uvs: [Vec2; 4],
    /// What the texels are multiplied by.
    pub colours: [[u8; 4]; 4],
    pub image: ImageId,
    pub is_additive: bool,
    pub takes_fog_colour: bool,
    /// Whether fog takes its share off the alpha.
    pub fades_in_fog: bool,
    /// How far the record's room has sunk into streaming's fog, from 0 to 1.
    pub fog_fade: f32,
    /// The key by which it is sorted among all that is blended.
    pub distance: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParticleMesh {
    pub thing: ThingId,
    pub mesh: MeshId,
    pub texture: TextureId,
    /// The frame of the texture, which is here so that two pictures differ when it does.
    pub image: ImageId,
    pub world_from_mesh: Affine3A,
    pub fog_fade: f32,
}

#[derive(Debug, Default, PartialEq)]
pub struct ParticlePicture {
    /// These are drawn before the alpha pass.
    pub decals: Vec<ParticleQuad>,
    /// The sprites and lines, which join the alpha pass.
    pub sprites: Vec<ParticleQuad>,
    /// These are drawn last, over everything.
    pub flares: Vec<ParticleQuad>,
    pub meshes: Vec<ParticleMesh>,
}

impl ParticlePicture {
    pub fn clear(&mut self) {
        self.decals.clear();
        self.sprites.clear();
        self.flares.clear();
        self.meshes.clear();
    }

    /// In the order in which they are drawn.
    pub fn quads(&self) -> impl Iterator<Item = &ParticleQuad> + Clone {
        self.decals.iter().chain(&self.sprites).chain(&self.flares)
    }
}
