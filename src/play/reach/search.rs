//! The search itself, which spreads from place to place.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use glam::{IVec3, Vec3, vec3};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::moves::{Gait, Move, MoveAttempt, MoveEnding};
use super::{DIRECTIONS, Escape, MOST_ESCAPES, Reach, SPACING, islands};
use crate::play::keys::{KeyRecording, Keys};
use crate::play::locate::{volume_at, volume_entered};
use crate::play::surroundings::CROUCHED;
use crate::play::trail::Trail;
use crate::play::walker::{Terrain, Walker};
use crate::scene::{Aabb, ThingId, ThingKind, VolumeId};
use crate::support::progress::Progress;

/// The height of a cell. This is less than a step, so that each tread of a steep climb is a place.
const CELL_HEIGHT: f32 = 4.0;
/// The limit on places, which is ten times what the floor of the largest retail level holds.
const MOST_PLACES: usize = 4_000_000;
/// Escapes with one cause that start this near each other are taken for the same way out.
const SAME_WAY_OUT: f32 = 96.0;
/// A body that has sunk into rock is followed for this many moves, to see whether it falls out.
const MOST_MOVES_IN_ROCK: u8 = 6;
/// Arrivals are explored in order of the health that they cost, in steps of this share of full health.
const HARM_STEP: f32 = 0.05;

#[derive(Clone, Copy)]
struct ReachPlace {
    feet: Vec3,
    /// The health that was lost on the way here, as a share of full health.
    harm: f32,
    /// The index of the place before, and the move from there.
    way_in: Option<(usize, Move)>,
    /// How many moves in a row have ended inside rock. This is 0 for a place in the open.
    moves_in_rock: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PlaceCell {
    place: IVec3,
    volume: Option<VolumeId>,
    is_in_rock: bool,
}

struct ReachedPlace {
    cell: PlaceCell,
    place: ReachPlace,
}

/// All that was found from one place.
#[derive(Default)]
struct MovesFromPlace {
    arrivals: Vec<ReachedPlace>,
    /// A way out, with the index of the place that it starts from.
    escape: Option<(usize, Escape)>,
    doors: BTreeSet<ThingId>,
}

struct ReachSearch<'a> {
    terrain: Terrain<'a>,
    /// The box around all that can be stood on.
    ground: Aabb,
    places: Vec<ReachPlace>,
    known: FxHashSet<PlaceCell>,
    /// The arrivals that have yet to be explored, keyed by their harm in multiples of `HARM_STEP`.
    waiting: BTreeMap<u32, Vec<ReachedPlace>>,
    /// For each volume, the index of the first place in it.
    entries: BTreeMap<VolumeId, usize>,
    /// The keys that bring the body from the start to the first place.
    settling: KeyRecording,
    reach: Reach,
}

/// Fills in `reach`, starting from where `walker` has come to stand by the keys `settling`.
pub fn run(
    terrain: Terrain,
    walker: &Walker,
    settling: KeyRecording,
    reach: Reach,
    progress: &Progress,
) -> Result<Reach> {
    let first = ReachPlace { feet: walker.feet, harm: walker.harm, way_in: None, moves_in_rock: 0 };
    let mut search = ReachSearch {
        terrain,
        ground: terrain.world.derived.index.node(0).bounds,
        places: Vec::new(),
        known: FxHashSet::default(),
        waiting: [(0, vec![ReachedPlace { cell: cell_of(terrain, first.feet), place: first }])].into(),
        entries: BTreeMap::new(),
        settling,
        reach,
    };
    let floor = terrain.world.volumes.all.iter().map(|volume| volume.bounds.size().x * volume.bounds.size().z);
    progress.begin("exploring", (floor.sum::<f32>() / (SPACING * SPACING)) as usize);
    while search.places.len() < MOST_PLACES
        && let Some((_, arrivals)) = search.waiting.pop_first()
    {
        search.advance(arrivals, progress);
        progress.proceed()?;
    }
    Ok(search.finish())
}

fn cell_of(terrain: Terrain, feet: Vec3) -> PlaceCell {
    // Floors lie at round heights, which should not be where cells meet.
    let place = ((feet + Vec3::Y * 0.3) / vec3(SPACING, CELL_HEIGHT, SPACING)).floor().as_ivec3();
    PlaceCell { place, volume: volume_at(terrain.world, feet), is_in_rock: false }
}

impl ReachSearch<'_> {
    /// Makes places of the arrivals that are new, and looks around from each.
    fn advance(&mut self, mut arrivals: Vec<ReachedPlace>, progress: &Progress) {
        arrivals.retain(|arrival| self.known.insert(arrival.cell));
        // Neighbours share the quads that they fetch.
        arrivals.sort_by_key(|arrival| (arrival.place.feet / (8.0 * SPACING)).floor().as_ivec3().to_array());
        let first = self.places.len();
        for ReachedPlace { cell, place } in arrivals {
            let is_new = cell.volume.is_some_and(|volume| !cell.is_in_rock && !self.entries.contains_key(&volume));
            if is_new && let Some(volume) = volume_entered(self.terrain, place.feet) {
                self.entries.insert(volume, self.places.len());
            }
            self.places.push(place);
        }
        let look = |walker: &mut Walker, index: usize| {
            progress.step();
            if progress.is_cancelled() { MovesFromPlace::default() } else { self.look_around(walker, index) }
        };
        // The results are in the places' order, whichever thread finished first, so that every run gives the same
        // answer.
        let frontier = (first..self.places.len()).into_par_iter();
        let results: Vec<MovesFromPlace> = frontier.map_init(|| Walker::new(Vec3::ZERO), look).collect();
        for MovesFromPlace { arrivals, escape, doors } in results {
            for arrival in arrivals {
                self.waiting.entry((arrival.place.harm / HARM_STEP).ceil() as u32).or_default().push(arrival);
            }
            if let Some((origin, escape)) = escape.filter(|(_, escape)| self.is_new_escape(escape)) {
                let approach_keys = self.way_to(origin);
                let approach = Trail::walked(self.terrain, self.places[0].feet, &approach_keys);
                self.reach.escapes.push(Escape { approach_keys, approach, ..escape });
            }
            self.reach.stopped_by.extend(doors);
        }
    }

    fn is_new_escape(&self, escape: &Escape) -> bool {
        let is_same = |known: &Escape| known.cause == escape.cause && known.from.distance(escape.from) <= SAME_WAY_OUT;
        self.reach.escapes.len() < MOST_ESCAPES && !self.reach.escapes.iter().any(is_same)
    }

    fn look_around(&self, walker: &mut Walker, index: usize) -> MovesFromPlace {
        let mut found = MovesFromPlace::default();
        for yaw in (0..DIRECTIONS).map(|turn| f32::from(turn * (360 / DIRECTIONS))) {
            let mut try_gait = |gait: Gait| {
                let plain = Move { gait, yaw, extra_keys: Keys::empty() };
                let mut attempt = self.attempt(walker, index, plain, &mut found);
                if !attempt.helpful_keys.is_empty() {
                    let helped = Move { extra_keys: attempt.helpful_keys, ..plain };
                    attempt.left_the_floor |= self.attempt(walker, index, helped, &mut found).left_the_floor;
                }
                attempt
            };
            // A drop and a hop differ from the move before them only where that met an edge or an obstacle.
            if try_gait(Gait::Run).left_the_floor {
                try_gait(Gait::Drop);
            }
            if !try_gait(Gait::Leap).was_plain {
                try_gait(Gait::Hop);
            }
        }
        found
    }

    fn attempt(&self, walker: &mut Walker, index: usize, step: Move, found: &mut MovesFromPlace) -> MoveAttempt {
        let from = self.places[index];
        let world = self.terrain.world;
        walker.restart(from.feet);
        walker.harm = from.harm;
        let mut last_met = None;
        let attempt = step.play(self.terrain, self.ground, walker, |_, walker| {
            let met = walker.obstacle.map(|touch| touch.quad);
            if met != last_met {
                last_met = met;
                found
                    .doors
                    .extend(met.and_then(|quad| world.owner_of(quad)).filter(|&id| world[id].kind == ThingKind::Door));
            }
        });
        match attempt.ending {
            MoveEnding::Stands => {
                let place = ReachPlace { feet: walker.feet, harm: walker.harm, way_in: Some((index, step)), ..from };
                let arrival = self.arrival(place, &found.arrivals);
                found.arrivals.extend(arrival);
            }
            MoveEnding::Escapes if found.escape.is_none() && self.reach.escapes.len() < MOST_ESCAPES => {
                found.escape = self.escape(index, step);
            }
            MoveEnding::Escapes | MoveEnding::Fails => {}
        }
        attempt
    }

    /// Puts a place in its cell. Returns `None` if the cell has been reached already, or the body has been in rock for
    /// too long.
    fn arrival(&self, place: ReachPlace, others: &[ReachedPlace]) -> Option<ReachedPlace> {
        let cell = cell_of(self.terrain, place.feet);
        if self.known.contains(&cell) || others.iter().any(|other| other.cell == cell && other.place.harm <= place.harm)
        {
            return None;
        }
        let is_in_rock = self.terrain.is_behind_walls(place.feet + Vec3::Y * CROUCHED / 2.0);
        let moves_in_rock = if is_in_rock { place.moves_in_rock + 1 } else { 0 };
        let arrival =
            ReachedPlace { cell: PlaceCell { is_in_rock, ..cell }, place: ReachPlace { moves_in_rock, ..place } };
        (moves_in_rock <= MOST_MOVES_IN_ROCK && !self.known.contains(&arrival.cell)).then_some(arrival)
    }

    /// A place's index, and then those of the places before it.
    fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| Some(self.places[index].way_in?.0))
    }

    /// Builds the escape that ends with the move `last`, starting from the last place on the way where a player can
    /// properly stand.
    fn escape(&self, index: usize, last: Move) -> Option<(usize, Escape)> {
        let can_stand = |&index: &usize| self.terrain.stance_on(self.places[index].feet).is_some();
        let origin = self.lineage(index).find(can_stand).unwrap_or(0);
        let keys = self.keys_between(origin, index, Some(last), KeyRecording::default());
        Some((origin, Escape::replayed(self.terrain, self.places[origin].feet, &keys)?))
    }

    /// The keys that lead from the start to a place.
    fn way_to(&self, index: usize) -> KeyRecording {
        self.keys_between(0, index, None, self.settling.clone())
    }

    /// Adds to `keys` those that lead from one place to a later one, and through a last move.
    fn keys_between(&self, from: usize, to: usize, last: Option<Move>, mut keys: KeyRecording) -> KeyRecording {
        let lineage = self.lineage(to).take_while(|&index| index != from);
        let moves: Vec<Move> = lineage.filter_map(|index| Some(self.places[index].way_in?.1)).collect();
        let mut walker = Walker::new(self.places[from].feet);
        for step in moves.into_iter().rev().chain(last) {
            step.play(self.terrain, self.ground, &mut walker, |input, _| keys.push(input));
        }
        keys
    }

    fn finish(self) -> Reach {
        let in_the_open = self.places.iter().filter(|place| place.moves_in_rock == 0);
        Reach {
            ways: self.entries.par_iter().map(|(&volume, &index)| (volume, self.way_to(index))).collect(),
            islands: islands::find(self.terrain.world, |volume| self.entries.contains_key(&volume)),
            places: in_the_open.map(|place| place.feet).collect(),
            is_complete: self.waiting.is_empty(),
            ..self.reach
        }
    }
}
