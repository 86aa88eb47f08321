//! Makes a thing from a placed object's own record. What its class adds is in `things`.

use glam::{Affine3A, Vec3, vec3};

use crate::formats::oni::objects::*;
use crate::formats::oni::particle::ParticleRecord;
use crate::formats::oni::patrol::PatrolStep;
use crate::scene::particles::PlacedParticle;
use crate::scene::thing::{ObjectHeader, Route, ThingData};
use crate::scene::{Aabb, RecordId, Rgb, Shape, Thing, ThingKind};

pub const CHARACTER_COLOUR: Rgb = [255, 110, 100];
pub const CHARACTER_SIZE: Vec3 = vec3(6.0, 18.0, 6.0);
pub const MARKER_SIZE: Vec3 = Vec3::splat(4.0);
pub const PARTICLE_COLOUR: Rgb = [205, 255, 190];
const PLAYER_COLOUR: Rgb = [90, 220, 255];
const PICKUP: ThingData = ThingData::Pickup { spawn: None, fall: None };

/// Gives a thing a box of this size that stands on its position.
pub fn set_marker(thing: &mut Thing, size: Vec3) {
    let corner = thing.position + thing.orientation * (size * vec3(-0.5, 0.0, -0.5));
    let facing = Some(thing.orientation * Vec3::Z);
    set_box(thing, Affine3A::from_scale_rotation_translation(size, thing.orientation, corner), facing);
}

fn set_box(thing: &mut Thing, world_from_cube: Affine3A, facing: Option<Vec3>) {
    thing.shape = Shape::Marker { world_from_cube, facing };
    thing.bounds = Aabb::around(Aabb::UNIT.transformed_corners(world_from_cube));
}

pub fn thing_of(object: &Object) -> Thing {
    let mut thing = Thing {
        label: object.details.collection().into(),
        record: RecordId::Number(object_number(object.id)),
        position: object.position,
        orientation: object.orientation(),
        colour: [150, 150, 160],
        header: Some(ObjectHeader { id: Some(object.id), position: object.position, rotation: object.rotation }),
        ..Thing::default()
    };
    set_marker(&mut thing, MARKER_SIZE);
    thing.data = read_details(&mut thing, &object.details);
    thing
}

/// Fills in the thing's common fields, and returns the rest.
fn read_details(thing: &mut Thing, details: &Details) -> ThingData {
    match details {
        Details::Character(record) => character(thing, record),
        Details::Door(record) => {
            identify_device(thing, ThingKind::Door, &record.class, record.id, [255, 145, 35]);
            thing.initial.is_locked = Some(record.flags & Door::LOCKED != 0);
            ThingData::Door { record: record.clone().into(), open_frame: 1 }
        }
        Details::Console(record) => {
            identify_device(thing, ThingKind::Console, &record.class, record.id, [85, 150, 255]);
            thing.initial.is_active = Some(record.flags & ACTIVE_AT_FIRST != 0);
            ThingData::Console { record: record.clone().into(), user_position: None }
        }
        Details::Trigger(record) => {
            identify_device(thing, ThingKind::Trigger, &record.class, record.id, [245, 65, 155]);
            let is_active = record.flags & ACTIVE_AT_FIRST != 0;
            thing.initial.is_active = Some(is_active);
            thing.initial.animation.is_running = is_active;
            ThingData::Trigger(record.clone().into())
        }
        Details::Turret(record) => {
            identify_device(thing, ThingKind::Turret, &record.class, record.id, [170, 190, 50]);
            thing.initial.is_active = Some(false);
            ThingData::Turret { record: record.clone(), field_of_fire: None }
        }
        Details::TriggerVolume(record) => volume(thing, record),
        Details::Sound(record) => sound(thing, record),
        Details::Patrol { name, id, steps } => {
            identify(thing, ThingKind::Path, name, "", [255, 160, 205]);
            thing.id = Some((*id).into());
            let functions = steps.iter().filter_map(PatrolStep::script).collect();
            ThingData::Path { steps: steps.clone(), route: Route::default(), functions }
        }
        Details::Flag { bgra: [b, g, r, _], id, note } => {
            identify(thing, ThingKind::Flag, "", "", [*r, *g, *b].map(|channel| channel.max(70)));
            thing.id = Some((*id).into());
            thing.label = format!("flag {id}");
            set_marker(thing, vec3(1.5, 12.0, 1.5));
            thing.shape = Shape::Flag { height: 12.0 };
            ThingData::Flag { note: note.clone() }
        }
        Details::Furniture { class } => {
            identify(thing, ThingKind::Furniture, "", class, [215, 180, 130]);
            ThingData::Furniture
        }
        Details::Weapon { class } => {
            identify(thing, ThingKind::Weapon, "", class, [245, 240, 225]);
            PICKUP
        }
        Details::PowerUp { class } => {
            identify(thing, ThingKind::PowerUp, "", class, [80, 230, 100]);
            PICKUP
        }
        Details::Particle { class, tag, flags, decal_size } => {
            identify(thing, ThingKind::Particle, "", class, PARTICLE_COLOUR);
            thing.name = non_empty(tag);
            let matrix = Affine3A::from_rotation_translation(thing.orientation, thing.position);
            let record = ParticleRecord {
                class: class.clone(),
                tag: tag.clone(),
                matrix,
                decal_size: *decal_size,
                flags: *flags,
            };
            ThingData::Particle(PlacedParticle { record, after_carrier: None }.into())
        }
        Details::Neutral { script, .. } => ThingData::Talk { function: script.clone(), is_used: false },
        Details::Other(_) => ThingData::Unread,
    }
}

pub fn non_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.into())
}

/// The label becomes the name, or else the class. Either may be empty.
fn identify(thing: &mut Thing, kind: ThingKind, name: &str, class: &str, colour: Rgb) {
    thing.kind = kind;
    thing.name = non_empty(name);
    thing.class = non_empty(class);
    thing.colour = colour;
    if let Some(label) = non_empty(name).or_else(|| non_empty(class)) {
        thing.label = label;
    }
}

fn identify_device(thing: &mut Thing, kind: ThingKind, class: &str, id: u16, colour: Rgb) {
    identify(thing, kind, "", class, colour);
    thing.id = Some(id.into());
    thing.label = format!("{class} {id}");
}

fn character(thing: &mut Thing, record: &Character) -> ThingData {
    let colour = if record.flags & Character::PLAYER != 0 { PLAYER_COLOUR } else { CHARACTER_COLOUR };
    identify(thing, ThingKind::Character, &record.name, &record.class, colour);
    set_marker(thing, CHARACTER_SIZE);
    thing.initial.exists = record.flags & Character::ABSENT_AT_FIRST == 0;
    ThingData::Character(record.clone().into())
}

fn volume(thing: &mut Thing, record: &TriggerVolume) -> ThingData {
    identify(thing, ThingKind::Volume, &record.name, "", [215, 130, 255]);
    thing.id = Some(record.id);
    thing.initial.is_active = Some(record.flags & TriggerVolume::OFF == 0);
    set_box(thing, Affine3A::from_scale_rotation_translation(record.size, thing.orientation, thing.position), None);
    ThingData::Volume(record.clone().into())
}

fn sound(thing: &mut Thing, record: &Sound) -> ThingData {
    identify(thing, ThingKind::Sound, &record.name, "", [40, 170, 160]);
    match record.extent {
        SoundExtent::Box(corners) => {
            let bounds = Aabb::around(corners.map(|corner| thing.position + corner));
            set_box(thing, Affine3A::from_translation(bounds.min) * Affine3A::from_scale(bounds.size()), None);
        }
        SoundExtent::Spheres { full, silent } => {
            thing.shape = Shape::Spheres { inner: full, outer: silent };
            thing.bounds = Aabb::at(thing.position).grown(silent);
        }
    }
    ThingData::Sound(record.clone())
}
