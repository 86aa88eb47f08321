//! The adapter for Oni: finds a level's files, reads them, and builds a world with the engine's rules.

pub mod gather;
pub mod levels;
pub mod scripts;

mod decals;
mod facts;
mod navigation;
mod quads;
mod records;
mod rigs;
mod scripted;
mod textures;
mod things;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use glam::{Vec3, vec3};

use self::gather::Gathered;
use self::textures::Textures;
use crate::files::Files;
use crate::formats::oni::environment::Environment;
use crate::formats::oni::octree::Cube;
use crate::formats::oni::{Level, level};
use crate::layers::{self, Layer, LayerKind, Supply};
use crate::scene::facts::Facts;
use crate::scene::look::{Fog, Look, MeshLight};
use crate::scene::{Aabb, Engine, Scale, TextureId, World};
use crate::support::progress::Progress;

const SCALE: Scale = Scale { near: 2.0, far: 10_000.0, speed: 80.0, eye_height: 18.0, metres_per_unit: Some(0.1) };
const FOG: Fog = Fog { colour: Vec3::splat(0.25), start: 0.975, end: 1.0, near: SCALE.near, far: SCALE.far };
/// Past this the game reports "Exceeded max visible GQs".
const CAP: usize = 8192;
const MOST_TRANSPARENT: usize = 2049;

pub fn load(
    files: &Files,
    gathered: Gathered,
    scripts: Option<&Path>,
    earlier: Option<&World>,
    progress: &Progress,
) -> Result<World> {
    let Gathered { library, roots, mut warnings, number, data_folder, instance_layers, script_layers, installed } =
        gathered;
    progress.proceed()?;
    progress.begin("parsing", 0);
    let script_folder = roots.script_folder();
    let (program, script_layers) = match scripts {
        Some(path) => {
            (Some(scripts::given(files, path)?), vec![Layer::single(LayerKind::LooseScripts, path, Supply::Scripts)])
        }
        None => (scripts::of_layers(files, &script_layers), script_layers),
    };
    let spawns = scripted::spawns(program.as_ref());
    let level = Level::read(&library, &roots, &scripted::wanted(program.as_ref(), &spawns, number), &mut warnings)?;
    let mut unresolved = library.unresolved();
    // These matter only if they show, and are then reported in other words.
    for texture in level.textures.iter().chain(&level.sky) {
        unresolved.remove(&format!("TXMP{}", texture.name));
    }
    let light =
        MeshLight { ambient: 0.55, directions: [vec3(0.408, 0.816, 0.408) * 0.857, Vec3::splat(-0.577) * 0.260] };
    let mut world = World {
        name: level.name.clone(),
        titles: facts::titles(level::chapter_titles(&library), number.zip(script_folder)),
        look: Look { fog: Some(FOG), light },
        scripts: program.map(Arc::new),
        layers: layers::summaries(&layers::in_order(instance_layers.into_iter().chain(script_layers))),
        installed,
        unresolved,
        omissions: warnings.omissions,
        losses: warnings.lost.len(),
        warnings: warnings.messages,
        ..World::default()
    };
    let origins = textures::origins(&library, &level);
    // The files' bytes are the largest thing in memory, and are done with.
    drop((library, roots));

    let mut textures = Textures::decode(&mut world, &level, origins, earlier, progress)?;
    progress.begin("checking quads", 0);
    let has_untextured = level.environment.quad_textures.contains(&quads::NO_TEXTURE);
    let untextured = if has_untextured { textures.of_mesh(&mut world, None) } else { TextureId(0) };
    quads::add(&mut world, &level, untextured);
    textures::report_missing(&mut world, files, data_folder.as_deref());
    progress.proceed()?;

    progress.begin("indexing", 0);
    world.volumes = navigation::volumes(&level.environment, &world);
    world.bounds = Aabb::around(world.quads.iter().filter(|quad| quad.is_scenery()).flat_map(|quad| quad.corners));
    world.main_bounds = quads::without_strays(&world);
    world.scale = Scale { far: SCALE.far.max(4.0 * world.bounds.size().length()), ..SCALE };
    things::add(&mut world, &level, &spawns, &mut textures);
    world.facts = Facts::Oni(facts::of(&world, &level));

    // Indexing needs the memory that the rest of the level holds.
    let Environment { octree, debug_names, .. } = { level }.environment;
    if let Err(error) = &octree {
        world.warnings.push(format!("{error} (the game's culling is not available)"));
        world.losses += 1;
    }
    world.engine = Some(Engine {
        regions: Default::default(),
        octree: octree.map_err(|error| error.to_string()),
        far: SCALE.far,
        cap: CAP,
        most_transparent: MOST_TRANSPARENT,
        extent: Aabb { min: Cube::WORLD.min.as_vec3(), max: Cube::WORLD.max().as_vec3() },
    });
    world.names = debug_names;
    progress.proceed()?;
    let mut world = world.indexed_after(earlier);
    decals::mark(&mut world);
    things::drop_weapons(&mut world);
    Ok(world)
}
