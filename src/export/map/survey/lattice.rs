//! Square cells over a level's x and z, numbered row by row.

use glam::{IVec2, Vec2, Vec3Swizzles};

use crate::scene::Aabb;

pub const SIDES: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

#[derive(Clone, Copy)]
pub struct Lattice {
    origin: Vec2,
    size: IVec2,
    /// The side of a cell, in the world's units.
    pub step: f32,
}

impl Lattice {
    /// Leaves a spare cell on each side, so that the level's outer walls have an outside.
    pub fn over(bounds: Aabb, step: f32) -> Self {
        Self { origin: bounds.min.xz() - step, size: (bounds.size().xz() / step).ceil().as_ivec2() + 2, step }
    }

    /// The x and z of the first cell's near corner, and of the last cell's far one.
    pub fn corners(self) -> [Vec2; 2] {
        [self.origin, self.origin + self.size.as_vec2() * self.step]
    }

    pub fn count(self) -> usize {
        self.size.element_product() as usize
    }

    pub fn cell_area(self) -> f32 {
        self.step * self.step
    }

    /// The cell that holds a point, or else the nearest cell.
    pub fn cell_at(self, point: Vec2) -> usize {
        self.number(self.place_at(point))
    }

    pub fn centre(self, cell: usize) -> Vec2 {
        self.origin + (self.place(cell).as_vec2() + 0.5) * self.step
    }

    pub fn beside(self, cell: usize, way: IVec2) -> Option<usize> {
        let place = self.place(cell) + way;
        (place.min_element() >= 0 && place.cmplt(self.size).all()).then(|| self.number(place))
    }

    /// The cells of the rectangle with these corners.
    pub fn between(self, min: Vec2, max: Vec2) -> impl Iterator<Item = usize> {
        let [first, last] = [min, max].map(|corner| self.place_at(corner));
        (first.y..=last.y).flat_map(move |row| (first.x..=last.x).map(move |column| self.number([column, row].into())))
    }

    fn place_at(self, point: Vec2) -> IVec2 {
        ((point - self.origin) / self.step).as_ivec2().clamp(IVec2::ZERO, self.size - 1)
    }

    fn place(self, cell: usize) -> IVec2 {
        IVec2::new(cell as i32 % self.size.x, cell as i32 / self.size.x)
    }

    fn number(self, place: IVec2) -> usize {
        (place.y * self.size.x + place.x) as usize
    }
}
