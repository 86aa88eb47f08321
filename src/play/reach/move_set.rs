//! Tries every move from one place. That depends on nothing but the solids near it.

use std::sync::{Mutex, PoisonError};

use glam::Vec3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::DIRECTIONS;
use super::moves::{Gait, Move, MoveAttempt, MoveEnding};
use crate::play::keys::Keys;
use crate::play::surroundings::REACH;
use crate::play::sweep::Contact;
use crate::play::walker::{Terrain, Walker};
use crate::scene::{Aabb, QuadId};
use crate::support::crew::SharedWork;
use crate::support::progress::Progress;

/// A body that stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stand {
    pub feet: Vec3,
    /// The health that was lost on the way here, as a share of full health.
    pub harm: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct MoveSet {
    /// The moves that end standing, in the order in which they were tried.
    pub arrivals: Vec<(Move, Stand)>,
    pub escapes: Vec<Move>,
    /// The quads of doors that a body ran into.
    pub met: Vec<QuadId>,
    /// No solid outside this box had any effect.
    pub region: Aabb,
}

/// Walkers that wait for their next move set, with the solids that they know. Neighbouring move sets share those.
#[derive(Default)]
pub struct IdleWalkers(Mutex<Vec<Walker>>);

pub struct MovePlayer<'a> {
    pub terrain: Terrain<'a>,
    pub walkers: &'a IdleWalkers,
    pub progress: &'a Progress,
}

impl SharedWork for MovePlayer<'_> {
    type Order = Stand;
    type Reply = MoveSet;

    fn carry_out(&self, orders: &[Stand]) -> Vec<MoveSet> {
        let idle = || self.walkers.0.lock().unwrap_or_else(PoisonError::into_inner);
        let go_out = |&from: &Stand| {
            if self.progress.is_cancelled() {
                return MoveSet::default();
            }
            let mut walker = idle().pop().unwrap_or_else(|| Walker::new(from.feet));
            let move_set = MoveSet::from_place(self.terrain, &mut walker, from);
            idle().push(walker);
            move_set
        };
        orders.par_iter().map(go_out).collect()
    }
}

impl MoveSet {
    fn from_place(terrain: Terrain, walker: &mut Walker, from: Stand) -> Self {
        let mut move_set = Self { region: Aabb::at(from.feet), ..Self::default() };
        for turn in 0..DIRECTIONS {
            let mut try_gait = |gait: Gait| {
                let plain = Move { gait, turn, extra_keys: Keys::empty() };
                let mut attempt = move_set.attempt(terrain, walker, from, plain);
                if !attempt.helpful_keys.is_empty() {
                    let helped = Move { extra_keys: attempt.helpful_keys, ..plain };
                    attempt.left_the_floor |= move_set.attempt(terrain, walker, from, helped).left_the_floor;
                }
                attempt
            };
            // A drop and a hop differ from the move before them only where that met an edge or an obstacle.
            if try_gait(Gait::Run).left_the_floor {
                try_gait(Gait::Drop);
            }
            if !try_gait(Gait::Leap).was_plain {
                try_gait(Gait::Hop);
            }
        }
        move_set.arrivals.shrink_to_fit();
        move_set.region = Aabb { min: move_set.region.min + REACH.min, max: move_set.region.max + REACH.max };
        move_set
    }

    fn attempt(&mut self, terrain: Terrain, walker: &mut Walker, from: Stand, step: Move) -> MoveAttempt {
        walker.restart(from.feet);
        walker.harm = from.harm;
        walker.overlooks_plain_walls = true;
        let attempt = step.play(terrain, walker, |_, walker| {
            self.region = self.region.union(Aabb::at(walker.feet));
            if let Some(Contact { quad, .. }) = walker.obstacle
                && terrain.solids.is_of_a_door(quad)
                && !self.met.contains(&quad)
            {
                self.met.push(quad);
            }
        });
        match attempt.ending {
            MoveEnding::Stands => self.arrivals.push((step, Stand { feet: walker.feet, harm: walker.harm })),
            MoveEnding::Escapes => self.escapes.push(step),
            MoveEnding::Fails => {}
        }
        attempt
    }
}
