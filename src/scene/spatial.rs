//! The viewer's own octree. Each item is in one leaf, chosen by its centre, and each node's box is fitted to its items.
//!
//! The octree in a level file cannot serve: it omits quads, lists others many times and may be damaged.

use std::ops::Range;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Aabb, Ray};

/// A node with more items than this is split. Testing a box costs about as much as testing two or three quads.
const LEAF_ITEMS: usize = 12;
/// This depth ends the splitting of items that all but coincide.
const GREATEST_DEPTH: usize = 32;
/// Each box is grown by this much, so that rounding does not make a grazing ray miss a flat one.
const PADDING: f32 = 0.01;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Node {
    pub bounds: Aabb,
    /// The children's indices for [`SpatialIndex::node`]. The range is empty for a leaf.
    pub children: Range<u32>,
    /// The range of the index's items that the leaves under this node hold.
    items: Range<u32>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct SpatialIndex {
    /// The root comes first, and siblings are adjacent.
    nodes: Vec<Node>,
    #[serde(with = "crate::support::wire::plain_data")]
    items: Vec<u32>,
}

#[derive(Clone, Copy)]
struct IndexEntry {
    item: u32,
    bounds: Aabb,
}

impl SpatialIndex {
    pub fn build(items: impl Iterator<Item = (u32, Aabb)>) -> Self {
        let mut entries: Vec<IndexEntry> = items.map(|(item, bounds)| IndexEntry { item, bounds }).collect();
        let mut index = Self { nodes: vec![Node::default()], items: Vec::with_capacity(entries.len()) };
        index.nodes[0] = index.add(&mut entries, 0);
        index
    }

    fn add(&mut self, entries: &mut [IndexEntry], depth: usize) -> Node {
        let bounds = entries.iter().map(|entry| entry.bounds).reduce(Aabb::union).unwrap_or_default();
        let parts =
            if entries.len() > LEAF_ITEMS && depth < GREATEST_DEPTH { split(entries, bounds) } else { vec![entries] };
        let bounds = bounds.grown(PADDING);
        let first_item = self.items.len() as u32;
        if let [only] = &parts[..] {
            self.items.extend(only.iter().map(|entry| entry.item));
            return Node { bounds, children: 0..0, items: first_item..self.items.len() as u32 };
        }
        let first = self.nodes.len();
        let count = parts.len();
        self.nodes.resize(first + count, Node::default());
        for (slot, part) in (first..).zip(parts) {
            self.nodes[slot] = self.add(part, depth + 1);
        }
        Node { bounds, children: first as u32..(first + count) as u32, items: first_item..self.items.len() as u32 }
    }

    /// Returns a node by its index. The root's is 0.
    pub fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

    pub fn items_under(&self, node: &Node) -> &[u32] {
        &self.items[node.items.start as usize..node.items.end as usize]
    }

    /// The node's own items. Only a leaf has any.
    pub fn items(&self, node: &Node) -> &[u32] {
        if node.children.is_empty() { self.items_under(node) } else { &[] }
    }

    /// Visits the items of every leaf that touches `region`.
    pub fn near(&self, region: Aabb, mut visit: impl FnMut(u32)) {
        self.any_under(self.node(0), &|bounds| bounds.overlaps(region), &mut |item| {
            visit(item);
            false
        });
    }

    fn children(&self, node: &Node) -> &[Node] {
        &self.nodes[node.children.start as usize..node.children.end as usize]
    }

    /// Visits the items near a ray. See [`Self::search`].
    pub fn along(&self, ray: &Ray, visit: impl FnMut(u32, f32) -> Option<f32>) {
        self.search(|bounds| Some(bounds.clip(ray)?.start), visit);
    }

    /// Whether some item near a ray passes a test. The order is free, so this is quicker than [`Self::along`].
    pub fn any_along(&self, ray: &Ray, mut passes: impl FnMut(u32) -> bool) -> bool {
        self.any_under(self.node(0), &|bounds| bounds.clip(ray).is_some(), &mut passes)
    }

    /// Tests the items in the boxes that it `enters`, until one passes.
    fn any_under(&self, node: &Node, enters: &impl Fn(Aabb) -> bool, passes: &mut impl FnMut(u32) -> bool) -> bool {
        self.items(node).iter().any(|&item| passes(item))
            || self.children(node).iter().any(|child| enters(child.bounds) && self.any_under(child, enters, passes))
    }

    /// Branch and bound. `least_cost` bounds from below what an item in a box can cost, or rules the box out.
    /// `visit` gets an item and the best cost so far, and may return a better one.
    pub fn search(&self, least_cost: impl Fn(Aabb) -> Option<f32>, mut visit: impl FnMut(u32, f32) -> Option<f32>) {
        let mut best = f32::INFINITY;
        self.search_under(self.node(0), &least_cost, &mut visit, &mut best);
    }

    fn search_under(
        &self,
        node: &Node,
        least_cost: &impl Fn(Aabb) -> Option<f32>,
        visit: &mut impl FnMut(u32, f32) -> Option<f32>,
        best: &mut f32,
    ) {
        for &item in self.items(node) {
            *best = visit(item, *best).unwrap_or(*best);
        }
        let mut order = [(0.0, 0); 8];
        let mut count = 0;
        for child in node.children.clone() {
            if let Some(cost) = least_cost(self.node(child).bounds).filter(|cost| cost <= best) {
                order[count] = (cost, child);
                count += 1;
            }
        }
        order[..count].sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for &(cost, child) in &order[..count] {
            if cost <= *best {
                self.search_under(self.node(child), least_cost, visit, best);
            }
        }
    }
}

/// Splits the entries into at most eight parts, none of them empty.
fn split(entries: &mut [IndexEntry], bounds: Aabb) -> Vec<&mut [IndexEntry]> {
    // A few items that span the node would inflate whichever octants they fell in.
    let half = bounds.size().max_element() / 2.0;
    let large = partition(entries, |entry| entry.bounds.size().max_element() > half * 1.5);
    if large > 0 && large < entries.len() {
        return <[_; 2]>::from(entries.split_at_mut(large)).into();
    }
    let centres = Aabb::around(entries.iter().map(|entry| entry.bounds.centre()));
    let middle: Vec3 = centres.centre();
    let extent: Vec3 = centres.size();
    let mut parts = vec![entries];
    // Levels are wide and low, so a short axis is left whole.
    for axis in (0..3).filter(|&axis| extent[axis] >= extent.max_element() / 2.0) {
        let halves = parts.into_iter().flat_map(|part| {
            let lower = partition(part, |entry| entry.bounds.min[axis] + entry.bounds.max[axis] < 2.0 * middle[axis]);
            <[_; 2]>::from(part.split_at_mut(lower))
        });
        parts = halves.filter(|half| !half.is_empty()).collect();
    }
    parts
}

/// Moves the entries that pass to the front, and counts them.
fn partition(entries: &mut [IndexEntry], passes: impl Fn(&IndexEntry) -> bool) -> usize {
    let mut count = 0;
    for index in 0..entries.len() {
        if passes(&entries[index]) {
            entries.swap(index, count);
            count += 1;
        }
    }
    count
}
