//! Occlusion culling that never changes a pixel.
//!
//! The traversal takes the octree's nodes from near to far. Each quad that it finds in view draws its wall, a patch of
//! coplanar quads, into a small [`Coverage`] buffer. Whatever lies wholly behind that is skipped. So a frame's work
//! follows what is on screen, not what is in the level.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;

use super::coverage::Coverage;
use crate::scene::quad::members;
use crate::scene::{Aabb, Projection, Quad, QuadId, QuadSet, State, World};

/// How much CPU time culling may spend to save GPU time. This is the one place where that is chosen; any effort
/// gives the same picture.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The most walls that are drawn into the coverage buffer in a frame.
    occluders: usize,
    /// The most occlusion tests of a box or a quad in a frame. After these, only the frustum culls, and whole subtrees
    /// are taken where they can be.
    tests: usize,
    /// Whether single quads are tested, or leaves taken whole.
    tests_quads: bool,
    /// Whether everything is drawn once the tests run out. That list is on the GPU already, and so costs no CPU time.
    gives_up: bool,
}

impl Effort {
    /// A test costs less than a software rasteriser spends on a hidden quad. An indoor view needs a few thousand.
    pub const THOROUGH: Self = Self { occluders: 400, tests: 16_000, tests_quads: true, gives_up: false };
    /// A GPU draws a leaf's hidden quads sooner than they are tested. Lower limits save little: once they run out,
    /// all that is in the frustum has to be listed.
    pub const LIGHT: Self = Self { tests_quads: false, ..Self::THOROUGH };
    /// An effort so small that it runs out in an ordinary view.
    #[cfg(test)]
    pub const SCANT: Self = Self { occluders: 32, tests: 2_000, ..Self::LIGHT };

    /// A graphics card draws a quad in about 7 ns, and a test with its share of the walls is estimated at 100. So this
    /// aims at a third of what drawing everything costs, and spends nothing where that is too little for a room.
    pub fn for_card(quads: usize) -> Self {
        const QUADS_FOR_A_TEST: usize = 40;
        const TESTS_FOR_A_ROOM: usize = 3_000;
        let tests = Some(quads / QUADS_FOR_A_TEST).filter(|&tests| tests >= TESTS_FOR_A_ROOM).unwrap_or(0);
        Self { tests: tests.min(Self::LIGHT.tests), gives_up: true, ..Self::LIGHT }
    }

    pub fn without_giving_up(self) -> Self {
        if self.gives_up { Self::LIGHT } else { self }
    }
}

/// After culling has given up, it is not tried for this many frames, since the next views are much the same.
const FRAMES_OF_REST: u32 = 30;

/// A wall whose area over its squared distance is less than this covers too few cells to be worth drawing.
const LEAST_SOLID_ANGLE: f32 = 0.002;
/// A back face that is thinner than this on screen is left to the GPU, whose rounding of corners may flip its winding.
const LEAST_BACK_PIXELS: f32 = 0.125;

/// The inputs of one frame's culling.
#[derive(Clone, Copy)]
pub struct TreeTraversal<'a> {
    pub world: &'a World,
    pub state: &'a State,
    pub projection: &'a Projection,
    pub effort: Effort,
    /// The quads that are drawn see-through, and so hide nothing.
    pub jello: &'a QuadSet,
    /// The quads that are not drawn in this frame.
    pub absent: &'a QuadSet,
    /// Everything outside this box is absent too.
    pub within: Option<Aabb>,
}

/// The culler's buffers, which are kept so that a steady frame allocates nothing.
pub struct ExactWalk {
    coverage: Coverage,
    tried_patches: FixedBitSet,
    queue: BinaryHeap<Reverse<QueuedNode>>,
    /// What is left of the frame's effort.
    effort_left: Effort,
    frames_to_rest: u32,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct QueuedNode {
    /// The bits of the squared distance, which sort as the float does because it is never negative. The queue is
    /// hot, and takes a fifth to a half longer with the types of `ordered_float`.
    distance_bits: u32,
    node: u32,
}

impl ExactWalk {
    pub fn new(world: &World) -> Self {
        let tried_patches = FixedBitSet::with_capacity(world.derived.patches.all.len());
        Self {
            coverage: Coverage::default(),
            tried_patches,
            queue: BinaryHeap::new(),
            effort_left: Effort::LIGHT,
            frames_to_rest: 0,
        }
    }

    /// Whether the hull of these view-space points is behind the walls of the last traversal that drew any.
    pub fn hides(&self, view_points: &[glam::Vec3A]) -> bool {
        self.coverage.hides(view_points)
    }

    /// Fills `visible` with the quads that may show. Absent and hidden ones may be among them. Returns whether it drew
    /// walls into the coverage buffer.
    pub fn run(&mut self, traversal: &TreeTraversal, visible: &mut QuadSet) -> bool {
        let TreeTraversal { world, projection, .. } = *traversal;
        let index = &world.derived.index;
        // When the whole level is in view from outside, its walls face away and hide too little to repay any test.
        let is_seen_whole = projection.includes(&projection.view_corners(world.bounds));
        let rests = traversal.effort.gives_up && self.frames_to_rest > 0;
        if is_seen_whole || rests {
            self.frames_to_rest = self.frames_to_rest.saturating_sub(1);
            visible.insert_range(..);
            return false;
        }
        visible.clear();
        self.tried_patches.clear();
        // A wall with a piece missing, or with a texture that may have holes, hides nothing.
        let altered = members(&traversal.state.hidden).chain(traversal.state.repaints.textures.keys().copied());
        self.tried_patches.extend(altered.filter_map(|quad| world.derived.patches.index_of(quad)));
        self.coverage.reset(projection);
        // A plan view looks past every wall, so it tests no occlusion.
        self.effort_left = if projection.is_orthographic {
            Effort { occluders: 0, tests: 0, ..traversal.effort }
        } else {
            traversal.effort
        };
        let is_intact = traversal.jello.is_clear() && traversal.absent.is_clear();

        self.queue.push(Reverse(QueuedNode { distance_bits: 0, node: 0 }));
        while let Some(Reverse(QueuedNode { node, .. })) = self.queue.pop() {
            if self.effort_left.tests == 0 && self.effort_left.gives_up {
                self.queue.clear();
                self.frames_to_rest = FRAMES_OF_REST;
                visible.insert_range(..);
                return false;
            }
            let node = index.node(node);
            let corners = projection.view_corners(node.bounds);
            if traversal.within.is_some_and(|within| !within.overlaps(node.bounds))
                || !self.may_show(projection, &corners)
            {
                continue;
            }
            if self.effort_left.tests == 0 && (node.children.is_empty() || projection.includes(&corners)) {
                for &item in index.items_under(node) {
                    visible.insert(item as usize);
                }
                continue;
            }
            for child in node.children.clone() {
                let distance_bits = index.node(child).bounds.distance_squared(projection.eye).to_bits();
                self.queue.push(Reverse(QueuedNode { distance_bits, node: child }));
            }
            for id in index.items(node).iter().map(|&item| QuadId(item)) {
                if traversal.absent.contains(id.index())
                    || (self.effort_left.tests_quads && !self.quad_may_show(traversal, id))
                {
                    continue;
                }
                visible.insert(id.index());
                if self.effort_left.occluders > 0 && self.effort_left.tests > 0 {
                    self.try_occluder(traversal, id, is_intact);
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
        let Some(tests) = self.effort_left.tests.checked_sub(1) else { return true };
        self.effort_left.tests = tests;
        !self.coverage.hides(view_points)
    }

    fn quad_may_show(&mut self, traversal: &TreeTraversal, id: QuadId) -> bool {
        let quad = &traversal.world[id];
        let shows_back = quad.is_two_sided() || traversal.jello.contains(id.index());
        if !shows_back && faces_away(quad, traversal.projection) {
            self.effort_left.tests = self.effort_left.tests.saturating_sub(1);
            return false;
        }
        self.may_show(traversal.projection, &quad.corners.map(|corner| traversal.projection.to_view(corner)))
    }

    fn try_occluder(&mut self, traversal: &TreeTraversal, id: QuadId, is_intact: bool) {
        let patches = &traversal.world.derived.patches;
        let Some(index) = patches.index_of(id) else { return };
        let was_tried = self.tried_patches.put(index);
        if was_tried {
            return;
        }
        let patch = &patches.all[index];
        let is_gone = |quad: QuadId| traversal.jello.contains(quad.index()) || traversal.absent.contains(quad.index());
        if patch.area >= LEAST_SOLID_ANGLE * traversal.world[id].bounds().distance_squared(traversal.projection.eye)
            && (is_intact || !patches.quads(patch).any(is_gone))
            && self.coverage.draw(patch, traversal.projection)
        {
            self.effort_left.occluders -= 1;
        }
    }
}

/// Whether both triangles are back faces by a margin that the GPU's rounding cannot undo.
fn faces_away(quad: &Quad, projection: &Projection) -> bool {
    let sight_line = projection.sight_line(quad.corners[0]);
    let size = quad.bounds().size().length();
    // This gives a pixel's width at the quad's furthest point, scaled like the dot product below.
    let reach = if projection.is_orthographic { 1.0 } else { (sight_line.length() + size).powi(2) };
    let pixel = 2.0 * projection.half_extent.y / projection.pixels.y as f32 * reach;
    // Twice a triangle's projected area, over its longest side, is its least width.
    quad.triangles().all(|[a, b, c]| (b - a).cross(c - a).dot(sight_line) > LEAST_BACK_PIXELS * pixel * size)
}
