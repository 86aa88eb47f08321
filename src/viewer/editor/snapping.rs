//! The steps by which a drag moves and turns things.

use glam::Vec3;

use crate::scene::World;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snapping {
    pub is_on: bool,
    /// In the level's units.
    pub distance: f32,
    pub degrees: f32,
}

impl Default for Snapping {
    fn default() -> Self {
        Self { is_on: false, distance: 4.0, degrees: 15.0 }
    }
}

impl Snapping {
    /// Oni's step is a cell of its path grids. Where the units are unknown, it follows from the level's size.
    pub fn suited_to(world: &World) -> Self {
        let oni = Self::default();
        if world.is_oni() { oni } else { Self { distance: power_of_ten_below(world.scale.eye_height / 2.0), ..oni } }
    }

    /// The nearest point of the grid at the same height.
    pub fn on_floor(self, point: Vec3) -> Vec3 {
        if self.is_on { ((point / self.distance).round() * self.distance).with_y(point.y) } else { point }
    }

    /// Rounds the change of a coordinate or a length. With snapping, the sum lands on the grid, or stays as it was if
    /// that is nearer. Without, the change keeps only the digits that a pointer can aim at: `finest` is its least move.
    pub fn change(self, from: f32, change: f32, finest: f32) -> f32 {
        if !self.is_on {
            return multiple_of(power_of_ten_below(finest), change);
        }
        let onto_grid = multiple_of(self.distance, from + change) - from;
        if change.abs() < (change - onto_grid).abs() { 0.0 } else { onto_grid }
    }

    /// Rounds a move along the floor, as [`Self::change`] does.
    pub fn level_offset(self, from: Vec3, offset: Vec3, finest: f32) -> Vec3 {
        let offset = offset.with_y(0.0);
        if !self.is_on {
            return offset.map(|change| self.change(0.0, change, finest));
        }
        let onto_grid = self.on_floor(from + offset) - from;
        if offset.length() < offset.distance(onto_grid) { Vec3::ZERO } else { onto_grid }
    }

    /// Rounds a turn to the step, or else to whole degrees.
    pub fn angle(self, degrees: f32) -> f32 {
        multiple_of(if self.is_on { self.degrees } else { 1.0 }, degrees)
    }
}

fn multiple_of(step: f32, number: f32) -> f32 {
    (number / step).round() * step
}

/// It is never below a thousandth, which is the least that a place keeps.
pub fn power_of_ten_below(number: f32) -> f32 {
    10f64.powf(f64::from(number).max(0.001).log10().floor()) as f32
}
