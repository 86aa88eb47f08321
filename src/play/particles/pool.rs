//! The particles of one effect. Slots are used again, so an effect that has reached its size allocates nothing.

use std::ops::{Index, IndexMut};

use glam::{Mat3, Vec3};

use super::dice::Datum;
use crate::formats::limits::PARTICLE_ACTIONS;
use crate::scene::particles::{ClassId, ParticleLibrary};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    pub velocity: Vec3,
    pub axes: Mat3,
}

/// Names a particle. It stays safe to ask about after the particle has died.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle {
    slot: u32,
    /// The number of births up to this one.
    pub serial: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    pub class: ClassId,
    /// In the space of the effect's moving object if the particle hangs, and otherwise in the world.
    pub pose: Pose,
    pub hangs: bool,
    pub is_hidden: bool,
    /// The tick from which its own clock counts.
    pub clock_began: i64,
    /// What it adds to the time of a texture that starts at random.
    pub frame: u16,
    /// The steps that it has left. `None` is endless.
    pub(super) life: Option<u32>,
    pub(super) fade: Option<Fade>,
    pub(super) link: Option<Handle>,
    /// Where its emitter put it, from its parent.
    pub(super) offset: Vec3,
    pub(super) off: ActionSet,
    pub(super) orients: bool,
    pub(super) is_stuck: bool,
    pub(super) is_dying: bool,
    pub(super) has_stepped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fade {
    pub from_alpha: f32,
    pub steps: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct ActionSet([u32; PARTICLE_ACTIONS / 32]);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EmitterState {
    pub is_on: bool,
    /// The steps until its next burst.
    pub wait: f32,
    pub bursts: u32,
    pub last_child: Option<Handle>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Pool {
    particles: Vec<Particle>,
    /// The serial of the particle in each slot, or 0 if the slot is free.
    serials: Vec<u32>,
    free: Vec<u32>,
    /// Oldest first. The dead stay here until the next sweep.
    order: Vec<Handle>,
    births: u32,
    /// Each slot has as many of these as the class with the most.
    variables: Vec<Datum>,
    variables_a_slot: usize,
    emitters: Vec<EmitterState>,
    emitters_a_slot: usize,
}

impl Pose {
    pub fn at_rest(position: Vec3, axes: Mat3) -> Self {
        Self { position, velocity: Vec3::ZERO, axes }
    }

    pub fn is_finite(&self) -> bool {
        self.position.is_finite() && self.velocity.is_finite()
    }
}

impl Particle {
    /// The alpha of a particle that is fading, which takes the place of its class's.
    pub fn faded_alpha(&self) -> Option<f32> {
        let Fade { from_alpha, steps } = self.fade?;
        Some(from_alpha * self.life.unwrap_or(steps).min(steps) as f32 / steps as f32)
    }
}

impl ActionSet {
    pub fn of_first(bits: u32) -> Self {
        let mut set = Self::default();
        set.0[0] = bits;
        set
    }

    pub fn contains(&self, action: usize) -> bool {
        self.0[action / 32] >> (action % 32) & 1 != 0
    }

    pub fn set(&mut self, action: usize, is_in: bool) {
        let word = &mut self.0[action / 32];
        *word = *word & !(1 << (action % 32)) | u32::from(is_in) << (action % 32);
    }
}

impl EmitterState {
    pub fn new(is_on: bool) -> Self {
        Self { is_on, wait: 0.01, ..Self::default() }
    }
}

impl Pool {
    pub fn clear(&mut self, library: &ParticleLibrary) {
        self.particles.clear();
        self.serials.clear();
        self.free.clear();
        self.order.clear();
        self.variables.clear();
        self.emitters.clear();
        self.births = 0;
        self.variables_a_slot = library.most_variables;
        self.emitters_a_slot = library.most_emitters;
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.particles.clone_from(&other.particles);
        self.serials.clone_from(&other.serials);
        self.free.clone_from(&other.free);
        self.order.clone_from(&other.order);
        self.variables.clone_from(&other.variables);
        self.emitters.clone_from(&other.emitters);
        self.births = other.births;
        self.variables_a_slot = other.variables_a_slot;
        self.emitters_a_slot = other.emitters_a_slot;
    }

    pub fn len(&self) -> usize {
        self.particles.len() - self.free.len()
    }

    /// Its variables and its emitters are left for the caller to set.
    pub fn add(&mut self, particle: Particle) -> Handle {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.particles.push(particle);
            self.serials.push(0);
            self.variables.resize(self.particles.len() * self.variables_a_slot, Datum::NOTHING);
            self.emitters.resize(self.particles.len() * self.emitters_a_slot, EmitterState::default());
            self.particles.len() as u32 - 1
        });
        self.births += 1;
        let handle = Handle { slot, serial: self.births };
        self.particles[slot as usize] = particle;
        self.serials[slot as usize] = handle.serial;
        self.order.push(handle);
        handle
    }

    pub fn remove(&mut self, handle: Handle) {
        self.serials[handle.slot as usize] = 0;
        self.free.push(handle.slot);
    }

    /// Takes the dead out of the order.
    pub fn sweep(&mut self) {
        if self.order.len() > self.len() {
            self.order.retain(|handle| self.serials[handle.slot as usize] == handle.serial);
        }
    }

    pub fn is_alive(&self, handle: Handle) -> bool {
        self.serials[handle.slot as usize] == handle.serial
    }

    /// Oldest first. After a sweep, all of them are alive.
    pub fn handles(&self) -> &[Handle] {
        &self.order
    }

    pub fn variables(&self, handle: Handle) -> &[Datum] {
        &self.variables[handle.slot as usize * self.variables_a_slot..][..self.variables_a_slot]
    }

    pub fn variables_mut(&mut self, handle: Handle) -> &mut [Datum] {
        &mut self.variables[handle.slot as usize * self.variables_a_slot..][..self.variables_a_slot]
    }

    pub fn emitter(&self, handle: Handle, index: usize) -> &EmitterState {
        &self.emitters[handle.slot as usize * self.emitters_a_slot + index]
    }

    pub fn emitter_mut(&mut self, handle: Handle, index: usize) -> &mut EmitterState {
        &mut self.emitters[handle.slot as usize * self.emitters_a_slot + index]
    }
}

impl Index<Handle> for Pool {
    type Output = Particle;

    fn index(&self, handle: Handle) -> &Particle {
        &self.particles[handle.slot as usize]
    }
}

impl IndexMut<Handle> for Pool {
    fn index_mut(&mut self, handle: Handle) -> &mut Particle {
        &mut self.particles[handle.slot as usize]
    }
}
