//! Where a player can stand, and other rules of geometry, under seeded turns and offsets.

use glam::{Affine3A, Vec3, vec3};

use super::analysis::problems;
use super::kit::*;
use super::walking::floor;
use crate::analysis::budget::{self, Sampling};
use crate::analysis::check::ProblemKind;
use crate::demo::draft::Draft;
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::objects::{Character, Details};
use crate::formats::oni::texture::TextureFlags;
use crate::play::collision::Solids;
use crate::play::walker::Terrain;
use crate::scene::geometry::BOX_FACES;
use crate::scene::{Aabb, Camera, State, World};
use crate::view::View;

const HALL: Aabb = Aabb { min: vec3(-80.0, 0.0, -80.0), max: vec3(80.0, 60.0, 80.0) };

/// Six quads that face outwards.
fn block(draft: &mut Draft, min: Vec3, max: Vec3) {
    for face in BOX_FACES {
        draft.add_face("block", &face.map(|corner| Aabb { min, max }.corners()[corner]), GREY, NO_FLAGS);
    }
}

/// With a pillar, a low shelf, a fence, and a rock that rises through the roof.
fn hall() -> Draft {
    let mut draft = draft();
    closed_box(&mut draft, HALL, GREY);
    block(&mut draft, vec3(20.0, -1.0, 20.0), vec3(60.0, 61.0, 60.0));
    block(&mut draft, vec3(-60.0, 12.0, 20.0), vec3(-20.0, 14.0, 60.0));
    panel(&mut draft, vec3(0.0, 15.0, -40.0), 15.0, GREY, NO_FLAGS);
    for step in 0..5u8 {
        let min =
            vec3(100.0 + 30.0 * f32::from(step % 2), 50.0 + 5.0 * f32::from(step), f32::from(step) * 50.0 - 120.0);
        closed_box(&mut draft, Aabb { min, max: min + vec3(40.0, 90.0, 40.0) }, GREY);
    }
    floor(&mut draft, vec3(70.0, 70.0, 0.0), 20.0);
    draft
}

/// One BNV over all of it, whose grid is clear everywhere, as compilers leave cells in rock.
fn with_volume(draft: Draft, placement: Affine3A) -> Draft {
    let mut draft = placed(draft, placement);
    draft.add_volume(HALL.transformed(placement), None, |_| 0);
    draft
}

#[test]
fn a_player_stands_only_in_the_open_with_room_for_the_head_and_the_eye() {
    let cases = [
        ("the middle", Vec3::ZERO, true),
        ("behind the fence", vec3(0.0, 0.0, -48.0), true),
        ("on the shelf", vec3(-40.0, 14.0, 40.0), true),
        ("under the shelf", vec3(-40.0, 0.0, 40.0), false),
        ("in the pillar", vec3(40.0, 0.0, 40.0), false),
        ("against a wall", vec3(-79.0, 0.0, 0.0), false),
        ("in the air", vec3(0.0, 30.0, 0.0), false),
        ("on the roof", vec3(0.0, 60.0, 0.0), false),
        ("on a rock outside", vec3(75.0, 70.0, 0.0), false),
    ];
    for seed in 0..16 {
        let placement = random_placement(seed);
        let world = world(placed(hall(), placement));
        let terrain = Terrain { world: &world, solids: &Solids::new(&world, &State::stored(&world)) };
        for (name, feet, can_stand) in cases {
            assert_eq!(terrain.stance_at(placement.transform_point3(feet)).is_some(), can_stand, "{name}, seed {seed}");
        }
    }
}

fn assert_in_the_hall(camera: Camera, placement: Affine3A) {
    let eye = placement.inverse().transform_point3(camera.position);
    let pillar = Aabb { min: vec3(20.0, 0.0, 20.0), max: vec3(60.0, 60.0, 60.0) };
    assert!(HALL.grown(-2.0).contains(eye) && pillar.distance(eye) > 2.0, "{eye}");
}

#[test]
fn leaks_and_budgets_are_seen_only_from_where_a_player_can_stand() {
    for seed in 0..6 {
        let (placement, mut holed) = (random_placement(seed), hall());
        holed.faces.remove(4);
        let [sealed, holed] = [hall(), holed].map(|draft| world(with_volume(draft, placement)));
        let leaks = |world: &World| {
            Vec::from_iter(problems(world).into_iter().filter(|problem| problem.kind == ProblemKind::Leak))
        };
        let in_walls = |problem: &crate::analysis::check::Problem| problem.message.contains("in a wall");
        assert_eq!(leaks(&sealed).len(), 0, "seed {seed}");
        assert!(leaks(&holed).iter().any(in_walls), "seed {seed}");

        let sampling = Sampling { spacing: 24.0, directions: 1 };
        let samples = budget::survey(&sealed, &State::stored(&sealed), sampling, &Default::default()).unwrap();
        assert!(samples.len() > 30);
        for camera in samples.iter().map(|sample| sample.camera).chain(leaks(&holed).iter().map(|leak| leak.camera)) {
            assert_in_the_hall(camera, placement);
        }
    }
}

#[test]
fn a_player_who_faces_a_wall_or_is_shut_in_gets_a_view_of_the_place() {
    for seed in 0..6 {
        let (placement, mut draft) = (random_placement(seed), hall());
        let is_shut_in = seed % 2 == 1;
        if is_shut_in {
            closed_box(&mut draft, Aabb { min: vec3(-104.0, 0.0, -8.0), max: vec3(-88.0, 24.0, 8.0) }, GREY);
        }
        let mut draft = placed(draft, placement);
        let towards_wall = placement.transform_vector3(Vec3::NEG_X);
        let feet = placement.transform_point3(Vec3::X * if is_shut_in { -96.0 } else { -72.0 });
        let player = Character { flags: Character::PLAYER, ..Character::default() };
        draft.add_object(feet, towards_wall.x.atan2(towards_wall.z).to_degrees(), Details::Character(player.into()));
        let camera = view(&world(draft), "--time 0").camera;
        assert_in_the_hall(camera, placement);
        assert!(camera.forward().dot(towards_wall) < 0.0, "seed {seed}");
        assert_eq!(camera.position.distance(feet + Vec3::Y * 18.0) > 0.1, is_shut_in);
    }
}

#[test]
fn a_lightmap_shows_whole_on_its_wall() {
    for seed in 0..24 {
        let (placement, mut draft) = (random_placement(seed), draft());
        let placement = placement * Affine3A::from_rotation_x(if seed % 3 == 0 { 0.4 } else { 0.0 });
        super::culling::tiled_wall(&mut draft, Vec3::ZERO, 24, NO_FLAGS);
        let half = Aabb::around(draft.faces.iter().flat_map(|face| face.quad.corners)).size().x / 2.0;
        let shadow = paint(&mut draft, "SHADOW", [0, 0, 0, 128], TextureFlags::empty());
        panel(&mut draft, Vec3::ZERO, half, shadow, QuadFlags::TRANSPARENT);
        let mut studio = Studio::new(&world(placed(draft, placement)), [64, 64]);
        for eye in [vec3(0.3, 0.1, 1.0), vec3(0.0, 0.0, 12.0), vec3(-1.0, 0.4, 0.8)] {
            let eye = placement.transform_point3(eye * half);
            let fov = (0.5 * half / eye.distance(placement.translation.into())).to_degrees();
            let camera = Camera { fov, ..Camera::looking_along(eye, Vec3::from(placement.translation) - eye) };
            let picture = studio.shoot_view(&View { camera, ..View::default() });
            for &pixel in picture.pixels() {
                assert_colour(pixel, [50; 3], 2, &format!("seed {seed}"));
            }
        }
    }
}

#[test]
fn a_sliver_is_one_and_a_thin_trim_is_not_wherever_they_lie() {
    for seed in 0..24 {
        let mut draft = draft();
        draft.add_face("sliver", &[Vec3::ZERO, vec3(7.0, 3.0, 1.0), vec3(70.0, 30.0, 10.0)], GREY, NO_FLAGS);
        draft.add_face("trim", &[Vec3::Y, vec3(90.0, 1.0, 0.0), vec3(90.0, 1.05, 0.0)], GREY, NO_FLAGS);
        let found = problems(&world(placed(draft, random_placement(seed))));
        let found: Vec<_> = found.into_iter().map(|problem| (problem.kind, problem.quads)).collect();
        let expected =
            [(ProblemKind::NotChecked, vec![]), (ProblemKind::DegenerateQuad, vec![crate::scene::QuadId(0)])];
        assert_eq!(found, expected, "seed {seed}");
    }
}
