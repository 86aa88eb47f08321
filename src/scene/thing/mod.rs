//! Whatever has a name and a place: doors, characters, paths, models, gateways, actors.
//!
//! A [`Thing`] holds what every kind has. The rest is in its [`ThingData`], from which its events, its script hooks
//! and the inspector's rows are worked out when they are asked for.

mod actor;
mod data;
mod detail_lines;
mod field;
mod flag_words;
mod list;
mod oni_rows;
mod step_words;
mod wiring;

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

pub use self::actor::{ActorBlock, BlockValue};
pub use self::data::{FieldOfFire, MoverAnimation, ObjectHeader, ThingData};
pub use self::detail_lines::LightArrow;
pub use self::field::{
    BackgroundTrigger, FieldGateway, LoaderAnimation, LoaderEntry, LoaderLight, ModelData, ModelEntity,
    WalkmeshTriangle,
};
pub use self::list::Things;
pub use self::wiring::{Event, EventAction, HookCause};
use super::key::{RecordId, ThingKind};
use super::rig::{AnimationState, Rig};
use super::{Aabb, Property, PropertySheet, QuadId, Rgb, id};
use crate::formats::oni::placed::Record;

id!(ThingId);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Thing {
    pub kind: ThingKind,
    /// With the kind, this makes the thing's key.
    pub record: RecordId,
    /// The text shown in lists and over the picture. It is never empty.
    pub label: String,
    pub name: Option<String>,
    pub class: Option<String>,
    /// The number by which events and scripts refer to it. Each kind counts separately, and things may share an id.
    pub id: Option<u32>,
    pub position: Vec3,
    /// Turns +z into the direction that the thing faces.
    pub orientation: Quat,
    pub colour: Rgb,
    pub shape: Shape,
    /// The box around the thing before anything moves it.
    pub bounds: Aabb,
    /// The world's quads that are part of the thing.
    pub baked: Vec<QuadId>,
    pub rig: Rig,
    /// See [`Rig::reach`].
    pub reach: Option<Aabb>,
    pub initial: ThingState,
    /// What its record names and the files lack.
    pub missing: Vec<MissingReference>,
    /// Whether the class that would give the thing its meshes is in no file.
    pub lacks_class: bool,
    /// Only Oni's placed objects and the items that scripts spawn have one.
    pub header: Option<ObjectHeader>,
    /// The record that one of Oni's placed objects was made from.
    pub stored: Option<Record>,
    pub data: ThingData,
}

/// How a thing is shown, besides its meshes. All but `Quads` show only with the objects overlay.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub enum Shape {
    /// The thing is nothing but its baked quads, and is always labelled.
    Quads,
    /// A box, which is the unit cube under a transform.
    Marker {
        world_from_cube: Affine3A,
        facing: Option<Vec3>,
    },
    /// A pennant on a pole.
    Flag {
        height: f32,
    },
    Spheres {
        inner: f32,
        outer: f32,
    },
    /// Only a label, because the thing's meshes or its route already show where it is.
    #[default]
    Label,
}

/// What can differ about a thing from one state to another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ThingState {
    pub exists: bool,
    pub is_hidden: bool,
    /// `None` for a thing that has no lock.
    pub is_locked: Option<bool>,
    /// `None` for a thing that cannot be switched.
    pub is_active: Option<bool>,
    pub is_used: bool,
    /// The player has walked out of this trigger volume.
    pub was_left: bool,
    /// The frame at which a door stays while nobody is near it.
    pub rests_at: u32,
    /// A jammed door stays as it is.
    pub is_jammed: bool,
    pub shade: Option<Rgb>,
    /// The path that a character follows.
    pub patrol: Option<ThingId>,
    /// The tick at which the character set out on that path.
    pub patrols_since: u32,
    /// The tick at which a moving object last appeared.
    pub present_since: u32,
    pub animation: AnimationState,
}

/// The points that a patrol path visits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub points: Vec<Vec3>,
    /// The index of the point that follows the last one.
    pub loops_to: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum MissingReference {
    Class(String),
    Mesh,
    Flag(u32),
    Patrol(u32),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ThingLine {
    pub ends: [Vec3; 2],
    pub colour: Rgb,
    pub style: LineStyle,
    /// Hiding this thing hides the line too.
    pub owner: Option<ThingId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LineStyle {
    Faint,
    Bold,
    /// A bold line that points at its second end.
    Arrow,
}

impl Default for ThingState {
    fn default() -> Self {
        Self {
            exists: true,
            is_hidden: false,
            is_locked: None,
            is_active: None,
            is_used: false,
            was_left: false,
            rests_at: 0,
            is_jammed: false,
            shade: None,
            patrol: None,
            patrols_since: 0,
            present_since: 0,
            animation: AnimationState { is_running: true, haste: 1.0, ..AnimationState::default() },
        }
    }
}

impl ThingState {
    pub fn shows(&self) -> bool {
        self.exists && !self.is_hidden
    }
}

impl ThingLine {
    pub fn new(ends: [Vec3; 2], colour: Rgb, style: LineStyle) -> Self {
        Self { ends, colour, style, owner: None }
    }
}

impl Route {
    /// Routes are drawn this far above their points, which lie on the floor.
    pub const LIFT: Vec3 = Vec3::new(0.0, 1.5, 0.0);

    /// Returns the lines to draw, already lifted.
    pub fn legs(&self) -> impl Iterator<Item = [Vec3; 2]> {
        let back = self.loops_to.and_then(|index| Some([*self.points.last()?, *self.points.get(index)?]));
        let legs = self.points.array_windows().copied().chain(back).filter(|[from, to]| from != to);
        legs.map(|ends| ends.map(|end| end + Self::LIFT))
    }
}

impl Thing {
    /// The name of the row that holds the record's number, which editors change at will.
    pub const OBJECT_ID_ROW: &str = "Object id";

    /// Whether its shape and label show without the objects overlay, because nothing else would show that it is there.
    pub fn always_shows(&self) -> bool {
        !self.is_marked() || self.lacks_class
    }

    /// Whether it has a marker or a label, and is not merely its quads.
    pub fn is_marked(&self) -> bool {
        !matches!(self.shape, Shape::Quads)
    }

    /// The number of its record, if the file gives it one.
    pub fn object_id(&self) -> Option<u32> {
        if let RecordId::Number(number) = self.record { Some(number) } else { None }
    }

    pub fn missing_classes(&self) -> impl Iterator<Item = &str> {
        self.missing.iter().filter_map(|reference| match reference {
            MissingReference::Class(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// Makes the inspector's rows for what the files say about the thing.
    pub fn sheet(&self) -> PropertySheet {
        match &self.data {
            ThingData::Model(model) => model.sheet(self.position),
            ThingData::Gateway(gateway) => gateway.sheet(),
            ThingData::BackgroundTrigger(trigger) => trigger.sheet(),
            ThingData::Walkmesh(_) => PropertySheet::default(),
            ThingData::Actor { block, .. } => block.sheet(),
            _ => oni_rows::sheet(self),
        }
    }

    /// The rows of [`Self::sheet`], without their groups.
    pub fn properties(&self) -> Vec<Property> {
        self.sheet().into_rows()
    }
}
