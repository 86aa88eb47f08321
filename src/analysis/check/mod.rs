//! Finds what is wrong with a level before the game does.

mod kind;
mod leaks;
mod navigation;
mod octree;
mod problem;
mod quads;
mod scripts;
mod things;
mod views;
mod walking;

use anyhow::{Result, bail};

#[cfg(test)]
pub use self::problem::Kind;
pub use self::problem::{Problem, Severity};
use crate::scene::{State, World};
use crate::support::progress::Progress;

/// Past this, further causes of one kind share an entry.
const MOST_ENTRIES_OF_A_KIND: usize = 25;

/// Errors first. Views are measured as they are in `state`.
pub fn run(world: &World, state: &State, progress: &Progress) -> Result<Vec<Problem>> {
    let Some(engine) = &world.engine else {
        bail!("{} is a {}; the checks are for Oni levels", world.name, world.kind)
    };
    progress.begin("checking quads", 0);
    let mut found = [
        quads::check(world, engine),
        octree::check(world),
        navigation::check(world),
        walking::check(world, state),
        things::check(world),
        scripts::check(world),
    ]
    .concat();
    found.extend(leaks::check(world, progress));
    found.extend(views::check(world, engine, state, progress));
    progress.proceed()?;
    found.sort_by_key(|problem| (problem.kind.severity(), problem.kind));

    let mut problems = Vec::new();
    for of_a_kind in found.chunk_by(|a, b| a.kind == b.kind) {
        let (own, rest) = of_a_kind.split_at(of_a_kind.len().min(MOST_ENTRIES_OF_A_KIND));
        problems.extend_from_slice(own);
        problems.extend(rest.first().map(|first| Problem {
            message: format!("{} more of this kind. The first: {}", rest.len(), first.message),
            quads: rest.iter().flat_map(|problem| problem.quads.iter().copied()).collect(),
            volumes: rest.iter().flat_map(|problem| problem.volumes.iter().copied()).collect(),
            ..first.clone()
        }));
    }
    problems.iter_mut().for_each(|problem| problem.aim(world));
    Ok(problems)
}
