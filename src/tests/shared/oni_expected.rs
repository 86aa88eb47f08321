//! Everything in expected.json.

use std::sync::Arc;

use glam::Vec2;
use image::imageops::FilterType::Nearest;
use serde_json::{Value, json};

use super::{items, mean_difference, pc, shared, typed};
use crate::formats::oni::hash::TotalHash;
use crate::import::Catalog;
use crate::scene::{Item, World};
use crate::tests::kit::*;
use crate::view::{Cull, DEFAULT_SIZE, Display, View};

fn expected() -> Value {
    serde_json::from_slice(&std::fs::read(shared("oni/expected.json")).unwrap()).unwrap()
}

fn levels() -> Vec<(Arc<World>, Value)> {
    let levels: Vec<_> =
        expected()["levels"].as_object().unwrap().iter().map(|(name, values)| (pc(name), values.clone())).collect();
    assert_eq!(levels.len(), 3);
    levels
}

fn each_view(mut check: impl FnMut(&Arc<World>, &View, &Value)) {
    for (world, values) in levels() {
        for values in items(&values["views"]) {
            check(&world, &view(&world, &values["camera"].to_string()), values);
        }
    }
}

fn crc(bytes: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(bytes))
}

#[test]
#[ignore = "needs ../shared"]
fn counts_and_checksums() {
    for (world, values) in levels() {
        for key in [
            "quads",
            "drawn",
            "triangles",
            "points",
            "textures",
            "bnvs",
            "leaves",
            "missing_textures",
            "breakable",
            "bounds",
            "adjacencies",
        ] {
            assert_eq!(fact(&world, key), values[key], "{key}");
        }
        for (mask, count) in values["quads_with_flag"].as_object().unwrap() {
            let flag = crate::formats::oni::flags::QuadFlags::parse_one(mask).unwrap();
            assert_eq!(world.quads_where(|quad| quad.stored_flags.contains(flag)).len(), *count, "{mask}");
        }
        for (name, sum) in values["texture_rgba_crc32"].as_object().unwrap() {
            let texture = world.textures.iter().find(|texture| texture.name == *name).unwrap();
            // These values widen DXT1 colours before mixing, unlike OpenOni's TXMP hash, which covers those textures.
            if !texture.description().contains("DXT1") {
                assert_eq!(crc(world[texture.frames[0]].top()), *sum, "{name}");
            }
        }
        for (grid, volume) in items(&values["first_grids"]).iter().zip(&world.volumes.all) {
            assert_eq!(json!({ "size": volume.grid.size, "crc32": crc(&volume.grid.cells) }), *grid);
        }
        let problems = crate::tests::analysis::problems(&world);
        let lost =
            problems.iter().filter(|problem| problem.kind.name() == "not-in-octree").map(|problem| problem.quads.len());
        assert_eq!(lost.sum::<usize>(), values["drawn_but_in_no_leaf"]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn reference_hashes_in_every_form() {
    for form in ["pc", "mac", "split"] {
        let mut total = TotalHash::default();
        for level in Catalog::open(&[shared("oni").join(form)], &[]).unwrap().levels {
            let own = level.source.hash(&Default::default()).unwrap().0;
            assert_eq!(format!("{:08x}", own.hash), expected()["levels"][&level.name]["hash"], "{form}");
            total.add(&level.name, own.hash);
        }
        assert_eq!(format!("{:08x}", total.finish()) == expected()["all_hash"], form == "pc");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn probes_and_pictures() {
    let mut probed = 0;
    each_view(|world, view, values| {
        let mut picture = Studio::new(world, DEFAULT_SIZE).shoot_view(view);
        // Only the view of the swatches has probes.
        for probe in values.get("probes").map_or(&[][..], items) {
            probed += 1;
            assert_colour(picture[typed(&probe["at"])], typed(&probe["rgb"]), 4, &probe.to_string());
        }
        let reference = shared("oni/pictures").join(values["picture"].as_str().unwrap());
        if reference.ends_with("level2-overview.png") {
            // There the sky has no bottom, as in the game.
            let theirs =
                image::open(&reference).unwrap().resize_exact(picture.width(), picture.height(), Nearest).into_rgba8();
            let black = picture.pixels_mut().zip(theirs.pixels()).filter(|(_, theirs)| theirs.0[..3] == [0; 3]);
            for (ours, theirs) in black {
                *ours = *theirs;
            }
        }
        assert!(mean_difference(picture, &reference) < 3.0);
    });
    assert!(probed > 0);
}

#[test]
#[ignore = "needs ../shared"]
fn picks() {
    each_view(|world, view, values| {
        let frames = settled(world, view);
        for expected in items(&values["picks"]) {
            let at = (typed::<Vec2>(&expected["at"]) + 0.5) / DEFAULT_SIZE.as_vec2();
            let Item::Quad(id) = frames.hits(at)[0].item else { panic!("{expected}") };
            let found = json!({
                "at": expected["at"], "quad": id, "flags": world[id].stored_flags.bits(), "object_id": world[id].object,
                "texture": world[world[id].texture].name, "script_id": world.script_id(id),
                "name": world.debug_name(id).map(|name| name.object),
            });
            assert_eq!(found, *expected);
        }
    });
}

#[test]
#[ignore = "needs ../shared"]
fn the_games_marks_and_cap() {
    each_view(|world, view, values| {
        let Some(game) = values.get("game") else { return };
        let culler =
            settled(world, &View { display: Display { cull: Cull::Game, ..view.display.clone() }, ..view.clone() });
        let list = &culler.frame().visible.quads;
        let marked = typed::<f32>(&game["marked"]);
        println!("{}: {} marked, {marked} expected", values["picture"], list.marked());
        assert!((list.marked() as f32 / marked - 1.0).abs() < 0.15 && list.has_sky == game["sky"]);
        assert_eq!(list.drawn().count(), list.marked().min(8192));
        assert!(settled(world, view).frame().visible.quads.solid.len() >= typed(&game["on_screen"]));

        // The marked quads cover the picture, unless the cap takes some away.
        let mut studio = Studio::new(world, [640, 360]);
        let shown = studio.shoot_view(&View {
            display: Display { show: crate::view::Show::BLACKNESS, ..view.display.clone() },
            ..view.clone()
        });
        let covered = 1.0
            - differing_pixels(
                &studio.shoot_view(&View {
                    display: Display { cull: Cull::Game, ..view.display.clone() },
                    ..view.clone()
                }),
                &shown,
            ) as f32
                / (640.0 * 360.0);
        assert_eq!(covered > typed::<f32>(&game["pixels_covered"]) - 0.002, list.dropped == 0, "{covered}");
    });
}

#[test]
#[ignore = "needs ../shared"]
fn exact_gives_the_pixels_of_off() {
    for (world, _) in levels() {
        Studio::new(&world, [640, 360]).assert_exact_matches_off(120);
    }
}
