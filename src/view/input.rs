//! The one input from which a frame is built.

use glam::UVec2;

use super::View;
use super::annotations::Annotations;
use crate::play::Simulation;
use crate::scene::{State, World};

#[derive(Clone, Copy)]
pub struct FrameInput<'a> {
    pub world: &'a World,
    /// The state and the tick come from here. The view's time only says how a simulation is to be started.
    pub simulation: &'a Simulation,
    pub view: &'a View,
    pub annotations: &'a Annotations,
    pub pixels: UVec2,
}

impl<'a> FrameInput<'a> {
    pub fn state(&self) -> &'a State {
        self.simulation.state()
    }

    pub fn tick(&self) -> u32 {
        self.simulation.tick()
    }
}
