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
mod stored;
mod textures;
mod things;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use glam::{Vec3, vec3};

use self::gather::Gathered;
use self::textures::Textures;
use super::{LoadOptions, Workshop};
use crate::edit::Records;
use crate::files::Files;
use crate::formats::oni::environment::Environment;
use crate::formats::oni::{Level, level};
use crate::layers::{self, Layer, LayerKind, Supply};
use crate::scene::facts::Facts;
use crate::scene::look::{Fog, Look, MeshLight};
use crate::scene::oni::DoorFrameBox;
use crate::scene::{Aabb, LoadReport, OniLevel, QuadId, Scale, TextureId, World};
use crate::script::Program;
use crate::support::progress::Progress;

const SCALE: Scale = Scale { near: 2.0, far: OniLevel::FAR, speed: 80.0, eye_height: 18.0, metres_per_unit: Some(0.1) };
const FOG: Fog = Fog { colour: Vec3::splat(0.25), start: 0.975, end: 1.0, near: SCALE.near, far: SCALE.far };
/// The most quads in a view. Past this, the game reports "Exceeded max visible GQs".
const CAP: usize = 8192;

pub fn load(
    files: &Files,
    gathered: Gathered,
    options: &LoadOptions,
    earlier: Option<&World>,
    progress: &Progress,
) -> Result<(World, Workshop)> {
    let Gathered { library, roots, mut warnings, number, data_folder, instance_layers, script_layers, installed } =
        gathered;
    progress.proceed()?;
    progress.begin("parsing", 0);
    let script_folder = roots.script_folder();
    let (program, script_layers) = match &options.scripts {
        Some(path) => {
            (Some(scripts::given(files, path)?), vec![Layer::single(LayerKind::LooseScripts, path, Supply::Scripts)])
        }
        None => (scripts::of_layers(files, &script_layers), script_layers),
    };
    let spawns = scripted::spawns(program.as_ref());
    let environment = Environment::read(&library, &roots.akev, &mut warnings)?;
    let stored = Records::Oni(stored::records(&library, &roots, &environment, &mut warnings)?);
    let loaded = options.apply_edits(&stored)?;
    let collections = loaded.oni().map_or(&[][..], |records| &records.collections);
    let wanted = scripted::wanted(program.as_ref(), &spawns, number);
    let level = Level::read(&library, &roots, environment, collections, &wanted, &mut warnings)?;
    let mut unresolved = library.unresolved();
    // These missing textures matter only if they show, and then they get a warning of their own.
    for texture in level.textures.iter().chain(&level.sky) {
        unresolved.remove(&format!("TXMP{}", texture.name));
    }
    let light =
        MeshLight { ambient: 0.55, directions: [vec3(0.408, 0.816, 0.408) * 0.857, Vec3::splat(-0.577) * 0.260] };
    let titles = facts::titles(level::chapter_titles(&library), number.zip(script_folder));
    let load = LoadReport {
        layers: layers::summaries(&layers::in_order(instance_layers.into_iter().chain(script_layers))),
        installed,
        unresolved,
        omissions: warnings.omissions,
        losses: warnings.lost.len(),
        warnings: warnings.messages,
        ..LoadReport::default()
    };
    let mut world = World { name: level.name.clone(), look: Look { fog: Some(FOG), light }, load, ..World::default() };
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
    world.load.facts = Facts::Oni(facts::of(&world, &level, program.as_ref()));

    // This drops the rest of the level, whose memory indexing needs.
    let oni = oni_part(level, program, titles);
    if let Err(error) = &oni.octree {
        world.load.warnings.push(format!("{error} (the game's culling is not available)"));
        world.load.losses += 1;
    }
    world.oni = Some(oni);
    progress.proceed()?;
    let mut world = world.indexed_after(earlier);
    decals::mark(&mut world);
    things::drop_weapons(&mut world);
    Ok((world, Workshop { stored, loaded }))
}

fn oni_part(level: Level, scripts: Option<Program>, titles: BTreeMap<String, String>) -> OniLevel {
    let Environment { octree, debug_names, script_ids, door_frames, quads, .. } = level.environment;
    let script_ids = script_ids.iter().filter(|script| (script.quad as usize) < quads.len());
    let door_frames = door_frames.iter();
    let films = level.scenery.films.into_iter();
    OniLevel {
        octree: octree.map_err(|error| error.to_string()),
        regions: Default::default(),
        cap: CAP,
        scripts: scripts.map(Arc::new),
        films: films.map(|film| (film.name, rigs::upright(film.position, film.facing.to_degrees()))).collect(),
        debug_names,
        script_ids: script_ids.map(|script| (QuadId(script.quad), script.id)).collect(),
        door_frames: door_frames
            .map(|own| (QuadId(own.quad), DoorFrameBox { centre: own.centre, size: own.size }))
            .collect(),
        titles,
        has_classes: level.classes.are_at_hand,
    }
}
