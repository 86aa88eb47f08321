//! What lies under a pixel. Only what the draw list holds can be hit.

use glam::{Vec2, Vec3};

use super::{DrawList, QuadSet};
use crate::scene::geometry::BOX_FACES;
use crate::scene::texture::CUTOUT_BELOW;
use crate::scene::{Aabb, EntityId, Projection, Quad, QuadId, Ray, Scene, Shape, Target};
use crate::view::{Show, View};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub target: Target,
    pub distance: f32,
    pub point: Vec3,
}

/// Everything shown at a point of the picture, nearest first.
pub fn hits(scene: &Scene, view: &View, list: &DrawList, projection: &Projection, fraction: Vec2) -> Vec<Hit> {
    let ray = projection.ray(fraction);
    let solid: QuadSet = list.solid.iter().map(|id| id.index()).collect();
    let blended: QuadSet = list.jello.iter().chain(&list.alpha).chain(&list.helpers).map(|id| id.index()).collect();
    let mut hits = Vec::new();
    let mut add = |target, distance| hits.push(Hit { target, distance, point: ray.at(distance) });
    scene.derived.index.along(&ray, |item, _| {
        let id = QuadId(item);
        let hit = scene[id].intersect(&ray)?;
        let shows = |quad: &Quad| (hit.from_front || quad.is_two_sided()) && !is_hole(scene, quad, hit.uv, view.time);
        if blended.contains(id.index()) || (solid.contains(id.index()) && shows(&scene[id])) {
            add(Target::Quad(id), hit.distance);
        }
        None
    });
    if view.show.contains(Show::OBJECTS) {
        for (entity, id) in scene.entities.iter().zip((0..).map(EntityId)) {
            if let Some(distance) = marker_distance(&entity.shape, &ray) {
                add(Target::Entity(id), distance);
            }
        }
    }
    // Overlays and glass are drawn over a solid quad in the same plane. Of two such, the smaller is the one meant.
    let rank = |hit: &Hit| match hit.target {
        Target::Quad(id) if solid.contains(id.index()) => hit.distance,
        target => hit.distance * (0.9999 - 0.001 / (1.0 + scene.bounds_of(target).size().length())),
    };
    hits.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    hits
}

fn is_hole(scene: &Scene, quad: &Quad, uv: Vec2, time: u32) -> bool {
    let texture = &scene[quad.texture];
    texture.is_cutout
        && scene[texture.frames[texture.frame_at(time)]].nearest_texel(uv, texture.clamp)[3] < CUTOUT_BELOW
}

/// From inside a marker, such as a trigger volume, a click goes through it.
fn marker_distance(shape: &Shape, ray: &Ray) -> Option<f32> {
    let Shape::Marker { world_from_cube, .. } = shape else { return None };
    let corners = Aabb::UNIT.transformed_corners(*world_from_cube);
    let hits =
        BOX_FACES.iter().filter_map(|face| Quad::plain(&face.map(|corner| corners[corner]), [0; 3]).intersect(ray));
    hits.filter(|hit| hit.from_front).map(|hit| hit.distance).reduce(f32::min)
}
