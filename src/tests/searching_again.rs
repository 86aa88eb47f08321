//! A search that remembers an earlier one gives the answer of a fresh one, and plays only what a change has touched.

use std::cell::RefCell;

use glam::vec3;

use super::kit::*;
use crate::analysis::budget::{self, Sampling, ViewCounter};
use crate::formats::oni::flags::QuadFlags;
use crate::play::Setup;
use crate::play::collision::Solids;
use crate::play::reach::{self, Exploration, Reach, SearchMeans, SearchMemory};
use crate::play::walker::Terrain;
use crate::scene::{Aabb, State, World};
use crate::support::crew::{Crew, Interim};
use crate::support::progress::Progress;
use crate::view::Doors;

fn search(world: &World, state: &State, memory: &SearchMemory, interim: Interim<Reach>) -> Exploration {
    let terrain = Terrain { world, solids: &Solids::new(world, state) };
    let means = SearchMeans { progress: &Progress::default(), crew: &Crew::default(), interim, memory: Some(memory) };
    pollster::block_on(reach::explore_with(terrain, vec3(0.0, 0.0, 180.0), means)).unwrap()
}

#[test]
fn a_remembered_search_equals_a_fresh_one_after_any_change() {
    let world = load(&divided_hall(200.0));
    let shut = Setup::default().state(&world);
    let open = Setup { all_doors: Some(Doors::Open), ..Setup::default() }.state(&world);
    let without = |quad: usize| {
        let mut state = shut.clone();
        state.hidden.grow_and_insert(quad);
        state
    };
    let mut states = vec![shut.clone(), shut.clone(), open, shut.clone()];
    states.extend((0..world.quads.len()).filter(|&quad| world.quads[quad].plane.normal.y < 0.5).map(without));

    let mut memory = SearchMemory::default();
    let mut made = Vec::new();
    for state in &states {
        let again = search(&world, state, &memory, Interim::default());
        let fresh = search(&world, state, &SearchMemory::default(), Interim::default());
        assert!(postcard::to_stdvec(&again.reach).unwrap() == postcard::to_stdvec(&fresh.reach).unwrap(), "{made:?}");
        made.push([again.sets_played, fresh.sets_played]);
        memory = again.memory;
    }
    let [[first, whole], [unchanged, _], [opened, both_halves], [shut_again, _], ..] = made[..] else { unreachable!() };
    assert!(first == whole && unchanged == 0, "{made:?}");
    assert!(opened < both_halves - whole / 2 && (1..whole / 2).contains(&shut_again), "{made:?}");
}

#[test]
fn a_remembered_search_equals_a_fresh_one_in_another_build() {
    let build = |crate_x: f32, pit_depth: f32, is_reversed: bool| {
        let mut hall = draft();
        let room = Aabb { min: vec3(-24.0, 0.0, 100.0), max: vec3(24.0, 40.0, 200.0) };
        closed_box(&mut hall, room, GREY);
        hall.add_volume(room, None, |_| 0);
        // Without its end the hall has a way out, and how long that fall is played depends on the lowest quad.
        hall.faces.remove(4);
        panel(&mut hall, vec3(crate_x, 6.0, 150.0), 6.0, GREY, QuadFlags::TWO_SIDED);
        panel(&mut hall, vec3(900.0, -pit_depth, 0.0), 6.0, GREY, NO_FLAGS);
        if is_reversed {
            hall.faces.reverse();
        }
        world(hall)
    };
    let mut memory = SearchMemory::default();
    for (crate_x, pit_depth, is_reversed) in
        [(0.0, 0.0, false), (9.0, 0.0, false), (9.0, 500.0, false), (9.0, 500.0, true)]
    {
        let world = build(crate_x, pit_depth, is_reversed);
        let [again, fresh] = [&memory, &SearchMemory::default()]
            .map(|memory| search(&world, &State::stored(&world), memory, Interim::default()));
        assert!(!fresh.reach.escapes.is_empty() && again.sets_played > 0);
        assert!(postcard::to_stdvec(&again.reach).unwrap() == postcard::to_stdvec(&fresh.reach).unwrap(), "{crate_x}");
        memory = again.memory;
    }
}

#[test]
fn long_jobs_show_what_they_have_so_far_with_the_worst_first() {
    let world = load(&divided_hall(200.0));
    let state = State::stored(&world);
    let shown = RefCell::new(Vec::new());
    let whole = search(&world, &state, &SearchMemory::default(), Interim::to(&|reach| shown.borrow_mut().push(reach)));
    let first = &shown.borrow()[0];
    assert!(!first.is_complete && first.places == whole.reach.places[..1]);

    let shown = RefCell::new(Vec::new());
    let work = ViewCounter { world: &world, state: &state, progress: &Progress::default() };
    let show = |samples| shown.borrow_mut().push(samples);
    let sampling = Sampling { spacing: 8.0, directions: 1 };
    let all = pollster::block_on(budget::survey_with(&work, sampling, &Crew::default(), Interim::to(&show))).unwrap();
    let first = &shown.borrow()[0];
    assert!(first.len() < all.len() && first.is_sorted_by(|a, b| a.visible >= b.visible) && first[0].visible > 0);
}
