//! A seeded walk through a world's volumes, for benchmarks and tests.

use glam::Vec3;

use crate::scene::{Camera, VolumeId, World};

/// Yields cameras `stride` units apart, without end. The walk starts in the middle of the player's volume, and goes
/// through a portal to the middle of the next, preferring the least visited. Without a portal, the camera turns on the
/// spot.
pub fn cameras(world: &World, seed: u64, stride: f32) -> impl Iterator<Item = Camera> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut visits = vec![0u32; world.volumes.all.len()];
    let eye = Vec3::Y * world.scale.eye_height;
    let mut camera = world.default_camera();
    let mut here = world.volumes.nearest(camera.position);
    let mut waypoints: Vec<Vec3> = Vec::new();
    camera.position = here.map_or(camera.position, |first| world[first].floor_centre() + eye);
    std::iter::repeat_with(move || {
        if let Some(volume) = here.filter(|_| waypoints.is_empty()) {
            visits[volume.index()] += 1;
            let score = |beyond: VolumeId| (u64::from(visits[beyond.index()]) << 32) + u64::from(random.u32(..));
            let scores: Vec<u64> = world[volume].portals.iter().map(|portal| portal.beyond).map(score).collect();
            if let Some((portal, _)) = world[volume].portals.iter().zip(scores).min_by_key(|&(_, score)| score) {
                let ghost = world[portal.quad].bounds();
                waypoints = vec![world[portal.beyond].floor_centre() + eye, ghost.centre().with_y(ghost.min.y) + eye];
                here = Some(portal.beyond);
            }
        }
        match waypoints.last() {
            Some(&goal) => {
                let turn = (Camera::looking_along(camera.position, goal - camera.position).yaw - camera.yaw + 180.0)
                    .rem_euclid(360.0)
                    - 180.0;
                camera.yaw += turn.clamp(-25.0, 25.0);
                camera.position = camera.position.move_towards(goal, stride);
                waypoints.pop_if(|goal| *goal == camera.position);
            }
            None => camera.yaw += 7.0,
        }
        camera
    })
}
