//! All that decides how a level stands for a check, a survey or an export.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Doors, Fired, Scenario, Simulation};
use crate::scene::{State, ThingId, World};

/// The scenario, the firings and the doors that an answer was computed for. The answer holds while these stay the same.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub scenario: Scenario,
    pub fired: Vec<Fired>,
    pub all_doors: Option<Doors>,
    /// The frame of each door that rests elsewhere than `all_doors`, or else the scripts, would have it.
    pub moved_doors: BTreeMap<ThingId, u32>,
}

impl From<Scenario> for Setup {
    fn from(scenario: Scenario) -> Self {
        Self { scenario, ..Self::default() }
    }
}

impl Setup {
    pub fn simulation(&self, world: &World) -> Simulation {
        Simulation::of_setup(world, self)
    }

    pub fn state(&self, world: &World) -> State {
        self.simulation(world).into_state()
    }

    /// The same setup in a revision of its world. `None` if it names a thing that is gone.
    pub fn revised(&self, old: &World, new: &World) -> Option<Self> {
        let find = |thing: ThingId| new.counterpart_of(old, thing);
        let fired = self.fired.iter().map(|fired| fired.renamed(|&thing| find(thing)));
        let doors = self.moved_doors.iter().map(|(&door, &frame)| Some((find(door)?, frame)));
        Some(Self { fired: fired.collect::<Option<_>>()?, moved_doors: doors.collect::<Option<_>>()?, ..self.clone() })
    }

    /// Says in words what is different in a later setup.
    pub fn change_to(&self, later: &Self) -> Option<&'static str> {
        let changes = [
            (self.scenario.save_point != later.scenario.save_point, "the save point has changed"),
            (self.scenario.assumptions != later.scenario.assumptions, "an assumption has changed"),
            (self.fired != later.fired, "something was fired or taken back"),
            (self.all_doors != later.all_doors || self.moved_doors != later.moved_doors, "doors have moved"),
        ];
        changes.into_iter().find_map(|(differs, words)| differs.then_some(words))
    }
}
