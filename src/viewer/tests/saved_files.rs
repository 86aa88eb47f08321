//! A saved script or texture shows without a load, wherever that gives what a load would.

use std::path::PathBuf;
use std::sync::Arc;

use super::*;
use crate::formats::oni::texels::{TexelLayout, TexelType};
use crate::formats::oni::texture::StoredImage;
use crate::formats::oni::write;
use crate::viewer::LevelAddress;

#[test]
fn a_saved_script_needs_no_load_unless_it_names_something_new() {
    let folder = sample_folder();
    let scripts = tempfile::tempdir().unwrap();
    let save = |name: &str, text: &str| std::fs::write(scripts.path().join(name), text).unwrap();
    save("main.bsl", "func main { sleep 1 }\nfunc other { sleep 2 }");
    let mut launch = Launch::new(Catalog::open(&[folder.path().into()], &[]).unwrap(), LevelAddress::Listed(0));
    launch.load_options.scripts = Some(scripts.path().into());
    let mut window = Window::launch(launch, 1.0, [900.0, 700.0]);
    window.ask(Request::Fire(crate::play::Fired::Function("other".into())));
    let saves = [
        ("main.bsl", "func main { gl_fog_red = 1 }\nfunc first { }", true),
        ("main.bsl", "func main { sleep 1 }\nfunc second { sound_dialog_play hello }", false),
        ("new.bsl", "func third { }", false),
    ];
    for ((name, text, keeps_quads), function) in saves.into_iter().zip(["first", "second", "third"]) {
        let old = window.workbench().world().unwrap().clone();
        save(name, text);
        window.until(|workbench| workbench.world().unwrap().scripts().unwrap().functions.contains_key(function));
        let workbench = window.workbench();
        assert_eq!(workbench.world().unwrap().shares_quads_with(&old), keeps_quads, "{function}");
        let simulation = workbench.simulation().unwrap();
        assert!(simulation.firings().is_empty());
        assert_eq!(simulation.state().fog.unwrap().colour.x == 1.0, keeps_quads, "{function}");
        assert!(window.shows(if keeps_quads { "Reloaded, which takes back 1 firing" } else { "Reloaded" }));
    }
}

fn texture_file(name: &str, side: u32, texel: [u8; 4]) -> Vec<u8> {
    let layout = TexelLayout {
        texel_type: TexelType::Rgba8888,
        width: side,
        height: side,
        has_mips: false,
        little_endian: true,
    };
    write::texture(name, StoredImage { layout, bytes: texel.repeat((side * side) as usize) })
}

/// Writes a package that replaces the sample level's walls and a side of its sky. Returns the folder of its textures.
fn write_package(home: &TempDir) -> PathBuf {
    let textures = home.path().join("oni/common/level0_Final");
    std::fs::create_dir_all(&textures).unwrap();
    std::fs::write(home.path().join("Mod_Info.cfg"), "").unwrap();
    for name in ["GREY", "sky1"] {
        std::fs::write(textures.join(format!("TXMP{name}.oni")), texture_file(name, 8, [255; 4])).unwrap();
    }
    textures.canonicalize().unwrap()
}

fn under_a_package(game: &TempDir, home: &TempDir, view: &str) -> (Window, PathBuf) {
    let textures = write_package(home);
    let mut launch = Launch::new(Catalog::open(&[game.path().into()], &[]).unwrap(), LevelAddress::Listed(0));
    launch.load_options.data = vec![home.path().into()];
    launch.view = ViewOptions::from_text(&format!("{AT_THE_GLASS} --time 0 {view}")).unwrap();
    (Window::launch(launch, 1.0, [900.0, 700.0]), textures)
}

#[test]
fn a_saved_texture_needs_no_load_unless_more_than_its_colours_change() {
    for streams in ["", "--stream"] {
        let [game, home] = [sample_folder(), tempfile::tempdir().unwrap()];
        let (mut window, textures) = under_a_package(&game, &home, streams);
        let saves = [
            ("GREY", 8, [255, 0, 0, 255], true),
            ("GREY", 8, [0, 255, 0, 255], true),
            ("GREY", 16, [0, 0, 255, 255], false),
            ("GREY", 16, [0, 0, 255, 0], false),
            ("sky1", 8, [255, 0, 0, 255], false),
        ];
        for (name, side, texel, keeps_quads) in saves {
            let old = window.workbench().world().unwrap().clone();
            let before = window.picture();
            std::fs::write(textures.join(format!("TXMP{name}.oni")), texture_file(name, side, texel)).unwrap();
            window.until(|workbench| is_idle(workbench) && !Arc::ptr_eq(workbench.world().unwrap(), &old));
            assert_eq!(window.workbench().world().unwrap().shares_quads_with(&old), keeps_quads, "{texel:?}");
            if keeps_quads {
                let shown = window.picture();
                window.ask(Request::Reload);
                window.until(is_idle);
                assert!(shown != before && shown == window.picture(), "{streams} {texel:?}");
            }
        }
    }
}

#[test]
fn a_texture_that_is_half_saved_leaves_the_old_one() {
    let [game, home] = [sample_folder(), tempfile::tempdir().unwrap()];
    let (mut window, textures) = under_a_package(&game, &home, "");
    let before = window.picture();
    let whole = texture_file("GREY", 8, [255, 0, 0, 255]);
    std::fs::write(textures.join("TXMPGREY.oni"), &whole[..whole.len() - 100]).unwrap();
    window.until(|workbench| workbench.notices.shown.iter().any(|notice| notice.tone == NoticeLevel::Error));
    assert!(window.picture() == before);
    std::fs::write(textures.join("TXMPGREY.oni"), whole).unwrap();
    window.until(|workbench| is_idle(workbench) && !workbench.level.is_behind_its_files);
    assert!(window.picture() != before);
}

#[test]
fn streaming_goes_on_through_a_saved_texture() {
    let [game, home] = [sample_folder(), tempfile::tempdir().unwrap()];
    let (mut window, textures) = under_a_package(&game, &home, "--stream");
    let file = textures.join("TXMPGREY.oni");
    let streaming = |workbench: &Workbench| {
        let viewport = &workbench.level.document.as_ref().unwrap().viewport;
        (viewport.frames.streaming().map(|status| status.policy.resident().len()), viewport.buffers.resident_bytes())
    };
    let workbench = window.workbench();
    let before = streaming(workbench);
    std::fs::write(&file, texture_file("GREY", 8, [255, 0, 0, 255])).unwrap();
    workbench.take_up_changes(&[file].into());
    assert!(workbench.draw() && !workbench.loader.is_busy());
    assert!(before.0.is_some() && streaming(workbench) == before, "{before:?} {:?}", streaming(workbench));
}

#[test]
fn a_damaged_texture_is_left_to_a_load_or_gives_what_a_load_would() {
    let [game, home] = [sample_folder(), tempfile::tempdir().unwrap()];
    let file = write_package(&home).join("TXMPGREY.oni");
    let source = &Catalog::open(&[game.path().into(), home.path().into()], &[]).unwrap().levels[0].source;
    let load = || source.load(&Default::default(), &Default::default()).unwrap();
    let first = load();
    let workshop = first.workshop.unwrap();
    let contents = |world: &crate::scene::World| {
        postcard::to_stdvec(&(&world.images, &world.textures, &world.quads, &world.load.warnings)).unwrap()
    };
    let mut random = fastrand::Rng::with_seed(1);
    let mut taken_up = 0;
    for _ in 0..200 {
        let mut bytes = texture_file("GREY", 8, [random.u8(..), 0, 0, 255]);
        for _ in 0..random.usize(1..8) {
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
        }
        std::fs::write(&file, bytes).unwrap();
        if let Some((_, world)) = workshop.with_changes(&[file.clone()].into(), &first.world, &workshop.loaded) {
            assert!(contents(&world) == contents(&load().world));
            taken_up += 1;
        }
    }
    assert!((40..180).contains(&taken_up), "{taken_up}");
}
