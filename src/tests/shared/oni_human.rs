//! Three maps that people made, and retail objects in stand-in levels.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::shared;
use crate::analysis::aim;
use crate::analysis::budget::{self, Sampling};
use crate::analysis::check::ProblemKind as Fault;
use crate::export::map::MapOptions;
use crate::play::collision::Solids;
use crate::play::standing::compass;
use crate::play::walker::Terrain;
use crate::scene::{Item, Ray, State, ThingKind, World};
use crate::tests::analysis::problems;
use crate::tests::kit::*;
use crate::tests::verifying::got;
use crate::tests::{maps, passing};

const MAPS: [&str; 3] = ["21", "22", "23"];

fn quake(level: &str) -> Arc<World> {
    open(&shared("oni/quake"), Some(level), &[]).unwrap()
}

/// By a rule of its own: from inside these maps, no wall is very near, and only a stray face shows its back.
#[track_caller]
fn assert_inside(world: &World, eye: Vec3) {
    let ways = compass(12).flat_map(|way| [-1.0, -0.3, 0.3, 1.0].map(|rise| (way + Vec3::Y * rise).normalize()));
    let is_wrong = |&way: &Vec3| {
        let nearest = |is_front: bool| {
            let is_wall =
                |quad: &crate::scene::Quad| quad.blocks_sight() && (quad.area_vector().dot(way) < 0.0) == is_front;
            world.first_hit(&Ray::new(eye, way, f32::MAX), |_, quad| is_wall(quad)).unwrap_or(f32::INFINITY)
        };
        nearest(true) < 2.0 || nearest(false) + 0.1 < nearest(true)
    };
    assert!(ways.filter(is_wrong).count() <= 1, "{}: {eye}", world.name);
}

#[test]
#[ignore = "needs ../shared"]
fn each_map_opens_on_a_view_of_the_place_and_is_culled_exactly() {
    for level in MAPS {
        let world = quake(level);
        let first = view(&world, "--time 0");
        assert_inside(&world, first.camera.position);
        let frames = settled(&world, &first);
        let pixels = (0..100u8).map(|index| Vec2::new(f32::from(index % 10) + 0.5, f32::from(index / 10) + 0.5) / 10.0);
        let seen: Vec<Item> = pixels.filter_map(|at| Some(frames.hits(at).first()?.item)).collect();
        assert!(seen.iter().all(|item| matches!(item, Item::Quad(_))), "{level}");
        let distinct = (0..seen.len()).filter(|&index| !seen[..index].contains(&seen[index])).count();
        assert!(distinct >= 12, "{level}: {distinct}");
        assert!(Studio::new(&world, [160, 90]).assert_exact_matches_off(20) < 1.0);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn only_the_open_map_leaks_and_every_camera_is_inside() {
    for level in MAPS {
        let world = quake(level);
        let found = problems(&world);
        assert_eq!(found.iter().any(|problem| problem.kind == Fault::Leak), level == "21");
        let sampling = Sampling { spacing: 72.0, directions: 1 };
        let samples = budget::survey(&world, &State::stored(&world), sampling, &Default::default()).unwrap();
        assert!(found.len() > 20 && samples.len() > 100);
        for camera in found.iter().map(|problem| problem.camera).chain(samples.iter().map(|sample| sample.camera)) {
            assert_inside(&world, camera.position);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn what_reach_finds_replays_and_starts_inside() {
    let world = quake("22");
    let found = passing::explore(&world, &State::stored(&world), world.start.unwrap());
    assert!(found.ways.len() > 400 && found.escapes.iter().any(|escape| escape.cause.name() == "leaning wall"));
    for escape in &found.escapes {
        assert_inside(&world, escape.from + Vec3::Y * 12.0);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_map_is_a_few_sheets_that_are_cropped_and_lit() {
    for level in MAPS {
        let folder = tempfile::tempdir().unwrap();
        let options = MapOptions { size: [800, 800].into(), ..MapOptions::default() };
        let sheets = maps::write(&quake(level), options, folder.path());
        assert!((2..=4).contains(&sheets.len()), "{level}");
        for sheet in sheets {
            let picture = image::open(&sheet).unwrap().into_luma8();
            let lit = picture.iter().filter(|&&grey| grey > 70).count() as f32 / picture.len() as f32;
            assert!(lit > 0.06, "{level}, {}: {lit}", sheet.display());
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_sheets_of_a_map_lose_no_floor() {
    for level in MAPS {
        let (places, lost) = maps::places_and_lost(&quake(level));
        assert!(places > 200 && lost.len() * 100 < places, "{level}: {} of {places}: {lost:?}", lost.len());
    }
}

#[test]
#[ignore = "needs ../shared"]
fn retail_objects_have_their_meshes_or_their_markers() {
    let [warehouse, tower] = ["1", "18"].map(|level| open(&shared("oni/retail-parts"), Some(level), &[]).unwrap());
    let cases = [
        (&warehouse, "--save-point none --camera 420,40,0,0,-12", "kind:mover"),
        (&warehouse, "--time 25 --camera 0,-385,55,0,-6", "kind:character"),
        (&tower, "--camera 230,900,200,0,-35 --no-labels", "kind:character"),
    ];
    for (world, options, subject) in cases {
        let mut studio = Studio::new(world, [640, 360]);
        let [with, without] =
            [String::new(), format!("--hide {subject}")].map(|more| studio.shoot(&format!("{options} {more}")));
        assert!(differing_pixels(&with, &without) > 500, "{options}");
    }
    assert_eq!(tower.things_with(ThingKind::Character, None).len(), 91);
    assert!(problems(&tower).iter().any(|problem| problem.kind == Fault::MissingClass));
}

/// The values are those of a separate program, written from the hashes' definitions.
#[test]
#[ignore = "needs ../shared"]
fn the_hashes_of_assets_are_as_defined() {
    let cases = [
        ("oni/retail-parts", ["c99d9e7e", "2b5518dc", "40c6ece2", "6f819834"]),
        ("oni/pc", ["21b35b8c", "a537d1e1", "fc25ab38", "fc25ab38"]),
        ("oni/world/pc", ["ea3f53d1", "8d63f761", "648e494a", "5ecc9cf1"]),
    ];
    for (game, hashes) in cases {
        let report = crate::verify::run(&[shared(game)], &Default::default()).unwrap();
        assert_eq!(["TXMP", "M3GM", "OBAN", "TRAM"].map(|tag| got(&report, &format!("{tag} hash"))), hashes);
        assert!(!report.retail);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn no_camera_in_level_9_goes_under_the_floor() {
    let world = open(&shared("oni/world/pc"), None, &[]).unwrap();
    let terrain = Terrain { world: &world, solids: &Solids::new(&world, &State::stored(&world)) };
    let found = problems(&world);
    assert!(found.iter().any(|problem| problem.message.contains("round uses flag 99")));
    let askew = aim::at(terrain, Item::Thing(thing_labelled(&world, ThingKind::Volume, "askew")));
    for camera in found.iter().map(|problem| problem.camera).chain(askew) {
        assert!(terrain.stance_below(camera.position, 18.1).is_some(), "{camera:?}");
    }
}
