//! Particles that name what is not there, or whose effects end early.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::problem::{Problem, ProblemKind, Severity};
use crate::play::particles::{Effect, EffectSource};
use crate::scene::particles::{ParticleLibrary, ParticleShape};
use crate::scene::texture::TextureState;
use crate::scene::{State, ThingId, ThingKind, World};
use crate::support::text::{abridged, counted};

/// Each effect is run up to this tick.
const TRIED_TICKS: u32 = 300;

/// What a class lacks: the kind of problem, a noun, and the name.
type Lack<'a> = (ProblemKind, &'static str, &'a str);

pub fn check(world: &World, state: &State) -> Vec<Problem> {
    let Some(library) = world.particles() else { return Vec::new() };
    let records = world.things_with(ThingKind::Particle, None);
    if !library.are_at_hand {
        let count = counted(records.len(), "particle");
        let message =
            format!("The files hold no class of particles, so the level's {count} cannot be drawn or checked.");
        let problem = |&id| Problem::about_thing(ProblemKind::MissingClass, message, id).harmless_if(true);
        return Vec::from_iter(records.first().map(problem));
    }
    let mut records_of_class: BTreeMap<&str, Vec<ThingId>> = BTreeMap::new();
    for &id in records {
        records_of_class.entry(world[id].class.as_deref().unwrap_or_default()).or_default().push(id);
    }
    let mut users: BTreeMap<Lack, Vec<ThingId>> = BTreeMap::new();
    for (class, records) in records_of_class {
        for lack in lacks_of(world, library, class) {
            users.entry(lack).or_default().extend(&records);
        }
    }
    let missing = users.into_iter().map(|((kind, noun, name), mut users)| {
        users.sort_unstable();
        users.dedup();
        let titles = abridged(users.iter().map(|&id| world[id].name.as_ref().unwrap_or(&world[id].label)), 6);
        let whose = if users.len() == 1 { "particle" } else { "particles" };
        let message = format!("The {noun} {name}, of the {whose} {titles}, is in none of the level's files.");
        Problem { severity: Severity::Warning, ..Problem::about_thing(kind, message, users[0]) }
    });
    let mut problems: Vec<Problem> = missing.collect();
    problems.par_extend(records.par_iter().filter_map(|&id| failure(world, state, id)));
    problems
}

fn lacks_of<'a>(world: &'a World, library: &'a ParticleLibrary, class: &'a str) -> impl Iterator<Item = Lack<'a>> {
    let family = library.find(class).map(|id| library.family(id)).unwrap_or_default();
    let assets = family.into_iter().filter_map(|class| match (class.shape, class.shape.texture()) {
        (ParticleShape::MissingMesh, _) => Some((ProblemKind::MissingMesh, "mesh", &*class.stored.look.asset)),
        (_, Some(id)) if world[id].state == TextureState::Missing => {
            Some((ProblemKind::MissingTexture, "texture", &*world[id].name))
        }
        _ => None,
    });
    library.missing_from(class).into_iter().map(|name| (ProblemKind::MissingClass, "class", name)).chain(assets)
}

fn failure(world: &World, state: &State, id: ThingId) -> Option<Problem> {
    let source = EffectSource::of(world, state, id)?;
    let label = &world[id].label;
    let (kind, message) = if source.library[source.class].is_decal() && !source.has_wall() {
        (
            ProblemKind::DecalWithoutWall,
            format!("The decal {label} has no wall within 10 units, so nothing of it shows."),
        )
    } else {
        let fault = Effect::at(&source, TRIED_TICKS).fault()?;
        (ProblemKind::EffectEnds, format!("The effect of the particle {label} ends, since {fault}."))
    };
    Some(Problem::about_thing(kind, message, id))
}
