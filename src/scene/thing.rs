//! Whatever has a name and a place: doors, characters, paths, models, gateways, actors.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::key::{RecordId, ThingKind};
use super::rig::{AnimationState, Rig};
use super::{Aabb, Property, QuadId, Rgb, id};

id!(ThingId);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Thing {
    pub kind: ThingKind,
    /// With the kind, this makes the thing's key.
    pub record: RecordId,
    /// What its game calls its kind.
    pub type_name: String,
    pub label: String,
    pub name: Option<String>,
    pub class: Option<String>,
    /// What events and scripts know it by. Each kind counts separately, and several things can share one.
    pub id: Option<u32>,
    /// The number of its record.
    pub object_id: Option<u32>,
    pub script_id: Option<u32>,
    pub position: Vec3,
    /// Turns +z into the way that it faces.
    pub orientation: glam::Quat,
    pub colour: Rgb,
    pub shape: Shape,
    /// Around it as it first stands.
    pub bounds: Aabb,
    /// The world's quads that are part of it.
    pub baked: Vec<QuadId>,
    pub rig: Rig,
    /// They take the place of the world's light.
    pub lamps: Option<Box<super::look::Lamps>>,
    /// See [`Rig::reach`].
    pub reach: Option<Aabb>,
    /// The frame at which it is open, if it opens.
    pub open_frame: Option<u32>,
    /// Points to the side from which a door opens even while it is locked.
    pub opens_from: Option<Vec3>,
    pub initial: ThingState,
    pub is_player: bool,
    /// Whether the class that would give it its meshes is in no file.
    pub lacks_class: bool,
    /// Whether characters collide with the box around its meshes.
    pub blocks: bool,
    /// The call that makes it, if no record places it.
    pub spawn: Option<crate::script::effect::Spawn>,
    /// Whether its clip plays without a script to start it.
    pub starts_by_itself: bool,
    pub route: Option<Route>,
    pub events: Vec<Event>,
    /// What it acts on, where the events are not known well enough to say how.
    pub targets: Vec<ThingId>,
    pub hooks: Vec<Hook>,
    /// What it names and the files lack.
    pub missing: Vec<MissingReference>,
    pub properties: Vec<Property>,
    /// Drawn while it is selected.
    pub detail_lines: Vec<ThingLine>,
    /// The name of the level that it leads to.
    pub leads_to: Option<String>,
}

/// How it is shown, besides its meshes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub enum Shape {
    /// It is its baked quads, and is always labelled.
    Quads,
    /// The unit cube under a transform. This and the others show with the objects overlay.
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
    /// Its meshes or its route speak for it.
    #[default]
    Label,
}

/// What can differ about a thing from one state to another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ThingState {
    pub exists: bool,
    pub is_hidden: bool,
    /// These two are `None` for what has no lock or switch.
    pub is_locked: Option<bool>,
    pub is_active: Option<bool>,
    pub is_used: bool,
    /// A jammed door stays as it is.
    pub is_jammed: bool,
    pub shade: Option<Rgb>,
    /// The path that it follows.
    pub patrol: Option<ThingId>,
    pub animation: AnimationState,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Route {
    pub points: Vec<Vec3>,
    /// The point to which its end is joined.
    pub loops_to: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// The game's number for its type, and its argument as stored.
    pub code: u16,
    pub argument: EventArgument,
    /// `unlocks door 7`.
    pub words: String,
    pub action: EventAction,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum EventArgument {
    None,
    Function(String),
    Id(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum EventAction {
    /// Locks a door, or activates anything else. Without an id it goes to all of the kind.
    Switch { kind: ThingKind, id: Option<u32>, on: bool },
    /// Nothing that is placed: a script, which is among the hooks, or an alarm.
    Other,
}

/// A script function that the level's data calls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hook {
    /// `On entry`.
    pub reason: String,
    pub function: String,
    pub cause: HookCause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HookCause {
    /// The user fires the thing.
    Firing,
    /// The thing comes into the level.
    Spawn,
    /// Something that only happens in the game.
    Play,
    /// A talk, with settings that no character has.
    Never,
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
    /// It is hidden with this.
    pub owner: Option<ThingId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LineStyle {
    Faint,
    Bold,
    /// Bold, pointing at its second end.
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
            is_jammed: false,
            shade: None,
            patrol: None,
            animation: AnimationState { is_running: true, haste: 1.0, ..AnimationState::default() },
        }
    }
}

impl ThingState {
    pub fn shows(&self) -> bool {
        self.exists && !self.is_hidden
    }
}

impl Event {
    pub fn switches(&self, target: &Thing) -> bool {
        matches!(self.action, EventAction::Switch { kind, id, .. } if kind == target.kind && (id.is_none() || id == target.id))
    }
}

impl ThingLine {
    pub fn new(ends: [Vec3; 2], colour: Rgb, style: LineStyle) -> Self {
        Self { ends, colour, style, owner: None }
    }
}

impl Route {
    pub const LIFT: Vec3 = Vec3::new(0.0, 1.5, 0.0);
    /// They are lifted off the floor that the points lie on.
    pub fn legs(&self) -> impl Iterator<Item = [Vec3; 2]> {
        let back = self.loops_to.and_then(|index| Some([*self.points.last()?, *self.points.get(index)?]));
        let legs = self.points.array_windows().copied().chain(back).filter(|[from, to]| from != to);
        legs.map(|ends| ends.map(|end| end + Self::LIFT))
    }
}

impl Thing {
    /// Whether its shape and its label show without the objects overlay. Nothing else would tell that it is there.
    pub fn always_shows(&self) -> bool {
        !self.is_marked() || self.lacks_class
    }

    /// Whether it has a marker or a label, and is not merely its quads.
    pub fn is_marked(&self) -> bool {
        !matches!(self.shape, Shape::Quads)
    }
}
