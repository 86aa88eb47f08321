//! Binary glTF: metres, unlit materials, the baked light as vertex colours, and a node for each object.

use std::collections::BTreeMap;
use std::mem::offset_of;
use std::path::Path;

use anyhow::{Context, Result};
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::scene::{Aabb, EntityId, ImageId, QuadId, Scene, TextureId};
use crate::support::files::{StagedFile, encode_png};
use crate::support::progress::Progress;

// OpenGL's numbers, which glTF uses.
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;
const REPEAT: u32 = 10497;
const CLAMP_TO_EDGE: u32 = 33071;
const UNLIT: &str = "KHR_materials_unlit";

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: Vec3,
    uv: Vec2,
    colour: [u16; 4],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Node {
    Environment,
    Entity(EntityId),
    Object(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Material {
    texture: TextureId,
    is_transparent: bool,
    is_two_sided: bool,
}

#[derive(Default)]
struct Geometry {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    accessors: Vec<Value>,
}

/// Numbers things in the order in which they are first met.
struct Numbered<T> {
    numbers: BTreeMap<T, usize>,
    items: Vec<T>,
}

impl<T: Ord + Copy> Numbered<T> {
    fn new() -> Self {
        Self { numbers: BTreeMap::new(), items: Vec::new() }
    }

    fn number(&mut self, item: T) -> usize {
        *self.numbers.entry(item).or_insert_with(|| {
            self.items.push(item);
            self.items.len() - 1
        })
    }

    fn in_order(&self) -> &[T] {
        &self.items
    }
}

pub fn stage(scene: &Scene, path: &Path, progress: &Progress) -> Result<StagedFile> {
    progress.begin("writing meshes", 0);
    let nodes = sort_into_nodes(scene);
    let mut geometry = Geometry::default();
    let (mut materials, mut images, mut samplers) = (Numbered::new(), Numbered::new(), Numbered::new());
    let linear: [u16; 256] =
        std::array::from_fn(|stored| (srgb_to_linear(stored as f32 / 255.0) * 65535.0).round() as u16);
    let mut meshes = Vec::new();
    for (&node, by_material) in &nodes {
        let primitives = by_material
            .iter()
            .map(|(&material, quads)| geometry.primitive(scene, quads, materials.number(material), &linear));
        meshes.push(json!({ "name": node_name(scene, node), "primitives": primitives.collect::<Vec<_>>() }));
    }
    let textures = materials.in_order().iter().map(|material| {
        let texture = &scene[material.texture];
        json!({ "source": images.number(texture.frames[0]), "sampler": samplers.number(texture.clamp) })
    });
    let textures: Vec<Value> = textures.collect();

    progress.begin("encoding textures", images.in_order().len());
    let encode = |&image: &ImageId| {
        progress.step();
        let mut png = Vec::new();
        encode_png(scene[image].top(), &mut png).map(|()| png)
    };
    let pngs = images.in_order().par_iter().map(encode).collect::<std::io::Result<Vec<_>>>()?;
    let parts = [bytemuck::cast_slice(&geometry.vertices), bytemuck::cast_slice(&geometry.indices)];
    let parts: Vec<&[u8]> =
        parts.into_iter().chain(pngs.iter().map(Vec::as_slice)).filter(|part| !part.is_empty()).collect();

    let mut document =
        json!({ "asset": { "version": "2.0", "generator": concat!("gunkview ", env!("CARGO_PKG_VERSION")) } });
    if !nodes.is_empty() {
        document["extensionsUsed"] = json!([UNLIT]);
        document["scene"] = json!(0);
        document["scenes"] = json!([{ "name": scene.name, "nodes": Vec::from_iter(0..nodes.len()) }]);
        document["nodes"] =
            meshes.iter().enumerate().map(|(index, mesh)| json!({ "name": mesh["name"], "mesh": index })).collect();
        document["meshes"] = meshes.into();
        document["materials"] =
            materials.in_order().iter().enumerate().map(|(index, material)| material.to_json(scene, index)).collect();
        document["textures"] = textures.into();
        document["samplers"] = samplers.in_order().iter().map(sampler).collect();
        document["images"] =
            (0..pngs.len()).map(|index| json!({ "mimeType": "image/png", "bufferView": index + 2 })).collect();
        document["accessors"] = geometry.accessors.into();
        document["bufferViews"] = buffer_views(&parts);
        document["buffers"] = json!([{ "byteLength": padded_length(&parts) }]);
    }
    write_container(path, &document, &parts)
}

fn sort_into_nodes(scene: &Scene) -> BTreeMap<Node, BTreeMap<Material, Vec<QuadId>>> {
    let owners = scene.owners();
    let mut nodes: BTreeMap<Node, BTreeMap<Material, Vec<QuadId>>> = BTreeMap::new();
    // Black boxes would hide the level, even from a second scene: Blender loads every scene into one.
    for (id, quad) in scene.quads().filter(|(_, quad)| quad.is_scenery()) {
        let node = owners[id.index()].map(Node::Entity).or(quad.object.map(Node::Object));
        let material = Material {
            texture: quad.texture,
            is_transparent: quad.is_transparent(),
            is_two_sided: quad.is_two_sided(),
        };
        nodes.entry(node.unwrap_or(Node::Environment)).or_default().entry(material).or_default().push(id);
    }
    nodes
}

fn node_name(scene: &Scene, node: Node) -> String {
    match node {
        Node::Environment => "environment".into(),
        Node::Entity(id) => scene[id].label.clone(),
        Node::Object(id) => scene.object_name(id),
    }
}

fn sampler(clamp: &[bool; 2]) -> Value {
    let [s, t] = clamp.map(|clamps| if clamps { CLAMP_TO_EDGE } else { REPEAT });
    json!({ "magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR, "wrapS": s, "wrapT": t })
}

fn srgb_to_linear(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

impl Material {
    fn to_json(self, scene: &Scene, texture_index: usize) -> Value {
        let texture = &scene[self.texture];
        // glTF cannot add, so additive quads blend like other transparent ones.
        let alpha_mode = match (self.is_transparent, texture.is_cutout) {
            (true, _) => "BLEND",
            (false, true) => "MASK",
            (false, false) => "OPAQUE",
        };
        json!({
            "name": texture.name,
            "pbrMetallicRoughness": { "baseColorTexture": { "index": texture_index }, "metallicFactor": 0 },
            "alphaMode": alpha_mode,
            "doubleSided": self.is_two_sided,
            "extensions": { UNLIT: {} },
        })
    }
}

impl Geometry {
    fn primitive(&mut self, scene: &Scene, quads: &[QuadId], material: usize, linear: &[u16; 256]) -> Value {
        let metres = scene.scale.metres_per_unit.unwrap_or(1.0);
        let (first_vertex, first_index) = (self.vertices.len(), self.indices.len());
        for quad in quads.iter().map(|&id| &scene[id]) {
            let base = self.vertices.len() - first_vertex;
            self.indices.extend(quad.triangle_corners().iter().flatten().map(|corner| (base + corner) as u32));
            self.vertices.extend((0..quad.corner_count()).map(|corner| {
                let [r, g, b] = quad.shades[corner].map(|channel| linear[usize::from(channel)]);
                Vertex { position: quad.corners[corner] * metres, uv: quad.uvs[corner], colour: [r, g, b, u16::MAX] }
            }));
        }
        let bounds = Aabb::around(self.vertices[first_vertex..].iter().map(|vertex| vertex.position));
        let attribute = |offset: usize, shape: &str, component: u32| {
            json!({
                "bufferView": 0,
                "byteOffset": first_vertex * size_of::<Vertex>() + offset,
                "count": self.vertices.len() - first_vertex,
                "type": shape,
                "componentType": component,
                "normalized": component != FLOAT,
            })
        };
        let mut positions = attribute(offset_of!(Vertex, position), "VEC3", FLOAT);
        (positions["min"], positions["max"]) = (json!(bounds.min), json!(bounds.max));
        let uvs = attribute(offset_of!(Vertex, uv), "VEC2", FLOAT);
        let colours = attribute(offset_of!(Vertex, colour), "VEC4", UNSIGNED_SHORT);
        let indices = json!({
            "bufferView": 1,
            "byteOffset": first_index * size_of::<u32>(),
            "count": self.indices.len() - first_index,
            "type": "SCALAR",
            "componentType": UNSIGNED_INT,
        });
        let first = self.accessors.len();
        self.accessors.extend([positions, uvs, colours, indices]);
        json!({
            "attributes": { "POSITION": first, "TEXCOORD_0": first + 1, "COLOR_0": first + 2 },
            "indices": first + 3,
            "material": material,
        })
    }
}

fn padded_length(parts: &[&[u8]]) -> usize {
    parts.iter().map(|part| part.len().next_multiple_of(4)).sum()
}

/// The parts are the vertices, the indices and then the images.
fn buffer_views(parts: &[&[u8]]) -> Value {
    let mut end = 0;
    let views = parts.iter().map(|part| {
        let offset = end;
        end += padded_length(&[part]);
        json!({ "buffer": 0, "byteOffset": offset, "byteLength": part.len() })
    });
    let mut views: Value = views.collect();
    views[0]["byteStride"] = json!(size_of::<Vertex>());
    views[0]["target"] = json!(ARRAY_BUFFER);
    views[1]["target"] = json!(ELEMENT_ARRAY_BUFFER);
    views
}

fn write_container(path: &Path, document: &Value, parts: &[&[u8]]) -> Result<StagedFile> {
    let mut text = serde_json::to_vec(document)?;
    text.resize(text.len().next_multiple_of(4), b' ');
    let binary = padded_length(parts);
    let total = 20 + text.len() + if binary > 0 { 8 + binary } else { 0 };
    let total =
        u32::try_from(total).with_context(|| format!("{}: over the 4 GiB that a .glb can hold", path.display()))?;
    StagedFile::write(path, |out| {
        out.write_all(
            &[*b"glTF", 2u32.to_le_bytes(), total.to_le_bytes(), (text.len() as u32).to_le_bytes(), *b"JSON"].concat(),
        )?;
        out.write_all(&text)?;
        if binary > 0 {
            out.write_all(&[(binary as u32).to_le_bytes(), *b"BIN\0"].concat())?;
        }
        parts.iter().try_for_each(|part| {
            out.write_all(part).and_then(|()| out.write_all(&[0; 3][..padded_length(&[part]) - part.len()]))
        })
    })
}
