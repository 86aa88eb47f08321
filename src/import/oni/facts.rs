//! What `info` and the list of levels say about an Oni level.

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;

use crate::formats::oni::Level;
use crate::formats::oni::flags::QuadFlags;
use crate::scene::World;
use crate::scene::facts::{Facts, OniFacts};
use crate::scene::texture::TextureState;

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

/// The facts that no edit changes. The rest are filled by [`count_quads`] and [`count_things`].
pub fn of(world: &World, level: &Level) -> OniFacts {
    let environment = &level.environment;
    let textures = &world.textures[..level.textures.len().max(1)];
    let missing = textures.iter().filter(|texture| texture.state == TextureState::Missing);
    let missing: BTreeSet<&str> = missing.map(|texture| texture.name.as_str()).collect();
    OniFacts {
        quads: world.quads.len(),
        triangles: world.quads.iter().filter(|quad| quad.stored_flags.contains(QuadFlags::TRIANGLE)).count(),
        points: environment.points.len(),
        textures: textures.len(),
        bnvs: world.volumes.all.len(),
        adjacencies: world.volumes.portals().count(),
        leaves: environment.octree.as_ref().map_or(0, |octree| octree.leaves.len()),
        door_frames: environment.door_frames.len(),
        broken: world.broken.len(),
        missing_textures: missing.into_iter().map(String::from).collect(),
        bounds: bytemuck::cast(environment.bounds),
        ..OniFacts::default()
    }
}

pub fn count_quads(world: &mut World) {
    let Facts::Oni(facts) = &mut world.load.facts else { return };
    facts.drawn = world.quads.iter().filter(|quad| quad.is_drawn()).count();
    facts.breakable = world.quads.iter().filter(|quad| quad.flags.contains(QuadFlags::BREAKABLE)).count();
}

pub fn count_things(world: &mut World) {
    let scripts = world.scripts().map_or(0, |program| program.files.len());
    let Facts::Oni(facts) = &mut world.load.facts else { return };
    let mut in_use = FixedBitSet::with_capacity(world.meshes.len());
    in_use.extend(world.things.iter().flat_map(|thing| &thing.rig.parts).map(|part| part.mesh.index()));
    facts.meshes = in_use.count_ones(..);
    facts.objects = world.things.iter().filter(|thing| thing.stored.is_some()).count();
    facts.scripts = scripts;
}
