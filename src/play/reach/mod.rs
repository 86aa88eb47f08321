//! Where a player can get to, and where one falls out of the level.
//!
//! From each place, a real [`Walker`] runs, jumps and drops in eight directions. The first arrival in a cell of space
//! becomes the next place, and remembers the move that led there. So every answer comes with keys that replay it.

mod escape;
mod islands;
mod memory;
pub mod move_set;
mod moves;
mod search;
mod wording;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use self::escape::{Escape, EscapeCause};
pub use self::islands::Island;
pub use self::memory::SearchMemory;

use super::keys::{KeyRecording, WalkInput};
use super::locate::volume_at;
use super::surroundings::CROUCHED;
use super::walker::{Death, Terrain, Walker};
use crate::scene::{ThingId, VolumeId};
use crate::support::crew::{Crew, Interim};
use crate::support::progress::Progress;
use crate::support::text::{decimals, grouped};

/// The width of a cell. The body is 8 wide, so no cell this wide holds places on both sides of a wall.
pub const SPACING: f32 = 8.0;
pub const DIRECTIONS: u8 = 8;
const MOST_ESCAPES: usize = 100;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reach {
    pub from: Vec3,
    /// For each volume that is reached, the keys that lead there from the start.
    pub ways: BTreeMap<VolumeId, KeyRecording>,
    /// Where the feet stood, about one in each cell.
    pub places: Vec<Vec3>,
    pub escapes: Vec<Escape>,
    /// The volumes that are not reached, the largest group first.
    pub islands: Vec<Island>,
    /// The doors that a body ran into.
    pub stopped_by: BTreeSet<ThingId>,
    /// Whether the search ran out of new places before it reached its limit.
    pub is_complete: bool,
}

/// What a search works with, besides the level.
pub struct SearchMeans<'a> {
    pub progress: &'a Progress,
    pub crew: &'a Crew,
    /// It is shown the places and the escapes so far.
    pub interim: Interim<'a, Reach>,
    /// What an earlier search has left, in this level or any other. Without one, this search leaves none either.
    pub memory: Option<&'a SearchMemory>,
}

/// A search's answer, and what it leaves for the next.
#[derive(Default)]
pub struct Exploration {
    pub reach: Reach,
    pub memory: SearchMemory,
    /// From how many places the moves had to be played, since they were not remembered.
    #[cfg_attr(not(test), expect(dead_code, reason = "only a test counts them"))]
    pub sets_played: usize,
}

pub fn explore(terrain: Terrain, start: Vec3, progress: &Progress) -> Result<Reach> {
    let means = SearchMeans { progress, crew: &Crew::default(), interim: Interim::default(), memory: None };
    Ok(pollster::block_on(explore_with(terrain, start, means))?.reach)
}

pub async fn explore_with(terrain: Terrain<'_>, start: Vec3, means: SearchMeans<'_>) -> Result<Exploration> {
    let (walker, settling) = settle(terrain, start);
    let reach = Reach { from: start, ..Reach::default() };
    let place = decimals(start.to_array(), ",");
    let is_in_a_volume = volume_at(terrain.world, start).is_some();
    let is_behind_walls = |feet: Vec3| terrain.is_behind_walls(feet + Vec3::Y * CROUCHED / 2.0);
    match walker.death {
        Some(Death::Void) if !is_in_a_volume || is_behind_walls(start) => {
            bail!("{place} is outside the level, with no floor under it; start where a player can stand")
        }
        None if is_behind_walls(walker.feet) => {
            bail!("{place} is outside the level or inside a wall; start where a player can stand")
        }
        Some(Death::Landing) => bail!("the fall from {place} to the floor is deadly"),
        Some(Death::Void) => {
            let escapes = Escape::replayed(terrain, start, &settling).into_iter().collect();
            let reach = Reach { escapes, islands: islands::find(terrain.world, |_| false), is_complete: true, ..reach };
            return Ok(Exploration { reach, ..Exploration::default() });
        }
        None => {}
    }
    search::run(terrain, &walker, settling, reach, means).await
}

impl Reach {
    /// How coarse the search was, in words.
    pub fn coarseness(&self) -> String {
        let end = if self.is_complete { "A finer way may be missed." } else { "It stopped there, at its limit." };
        let places = grouped(self.places.len());
        let cut = if self.escapes.len() == MOST_ESCAPES { " Further escapes are not listed." } else { "" };
        format!(
            "It ran, crouched, jumped and dropped in {DIRECTIONS} directions from {places} places, about {SPACING} \
             units apart, but did not dash or flip. {end}{cut}"
        )
    }
}

/// Lets a body fall from the start until it stands or dies. Returns the walker, and the keys of those ticks.
fn settle(terrain: Terrain, start: Vec3) -> (Walker, KeyRecording) {
    let mut walker = Walker::new(start);
    let mut keys = KeyRecording::default();
    loop {
        walker.tick(terrain, WalkInput::default());
        keys.push(WalkInput::default());
        if walker.death.is_some() || walker.is_standing() {
            return (walker, keys);
        }
    }
}
