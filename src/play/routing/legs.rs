//! Remembers the routes between pairs of points, so that after an edit only the new pairs are searched.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{Failure, Router, VolumeLinks};
use crate::scene::{Quad, State, ThingId, ThingKind, World};
use crate::support::shared::Shared;

pub struct Leg {
    /// The points after the start, as far as the route could be followed.
    pub waypoints: Vec<Vec3>,
    pub failure: Option<Failure>,
    cells_seen: usize,
}

/// Legs, with all that they depend on besides their ends.
pub struct KnownLegs {
    quads: Shared<Vec<Quad>>,
    closed_doors: Vec<ClosedDoor>,
    links: Arc<VolumeLinks>,
    by_ends: FxHashMap<[u32; 6], Arc<Leg>>,
    /// How many of the legs had to be searched.
    pub searches: usize,
}

#[derive(PartialEq)]
struct ClosedDoor {
    id: ThingId,
    label: String,
    is_jammed: bool,
    opens_from: Option<Vec3>,
}

pub struct LegRouter<'a> {
    router: Router<'a>,
    earlier: Option<&'a KnownLegs>,
    pub known: KnownLegs,
    /// The work that all the legs so far have taken, now or earlier. A limit on it thus falls in the same place.
    pub cells_seen: usize,
}

impl KnownLegs {
    pub fn get(&self, from: Vec3, to: Vec3) -> Option<&Leg> {
        self.by_ends.get(&bytemuck::cast::<_, [u32; 6]>([from, to])).map(Arc::as_ref)
    }
}

impl<'a> LegRouter<'a> {
    pub fn new(world: &'a World, state: &State, earlier: Option<&'a KnownLegs>) -> Self {
        let doors = world.things_with(ThingKind::Door, None).iter().copied();
        let closed =
            doors.filter(|&id| state[id].is_jammed || state[id].is_locked == Some(true)).map(|id| ClosedDoor {
                id,
                label: world[id].label.clone(),
                is_jammed: state[id].is_jammed,
                opens_from: world[id].opens_from(),
            });
        let closed_doors: Vec<ClosedDoor> = closed.collect();
        let earlier =
            earlier.filter(|known| known.quads.is_shared_with(&world.quads) && known.closed_doors == closed_doors);
        let links = earlier.map_or_else(|| VolumeLinks::new(world, state).into(), |known| known.links.clone());
        Self {
            router: Router::along(world, links.clone()),
            earlier,
            known: KnownLegs {
                quads: world.quads.clone(),
                closed_doors,
                links,
                by_ends: FxHashMap::default(),
                searches: 0,
            },
            cells_seen: 0,
        }
    }

    pub fn leg(&mut self, from: Vec3, to: Vec3) -> Arc<Leg> {
        let ends = bytemuck::cast([from, to]);
        let leg = self.known.by_ends.entry(ends).or_insert_with(|| {
            self.earlier.and_then(|earlier| earlier.by_ends.get(&ends).cloned()).unwrap_or_else(|| {
                self.known.searches += 1;
                let before = self.router.cells_seen();
                let itinerary = self.router.route(from, to);
                let cells_seen = self.router.cells_seen() - before;
                Arc::new(Leg { waypoints: itinerary.waypoints, failure: itinerary.failure, cells_seen })
            })
        });
        self.cells_seen += leg.cells_seen;
        leg.clone()
    }
}
