//! Walks a bundle of rays through the octree together.
//!
//! Each step takes the leaf that some ray enters soonest, with all the rays that enter it. So rays that part meet again
//! where their ways do. A ray whose place in the engine's order could matter is put off, to be traced alone.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8, u32x8};

use super::Obstacles;
use super::grid::{Bundle, Fan, LANES, RayNumber, Sides};
use super::lanes::{Exits, RayLanes, SeenTriangle};
use super::pass::{Beyond, Blocker, FACE_MARGIN, Pass};
use crate::formats::oni::octree::{Leaf, OctreeLink};
use crate::scene::{Aabb, Surface};

/// A quad whose plane comes this near the eye is seen edge on. Rounding may then hit it from outside its outline.
const EDGE_ON: f32 = 0.1;
const ENDED: u32 = OctreeLink::OUTSIDE.0;

/// All that the packets of one view work on.
pub struct Tracer<'a> {
    pub obstacles: &'a Obstacles<'a>,
    pub fan: Fan,
    pub home: usize,
    pub pass: &'a mut Pass,
    pub put_off: &'a mut Vec<RayNumber>,
}

impl Tracer<'_> {
    /// Returns whether any ray got through without hitting a wall.
    #[inline(always)]
    pub fn trace_all<S: Simd, const GROUPS: usize>(&mut self, simd: S, bundles: &[Bundle<GROUPS>]) -> bool {
        let mut got_out = false;
        for bundle in bundles {
            let mut packet = Packet::new(simd, &self.fan, bundle, OctreeLink::to_leaf(self.home));
            while self.pass.work_left > 0
                && let Some(leaf) = packet.take_next_leaf()
            {
                packet.cross(self, leaf);
            }
            got_out |= packet.got_out.any_true();
        }
        got_out
    }
}

struct Packet<'a, S: Simd, const GROUPS: usize> {
    simd: S,
    bundle: &'a Bundle<GROUPS>,
    sides: Sides,
    groups: [RayLanes<S>; GROUPS],
    /// The rays that are in the leaf of this step.
    active: [mask32x8<S>; GROUPS],
    got_out: mask32x8<S>,
}

#[expect(clippy::needless_range_loop, reason = "an iterator's closure may miss the chosen vector instructions")]
impl<'a, S: Simd, const GROUPS: usize> Packet<'a, S, GROUPS> {
    #[inline(always)]
    fn new(simd: S, fan: &Fan, bundle: &'a Bundle<GROUPS>, home: OctreeLink) -> Self {
        let mut groups = [RayLanes::new(simd, fan, &bundle.across_x[0], &bundle.across_y[0], home); GROUPS];
        for group in 1..GROUPS {
            groups[group] = RayLanes::new(simd, fan, &bundle.across_x[group], &bundle.across_y[group], home);
        }
        let none = mask32x8::splat(simd, false);
        Self { simd, bundle, sides: fan.sides(bundle), groups, active: [none; GROUPS], got_out: none }
    }

    #[inline(always)]
    fn any(&self, masks: &[mask32x8<S>; GROUPS]) -> bool {
        let mut any = masks[0];
        for group in 1..GROUPS {
            any |= masks[group];
        }
        any.any_true()
    }

    /// Finds the leaf that is entered soonest, and makes its rays the active ones.
    #[inline(always)]
    fn take_next_leaf(&mut self) -> Option<usize> {
        const LANE_BITS: u32 = 0xff;
        // Distances sort as their bits do. The lowest bits give way to the ray's index, and an ended ray sorts last.
        let lanes = u32x8::load_array(self.simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let mut soonest = u32x8::splat(self.simd, u32::MAX);
        let mut links = [[ENDED; LANES]; GROUPS];
        for group in 0..GROUPS {
            let RayLanes { link, entry, .. } = self.groups[group];
            let key = entry.to_bits() & !LANE_BITS | (lanes + (group * LANES) as u32);
            soonest = soonest.min(key | link.simd_eq(ENDED).to_vector().bitcast::<u32x8<S>>());
            link.store_array(&mut links[group]);
        }
        let link = *links.as_flattened().get((soonest.reduce_min() & LANE_BITS) as usize)?;
        for group in 0..GROUPS {
            self.active[group] = self.groups[group].link.simd_eq(link);
        }
        OctreeLink(link).leaf()
    }

    #[inline(always)]
    fn cross(&mut self, tracer: &mut Tracer, index: usize) {
        tracer.pass.spend(LANES);
        if let Some(region) = tracer.obstacles.empty_regions[index] {
            self.leap_over(tracer, region);
        }
        if !tracer.pass.enter_for_any(tracer.obstacles, index, &tracer.fan) {
            return self.put_off(tracer.put_off);
        }
        let leaf = &tracer.obstacles.octree.leaves[index];
        let cube = leaf.cube();
        let low = cube.min.as_vec3() - tracer.fan.eye;
        let high = cube.max().as_vec3() - tracer.fan.eye;
        let mut exits = [self.groups[0].exits(low, high); GROUPS];
        for group in 1..GROUPS {
            exits[group] = self.groups[group].exits(low, high);
        }
        let work = self.meet_blockers(tracer, index, &exits);
        tracer.pass.spend(work);
        if self.any(&self.active) {
            self.leave(tracer, leaf, &exits);
        }
    }

    /// Carries the active rays over a region without quads, but for those that graze it.
    #[inline(always)]
    fn leap_over(&mut self, tracer: &Tracer, region: Aabb) {
        for group in 0..GROUPS {
            let mut links = self.groups[group].link.to_array();
            let mut entries = self.groups[group].entry.to_array();
            let mut active = self.active[group].to_bitmask();
            for lane in lanes_of(active) {
                let ray = tracer.fan.ray(self.bundle.numbers[group][lane]);
                match tracer.obstacles.beyond(region, &ray, entries[lane]) {
                    Beyond::Unclear => continue,
                    Beyond::Outside => {
                        links[lane] = ENDED;
                        self.got_out = mask32x8::splat(self.simd, true);
                    }
                    Beyond::Leaf { index, entry } => {
                        links[lane] = OctreeLink::to_leaf(index).0;
                        entries[lane] = entry;
                    }
                }
                active &= !(1 << lane);
            }
            self.groups[group].link = u32x8::load_array(self.simd, links);
            self.groups[group].entry = f32x8::load_array(self.simd, entries);
            self.active[group] = mask32x8::from_bitmask(self.simd, active);
        }
    }

    #[inline(always)]
    fn put_off(&mut self, list: &mut Vec<RayNumber>) {
        for group in 0..GROUPS {
            list.extend(lanes_of(self.active[group].to_bitmask()).map(|lane| self.bundle.numbers[group][lane]));
            self.end(group, self.active[group]);
        }
    }

    #[inline(always)]
    fn end(&mut self, group: usize, rays: mask32x8<S>) {
        self.groups[group].link |= rays.to_vector().bitcast::<u32x8<S>>();
        self.active[group] &= !rays;
    }

    /// Ends the active rays that hit a quad within the leaf. Returns the work that this took.
    #[inline(always)]
    fn meet_blockers(&mut self, tracer: &Tracer, leaf: usize, exits: &[Exits<S>; GROUPS]) -> usize {
        let blockers = tracer.pass.blockers_in(leaf);
        let mut work = blockers.len();
        for blocker in blockers {
            let mut crossing = self.active;
            for group in 0..GROUPS {
                let rays = &self.groups[group];
                let distance = f32x8::splat(self.simd, -blocker.clearance) / rays.direction.dot(blocker.normal);
                crossing[group] &= distance.simd_ge((rays.entry - FACE_MARGIN).max(tracer.fan.near))
                    & distance.simd_le(exits[group].distance + FACE_MARGIN);
            }
            if !self.any(&crossing) {
                continue;
            }
            work += tracer.pass.quads_of(blocker).len();
            self.meet_quads(tracer, blocker, crossing);
            if !self.any(&self.active) {
                break;
            }
        }
        work
    }

    /// Ends those of the rays that are `crossing` a blocker's plane which hit one of its quads.
    #[inline(always)]
    fn meet_quads(&mut self, tracer: &Tracer, blocker: &Blocker, mut crossing: [mask32x8<S>; GROUPS]) {
        let is_edge_on = blocker.clearance.abs() <= EDGE_ON;
        for &id in tracer.pass.quads_of(blocker) {
            let quad = &tracer.obstacles.world[id];
            let [a, b, c, d] = quad.corners;
            let [misses_first, misses_second] = self.sides.exclude(quad.corners);
            let mut wanted = u8::from(!misses_first | is_edge_on);
            wanted |= u8::from((!misses_second | is_edge_on) & !quad.is(Surface::TRIANGLE)) << 1;
            while wanted != 0 {
                let corners = if wanted & 1 == 1 { [a, b, c] } else { [a, c, d] };
                wanted &= wanted - 1;
                let triangle = SeenTriangle::new(corners, tracer.fan.eye);
                for group in 0..GROUPS {
                    let hits = crossing[group] & self.groups[group].hit(self.simd, &triangle, tracer.fan.far);
                    crossing[group] &= !hits;
                    self.end(group, hits);
                }
                if !self.any(&crossing) {
                    return;
                }
            }
        }
    }

    /// Moves the active rays on to the leaves beyond their exits.
    #[inline(always)]
    fn leave(&mut self, tracer: &Tracer, leaf: &Leaf, exits: &[Exits<S>; GROUPS]) {
        let mut at_nodes = self.active;
        for group in 0..GROUPS {
            let rays = &mut self.groups[group];
            let beyond = rays.neighbours(self.simd, exits[group], &leaf.neighbours);
            let is_spent = !exits[group].distance.simd_lt(tracer.fan.far);
            rays.link = self.active[group].select(beyond | is_spent.to_vector().bitcast::<u32x8<S>>(), rays.link);
            rays.entry = self.active[group].select(exits[group].distance, rays.entry);
            at_nodes[group] = rays.link.bitcast::<i32x8<S>>().simd_ge(0);
        }
        if self.any(&at_nodes) {
            self.descend_face(tracer, leaf, exits);
        }
        for group in 0..GROUPS {
            self.got_out |= self.active[group] & self.groups[group].link.simd_eq(ENDED);
        }
    }

    /// Takes the rays down the quadtrees of faces that several smaller leaves touch, until each has a leaf.
    #[inline(always)]
    fn descend_face(&mut self, tracer: &Tracer, leaf: &Leaf, exits: &[Exits<S>; GROUPS]) {
        let cube = leaf.cube();
        let mut places = [[exits[0].distance; 2]; GROUPS];
        for group in 0..GROUPS {
            places[group] =
                self.groups[group].places_on_face(exits[group], tracer.fan.eye, cube.min.as_vec3(), cube.size as f32);
        }
        loop {
            // A link to a node is less than any link to a leaf.
            let mut least = self.groups[0].link;
            for group in 1..GROUPS {
                least = least.min(self.groups[group].link);
            }
            let link = OctreeLink(least.reduce_min());
            let Some(node) = link.node() else { return };
            let [a, b, c, d] = tracer.obstacles.octree.face_nodes[node];
            let [a, b, c, d] = [
                a.0.simd_into(self.simd),
                b.0.simd_into(self.simd),
                c.0.simd_into(self.simd),
                d.0.simd_into(self.simd),
            ];
            for group in 0..GROUPS {
                let is_here = self.groups[group].link.simd_eq(link.0);
                let mut is_upper = [is_here; 2];
                for side in 0..2 {
                    let place = places[group][side];
                    is_upper[side] = place.simd_ge(0.5);
                    let doubled = place + place;
                    places[group][side] = is_here.select(is_upper[side].select(doubled - 1.0, doubled), place);
                }
                let child: u32x8<S> = is_upper[1].select(is_upper[0].select(d, c), is_upper[0].select(b, a));
                self.groups[group].link = is_here.select(child, self.groups[group].link);
            }
        }
    }
}

fn lanes_of(bits: u64) -> impl Iterator<Item = usize> {
    (0..LANES).filter(move |lane| bits >> lane & 1 == 1)
}
