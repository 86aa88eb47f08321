//! What lies under a pixel. Only what the picture shows can be hit.

use glam::{Vec2, Vec3};

use super::{Frame, FrameInput};
use crate::scene::geometry::{Approach, BOX_FACES, approach_segment};
use crate::scene::texture::CUTOUT_BELOW;
use crate::scene::{Aabb, Item, Projection, Quad, QuadId, QuadSet, Ray, Shape, ThingId, World};
use crate::view::Show;
use crate::visibility::VisibleSet;
use crate::visibility::posed::PosedPart;

/// A route is hit within this many pixels.
const LINE_REACH: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub item: Item,
    pub distance: f32,
    pub point: Vec3,
}

/// The parts of the overlays that stand for things, and so can be clicked.
#[derive(Default)]
pub struct PickShapes {
    /// The box of each marker, as its corners.
    markers: Vec<(ThingId, [Vec3; 8])>,
    /// The legs of all routes. Those of one route are next to each other.
    route_legs: Vec<(ThingId, [Vec3; 2])>,
}

impl PickShapes {
    pub(super) fn collect(&mut self, input: FrameInput, visible: &VisibleSet) {
        self.markers.clear();
        self.route_legs.clear();
        let show = input.view.display.show;
        if !show.intersects(Show::OBJECTS | Show::ROUTES) {
            return;
        }
        for (id, _) in input.world.things().filter(|&(id, _)| visible.posed.includes(id)) {
            if show.contains(Show::OBJECTS)
                && let Some(corners) = marker_corners(input, id)
            {
                self.markers.push((id, corners));
            }
            if let Some(course) = input.simulation.course_of(input.world, id) {
                self.route_legs.extend(course.legs().map(|leg| (id, leg)));
            }
        }
    }
}

/// Everything that a frame shows at a point of the picture, nearest first.
pub fn hits(world: &World, frame: &Frame, fraction: Vec2) -> Vec<Hit> {
    let VisibleSet { projection, quads: list, posed, .. } = &frame.visible;
    let ray = projection.ray(fraction);
    let solid: QuadSet = list.solid.iter().map(|id| id.index()).collect();
    let alpha: QuadSet = list.alpha.iter().map(|id| id.index()).collect();
    let either_side: QuadSet = list.jello.iter().chain(&list.helpers).map(|id| id.index()).collect();
    let mut ranked: Vec<(f32, Hit)> = Vec::new();
    // Overlays and glass are drawn over a solid in the same plane, so they rank as slightly nearer. Of two such in one
    // plane, the smaller wins.
    let mut add = |item, distance: f32, is_solid: bool| {
        let lift = if is_solid { 1.0 } else { 0.9999 - 0.001 / (1.0 + world.bounds_of(item).size().length()) };
        ranked.push((distance * lift, Hit { item, distance, point: ray.at(distance) }));
    };
    world.derived.index.along(&ray, |index, _| {
        let id = QuadId(index);
        let index = id.index();
        let hit = world[id].intersect(&ray)?;
        let is_drawn = alpha.contains(index) || (solid.contains(index) && !is_hole(world, frame, id, hit.uv));
        if either_side.contains(index) || (is_drawn && (hit.from_front || world[id].is_two_sided())) {
            add(Item::Quad(id), hit.distance, solid.contains(index));
        }
        None
    });
    for part in posed.parts() {
        if let Some(distance) = part_distance(world, part, &ray) {
            add(Item::Thing(part.thing), distance, true);
        }
    }
    for &(id, corners) in &frame.pick_shapes.markers {
        if let Some(distance) = marker_distance(corners, &ray) {
            add(Item::Thing(id), distance, false);
        }
    }
    for legs in frame.pick_shapes.route_legs.chunk_by(|a, b| a.0 == b.0) {
        if let Some(distance) = legs.iter().filter_map(|&(_, leg)| leg_distance(projection, leg, &ray)).reduce(f32::min)
        {
            add(Item::Thing(legs[0].0), distance, false);
        }
    }
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut hits: Vec<Hit> = ranked.into_iter().map(|(_, hit)| hit).collect();
    if let Some(tile) = tile_hit(world, frame, &ray) {
        // Blended quads are drawn over a painting that is in place, however deep they are.
        let is_over = |hit: &Hit| matches!(hit.item, Item::Quad(id) if alpha.contains(id.index()));
        let (before, behind): (Vec<Hit>, Vec<Hit>) =
            hits.iter().partition(|hit| hit.distance < tile.distance || (frame.is_painting_in_place && is_over(hit)));
        hits = [before, vec![tile], behind].concat();
    }
    hits
}

/// Finds the last tile that is drawn where the ray meets the painting.
fn tile_hit(world: &World, frame: &Frame, ray: &Ray) -> Option<Hit> {
    let painting = world.backdrop.painting.as_ref()?;
    let pixel_from_offset = painting.offset_from_pixel.inverse();
    let [origin, direction] = [ray.origin - painting.eye, ray.direction].map(|offset| pixel_from_offset * offset);
    let distance_to = |depth: f32| (depth - origin.z) / direction.z;
    let to_pane = Some(distance_to(painting.pane_depth)).filter(|&distance| distance > 0.0)?;
    let pixel = (origin + direction * to_pane).truncate() / painting.pane_depth;
    let &id = frame.tiles.iter().rfind(|id| painting.tiles[id.index()].covers(pixel))?;
    let tile = &painting.tiles[id.index()];
    let distance =
        if frame.is_painting_in_place { distance_to(tile.depth.min(painting.pane_depth)).max(0.0) } else { to_pane };
    Some(Hit { item: Item::Tile(id), distance, point: ray.at(distance) })
}

fn is_hole(world: &World, frame: &Frame, quad: QuadId, uv: Vec2) -> bool {
    let texture = &world[frame.repaints.texture_of(world, quad)];
    texture.is_cutout
        && world[texture.frames[texture.frame_at(frame.tick)]].nearest_texel(uv, texture.clamp)[3] < CUTOUT_BELOW
}

fn part_distance(world: &World, part: &PosedPart, ray: &Ray) -> Option<f32> {
    let mesh = &world[part.mesh];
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

fn marker_corners(input: FrameInput, id: ThingId) -> Option<[Vec3; 8]> {
    let thing = &input.world[id];
    match thing.shape {
        Shape::Marker { world_from_cube, .. } => {
            let moved = input.state().displacement(input.world, id, input.tick());
            Some(Aabb::UNIT.transformed_corners(moved * world_from_cube))
        }
        Shape::Flag { .. } => Some(thing.bounds.corners()),
        Shape::Spheres { inner, .. } => Some(Aabb::at(thing.position).grown((inner * 0.6).max(2.0)).corners()),
        Shape::Quads | Shape::Label => None,
    }
}

/// The distance to a marker's outside. From inside a marker, such as a trigger volume, a click goes through it.
fn marker_distance(corners: [Vec3; 8], ray: &Ray) -> Option<f32> {
    let hits =
        BOX_FACES.iter().filter_map(|face| Quad::plain(&face.map(|corner| corners[corner]), [0; 3]).intersect(ray));
    hits.filter(|hit| hit.from_front).map(|hit| hit.distance).reduce(f32::min)
}

fn leg_distance(projection: &Projection, leg: [Vec3; 2], ray: &Ray) -> Option<f32> {
    let Approach { point, distance: gap } = approach_segment([ray.origin, ray.at(ray.length)], leg);
    let is_near = gap < LINE_REACH * projection.units_per_pixel_at(point);
    is_near.then(|| (point - ray.origin).dot(ray.direction) / ray.direction.length_squared())
}
