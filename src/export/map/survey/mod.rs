//! What a map has to show: where the ground is, which sheet each part of it goes on, and where stairs join the sheets.

mod cutaway;
mod ground;
mod lattice;
mod stairs;
mod storeys;

use anyhow::Result;
use fixedbitset::FixedBitSet;

pub use self::cutaway::Cutaway;
use self::ground::Ground;
pub use self::stairs::Flight;
pub use self::storeys::Storeys;
use crate::scene::{State, World};
use crate::support::order::Order;
use crate::support::progress::Progress;

pub struct Survey {
    pub storeys: Storeys,
    pub flights: Vec<Flight>,
}

impl Survey {
    pub fn of(world: &World, state: &State, progress: &Progress) -> Result<Self> {
        progress.begin("finding floors", 1);
        let storeys = Storeys::of(Ground::of(world, state, progress)?);
        progress.proceed()?;
        Ok(Self { flights: stairs::find(&storeys), storeys })
    }

    /// The heights between which nearly all of a sheet's ground lies, leaving out its stairs. `None` if it has none.
    pub fn heights_of(&self, sheet: usize) -> Option<[f32; 2]> {
        const ONE_STRAY_IN: usize = 30;
        let stairs: FixedBitSet = self.flights.iter().flat_map(|flight| flight.spots.iter().copied()).collect();
        let spots = self.storeys.ground.spots.iter().enumerate();
        let level = spots.filter(|&(index, _)| self.storeys.sheets[index] == Some(sheet) && !stairs.contains(index));
        let mut heights: Vec<f32> = level.map(|(_, spot)| spot.height).collect();
        heights.order_by(f32::total_cmp);
        let strays = heights.len() / ONE_STRAY_IN;
        Some([*heights.get(strays)?, heights[heights.len() - 1 - strays]])
    }
}
