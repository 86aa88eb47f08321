//! The spaces in which characters move, the portals between them, and their pathfinding grids.

use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::geometry::BOX_FACES;
use super::spatial::SpatialIndex;
use super::{Aabb, Plane, QuadId, id};
use crate::support::order::Order;

id!(VolumeId);

/// How far from a plane still counts as on it. Characters stand exactly on the floor plane, and stored planes are
/// rounded.
const PLANE_MARGIN: f32 = 0.01;
/// Real volumes are convex, with a handful of planes. A damaged tree must not make a walk long.
const MOST_BSP_STEPS: usize = 256;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Volume {
    pub bounds: Aabb,
    pub bsp_root: Option<u32>,
    /// The floor of a flight of stairs.
    pub slope: Option<Plane>,
    /// How far above its slope a flight of stairs reaches.
    pub headroom: f32,
    /// Whether the AI's routes may pass through it.
    pub is_node: bool,
    pub portals: Vec<Portal>,
    pub grid: Grid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Portal {
    pub beyond: VolumeId,
    pub quad: QuadId,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BspNode {
    pub plane: Plane,
    /// A walk that ends behind a plane is inside.
    pub behind: Option<u32>,
    pub front: Option<u32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Grid {
    /// The number of cells along x and z.
    pub size: UVec2,
    /// The x and z at which cell (0, 0) starts.
    pub origin: Vec2,
    pub cell_size: f32,
    /// The value of each cell, row by row. An empty list means that all are clear.
    #[serde(with = "crate::support::wire::plain_data")]
    pub cells: Vec<u8>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Volumes {
    pub all: Vec<Volume>,
    bsp: Vec<BspNode>,
    index: Option<SpatialIndex>,
}

impl Grid {
    pub const CLEAR: u8 = 0;
    pub const DANGER: u8 = 8;
    pub const IMPASSABLE: u8 = 9;

    pub fn value(&self, cell: UVec2) -> u8 {
        self.cells.get((cell.y * self.size.x + cell.x) as usize).copied().unwrap_or(Self::CLEAR)
    }

    pub fn all_cells(&self) -> impl Iterator<Item = UVec2> + use<> {
        let size = self.size;
        (0..size.y).flat_map(move |row| (0..size.x).map(move |column| UVec2::new(column, row)))
    }

    /// The cell under a point. The cell may be off the grid.
    pub fn cell_at(&self, point: Vec3) -> IVec2 {
        ((point.xz() - self.origin) / self.cell_size).floor().as_ivec2()
    }

    /// The value of a cell. `None` if the cell is off the grid.
    pub fn get(&self, cell: IVec2) -> Option<u8> {
        (cell.cmpge(IVec2::ZERO) & cell.cmplt(self.size.as_ivec2())).all().then(|| self.value(cell.as_uvec2()))
    }

    pub fn is_walkable(&self, cell: UVec2) -> bool {
        self.value(cell) < Self::DANGER
    }
}

impl Volume {
    /// The point of the floor at a position in cells, which may be fractional.
    pub fn floor_at(&self, cells: Vec2) -> Vec3 {
        let flat = self.grid.origin + cells * self.grid.cell_size;
        Vec3::new(flat.x, self.floor_height(flat), flat.y)
    }

    pub fn cell_centre(&self, cell: UVec2) -> Vec3 {
        self.floor_at(cell.as_vec2() + 0.5)
    }

    pub fn floor_centre(&self) -> Vec3 {
        let centre = self.bounds.centre();
        centre.with_y(self.floor_height(centre.xz()))
    }

    pub fn floor_height(&self, flat: Vec2) -> f32 {
        self.slope.map_or(self.bounds.min.y, |plane| -(plane.normal.xz().dot(flat) + plane.offset) / plane.normal.y)
    }
}

impl Volumes {
    pub fn new(all: Vec<Volume>, bsp: Vec<BspNode>) -> Self {
        let index = SpatialIndex::build((0..).zip(all.iter().map(|volume| volume.bounds)));
        Self { all, bsp, index: Some(index) }
    }

    pub fn iter(&self) -> impl Iterator<Item = (VolumeId, &Volume)> {
        (0..).map(VolumeId).zip(&self.all)
    }

    /// Every portal, with the volume that it leads out of.
    pub fn portals(&self) -> impl Iterator<Item = (VolumeId, Portal)> {
        self.iter().flat_map(|(id, volume)| volume.portals.iter().map(move |&portal| (id, portal)))
    }

    pub fn contains(&self, volume: &Volume, point: Vec3) -> bool {
        volume.bounds.grown(PLANE_MARGIN).contains(point)
            && self.last_plane(volume, point, PLANE_MARGIN).is_none_or(|plane| plane.distance(point) <= PLANE_MARGIN)
    }

    /// The plane at which a point's walk through the volume's BSP ends. Up to `slack` in front counts as behind.
    pub fn last_plane(&self, volume: &Volume, point: Vec3, slack: f32) -> Option<Plane> {
        let node = |index: Option<u32>| index.map(|index| &self.bsp[index as usize]);
        let onward = |at: &&BspNode| node(if at.plane.distance(point) <= slack { at.behind } else { at.front });
        std::iter::successors(node(volume.bsp_root), onward).take(MOST_BSP_STEPS).last().map(|node| node.plane)
    }

    /// The volumes whose boxes touch `region`, and a few near it.
    pub fn near(&self, region: Aabb) -> Vec<VolumeId> {
        let mut found = Vec::new();
        if let Some(index) = &self.index {
            index.near(region, |item| found.push(VolumeId(item)));
        }
        found
    }

    /// The first volume that holds the point.
    pub fn containing(&self, point: Vec3) -> Option<VolumeId> {
        self.near(Aabb::at(point)).into_iter().filter(|id| self.contains(&self.all[id.index()], point)).min()
    }

    /// The volume that a point belongs with, even outside them all. Volumes are often much lower than their rooms,
    /// so being above one counts for far less than being beside or below it.
    pub fn nearest(&self, point: Vec3) -> Option<VolumeId> {
        const ABOVE_WEIGHT: f32 = 0.02;
        let cost = |bounds: Aabb| {
            let over = (point.y - bounds.max.y).max(0.0);
            bounds.distance(point - Vec3::Y * over) + over * ABOVE_WEIGHT
        };
        let mut nearest = None;
        self.index.as_ref()?.search(
            |bounds| Some(cost(bounds)),
            |item, best| {
                let volume = &self.all[item as usize];
                // Where boxes overlap the true shape decides, and a point that is inside ends the search.
                let own = match cost(volume.bounds) {
                    0.0 if self.contains(volume, point) => -1.0,
                    own => own,
                };
                if own < best {
                    nearest = Some(VolumeId(item));
                    Some(own)
                } else {
                    None
                }
            },
        );
        nearest
    }

    /// The faces of a volume's true shape: its box, cut down by each way through its BSP that ends inside.
    pub fn faces(&self, volume: &Volume) -> Vec<Vec<Vec3>> {
        let corners = volume.bounds.corners();
        let whole: Vec<Vec<Vec3>> = BOX_FACES.iter().map(|face| face.map(|corner| corners[corner]).into()).collect();
        let Some(root) = volume.bsp_root else { return whole };
        let mut pending = vec![(root, whole)];
        let mut faces = Vec::new();
        for _ in 0..MOST_BSP_STEPS {
            let Some((index, solid)) = pending.pop() else { break };
            let node = &self.bsp[index as usize];
            pending.extend(node.front.map(|front| (front, cut(&solid, node.plane.flipped()))));
            match node.behind {
                Some(behind) => pending.push((behind, cut(&solid, node.plane))),
                None => faces.extend(cut(&solid, node.plane)),
            }
        }
        faces
    }
}

/// The part of a convex solid that is behind `plane`, with the cut closed.
fn cut(solid: &[Vec<Vec3>], plane: Plane) -> Vec<Vec<Vec3>> {
    if solid.iter().flatten().all(|&corner| plane.distance(corner) <= PLANE_MARGIN) {
        return solid.to_vec();
    }
    let mut faces: Vec<Vec<Vec3>> =
        solid.iter().map(|face| plane.clip_polygon(face)).filter(|face| face.len() > 2).collect();
    let mut lid: Vec<Vec3> =
        faces.iter().flatten().copied().filter(|&corner| plane.distance(corner) > -PLANE_MARGIN).collect();
    let middle = lid.iter().sum::<Vec3>() / lid.len() as f32;
    let (u, v) = plane.normal.normalize_or(Vec3::Y).any_orthonormal_pair();
    let angle = |corner: &Vec3| (corner - middle).dot(v).atan2((corner - middle).dot(u));
    lid.order_by(|a, b| angle(a).total_cmp(&angle(b)));
    lid.dedup_by(|a, b| a.distance(*b) < PLANE_MARGIN);
    faces.extend((lid.len() > 2).then_some(lid));
    faces
}
