//! The export formats, read back, and what an export replaces.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::kit::*;
use crate::demo::draft::Draft;
use crate::export::{Export, ExportedLevel, Format};
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::texture::TextureFlags;
use crate::scene::{Aabb, State, World};
use crate::support::paths::name_of;
use crate::support::progress::Progress;

pub fn write(world: &World, format: Format, folder: &Path) -> Vec<PathBuf> {
    write_as("level", world, &State::stored(world), format, folder).unwrap()
}

/// The identity is the name and then the mod, as in `level of a`.
fn write_as(
    identity: &str,
    world: &World,
    state: &State,
    format: Format,
    folder: &Path,
) -> anyhow::Result<Vec<PathBuf>> {
    let name = identity.split(' ').next().unwrap();
    Export::new(format, folder).write(ExportedLevel { world, state, name, identity }, &Progress::default())
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    entries(folder).into_iter().map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn obj_has_a_face_for_each_drawn_quad_and_no_parked_points() {
    let folder = tempfile::tempdir().unwrap();
    let mut level = sample();
    level.environment.points.push(glam::Vec3::splat(-2_097_152.0));
    let text = fs::read_to_string(&write(&load(&level), Format::Obj, folder.path())[0]).unwrap();
    let lines = |keyword: &str| text.lines().filter(|line| line.starts_with(keyword)).collect::<Vec<_>>();
    assert_eq!([lines("f ").len(), lines("usemtl").len(), entries(folder.path()).len()], [38, 4, 6]);
    assert_eq!(lines("f ").iter().filter(|face| face.split(' ').count() == 4).count(), 2, "triangles stay triangles");
    assert_eq!(lines("vt")[0], "vt 0 0", "the stored v is 1");
    assert!(!text.contains("2097152"));
}

#[test]
fn hostile_names_stay_inside_the_folder_and_apart() {
    let root = tempfile::tempdir().unwrap();
    let mut draft = draft();
    for name in ["../../escape", "Wall", "WALL", "a\nmap_Kd /etc/passwd", "\x1b[2J"] {
        let texture = paint(&mut draft, name, [1, 2, 3, 255], TextureFlags::empty());
        panel(&mut draft, glam::Vec3::ZERO, 1.0, texture, NO_FLAGS);
    }
    let folder = root.path().join("a/b");
    let files = write(&world(draft), Format::Obj, &folder);
    let names: std::collections::BTreeSet<_> = files.iter().map(|file| name_of(file).to_lowercase()).collect();
    assert!(names.len() == 7 && entries(&folder).len() == 7 && entries(root.path()).len() == 1);
    let materials = fs::read_to_string(&files[1]).unwrap();
    let maps: Vec<_> = materials.lines().filter_map(|line| line.strip_prefix("map_Kd ")).collect();
    assert!(maps.len() == 5 && maps.iter().all(|map| folder.join(map).is_file()));
}

#[test]
fn a_failed_export_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("GREY.png")).unwrap();
    assert!(write_as("level", &load(&sample()), &State::default(), Format::Obj, folder.path()).is_err());
    assert_eq!(entries(folder.path()).len(), 1);
}

#[test]
fn glb_is_in_metres_with_linear_light_and_named_objects() {
    let folder = tempfile::tempdir().unwrap();
    let mut level = sample();
    for quad in &mut level.environment.quads {
        quad.shades = [0x0080_8080; 4];
    }
    let bytes = fs::read(&write(&load(&level), Format::Glb, folder.path())[0]).unwrap();
    let json_end = 20 + bytemuck::pod_read_unaligned::<u32>(&bytes[12..16]) as usize;
    let document: Value = serde_json::from_slice(&bytes[20..json_end]).unwrap();
    let all = |list: &str, key: &str| {
        document[list].as_array().unwrap().iter().map(|item| item[key].clone()).collect::<Vec<_>>()
    };
    assert_eq!(all("nodes", "name"), ["environment", "furniture 7", "player", "Player's start"]);
    assert_eq!(all("materials", "alphaMode"), ["OPAQUE", "OPAQUE", "OPAQUE", "BLEND"]);
    assert!(all("accessors", "max").contains(&json!([32.0, 5.0, 16.0])));
    // 128 in sRGB is 21.6% of full light.
    assert_eq!(bytemuck::pod_read_unaligned::<[u16; 4]>(&bytes[json_end + 28..][..8]), [14146, 14146, 14146, 65535]);
}

fn room_in_a_black_box() -> Draft {
    let mut draft = rooms(&[[0, 0]], &[]);
    let black = paint(&mut draft, "BLACKNESS", [0, 0, 0, 255], TextureFlags::empty());
    let first = draft.faces.len();
    closed_box(&mut draft, room_bounds([0, 0]).grown(10.0), black);
    for face in &mut draft.faces[first..] {
        face.quad.flags |= QuadFlags::TWO_SIDED | QuadFlags::NO_COLLISION;
    }
    draft
}

#[test]
fn glb_leaves_out_black_boxes() {
    let folder = tempfile::tempdir().unwrap();
    let glb = |draft| fs::read(&write(&world(draft), Format::Glb, folder.path())[0]).unwrap();
    assert!(glb(room_in_a_black_box()) == glb(rooms(&[[0, 0]], &[])));
}

#[test]
fn maps_show_floors_and_no_black_boxes() {
    let folder = tempfile::tempdir().unwrap();
    let mut draft = room_in_a_black_box();
    let shelf = Aabb { min: glam::vec3(60.0, 30.0, 60.0), max: glam::vec3(100.0, 30.0, 100.0) }.corners();
    draft.add_face("shelf", &[4, 5, 1, 0].map(|corner| shelf[corner]), GREY, NO_FLAGS).quad.shades = [[255, 255, 0]; 4];
    let files = write(&world(draft), Format::Png, folder.path());
    let centre = |file: &PathBuf| {
        let picture = image::open(file).unwrap().into_rgba8();
        picture[(picture.width() / 2, picture.height() / 2)].0
    };
    assert_eq!(
        files.iter().map(centre).collect::<Vec<_>>(),
        [[100, 100, 0, 255], [100, 100, 0, 255], [200, 0, 0, 255]]
    );
}

#[test]
fn a_map_shows_the_smaller_of_two_quads_in_one_plane() {
    let angled_map = |sizes_and_shades: [(f32, u8); 2]| {
        let folder = tempfile::tempdir().unwrap();
        let mut draft = draft();
        for (size, shade) in sizes_and_shades {
            panel(&mut draft, glam::Vec3::ZERO, size, GREY, NO_FLAGS).quad.shades = [[shade; 3]; 4];
        }
        image::open(&write(&world(draft), Format::Png, folder.path())[1]).unwrap().into_rgba8()
    };
    let (wall, sign) = ((30.0, 255), (13.0, 0));
    for picture in [[wall, sign], [sign, wall]].map(angled_map) {
        let middle = picture.rows().nth(picture.height() as usize / 2).unwrap();
        let reds: Vec<u8> = middle.map(|pixel| pixel[0]).collect();
        let runs: Vec<u8> = reds.chunk_by(|a, b| a == b).map(|run| run[0]).collect();
        assert_eq!(runs, [18, 100, 0, 100, 18], "background, wall, sign, wall, background");
    }
}

#[test]
fn an_obj_export_replaces_only_its_own_files() {
    let folder = tempfile::tempdir().unwrap();
    let export = |name: &str, red: u8| {
        let mut draft = draft();
        for (texture, rgba) in [("WALL", [red, 0, 0, 255]), ("MINE", [0, red, 0, 255])] {
            let texture = paint(&mut draft, texture, rgba, TextureFlags::empty());
            panel(&mut draft, glam::Vec3::ZERO, 1.0, texture, NO_FLAGS);
        }
        write_as(name, &world(draft), &State::default(), Format::Obj, folder.path()).unwrap();
    };
    let wall_of = |name: &str| {
        let materials = fs::read_to_string(folder.path().join(format!("{name}.mtl"))).unwrap();
        let picture =
            materials.lines().filter_map(|line| line.strip_prefix("map_Kd ")).find(|map| map.contains("WALL")).unwrap();
        (picture == "WALL.png", image::open(folder.path().join(picture)).unwrap().into_rgba8()[(0, 0)][0])
    };
    fs::write(folder.path().join("MINE.png"), "precious").unwrap();
    export("one", 10);
    export("two", 20);
    let count = entries(folder.path()).len();
    export("one", 30);
    assert_eq!(["one", "two"].map(wall_of), [(true, 30), (false, 20)]);
    assert_eq!(
        (entries(folder.path()).len(), fs::read(folder.path().join("MINE.png")).unwrap()),
        (count, b"precious".into())
    );
}

#[test]
fn a_cancelled_export_stops_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let progress = Progress::default();
    progress.cancel();
    for format in [Format::Obj, Format::Glb, Format::Png, Format::Map] {
        let world = built_in();
        let subject = ExportedLevel { world: &world, state: &State::stored(&world), name: "level", identity: "" };
        let error = Export::new(format, folder.path()).write(subject, &progress).unwrap_err();
        assert!(format!("{error:#}").contains("cancelled") && entries(folder.path()).is_empty(), "{format:?}");
    }
}

#[test]
fn another_mods_export_and_one_that_was_touched_both_stay() {
    let first = load(&sample());
    let second = world(rooms(&[[0, 0]], &[]));
    let field = super::field_art::game_with(|_| {});
    for format in [Format::Obj, Format::Glb, Format::Png, Format::Map, Format::Background] {
        let folder = tempfile::tempdir().unwrap();
        let export = |identity: &str, world: &World| {
            let world = if format == Format::Background { &*field } else { world };
            write_as(identity, world, &State::stored(world), format, folder.path()).unwrap()
        };
        let own = export("level of a", &first);
        let before = contents(folder.path());
        let other = export("level of b", &second);
        assert!(
            name_of(&other[0]).contains("-2") && before.iter().all(|(path, bytes)| fs::read(path).unwrap() == *bytes)
        );
        let both = contents(folder.path());
        assert_eq!((export("level of b", &second), export("level of a", &first)), (other, own.clone()), "{format:?}");
        assert!(contents(folder.path()) == both);

        let last = own.last().unwrap();
        fs::write(last, [&both[last][..], b"a stroke"].concat()).unwrap();
        let touched = contents(folder.path());
        assert!(name_of(&export("level of a", &second)[0]).contains("-3"), "{format:?}");
        assert!(touched.iter().all(|(path, bytes)| fs::read(path).unwrap() == *bytes), "{format:?}");
    }
}

#[test]
fn an_earlier_export_is_replaced_whole() {
    let before = built_in();
    let after = world(rooms(&[[0, 0]], &[]));
    for format in [Format::Obj, Format::Map] {
        let folder = tempfile::tempdir().unwrap();
        let count = write(&before, format, folder.path()).len();
        let mut written = write(&after, format, folder.path());
        written.sort();
        assert!(written.len() < count && written == entries(folder.path()), "{format:?}");
    }
}

#[test]
fn an_export_shows_the_state() {
    let world = scripted(&sample(), "func main { env_show 42 0 \n chr_delete player }");
    let folder = tempfile::tempdir().unwrap();
    let state = crate::play::Setup::default().state(&world);
    let text_of = |format, state: &State| {
        String::from_utf8_lossy(
            &fs::read(&write_as("level", &world, state, format, folder.path()).unwrap()[0]).unwrap(),
        )
        .into_owned()
    };
    let states = [State::stored(&world), state];
    assert_eq!(states.each_ref().map(|state| text_of(Format::Obj, state).matches("\nf ").count()), [38, 37]);
    let glbs = states.each_ref().map(|state| text_of(Format::Glb, state));
    assert_eq!(glbs.each_ref().map(|glb| glb.contains("\"player\"")), [true, false]);
    assert_eq!(glbs.each_ref().map(|glb| glb.contains("\"count\":84")), [true, false], "the corners of 21 grey panels");
}
