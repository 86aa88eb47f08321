//! What the game only reveals of a level's scripts by misbehaving.

use super::problem::{Problem, ProblemKind};
use crate::play::lint::{self, Depth, MissingFunction};
use crate::scene::World;
use crate::script::{Fault, Warning};

/// `stopped` is why the run at the save point ended early, if it did.
pub fn check(world: &World, stopped: Option<&Warning>) -> Vec<Problem> {
    let Some(program) = world.scripts() else { return Vec::new() };
    let problem = |warning: &Warning| {
        let kind = match warning.fault {
            Fault::Syntax => ProblemKind::ScriptSyntax,
            Fault::UnknownCall => ProblemKind::ScriptUnknownCall,
            Fault::MissingSubject => ProblemKind::ScriptMissingName,
            Fault::MissingFunction => ProblemKind::ScriptMissingFunction,
            Fault::Slip => ProblemKind::ScriptSlip,
            Fault::Unfinished => ProblemKind::ScriptNotRun,
        };
        Problem { place: warning.place, ..Problem::new(kind, format!("{}.", program.report(warning))) }
    };
    let missing = lint::missing_subjects(world, program, Depth::Thorough);
    let mut problems: Vec<Problem> = program.warnings.iter().chain(&missing).chain(stopped).map(problem).collect();
    let reachable = lint::reachable_hooks(world, program);
    for MissingFunction { caller, name, warning } in lint::missing_functions(world, program) {
        let problem =
            Problem::about_thing(ProblemKind::ScriptMissingFunction, format!("T{}.", &warning.message[1..]), caller);
        problems.push(problem.harmless_if(!reachable.contains(name)));
    }
    problems
}
