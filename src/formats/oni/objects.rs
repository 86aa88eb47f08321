//! Placed objects: the `BINACJBO` collections.

use glam::{Quat, Vec3};

use super::instance_file::{Instance, Tag};
use super::library::binary_data;
use crate::formats::limits::is_in_range;
use crate::formats::reader::{Append, Reader};
use crate::formats::{Result, Within, limits, require};

const VERSION: u32 = 39;
const PLAYER_START: u32 = 1;
const ABSENT_AT_FIRST: u32 = 4;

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
    Character {
        is_player: bool,
        absent_at_first: bool,
        class: String,
        name: String,
        weapon: String,
    },
    Flag {
        bgra: [u8; 4],
        number: u16,
        note: String,
    },
    Door {
        class: String,
        number: u16,
    },
    Console {
        class: String,
        number: u16,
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
    TriggerVolume {
        name: String,
        scripts: [String; 3],
        size: Vec3,
        number: u32,
    },
    /// A kind whose own data is not read.
    Other(Tag),
}

impl Object {
    /// Unrotated, an object faces +z.
    pub fn orientation(&self) -> Quat {
        let [x, y, z] = self.rotation.to_array().map(f32::to_radians);
        Quat::from_rotation_z(z) * Quat::from_rotation_y(y) * Quat::from_rotation_x(x)
    }
}

pub fn read_collection(bina: &Instance) -> Result<Vec<Object>> {
    parse_collection(&binary_data(bina)?).within(bina)
}

fn parse_collection(bytes: &[u8]) -> Result<Vec<Object>> {
    let mut data = Reader::new(bytes);
    require!(data.take(4)? == b"CJBO", "does not start with CJBO");
    let [_size, _version] = data.read::<[u32; 2]>()?;
    let mut objects = Vec::new();
    while data.remaining() > 0 {
        let size = data.u32()? as usize;
        if size == 0 {
            break;
        }
        limits::check("objects", objects.len() + 1, limits::ENTITIES)?;
        objects.push(data.take(size).and_then(parse_object).within(format_args!("record {}", objects.len()))?);
    }
    Ok(objects)
}

fn parse_object(bytes: &[u8]) -> Result<Object> {
    let mut data = Reader::new(bytes);
    let (tag, id, flags): (Tag, u32, u32) = (data.read()?, data.u32()?, data.u32()?);
    let [position, rotation] = data.read::<[Vec3; 2]>()?;
    require!(is_in_range(position) && is_in_range(rotation), "stands at {position}, turned by {rotation}");
    let mut own = Reader::new(data.rest());
    let details = match &tag.letters() {
        b"CHAR" => {
            let flags = own.u32()?;
            let (is_player, absent_at_first) = (flags & PLAYER_START != 0, flags & ABSENT_AT_FIRST != 0);
            let (class, name, weapon) = (own.text(64)?, own.text(32)?, own.text(64)?);
            Details::Character { is_player, absent_at_first, class, name, weapon }
        }
        b"FLAG" => Details::Flag { bgra: own.read()?, number: own.at(6).u16()?, note: own.at(8).text(128)? },
        b"DOOR" => Details::Door { class: own.text(63)?, number: own.u16()? },
        b"CONS" => Details::Console { class: own.text(63)?, number: own.u16()? },
        b"FURN" => Details::Furniture { class: own.text(32)? },
        b"WEAP" => Details::Weapon { class: own.text(32)? },
        b"PWRU" => Details::PowerUp { class: own.text(4)? },
        b"PART" => Details::Particle { class: own.text(64)?, tag: own.text(48)? },
        b"TRGV" => {
            let (name, scripts) = (own.text(63)?, [own.text(32)?, own.text(32)?, own.text(32)?]);
            let size = own.at(0xa3).read()?;
            require!(is_in_range(size), "has the size {size}");
            Details::TriggerVolume { name, scripts, size, number: own.at(0xaf).u32()? }
        }
        _ => Details::Other(tag),
    };
    Ok(Object { id, flags, position, rotation, details })
}

impl Details {
    fn tag(&self) -> Tag {
        Tag::new(match self {
            Self::Character { .. } => b"CHAR",
            Self::Flag { .. } => b"FLAG",
            Self::Door { .. } => b"DOOR",
            Self::Console { .. } => b"CONS",
            Self::Furniture { .. } => b"FURN",
            Self::Weapon { .. } => b"WEAP",
            Self::PowerUp { .. } => b"PWRU",
            Self::Particle { .. } => b"PART",
            Self::TriggerVolume { .. } => b"TRGV",
            Self::Other(tag) => return *tag,
        })
    }

    /// What follows `BINACJBO` in the name of the kind's collection.
    pub fn collection(&self) -> &'static str {
        match &self.tag().letters() {
            b"CHAR" => "Character",
            b"FLAG" => "Flag",
            b"DOOR" => "Door",
            b"CONS" => "Console",
            b"FURN" => "Furniture",
            b"WEAP" => "Weapon",
            b"PWRU" => "PowerUp",
            b"PART" => "Particle",
            b"TRGV" => "Trigger Volume",
            b"NEUT" => "Neutral",
            b"PATR" => "Patrol Path",
            b"SNDG" => "Sound",
            b"TRIG" => "Trigger",
            b"TURR" => "Turret",
            _ => "Object",
        }
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut own = Vec::new();
        match self {
            Self::Character { is_player, absent_at_first, class, name, weapon } => {
                own.put((u32::from(*is_player) * PLAYER_START) | (u32::from(*absent_at_first) * ABSENT_AT_FIRST));
                own.put_text(class, 64);
                own.put_text(name, 32);
                own.put_text(weapon, 64);
                own.resize(508, 0);
            }
            Self::Flag { bgra, number, note } => {
                own.put(*bgra);
                own.put_at(6, *number);
                own.put_text(note, 128);
            }
            Self::Door { class, number } | Self::Console { class, number } => {
                own.put_text(class, 63);
                own.put(*number);
            }
            Self::Furniture { class } => own.put_text(class, 80),
            Self::Weapon { class } => own.put_text(class, 32),
            Self::PowerUp { class } => own.extend(class.bytes().chain([0; 4]).take(4)),
            Self::Particle { class, tag } => {
                own.put_text(class, 64);
                own.put_text(tag, 48);
            }
            Self::TriggerVolume { name, scripts, size, number } => {
                own.put_text(name, 63);
                scripts.iter().for_each(|script| own.put_text(script, 32));
                own.put_at(0xa3, *size);
                own.put(*number);
                own.resize(316, 0);
            }
            Self::Other(_) => {}
        }
        own.resize(own.len().next_multiple_of(4), 0);
        own
    }
}

pub fn write_collection(objects: &[&Object]) -> Vec<u8> {
    let mut records = Vec::new();
    for object in objects {
        let own = object.details.to_bytes();
        records.put(0x24 + own.len() as u32);
        records.put(object.details.tag());
        records.put([object.id, object.flags]);
        records.put([object.position, object.rotation]);
        records.extend(own);
    }
    records.put(0u32);
    let mut bytes = b"CJBO".to_vec();
    bytes.put([records.len() as u32 + 4, VERSION]);
    bytes.extend(records);
    bytes
}
