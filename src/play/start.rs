//! Where the player is as a level starts, and the first view from there.

use glam::{Vec3, vec3};

use super::collision::Solids;
use super::standing::Stance;
use super::walker::Terrain;
use super::{Scenario, Situation, lint};
use crate::scene::{Camera, Kind, Projection, Ray, Shape, State, ThingId, World};

/// How far from a place that is no good another is looked for.
const NEARBY: f32 = 64.0;
/// In heights of the eye. A view that reaches less far is of a wall, and not of the place.
const CRAMPED: f32 = 2.0;
/// Beyond this, a view is not the better for being deeper.
const SPACIOUS: f32 = 16.0;

/// The saved game holds the place, and is not at hand. So this is the floor at the thing whose script saves the point.
pub fn saved_at(terrain: Terrain, save_point: u32) -> Option<Vec3> {
    let world = terrain.world;
    let savers = lint::savers(world, world.scripts.as_ref()?, save_point);
    let at_saver =
        |&id: &ThingId| in_volume(terrain, id).or_else(|| terrain.stance_near(world[id].bounds.centre(), NEARBY));
    // The settings of a talk are in no place.
    savers.iter().filter(|&&id| world[id].kind != Kind::Other).take(8).find_map(at_saver).map(|stance| stance.feet)
}

/// As near to its middle as one can stand.
fn in_volume(terrain: Terrain, id: ThingId) -> Option<Stance> {
    const SHARES: [f32; 5] = [0.5, 0.3, 0.7, 0.1, 0.9];
    let volume = &terrain.world[id];
    let (Kind::Volume, Shape::Marker { world_from_cube, .. }) = (volume.kind, volume.shape) else { return None };
    let mut places: Vec<Vec3> = SHARES.into_iter().flat_map(|x| SHARES.map(|z| vec3(x, 0.5, z))).collect();
    places.sort_by(|a, b| a.distance(Vec3::splat(0.5)).total_cmp(&b.distance(Vec3::splat(0.5))));
    // A volume may be sunk into its floor, or hang over it within a body's reach.
    let body = terrain.world.scale.eye_height;
    let [low, high] = [volume.bounds.min.y, volume.bounds.max.y];
    let columns = places.into_iter().map(|place| world_from_cube.transform_point3(place));
    let mut tops = columns.flat_map(|column| [high.min(low + body / 2.0), column.y, high].map(|y| column.with_y(y)));
    tops.find_map(|top| terrain.stance_below(top, top.y - low + body))
}

pub fn feet_at(world: &World, scenario: &Scenario) -> Option<Vec3> {
    world.start.and_then(|_| Situation::state_of(world, scenario, &[]).start(world))
}

pub fn camera_at(world: &World, scenario: &Scenario) -> Camera {
    if world.start.is_none() {
        return world.default_camera();
    }
    camera(world, &Situation::state_of(world, scenario, &[]))
}

/// From the player's eyes. One who faces a wall is turned to where most can be seen.
pub fn camera(world: &World, state: &State) -> Camera {
    let Some((player, thing)) = world.things().find(|(_, thing)| thing.is_player) else {
        return world.default_camera();
    };
    let moved = state.displacement(world, player, 0);
    let (feet, ahead) = (moved.transform_point3(thing.position), moved.transform_vector3(thing.orientation * Vec3::Z));
    let terrain = Terrain { world, solids: &Solids::new(world, state) };
    let stance = terrain.stance_on(feet).or_else(|| terrain.stance_near(feet, NEARBY));
    let eye = stance.map_or(feet + Vec3::Y * world.scale.eye_height, |stance| stance.eye);

    let own = Camera::looking_along(eye, ahead.with_y(0.0));
    let own_depth = depth_of_view(world, state, &own);
    if own_depth >= CRAMPED * world.scale.eye_height {
        return own;
    }
    let turned =
        (1..24u8).map(|turn| Camera { yaw: (own.yaw + 15.0 * f32::from(turn) + 180.0) % 360.0 - 180.0, ..own });
    let deeper = turned.map(|camera| (depth_of_view(world, state, &camera), camera));
    let deeper = deeper.filter(|(depth, _)| *depth > 1.5 * own_depth);
    deeper.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(own, |(_, camera)| camera)
}

/// The geometric mean of how far one sees across the middle of the picture.
fn depth_of_view(world: &World, state: &State, camera: &Camera) -> f32 {
    const RAYS: u8 = 9;
    let projection = Projection::perspective(camera, &world.scale, glam::uvec2(16, 9));
    let depth = |column: u8| {
        let way = projection.ray(glam::vec2((f32::from(column) + 0.5) / f32::from(RAYS), 0.5)).direction.normalize();
        let ray = Ray::new(camera.position, way, SPACIOUS * world.scale.eye_height);
        let wall = world.first_hit(&ray, |id, quad| quad.blocks_sight() && !state.hidden.contains(id.index()));
        wall.unwrap_or(ray.length).max(1.0)
    };
    ((0..RAYS).map(|column| depth(column).ln()).sum::<f32>() / f32::from(RAYS)).exp()
}
