//! What the user has fired, and what each firing changed.

use std::sync::Arc;

use crate::play::changes::{self, Difference};
use crate::play::{Fired, Scenario, Situation};
use crate::scene::World;

#[derive(Default)]
pub struct WhatIf {
    pub steps: Vec<Step>,
}

pub struct Step {
    fired: Fired,
    pub title: String,
    pub differences: Vec<Difference>,
}

impl WhatIf {
    pub fn fired(&self) -> Arc<[Fired]> {
        self.steps.iter().map(|step| step.fired.clone()).collect()
    }

    /// Another answer to what the scripts ask may change what each firing does.
    pub fn fire_again(&mut self, world: &World, scenario: &Scenario) {
        for step in std::mem::take(&mut self.steps) {
            self.fire(world, scenario, step.fired);
        }
    }

    pub fn fire(&mut self, world: &World, scenario: &Scenario, fired: Fired) {
        let all = [&self.fired()[..], std::slice::from_ref(&fired)].concat();
        let [before, after] = [&all[..all.len() - 1], &all[..]].map(|fired| Situation::new(world, scenario, fired));
        let mut differences = changes::between(world, &before.state, &after.state);
        let stopped = after.outcome.and_then(|outcome| outcome.stopped);
        differences.extend(stopped.map(|warning| Difference { item: None, words: warning.message }));
        let title = match &fired {
            Fired::Thing(id) => format!("{} {}", world[*id].kind.name(), world[*id].label),
            Fired::Function(name) => format!("function {name}"),
        };
        self.steps.push(Step { fired, title, differences });
    }
}
