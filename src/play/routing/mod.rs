//! Finds the route that the game's AI would take. One search goes across the volumes (BNVs), and then one goes through
//! each volume's grid.

mod across;
mod legs;
mod links;
mod within;

use std::sync::Arc;

use glam::Vec3;

pub use self::legs::{KnownLegs, LegRouter};
pub use self::links::{GhostEdge, LinkBlocker, VolumeLink, VolumeLinks};
use self::within::{GridFailure, GridSearch, MOST_CELLS};
use super::locate::volume_at;
use crate::scene::{State, ThingId, VolumeId, World};
use crate::support::text::{decimals, grouped};

#[derive(Clone, Debug, Default)]
pub struct Itinerary {
    /// The volumes from the start to the goal, including both. The list is empty if no chain of links joins them.
    pub volumes: Vec<VolumeId>,
    pub links: Vec<VolumeLink>,
    /// The points after the start, as far as the route could be followed.
    pub waypoints: Vec<Vec3>,
    pub failure: Option<Failure>,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub at: Vec3,
    pub reason: String,
    /// The locked or jammed door that is in the way, if that is the reason.
    pub door: Option<ThingId>,
}

pub struct Router<'a> {
    world: &'a World,
    pub links: Arc<VolumeLinks>,
    grids: GridSearch,
}

impl Itinerary {
    pub fn length(&self, from: Vec3) -> f32 {
        [from].iter().chain(&self.waypoints).zip(&self.waypoints).map(|(a, b)| a.distance(*b)).sum()
    }

    fn failed(at: Vec3, reason: String) -> Self {
        Self { failure: Some(Failure { at, reason, door: None }), ..Self::default() }
    }
}

impl<'a> Router<'a> {
    pub fn new(world: &'a World, state: &State) -> Self {
        Self::along(world, VolumeLinks::new(world, state).into())
    }

    /// A router that takes over the links of an earlier one, for the same world and the same locks.
    pub fn along(world: &'a World, links: Arc<VolumeLinks>) -> Self {
        Self { world, links, grids: GridSearch::default() }
    }

    /// How many cells all the searches so far have seen, as a measure of work.
    pub fn cells_seen(&self) -> usize {
        self.grids.seen_in_all
    }

    pub fn route(&mut self, from: Vec3, to: Vec3) -> Itinerary {
        let [start, goal] = [from, to].map(|feet| {
            volume_at(self.world, feet).filter(|&id| self.world[id].is_node).map(|volume| across::Spot { volume, feet })
        });
        let Some(start) = start else { return Itinerary::failed(from, "the start is in no BNV".into()) };
        let Some(goal) = goal else { return Itinerary::failed(to, "the goal is in no BNV".into()) };
        let Some(links) = across::search(&self.links, start, goal, |link| link.closure.is_none()) else {
            return self.explain(start, goal);
        };
        if links.len() > across::MOST_LINKS {
            let reason = format!("the way takes {} links, and a route holds {}", links.len(), across::MOST_LINKS);
            return Itinerary::failed(links[across::MOST_LINKS].edge.middle(), reason);
        }
        let volumes = [start.volume].into_iter().chain(links.iter().map(|link| link.to)).collect();
        let mut itinerary = Itinerary { volumes, links, ..Itinerary::default() };
        itinerary.failure = self.follow(&mut itinerary, from, to).err();
        itinerary
    }

    /// Says why there is no route. If there would be one with every link open, it names the first closed link on that.
    fn explain(&self, start: across::Spot, goal: across::Spot) -> Itinerary {
        let ignoring_blockers = across::search(&self.links, start, goal, |_| true).unwrap_or_default();
        let Some((link, closure)) = ignoring_blockers.iter().find_map(|link| Some((link, link.closure?))) else {
            let reason = format!(
                "no chain of ghosts leads from BNV {} to BNV {}, and routes neither jump nor drop",
                start.volume, goal.volume
            );
            return Itinerary::failed(goal.feet, reason);
        };
        let (cause, door) = match closure {
            LinkBlocker::Blocked => ("is blocked in the grids".into(), None),
            LinkBlocker::Locked(door) => {
                (format!("is closed by the locked door {}", self.world[door].label), Some(door))
            }
            LinkBlocker::Jammed(door) => {
                (format!("is closed by the jammed door {}", self.world[door].label), Some(door))
            }
        };
        let reason = format!("the link from BNV {} to BNV {}, at quad {}, {cause}", link.from, link.to, link.quad);
        Itinerary { failure: Some(Failure { at: link.edge.middle(), reason, door }), ..Itinerary::default() }
    }

    fn follow(&mut self, itinerary: &mut Itinerary, mut here: Vec3, to: Vec3) -> Result<(), Failure> {
        for (index, &volume) in itinerary.volumes.iter().enumerate() {
            let link = itinerary.links.get(index);
            let way_out = link.map_or(to, |link| link.edge.crossing(here));
            let leads_to_stairs = link.is_some_and(|link| self.world[link.to].slope.is_some());
            itinerary.waypoints.extend(self.cross(volume, [here, way_out], leads_to_stairs)?);
            here = way_out;
        }
        Ok(())
    }

    /// Finds the waypoints through one volume. The last is the exit.
    pub fn cross(&mut self, id: VolumeId, ends: [Vec3; 2], leads_to_stairs: bool) -> Result<Vec<Vec3>, Failure> {
        self.grids.search(self.world, &self.world[id], ends, leads_to_stairs).map_err(|failure| {
            let place = decimals(ends[1].round().to_array(), ", ");
            let reason = match failure {
                GridFailure::GoalBlocked => format!("the grid of BNV {id} is blocked all around {place}"),
                GridFailure::NoWay => format!("no open cells lead to {place} in the grid of BNV {id}"),
                GridFailure::GaveUp => format!("the search of BNV {id} gives up after {} cells", grouped(MOST_CELLS)),
                GridFailure::TooWinding => format!("the way through BNV {id} has more turns than the AI can keep"),
            };
            Failure { at: ends[1], reason, door: None }
        })
    }

    /// Whether a search between these points would give up.
    pub fn gives_up(&mut self, id: VolumeId, ends: [Vec3; 2]) -> bool {
        self.grids.search(self.world, &self.world[id], ends, false) == Err(GridFailure::GaveUp)
    }

    /// Whether a volume's grid has enough cells for a search to give up in it.
    pub fn is_large(volume: &crate::scene::Volume) -> bool {
        volume.grid.size.element_product() as usize > MOST_CELLS
    }
}
