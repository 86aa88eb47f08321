//! What `info` and the list of levels say about an Oni level.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use crate::formats::oni::Level;
use crate::scene::texture::TextureState;
use crate::scene::{Fact, Quad, QuadFlags, World};

/// For files whose level 0 has no titles: the game's levels by number and by the folder of their scripts.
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

pub fn of(world: &World, level: &Level) -> Vec<Fact> {
    let environment = &level.environment;
    let textures = &world.textures[..level.textures.len().max(1)];
    let count = |test: fn(&Quad) -> bool| world.quads.iter().filter(|quad| test(quad)).count();
    let missing = textures.iter().filter(|texture| texture.state == TextureState::Missing);
    let missing: BTreeSet<&str> = missing.map(|texture| texture.name.as_str()).collect();
    let sources = world.textures.iter().filter_map(|texture| {
        let (file, overridden) = texture.files.split_first()?;
        Some((texture.name.clone(), json!({ "file": file, "overrides": overridden })))
    });
    vec![
        Fact::new("quads", world.quads.len()),
        Fact::new("drawn", count(Quad::is_drawn)),
        Fact::new("triangles", count(|quad| quad.stored_flags.contains(QuadFlags::TRIANGLE))),
        Fact::new("points", environment.points.len()),
        Fact::new("textures", textures.len()),
        Fact::new("bnvs", world.volumes.all.len()),
        Fact::new("adjacencies", world.volumes.portals().count()),
        Fact::new("leaves", environment.octree.as_ref().map_or(0, |octree| octree.leaves.len())),
        Fact::new("door_frames", environment.door_frames.len()),
        Fact::new("objects", level.objects.len()),
        Fact::new("meshes", world.meshes.len()),
        Fact::new("scripts", world.scripts.as_ref().map_or(0, |program| program.files.len())),
        Fact::new("breakable", count(|quad| quad.flags.contains(QuadFlags::BREAKABLE))),
        Fact::new("broken", world.broken.len()),
        Fact::new("missing_textures", Vec::from_iter(missing)),
        Fact::new("bounds", [environment.bounds.min.to_array(), environment.bounds.max.to_array()].concat()),
        Fact::new("texture_files", serde_json::Map::from_iter(sources)),
    ]
}
