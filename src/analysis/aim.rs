//! Finds a place from which something can be seen.

use glam::Vec3;

use crate::scene::{Aabb, Camera, Item, Quad, Ray, World};

/// Looks at `bounds` from the side that `outward` points to, coming closer or moving aside if a wall is in the way.
pub fn at_bounds(world: &World, bounds: Aabb, outward: Vec3) -> Camera {
    let (centre, outward) = (bounds.centre(), outward.normalize_or(Vec3::Z));
    let wanted = (bounds.size().length() * 2.2).max(world.scale.eye_height * 2.5);
    let (u, v) = outward.any_orthonormal_pair();
    // A floor is easier to recognise at a slant than from straight above.
    let first = if outward.y.abs() > 0.9 { outward + u * 1.5 } else { outward };
    let room_along = |way: Vec3| {
        let ray = Ray::new(centre + way * 0.2, way, wanted);
        let is_wall = |_, quad: &Quad| quad.blocks_sight() && !bounds.grown(0.1).contains(quad.centre());
        world.first_hit(&ray, is_wall).map_or(wanted, |distance| distance * 0.85)
    };
    let ways = [first, outward, outward - u * 1.5, outward + v * 1.5, outward - v * 1.5].map(Vec3::normalize);
    let way = ways
        .into_iter()
        .reduce(|best, way| if room_along(way) > room_along(best) * 1.3 { way } else { best })
        .unwrap_or(outward);
    Camera::looking_along(centre + way * room_along(way).max(world.scale.near * 2.0), -way)
}

pub fn at(world: &World, target: Item) -> Camera {
    match target {
        Item::Quad(id) if world[id].is_broken() => world.default_camera(),
        Item::Quad(id) => at_bounds(world, world[id].bounds(), world[id].plane.normal),
        Item::Thing(id) => at_bounds(world, world[id].bounds, world[id].orientation * Vec3::new(0.25, 0.3, 1.0)),
        Item::Tile(_) => world.default_camera(),
        Item::Volume(id) => {
            let volume = &world[id];
            let eye = volume.floor_centre() + Vec3::Y * world.scale.eye_height;
            let corner = eye - (volume.bounds.size() * 0.4).with_y(0.0);
            Camera::looking_along(corner, volume.floor_centre() - corner)
        }
    }
}
