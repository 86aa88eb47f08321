//! The three ways to fill the visibility vector, and picking.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use glam::{Vec2, Vec3, vec3};
use proptest::prelude::*;

use super::kit::*;
use crate::analysis::tour;
use crate::demo::draft::Draft;
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::texture::TextureFlags;
use crate::frame::Pace;
use crate::scene::{Aabb, Camera, Item, QuadId};
use crate::view::{Cull, DEFAULT_SIZE, Display, View};

const GAME_CAP: usize = 8192;

thread_local! {
    pub static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: it only counts, and leaves the work to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn step(frames: &mut TestFrames, view: &View) -> Vec<QuadId> {
    frames.update(view, Pace::Live);
    frames.frame().visible.quads.drawn().collect()
}

/// Tiles of 2 x 2 units that face +z.
pub fn tiled_wall(draft: &mut Draft, centre: Vec3, side: u16, flags: QuadFlags) {
    for tile in 0..side * side {
        let offset =
            vec3((tile % side).into(), (tile / side).into(), 0.0) * 2.0 - vec3(1.0, 1.0, 0.0) * f32::from(side - 1);
        panel(draft, centre + offset, 1.0, GREY, flags);
    }
}

/// Loose quads and walls of tiles at all angles, some with holes or a bend, some cut out or two-sided.
pub fn rubble(seed: u64) -> Draft {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut draft = draft();
    let holes = paint(&mut draft, "HOLES", [0, 0, 0, 0], TextureFlags::empty());
    for _ in 0..40 {
        let origin = random_point(&mut random, Aabb::default().grown(120.0));
        let (u, v) = random_point(&mut random, Aabb::default().grown(1.0)).normalize().any_orthonormal_pair();
        let side = random.u8(1..7);
        let size = 4.0 + random.f32() * 30.0;
        let bend = if random.bool() { 0.0 } else { random.f32() * 0.05 };
        let flags = [NO_FLAGS, NO_FLAGS, QuadFlags::TWO_SIDED][random.usize(..3)];
        for tile in 0..side * side {
            let corner = |[i, j]: [u8; 2]| {
                let [i, j] = [tile % side + i, tile / side + j].map(f32::from);
                origin + (u * i + v * j) * size + u.cross(v) * bend * (i * j).sin()
            };
            let texture = if random.u8(..12) == 0 { holes } else { GREY };
            let face = draft.add_face(
                "tile",
                &[[0, 0], [1, 0], [1, 1], [0, 1]].map(corner)[..random.usize(3..12).min(4)],
                texture,
                flags,
            );
            face.quad.shades = [[(); 3].map(|()| random.u8(..)); 4];
        }
    }
    draft
}

#[test]
fn exact_gives_the_pixels_of_off_in_the_built_in_level() {
    let share = Studio::new(&built_in(), [400, 225]).assert_exact_matches_off(90);
    assert!(share < 0.3, "exact drew {share} of the level");
}

#[test]
fn exact_gives_the_pixels_of_off_in_rubble_at_any_size() {
    for (seed, size) in [[640, 360], [256, 144], [97, 301], [16, 9]].into_iter().enumerate() {
        Studio::new(&world(rubble(seed as u64)), size).assert_exact_matches_off(50);
    }
}

#[test]
fn exact_draws_what_the_files_octree_omits() {
    let mut level = sample();
    for leaf in &mut level.environment.octree.as_mut().unwrap().leaves {
        leaf.packed_quads = 0;
    }
    let mut studio = Studio::new(&load(&level), [33, 33]);
    studio.assert_centre("--cull exact", [200, 0, 0]);
    studio.assert_centre("--cull game", [0, 0, 200]);
}

#[test]
fn a_wall_of_small_tiles_hides_what_is_behind_it() {
    let mut draft = draft();
    tiled_wall(&mut draft, Vec3::ZERO, 40, NO_FLAGS);
    tiled_wall(&mut draft, Vec3::Z * -60.0, 20, NO_FLAGS);
    let world = world(draft);
    let drawn: Vec<QuadId> =
        settled(&world, &view(&world, "--camera 0,0,50,0,0")).frame().visible.quads.drawn().collect();
    assert!(drawn.len() > 700 && drawn.iter().all(|quad| quad.0 < 1600), "{} drawn", drawn.len());
}

#[test]
fn rays_stop_at_walls_but_not_at_quads_that_do_not_occlude() {
    for (flags, sees_behind) in [
        (NO_FLAGS, false),
        (QuadFlags::NO_OCCLUSION, true),
        (QuadFlags::TRANSPARENT, true),
        (QuadFlags::INVISIBLE, true),
    ] {
        let mut draft = draft();
        tiled_wall(&mut draft, vec3(0.0, 0.0, -100.0), 6, NO_FLAGS);
        tiled_wall(&mut draft, vec3(0.0, 0.0, 5.0), 30, flags);
        let world = world(draft);
        let culler = settled(&world, &view(&world, "--camera 0.3,0.2,30,0,0 --cull game"));
        assert_eq!(
            (culler.frame().visible.quads.drawn().any(|quad| quad.0 < 36), culler.frame().visible.quads.has_sky),
            (sees_behind, sees_behind),
            "{flags:?}"
        );
    }
}

#[test]
fn marks_age_while_the_camera_moves_and_freeze_when_it_rests() {
    let mut draft = draft();
    tiled_wall(&mut draft, vec3(200.0, 200.0, 0.0), 8, NO_FLAGS);
    let world = world(draft);
    let facing = view(&world, "--camera 200,200,60,0,0 --cull game");
    let mut culler = settled(&world, &facing);
    assert!(!culler.builder.is_settling() && (0..99).all(|_| step(&mut culler, &facing).len() == 64));
    let away = |frame: &u8| View {
        camera: Camera { position: facing.camera.position + Vec3::Z * f32::from(*frame), yaw: 180.0, ..facing.camera },
        ..facing.clone()
    };
    let frames_remembered = (0..99).take_while(|frame| !step(&mut culler, &away(frame)).is_empty()).count();
    assert!((24..36).contains(&frames_remembered), "{frames_remembered}");
}

#[test]
fn the_cap_keeps_the_lowest_indices_and_missed_shows_the_rest() {
    let mut draft = draft();
    tiled_wall(&mut draft, Vec3::ZERO, 100, NO_FLAGS);
    let world = world(draft);
    let game = settled(&world, &view(&world, "--camera 0,0,300,0,0 --cull game --show missed"));
    assert_eq!(
        (game.frame().visible.quads.solid.len(), game.frame().visible.quads.dropped),
        (GAME_CAP, 10_000 - GAME_CAP)
    );
    assert_eq!(game.frame().visible.missed, (GAME_CAP as u32..10_000).map(QuadId).collect::<Vec<_>>());
    assert_eq!(settled(&world, &view(&world, "--camera 0,0,300,0,0")).frame().visible.quads.solid.len(), 10_000);
}

#[test]
fn the_solid_pass_is_sorted_by_texture_and_then_by_index() {
    let world = built_in();
    let culler = settled(&world, &view(&world, "--cull game"));
    assert!(
        culler.frame().visible.quads.solid.len() > 1000
            && culler.frame().visible.quads.solid.is_sorted_by_key(|&quad| (world[quad].texture, quad))
    );
}

#[test]
fn frozen_culling_keeps_its_quads() {
    let world = built_in();
    let here = view(&world, "--cull exact");
    let there = view(&world, "--camera 0,500,0,0,-89");
    let mut culler = settled(&world, &here);
    let kept = culler.frame().visible.quads.solid.clone();
    culler.builder.freeze(true);
    step(&mut culler, &there);
    assert_eq!(culler.frame().visible.quads.solid, kept);
}

#[test]
fn a_frame_of_a_walk_allocates_nothing() {
    let world = built_in();
    for cull in [Cull::Exact, Cull::Game] {
        let views = tour::cameras(&world, 1, 6.0).take(200).map(|camera| View {
            camera,
            display: Display { cull, ..Display::default() },
            ..View::default()
        });
        let views: Vec<View> = views.collect();
        let mut frames = settled(&world, &views[0]);
        let mut walk = || {
            for view in &views {
                frames.update(view, Pace::Live);
            }
        };
        // The lists of meshes and beams grow to fit on the first walk.
        walk();
        let before = ALLOCATIONS.get();
        walk();
        assert_eq!(ALLOCATIONS.get() - before, 0, "{cull:?}");
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn picking_agrees_with_brute_force(seed: u64) {
        let (world, mut random) = (world(rubble(seed)), fastrand::Rng::with_seed(seed));
        for _ in 0..6 {
            let view = View { camera: random_camera(&mut random, &world), ..View::default() };
            let (culler, projection) = (settled(&world, &view), view.projection(&world, DEFAULT_SIZE));
            for at in (0..40).map(|_| Vec2::new(random.f32(), random.f32())) {
                let shown = world.quads().filter(|(_, quad)| quad.texture == GREY).filter_map(|(id, quad)| {
                    let hit = quad.intersect(&projection.ray(at))?;
                    (hit.from_front || quad.is_two_sided()).then_some((hit.distance, id))
                });
                let nearest = shown.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| Item::Quad(id));
                let hits = culler.hits(at);
                prop_assert_eq!(hits.first().map(|hit| hit.item), nearest);
            }
        }
    }

    /// Each link of the builder's octree leads to the leaf that a descent from the root finds just beyond the face.
    #[test]
    fn neighbour_links_agree_with_descent(seed: u64) {
        let (world, mut random) = (world(rubble(seed)), fastrand::Rng::with_seed(seed));
        let octree = world.engine_octree().unwrap();
        for (leaf, face) in octree.leaves.iter().flat_map(|leaf| (0..6).map(move |face| (leaf, face))) {
            let (cube, axis) = (leaf.cube(), face / 2);
            let mut point = cube.min.as_vec3() + Vec3::from([(); 3].map(|()| random.i32(0..cube.size) as f32 + 0.5));
            point[axis] = if face % 2 == 1 { cube.max()[axis] as f32 + 0.5 } else { cube.min[axis] as f32 - 0.5 };
            prop_assert_eq!(octree.neighbour(leaf, face, point), octree.leaf_at(point));
        }
    }
}

#[test]
fn a_card_is_culled_for_only_where_that_pays() {
    use crate::visibility::Effort;
    let world = built_in();
    let indoors = view(&world, "--camera 0,18,-145,0,0");
    let off = view(&world, "--camera 0,18,-145,0,0 --cull off");
    let drawn = |view, quads: usize| {
        let mut frames = TestFrames::new(&world, Effort::for_card(quads));
        frames.update(view, crate::frame::Pace::Settled);
        frames.frame().visible.quads.drawn().count()
    };
    let all = drawn(&off, 300_000);
    assert_eq!(drawn(&indoors, 30_000), all);
    assert!((1..all / 2).contains(&drawn(&indoors, 300_000)));
}
