//! A frame's particles as instances, and the runs of them that are drawn at once.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use super::atlas::{Atlas, AtlasPlace};
use super::gpu::DynamicBuffer;
use super::residency::Uploader;
use crate::scene::World;
use crate::visibility::VisibleSet;
use crate::visibility::compute_vis::sorting_distance;
use crate::visibility::particles::ParticleQuad;

/// The layout must match `Instance` in particle.wgsl, which describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ParticleInstance {
    corners: [Vec3; 4],
    uvs: [Vec2; 4],
    colours: [[u8; 4]; 4],
    area: [u16; 4],
    levels: [u16; 2],
    traits: [u8; 4],
}

/// Sprites between which no quad of the alpha pass is drawn.
pub struct SpriteRun {
    pub after_quads: usize,
    pub instances: Range<u32>,
}

pub struct ParticleBuffers {
    pub atlas: Atlas,
    /// The sprites come first, so that a sprite's index is its instance's.
    pub instances: DynamicBuffer,
    pub sprites: Vec<SpriteRun>,
    pub decals: Range<u32>,
    pub flares: Range<u32>,
    instance_list: Vec<ParticleInstance>,
}

impl ParticleInstance {
    fn of(quad: &ParticleQuad, AtlasPlace { corner, size, last_level }: AtlasPlace) -> Self {
        let ParticleQuad { corners, uvs, colours, .. } = *quad;
        Self {
            corners,
            uvs,
            colours,
            area: [corner.x, corner.y, size.x, size.y].map(|texels| texels as u16),
            levels: [last_level.into(), (quad.fog_fade * 255.0).round() as u16],
            traits: [!quad.is_additive, quad.takes_fog_colour, quad.fades_in_fog, false]
                .map(|is| u8::from(is) * u8::MAX),
        }
    }
}

impl ParticleBuffers {
    pub fn new() -> Self {
        Self {
            atlas: Atlas::default(),
            instances: DynamicBuffer::new("particles", wgpu::BufferUsages::VERTEX),
            sprites: Vec::new(),
            decals: 0..0,
            flares: 0..0,
            instance_list: Vec::new(),
        }
    }

    /// Uploads the images that the frame needs and earlier ones did not.
    pub fn upload_for(&mut self, visible: &VisibleSet, uploader: &Uploader) {
        self.atlas.hold(visible.particles.quads().map(|quad| quad.image), uploader);
    }

    pub fn write(&mut self, world: &World, visible: &VisibleSet, uploader: &Uploader) {
        let VisibleSet { particles, projection, quads, .. } = visible;
        self.instance_list.clear();
        [_, self.decals, self.flares] = [&particles.sprites, &particles.decals, &particles.flares].map(|quads| {
            let start = self.instance_list.len() as u32;
            self.instance_list
                .extend(quads.iter().map(|quad| ParticleInstance::of(quad, self.atlas.place_of(quad.image))));
            start..self.instance_list.len() as u32
        });
        self.instances.write(&uploader.gpu, &self.instance_list);

        // Both lists run from far to near, so one pass merges them.
        self.sprites.clear();
        let mut quad_distances =
            quads.alpha.iter().map(|&id| sorting_distance(projection, world[id].centre())).peekable();
        let mut after_quads = 0;
        for (sprite, index) in particles.sprites.iter().zip(0..) {
            while quad_distances.next_if(|&distance| distance >= sprite.distance).is_some() {
                after_quads += 1;
            }
            match self.sprites.last_mut().filter(|run| run.after_quads == after_quads) {
                Some(run) => run.instances.end += 1,
                None => self.sprites.push(SpriteRun { after_quads, instances: index..index + 1 }),
            }
        }
    }
}
