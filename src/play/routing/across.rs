//! A* over the volumes, as the game does it.
//!
//! Each volume keeps only its cheapest entrance, and the cost of leaving depends on that entrance. So the route is not
//! always the shortest, and a general A*, whose edges have fixed costs, would find other routes than the game's.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use glam::Vec3;
use ordered_float::OrderedFloat;

use super::links::{VolumeLink, VolumeLinks};
use crate::scene::VolumeId;

/// The most links that a route in the game can hold.
pub const MOST_LINKS: usize = 199;

/// One end of a route.
#[derive(Clone, Copy)]
pub struct Spot {
    pub volume: VolumeId,
    pub feet: Vec3,
}

/// The cheapest known way into a volume. The start has no link.
#[derive(Clone, Copy)]
struct Entrance<'a> {
    link: Option<&'a VolumeLink>,
    point: Vec3,
    cost: f32,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct QueuedVolume {
    estimate: OrderedFloat<f32>,
    volume: VolumeId,
}

/// Returns the links from `start` to `goal`, using only those that are open.
pub fn search(
    links: &VolumeLinks,
    start: Spot,
    goal: Spot,
    is_open: impl Fn(&VolumeLink) -> bool,
) -> Option<Vec<VolumeLink>> {
    let mut entrances = HashMap::from([(start.volume, Entrance { link: None, point: start.feet, cost: 0.0 })]);
    let mut queue = BinaryHeap::from([Reverse(QueuedVolume { estimate: OrderedFloat(0.0), volume: start.volume })]);
    let mut done = HashSet::new();
    while let Some(Reverse(QueuedVolume { volume, .. })) = queue.pop() {
        if volume == goal.volume {
            let backwards = std::iter::successors(entrances[&volume].link, |link| entrances[&link.from].link);
            let mut route: Vec<VolumeLink> = backwards.cloned().collect();
            route.reverse();
            return Some(route);
        }
        if !done.insert(volume) {
            continue;
        }
        let here = entrances[&volume];
        for link in links.out_of(volume).iter().filter(|link| is_open(link) && !done.contains(&link.to)) {
            let point = link.edge.middle();
            let cost = here.cost + here.point.distance(point);
            if entrances.get(&link.to).is_none_or(|known| cost < known.cost) {
                entrances.insert(link.to, Entrance { link: Some(link), point, cost });
                let estimate = OrderedFloat(cost + point.distance(goal.feet));
                queue.push(Reverse(QueuedVolume { estimate, volume: link.to }));
            }
        }
    }
    None
}
