//! What lies under a pixel. Only what the picture shows can be hit.

use glam::{Vec2, Vec3};

use super::posed::PosedPart;
use super::visible_set::VisibleSet;
use crate::scene::geometry::{Approach, BOX_FACES, approach_segment};
use crate::scene::texture::CUTOUT_BELOW;
use crate::scene::{Aabb, Item, Quad, QuadId, QuadSet, Ray, Shape, ThingId};
use crate::view::Show;

/// A route is hit within this many pixels.
const LINE_REACH: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub item: Item,
    pub distance: f32,
    pub point: Vec3,
}

/// Everything shown at a point of the picture, nearest first.
pub fn hits(visible: VisibleSet, fraction: Vec2) -> Vec<Hit> {
    let VisibleSet { world, view, .. } = visible;
    let list = visible.quads();
    let ray = visible.projection.ray(fraction);
    let solid: QuadSet = list.solid.iter().map(|id| id.index()).collect();
    let alpha: QuadSet = list.alpha.iter().map(|id| id.index()).collect();
    let either_side: QuadSet = list.jello.iter().chain(&list.helpers).map(|id| id.index()).collect();
    let mut ranked: Vec<(f32, Hit)> = Vec::new();
    // Overlays and glass are drawn over a solid in the same plane. Of two such, the smaller is the one meant.
    let mut add = |item, distance: f32, is_solid: bool| {
        let lift = if is_solid { 1.0 } else { 0.9999 - 0.001 / (1.0 + world.bounds_of(item).size().length()) };
        ranked.push((distance * lift, Hit { item, distance, point: ray.at(distance) }));
    };
    world.derived.index.along(&ray, |index, _| {
        let (id, index) = (QuadId(index), index as usize);
        let hit = world[id].intersect(&ray)?;
        let is_drawn = alpha.contains(index) || (solid.contains(index) && !is_hole(visible, id, hit.uv));
        if either_side.contains(index) || (is_drawn && (hit.from_front || world[id].is_two_sided())) {
            add(Item::Quad(id), hit.distance, solid.contains(index));
        }
        None
    });
    for part in visible.posed.parts() {
        if let Some(distance) = part_distance(visible, part, &ray) {
            add(Item::Thing(part.thing), distance, true);
        }
    }
    if view.display.show.intersects(Show::OBJECTS | Show::ROUTES) {
        for (id, _) in world.things().filter(|&(id, _)| visible.posed.includes(id)) {
            let marker =
                view.display.show.contains(Show::OBJECTS).then(|| marker_distance(visible, id, &ray)).flatten();
            if let Some(distance) = marker.or_else(|| route_distance(visible, id, &ray)) {
                add(Item::Thing(id), distance, false);
            }
        }
    }
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut hits: Vec<Hit> = ranked.into_iter().map(|(_, hit)| hit).collect();
    if let Some(tile) = tile_hit(visible, &ray) {
        // Blended quads are drawn over a painting that is in place, however deep they are.
        let is_over = |hit: &Hit| matches!(hit.item, Item::Quad(id) if alpha.contains(id.index()));
        let is_in_place = view.painting_in_place(world).is_some();
        let (before, behind): (Vec<Hit>, Vec<Hit>) =
            hits.iter().partition(|hit| hit.distance < tile.distance || (is_in_place && is_over(hit)));
        hits = [before, vec![tile], behind].concat();
    }
    hits
}

/// The last tile that is drawn there.
fn tile_hit(VisibleSet { world, view, .. }: VisibleSet, ray: &Ray) -> Option<Hit> {
    let painting = world.backdrop.painting.as_ref()?;
    let is_in_place = view.painting_in_place(world).is_some();
    let pixel_from_offset = painting.offset_from_pixel.inverse();
    let [origin, direction] = [ray.origin - painting.eye, ray.direction].map(|offset| pixel_from_offset * offset);
    let distance_to = |depth: f32| (depth - origin.z) / direction.z;
    let to_pane = Some(distance_to(painting.pane_depth)).filter(|&distance| distance > 0.0)?;
    let pixel = (origin + direction * to_pane).truncate() / painting.pane_depth;
    let (id, tile) = painting.shown(&view.display.switches).rfind(|(_, tile)| tile.covers(pixel))?;
    let distance = if is_in_place { distance_to(tile.depth.min(painting.pane_depth)).max(0.0) } else { to_pane };
    Some(Hit { item: Item::Tile(id), distance, point: ray.at(distance) })
}

fn is_hole(VisibleSet { world, state, view, .. }: VisibleSet, quad: QuadId, uv: Vec2) -> bool {
    let texture = &world[state.repaints.texture_of(world, quad)];
    texture.is_cutout
        && world[texture.frames[texture.frame_at(view.time.tick)]].nearest_texel(uv, texture.clamp)[3] < CUTOUT_BELOW
}

fn part_distance(visible: VisibleSet, part: &PosedPart, ray: &Ray) -> Option<f32> {
    let mesh = &visible.world[part.mesh];
    let mesh_from_world = part.world_from_mesh.inverse();
    let local = Ray::new(
        mesh_from_world.transform_point3(ray.origin),
        mesh_from_world.transform_vector3(ray.direction),
        ray.length,
    );
    mesh.bounds.grown(0.01).clip(&local)?;
    let hits = mesh.corners().filter_map(|corners| local.hit_triangle(corners.map(|vertex| vertex.position)));
    hits.filter(|hit| hit.from_front).map(|hit| hit.distance).reduce(f32::min)
}

/// From inside a marker, such as a trigger volume, a click goes through it.
fn marker_distance(VisibleSet { world, state, view, .. }: VisibleSet, id: ThingId, ray: &Ray) -> Option<f32> {
    let thing = &world[id];
    let corners = match thing.shape {
        Shape::Marker { world_from_cube, .. } => {
            Aabb::UNIT.transformed_corners(state.displacement(world, id, view.time.tick) * world_from_cube)
        }
        Shape::Flag { .. } => thing.bounds.corners(),
        Shape::Spheres { inner, .. } => Aabb::at(thing.position).grown((inner * 0.6).max(2.0)).corners(),
        Shape::Quads | Shape::Label => return None,
    };
    let hits =
        BOX_FACES.iter().filter_map(|face| Quad::plain(&face.map(|corner| corners[corner]), [0; 3]).intersect(ray));
    hits.filter(|hit| hit.from_front).map(|hit| hit.distance).reduce(f32::min)
}

fn route_distance(visible: VisibleSet, id: ThingId, ray: &Ray) -> Option<f32> {
    let distance_to = |leg: [Vec3; 2]| {
        let Approach { point, distance: gap } = approach_segment([ray.origin, ray.at(ray.length)], leg);
        let is_near = gap < LINE_REACH * visible.projection.units_per_pixel_at(point);
        is_near.then(|| (point - ray.origin).dot(ray.direction) / ray.direction.length_squared())
    };
    visible.course_of(id)?.legs().filter_map(distance_to).reduce(f32::min)
}
