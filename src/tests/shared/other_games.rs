//! Real Final Fantasy VII and Turok files.

use std::fs;

use glam::{UVec2, vec2, vec3};

use super::shared;
use crate::export::ModFormat;
use crate::formats::ati::Document;
use crate::formats::ff7::field::Field;
use crate::formats::ff7::lgp::Archive;
use crate::formats::ff7::{Light, ModelLoader, lzs};
use crate::import::LevelFile;
use crate::scene::Projection;
use crate::tests::editing::actors::saved;
use crate::tests::kit::*;

#[test]
#[ignore = "needs ../shared"]
fn md1stin_matches_its_table() {
    let packed = fs::read(shared("ff7/md1stin")).unwrap();
    let plain = lzs::unpack(&packed, usize::MAX).unwrap();
    assert_eq!([packed.len(), plain.len(), usize::from(plain[42 + 4 + 2])], [208_644, 427_201, 12]);
    let positions: [u32; 9] = bytemuck::pod_read_unaligned(&plain[6..42]);
    assert_eq!(
        [1, 2, 3, 5, 8].map(|number| positions[number] - positions[number - 1] - 4),
        [19_268, 38, 1314, 1174, 740]
    );

    let field = Field::parse(&packed).unwrap();
    let stored = field.cameras[0];
    let model = &field.loader.models[0];
    let gateway = field.exits.gateways[0];
    assert_eq!({ stored.rows }, [[4066, -495, 0], [-53, -430, -4074], [491, 4043, -433]]);
    assert_eq!((stored.translation, stored.focal_length), ([-365, 3279, -27_031], 386));
    assert_eq!(
        (model.lights[0], model.ambient),
        (Light { colour: [147, 144, 145], direction: [-83, -2098, 3533] }, [87, 84, 85])
    );
    assert_eq!((gateway.destination, gateway.arrival, gateway.arrival_triangle), (117, [1049, 400], 90));
    assert_eq!((field.exits.scroll_range, field.walkmesh[0].corners[0]), ([-256, -256, 256, 256], [3784, 27_544, 325]));

    let world = open(&shared("ff7/md1stin"), None, &[]).unwrap();
    assert_eq!(["models", "animations", "triangles", "wall_edges"].map(|key| fact(&world, key)), [10, 49, 39, 41]);
    let camera = world.default_camera();
    assert!(camera.position.abs_diff_eq(vec3(3652.8, 401.0, -26_984.7), 0.1) && (camera.fov - 34.54).abs() < 0.01);
    let on_screen = Projection::perspective(&camera, &world.scale, UVec2::new(320, 240))
        .fraction_of(world.quads[0].corners[0])
        .unwrap();
    assert!(((on_screen - 0.5) * vec2(320.0, 240.0)).abs_diff_eq(vec2(41.96, 10.19), 0.2), "{on_screen}");
}

#[test]
#[ignore = "needs ../shared"]
fn real_files_are_written_back_byte_for_byte() {
    let section = fs::read(shared("ff7/md1stin.section3")).unwrap();
    assert_eq!(ModelLoader::parse(&section).unwrap().to_bytes().unwrap(), section);
    assert_eq!(Field::parse(&fs::read(shared("ff7/md1stin")).unwrap()).unwrap().loader.to_bytes().unwrap(), section);
    for name in ["turok/Test0.ati", "turok/Test0.atr"] {
        let bytes = fs::read(shared(name)).unwrap();
        assert!(Document::parse(&bytes).unwrap().to_bytes().unwrap() == bytes, "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn an_edit_of_a_real_file_changes_only_the_bytes_that_it_names() {
    let out = tempfile::tempdir().unwrap();
    let changed = |old: &[u8], new: &[u8]| {
        assert_eq!(old.len(), new.len());
        Vec::from_iter(old.iter().zip(new).filter(|(old, new)| old != new).map(|(_, &new)| new))
    };
    for name in ["ff7/md1stin", "ff7/ancnt1", "ff7/gaia_1"] {
        let edit = "change = 'model:0'\nset.ambient = [1, 2, 3]";
        let (_, new) = saved(LevelFile::Field(shared(name)), edit, ModFormat::File, out.path()).unwrap();
        let old = fs::read(shared(name)).unwrap();
        assert!(new.len() < old.len() + old.len() / 50, "{name} grew from {} to {}", old.len(), new.len());
        let [old, new] = [old, new].map(|packed| lzs::unpack(&packed, usize::MAX).unwrap());
        assert_eq!(changed(&old, &new), [1, 2, 3], "{name}");
    }
    let actors = shared("turok/Test0.ati");
    let edit = "change = 'actor:7'\nset.ID = 111";
    let (_, new) = saved(LevelFile::Actors(actors.clone()), edit, ModFormat::File, out.path()).unwrap();
    assert_eq!(changed(&fs::read(actors).unwrap(), &new), [111]);
}

#[test]
#[ignore = "needs ../shared"]
fn actor_files_have_their_counts() {
    let counts = |name| ["actors", "blocks", "targets"].map(|key| fact(&open(&shared(name), None, &[]).unwrap(), key));
    assert_eq!(counts("turok/Test0.ati"), [60, 16_036, 767]);
    assert_eq!(counts("turok/Test0.atr"), [1, 3, 0]);
}

#[test]
#[ignore = "needs ../shared"]
fn odd_archives_are_read_and_what_is_no_pc_field_is_refused() {
    for (name, entries) in [("ff7/no-tables.lgp", 2), ("ff7/conflicts.lgp", 6)] {
        let bytes = fs::read(shared(name)).unwrap();
        let archive = Archive::open(Box::new(std::sync::Arc::<[u8]>::from(bytes))).unwrap();
        assert_eq!(archive.entries.iter().filter(|entry| archive.data(entry).is_ok()).count(), entries);
        assert_mentions(&open(&shared(name), None, &[]).err().unwrap(), &[name, "without fields"]);
    }
    assert_mentions(
        &open(&shared("ff7/playstation.dat"), None, &[]).err().unwrap(),
        &["playstation.dat", "PlayStation field"],
    );
}
