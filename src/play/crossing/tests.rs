use glam::{Affine3A, Quat, vec3};

use super::*;
use crate::play::collision::Solids;
use crate::scene::geometry::BOX_FACES;
use crate::scene::{Aabb, State};
use crate::tests::kit::*;

/// A solid block along the x axis, with its top at a height.
fn block([near, far]: [f32; 2], top: f32) -> Aabb {
    Aabb { min: vec3(near, -200.0, -30.0), max: vec3(far, top, 30.0) }
}

/// Crosses between two points among blocks: as they are, and turned and far from the origin.
fn cross(blocks: &[Aabb], points: [Vec3; 2]) -> [Option<[Crossing; 2]>; 2] {
    let far_away = Affine3A::from_rotation_translation(Quat::from_rotation_y(0.6), vec3(-1500.0, 100.0, 1200.0));
    [Affine3A::IDENTITY, far_away].map(|placement| {
        let mut draft = draft();
        for corners in blocks.iter().map(|block| block.transformed_corners(placement)) {
            for face in BOX_FACES {
                draft.add_face("block", &face.map(|corner| corners[corner]), GREY, NO_FLAGS);
            }
        }
        let world = &world(draft);
        let terrain = Terrain { world, solids: &Solids::new(world, &State::stored(world)) };
        both_ways(terrain, points.map(|point| placement.transform_point3(point)))
    })
}

fn gist(crossing: &Crossing) -> String {
    match crossing {
        Crossing::Flies(Flight { style, is_late, harm, .. }) => {
            format!("{style:?}{} {:.0}%", if *is_late { " late" } else { "" }, harm * 100.0)
        }
        Crossing::Fails(Failure::TooFar(_)) => "TooFar".into(),
        Crossing::Fails(Failure::TooHigh(height)) => format!("TooHigh {height:.1}"),
        Crossing::Fails(Failure::Blocked(_)) => "Blocked".into(),
        other => format!("{other:?}"),
    }
}

#[track_caller]
fn assert_crossings(blocks: &[Aabb], points: [Vec3; 2], expected: [&str; 2]) {
    for found in cross(blocks, points) {
        assert_eq!(found.unwrap().each_ref().map(gist), expected, "{points:?}");
    }
}

#[test]
fn a_gap_takes_the_easiest_jump_that_clears_it_and_each_way_has_its_own_answer() {
    let cases = [
        (25.0, 0.0, ["TappedJump 0%"; 2]),
        (45.0, 0.0, ["HeldJump 0%"; 2]),
        (53.0, 0.0, ["HeldJump late 0%"; 2]),
        (70.0, 0.0, ["TooFar"; 2]),
        (20.0, 14.0, ["HeldJump 0%", "Drop 0%"]),
        (20.0, 75.0, ["TooHigh 56.9", "Drop 33%"]),
        (20.0, 150.0, ["TooHigh 131.9", "Fails(Deadly)"]),
    ];
    for (gap, rise, expected) in cases {
        let blocks = [block([-100.0, 0.0], 0.0), block([gap, 200.0], rise)];
        assert_crossings(&blocks, [Vec3::ZERO, vec3(gap, rise, 0.0)], expected);
    }
}

#[test]
fn points_away_from_the_edges_or_up_a_wall_ask_about_what_lies_between() {
    let near = block([-100.0, 0.0], 0.0);
    assert_crossings(&[near, block([25.0, 200.0], 0.0)], [Vec3::X * -80.0, Vec3::X * 150.0], ["TappedJump 0%"; 2]);
    assert_crossings(&[near, block([0.0, 200.0], 14.0)], [Vec3::ZERO, Vec3::Y * 14.0], ["HeldJump 0%", "Drop 0%"]);
    for (length, is_within_a_jump) in [(46.0, true), (47.0, false)] {
        for found in cross(&[near], [Vec3::X * -70.0, Vec3::X * (length - 70.0)]) {
            assert_eq!(found.unwrap()[0], Crossing::Runs { is_within_a_jump });
        }
    }
    assert_eq!(cross(&[near], [Vec3::ZERO, Vec3::Y * -50.0]), [None, None]);
}

#[test]
fn a_wall_in_a_gap_stops_the_jump() {
    let blocks = [block([-100.0, 0.0], 0.0), block([12.0, 14.0], 60.0), block([25.0, 200.0], 0.0)];
    assert_crossings(&blocks, [Vec3::ZERO, Vec3::X * 25.0], ["Blocked"; 2]);
}

#[test]
fn a_wall_far_beyond_a_gap_is_what_is_blamed() {
    let blocks = [block([-100.0, 0.0], 0.0), block([25.0, 400.0], 0.0), block([300.0, 302.0], 60.0)];
    assert_crossings(&blocks, [Vec3::ZERO, Vec3::X * 350.0], ["Blocked"; 2]);
}
