//! What the user has fired, and what each firing changed.

use std::sync::Arc;

use anyhow::{Result, bail};

use crate::play::changes::{self, StateDifference};
use crate::play::{Fired, Scenario, ScriptedState};
use crate::scene::World;
use crate::scene::thing::{EventAction, HookCause};

#[derive(Default)]
pub struct WhatIf {
    pub steps: Vec<WhatIfStep>,
}

pub struct WhatIfStep {
    fired: Fired,
    pub title: String,
    pub differences: Vec<StateDifference>,
}

impl WhatIf {
    pub fn fired(&self) -> Arc<[Fired]> {
        self.steps.iter().map(|step| step.fired.clone()).collect()
    }

    /// Another answer to what the scripts ask may change what each firing does.
    pub fn fire_again(&mut self, world: &World, scenario: &Scenario) {
        for step in std::mem::take(&mut self.steps) {
            // It was accepted before, and the same scripts run.
            _ = self.fire(world, scenario, step.fired);
        }
    }

    /// Refuses what could only call a script, while none runs.
    pub fn fire(&mut self, world: &World, scenario: &Scenario, fired: Fired) -> Result<()> {
        let (functions, acts_by_itself) = effects_of(world, &fired);
        let why_none_runs = match (world.scripts(), scenario.save_point.number()) {
            (None, _) => Some("this level has no scripts"),
            (_, None) => Some("no script runs at \"As stored\"; choose Start or a save point"),
            _ => None,
        };
        if let Some(why) = why_none_runs.filter(|_| !acts_by_itself) {
            bail!("Nothing happens, since {why}");
        }
        let all = [&self.fired()[..], std::slice::from_ref(&fired)].concat();
        let [before, after] = [&all[..all.len() - 1], &all[..]].map(|fired| ScriptedState::new(world, scenario, fired));
        let mut differences = changes::between(world, &before.state, &after.state);
        let stopped = after.outcome.and_then(|outcome| outcome.stopped);
        differences.extend(stopped.map(|warning| StateDifference { item: None, words: warning.message }));
        for function in functions {
            let is_defined = world.scripts().is_some_and(|program| program.functions.contains_key(function));
            let why = why_none_runs.or((!is_defined).then_some("no script defines it"));
            differences
                .extend(why.map(|why| StateDifference { item: None, words: format!("{function} did not run: {why}") }));
        }
        let title = match &fired {
            Fired::Thing(id) => format!("{} {}", world[*id].kind.name(), world[*id].label),
            Fired::Function(name) => format!("function {name}"),
        };
        self.steps.push(WhatIfStep { fired, title, differences });
        Ok(())
    }
}

/// The functions that it calls, and whether it also does something without them.
fn effects_of<'a>(world: &'a World, fired: &'a Fired) -> (Vec<&'a str>, bool) {
    match fired {
        Fired::Function(name) => (vec![name], false),
        &Fired::Thing(id) => {
            let thing = &world[id];
            let hooks = thing.hooks().filter(|hook| hook.cause == HookCause::Firing);
            let switches = thing.events().any(|event| event.action != EventAction::Other);
            (hooks.map(|hook| hook.function).collect(), switches || thing.open_frame().is_some())
        }
    }
}
