//! Final Fantasy VII fields, made here.

use std::fs;

use glam::{Vec3, vec3};
use proptest::prelude::*;

use super::kit::*;
use crate::files::Files;
use crate::formats::ff7::field::Field;
use crate::formats::ff7::{Animation, Light, Model, ModelLoader, lgp};
use crate::formats::reader::Append;
use crate::import::{Catalog, LevelFile, LoadOptions, Source};
use crate::scene::{Property, QuadId, World};

pub fn field_world(bytes: Vec<u8>, variant: usize) -> World {
    let files = Files::in_memory([("room".into(), bytes.into())]);
    let options = LoadOptions { variant, ..LoadOptions::default() };
    Source::from(LevelFile::Field("room".into())).load_from(files, &options, None, &Default::default()).unwrap().world
}

pub fn loader(models: usize) -> ModelLoader {
    let model = Model {
        name: b"roomhero.char".to_vec(),
        skeleton: *b"AAAA.HRC",
        scale_text: *b"1024",
        lights: [Light { colour: [200, 0, 0], direction: [0, -4096, 0] }, Light::default(), Light::default()],
        ambient: [20; 3],
        animations: [b"ACFE.aki", b"WAVE.yos"].map(|name| Animation { name: name.into(), unknown: 1 }).into(),
        unknown: 1,
    };
    ModelLoader { field_scale: 512, models: vec![model; models], ..ModelLoader::default() }
}

/// Two triangles, two models of which one is placed, a camera, a gateway to field 1 and a trigger.
/// Its length words are all wrong, and its last section ends early.
pub fn plain_field() -> Vec<u8> {
    field_with(|_| {})
}

/// `change` gets the nine sections.
pub fn field_with(change: impl FnOnce(&mut [Vec<u8>])) -> Vec<u8> {
    let mut sections = vec![Vec::new(); 9];
    sections[0].put_at(2, 2u8);
    sections[0].put_at(32, *b"hero\0\0\0\0friend\0\0");
    sections[0].put(176u16);
    sections[0].put_at(112, 191u16);
    sections[0].put_at(176, [0xa1u8, 0, 0xa6, 0, 0, 100, 0, 200, 0, 0, 0, 0xb3, 0, 64, 0, 0xa1, 0, 0]);
    sections[1].put([4096i16, 0, 0, 0, 0, -4096, 0, 4096, 0, 0]);
    sections[1].put([-200i32, 100, 900]);
    sections[1].put([0u16, 0, 300]);
    sections[2] = loader(2).to_bytes().unwrap();
    sections[4].put(2u32);
    sections[4].put([
        [0i16, 0, 10, 0],
        [0, 400, 10, 0],
        [400, 400, 10, 0],
        [0, 0, 10, 0],
        [400, 400, 10, 0],
        [400, 0, 10, 0],
    ]);
    sections[4].put([0xffffu16, 0xffff, 1, 0, 0xffff, 0xffff]);
    sections[7].resize(56, 0);
    for slot in 0..12 {
        sections[7].put([0i16, 400, 10, 100, 400, 10, 5, 6, 7, if slot == 0 { 1 } else { 0x7fff }, 0, 0]);
    }
    for slot in 0..12 {
        sections[7].put([400i16, 0, 10, 400, 100, 10, if slot == 0 { 3 } else { 0xff }, 0]);
    }

    change(&mut sections);
    let mut bytes = vec![0, 0, 9, 0, 0, 0];
    sections.iter().fold(42, |position, section| {
        bytes.put(position);
        position + 4 + section.len() as u32
    });
    for section in &sections {
        bytes.extend([&[0xee; 4], &section[..]].concat());
    }
    bytes
}

/// As literals only, which is valid LZS.
pub fn packed(plain: &[u8]) -> Vec<u8> {
    let stream: Vec<u8> = plain.chunks(8).flat_map(|group| [&[0xff], group].concat()).collect();
    [&(stream.len() as u32).to_le_bytes()[..], &stream].concat()
}

pub fn archive() -> Vec<u8> {
    let mut map_list = 2u16.to_le_bytes().to_vec();
    for name in &["dummy", "YARD"] {
        map_list.put_text(name, 32);
    }
    let entries = [
        ("room", packed(&plain_field())),
        ("ROOM", plain_field()),
        ("yard", packed(&plain_field())),
        ("MapList", map_list),
        ("eye.tex", plain_field()),
        ("readme", b"not a field".to_vec()),
    ];
    archive_of(&entries)
}

/// Without lookup table, conflict table or terminator.
pub fn archive_of(entries: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut table = lgp::SIGNATURE.to_vec();
    let mut files = Vec::new();
    table.put(entries.len() as u32);
    for (name, data) in entries {
        table.put_text(name, 20);
        table.put((16 + 27 * entries.len() + files.len()) as u32);
        table.put([14u8, 0, 0]);
        files.put_text(name, 20);
        files.put(data.len() as u32);
        files.extend(data);
    }
    [table, files].concat()
}

#[test]
fn a_field_opens_in_every_packaging() {
    let folder = tempfile::tempdir().unwrap();
    let section = loader(9).to_bytes().unwrap();
    let with_length = [&(section.len() as u32).to_le_bytes()[..], &section].concat();
    for (bytes, expected) in [
        (plain_field(), [2, 2, 1, 1]),
        (packed(&plain_field()), [2, 2, 1, 1]),
        (section, [0, 9, 0, 0]),
        (with_length, [0, 9, 0, 0]),
    ] {
        fs::write(folder.path().join("anything"), bytes).unwrap();
        let world = open(&folder.path().join("anything"), None, &[]).unwrap();
        assert_eq!(["triangles", "models", "cameras", "gateways"].map(|key| fact(&world, key)), expected);
    }
}

#[test]
fn an_archive_lists_its_fields_and_names_its_gateways() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("flevel.lgp");
    fs::write(&path, archive()).unwrap();
    let catalog = Catalog::open(&[folder.path().into()], &[]).unwrap();
    assert_eq!(catalog.levels.iter().map(|level| &level.name).collect::<Vec<_>>(), ["room", "ROOM", "yard"]);
    assert_eq!(["ROOM", "Room", "YARD"].map(|name| catalog.find(name)), [1, 0, 2].map(Some));
    let world = open(&path, Some("room"), &[]).unwrap();
    assert_eq!((world.things[0].label.as_str(), world.things[0].leads_to()), ("to YARD", Some("YARD")));
}

#[test]
fn models_stand_where_their_scripts_say_under_their_own_lights() {
    let [derived, early] = [0, 1].map(|axes| field_world(plain_field(), axes));
    let [hero, friend] = [2, 3].map(|index| &derived.things[index]);
    assert_eq!([&hero.label, &friend.label], ["0 hero", "1 friend (unplaced)"]);
    assert_eq!([hero.bounds.min.y, hero.bounds.size().y.round()], [10.0, 180.0]);
    assert!(
        hero.bounds.contains(vec3(100.0, 50.0, -200.0)) && hero.bounds.centre().x > 102.0,
        "its nose points along +x"
    );
    assert!(friend.bounds.max.z < -400.0, "beside the mesh, away from the camera");

    let towards_light = |world: &crate::scene::World| {
        world.things[2]
            .detail_lines()
            .iter()
            .map(|line| (line.ends[0] - line.ends[1]).normalize().round())
            .collect::<Vec<_>>()
    };
    assert_eq!([towards_light(&derived), towards_light(&early)], [[Vec3::Y], [Vec3::NEG_Z]]);
    let shades = || derived.quads.iter().filter(|quad| quad.object == Some(0)).flat_map(|quad| quad.shades);
    assert!(shades().any(|shade| shade == [20; 3]) && shades().any(|[r, g, _]| r > 200 && g == 20));
}

#[test]
fn the_first_camera_sees_the_walkmesh() {
    let world = std::sync::Arc::new(field_world(plain_field(), 0));
    let camera = world.default_camera();
    assert!(
        camera.position == vec3(200.0, 100.0, 900.0) && camera.forward().z < -0.999 && (camera.fov - 43.6).abs() < 0.1
    );
    let frames = settled(&world, &view(&world, "--fov 60"));
    let rows = crate::analysis::describe::everything(frames.context(), crate::scene::Item::Quad(QuadId(0)));
    assert_mentions(&Property::outline(&rows).join("\n"), &["Edge 1-2: wall\nEdge 2-3: wall\nEdge 3-1: triangle 1"]);
    Studio::new(&world, [65, 65]).assert_centre("--camera 300,60,-100,0,-89", [82, 114, 142]);
}

#[test]
fn a_neighbour_that_is_out_of_range_is_a_wall_and_a_warning() {
    let world = field_world(field_with(|sections| sections[4][56..58].copy_from_slice(&(-5i16).to_le_bytes())), 0);
    assert_eq!(fact(&world, "wall_edges"), 5);
    assert_mentions(&world.load.warnings.join("\n"), &["-5 of triangle 0", "walls"]);
}

#[test]
fn a_playstation_field_is_refused_by_name() {
    let addresses = [0x8011_4fe4u32; 8].map(u32::to_le_bytes).concat();
    assert_mentions(&Field::parse(&packed(&addresses)).unwrap_err().to_string(), &["PlayStation"]);
}

#[test]
fn mutated_fields_load_without_a_panic() {
    for original in [plain_field(), packed(&plain_field()), archive(), loader(3).to_bytes().unwrap()] {
        assert!(mutate("field", &original, 400, crate::fuzzing::field) > 40);
    }
}

fn any_model() -> impl Strategy<Value = Model> {
    let animations =
        prop::collection::vec(any::<(Vec<u8>, u16)>().prop_map(|(name, unknown)| Animation { name, unknown }), 0..4);
    let lights =
        prop::array::uniform3(any::<([u8; 3], [i16; 3])>().prop_map(|(colour, direction)| Light { colour, direction }));
    (any::<(Vec<u8>, u16, [u8; 8], [u8; 4], [u8; 3])>(), lights, animations).prop_map(
        |((name, unknown, skeleton, scale_text, ambient), lights, animations)| Model {
            name,
            unknown,
            skeleton,
            scale_text,
            lights,
            ambient,
            animations,
        },
    )
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_model_loader_survives_writing(
        unknown: u16,
        field_scale: u16,
        trailing: Vec<u8>,
        models in prop::collection::vec(any_model(), 0..5),
    ) {
        let loader = ModelLoader { unknown, field_scale, models, trailing };
        prop_assert_eq!(ModelLoader::parse(&loader.to_bytes()?)?, loader);
    }
}
