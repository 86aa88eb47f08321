//! What the game only reveals of a level's scripts by misbehaving.

use super::problem::{Kind, Problem};
use crate::play::lint::{self, Depth};
use crate::scene::World;
use crate::script::{Fault, Warning};

pub fn check(world: &World) -> Vec<Problem> {
    let Some(program) = &world.scripts else { return Vec::new() };
    let problem = |warning: &Warning| {
        let kind = match warning.fault {
            Fault::Syntax => Kind::ScriptSyntax,
            Fault::UnknownCall => Kind::ScriptUnknownCall,
            Fault::MissingSubject => Kind::ScriptMissingName,
            Fault::MissingFunction => Kind::ScriptMissingFunction,
            Fault::Slip | Fault::Unfinished => return None,
        };
        Some(Problem { place: warning.place, ..Problem::new(kind, format!("{}.", program.report(warning))) })
    };
    let missing = lint::missing_subjects(world, program, Depth::Thorough);
    let mut problems: Vec<Problem> = program.warnings.iter().chain(&missing).filter_map(problem).collect();
    for lint::MissingFunction { caller: thing, warning, .. } in lint::missing_functions(world, program) {
        problems.push(Problem::about_thing(Kind::ScriptMissingFunction, format!("T{}.", &warning.message[1..]), thing));
    }
    problems
}
