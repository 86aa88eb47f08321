//! Keeps things on the floor while they move.

use glam::Vec3;

use crate::edit::place::{Place, centre_of};
use crate::play::collision::{LEAST_FLOOR, LEAST_SLOPE, Solids};
use crate::play::surroundings::{HEIGHT, RADIUS, STEP};
use crate::play::walker::Terrain;
use crate::scene::{Quad, QuadSet, Ray, State, Surface, World};

/// Heights that differ by less than this are the same, since rays far from the origin are no more exact.
const SAME_HEIGHT: f32 = 0.015;
/// A thing that ends up inside stairs or a crate climbs out by at most this.
const HIGHEST_CLIMB: f32 = 3.0 * HEIGHT;

/// A level's floors. Where the game has no collision there are none, and things keep their height.
pub struct Floors<'a> {
    world: &'a World,
    solids: Option<Solids>,
}

/// What a ray from the eye comes to.
pub enum Aim {
    /// A floor, or the floor at the foot of a wall.
    Floor(Vec3),
    /// A ceiling, or a wall that stands on no floor.
    Blocked,
    Nothing,
}

impl<'a> Floors<'a> {
    pub fn new(world: &'a World, state: &State) -> Self {
        Self { world, solids: world.has_collision().then(|| Solids::new(world, state)) }
    }

    pub fn exist(&self) -> bool {
        self.solids.is_some()
    }

    /// The floor that a point belongs to: the one below it, unless it has sunk a little into another.
    pub fn under(&self, point: Vec3) -> Option<Vec3> {
        let terrain = self.terrain()?;
        let below = terrain.floor_below(point + Vec3::Y * 0.5, self.world.scale.far);
        let above = terrain.floor_below(point + Vec3::Y * STEP, STEP);
        below.into_iter().chain(above).min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
    }

    /// Follows a ray past all that is `unseen`. Floors count even if they are invisible, as the ramps over stairs are.
    pub fn aim(&self, ray: &Ray, unseen: &QuadSet) -> Aim {
        let Some(terrain) = self.terrain() else { return Aim::Nothing };
        let first = self.world.first_quad(ray, |id, quad| {
            let is_in_the_way = |side: Vec3| quad.is_drawn() || is_floor(quad, side);
            terrain.solids.block(id, quad)
                && !unseen.contains(id.index())
                && side_met(quad, ray).is_some_and(is_in_the_way)
        });
        let Some((id, distance)) = first else { return Aim::Nothing };
        let point = ray.at(distance);
        match side_met(&self.world[id], ray) {
            Some(side) if is_floor(&self.world[id], side) => Aim::Floor(point),
            Some(side) if side.y > -LEAST_FLOOR => {
                let clear = point + side.with_y(0.0).normalize_or_zero() * RADIUS / 2.0;
                terrain.floor_below(clear + Vec3::Y * 0.5, self.world.scale.far).map_or(Aim::Blocked, Aim::Floor)
            }
            _ => Aim::Blocked,
        }
    }

    /// Whether one could walk straight from a point to the floor under or over another.
    pub fn lead_to(&self, from: Vec3, to: Vec3) -> bool {
        const MOST_STRIDES: f32 = 64.0;
        let Some((terrain, start)) = self.terrain().zip(self.under(from)) else { return true };
        let stride = |floor: Vec3, goal: Vec3| {
            let end = terrain.floor_below(goal.with_y(floor.y + STEP), 2.0 * STEP)?;
            let is_clear = |height: f32| {
                let way = Ray::between(floor + Vec3::Y * height, end + Vec3::Y * height);
                terrain.first_solid(&Ray { length: 1.0 + RADIUS / 2.0 / way.direction.length(), ..way }).is_none()
            };
            (is_clear(STEP / 2.0) && is_clear(STEP * 2.0)).then_some(end)
        };
        // Short strides follow a slope.
        let count = (from.distance(to) / STEP).ceil().clamp(1.0, MOST_STRIDES);
        (1..=count as u8).map(|index| from.lerp(to, f32::from(index) / count)).try_fold(start, stride).is_some()
    }

    /// Gives a thing that has moved sideways the height above its floor that it had. Its new floor is sought `rise`
    /// above the old one. With `climbs`, it gets out on top of stairs or a crate that it would be inside.
    pub fn land(&self, old: &Place, new: Place, rise: f32, climbs: bool) -> Place {
        let Some(from) = self.under(old.foot()) else { return new.moved(Vec3::Y * in_hundredths(rise)) };
        let expected = new.foot().with_y(from.y + rise);
        let climbs = climbs && self.top_of_solid_around(from).is_none();
        let higher = || self.terrain()?.floor_below(expected + Vec3::Y * HIGHEST_CLIMB, HIGHEST_CLIMB);
        let floor = self.under(expected).or_else(higher).unwrap_or(expected);
        let floor = self.top_of_solid_around(floor).filter(|_| climbs).unwrap_or(floor);
        if (floor.y - from.y).abs() < SAME_HEIGHT {
            return new;
        }
        let height = Some(old.foot().y - from.y).filter(|height| height.abs() > SAME_HEIGHT).unwrap_or(0.0);
        with_foot_at(&new, floor.y + height)
    }

    /// Turns things about their common centre. Those that a turn about y carries sideways land on their floors.
    pub fn turn(&self, places: &[Place], axis: usize, degrees: f32) -> Vec<Place> {
        let pivot = centre_of(places);
        let turn = |old: &Place| {
            let new = old.turned(pivot, axis, degrees);
            if axis == 1 && places.len() > 1 { self.land(old, new, 0.0, old.extent.is_none()) } else { new }
        };
        places.iter().map(turn).collect()
    }

    /// `None` if there is no floor under it.
    pub fn dropped(&self, place: &Place) -> Option<Place> {
        let floor = self.under(place.foot())?;
        Some(if (floor.y - place.foot().y).abs() < SAME_HEIGHT { place.clone() } else { with_foot_at(place, floor.y) })
    }

    fn terrain(&self) -> Option<Terrain<'_>> {
        Some(Terrain { world: self.world, solids: self.solids.as_ref()? })
    }

    /// The floor over a point, if no ceiling comes first. The point is then inside something, and not in a room.
    fn top_of_solid_around(&self, point: Vec3) -> Option<Vec3> {
        let solids = self.solids.as_ref()?;
        let up = Ray::new(point + Vec3::Y * 0.5, Vec3::Y, HIGHEST_CLIMB);
        let top = self.world.first_hit(&up, |id, quad| solids.block(id, quad) && is_floor(quad, quad.plane.normal))?;
        let is_ceiling = |quad: &Quad| quad.is_drawn() && side_met(quad, &up).is_some_and(|side| side.y < -LEAST_SLOPE);
        self.world.first_hit(&Ray { length: top + 0.1, ..up }, |_, quad| is_ceiling(quad)).is_none().then(|| up.at(top))
    }
}

/// The normal of the side of a quad that a ray meets. `None` for a back, through which everything passes.
fn side_met(quad: &Quad, ray: &Ray) -> Option<Vec3> {
    let normal = quad.plane.normal;
    if normal.dot(ray.direction) < 0.0 { Some(normal) } else { quad.is_two_sided().then_some(-normal) }
}

fn is_floor(quad: &Quad, side: Vec3) -> bool {
    quad.is(Surface::BEARS_FEET) && side.y > LEAST_FLOOR
}

fn with_foot_at(place: &Place, height: f32) -> Place {
    let y = in_hundredths(place.position.y + height - place.foot().y);
    Place { position: place.position.with_y(y), ..place.clone() }
}

pub fn in_hundredths(height: f32) -> f32 {
    (height * 100.0).round() / 100.0 + 0.0
}
