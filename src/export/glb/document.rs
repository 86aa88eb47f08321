//! A glTF file while it is written. Its lists and its buffer go to temporary files as they grow.

use std::io::{self, BufWriter, Seek, Write};
use std::marker::PhantomData;

use anyhow::{Context, Result};
use bytemuck::Pod;
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as gltf, Index, buffer};
use serde::Serialize;
use tempfile::SpooledTempFile;

use crate::export::stamp;
use crate::support::system::MOST_SCRATCH_BYTES_IN_MEMORY;

pub const UNLIT: &str = "KHR_materials_unlit";

struct Spool(BufWriter<SpooledTempFile>);

impl Spool {
    fn new() -> Self {
        Self(BufWriter::new(tempfile::spooled_tempfile(MOST_SCRATCH_BYTES_IN_MEMORY)))
    }

    fn finish(self) -> io::Result<(SpooledTempFile, u64)> {
        let mut file = self.0.into_inner()?;
        let length = file.stream_position()?;
        file.rewind()?;
        Ok((file, length))
    }
}

/// One of the file's top-level arrays, kept as JSON text.
pub struct GltfList<T> {
    text: Spool,
    count: u32,
    element: PhantomData<T>,
}

impl<T: Serialize> GltfList<T> {
    fn new() -> Self {
        Self { text: Spool::new(), count: 0, element: PhantomData }
    }

    pub fn push(&mut self, element: &T) -> Result<Index<T>> {
        self.text.0.write_all(if self.count == 0 { b"[" } else { b"," })?;
        serde_json::to_writer(&mut self.text.0, element)?;
        self.count += 1;
        Ok(Index::new(self.count - 1))
    }

    /// An empty list is left out, since glTF forbids empty arrays.
    fn write(self, key: &str, out: &mut impl Write) -> io::Result<()> {
        if self.count > 0 {
            write!(out, ",\"{key}\":")?;
            io::copy(&mut self.text.finish()?.0, out)?;
            out.write_all(b"]")?;
        }
        Ok(())
    }
}

pub struct GltfDocument {
    pub nodes: GltfList<gltf::Node>,
    pub cameras: GltfList<gltf::Camera>,
    pub materials: GltfList<gltf::Material>,
    pub textures: GltfList<gltf::Texture>,
    pub samplers: GltfList<gltf::texture::Sampler>,
    pub images: GltfList<gltf::Image>,
    pub animations: GltfList<gltf::Animation>,
    pub accessors: GltfList<gltf::Accessor>,
    meshes: GltfList<gltf::Mesh>,
    views: GltfList<buffer::View>,
    binary: Spool,
    binary_bytes: usize,
}

/// An accessor of plain values from the start of a view.
pub fn accessor(view: Index<buffer::View>, count: usize, shape: Type, component: ComponentType) -> gltf::Accessor {
    gltf::Accessor {
        buffer_view: Some(view),
        byte_offset: None,
        count: count.into(),
        component_type: Valid(GenericComponentType(component)),
        type_: Valid(shape),
        min: None,
        max: None,
        name: None,
        normalized: false,
        sparse: None,
        extensions: None,
        extras: None,
    }
}

impl GltfDocument {
    pub fn new() -> Self {
        Self {
            nodes: GltfList::new(),
            cameras: GltfList::new(),
            materials: GltfList::new(),
            textures: GltfList::new(),
            samplers: GltfList::new(),
            images: GltfList::new(),
            animations: GltfList::new(),
            accessors: GltfList::new(),
            meshes: GltfList::new(),
            views: GltfList::new(),
            binary: Spool::new(),
            binary_bytes: 0,
        }
    }

    pub fn add_view<T: Pod>(&mut self, elements: &[T], target: Option<buffer::Target>) -> Result<Index<buffer::View>> {
        let start = self.binary_bytes;
        let length = size_of_val(elements);
        self.binary_bytes += length.next_multiple_of(4);
        self.binary.0.write_all(bytemuck::cast_slice(elements))?;
        self.binary.0.write_all(&[0; 3][..length.next_multiple_of(4) - length])?;
        self.views.push(&buffer::View {
            buffer: Index::new(0),
            byte_length: length.into(),
            byte_offset: Some(start.into()),
            byte_stride: (target == Some(buffer::Target::ArrayBuffer)).then_some(buffer::Stride(size_of::<T>())),
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: None,
        })
    }

    pub fn add_mesh(&mut self, name: &str, primitives: Vec<gltf::mesh::Primitive>) -> Result<Index<gltf::Mesh>> {
        self.meshes.push(&gltf::Mesh {
            name: Some(name.into()),
            primitives,
            weights: None,
            extensions: None,
            extras: None,
        })
    }

    /// The caller appends the stamp, for which the end of the buffer leaves room.
    pub fn write(self, name: &str, roots: Vec<Index<gltf::Node>>, out: &mut dyn Write) -> Result<()> {
        let mut scenes = GltfList::new();
        let mut buffers = GltfList::new();
        let mut json = Spool::new();
        let text = &mut json.0;
        let generator = Some(concat!("gunkview ", env!("CARGO_PKG_VERSION")).into());
        write!(text, "{{\"asset\":{}", serde_json::to_string(&gltf::Asset { generator, ..Default::default() })?)?;
        if !roots.is_empty() {
            write!(text, ",\"scene\":0")?;
            scenes.push(&gltf::Scene { name: Some(name.into()), nodes: roots, extensions: None, extras: None })?;
        }
        if self.binary_bytes > 0 {
            write!(text, ",\"extensionsUsed\":[\"{UNLIT}\"]")?;
        }
        let buffer_bytes = self.binary_bytes + stamp::LENGTH;
        buffers.push(&gltf::Buffer {
            byte_length: buffer_bytes.into(),
            name: None,
            uri: None,
            extensions: None,
            extras: None,
        })?;
        scenes.write("scenes", text)?;
        self.nodes.write("nodes", text)?;
        self.cameras.write("cameras", text)?;
        self.meshes.write("meshes", text)?;
        self.materials.write("materials", text)?;
        self.textures.write("textures", text)?;
        self.samplers.write("samplers", text)?;
        self.images.write("images", text)?;
        self.animations.write("animations", text)?;
        self.accessors.write("accessors", text)?;
        self.views.write("bufferViews", text)?;
        buffers.write("buffers", text)?;
        text.write_all(b"}")?;

        let (mut json, json_bytes) = json.finish()?;
        let padded_bytes = json_bytes.next_multiple_of(4);
        let total = 12 + 8 + padded_bytes + 8 + buffer_bytes as u64;
        let total = u32::try_from(total).context("over the 4 GiB that a .glb can hold")?;
        out.write_all(&[*b"glTF", 2u32.to_le_bytes(), total.to_le_bytes()].concat())?;
        out.write_all(&[(padded_bytes as u32).to_le_bytes(), *b"JSON"].concat())?;
        io::copy(&mut json, out)?;
        out.write_all(&b"   "[..(padded_bytes - json_bytes) as usize])?;
        out.write_all(&[(buffer_bytes as u32).to_le_bytes(), *b"BIN\0"].concat())?;
        io::copy(&mut self.binary.finish()?.0, out)?;
        Ok(())
    }
}
