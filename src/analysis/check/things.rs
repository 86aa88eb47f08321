//! Things that name what is not there, or stand where they cannot.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, vec3};
use rayon::prelude::*;

use super::problem::{Kind, Problem};
use crate::scene::thing::{EventAction, Lack};
use crate::scene::{self, Aabb, Quad, Ray, Surface, Thing, ThingId, World};
use crate::support::text::abridged;

/// The game takes a point this near a BNV's side or floor to be in it.
const NEAR_VOLUME: f32 = 5.0;

pub fn check(world: &World) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut users_of_class: BTreeMap<&str, Vec<ThingId>> = BTreeMap::new();
    for (id, thing) in world.things() {
        let mut report =
            |kind, what: String| problems.push(Problem::about_thing(kind, format!("{} {what}.", subject(thing)), id));
        for event in &thing.events {
            if matches!(event.action, EventAction::Switch { id: Some(_), .. }) && world.targets_of(event).is_empty() {
                report(Kind::MissingTarget, format!("{}, which does not exist", event.words));
            }
        }
        for lack in &thing.lacks {
            match lack {
                Lack::Class(name) => users_of_class.entry(name).or_default().push(id),
                Lack::Flag(flag) => report(Kind::MissingFlag, format!("uses flag {flag}, which does not exist")),
                Lack::Patrol(path) => report(Kind::MissingPatrol, format!("patrols path {path}, which does not exist")),
            }
        }
    }
    for (class, users) in users_of_class {
        let message = format!(
            "The class {class}, of {}, is in none of the level's files.",
            abridged(users.iter().map(|&id| &world[id].label), 4)
        );
        problems.push(Problem::about_thing(Kind::MissingClass, message, users[0]));
    }
    let misplaced = world.things.par_iter().enumerate().filter_map(|(index, thing)| {
        let (kind, what) = misplacement(world, thing)?;
        Some(Problem::about_thing(kind, format!("{} is {what}.", subject(thing)), ThingId(index as u32)))
    });
    problems.par_extend(misplaced);
    problems
}

fn subject(thing: &Thing) -> String {
    match thing.kind {
        scene::Kind::Flag => format!("The {}", thing.label),
        kind => format!("The {} {}", kind.name(), thing.label),
    }
}

/// Only what needs a floor is looked at. Doors, turrets and the like belong in walls.
fn misplacement(world: &World, thing: &Thing) -> Option<(Kind, &'static str)> {
    let height = match thing.kind {
        scene::Kind::Character | scene::Kind::Flag => world.scale.eye_height / 2.0,
        scene::Kind::Weapon | scene::Kind::PowerUp => 1.0,
        _ => return None,
    };
    if thing.object_id.is_none() {
        None
    } else if is_inside_wall(world, thing.position + Vec3::Y * height) {
        Some((Kind::InsideWall, "inside a wall"))
    } else {
        (!world.volumes.all.is_empty() && !is_over_volume(world, thing.position))
            .then_some((Kind::OutsideBnv, "outside every BNV"))
    }
}

/// From inside something solid one sees backs, and sees them on opposite sides.
fn is_inside_wall(world: &World, point: Vec3) -> bool {
    let is_wall = |quad: &Quad| quad.is_scenery() && quad.is(Surface::BLOCKS_BODIES) && !quad.is_two_sided();
    let sees_back = |step: usize| {
        // Off the axes, where rays would run along the edges of walls.
        let flat = Vec2::from_angle((step as f32 + 0.1) * std::f32::consts::FRAC_PI_4);
        let ray = Ray::new(point, vec3(flat.x, 0.0, flat.y), f32::MAX);
        let [back, front] = [true, false].map(|is_back| {
            world
                .first_hit(&ray, |_, quad| is_wall(quad) && (quad.area_vector().dot(ray.direction) > 0.0) == is_back)
                .unwrap_or(f32::MAX)
        });
        // The two sides of a wall without thickness coincide.
        back + 0.01 < front
    };
    let backs: [bool; 8] = std::array::from_fn(sees_back);
    backs.iter().filter(|&&is_back| is_back).count() > 4 && (0..4).any(|step| backs[step] && backs[step + 4])
}

/// In a volume, or above one with no floor between.
fn is_over_volume(world: &World, feet: Vec3) -> bool {
    let point = feet + Vec3::Y * 0.5;
    let floor = world.first_hit(&Ray::new(point, Vec3::NEG_Y, f32::MAX), |_, quad| quad.is(Surface::BLOCKS_BODIES));
    let landing = point.with_y(floor.map_or(point.y, |distance| point.y - distance));
    let reach = Aabb::around([point, landing]).grown(NEAR_VOLUME);
    world.volumes.near(reach).into_iter().any(|id| world[id].bounds.overlaps(reach))
}
