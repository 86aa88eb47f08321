//! Everything in expected.json.

use std::sync::Arc;

use glam::Vec2;
use image::imageops::{FilterType, resize};
use serde_json::{Value, json};

use super::{pc, shared};
use crate::formats::oni::hash::TotalHash;
use crate::import::Catalog;
use crate::scene::{Scene, Target};
use crate::tests::culling::settled;
use crate::tests::kit::*;
use crate::view::{Cull, DEFAULT_SIZE, View};
use crate::visibility::pick;

fn expected() -> Value {
    serde_json::from_slice(&std::fs::read(shared("oni/expected.json")).unwrap()).unwrap()
}

fn levels() -> Vec<(Arc<Scene>, Value)> {
    let levels: Vec<_> =
        expected()["levels"].as_object().unwrap().iter().map(|(name, values)| (pc(name), values.clone())).collect();
    assert_eq!(levels.len(), 3);
    levels
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn typed<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

fn each_view(mut check: impl FnMut(&Arc<Scene>, &View, &Value)) {
    for (scene, values) in levels() {
        items(&values["views"])
            .iter()
            .for_each(|values| check(&scene, &view(&scene, &values["camera"].to_string()), values));
    }
}

fn crc(bytes: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(bytes))
}

#[test]
#[ignore = "needs ../shared"]
fn counts_and_checksums() {
    for (scene, values) in levels() {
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
            assert_eq!(fact(&scene, key), values[key], "{key}");
        }
        for (mask, count) in values["quads_with_flag"].as_object().unwrap() {
            let flag = crate::scene::QuadFlags::parse_one(mask).unwrap();
            assert_eq!(scene.quads_where(|quad| quad.stored_flags.contains(flag)).len(), *count, "{mask}");
        }
        for (name, sum) in values["texture_rgba_crc32"].as_object().unwrap() {
            let texture = scene.textures.iter().find(|texture| texture.name == *name).unwrap();
            assert_eq!(crc(scene[texture.frames[0]].top()), *sum, "{name}");
        }
        for (grid, volume) in items(&values["first_grids"]).iter().zip(&scene.volumes.all) {
            assert_eq!(json!({ "size": volume.grid.size, "crc32": crc(&volume.grid.cells) }), *grid);
        }
        let problems = crate::tests::analysis::problems(&scene);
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
        for level in Catalog::open(Some(&shared("oni").join(form))).unwrap().levels {
            let own = level.source.hash(&[], &mut Default::default()).unwrap();
            assert_eq!(format!("{:08x}", own.hash), expected()["levels"][&level.name]["hash"], "{form}");
            total.add(&level.name, &own);
        }
        assert_eq!(format!("{:08x}", total.finish()) == expected()["all_hash"], form == "pc");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn probes_and_pictures() {
    each_view(|scene, view, values| {
        let picture = Studio::new(scene, DEFAULT_SIZE).shoot_view(view);
        for probe in items(&values["probes"]) {
            assert_colour(picture[typed(&probe["at"])], typed(&probe["rgb"]), 4, &probe.to_string());
        }
        let reference =
            image::open(shared("oni/pictures").join(values["picture"].as_str().unwrap())).unwrap().into_rgba8();
        let [ours, theirs] = [picture, reference].map(|picture| resize(&picture, 160, 90, FilterType::Triangle));
        let difference =
            ours.iter().zip(theirs.iter()).map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / (160.0 * 90.0 * 3.0);
        println!("{}: mean difference {difference:.2}", values["picture"]);
        assert!(difference < 3.0);
    });
}

#[test]
#[ignore = "needs ../shared"]
fn picks() {
    each_view(|scene, view, values| {
        let (culler, projection) = (settled(scene, view), view.projection(scene, DEFAULT_SIZE));
        for expected in items(&values["picks"]) {
            let at = (typed::<Vec2>(&expected["at"]) + 0.5) / DEFAULT_SIZE.as_vec2();
            let Target::Quad(id) = pick::hits(scene, view, culler.list(), &projection, at)[0].target else {
                panic!("{expected}")
            };
            let found = json!({
                "at": expected["at"], "quad": id, "flags": scene[id].stored_flags.bits(), "object_id": scene[id].object,
                "texture": scene[scene[id].texture].name, "script_id": scene.script_ids.get(&id),
                "name": scene.debug_name(id).map(|name| &name.object),
            });
            assert_eq!(found, *expected);
        }
    });
}

#[test]
#[ignore = "needs ../shared"]
fn the_games_marks_and_cap() {
    each_view(|scene, view, values| {
        let Some(game) = values.get("game") else { return };
        let culler = settled(scene, &View { cull: Cull::Game, ..view.clone() });
        let (list, marked) = (culler.list(), typed::<f32>(&game["marked"]));
        println!("{}: {} marked, {marked} expected", values["picture"], list.marked());
        assert!((list.marked() as f32 / marked - 1.0).abs() < 0.15 && list.has_sky == game["sky"]);
        assert_eq!(list.drawn().count(), list.marked().min(8192));
        assert!(settled(scene, view).list().solid.len() >= typed(&game["on_screen"]));

        // The marked quads cover the picture, unless the cap takes some away.
        let mut studio = Studio::new(scene, [640, 360]);
        let shown = studio.shoot_view(&View { show: crate::view::Show::BLACKNESS, ..view.clone() });
        let covered = 1.0
            - differing_pixels(&studio.shoot_view(&View { cull: Cull::Game, ..view.clone() }), &shown) as f32
                / (640.0 * 360.0);
        assert_eq!(covered > typed::<f32>(&game["pixels_covered"]) - 0.002, list.dropped == 0, "{covered}");
    });
}

#[test]
#[ignore = "needs ../shared"]
fn exact_gives_the_pixels_of_off() {
    for (scene, _) in levels() {
        Studio::new(&scene, [640, 360]).assert_exact_matches_off(120);
    }
}
