//! Which floors share a sheet of a map. A level with ground at many heights has little at each, and most of it lies
//! side by side.

use std::collections::VecDeque;
use std::ops::Range;

use fixedbitset::FixedBitSet;
use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::analysis::floors::{self, Floor};
use crate::scene::World;

/// Sheets are joined only while there are more than this many.
const FEW_SHEETS: usize = 3;
/// Two sheets are joined if the upper one hides at most this share of their ground.
const MOST_HIDDEN: f32 = 0.12;
/// A sheet with less than this share of the level's ground is nearly empty, and is joined to a neighbour.
const LEAST_GROUND: f32 = 0.02;
/// The side of the raster that footprints are drawn in, in cells.
const SIDE: u32 = 384;

pub struct Storeys {
    pub floors: Vec<Floor>,
    /// The floors of each sheet, from the bottom up.
    pub sheets: Vec<Range<usize>>,
    raster: Raster,
    /// For each floor, the cells that its volumes cover.
    footprints: Vec<FixedBitSet>,
}

/// For each place on a sheet, the floor that shows there.
pub struct FloorChoice {
    raster: Raster,
    floors: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Raster {
    origin: Vec2,
    cell_size: f32,
}

impl Raster {
    const CELLS: usize = (SIDE * SIDE) as usize;

    fn cell_at(self, point: Vec3) -> UVec2 {
        ((point.xz() - self.origin) / self.cell_size).as_uvec2().min(UVec2::splat(SIDE - 1))
    }

    fn centre(self, cell: UVec2) -> Vec2 {
        self.origin + (cell.as_vec2() + 0.5) * self.cell_size
    }

    fn index(cell: UVec2) -> usize {
        (cell.y * SIDE + cell.x) as usize
    }

    fn neighbours(index: usize) -> impl Iterator<Item = usize> {
        let cell = UVec2::new(index as u32 % SIDE, index as u32 / SIDE);
        let around = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| cell.checked_add_signed(step));
        around.into_iter().flatten().filter(|next| next.max_element() < SIDE).map(Self::index)
    }
}

impl Storeys {
    pub fn of(world: &World) -> Self {
        let floors = floors::of(world);
        let bounds = world.main_bounds;
        let raster =
            Raster { origin: bounds.min.xz(), cell_size: bounds.size().xz().max_element().max(1.0) / SIDE as f32 };
        let footprints = footprints(world, &floors, raster);
        let sheets = (0..floors.len()).map(|floor| floor..floor + 1).collect();
        let mut storeys = Self { floors, sheets, raster, footprints };
        while let Some(lower) = storeys.best_to_join() {
            let upper = storeys.sheets.remove(lower + 1);
            storeys.sheets[lower].end = upper.end;
        }
        storeys
    }

    fn ground_of(&self, floors: Range<usize>) -> FixedBitSet {
        self.footprints[floors].iter().fold(FixedBitSet::with_capacity(Raster::CELLS), |all, one| &all | one)
    }

    /// Finds the two neighbouring sheets that hide the least ground when joined, if any should be. Returns the lower
    /// one's index.
    fn best_to_join(&self) -> Option<usize> {
        let grounds: Vec<FixedBitSet> = self.sheets.iter().map(|sheet| self.ground_of(sheet.clone())).collect();
        let area = |ground: &FixedBitSet| ground.count_ones(..) as f32;
        let least_area = LEAST_GROUND * grounds.iter().map(area).sum::<f32>();
        let loss = |[lower, upper]: &[FixedBitSet; 2]| {
            let hidden = lower.intersection_count(upper) as f32;
            let is_worth_it =
                hidden <= MOST_HIDDEN * (area(lower) + area(upper)) || area(lower).min(area(upper)) < least_area;
            (is_worth_it && self.sheets.len() > FEW_SHEETS).then_some(hidden)
        };
        let losses = grounds.array_windows().enumerate().filter_map(|(index, pair)| Some((index, loss(pair)?)));
        losses.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    /// The highest floor that has ground at a place shows there. Elsewhere the nearest does, so that it keeps its walls.
    pub fn choice(&self, sheet: usize) -> FloorChoice {
        let floors = self.sheets[sheet].clone();
        let mut chosen = vec![None; Raster::CELLS];
        let mut frontier = VecDeque::new();
        for floor in floors.clone().rev() {
            frontier.extend(self.footprints[floor].ones().map(|cell| (cell, floor)));
        }
        while let Some((cell, floor)) = frontier.pop_front() {
            if chosen[cell].is_none() {
                chosen[cell] = Some(floor);
                frontier.extend(Raster::neighbours(cell).map(|next| (next, floor)));
            }
        }
        FloorChoice {
            raster: self.raster,
            floors: chosen.into_iter().map(|floor| floor.unwrap_or(floors.start)).collect(),
        }
    }
}

impl FloorChoice {
    pub fn floor_at(&self, point: Vec3) -> usize {
        self.floors[Raster::index(self.raster.cell_at(point))]
    }
}

fn footprints(world: &World, floors: &[Floor], raster: Raster) -> Vec<FixedBitSet> {
    let mut footprints = vec![FixedBitSet::with_capacity(Raster::CELLS); floors.len()];
    for volume in world.volumes.all.iter().filter(|volume| volume.slope.is_none()) {
        let footprint = &mut footprints[floors::index_under(floors, volume.bounds.min.y)];
        let [first, last] = [volume.bounds.min, volume.bounds.max].map(|corner| raster.cell_at(corner));
        for cell in (first.y..=last.y).flat_map(|row| (first.x..=last.x).map(move |column| UVec2::new(column, row))) {
            let index = Raster::index(cell);
            let flat = raster.centre(cell);
            let point = Vec3::new(flat.x, volume.bounds.centre().y, flat.y);
            if !footprint[index] && world.volumes.contains(volume, point) {
                footprint.insert(index);
            }
        }
    }
    footprints
}
