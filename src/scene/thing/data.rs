//! What only one kind of thing has, and the accessors that spare callers a `match`.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    ActorBlock, BackgroundTrigger, FieldGateway, ModelData, Route, Thing, ThingId, ThingKind, WalkmeshTriangle,
};
use crate::formats::oni::objects::{Character, Console, Door, LaserTrigger, Sound, TriggerVolume, Turret};
use crate::formats::oni::patrol::PatrolStep;
use crate::scene::look::Lamps;
use crate::scene::particles::PlacedParticle;
use crate::script::effect::Spawn;

/// A `record` is as the file stores it. The fields beside it come from the thing's class or from other records.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum ThingData {
    // Oni's placed objects.
    Character(Box<Character>),
    Door {
        record: Box<Door>,
        /// The frame of its animation at which the door is fully open.
        open_frame: u32,
    },
    Console {
        record: Box<Console>,
        /// `None` if the class is missing.
        user_position: Option<Vec3>,
    },
    Trigger(Box<LaserTrigger>),
    Turret {
        record: Turret,
        /// `None` if the class is missing.
        field_of_fire: Option<FieldOfFire>,
    },
    Volume(Box<TriggerVolume>),
    Sound(Sound),
    Path {
        steps: Vec<PatrolStep>,
        route: Route,
        /// The script functions that the steps call.
        functions: Vec<String>,
    },
    Flag {
        note: String,
    },
    Furniture,
    /// A weapon or a power-up.
    Pickup {
        /// The script call that makes the item, if no record places it.
        spawn: Option<Spawn>,
        /// How far the item falls to the floor when the level starts.
        fall: Option<f32>,
    },
    /// The level and its moving objects list further ones, which are not placed objects.
    Particle(Box<PlacedParticle>),
    /// The settings of a character that the player can talk to.
    Talk {
        function: String,
        /// Whether any character has these settings.
        is_used: bool,
    },
    /// A placed object of a type whose data is not read.
    #[default]
    Unread,

    // The other parts of an Oni level.
    /// A character that `chr_create` makes at a flag.
    ScriptedCharacter {
        flag: u16,
    },
    Mover {
        script_id: u32,
        /// Whether characters collide with the box around its meshes.
        blocks: bool,
        animation: Option<MoverAnimation>,
    },
    Corpse,
    Camera {
        frames: u32,
        path: Vec<Vec3>,
    },

    // Final Fantasy VII.
    Model(Box<ModelData>),
    Gateway(FieldGateway),
    BackgroundTrigger(BackgroundTrigger),
    /// Triangle n is the world's quad n.
    Walkmesh(Vec<WalkmeshTriangle>),

    /// One of Turok's actors, or another block that has a position.
    Actor {
        block: ActorBlock,
        /// The actors that its events name. What those events do is not known.
        targets: Vec<ThingId>,
    },
}

/// The fields that all of Oni's placed objects have, as they are stored.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ObjectHeader {
    /// `None` for an item that a script spawns.
    pub id: Option<u32>,
    pub position: Vec3,
    /// The rotation in degrees about x, then y, then z.
    pub rotation: Vec3,
}

/// The directions in which a turret's barrel can point.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FieldOfFire {
    pub apex: Vec3,
    /// The least and the greatest angle, in radians.
    pub pitch: [f32; 2],
    pub yaw: [f32; 2],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MoverAnimation {
    pub name: String,
    pub frames: u32,
    /// Whether it plays without a script to start it.
    pub starts_by_itself: bool,
}

impl Thing {
    /// What the thing's game calls its type. Options and JSON spell it this way.
    pub fn type_name(&self) -> &str {
        match self.data {
            ThingData::Character(_) | ThingData::ScriptedCharacter { .. } => "Character",
            ThingData::Door { .. } => "Door",
            ThingData::Console { .. } => "Console",
            ThingData::Trigger(_) | ThingData::BackgroundTrigger(_) => "Trigger",
            ThingData::Turret { .. } => "Turret",
            ThingData::Volume(_) => "Trigger Volume",
            ThingData::Sound(_) => "Sound",
            ThingData::Path { .. } => "Patrol Path",
            ThingData::Flag { .. } => "Flag",
            ThingData::Furniture => "Furniture",
            ThingData::Pickup { .. } if self.kind == ThingKind::Weapon => "Weapon",
            ThingData::Pickup { .. } => "PowerUp",
            ThingData::Particle(_) => "Particle",
            ThingData::Talk { .. } => "Neutral",
            ThingData::Unread => "Object",
            ThingData::Mover { .. } => "Mover",
            ThingData::Corpse => "Corpse",
            ThingData::Camera { .. } => "Camera",
            ThingData::Model(_) => "Model",
            ThingData::Gateway(_) => "Gateway",
            ThingData::Walkmesh(_) => "Walkmesh",
            ThingData::Actor { .. } => self.class.as_deref().unwrap_or_default(),
        }
    }

    /// The type as people read it.
    pub fn type_label(&self) -> &str {
        if self.kind == ThingKind::PowerUp { "Power-up" } else { self.type_name() }
    }

    /// The inverse of [`Self::type_label`].
    pub fn type_name_of(label: &str) -> &str {
        if label.eq_ignore_ascii_case("Power-up") { "PowerUp" } else { label }
    }

    /// Whether this is a field's model that no script gives a place.
    pub fn is_unplaced(&self) -> bool {
        let ThingData::Model(model) = &self.data else { return false };
        model.entry.is_some() && !model.entity.as_ref().is_some_and(|entity| entity.is_placed)
    }

    /// The number by which scripts know the thing.
    pub fn id_in_scripts(&self) -> Option<u32> {
        if let ThingData::Mover { script_id, .. } = self.data { Some(script_id) } else { self.id }
    }

    pub fn is_player(&self) -> bool {
        matches!(&self.data, ThingData::Character(record) if record.flags & Character::PLAYER != 0)
    }

    /// The frame at which a door is fully open. `None` for anything else.
    pub fn open_frame(&self) -> Option<u32> {
        if let ThingData::Door { open_frame, .. } = self.data { Some(open_frame) } else { None }
    }

    /// Points to the side from which a one-way door opens even while it is locked.
    pub fn opens_from(&self) -> Option<Vec3> {
        let ThingData::Door { record, .. } = &self.data else { return None };
        let side = if record.flags & Door::REVERSED == 0 { Vec3::Z } else { Vec3::NEG_Z };
        (record.flags & Door::ONE_WAY != 0).then(|| self.orientation * side)
    }

    /// What a message calls it. A particle's label is its class, but scripts know it by its tag.
    pub fn title(&self) -> &str {
        self.particle().and(self.name.as_ref()).unwrap_or(&self.label)
    }

    pub fn particle(&self) -> Option<&PlacedParticle> {
        if let ThingData::Particle(particle) = &self.data { Some(particle) } else { None }
    }

    pub fn route(&self) -> Option<&Route> {
        if let ThingData::Path { route, .. } = &self.data { Some(route) } else { None }
    }

    /// The script call that makes the thing, if no record places it.
    pub fn spawn(&self) -> Option<&Spawn> {
        if let ThingData::Pickup { spawn, .. } = &self.data { spawn.as_ref() } else { None }
    }

    /// The number by which scripts refer to a mover.
    pub fn script_id(&self) -> Option<u32> {
        if let ThingData::Mover { script_id, .. } = self.data { Some(script_id) } else { None }
    }

    /// Whether characters collide with the box around its meshes.
    pub fn blocks(&self) -> bool {
        matches!(self.data, ThingData::Mover { blocks: true, .. })
    }

    /// Whether a mover's animation plays without a script to start it.
    pub fn starts_by_itself(&self) -> bool {
        matches!(self.data, ThingData::Mover { animation: Some(MoverAnimation { starts_by_itself: true, .. }), .. })
    }

    /// The thing's own lights, which take the place of the world's.
    pub fn lamps(&self) -> Option<&Lamps> {
        if let ThingData::Model(model) = &self.data { Some(&model.lamps) } else { None }
    }

    /// The name of the level that a gateway leads to.
    pub fn leads_to(&self) -> Option<&str> {
        if let ThingData::Gateway(gateway) = &self.data { gateway.destination_name.as_deref() } else { None }
    }

    /// The actors that an actor's events name.
    pub fn targets(&self) -> &[ThingId] {
        if let ThingData::Actor { targets, .. } = &self.data { targets } else { &[] }
    }
}
