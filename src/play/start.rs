//! Where the player is as a level starts, and the first view from there.

use glam::{Vec3, vec3};

use super::collision::Solids;
use super::standing::StandingPlace;
use super::walker::Terrain;
use super::{Scenario, Simulation, first_view, lint};
use crate::scene::{Camera, Shape, State, ThingId, ThingKind, World};
use crate::support::order::Order;

/// Where a player cannot stand at a place, another is sought within this distance.
const NEARBY: f32 = 64.0;

/// Guesses where the player stands at a save point. The real place is in a saved game, which is not at hand, so this
/// takes the floor at the thing whose script saves the point.
pub fn saved_at(terrain: Terrain, save_point: u32) -> Option<Vec3> {
    let world = terrain.world;
    let savers = lint::savers(world, world.scripts()?, save_point);
    let at_saver = |&id: &ThingId| {
        in_volume(terrain, id)
            .or_else(|| terrain.stance_near(world[id].bounds.centre().with_y(world[id].bounds.min.y), NEARBY))
    };
    // Talk settings are things of the kind `Other`, and have no place in the level.
    savers.iter().filter(|&&id| world[id].kind != ThingKind::Other).take(8).find_map(at_saver).map(|stance| stance.feet)
}

/// A place to stand in a trigger volume, as near to its middle as possible.
fn in_volume(terrain: Terrain, id: ThingId) -> Option<StandingPlace> {
    const SHARES: [f32; 5] = [0.5, 0.3, 0.7, 0.1, 0.9];
    let volume = &terrain.world[id];
    let (ThingKind::Volume, Shape::Marker { world_from_cube, .. }) = (volume.kind, volume.shape) else { return None };
    let mut places: Vec<Vec3> = SHARES.into_iter().flat_map(|x| SHARES.map(|z| vec3(x, 0.5, z))).collect();
    places.order_by(|a, b| a.distance(Vec3::splat(0.5)).total_cmp(&b.distance(Vec3::splat(0.5))));
    // A volume may be sunk into its floor, or hang over it within a body's reach.
    let body = terrain.world.scale.eye_height;
    let [low, high] = [volume.bounds.min.y, volume.bounds.max.y];
    let columns = places.into_iter().map(|place| world_from_cube.transform_point3(place));
    let mut tops = columns.flat_map(|column| [high.min(low + body / 2.0), column.y, high].map(|y| column.with_y(y)));
    tops.find_map(|top| terrain.stance_below(top, top.y - low + body))
}

pub fn feet_at(world: &World, scenario: &Scenario) -> Option<Vec3> {
    world.start.and_then(|_| Simulation::new(world, scenario.clone()).state().start(world))
}

pub fn camera_at(world: &World, scenario: &Scenario) -> Camera {
    if world.start.is_none() {
        return world.default_camera();
    }
    camera(world, Simulation::new(world, scenario.clone()).state())
}

/// The first camera. It looks from the player's eyes, unless they see only walls.
pub fn camera(world: &World, state: &State) -> Camera {
    let Some(player) = world.player() else { return world.default_camera() };
    let thing = &world[player];
    let moved = state.displacement(world, player, 0);
    let feet = moved.transform_point3(thing.position);
    let ahead = moved.transform_vector3(thing.orientation * Vec3::Z);
    let terrain = Terrain { world, solids: &Solids::new(world, state) };
    let stance = terrain.stance_on(feet).or_else(|| terrain.stance_near(feet, NEARBY));
    let eye = stance.map_or(feet + Vec3::Y * world.scale.eye_height, |stance| stance.eye);
    first_view::about(terrain, Camera::looking_along(eye, ahead.with_y(0.0)))
}
