//! Where a player can get to, and where one falls out of the level.
//!
//! From each place, a real [`Walker`] runs, jumps and drops in eight directions. The first arrival in a cell of space
//! becomes the next place. Each move starts from rest, so its keys replay exactly.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use glam::{IVec3, Vec3, vec3};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::keys::{Input, Keys, Recording};
use super::locate::volume_at;
use super::walker::{DEADLY_AIR_TICKS, Death, Terrain, Walker};
use crate::scene::{Aabb, VolumeId};
use crate::support::progress::Progress;
use crate::support::text::{decimals, grouped};

/// The body is 8 wide, so no cell this wide holds places on both sides of a wall.
pub const SPACING: f32 = 8.0;
pub const DIRECTIONS: u16 = 8;
/// Under a step, so that each tread of a steep climb is a place.
const CELL_HEIGHT: f32 = 4.0;
/// Ten times the floor of the largest retail level.
const MOST_PLACES: usize = 4_000_000;
/// Escapes that start this near an earlier one are taken for the same way out.
const SAME_WAY_OUT: f32 = 96.0;
const MOST_ESCAPES: usize = 100;
/// Ends a move that neither stands nor falls for good, such as scrambling at a steep slope.
const LONGEST_MOVE: u32 = 2 * DEADLY_AIR_TICKS;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reach {
    pub volumes: BTreeSet<VolumeId>,
    /// Where the feet stood, about one in each cell.
    pub places: Vec<Vec3>,
    pub escapes: Vec<Escape>,
    /// Whether it ended for want of places, and not at the limit.
    pub is_complete: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Escape {
    pub from: Vec3,
    pub keys: Recording,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Move {
    Run,
    /// Lets go of the keys at an edge, and so falls straight down.
    Drop,
    Leap,
    Hop,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cell {
    place: IVec3,
    volume: Option<VolumeId>,
}

enum Ending {
    Stands(Vec3),
    Escapes(Move),
    Fails,
}

/// All that was found from one place.
#[derive(Default)]
struct Outlook {
    arrivals: Vec<Arrival>,
    way_out: Option<WayOut>,
}

struct Arrival {
    cell: Cell,
    feet: Vec3,
}

#[derive(Clone, Copy)]
struct WayOut {
    kind: Move,
    yaw: f32,
}

struct Scout<'a> {
    terrain: Terrain<'a>,
    /// Around all that can be stood on.
    ground: Aabb,
    walker: Walker,
    /// Whether the last move went straight and level, as it would on an open floor.
    was_plain: bool,
    left_the_floor: bool,
}

pub fn explore(terrain: Terrain, start: Vec3, progress: &Progress) -> Result<Reach> {
    let world = terrain.world;
    let ground = world.derived.index.node(0).bounds;
    let mut reach = Reach::default();
    let Settled { walker, keys } = settle(terrain, start);
    let mut frontier = match walker.death {
        None => vec![walker.feet],
        Some(Death::Void) => {
            return Ok(Reach { escapes: vec![Escape { from: start, keys }], is_complete: true, ..reach });
        }
        Some(Death::Landing) => bail!("the fall from {} to the floor is deadly", decimals(start.to_array(), ",")),
    };
    let first = cell_of(terrain, frontier[0]);
    let mut known = FxHashSet::from_iter([first]);
    reach.volumes.extend(first.volume);

    let floor: f32 = world.volumes.all.iter().map(|volume| volume.bounds.size().x * volume.bounds.size().z).sum();
    progress.begin("exploring", (floor / (SPACING * SPACING)) as usize);
    while !frontier.is_empty() && reach.places.len() < MOST_PLACES {
        progress.proceed()?;
        let scout = || Scout { terrain, ground, walker: Walker::new(start), was_plain: true, left_the_floor: false };
        let look = |scout: &mut Scout, &from: &Vec3| {
            progress.step();
            if progress.is_cancelled() { Outlook::default() } else { scout.look_around(from, &known) }
        };
        // In the frontier's order, whichever thread was first, so that the result repeats.
        let outlooks: Vec<Outlook> = frontier.par_iter().map_init(scout, look).collect();
        let mut next = Vec::new();
        for (&from, Outlook { arrivals, way_out }) in frontier.iter().zip(outlooks) {
            for Arrival { cell, feet } in arrivals.into_iter().filter(|arrival| known.insert(arrival.cell)) {
                reach.volumes.extend(cell.volume);
                next.push(feet);
            }
            let is_new = |_: &WayOut| {
                reach.escapes.len() < MOST_ESCAPES
                    && reach.escapes.iter().all(|known| known.from.distance(from) > SAME_WAY_OUT)
            };
            let escape = way_out.filter(is_new).and_then(|way_out| record(terrain, from, way_out));
            reach.escapes.extend(escape);
        }
        // Neighbours share the quads that they fetch.
        next.sort_by_key(|feet| (feet / (8.0 * SPACING)).floor().as_ivec3().to_array());
        reach.places.append(&mut std::mem::replace(&mut frontier, next));
    }
    progress.proceed()?;
    Ok(Reach { is_complete: frontier.is_empty(), ..reach })
}

impl Reach {
    /// How coarse the search was, in words.
    pub fn coarseness(&self) -> String {
        let end = if self.is_complete { "A finer way may be missed." } else { "It stopped there, at its limit." };
        let places = grouped(self.places.len());
        format!(
            "It ran, jumped and dropped in {DIRECTIONS} directions from {places} places, about {SPACING} units apart. {end}"
        )
    }
}

struct Settled {
    walker: Walker,
    keys: Recording,
}

/// Lets a start that is off the floor fall.
fn settle(terrain: Terrain, start: Vec3) -> Settled {
    let (mut walker, mut keys) = (Walker::new(start), Recording::default());
    loop {
        walker.tick(terrain, Input::default());
        keys.push(Input::default());
        if walker.death.is_some() || walker.is_standing() {
            return Settled { walker, keys };
        }
    }
}

fn cell_of(terrain: Terrain, feet: Vec3) -> Cell {
    // Floors lie at round heights, which should not be where cells meet.
    let place = ((feet + Vec3::Y * 0.3) / vec3(SPACING, CELL_HEIGHT, SPACING)).floor().as_ivec3();
    Cell { place, volume: volume_at(terrain.world, feet) }
}

impl Move {
    fn keys(self, tick: u32, has_left_the_floor: bool) -> Keys {
        match self {
            Self::Drop if has_left_the_floor => Keys::empty(),
            Self::Hop if tick == 0 => Keys::W | Keys::J,
            Self::Leap => Keys::W | Keys::J,
            _ => Keys::W,
        }
    }
}

/// Plays a way out to its end. `None` if it is none after all.
fn record(terrain: Terrain, from: Vec3, WayOut { kind, yaw }: WayOut) -> Option<Escape> {
    let (mut walker, mut keys, mut has_left_the_floor) = (Walker::new(from), Recording::default(), false);
    for tick in 0..LONGEST_MOVE + DEADLY_AIR_TICKS {
        let input = Input { yaw, keys: kind.keys(tick, has_left_the_floor) };
        walker.tick(terrain, input);
        keys.push(input);
        has_left_the_floor |= !walker.is_standing();
        if let Some(death) = walker.death {
            return (death == Death::Void).then_some(Escape { from, keys });
        }
    }
    None
}

impl Scout<'_> {
    fn look_around(&mut self, from: Vec3, known: &FxHashSet<Cell>) -> Outlook {
        let mut outlook = Outlook::default();
        for yaw in (0..DIRECTIONS).map(|turn| f32::from(turn * (360 / DIRECTIONS))) {
            for kind in [Move::Run, Move::Drop, Move::Leap, Move::Hop] {
                // These two only differ from the move before them where that met an edge or an obstacle.
                if (kind == Move::Drop && !self.left_the_floor) || (kind == Move::Hop && self.was_plain) {
                    continue;
                }
                match self.attempt(from, kind, yaw) {
                    Ending::Stands(feet) => {
                        let cell = cell_of(self.terrain, feet);
                        outlook.arrivals.extend((!known.contains(&cell)).then_some(Arrival { cell, feet }));
                    }
                    Ending::Escapes(kind) => _ = outlook.way_out.get_or_insert(WayOut { kind, yaw }),
                    Ending::Fails => {}
                }
            }
        }
        outlook
    }

    fn attempt(&mut self, from: Vec3, kind: Move, yaw: f32) -> Ending {
        /// Enough to leave a cell.
        const RUN_TICKS: u32 = 10;
        /// How far a held jump goes on an open floor.
        const WHOLE_LEAP: f32 = 46.6;
        let walker = &mut self.walker;
        walker.restart(from);
        (self.was_plain, self.left_the_floor) = (false, false);
        for tick in 0..LONGEST_MOVE {
            let before = walker.feet;
            walker.tick(self.terrain, Input { yaw, keys: kind.keys(tick, self.left_the_floor) });
            self.left_the_floor |= !walker.is_standing();
            match walker.death {
                Some(Death::Landing) => return Ending::Fails,
                Some(Death::Void) => return Ending::Escapes(kind),
                None if walker.is_under(self.ground) => return Ending::Escapes(kind),
                None if walker.is_standing()
                    && (self.left_the_floor || tick + 1 >= RUN_TICKS || walker.feet == before) =>
                {
                    self.was_plain = walker.feet.y == from.y && (walker.feet.distance(from) - WHOLE_LEAP).abs() < 0.1;
                    return Ending::Stands(walker.feet);
                }
                None => {}
            }
        }
        Ending::Fails
    }
}
