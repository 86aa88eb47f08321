//! Finds the floor that a point of the picture shows.

use glam::{Vec2, Vec3, vec3};

use super::Snapping;
use crate::frame::Frame;
use crate::frame::pick::{self, Hit};
use crate::play::collision::{LEAST_FLOOR, Solids};
use crate::play::walker::Terrain;
use crate::scene::{Item, Plane, QuadId, Ray, State, Surface, ThingKind, World};
use crate::support::order::Order;

/// The floor that bears feet may be this far over or under what is drawn, as the ramp of a flight of steps is.
const STEP_HEIGHT: f32 = 4.5;
/// A search for the floor starts this far over where it is expected.
const CLEARANCE: f32 = 0.5;
/// Without snapping, a new thing's turn is a multiple of this.
const ROUND_DEGREES: f32 = 15.0;

/// The level as the picture shows it.
#[derive(Clone, Copy)]
pub struct FloorFinder<'a> {
    pub world: &'a World,
    pub state: &'a State,
    pub frame: &'a Frame,
    pub snapping: Snapping,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FloorSpot {
    pub point: Vec3,
    /// The floor's normal.
    pub up: Vec3,
    /// The quad that is seen there.
    pub quad: QuadId,
    /// The turn about y with which a thing there faces the user, in degrees.
    pub facing: f32,
}

impl FloorFinder<'_> {
    /// `at` is in fractions of the picture's size.
    pub fn spot(self, at: Vec2) -> Option<FloorSpot> {
        let Self { world, state, frame, .. } = self;
        let hit = pick::hits(world, frame, at).into_iter().find(|hit| !self.is_looked_past(hit))?;
        let Item::Quad(quad) = hit.item else { return None };
        let normal = world[quad].plane.normal;
        let normal = normal * -normal.dot(frame.visible.projection.sight_line(hit.point)).signum();
        let terrain = Terrain { world, solids: &Solids::new(world, state) };
        let (point, up) = if normal.y > LEAST_FLOOR && world[quad].is(Surface::BEARS_FEET) {
            (hit.point, normal)
        } else if normal.y > -LEAST_FLOOR && !world[quad].is(Surface::BLOCKS_BODIES) {
            (floor_near(terrain, hit.point + normal * 0.1)?, Vec3::Y)
        } else {
            return None;
        };
        let point = tidy(self.snapped(terrain, point, up).unwrap_or(point));
        Some(FloorSpot { point, up, quad, facing: self.facing(point) })
    }

    /// Whether the user means the floor behind this: a decal, a shaft of light, or a thing that stands on the floor.
    fn is_looked_past(self, hit: &Hit) -> bool {
        use ThingKind::{Character, Corpse, PowerUp, Weapon};
        match hit.item {
            Item::Quad(id) => self.world[id].is_blended() && !self.world[id].is(Surface::BLOCKS_BODIES),
            Item::Thing(id) => matches!(self.world[id].kind, Character | Corpse | Weapon | PowerUp),
            Item::Volume(_) | Item::Tile(_) => true,
        }
    }

    /// The nearest of the grid's points around `point` that has a floor, and is neither in a wall nor behind one.
    fn snapped(self, terrain: Terrain, point: Vec3, up: Vec3) -> Option<Vec3> {
        let half = Some(self.snapping.distance / 2.0).filter(|_| self.snapping.is_on)?;
        let offsets = [[-half, -half], [-half, half], [half, -half], [half, half]];
        let mut corners = offsets.map(|[x, z]| self.snapping.on_floor(point + vec3(x, 0.0, z)));
        corners.order_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
        let is_in_reach = |corner: &Vec3| {
            let [from, to] = [point, *corner].map(|end| end + Vec3::Y * STEP_HEIGHT);
            let way = Ray::new(from, (to - from).normalize_or(Vec3::Y), from.distance(to) + CLEARANCE);
            terrain.world.first_hit(&way, |id, quad| terrain.solids.block(id, quad)).is_none()
        };
        let slope = Plane::through(point, up);
        corners.into_iter().filter_map(|corner| floor_near(terrain, onto(slope, corner))).find(is_in_reach)
    }

    /// In a plan, the user is at the bottom of the picture.
    fn facing(self, point: Vec3) -> f32 {
        let projection = &self.frame.visible.projection;
        let towards = if projection.is_orthographic { -projection.up() } else { projection.eye - point };
        let step = if self.snapping.is_on { self.snapping.degrees.max(1.0) } else { ROUND_DEGREES };
        ((towards.x.atan2(towards.z).to_degrees() / step).round() * step + 360.0) % 360.0
    }
}

fn floor_near(terrain: Terrain, point: Vec3) -> Option<Vec3> {
    let from = |height: f32| terrain.floor_below(point + Vec3::Y * height, height + STEP_HEIGHT);
    from(CLEARANCE).or_else(|| from(STEP_HEIGHT))
}

/// Moves a point straight up or down onto a floor's plane.
pub fn onto(floor: Plane, point: Vec3) -> Vec3 {
    point - Vec3::Y * floor.distance(point) / floor.normal.y
}

/// Rounds to hundredths, since people read these numbers in the inspector and in the edits file.
pub fn tidy(vector: Vec3) -> Vec3 {
    (vector * 100.0).round() / 100.0 + 0.0
}
