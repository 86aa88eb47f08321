//! Where a player can stand. `check`, `budget`, `reach` and the cameras that the program chooses all ask here.
//!
//! A place needs a floor, room for a crouched body, air rather than rock around it, and a position for the eye that
//! keeps the near plane out of the walls. A level's own BNVs and grids say none of this reliably.

use glam::{Vec2, Vec3, vec3};

use super::collision::LEAST_FLOOR;
use super::surroundings::{CROUCHED, STEP, pierced};
use super::walker::Terrain;
use crate::scene::approach::distance_to_triangle;
use crate::scene::{Aabb, Quad, QuadId, Ray, Surface};
use crate::support::order::Order;

/// The distance from the eye to the near plane's corners in a wide picture, as a multiple of the near plane's distance.
const EYE_CLEARANCE: f32 = 1.35;
/// A hit on a back counts as this much further away, since the two sides of a wall without thickness coincide.
const SAME_WALL: f32 = 0.05;
const COMPASS_POINTS: u8 = 8;
const SPHERE_POINTS: u8 = 48;
/// A point that sees the backs of this many walls is outside the level. A crate or a shed that is open behind shows
/// three.
const BACKS_OF_A_SHELL: usize = 4;

/// Which quads count as walls: the solid ones for a body, or the visible ones for an eye.
#[derive(Clone, Copy)]
enum WallSet {
    Solid,
    Seen,
}

/// Which side of the first wall a ray meets, if it meets one.
#[derive(Clone, Copy)]
enum WallHit {
    Nothing,
    Front,
    Back(QuadId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StandingPlace {
    pub feet: Vec3,
    pub eye: Vec3,
}

/// Horizontal directions all round. None lies on an axis, where rays would run along the edges of walls.
pub fn compass(points: u8) -> impl Iterator<Item = Vec3> + Clone {
    (0..points).map(move |point| {
        let flat = Vec2::from_angle((f32::from(point) + 0.1) * std::f32::consts::TAU / f32::from(points));
        vec3(flat.x, 0.0, flat.y)
    })
}

/// Directions that are spread evenly, along a spiral from pole to pole.
fn sphere(points: u8) -> impl Iterator<Item = Vec3> {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    (0..points).map(|point| f32::from(point) + 0.5).map(move |step| {
        let y = 1.0 - 2.0 * step / f32::from(points);
        let flat = Vec2::from_angle(step * GOLDEN_ANGLE) * (1.0 - y * y).sqrt();
        vec3(flat.x, y, flat.y)
    })
}

impl Terrain<'_> {
    /// How far along a ray the first quad is that stops a body.
    pub fn first_solid(self, ray: &Ray) -> Option<f32> {
        self.world.first_hit(ray, |id, quad| self.solids.block(id, quad))
    }

    /// The first quad along a ray that stops the eye, and how far it is.
    pub fn first_seen(self, ray: &Ray) -> Option<(QuadId, f32)> {
        self.world.first_quad(ray, |id, quad| self.solids.block_sight(id, quad))
    }

    /// The first floor within `depth` straight below a point.
    pub fn floor_below(self, point: Vec3, depth: f32) -> Option<Vec3> {
        let bears = |id, quad: &Quad| {
            let rise = if quad.is_two_sided() { quad.plane.normal.y.abs() } else { quad.plane.normal.y };
            self.solids.block(id, quad) && quad.is(Surface::BEARS_FEET) && rise > LEAST_FLOOR
        };
        let down = Ray::new(point, Vec3::NEG_Y, depth);
        self.world.first_hit(&down, bears).map(|distance| down.at(distance))
    }

    /// The standing place on the first floor within `depth` below a point.
    pub fn stance_below(self, point: Vec3, depth: f32) -> Option<StandingPlace> {
        self.stance_on(self.floor_below(point, depth)?)
    }

    /// The standing place on the floor that is within a step of a point.
    pub fn stance_at(self, point: Vec3) -> Option<StandingPlace> {
        self.stance_below(point + Vec3::Y * STEP, 2.0 * STEP)
    }

    /// The standing place at feet that are known to have a floor, if the body and the eye have room there.
    pub fn stance_on(self, feet: Vec3) -> Option<StandingPlace> {
        let has_headroom = self.first_solid(&Ray::new(feet + Vec3::Y, Vec3::Y, CROUCHED - 1.1)).is_none();
        if !has_headroom || pierced(self, feet, CROUCHED).is_some() {
            return None;
        }
        let eyes = [0.0, 2.0, 4.0, 6.0].map(|stoop| feet + Vec3::Y * (self.world.scale.eye_height - stoop));
        let is_usable =
            |&eye: &Vec3| self.is_clear(eye) && self.first_solid(&Ray::between(feet + Vec3::Y, eye)).is_none();
        let eye = eyes.into_iter().find(is_usable)?;
        let is_inside = self.is_behind_walls(feet + Vec3::Y * CROUCHED / 2.0) || self.is_behind(eye, WallSet::Seen);
        (!is_inside).then_some(StandingPlace { feet, eye })
    }

    /// A standing place within `radius` of a point, and roughly the nearest one.
    pub fn stance_near(self, point: Vec3, radius: f32) -> Option<StandingPlace> {
        let rings =
            [0.125, 0.25, 0.5, 1.0].into_iter().flat_map(|share| compass(COMPASS_POINTS).map(move |way| way * share));
        let columns = [Vec3::ZERO].into_iter().chain(rings).map(|offset| point + offset * radius);
        let tops = columns.flat_map(|column| [STEP, 3.0 * STEP].map(|rise| column + Vec3::Y * rise));
        let mut floors: Vec<Vec3> = tops.filter_map(|top| self.floor_below(top, radius + 3.0 * STEP)).collect();
        floors.order_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
        floors.into_iter().find_map(|feet| self.stance_on(feet))
    }

    /// Whether a camera that flies can be here.
    pub fn is_open_air(self, eye: Vec3) -> bool {
        self.is_clear(eye) && !self.is_behind(eye, WallSet::Seen)
    }

    /// Whether a point is inside rock, under a floor or outside the level's shell.
    pub fn is_behind_walls(self, point: Vec3) -> bool {
        self.is_behind(point, WallSet::Solid)
    }

    /// Whether the near plane of a camera here stays out of every wall, whichever way it looks.
    fn is_clear(self, eye: Vec3) -> bool {
        let clearance = self.world.scale.near * EYE_CLEARANCE;
        let mut is_clear = true;
        self.world.derived.index.near(Aabb::at(eye).grown(clearance), |item| {
            let is_near = |triangle| distance_to_triangle([eye; 2], triangle) < clearance;
            is_clear = is_clear
                && !(self.is_wall(QuadId(item), WallSet::Seen)
                    && self.world.quads[item as usize].triangles().any(is_near));
        });
        is_clear
    }

    fn is_wall(self, id: QuadId, walls: WallSet) -> bool {
        let quad = &self.world[id];
        match walls {
            WallSet::Solid => quad.is_scenery() && self.solids.block(id, quad),
            WallSet::Seen => self.solids.block_sight(id, quad),
        }
    }

    /// Whether a point is behind the level's walls, judged by how many backs of walls it sees. A point in a room sees
    /// few or none: those of a fence, say, or of a prop that is open behind.
    fn is_behind(self, point: Vec3, walls: WallSet) -> bool {
        const RAYS: u8 = COMPASS_POINTS + COMPASS_POINTS / 2 + 1;
        let upward = compass(COMPASS_POINTS / 2).map(|way| way + Vec3::Y).chain([vec3(0.01, 1.0, 0.02)]);
        let mut fronts = 0;
        let mut backs = 0;
        let mut sees_out = false;
        // The upward rays come first, since they are short.
        for way in upward.chain(compass(COMPASS_POINTS)) {
            // Once most rays have met fronts, it only matters whether the others meet anything.
            if fronts > RAYS / 2 {
                sees_out = sees_out || !self.has_wall_along(point, way, walls);
                continue;
            }
            match self.look(point, way, walls) {
                WallHit::Front => fronts += 1,
                WallHit::Back(_) => backs += 1,
                WallHit::Nothing => sees_out = true,
            }
        }
        // From above a ceiling, there may be nothing else to see.
        let is_over_ceiling = || matches!(self.look(point, vec3(0.01, -1.0, 0.02), walls), WallHit::Back(_));
        backs >= fronts.max(2) || is_over_ceiling() || sees_out && self.is_outside_shell(point, walls)
    }

    /// Whether a point under the open sky is outside the level's shell. A rock that sticks out of the shell looks like
    /// any yard, but from there one sees the backs of many walls, whereas a fence is only one.
    fn is_outside_shell(self, point: Vec3, walls: WallSet) -> bool {
        let mut backs: Vec<&Quad> = Vec::new();
        for way in sphere(SPHERE_POINTS) {
            let WallHit::Back(id) = self.look(point, way, walls) else { continue };
            let quad = &self.world[id];
            let is_same_wall = |other: &&Quad| {
                other.plane.normal.dot(quad.plane.normal) > 0.99
                    && other.plane.normal.dot(quad.centre() - other.centre()).abs() < 1.0
            };
            if !backs.iter().any(is_same_wall) {
                backs.push(quad);
            }
        }
        backs.len() >= BACKS_OF_A_SHELL
    }

    fn has_wall_along(self, point: Vec3, way: Vec3, walls: WallSet) -> bool {
        let ray = Ray::new(point, way, f32::MAX);
        let is_hit =
            |item: u32| self.is_wall(QuadId(item), walls) && self.world[QuadId(item)].intersect(&ray).is_some();
        self.world.derived.index.any_along(&ray, is_hit)
    }

    fn look(self, point: Vec3, way: Vec3, walls: WallSet) -> WallHit {
        let ray = Ray::new(point, way, f32::MAX);
        let mut nearest = f32::INFINITY;
        let mut sight = WallHit::Nothing;
        self.world.derived.index.along(&ray, |item, _| {
            let id = QuadId(item);
            let quad = &self.world.quads[item as usize];
            let hit = self.is_wall(id, walls).then(|| quad.intersect(&ray))??;
            let is_front = hit.from_front || quad.is_two_sided();
            let distance = if is_front { hit.distance } else { hit.distance + SAME_WALL };
            if distance < nearest {
                nearest = distance;
                sight = if is_front { WallHit::Front } else { WallHit::Back(id) };
            }
            Some(nearest)
        });
        sight
    }
}
