//! Writes a collection of placed objects.

use crate::formats::oni::events;
use crate::formats::oni::objects::{Details, Object, SoundExtent, VERSION};
use crate::formats::reader::Append;
use crate::support::text::encode;

pub fn write_collection(objects: &[&Object]) -> Vec<u8> {
    let mut records = Vec::new();
    for object in objects {
        let mut details = Vec::new();
        write_details(object, &mut details);
        details.resize(details.len().next_multiple_of(4), 0);
        records.put(0x24 + details.len() as u32);
        records.put(object.details.tag());
        records.put([object.id, object.flags]);
        records.put([object.position, object.rotation]);
        records.extend(details);
    }
    records.put(0u32);
    let mut bytes = b"CJBO".to_vec();
    bytes.put([records.len() as u32 + 4, VERSION]);
    bytes.extend(records);
    bytes
}

fn write_details(object: &Object, details: &mut Vec<u8>) {
    match &object.details {
        Details::Character(character) => {
            details.put(character.flags);
            details.put_text(&character.class, 64);
            details.put_text(&character.name, 32);
            details.put_text(&character.weapon, 64);
            for script in &character.scripts {
                details.put_text(script, 32);
            }
            details.put(character.extra_health);
            details.put(character.job);
            details.put(character.patrol);
            details.put_at(0x1b2, character.neutral);
            details.put(character.inventory);
            details.put_at(0x1cc, character.team);
            details.resize(508, 0);
        }
        Details::Door(door) => {
            details.put_text(&door.class, 63);
            details.put([door.id, door.key, door.flags]);
            details.put(door.centre);
            details.put(door.opens_within_squared);
            details.resize(0xd3, 0);
            events::write_list(&door.events, details);
        }
        Details::Console(console) => {
            details.put_text(&console.class, 63);
            details.put([console.id, console.flags]);
            for screen in &console.screens {
                details.put_text(screen, 63);
            }
            events::write_list(&console.events, details);
        }
        Details::Trigger(trigger) => {
            details.put_text(&trigger.class, 63);
            details.put([trigger.id, trigger.flags]);
            details.put(trigger.bgra);
            details.put([trigger.start, trigger.speed]);
            details.put([trigger.emitters, trigger.ticks_on, trigger.ticks_off]);
            events::write_list(&trigger.events, details);
        }
        Details::Turret(turret) => {
            details.put_text(&turret.class, 63);
            details.put(turret.id);
            details.put_at(0x67, turret.targets);
        }
        Details::TriggerVolume(volume) => {
            details.put_text(&volume.name, 63);
            for script in &volume.scripts {
                details.put_text(script, 32);
            }
            details.put(volume.teams);
            details.put(volume.size);
            details.put([volume.id, volume.parent]);
            details.put_text(&volume.note, 128);
            details.put(volume.flags);
        }
        Details::Sound(sound) => {
            details.put_text(&sound.name, 32);
            let (letters, numbers) = match sound.extent {
                SoundExtent::Box(corners) => (b"EMLV", corners.map(|corner| corner.to_array()).concat()),
                SoundExtent::Spheres { full, silent } => (b"RHPS", vec![full, silent]),
            };
            details.put(*letters);
            for number in numbers.into_iter().chain([sound.volume, sound.pitch]) {
                details.put(number);
            }
        }
        Details::Patrol { name, id, steps } => {
            details.put_text(name, 32);
            details.put(steps.len() as u32);
            details.put([*id, 0]);
            for step in steps {
                step.write(details);
            }
        }
        Details::Flag { bgra, id, note } => {
            details.put(*bgra);
            details.put_at(6, *id);
            details.put_text(note, 128);
        }
        Details::Furniture { class } => details.put_text(class, 80),
        Details::Weapon { class } => details.put_text(class, 32),
        Details::PowerUp { class } => details.extend(encode(class).iter().chain(&[0; 4]).take(4)),
        Details::Particle { class, tag } => {
            details.put_text(class, 64);
            details.put_text(tag, 48);
        }
        Details::Neutral { id, script } => {
            details.put_at(0x20, *id);
            details.resize(0x98, 0);
            details.put_text(script, 32);
        }
        Details::Other(_) => {}
    }
}
