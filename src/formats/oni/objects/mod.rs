//! What the viewer needs of a placed object, read from its [`Record`](super::placed::Record).

mod read;

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::events::EventRecord;
use super::instance_file::Tag;
use super::patrol::PatrolStep;
use super::placed::table::RecordKind;

pub const POWER_UP_TYPES: [&str; 6] = ["AMMB", "AMME", "HYPO", "SHLD", "INVI", "ALSI"];
/// Of a console and of a trigger.
pub const ACTIVE_AT_FIRST: u16 = 0x8;

#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub id: u32,
    pub flags: u32,
    pub position: Vec3,
    /// Degrees about x, then y, then z.
    pub rotation: Vec3,
    pub details: Details,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Details {
    Character(Box<Character>),
    Door(Door),
    Console(Console),
    Trigger(LaserTrigger),
    Turret(Turret),
    TriggerVolume(TriggerVolume),
    Sound(Sound),
    Patrol {
        name: String,
        id: u16,
        steps: Vec<PatrolStep>,
    },
    Flag {
        bgra: [u8; 4],
        id: u16,
        note: String,
    },
    Furniture {
        class: String,
    },
    Weapon {
        class: String,
    },
    PowerUp {
        class: String,
    },
    Particle {
        class: String,
        tag: String,
        flags: u16,
        decal_size: glam::Vec2,
    },
    /// The settings of a character that one can talk to.
    Neutral {
        id: u16,
        script: String,
    },
    /// A kind whose own data is not read.
    Other(Tag),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Character {
    pub flags: u32,
    pub class: String,
    pub name: String,
    pub weapon: String,
    /// Spawn, die, combat, alarm, hurt, defeated, out of ammo, no path.
    pub scripts: [String; 8],
    pub extra_health: i32,
    pub job: u32,
    pub patrol: u16,
    /// The id of its settings for a talk.
    pub neutral: u16,
    /// Carried and dropped: clips, cells, hypos, shield, invisibility.
    pub inventory: [[u16; 2]; 5],
    pub team: u32,
}

impl Character {
    pub const PLAYER: u32 = 0x1;
    pub const ABSENT_AT_FIRST: u32 = 0x4;
    pub const DOES_NOT_FIGHT: u32 = 0x8;
    pub const BOSS: u32 = 0x400;
    pub const PATROL_JOB: u32 = 3;
    #[rustfmt::skip]
    pub const SCRIPT_FIELDS: [&str; 8] = [
        "Scripts.Spawn", "Scripts.Die", "Scripts.Combat", "Scripts.Alarm",
        "Scripts.Hurt", "Scripts.Defeated", "Scripts.OutOfAmmo", "Scripts.NoPath",
    ];
    #[rustfmt::skip]
    pub const INVENTORY_FIELDS: [&str; 10] = [
        "Inventory.Ammo.Use", "Inventory.Ammo.Drop", "Inventory.EnergyCell.Use", "Inventory.EnergyCell.Drop",
        "Inventory.Hypo.Use", "Inventory.Hypo.Drop", "Inventory.Shield.Use", "Inventory.Shield.Drop",
        "Inventory.Invisibility.Use", "Inventory.Invisibility.Drop",
    ];

    pub fn weapon_class(&self) -> Option<&str> {
        Some(self.weapon.as_str()).filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case("none"))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Door {
    pub class: String,
    pub id: u16,
    /// 0 for none.
    pub key: u16,
    pub flags: u16,
    /// It finds the door's frame among those of the environment.
    pub centre: Vec3,
    pub opens_within_squared: f32,
    pub events: Vec<EventRecord>,
}

impl Door {
    pub const LOCKED: u16 = 0x1;
    pub const HAS_FRAME: u16 = 0x4;
    pub const MANUAL: u16 = 0x10;
    pub const DOUBLE: u16 = 0x80;
    pub const MIRRORED: u16 = 0x100;
    pub const ONE_WAY: u16 = 0x200;
    pub const REVERSED: u16 = 0x400;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Console {
    pub class: String,
    pub id: u16,
    pub flags: u16,
    /// Textures for inactive, active and used.
    pub screens: [String; 3],
    pub events: Vec<EventRecord>,
}

impl Console {
    pub const SCREEN_FIELDS: [&str; 3] = ["InactiveTexture", "ActiveTexture", "TriggeredTexture"];
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LaserTrigger {
    pub class: String,
    pub id: u16,
    pub flags: u16,
    pub bgra: [u8; 4],
    /// From 0 to 1 along the animation.
    pub start: f32,
    /// Frames a tick.
    pub speed: f32,
    pub emitters: u16,
    pub ticks_on: u16,
    pub ticks_off: u16,
    pub events: Vec<EventRecord>,
}

impl LaserTrigger {
    pub const BACKWARDS: u16 = 0x10;
    pub const BACK_AND_FORTH: u16 = 0x20;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Turret {
    pub class: String,
    pub id: u16,
    /// A bit for each team that it shoots at.
    pub targets: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TriggerVolume {
    pub name: String,
    /// Entry, inside, exit.
    pub scripts: [String; 3],
    /// A bit for each team that sets it off.
    pub teams: u32,
    pub size: Vec3,
    pub id: u32,
    pub parent: u32,
    pub note: String,
    pub flags: u32,
}

impl TriggerVolume {
    /// The flags that make the entry, the inside and the exit script run only once.
    pub const RUNS_ONCE: [u32; 3] = [1, 2, 4];
    pub const SCRIPT_FIELDS: [&str; 3] = ["Scripts.Entry", "Scripts.Inside", "Scripts.Exit"];
    pub const OFF: u32 = 0x40;
    pub const PLAYER_ONLY: u32 = 0x80;

    /// The id of the volume whose scripts run too.
    pub fn parent_id(&self) -> Option<u32> {
        Some(self.parent).filter(|id| !matches!(*id, 0 | u32::MAX))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sound {
    pub name: String,
    pub extent: SoundExtent,
    pub volume: f32,
    pub pitch: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SoundExtent {
    /// Relative to the position, and not turned.
    Box([Vec3; 2]),
    Spheres {
        full: f32,
        silent: f32,
    },
}

/// The types of object that are built into the environment's quads. Such a quad has its type in the top byte of its
/// object id, and the object's number below that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BakedType {
    Door = 3,
    Furniture = 5,
    Trigger = 13,
    Turret = 14,
    Console = 15,
}

impl BakedType {
    pub fn of_id(id: u32) -> Option<Self> {
        let all = [Self::Door, Self::Furniture, Self::Trigger, Self::Turret, Self::Console];
        all.into_iter().find(|&known| known as u32 == id >> 24)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Door => "door",
            Self::Furniture => "furniture",
            Self::Trigger => "trigger",
            Self::Turret => "turret",
            Self::Console => "console",
        }
    }
}

/// Takes the type byte off an object id.
pub fn object_number(id: u32) -> u32 {
    id & 0xff_ffff
}

impl Object {
    /// The object id that this object's quads carry, if its type has quads.
    pub fn id_in_quads(&self) -> Option<u32> {
        let baked_type = match self.details {
            Details::Door(_) => BakedType::Door,
            Details::Furniture { .. } => BakedType::Furniture,
            Details::Trigger(_) => BakedType::Trigger,
            Details::Turret(_) => BakedType::Turret,
            Details::Console(_) => BakedType::Console,
            _ => return None,
        };
        Some((baked_type as u32) << 24 | object_number(self.id))
    }

    /// Unrotated, an object faces +z.
    pub fn orientation(&self) -> Quat {
        let [x, y, z] = self.rotation.to_array().map(f32::to_radians);
        Quat::from_rotation_z(z) * Quat::from_rotation_y(y) * Quat::from_rotation_x(x)
    }

    pub fn placement(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.orientation(), self.position)
    }
}

impl Details {
    pub fn tag(&self) -> Tag {
        Tag::new(match self {
            Self::Character(_) => b"CHAR",
            Self::Door(_) => b"DOOR",
            Self::Console(_) => b"CONS",
            Self::Trigger(_) => b"TRIG",
            Self::Turret(_) => b"TURR",
            Self::TriggerVolume(_) => b"TRGV",
            Self::Sound(_) => b"SNDG",
            Self::Patrol { .. } => b"PATR",
            Self::Flag { .. } => b"FLAG",
            Self::Furniture { .. } => b"FURN",
            Self::Weapon { .. } => b"WEAP",
            Self::PowerUp { .. } => b"PWRU",
            Self::Particle { .. } => b"PART",
            Self::Neutral { .. } => b"NEUT",
            Self::Other(tag) => return *tag,
        })
    }

    /// What follows `BINACJBO` in the name of the kind's collection.
    pub fn collection(&self) -> &'static str {
        let kind = RecordKind::of(self.tag()).filter(|_| !matches!(self, Self::Other(_)));
        kind.map_or("Object", |kind| kind.collection)
    }
}
