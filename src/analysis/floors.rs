//! The storeys of a level, for maps.

use crate::scene::World;
use crate::support::order::Order;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Floor {
    /// The floor's ground lies between the heights `low` and `high`.
    pub low: f32,
    pub high: f32,
}

/// The limit on floors, without which a tower would be hundreds of maps.
const MOST_FLOORS: usize = 32;

/// Lists the floors from the bottom up. Higher ground starts a new floor once there is room to stand between the two.
pub fn of(world: &World) -> Vec<Floor> {
    let flat = world.volumes.all.iter().filter(|volume| volume.slope.is_none());
    let mut heights: Vec<f32> = flat.map(|volume| volume.bounds.min.y).collect();
    heights.order_by(f32::total_cmp);
    let Some((lowest, highest)) = heights.first().zip(heights.last()) else {
        return vec![Floor { low: world.main_bounds.min.y, high: world.main_bounds.max.y }];
    };
    let storey = world.scale.eye_height.max((highest - lowest) / (MOST_FLOORS - 1) as f32);
    let mut floors: Vec<Floor> = Vec::new();
    for &height in &heights {
        match floors.last_mut().filter(|floor| height - floor.low < storey) {
            Some(floor) => floor.high = height,
            None => floors.push(Floor { low: height, high: height }),
        }
    }
    floors
}

/// The index of the floor that an eye at this height belongs to, which is the highest floor below it.
pub fn index_under(floors: &[Floor], eye: f32) -> usize {
    floors.iter().rposition(|floor| floor.low <= eye).unwrap_or(0)
}
