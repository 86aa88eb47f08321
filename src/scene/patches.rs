//! Flat stretches of opaque quads, reduced to their outlines: the occluders of exact culling.
//!
//! A wall is many small quads, and none of them covers much. But a GPU leaves no gap along an edge that two
//! triangles share exactly. So such edges cancel, and a point that the remaining edges wind around is covered.
//! An edge that meets a T-junction does not cancel; it stays in the outline, as the crack that it may be.

use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::geometry::{Plane, edges};
use super::{Quad, QuadId};

/// Coplanar quads are grouped by cubes of this size, which keeps outlines short.
const CUBE_SIDE: f32 = 512.0;
/// Smaller patches hide too little to be worth keeping. A door is about 1,000.
const LEAST_AREA: f32 = 100.0;
/// A patch with more edges is mostly cracks, and would cost more to draw than it hides.
const LONGEST_OUTLINE: usize = 1024;
const NO_PATCH: u32 = u32::MAX;

#[derive(Serialize, Deserialize)]
pub struct Patch {
    pub plane: Plane,
    /// No corner is further than this from the plane.
    pub thickness: f32,
    pub area: f32,
    /// The outline's edges, in no order. Each runs so that the covered side is on its left.
    #[serde(with = "crate::support::wire::plain_data")]
    pub outline: Vec<[Vec3; 2]>,
    members: Range<usize>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Patches {
    pub all: Vec<Patch>,
    members: Vec<Member>,
    #[serde(with = "crate::support::wire::plain_data")]
    of_quad: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Member {
    /// The rounded plane and cube. Rounding only decides what is grouped; `thickness` keeps any group safe.
    group: u64,
    quad: QuadId,
}

impl Patches {
    pub fn build(quads: &[Quad]) -> Self {
        let member = |(index, quad): (usize, &Quad)| {
            Some(Member { group: quad.occludes().then(|| group_of(quad))??, quad: QuadId(index as u32) })
        };
        let mut members: Vec<Member> = quads.par_iter().enumerate().filter_map(member).collect();
        members.par_sort_unstable();
        let mut end = 0;
        let groups = members.chunk_by(|a, b| a.group == b.group).map(|group| {
            end += group.len();
            end - group.len()..end
        });
        let groups: Vec<_> = groups.collect();
        let all: Vec<Patch> = groups.into_par_iter().filter_map(|range| Patch::of(quads, &members, range)).collect();
        let mut of_quad = vec![NO_PATCH; quads.len()];
        for (patch, index) in all.iter().zip(0..) {
            for member in &members[patch.members.clone()] {
                of_quad[member.quad.index()] = index;
            }
        }
        Self { all, members, of_quad }
    }

    pub fn index_of(&self, quad: QuadId) -> Option<usize> {
        Some(self.of_quad[quad.index()]).filter(|&index| index != NO_PATCH).map(|index| index as usize)
    }

    pub fn quads(&self, patch: &Patch) -> impl Iterator<Item = QuadId> {
        self.members[patch.members.clone()].iter().map(|member| member.quad)
    }
}

fn group_of(quad: &Quad) -> Option<u64> {
    // The normal comes from the corners, since what the GPU draws does not depend on the stored plane.
    let normal = quad.area_vector().try_normalize()?;
    let [x, y, z] = (normal * 100.0 + 128.5).to_array().map(|part| u64::from(part as u8));
    let offset = u64::from((normal.dot(quad.corners[0]) * 2.0 + 32_768.5) as u16);
    let [i, j, k] =
        (quad.corners[0].midpoint(quad.corners[2]) / CUBE_SIDE + 128.5).to_array().map(|part| u64::from(part as u8));
    Some(i << 56 | j << 48 | k << 40 | x << 32 | y << 24 | z << 16 | offset)
}

impl Patch {
    fn of(all: &[Quad], members: &[Member], range: Range<usize>) -> Option<Self> {
        let quads = || members[range.clone()].iter().map(|member| &all[member.quad.index()]);
        let area: Vec3 = quads().map(Quad::area_vector).sum();
        if area.length() < LEAST_AREA {
            return None;
        }
        let plane = Plane::through(quads().next()?.corners[0], area.try_normalize()?);
        let thickness =
            quads().flat_map(|quad| quad.corners).map(|corner| plane.distance(corner).abs()).fold(0.0, f32::max);
        let outline = straightened(unshared(quads().flat_map(|quad| edges(quad.outline())), range.len()));
        (outline.len() <= LONGEST_OUTLINE).then_some(Self {
            plane,
            thickness,
            area: area.length(),
            outline,
            members: range,
        })
    }
}

/// The bits of a point's coordinates.
type PointKey = [u32; 3];

/// An edge as a key, which is the same whichever way the edge runs.
#[derive(PartialEq, Eq, Hash)]
struct PatchEdge {
    low: PointKey,
    high: PointKey,
}

fn key(point: Vec3) -> PointKey {
    // Adding zero turns -0 into 0.
    bytemuck::cast(point + 0.0)
}

/// Returns the edges that are left when each cancels one that runs the other way.
fn unshared(all: impl Iterator<Item = [Vec3; 2]>, quad_count: usize) -> Vec<[Vec3; 2]> {
    let mut surplus: FxHashMap<PatchEdge, i32> = FxHashMap::with_capacity_and_hasher(3 * quad_count, FxBuildHasher);
    for [a, b] in all.filter(|[a, b]| a != b) {
        let from = key(a);
        let to = key(b);
        *surplus.entry(PatchEdge { low: from.min(to), high: from.max(to) }).or_default() +=
            if from < to { 1 } else { -1 };
    }
    let mut kept: Vec<[PointKey; 2]> = Vec::new();
    for (PatchEdge { low, high }, count) in surplus {
        kept.extend(std::iter::repeat_n(
            if count > 0 { [low, high] } else { [high, low] },
            count.unsigned_abs() as usize,
        ));
    }
    kept.sort_unstable();
    kept.into_iter().map(|edge| edge.map(bytemuck::cast)).collect()
}

/// Joins edges that continue each other in a straight line. `edges` must be sorted by their starts.
fn straightened(mut edges: Vec<[Vec3; 2]>) -> Vec<[Vec3; 2]> {
    /// How far an edge may stray from the line. This allows for rounding in the file, and is far less than a coverage
    /// cell's margin absorbs at the near plane.
    const MOST_DEVIATION: f32 = 1e-4;
    /// More edges than this rarely start at one point, and damaged files should not make the search long.
    const CANDIDATES: usize = 4;
    let starts: Vec<PointKey> = edges.iter().map(|&[start, _]| key(start)).collect();
    let mut absorbed = vec![false; edges.len()];
    for index in 0..edges.len() {
        while !absorbed[index] {
            let [start, end] = edges[index];
            let way = (end - start).normalize_or_zero();
            let first = starts.partition_point(|&other| other < key(end));
            let continues = |&next: &usize| {
                let onward = edges[next][1] - end;
                starts[next] == key(end)
                    && !absorbed[next]
                    && way.dot(onward) > 0.0
                    && way.cross(onward).length() < MOST_DEVIATION
            };
            let Some(next) = (first..edges.len()).take(CANDIDATES).find(continues) else { break };
            absorbed[next] = true;
            edges[index][1] = edges[next][1];
        }
    }
    edges.into_iter().zip(absorbed).filter(|&(_, absorbed)| !absorbed).map(|(edge, _)| edge).collect()
}
