//! The parts of a level that no player gets to.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::scene::approach::distance_to_segment;
use crate::scene::geometry::edges;
use crate::scene::{Aabb, VolumeId, World};
use crate::support::order::Order;

/// Floors whose edges come this near adjoin. The game allows a ghost to be as far from a floor.
const ADJOINING: f32 = 1.0;

/// Unreached volumes that hang together, by their portals or by the edges of their floors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Island {
    pub volumes: Vec<VolumeId>,
    /// The outline of each volume's floor.
    pub floors: Vec<Vec<Vec3>>,
    /// The floors' area as seen from above, in square units.
    pub area: f32,
}

impl Island {
    /// The box around the floors.
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.floors.iter().flatten().copied())
    }

    /// The middle of the largest floor. The middle of the bounds may be off the island.
    pub fn middle(&self) -> Vec3 {
        let largest = self.floors.iter().max_by(|a, b| area_of(a).total_cmp(&area_of(b)));
        largest.map_or(Vec3::ZERO, |floor| floor.iter().sum::<Vec3>() / floor.len() as f32)
    }
}

/// Groups the volumes that are not reached, and lists the largest island first.
pub fn find(world: &World, is_reached: impl Fn(VolumeId) -> bool) -> Vec<Island> {
    let ids = || world.volumes.iter().map(|(id, _)| id);
    // A volume's floor is taken out of this list when it joins an island.
    let mut unclaimed: Vec<Option<Vec<Vec3>>> =
        ids().map(|id| (!is_reached(id)).then(|| floor_of(world, id))).collect();
    let mut linked = vec![Vec::new(); unclaimed.len()];
    for (home, portal) in world.volumes.portals() {
        linked[home.index()].push(portal.beyond);
        linked[portal.beyond.index()].push(home);
    }

    let mut islands = Vec::new();
    for first in ids() {
        let mut pending = Vec::from_iter(unclaimed[first.index()].take().map(|floor| (first, floor)));
        let mut members = Vec::new();
        while let Some((id, floor)) = pending.pop() {
            let mut neighbours = world.volumes.near(world[id].bounds.grown(ADJOINING));
            neighbours.retain(|other| unclaimed[other.index()].as_ref().is_some_and(|other| adjoin(&floor, other)));
            neighbours.extend(&linked[id.index()]);
            pending.extend(neighbours.into_iter().filter_map(|other| Some((other, unclaimed[other.index()].take()?))));
            members.push((id, floor));
        }
        if !members.is_empty() {
            members.order_by_key(|&(id, _)| id);
            let area = members.iter().map(|(_, floor)| area_of(floor)).sum();
            let (volumes, floors) = members.into_iter().unzip();
            islands.push(Island { volumes, floors, area });
        }
    }
    islands.order_by(|a, b| b.area.total_cmp(&a.area));
    islands
}

fn adjoin(floor: &[Vec3], other: &[Vec3]) -> bool {
    edges(floor).any(|edge| edges(other).any(|beside| distance_to_segment(edge, beside) <= ADJOINING))
}

fn area_of(floor: &[Vec3]) -> f32 {
    let twice: f32 = edges(floor).map(|[a, b]| (a - floor[0]).xz().perp_dot((b - floor[0]).xz())).sum();
    twice.abs() / 2.0
}

/// The outline of a volume's true shape from above, laid on its floor. A damaged shape gives way to the volume's box.
fn floor_of(world: &World, id: VolumeId) -> Vec<Vec3> {
    let volume = &world[id];
    let mut corners = world.volumes.faces(volume).concat();
    if corners.is_empty() {
        corners = volume.bounds.corners().into();
    }
    let outline = convex_hull(corners.into_iter().map(Vec3::xz).collect());
    outline.into_iter().map(|flat| Vec3::new(flat.x, volume.floor_height(flat), flat.y)).collect()
}

/// Andrew's monotone chain: one side of the hull from left to right, and then the other on the way back.
fn convex_hull(mut points: Vec<Vec2>) -> Vec<Vec2> {
    points.order_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull = Vec::new();
    for _ in 0..2 {
        let mut side: Vec<Vec2> = Vec::new();
        for &point in &points {
            while let [.., a, b] = side[..]
                && (b - a).perp_dot(point - a) <= 0.0
            {
                side.pop();
            }
            side.push(point);
        }
        side.pop();
        hull.extend(side);
        points.reverse();
    }
    hull
}
