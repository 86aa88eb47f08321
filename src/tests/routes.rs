//! The AI's routes, patrols that follow them, and the builders' mistakes that `check` finds.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec3};

use super::kit::*;
use super::walking::floor;
use crate::analysis::check::ProblemKind;
use crate::demo::draft::Draft;
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::objects::{Character, Details};
use crate::formats::oni::patrol::PatrolStep;
use crate::play::routing::{Itinerary, Router};
use crate::scene::volume::Grid;
use crate::scene::{self, Aabb, Plane, State, World};

fn route(world: &World, from: Vec3, to: Vec3) -> Itinerary {
    Router::new(world, &State::stored(world)).route(from, to)
}

fn reason(itinerary: Itinerary) -> String {
    itinerary.failure.unwrap().reason
}

/// A floor with its BNV, from the origin towards +x and +z.
fn yard(side: f32, value: impl Fn(Vec2) -> u8) -> Draft {
    let mut draft = draft();
    floor(&mut draft, vec3(side, 0.0, side) / 2.0, side / 2.0);
    let is_inside = |flat: Vec2| flat.min_element() > 0.0 && flat.max_element() < side;
    draft.add_volume(Aabb { min: Vec3::ZERO, max: vec3(side, 30.0, side) }, None, |flat| {
        if is_inside(flat) { value(flat) } else { Grid::IMPASSABLE }
    });
    draft
}

/// Across the middle, from z = 0 up to `end`.
fn fenced(side: f32, end: f32) -> Draft {
    yard(side, |flat| if (flat.x - side / 2.0).abs() < 4.0 && flat.y < end { Grid::IMPASSABLE } else { Grid::CLEAR })
}

fn add_patrol(draft: &mut Draft, stops: [Vec3; 2]) {
    for (position, id) in stops.into_iter().zip(1..) {
        draft.add_object(position, 0.0, Details::Flag { bgra: [255; 4], id, note: String::new() });
    }
    draft.add_object(
        Vec3::ZERO,
        0.0,
        Details::Patrol {
            name: "round".into(),
            id: 1,
            steps: vec![PatrolStep::go_to(1), PatrolStep::go_to(2), PatrolStep::LOOP],
        },
    );
    let guard = Character { name: "guard".into(), job: Character::PATROL_JOB, patrol: 1, ..Character::default() };
    draft.add_object(stops[0], 0.0, Details::Character(guard.into()));
}

fn kinds(world: &World) -> Vec<ProblemKind> {
    super::analysis::kinds(world).into_iter().filter(|&kind| kind != ProblemKind::Leak).collect()
}

const ENDS: [Vec3; 2] = [vec3(30.0, 0.0, 30.0), vec3(130.0, 0.0, 30.0)];

#[test]
fn a_route_goes_round_what_is_blocked_or_says_why_it_cannot() {
    let [from, to] = ENDS;
    let round = route(&world(fenced(160.0, 100.0)), from, to);
    assert!(
        round.failure.is_none()
            && round.waypoints.iter().any(|point| point.z > 100.0)
            && (170.0..215.0).contains(&round.length(from))
    );

    assert_mentions(&reason(route(&world(fenced(160.0, 160.0)), from, to)), &["no open cells"]);
    assert_mentions(&reason(route(&world(fenced(160.0, 0.0)), from, to + Vec3::Y * 500.0)), &["the goal is in no BNV"]);
    assert_mentions(
        &reason(route(&world(fenced(900.0, 880.0)), vec3(430.0, 0.0, 30.0), vec3(470.0, 0.0, 30.0))),
        &["gives up after 10,240"],
    );
}

#[test]
fn a_blocked_goal_moves_and_a_blocked_start_gets_out() {
    let world = world(fenced(160.0, 100.0));
    let on_fence = vec3(78.0, 0.0, 30.0);
    assert!((1.0..8.0).contains(&route(&world, ENDS[0], on_fence).waypoints.last().unwrap().distance(on_fence)));
    assert!(route(&world, on_fence, ENDS[1]).failure.is_none());
}

#[test]
fn a_route_holds_199_links() {
    let mut draft = draft();
    let corner = |room: usize| Vec3::X * (room as f32 * 30.0 - 3000.0);
    for room in 0..202 {
        draft.add_volume(Aabb { min: corner(room), max: corner(room) + 30.0 }, None, |_| Grid::CLEAR);
        let ghost = [Vec3::ZERO, Vec3::Z, vec3(0.0, 1.0, 1.0), Vec3::Y].map(|at| corner(room) + at * 30.0);
        if let Some(before) = room.checked_sub(1) {
            draft.add_portal([before, room], ghost, QuadFlags::GHOST);
        }
    }
    let world = world(draft);
    let [longest, too_long] =
        [199, 200].map(|room| route(&world, corner(0) + vec3(9.0, 0.0, 9.0), corner(room) + vec3(9.0, 0.0, 9.0)));
    assert!(longest.links.len() == 199 && longest.failure.is_none());
    assert_mentions(&reason(too_long), &["200 links"]);
}

#[test]
fn a_locked_door_closes_its_link() {
    let world = built_in();
    let store = world.things_with(scene::ThingKind::Door, Some(3))[0];
    let [from, to] = [-20.0, 20.0].map(|z| world[store].position.with_y(0.0) + vec3(12.0, 0.0, z));
    assert_mentions(&reason(route(&world, from, to)), &["locked door", &world[store].label]);
    let mut state = State::stored(&world);
    state.things[store.index()].is_locked = Some(false);
    let through = Router::new(&world, &state).route(from, to);
    assert!(through.failure.is_none() && through.volumes.len() == 3);
}

#[test]
fn a_character_walks_its_patrol_round_the_fence_and_back() {
    let mut draft = fenced(160.0, 100.0);
    add_patrol(&mut draft, ENDS);
    let world: Arc<World> = world(draft);
    let guard = thing_labelled(&world, scene::ThingKind::Character, "guard");
    let place_at = |tick: u32| {
        settled(&world, &view(&world, &format!("--patrols --time {tick}"))).state().position(&world, guard, tick)
    };
    let places: Vec<Vec3> = (0..2000).step_by(20).map(place_at).collect();
    assert!(places.iter().all(|place| (place.x - 80.0).abs() > 2.0 || place.z > 98.0));
    assert!(
        places.iter().any(|place| place.distance(ENDS[1]) < 6.0)
            && places[50..].iter().any(|place| place.distance(ENDS[0]) < 6.0)
    );
    assert_eq!(kinds(&world), []);
}

/// Two floors side by side, the second so much higher, with a ghost so far past the edge that they share.
fn pair(rise: f32, ghost_at: Option<f32>, value: impl Fn(Vec2) -> u8) -> Draft {
    let mut draft = draft();
    for min in [Vec3::ZERO, vec3(160.0, rise, 0.0)] {
        floor(&mut draft, min + vec3(80.0, 0.0, 80.0), 80.0);
        draft.add_volume(Aabb { min, max: min + vec3(160.0, 30.0, 160.0) }, None, &value);
    }
    if let Some(x) = ghost_at {
        draft.add_portal(
            [0, 1],
            [[60.0, 0.0], [100.0, 0.0], [100.0, 30.0], [60.0, 30.0]].map(|[z, y]| vec3(160.0 + x, y, z)),
            QuadFlags::GHOST,
        );
    }
    draft
}

#[test]
fn each_builders_mistake_is_found_and_nothing_else() {
    let with = |mut draft: Draft, change: &dyn Fn(&mut Draft)| {
        change(&mut draft);
        draft
    };
    let open = || yard(160.0, |_| Grid::CLEAR);
    let far_volume = |draft: &mut Draft, height: f32, degrees: Option<f32>| {
        let corner = Vec3::X * 400.0;
        let normal = |degrees: f32| vec3(0.0, degrees.to_radians().cos(), -degrees.to_radians().sin());
        let bounds = Aabb { min: corner, max: corner + vec3(40.0, height, 8.0) };
        draft.add_volume(bounds, degrees.map(|degrees| Plane::through(corner, normal(degrees))), |_| Grid::IMPASSABLE);
    };
    let joined = || pair(0.0, Some(0.0), |_| Grid::CLEAR);
    let cases = [
        (open(), vec![]),
        (joined(), vec![]),
        (with(fenced(160.0, 160.0), &|draft| add_patrol(draft, ENDS)), vec![ProblemKind::PatrolBlocked]),
        (with(open(), &|draft| _ = floor(draft, vec3(240.0, 0.0, 80.0), 80.0)), vec![ProblemKind::FloorWithoutBnv]),
        (pair(0.0, None, |_| Grid::CLEAR), vec![ProblemKind::UnreachableRoom, ProblemKind::MissingGhost]),
        (pair(0.0, Some(3.0), |_| Grid::CLEAR), vec![ProblemKind::MisplacedGhost]),
        (
            pair(0.0, Some(0.0), |flat| if (flat.x - 160.0).abs() < 8.0 { Grid::IMPASSABLE } else { Grid::CLEAR }),
            vec![ProblemKind::BlockedLink],
        ),
        (pair(5.5, Some(0.0), |_| Grid::CLEAR), vec![ProblemKind::HighStep]),
        (with(open(), &|draft| _ = floor(draft, vec3(80.0, 7.0, 80.0), 70.0)), vec![ProblemKind::UnevenGround]),
        (with(joined(), &|draft| far_volume(draft, 10.0, None)), vec![ProblemKind::LowBnv]),
        (with(joined(), &|draft| far_volume(draft, 60.0, Some(72.0))), vec![ProblemKind::SteepRamp]),
        (with(joined(), &|draft| far_volume(draft, 30.0, Some(3.0))), vec![ProblemKind::TiltedFloor]),
    ];
    for (index, (draft, expected)) in cases.into_iter().enumerate() {
        assert_eq!(kinds(&world(draft)), expected, "case {index}");
    }

    // What a compiler makes of an inner corner: a side that cuts the floor short.
    let mut level = open().finish().unwrap();
    level.environment.bnvs.volumes[0].record.bounds.max.x += 60.0;
    assert_eq!(kinds(&load(&level)), [ProblemKind::ConcaveBnv]);
}
