//! What one picture shows of a world.

use super::compute_vis::DrawList;
use super::culler::Culler;
use super::posed::PosedInstances;
use crate::play::ScriptedState;
use crate::scene::thing::Route;
use crate::scene::{Projection, QuadId, Ray, State, ThingId, World};
use crate::view::View;

#[derive(Clone, Copy)]
pub struct VisibleSet<'a> {
    pub world: &'a World,
    pub situation: &'a ScriptedState,
    pub state: &'a State,
    pub view: &'a View,
    pub projection: &'a Projection,
    pub culler: &'a Culler,
    pub posed: &'a PosedInstances,
}

impl<'a> VisibleSet<'a> {
    pub fn quads(&self) -> &'a DrawList {
        self.culler.list()
    }

    /// A path as the AI would walk it.
    pub fn course_of(&self, path: ThingId) -> Option<&'a Route> {
        let stored = self.world[path].route()?;
        Some(self.situation.patrols(self.world).get(path).map_or(stored, |patrol| &patrol.course))
    }

    /// Whether the state, the filter or streaming leaves a quad out.
    pub fn missing(&self, quad: QuadId) -> bool {
        self.state.hidden.contains(quad.index()) || self.culler.is_absent(quad)
    }

    /// Whether a wall that is really there is in the ray's way.
    pub fn is_blocked(&self, ray: &Ray) -> bool {
        self.world
            .first_hit(ray, |id, quad| quad.blocks_sight() && !self.missing(id) && !self.culler.is_jello(id))
            .is_some()
    }
}
