//! Placed objects: the `BINACJBO` collections.

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::Warnings;
use super::events::{self, EventRecord};
use super::instance_file::{Instance, Tag};
use super::library::binary_data;
use super::patrol::{self, PatrolStep};
use crate::formats::limits::{check_number, check_point};
use crate::formats::reader::Reader;
use crate::formats::{Result, Within, limits};
use crate::support::omission::Omission;

/// Of every collection on the CD.
pub const VERSION: u32 = 39;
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

/// A damaged record costs only itself, since each states its size.
pub fn read_collection(bina: &Instance, warnings: &mut Warnings) -> Result<Vec<Object>> {
    let bytes = binary_data(bina)?;
    let mut data = Reader::new(&bytes);
    data.expect(b"CJBO", "a collection of objects").within(bina)?;
    let [_size, version] = data.read::<[u32; 2]>().within(bina)?;
    if version != VERSION {
        warnings.omit(Omission::NotLoaded(format!(
            "{bina}: has version {version} and is read as version {VERSION}, so its objects may be wrong"
        )));
    }
    let mut objects = Vec::new();
    for index in 0.. {
        // A size of 0 ends the list, so one that stops without it has been cut.
        let Some(size @ 1..) = warnings.skip("rest of the collection", data.u32().within(bina)) else { break };
        limits::check("objects", index + 1, limits::THINGS).within(bina)?;
        let (record, place) = (data.take(size as usize), format_args!("{bina}: record {index}"));
        let is_last = record.is_err();
        objects.extend(warnings.skip("object", record.and_then(parse_object).within(place)));
        if is_last {
            break;
        }
    }
    Ok(objects)
}

fn parse_object(bytes: &[u8]) -> Result<Object> {
    let mut data = Reader::new(bytes);
    let (tag, id, flags): (Tag, u32, u32) = (data.read()?, data.u32()?, data.u32()?);
    let position = check_point("position", data.read()?)?;
    let rotation = check_point("rotation", data.read()?)?;
    Ok(Object { id, flags, position, rotation, details: parse_details(tag, Reader::new(data.rest()))? })
}

fn texts<const N: usize>(data: &mut Reader, width: usize) -> Result<[String; N]> {
    let bytes = data.take(N * width)?;
    Ok(std::array::from_fn(|index| crate::formats::reader::padded_text(&bytes[index * width..][..width])))
}

fn parse_details(tag: Tag, mut own: Reader) -> Result<Details> {
    Ok(match &tag.letters() {
        b"CHAR" => Details::Character(Box::new(Character {
            flags: own.u32()?,
            class: own.text(64)?,
            name: own.text(32)?,
            weapon: own.text(64)?,
            scripts: texts(&mut own, 32)?,
            extra_health: own.read()?,
            job: own.u32()?,
            patrol: own.u16()?,
            neutral: own.at(0x1b2).read()?,
            inventory: own.at(0x1b4).read()?,
            team: own.at(0x1cc).u32()?,
        })),
        b"DOOR" => Details::Door(Door {
            class: own.text(63)?,
            id: own.u16()?,
            key: own.u16()?,
            flags: own.u16()?,
            centre: own.read()?,
            opens_within_squared: own.f32()?,
            events: events::parse_list(own.at(0xd3))?,
        }),
        b"CONS" => Details::Console(Console {
            class: own.text(63)?,
            id: own.u16()?,
            flags: own.u16()?,
            screens: texts(&mut own, 63)?,
            events: events::parse_list(own)?,
        }),
        b"TRIG" => Details::Trigger(LaserTrigger {
            class: own.text(63)?,
            id: own.u16()?,
            flags: own.u16()?,
            bgra: own.read()?,
            start: check_number("start", own.f32()?)?,
            speed: check_number("speed", own.f32()?)?,
            emitters: own.u16()?,
            ticks_on: own.u16()?,
            ticks_off: own.u16()?,
            events: events::parse_list(own)?,
        }),
        b"TURR" => Details::Turret(Turret { class: own.text(63)?, id: own.u16()?, targets: own.at(0x67).u32()? }),
        b"TRGV" => Details::TriggerVolume(TriggerVolume {
            name: own.text(63)?,
            scripts: texts(&mut own, 32)?,
            teams: own.u32()?,
            size: check_point("size", own.read()?)?,
            id: own.u32()?,
            parent: own.u32()?,
            note: own.text(128)?,
            flags: own.u32()?,
        }),
        b"SNDG" => Details::Sound(Sound {
            name: own.text(32)?,
            extent: parse_sound_extent(&mut own)?,
            volume: own.f32()?,
            pitch: own.f32()?,
        }),
        b"PATR" => {
            let name = own.text(32)?;
            let count = own.u32()?;
            let id = own.u16()?;
            Details::Patrol { name, id, steps: patrol::parse_steps(own.at(0x28), count as usize)? }
        }
        b"FLAG" => Details::Flag { bgra: own.read()?, id: own.at(6).u16()?, note: own.at(8).text(128)? },
        b"FURN" => Details::Furniture { class: own.text(32)? },
        b"WEAP" => Details::Weapon { class: own.text(32)? },
        b"PWRU" => Details::PowerUp { class: own.text(4)? },
        b"PART" => Details::Particle { class: own.text(64)?, tag: own.text(48)? },
        b"NEUT" => Details::Neutral { id: own.at(0x20).read()?, script: own.at(0x98).text(32)? },
        _ => Details::Other(tag),
    })
}

fn parse_sound_extent(own: &mut Reader) -> Result<SoundExtent> {
    if own.take(4)? == b"EMLV" {
        return Ok(SoundExtent::Box([check_point("corner", own.read()?)?, check_point("corner", own.read()?)?]));
    }
    // The sources disagree on which comes first.
    let a = check_number("radius", own.f32()?)?.abs();
    let b = check_number("radius", own.f32()?)?.abs();
    Ok(SoundExtent::Spheres { full: a.min(b), silent: a.max(b) })
}

impl Details {
    pub fn tag(&self) -> Tag {
        match self {
            Self::Other(tag) => *tag,
            known => Tag::new(known.names().0),
        }
    }

    /// What follows `BINACJBO` in the name of the kind's collection.
    pub fn collection(&self) -> &'static str {
        self.names().1
    }

    fn names(&self) -> (&'static [u8; 4], &'static str) {
        match self {
            Self::Character(_) => (b"CHAR", "Character"),
            Self::Door(_) => (b"DOOR", "Door"),
            Self::Console(_) => (b"CONS", "Console"),
            Self::Trigger(_) => (b"TRIG", "Trigger"),
            Self::Turret(_) => (b"TURR", "Turret"),
            Self::TriggerVolume(_) => (b"TRGV", "Trigger Volume"),
            Self::Sound(_) => (b"SNDG", "Sound"),
            Self::Patrol { .. } => (b"PATR", "Patrol Path"),
            Self::Flag { .. } => (b"FLAG", "Flag"),
            Self::Furniture { .. } => (b"FURN", "Furniture"),
            Self::Weapon { .. } => (b"WEAP", "Weapon"),
            Self::PowerUp { .. } => (b"PWRU", "PowerUp"),
            Self::Particle { .. } => (b"PART", "Particle"),
            Self::Neutral { .. } => (b"NEUT", "Neutral"),
            Self::Other(_) => (b"    ", "Object"),
        }
    }
}
