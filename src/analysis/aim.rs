//! Finds a place from which something can be seen: where a player could stand, or failing that, in open air.

use glam::{Vec2, Vec3};

use crate::play::standing::compass;
use crate::play::walker::Terrain;
use crate::scene::{Aabb, Camera, Item, Ray, World};
use crate::support::order::Order;

/// Shares of the distance that would frame the target, the best first.
const DISTANCES: [f32; 5] = [1.0, 0.7, 0.45, 0.25, 0.1];
const WAYS_ROUND: u8 = 12;
/// The sine of the flattest angle at which a face is still worth looking at.
const LEAST_SLANT: f32 = 0.25;

/// The side to look from.
#[derive(Clone, Copy)]
pub enum Side {
    /// The target is a face with this normal, and shows nothing from behind.
    Front(Vec3),
    /// The target can be seen from any side, and this one is best.
    Best(Vec3),
}

struct AimTarget<'a> {
    terrain: Terrain<'a>,
    bounds: Aabb,
    side: Side,
    /// The distance from which the target fills the picture.
    distance: f32,
}

pub fn at_bounds(terrain: Terrain, bounds: Aabb, side: Side) -> Camera {
    let distance = (bounds.size().length() * 2.2).max(terrain.world.scale.eye_height * 2.5);
    let target = AimTarget { terrain, bounds, side, distance };
    let standing = || target.standing_eyes();
    let eye = standing().find(|&eye| target.is_seen_from(eye)).or_else(|| target.flying_eye());
    // If no eye sees the target, it is inside a wall or outside the level, and the marker that shows through has to do.
    let eye = eye.or_else(|| standing().next()).or_else(|| nearest_standing_eye(terrain, bounds.centre()));
    let eye = eye.unwrap_or(bounds.centre() + target.flying_ways()[0] * distance);
    Camera::looking_along(eye, bounds.centre() - eye)
}

/// Finds an eye for a point that is near the level, though not within a step of any floor.
fn nearest_standing_eye(terrain: Terrain, point: Vec3) -> Option<Vec3> {
    let world = terrain.world;
    let volume = &world[world.volumes.nearest(point)?];
    let nearest = point.clamp(volume.bounds.min, volume.bounds.max).with_y(volume.floor_centre().y);
    let is_near = nearest.distance(point) < 8.0 * world.scale.eye_height;
    Some(terrain.stance_near(nearest, 2.0 * world.scale.eye_height).filter(|_| is_near)?.eye)
}

impl AimTarget<'_> {
    fn outward(&self) -> Vec3 {
        let (Side::Front(way) | Side::Best(way)) = self.side;
        way.normalize_or(Vec3::Z)
    }

    /// Yields the eyes of players who stand around the target, the best first. Each is worked out only when it is asked
    /// for.
    fn standing_eyes(&self) -> impl Iterator<Item = Vec3> {
        let best = self.outward().with_y(0.0).normalize_or(Vec3::Z);
        let centre = self.bounds.centre();
        let ways = [best].into_iter().chain(compass(WAYS_ROUND));
        let mut offsets: Vec<Vec3> = ways.flat_map(|way| DISTANCES.map(|share| way * share)).collect();
        offsets.order_by(|a, b| a.distance(best).total_cmp(&b.distance(best)));
        let eye_height = self.terrain.world.scale.eye_height;
        let heights = [centre.y + eye_height / 3.0, self.bounds.max.y.max(centre.y + eye_height)];
        let tops =
            offsets.into_iter().flat_map(move |offset| heights.map(|y| (centre + offset * self.distance).with_y(y)));
        tops.filter_map(|top| Some(self.terrain.stance_below(top, self.distance)?.eye))
    }

    /// The directions from the target to a flying eye, the best first. A floor is easier to recognise at a slant than
    /// from straight above.
    fn flying_ways(&self) -> [Vec3; 6] {
        let outward = self.outward();
        let (u, v) = self.outward().any_orthonormal_pair();
        let first = if outward.y.abs() > 0.9 { outward + u * 1.5 } else { outward };
        [first, outward, outward - u * 1.5, outward + v * 1.5, outward - v * 1.5, outward + Vec3::Y * 2.0]
            .map(Vec3::normalize)
    }

    fn flying_eye(&self) -> Option<Vec3> {
        let offsets = DISTANCES.into_iter().flat_map(|share| self.flying_ways().map(|way| way * share));
        let mut eyes = offsets.map(|offset| self.bounds.centre() + offset * self.distance);
        eyes.find(|&eye| self.is_seen_from(eye) && self.terrain.is_open_air(eye))
    }

    fn is_seen_from(&self, eye: Vec3) -> bool {
        let visible = Ray::between(eye, self.bounds.centre());
        let near = self.terrain.world.scale.near;
        let is_in_front = match self.side {
            Side::Front(normal) => normal.normalize_or_zero().dot(-visible.direction.normalize_or_zero()) > LEAST_SLANT,
            Side::Best(_) => true,
        };
        let to_target = self.bounds.grown(near / 10.0).clip(&visible).map_or(1.0, |stretch| stretch.start);
        let wall = self.terrain.first_seen(&visible);
        is_in_front && visible.direction.length() > 2.0 * near && wall.is_none_or(|(_, distance)| distance >= to_target)
    }
}

/// A camera that looks at an item, or `None` if the item has no place to look at.
pub fn at(terrain: Terrain, target: Item) -> Option<Camera> {
    let world: &World = terrain.world;
    Some(match target {
        Item::Quad(id) if world[id].is_broken() => return None,
        Item::Tile(_) => return None,
        Item::Quad(id) => {
            let quad = &world[id];
            let normal = world[id].plane.normal;
            let has_one_face = !quad.is_two_sided() && normal != Vec3::ZERO;
            at_bounds(terrain, quad.bounds(), if has_one_face { Side::Front(normal) } else { Side::Best(normal) })
        }
        Item::Thing(id) => {
            at_bounds(terrain, world[id].bounds, Side::Best(world[id].orientation * Vec3::new(0.25, 0.3, 1.0)))
        }
        Item::Volume(id) => {
            // A volume is seen from its corner, to show the floor that it covers.
            let middle = world[id].floor_centre();
            let extent = (world[id].bounds.size() * 0.4).with_y(0.0);
            let corner = terrain.stance_at(middle - extent).filter(|_| extent.length() > world.scale.eye_height);
            match corner {
                Some(stance) => Camera::looking_along(stance.eye, middle - stance.eye),
                None => at_bounds(terrain, Aabb::at(middle + Vec3::Y).grown(0.5), Side::Best(Vec3::ONE)),
            }
        }
    })
}

/// Moves a camera back until `bounds` fit a small part of the picture as well as they fit a whole one, or until a wall
/// is behind it. `window` is that part's size, in heights of the picture.
pub fn backed_off(terrain: Terrain, camera: Camera, bounds: Aabb, window: Vec2) -> Camera {
    let near = terrain.world.scale.near;
    let distance = camera.position.distance(bounds.centre());
    let needed = camera.distance_to_fit(bounds, window, near);
    let in_proportion = distance * needed / camera.distance_to_fit(bounds, Camera::USUAL_WINDOW, near);
    let retreat = needed.min(in_proportion) - distance;
    if retreat <= 0.0 {
        return camera;
    }
    let back = Ray::new(camera.position, -camera.forward(), retreat + 2.0 * near);
    let room = terrain.first_seen(&back).map_or(retreat, |(_, wall)| (wall - 2.0 * near).max(0.0));
    Camera { position: back.at(room), ..camera }
}
