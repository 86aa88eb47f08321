//! The walker's cases and properties, reach, and the collision overlay.

use glam::{Vec3, vec3};
use proptest::prelude::*;

use super::kit::*;
use crate::demo::draft::{Draft, DraftFace};
use crate::formats::oni::flags::QuadFlags;
use crate::play::collision::{self, Obstruction, Solids};
use crate::play::keys::{KeyRecording, Keys, WalkInput};
use crate::play::reach;
use crate::play::walker::{Death, Landing, Terrain, Walker};
use crate::scene::{Aabb, QuadId, State, World};
use crate::support::progress::Progress;

/// A square that faces up.
pub fn floor(draft: &mut Draft, centre: Vec3, half: f32) -> &mut DraftFace {
    let corners = [[-1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]].map(|[x, z]| centre + vec3(x, 0.0, z) * half);
    draft.add_face("floor", &corners, GREY, NO_FLAGS)
}

pub struct TestWalk {
    pub walker: Walker,
    pub landings: Vec<Landing>,
}

pub fn walk(world: &World, state: &State, from: Vec3, keys: &KeyRecording) -> TestWalk {
    let solids = &Solids::new(world, state);
    let mut walker = Walker::new(from);
    let landings = keys.inputs().filter_map(|input| walker.tick(Terrain { world, solids }, input)).collect();
    TestWalk { walker, landings }
}

fn walk_from_origin(world: &World, keys: &str) -> TestWalk {
    walk(world, &State::stored(world), Vec3::ZERO, &keys.parse().unwrap())
}

fn ground() -> Draft {
    let mut draft = draft();
    floor(&mut draft, Vec3::ZERO, 200.0);
    draft
}

#[test]
fn speeds_and_jumps_are_the_games() {
    let world = world(ground());
    let cases = [
        ("0:w:100", vec3(0.0, 0.0, -88.0)),
        ("0:s:100", vec3(0.0, 0.0, 80.0)),
        ("90:d:100", vec3(0.0, 0.0, -84.0)),
        ("-90:wc:100", vec3(37.0, 0.0, 0.0)),
        ("0:j:1,0::18", vec3(0.0, 10.64, 0.0)),
        ("0:j:28", vec3(0.0, 18.11, 0.0)),
    ];
    for (keys, feet) in cases {
        assert!(walk_from_origin(&world, keys).walker.feet.abs_diff_eq(feet, 0.01), "{keys}");
    }
    assert_eq!(["0:j:1,0::99", "0:j:100"].map(|keys| walk_from_origin(&world, keys).landings[0].tick), [38, 53]);
}

#[test]
fn a_quad_stops_what_its_flags_and_its_state_say() {
    use Obstruction::*;
    let cases = [
        (NO_FLAGS, Wall, "characters and shots, from its front only"),
        (QuadFlags::INVISIBLE | QuadFlags::TWO_SIDED, InvisibleButSolid, "characters and shots, from both sides"),
        (QuadFlags::NO_OBJECT_COLLISION, CharactersOnly, "characters but not shots"),
        (QuadFlags::NO_CHARACTER_COLLISION, ShotsOnly, "shots but not characters"),
        (QuadFlags::NO_COLLISION, DrawnButNotSolid, "nothing"),
    ];
    for (flags, kind, words) in cases {
        let mut draft = ground();
        panel(&mut draft, vec3(0.0, 10.0, -20.0), 10.0, GREY, flags);
        let (world, wall) = (world(draft), QuadId(1));
        let mut state = State::stored(&world);
        assert!(
            Obstruction::of(&world[wall]) == Some(kind) && collision::describe(&world, &state, wall).starts_with(words),
            "{words}"
        );

        let passes = |state: &State, z: f32, keys: &str| {
            (walk(&world, state, Vec3::Z * z, &keys.parse().unwrap()).walker.feet.z - z).abs() > 40.0
        };
        assert_eq!(passes(&state, 0.0, "0:w:60"), !words.starts_with("characters"), "{words}");
        assert_eq!(passes(&state, -40.0, "180:w:60"), !words.ends_with("both sides"), "{words}");
        state.hide(wall, true);
        assert!(passes(&state, 0.0, "0:w:60"));
    }
}

#[test]
fn the_collision_overlay_tints_by_kind_and_has_its_legend() {
    let mut draft = ground();
    panel(&mut draft, vec3(0.0, 10.0, -20.0), 10.0, GREY, QuadFlags::INVISIBLE);
    let mut studio = Studio::new(&world(draft), [640, 360]);
    let picture = studio.shoot("--camera 0,10,30,0,0 --show collision");
    let [wall, ground] = [180, 350].map(|y| picture[(320, y)]);
    assert!(wall[2] > wall[1] + 40 && ground[1] > ground[2] + 30, "{wall:?} {ground:?}");
    for entry in crate::overlay::legend::OBSTRUCTIONS {
        assert!(picture.pixels().any(|pixel| pixel.0[..3] == entry.key.colour), "{}", entry.key.words);
    }
}

#[test]
fn a_start_inside_a_wall_is_told_and_bad_keys_are_explained() {
    let world = load(&sample());
    let terrain = Terrain { world: &world, solids: &Solids::new(&world, &State::stored(&world)) };
    assert_eq!(
        [1.0, 80.0].map(|x| Walker::new(vec3(x, 0.0, 80.0)).stuck_in(terrain, Keys::empty())),
        [Some(QuadId(0)), None]
    );
    for (keys, words) in
        [("0:w:1000000000", "limit of 1,000,000"), ("NaN:w:1", "'NaN'"), ("0:x:1", "'x'"), ("0:w", "YAW:KEYS:TICKS")]
    {
        assert_mentions(&keys.parse::<KeyRecording>().unwrap_err(), &[words]);
    }
    assert_eq!(" 90 : WJ : 3 , 0::2,".parse::<KeyRecording>().unwrap().to_string(), "90:wj:3,0::2");
}

#[test]
fn reach_climbs_what_a_jump_can_and_its_escapes_replay() {
    let mut draft = rooms(&[[0, 0]], &[]);
    for (x, height) in [(30.0, 16.0), (130.0, 28.0)] {
        floor(&mut draft, vec3(x, height, 30.0), 16.0);
        draft.add_volume(
            Aabb { min: vec3(x - 16.0, height, 14.0), max: vec3(x + 16.0, height + 20.0, 46.0) },
            None,
            |_| 0,
        );
    }
    let explore = |world: &World| {
        let terrain = Terrain { world, solids: &Solids::new(world, &State::stored(world)) };
        reach::explore(terrain, world.start.unwrap(), &Progress::default()).unwrap()
    };
    let mut level = draft.finish().unwrap();
    let sealed = explore(&load(&level));
    assert!(sealed.ways.keys().map(|id| id.0).eq([0, 1]) && sealed.escapes.is_empty() && sealed.is_complete);

    level.environment.quads[5].flags |= QuadFlags::NO_COLLISION.bits();
    let world = load(&level);
    let escapes = explore(&world).escapes;
    assert!(!escapes.is_empty() && escapes == explore(&world).escapes);
    for escape in escapes {
        assert_eq!(walk(&world, &State::stored(&world), escape.from, &escape.keys).walker.death, Some(Death::Void));
    }
}

/// A closed prism over a polygon, whose corners run from +x towards +z.
fn cell(corners: &[Vec3], height: f32) -> Draft {
    let (mut draft, up) = (draft(), Vec3::Y * height);
    for [a, b] in crate::scene::geometry::edges(corners) {
        draft.add_face("wall", &[a, b, b + up, a + up], GREY, NO_FLAGS);
        draft.add_face("floor", &[Vec3::ZERO, b, a], GREY, NO_FLAGS);
        draft.add_face("ceiling", &[up, a + up, b + up], GREY, NO_FLAGS);
    }
    draft
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_closed_room_is_never_left(
        radii in prop::collection::vec(18f32..60.0, 3..9),
        height in 19f32..60.0,
        stretches in prop::collection::vec((0f32..360.0, 0u8..128, 1usize..120), 40),
    ) {
        let corner = |(index, radius): (usize, &f32)| {
            let flat = glam::Vec2::from_angle(index as f32 / radii.len() as f32 * std::f32::consts::TAU) * radius;
            vec3(flat.x, 0.0, flat.y)
        };
        let world = world(cell(&radii.iter().enumerate().map(corner).collect::<Vec<_>>(), height));
        let (solids, mut walker) = (&Solids::new(&world, &State::stored(&world)), Walker::new(Vec3::ZERO));
        let inputs = stretches.into_iter().flat_map(|(yaw, keys, ticks)| vec![WalkInput { yaw, keys: Keys::from_bits_truncate(keys) }; ticks]);
        let mut farthest = 0f32;
        for input in inputs {
            walker.tick(Terrain { world: &world, solids }, input);
            farthest = farthest.max(walker.feet.length());
            prop_assert!(walker.feet.y > -0.01 && walker.feet.y < height - 15.9, "{}", walker.feet);
        }
        prop_assert!(farthest > 4.0);
    }
}

#[test]
fn overlooking_plain_walls_changes_no_step_and_hides_nothing_at_the_head() {
    let mut overlooked = 0;
    let mut named = 0;
    for seed in 0..6 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut draft = super::culling::rubble(seed);
        for face in draft.faces.iter_mut().step_by(9) {
            face.quad.flags |= QuadFlags::BREAKABLE;
        }
        let room = Aabb { min: vec3(-60.0, -20.0, -60.0), max: vec3(60.0, 20.0, 60.0) };
        closed_box(&mut draft, room, GREY);
        let world = world(draft);
        let terrain = Terrain { world: &world, solids: &Solids::new(&world, &State::stored(&world)) };
        for _ in 0..60 {
            let mut careful = Walker::new(random_point(&mut random, room.grown(-5.0)).with_y(room.min.y));
            let mut hasty = careful.clone();
            hasty.overlooks_plain_walls = true;
            let mut input = WalkInput::default();
            for tick in 0..120 {
                if tick % 40 == 0 {
                    let yaw = if random.bool() { random.f32() * 360.0 } else { f32::from(random.u8(..8)) * 45.0 };
                    input = WalkInput { yaw, keys: Keys::W | Keys::from_bits_truncate(random.u8(..)) };
                }
                let before = careful.feet;
                careful.tick(terrain, input);
                hasty.tick(terrain, input);
                assert_eq!(careful.feet, hasty.feet, "{seed}");
                if let (Some(contact), None) = (careful.obstacle, hasty.obstacle) {
                    let is_glass = world[contact.quad].is(crate::scene::Surface::BREAKABLE);
                    assert!(!is_glass && contact.point.y - before.y < 14.0, "{seed}");
                    overlooked += 1;
                } else {
                    assert_eq!(careful.obstacle.map(|touch| touch.quad), hasty.obstacle.map(|touch| touch.quad));
                    named += usize::from(hasty.obstacle.is_some());
                }
            }
        }
    }
    assert!(overlooked > 500 && named > 500, "{overlooked} {named}");
}
