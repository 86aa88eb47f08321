//! Faults of single quads and of their textures.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::problem::{Problem, ProblemKind};
use crate::analysis::diff::outline;
use crate::scene::texture::TextureState;
use crate::scene::{OniLevel, Quad, QuadId, World};
use crate::support::text::{all_of, counted};

/// A quad that is narrower than this has no area. Far from the origin, rounding alone moves corners out of line by a
/// tenth of this.
const LEAST_WIDTH: f32 = 0.005;

pub fn has_no_area(quad: &Quad) -> bool {
    let area: f32 = quad.triangles().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
    area <= LEAST_WIDTH / 2.0 * quad.bounds().size().length()
}

pub fn check(world: &World) -> Vec<Problem> {
    let mut problems = textures(world);
    if let Some((first, cause)) = world.broken.first_key_value() {
        let message = format!(
            "{} cannot be read, and may crash the game. Quad {first} {cause}.",
            counted(world.broken.len(), "quad")
        );
        problems.push(Problem::about_quads(ProblemKind::BrokenQuad, message, world.broken.keys().copied().collect()));
    }
    let extent = OniLevel::extent();
    let is_outside = |quad: &Quad| quad.corners.iter().any(|corner| !extent.contains(*corner));
    let (unlisted, listed): (Vec<_>, _) =
        world.quads_where(has_no_area).into_iter().partition(|id| world.unlisted().contains(id.index()));
    let singly = |quads: Vec<QuadId>| quads.into_iter().map(|quad| vec![quad]).collect();
    let faults = [
        (
            ProblemKind::OutsideWorld,
            singly(world.quads_where(is_outside)),
            "past the world's edge at 4,096, where the game neither draws nor collides",
        ),
        (
            ProblemKind::DuplicateQuad,
            duplicates(world),
            "doubled in one place, which flickers and counts twice against the cap",
        ),
        (ProblemKind::DegenerateQuad, singly(listed), "without area, which upsets collision"),
    ];
    for (kind, quads, what) in faults {
        for (part, quads) in by_part(world, quads) {
            problems.push(Problem::about_quads(
                kind,
                format!("{} {part}: {what}.", counted(quads.len(), "quad")),
                quads,
            ));
        }
    }
    if !unlisted.is_empty() {
        let message = format!(
            "{} without area, and in no leaf of the octree, so the game never meets them.",
            counted(unlisted.len(), "quad")
        );
        problems.push(Problem::about_quads(ProblemKind::DegenerateQuad, message, unlisted).harmless_if(true));
    }
    problems
}

/// Groups faults by the pieces of the level that a builder would have to look at.
fn by_part(world: &World, faults: Vec<Vec<QuadId>>) -> BTreeMap<String, Vec<QuadId>> {
    let part_of = |&id: &QuadId| {
        let named = world.debug_name(id).map(|name| name.object.to_owned()).filter(|name| !name.is_empty());
        let part = named.or_else(|| world[id].object.map(|object| world.object_name(object)));
        part.map_or_else(|| format!("with {}", world[world[id].texture].name), |part| format!("of {part}"))
    };
    let mut parts: BTreeMap<String, Vec<QuadId>> = BTreeMap::new();
    for quads in faults {
        let names: BTreeSet<String> = quads.iter().map(part_of).collect();
        parts.entry(all_of(names.iter())).or_default().extend(quads);
    }
    parts
}

/// Back-to-back quads are a thin wall, not duplicates, unless one of them shows from both sides. A blended quad
/// on a solid one is a lightmap.
fn duplicates(world: &World) -> Vec<Vec<QuadId>> {
    let mut first_at = HashMap::new();
    let mut stacks: BTreeMap<QuadId, Vec<QuadId>> = BTreeMap::new();
    for (id, quad) in world.quads().filter(|(_, quad)| quad.is_drawn() && !has_no_area(quad)) {
        let mut back = *quad;
        back.corners[..quad.corner_count()].reverse();
        for side in [Some(quad), quad.is_two_sided().then_some(&back)].into_iter().flatten() {
            let first = *first_at.entry((outline(side), quad.is_blended())).or_insert(id);
            if first != id {
                stacks.entry(first).or_insert_with(|| vec![first]).push(id);
                break;
            }
        }
    }
    stacks.into_values().collect()
}

fn textures(world: &World) -> Vec<Problem> {
    let mut users: BTreeMap<_, Vec<QuadId>> = BTreeMap::new();
    for (id, quad) in world.quads().filter(|(_, quad)| quad.is_drawn()) {
        users.entry(quad.texture).or_default().push(id);
    }
    let problem = |(id, quads): (crate::scene::TextureId, Vec<QuadId>)| {
        let name = &world[id].name;
        let used = counted(quads.len(), "drawn quad");
        let (kind, message) = match world[id].state {
            TextureState::Missing => {
                let elsewhere = world[id].whereabouts().map(|words| format!(" {words}.")).unwrap_or_default();
                (
                    ProblemKind::MissingTexture,
                    format!("The texture {name}, on {used}, is in none of the level's files.{elsewhere}"),
                )
            }
            TextureState::Unreadable => (
                ProblemKind::MissingTexture,
                format!("The texels of {name}, on {used}, cannot be read from its bulk file."),
            ),
            TextureState::Stored { size: [width, height], .. }
                if !(width.is_power_of_two() && height.is_power_of_two()) =>
            {
                (
                    ProblemKind::TextureSize,
                    format!("The texture {name}, on {used}, is {width} x {height}; the game expects powers of two."),
                )
            }
            _ => return None,
        };
        Some(Problem::about_quads(kind, message, quads))
    };
    users.into_iter().filter_map(problem).collect()
}
