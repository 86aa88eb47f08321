//! The builder's tools, each against a level with one known fault.

use std::sync::Arc;

use glam::{Vec3, vec3};

use super::culling::tiled_wall;
use super::kit::*;
use crate::analysis::budget::{self, Sampling};
use crate::analysis::check::{self, Problem, ProblemKind, Severity};
use crate::analysis::diff::Diff;
use crate::analysis::tour;
use crate::demo::draft::Draft;
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::texels::TexelType;
use crate::formats::oni::texture::{TextureContent, TextureFlags};
use crate::frame::Pace;
use crate::scene::{Aabb, Camera, QuadId, State, World};
use crate::support::progress::Progress;
use crate::view::{Cull, DEFAULT_SIZE, Display, View};
use crate::visibility::Effort;

pub fn problems(world: &World) -> Vec<Problem> {
    check::run(world, &Default::default(), &[], Default::default(), &Progress::default(), Default::default())
        .unwrap()
        .problems
}

pub fn kinds(world: &World) -> Vec<ProblemKind> {
    problems(world).iter().map(|problem| problem.kind).collect()
}

#[test]
fn sound_levels_have_no_problems() {
    for world in [built_in(), load(&sample())] {
        assert!(world.quads.len() >= 40 && world.volumes.all.len() >= 2);
        assert_eq!(problems(&world).iter().map(|problem| &problem.message).collect::<Vec<_>>(), [""; 0]);
    }
}

#[test]
fn each_fault_is_found_once_with_a_camera_that_sees_it() {
    const MIDDLE: Vec3 = vec3(80.0, 20.0, 60.0);
    type Damage = fn(&mut Draft);
    let cases: [(Damage, &[ProblemKind]); 10] = [
        (|draft| draft.textures[1].content = TextureContent::Missing, &[ProblemKind::MissingTexture]),
        (
            |draft| _ = panel(draft, Vec3::X * 5000.0, 5.0, GREY, NO_FLAGS),
            &[ProblemKind::OutsideWorld, ProblemKind::NotInOctree],
        ),
        (|draft| _ = panel(draft, MIDDLE, 5.0, GREY, QuadFlags::GHOST), &[ProblemKind::OrphanGhost]),
        (
            |draft| {
                for _ in 0..3 {
                    panel(draft, MIDDLE, 5.0, GREY, NO_FLAGS);
                }
            },
            &[ProblemKind::DuplicateQuad],
        ),
        (
            |draft| _ = draft.add_face("line", &[MIDDLE, MIDDLE + 1.0, MIDDLE + 2.0], GREY, NO_FLAGS),
            &[ProblemKind::DegenerateQuad],
        ),
        (|draft| draft.faces[4].quad.flags |= QuadFlags::INVISIBLE | QuadFlags::NO_COLLISION, &[ProblemKind::Leak]),
        (|draft| draft.faces[2].quad.flags |= QuadFlags::INVISIBLE | QuadFlags::NO_COLLISION, &[ProblemKind::Leak]),
        (
            |draft| _ = draft.add_volume(Aabb::at(vec3(80.0, 500.0, 80.0)).grown(20.0), None, |_| 9),
            &[ProblemKind::UnreachableRoom],
        ),
        (
            |draft| _ = draft.add_volume(Aabb { min: Vec3::Y * 500.0, max: Vec3::splat(1100.0) }, None, |_| 9),
            &[ProblemKind::UnreachableRoom, ProblemKind::GridSize],
        ),
        (
            |draft| {
                let odd =
                    draft.add_texture("ODD", &[image::RgbaImage::new(12, 8)], TexelType::Rgb888, TextureFlags::empty());
                panel(draft, MIDDLE, 5.0, odd, NO_FLAGS);
            },
            &[ProblemKind::TextureSize],
        ),
    ];
    for (add_fault, expected) in cases {
        let mut draft = rooms(&[[0, 0]], &[]);
        add_fault(&mut draft);
        let world = world(draft);
        let found = problems(&world);
        assert!(!found.is_empty());
        assert_eq!(found.iter().map(|problem| problem.kind).collect::<Vec<_>>(), expected);
        for problem in found {
            let projection = View { camera: problem.camera, ..View::default() }.projection(&world, DEFAULT_SIZE);
            assert!(projection.may_see(world.bounds_of(problem.item().unwrap())), "{problem:?}");
        }
    }
}

#[test]
fn an_invisible_barrier_is_no_leak() {
    let mut draft = rooms(&[[0, 0]], &[]);
    draft.faces[4].quad.flags |= QuadFlags::INVISIBLE;
    assert_eq!(kinds(&world(draft)), []);
}

#[test]
fn a_broken_quad_and_an_overflowing_leaf_are_errors() {
    let mut level = sample();
    level.environment.quads[20].points[0] = 9999;
    level.environment.octree.as_mut().unwrap().quad_list.extend([0; 5000]);
    let found = problems(&load(&level));
    assert_eq!(
        found.iter().map(|problem| (problem.kind, problem.kind.severity())).collect::<Vec<_>>(),
        [ProblemKind::LeafOverflow, ProblemKind::BrokenQuad].map(|kind| (kind, Severity::Error))
    );
    assert_eq!(found[1].quads, [QuadId(20)]);
}

#[test]
fn the_budget_finds_a_dense_wall_and_agrees_with_a_shot() {
    let mut draft = rooms(&[[0, 0]], &[]);
    tiled_wall(&mut draft, vec3(80.0, 25.0, 2.0), 24, NO_FLAGS);
    let world = world(draft);
    let samples = budget::survey(&world, &State::stored(&world), Sampling::default(), &Progress::default()).unwrap();
    let worst = samples[0];
    assert!(samples.len() == 9 && samples.is_sorted_by(|a, b| a.visible >= b.visible) && worst.visible >= 24 * 24);
    assert_eq!(
        settled(
            &world,
            &View {
                camera: worst.camera,
                display: Display { cull: Cull::Game, ..Display::default() },
                ..View::default()
            }
        )
        .frame()
        .visible
        .quads
        .marked(),
        worst.visible
    );
}

#[test]
fn the_budget_counts_the_marks_that_a_turning_camera_keeps() {
    let mut draft = rooms(&[[0, 0]], &[]);
    let first = draft.faces.len();
    tiled_wall(&mut draft, vec3(80.0, 25.0, 158.0), 24, NO_FLAGS);
    for face in &mut draft.faces[first..] {
        face.quad.flags |= QuadFlags::TWO_SIDED;
    }
    tiled_wall(&mut draft, vec3(80.0, 25.0, 2.0), 24, NO_FLAGS);
    let world = world(draft);
    let samples = budget::survey(&world, &State::stored(&world), Sampling::default(), &Progress::default()).unwrap();
    let most_moving = samples.iter().map(|sample| sample.moving).max().unwrap();
    let turn =
        (0..72).map(|frame| Camera { position: vec3(80.0, 18.0, 80.0), yaw: frame as f32 * 10.0, ..Camera::default() });
    let kept = most_marked(&world, turn);
    assert!(samples[0].visible < 2 * 24 * 24 && (2 * 24 * 24..=most_moving).contains(&kept), "{kept} of {most_moving}");
}

/// In any frame of a flight, with the game's culling.
fn most_marked(world: &Arc<World>, flight: impl Iterator<Item = Camera>) -> usize {
    let mut frames = TestFrames::new(world, Effort::LIGHT);
    let mut marked = |camera| {
        frames.update(
            &View { camera, display: Display { cull: Cull::Game, ..Display::default() }, ..View::default() },
            Pace::Live,
        );
        frames.frame().visible.quads.marked()
    };
    flight.map(&mut marked).max().unwrap()
}

#[test]
fn the_built_in_level_stays_under_the_cap_in_flight() {
    let world = built_in();
    let mut most = Vec::new();
    for seed in (0..12).step_by(2) {
        most.push(most_marked(&world, tour::cameras(&world, seed, 10.0).take(300)));
        // With Shift held, through the walls, and turning up to twice round in a second.
        let mut random = fastrand::Rng::with_seed(seed);
        let mut camera = world.default_camera();
        let mut goal = camera.position;
        let flight = (0..600).map(|_| {
            if camera.position == goal {
                goal = random_point(&mut random, world.bounds);
            }
            camera.position = camera.position.move_towards(goal, 4.0 * world.scale.speed / 60.0);
            camera.yaw += 1.0 + seed as f32;
            camera.pitch = camera.yaw.to_radians().mul_add(0.7, 1.0).sin() * 30.0;
            camera
        });
        most.push(most_marked(&world, flight));
    }
    assert!(most.iter().all(|marked| (1000..=8192).contains(marked)), "{most:?}");
}

#[test]
fn a_diff_follows_geometry_not_indices() {
    let old = rooms(&[[0, 0]], &[]);
    let mut new = rooms(&[[0, 0]], &[]);
    new.faces.reverse();
    new.faces[1].quad.corners.rotate_left(1);
    new.faces[1].quad.uvs.rotate_left(1);
    let old = world(old);
    new.faces[2].quad.shades[0] = [1, 2, 3];
    new.faces[3].quad.flags |= QuadFlags::DANGER;
    new.faces[4].quad.texture = GREY;
    new.faces[5].quad.corners[0].y += 1.0;
    panel(&mut new, Vec3::ONE, 1.0, GREY, NO_FLAGS);
    let diff = Diff::between(&old, &world(new));
    assert_eq!((&diff.added[..], &diff.removed[..]), (&[QuadId(5), QuadId(7)][..], &[QuadId(1)][..]));
    assert_eq!(diff.changed.iter().map(|change| change.what()).collect::<Vec<_>>(), ["shade", "flags", "texture"]);
    assert!(Diff::between(&old, &old).is_empty());
}

#[test]
fn a_stair_volume_has_its_true_shape() {
    let world = built_in();
    let stairs = world.volumes.all.iter().find(|volume| volume.slope.is_some()).unwrap();
    let faces = world.volumes.faces(stairs);
    assert!(faces.len() >= 6 && faces.iter().flatten().all(|&corner| world.volumes.contains(stairs, corner)));
    assert!(!world.volumes.contains(stairs, stairs.bounds.min + 1.0), "under the top step");
    assert!(world.volumes.contains(stairs, stairs.floor_centre()));
}

#[test]
fn quads_that_span_the_world_are_checked_like_any_others() {
    let mut level = sample();
    let mut random = fastrand::Rng::with_seed(1);
    let environment = &mut level.environment;
    for _ in 0..3000 {
        let first = environment.points.len() as u32;
        environment.points.extend([(); 4].map(|()| random_point(&mut random, Aabb::default().grown(4000.0))));
        environment.quads.push(crate::formats::oni::environment::QuadRecord {
            points: [0, 1, 2, 3].map(|corner| first + corner),
            ..environment.quads[0]
        });
        environment.quad_textures.push(0);
        environment.quad_planes.push(environment.quad_planes[0]);
    }
    environment.debug_names = Default::default();
    let lost = problems(&load(&level)).into_iter().filter(|problem| problem.kind == ProblemKind::NotInOctree);
    assert_eq!(lost.map(|problem| problem.quads.len()).sum::<usize>(), 3000);
}
