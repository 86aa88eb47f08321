//! What the pointer's travel means on a line, on a ring and on the floor. Each measures from where it was pressed, so
//! nothing jumps as a drag begins.

use glam::{Vec2, Vec3};

use super::floors::{Aim, Floors};
use super::sight::Sight;
use crate::scene::QuadSet;

/// A plane that is seen at a smaller sine than this is too flat to point at.
const GRAZING: f32 = 0.1;

pub struct Line {
    origin: Vec3,
    direction: Vec3,
    pressed_at: f32,
    travel: f32,
}

impl Line {
    pub fn new(sight: &Sight, pointer: Vec2, origin: Vec3, direction: Vec3) -> Self {
        let line = Self { origin, direction, pressed_at: 0.0, travel: 0.0 };
        Self { pressed_at: line.place_under(sight, pointer).unwrap_or(0.0), ..line }
    }

    /// Beyond the line's vanishing point, the last answer holds.
    pub fn travel(&mut self, sight: &Sight, pointer: Vec2) -> f32 {
        let reach = sight.reach_from(self.origin);
        if let Some(place) = self.place_under(sight, pointer) {
            self.travel = (place - self.pressed_at).clamp(-reach, reach);
        }
        self.travel
    }

    /// Takes the pointer onto the line in the picture first, so that moving across the line means nothing.
    fn place_under(&self, sight: &Sight, pointer: Vec2) -> Option<f32> {
        let start = sight.show(self.origin)?;
        let along = sight.way_of(self.origin, self.direction)?;
        let facing = sight.towards(self.origin).reject_from_normalized(self.direction);
        let on_line = start + (pointer - start).project_onto_normalized(along);
        Some(sight.on_plane(on_line, self.origin, facing)?.dot(self.direction))
    }
}

pub struct Dial {
    centre: Vec3,
    axis: Vec3,
    /// The direction from the centre in which the ring was grabbed.
    pub first_spoke: Vec3,
}

impl Dial {
    pub fn new(sight: &Sight, pointer: Vec2, centre: Vec3, axis: Vec3) -> Self {
        let dial = Self { centre, axis, first_spoke: Vec3::ZERO };
        Self { first_spoke: dial.spoke(sight, pointer), ..dial }
    }

    pub fn degrees(&self, sight: &Sight, pointer: Vec2) -> f32 {
        let spoke = self.spoke(sight, pointer);
        self.first_spoke.cross(spoke).dot(self.axis).atan2(self.first_spoke.dot(spoke)).to_degrees()
    }

    /// The direction from the centre to where the ray meets the ring's plane. It is scaled by the ray's slope and not
    /// divided by it, so it goes on smoothly past the plane's horizon.
    fn spoke(&self, sight: &Sight, pointer: Vec2) -> Vec3 {
        let ray = sight.ray(pointer);
        let from = ray.origin - self.centre;
        let spoke = from * ray.direction.dot(self.axis) - ray.direction * from.dot(self.axis);
        spoke.normalize_or_zero() * sight.towards(self.centre).dot(self.axis).signum()
    }
}

/// A point that slides along the floors, or along a level plane where they cannot be seen. It keeps its place in the
/// picture relative to the pointer.
pub struct Slide {
    start: Vec3,
    at: Vec3,
    from_pointer: Vec2,
    pub is_on_floors: bool,
    /// The quads that the user has hidden.
    unseen: QuadSet,
}

impl Slide {
    /// `held` is the point of the thing that was grabbed, and `foot` the one with which it stands.
    pub fn new(sight: &Sight, pointer: Vec2, floors: &Floors, [held, foot]: [Vec3; 2], unseen: QuadSet) -> Self {
        let is_near_picture = |at: &Vec2| (*at / sight.size - 0.5).abs().max_element() < 1.5;
        let shown = |point: Vec3| Some((point, sight.show(point).filter(is_near_picture)?));
        let floor = floors.under(foot).and_then(shown);
        let seen_floor = floor.and_then(|(floor, at)| match floors.aim(&sight.ray(at), &unseen) {
            Aim::Floor(aimed) if aimed.distance(floor) < 1.0 => Some((aimed, at)),
            _ => None,
        });
        let steepness = |(point, _): &(Vec3, Vec2)| sight.towards(*point).y.abs();
        let steepest =
            [shown(held), shown(foot)].into_iter().flatten().max_by(|a, b| steepness(a).total_cmp(&steepness(b)));
        let (start, at) = seen_floor.or(steepest).unwrap_or((held, pointer));
        Self { start, at: start, from_pointer: at - pointer, is_on_floors: seen_floor.is_some(), unseen }
    }

    /// How far the point has come. While the pointer is on a ceiling or in the sky, it stays where it last was.
    pub fn offset(&mut self, sight: &Sight, pointer: Vec2, floors: &Floors) -> Vec3 {
        let aim = pointer + self.from_pointer;
        let found = if self.is_on_floors { floors.aim(&sight.ray(aim), &self.unseen) } else { Aim::Nothing };
        match found {
            Aim::Floor(point) => self.at = point,
            Aim::Blocked => {}
            Aim::Nothing => self.at = self.on_level(sight, aim).unwrap_or(self.at),
        }
        self.at - self.start
    }

    fn on_level(&self, sight: &Sight, aim: Vec2) -> Option<Vec3> {
        let origin = self.start.with_y(self.at.y);
        let towards = sight.towards(origin);
        let offset = if towards.y.abs() < GRAZING && !self.is_on_floors {
            // The eye is level with the plane, so up in the picture stands for away.
            let away = towards.with_y(0.0).normalize();
            let upright = sight.on_plane(aim, origin, away)?;
            upright + away * upright.y * 3.0
        } else {
            sight.on_plane(aim, origin, Vec3::Y)?
        };
        Some(origin + offset.with_y(0.0).clamp_length_max(sight.reach_from(origin)))
    }
}
