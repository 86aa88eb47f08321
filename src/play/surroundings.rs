//! The solid quads around a moving body, and the questions that walking asks of them.

use glam::{Vec3, vec3};

use super::collision::LEAST_FLOOR;
use super::walker::Terrain;
use crate::scene::geometry::{approach_triangle, may_reach_triangle};
use crate::scene::{Aabb, Plane, QuadId, Ray, Surface};

pub const RADIUS: f32 = 4.0;
pub const HEIGHT: f32 = 18.0;
/// The height of a crouched body. No pose in the game makes the body lower.
pub const CROUCHED: f32 = 16.0;
/// The highest step that feet find.
pub const STEP: f32 = 6.0;
const SPHERES: u8 = 4;
/// The distance at which a quad touches the body. With the whole radius, the top of a wall that is flush with the floor
/// would stop the body.
const TOUCH_DISTANCE: f32 = RADIUS - 0.01;
/// The feet find a floor within this distance on each side.
const FOOT_REACH: f32 = 1.5;
/// Quads are fetched for this many ticks of motion ahead.
const LOOK_AHEAD: f32 = 10.0;

#[derive(Clone, Copy)]
struct Solid {
    id: QuadId,
    bounds: Aabb,
    plane: Plane,
    surface: Surface,
}

/// A quad that the body would run into.
#[derive(Clone, Copy)]
pub struct Contact {
    pub quad: QuadId,
    /// The quad's normal. For a two-sided quad, it is turned towards the body.
    pub normal: Vec3,
    pub point: Vec3,
    from_feet: f32,
}

/// One tick's move of a body.
#[derive(Clone, Copy)]
pub struct BodyMove {
    pub feet: Vec3,
    pub motion: Vec3,
    pub height: f32,
    pub breaks_glass: bool,
}

/// A cache of the solid quads near a body. No answer depends on what was fetched when.
#[derive(Clone, Default)]
pub struct Surroundings {
    region: Aabb,
    solids: Vec<Solid>,
    touches: Vec<Contact>,
}

fn body_at(feet: Vec3) -> Aabb {
    Aabb { min: feet - vec3(RADIUS, 0.0, RADIUS), max: feet + vec3(RADIUS, HEIGHT, RADIUS) }
}

fn spheres(feet: Vec3, height: f32) -> impl Iterator<Item = Vec3> {
    let spacing = (height - 2.0 * RADIUS) / f32::from(SPHERES - 1);
    (0..SPHERES).map(move |sphere| feet + Vec3::Y * (RADIUS + spacing * f32::from(sphere)))
}

impl Solid {
    /// Finds where one sphere of the body touches this quad while moving against it. `matters` can rule the quad out by
    /// its normal, which saves the exact test.
    fn touch(&self, terrain: Terrain, step: BodyMove, centre: Vec3, matters: impl Fn(Vec3) -> bool) -> Option<Contact> {
        let way = [centre, centre + step.motion];
        // A one-sided quad opposes a move against its normal, from whichever side of its plane it is touched.
        let is_turned = self.surface.contains(Surface::TWO_SIDED) && self.plane.distance(centre) < 0.0;
        let plane = if is_turned { self.plane.flipped() } else { self.plane };
        let may_block = plane.normal.dot(step.motion) < 0.0
            && plane.distance(way[1]) <= RADIUS
            && plane.distance(centre) >= -RADIUS
            && self.bounds.gap(Aabb::around(way)).length_squared() <= RADIUS * RADIUS
            && matters(plane.normal);
        let triangles = may_block.then(|| terrain.quad(self.id).triangles())?;
        let in_reach = triangles.filter(|&triangle| may_reach_triangle(way, triangle, RADIUS));
        let approaches = in_reach.map(|triangle| approach_triangle(way, triangle));
        let nearest = approaches.min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        let touch = Contact {
            quad: self.id,
            normal: plane.normal,
            point: nearest.point,
            from_feet: nearest.point.distance(step.feet),
        };
        (nearest.distance <= TOUCH_DISTANCE).then_some(touch)
    }
}

impl BodyMove {
    fn touches(
        self,
        terrain: Terrain,
        solids: &[Solid],
        matters: impl Fn(Vec3) -> bool + Copy,
    ) -> impl Iterator<Item = Contact> {
        let swept = body_at(self.feet).union(body_at(self.feet + self.motion));
        let gives_way = move |solid: &Solid| self.breaks_glass && solid.surface.contains(Surface::BREAKABLE);
        let near = solids.iter().filter(move |solid| solid.bounds.overlaps(swept) && !gives_way(solid));
        near.flat_map(move |solid| {
            spheres(self.feet, self.height).filter_map(move |centre| solid.touch(terrain, self, centre, matters))
        })
    }
}

impl Surroundings {
    /// Caches every quad that a body can meet in one tick of about this motion.
    pub fn fetch(&mut self, terrain: Terrain, feet: Vec3, motion: Vec3) {
        // A slide turns the motion, and the floor is sought up to 4 below.
        let mut needed = body_at(feet).grown(motion.length());
        needed.min.y -= 4.0;
        if self.region.union(needed) == self.region {
            return;
        }
        let ahead = motion * LOOK_AHEAD;
        self.region = needed.union(Aabb { min: needed.min + ahead, max: needed.max + ahead }).grown(1.0);
        self.solids.clear();
        let Terrain { world, solids } = terrain;
        let mut add = |id: QuadId| {
            let quad = terrain.quad(id);
            let bounds = quad.bounds();
            if bounds.overlaps(self.region) && solids.block(id, quad) {
                let mut normal = quad.plane.normal.normalize_or_zero();
                let mut surface = quad.surface;
                if let Some(side) = solids.only_side_of(id) {
                    normal *= normal.dot(side).signum();
                    surface -= Surface::TWO_SIDED;
                }
                self.solids.push(Solid { id, bounds, plane: Plane::through(quad.corners[0], normal), surface });
            }
        };
        world.derived.index.near(self.region, |item| add(QuadId(item)));
        for side in solids.box_sides(world) {
            add(side);
        }
    }

    /// The quads that the body touches and moves against, nearest to its feet first.
    pub fn sweep(&mut self, terrain: Terrain, step: BodyMove) -> &[Contact] {
        self.touches.clear();
        self.touches.extend(step.touches(terrain, &self.solids, |_| true));
        self.touches.sort_by(|a, b| a.from_feet.total_cmp(&b.from_feet).then(a.quad.cmp(&b.quad)));
        &self.touches
    }

    /// Whether a sweep would give a quad with a normal that `matters`.
    pub fn meets(&self, terrain: Terrain, step: BodyMove, matters: impl Fn(Vec3) -> bool + Copy) -> bool {
        step.touches(terrain, &self.solids, matters).next().is_some()
    }

    /// One of the world's quads that the body is already well into.
    pub fn pierced(&self, Terrain { world, .. }: Terrain, feet: Vec3, height: f32) -> Option<QuadId> {
        let is_pierced = |id: &QuadId| {
            let is_near = |centre, triangle| approach_triangle([centre; 2], triangle).distance < RADIUS / 2.0;
            let triangles = || world.quads.get(id.index()).into_iter().flat_map(|quad| quad.triangles());
            spheres(feet, height).any(|centre| triangles().any(|triangle| is_near(centre, triangle)))
        };
        self.solids.iter().map(|solid| solid.id).filter(is_pierced).min()
    }

    fn solids_in(&self, region: Aabb) -> impl Iterator<Item = &Solid> {
        self.solids.iter().filter(move |solid| solid.bounds.overlaps(region))
    }

    /// The distance to the first quad straight below the feet, if that is within `most`.
    pub fn gap_below(&self, Terrain { world, .. }: Terrain, feet: Vec3, most: f32) -> Option<f32> {
        let ray = Ray::new(feet, Vec3::NEG_Y, most);
        let hits = self.solids_in(Aabb::around([feet, ray.at(most)])).filter_map(|solid| {
            let hit = world.quads.get(solid.id.index())?.intersect(&ray);
            hit.filter(|hit| hit.from_front || solid.surface.contains(Surface::TWO_SIDED))
        });
        hits.map(|hit| hit.distance).reduce(f32::min)
    }

    /// The height of the best floor around the feet, from a step above them to `drop` below.
    pub fn floor(&self, Terrain { world, .. }: Terrain, feet: Vec3, drop: f32) -> Option<f32> {
        let patch =
            Aabb { min: feet - vec3(FOOT_REACH, drop, FOOT_REACH), max: feet + vec3(FOOT_REACH, STEP, FOOT_REACH) };
        let offer = |solid: &Solid| {
            let rise = solid.plane.normal.y;
            if (if solid.surface.contains(Surface::TWO_SIDED) { rise.abs() } else { rise }) <= LEAST_FLOOR {
                return None;
            }
            let heights = heights_within(world[solid.id].outline(), patch)?;
            (heights.start < patch.max.y).then(|| heights.end.min(patch.max.y))
        };
        let floors = self.solids_in(patch).filter(|solid| solid.surface.contains(Surface::BEARS_FEET));
        floors.filter_map(offer).reduce(f32::max).filter(|&best| best >= patch.min.y)
    }
}

/// The lowest and highest point of the part of a polygon that is over or under a box.
fn heights_within(polygon: &[Vec3], patch: Aabb) -> Option<std::ops::Range<f32>> {
    /// Each cut can double the corners of a polygon that is not convex.
    const MOST_CORNERS: usize = 16;
    let mut corners = [Vec3::ZERO; MOST_CORNERS];
    let mut count = polygon.len();
    corners[..count].copy_from_slice(polygon);
    for side in [Vec3::X, Vec3::Z].into_iter().flat_map(|axis| [(patch.max, axis), (patch.min, -axis)]) {
        let plane = Plane::through(side.0, side.1);
        let before = corners;
        let kept = plane.clipped(&before[..count]).zip(&mut corners);
        count = kept.map(|(corner, slot)| *slot = corner).count();
    }
    let bounds = corners[..count].iter().copied().map(Aabb::at).reduce(Aabb::union)?;
    Some(bounds.min.y..bounds.max.y)
}
