//! Picks an object's fields out of its record, and checks the numbers that the viewer computes with.

use super::*;
use crate::formats::Result;
use crate::formats::limits::{check_number, check_point};
use crate::formats::oni::placed::{Layout, Record};
use crate::formats::oni::{events, patrol};

impl Object {
    pub fn read(record: &Record) -> Result<Self> {
        let fields = record.layout();
        Ok(Self {
            id: record.id(),
            flags: fields.get("Header.Flags")?,
            position: check_point("position", fields.get("Position")?)?,
            rotation: check_point("rotation", fields.get("Rotation")?)?,
            details: details(record.tag(), &fields)?,
        })
    }
}

fn texts<const N: usize>(fields: &Layout, names: [&str; N]) -> Result<[String; N]> {
    let mut texts = [const { String::new() }; N];
    for (text, name) in texts.iter_mut().zip(names) {
        *text = fields.text(name)?;
    }
    Ok(texts)
}

fn details(tag: Tag, fields: &Layout) -> Result<Details> {
    let class = || fields.text("Class");
    Ok(match &tag.letters() {
        b"CHAR" => Details::Character(character(fields)?.into()),
        b"DOOR" => Details::Door(Door {
            class: class()?,
            id: fields.get("DoorId")?,
            key: fields.get("KeyId")?,
            flags: fields.get("Flags")?,
            centre: fields.get("Center")?,
            opens_within_squared: fields.get("SquaredActivationRadius")?,
            events: events::read(fields)?,
        }),
        b"CONS" => Details::Console(Console {
            class: class()?,
            id: fields.get("ConsoleId")?,
            flags: fields.get("Flags")?,
            screens: texts(fields, Console::SCREEN_FIELDS)?,
            events: events::read(fields)?,
        }),
        b"TRIG" => Details::Trigger(LaserTrigger {
            class: class()?,
            id: fields.get("TriggerId")?,
            flags: fields.get("Flags")?,
            bgra: fields.get("LaserColor")?,
            start: check_number("start", fields.get("StartPosition")?)?,
            speed: check_number("speed", fields.get("Speed")?)?,
            emitters: fields.get("EmitterCount")?,
            ticks_on: fields.get("TimeOn")?,
            ticks_off: fields.get("TimeOff")?,
            events: events::read(fields)?,
        }),
        b"TURR" => Details::Turret(Turret {
            class: class()?,
            id: fields.get("TurretId")?,
            targets: fields.get("TargetedTeams")?,
        }),
        b"TRGV" => Details::TriggerVolume(TriggerVolume {
            name: fields.text("Name")?,
            scripts: texts(fields, TriggerVolume::SCRIPT_FIELDS)?,
            teams: fields.unsigned("Teams")?,
            size: check_point("size", fields.get("Size")?)?,
            id: fields.get("TriggerVolumeId")?,
            parent: fields.get("ParentId")?,
            note: fields.text("Notes")?,
            flags: fields.get("Flags")?,
        }),
        b"SNDG" => Details::Sound(Sound {
            name: class()?,
            extent: sound_extent(fields)?,
            volume: fields.get("Volume")?,
            pitch: fields.get("Pitch")?,
        }),
        b"PATR" => {
            Details::Patrol { name: fields.text("Name")?, id: fields.get("PatrolId")?, steps: patrol::read(fields)? }
        }
        b"FLAG" => Details::Flag { bgra: fields.get("Color")?, id: fields.get("FlagId")?, note: fields.text("Notes")? },
        b"FURN" => Details::Furniture { class: class()? },
        b"WEAP" => Details::Weapon { class: class()? },
        b"PWRU" => Details::PowerUp { class: class()? },
        b"PART" => Details::Particle {
            class: class()?,
            tag: fields.text("Tag")?,
            flags: fields.get("Flags")?,
            decal_size: fields.get("DecalScale")?,
        },
        b"NEUT" => Details::Neutral { id: fields.get("NeutralId")?, script: fields.text("Script.AfterTalk")? },
        _ => Details::Other(tag),
    })
}

fn character(fields: &Layout) -> Result<Character> {
    let mut inventory = [[0; 2]; 5];
    for (amount, name) in inventory.as_flattened_mut().iter_mut().zip(Character::INVENTORY_FIELDS) {
        *amount = fields.get(name)?;
    }
    Ok(Character {
        flags: fields.get("Flags")?,
        class: fields.text("Class")?,
        name: fields.text("Name")?,
        weapon: fields.text("Weapon")?,
        scripts: texts(fields, Character::SCRIPT_FIELDS)?,
        extra_health: fields.get("AdditionalHealth")?,
        job: fields.get("Job.Type")?,
        patrol: fields.get("Job.PatrolPathId")?,
        neutral: fields.get("Behaviors.NeutralId")?,
        inventory,
        team: fields.get("Team")?,
    })
}

fn sound_extent(fields: &Layout) -> Result<SoundExtent> {
    if let Ok(min) = fields.get("Box.Min") {
        return Ok(SoundExtent::Box([check_point("corner", min)?, check_point("corner", fields.get("Box.Max")?)?]));
    }
    // The sources disagree on which comes first.
    let a = check_number("radius", fields.get("Sphere.MinRadius")?)?.abs();
    let b = check_number("radius", fields.get("Sphere.MaxRadius")?)?.abs();
    Ok(SoundExtent::Spheres { full: a.min(b), silent: a.max(b) })
}
