//! Backgrounds and models of Final Fantasy VII, from archives that are made here.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, vec3};
use proptest::prelude::*;

use super::fields::{archive_of, field_with};
use super::kit::*;
use crate::export::Format;
use crate::formats::ff7::background::TileRecord;
use crate::formats::ff7::mesh::{self, GroupRecord, MeshHeader, StateRecord, TriangleRecord};
use crate::formats::ff7::skeleton::{Part, Skeleton};
use crate::formats::reader::Append;
use crate::scene::{Item, ThingId, World};

const HERO: ThingId = ThingId(2);
/// The first camera at one pixel to one of the background's.
const SCREEN: UVec2 = UVec2::new(320, 240);
const ART_ALONE: &str = "--hide 'kind:walkmesh or kind:gateway or kind:trigger or kind:model'";
const SKELETON: &str = ":HEADER_BLOCK 2\n:SKELETON hero\n:BONES 2\n\nhip\nroot\n10\n0\n\nchest\nhip\n5.5\n1 AAAB\n";
const PART: &str = "@RSD940102\nPLY=AAAC.PLY\nMAT=AAAC.MAT\nNTEX=1\nTEX[0]=AABB.TIM\n";

/// The page has a square of 32 pixels for each of a palette's first entries.
fn tile(corner: [i16; 2], entry: u8) -> TileRecord {
    let source = [[32 * entry, 0], [0; 2]];
    TileRecord { corner, source, blended_source: source, ..TileRecord::default() }
}

fn background(sections: &mut [Vec<u8>]) {
    let (grey, red, blue) = (1, 2, 3);
    let mut palette = [0u16; 256];
    palette[..4].copy_from_slice(&[0x03e0, 16 << 10 | 16 << 5 | 16, 31, 0x8000 | 8 << 10]);
    sections[3].put_at(10, 2u16);
    sections[3].put([palette; 2]);

    let blended =
        |x: i16, mode: u8| TileRecord { is_blended: [1, 0], blend_mode: [mode, 0], depth: 9, ..tile([x, -48], blue) };
    let grouped = |states: u8, entry: u8| TileRecord { group: 3, states, ..tile([16, -48], entry) };
    let layers = [
        (-3..3)
            .flat_map(|y| {
                (-3..3).map(move |x| TileRecord { group: 7, is_blended: [1, 0], ..tile([16 * x, 16 * y], grey) })
            })
            .collect(),
        vec![
            // Before the hero, who is 1,100 units away, and behind.
            TileRecord { depth: 100, ..tile([-43, 0], red) },
            TileRecord { depth: 400, ..tile([-27, 0], red) },
            blended(-48, 0),
            blended(-32, 1),
            blended(-16, 2),
            blended(0, 3),
            grouped(2, red),
            grouped(4, blue),
            TileRecord { palette: 1, ..tile([32, -48], 0) },
            tile([32, -32], 5),
            TileRecord { page: [1, 0], ..tile([32, -16], 0) },
            TileRecord { page: [9, 0], ..tile([0, 0], red) },
            tile([3000, 0], red),
        ],
        vec![tile([-16, 16], red)],
        vec![tile([16, 16], blue)],
    ];
    let out = &mut sections[8];
    out.put_at(13, 1u8);
    out.put_at(36, *b"BACK");
    for (number, (tiles, gap)) in layers.iter().zip([4, 18, 12, 12]).enumerate() {
        out.extend((number > 0).then_some(1));
        out.put([0, 0, tiles.len() as u16]);
        out.extend([&vec![0; gap], bytemuck::cast_slice::<TileRecord, u8>(tiles), &[0; 2]].concat());
    }
    out.extend(b"TEXTURE");
    out.put([1u16, 0, 1]);
    out.extend((0..1 << 16).map(|pixel| (pixel % 256 / 32) as u8));
    out.put([1u16, 0, 2]);
    out.extend([31u16 << 11 | 31; 1 << 16].map(u16::to_le_bytes).as_flattened());
    out.extend([0; 2 * 40]);
}

/// A white sheet across its bone, and a textured one just over the left half of that.
fn mesh_file(blend_mode: u32) -> Vec<u8> {
    let sheet = |left: f32, right: f32, y: f32| {
        [vec3(left, y, 0.0), vec3(right, y, 0.0), vec3(right, y, -12.0), vec3(left, y, -12.0)]
    };
    let mut out = Vec::new();
    out.put(MeshHeader {
        signature: mesh::SIGNATURE,
        positions: 8,
        normals: 1,
        uvs: 4,
        colours: 8,
        triangles: 4,
        states: 2,
        groups: 2,
        ..MeshHeader::default()
    });
    out.put([sheet(-6.0, 6.0, 0.0), sheet(-6.0, 0.0, 0.01)]);
    out.put(Vec3::NEG_Z);
    out.put([Vec2::ONE, Vec2::new(2.0, 1.0), Vec2::splat(2.0), Vec2::new(1.0, 2.0)]);
    out.put([[255u8; 4]; 8]);
    out.put([0u32; 4]);
    out.put(
        [[0, 2, 1], [0, 3, 2], [0, 2, 1], [0, 3, 2]]
            .map(|vertices| TriangleRecord { vertices, ..TriangleRecord::default() }),
    );
    out.put([StateRecord { features: 0x400, blend_mode, ..StateRecord::default() }, StateRecord::default()]);
    let skin = GroupRecord { triangles: 2, ..GroupRecord::default() };
    out.put([skin, GroupRecord { first_triangle: 2, first_vertex: 4, is_textured: 1, ..skin }]);
    out
}

/// Its upper half is keyed out, and its lower half black.
fn texture_file() -> Vec<u8> {
    let mut out = Vec::new();
    for (offset, word) in [(0, 1u32), (8, 1), (60, 8), (64, 8), (76, 1), (88, 2), (104, 1), (232, 0)] {
        out.put_at(offset, word);
    }
    out.put([[9u8, 9, 9, 255], [0, 0, 0, 254]]);
    out.put([[0u8; 32], [1; 32]]);
    out
}

/// It stands the bones upright, turns the sheet to the camera, and rises by so much in its second frame.
fn motion_file(rise: f32) -> Vec<u8> {
    let mut out = Vec::new();
    out.put([1u32, 2, 2]);
    out.resize(36, 0);
    for y in [0.0, rise] {
        out.put([Vec3::Y * 90.0, Vec3::Y * y, Vec3::X * -90.0, Vec3::ZERO]);
    }
    out
}

fn model_files() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("aaaa.hrc", SKELETON.into()),
        ("AAAB.RSD", PART.into()),
        ("aaac.p", mesh_file(4)),
        ("aabb.tex", texture_file()),
        ("acfe.a", motion_file(1.0)),
        ("wave.a", motion_file(5.0)),
    ]
}

pub fn write_game(folder: &Path) {
    fs::write(folder.join("flevel.lgp"), archive_of(&[("room", field_with(background))])).unwrap();
    fs::write(folder.join("CHAR.LGP"), archive_of(&model_files())).unwrap();
}

pub fn game_with(change: impl FnOnce(&mut Vec<(&'static str, Vec<u8>)>)) -> Arc<World> {
    let folder = tempfile::tempdir().unwrap();
    let mut files = model_files();
    write_game(folder.path());
    change(&mut files);
    fs::write(folder.path().join("CHAR.LGP"), archive_of(&files)).unwrap();
    open(folder.path(), None, &[]).unwrap()
}

fn on_screen([x, y]: [i32; 2]) -> (u32, u32) {
    ((x + 160) as u32, (y + 120) as u32)
}

#[test]
fn tiles_compose_by_the_rules_and_the_gpu_draws_the_same() {
    let world = game_with(|_| {});
    let painting = world.backdrop.painting.as_ref().unwrap();
    let composed = painting.compose(&Default::default());
    let cases = [
        ([8, 8], [132, 132, 132], "layer 0 is neither grouped nor blended; a tile without its page is skipped"),
        ([-40, -40], [66, 66, 99], "half and half"),
        ([-24, -40], [132, 132, 198], "added"),
        ([-8, -40], [132, 132, 66], "subtracted"),
        ([8, -40], [132, 132, 148], "a quarter added"),
        ([24, -40], [255, 0, 0], "a group starts at its lowest state"),
        ([40, -40], [132, 132, 132], "a keyed palette's entry 0"),
        ([40, -24], [0, 255, 0], "an entry that is 0"),
        ([40, -8], [255, 0, 255], "direct colour"),
        ([0, 24], [132, 132, 132], "layer 2 is behind"),
        ([40, 40], [0, 0, 66], "layer 3 is in front"),
    ];
    assert_eq!(composed.dimensions(), (96, 96));
    for ([x, y], colour, rule) in cases {
        assert_colour(composed[((x + 48) as u32, (y + 48) as u32)], colour, 0, rule);
    }
    let mut studio = Studio::new(&world, SCREEN);
    for (options, shift) in [("", 0), ("--pan 10,10", 10), ("--msaa 4", 0)] {
        let picture = studio.shoot(&format!("{ART_ALONE} {options}"));
        for (x, y, pixel) in composed.enumerate_pixels() {
            assert_colour(
                picture[on_screen([x as i32 - 48 - shift, y as i32 - 48 - shift])],
                [pixel[0], pixel[1], pixel[2]],
                1,
                options,
            );
        }
    }
    let switched = studio.shoot(&format!("{ART_ALONE} --layers 1,2 --group 3=4"));
    assert_eq!(
        [[24, -40], [0, 24], [8, 8]].map(|at| switched[on_screen(at)].0),
        [[0, 0, 66, 255], [255, 0, 0, 255], [0, 0, 0, 255]]
    );
}

#[test]
fn a_model_is_posed_lit_textured_and_hidden_by_near_tiles() {
    let world = game_with(|_| {});
    let bounds_at = |options: &str| {
        let view = view(&world, options);
        settled(&world, &view).state().bounds(&world, HERO, view.time.tick)
    };
    let idle = bounds_at("--time 0");
    assert!(
        idle.min.abs_diff_eq(vec3(52.0, 90.0, -200.0), 0.1) && idle.max.abs_diff_eq(vec3(148.0, 186.0, -200.0), 0.1),
        "{idle:?}"
    );
    assert_eq!(
        ["--time 1", "--time 2", "--time 4", "--time 2 --act 1"].map(|options| bounds_at(options).min.y.round()),
        [90.0, 98.0, 90.0, 130.0]
    );

    let picture = Studio::new(&world, SCREEN).shoot("--isolate kind:model");
    let [lit, behind_a_tile, before_a_tile] = [[-20, -10], [-35, 1], [-20, 1]].map(|at| picture[on_screen(at)]);
    assert_colour(lit, [220, 20, 20], 2, "its own lamp and ambient colour");
    assert_eq!((behind_a_tile.0, before_a_tile), ([255, 0, 0, 255], lit));
    assert_eq!(
        [[-34, -4], [-34, -16]].map(|at| picture[on_screen(at)].0),
        [lit.0, [0, 0, 0, 255]],
        "a keyed texture over the skin"
    );
}

#[test]
fn a_blended_part_is_added_to_the_background_and_still_hidden() {
    let picture = Studio::new(&game_with(|files| files[2].1 = mesh_file(1)), SCREEN).shoot("--isolate kind:model");
    assert_colour(picture[on_screen([-20, -10])], [255, 152, 152], 2, "added");
    assert_colour(picture[on_screen([-35, 1])], [255, 0, 0], 0, "hidden");
}

#[test]
fn a_click_finds_the_tile_in_place_and_in_the_pane() {
    let world = game_with(|_| {});
    let painting = world.backdrop.painting.as_ref().unwrap();
    let pixel = Vec2::new(-35.0, 1.5);
    for options in ["--isolate kind:model", &format!("{ART_ALONE} --camera 260,150,700,3,-2")] {
        let frames = settled(&world, &view(&world, options));
        let at = frames
            .frame()
            .visible
            .projection
            .fraction_of(painting.eye + painting.offset_of(pixel, painting.pane_depth));
        let item = frames.hits(at.unwrap())[0].item;
        assert!(matches!(item, Item::Tile(_)), "{options}");
        let rows = crate::scene::Property::outline(&crate::analysis::describe::everything(frames.context(), item));
        assert_eq!(rows[..3], ["Tile: 0", "Layer: 1", "Shows: always"]);
        assert_mentions(&rows.join("\n"), &["Depth: hides what is over 400 units deep (stored as 100)", "Palette: 0"]);
    }
}

#[test]
fn a_missing_file_costs_its_own_part_and_a_warning() {
    for (missing, parts, acts) in [("aabb.tex", 1, 2), ("wave.a", 2, 1), ("aaac.p", 0, 0), ("aaaa.hrc", 0, 0)] {
        let world = game_with(|files| files.retain(|file| file.0 != missing));
        let hero = &world[HERO];
        assert_eq!(
            (hero.rig.parts.len(), hero.rig.acts.len(), hero.baked.is_empty()),
            (parts, acts, parts > 0),
            "{missing}"
        );
        assert_mentions(&world.load.warnings.concat(), &[missing, "is missing"]);
    }
}

#[test]
fn models_come_from_an_archive_or_a_folder_and_their_files_open_alone() {
    let [game, loose] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    write_game(game.path());
    let archive = loose.path().join("models.lgp");
    fs::rename(game.path().join("CHAR.LGP"), &archive).unwrap();
    for (name, bytes) in model_files() {
        fs::write(loose.path().join(name), bytes).unwrap();
    }
    for (data, parts) in [(&[][..], 0), (&[&*archive], 2), (&[loose.path()], 2)] {
        let world = open(game.path(), None, data).unwrap();
        assert_eq!((world[HERO].rig.parts.len(), world.load.warnings.len()), (parts, 0));
    }
    for (name, key, value) in [("aaaa.hrc", "animations", 2), ("aaac.p", "triangles", 4), ("aabb.tex", "width", 8)] {
        assert_eq!(fact(&open(&loose.path().join(name), None, &[]).unwrap(), key), value);
    }
}

#[test]
fn exports_keep_the_walkmesh_apart_and_write_each_layer() {
    let world = game_with(|_| {});
    let folder = tempfile::tempdir().unwrap();
    let export = |format| super::exports::write(&world, format, folder.path());
    let names: Vec<String> =
        export(Format::Background).iter().map(|path| crate::support::paths::stem_of(path)).collect();
    assert_eq!(
        names,
        ["background", "background-layer0", "background-layer1", "background-layer2", "background-layer3"]
    );

    let obj = fs::read_to_string(&export(Format::Obj)[0]).unwrap();
    assert_eq!(obj.split("\no ").find(|object| object.starts_with("walkmesh\n")).unwrap().matches("\nf ").count(), 2);
    let glb = String::from_utf8_lossy(&fs::read(&export(Format::Glb)[0]).unwrap()).into_owned();
    assert_mentions(
        &glb,
        &["\"walkmesh\"", "\"to field 1\"", "\"Camera 1\"", "\"0 hero\"", "\"animations\"", "\"cameras\""],
    );
}

#[test]
fn text_files_read_the_same_as_people_save_them() {
    let typed = |text: &str| format!("\u{feff}# a comment\r\n{}", text.replace('\n', "  \r\n\r\n"));
    assert_eq!(Skeleton::parse(typed(SKELETON).as_bytes()), Skeleton::parse(SKELETON.as_bytes()));
    assert_eq!(Part::parse(typed(PART).as_bytes()), Ok(Part { mesh: "AAAC".into(), textures: vec!["AABB".into()] }));
    assert_eq!(Skeleton::parse(SKELETON.replace("BONES 2", "BONES 0").as_bytes()).unwrap().bones.len(), 1);
    assert_mentions(
        &Skeleton::parse(SKELETON.replace("hip\n5.5", "hop\n5.5").as_bytes()).unwrap_err().to_string(),
        &["line 11", "'hop'"],
    );
}

#[test]
fn mutated_art_loads_without_a_panic() {
    for (_, original) in model_files().into_iter().take(5) {
        assert!(mutate("model", &original, 600, crate::fuzzing::model) > 10);
    }
    let everything = [model_files(), vec![("room", super::fields::plain_field())]].concat();
    assert!(mutate("field", &archive_of(&everything), 600, crate::fuzzing::field) > 200);
    assert!(mutate("field", &field_with(background), 100, crate::fuzzing::field) > 50);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_tile_composes_within_its_picture(words: [[u16; 26]; 3]) {
        let field = field_with(|sections| {
            background(sections);
            let start = sections[8].windows(4).position(|bytes| bytes == b"BACK").unwrap() + 14;
            let tiles = words.map(|words| TileRecord { page: [words[0] as u8 % 3, 0], palette: words[1] as u8 % 3, corner: [words[2], words[3]].map(|at| at as i16 / 30), ..bytemuck::cast(words) });
            sections[8][start..][..size_of_val(&tiles)].copy_from_slice(bytemuck::cast_slice(&tiles));
        });
        prop_assert!(crate::fuzzing::field(&field));
    }

    #[test]
    fn a_skeleton_reads_back(bones in prop::collection::vec((any::<prop::sample::Index>(), -99f32..99.0, 0usize..3), 1..30)) {
        let parent_of = |index: usize| bones[index].0.index(index + 1).checked_sub(1);
        let bone = |(index, (_, length, parts)): (usize, &(_, f32, usize))| {
            let parent = parent_of(index).map_or("root".into(), |parent| format!("b{parent}"));
            format!("b{index}\n{parent}\n{length}\n{parts}{}\n", " AAAB".repeat(*parts))
        };
        let text = format!(":HEADER_BLOCK 2\n:SKELETON s\n:BONES {}\n{}", bones.len(), bones.iter().enumerate().map(bone).collect::<String>());
        for (index, read) in Skeleton::parse(text.as_bytes())?.bones.into_iter().enumerate() {
            prop_assert_eq!((read.parent, read.length, read.parts.len()), (parent_of(index), bones[index].1, bones[index].2));
        }
    }
}
