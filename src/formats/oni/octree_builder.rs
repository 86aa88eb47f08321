//! Builds the engine's octree as level compilers do.

use glam::Vec3;

use super::environment::Environment;
use super::flags::QuadFlags;
use super::octree::{Cube, LAST_LIST_START, Leaf, MOST_QUADS_IN_A_LEAF, Octree, OctreeLink, SMALLEST_LEAF, face_axes};
use super::records::{BoxRecord, PlaneRecord};
use crate::formats::{Result, limits};

/// A cube that touches more quads than this is split.
const SPLIT_ABOVE: usize = 19;
/// A quad that lies on a cube's face belongs to the cubes on both sides.
const TOUCH: f32 = 0.01;
const MOST_BNVS_IN_A_LEAF: usize = 0xff;

/// A quad or a BNV that is to be listed in the leaves that it touches.
#[derive(Clone, Copy)]
struct OctreeItem {
    index: u32,
    bounds: BoxRecord,
    /// The plane is zero for a BNV, so that every cube in its box touches it.
    plane: PlaneRecord,
}

impl OctreeItem {
    fn touches(&self, cube: Cube) -> bool {
        let reach = cube.size as f32 / 2.0 + TOUCH;
        let centre = cube.centre();
        let PlaneRecord { normal, offset } = self.plane;
        self.bounds.min.cmple(centre + reach).all()
            && self.bounds.max.cmpge(centre - reach).all()
            && (normal.dot(centre) + offset).abs() <= normal.abs().element_sum() * reach
    }
}

pub fn build(environment: &Environment) -> Result<Octree> {
    let quad = |index: usize| {
        let record = &environment.quads[index];
        let corners = record.points.iter().filter_map(|&point| environment.points.get(point as usize).copied());
        let plane = environment.quad_planes[index].lookup(&environment.planes)?;
        let item = OctreeItem { index: index as u32, bounds: BoxRecord::around(corners), plane };
        (!record.flags().intersects(QuadFlags::PORTAL)).then_some(item)
    };
    let quads: Vec<OctreeItem> = (0..environment.quads.len()).filter_map(quad).collect();
    let volumes = environment.bnvs.volumes.iter().zip(0..);
    let bnvs: Vec<OctreeItem> = volumes
        .map(|(bnv, index)| OctreeItem { index, bounds: bnv.record.bounds, plane: PlaneRecord::default() })
        .collect();

    let mut octree = Octree::default();
    add_cube(&mut octree, Cube::WORLD, &quads, &bnvs)?;
    for leaf in 0..octree.leaves.len() {
        for face in 0..6 {
            octree.leaves[leaf].neighbours[face] = link_across(&mut octree, leaf, face);
        }
    }
    Ok(octree)
}

fn add_cube(octree: &mut Octree, cube: Cube, quads: &[OctreeItem], bnvs: &[OctreeItem]) -> Result<OctreeLink> {
    let touching = |items: &[OctreeItem]| items.iter().filter(|item| item.touches(cube)).copied().collect::<Vec<_>>();
    let quads = touching(quads);
    let bnvs = touching(bnvs);
    if cube == Cube::WORLD || (quads.len() > SPLIT_ABOVE && cube.size > SMALLEST_LEAF) {
        let node = octree.nodes.len();
        octree.nodes.push([OctreeLink::OUTSIDE; 8]);
        for octant in 0..8 {
            octree.nodes[node][octant] = add_cube(octree, cube.octant(octant), &quads, &bnvs)?;
        }
        return Ok(OctreeLink(node as u32));
    }
    limits::check("quads in one leaf", quads.len(), MOST_QUADS_IN_A_LEAF)?;
    limits::check("BNVs in one leaf", bnvs.len(), MOST_BNVS_IN_A_LEAF)?;
    limits::check("entries in the octree's quad list", octree.quad_list.len(), LAST_LIST_START)?;
    octree.leaves.push(Leaf {
        packed_quads: (octree.quad_list.len() << 12 | quads.len()) as u32,
        neighbours: [OctreeLink::OUTSIDE; 6],
        packed_cube: cube.pack(),
        packed_bnvs: (octree.bnv_list.len() << 8 | bnvs.len()) as u32,
    });
    octree.quad_list.extend(quads.iter().map(|item| item.index));
    octree.bnv_list.extend(bnvs.iter().map(|item| item.index));
    Ok(OctreeLink::to_leaf(octree.leaves.len() - 1))
}

/// Finds what lies beyond one face of a leaf: the outside, one leaf, or a quadtree of smaller leaves.
fn link_across(octree: &mut Octree, leaf: usize, face: usize) -> OctreeLink {
    let own = octree.leaves[leaf].cube();
    let step = if face % 2 == 1 { own.size } else { -own.size };
    let beyond = own.centre() + Vec3::AXES[face / 2] * step as f32;
    if octree.leaf_at(beyond).is_none() {
        return OctreeLink::OUTSIDE;
    }
    let mut link = OctreeLink(0);
    let mut cube = Cube::WORLD;
    while let Some(node) = link.node().filter(|_| cube.size > own.size) {
        let octant = cube.octant_of(beyond);
        link = octree.nodes[node][octant];
        cube = cube.octant(octant);
    }
    face_tree(octree, link, face)
}

/// Builds the quadtree of the leaves under `link` that a ray can enter first when it crosses `face`.
fn face_tree(octree: &mut Octree, link: OctreeLink, face: usize) -> OctreeLink {
    let Some(node) = link.node() else { return link };
    let [u, v] = face_axes(face / 2);
    let near_half = 1 - face % 2;
    let index = octree.face_nodes.len();
    octree.face_nodes.push([OctreeLink::OUTSIDE; 4]);
    for child in 0..4 {
        let octant = near_half << (face / 2) | (child & 1) << u | (child >> 1) << v;
        octree.face_nodes[index][child] = face_tree(octree, octree.nodes[node][octant], face);
    }
    OctreeLink(index as u32)
}
