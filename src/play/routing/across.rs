//! A* over the volumes. Each keeps only its cheapest way in, as in the game, so the route is not always the shortest.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use glam::Vec3;

use super::links::{VolumeLink, VolumeLinks};
use crate::scene::VolumeId;

pub const MOST_LINKS: usize = 199;

#[derive(Clone, Copy)]
pub struct Spot {
    pub volume: VolumeId,
    pub feet: Vec3,
}

#[derive(Clone, Copy)]
struct WayIn<'a> {
    link: Option<&'a VolumeLink>,
    point: Vec3,
    cost: f32,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct QueuedLink {
    /// The bits of a positive float rise with it.
    estimate_bits: u32,
    volume: VolumeId,
}

pub fn search(
    links: &VolumeLinks,
    start: Spot,
    goal: Spot,
    is_open: impl Fn(&VolumeLink) -> bool,
) -> Option<Vec<VolumeLink>> {
    let mut ways_in = HashMap::from([(start.volume, WayIn { link: None, point: start.feet, cost: 0.0 })]);
    let mut queue = BinaryHeap::from([Reverse(QueuedLink { estimate_bits: 0, volume: start.volume })]);
    let mut done = HashSet::new();
    while let Some(Reverse(QueuedLink { volume, .. })) = queue.pop() {
        if volume == goal.volume {
            let backwards = std::iter::successors(ways_in[&volume].link, |link| ways_in[&link.from].link);
            return Some(backwards.collect::<Vec<_>>().into_iter().rev().cloned().collect());
        }
        if !done.insert(volume) {
            continue;
        }
        let here = ways_in[&volume];
        for link in links.out_of(volume).iter().filter(|link| is_open(link) && !done.contains(&link.to)) {
            let point = link.edge.middle();
            let cost = here.cost + here.point.distance(point);
            if ways_in.get(&link.to).is_none_or(|known| cost < known.cost) {
                ways_in.insert(link.to, WayIn { link: Some(link), point, cost });
                queue.push(Reverse(QueuedLink {
                    estimate_bits: (cost + point.distance(goal.feet)).to_bits(),
                    volume: link.to,
                }));
            }
        }
    }
    None
}
