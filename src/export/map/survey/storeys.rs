//! Which sheet each spot of ground goes on.
//!
//! There are as many sheets as there are floors over one another at the worst place. Ground at different heights that
//! lies side by side shares a sheet. Each terrace chooses a sheet, and then each cell sends any spots that would hide
//! one another to different sheets.

use std::collections::BTreeMap;

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::ground::{Ground, STEP};
use super::lattice::SIDES;
use crate::support::order::Order;

/// The limit on sheets, without which a tower would be hundreds of maps.
const MOST_SHEETS: usize = 32;
/// A terrace that is smaller than this, such as a ledge, is not worth another sheet.
const LEAST_ROOM: f32 = 900.0;
/// Nor is a beam that is narrower than this.
const LEAST_WIDTH: f32 = 12.0;
/// Nor is an overlap that is smaller than this.
const LEAST_OVERLAP: f32 = 400.0;
/// The share of the ground that all such ledges and beams may hide.
const MOST_HIDDEN: f32 = 0.0025;
/// A piece that is cut from its terrace is a speck if it is smaller than this.
const LEAST_PIECE: f32 = 200.0;
// What a terrace weighs when it chooses a sheet. A spot costs 1 for each sheet that it is away from its height's own.
const COST_OF_MISFIT: usize = 10;
const COST_OF_SEAM: usize = 6;
const COST_OF_LONE_EDGE: usize = 3;
const ROUNDS_OF_CHOOSING: usize = 3;

pub struct Storeys {
    pub ground: Ground,
    /// The number of sheets. A world without ground has one.
    pub count: usize,
    /// The sheet of each spot. A spot under a ledge may have none.
    pub sheets: Vec<Option<usize>>,
    /// The height at which each sheet after the first takes over, where nothing else decides.
    splits: Vec<f32>,
}

/// A spot's place among those of its cell that get a sheet.
#[derive(Clone, Copy)]
struct Rank {
    under: Option<usize>,
    over: Option<usize>,
    lowest_sheet: usize,
    highest_sheet: usize,
}

impl Storeys {
    pub fn of(ground: Ground) -> Self {
        let terraces = ground.terraces();
        let mut areas = vec![0.0; ground.spots.len()];
        for terrace in &terraces {
            for &spot in terrace {
                areas[spot] = terrace.len() as f32 * ground.lattice.cell_area();
            }
        }
        let count = sheets_needed(&ground, &areas);
        let ranks = ranks(&ground, &areas, count);
        let splits = splits(&ground, &ranks, count);
        let mut storeys = Self { count, sheets: vec![None; ground.spots.len()], splits, ground };
        for terrace in std::iter::repeat_n(&terraces, ROUNDS_OF_CHOOSING).flatten() {
            storeys.choose_sheet(terrace, &ranks);
        }
        storeys.settle_conflicts(&ranks);
        storeys
    }

    /// Moves the spots that would hide one another. A speck is left out, since alone on another sheet it says nothing.
    fn settle_conflicts(&mut self, ranks: &[Option<Rank>]) {
        let chosen = self.sheets.clone();
        for (spot, rank) in ranks.iter().enumerate() {
            self.sheets[spot] = rank.zip(chosen[spot]).map(|(rank, sheet)| {
                let lowest = rank.under.and_then(|under| self.sheets[under]).map_or(0, |sheet| sheet + 1);
                sheet.clamp(lowest, rank.highest_sheet)
            });
        }
        let moved = (0..chosen.len()).filter(|&spot| self.sheets[spot] != chosen[spot]).collect();
        for piece in self.ground.regions(moved, |seed, spot| self.sheets[seed] == self.sheets[spot]) {
            if piece.len() as f32 * self.ground.lattice.cell_area() < LEAST_PIECE {
                for spot in piece {
                    self.sheets[spot] = None;
                }
            }
        }
    }

    fn choose_sheet(&mut self, terrace: &[usize], ranks: &[Option<Rank>]) {
        let mut costs = vec![0; self.count];
        for (spot, rank) in terrace.iter().filter_map(|&spot| Some((spot, ranks[spot]?))) {
            self.sheets[spot] = None;
            let usual = self.sheet_by_height(self.ground.spots[spot].height);
            let [under, over] = [rank.under, rank.over].map(|other| self.sheets[other?]);
            for (sheet, cost) in costs.iter_mut().enumerate() {
                let fits = (rank.lowest_sheet..=rank.highest_sheet).contains(&sheet)
                    && under.is_none_or(|under| under < sheet)
                    && over.is_none_or(|over| over > sheet);
                *cost += sheet.abs_diff(usual) + if fits { 0 } else { COST_OF_MISFIT };
            }
        }
        for (spot, way) in terrace.iter().flat_map(|&spot| SIDES.map(|way| (spot, way))) {
            for (sheet, cost) in costs.iter_mut().enumerate() {
                *cost += self.cost_of_edge(spot, way, sheet);
            }
        }
        let best = (0..self.count).min_by_key(|&sheet| costs[sheet]);
        for &spot in terrace {
            self.sheets[spot] = ranks[spot].and(best);
        }
    }

    /// A floor should not be cut in two, and a pit or a pedestal should be shown with what is around it.
    fn cost_of_edge(&self, spot: usize, way: IVec2, sheet: usize) -> usize {
        const PAST_A_WALL: i32 = 3;
        let ground = &self.ground;
        if let Some(next) = ground.step(spot, way) {
            return if self.sheets[next].is_some_and(|other| other != sheet) { COST_OF_SEAM } else { 0 };
        }
        let beyond = ground.lattice.beside(ground.spots[spot].cell, way * PAST_A_WALL);
        let has_company = beyond.is_some_and(|cell| ground.stack(cell).any(|other| self.sheets[other] == Some(sheet)));
        if has_company { 0 } else { COST_OF_LONE_EDGE }
    }

    fn sheet_by_height(&self, height: f32) -> usize {
        self.splits.iter().filter(|&&split| split <= height).count()
    }

    /// The sheet that shows the ground on which, or over which, a point is.
    pub fn sheet_at(&self, point: Vec3) -> usize {
        let ground = &self.ground;
        let nearest_within = |cells: f32| {
            let reach = cells * ground.lattice.step;
            let near = ground.lattice.between(point.xz() - reach, point.xz() + reach);
            let under =
                near.flat_map(|cell| ground.stack(cell)).filter(|&at| ground.spots[at].height <= point.y + STEP);
            let options = under.filter_map(|spot| Some((ground.position(spot).distance(point), self.sheets[spot]?)));
            options.min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let underfoot = nearest_within(1.0).filter(|&(distance, _)| distance < STEP + ground.lattice.step);
        underfoot.or_else(|| nearest_within(8.0)).map_or_else(|| self.sheet_by_height(point.y), |(_, sheet)| sheet)
    }
}

/// The fewest sheets that hide no room, and almost no ground at all. `areas` has the area of each spot's terrace.
fn sheets_needed(ground: &Ground, areas: &[f32]) -> usize {
    let rooms_in = |cell| {
        let mut rooms = ground.stack(cell).filter(|&spot| areas[spot] >= LEAST_ROOM);
        rooms.next().map_or(0, |_| 1 + rooms.filter(|&spot| ground.has_room(spot, LEAST_WIDTH / 2.0)).count())
    };
    let stacked = || (0..ground.lattice.count()).filter(|&cell| ground.stack(cell).len() > 1);
    let rooms: Vec<usize> = stacked().map(rooms_in).collect();
    let spots: Vec<usize> = stacked().map(|cell| ground.stack(cell).len()).collect();
    let hidden =
        |depths: &[usize], sheets| depths.iter().map(|depth| depth.saturating_sub(sheets)).sum::<usize>() as f32;
    let is_enough = |&sheets: &usize| {
        hidden(&rooms, sheets) * ground.lattice.cell_area() < LEAST_OVERLAP
            && hidden(&spots, sheets) <= MOST_HIDDEN * ground.spots.len() as f32
    };
    (1..MOST_SHEETS).find(is_enough).unwrap_or(MOST_SHEETS)
}

/// Where a cell has more spots than there are sheets, the largest terraces give way, since they miss a cell the least.
fn ranks(ground: &Ground, areas: &[f32], sheets: usize) -> Vec<Option<Rank>> {
    let mut ranks = vec![None; ground.spots.len()];
    for cell in 0..ground.lattice.count() {
        let mut stack: Vec<usize> = ground.stack(cell).collect();
        if stack.len() > sheets {
            stack.order_by(|&a, &b| areas[a].total_cmp(&areas[b]));
            stack.truncate(sheets);
            stack.sort_unstable();
        }
        for (place, &spot) in stack.iter().enumerate() {
            ranks[spot] = Some(Rank {
                under: stack[..place].last().copied(),
                over: stack.get(place + 1).copied(),
                lowest_sheet: place,
                highest_sheet: sheets - stack.len() + place,
            });
        }
    }
    ranks
}

/// Finds the heights that part the most spots from the spots over them. Each lies just under an upper floor.
fn splits(ground: &Ground, ranks: &[Option<Rank>], sheets: usize) -> Vec<f32> {
    let height = |spot: usize| ground.spots[spot].height as i64;
    let pairs = ranks.iter().enumerate().filter_map(|(spot, &rank)| Some(height(spot)..height(rank?.over?)));
    let mut gaps: Vec<_> = pairs.collect();
    let mut splits = Vec::new();
    for _ in 1..sheets {
        let mut changes: BTreeMap<i64, i64> = BTreeMap::new();
        for gap in &gaps {
            *changes.entry(gap.start).or_default() += 1;
            *changes.entry(gap.end).or_default() -= 1;
        }
        let mut parted = 0;
        let mut best = (0, i64::MAX);
        for (top, change) in changes {
            best = best.max((parted, top));
            parted += change;
        }
        let (_, top) = best;
        gaps.retain(|gap| !gap.contains(&(top - 1)));
        splits.push(top as f32 - STEP / 2.0);
    }
    splits
}
