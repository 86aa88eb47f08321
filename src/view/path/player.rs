//! Runs the level in step with a path that is being played or filmed.

use super::CameraPath;
use crate::play::{Simulation, StartConditions};
use crate::scene::World;

/// A player must be used with only one path and one world.
#[derive(Default)]
pub struct TakePlayer {
    /// Whatever is set here takes the place of what a take starts from.
    overrides: StartConditions,
    /// The take that is running, by its place in the path's list.
    running: Option<(usize, Simulation)>,
}

impl TakePlayer {
    pub fn overriding(overrides: StartConditions) -> Self {
        Self { overrides, running: None }
    }

    /// The simulation of the running take. `None` for a path that was not recorded.
    pub fn simulation(&self) -> Option<&Simulation> {
        self.running.as_ref().map(|(_, simulation)| simulation)
    }

    /// Brings the simulation to the level's time at a tick of the path.
    pub fn seek(&mut self, world: &World, path: &CameraPath, tick: f32) {
        let Some(time) = path.time_at(tick) else { return };
        self.running.take_if(|(take, _)| *take != time.take);
        let (_, simulation) = self.running.get_or_insert_with(|| {
            let take = path.take(time.take);
            (time.take, take.simulate(world, overridden(&take.start, &self.overrides)))
        });
        simulation.seek(world, time.tick);
    }
}

fn overridden(own: &StartConditions, overrides: &StartConditions) -> StartConditions {
    let scenario = if overrides.scenario == Default::default() { &own.scenario } else { &overrides.scenario };
    StartConditions {
        scenario: scenario.clone(),
        doors: overrides.doors.or(own.doors),
        act: overrides.act.or(own.act),
        walks_patrols: overrides.walks_patrols || own.walks_patrols,
    }
}
