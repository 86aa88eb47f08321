//! Oni's BNVs as a world's volumes.

use glam::{I16Vec2, UVec2, Vec3, Vec3Swizzles};

use super::quads::plane;
use crate::formats::limits::is_in_range;
use crate::formats::oni::NONE;
use crate::formats::oni::bnv::{self, Bnv};
use crate::formats::oni::environment::Environment;
use crate::scene::volume::{BspNode, Grid, Portal};
use crate::scene::{Aabb, QuadId, Volume, VolumeId, Volumes, World};

pub fn volumes(environment: &Environment, world: &World) -> Volumes {
    let link = |index: u32| (index != NONE).then_some(index);
    let volume = |Bnv { record, adjacencies, cells }: &Bnv| {
        let floor = plane(record.floor);
        let is_slope = record.flags & bnv::STAIRS != 0
            && floor.normal.y.abs() > 0.01
            && is_in_range(floor.normal)
            && is_in_range(Vec3::splat(floor.offset));
        let portals = adjacencies.iter().map(|next| Portal { beyond: VolumeId(next.bnv), quad: QuadId(next.quad) });
        let cell_size = if record.grid_size.contains(&0) { 1.0 } else { record.cell_size };
        let origin = record.bounds.min.xz() + I16Vec2::from(record.grid_offset).as_vec2() * cell_size;
        Volume {
            bounds: Aabb { min: record.bounds.min, max: record.bounds.max },
            bsp_root: link(record.bsp_root),
            slope: is_slope.then_some(floor),
            headroom: record.height,
            is_node: record.flags & bnv::ROOM != 0,
            portals: portals.filter(|portal| !world[portal.quad].is_broken()).collect(),
            grid: Grid { size: UVec2::from(record.grid_size), origin, cell_size, cells: cells.clone() },
        }
    };
    let nodes = environment.bnvs.bsp.iter().map(|node| BspNode {
        plane: plane(node.plane.lookup(&environment.planes).unwrap_or_default()),
        behind: link(node.behind),
        front: link(node.front),
    });
    Volumes::new(environment.bnvs.volumes.iter().map(volume).collect(), nodes.collect())
}
