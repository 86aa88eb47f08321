//! Runs the level in step with a path that is being played or filmed.

use super::CameraPath;
use crate::play::{SavePoint, Simulation, StartConditions};
use crate::scene::World;

/// A player must be used with only one path and one world.
#[derive(Default)]
pub struct TakePlayer {
    /// Whatever is set here takes the place of what a take starts from.
    overrides: StartConditions,
    running: Option<(Excerpt, Simulation)>,
}

/// The part of a take that a simulation replays.
#[derive(Clone, Copy, PartialEq)]
struct Excerpt {
    /// The take's place in the path's list.
    take: usize,
    /// Inputs after this tick are left out, so that the keyframes before a recording show none of it.
    last_tick: u32,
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
        let excerpt = Excerpt { take: time.take, last_tick: path.lead_in_ends_at(tick).unwrap_or(u32::MAX) };
        self.running.take_if(|(running, _)| *running != excerpt);
        let (_, simulation) = self.running.get_or_insert_with(|| {
            let take = path.take(time.take);
            (excerpt, take.simulate(world, overridden(&take.start, &self.overrides), excerpt.last_tick))
        });
        simulation.seek(world, time.tick);
    }
}

fn overridden(own: &StartConditions, overrides: &StartConditions) -> StartConditions {
    let mut scenario = own.scenario.clone();
    if overrides.scenario.save_point != SavePoint::default() {
        scenario.save_point = overrides.scenario.save_point;
    }
    for assumption in overrides.scenario.assumptions.iter() {
        scenario.assumptions.set(assumption);
    }
    StartConditions {
        scenario,
        doors: overrides.doors.or(own.doors),
        act: overrides.act.or(own.act),
        play: overrides.play.clone().or(own.play.clone()),
        walks_patrols: overrides.walks_patrols || own.walks_patrols,
    }
}
