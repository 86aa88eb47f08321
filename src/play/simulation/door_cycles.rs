//! Doors as the game moves them: a script or a character opens one, and it shuts again by itself.
//!
//! Such a door plays its whole animation, whose first frames open it and whose last frames shut it.

use std::collections::BTreeMap;

use glam::Vec3;

use super::doors::{self, DoorMotion};
use crate::formats::oni::objects::Door;
use crate::scene::{QuadSet, State, ThingData, ThingId, World};

const STAYS_OPEN: u32 = 180;

/// A door that is not in here is shut, or is as a user has it.
#[derive(Clone, Default)]
pub struct DoorCycles(BTreeMap<ThingId, Phase>);

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Opening,
    Open { since: u32 },
    Shutting,
}

/// What a step of the doors has done.
#[derive(Default)]
pub struct DoorStep {
    pub has_moved: bool,
    pub has_changed_quads: bool,
    /// Whether the next step may change a door, even if nobody moves.
    pub is_restless: bool,
}

/// The frame of the other half of a door's animation at which it is as far open.
fn mirrored(world: &World, state: &State, door: ThingId) -> u32 {
    (2 * world[door].open_frame().unwrap_or(0)).saturating_sub(state[door].animation.opening)
}

fn last_frame(world: &World, door: ThingId) -> u32 {
    let thing = &world[door];
    let without_leaves = 2 * thing.open_frame().unwrap_or(0);
    if thing.rig.joints.is_empty() { without_leaves } else { thing.rig.frames(&world.clips) - 1 }
}

fn opens_for(world: &World, state: &State, door: ThingId, mut feet: impl Iterator<Item = Vec3>) -> bool {
    let ThingData::Door { record, .. } = &world[door].data else { return false };
    let is_near = |feet: Vec3| feet.distance_squared(world[door].position) < record.opens_within_squared;
    state[door].is_locked != Some(true) && record.flags & Door::MANUAL == 0 && feet.any(is_near)
}

impl DoorCycles {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn are_moving(&self) -> bool {
        self.0.values().any(|phase| matches!(phase, Phase::Opening | Phase::Shutting))
    }

    pub fn has(&self, door: ThingId) -> bool {
        self.0.contains_key(&door)
    }

    pub fn is_opening(&self, door: ThingId) -> bool {
        self.0.get(&door).is_some_and(|&phase| phase != Phase::Shutting)
    }

    /// Takes over a door that scripts had left open before time began.
    pub fn adopt(&mut self, state: &mut State, door: ThingId) {
        if !self.has(door) && state[door].rests_at > 0 {
            state[door].rests_at = 0;
            self.0.insert(door, Phase::Open { since: 0 });
        }
    }

    pub fn open(&mut self, world: &World, state: &mut State, door: ThingId) {
        let is_held_open = world[door].open_frame().is_none_or(|open_frame| state[door].rests_at >= open_frame);
        if is_held_open || self.is_opening(door) {
            return;
        }
        if self.has(door) {
            state[door].animation.opening = mirrored(world, state, door);
        }
        state[door].rests_at = 0;
        self.0.insert(door, Phase::Opening);
    }

    pub fn shut(&mut self, world: &World, state: &mut State, door: ThingId) {
        state[door].rests_at = 0;
        if self.is_opening(door) || (!self.has(door) && state[door].animation.opening > 0) {
            state[door].animation.opening = mirrored(world, state, door).max(state[door].animation.opening);
            self.0.insert(door, Phase::Shutting);
        }
    }

    /// Hands a door over to the user, whose doors only use the first half of the animation.
    pub fn release(&mut self, world: &World, state: &mut State, door: ThingId) {
        if self.0.remove(&door) == Some(Phase::Shutting) {
            state[door].animation.opening = mirrored(world, state, door).min(state[door].animation.opening);
        }
    }

    /// Hands every door over. Returns those that were open or opening.
    pub fn release_all(&mut self, world: &World, state: &mut State) -> Vec<ThingId> {
        let doors = Vec::from_iter(self.0.keys().copied());
        let opening = doors.iter().copied().filter(|&door| self.is_opening(door)).collect();
        for door in doors {
            self.release(world, state, door);
        }
        opening
    }

    /// Moves each door by a frame, and then opens those that `feet` are near, or that the user's player is.
    pub fn step(
        &mut self,
        world: &World,
        state: &mut State,
        hidden_by_scripts: &QuadSet,
        user: &DoorMotion,
        feet: impl Iterator<Item = Vec3> + Clone,
        tick: u32,
    ) -> DoorStep {
        let mut step = DoorStep::default();
        for door in doors::all(world) {
            let before = state[door].animation.opening;
            self.add_frame(world, state, door, tick);
            if !state[door].is_jammed {
                let is_wanted = (self.has(door) && user.is_held(door)) || opens_for(world, state, door, feet.clone());
                match self.0.get(&door) {
                    _ if is_wanted => self.open(world, state, door),
                    Some(&Phase::Open { since }) if tick - since >= STAYS_OPEN => self.shut(world, state, door),
                    _ => {}
                }
                step.is_restless |= self.has(door) && !is_wanted;
            }
            step.has_moved |= state[door].animation.opening != before;
            if state[door].animation.opening != before && (before == 0 || state[door].animation.opening == 0) {
                doors::hide_quads(world, state, hidden_by_scripts, door);
                step.has_changed_quads = true;
            }
        }
        step.is_restless |= self.are_moving();
        step
    }

    fn add_frame(&mut self, world: &World, state: &mut State, door: ThingId, tick: u32) {
        let open_frame = world[door].open_frame().unwrap_or(0);
        let next = state[door].animation.opening.saturating_add(1);
        state[door].animation.opening = match self.0.get(&door) {
            None | Some(Phase::Open { .. }) => return,
            Some(Phase::Opening) if next >= open_frame => {
                self.0.insert(door, Phase::Open { since: tick });
                open_frame
            }
            Some(Phase::Shutting) if next >= last_frame(world, door) => {
                self.0.remove(&door);
                0
            }
            Some(Phase::Opening | Phase::Shutting) => next,
        };
    }
}
