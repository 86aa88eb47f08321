//! Writing and reading instance files, and finding them wherever users keep them.

use std::fs;

use glam::Vec3;
use proptest::prelude::*;

use super::kit::*;
use crate::demo::GameFiles;
use crate::files::Files;
use crate::formats::oni::environment::Environment;
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::objects::{Details, TriggerVolume};
use crate::formats::oni::placed::Collection;
use crate::formats::oni::texels::TexelType;
use crate::formats::oni::texture::{TextureContent, TextureFlags};
use crate::formats::oni::{Level, write};
use crate::import::{Catalog, gather_level};
use crate::scene::texture::TextureState;
use crate::scene::{Aabb, QuadId, TextureId};

fn random_level(seed: u64, quads: usize, volumes: usize) -> Level {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut draft = draft();
    let world = Aabb::default().grown(300.0);
    for (index, texel_type) in TexelType::ALL.into_iter().enumerate() {
        let width = random.u32(1..20);
        let height = random.u32(1..20);
        let frames = (0..random.u8(1..4))
            .map(|_| image::RgbaImage::from_fn(width, height, |_, _| random.u32(..).to_le_bytes().into()));
        draft.add_texture(&format!("T{index}"), &frames.collect::<Vec<_>>(), texel_type, TextureFlags::CLAMP_U);
    }
    for _ in 0..quads {
        let around = Aabb::at(random_point(&mut random, world)).grown(20.0);
        let corners: Vec<Vec3> = (0..random.u8(3..5)).map(|_| random_point(&mut random, around)).collect();
        let flags = QuadFlags::from_bits_retain(random.u32(..)) - QuadFlags::TRIANGLE;
        let face = draft.add_face(&format!("part{}", random.u8(..4)), &corners, TextureId(random.u32(..7)), flags);
        face.quad.object = random.bool().then(|| random.u32(..1 << 28));
        face.script_id = random.bool().then(|| random.u32(..));
        face.quad.shades = [(); 4].map(|()| [(); 3].map(|()| random.u8(..)));
        face.quad.surface.set(crate::scene::Surface::NEGATED_PLANE, random.bool());
    }
    for _ in 0..volumes {
        let bounds = Aabb::around([(); 2].map(|()| random_point(&mut random, world)));
        let stripe = random.f32() * 900.0 + 1.0;
        draft.add_volume(bounds, None, |flat| ((flat.x + flat.y).abs() / stripe) as u8 % 10);
        draft.add_object(
            bounds.min,
            10.0,
            Details::TriggerVolume(TriggerVolume {
                name: "t".into(),
                scripts: ["a", "b", "c"].map(String::from),
                size: bounds.size(),
                id: 3,
                ..Default::default()
            }),
        );
    }
    draft.finish().unwrap()
}

pub fn read_back(files: &GameFiles) -> Level {
    let mut found = gather_level(
        &Files::in_memory(files.named()),
        crate::demo::LEVEL_FILE.as_ref(),
        false,
        &[],
        Default::default(),
    )
    .unwrap();
    let environment = Environment::read(&found.library, &found.roots.akev, &mut found.warnings).unwrap();
    let collections = Collection::read_all(&found.library, &found.roots, &mut found.warnings).unwrap();
    let level =
        Level::read(&found.library, &found.roots, environment, &collections, &Default::default(), &mut found.warnings)
            .unwrap();
    assert_eq!(found.warnings.messages, Vec::<String>::new());
    level
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn what_is_written_is_read(seed: u64, quads in 0..120usize, volumes in 0..4usize) {
        let mut level = random_level(seed, quads, volumes);
        let files = GameFiles::of(&level);
        let read = read_back(&files);
        // The writer chooses where a BNV's sides and grid go.
        for (own, read) in level.environment.bnvs.volumes.iter_mut().zip(&read.environment.bnvs.volumes) {
            prop_assert_eq!((own.record.bounds, own.record.grid_size), (read.record.bounds, read.record.grid_size));
            own.record = read.record;
        }
        prop_assert_eq!(&read, &level);
        prop_assert_eq!(GameFiles::of(&read).level, files.level);
    }
}

#[test]
fn a_loaded_level_has_its_glass_names_scripts_sky_and_start() {
    let world = load(&sample());
    assert_eq!([fact(&world, "breakable"), fact(&world, "door_frames"), fact(&world, "adjacencies")], [3, 1, 2]);
    assert_eq!(world.oni().unwrap().script_ids.iter().collect::<Vec<_>>(), [(&QuadId(20), &42)]);
    assert_eq!(world.debug_name(QuadId(20)).unwrap().object, "panel");
    assert!(world.backdrop.sky.iter().all(Option::is_some));
    assert!(
        world.default_camera().position == Vec3::new(80.0, 18.0, 80.0) && world.default_camera().forward().x > 0.999
    );
}

#[test]
fn the_built_in_level_has_what_a_real_one_has() {
    let world = built_in();
    assert!(world.quads.len() >= 8000 && world.textures.len() >= 12 && world.load.warnings.is_empty());
    for flag in [
        QuadFlags::DOOR_FRAME,
        QuadFlags::GHOST,
        QuadFlags::STAIRS_UP,
        QuadFlags::STAIRS,
        QuadFlags::BREAKABLE,
        QuadFlags::FURNITURE,
    ] {
        assert!(world.census().with_flag(flag) > 0, "{flag:?}");
    }
    assert!(world.volumes.all.iter().any(|volume| volume.bounds.min.y > 50.0 && !volume.grid.cells.is_empty()));
    assert_eq!(
        read_back(&crate::demo::bake_files().unwrap()).objects.len(),
        world.things.iter().filter_map(|thing| thing.object_id()).count()
    );
}

#[test]
fn a_level_is_found_from_any_of_its_folders_and_files_in_any_case() {
    let root = tempfile::tempdir().unwrap();
    let game = root.path().join("Jeux vidéo/Oni");
    let data = game.join("ae/GAMEDATAFOLDER");
    fs::create_dir_all(&data).unwrap();
    for (name, bytes) in GameFiles::of(&sample()).named() {
        fs::write(
            data.join(if name.ends_with("dat") {
                name.as_os_str().to_ascii_uppercase()
            } else {
                name.as_os_str().to_ascii_lowercase()
            }),
            bytes,
        )
        .unwrap();
    }
    for path in [game.clone(), game.join("ae"), data.join("LEVEL1_FINAL.DAT"), data.join("level1_final.raw"), data] {
        for name in [None, Some("1"), Some("LEVEL1")] {
            let world = open(&path, name, &[]).unwrap();
            assert_eq!((fact(&world, "breakable"), world.load.warnings.len()), (3.into(), 0), "{path:?}");
        }
    }
}

#[test]
fn level_0_is_found_above_a_custom_map_or_through_data() {
    let root = tempfile::tempdir().unwrap();
    let data = root.path().join("GameDataFolder");
    let elsewhere = tempfile::tempdir().unwrap();
    let map = data.join("CustomLevels/arena");
    write_files(&sample(), &data);
    fs::create_dir_all(&map).unwrap();
    for extension in ["dat", "raw"] {
        for folder in [&map, elsewhere.path()] {
            fs::copy(data.join(format!("level1_Final.{extension}")), folder.join(format!("level21_Final.{extension}")))
                .unwrap();
        }
    }
    assert_eq!(fact(&open(&map, None, &[]).unwrap(), "breakable"), 3);
    assert_mentions(&open(root.path(), None, &[]).err().unwrap(), &["--level", "level1, level21"]);
    assert_eq!(Catalog::open(&[root.path().into()], &[]).unwrap().choose_or_first(None).unwrap(), 0);

    let alone = open(elsewhere.path(), None, &[]).unwrap();
    assert_mentions(&alone.load.warnings[0], &["level 0 was not found", "--data"]);
    assert_eq!(fact(&alone, "breakable"), 0);
    assert_eq!(fact(&open(elsewhere.path(), None, &[root.path()]).unwrap(), "breakable"), 3);
}

#[test]
fn plug_ins_supply_textures_in_the_order_of_their_names() {
    let folder = tempfile::tempdir().unwrap();
    let mut level = sample();
    level.textures[0].content = TextureContent::Missing;
    write_files(&level, folder.path());
    let add_plug_in = |stem: &str, red: u8| {
        let mut draft = crate::demo::draft::Draft::new(stem);
        paint(&mut draft, "GREY", [red, 0, 0, 255], TextureFlags::empty());
        let files = write::level(&draft.finish().unwrap(), 1);
        fs::write(folder.path().join(format!("{stem}.dat")), files.dat).unwrap();
        fs::write(folder.path().join(format!("{stem}.raw")), files.raw).unwrap();
        let world = open(folder.path(), None, &[]).unwrap();
        assert_eq!(world.name, "depot");
        world[world[GREY].frames[0]].top()[(0, 0)][0]
    };
    assert_eq!(add_plug_in("level0_Tools", 1), 255, "never loaded, so the texture is still magenta");
    assert_eq!(add_plug_in("level1_Zebra", 2), 2);
    assert_eq!(add_plug_in("level1_Hotel", 3), 3);
    assert_eq!(add_plug_in("level0_Zebra", 4), 4);
}

#[test]
fn a_level_opens_untextured_without_its_bulk_file() {
    let folder = tempfile::tempdir().unwrap();
    write_files(&sample(), folder.path());
    let raw = folder.path().join("level1_Final.raw");
    fs::write(&raw, [0; 40]).unwrap();
    assert_mentions(&open(folder.path(), None, &[]).unwrap().load.warnings[0], &["level1_Final.raw", "cut short"]);
    fs::remove_file(raw).unwrap();
    let world = open(folder.path(), None, &[]).unwrap();
    assert_mentions(&world.load.warnings[0], &["level1_Final.raw", "missing", "copy it"]);
    assert!(world.textures.iter().all(|texture| texture.state == TextureState::Unreadable) && world.quads.len() == 40);
}

#[test]
fn what_is_not_a_level_is_named_for_what_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let files = GameFiles::of(&sample());
    let patched =
        |at: usize, bytes: &[u8]| [&files.level.dat[..at], bytes, &files.level.dat[at + bytes.len()..]].concat();
    let cases: [(&str, Vec<u8>, &str); 8] = [
        ("level0_Final.dat", files.level0.dat.clone(), "level 0 holds what the levels share"),
        ("TXMPGREY.oni", patched(8, b"23RV"), "a texture"),
        ("level3_Final.dat", patched(0, &[9; 8]), "PlayStation 2"),
        ("level4_Final.dat", patched(8, b"VR31"), "big-endian"),
        ("mod.zip", b"PK\x03\x04...".to_vec(), "damaged or cut short"),
        ("level5_Final.raw", vec![0; 64], "needs level5_Final.dat"),
        ("level6_Final.dat", files.level.dat[..3000].to_vec(), "cut short"),
        ("notes.txt", b"hello".to_vec(), "not a file that gunkview knows"),
    ];
    for (name, bytes, explanation) in cases {
        let path = folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        assert_mentions(&open(&path, None, &[]).err().unwrap(), &[name, explanation]);
    }
}
