//! Which functions a firing calls, and the report of what it changed.

use anyhow::{Result, bail};

use super::input::Fired;
use super::scripts::ScriptRunner;
use crate::play::Scenario;
use crate::play::changes::{self, StateDifference};
use crate::scene::thing::{EventAction, HookCause};
use crate::scene::{State, ThingData, ThingId, ThingKind, World};

pub struct Firing {
    pub fired: Fired,
    /// The words that follow "Fired" in the report, such as `console lectern`.
    pub title: String,
    pub differences: Vec<StateDifference>,
}

impl Firing {
    pub(super) fn new(
        world: &World,
        scenario: &Scenario,
        fired: &Fired,
        functions: &[&str],
        [before, after]: [&State; 2],
        scripts: &ScriptRunner,
    ) -> Self {
        let mut differences = changes::between(world, before, after);
        if let Some(warning) = scripts.outcome().and_then(|outcome| outcome.stopped.as_ref()) {
            differences.push(StateDifference::remark(warning.message.clone()));
        }
        for &function in functions {
            let is_defined = world.scripts().is_some_and(|program| program.functions.contains_key(function));
            let undefined = (!is_defined).then_some("no script defines it");
            if let Some(why) = why_no_script_runs(world, scenario).or(undefined) {
                differences.push(StateDifference::remark(format!("{function} did not run: {why}")));
            }
        }
        Self { fired: fired.clone(), title: title_of(world, fired), differences }
    }
}

fn title_of(world: &World, fired: &Fired) -> String {
    let named = |id: ThingId| format!("{} {}", world[id].kind.name(), world[id].label);
    match *fired {
        Fired::Function(ref name) => format!("function {name}"),
        Fired::Thing(id) => named(id),
        Fired::Entry(id) => format!("{} by walking in", named(id)),
        Fired::Exit(id) => format!("{} by walking out", named(id)),
    }
}

fn why_no_script_runs(world: &World, scenario: &Scenario) -> Option<&'static str> {
    match (world.scripts(), scenario.save_point.number()) {
        (None, _) => Some("this level has no scripts"),
        (_, None) => Some("no script runs at \"As stored\"; choose Start or a save point"),
        _ => None,
    }
}

/// Fails if the firing could only call a script, and none runs.
pub fn check(world: &World, scenario: &Scenario, fired: &Fired) -> Result<()> {
    let acts_by_itself = fired.thing().is_some_and(|id| {
        world[id].open_frame().is_some() || world[id].events().any(|event| event.action != EventAction::Other)
    });
    match why_no_script_runs(world, scenario) {
        Some(why) if !acts_by_itself => bail!("Nothing happens, since {why}"),
        _ => Ok(()),
    }
}

/// The script functions that a firing calls. A walker sets off a volume as in the game: its parent's scripts run too,
/// and none that is marked to run once runs again. A user who fires the volume gets its own scripts each time.
pub fn functions_of<'a>(world: &'a World, state: &State, fired: &'a Fired) -> Vec<&'a str> {
    if let Fired::Function(name) = fired {
        return vec![name];
    }
    let functions_of_one = |id: ThingId| {
        let (cause, has_run) = match fired {
            Fired::Exit(_) => (HookCause::Exit, state[id].was_left),
            Fired::Entry(_) => (HookCause::Firing, state[id].is_used),
            _ => (HookCause::Firing, false),
        };
        let hooks = world[id].hooks().filter(move |hook| hook.cause == cause && !(hook.runs_once && has_run));
        hooks.map(|hook| hook.function)
    };
    things_set_off(world, fired).flat_map(functions_of_one).collect()
}

/// What was fired, and for a walker the volume's parent as well.
pub fn things_set_off(world: &World, fired: &Fired) -> impl Iterator<Item = ThingId> {
    let parent = match *fired {
        Fired::Entry(volume) | Fired::Exit(volume) => parent_of(world, volume),
        Fired::Thing(_) | Fired::Function(_) => None,
    };
    fired.thing().into_iter().chain(parent)
}

fn parent_of(world: &World, volume: ThingId) -> Option<ThingId> {
    let ThingData::Volume(record) = &world[volume].data else { return None };
    let parents = world.things_with(ThingKind::Volume, Some(record.parent));
    parents.iter().copied().find(|&parent| record.parent != 0 && parent != volume)
}
