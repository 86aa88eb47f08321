//! Makes the records of placed objects. The fields that an [`Object`] does not have are zero.

use bytemuck::{NoUninit, bytes_of};

use crate::formats::fields::Value;
use crate::formats::oni::events::EventRecord;
use crate::formats::oni::objects::{Character, Console, Details, Object, SoundExtent, TriggerVolume};
use crate::formats::oni::patrol::PatrolStep;
use crate::formats::oni::placed::Record;
use crate::formats::oni::placed::table::{SHAPE, STEPS};
use crate::formats::reader::Append;
use crate::support::text::encode;

/// Stores values unchecked, so that tests can write damaged levels too.
struct RecordWriter(Record);

impl RecordWriter {
    fn put(&mut self, name: &str, value: impl NoUninit) -> &mut Self {
        self.0 = self.0.with_bytes(name, bytes_of(&value));
        self
    }

    fn text(&mut self, name: &str, text: &str) -> &mut Self {
        self.0 = self.0.with_bytes(name, &encode(text));
        self
    }

    fn texts(&mut self, names: &[&str], texts: &[String]) -> &mut Self {
        names.iter().zip(texts).fold(self, |writer, (name, text)| writer.text(name, text))
    }

    fn events(&mut self, events: &[EventRecord]) -> &mut Self {
        let mut bytes = Vec::new();
        for event in events {
            bytes.put(event.code());
            match event {
                EventRecord::Nothing => {}
                EventRecord::Script(name) => bytes.put_text(name, 32),
                EventRecord::Switch { id, .. } => bytes.put(*id),
            }
        }
        self.0 = self.0.with_entries(events.len(), &bytes);
        self
    }

    fn steps(&mut self, steps: &[PatrolStep]) -> &mut Self {
        let mut bytes = Vec::new();
        for step in steps {
            bytes.put(step.code as u32);
            let point = step.point.unwrap_or_default();
            for spec in STEPS.kinds[step.code].1 {
                let bits = match spec.name {
                    "FlagId" => step.flag.unwrap_or(0).into(),
                    "X" => point.x.to_bits(),
                    "Y" => point.y.to_bits(),
                    "Z" => point.z.to_bits(),
                    "Distance" | "Rotation" | "Spread" => step.amount.unwrap_or(0.0).to_bits(),
                    _ => step.number.unwrap_or(0),
                };
                bytes.extend(&bits.to_le_bytes()[..spec.storage.size()]);
            }
        }
        self.0 = self.0.with_entries(steps.len(), &bytes);
        self
    }

    fn character(&mut self, character: &Character) -> &mut Self {
        for (name, amount) in Character::INVENTORY_FIELDS.iter().zip(character.inventory.as_flattened()) {
            self.put(name, *amount);
        }
        self.put("Flags", character.flags).text("Class", &character.class).text("Name", &character.name);
        self.text("Weapon", &character.weapon).texts(&Character::SCRIPT_FIELDS, &character.scripts);
        self.put("AdditionalHealth", character.extra_health).put("Team", character.team);
        self.put("Job.Type", character.job).put("Job.PatrolPathId", character.patrol);
        self.put("Behaviors.NeutralId", character.neutral)
    }

    fn extent(&mut self, extent: SoundExtent) -> &mut Self {
        let shape = Value::from(if matches!(extent, SoundExtent::Box(_)) { "Box" } else { "Sphere" });
        self.0 = self.0.with(SHAPE, &shape).unwrap_or_else(|_| self.0.clone());
        match extent {
            SoundExtent::Box([min, max]) => self.put("Box.Min", min).put("Box.Max", max),
            SoundExtent::Spheres { full, silent } => self.put("Sphere.MinRadius", full).put("Sphere.MaxRadius", silent),
        }
    }
}

pub fn record_of(object: &Object) -> Record {
    let mut writer = RecordWriter(Record::blank(object.details.tag(), object.id));
    let own =
        writer.put("Header.Flags", object.flags).put("Position", object.position).put("Rotation", object.rotation);
    match &object.details {
        Details::Character(character) => own.character(character),
        Details::Door(door) => {
            own.text("Class", &door.class).put("DoorId", door.id).put("KeyId", door.key).put("Flags", door.flags);
            own.put("Center", door.centre).put("SquaredActivationRadius", door.opens_within_squared);
            own.events(&door.events)
        }
        Details::Console(console) => {
            own.text("Class", &console.class).put("ConsoleId", console.id).put("Flags", console.flags);
            own.texts(&Console::SCREEN_FIELDS, &console.screens).events(&console.events)
        }
        Details::Trigger(trigger) => {
            own.text("Class", &trigger.class).put("TriggerId", trigger.id).put("Flags", trigger.flags);
            own.put("LaserColor", trigger.bgra).put("StartPosition", trigger.start).put("Speed", trigger.speed);
            own.put("EmitterCount", trigger.emitters).put("TimeOn", trigger.ticks_on).put("TimeOff", trigger.ticks_off);
            own.events(&trigger.events)
        }
        Details::Turret(turret) => {
            own.text("Class", &turret.class).put("TurretId", turret.id).put("TargetedTeams", turret.targets)
        }
        Details::TriggerVolume(volume) => {
            own.text("Name", &volume.name).texts(&TriggerVolume::SCRIPT_FIELDS, &volume.scripts);
            own.put("Teams", volume.teams as u8).put("Size", volume.size).put("Flags", volume.flags);
            own.put("TriggerVolumeId", volume.id).put("ParentId", volume.parent).text("Notes", &volume.note)
        }
        Details::Sound(sound) => {
            own.text("Class", &sound.name).extent(sound.extent).put("Volume", sound.volume).put("Pitch", sound.pitch)
        }
        Details::Patrol { name, id, steps } => own.text("Name", name).put("PatrolId", *id).steps(steps),
        Details::Flag { bgra, id, note } => own.put("Color", *bgra).put("FlagId", *id).text("Notes", note),
        Details::Furniture { class } | Details::Weapon { class } | Details::PowerUp { class } => {
            own.text("Class", class)
        }
        Details::Particle { class, tag, flags, decal_size } => {
            own.text("Class", class).text("Tag", tag).put("Flags", *flags).put("DecalScale", *decal_size)
        }
        Details::Neutral { id, script } => own.put("NeutralId", *id).text("Script.AfterTalk", script),
        Details::Other(_) => own,
    };
    writer.0
}
