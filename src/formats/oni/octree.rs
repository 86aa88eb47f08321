//! AKOT: the engine's octree, whose leaves know their neighbours.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::instance_file::Instance;
use super::{HIGH_BIT, Library, NONE, links};
use crate::formats::{Cause, Result, Within, limits, require};

pub const WORLD_HALF_SIZE: i32 = 4096;
pub const SMALLEST_LEAF: i32 = 16;
/// Halvings from the world to the smallest leaf.
const GREATEST_DEPTH: usize = 9;
/// What the 12 and 20 bits of a leaf's first word can hold.
pub const MOST_QUADS_IN_A_LEAF: usize = 0xfff;
pub const LAST_LIST_START: usize = 0xf_ffff;

/// A child or neighbour: a leaf, a node of the table in question, or the outside.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct OctreeLink(pub u32);

impl OctreeLink {
    pub const OUTSIDE: Self = Self(NONE);

    pub fn to_leaf(index: usize) -> Self {
        Self(index as u32 | HIGH_BIT)
    }

    pub fn leaf(self) -> Option<usize> {
        (self.0 & HIGH_BIT != 0 && self != Self::OUTSIDE).then_some((self.0 & !HIGH_BIT) as usize)
    }

    pub fn node(self) -> Option<usize> {
        (self.0 & HIGH_BIT == 0).then_some(self.0 as usize)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Leaf {
    pub packed_quads: u32,
    /// Across -x, +x, -y, +y, -z, +z.
    pub neighbours: [OctreeLink; 6],
    pub packed_cube: u32,
    pub packed_bnvs: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cube {
    pub min: IVec3,
    pub size: i32,
}

impl Cube {
    pub const WORLD: Self = Self { min: IVec3::splat(-WORLD_HALF_SIZE), size: 2 * WORLD_HALF_SIZE };

    pub fn max(self) -> IVec3 {
        self.min + self.size
    }

    pub fn centre(self) -> Vec3 {
        (self.min + self.size / 2).as_vec3()
    }

    pub fn octant(self, index: usize) -> Self {
        let (size, index) = (self.size / 2, index as i32);
        Self { min: self.min + IVec3::new(index & 1, index >> 1 & 1, index >> 2) * size, size }
    }

    pub fn octant_of(self, point: Vec3) -> usize {
        point.cmpge(self.centre()).bitmask() as usize
    }

    pub fn pack(self) -> u32 {
        let k = (self.max() / SMALLEST_LEAF + 255).as_uvec3();
        (self.size / SMALLEST_LEAF).ilog2() << 27 | k.x << 18 | k.y << 9 | k.z
    }
}

/// The two axes that span a face across `axis`, in x, y, z order.
pub const fn face_axes(axis: usize) -> [usize; 2] {
    [[1, 2], [0, 2], [0, 1]][axis]
}

impl Leaf {
    pub fn quad_range(&self) -> std::ops::Range<usize> {
        let start = (self.packed_quads >> 12) as usize;
        start..start + (self.packed_quads as usize & MOST_QUADS_IN_A_LEAF)
    }

    pub fn cube(&self) -> Cube {
        let bits = self.packed_cube as i32;
        let max = ((IVec3::new(bits >> 18, bits >> 9, bits) & 0x1ff) - 255) * SMALLEST_LEAF;
        let size = SMALLEST_LEAF << (self.packed_cube >> 27).min(GREATEST_DEPTH as u32);
        Cube { min: max - size, size }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Octree {
    #[serde(with = "crate::support::wire::plain_data")]
    pub nodes: Vec<[OctreeLink; 8]>,
    #[serde(with = "crate::support::wire::plain_data")]
    pub leaves: Vec<Leaf>,
    /// Quadtree nodes, for faces that several smaller leaves touch.
    #[serde(with = "crate::support::wire::plain_data")]
    pub face_nodes: Vec<[OctreeLink; 4]>,
    #[serde(with = "crate::support::wire::plain_data")]
    pub quad_list: Vec<u32>,
    #[serde(with = "crate::support::wire::plain_data")]
    pub bnv_list: Vec<u32>,
}

impl Octree {
    pub fn read(library: &Library, akot: &Instance, quads: usize) -> Result<Self> {
        let mut octree = Self {
            nodes: library.follow_array(akot, 0x00, b"OTIT")?,
            leaves: library.follow_array(akot, 0x04, b"OTLF")?,
            face_nodes: library.follow_array(akot, 0x08, b"QTNA")?,
            quad_list: library.follow_array(akot, 0x0c, b"IDXA")?,
            bnv_list: library.follow_array(akot, 0x10, b"IDXA")?,
        };
        octree.validate(quads).within(akot)?;
        octree.mend_neighbours();
        Ok(octree)
    }

    fn validate(&self, quads: usize) -> Result<()> {
        require!(!self.nodes.is_empty(), Cause::Lacks("has no root node"));
        self.validate_table(&self.nodes).within("OTIT")?;
        self.validate_table(&self.face_nodes).within("QTNA")?;
        if let Some(&highest) = self.quad_list.iter().max() {
            limits::check_index("quad", highest as usize, quads)?;
        }
        for (index, leaf) in self.leaves.iter().enumerate() {
            self.validate_leaf(leaf).within(format_args!("OTLF: leaf {index}"))?;
        }
        Ok(())
    }

    fn validate_table<const N: usize>(&self, table: &[[OctreeLink; N]]) -> Result<()> {
        for (index, children) in table.iter().enumerate() {
            for leaf in children.iter().filter_map(|child| child.leaf()) {
                limits::check_index("leaf", leaf, self.leaves.len()).within(format_args!("node {index}"))?;
            }
        }
        let children = |node: usize| table[node].into_iter().filter_map(|child| Some(child.node()? as u32));
        let depth = links::longest_path(table.len(), children)?;
        limits::check("levels of nodes", depth, GREATEST_DEPTH)
    }

    fn validate_leaf(&self, leaf: &Leaf) -> Result<()> {
        let std::ops::Range { start, end } = leaf.quad_range();
        let length = self.quad_list.len();
        require!(start == end || end <= length, Cause::PastTheEnd { what: "its quads", start, end, length });
        for link in leaf.neighbours {
            if let Some(node) = link.node() {
                limits::check_index("QTNA node", node, self.face_nodes.len())?;
            } else if let Some(index) = link.leaf() {
                limits::check_index("leaf", index, self.leaves.len())?;
            }
        }
        Ok(())
    }

    /// A neighbour that does not lie beyond its face would lead a ray in circles. The tree says which one does.
    fn mend_neighbours(&mut self) {
        for index in 0..self.leaves.len() {
            let cube = self.leaves[index].cube();
            let neighbours = self.leaves[index].neighbours;
            for (face, link) in neighbours.into_iter().enumerate() {
                let (axis, is_upper) = (face / 2, face % 2 == 1);
                let is_beyond = |&other: &usize| match self.leaves[other].cube() {
                    next if is_upper => next.max()[axis] > cube.max()[axis],
                    next => next.min[axis] < cube.min[axis],
                };
                if link.leaf().is_some_and(|other| !is_beyond(&other)) {
                    let across = Vec3::AXES[axis] * (cube.size / 2 + 1) as f32 * if is_upper { 1.0 } else { -1.0 };
                    let found = self.leaf_at(cube.centre() + across).filter(is_beyond);
                    self.leaves[index].neighbours[face] = found.map_or(OctreeLink::OUTSIDE, OctreeLink::to_leaf);
                }
            }
        }
    }

    /// Unlike its quads they are not validated, since nothing that is drawn needs them.
    pub fn bnvs_of(&self, leaf: &Leaf) -> &[u32] {
        // The game reads 16 bits of the start and leaves garbage above them. Only a longer list needs more.
        let mask = if self.bnv_list.len() > 0xffff { usize::MAX } else { 0xffff };
        let start = leaf.packed_bnvs as usize >> 8 & mask;
        let count = leaf.packed_bnvs as usize & 0xff;
        self.bnv_list.get(start..start + count).unwrap_or_default()
    }

    pub fn quads_of(&self, leaf: &Leaf) -> &[u32] {
        self.quad_list.get(leaf.quad_range()).unwrap_or_default()
    }

    pub fn leaf_at(&self, point: Vec3) -> Option<usize> {
        if !point.abs().cmple(Vec3::splat(WORLD_HALF_SIZE as f32)).all() {
            return None;
        }
        let (mut link, mut cube) = (OctreeLink(0), Cube::WORLD);
        while let Some(node) = link.node() {
            let octant = cube.octant_of(point);
            link = self.nodes[node][octant];
            cube = cube.octant(octant);
        }
        link.leaf()
    }

    /// The leaf that one enters by leaving `leaf` at `point` on `face`.
    #[inline]
    pub fn neighbour(&self, leaf: &Leaf, face: usize, point: Vec3) -> Option<usize> {
        let mut link = leaf.neighbours[face];
        if link.node().is_some() {
            let cube = leaf.cube();
            let mut within = face_axes(face / 2).map(|axis| (point[axis] - cube.min[axis] as f32) / cube.size as f32);
            while let Some(node) = link.node() {
                let [u, v] = within.map(|fraction| usize::from(fraction >= 0.5));
                within = [within[0] * 2.0 - u as f32, within[1] * 2.0 - v as f32];
                link = self.face_nodes[node][u + 2 * v];
            }
        }
        link.leaf()
    }

    /// For each leaf, the largest cube around it that holds no quad, if that is more than the leaf itself. A
    /// compiler that runs out of list leaves whole regions finely divided and empty.
    pub fn empty_regions(&self) -> Vec<Option<Cube>> {
        fn visit(
            octree: &Octree,
            link: OctreeLink,
            cube: Cube,
            regions: &mut [Option<Cube>],
            empty: &mut Vec<usize>,
            work: &mut usize,
        ) -> bool {
            let Some(node) = link.node() else {
                let leaf = link.leaf().filter(|&leaf| octree.leaves[leaf].quad_range().is_empty());
                empty.extend(leaf);
                return leaf.is_some();
            };
            // A damaged tree may link one node many times.
            let Some(left) = work.checked_sub(1) else { return false };
            *work = left;
            let first = empty.len();
            let children = octree.nodes[node].into_iter().enumerate();
            let empty_children =
                children.filter(|&(octant, child)| visit(octree, child, cube.octant(octant), regions, empty, work));
            let is_empty = empty_children.count() == 8;
            if is_empty {
                for &leaf in &empty[first..] {
                    regions[leaf] = Some(cube);
                }
            }
            is_empty
        }
        let mut regions = vec![None; self.leaves.len()];
        visit(self, OctreeLink(0), Cube::WORLD, &mut regions, &mut Vec::new(), &mut self.nodes.len());
        regions
    }

    /// For each entry of the quad list, whether some leaf's range covers it.
    pub fn reachable_entries(&self) -> Vec<bool> {
        let mut furthest_end = vec![0; self.quad_list.len()];
        for range in self.leaves.iter().map(Leaf::quad_range).filter(|range| !range.is_empty()) {
            furthest_end[range.start] = range.end.max(furthest_end[range.start]);
        }
        let mut reach = 0;
        let covered = furthest_end.into_iter().enumerate().map(|(entry, end)| {
            reach = end.max(reach);
            entry < reach
        });
        covered.collect()
    }
}
