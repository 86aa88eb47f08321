//! The volume that the game would say a character is in.

use glam::{Vec3, Vec3Swizzles};

use super::walker::Terrain;
use crate::scene::{Aabb, Ray, VolumeId, World};

const ON_PLANE: f32 = 1.0 / 1024.0;
/// A point this far beside or under a volume can still be in it.
const NEAR: f32 = 5.0;

/// How well a volume fits a point. Claims are compared field by field, and the least one wins.
#[derive(PartialEq, PartialOrd)]
struct Claim {
    is_outside: bool,
    is_flat: bool,
    score: f32,
    size: f32,
    volume: VolumeId,
}

pub fn volume_at(world: &World, feet: Vec3) -> Option<VolumeId> {
    best_claim(world, feet).map(|claim| claim.volume)
}

/// Like [`volume_at`], but `None` if the feet are only near that volume and a wall lies between.
pub fn volume_entered(terrain: Terrain, feet: Vec3) -> Option<VolumeId> {
    let Claim { volume, is_outside, .. } = best_claim(terrain.world, feet)?;
    let is_walled_off = || {
        let volumes = &terrain.world.volumes;
        let waist = feet + Vec3::Y * 9.0;
        let point = feet + Vec3::Y * 0.5;
        volumes.last_plane(&terrain.world[volume], point, ON_PLANE).is_some_and(|side| {
            terrain.first_solid(&Ray::new(waist, -side.normal, side.distance(point) + 0.1)).is_some()
        })
    };
    (!is_outside || !is_walled_off()).then_some(volume)
}

fn best_claim(world: &World, feet: Vec3) -> Option<Claim> {
    let point = feet + Vec3::Y * 0.5;
    let best = |volumes: &mut dyn Iterator<Item = VolumeId>| {
        let claims = volumes.filter_map(|volume| claim(world, volume, point));
        claims.reduce(|best, next| if next < best { next } else { best })
    };
    match world.engine_octree() {
        Ok(octree) => best(&mut octree.bnvs_of(&octree.leaves[octree.leaf_at(point)?]).iter().copied().map(VolumeId)),
        Err(_) => best(&mut world.volumes.near(Aabb::at(point).grown(NEAR)).into_iter()),
    }
}

fn claim(world: &World, id: VolumeId, point: Vec3) -> Option<Claim> {
    let volume = world.volumes.all.get(id.index())?;
    let plane = world.volumes.last_plane(volume, point, ON_PLANE)?;
    let outside = plane.distance(point);
    let height = point.y - volume.bounds.min.y;
    let is_outside = outside > ON_PLANE;
    let is_near = outside < NEAR && plane.normal.y.abs() <= 0.5;
    let is_on_stairs = || (0.0..=volume.headroom).contains(&(point.y - volume.floor_height(point.xz())));
    let holds = (!is_outside || is_near) && height >= -NEAR && (volume.slope.is_none() || is_on_stairs());
    holds.then(|| Claim {
        is_outside,
        is_flat: volume.slope.is_none(),
        score: height.abs() + if is_outside { outside } else { 0.0 },
        size: volume.bounds.size().element_product(),
        volume: id,
    })
}
