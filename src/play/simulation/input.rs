//! What a user does to a running level.
//!
//! `T` is what names a thing: its id in a simulation, and its key in a recording, which must outlast a new build.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::formats::oni::particle::ParticleVerb;
use crate::play::keys::WalkInput;
use crate::scene::ThingId;

#[derive(Clone, Debug, PartialEq)]
pub struct Input<T = ThingId> {
    pub tick: u32,
    pub action: InputAction<T>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum InputAction<T = ThingId> {
    Fire(Fired<T>),
    /// Starts a door opening or shutting, whether it is locked or not.
    Swing {
        door: T,
        opens: bool,
    },
    /// Puts every door where the start conditions, or else the scripts, have it.
    ResetDoors,
    /// Moves the doors on by one frame within a tick, which is how they swing while time is paused.
    MoveDoors,
    /// Brings every door and every animation that a firing started to its end.
    Settle,
    /// Plays one of a rig's animations, by its place in the rig's list.
    Act {
        thing: T,
        act: u32,
    },
    /// Tells one record what a script's `particle` command would.
    Command {
        particle: T,
        verb: ParticleVerb,
    },
    /// Puts a player with full health at these feet.
    PlacePlayer(Vec3),
    /// Moves the player by one step. The steps alone decide the way, whichever ticks they fall on.
    Walk(WalkInput),
    RemovePlayer,
}

/// Something that sets off events and scripts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fired<T = ThingId> {
    Thing(T),
    Function(String),
    /// The player has walked into a trigger volume.
    Entry(T),
    /// The player has walked out of a trigger volume.
    Exit(T),
}

impl<T> Input<T> {
    /// The same input with its thing named in another way, or `None` if `rename` finds no name.
    pub fn renamed<U>(&self, rename: impl FnOnce(&T) -> Option<U>) -> Option<Input<U>> {
        let action = match &self.action {
            InputAction::Fire(fired) => InputAction::Fire(fired.renamed(rename)?),
            InputAction::Swing { door, opens } => InputAction::Swing { door: rename(door)?, opens: *opens },
            InputAction::Act { thing, act } => InputAction::Act { thing: rename(thing)?, act: *act },
            InputAction::Command { particle, verb } => {
                InputAction::Command { particle: rename(particle)?, verb: *verb }
            }
            InputAction::ResetDoors => InputAction::ResetDoors,
            InputAction::MoveDoors => InputAction::MoveDoors,
            InputAction::Settle => InputAction::Settle,
            InputAction::PlacePlayer(feet) => InputAction::PlacePlayer(*feet),
            InputAction::Walk(input) => InputAction::Walk(*input),
            InputAction::RemovePlayer => InputAction::RemovePlayer,
        };
        Some(Input { tick: self.tick, action })
    }
}

impl<T> InputAction<T> {
    pub fn thing(&self) -> Option<&T> {
        match self {
            Self::Fire(Fired::Thing(thing) | Fired::Entry(thing) | Fired::Exit(thing))
            | Self::Swing { door: thing, .. }
            | Self::Command { particle: thing, .. }
            | Self::Act { thing, .. } => Some(thing),
            _ => None,
        }
    }

    pub(super) fn runs_scripts(&self) -> bool {
        matches!(self, Self::Fire(_) | Self::Settle)
    }

    pub(super) fn moves_player(&self) -> bool {
        matches!(self, Self::PlacePlayer(_) | Self::Walk(_) | Self::RemovePlayer)
    }
}

impl<T> Fired<T> {
    /// See [`Input::renamed`].
    pub fn renamed<U>(&self, rename: impl FnOnce(&T) -> Option<U>) -> Option<Fired<U>> {
        Some(match self {
            Self::Thing(thing) => Fired::Thing(rename(thing)?),
            Self::Entry(thing) => Fired::Entry(rename(thing)?),
            Self::Exit(thing) => Fired::Exit(rename(thing)?),
            Self::Function(name) => Fired::Function(name.clone()),
        })
    }
}

impl Fired {
    pub fn thing(&self) -> Option<ThingId> {
        match *self {
            Self::Thing(id) | Self::Entry(id) | Self::Exit(id) => Some(id),
            Self::Function(_) => None,
        }
    }
}
