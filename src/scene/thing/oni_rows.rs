//! The inspector's rows for the things of an Oni level.

use glam::Vec3;

use super::{Thing, ThingData};
use crate::formats::oni::objects::{Character, Console, Door, LaserTrigger, Sound, SoundExtent, TriggerVolume};
use crate::formats::oni::patrol::PatrolStep;
use crate::scene::{Aabb, Property};
use crate::support::text::{decimal, decimals};

const TEAMS: [&str; 8] =
    ["Konoko", "TCTF", "Syndicate", "Neutral", "SecurityGuard", "RogueKonoko", "Switzerland", "SyndicateAccessory"];
const JOBS: [&str; 4] = ["none", "idle", "guard", "patrol"];
const INVENTORY: [&str; 5] = ["Clips", "Cells", "Hypos", "Shield", "Invisibility"];

pub(super) fn rows(thing: &Thing) -> Vec<Property> {
    let mut rows = Vec::new();
    if let Some(header) = &thing.header {
        rows.extend(header.id.map(|id| Property::new("Object id", id)));
        rows.push(Property::numbers("Position", header.position.to_array()));
        rows.push(Property::numbers("Rotation", header.rotation.to_array()));
        rows.extend(class_row(thing));
        rows.extend(thing.id.map(|id| Property::new("Id", id)));
    } else {
        rows.push(Property::numbers("Position", thing.position.to_array()));
    }
    rows.extend(record_rows(thing).into_iter().filter(|row| !row.value.is_empty()));
    rows.extend(
        thing.missing_classes().map(|name| Property::new("Missing", format!("the class {name} is in no file"))),
    );
    rows.extend(derived_rows(&thing.data));
    rows
}

fn class_row(thing: &Thing) -> Option<Property> {
    thing.class.as_ref().map(|class| Property::new("Class", class))
}

/// Lists what the thing's own record holds. The caller drops the rows whose value is empty.
fn record_rows(thing: &Thing) -> Vec<Property> {
    match &thing.data {
        ThingData::Character(record) => character(record),
        ThingData::Door { record, .. } => door(record),
        ThingData::Console { record, .. } => console(record),
        ThingData::Trigger(record) => trigger(record),
        ThingData::Turret { record, .. } => vec![Property::new("Shoots at", teams(record.targets))],
        ThingData::Volume(record) => volume(record),
        ThingData::Sound(record) => sound(record, thing.position),
        ThingData::Path { steps, .. } => {
            let rows = steps.iter().enumerate().map(|(index, step)| Property::new(index.to_string(), step_words(step)));
            vec![Property::new("Steps", steps.len()).with_children(rows)]
        }
        ThingData::Flag { note } => vec![Property::new("Note", note)],
        ThingData::Particle { tag } => vec![Property::new("Tag", tag)],
        ThingData::ScriptedCharacter { flag } => {
            class_row(thing).into_iter().chain([Property::new("Created at flag", flag)]).collect()
        }
        ThingData::Mover { script_id, animation, .. } => {
            let animation = animation.as_ref().map(|own| format!("{}, {} frames", own.name, own.frames));
            vec![Property::new("Script id", script_id), Property::new("Animation", animation.unwrap_or_default())]
        }
        ThingData::Camera { frames, .. } => vec![Property::new("Frames", frames)],
        _ => Vec::new(),
    }
}

/// Lists what follows from the thing's class, the scripts or the floor under it.
fn derived_rows(data: &ThingData) -> Vec<Property> {
    match data {
        ThingData::Console { user_position: Some(position), .. } => {
            vec![Property::numbers("User stands at", position.to_array())]
        }
        ThingData::Turret { field_of_fire: Some(field), .. } => {
            let degrees = |name, [least, most]: [f32; 2]| {
                Property::new(name, format!("{:.0} to {:.0} degrees", least.to_degrees(), most.to_degrees()))
            };
            vec![degrees("Pitch", field.pitch), degrees("Yaw", field.yaw)]
        }
        ThingData::Pickup { spawn, fall } => {
            let flag = spawn.as_ref().map(|spawn| Property::new("Created at flag", spawn.flag));
            flag.into_iter().chain(fall.map(|fall| Property::numbers("Falls by", [fall]))).collect()
        }
        _ => Vec::new(),
    }
}

/// Joins the words of the bits that are set.
fn flag_words<const N: usize>(flags: u32, words: [(u32, &str); N]) -> String {
    words.into_iter().filter(|(bit, _)| flags & bit != 0).map(|(_, word)| word).collect::<Vec<_>>().join(", ")
}

fn teams(mask: u32) -> String {
    flag_words(mask, std::array::from_fn::<_, 8, _>(|team| (1 << team, TEAMS[team])))
}

fn character(record: &Character) -> Vec<Property> {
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
    let is_there_at_first = record.flags & Character::ABSENT_AT_FIRST == 0;
    vec![
        Property::new("Weapon", &record.weapon),
        Property::new("Role", flag_words(record.flags, roles)),
        Property::new("Team", word(&TEAMS, record.team)),
        Property::new("Job", word(&JOBS, record.job)),
        Property::new("Health", format!("its class's {:+}", record.extra_health)),
        Property::new("Inventory", if carried.is_empty() { "nothing" } else { "as follows" }).with_children(carried),
        Property::new("Starts", if is_there_at_first { "in the level" } else { "only when spawned" }),
    ]
}

fn door(record: &Door) -> Vec<Property> {
    let features = [
        (Door::DOUBLE, "double"),
        (Door::MIRRORED, "mirrored"),
        (Door::MANUAL, "opened by hand"),
        (Door::ONE_WAY, "opens from one side though locked"),
        (Door::REVERSED, "from the other side"),
    ];
    vec![
        Property::new("Build", flag_words(record.flags.into(), features.map(|(bit, word)| (bit.into(), word)))),
        Property::new("Key", if record.key == 0 { String::new() } else { record.key.to_string() }),
        Property::new("Opens within", decimal(record.opens_within_squared.max(0.0).sqrt())),
    ]
}

fn console(record: &Console) -> Vec<Property> {
    let screens = ["Inactive", "Active", "Used"].into_iter().zip(&record.screens);
    vec![Property::new("Screens", "by state").with_children(screens.map(|(state, name)| Property::new(state, name)))]
}

fn trigger(record: &LaserTrigger) -> Vec<Property> {
    let [b, g, r, _] = record.bgra;
    let blinking = (record.ticks_off > 0).then(|| format!("{} ticks on, {} off", record.ticks_on, record.ticks_off));
    vec![
        Property::new("Beams", record.emitters.clamp(1, 32)).with_swatch([r, g, b]),
        Property::new("Speed", format!("{} frames a tick", decimal(record.speed))),
        Property::new("Blinks", blinking.unwrap_or_default()),
    ]
}

fn volume(record: &TriggerVolume) -> Vec<Property> {
    let is_for_player = record.flags & TriggerVolume::PLAYER_ONLY != 0;
    let has_parent = !matches!(record.parent, 0 | u32::MAX);
    vec![
        Property::numbers("Size", record.size.to_array()),
        Property::new("Set off by", if is_for_player { "the player".into() } else { teams(record.teams) }),
        Property::new("Runs once", flag_words(record.flags, [(1, "on entry"), (2, "inside"), (4, "on exit")])),
        Property::new("Parent", if has_parent { record.parent.to_string() } else { String::new() }),
        Property::new("Note", &record.note),
    ]
}

fn sound(record: &Sound, position: Vec3) -> Vec<Property> {
    let extent = match record.extent {
        SoundExtent::Box(corners) => {
            Property::numbers("Size", Aabb::around(corners.map(|corner| position + corner)).size().to_array())
        }
        SoundExtent::Spheres { full, silent } => {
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
