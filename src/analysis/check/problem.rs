//! One entry of a report.

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use super::kind::{ProblemKind, Severity};
use crate::analysis::aim::{self, Side};
use crate::play::walker::Terrain;
use crate::scene::{Aabb, Camera, Item, QuadId, ThingId, VolumeId};
use crate::script::SourcePosition;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Problem {
    pub kind: ProblemKind,
    /// The severity of the problem's kind, unless this case is harmless.
    pub severity: Severity,
    pub message: String,
    /// How many problems the entry stands for. The last of a long list stands for all the rest.
    pub count: usize,
    pub quads: Vec<QuadId>,
    pub volumes: Vec<VolumeId>,
    pub thing: Option<ThingId>,
    /// Where the problem is, if no quad, volume or thing says so.
    pub spot: Option<Aabb>,
    /// The position in the source, for a problem in a script.
    pub place: Option<SourcePosition>,
    pub camera: Camera,
    pub(super) has_camera: bool,
}

impl Problem {
    pub(super) fn new(kind: ProblemKind, message: String) -> Self {
        Self {
            kind,
            severity: kind.severity(),
            message,
            count: 1,
            quads: Vec::new(),
            volumes: Vec::new(),
            thing: None,
            spot: None,
            place: None,
            camera: Camera::default(),
            has_camera: false,
        }
    }

    pub fn total<'a>(entries: impl IntoIterator<Item = &'a Self>) -> usize {
        entries.into_iter().map(|entry| entry.count).sum()
    }

    pub(super) fn about_quads(kind: ProblemKind, message: String, quads: Vec<QuadId>) -> Self {
        Self { quads, ..Self::new(kind, message) }
    }

    pub(super) fn about_volumes(kind: ProblemKind, message: String, volumes: Vec<VolumeId>) -> Self {
        Self { volumes, ..Self::new(kind, message) }
    }

    pub(super) fn about_thing(kind: ProblemKind, message: String, thing: ThingId) -> Self {
        Self { thing: Some(thing), ..Self::new(kind, message) }
    }

    pub(super) fn seen_from(self, camera: Camera) -> Self {
        Self { camera, has_camera: true, ..self }
    }

    pub(super) fn harmless_if(self, is_harmless: bool) -> Self {
        Self { severity: if is_harmless { Severity::Note } else { self.severity }, ..self }
    }

    pub(super) fn marking(self, point: Vec3) -> Self {
        Self { spot: Some(Aabb::at(point).grown(2.0)), ..self }
    }

    /// Marks a point of the floor, and looks at it.
    pub(super) fn at(self, terrain: Terrain, point: Vec3) -> Self {
        self.marking(point).seen_from(aim::at_bounds(terrain, Aabb::at(point + Vec3::Y), Side::Best(Vec3::Y)))
    }

    /// Gives the problem a camera that looks at its item, unless it has one. A problem without a place gets the `start`
    /// camera.
    pub(super) fn aim(&mut self, terrain: Terrain, start: Camera) {
        if !self.has_camera {
            self.camera = self.item().and_then(|item| aim::at(terrain, item)).unwrap_or(start);
        }
    }

    pub fn advice(&self) -> &'static str {
        let is_excused = self.severity == Severity::Note && self.kind.severity() != Severity::Note;
        if is_excused { "Nothing: it does no harm as it is." } else { self.kind.advice() }
    }

    /// The item to select when the camera flies to the problem.
    pub fn item(&self) -> Option<Item> {
        let quad = self.quads.first().copied().map(Item::Quad);
        self.thing.map(Item::Thing).or(quad).or(self.volumes.first().copied().map(Item::Volume))
    }
}
