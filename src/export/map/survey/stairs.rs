//! Stairs and ramps, found as ground that keeps rising one way. Many have no BNV that says so.

use glam::{IVec2, Vec2, Vec3Swizzles};

use super::ground::Ground;
use super::storeys::Storeys;
use crate::support::order::Order;

/// How far the slope is measured on each side of a spot. It is more than any tread is deep.
const STRIDE: f32 = 12.0;
const LEAST_SLOPE: f32 = 0.17;
const LEAST_RISE: f32 = 9.0;
const LEAST_AREA: f32 = 150.0;
/// What is narrower than this is a banister.
const LEAST_WIDTH: f32 = 7.0;
/// The cosine of the turn at which a new flight begins.
const SAME_WAY: f32 = 0.6;

pub struct Flight {
    /// The x and z of the lower end, and of the upper end.
    pub ends: [Vec2; 2],
    /// The sheets of the ground at those ends.
    pub sheets: [usize; 2],
    pub(super) spots: Vec<usize>,
}

/// Lists the flights, the largest first.
pub fn find(storeys: &Storeys) -> Vec<Flight> {
    let ground = &storeys.ground;
    let slopes: Vec<Vec2> = (0..ground.spots.len())
        .map(|spot| Vec2::new(slope(ground, spot, IVec2::X), slope(ground, spot, IVec2::Y)))
        .collect();
    let climbs = |spot: usize| slopes[spot].length() >= LEAST_SLOPE;
    let mut seeds: Vec<usize> = (0..slopes.len()).filter(|&spot| climbs(spot)).collect();
    // The slope is truest where it is steepest, away from the edges and the ends.
    seeds.order_by(|&a, &b| slopes[b].length().total_cmp(&slopes[a].length()));
    let belongs =
        |seed: usize, spot: usize| climbs(spot) && slopes[seed].normalize().dot(slopes[spot].normalize()) > SAME_WAY;
    let flights = ground.regions(seeds, belongs).into_iter().filter_map(|spots| {
        let uphill = spots.iter().map(|&spot| slopes[spot]).sum::<Vec2>().try_normalize()?;
        Flight::over(storeys, spots, uphill)
    });
    let mut flights: Vec<Flight> = flights.collect();
    flights.order_by_key(|flight| std::cmp::Reverse(flight.spots.len()));
    flights
}

impl Flight {
    fn over(storeys: &Storeys, spots: Vec<usize>, uphill: Vec2) -> Option<Self> {
        let ground = &storeys.ground;
        let place = |spot: usize| ground.position(spot).xz();
        let origin = place(spots[0]);
        let middle = origin + spots.iter().map(|&spot| place(spot) - origin).sum::<Vec2>() / spots.len() as f32;
        let along = |spot: usize| (place(spot) - middle).dot(uphill);
        let off_centre = |spot: usize| (place(spot) - middle).perp_dot(uphill).abs();
        let on_axis = || spots.iter().copied().filter(|&spot| off_centre(spot) <= ground.lattice.step);
        let foot = on_axis().min_by(|&a, &b| along(a).total_cmp(&along(b)))?;
        let head = on_axis().max_by(|&a, &b| along(a).total_cmp(&along(b)))?;

        let way = (uphill / uphill.abs().max_element()).round().as_ivec2();
        let landings = [walk(ground, foot, -way).0, walk(ground, head, way).0];
        let [low, high] = landings.map(|spot| ground.position(spot));
        let area = spots.len() as f32 * ground.lattice.cell_area();
        let width = area / (along(head) - along(foot) + ground.lattice.step);
        let is_worth_marking = high.y - low.y >= LEAST_RISE && area >= LEAST_AREA && width >= LEAST_WIDTH;
        let ends = [foot, head].map(|spot| middle + uphill * along(spot));
        is_worth_marking.then(|| Self { ends, sheets: [low, high].map(|end| storeys.sheet_at(end)), spots })
    }
}

/// Walks a stride, or as far as the ground goes. Returns the last spot, and the slope up to it.
fn walk(ground: &Ground, from: usize, way: IVec2) -> (usize, f32) {
    let (steps, to) = ground.walk(from, way, STRIDE).enumerate().last().unwrap_or((0, from));
    (to, (ground.spots[to].height - ground.spots[from].height) / (steps.max(1) as f32 * ground.lattice.step))
}

/// The slope along an axis. It is zero at a kerb or a dais, where the ground rises on one side only.
fn slope(ground: &Ground, spot: usize, axis: IVec2) -> f32 {
    let ahead = walk(ground, spot, axis).1;
    let behind = -walk(ground, spot, -axis).1;
    let keeps_rising = ahead * behind > 0.0 && ahead.abs().min(behind.abs()) > LEAST_SLOPE / 4.0;
    if keeps_rising { ahead.midpoint(behind) } else { 0.0 }
}
