//! The steps by which a drag moves and turns things.

use glam::Vec3;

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
    /// The nearest point of the grid at the same height.
    pub fn on_floor(self, point: Vec3) -> Vec3 {
        if self.is_on { ((point / self.distance).round() * self.distance).with_y(point.y) } else { point }
    }
}
