//! Particles that name what is not there, or whose effects end early.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::problem::{Problem, ProblemKind, Severity};
use crate::play::particles::{Effect, EffectSource};
use crate::scene::particles::{ParticleLibrary, ParticleShape};
use crate::scene::texture::TextureState;
use crate::scene::{State, ThingId, ThingKind, World};
use crate::support::text::{abridged, counted};

/// Each effect is run up to this tick.
const TRIED_TICKS: u32 = 300;
const MOST_NAMES: usize = 6;

/// Something that is in no file.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Lack<'a> {
    kind: ProblemKind,
    noun: &'static str,
    name: &'a str,
}

#[derive(Default)]
struct Users<'a> {
    /// The classes that name it, whose files are the ones to mend.
    classes: BTreeSet<&'a str>,
    records: BTreeSet<ThingId>,
}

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
    let mut users_of: BTreeMap<Lack, Users> = BTreeMap::new();
    for (class, records) in records_of_class {
        for (lack, named_by) in lacks_of(world, library, class) {
            let users = users_of.entry(lack).or_default();
            users.classes.extend(named_by);
            users.records.extend(&records);
        }
    }
    let mut problems = Vec::from_iter(users_of.iter().filter_map(|(lack, users)| missing(world, lack, users)));
    problems.par_extend(records.par_iter().filter_map(|&id| failure(world, state, id)));
    problems
}

/// What a record's class and its family lack, each with the class that names it unless the record does.
fn lacks_of<'a>(world: &'a World, library: &'a ParticleLibrary, class: &'a str) -> Vec<(Lack<'a>, Option<&'a str>)> {
    let of_class =
        |name: &'a str| library.lacks(name).then_some(Lack { kind: ProblemKind::MissingClass, noun: "class", name });
    let mut lacks = Vec::from_iter(of_class(class).map(|lack| (lack, None)));
    for member in library.find(class).map(|id| library.family(id)).unwrap_or_default() {
        let asset = match (member.shape, member.shape.texture()) {
            (ParticleShape::MissingMesh, _) => {
                Some(Lack { kind: ProblemKind::MissingMesh, noun: "mesh", name: &member.stored.look.asset })
            }
            (_, Some(id)) if world[id].state == TextureState::Missing => {
                Some(Lack { kind: ProblemKind::MissingTexture, noun: "texture", name: &world[id].name })
            }
            _ => None,
        };
        let children = member.stored.children.iter().filter_map(|child| of_class(child));
        lacks.extend(children.chain(asset).map(|lack| (lack, Some(&*member.name))));
    }
    lacks
}

fn missing(world: &World, &Lack { kind, noun, name }: &Lack, Users { classes, records }: &Users) -> Option<Problem> {
    let source = match classes.len() {
        0 => String::new(),
        1 => format!(", named by the class {},", classes.first()?),
        _ => format!(", named by the classes {},", abridged(classes.iter(), MOST_NAMES)),
    };
    let titles = abridged(BTreeSet::from_iter(records.iter().map(|&id| world[id].title())).into_iter(), MOST_NAMES);
    let count = counted(records.len(), "particle");
    let message = format!("The {noun} {name}{source} is in none of the level's files. That affects {count}: {titles}.");
    Some(Problem { severity: Severity::Warning, ..Problem::about_thing(kind, message, *records.first()?) })
}

fn failure(world: &World, state: &State, id: ThingId) -> Option<Problem> {
    let source = EffectSource::of(world, state, id)?;
    let title = world[id].title();
    let (kind, message) = if source.lacks_wall() {
        (
            ProblemKind::DecalWithoutWall,
            format!("The decal {title} has no wall within 10 units, so nothing of it shows."),
        )
    } else {
        let fault = Effect::at(&source, TRIED_TICKS).fault()?;
        (ProblemKind::EffectEnds, format!("The effect of the particle {title} ends, since {fault}."))
    };
    Some(Problem::about_thing(kind, message, id))
}
