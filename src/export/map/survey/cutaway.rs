//! How one sheet cuts the level open. The cut follows the sheet's own ground, so it is at another height in each room.

use std::cmp::Ordering;
use std::collections::VecDeque;

use glam::{FloatExt, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::ground::STEP;
use super::lattice::{Lattice, SIDES};
use super::{Storeys, Survey};
use crate::scene::Aabb;

/// How far over the ground the level is cut away. Any floor that has headroom under it is higher.
const CUT: f32 = 13.0;
/// What is this near to the ground, such as furniture and the wall behind it, belongs with that ground.
const NEAR: f32 = 15.0;
/// Over a drop, walls are followed only this far.
const NEAR_OVER_DROP: f32 = 6.0;
/// What is this far from the ground has faded fully.
const FAR: f32 = 40.0;

pub struct Cutaway {
    /// The box around the sheet's ground. `None` for a world without ground, which is shown whole.
    pub bounds: Option<Aabb>,
    lattice: Lattice,
    columns: Vec<Column>,
    /// What shows at each cell's corner of greatest x and z. It is the most that any of the four cells there shows, so
    /// that a floor ends at its own edge and not at a cell's.
    windows: Vec<Window>,
}

#[derive(Clone, Copy)]
struct Column {
    /// The height of the sheet's nearest ground.
    level: f32,
    /// The distance to that ground.
    distance: f32,
    has_walls: bool,
    window: Window,
}

/// The heights that show at a place.
#[derive(Clone, Copy)]
struct Window {
    /// What is lower than this shows faintly.
    bottom: f32,
    top: f32,
}

impl Cutaway {
    pub fn of(survey: &Survey, sheet: usize) -> Self {
        let storeys = &survey.storeys;
        let ground = &storeys.ground;
        let lattice = ground.lattice;
        let own = (0..ground.spots.len()).filter(|&spot| storeys.sheets[spot] == Some(sheet));
        // Stairs show on the sheets of both their ends, where there is room.
        let flights = survey.flights.iter().filter(|flight| flight.sheets.contains(&sheet));
        let spots: Vec<usize> = own.chain(flights.flat_map(|flight| flight.spots.iter().copied())).collect();

        let mut columns = vec![None; lattice.count()];
        let seeds = spots.iter().map(|&spot| (ground.spots[spot].cell, ground.spots[spot].height, 0.0));
        let mut frontier: VecDeque<(usize, f32, f32)> = seeds.collect();
        while let Some((cell, level, distance)) = frontier.pop_front() {
            if columns[cell].is_none() {
                columns[cell] = Some(Column::new(storeys, sheet, cell, level, distance));
                let around = SIDES.into_iter().filter_map(|way| lattice.beside(cell, way));
                frontier.extend(around.map(|next| (next, level, distance + lattice.step)));
            }
        }
        let columns: Vec<Column> = columns.into_iter().flatten().collect();

        let widest_around = |cell: usize| {
            let others = [IVec2::X, IVec2::Y, IVec2::ONE].into_iter().filter_map(|way| lattice.beside(cell, way));
            others.map(|other| columns[other].window).fold(columns[cell].window, Window::union)
        };
        let windows = (0..columns.len()).map(widest_around).collect();
        let bounds = spots.iter().map(|&spot| Aabb::at(ground.position(spot))).reduce(Aabb::union);
        Self { bounds, lattice, columns, windows }
    }

    pub fn cell_size(&self) -> f32 {
        self.lattice.step
    }

    /// The cell whose far corner is nearest to a point.
    fn corner_near(&self, point: Vec2) -> usize {
        self.lattice.cell_at(point - self.lattice.step / 2.0)
    }

    /// The height above which all is cut away.
    pub fn top_at(&self, point: Vec2) -> f32 {
        self.windows.get(self.corner_near(point)).map_or(f32::MAX, |window| window.top)
    }

    /// How much a point belongs to the sheet, from 0 for what is only its surroundings to 1.
    pub fn strength_at(&self, point: Vec3) -> f32 {
        let cell = self.corner_near(point.xz());
        match self.windows.get(cell) {
            None => 1.0,
            Some(window) if point.y < window.bottom => 0.0,
            Some(_) => {
                let share = ((point.xz() - self.lattice.centre(cell)) / self.lattice.step).max(Vec2::ZERO);
                let at = |x, y| self.columns[self.lattice.beside(cell, IVec2::new(x, y)).unwrap_or(cell)].distance;
                let row = |y| at(0, y).lerp(at(1, y), share.x);
                ((FAR - row(0).lerp(row(1), share.y)) / (FAR - NEAR)).clamp(0.0, 1.0)
            }
        }
    }

    /// The height of the ground by which a wall is cut, if the sheet shows walls at a point's x and z.
    pub fn level_at(&self, point: Vec3) -> Option<f32> {
        self.columns.get(self.lattice.cell_at(point.xz())).filter(|column| column.has_walls).map(|column| column.level)
    }
}

impl Column {
    fn new(storeys: &Storeys, sheet: usize, cell: usize, level: f32, distance: f32) -> Self {
        let mut window = Window { bottom: level - STEP, top: level + CUT };
        let mut wall_reach = NEAR;
        for other in storeys.ground.stack(cell).filter(|&other| distance > 0.0 && storeys.sheets[other].is_some()) {
            let height = storeys.ground.spots[other].height;
            if height < level - STEP {
                wall_reach = wall_reach.min(NEAR_OVER_DROP);
            } else if height <= level + CUT {
                // The floor goes on, but on another sheet.
                window.bottom = f32::MAX;
                wall_reach = 0.0;
            }
        }
        if distance > NEAR {
            window = window.far_off(storeys, sheet, cell);
        }
        Self { level, distance, has_walls: distance <= wall_reach, window }
    }
}

impl Window {
    /// Away from a sheet's ground, lower sheets show whole and higher ones not at all. A floor's rim lies in the cells
    /// beside its own, so those count too.
    fn far_off(mut self, storeys: &Storeys, sheet: usize, cell: usize) -> Self {
        let ground = &storeys.ground;
        let centre = ground.lattice.centre(cell);
        let reach = 2.0 * ground.lattice.step;
        let around = || ground.lattice.between(centre - reach, centre + reach).flat_map(|cell| ground.stack(cell));
        let heights = |order| {
            around()
                .filter(move |&spot| storeys.sheets[spot].is_some_and(|own| own.cmp(&sheet) == order))
                .map(|spot| ground.spots[spot].height)
        };
        if let Some(lower) = heights(Ordering::Less).reduce(f32::max).filter(|&lower| lower > self.top) {
            self = Self { bottom: f32::MAX, top: lower + CUT };
        }
        self.top = heights(Ordering::Greater).map(|higher| higher - STEP).fold(self.top, f32::min);
        self
    }

    fn union(self, other: Self) -> Self {
        Self { bottom: self.bottom.min(other.bottom), top: self.top.max(other.top) }
    }
}
