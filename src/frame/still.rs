//! A frame's input that owns its parts, for whoever has a view and no running simulation.

use std::sync::Arc;

use glam::UVec2;

use super::{FrameBuilder, FrameInput, Pace};
use crate::play::Simulation;
use crate::scene::World;
use crate::view::View;
use crate::view::annotations::Annotations;
use crate::visibility::Effort;

pub struct Still {
    pub world: Arc<World>,
    pub simulation: Simulation,
    pub view: View,
    pub annotations: Annotations,
    pub pixels: UVec2,
}

impl Still {
    /// Runs the level up to the view's tick.
    pub fn new(world: Arc<World>, view: View, pixels: UVec2) -> Self {
        Self { simulation: view.time.simulate(&world), world, view, annotations: Annotations::default(), pixels }
    }

    /// Changes the view. The scripts run again only if it starts from other conditions.
    pub fn set_view(&mut self, view: View) {
        self.simulation.set_start(&self.world, view.time.start());
        self.simulation.seek(&self.world, view.time.tick);
        self.view = view;
        self.view.camera = self.view.directed_camera(&self.world, &self.simulation).unwrap_or(self.view.camera);
    }

    pub fn input(&self) -> FrameInput<'_> {
        let Self { world, simulation, view, annotations, pixels } = self;
        FrameInput { world, simulation, view, annotations, pixels: *pixels }
    }

    /// Builds the frame that a camera sees once it has stood still for a while.
    pub fn settled(&self) -> FrameBuilder {
        let mut builder = FrameBuilder::new(self.world.clone(), Effort::THOROUGH);
        builder.build(self.input(), Pace::Settled);
        builder
    }
}
