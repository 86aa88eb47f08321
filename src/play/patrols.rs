//! Patrol paths as the AI would walk them.

use std::collections::BTreeMap;

use glam::Vec3;

use super::routing::{Failure, KnownLegs, LegRouter};
use crate::scene::thing::Route;
use crate::scene::{State, ThingId, ThingKind, World};

/// The limit on the cells that all routes may search, which is about a second's work. The paths that come after it keep
/// their straight legs.
const MOST_CELLS_IN_ALL: usize = 8_000_000;
const MOST_LEGS_IN_ALL: usize = 20_000;

pub struct Patrol {
    /// The route through the waypoints. A leg that cannot be walked goes straight.
    pub course: Route,
    pub blocked: Vec<BlockedLeg>,
}

pub struct BlockedLeg {
    /// The ends of the straight part of the course that stands for this leg.
    pub ends: [Vec3; 2],
    /// The index of the route's point that the leg leads to.
    pub goal: usize,
    pub failure: Failure,
}

#[derive(Default)]
pub struct Patrols {
    by_path: BTreeMap<ThingId, Patrol>,
    /// For each character that a door keeps from the start of its patrol, the blocked way there.
    pub barred: BTreeMap<ThingId, BlockedLeg>,
    /// The characters whose way to their patrol was not searched, because the limit had been reached.
    pub untried: Vec<ThingId>,
    pub legs: Option<KnownLegs>,
}

impl Patrol {
    fn new(route: &Route, router: &mut LegRouter) -> Option<Self> {
        let mut points = vec![*route.points.first()?];
        let mut blocked = Vec::new();
        let stops: Vec<Vec3> =
            route.points.iter().copied().chain(route.loops_to.map(|stop| route.points[stop])).collect();
        for (index, &[from, to]) in stops.array_windows().enumerate() {
            let leg = router.leg(from, to);
            let got_to = leg.waypoints.last().copied().unwrap_or(from);
            let goal = route.loops_to.filter(|_| index + 1 == route.points.len()).unwrap_or(index + 1);
            blocked.extend(leg.failure.clone().map(|failure| BlockedLeg { ends: [got_to, to], goal, failure }));
            points.extend(leg.waypoints.iter().copied().chain([to]));
            points.dedup();
        }
        Some(Self { course: Route { points, loops_to: None }, blocked })
    }
}

impl Patrols {
    pub fn new(world: &World, state: &State) -> Self {
        Self::after(None, world, state)
    }

    /// Like [`Self::new`], but searches only the legs that `earlier` does not have.
    pub fn after(earlier: Option<&Self>, world: &World, state: &State) -> Self {
        let paths = world.things_with(ThingKind::Path, None);
        if paths.is_empty() || world.volumes.all.is_empty() {
            return Self::default();
        }
        let mut router = LegRouter::new(world, state, earlier.and_then(|earlier| earlier.legs.as_ref()));
        let mut legs = 0;
        let patrol = |&id: &ThingId| {
            let route = world[id].route()?;
            legs += route.points.len();
            let is_affordable = legs <= MOST_LEGS_IN_ALL && router.cells_seen <= MOST_CELLS_IN_ALL;
            Some((id, Patrol::new(is_affordable.then_some(route)?, &mut router)?))
        };
        let by_path: BTreeMap<ThingId, Patrol> = paths.iter().filter_map(patrol).collect();
        let mut barred = BTreeMap::new();
        let mut untried = Vec::new();
        for &id in world.things_with(ThingKind::Character, None).iter().filter(|&&id| state[id].exists) {
            let Some(patrol) = state[id].patrol.and_then(|path| by_path.get(&path)) else { continue };
            let ends @ [from, to] = [state.position(world, id, 0), patrol.course.points[0]];
            if router.cells_seen > MOST_CELLS_IN_ALL {
                untried.push(id);
            } else if let Some(failure) = router.leg(from, to).failure.clone().filter(|failure| failure.door.is_some())
            {
                barred.insert(id, BlockedLeg { ends, goal: 0, failure });
            }
        }
        Self { by_path, barred, untried, legs: Some(router.known) }
    }

    /// `None` for a path that was not routed.
    pub fn get(&self, path: ThingId) -> Option<&Patrol> {
        self.by_path.get(&path)
    }

    /// The way from one point to another, if that leg was routed.
    pub fn waypoints(&self, from: Vec3, to: Vec3) -> &[Vec3] {
        self.legs.as_ref().and_then(|legs| legs.get(from, to)).map_or(&[], |leg| &leg.waypoints)
    }
}
