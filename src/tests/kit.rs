//! Small made-up levels, which go through the real writer and loader, and a camera to shoot them with.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use glam::{UVec2, Vec3, Vec3Swizzles, vec3};
use image::{Rgba, RgbaImage};

use crate::analysis::describe::InspectContext;
use crate::demo::GameFiles;
use crate::demo::draft::{Draft, DraftFace};
use crate::files::Files;
use crate::formats::oni::Level;
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::objects::{Character, Details};
use crate::formats::oni::texels::TexelType;
use crate::formats::oni::texture::TextureFlags;
use crate::frame::{Frame, FrameBuilder, Pace, Still, pick};
use crate::import::{Catalog, LevelFile, LoadOptions, Source};
use crate::render::{Gpu, RenderTarget, Renderer};
use crate::scene::geometry::BOX_FACES;
use crate::scene::volume::Grid;
use crate::scene::{Aabb, Camera, TextureId, World};
use crate::support::progress::Progress;
use crate::view::options::ViewOptions;
use crate::view::{Display, Lens, Time, View};
use crate::viewport::{FrameStats, Viewport};
use crate::visibility::Effort;

pub const GREY: TextureId = TextureId(0);
pub const NO_FLAGS: QuadFlags = QuadFlags::empty();
pub const ROOM: f32 = 160.0;

pub fn flat(rgba: [u8; 4]) -> RgbaImage {
    RgbaImage::from_pixel(4, 4, Rgba(rgba))
}

pub fn paint(draft: &mut Draft, name: &str, rgba: [u8; 4], flags: TextureFlags) -> TextureId {
    draft.add_texture(name, &[flat(rgba)], TexelType::Rgba8888, flags)
}

pub fn draft() -> Draft {
    let mut draft = Draft::new("depot");
    paint(&mut draft, "GREY", [100, 100, 100, 255], TextureFlags::empty());
    draft
}

/// A square that faces +z.
pub fn panel(draft: &mut Draft, centre: Vec3, half: f32, texture: TextureId, flags: QuadFlags) -> &mut DraftFace {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]| centre + vec3(x, y, 0.0) * half);
    draft.add_face("panel", &corners, texture, flags)
}

/// Six quads that face inwards: -x, +x, floor, ceiling, -z, +z.
pub fn closed_box(draft: &mut Draft, bounds: Aabb, texture: TextureId) {
    for face in BOX_FACES {
        draft.add_face("box", &[3, 2, 1, 0].map(|corner| bounds.corners()[face[corner]]), texture, NO_FLAGS);
    }
}

pub fn room_bounds([x, z]: [i16; 2]) -> Aabb {
    let min = vec3(x.into(), 0.0, z.into()) * ROOM;
    Aabb { min, max: min + vec3(ROOM, 50.0, ROOM) }
}

/// Closed rooms on a lattice, each with a texture and a BNV, and a ghost for each of `doors`.
/// The player starts in the middle of the first, facing +x.
pub fn rooms(places: &[[i16; 2]], doors: &[[usize; 2]]) -> Draft {
    let mut draft = draft();
    for (index, &place) in places.iter().enumerate() {
        let bounds = room_bounds(place);
        let own = paint(&mut draft, &format!("ROOM{index}"), [200, 40 * index as u8, 0, 255], TextureFlags::empty());
        closed_box(&mut draft, bounds, own);
        draft.add_face(
            "trim",
            &[[10.0, 0.0], [20.0, 0.0], [20.0, 9.0]].map(|[x, y]| bounds.min + vec3(x, y, 9.0)),
            GREY,
            NO_FLAGS,
        );
        let is_inside = |flat: glam::Vec2| {
            let is_in_a_doorway = |door: &[usize; 2]| {
                let [a, b] = door.map(|room| room_bounds(places[room]).centre().xz());
                (flat - a.midpoint(b)).abs().max_element() < 16.0
            };
            bounds.contains(vec3(flat.x, 1.0, flat.y)) || doors.iter().any(is_in_a_doorway)
        };
        draft.add_volume(Aabb { max: bounds.max.with_y(30.0), ..bounds }, None, |flat| {
            if is_inside(flat) { Grid::CLEAR } else { Grid::IMPASSABLE }
        });
    }
    for &door in doors {
        let [a, b] = door.map(|room| room_bounds(places[room]).centre().with_y(0.0));
        let middle = a.midpoint(b);
        let across = (b - a).normalize().zyx() * 16.0;
        let up = Vec3::Y * 30.0;
        draft.add_portal(
            door,
            [middle - across, middle + across, middle + across + up, middle - across + up],
            QuadFlags::GHOST,
        );
    }
    let player = Details::Character(Box::new(Character {
        flags: Character::PLAYER,
        name: "player".into(),
        ..Character::default()
    }));
    draft.add_object(room_bounds(places[0]).centre().with_y(0.0), 90.0, player);
    draft
}

/// A small level with something in every table.
pub fn sample() -> Level {
    let mut draft = rooms(&[[0, 0], [1, 0]], &[[0, 1]]);
    let glass = draft.add_texture(
        "Glass",
        &[flat([0, 0, 255, 136]), flat([0, 255, 0, 136])],
        TexelType::Argb4444,
        TextureFlags::empty(),
    );
    draft.breakable.insert("glass".into());
    draft.sky = (0..5)
        .map(|face| {
            draft.encode_texture(
                &format!("sky{face}"),
                &[flat([0, 0, 200, 255])],
                TexelType::Dxt1,
                TextureFlags::empty(),
            )
        })
        .collect();
    for step in 0..24u8 {
        let face = panel(
            &mut draft,
            vec3(100.0 + f32::from(step) * 2.0, 10.0, 40.0),
            0.9,
            if step < 3 { glass } else { GREY },
            NO_FLAGS,
        );
        face.quad.flags.set(QuadFlags::TRANSPARENT, step < 3);
        face.quad.object = Some(0x0500_0007);
        face.script_id = (step == 5).then_some(42);
    }
    panel(&mut draft, vec3(80.0, 16.0, 150.0), 16.0, GREY, QuadFlags::DOOR_FRAME);
    draft.finish().unwrap()
}

pub fn try_load(files: &GameFiles) -> anyhow::Result<World> {
    let source = Source::from(LevelFile::OniPacked(crate::demo::LEVEL_FILE.into()));
    Ok(source.load_from(Files::in_memory(files.named()), &LoadOptions::default(), None, &Progress::default())?.world)
}

pub fn entries(folder: &Path) -> Vec<std::path::PathBuf> {
    Files::disk().entries(folder)
}

/// A frame, with what it was built from.
pub struct TestFrames {
    pub still: Still,
    pub builder: FrameBuilder,
}

impl TestFrames {
    pub fn new(world: &Arc<World>, effort: Effort) -> Self {
        let still = Still::new(world.clone(), View::default(), crate::view::DEFAULT_SIZE);
        Self { still, builder: FrameBuilder::new(world.clone(), effort) }
    }

    pub fn update(&mut self, view: &View, pace: Pace) {
        self.still.set_view(view.clone());
        self.builder.build(self.still.input(), pace);
    }

    pub fn frame(&self) -> &Frame {
        self.builder.frame()
    }

    pub fn state(&self) -> &crate::scene::State {
        self.still.simulation.state()
    }

    pub fn context(&self) -> InspectContext<'_> {
        InspectContext::new(&self.still.world, &self.still.simulation)
    }

    pub fn hits(&self, at: glam::Vec2) -> Vec<pick::Hit> {
        pick::hits(&self.still.world, self.frame(), at)
    }

    pub fn ticks_until_change(&mut self) -> Option<u32> {
        self.builder.ticks_until_change(self.still.input())
    }
}

pub fn settled(world: &Arc<World>, view: &View) -> TestFrames {
    let mut frames = TestFrames::new(world, Effort::THOROUGH);
    frames.update(view, Pace::Settled);
    frames
}

pub fn load(level: &Level) -> Arc<World> {
    Arc::new(try_load(&GameFiles::of(level)).unwrap())
}

pub fn world(draft: Draft) -> Arc<World> {
    load(&draft.finish().unwrap())
}

pub fn built_in() -> Arc<World> {
    static WORLD: OnceLock<Arc<World>> = OnceLock::new();
    WORLD
        .get_or_init(|| Source::BUILT_IN.load(&LoadOptions::default(), &Progress::default()).unwrap().world.into())
        .clone()
}

pub fn write_files(level: &Level, folder: &Path) {
    std::fs::create_dir_all(folder).unwrap();
    for (name, bytes) in GameFiles::of(level).named() {
        std::fs::write(folder.join(name), bytes).unwrap();
    }
}

/// As the command line opens it. The error is the text that a user would see.
pub fn open(path: &Path, level: Option<&str>, data: &[&Path]) -> Result<Arc<World>, String> {
    let options =
        LoadOptions { data: data.iter().map(|folder| folder.to_path_buf()).collect(), ..LoadOptions::default() };
    let loaded = Catalog::open(&[path.into()], &options.data)
        .and_then(|catalog| catalog.levels[catalog.choose(level)?].source.load(&options, &Progress::default()));
    loaded.map(|loaded| Arc::new(loaded.world)).map_err(|error| format!("{error:#}"))
}

#[track_caller]
pub fn assert_mentions(text: &str, words: &[&str]) {
    assert!(words.iter().all(|word| text.contains(word)), "expected {words:?} in: {text}");
}

pub fn fact(world: &World, key: &str) -> serde_json::Value {
    world.load.facts.by_name()[key].clone()
}

pub fn view(world: &World, options: &str) -> View {
    ViewOptions::from_text(options).unwrap().resolve_strictly(world).unwrap()
}

pub fn random_point(random: &mut fastrand::Rng, within: Aabb) -> Vec3 {
    within.min + within.size() * vec3(random.f32(), random.f32(), random.f32())
}

/// Two in three stand inside a volume. The rest are anywhere near the world, and look at some part of it.
pub fn random_camera(random: &mut fastrand::Rng, world: &World) -> Camera {
    let fov = 20.0 + random.f32() * 90.0;
    match random.choice(&world.volumes.all).filter(|_| random.u8(..3) > 0) {
        Some(volume) => Camera {
            position: random_point(random, volume.bounds),
            yaw: random.f32() * 360.0,
            pitch: random.f32() * 100.0 - 50.0,
            roll: 0.0,
            fov,
        },
        None => {
            let margin = random.f32().powi(2) * 600.0;
            let eye = random_point(random, world.bounds.grown(margin));
            Camera { fov, ..Camera::looking_along(eye, random_point(random, world.bounds) - eye) }
        }
    }
}

pub fn renderer() -> Renderer {
    static GPU: OnceLock<Gpu> = OnceLock::new();
    Renderer::new(GPU.get_or_init(|| Gpu::headless().unwrap()).clone())
}

pub struct Studio {
    pub renderer: Renderer,
    pub viewport: Viewport,
    pub target: RenderTarget,
    pub stats: FrameStats,
}

impl Studio {
    pub fn new(world: &Arc<World>, size: impl Into<UVec2>) -> Self {
        let renderer = renderer();
        Self {
            viewport: Viewport::new(&renderer.gpu, world.clone()),
            target: RenderTarget::new(&renderer.gpu, size.into()).unwrap(),
            renderer,
            stats: FrameStats::default(),
        }
    }

    pub fn shoot_view(&mut self, view: &View) -> RgbaImage {
        let still = Still::new(self.viewport.frames.world().clone(), view.clone(), self.target.size);
        self.viewport.build(still.input(), Pace::Settled);
        self.stats = self.viewport.draw(&mut self.renderer, &self.target);
        self.target.read(&self.renderer.gpu).unwrap()
    }

    pub fn shoot(&mut self, options: &str) -> RgbaImage {
        self.shoot_view(&view(self.viewport.frames.world(), options))
    }

    #[track_caller]
    pub fn assert_centre(&mut self, options: &str, expected: [u8; 3]) {
        let picture = self.shoot(options);
        assert_colour(picture[(picture.width() / 2, picture.height() / 2)], expected, 2, options);
    }

    /// Returns the share of `off`'s quads that `exact` drew.
    pub fn assert_exact_matches_off(&mut self, cameras: u64) -> f32 {
        let world = self.viewport.frames.world().clone();
        let mut drawn = [0, 0];
        for seed in 0..cameras {
            let mut random = fastrand::Rng::with_seed(seed);
            let camera = random_camera(&mut random, &world);
            let jello = seed.is_multiple_of(5).then(|| camera.position + camera.forward() * 60.0 - Vec3::Y * 18.0);
            let time = random.u32(..500);
            let doors = seed.is_multiple_of(3).then(|| crate::view::Doors::Frame(random.u32(..60)));
            let best = crate::view::Quality::default().in_window(!seed.is_multiple_of(7));
            let view = View {
                camera,
                display: Display { quality: best, jello, ..Display::default() },
                time: Time { tick: time, doors, ..Time::default() },
                lens: Lens { plan: (seed % 11 == 10).then_some(300.0), ..Lens::default() },
            };
            let effort = [Effort::THOROUGH, Effort::LIGHT, Effort::THOROUGH, Effort::SCANT][seed as usize % 4];
            self.viewport.frames = FrameBuilder::new(world.clone(), effort);
            let exact = self.shoot_view(&view);
            drawn[0] += self.stats.counts.marked;
            let off = self.shoot_view(&View {
                display: Display { cull: crate::view::Cull::Off, ..view.display.clone() },
                ..view.clone()
            });
            drawn[1] += self.stats.counts.marked;
            assert_eq!(differing_pixels(&exact, &off), 0, "seed {seed}: {view}");
        }
        drawn[0] as f32 / drawn[1] as f32
    }
}

pub fn differing_pixels(a: &RgbaImage, b: &RgbaImage) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| a != b).count()
}

#[track_caller]
pub fn assert_colour(found: Rgba<u8>, expected: [u8; 3], tolerance: u8, what: &str) {
    let is_close = (0..3).all(|channel| found[channel].abs_diff(expected[channel]) <= tolerance);
    assert!(is_close && found[3] == 255, "{what}: found {:?}, expected {expected:?}", found.0);
}

pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(2001),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Gives `load` damaged copies of `original`, and returns how many loaded. With the variable FUZZ_CORPUS set, it
/// also leaves the original there as a seed for the fuzz target `name`.
pub fn mutate(name: &str, original: &[u8], rounds: u64, load: fn(&[u8]) -> bool) -> u64 {
    const WILD: [u32; 10] =
        [0, 1, 0xff, 0xffff, 0x7fff_ffff, 0x8000_0000, u32::MAX, 0x7fc0_0000, 0x7f80_0000, 0x7f7f_ffff];
    assert!(load(original));
    if let Some(corpus) = std::env::var_os("FUZZ_CORPUS") {
        let seed = Path::new(&corpus).join(name).join(format!("seed-{}", original.len()));
        crate::support::staged::StagedFile::bytes(&seed, original).unwrap().commit().unwrap();
    }
    let survives = |&seed: &u64| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut bytes = original.to_vec();
        for _ in 0..random.u8(1..6) {
            let [at, from] = [(); 2].map(|()| random.usize(..bytes.len() - 4) & !3);
            match random.u8(..4) {
                0 => bytes[at + random.usize(..4)] ^= 1 << random.u8(..8),
                1 => bytes[at..at + 4].copy_from_slice(&WILD[random.usize(..WILD.len())].to_le_bytes()),
                2 => bytes[at] = random.u8(..8),
                _ => bytes.copy_within(from..from + 4, at),
            }
        }
        if seed.is_multiple_of(8) {
            bytes.truncate(random.usize(..bytes.len()));
        }
        std::panic::catch_unwind(|| load(&bytes)).unwrap_or_else(|_| panic!("{name}: mutation {seed} panicked"))
    };
    (0..rounds).filter(survives).count() as u64
}

/// Level 0's .dat and .raw and the level's, as the `oni` fuzz target takes them.
pub fn packed_for_fuzzing(parts: [&[u8]; 4]) -> Vec<u8> {
    [bytemuck::bytes_of(&parts.map(|part| part.len() as u32)), &parts.concat()].concat()
}

pub fn thing_labelled(world: &World, kind: crate::scene::ThingKind, part: &str) -> crate::scene::ThingId {
    *world.things_with(kind, None).iter().find(|&&id| world[id].label.contains(part)).unwrap()
}

pub fn program(text: &str) -> crate::script::Program {
    let file =
        crate::script::SourceFile { name: "main.bsl".into(), text: crate::formats::bsl::decode(text.as_bytes()) };
    crate::script::Program::parse(vec![file], Vec::new())
}

pub fn run(program: &crate::script::Program, save_point: u32) -> crate::script::ScriptOutcome {
    crate::script::Machine::start(program, crate::script::RunOptions { save_point, ..Default::default() }).outcome
}

/// The level as it loads with one script.
pub fn scripted(level: &Level, text: &str) -> Arc<World> {
    let script = (format!("IGMD/{}/main.bsl", level.name).into(), Arc::from(text.as_bytes()));
    let files = Files::in_memory(GameFiles::of(level).named().into_iter().chain([script]));
    let source = Source::from(LevelFile::OniPacked(crate::demo::LEVEL_FILE.into()));
    source.load_from(files, &LoadOptions::default(), None, &Progress::default()).unwrap().world.into()
}

/// A turn about y, and an offset that leaves room for a few rooms within the game's world.
pub fn random_placement(seed: u64) -> glam::Affine3A {
    let mut random = fastrand::Rng::with_seed(seed);
    let turn = glam::Quat::from_rotation_y(random.f32() * std::f32::consts::TAU);
    glam::Affine3A::from_rotation_translation(turn, random_point(&mut random, Aabb::default().grown(3500.0)))
}

/// Its faces, moved as a whole. Their planes are rounded, as OniSplit stores them.
pub fn placed(mut draft: Draft, placement: glam::Affine3A) -> Draft {
    for DraftFace { quad, .. } in &mut draft.faces {
        quad.corners = quad.corners.map(|corner| placement.transform_point3(corner));
        let exact = crate::scene::Plane::through(quad.corners[0], placement.transform_vector3(quad.plane.normal));
        quad.plane = crate::scene::Plane { normal: (exact.normal * 1e4).round() / 1e4, ..exact };
    }
    draft
}

/// A hall along z, which the locked door with id 1 divides into two BNVs.
pub fn divided_hall(half_length: f32) -> Level {
    use crate::formats::oni::objects::{Details, Door};
    let part = |near: f32, far: f32| Aabb { min: vec3(-20.0, 0.0, near), max: vec3(20.0, 40.0, far) };
    let mut hall = draft();
    closed_box(&mut hall, part(-half_length, half_length), GREY);
    for half in [part(0.0, half_length), part(-half_length, 0.0)] {
        hall.add_volume(half, None, |_| 0);
    }
    let door = hall.add_object(Vec3::ZERO, 0.0, Details::Door(Door { id: 1, flags: Door::LOCKED, ..Door::default() }));
    panel(&mut hall, Vec3::Y * 20.0, 20.0, GREY, QuadFlags::TWO_SIDED).quad.object = Some(3 << 24 | door);
    hall.finish().unwrap()
}
