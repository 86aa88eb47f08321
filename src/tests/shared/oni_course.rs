//! The obstacle course, whose values come from a separate program that follows the same rules.

use std::sync::Arc;

use glam::Vec3;
use serde_json::{Value, json};

use super::{items, pc, shared, typed};
use crate::play::collision::Solids;
use crate::play::crossing::{self, Crossing, Failure, Flight, FlightStyle};
use crate::play::reach::Reach;
use crate::play::routing::{LinkBlocker, Router, VolumeLinks};
use crate::play::walker::Terrain;
use crate::scene::{Ray, State, VolumeId, World};
use crate::tests::kit::open;
use crate::tests::walking::walk;

struct ObstacleCourse {
    world: Arc<World>,
    state: State,
    expected: Value,
}

fn course() -> ObstacleCourse {
    let world = open(&shared("oni/course/pc"), None, &[]).unwrap();
    let expected = serde_json::from_slice(&std::fs::read(shared("oni/course/expected.json")).unwrap()).unwrap();
    ObstacleCourse { state: State::stored(&world), world, expected }
}

fn explore(world: &World, from: Vec3) -> Reach {
    crate::tests::passing::explore(world, &State::stored(world), from)
}

#[test]
#[ignore = "needs ../shared"]
fn every_walk_ends_as_expected() {
    let ObstacleCourse { world, state, expected } = course();
    assert!(items(&expected["walks"]).len() > 50);
    for case in items(&expected["walks"]) {
        let name = &case["name"];
        let done = walk(&world, &state, typed(&case["from"]), &typed(&case["keys"]));
        assert_eq!(
            json!([done.walker.death.is_some(), done.landings.len()]),
            json!([case["dead"], items(&case["landings"]).len()]),
            "{name}"
        );
        assert!(
            typed::<Option<Vec3>>(&case["feet"]).is_none_or(|feet| feet.distance(done.walker.feet) < 0.02),
            "{name}"
        );
        for (landing, wanted) in done.landings.iter().zip(items(&case["landings"])) {
            let [tick, fall, damage] = ["tick", "fall", "damage"].map(|key| typed::<f32>(&wanted[key]));
            assert!(
                landing.tick as f32 == tick
                    && (landing.fall - fall).abs() < 0.02
                    && (landing.damage - damage).abs() < 0.001,
                "{name}"
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn links_and_routes_are_as_expected_and_cross_no_wall() {
    let ObstacleCourse { world, state, expected } = course();
    let mut router = Router::new(&world, &state);
    let solids = Solids::new(&world, &state);
    let blocked: Vec<_> = router
        .links
        .all()
        .filter(|link| link.closure == Some(LinkBlocker::Blocked))
        .map(|link| [link.from, link.to])
        .collect();
    assert_eq!(json!([router.links.all().count(), blocked]), json!([expected["links"], expected["blocked"]]));
    assert_eq!(items(&expected["routes"]).len(), 20);
    for case in items(&expected["routes"]) {
        let name = &case["name"];
        let from = typed(&case["from"]);
        let route = router.route(from, typed(&case["to"]));
        assert_eq!(json!([route.volumes, route.failure.is_none()]), json!([case["bnvs"], case["walkable"]]), "{name}");
        assert!(
            typed::<Option<f32>>(&case["length"]).is_none_or(|length| (route.length(from) / length - 1.0).abs() < 0.03),
            "{name}"
        );
        for (a, b) in [from].iter().chain(&route.waypoints).zip(&route.waypoints) {
            let is_wall = |id, quad: &crate::scene::Quad| solids.block(id, quad) && quad.object.is_none();
            assert_eq!(world.first_hit(&Ray::between(a + Vec3::Y * 9.0, b + Vec3::Y * 9.0), is_wall), None, "{name}");
        }
    }
    for (level, count) in [("1", 8), ("2", 136), ("8", 0)] {
        let world = pc(level);
        assert_eq!(
            VolumeLinks::new(&world, &State::stored(&world)).all().filter(|link| link.closure.is_none()).count(),
            count
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn reach_finds_the_expected_bnvs_and_ways_out() {
    let ObstacleCourse { world, expected, .. } = course();
    assert_eq!(items(&expected["reaches"]).len(), 12);
    for case in items(&expected["reaches"]) {
        let found = explore(&world, typed::<Option<Vec3>>(&case["from"]).or(world.start).unwrap());
        assert_eq!(
            json!([Vec::from_iter(found.ways.keys()), !found.escapes.is_empty()]),
            json!([case["bnvs"], case["leaks"]]),
            "{}",
            case["name"]
        );
    }
    assert!(!explore(&pc("8"), Vec3::Z * 648.0).escapes.is_empty());
}

#[test]
#[ignore = "needs ../shared"]
fn the_ruler_crosses_the_gaps_and_ledges_that_the_course_expects_a_player_to() {
    let ObstacleCourse { world, state, expected } = course();
    let terrain = Terrain { world: &world, solids: &Solids::new(&world, &state) };
    let cross = |names: [&str; 2]| {
        let points = names.map(|name| world[typed::<VolumeId>(&expected["bnvs"][name])].floor_centre());
        let [there, _] = crossing::both_ways(terrain, points).unwrap();
        there
    };
    assert!(matches!(cross(["gap_start", "gap_near"]), Crossing::Runs { .. }));
    assert!(matches!(cross(["stairs_foot", "stairs_head"]), Crossing::Runs { .. }));
    assert!(matches!(cross(["gap_near", "gap_far"]), Crossing::Flies(Flight { style: FlightStyle::TappedJump, .. })));
    assert!(matches!(cross(["gap_far", "gap_beyond"]), Crossing::Fails(Failure::TooFar(_))));
    assert!(matches!(cross(["ledge_foot", "ledge"]), Crossing::Flies(Flight { style: FlightStyle::HeldJump, .. })));
    assert!(matches!(cross(["ledge", "ledge_too_high"]), Crossing::Fails(Failure::TooHigh(_))));
    assert!(matches!(cross(["drop_top", "drop_harmless"]), Crossing::Flies(Flight { harm: 0.0, .. })));
    assert!(matches!(cross(["drop_harmless", "drop_harmful"]), Crossing::Flies(Flight { harm: 0.33..0.34, .. })));
    assert_eq!(cross(["drop_harmful", "drop_deadly"]), Crossing::Fails(Failure::Deadly));
}
