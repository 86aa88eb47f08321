//! Doors move one frame a tick towards their goal: open while the player holds them, and otherwise their resting frame.
//!
//! The resting frame is wherever the last click, script or start condition put the door. Passing by never changes it.
//! A door that is in one of the game's own [`DoorCycles`] is left to that.

use std::collections::BTreeSet;

use super::door_cycles::DoorCycles;
use crate::scene::{QuadSet, State, ThingId, ThingKind, World};

#[derive(Clone, Default)]
pub struct DoorMotion {
    /// The doors that would open for the player.
    near: BTreeSet<ThingId>,
    /// The near doors, less those that were shut by hand in the player's face.
    held: BTreeSet<ThingId>,
    moving: BTreeSet<ThingId>,
}

impl DoorMotion {
    pub fn are_moving(&self) -> bool {
        !self.moving.is_empty()
    }

    pub fn is_held(&self, door: ThingId) -> bool {
        self.held.contains(&door)
    }

    fn goal(&self, world: &World, state: &State, door: ThingId) -> u32 {
        world[door].open_frame().filter(|_| self.is_held(door)).unwrap_or(state[door].rests_at)
    }

    fn start_moving(&mut self, world: &World, state: &State, door: ThingId) {
        if state[door].animation.opening != self.goal(world, state, door) {
            self.moving.insert(door);
        }
    }

    pub fn swing(&mut self, world: &World, state: &mut State, door: ThingId, opens: bool) {
        state[door].rests_at = world[door].open_frame().filter(|_| opens).unwrap_or(0);
        self.held.remove(&door);
        self.start_moving(world, state, door);
    }

    /// Holds the doors that the player has come near, and lets go of those that the player has left.
    pub fn hold(&mut self, world: &World, state: &State, near: BTreeSet<ThingId>) {
        let before = std::mem::take(&mut self.near);
        for &door in before.symmetric_difference(&near) {
            if near.contains(&door) {
                self.held.insert(door);
            } else {
                self.held.remove(&door);
            }
            self.start_moving(world, state, door);
        }
        self.near = near;
    }

    /// Updates every door after scripts have run. Scripts may have changed any door's resting frame, or shown the quads
    /// of an open one.
    pub fn follow_scripts(&mut self, world: &World, state: &mut State, hidden_by_scripts: &QuadSet) {
        for door in all(world) {
            self.start_moving(world, state, door);
            if state[door].animation.opening > 0 {
                hide_quads(world, state, hidden_by_scripts, door);
            }
        }
    }

    pub fn yield_to(&mut self, cycles: &DoorCycles) {
        self.moving.retain(|&door| !cycles.has(door));
    }

    /// Moves each moving door by up to `frames`. Returns whether any has begun to open or has shut, which changes its
    /// quads.
    pub fn advance(&mut self, world: &World, state: &mut State, hidden_by_scripts: &QuadSet, frames: u32) -> bool {
        let mut has_changed_quads = false;
        for door in std::mem::take(&mut self.moving) {
            let from = state[door].animation.opening;
            let goal = self.goal(world, state, door);
            let to = goal.clamp(from.saturating_sub(frames), from.saturating_add(frames));
            state[door].animation.opening = to;
            if (from == 0) != (to == 0) {
                hide_quads(world, state, hidden_by_scripts, door);
                has_changed_quads = true;
            }
            self.start_moving(world, state, door);
        }
        has_changed_quads
    }
}

/// The leaves of a door that is not shut take the place of its baked quads.
pub fn hide_quads(world: &World, state: &mut State, hidden_by_scripts: &QuadSet, door: ThingId) {
    let is_open = state[door].animation.opening > 0;
    for &quad in &world[door].baked {
        state.hide(quad, is_open || hidden_by_scripts.contains(quad.index()));
    }
}

/// The doors that can open.
pub fn all(world: &World) -> impl Iterator<Item = ThingId> {
    world.things_with(ThingKind::Door, None).iter().copied().filter(|&door| world[door].open_frame().is_some())
}
