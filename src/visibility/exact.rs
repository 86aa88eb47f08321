//! Culling that never changes a pixel.
//!
//! The walk takes the octree's nodes from near to far. Each quad that it finds in view brings its wall into a small
//! [`Coverage`] buffer, and whatever lies wholly behind that is passed over. So a frame's work follows what is on
//! screen, not what is in the level.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use ordered_float::OrderedFloat;

use super::coverage::Coverage;
use crate::scene::quad::members;
use crate::scene::{Aabb, Projection, Quad, QuadId, QuadSet, State, World};

/// How much CPU time culling may spend to save GPU time. This is the one place where that is chosen; any effort
/// gives the same picture.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// Walls drawn into the coverage buffer in a frame.
    occluders: usize,
    /// Tests of a box or quad. After these, only the frustum culls, and takes whole subtrees where it can.
    tests: usize,
    /// Whether single quads are tested, or leaves taken whole.
    tests_quads: bool,
}

impl Effort {
    /// A test costs less than a software rasteriser spends on a hidden quad. An indoor view needs a few thousand.
    pub const THOROUGH: Self = Self { occluders: 400, tests: 16_000, tests_quads: true };
    /// A GPU draws a leaf's hidden quads sooner than they are tested. Lower limits save little: once they run out,
    /// all that is in the frustum has to be listed.
    pub const LIGHT: Self = Self { tests_quads: false, ..Self::THOROUGH };
    /// Runs out in an ordinary view.
    #[cfg(test)]
    pub const SCANT: Self = Self { occluders: 32, tests: 2_000, tests_quads: false };

    pub fn for_adapter(is_software: bool) -> Self {
        if is_software { Self::THOROUGH } else { Self::LIGHT }
    }
}

/// A wall whose area over its distance squared is less covers only a few cells.
const LEAST_SOLID_ANGLE: f32 = 0.002;
/// A back that is thinner than this on screen is left to the GPU, whose rounding of corners may turn it round.
const LEAST_BACK_PIXELS: f32 = 0.125;

#[derive(Clone, Copy)]
pub struct TreeTraversal<'a> {
    pub world: &'a World,
    pub state: &'a State,
    pub projection: &'a Projection,
    pub effort: Effort,
    pub jello: &'a QuadSet,
    pub absent: &'a QuadSet,
    /// Everything outside this is absent.
    pub within: Option<Aabb>,
}

pub struct ExactWalk {
    coverage: Coverage,
    tried_patches: FixedBitSet,
    queue: BinaryHeap<Reverse<QueuedNode>>,
    /// What is left of the frame's effort.
    left: Effort,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct QueuedNode {
    distance_squared: OrderedFloat<f32>,
    node: u32,
}

impl ExactWalk {
    pub fn new(world: &World) -> Self {
        let tried_patches = FixedBitSet::with_capacity(world.derived.patches.all.len());
        Self { coverage: Coverage::default(), tried_patches, queue: BinaryHeap::new(), left: Effort::LIGHT }
    }

    /// Whether the hull of these view-space points is behind the walls of the last walk that drew any.
    pub fn hides(&self, view_points: &[glam::Vec3A]) -> bool {
        self.coverage.hides(view_points)
    }

    /// Replaces `vector` with the quads that may show. Absent and hidden ones may be among them. Returns whether it
    /// drew walls.
    pub fn run(&mut self, walk: &TreeTraversal, vector: &mut QuadSet) -> bool {
        let TreeTraversal { world, projection, .. } = *walk;
        let index = &world.derived.index;
        // Seen whole from outside, a level's walls are backs, and hide too little to repay any test.
        if projection.includes(&projection.view_corners(world.bounds)) {
            vector.insert_range(..);
            return false;
        }
        vector.clear();
        self.tried_patches.clear();
        // A wall with a piece missing, or with a texture that may have holes, hides nothing.
        let altered = members(&walk.state.hidden).chain(walk.state.repaints.textures.keys().copied());
        self.tried_patches.extend(altered.filter_map(|quad| world.derived.patches.index_of(quad)));
        self.coverage.reset(projection);
        // A plan looks past every wall.
        self.left =
            if projection.is_orthographic { Effort { occluders: 0, tests: 0, ..walk.effort } } else { walk.effort };
        let is_intact = walk.jello.is_clear() && walk.absent.is_clear();

        self.queue.push(Reverse(QueuedNode { distance_squared: OrderedFloat(0.0), node: 0 }));
        while let Some(Reverse(QueuedNode { node, .. })) = self.queue.pop() {
            let node = index.node(node);
            let corners = projection.view_corners(node.bounds);
            if walk.within.is_some_and(|within| !within.overlaps(node.bounds)) || !self.may_show(projection, &corners) {
                continue;
            }
            if self.left.tests == 0 && (node.children.is_empty() || projection.includes(&corners)) {
                for &item in index.items_under(node) {
                    vector.insert(item as usize);
                }
                continue;
            }
            for child in node.children.clone() {
                let distance_squared = OrderedFloat(index.node(child).bounds.distance_squared(projection.eye));
                self.queue.push(Reverse(QueuedNode { distance_squared, node: child }));
            }
            for id in index.items(node).iter().map(|&item| QuadId(item)) {
                if walk.absent.contains(id.index()) || (self.left.tests_quads && !self.quad_may_show(walk, id)) {
                    continue;
                }
                vector.insert(id.index());
                if self.left.occluders > 0 && self.left.tests > 0 {
                    self.try_occluder(walk, id, is_intact);
                }
            }
        }
        !projection.is_orthographic
    }

    #[inline]
    fn may_show(&mut self, projection: &Projection, view_points: &[glam::Vec3A]) -> bool {
        if projection.excludes(view_points) {
            return false;
        }
        let Some(tests) = self.left.tests.checked_sub(1) else { return true };
        self.left.tests = tests;
        !self.coverage.hides(view_points)
    }

    fn quad_may_show(&mut self, walk: &TreeTraversal, id: QuadId) -> bool {
        let quad = &walk.world[id];
        let shows_back = quad.is_two_sided() || walk.jello.contains(id.index());
        if !shows_back && faces_away(quad, walk.projection) {
            self.left.tests = self.left.tests.saturating_sub(1);
            return false;
        }
        self.may_show(walk.projection, &quad.corners.map(|corner| walk.projection.to_view(corner)))
    }

    fn try_occluder(&mut self, walk: &TreeTraversal, id: QuadId, is_intact: bool) {
        let patches = &walk.world.derived.patches;
        let Some(index) = patches.index_of(id).filter(|&index| !self.tried_patches.put(index)) else { return };
        let patch = &patches.all[index];
        let is_gone = |quad: QuadId| walk.jello.contains(quad.index()) || walk.absent.contains(quad.index());
        if patch.area >= LEAST_SOLID_ANGLE * walk.world[id].bounds().distance_squared(walk.projection.eye)
            && (is_intact || !patches.quads(patch).any(is_gone))
            && self.coverage.draw(patch, walk.projection)
        {
            self.left.occluders -= 1;
        }
    }
}

fn faces_away(quad: &Quad, projection: &Projection) -> bool {
    let visible = projection.sight_line(quad.corners[0]);
    let size = quad.bounds().size().length();
    // A pixel's width at the quad's furthest, scaled like the dot product below.
    let reach = if projection.is_orthographic { 1.0 } else { (visible.length() + size).powi(2) };
    let pixel = 2.0 * projection.half_extent.y / projection.pixels.y as f32 * reach;
    // Twice a triangle's projected area, over its longest side, is its least width.
    quad.triangles().all(|[a, b, c]| (b - a).cross(c - a).dot(visible) > LEAST_BACK_PIXELS * pixel * size)
}
