//! What a placed object's own record says: its names, its marker, its events and the inspector's rows.

use glam::{Affine3A, Vec3, vec3};

use crate::formats::oni::events::{self, Device};
use crate::formats::oni::objects::*;
use crate::formats::oni::patrol::PatrolStep;
use crate::scene::thing::{Event, EventAction, EventArgument, Hook, HookCause};
use crate::scene::{Aabb, Property, RecordId, Rgb, Shape, Thing, ThingKind};
use crate::support::text::{decimal, decimals};

pub const CHARACTER_COLOUR: Rgb = [255, 110, 100];
pub const CHARACTER_SIZE: Vec3 = vec3(6.0, 18.0, 6.0);
pub const PARTICLE_COLOUR: Rgb = [190, 245, 225];
const DEVICE_COLOUR: Rgb = [120, 170, 255];
const TEAMS: [&str; 8] =
    ["Konoko", "TCTF", "Syndicate", "Neutral", "SecurityGuard", "RogueKonoko", "Switzerland", "SyndicateAccessory"];
const JOBS: [&str; 4] = ["none", "idle", "guard", "patrol"];
const INVENTORY: [&str; 5] = ["Clips", "Cells", "Hypos", "Shield", "Invisibility"];
const CHARACTER_OCCASIONS: [&str; 8] =
    ["On spawn", "On death", "On combat", "On alarm", "When hurt", "When defeated", "Out of ammo", "With no path"];

/// Gives a thing a box of this size that stands on its position.
pub fn mark(thing: &mut Thing, size: Vec3) {
    let corner = thing.position + thing.orientation * (size * vec3(-0.5, 0.0, -0.5));
    let facing = Some(thing.orientation * Vec3::Z);
    set_box(thing, Affine3A::from_scale_rotation_translation(size, thing.orientation, corner), facing);
}

fn set_box(thing: &mut Thing, world_from_cube: Affine3A, facing: Option<Vec3>) {
    thing.shape = Shape::Marker { world_from_cube, facing };
    thing.bounds = Aabb::around(Aabb::UNIT.transformed_corners(world_from_cube));
}

pub fn describe(object: &Object) -> Thing {
    let type_name = object.details.collection();
    let mut thing = Thing {
        type_name: type_name.into(),
        label: type_name.into(),
        record: RecordId::Number(object.id & 0xff_ffff),
        object_id: Some(object.id & 0xff_ffff),
        position: object.position,
        orientation: object.orientation(),
        colour: [190, 190, 200],
        properties: vec![
            Property::new("Object id", object.id),
            Property::numbers("Position", object.position.to_array()),
            Property::numbers("Rotation", object.rotation.to_array()),
        ],
        ..Thing::default()
    };
    mark(&mut thing, Vec3::splat(4.0));
    let rows = match &object.details {
        Details::Character(record) => character(&mut thing, record),
        Details::Door(record) => door(&mut thing, record),
        Details::Console(Console { class, id, flags, screens, events }) => {
            device(&mut thing, ThingKind::Console, class, *id, events, "When used");
            thing.initial.is_active = Some(flags & ACTIVE_AT_FIRST != 0);
            let screens =
                ["Inactive", "Active", "Used"].into_iter().zip(screens).map(|(state, name)| Property::new(state, name));
            vec![Property::new("Screens", "by state").with_children(screens)]
        }
        Details::Trigger(record) => trigger(&mut thing, record),
        Details::Turret(Turret { class, id, targets }) => {
            device(&mut thing, ThingKind::Turret, class, *id, &[], "");
            thing.initial.is_active = Some(false);
            vec![Property::new("Shoots at", teams(*targets))]
        }
        Details::TriggerVolume(record) => volume(&mut thing, record),
        Details::Sound(record) => sound(&mut thing, record),
        Details::Patrol { name, id, steps } => {
            identify(&mut thing, ThingKind::Path, Some(name), None, [255, 150, 210]);
            thing.id = Some((*id).into());
            for function in steps.iter().filter_map(PatrolStep::script) {
                add_hook(&mut thing, "On the way", &function, HookCause::Play);
            }
            let rows = steps.iter().enumerate().map(|(index, step)| Property::new(index.to_string(), step_words(step)));
            vec![Property::new("Steps", steps.len()).with_children(rows)]
        }
        Details::Flag { bgra: [b, g, r, _], id, note } => {
            identify(&mut thing, ThingKind::Flag, None, None, [*r, *g, *b].map(|channel| channel.max(70)));
            thing.id = Some((*id).into());
            thing.label = format!("flag {id}");
            mark(&mut thing, vec3(1.5, 12.0, 1.5));
            thing.shape = Shape::Flag { height: 12.0 };
            vec![Property::new("Note", note)]
        }
        Details::Furniture { class } => item(&mut thing, ThingKind::Furniture, class, [215, 180, 130]),
        Details::Weapon { class } => item(&mut thing, ThingKind::Weapon, class, [255, 170, 60]),
        Details::PowerUp { class } => item(&mut thing, ThingKind::PowerUp, class, [120, 240, 140]),
        Details::Particle { class, tag } => {
            item(&mut thing, ThingKind::Particle, class, PARTICLE_COLOUR);
            thing.name = Some(tag.clone()).filter(|tag| !tag.is_empty());
            vec![Property::new("Tag", tag)]
        }
        Details::Neutral { script, .. } => {
            add_hook(&mut thing, "After a talk", script, HookCause::Play);
            Vec::new()
        }
        Details::Other(_) => Vec::new(),
    };
    let names = [Property::new("Class", thing.class.clone().unwrap_or_default())]
        .into_iter()
        .chain(thing.id.map(|id| Property::new("Id", id)));
    thing.properties.extend(names.chain(rows).filter(|row| !row.value.is_empty()));
    thing
}

fn identify(thing: &mut Thing, kind: ThingKind, name: Option<&String>, class: Option<&String>, colour: Rgb) {
    [thing.name, thing.class] = [name, class].map(|text| text.filter(|text| !text.is_empty()).cloned());
    thing.label = thing.name.clone().or(thing.class.clone()).unwrap_or(thing.label.clone());
    thing.kind = kind;
    thing.colour = colour;
}

fn item(thing: &mut Thing, kind: ThingKind, class: &String, colour: Rgb) -> Vec<Property> {
    identify(thing, kind, None, Some(class), colour);
    Vec::new()
}

fn add_hook(thing: &mut Thing, reason: &'static str, function: &str, cause: HookCause) {
    thing.hooks.extend((!function.is_empty()).then(|| Hook {
        reason: reason.into(),
        function: function.into(),
        cause,
    }));
}

fn device(
    thing: &mut Thing,
    kind: ThingKind,
    class: &String,
    id: u16,
    events: &[events::EventRecord],
    reason: &'static str,
) {
    identify(thing, kind, None, Some(class), DEVICE_COLOUR);
    thing.id = Some(id.into());
    thing.label = format!("{class} {id}");
    for event in events {
        let (argument, words, action) = match *event {
            events::EventRecord::Nothing => (EventArgument::None, "does nothing".into(), EventAction::Other),
            events::EventRecord::Script(ref function) => {
                add_hook(thing, reason, function, HookCause::Firing);
                (EventArgument::Function(function.clone()), format!("calls {function}"), EventAction::Other)
            }
            events::EventRecord::Switch { device, on, id } => {
                let (kind, [verb_on, verb_off]) = match device {
                    Device::Turret => (Some(ThingKind::Turret), ["switches on", "switches off"]),
                    Device::Console => (Some(ThingKind::Console), ["activates", "deactivates"]),
                    Device::Trigger => (Some(ThingKind::Trigger), ["switches on", "switches off"]),
                    Device::DoorLock => (Some(ThingKind::Door), ["locks", "unlocks"]),
                    Device::Alarm => (None, ["sounds", "silences"]),
                };
                let noun = kind.map_or("alarm", ThingKind::name);
                let one = (!event.is_for_all()).then_some(u32::from(id));
                let target = one.map_or(format!("every {noun}"), |id| format!("{noun} {id}"));
                let action = kind.map_or(EventAction::Other, |kind| EventAction::Switch { kind, id: one, on });
                (EventArgument::Id(id), format!("{} {target}", if on { verb_on } else { verb_off }), action)
            }
        };
        thing.events.push(Event { code: event.code(), argument, words, action });
    }
}

fn words_for<const N: usize>(flags: u32, words: [(u32, &str); N]) -> String {
    words.into_iter().filter(|(bit, _)| flags & bit != 0).map(|(_, word)| word).collect::<Vec<_>>().join(", ")
}

fn teams(mask: u32) -> String {
    words_for(mask, std::array::from_fn::<_, 8, _>(|team| (1 << team, TEAMS[team])))
}

fn character(thing: &mut Thing, record: &Character) -> Vec<Property> {
    thing.is_player = record.flags & Character::PLAYER != 0;
    let colour = if thing.is_player { [90, 220, 255] } else { CHARACTER_COLOUR };
    identify(thing, ThingKind::Character, Some(&record.name), Some(&record.class), colour);
    mark(thing, CHARACTER_SIZE);
    thing.initial.exists = record.flags & Character::ABSENT_AT_FIRST == 0;
    for (index, (reason, function)) in CHARACTER_OCCASIONS.into_iter().zip(&record.scripts).enumerate() {
        add_hook(thing, reason, function, if index == 0 { HookCause::Spawn } else { HookCause::Play });
    }
    let word =
        |words: &[&str], index: u32| words.get(index as usize).map_or(index.to_string(), |word| word.to_string());
    let carried = INVENTORY.into_iter().zip(record.inventory).filter(|(_, counts)| *counts != [0; 2]);
    let carried: Vec<Property> = carried
        .map(|(name, [held, dropped])| Property::new(name, format!("carries {held}, drops {dropped}")))
        .collect();
    let roles = [
        (Character::PLAYER, "the player's start"),
        (Character::BOSS, "boss"),
        (Character::DOES_NOT_FIGHT, "does not fight"),
    ];
    vec![
        Property::new("Weapon", &record.weapon),
        Property::new("Role", words_for(record.flags, roles)),
        Property::new("Team", word(&TEAMS, record.team)),
        Property::new("Job", word(&JOBS, record.job)),
        Property::new("Health", format!("its class's {:+}", record.extra_health)),
        Property::new("Inventory", if carried.is_empty() { "nothing" } else { "as follows" }).with_children(carried),
        Property::new("Starts", if thing.initial.exists { "in the level" } else { "only when spawned" }),
    ]
}

fn door(thing: &mut Thing, record: &Door) -> Vec<Property> {
    device(thing, ThingKind::Door, &record.class, record.id, &record.events, "On opening");
    thing.initial.is_locked = Some(record.flags & Door::LOCKED != 0);
    let front = thing.orientation * if record.flags & Door::REVERSED == 0 { Vec3::Z } else { Vec3::NEG_Z };
    thing.opens_from = (record.flags & Door::ONE_WAY != 0).then_some(front);
    let habits = [
        (Door::DOUBLE, "double"),
        (Door::MIRRORED, "mirrored"),
        (Door::MANUAL, "opened by hand"),
        (Door::ONE_WAY, "opens from one side though locked"),
        (Door::REVERSED, "from the other side"),
    ];
    vec![
        Property::new("Build", words_for(record.flags.into(), habits.map(|(bit, word)| (bit.into(), word)))),
        Property::new("Key", if record.key == 0 { String::new() } else { record.key.to_string() }),
        Property::new("Opens within", decimal(record.opens_within_squared.max(0.0).sqrt())),
    ]
}

fn trigger(thing: &mut Thing, record: &LaserTrigger) -> Vec<Property> {
    device(thing, ThingKind::Trigger, &record.class, record.id, &record.events, "When crossed");
    let is_active = record.flags & ACTIVE_AT_FIRST != 0;
    let [b, g, r, _] = record.bgra;
    thing.initial.is_active = Some(is_active);
    thing.initial.animation.is_running = is_active;
    let blinking = (record.ticks_off > 0).then(|| format!("{} ticks on, {} off", record.ticks_on, record.ticks_off));
    vec![
        Property::new("Beams", record.emitters.clamp(1, 32)).with_swatch([r, g, b]),
        Property::new("Speed", format!("{} frames a tick", decimal(record.speed))),
        Property::new("Blinks", blinking.unwrap_or_default()),
    ]
}

fn volume(thing: &mut Thing, record: &TriggerVolume) -> Vec<Property> {
    identify(thing, ThingKind::Volume, Some(&record.name), None, [215, 130, 255]);
    thing.id = Some(record.id);
    thing.initial.is_active = Some(record.flags & TriggerVolume::OFF == 0);
    set_box(thing, Affine3A::from_scale_rotation_translation(record.size, thing.orientation, thing.position), None);
    for (index, reason) in ["On entry", "While inside", "On exit"].into_iter().enumerate() {
        add_hook(thing, reason, &record.scripts[index], if index < 2 { HookCause::Firing } else { HookCause::Play });
    }
    vec![
        Property::numbers("Size", record.size.to_array()),
        Property::new(
            "Set off by",
            if record.flags & TriggerVolume::PLAYER_ONLY != 0 { "the player".into() } else { teams(record.teams) },
        ),
        Property::new("Runs once", words_for(record.flags, [(1, "on entry"), (2, "inside"), (4, "on exit")])),
        Property::new(
            "Parent",
            if matches!(record.parent, 0 | u32::MAX) { String::new() } else { record.parent.to_string() },
        ),
        Property::new("Note", &record.note),
    ]
}

fn sound(thing: &mut Thing, record: &Sound) -> Vec<Property> {
    identify(thing, ThingKind::Sound, Some(&record.name), None, [130, 220, 200]);
    let extent = match record.extent {
        SoundExtent::Box(corners) => {
            let bounds = Aabb::around(corners.map(|corner| thing.position + corner));
            set_box(thing, Affine3A::from_translation(bounds.min) * Affine3A::from_scale(bounds.size()), None);
            Property::numbers("Size", bounds.size().to_array())
        }
        SoundExtent::Spheres { full, silent } => {
            thing.shape = Shape::Spheres { inner: full, outer: silent };
            thing.bounds = Aabb::at(thing.position).grown(silent);
            Property::new("Radii", format!("full within {}, silent past {}", decimal(full), decimal(silent)))
        }
    };
    vec![extent, Property::numbers("Volume", [record.volume]), Property::numbers("Pitch", [record.pitch])]
}

fn step_words(step: &PatrolStep) -> String {
    let place =
        step.flag.map(|flag| format!("flag {flag}")).or(step.point.map(|point| decimals(point.to_array(), ", ")));
    let number = step.script().or(step.number.map(|number| number.to_string()));
    let operands: Vec<String> = [place, number, step.amount.map(decimal)].into_iter().flatten().collect();
    format!("{} {}", step.words(), operands.join("; ")).trim_end().into()
}
