//! What `info` and the list of levels say about an Oni level.

use std::collections::{BTreeMap, BTreeSet};

use crate::formats::oni::Level;
use crate::formats::oni::flags::QuadFlags;
use crate::scene::facts::OniFacts;
use crate::scene::texture::TextureState;
use crate::scene::{Quad, World};
use crate::script::Program;

/// The titles of the game's levels, by number and script folder, for copies whose level 0 has no titles.
const CHAPTERS: [(u32, &str, &str); 14] = [
    (1, "EnvWarehouse", "Combat Training, Trial Run"),
    (2, "manplant", "Engines of Evil"),
    (3, "lab", "Puzzle Pieces"),
    (4, "Airport", "Tiger by the Tail"),
    (6, "Airport_III", "Hot Pursuit"),
    (8, "tctf", "Counterattack"),
    (9, "power", "A Friend in Need"),
    (10, "power_II", "An Innocent Life"),
    (11, "state", "Truth and Consequences"),
    (12, "roof", "Cat and Mouse"),
    (13, "dream_lab", "Dream Diver"),
    (14, "neuro", "Sins of the Father"),
    (18, "tctf_ii", "Phoenix Rising"),
    (19, "compound", "Dawn of the Chrysalis"),
];

pub fn titles(mut stored: BTreeMap<u32, Vec<String>>, own: Option<(u32, String)>) -> BTreeMap<String, String> {
    let is_own = |number: u32, folder: &str| {
        own.as_ref().is_some_and(|own| own.0 == number && own.1.eq_ignore_ascii_case(folder))
    };
    for (number, _, title) in CHAPTERS.into_iter().filter(|(number, folder, _)| is_own(*number, folder)) {
        stored.entry(number).or_insert_with(|| vec![title.into()]);
    }
    stored.into_iter().map(|(number, titles)| (format!("level{number}"), titles.join(", "))).collect()
}

pub fn of(world: &World, level: &Level, scripts: Option<&Program>) -> OniFacts {
    let environment = &level.environment;
    let textures = &world.textures[..level.textures.len().max(1)];
    let count = |test: fn(&Quad) -> bool| world.quads.iter().filter(|quad| test(quad)).count();
    let missing = textures.iter().filter(|texture| texture.state == TextureState::Missing);
    let missing: BTreeSet<&str> = missing.map(|texture| texture.name.as_str()).collect();
    OniFacts {
        quads: world.quads.len(),
        drawn: count(Quad::is_drawn),
        triangles: count(|quad| quad.stored_flags.contains(QuadFlags::TRIANGLE)),
        points: environment.points.len(),
        textures: textures.len(),
        bnvs: world.volumes.all.len(),
        adjacencies: world.volumes.portals().count(),
        leaves: environment.octree.as_ref().map_or(0, |octree| octree.leaves.len()),
        door_frames: environment.door_frames.len(),
        objects: level.objects.len(),
        meshes: world.meshes.len(),
        scripts: scripts.map_or(0, |program| program.files.len()),
        breakable: count(|quad| quad.flags.contains(QuadFlags::BREAKABLE)),
        broken: world.broken.len(),
        missing_textures: missing.into_iter().map(String::from).collect(),
        bounds: bytemuck::cast(environment.bounds),
    }
}
