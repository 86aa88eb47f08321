//! Compares what two builds hold besides quads and things. Each piece is known by its name or its place.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use bytemuck::cast_slice;
use glam::{IVec3, Vec3};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::diff::{outline, rounded};
use super::pairing::pair_off;
use crate::scene::clip::Track;
use crate::scene::mesh::MeshVertex;
use crate::scene::texture::TextureState;
use crate::scene::volume::Portal;
use crate::scene::{Aabb, ImageId, Mesh, Texture, Volume, VolumeId, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum DifferenceKind {
    Added,
    Removed,
    Changed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PartDifference {
    pub verb: DifferenceKind,
    /// The piece's name in the new build, or in the old one if it was removed.
    pub name: String,
    pub place: Option<Aabb>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PartDiff {
    /// The name of the part, in the plural, such as "textures".
    pub part: String,
    pub differences: Vec<PartDifference>,
}

struct ComparedPart {
    /// `key` is a hash of what identifies the piece, and `content` is a hash of all that it holds.
    key: u64,
    content: u64,
    name: String,
    place: Option<Aabb>,
}

impl DifferenceKind {
    pub const ALL: [Self; 3] = [Self::Added, Self::Removed, Self::Changed];

    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
        }
    }
}

impl PartDiff {
    pub fn names(&self, verb: DifferenceKind) -> impl Iterator<Item = &str> {
        self.differences.iter().filter(move |one| one.verb == verb).map(|one| one.name.as_str())
    }
}

/// Returns one `PartDiff` for every part, even where nothing differs.
pub fn between(old: &World, new: &World) -> Vec<PartDiff> {
    type Pieces = fn(&World) -> Vec<ComparedPart>;
    let parts: [(&str, Pieces); 8] = [
        ("BNVs", volumes),
        ("links", links),
        ("grids", grids),
        ("textures", textures),
        ("meshes", meshes),
        ("animations", animations),
        ("backdrops", backdrops),
        ("scripts", scripts),
    ];
    parts.map(|(part, pieces)| PartDiff { part: part.into(), differences: compare(pieces(old), pieces(new)) }).into()
}

fn compare(mut old: Vec<ComparedPart>, mut new: Vec<ComparedPart>) -> Vec<PartDifference> {
    // Identical pieces pair off first, so that namesakes in another order are no change.
    pair_off([&mut old, &mut new], |_, piece| Some((piece.key, piece.content)));
    let changed = pair_off([&mut old, &mut new], |_, piece| Some(piece.key));
    let changed = changed.into_iter().map(|[_, after]| after).collect();
    let told = |(verb, pieces): (DifferenceKind, Vec<ComparedPart>)| {
        pieces.into_iter().map(move |ComparedPart { name, place, .. }| PartDifference { verb, name, place })
    };
    DifferenceKind::ALL.into_iter().zip([new, old, changed]).flat_map(told).collect()
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

fn named(name: &str, content: impl Hash) -> ComparedPart {
    ComparedPart { key: hash(name), content: hash(content), name: name.into(), place: None }
}

/// A BNV's rounded box, which identifies it across builds, since compilers renumber BNVs.
fn box_of(world: &World, id: VolumeId) -> [IVec3; 2] {
    [world[id].bounds.min, world[id].bounds.max].map(rounded)
}

fn of_volume(world: &World, id: VolumeId, content: impl Hash) -> ComparedPart {
    ComparedPart { key: hash(box_of(world, id)), place: Some(world[id].bounds), ..named(&format!("BNV {id}"), content) }
}

fn volumes(world: &World) -> Vec<ComparedPart> {
    let piece = |(id, volume): (VolumeId, &Volume)| {
        let mut corners: Vec<[i32; 3]> =
            world.volumes.faces(volume).into_iter().flatten().map(|corner| rounded(corner).into()).collect();
        corners.sort_unstable();
        corners.dedup();
        let slope =
            volume.slope.map(|plane| [plane.normal, Vec3::new(plane.offset, volume.headroom, 0.0)].map(rounded));
        of_volume(world, id, (corners, slope, volume.is_node))
    };
    world.volumes.iter().map(piece).collect()
}

fn links(world: &World) -> Vec<ComparedPart> {
    let piece = |(from, portal): (VolumeId, Portal)| ComparedPart {
        key: hash([from, portal.beyond].map(|id| box_of(world, id))),
        place: Some(world[portal.quad].bounds()),
        ..named(&format!("BNV {from} to BNV {}", portal.beyond), outline(&world[portal.quad]))
    };
    world.volumes.portals().map(piece).collect()
}

fn grids(world: &World) -> Vec<ComparedPart> {
    let piece = |(id, volume): (VolumeId, &Volume)| {
        let grid = &volume.grid;
        let cells: Vec<u8> = grid.all_cells().map(|cell| grid.value(cell)).collect();
        of_volume(world, id, (grid.size, rounded(grid.origin.extend(grid.cell_size)), cells))
    };
    world.volumes.iter().map(piece).collect()
}

fn texels(world: &World, image: ImageId) -> u64 {
    hash(Vec::from_iter(world[image].levels.iter().map(|level| (level.dimensions(), level.as_raw()))))
}

/// The textures to compare. Those that nothing uses are not decoded, and so are left out.
fn textures(world: &World) -> Vec<ComparedPart> {
    let is_decoded = |texture: &&Texture| match texture.state {
        TextureState::Stored { size, .. } => world[texture.frames[0]].top().dimensions() == size.into(),
        TextureState::Missing | TextureState::Unreadable => true,
        TextureState::Blank => false,
    };
    let piece = |texture: &Texture| {
        let images =
            Vec::from_iter(texture.frames.iter().chain(&texture.reflection).map(|&image| texels(world, image)));
        let switches = [texture.is_additive, texture.is_unlit, texture.is_translucent, texture.is_cutout];
        named(&texture.name, (images, texture.ticks_per_frame, texture.order as u8, texture.clamp, switches))
    };
    // Quads and meshes each list a texture that both use.
    let by_name: BTreeMap<&String, &Texture> =
        world.textures.iter().filter(is_decoded).map(|texture| (&texture.name, texture)).collect();
    by_name.into_values().map(piece).collect()
}

fn meshes(world: &World) -> Vec<ComparedPart> {
    let piece = |mesh: &Mesh| {
        let name = if mesh.name.is_empty() { "a mesh without a name" } else { &mesh.name };
        let vertex =
            |vertex: &MeshVertex| ([vertex.position, vertex.normal, vertex.uv.extend(0.0)].map(rounded), vertex.colour);
        named(
            name,
            (
                Vec::from_iter(mesh.vertices.iter().map(vertex)),
                &mesh.triangles,
                mesh.is_unlit,
                mesh.blending,
                mesh.opacity.to_bits(),
            ),
        )
    };
    world.meshes.iter().map(piece).collect()
}

fn bits(numbers: &[f32]) -> u64 {
    hash(cast_slice::<f32, u32>(numbers))
}

/// The clips and the films to compare.
fn animations(world: &World) -> Vec<ComparedPart> {
    let of_track = |Track { positions, rotations, base, .. }: &Track| {
        let positions = positions.iter().map(|key| (key.frame, bits(&key.value.to_array())));
        let rotations = rotations.iter().map(|key| (key.frame, bits(&key.value.to_array())));
        hash((Vec::from_iter(positions.chain(rotations)), bits(&base.to_cols_array())))
    };
    let clips = world.clips.iter().map(|clip| {
        named(&clip.name, (clip.frames, clip.playback as u8, Vec::from_iter(clip.tracks.iter().map(of_track))))
    });
    let films: BTreeMap<_, _> = world.oni().into_iter().flat_map(|oni| oni.films.iter()).collect();
    let films = films.into_iter().map(|(name, film)| named(name, postcard::to_stdvec(film).ok()));
    clips.chain(films).collect()
}

fn backdrops(world: &World) -> Vec<ComparedPart> {
    let backdrop = &world.backdrop;
    let faces = Vec::from_iter(backdrop.sky.iter().flatten().map(|&face| texels(world, face)));
    let planets = Vec::from_iter(
        backdrop
            .planets
            .iter()
            .map(|planet| ([planet.from_eye, planet.half_size.extend(0.0)].map(rounded), &world[planet.texture].name)),
    );
    let sky = (!faces.is_empty() || !planets.is_empty()).then(|| named("the sky", (faces, planets)));
    let painting = backdrop.painting.as_ref();
    let painting = painting.map(|painting| named("the background", painting.compose(&Default::default()).as_raw()));
    sky.into_iter().chain(painting).collect()
}

fn scripts(world: &World) -> Vec<ComparedPart> {
    world.scripts().into_iter().flat_map(|program| &program.files).map(|file| named(&file.name, &file.text)).collect()
}
