//! Binary glTF: metres, unlit materials, the baked light as vertex colours, and a node for each object and thing.

mod document;
mod surfaces;
mod things;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use gltf_json as gltf;

use self::document::Document;
use self::surfaces::{Material, Surfaces, Vertex};
use super::folder::start_of;
use crate::scene::{Item, QuadId, ThingId, World};
use crate::support::progress::Progress;
use crate::support::staged::StagedFile;

/// What some quads are gathered under.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Environment,
    Thing(ThingId),
    Object(u32),
}

pub fn is_export(path: &Path) -> bool {
    let start = start_of(path, 200);
    start.starts_with(b"glTF") && String::from_utf8_lossy(&start).contains("\"generator\":\"gunkview ")
}

pub fn stage(world: &World, path: &Path, progress: &Progress) -> Result<StagedFile> {
    progress.begin("writing meshes", 0);
    let (mut document, mut surfaces) = (Document::new(), Surfaces::new(world));
    // Black boxes would hide the level, even from a second scene: Blender loads every scene into one.
    let mut quads: Vec<(Owner, QuadId)> =
        world.quads_where(|quad| quad.is_scenery()).into_iter().map(|id| (owner_of(world, id), id)).collect();
    quads.sort_unstable();
    let mut roots = Vec::new();
    for owned in quads.chunk_by(|a, b| a.0 == b.0) {
        progress.proceed()?;
        let name = match owned[0].0 {
            Owner::Environment => "environment".into(),
            Owner::Thing(id) => world[id].label.clone(),
            Owner::Object(id) => world.object_name(id),
        };
        let mut by_material: BTreeMap<Material, Vec<QuadId>> = BTreeMap::new();
        owned.iter().for_each(|&(_, id)| by_material.entry(Material::of_quad(world, id)).or_default().push(id));
        let primitive = |(material, quads): (Material, Vec<QuadId>)| {
            let (vertices, indices) = geometry_of(&surfaces, &quads);
            let geometry = surfaces::add_geometry(&mut document, &vertices, &indices)?;
            Ok(surfaces.with_material(geometry, material))
        };
        let primitives = by_material.into_iter().map(primitive).collect::<Result<_>>()?;
        let mesh = document.add_mesh(&name, primitives)?;
        roots.push(document.nodes.push(&gltf::Node { name: Some(name), mesh: Some(mesh), ..Default::default() })?);
    }
    roots.extend(things::add(&mut document, &mut surfaces, progress)?);
    surfaces.write(&mut document, progress)?;
    StagedFile::write(path, |out| document.write(&world.name, roots, out))
}

fn owner_of(world: &World, id: QuadId) -> Owner {
    match world.whole(Item::Quad(id)) {
        Item::Thing(thing) => Owner::Thing(thing),
        _ => world[id].object.map_or(Owner::Environment, Owner::Object),
    }
}

fn geometry_of(surfaces: &Surfaces, quads: &[QuadId]) -> (Vec<Vertex>, Vec<u32>) {
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for quad in quads.iter().map(|&id| &surfaces.world[id]) {
        indices.extend(quad.triangle_corners().iter().flatten().map(|corner| (vertices.len() + corner) as u32));
        // Other renderers have no rule for what lies in one plane.
        let lift = if quad.is(crate::scene::Surface::DECAL) { quad.plane.normal * 0.02 } else { glam::Vec3::ZERO };
        vertices.extend(
            (0..quad.corner_count())
                .map(|corner| surfaces.vertex(quad.corners[corner] + lift, quad.uvs[corner], quad.shades[corner])),
        );
    }
    (vertices, indices)
}
