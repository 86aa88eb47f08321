//! One entry of a report.

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use super::kind::{Kind, Severity};
use crate::analysis::aim;
use crate::scene::{Aabb, Camera, Item, QuadId, ThingId, VolumeId, World};
use crate::script::Place;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Problem {
    pub kind: Kind,
    pub message: String,
    pub quads: Vec<QuadId>,
    pub volumes: Vec<VolumeId>,
    pub thing: Option<ThingId>,
    /// Where it is, if no quad, volume or thing says so.
    pub spot: Option<Aabb>,
    /// For a problem in a script.
    pub place: Option<Place>,
    pub camera: Camera,
    pub(super) has_camera: bool,
}

impl Problem {
    pub(super) fn new(kind: Kind, message: String) -> Self {
        Self {
            kind,
            message,
            quads: Vec::new(),
            volumes: Vec::new(),
            thing: None,
            spot: None,
            place: None,
            camera: Camera::default(),
            has_camera: false,
        }
    }

    pub(super) fn about_quads(kind: Kind, message: String, quads: Vec<QuadId>) -> Self {
        Self { quads, ..Self::new(kind, message) }
    }

    pub(super) fn about_volumes(kind: Kind, message: String, volumes: Vec<VolumeId>) -> Self {
        Self { volumes, ..Self::new(kind, message) }
    }

    pub(super) fn about_thing(kind: Kind, message: String, thing: ThingId) -> Self {
        Self { thing: Some(thing), ..Self::new(kind, message) }
    }

    pub(super) fn seen_from(self, camera: Camera) -> Self {
        Self { camera, has_camera: true, ..self }
    }

    pub(super) fn marking(self, point: Vec3) -> Self {
        Self { spot: Some(Aabb::at(point).grown(2.0)), ..self }
    }

    /// Marks a point of the floor, and looks at it.
    pub(super) fn at(self, world: &World, point: Vec3) -> Self {
        self.marking(point).seen_from(aim::at_bounds(world, Aabb::at(point + Vec3::Y), Vec3::Y))
    }

    /// Gives it a camera that looks at its item, unless it has one.
    pub(super) fn aim(&mut self, world: &World) {
        if !self.has_camera {
            self.camera = self.item().map_or_else(|| world.default_camera(), |item| aim::at(world, item));
        }
    }

    /// What to select when flying there.
    pub fn item(&self) -> Option<Item> {
        let quad = self.quads.first().copied().map(Item::Quad);
        self.thing.map(Item::Thing).or(quad).or(self.volumes.first().copied().map(Item::Volume))
    }
}
