//! The search itself, which spreads from place to place.

use std::collections::BTreeMap;

use anyhow::Result;
use glam::{IVec3, Vec3, vec3};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::memory::ReusableMoves;
use super::move_set::{IdleWalkers, MovePlayer, MoveSet, Stand};
use super::moves::Move;
use super::{Escape, Exploration, MOST_ESCAPES, Reach, SPACING, SearchMeans, SearchMemory, islands};
use crate::play::keys::KeyRecording;
use crate::play::locate::{volume_at, volume_entered};
use crate::play::surroundings::CROUCHED;
use crate::play::trail::Trail;
use crate::play::walker::{Terrain, Walker};
use crate::scene::VolumeId;
use crate::support::crew::Crew;
use crate::support::order::Order;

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
    stand: Stand,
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

/// What a move set adds to the search.
struct Gains {
    arrivals: Vec<ReachedPlace>,
    /// A way out, with the index of the place that it starts from.
    escape: Option<(usize, Escape)>,
}

struct ReachSearch<'a> {
    terrain: Terrain<'a>,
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
pub async fn run(
    terrain: Terrain<'_>,
    walker: &Walker,
    settling: KeyRecording,
    reach: Reach,
    SearchMeans { progress, crew, mut interim, memory: earlier }: SearchMeans<'_>,
) -> Result<Exploration> {
    let first = ReachPlace { stand: Stand { feet: walker.feet, harm: walker.harm }, way_in: None, moves_in_rock: 0 };
    let mut search = ReachSearch {
        terrain,
        places: Vec::new(),
        known: FxHashSet::default(),
        waiting: [(0, vec![ReachedPlace { cell: cell_of(terrain, walker.feet), place: first }])].into(),
        entries: BTreeMap::new(),
        settling,
        reach,
    };
    let floor = terrain.world.volumes.all.iter().map(|volume| volume.bounds.size().x * volume.bounds.size().z);
    progress.begin("exploring", (floor.sum::<f32>() / (SPACING * SPACING)) as usize);
    let mut memory = earlier.map(|_| SearchMemory::of(terrain));
    let mut supply = MoveSetSource {
        work: MovePlayer { terrain, walkers: &IdleWalkers::default(), progress },
        crew,
        reusable: earlier.zip(memory.as_ref()).map(|(earlier, memory)| earlier.seen_from(memory)),
        made: 0,
    };
    while search.places.len() < MOST_PLACES
        && let Some((_, arrivals)) = search.waiting.pop_first()
    {
        let first = search.places.len();
        let stands = search.admit(arrivals);
        let move_sets = supply.move_sets(&stands).await?;
        progress.proceed()?;
        search.take_in(first, &move_sets);
        if let Some(memory) = &mut memory {
            for (stand, move_set) in stands.into_iter().zip(move_sets) {
                memory.keep(stand, move_set);
            }
        }
        progress.reach(search.places.len());
        interim.offer(|| Reach { places: search.places_in_the_open(), ..search.reach.clone() });
    }
    Ok(Exploration { reach: search.finish(), memory: memory.unwrap_or_default(), sets_played: supply.made })
}

/// Where move sets come from.
struct MoveSetSource<'a> {
    work: MovePlayer<'a>,
    crew: &'a Crew,
    reusable: Option<ReusableMoves<'a>>,
    made: usize,
}

impl MoveSetSource<'_> {
    async fn move_sets(&mut self, stands: &[Stand]) -> Result<Vec<MoveSet>> {
        let recalled: Vec<Option<MoveSet>> =
            stands.iter().map(|&stand| self.reusable.as_ref()?.move_set(stand)).collect();
        let wanted = stands.iter().zip(&recalled).filter(|(_, move_set)| move_set.is_none());
        let wanted: Vec<Stand> = wanted.map(|(&stand, _)| stand).collect();
        self.made += wanted.len();
        let mut made = self.crew.share(&self.work, &wanted).await?.into_iter();
        Ok(recalled.into_iter().filter_map(|move_set| move_set.or_else(|| made.next())).collect())
    }
}

fn cell_of(terrain: Terrain, feet: Vec3) -> PlaceCell {
    // Floors lie at round heights, which should not be where cells meet.
    let place = ((feet + Vec3::Y * 0.3) / vec3(SPACING, CELL_HEIGHT, SPACING)).floor().as_ivec3();
    PlaceCell { place, volume: volume_at(terrain.world, feet), is_in_rock: false }
}

impl ReachSearch<'_> {
    /// Makes places of the arrivals that are new, and returns them.
    fn admit(&mut self, mut arrivals: Vec<ReachedPlace>) -> Vec<Stand> {
        arrivals.retain(|arrival| self.known.insert(arrival.cell));
        // Neighbours share the quads that they fetch.
        arrivals.order_by_key(|arrival| (arrival.place.stand.feet / (8.0 * SPACING)).floor().as_ivec3().to_array());
        for &ReachedPlace { cell, place } in &arrivals {
            let is_new = cell.volume.is_some_and(|volume| !cell.is_in_rock && !self.entries.contains_key(&volume));
            if is_new && let Some(volume) = volume_entered(self.terrain, place.stand.feet) {
                self.entries.insert(volume, self.places.len());
            }
            self.places.push(place);
        }
        arrivals.iter().map(|arrival| arrival.place.stand).collect()
    }

    /// Takes in the move sets from the places that start at index `first`.
    fn take_in(&mut self, first: usize, move_sets: &[MoveSet]) {
        // The gains are in the places' order, whichever thread finished first, so that every run gives the same answer.
        let gains = move_sets.par_iter().enumerate().map(|(offset, move_set)| self.gains(first + offset, move_set));
        for Gains { arrivals, escape } in gains.collect::<Vec<_>>() {
            for arrival in arrivals {
                self.waiting.entry((arrival.place.stand.harm / HARM_STEP).ceil() as u32).or_default().push(arrival);
            }
            if let Some((origin, escape)) = escape.filter(|(_, escape)| self.is_new_escape(escape)) {
                let approach_keys = self.way_to(origin);
                let approach = Trail::walked(self.terrain, self.feet(0), &approach_keys);
                self.reach.escapes.push(Escape { approach_keys, approach, ..escape });
            }
        }
        let met = move_sets.iter().flat_map(|move_set| &move_set.met);
        self.reach.stopped_by.extend(met.filter_map(|&quad| self.terrain.world.owner_of(quad)));
    }

    fn feet(&self, index: usize) -> Vec3 {
        self.places[index].stand.feet
    }

    fn is_new_escape(&self, escape: &Escape) -> bool {
        let is_same = |known: &Escape| known.cause == escape.cause && known.from.distance(escape.from) <= SAME_WAY_OUT;
        self.reach.escapes.len() < MOST_ESCAPES && !self.reach.escapes.iter().any(is_same)
    }

    fn gains(&self, index: usize, move_set: &MoveSet) -> Gains {
        let mut arrivals = Vec::new();
        for &(step, stand) in &move_set.arrivals {
            let arrival =
                self.arrival(ReachPlace { stand, way_in: Some((index, step)), ..self.places[index] }, &arrivals);
            arrivals.extend(arrival);
        }
        let mut escapes = move_set.escapes.iter().filter(|_| self.reach.escapes.len() < MOST_ESCAPES);
        Gains { arrivals, escape: escapes.find_map(|&step| self.escape(index, step)) }
    }

    /// Puts a place in its cell. Returns `None` if the cell has been reached already, or the body has been in rock for
    /// too long.
    fn arrival(&self, place: ReachPlace, others: &[ReachedPlace]) -> Option<ReachedPlace> {
        let Stand { feet, harm } = place.stand;
        let cell = cell_of(self.terrain, feet);
        if self.known.contains(&cell) || others.iter().any(|other| other.cell == cell && other.place.stand.harm <= harm)
        {
            return None;
        }
        let is_in_rock = self.terrain.is_behind_walls(feet + Vec3::Y * CROUCHED / 2.0);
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
        let can_stand = |&index: &usize| self.terrain.stance_on(self.feet(index)).is_some();
        let origin = self.lineage(index).find(can_stand).unwrap_or(0);
        let keys = self.keys_between(origin, index, Some(last), KeyRecording::default());
        Some((origin, Escape::replayed(self.terrain, self.feet(origin), &keys)?))
    }

    /// The keys that lead from the start to a place.
    fn way_to(&self, index: usize) -> KeyRecording {
        self.keys_between(0, index, None, self.settling.clone())
    }

    /// Adds to `keys` those that lead from one place to a later one, and through a last move.
    fn keys_between(&self, from: usize, to: usize, last: Option<Move>, mut keys: KeyRecording) -> KeyRecording {
        let lineage = self.lineage(to).take_while(|&index| index != from);
        let moves: Vec<Move> = lineage.filter_map(|index| Some(self.places[index].way_in?.1)).collect();
        let mut walker = Walker::new(self.feet(from));
        for step in moves.into_iter().rev().chain(last) {
            step.play(self.terrain, &mut walker, |input, _| keys.push(input));
        }
        keys
    }

    fn places_in_the_open(&self) -> Vec<Vec3> {
        self.places.iter().filter(|place| place.moves_in_rock == 0).map(|place| place.stand.feet).collect()
    }

    fn finish(self) -> Reach {
        Reach {
            ways: self.entries.par_iter().map(|(&volume, &index)| (volume, self.way_to(index))).collect(),
            islands: islands::find(self.terrain.world, |volume| self.entries.contains_key(&volume)),
            places: self.places_in_the_open(),
            is_complete: self.waiting.is_empty(),
            ..self.reach
        }
    }
}
