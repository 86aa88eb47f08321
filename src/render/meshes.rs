//! A world's meshes on the GPU, each once, and the instances of them that a frame draws.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use super::gpu::DynamicBuffer;
use super::residency::{BoundImage, Counted, Uploader};
use super::vertices::hue_of;
use crate::scene::mesh::{Blending, MeshVertex};
use crate::scene::{MeshId, Projection, TextureId, World};
use crate::visibility::VisibleSet;
use crate::visibility::posed::PosedPart;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MeshInstance {
    /// The rows of a matrix that takes a point to its offset from the eye.
    offset_from_mesh: [[f32; 4]; 3],
    shade: [u8; 3],
    /// 255 if the world's light takes the place of `shade`, and otherwise 0.
    is_lit: u8,
    opacity: u8,
    fog_fade: u8,
    object_hue: u8,
    /// 255 if the texel's alpha multiplies the opacity, and otherwise 0.
    has_alpha: u8,
    /// The thing's own lamps, whose light is added to the shade.
    lamps: [LampUniform; 3],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LampUniform {
    rgba: [u8; 4],
    towards: [i8; 4],
}

const _: () = assert!(size_of::<MeshInstance>() == 80);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PlanetVertex {
    from_eye: Vec3,
    uv: Vec2,
}

/// Instances that one call draws.
#[derive(Clone, PartialEq)]
pub struct InstanceRun {
    pub texture: TextureId,
    pub blending: Blending,
    pub indices: Range<u32>,
    pub instances: Range<u32>,
    /// See [`PosedPart::after_quads`].
    pub after_quads: usize,
    pub after_tiles: usize,
    pub after_sprites: usize,
}

pub struct BoundTexture {
    pub frames: Vec<BoundImage>,
    pub reflection: Option<BoundImage>,
}

pub struct Geometry {
    pub vertices: Counted<wgpu::Buffer>,
    pub indices: Counted<wgpu::Buffer>,
    /// Two ranges of indices for each mesh: its triangles, and the same wound the other way for a matrix that mirrors.
    ranges: Vec<[Range<u32>; 2]>,
}

pub struct MeshBuffers {
    /// The geometry and the textures are uploaded when a frame first needs them.
    pub geometry: Option<Geometry>,
    pub textures: HashMap<TextureId, BoundTexture>,
    pub instances: DynamicBuffer,
    pub planets: DynamicBuffer,
    pub solid: Vec<InstanceRun>,
    pub blended: Vec<InstanceRun>,
    instance_list: Vec<MeshInstance>,
    planet_list: Vec<PlanetVertex>,
}

impl Geometry {
    fn upload(world: &World, uploader: &Uploader) -> Self {
        // A buffer may not be empty.
        let mut vertices = vec![MeshVertex::zeroed()];
        let mut indices = vec![0u32];
        let mut ranges = Vec::new();
        for mesh in &world.meshes {
            let base = vertices.len() as u32;
            vertices.extend(&mesh.vertices);
            ranges.push([[0, 1, 2], [0, 2, 1]].map(|order: [usize; 3]| {
                let start = indices.len() as u32;
                indices.extend(mesh.triangles.iter().flat_map(|triangle| order.map(|corner| base + triangle[corner])));
                start..indices.len() as u32
            }));
        }
        Self {
            vertices: uploader.buffer("mesh vertices", bytemuck::cast_slice(&vertices), wgpu::BufferUsages::VERTEX),
            indices: uploader.buffer("mesh indices", bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX),
            ranges,
        }
    }

    fn indices_of(&self, mesh: MeshId, is_mirrored: bool) -> Range<u32> {
        self.ranges[mesh.index()][usize::from(is_mirrored)].clone()
    }
}

impl MeshInstance {
    fn of(part: &PosedPart, world: &World, projection: &Projection) -> Self {
        let matrix = part.world_from_mesh.matrix3;
        let offset = Vec3::from(part.world_from_mesh.translation) - projection.eye;
        let byte = |fraction: f32| (fraction * 255.0).round() as u8;
        let lamps = world[part.thing].lamps().filter(|_| part.shade.is_none());
        let shade = part.shade.or(lamps.map(|lamps| lamps.ambient));
        let lamp = |crate::scene::look::Lamp { colour: [r, g, b], towards }| LampUniform {
            rgba: [r, g, b, 0],
            towards: (towards * 127.0).round().extend(0.0).to_array().map(|part| part as i8),
        };
        Self {
            lamps: lamps.map_or(Zeroable::zeroed(), |lamps| lamps.lamps.map(lamp)),
            offset_from_mesh: [0, 1, 2].map(|row| Vec4::from((matrix.row(row), offset[row])).to_array()),
            shade: shade.unwrap_or_default(),
            is_lit: byte(shade.is_none().into()),
            opacity: byte(part.opacity),
            fog_fade: byte(part.fog_fade),
            object_hue: hue_of(part.thing.0),
            has_alpha: byte((world[part.texture].is_translucent || world[part.mesh].blending != Blending::None).into()),
        }
    }
}

impl MeshBuffers {
    pub fn new() -> Self {
        Self {
            geometry: None,
            textures: HashMap::new(),
            instances: DynamicBuffer::new("instances", wgpu::BufferUsages::VERTEX),
            planets: DynamicBuffer::new("planets", wgpu::BufferUsages::VERTEX),
            solid: Vec::new(),
            blended: Vec::new(),
            instance_list: Vec::new(),
            planet_list: Vec::new(),
        }
    }

    /// Uploads what the frame needs and earlier ones did not.
    pub fn upload_for(&mut self, visible: &VisibleSet, uploader: &Uploader) {
        let world = &*uploader.world;
        let posed = &visible.posed;
        let planets = world.backdrop.planets.iter().filter(|_| visible.quads.has_sky).map(|planet| planet.texture);
        for id in posed.parts().map(|part| part.texture).chain(planets) {
            self.textures.entry(id).or_insert_with(|| BoundTexture {
                frames: uploader.bind_texture(id),
                reflection: world[id].reflection.map(|image| uploader.bind("reflection", image, [true; 2])),
            });
        }
        if posed.parts().next().is_some() {
            self.geometry.get_or_insert_with(|| Geometry::upload(world, uploader));
        }
    }

    pub fn write(&mut self, world: &World, visible: &VisibleSet, uploader: &Uploader) {
        self.instance_list.clear();
        for (runs, parts) in [(&mut self.solid, &visible.posed.solid), (&mut self.blended, &visible.posed.blended)] {
            runs.clear();
            let Some(geometry) = &self.geometry else { continue };
            for part in parts {
                let PosedPart { texture, blending, after_quads, after_tiles, after_sprites, .. } = *part;
                let index = self.instance_list.len() as u32;
                let indices = geometry.indices_of(part.mesh, part.world_from_mesh.matrix3.determinant() < 0.0);
                let run = InstanceRun {
                    texture,
                    blending,
                    indices,
                    instances: index..index + 1,
                    after_quads,
                    after_tiles,
                    after_sprites,
                };
                match runs
                    .last_mut()
                    .filter(|last| **last == InstanceRun { instances: last.instances.clone(), ..run.clone() })
                {
                    Some(last) => last.instances.end += 1,
                    None => runs.push(run),
                }
                self.instance_list.push(MeshInstance::of(part, world, &visible.projection));
            }
        }
        self.instances.write(&uploader.gpu, &self.instance_list);

        self.planet_list.clear();
        let right = visible.projection.right();
        let up = visible.projection.up();
        for planet in world.backdrop.planets.iter().filter(|_| visible.quads.has_sky) {
            self.planet_list.extend([Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::ZERO, Vec2::ONE, Vec2::X].map(|uv| {
                let aside = (uv * 2.0 - 1.0) * planet.half_size;
                PlanetVertex { from_eye: planet.from_eye + right * aside.x - up * aside.y, uv }
            }));
        }
        self.planets.write(&uploader.gpu, &self.planet_list);
    }
}
