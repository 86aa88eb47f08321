//! What dragging and zooming do to a view: in perspective, over a plan, and over a painted background.

use glam::{UVec2, Vec2, Vec3};

use super::fly;
use crate::scene::{Camera, World};
use crate::view::View;

/// The factor by which one notch of the wheel changes the zoom or the flying speed.
pub const NOTCH: f32 = 1.25;

/// Turns the camera about a point, which keeps its place in the picture.
pub fn orbit(camera: &mut Camera, pivot: Vec3, degrees: Vec2) {
    let local = camera.orientation().transpose() * (camera.position - pivot);
    fly::look(camera, degrees);
    camera.position = pivot + camera.orientation() * local;
}

/// Moves the picture with the pointer, so that what is at `held` stays under it.
pub fn pan(view: &mut View, world: &World, picture: UVec2, held: Vec3, pixels: Vec2) {
    let projection = view.projection(world, picture);
    if let Some(painting) = view.painting_in_place(world) {
        let at_depth_1 = 2.0 * projection.half_extent.y / picture.y as f32;
        let [first, last] =
            [painting.corner, painting.corner + painting.size.as_ivec2()].map(|corner| corner.as_vec2());
        view.lens.pan = (view.lens.pan - pixels * at_depth_1 * painting.pixels_per_unit()).clamp(first, last);
    } else {
        view.camera.position -=
            (projection.right() * pixels.x - projection.up() * pixels.y) * projection.units_per_pixel_at(held);
    }
}

/// Magnifies the view by `factor` about the picture's point `at`, where the world's point `target` shows.
pub fn zoom(view: &mut View, world: &World, picture: UVec2, at: Vec2, target: Vec3, factor: f32) {
    let before = view.projection(world, picture).half_extent.y;
    if let Some(span) = &mut view.lens.plan {
        *span = (*span / factor).clamp(0.1, 1e6);
    } else if view.painting_in_place(world).is_some() {
        view.camera.fov = (2.0 * (before / factor).atan().to_degrees()).clamp(1.0, 150.0);
    } else {
        let distance = view.camera.position.distance(target);
        let wanted = (distance / factor).clamp(distance.min(2.0 * world.scale.near), world.scale.far);
        view.camera.position = target + (view.camera.position - target).normalize_or_zero() * wanted;
        return;
    }
    let magnified = before / view.projection(world, picture).half_extent.y;
    pan(view, world, picture, target, (at - 0.5) * picture.as_vec2() * (1.0 - magnified));
}
