//! What stands and moves in a level: through the files, on screen, in the tools, and damaged.

use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3, vec3};
use proptest::prelude::*;

use super::analysis::kinds;
use super::damage::patch;
use super::kit::*;
use super::oni_files::read_back;
use crate::analysis::check::ProblemKind as Fault;
use crate::analysis::thing_diff::ThingDiff;
use crate::demo::GameFiles;
use crate::formats::oni::Level;
use crate::formats::oni::events::{Device, EventRecord};
use crate::formats::oni::objects::{Character, Details, Object};
use crate::formats::oni::patrol::PatrolStep;
use crate::formats::oni::texture::{OniTexture, TextureContent};
use crate::scene::{Item, ThingKind};

pub fn court() -> &'static Level {
    static LEVEL: OnceLock<Level> = OnceLock::new();
    LEVEL.get_or_init(|| crate::demo::build().unwrap())
}

/// The built-in level with nothing but its furniture and its doors.
pub fn empty_court() -> Level {
    let mut empty = court().clone();
    empty.objects.retain(|object| matches!(object.details, Details::Furniture { .. } | Details::Door(_)));
    empty.scenery.movers.retain(|mover| mover.door != 0);
    empty.scenery.particles.clear();
    empty
}

/// The built-in level's things in the small sample level, with textures of one texel.
pub fn furnished() -> Level {
    let (mut level, court) = (sample(), court());
    level.images.resize(court.images.len(), level.images[0].clone());
    Level {
        // The glows are enough, and the other effects take long to run.
        objects: court.objects.iter().filter(|own| !matches!(own.details, Details::Particle { .. })).cloned().collect(),
        classes: court.classes.clone(),
        scenery: court.scenery.clone(),
        particles: court.particles.clone(),
        played: court.played.clone(),
        ..level
    }
}

fn character(position: Vec3, character: Character) -> Object {
    Object {
        id: 900,
        flags: 0,
        position,
        rotation: Vec3::ZERO,
        details: Details::Character(Box::new(Character { name: "new".into(), ..character })),
    }
}

fn keeper() -> Character {
    Character { class: "keeper".into(), ..Character::default() }
}

#[test]
fn things_are_read_as_they_were_written() {
    let written = court();
    let read = read_back(&GameFiles::of(court()));
    assert!(written.objects.len() > 20 && written.objects.iter().all(|object| read.objects.contains(object)));
    let [before, after] = [written, &read].map(|level| level.classes.characters["keeper"].clone().unwrap());
    assert!(before.limbs.len() > 10 && before.limbs.len() == after.limbs.len());
    for (before, after) in before.limbs.iter().zip(&after.limbs) {
        let [a, b] = [before, after].map(|limb| limb.mesh.as_ref().unwrap());
        assert!(before.bone == after.bone && a.points == b.points && a.triangles == b.triangles);
    }
}

#[test]
fn an_open_door_hides_nothing_in_any_mode() {
    let world = built_in();
    for cull in ["exact", "game", "off"] {
        let distance = |doors: &str| {
            let frames = settled(&world, &view(&world, &format!("--camera -100,18,3,90,0 --cull {cull} {doors}")));
            frames.hits(Vec2::splat(0.5))[0].distance
        };
        assert!(distance("") < 36.0 && distance("--doors open") > 100.0, "{cull}");
    }
}

#[test]
fn a_mover_is_picked_where_time_has_put_it_and_is_posed_only_in_view() {
    let world = built_in();
    let lift = Item::Thing(thing_labelled(&world, ThingKind::Mover, "lift"));
    let at = |options: &str| settled(&world, &view(&world, options));
    let is_lift =
        |time: u32| at(&format!("--camera 66,57,72,0,0 --time {time}")).hits(Vec2::splat(0.5))[0].item == lift;
    assert_eq!([0, 400].map(is_lift), [false, true]);
    let mut court = at("--cull exact");
    let mut corner = at("--camera -230,18,50,90,0");
    // Particles are only looked ahead for once the camera rests.
    corner.update(&corner.still.view.clone(), crate::frame::Pace::Live);
    assert!(court.frame().counts().posed > 4 && court.ticks_until_change() == Some(1));
    assert!(corner.frame().counts().meshes == 0 && corner.ticks_until_change().is_none_or(|ticks| ticks > 600));
}

#[test]
fn what_is_hidden_loses_its_label_and_hides_no_other() {
    let mut draft = draft();
    let wall = paint(&mut draft, "WALL", [9, 9, 9, 255], Default::default());
    panel(&mut draft, Vec3::ZERO, 200.0, wall, NO_FLAGS);
    draft.add_object(vec3(0.0, -4.0, -30.0), 0.0, Details::Flag { bgra: [255; 4], id: 7, note: String::new() });
    let world = world(draft);
    let has_label = |options: &str| {
        !settled(&world, &view(&world, &format!("--show objects --camera {options}"))).frame().overlay.text.is_empty()
    };
    let cases = ["0,0,60,0,0", "0,0,60,0,0 --hide texture:WALL", "0,0,-90,180,0", "0,0,-90,180,0 --hide kind:flag"];
    assert_eq!(cases.map(has_label), [false, true, true, false]);
}

#[test]
fn hiding_and_ghosting_act_on_meshes() {
    let world = built_in();
    let mut studio = Studio::new(&world, [160, 90]);
    let at_the_guest = "--camera 42,12,40,0,0 --fov 20";
    let [absent, ghost, present, hidden] = ["", "--show absent", "--save-point 2", "--save-point 2 --hide name:guest"]
        .map(|options| studio.shoot(&format!("{at_the_guest} {options}"))[(80, 50)]);
    assert!(absent == hidden && ghost != absent && present != ghost && present != absent);
}

#[test]
fn check_finds_each_fault_of_a_thing() {
    let floor = vec3(30.0, 0.0, 60.0);
    let patrol = Details::Patrol { name: "p".into(), id: 9, steps: vec![PatrolStep::go_to(1), PatrolStep::go_to(77)] };
    let mut console =
        court().objects.iter().find(|object| matches!(object.details, Details::Console(_))).unwrap().clone();
    if let Details::Console(console) = &mut console.details {
        console.events.push(EventRecord::Switch { device: Device::Turret, on: true, id: 99 });
    }
    let cases = [
        (character(floor, Character { class: "nobody".into(), ..keeper() }), Fault::MissingClass),
        (character(floor, Character { job: Character::PATROL_JOB, patrol: 9, ..keeper() }), Fault::MissingPatrol),
        (character(vec3(900.0, 0.0, 0.0), keeper()), Fault::OutsideBnv),
        (character(vec3(-46.0, 0.0, 208.0), keeper()), Fault::InsideWall),
        (Object { details: patrol, ..character(floor, keeper()) }, Fault::MissingFlag),
        (Object { id: 900, ..console }, Fault::MissingTarget),
    ];
    for (object, expected) in cases {
        let mut level = court().clone();
        level.objects.push(object);
        assert_eq!(kinds(&load(&level)), [expected, Fault::NoScripts]);
    }
}

#[test]
fn a_diff_tells_added_removed_moved_and_changed_apart() {
    let (old, mut new) = (furnished(), furnished());
    let index_of = |level: &Level, name: &str| {
        level
            .objects
            .iter()
            .position(|object| matches!(&object.details, Details::Character(own) if own.name == name))
            .unwrap()
    };
    let [moved, changed, removed] = ["keeper", "porter", "guest"].map(|name| index_of(&new, name));
    new.objects[moved].position.x += 5.0;
    if let Details::Character(character) = &mut new.objects[changed].details {
        character.team = 2;
    }
    new.objects[removed] = character(Vec3::ONE, keeper());
    new.objects.reverse();
    let diff = ThingDiff::between(&load(&old), &load(&new));
    assert_eq!([diff.added.len(), diff.removed.len(), diff.moved.len(), diff.changed.len()], [1; 4]);
}

#[test]
fn damage_costs_a_thing_and_a_warning_but_not_the_level() {
    let cases: [(&[u8; 4], usize, u32); 7] = [
        (b"M3GM", 0x04, 1),
        (b"OBAN", 0x74, u32::MAX),
        (b"OBAN", 0x78, f32::NAN.to_bits()),
        (b"TRCM", 0x04, 0xffff),
        (b"TRIA", 0x1c, 0x0101_0101),
        (b"TRAM", 0x2c, 0x7fff_0000),
        (b"OBOA", 0x18, 0x00ff_ff01),
    ];
    let clean = GameFiles::of(&furnished());
    let whole = try_load(&clean).unwrap();
    for (tag, offset, value) in cases {
        let mut files = clean.clone();
        patch(&mut files.level.dat, tag, offset, value);
        let world = try_load(&files).unwrap();
        assert!(
            world.load.warnings.len() > whole.load.warnings.len() && world.meshes.len() > whole.meshes.len() / 2,
            "{} {offset:#x}",
            tag.escape_ascii()
        );
    }
}

#[test]
fn classes_that_no_object_uses_are_not_read() {
    let mut level = furnished();
    level.objects.retain(|object| !matches!(object.details, Details::Character(_)));
    let read = read_back(&GameFiles::of(&level));
    assert!(
        read.classes.characters.is_empty()
            && !read.classes.doors.is_empty()
            && !read.mesh_texture_names.contains("MOSS")
    );
}

#[test]
fn a_reflection_map_shines_on_a_mesh() {
    let shot = |is_reflective: bool| {
        let mut draft = draft();
        let dull = draft.encode_texture(
            "dull",
            &[flat([60, 0, 0, 255])],
            crate::formats::oni::texels::TexelType::Rgba8888,
            Default::default(),
        );
        let TextureContent::Frames(map) = draft
            .encode_texture(
                "map",
                &[flat([0, 200, 0, 255])],
                crate::formats::oni::texels::TexelType::Rgb888,
                Default::default(),
            )
            .content
        else {
            unreachable!()
        };
        let shiny = OniTexture {
            flags: dull.flags | crate::formats::oni::texture::TextureFlags::REFLECTIVE,
            reflection: Some(map[0]),
            ..dull.clone()
        };
        let mut mover = court().scenery.movers.iter().find(|mover| mover.name == "door_leaf").unwrap().clone();
        let mesh = crate::formats::oni::mesh::OniMesh {
            texture: Some(Arc::new(if is_reflective { shiny } else { dull })),
            ..(*mover.meshes[0]).clone()
        };
        mover.door = 0;
        mover.origin = glam::Affine3A::IDENTITY;
        mover.meshes = vec![Arc::new(mesh)];
        draft.scenery.movers.push(mover);
        panel(&mut draft, Vec3::Z * -50.0, 5.0, GREY, NO_FLAGS);
        Studio::new(&world(draft), [9, 9]).shoot("--camera 9,18,30,0,0")[(4, 4)]
    };
    assert!(shot(false)[1] == 0 && shot(false)[0] > 20 && shot(true)[1] > 100);
}

#[test]
fn mutated_things_load_pose_and_pick_without_a_panic() {
    let files = GameFiles::of(&furnished());
    let packed = packed_for_fuzzing([&files.level0.dat, &files.level0.raw, &files.level.dat, &files.level.raw]);
    assert!(mutate("oni", &packed, 500, crate::fuzzing::oni) > 300);
}

/// The built-in level with its particles, and with a crowd in which everybody walks its patrol.
fn lively(crowded: &Level) -> Level {
    let mut level = court().clone();
    let patrol = level.objects.iter().find_map(|object| match &object.details {
        Details::Character(character) if character.job == Character::PATROL_JOB => Some(character.patrol),
        _ => None,
    });
    for mut object in crowded.objects.iter().filter(|object| object.id >= 1000).cloned() {
        if let Details::Character(character) = &mut object.details {
            character.job = Character::PATROL_JOB;
            character.patrol = patrol.unwrap();
        }
        level.objects.push(object);
    }
    level
}

/// scripts/benchmark sets CROWD_FOLDER, and gets the built-in level with and without the crowd.
#[test]
fn a_crowd_shares_its_meshes_and_draw_calls() {
    let empty = empty_court();
    let mut crowded = empty.clone();
    let mut random = fastrand::Rng::with_seed(1);
    let rooms = built_in();
    let is_loose = |object: &&Object| {
        matches!(
            object.details,
            Details::Weapon { .. } | Details::PowerUp { .. } | Details::Turret(_) | Details::Console(_)
        )
    };
    let others = court().objects.iter().filter(is_loose).map(|object| object.details.clone()).cycle().take(200);
    let people = std::iter::repeat_n(character(Vec3::ZERO, keeper()).details, 100);
    let floors = rooms
        .volumes
        .all
        .iter()
        .filter(|volume| volume.slope.is_none() && volume.bounds.size().min_element() > 20.0)
        .cycle();
    for ((details, floor), id) in people.chain(others).zip(floors).zip(1000..) {
        let position = random_point(&mut random, floor.bounds).with_y(floor.bounds.min.y);
        crowded.objects.push(Object { id, flags: 0, position, rotation: Vec3::Y * random.f32() * 360.0, details });
    }
    if let Some(folder) = std::env::var_os("CROWD_FOLDER").map(std::path::PathBuf::from) {
        write_files(&empty, &folder.join("empty"));
        write_files(&crowded, &folder.join("crowded"));
        write_files(&lively(&crowded), &folder.join("lively"));
    }
    let mut studio = Studio::new(&load(&crowded), [64, 36]);
    studio.shoot("--camera 0,18,-145,0,0");
    let stats = studio.stats;
    let meshes = studio.viewport.frames.world().meshes.len();
    assert!(meshes < 30 && (10..100).contains(&stats.counts.posed) && stats.draw_calls < 60, "{meshes} {stats:?}");
}

proptest! {
    #![proptest_config(seeded(24))]

    /// Culling relies on it.
    #[test]
    fn every_pose_lies_within_its_things_reach(tick in 0..100_000u32) {
        let world = built_in();
        let state = crate::scene::State::stored(&world);
        let boxes: Vec<_> = world.things().filter_map(|(id, thing)| Some((thing.reach?.grown(0.01), state.mesh_bounds(&world, id, tick)?))).collect();
        prop_assert!(boxes.len() > 20 && boxes.iter().all(|(reach, posed)| reach.contains(posed.min) && reach.contains(posed.max)));
    }
}
