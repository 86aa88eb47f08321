//! Recognises the problems that another build of a level has too.
//!
//! Compilers renumber quads and BNVs, and editing moves a script's lines. So a problem is known by where it is and
//! what it says, and never by a number that could have changed.

use std::collections::HashMap;

use glam::{IVec3, Vec3};

use super::problem::{Problem, ProblemKind, Severity};
use crate::analysis::thing_pairs::ThingPairs;
use crate::scene::{Aabb, QuadId, ThingKey, World};
use crate::support::order::Order;
use crate::support::text::counted;

/// Holes and other spots are found by sampling, and move a little from build to build.
const SAME_SPOT: f32 = 8.0;

#[derive(PartialEq, Eq, Hash)]
struct ProblemIdentity {
    kind: ProblemKind,
    severity: Severity,
    /// For a problem with a thing and no quads, the key that the thing has in the newer build.
    thing: Option<ThingKey>,
    subject: ProblemSubject,
}

#[derive(PartialEq, Eq, Hash)]
enum ProblemSubject {
    /// A quad, known by its corners. `texture` is empty unless the problem is with the texture.
    Quad {
        corners: [[i32; 3]; 4],
        texture: String,
    },
    Volumes(Vec<[IVec3; 2]>),
    Words(String),
}

fn rounded(point: Vec3) -> IVec3 {
    (point * 16.0).round().as_ivec3()
}

fn quad_identity(world: &World, problem: &Problem, id: QuadId) -> ProblemIdentity {
    let quad = &world[id];
    let mut corners = quad.corners.map(|corner| rounded(corner).to_array());
    corners.sort_unstable();
    let is_about_texture = matches!(problem.kind, ProblemKind::MissingTexture | ProblemKind::TextureSize);
    let texture = if is_about_texture { world[quad.texture].name.clone() } else { String::new() };
    ProblemIdentity {
        kind: problem.kind,
        severity: problem.severity,
        thing: None,
        subject: ProblemSubject::Quad { corners, texture },
    }
}

/// Identifies a problem that is not about quads. `thing` is the key of the problem's thing in the newer build.
fn identity(world: &World, problem: &Problem, thing: Option<&ThingKey>) -> ProblemIdentity {
    let subject = match (problem.place.zip(world.scripts()), problem.thing) {
        (Some((place, program)), _) => {
            let words = problem.message.strip_prefix(&program.describe(place)).unwrap_or(&problem.message);
            ProblemSubject::Words(format!("{}{words}", program.line_text(place)))
        }
        // The messages of these two kinds quote the numbers of BNVs, so the spot identifies them instead.
        (_, Some(_)) if matches!(problem.kind, ProblemKind::PatrolBlocked | ProblemKind::UnreachableRoom) => {
            ProblemSubject::Words(format!("{:?}", problem.spot.map(|spot| rounded(spot.centre()))))
        }
        (_, Some(id)) if matches!(problem.kind, ProblemKind::OutsideBnv | ProblemKind::InsideWall) => {
            ProblemSubject::Words(format!("{} {}", problem.message, rounded(world[id].position)))
        }
        (_, None) if !problem.volumes.is_empty() => {
            let mut boxes: Vec<_> =
                problem.volumes.iter().map(|&id| [world[id].bounds.min, world[id].bounds.max].map(rounded)).collect();
            boxes.order_by_key(|corners| corners.map(|corner| corner.to_array()));
            ProblemSubject::Volumes(boxes)
        }
        _ => ProblemSubject::Words(problem.message.clone()),
    };
    ProblemIdentity { kind: problem.kind, severity: problem.severity, thing: thing.cloned(), subject }
}

/// The problems of another build.
#[derive(Default)]
pub struct KnownProblems {
    /// How often each problem occurs. One occurrence excuses one new problem, so a second copy of a mistake is
    /// reported.
    counts: HashMap<ProblemIdentity, usize>,
    holes: Vec<Aabb>,
}

impl KnownProblems {
    pub fn of(old: &World, new: &World, known: &[Problem]) -> Self {
        let new_ids = ThingPairs::between(old, new).new_ids();
        let mut counts: HashMap<ProblemIdentity, usize> = HashMap::new();
        for problem in known {
            for &id in &problem.quads {
                *counts.entry(quad_identity(old, problem, id)).or_default() += 1;
            }
            let key = problem.thing.and_then(|id| new_ids.get(&id)).map(|&id| new.key_of(id));
            let is_thing_gone = problem.thing.is_some() && key.is_none();
            if problem.quads.is_empty() && !is_thing_gone {
                *counts.entry(identity(old, problem, key)).or_default() += 1;
            }
        }
        let leaks = known.iter().filter(|problem| problem.kind == ProblemKind::Leak);
        Self { counts, holes: leaks.filter_map(|problem| problem.spot).collect() }
    }

    /// Removes the known problems from `problems`, and returns them. An entry with both known and new quads is split.
    pub fn take_from(&mut self, world: &World, problems: &mut Vec<Problem>) -> Vec<Problem> {
        let Self { counts, holes } = self;
        let mut claim = |identity: ProblemIdentity| match counts.get_mut(&identity) {
            Some(left @ 1..) => {
                *left -= 1;
                true
            }
            _ => false,
        };
        let is_old_hole =
            |spot: Aabb| holes.iter().map(|hole| hole.grown(SAME_SPOT)).any(|hole| hole.union(spot) == hole);

        let mut taken = Vec::new();
        for problem in std::mem::take(problems) {
            let (old_quads, new_quads): (Vec<_>, Vec<_>) =
                problem.quads.iter().partition(|&&id| claim(quad_identity(world, &problem, id)));
            let is_known = match problem.kind {
                // What went unchecked in both builds may still hide something new.
                kind if kind.is_a_gap() => false,
                ProblemKind::Leak => problem.spot.is_some_and(is_old_hole),
                _ if problem.quads.is_empty() => {
                    claim(identity(world, &problem, problem.thing.map(|id| world.key_of(id))))
                }
                _ => new_quads.is_empty(),
            };
            if is_known {
                taken.push(problem);
            } else if old_quads.is_empty() {
                problems.push(problem);
            } else {
                let part = |quads: Vec<QuadId>, age: &str| {
                    let message =
                        format!("{} This entry has the {} {age}.", problem.message, counted(quads.len(), "quad"));
                    Problem { quads, message, ..problem.clone() }
                };
                taken.push(part(old_quads, "from before"));
                problems.push(part(new_quads, "not there before"));
            }
        }
        taken
    }
}
