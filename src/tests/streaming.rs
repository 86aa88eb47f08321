//! The streaming policy on scripted walks, and the real buffers behind it.

use std::sync::Arc;

use glam::{Vec3, vec3};

use super::kit::*;
use crate::formats::oni::flags::QuadFlags;
use crate::frame::{Pace, Still};
use crate::render::bytes_for;
use crate::scene::{QuadId, State, ThingKind, World};
use crate::view::{DEFAULT_SIZE, Streaming};
use crate::visibility::rooms::{RoomId, Rooms};
use crate::visibility::streaming::{RoomState, StreamOrder, StreamPolicy};

const LOAD: fn(usize) -> StreamOrder = |room| StreamOrder::Load(RoomId(room));
const DROP: fn(usize) -> StreamOrder = |room| StreamOrder::Drop(RoomId(room));

fn row() -> Arc<World> {
    world(rooms(&[[0, 0], [1, 0], [2, 0]], &[[0, 1], [1, 2]]))
}

/// Each load takes one step.
struct StreamingTraveller {
    world: Arc<World>,
    rooms: Rooms,
    policy: StreamPolicy,
    mode: Streaming,
    position: Vec3,
}

impl StreamingTraveller {
    fn new(world: Arc<World>, mode: Streaming, [x, z]: [f32; 2]) -> Self {
        Self { rooms: Rooms::build(&world), world, policy: StreamPolicy::default(), mode, position: vec3(x, 18.0, z) }
    }

    fn step(&mut self) -> Vec<StreamOrder> {
        self.policy.update(&self.rooms, self.mode, self.position, self.rooms.at(&self.world, self.position).unwrap())
    }

    fn go(&mut self, goal: Vec3) -> Vec<StreamOrder> {
        let mut orders = Vec::new();
        while self.position != goal || self.policy.loading().is_some() || self.policy.current().is_none() {
            self.position = self.position.move_towards(goal, 2.0);
            let arriving = self.rooms.ids().find(|&room| self.policy.state(room) == RoomState::Loading);
            self.policy.finish_loading();
            orders.extend(self.step());
            let is_walking = self.position != goal && self.position.y == goal.y;
            if let Some(room) = arriving.filter(|&room| is_walking && self.policy.current() != Some(room)) {
                assert_eq!(self.policy.fog_fade(room), 1.0, "a room pops in at {}", self.position);
            }
        }
        orders
    }

    fn walk(&mut self, x: f32, z: f32) -> Vec<StreamOrder> {
        self.go(vec3(x, 18.0, z))
    }

    fn over_the_roof(&mut self, x: f32, z: f32) -> Vec<StreamOrder> {
        [self.position.with_y(200.0), vec3(x, 200.0, z), vec3(x, 18.0, z)]
            .into_iter()
            .flat_map(|goal| self.go(goal))
            .collect()
    }
}

#[test]
fn three_rooms_in_a_row() {
    for mode in [Streaming::Follow, Streaming::Strict] {
        let mut walker = StreamingTraveller::new(row(), mode, [20.0, 80.0]);
        assert_eq!(walker.walk(460.0, 80.0), [LOAD(0), LOAD(1), DROP(0), LOAD(2), DROP(1)]);
        assert_eq!((walker.policy.resident(), walker.policy.state(RoomId(2))), (&[RoomId(2)][..], RoomState::Current));
    }
}

#[test]
fn at_a_fork_the_nearer_room_loads_first_and_alone() {
    let mut walker = StreamingTraveller::new(
        world(rooms(&[[0, 0], [1, 0], [0, 1]], &[[0, 1], [0, 2]])),
        Streaming::Follow,
        [110.0, 125.0],
    );
    for room in [0, 2, 1] {
        assert_eq!(walker.step(), [LOAD(room)]);
        assert_eq!(walker.step(), []);
        walker.policy.finish_loading();
    }
    assert_eq!(walker.step(), []);
}

#[test]
fn turning_back_does_not_thrash() {
    let mut walker = StreamingTraveller::new(row(), Streaming::Follow, [20.0, 80.0]);
    assert_eq!(walker.walk(90.0, 80.0), [LOAD(0), LOAD(1)]);
    // First where loading begins, then in the doorway itself.
    for x in [80.0, 92.0, 80.0, 170.0, 150.0, 170.0, 150.0] {
        assert_eq!(walker.walk(x, 80.0), []);
    }
    assert_eq!(walker.walk(20.0, 80.0), [DROP(1)]);
}

#[test]
fn through_the_roof_the_default_finds_the_room() {
    let mut walker = StreamingTraveller::new(row(), Streaming::Follow, [20.0, 80.0]);
    walker.over_the_roof(460.0, 80.0);
    assert_eq!((walker.policy.current(), walker.policy.resident()), (Some(RoomId(2)), &[RoomId(2)][..]));
}

#[test]
fn through_the_roof_strict_waits_for_a_portal() {
    let mut walker = StreamingTraveller::new(row(), Streaming::Strict, [20.0, 80.0]);
    assert_eq!(walker.over_the_roof(460.0, 80.0), [LOAD(0)]);
    assert!(walker.policy.is_adrift() && walker.policy.current() == Some(RoomId(0)));
    assert_eq!(walker.walk(340.0, 80.0), []);
    assert_eq!(walker.walk(332.0, 80.0), [DROP(0), LOAD(2), LOAD(1)]);
}

#[test]
fn a_room_that_arrives_too_late_is_dropped() {
    let mut walker = StreamingTraveller::new(row(), Streaming::Follow, [20.0, 80.0]);
    assert_eq!(walker.step(), [LOAD(0)]);
    walker.position.x = 460.0;
    assert_eq!(walker.walk(460.0, 80.0), [DROP(0), LOAD(2)]);
}

#[test]
fn a_change_of_level_in_mid_load_leaves_nothing_behind() {
    let (old, new) = (row(), load(&sample()));
    let Studio { renderer, mut viewport, .. } = Studio::new(&old, [8, 8]);
    viewport.build(Still::new(old.clone(), view(&old, "--stream"), DEFAULT_SIZE).input(), Pace::Live);
    assert!(viewport.frames.is_settling(), "the first frame does not wait for its room");
    viewport = crate::viewport::Viewport::new(&renderer.gpu, new.clone());
    viewport.load(&view(&new, "--stream"), &State::stored(&new));
    assert_eq!(viewport.buffers.resident_bytes(), bytes_for(&new, Rooms::build(&new).all[0].quads.iter().copied()));
    // The worker holds the old world for as long as it holds anything on the GPU.
    let freed = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        Arc::strong_count(&old) == 1
    });
    assert!(freed);
}

#[test]
fn volumes_join_across_wide_portals_and_every_quad_has_a_room() {
    let mut draft = rooms(&[[0, 0], [1, 0], [2, 0]], &[[1, 2]]);
    draft.add_portal(
        [0, 1],
        [[0.0, 0.0], [0.0, ROOM], [30.0, ROOM], [30.0, 0.0]].map(|[y, z]| vec3(ROOM, y, z)),
        QuadFlags::GHOST,
    );
    draft.add_face(
        "high roof",
        &[[330.0, 10.0], [470.0, 10.0], [470.0, 150.0]].map(|[x, z]| vec3(x, 400.0, z)),
        GREY,
        NO_FLAGS,
    );
    let world = world(draft);
    let rooms = Rooms::build(&world);
    let summary: Vec<_> = rooms
        .all
        .iter()
        .map(|room| (room.name.as_str(), room.volumes.len(), rooms.portal_name(&room.portals[0])))
        .collect();
    assert_eq!(summary, [("depot1", 2, "depot2,1".to_owned()), ("depot2", 1, "depot1,1".to_owned())]);
    assert_eq!(rooms.all.iter().map(|room| room.quads.len()).sum::<usize>(), world.quads.len());
    assert!(rooms.all[1].quads.contains(&QuadId(world.quads.len() as u32 - 1)));
}

#[test]
fn resident_bytes_are_those_of_the_resident_rooms() {
    let walk = crate::bench::walk(&renderer(), &built_in(), 1).unwrap().unwrap();
    assert!(
        walk.rooms >= 6 && walk.final_bytes == walk.final_needed_bytes && walk.peak_bytes < walk.whole_bytes,
        "{walk:?}"
    );
}

#[test]
fn a_doorway_to_an_absent_room_shows_fog_and_clears_on_approach() {
    let mut studio = Studio::new(&built_in(), [65, 65]);
    let at = |studio: &mut Studio, z: i32, options: &str| {
        studio.shoot(&format!("--camera 0,18,{z},0,0 --fov 5 {options}"))[(32, 32)]
    };
    let far = at(&mut studio, -40, "--stream");
    let arriving = at(&mut studio, -66, "--stream");
    let near = at(&mut studio, -120, "--stream");
    let whole = at(&mut studio, -120, "");
    assert_colour(arriving, [far[0], far[1], far[2]], 1, "a room that has just loaded");
    assert_colour(near, [whole[0], whole[1], whole[2]], 3, "a room seen from its door");
    assert_ne!(far, near);
}

#[test]
fn the_viewport_holds_the_rooms_that_were_ordered_and_no_others() {
    let world = row();
    let rooms = Rooms::build(&world);
    let mut viewport = Studio::new(&world, [8, 8]).viewport;
    for (x, expected) in [(20, &[0][..]), (150, &[0, 1]), (460, &[2]), (330, &[1, 2])] {
        let still = Still::new(world.clone(), view(&world, &format!("--stream --camera {x},18,80,0,0")), DEFAULT_SIZE);
        // The first frame takes no notice of a room that is still on its way.
        viewport.build(still.input(), Pace::Live);
        while viewport.frames.is_settling() {
            std::thread::yield_now();
            viewport.build(still.input(), Pace::Live);
        }
        let quads = expected.iter().flat_map(|&room| rooms.all[room].quads.iter().copied());
        assert_eq!(viewport.buffers.resident_bytes(), bytes_for(&world, quads), "at {x}");
    }
}

#[test]
fn a_character_belongs_to_the_room_that_it_has_moved_to() {
    let world = built_in();
    let keeper = thing_labelled(&world, ThingKind::Character, "keeper");
    let is_there = |options: &str| {
        settled(&world, &view(&world, &format!("--stream {options}"))).frame().visible.posed.includes(keeper)
    };
    // At save point 2, a script has taken the keeper from the hall to the court.
    let [in_the_hall, in_the_court] = ["--camera 0,24,-270,180,0", "--camera 0,18,0,0,0"];
    assert_eq!([is_there(in_the_hall), is_there(in_the_court)], [true, false]);
    let moved = [in_the_hall, in_the_court].map(|camera| is_there(&format!("{camera} --save-point 2")));
    assert_eq!(moved, [false, true]);
}
