//! Binary glTF: metres, unlit materials, the baked light as vertex colours, and a node for each object and thing.

mod document;
mod surfaces;
mod things;

use std::collections::BTreeMap;

use anyhow::Result;
use gltf_json as gltf;

use self::document::GltfDocument;
use self::surfaces::{GltfMaterial, GltfVertex, Surfaces};
use super::folder::Folder;
use super::group::ExportGroup;
use crate::scene::{QuadId, State, Viewpoint, World};
use crate::support::progress::Progress;
use crate::support::staged::StagedFile;

pub fn stage(world: &World, state: &State, stem: &str, folder: &mut Folder, progress: &Progress) -> Result<StagedFile> {
    progress.begin("writing meshes", 0);
    let mut document = GltfDocument::new();
    let mut surfaces = Surfaces::new(world);
    // Black boxes would hide the level, even from a second scene: Blender loads every scene into one.
    let scenery = state.quads(world).filter(|(_, quad)| quad.is_scenery());
    let mut quads: Vec<(ExportGroup, QuadId)> = scenery.map(|(id, _)| (ExportGroup::of(world, id), id)).collect();
    quads.sort_unstable();
    let mut roots = Vec::new();
    for owned in quads.chunk_by(|a, b| a.0 == b.0) {
        progress.proceed()?;
        let name = owned[0].0.name(world);
        let mut by_material: BTreeMap<GltfMaterial, Vec<QuadId>> = BTreeMap::new();
        for &(_, id) in owned {
            by_material.entry(GltfMaterial::of_quad(world, &state.quad(world, id))).or_default().push(id);
        }
        let primitive = |(material, quads): (GltfMaterial, Vec<QuadId>)| {
            let (vertices, indices) = geometry_of(&surfaces, state, &quads);
            let geometry = surfaces::add_geometry(&mut document, &vertices, &indices)?;
            Ok(surfaces.with_material(geometry, material))
        };
        let primitives = by_material.into_iter().map(primitive).collect::<Result<_>>()?;
        let mesh = document.add_mesh(&name, primitives)?;
        roots.push(document.nodes.push(&gltf::Node { name: Some(name), mesh: Some(mesh), ..Default::default() })?);
    }
    roots.extend(things::add(&mut document, &mut surfaces, state, progress)?);
    for viewpoint in world.viewpoints.iter().filter(|viewpoint| viewpoint.ride.is_none()) {
        roots.push(add_camera(&mut document, &surfaces, viewpoint)?);
    }
    surfaces.write(&mut document, progress)?;
    let stem = folder.take_stem(stem, |ending| ending == ".glb");
    folder.stamp.stage(&folder.path_of(&format!("{stem}.glb")), |out| document.write(&world.name, roots, out))
}

fn add_camera(
    document: &mut GltfDocument,
    surfaces: &Surfaces,
    Viewpoint { name, camera, .. }: &Viewpoint,
) -> Result<gltf::Index<gltf::Node>> {
    let metres = surfaces.metres_per_unit;
    let scale = surfaces.world.scale;
    let perspective = gltf::camera::Perspective {
        aspect_ratio: None,
        yfov: camera.fov.to_radians(),
        zfar: Some(scale.far * metres),
        znear: scale.near * metres,
        extensions: None,
        extras: None,
    };
    let lens = document.cameras.push(&gltf::Camera {
        name: Some(name.clone()),
        orthographic: None,
        perspective: Some(perspective),
        type_: gltf::validation::Checked::Valid(gltf::camera::Type::Perspective),
        extensions: None,
        extras: None,
    })?;
    document.nodes.push(&gltf::Node {
        name: Some(name.clone()),
        camera: Some(lens),
        translation: Some((camera.position * metres).into()),
        rotation: Some(gltf::scene::UnitQuaternion(glam::Quat::from_mat3(&camera.orientation()).normalize().into())),
        ..Default::default()
    })
}

fn geometry_of(surfaces: &Surfaces, state: &State, quads: &[QuadId]) -> (Vec<GltfVertex>, Vec<u32>) {
    let mut vertices = Vec::new();
    let mut indices = Vec::new();
    for quad in quads.iter().map(|&id| state.quad(surfaces.world, id)) {
        indices.extend(quad.triangle_corners().iter().flatten().map(|corner| (vertices.len() + corner) as u32));
        // A decal is lifted off its wall, since other renderers have no rule for quads that lie in one plane.
        let lift = if quad.is(crate::scene::Surface::DECAL) { quad.plane.normal * 0.02 } else { glam::Vec3::ZERO };
        vertices.extend(
            (0..quad.corner_count())
                .map(|corner| surfaces.vertex(quad.corners[corner] + lift, quad.uvs[corner], quad.shades[corner])),
        );
    }
    (vertices, indices)
}
