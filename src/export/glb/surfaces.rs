//! A glb's vertices, materials and pictures.

use std::collections::BTreeMap;
use std::mem::offset_of;

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use gltf_json::accessor::{ComponentType, Type};
use gltf_json::material::{AlphaMode, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::texture::{MagFilter, MinFilter, Sampler, WrappingMode};
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as gltf, Index, buffer};
use rayon::prelude::*;

use super::document::{GltfDocument, accessor};
use crate::scene::{Aabb, ImageId, Quad, Rgb, TextureId, World};
use crate::support::progress::Progress;
use crate::support::staged::encode_png;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct GltfVertex {
    position: Vec3,
    uv: Vec2,
    colour: [u16; 4],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct GltfMaterial {
    pub texture: TextureId,
    /// glTF cannot add, so what is additive blends too.
    pub is_blended: bool,
    pub is_two_sided: bool,
    pub has_holes: bool,
    pub opacity: u8,
}

/// Numbers things in the order in which they are first met.
struct IndexedSet<T> {
    numbers: BTreeMap<T, u32>,
    in_order: Vec<T>,
}

impl<T: Ord + Copy> IndexedSet<T> {
    fn new() -> Self {
        Self { numbers: BTreeMap::new(), in_order: Vec::new() }
    }

    fn index<U>(&mut self, item: T) -> Index<U> {
        Index::new(*self.numbers.entry(item).or_insert_with(|| {
            self.in_order.push(item);
            self.in_order.len() as u32 - 1
        }))
    }
}

pub struct Surfaces<'a> {
    pub world: &'a World,
    pub metres_per_unit: f32,
    /// The linear value for each stored 8-bit sRGB value.
    linear: [u16; 256],
    materials: IndexedSet<GltfMaterial>,
}

impl GltfMaterial {
    pub fn of_quad(world: &World, quad: &Quad) -> Self {
        let has_holes = world[quad.texture].is_cutout;
        Self {
            texture: quad.texture,
            is_blended: quad.is_blended(),
            is_two_sided: quad.is_two_sided(),
            has_holes,
            opacity: 255,
        }
    }
}

/// A primitive that has no material yet.
pub fn add_geometry(document: &mut GltfDocument, vertices: &[GltfVertex], indices: &[u32]) -> Result<Primitive> {
    let view = document.add_view(vertices, Some(buffer::Target::ArrayBuffer))?;
    let attribute = |offset: usize, shape, component| gltf::Accessor {
        byte_offset: Some(offset.into()),
        normalized: component == ComponentType::U16,
        ..accessor(view, vertices.len(), shape, component)
    };
    let bounds = Aabb::around(vertices.iter().map(|vertex| vertex.position));
    let [min, max] = [bounds.min, bounds.max].map(|corner| Some(serde_json::Value::from_iter(corner.to_array())));
    let attributes = [
        (
            Semantic::Positions,
            gltf::Accessor { min, max, ..attribute(offset_of!(GltfVertex, position), Type::Vec3, ComponentType::F32) },
        ),
        (Semantic::TexCoords(0), attribute(offset_of!(GltfVertex, uv), Type::Vec2, ComponentType::F32)),
        (Semantic::Colors(0), attribute(offset_of!(GltfVertex, colour), Type::Vec4, ComponentType::U16)),
    ];
    let attributes =
        attributes.into_iter().map(|(meaning, accessor)| Ok((Valid(meaning), document.accessors.push(&accessor)?)));
    let attributes = attributes.collect::<Result<_>>()?;
    let view = document.add_view(indices, Some(buffer::Target::ElementArrayBuffer))?;
    let indices = Some(document.accessors.push(&accessor(view, indices.len(), Type::Scalar, ComponentType::U32))?);
    Ok(Primitive {
        attributes,
        indices,
        material: None,
        mode: Valid(Mode::Triangles),
        targets: None,
        extensions: None,
        extras: None,
    })
}

impl<'a> Surfaces<'a> {
    pub fn new(world: &'a World) -> Self {
        let linear = |value: f32| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
        Self {
            world,
            metres_per_unit: world.scale.metres_per_unit.unwrap_or(1.0),
            linear: std::array::from_fn(|stored| (linear(stored as f32 / 255.0) * 65535.0).round() as u16),
            materials: IndexedSet::new(),
        }
    }

    pub fn vertex(&self, position: Vec3, uv: Vec2, shade: Rgb) -> GltfVertex {
        let [r, g, b] = shade.map(|channel| self.linear[usize::from(channel)]);
        GltfVertex { position: position * self.metres_per_unit, uv, colour: [r, g, b, u16::MAX] }
    }

    pub fn with_material(&mut self, geometry: Primitive, material: GltfMaterial) -> Primitive {
        Primitive { material: Some(self.materials.index(material)), ..geometry }
    }

    pub fn write(self, document: &mut GltfDocument, progress: &Progress) -> Result<()> {
        let mut images = IndexedSet::new();
        let mut samplers = IndexedSet::new();
        for material in &self.materials.in_order {
            let texture = &self.world[material.texture];
            let source = images.index(texture.frames[0]);
            let sampler = Some(samplers.index(texture.clamp));
            let index = document.textures.push(&gltf::Texture {
                source,
                sampler,
                name: None,
                extensions: None,
                extras: None,
            })?;
            document.materials.push(&gltf::Material {
                name: Some(texture.name.clone()),
                pbr_metallic_roughness: PbrMetallicRoughness {
                    base_color_texture: Some(gltf::texture::Info {
                        index,
                        tex_coord: 0,
                        extensions: None,
                        extras: None,
                    }),
                    base_color_factor: PbrBaseColorFactor([1.0, 1.0, 1.0, f32::from(material.opacity) / 255.0]),
                    metallic_factor: StrengthFactor(0.0),
                    ..Default::default()
                },
                alpha_mode: Valid(match (material.is_blended, material.has_holes) {
                    (true, _) => AlphaMode::Blend,
                    (false, true) => AlphaMode::Mask,
                    (false, false) => AlphaMode::Opaque,
                }),
                double_sided: material.is_two_sided,
                extensions: Some(gltf::extensions::material::Material { unlit: Some(Default::default()) }),
                ..Default::default()
            })?;
        }
        for clamp in samplers.in_order {
            let [wrap_s, wrap_t] =
                clamp.map(|clamps| Valid(if clamps { WrappingMode::ClampToEdge } else { WrappingMode::Repeat }));
            let mag_filter = Some(Valid(MagFilter::Linear));
            let min_filter = Some(Valid(MinFilter::LinearMipmapLinear));
            document.samplers.push(&Sampler { mag_filter, min_filter, wrap_s, wrap_t, ..Default::default() })?;
        }
        progress.begin("encoding textures", images.in_order.len());
        let encode = |&image: &ImageId| {
            progress.step();
            progress.proceed()?;
            let mut png = Vec::new();
            encode_png(self.world[image].top(), &mut png)?;
            Ok(png)
        };
        for some in images.in_order.chunks(64) {
            for png in some.par_iter().map(encode).collect::<Result<Vec<_>>>()? {
                let buffer_view = Some(document.add_view(&png, None)?);
                let mime_type = Some(gltf::image::MimeType("image/png".into()));
                document.images.push(&gltf::Image {
                    buffer_view,
                    mime_type,
                    name: None,
                    uri: None,
                    extensions: None,
                    extras: None,
                })?;
            }
        }
        Ok(())
    }
}
