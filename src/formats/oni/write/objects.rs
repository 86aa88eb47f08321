//! Writes a collection of placed objects.

use crate::formats::oni::events;
use crate::formats::oni::objects::{Details, Object, SoundExtent, VERSION};
use crate::formats::reader::Append;
use crate::support::text::encode;

pub fn write_collection(objects: &[&Object]) -> Vec<u8> {
    let mut records = Vec::new();
    for object in objects {
        let mut own = Vec::new();
        write_details(object, &mut own);
        own.resize(own.len().next_multiple_of(4), 0);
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

fn write_details(object: &Object, own: &mut Vec<u8>) {
    match &object.details {
        Details::Character(character) => {
            own.put(character.flags);
            own.put_text(&character.class, 64);
            own.put_text(&character.name, 32);
            own.put_text(&character.weapon, 64);
            for script in &character.scripts {
                own.put_text(script, 32);
            }
            own.put(character.extra_health);
            own.put(character.job);
            own.put(character.patrol);
            own.put_at(0x1b2, character.neutral);
            own.put(character.inventory);
            own.put_at(0x1cc, character.team);
            own.resize(508, 0);
        }
        Details::Door(door) => {
            own.put_text(&door.class, 63);
            own.put([door.id, door.key, door.flags]);
            own.put(door.centre);
            own.put(door.opens_within_squared);
            own.resize(0xd3, 0);
            events::write_list(&door.events, own);
        }
        Details::Console(console) => {
            own.put_text(&console.class, 63);
            own.put([console.id, console.flags]);
            for screen in &console.screens {
                own.put_text(screen, 63);
            }
            events::write_list(&console.events, own);
        }
        Details::Trigger(trigger) => {
            own.put_text(&trigger.class, 63);
            own.put([trigger.id, trigger.flags]);
            own.put(trigger.bgra);
            own.put([trigger.start, trigger.speed]);
            own.put([trigger.emitters, trigger.ticks_on, trigger.ticks_off]);
            events::write_list(&trigger.events, own);
        }
        Details::Turret(turret) => {
            own.put_text(&turret.class, 63);
            own.put(turret.id);
            own.put_at(0x67, turret.targets);
        }
        Details::TriggerVolume(volume) => {
            own.put_text(&volume.name, 63);
            for script in &volume.scripts {
                own.put_text(script, 32);
            }
            own.put(volume.teams);
            own.put(volume.size);
            own.put([volume.id, volume.parent]);
            own.put_text(&volume.note, 128);
            own.put(volume.flags);
        }
        Details::Sound(sound) => {
            own.put_text(&sound.name, 32);
            let (letters, numbers) = match sound.extent {
                SoundExtent::Box(corners) => (b"EMLV", corners.map(|corner| corner.to_array()).concat()),
                SoundExtent::Spheres { full, silent } => (b"RHPS", vec![full, silent]),
            };
            own.put(*letters);
            for number in numbers.into_iter().chain([sound.volume, sound.pitch]) {
                own.put(number);
            }
        }
        Details::Patrol { name, id, steps } => {
            own.put_text(name, 32);
            own.put(steps.len() as u32);
            own.put([*id, 0]);
            for step in steps {
                step.write(own);
            }
        }
        Details::Flag { bgra, id, note } => {
            own.put(*bgra);
            own.put_at(6, *id);
            own.put_text(note, 128);
        }
        Details::Furniture { class } => own.put_text(class, 80),
        Details::Weapon { class } => own.put_text(class, 32),
        Details::PowerUp { class } => own.extend(encode(class).iter().chain(&[0; 4]).take(4)),
        Details::Particle { class, tag } => {
            own.put_text(class, 64);
            own.put_text(tag, 48);
        }
        Details::Neutral { id, script } => {
            own.put_at(0x20, *id);
            own.resize(0x98, 0);
            own.put_text(script, 32);
        }
        Details::Other(_) => {}
    }
}
