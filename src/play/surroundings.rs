//! The solid quads around a moving body, and the questions that walking asks of them.

use glam::{Vec3, vec3};

use super::collision::LEAST_FLOOR;
use super::nearby::{Bounds, Nearby, Solid};
use super::sweep::{BodyMove, Candidate, Contact, Sweep, body_at, spheres};
use super::walker::Terrain;
use crate::scene::approach::{PartsInReach, Segments};
use crate::scene::{Aabb, QuadId, Ray, Surface};

pub const RADIUS: f32 = 4.0;
pub const HEIGHT: f32 = 18.0;
/// The height of a crouched body. No pose in the game makes the body lower.
pub const CROUCHED: f32 = 16.0;
/// The highest step that feet find.
pub const STEP: f32 = 6.0;
/// The feet find a floor within this distance on each side.
const FOOT_REACH: f32 = 1.5;
/// No tick moves a body further than this across or up, or further than `LONGEST_DROP` down.
pub const LONGEST_STRIDE: f32 = 1.5;
pub const LONGEST_DROP: f32 = 4.0;
/// All that a body can meet in one tick, as offsets from its feet.
pub const REACH: Aabb = Aabb {
    min: vec3(-RADIUS - LONGEST_STRIDE, -LONGEST_DROP - 0.1, -RADIUS - LONGEST_STRIDE),
    max: vec3(RADIUS + LONGEST_STRIDE, HEIGHT + LONGEST_STRIDE, RADIUS + LONGEST_STRIDE),
};

/// The solid quads within a tick's reach of a body.
#[derive(Default)]
pub struct Surroundings {
    nearby: Nearby,
    /// Each with its distance from the feet.
    contacts: Vec<(f32, Contact)>,
}

/// What a move runs into, as far as that is clear without finding where the body touches it.
pub enum Ahead {
    Nothing,
    /// The legs run into a wall with this normal, and nothing else is near: no other slope, no door and no glass.
    /// A search needs the contacts with those, and any at the head, to know what shut it out and which keys may help.
    PlainWall(Vec3),
    Unclear,
}

/// All of it is a cache, which snapshots need not carry.
impl Clone for Surroundings {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// The first of the world's quads that a body is already well into.
pub fn pierced(Terrain { world, solids }: Terrain, feet: Vec3, height: f32) -> Option<QuadId> {
    let centres = spheres(feet, height);
    let at_rest = Segments { start: centres, end: centres };
    let is_near =
        |triangle| at_rest.approach_triangle(triangle, PartsInReach::ALL).distance.min_element() < RADIUS / 2.0;
    let mut first: Option<QuadId> = None;
    world.derived.index.near(body_at(feet), |item| {
        let id = QuadId(item);
        let quad = &world[id];
        if quad.bounds().overlaps(body_at(feet)) && solids.block(id, quad) && quad.triangles().any(is_near) {
            first = Some(first.map_or(id, |first| first.min(id)));
        }
    });
    first
}

impl Surroundings {
    /// Finds every quad that a body can meet in its next tick.
    #[inline]
    pub fn fetch(&mut self, terrain: Terrain, feet: Vec3) {
        self.nearby.fetch(terrain, feet);
    }

    /// False only if no quad within reach faces against a motion, as on an open floor.
    #[inline]
    pub fn may_oppose(&self, motion: Vec3) -> bool {
        self.nearby.solids().any(|(solid, _)| solid.opposes(motion))
    }

    /// Most moves that meet anything meet one wall, and then it does not matter which of its quads is nearest.
    pub fn glance(&self, terrain: Terrain, step: BodyMove) -> Ahead {
        let sweep = Sweep::new(terrain, step);
        let mut wall = None;
        let mut is_met = false;
        for candidate in self.nearby.solids().filter_map(|solid| sweep.candidate(solid)) {
            let Candidate { solid, normal, .. } = candidate;
            let is_special = solid.surface.contains(Surface::BREAKABLE) || terrain.solids.is_of_a_door(solid.id);
            if is_special || *wall.get_or_insert(normal) != normal {
                return Ahead::Unclear;
            }
            is_met = is_met || sweep.is_surely_met_by_legs(&candidate);
        }
        wall.map_or(Ahead::Nothing, |normal| if is_met { Ahead::PlainWall(normal) } else { Ahead::Unclear })
    }

    /// The quads that the body touches and moves against, nearest to its feet first.
    pub fn sweep(&mut self, terrain: Terrain, step: BodyMove) -> impl Iterator<Item = Contact> {
        self.contacts.clear();
        let sweep = Sweep::new(terrain, step);
        for solid in self.nearby.solids() {
            let Some(candidate) = sweep.candidate(solid) else { continue };
            for contact in sweep.contacts(candidate) {
                self.contacts.push((contact.point.distance(step.feet), contact));
            }
        }
        self.contacts.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.quad.cmp(&b.1.quad)));
        self.contacts.iter().map(|&(_, contact)| contact)
    }

    /// Whether a sweep would give a quad with a normal that `matters`.
    pub fn meets(&self, terrain: Terrain, step: BodyMove, matters: impl Fn(Vec3) -> bool) -> bool {
        let sweep = Sweep::new(terrain, step);
        let facing = self.nearby.solids().filter(|(solid, _)| matters(solid.normal_against(step.motion)));
        facing.filter_map(|solid| sweep.candidate(solid)).any(|candidate| sweep.is_touched(&candidate))
    }

    #[inline]
    fn solids_in(&self, region: Aabb) -> impl Iterator<Item = &Solid> {
        let region = Bounds::from(region);
        self.nearby.solids().map(|(solid, _)| solid).filter(move |solid| solid.bounds.overlaps(&region))
    }

    /// The distance to the first quad straight below the feet, if that is within `most`.
    pub fn gap_below(&self, Terrain { world, .. }: Terrain, feet: Vec3, most: f32) -> Option<f32> {
        let ray = Ray::new(feet, Vec3::NEG_Y, most);
        let hits = self.solids_in(Aabb::around([feet, ray.at(most)])).filter_map(|solid| {
            let hit = world.quads.get(solid.id.index())?.intersect(&ray);
            hit.filter(|hit| hit.from_front || solid.surface.contains(Surface::TWO_SIDED))
        });
        hits.map(|hit| hit.distance).reduce(f32::min)
    }

    /// The height of the best floor around the feet, from a step above them to `drop` below.
    pub fn floor(&self, Terrain { world, .. }: Terrain, feet: Vec3, drop: f32) -> Option<f32> {
        let patch =
            Aabb { min: feet - vec3(FOOT_REACH, drop, FOOT_REACH), max: feet + vec3(FOOT_REACH, STEP, FOOT_REACH) };
        let offer = |solid: &Solid| {
            let rise = solid.plane.normal.y;
            if (if solid.surface.contains(Surface::TWO_SIDED) { rise.abs() } else { rise }) <= LEAST_FLOOR {
                return None;
            }
            let heights = heights_within(world[solid.id].outline(), patch)?;
            (heights.start < patch.max.y).then(|| heights.end.min(patch.max.y))
        };
        let floors = self.solids_in(patch).filter(|solid| solid.surface.contains(Surface::BEARS_FEET));
        floors.filter_map(offer).reduce(f32::max).filter(|&best| best >= patch.min.y)
    }
}

/// The lowest and highest point of the part of a polygon that is over or under a box.
fn heights_within(polygon: &[Vec3], patch: Aabb) -> Option<std::ops::Range<f32>> {
    /// Each cut can double the corners of a polygon that is not convex.
    const MOST_CORNERS: usize = 16;
    let mut buffers = [[Vec3::ZERO; MOST_CORNERS]; 2];
    let [corners, kept] = &mut buffers;
    let (mut corners, mut kept) = (corners, kept);
    let mut count = polygon.len();
    corners[..count].copy_from_slice(polygon);
    for (axis, edge, sign) in
        [(0, patch.max.x, 1.0), (0, patch.min.x, -1.0), (2, patch.max.z, 1.0), (2, patch.min.z, -1.0)]
    {
        let beyond = |corner: Vec3| (corner[axis] - edge) * sign;
        let mut kept_count = 0;
        let mut keep = |corner: Vec3| {
            if let Some(slot) = kept.get_mut(kept_count) {
                *slot = corner;
                kept_count += 1;
            }
        };
        for index in 0..count {
            let [from, to] = [corners[index], corners[if index + 1 == count { 0 } else { index + 1 }]];
            if beyond(from) <= 0.0 {
                keep(from);
            }
            if (beyond(from) > 0.0) != (beyond(to) > 0.0) {
                keep(from.lerp(to, beyond(from) / (beyond(from) - beyond(to))));
            }
        }
        count = kept_count;
        std::mem::swap(&mut corners, &mut kept);
    }
    let bounds = corners[..count].iter().copied().map(Aabb::at).reduce(Aabb::union)?;
    Some(bounds.min.y..bounds.max.y)
}
