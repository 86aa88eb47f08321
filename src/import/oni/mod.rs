//! The adapter for Oni: finds a level's files, reads them, and builds a world with the engine's rules.

pub mod gather;
pub mod levels;
pub mod scripts;

mod decals;
mod facts;
mod inventory;
mod links;
mod loose_files;
mod models;
mod navigation;
mod particles;
mod quads;
mod records;
mod repertoire;
mod revise;
mod rigs;
mod scenery;
mod scripted;
mod sounds;
mod stock;
mod stored;
mod styles;
mod textures;
mod things;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{Vec3, vec3};
use rustc_hash::FxHashMap;

use self::gather::Gathered;
use self::inventory::Inventory;
pub use self::loose_files::LooseFiles;
use self::models::ModelBuilder;
use self::quads::QuadReader;
pub use self::stock::Stock;
use self::styles::QuadStyles;
use self::textures::Textures;
use super::{LoadOptions, Purpose, Workshop, workshop};
use crate::edit::{OniRecords, Records};
use crate::files::Files;
use crate::formats::oni::Level;
use crate::formats::oni::environment::Environment;
use crate::formats::oni::level::{self, Wanted};
use crate::formats::oni::texture::TextureContent;
use crate::layers::{self, Layer, LayerKind, Supply};
use crate::scene::facts::Facts;
use crate::scene::look::{Fog, Look, MeshLight};
use crate::scene::oni::{DoorFrameBox, FromRecords, ScriptAssets};
use crate::scene::{LoadReport, OniLevel, QuadId, Scale, TextureId, World};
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
    let (script_files, script_layers) = match &options.scripts {
        Some(path) => {
            (scripts::given(files, path)?, vec![Layer::single(LayerKind::LooseScripts, path, Supply::Scripts)])
        }
        None => (scripts::of_layers(files, &script_layers), script_layers),
    };
    let environment = Environment::read(&library, &roots.akev, &mut warnings)?;
    let stored = stored::records(&library, &roots, &environment, &mut warnings)?;
    let mut inventory = Inventory::of_files(&library, &stored);
    let stored = Records::Oni(stored);
    let loaded = options.apply_edits(&stored)?;
    let records = loaded.oni().context("the edits have left no level of Oni")?;
    let program = script_files.program(&records.scripts, None);
    let script_assets = scripted::assets(program.as_deref());
    let spares = options.purpose == Purpose::Edit;
    let wanted = Wanted { level_number: number, spares, ..wanted_by(records, &script_assets) };
    let level = Level::read(&library, &roots, environment, &records.collections, &wanted, &mut warnings)?;
    inventory.note_classes(&level.classes);
    inventory.note_particles(&level.particles);
    inventory.has_spares = spares;
    let mut unresolved = &library.unresolved() - &level.classes.spares.unresolved;
    // These missing textures matter only if they show, and then they get a warning of their own.
    for texture in level.textures.iter().chain(&level.sky) {
        unresolved.remove(&format!("TXMP{}", texture.name));
    }
    let repertoire = repertoire::read(&library, &level, number, &script_assets.body_animations);
    let sounds = sounds::read(&library, &level, &script_assets.sounds, &mut warnings);
    let [subtitles, messages] = ["subtitles", "messages"].map(|name| repertoire::texts(&library, name, &mut warnings));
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
    let loose_files = LooseFiles::new(files, script_files, &level);
    // The files' bytes are the largest thing in memory, and are done with.
    drop((library, roots));

    let decoded = if spares { vec![true; level.textures.len()] } else { textures::in_use(records) };
    let mut textures = Textures::decode(&mut world, &level, &decoded, origins, earlier, progress)?;
    let models = &mut ModelBuilder::new(&mut world, &mut textures);
    let particles = particles::library(models, &level.particles);
    let mut stock = Stock { inventory, ..Stock::of_models(models, &level) };
    progress.begin("checking quads", 0);
    let has_untextured = level.environment.quad_textures.contains(&styles::NO_TEXTURE);
    let untextured = if has_untextured { textures.of_mesh(&mut world, None) } else { TextureId(0) };
    stock.styles = QuadStyles::new(&world, &level, quad_textures(&stock, &level, records, &decoded), untextured);
    let mut made = FromRecords {
        changed_quads: records.quad_changes.keys().copied().collect(),
        opened_frames: styles::opened_frames(records, &door_frames(&level.environment)).into(),
        script_assets: script_assets.into(),
        ..FromRecords::default()
    };
    let environment = &level.environment;
    QuadReader { environment, records, styles: &stock.styles, opened_frames: &made.opened_frames }.add_to(&mut world);
    stock.baked = quads::by_object(&world);
    quads::shade_doors(&mut world, &level.objects, &stock.baked);
    textures::look_for_missing(&mut world, files, data_folder.as_deref());
    stock.earlier_warnings = world.load.warnings.len();
    progress.proceed()?;

    progress.begin("indexing", 0);
    world.volumes = navigation::volumes(environment, &world).into();
    world.load.facts = Facts::Oni(facts::of(&world, &level));
    // This drops the rest of the level, whose memory indexing needs.
    let oni = OniLevel {
        repertoire: repertoire.into(),
        sounds: sounds.into(),
        particles: particles.into(),
        subtitles: subtitles.into(),
        messages: messages.into(),
        portraits: stock.textures.clone().into(),
        ..oni_part(level, program, titles)
    };
    if let Err(error) = &*oni.octree {
        world.load.warnings.push(format!("{error} (the game's culling is not available)"));
        world.load.losses += 1;
    }
    world.oni = Some(oni);
    progress.proceed()?;
    revise::follow_quads(&mut world, &mut made, earlier);
    stock.furnish(&mut world, made, records, &[]);
    world.index_things(None);
    stock.inventory.note_loaded(&world, records);
    Ok((world, Workshop { stored, loaded, stock: workshop::Stock::Oni(stock.into(), loose_files) }))
}

/// What the scripts name, and the textures that edits have given to quads from outside the quads' table.
fn wanted_by(records: &OniRecords, scripts: &ScriptAssets) -> Wanted {
    let mut wanted = scripted::wanted(scripts);
    let given = records.quad_changes.values().flat_map(|change| &change.texture);
    wanted.textures.extend(given.filter(|name| !records.quads.texture_table.contains(name)).cloned());
    wanted
}

/// The textures that a quad can be given without another load. Of two with one name, the first in the table counts.
fn quad_textures(stock: &Stock, level: &Level, records: &OniRecords, decoded: &[bool]) -> FxHashMap<String, TextureId> {
    let is_ready = |&(index, _): &(usize, &String)| {
        decoded[index] || !matches!(level.textures[index].content, TextureContent::Frames(_))
    };
    let table = records.quads.texture_table.iter().enumerate().rev().filter(is_ready);
    stock
        .textures
        .clone()
        .into_iter()
        .chain(table.map(|(index, name)| (name.clone(), TextureId(index as u32))))
        .collect()
}

fn door_frames(environment: &Environment) -> HashMap<QuadId, DoorFrameBox> {
    let frames = environment.door_frames.iter();
    frames.map(|own| (QuadId(own.quad), DoorFrameBox { centre: own.centre, size: own.size })).collect()
}

fn oni_part(level: Level, scripts: Option<Arc<Program>>, titles: BTreeMap<String, String>) -> OniLevel {
    let door_frames = door_frames(&level.environment).into();
    let Environment { octree, debug_names, script_ids, quads, .. } = level.environment;
    let script_ids = script_ids.iter().filter(|script| (script.quad as usize) < quads.len());
    let films = level.scenery.films.into_iter();
    OniLevel {
        octree: octree.map_err(|error| error.to_string()).into(),
        regions: Default::default(),
        cap: CAP,
        scripts,
        films: films.map(|film| (film.name.clone(), film.into())).collect(),
        repertoire: Default::default(),
        sounds: Default::default(),
        particles: Default::default(),
        subtitles: Default::default(),
        messages: Default::default(),
        portraits: Default::default(),
        debug_names: debug_names.into(),
        script_ids: script_ids.map(|script| (QuadId(script.quad), script.id)).collect(),
        door_frames,
        titles: titles.into(),
        has_classes: level.classes.are_at_hand,
        from_records: FromRecords::default(),
    }
}
