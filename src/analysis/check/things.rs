//! Things that name what is not there, or stand where they cannot.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use rayon::prelude::*;

use super::problem::{Problem, ProblemKind, Severity};
use crate::play::walker::Terrain;
use crate::scene::particles::ParticleLibrary;
use crate::scene::texture::TextureState;
use crate::scene::thing::{EventAction, MissingReference};
use crate::scene::{self, Aabb, Ray, Surface, TextureId, Thing, ThingId, World};
use crate::support::text::{all_of, decimals};

/// The game takes a point this near a BNV's side or floor to be in it.
const NEAR_VOLUME: f32 = 5.0;

pub fn check(terrain: Terrain) -> Vec<Problem> {
    let world = terrain.world;
    let mut problems = Vec::new();
    let has_classes = world.oni().is_some_and(|oni| oni.has_classes);
    let mut users_of_class: BTreeMap<&str, Vec<ThingId>> = BTreeMap::new();
    for (id, thing) in world.things() {
        let mut report =
            |kind, what: String| problems.push(Problem::about_thing(kind, format!("{} {what}.", subject(thing)), id));
        for event in thing.events() {
            if matches!(event.action, EventAction::Switch { id: Some(_), .. }) && world.targets_of(event).is_empty() {
                report(ProblemKind::MissingTarget, format!("{}, which does not exist", event.words()));
            }
        }
        for reference in &thing.missing {
            match reference {
                MissingReference::Class(_) if !has_classes => {}
                MissingReference::Class(name) => users_of_class.entry(name).or_default().push(id),
                MissingReference::Mesh => {
                    report(ProblemKind::MissingMesh, "has no mesh, so nothing of it shows".into());
                }
                MissingReference::Flag(flag) => {
                    report(ProblemKind::MissingFlag, format!("uses flag {flag}, which does not exist"));
                }
                MissingReference::Patrol(path) => {
                    report(ProblemKind::MissingPatrol, format!("patrols path {path}, which does not exist"));
                }
            }
        }
    }
    for (class, users) in users_of_class {
        let message = format!(
            "The class {class}, of {}, is in none of the level's files.",
            all_of(users.iter().map(|&id| &world[id].label))
        );
        problems.push(Problem::about_thing(ProblemKind::MissingClass, message, users[0]));
    }
    problems.extend(duplicate_ids(world));
    problems.extend(missing_parts(world));
    let stops = world.things.iter().flat_map(|thing| thing.route()).flat_map(|route| &route.points);
    let stops: BTreeSet<[u32; 3]> = stops.map(|&point| bytemuck::cast(point)).collect();
    let misplaced = world.things.par_iter().enumerate().filter_map(|(index, thing)| {
        let (kind, what) = misplacement(terrain, thing)?;
        let problem = Problem::about_thing(kind, format!("{} is {what}.", subject(thing)), ThingId(index as u32));
        // Only the AI needs a BNV. A flag that no patrol goes to is for a cutscene or the compass.
        let is_idle_flag =
            thing.kind == scene::ThingKind::Flag && !stops.contains(&bytemuck::cast::<_, [u32; 3]>(thing.position));
        Some(problem.harmless_if(kind == ProblemKind::OutsideBnv && is_idle_flag))
    });
    problems.par_extend(misplaced);
    problems
}

/// Finds flags, paths and volumes that share an id. Doors and other devices share one on purpose, to be switched
/// together.
fn duplicate_ids(world: &World) -> Vec<Problem> {
    let mut problems = Vec::new();
    for kind in [scene::ThingKind::Flag, scene::ThingKind::Path, scene::ThingKind::Volume] {
        let ids: BTreeSet<u32> = world.things_with(kind, None).iter().filter_map(|&thing| world[thing].id).collect();
        for id in ids {
            let twins @ &[_, second, ..] = world.things_with(kind, Some(id)) else { continue };
            let title = |&twin: &ThingId| {
                format!("{} at {}", world[twin].label, decimals(world[twin].position.round().to_array(), ","))
            };
            let message =
                format!("{} {}s have the id {id}: {}.", twins.len(), kind.name(), all_of(twins.iter().map(title)));
            problems.push(Problem::about_thing(ProblemKind::DuplicateId, message, second));
        }
    }
    problems
}

/// Reports the missing textures of meshes, and other unresolved links. The game's own levels link names that are in no
/// file, so these are not errors.
fn missing_parts(world: &World) -> Vec<Problem> {
    let mut users: BTreeMap<TextureId, BTreeSet<ThingId>> = BTreeMap::new();
    for (id, thing) in world.things() {
        for part in thing.rig.parts.iter().filter(|part| world[part.texture].state == TextureState::Missing) {
            users.entry(part.texture).or_default().insert(id);
        }
    }
    // Those of particles are reported with the particles.
    let of_particles = world.particles().into_iter().flat_map(ParticleLibrary::textures);
    let shown = users.keys().copied().chain(of_particles);
    let shown: BTreeSet<String> = shown.map(|texture| format!("TXMP{}", world[texture].name)).collect();
    let others = Vec::from_iter(world.load.unresolved.difference(&shown));
    let note = (!others.is_empty()).then(|| {
        Problem::new(
            ProblemKind::UnresolvedLink,
            format!("These are linked, and are in no file: {}.", all_of(others.iter())),
        )
    });
    let problem = |(texture, users): (TextureId, BTreeSet<ThingId>)| {
        let names = all_of(users.iter().map(|&id| &world[id].label));
        let message =
            format!("The texture {}, on the meshes of {names}, is in none of the level's files.", world[texture].name);
        Some(Problem {
            severity: Severity::Warning,
            ..Problem::about_thing(ProblemKind::MissingTexture, message, *users.first()?)
        })
    };
    users.into_iter().filter_map(problem).chain(note).collect()
}

fn subject(thing: &Thing) -> String {
    match thing.kind {
        scene::ThingKind::Flag => format!("The {}", thing.label),
        kind => format!("The {} {}", kind.name(), thing.label),
    }
}

/// Only what needs a floor is looked at. Doors, turrets and the like belong in walls.
fn misplacement(terrain: Terrain, thing: &Thing) -> Option<(ProblemKind, &'static str)> {
    let world = terrain.world;
    let height = match thing.kind {
        scene::ThingKind::Character | scene::ThingKind::Flag => world.scale.eye_height / 2.0,
        scene::ThingKind::Weapon | scene::ThingKind::PowerUp => 1.0,
        _ => return None,
    };
    if thing.object_id().is_none() {
        None
    } else if terrain.is_behind_walls(thing.position + Vec3::Y * height) {
        Some((ProblemKind::InsideWall, "inside a wall"))
    } else {
        (!world.volumes.all.is_empty() && !is_over_volume(world, thing.position))
            .then_some((ProblemKind::OutsideBnv, "outside every BNV"))
    }
}

/// Whether the feet are in a volume, or above one with no floor between.
fn is_over_volume(world: &World, feet: Vec3) -> bool {
    let point = feet + Vec3::Y * 0.5;
    let floor = world.first_hit(&Ray::new(point, Vec3::NEG_Y, f32::MAX), |_, quad| quad.is(Surface::BLOCKS_BODIES));
    let landing = point.with_y(floor.map_or(point.y, |distance| point.y - distance));
    let reach = Aabb::around([point, landing]).grown(NEAR_VOLUME);
    world.volumes.near(reach).into_iter().any(|id| world[id].bounds.overlaps(reach))
}
