//! The room that is left on a plan, so that no badge or name covers another.

use fixedbitset::FixedBitSet;
use glam::{UVec2, Vec2};

use super::sheet::Area;

pub struct FreeSpace {
    plan: Area,
    /// The side of a cell, in pixels.
    cell: f32,
    columns: u32,
    taken: FixedBitSet,
}

impl FreeSpace {
    pub fn new(plan: Area, cell: f32) -> Self {
        let size = (plan.size() / cell).as_uvec2() + 1;
        Self { plan, cell, columns: size.x, taken: FixedBitSet::with_capacity(size.element_product() as usize) }
    }

    /// The cells that an area touches, row by row.
    fn rows(&self, area: Area) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let cell_at = |point: Vec2| ((point.min(self.plan.max) - self.plan.min) / self.cell).as_uvec2();
        let [first, last]: [UVec2; 2] = [area.min, area.max].map(cell_at);
        let columns = self.columns;
        (first.y..=last.y).map(move |row| (row * columns + first.x) as usize..(row * columns + last.x) as usize + 1)
    }

    pub fn is_free(&self, area: Area) -> bool {
        self.plan.contains(area.min)
            && self.plan.contains(area.max)
            && !self.rows(area).any(|row| self.taken.contains_any_in_range(row))
    }

    pub fn take(&mut self, area: Area) {
        for row in self.rows(area) {
            self.taken.insert_range(row);
        }
    }

    pub fn take_line(&mut self, [from, to]: [Vec2; 2], radius: f32) {
        let steps = (from.distance(to) / radius).ceil().max(1.0);
        for step in 0..=steps as u32 {
            self.take(Area::at(from.lerp(to, step as f32 / steps)).grown(radius));
        }
    }
}

/// The places for a box of this size whose nearest side or corner is a gap away from a point, those at its sides first.
pub fn places_around(point: Vec2, size: Vec2, gap: f32) -> [Area; 8] {
    let sides = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [-1.0, 1.0]];
    sides.map(|side| Area::around(point + Vec2::from(side) * (size / 2.0 + gap), size))
}
