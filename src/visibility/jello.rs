//! The game's camera passes through walls. What lies between it and its target turns to "jello", which is the engine's
//! word for being drawn see-through.

use glam::Vec3;

use crate::scene::approach::distance_to_triangle;
use crate::scene::{Aabb, Camera, Projection, Quad, QuadSet, Surface, World};

/// The radius of the sphere that is swept from the camera. All the lengths here are the game's own.
const RADIUS: f32 = 12.0;
/// The sweep aims this far above the target's feet, and [`AIM_ASIDE`] to one side.
const AIM_HEIGHT: f32 = 18.0;
const AIM_ASIDE: f32 = 3.0;
const HEAD_HEIGHT: f32 = 15.0;
/// A quad that ends lower than this above the feet is the ground that the target stands on.
const LEAST_HEIGHT: f32 = 1.5;
/// The camera hangs [`BOOM_LENGTH`] behind a point this far above the feet.
const PIVOT_HEIGHT: f32 = 23.0;
const BOOM_LENGTH: f32 = 33.0;

/// The game's camera, for a target whose feet are at `pose.position` and who looks as `pose` does.
pub fn chase_camera(pose: &Camera) -> Camera {
    let eye = pose.position + Vec3::Y * PIVOT_HEIGHT - pose.forward() * BOOM_LENGTH;
    Camera { fov: pose.fov, yaw: pose.yaw, ..Camera::looking_along(eye, pose.position + Vec3::Y * HEAD_HEIGHT - eye) }
}

/// Adds to `jello` the quads that a sphere touches on its way from the camera to the target.
pub fn sweep(world: &World, hidden: &QuadSet, projection: &Projection, feet: Vec3, jello: &mut QuadSet) {
    let eye = projection.eye;
    let aim = feet + Vec3::Y * AIM_HEIGHT + projection.up().cross(projection.forward()) * AIM_ASIDE;
    let path = [eye, eye.move_towards(aim, (eye.distance(aim) - RADIUS).max(0.0))];
    world.derived.index.near(Aabb::around(path).grown(RADIUS), |item| {
        let quad = &world.quads[item as usize];
        if !hidden.contains(item as usize)
            && may_hide_target(quad, eye, feet)
            && quad.triangles().any(|triangle| distance_to_triangle(path, triangle) <= RADIUS)
        {
            jello.insert(item as usize);
        }
    });
}

fn may_hide_target(quad: &Quad, eye: Vec3, feet: Vec3) -> bool {
    // The game takes the plane as stored, without the sign that its index carries.
    let plane = if quad.is(Surface::NEGATED_PLANE) { quad.plane.flipped() } else { quad.plane };
    let [eye_in_front, feet_in_front, head_in_front] =
        [eye, feet, feet + Vec3::Y * HEAD_HEIGHT].map(|point| plane.distance(point) > 0.0);
    let all_on_one_side = (eye_in_front && feet_in_front) || !(eye_in_front || feet_in_front || head_in_front);
    !quad.is(Surface::INVISIBLE) && quad.bounds().max.y >= feet.y + LEAST_HEIGHT && !all_on_one_side
}
