//! The inputs of a recording, from which a film makes the level do again what it did.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::CameraPath;
use crate::play::{Fired, Input, InputAction, Simulation, StartConditions};
use crate::scene::{ThingKey, ThingKind, World};
use crate::support::text::abridged;

pub const MOST_TAKES: usize = 256;
/// The most inputs in all takes together, which is over an hour of walking.
pub const MOST_INPUTS: usize = 250_000;
/// An input that is not a step may run scripts or visit every door, so fewer of those are allowed.
pub const MOST_ACTIONS: usize = 4000;
/// A warning names at most this many things.
const MOST_LISTED: usize = 8;

/// One unbroken stretch of recording.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Take {
    pub start: StartConditions,
    /// The inputs, including those from before the recording began. Their ticks do not fall.
    pub inputs: Vec<Input<ThingKey>>,
}

/// A tick of the simulation that a take gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TakeTime {
    /// The take's place in the path's list.
    pub take: usize,
    pub tick: u32,
}

impl Take {
    /// Makes a simulation that replays the take up to `last_tick`. Inputs that name things the world lacks are left out.
    pub fn simulate(&self, world: &World, start: StartConditions, last_tick: u32) -> Simulation {
        let inputs = self.inputs.iter().take_while(|input| input.tick <= last_tick);
        let inputs = inputs.filter_map(|input| input.renamed(|key| world.find(key)));
        Simulation::replaying(world, start, inputs.collect())
    }

    /// Lists the parts of the take that can do nothing.
    fn slips(&self, world: &World) -> BTreeSet<String> {
        let program = world.scripts().map(AsRef::as_ref);
        let mut slips = BTreeSet::from_iter(self.start.scenario.doubts_about_save_point(program));
        slips.extend(self.start.check_play(program).err().map(|refusal| refusal.to_string()));
        let is_defined = |name: &str| program.is_some_and(|program| program.functions.contains_key(name));
        let is_inert =
            |key| world.find(key).is_some_and(|id| !world[id].can_be_fired() && world[id].open_frame().is_none());
        let mut has_player = false;
        for input in &self.inputs {
            match input.action {
                InputAction::PlacePlayer(_) => has_player = true,
                InputAction::RemovePlayer => has_player = false,
                _ => {}
            }
            slips.extend(match &input.action {
                InputAction::Walk(_) if !has_player => Some("a walk has no place before it".into()),
                InputAction::Swing { door, .. } if door.kind != ThingKind::Door => {
                    Some(format!("{door} is not a door"))
                }
                InputAction::Fire(Fired::Thing(key)) if is_inert(key) => Some(format!("{key} cannot be fired")),
                InputAction::Fire(Fired::Entry(key) | Fired::Exit(key)) if key.kind != ThingKind::Volume => {
                    Some(format!("{key} is not a trigger volume"))
                }
                InputAction::Fire(Fired::Function(name)) if !is_defined(name) => {
                    Some(format!("no script defines {name}"))
                }
                _ => None,
            });
        }
        slips
    }
}

impl CameraPath {
    pub fn take(&self, index: usize) -> &Take {
        &self.takes[index]
    }

    /// Whether a function was played while it was recorded.
    pub fn has_a_play(&self) -> bool {
        self.takes.iter().any(|take| take.start.play.is_some())
    }

    /// Adds an empty take, and returns its place in the list.
    pub fn begin_take(&mut self, start: StartConditions) -> usize {
        self.takes.push(Arc::new(Take { start, inputs: Vec::new() }));
        self.takes.len() - 1
    }

    /// Adds to the last take, unless that would pass a limit.
    pub fn record_inputs(&mut self, world: &World, inputs: &[Input]) -> Result<()> {
        let keyed =
            Vec::from_iter(inputs.iter().filter_map(|input| input.renamed(|&id| Some(world.key_of(id).clone()))));
        self.check_room_for(&keyed)?;
        if let Some(take) = self.takes.last_mut() {
            Arc::make_mut(take).inputs.extend(keyed);
        }
        Ok(())
    }

    pub(super) fn check_room_for(&self, more: &[Input<ThingKey>]) -> Result<()> {
        let is_action =
            |input: &&Input<ThingKey>| !matches!(input.action, InputAction::Walk(_) | InputAction::MoveDoors);
        let count = self.takes.iter().map(|take| take.inputs.len()).sum::<usize>() + more.len();
        ensure!(self.takes.len() <= MOST_TAKES, "a path may have {MOST_TAKES} takes");
        ensure!(count <= MOST_INPUTS, "a path may have 250,000 inputs");
        if more.iter().any(|input| is_action(&input)) {
            let actions = self.takes.iter().flat_map(|take| &take.inputs).chain(more).filter(is_action);
            ensure!(actions.count() <= MOST_ACTIONS, "a path may have 4,000 inputs that are not steps");
        }
        Ok(())
    }

    /// The level's time at a tick of the path. It is `None` if no keyframe was recorded.
    ///
    /// Between two keyframes of one take it is interpolated. Elsewhere it runs at its own pace, on from the last
    /// recorded keyframe or up to the first. If the level had not run for that long, it runs from 0, and is set back
    /// when the recording begins.
    pub fn time_at(&self, tick: f32) -> Option<TakeTime> {
        let (before, after) = self.keyframes.split_at(self.keyframes.partition_point(|own| own.tick as f32 <= tick));
        let recorded = |keyframe: &super::Keyframe| Some((keyframe.tick as f32, keyframe.recorded?));
        let next = after.iter().find_map(recorded);
        let last = before.iter().rev().find_map(recorded);
        let (from_tick, from) = last.or(next)?;
        if last.is_none() && (from.tick as f32) < from_tick {
            return Some(TakeTime { tick: tick as u32, ..from });
        }
        let pace = match next {
            Some((to_tick, to)) if last.is_some() && to.take == from.take => {
                (to.tick - from.tick) as f32 / (to_tick - from_tick)
            }
            _ => 1.0,
        };
        let ticks = ((tick - from_tick) * pace).floor() as i32;
        Some(TakeTime { tick: from.tick.saturating_add_signed(ticks), ..from })
    }

    /// For a tick of the path before the first recorded keyframe, returns the level's time at that keyframe.
    pub(super) fn lead_in_ends_at(&self, tick: f32) -> Option<u32> {
        let first = self.keyframes.iter().find(|keyframe| keyframe.recorded.is_some())?;
        first.recorded.filter(|_| tick < first.tick as f32).map(|time| time.tick)
    }

    /// Says what the takes ask for in vain, as when one was typed wrongly or recorded in another level.
    pub fn warnings_for(&self, world: &World) -> Vec<String> {
        let inputs = self.takes.iter().flat_map(|take| &take.inputs);
        let missing: BTreeSet<_> =
            inputs.filter_map(|input| input.action.thing()).filter(|key| world.find(key).is_none()).collect();
        let mut warnings = Vec::new();
        if !missing.is_empty() {
            let names = abridged(missing.iter(), MOST_LISTED);
            warnings.push(format!(
                "the path was recorded with things that {} lacks, so nothing happens to them: {names}",
                world.name
            ));
        }
        let slips: BTreeSet<String> = self.takes.iter().flat_map(|take| take.slips(world)).collect();
        if !slips.is_empty() {
            warnings.push(format!("in the path, {}", abridged(slips.iter(), MOST_LISTED)));
        }
        warnings
    }

    /// Drops the takes that no keyframe is from.
    pub fn drop_unused_takes(&mut self) {
        let old_takes = std::mem::take(&mut self.takes);
        let mut last_kept = None;
        for time in self.keyframes.iter_mut().filter_map(|keyframe| keyframe.recorded.as_mut()) {
            if last_kept != Some(time.take) {
                last_kept = Some(time.take);
                self.takes.push(old_takes[time.take].clone());
            }
            time.take = self.takes.len() - 1;
        }
    }
}
