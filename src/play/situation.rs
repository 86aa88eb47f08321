//! The state at a save point, and after whatever a user has set off.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::directory::Directory;
use super::patrols::Patrols;
use super::scripted::ScriptRun;
use super::{Doors, Scenario};
use crate::scene::{Item, State, ThingId, World};
use crate::script::ScriptOutcome;
use crate::script::outcome::EffectRecord;

/// What a user has done to a level, beyond the view.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interventions {
    pub fired: Arc<[Fired]>,
    /// The frame of each door that has been moved by hand.
    pub doors: Arc<BTreeMap<ThingId, u32>>,
    /// The act that was chosen for each rig.
    pub acts: Arc<BTreeMap<ThingId, crate::scene::ClipId>>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Fired {
    Thing(ThingId),
    Function(String),
}

pub struct ScriptedState {
    /// With the baked quads of open doors still in place. See [`Self::with_doors`].
    pub state: State,
    /// `None` where no scripts ran.
    pub outcome: Option<ScriptOutcome>,
    pub directory: Directory,
    patrols: OnceLock<Patrols>,
}

impl ScriptedState {
    pub fn new(world: &World, scenario: &Scenario, fired: &[Fired]) -> Self {
        let directory = Directory::of(world);
        let mut run = ScriptRun::start(world, &directory, scenario);
        for fired in fired {
            run.fire(fired);
        }
        let (state, outcome) = run.finish();
        Self { state, outcome, directory, patrols: OnceLock::new() }
    }

    /// See [`Scenario::doubts`].
    pub fn doubts(world: &World, scenario: &Scenario) -> Vec<String> {
        // The usual scenario needs no run to be above doubt.
        if *scenario == Scenario::default() {
            return Vec::new();
        }
        scenario.doubts(world.scripts().map(AsRef::as_ref), Self::new(world, scenario, &[]).outcome.as_ref())
    }

    /// With the doors as the scripts leave them.
    pub fn state_of(world: &World, scenario: &Scenario, fired: &[Fired]) -> State {
        Self::new(world, scenario, fired).with_scripted_doors(world)
    }

    pub fn with_scripted_doors(&self, world: &World) -> State {
        self.with_doors(world, None, &BTreeMap::new())
    }

    /// They are routed when they are first asked for.
    pub fn patrols(&self, world: &World) -> &Patrols {
        self.patrols.get_or_init(|| Patrols::new(world, &self.state))
    }

    /// Sets the doors, and hides the baked quads of those that are not shut.
    pub fn with_doors(&self, world: &World, all: Option<Doors>, moved: &BTreeMap<ThingId, u32>) -> State {
        let mut state = self.state.clone();
        for (id, open_frame) in world.things().filter_map(|(id, thing)| Some((id, thing.open_frame()?))) {
            let opening = &mut state.things[id.index()].animation.opening;
            *opening = moved.get(&id).copied().or(all.map(|all| all.frame(open_frame))).unwrap_or(*opening);
            if *opening > 0 {
                for &quad in &world[id].baked {
                    state.hide(quad, true);
                }
            }
        }
        state
    }

    /// What the run did to an item, in order.
    pub fn records_of(&self, item: Item) -> impl Iterator<Item = &EffectRecord> {
        let records = self.outcome.iter().flat_map(|outcome| &outcome.records);
        records.filter(move |record| self.directory.names(&record.effect.subject, item))
    }
}
