//! From a field's space, which has z up, to a world's.

use glam::{I16Vec3, Vec3, vec3};

pub fn to_world(point: Vec3) -> Vec3 {
    vec3(point.x, point.z, -point.y)
}

pub fn point(stored: [i16; 3]) -> Vec3 {
    to_world(I16Vec3::from(stored).as_vec3())
}
