//! Takes arbitrary bytes through loading, scripts, culling, picking and mixing. The fuzz targets and the mutation tests
//! share it.
//!
//! It exists only in those builds. Each function says whether the bytes loaded, and must not panic or hang.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use glam::{UVec2, Vec2};

use crate::analysis::describe;
use crate::demo::draft::Draft;
use crate::demo::{GameFiles, LEVEL_FILE};
use crate::edit::{self, History, Records};
use crate::files::Files;
use crate::formats::ati::Document;
use crate::formats::bsl;
use crate::formats::ff7::field::Field;
use crate::formats::ff7::motion::Motion;
use crate::formats::ff7::skeleton::Part;
use crate::formats::oni::digest::Asset;
use crate::formats::oni::objects::Details;
use crate::formats::oni::particle::{ParticleAppearance, ParticleClass, ShelvedClass};
use crate::formats::oni::texels::TexelType;
use crate::frame::{FrameBuilder, Pace, Still, pick};
use crate::import::{Catalog, LevelFile, LoadOptions, Source, actor_world, open_instance_file};
use crate::play::collision::Solids;
use crate::play::cutscene::bare;
use crate::play::cutscene::cue::{SoundChange, SoundCue};
use crate::play::keys::{KeyRecording, Keys, WalkInput};
use crate::play::routing::Router;
use crate::play::walker::{Terrain, Walker};
use crate::play::{Simulation, StartConditions};
use crate::scene::geometry::BOX_FACES;
use crate::scene::{Aabb, Camera, Item, OniLevel, World};
use crate::script::direction::SoundOrder;
use crate::script::{self, Machine, Program, RunOptions, SourceFile};
use crate::sound::{Mixer, SILENCE, SampleClock};
use crate::support::log::Log;
use crate::support::progress::Progress;
use crate::view::path::CameraPath;
use crate::view::query::Query;
use crate::view::{Cull, Display, Doors, Show, Time, View};
use crate::visibility::Effort;
use crate::visibility::rooms::Rooms;

/// The input is four u32 lengths, then level 0's .dat and .raw and the level's.
pub fn oni(bytes: &[u8]) -> bool {
    let Some((lengths, mut rest)) = bytes.split_first_chunk::<16>() else { return false };
    let contents = bytemuck::pod_read_unaligned::<[u32; 4]>(lengths)
        .map(|length| Arc::from(rest.split_off(..rest.len().min(length as usize)).unwrap_or_default()));
    let names = ["level0_Final.dat", "level0_Final.raw", "level1_Final.dat", "level1_Final.raw"].map(PathBuf::from);
    let files = Files::in_memory(names.clone().into_iter().zip(contents));
    for file in [&names[0], &names[2]].into_iter().filter_map(|name| open_instance_file(&files, name).ok()) {
        _ = Asset::ALL.map(|asset| asset.digest(&file));
    }
    load(&LevelFile::OniPacked(names[2].clone()).into(), &files)
}

/// A class of particles, which is placed in a small room as its own child, and is run and drawn.
pub fn particle(bytes: &[u8]) -> bool {
    let Ok(Some(mut class)) = ParticleClass::parse(bytes) else { return false };
    let written = class.to_bytes();
    assert!(ParticleClass::parse(&written).is_ok_and(|again| again.is_some()));
    class.children.fill("own".into());
    class.look.asset = "white".into();
    let mut draft = Draft::new("room");
    let white = image::RgbaImage::from_pixel(4, 4, image::Rgba([255; 4]));
    let texture = draft.add_texture("white", &[white], TexelType::Rgba8888, Default::default());
    let corners = Aabb::default().grown(8.0).corners();
    for face in BOX_FACES {
        draft.add_face("wall", &[3, 2, 1, 0].map(|corner| corners[face[corner]]), texture, Default::default());
    }
    draft.particles.classes.insert("own".into(), ShelvedClass { class, appearance: ParticleAppearance::None });
    let details = Details::Particle { class: "own".into(), tag: "own".into(), flags: 0, decal_size: Vec2::ONE };
    draft.add_object(glam::Vec3::ZERO, 30.0, details);
    let Ok(level) = draft.finish() else { return false };
    load(&LevelFile::OniPacked(LEVEL_FILE.into()).into(), &Files::in_memory(GameFiles::of(&level).named()))
}

/// A zip that holds levels.
pub fn zip(bytes: &[u8]) -> bool {
    let Ok(files) = Files::in_zip(std::io::Cursor::new(bytes.to_vec())) else { return false };
    Catalog::open_in(files.clone(), vec![PathBuf::new()], &[])
        .is_ok_and(|catalog| catalog.levels.iter().take(2).any(|level| load(&level.source, &files)))
}

/// A script. It has loaded if it has no syntax error.
pub fn script(bytes: &[u8]) -> bool {
    let program = Program::parse(vec![SourceFile { name: "main.bsl".into(), text: bsl::decode(bytes) }], Vec::new());
    for save_point in [0, 1] {
        let outcome = Machine::start(&program, RunOptions { save_point, ..RunOptions::default() }).outcome;
        _ = (outcome.hidden(), outcome.created(), outcome.spawned(&[]));
    }
    for function in program.functions.keys().take(4) {
        bare::play(&program, &Default::default(), function).last_tick();
    }
    for place in program.warnings.iter().filter_map(|warning| warning.place) {
        program.line_text(place);
    }
    program.warnings.iter().all(|warning| warning.fault != script::Fault::Syntax)
}

/// A field in any packaging, or an archive of them, which also serves for their models.
pub fn field(bytes: &[u8]) -> bool {
    if let Ok(field) = Field::parse(bytes) {
        let written = field.loader.to_bytes().expect("what was read can be written");
        assert_eq!(crate::formats::ff7::ModelLoader::parse(&written).as_ref(), Ok(&field.loader));
    }
    let files = Files::in_memory(["flevel.lgp", "char.lgp"].map(|name| (name.into(), bytes.into())));
    let levels = Catalog::open_in(files.clone(), vec!["flevel.lgp".into()], &[])
        .map(|catalog| catalog.levels)
        .unwrap_or_default();
    levels.iter().take(4).filter(|level| load(&level.source, &files)).count() > 0
}

/// Any one file of a field model.
pub fn model(bytes: &[u8]) -> bool {
    let files = Files::in_memory([("model".into(), bytes.into())]);
    load(&LevelFile::FieldModel("model".into()).into(), &files)
        | Motion::parse(bytes).is_ok()
        | Part::parse(bytes).is_ok()
}

/// A camera path, or the keys of a walk.
pub fn motion(bytes: &[u8]) -> bool {
    let keys = str::from_utf8(bytes).ok().and_then(|text| text.parse::<KeyRecording>().ok());
    if let Some(keys) = &keys {
        assert_eq!(keys.to_string().parse().as_ref(), Ok(keys));
    }
    let Ok(path) = CameraPath::parse(bytes) else { return keys.is_some() };
    assert!(path.length().is_finite());
    for keyframe in path.keyframes().iter().take(64) {
        path.time_at(keyframe.tick as f32 + 0.5);
    }
    CameraPath::parse(path.to_text().as_bytes()).is_ok()
}

/// The text of a search.
pub fn query(bytes: &[u8]) -> bool {
    let Ok(query) = String::from_utf8_lossy(bytes).parse::<Query>() else { return false };
    assert_eq!(query.to_string().parse().as_ref(), Ok(&query));
    true
}

/// An ATI or ATR file.
pub fn actors(bytes: &[u8]) -> bool {
    let Ok(document) = Document::parse(bytes) else { return false };
    assert_eq!(document.to_bytes().as_deref(), Ok(bytes));
    actor_world("actors".into(), &document).map(exercise).is_ok()
}

/// An edits file, which is applied to the built-in level's records and written again.
pub fn edits(bytes: &[u8]) -> bool {
    static STORED: LazyLock<Option<Records>> = LazyLock::new(|| {
        Some(Source::BUILT_IN.load(&LoadOptions::default(), &Progress::default()).ok()?.workshop?.stored)
    });
    let (Ok(entries), Some(stored)) = (edit::file::parse(bytes), &*STORED) else { return false };
    let history = History::new(stored.clone(), entries);
    assert!(edit::file::parse(edit::file::to_text(&history.entries()).as_bytes()).is_ok());
    history.set_aside().is_empty()
}

fn load(source: &Source, files: &Files) -> bool {
    source
        .load_from(files.clone(), &LoadOptions::default(), None, &Progress::default())
        .map(|level| exercise(level.world))
        .is_ok()
}

fn exercise(world: World) {
    let camera = world.default_camera();
    let world = Arc::new(world);
    let pixels = UVec2::new(64, 36);
    let mut builder = FrameBuilder::new(world.clone(), Effort::THOROUGH);
    let mut still = Still::new(world.clone(), View::default(), pixels);
    for (cull, doors) in [(Cull::Game, None), (Cull::Exact, Some(Doors::Open))] {
        let jello = Some(camera.position + camera.forward() * 40.0);
        still.set_view(View {
            camera,
            display: Display { cull, show: Show::all(), jello, ..Display::default() },
            time: Time { doors, tick: 37, ..Time::default() },
            ..View::default()
        });
        builder.build(still.input(), Pace::Live);
        let hit = pick::hits(&world, builder.frame(), Vec2::splat(0.5)).first().map(|hit| hit.item);
        let volume = world.volumes.iter().next().map(|(id, _)| Item::Volume(id));
        for (id, _) in world.things().take(32) {
            describe::everything(describe::InspectContext::new(&world, &still.simulation), Item::Thing(id));
        }
        for item in [hit, volume].into_iter().flatten() {
            describe::everything(describe::InspectContext::new(&world, &still.simulation), item);
            still.annotations.selection = [item].into();
        }
        builder.build(still.input(), Pace::Live);
    }
    Rooms::build(&world);
    play_sounds(&world, &camera);
    perform(&world);
    if let Some(painting) = &world.backdrop.painting {
        painting.compose(&Default::default());
    }

    let start = world.start.unwrap_or_default();
    let solids = &Solids::new(&world, still.simulation.state());
    let mut walker = Walker::new(start);
    for _ in 0..80 {
        _ = walker.tick(Terrain { world: &world, solids }, WalkInput { yaw: -80.0, keys: Keys::W | Keys::J });
    }
    if let Some(last) = world.volumes.all.last() {
        Router::new(&world, still.simulation.state()).route(start, last.floor_centre());
    }
}

/// Gives every order to the first few of a level's sounds, and mixes them with those that are placed.
fn play_sounds(world: &World, camera: &Camera) {
    let Some(oni) = world.oni() else { return };
    let orders = [
        SoundOrder::Start { volume: 1.0 },
        SoundOrder::Impulse { volume: 1.0 },
        SoundOrder::Volume { to: 0.5, ticks: 3 },
        SoundOrder::Stop,
    ];
    let mut cues = Log::default();
    for (tick, order) in (0..).zip(orders) {
        for name in oni.sounds.ambients.keys().chain(oni.sounds.impulses.keys()).take(4) {
            cues.push(SoundCue { tick, change: SoundChange::Other(name.as_str().into(), order) });
        }
    }
    let mut mixer = Mixer::default();
    mixer.follow(world, &cues);
    let passage = mixer.passage(world, camera, 0..8);
    let mut block = [SILENCE; 64];
    passage.mix(&passage, SampleClock { first: 0, rate: 480.0 }, &mut block);
    assert!(block.as_flattened().iter().all(|sample| sample.abs() <= 1.0));
}

/// Has the player follow a few films and the others their patrols, which unpacks the animations of their gaits.
fn perform(world: &World) {
    let Some(oni) = world.oni() else { return };
    let films = oni.films.keys().take(2).map(|film| format!("playback 0 \"{film}\"\n sleep 20\n"));
    let text =
        format!("func scene {{ ai2_spawnall\n sound_dialog_play c1\n message a\n {} }}", String::from_iter(films));
    let program = Program::parse(vec![SourceFile { name: "scene.bsl".into(), text }], Vec::new());
    let world = &World { oni: Some(OniLevel { scripts: Some(program.into()), ..oni.clone() }), ..world.clone() };
    let mut simulation = Simulation::new(world, StartConditions { play: Some("scene".into()), ..Default::default() });
    simulation.seek(world, 40);
    simulation.play_warnings(world);
    for &id in simulation.state().bodies.keys().take(8) {
        simulation.state().bounds(world, id, 40);
    }
}
