//! Finds what is wrong with a level before the game does.

mod baseline;
mod coverage;
mod kind;
mod leaks;
mod navigation;
mod octree;
mod particles;
mod patrols;
mod problem;
mod quads;
mod scripts;
mod things;
mod views;
mod walking;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use self::baseline::KnownProblems;
pub use self::problem::{Problem, ProblemKind, Severity};
use crate::play::collision::Solids;
use crate::play::walker::Terrain;
use crate::play::{Setup, Simulation, start};
use crate::scene::{State, World};
use crate::support::crew::Interim;
use crate::support::order::Order;
use crate::support::progress::Progress;

/// The caveat for every report, which says what no check covers, however sound the level.
pub const SAMPLED: &str = "Leaks and views are sampled; reach and budget look further.";

/// Past this many entries of one kind, the rest share one entry.
const MOST_ENTRIES_OF_A_KIND: usize = 25;

/// The problems that were found. Each list has its errors first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckReport {
    pub problems: Vec<Problem>,
    /// The problems that the game's own level has too, without the packages that change it.
    pub inherited: Vec<Problem>,
    /// How many problems are left out because an older build has them too.
    pub unchanged: usize,
}

impl CheckReport {
    /// Yields every problem, with the inherited ones last.
    pub fn entries(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().chain(&self.inherited)
    }
}

/// The levels to compare with. A problem that one of them has too is not reported as new.
#[derive(Clone, Copy, Default)]
pub struct Baselines<'a> {
    pub older: Option<&'a World>,
    pub installed: Option<&'a World>,
}

/// `passed_over` has the warnings of the search that found the level. `interim` is shown the problems so far, unless
/// a baseline might yet excuse them.
pub fn run(
    world: &World,
    setup: &Setup,
    passed_over: &[String],
    baselines: Baselines,
    progress: &Progress,
    mut interim: Interim<CheckReport>,
) -> Result<CheckReport> {
    let simulation = setup.simulation(world);
    let state = simulation.state();
    let terrain = Terrain { world, solids: &Solids::new(world, state) };
    let start = start::camera(world, state);
    let listed = |problems: Vec<Problem>| {
        let mut entries = condensed(problems);
        for entry in &mut entries {
            entry.aim(terrain, start);
        }
        entries
    };
    let mut problems = find(world, &simulation, progress, |so_far| {
        if baselines.older.or(baselines.installed).is_none() {
            interim.offer(|| CheckReport { problems: listed(so_far.to_vec()), inherited: Vec::new(), unchanged: 0 });
        }
    })?;
    let known_in = |baseline: Option<&World>| -> Result<KnownProblems> {
        let Some(old) = baseline else { return Ok(KnownProblems::default()) };
        // Only the scenario carries over, since firings and moved doors are named by ids of the new world.
        let simulation = Simulation::new(old, setup.scenario.clone());
        Ok(KnownProblems::of(old, world, &find(old, &simulation, progress, |_| {})?))
    };
    let mut inherited = known_in(baselines.installed)?.take_from(world, &mut problems);
    // The inherited ones go first, or one old problem could excuse two.
    let mut older = known_in(baselines.older)?;
    let unchanged = older.take_from(world, &mut inherited).len() + older.take_from(world, &mut problems).len();
    problems.extend(coverage::of_search(passed_over));
    Ok(CheckReport { problems: listed(problems), inherited: listed(inherited), unchanged })
}

/// `watch` is shown the problems so far, before each of the slow checks.
fn find(
    world: &World,
    simulation: &Simulation,
    progress: &Progress,
    mut watch: impl FnMut(&[Problem]),
) -> Result<Vec<Problem>> {
    let file_kind = world.load.facts.file_kind();
    ensure!(world.is_oni(), "{} is a {file_kind}; the checks are for Oni levels", world.name);
    progress.begin("checking quads", 0);
    let state = simulation.state();
    let unlocked = unlocked(state);
    let terrain = Terrain { world, solids: &Solids::new(world, &unlocked) };
    let quick = [
        coverage::check(world),
        quads::check(world),
        octree::check(world),
        navigation::check(world),
        walking::check(terrain, &unlocked),
        patrols::check(terrain, simulation),
        things::check(terrain),
        particles::check(world, state),
        scripts::check(world, simulation.outcome().and_then(|outcome| outcome.stopped.as_ref())),
    ];
    let mut found = quick.concat();
    watch(&found);
    found.extend(leaks::check(terrain, progress));
    watch(&found);
    found.extend(views::check(terrain, state, progress));
    progress.proceed()?;
    Ok(found)
}

/// Scripts unlock doors as the level is played, so the floor behind a lock is checked like any other.
fn unlocked(state: &State) -> State {
    let mut state = state.clone();
    for thing in &mut state.things {
        thing.is_locked = None;
        thing.is_jammed = false;
    }
    state
}

fn condensed(mut found: Vec<Problem>) -> Vec<Problem> {
    found.order_by_key(|problem| (problem.severity, problem.kind));
    let mut problems = Vec::new();
    for of_a_kind in found.chunk_by(|a, b| (a.severity, a.kind) == (b.severity, b.kind)) {
        let most = if of_a_kind[0].kind.is_a_gap() { usize::MAX } else { MOST_ENTRIES_OF_A_KIND };
        let (own, rest) = of_a_kind.split_at(of_a_kind.len().min(most));
        problems.extend_from_slice(own);
        problems.extend(rest.first().map(|first| Problem {
            message: format!("{} more of this kind. The first: {}", rest.len(), first.message),
            count: rest.len(),
            quads: rest.iter().flat_map(|problem| problem.quads.iter().copied()).collect(),
            volumes: rest.iter().flat_map(|problem| problem.volumes.iter().copied()).collect(),
            ..first.clone()
        }));
    }
    problems
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_is_cut_and_its_total_is_not() {
        let entries = condensed(vec![Problem::new(ProblemKind::OverBudget, "too many".into()); 144]);
        assert_eq!((entries.len(), Problem::total(&entries)), (MOST_ENTRIES_OF_A_KIND + 1, 144));
    }
}
