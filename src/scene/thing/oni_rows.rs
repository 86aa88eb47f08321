//! The inspector's rows for the things of an Oni level.

use super::{FieldOfFire, MissingReference, MoverAnimation, Thing, ThingData, ThingKind, flag_words, step_words};
use crate::formats::oni::objects::{
    Character, Console, Door, LaserTrigger, POWER_UP_TYPES, Sound, SoundExtent, TriggerVolume,
};
use crate::scene::{Aabb, Property, PropertySheet, TICKS_A_SECOND, Topic};
use crate::support::text::{counted, decimal};

const TEAMS: [&str; 8] =
    ["Konoko", "TCTF", "Syndicate", "Neutral", "Security Guard", "Rogue Konoko", "Switzerland", "Syndicate Accessory"];
const JOBS: [&str; 4] = ["none", "stands idle", "stands guard", "patrols"];
/// In the order of [`POWER_UP_TYPES`].
const POWER_UPS: [&str; 6] = [
    "a clip of ammunition",
    "an energy cell",
    "a hypo, which heals",
    "a shield",
    "invisibility",
    "the item that this level's mission needs",
];

pub(super) fn sheet(thing: &Thing) -> PropertySheet {
    let mut sheet = PropertySheet::default();
    sheet.add(Topic::Identity, identity(thing).into_iter().flatten());
    sheet.add(Topic::Identity, thing.missing.iter().map(missing));
    sheet.add(Topic::Settings, settings(thing).into_iter().filter(|row| !row.is_blank()));
    sheet.add(Topic::Place, place(thing));
    sheet
}

fn identity(thing: &Thing) -> [Option<Property>; 6] {
    let users = match thing.kind {
        ThingKind::Door | ThingKind::Console | ThingKind::Trigger | ThingKind::Turret => "(for events and scripts)",
        ThingKind::Flag => "(for paths and scripts)",
        ThingKind::Path => "(for characters on patrol)",
        _ => "(for scripts)",
    };
    let name_title = if thing.kind == ThingKind::Particle { "Tag" } else { "Name" };
    [
        thing.name.as_ref().map(|name| Property::new(name_title, name)),
        thing.class.as_ref().map(|class| Property::new("Class", class)),
        flag_words::row(&thing.data),
        thing.header.and_then(|header| header.id).map(|id| Property::new(Thing::OBJECT_ID_ROW, id)),
        thing.id.map(|id| Property::new("Id", id).with_suffix(users)),
        thing.script_id().map(|id| Property::new("Script id", id)),
    ]
}

fn missing(reference: &MissingReference) -> Property {
    let words = match reference {
        MissingReference::Class(name) => format!("the class {name} is in no file"),
        MissingReference::Mesh => "its meshes are in no file".into(),
        MissingReference::Flag(id) => format!("the level has no flag {id}"),
        MissingReference::Patrol(id) => format!("the level has no path with the id {id}"),
    };
    Property::new("Missing", words)
}

fn place(thing: &Thing) -> Vec<Property> {
    // The game ignores the place in a path's record, so a path is where it starts.
    let Some(header) = thing.header.filter(|_| thing.kind != ThingKind::Path) else {
        return vec![Property::lengths("Position", thing.position.to_array())];
    };
    let mut rows = vec![
        Property::lengths("Position", header.position.to_array()),
        Property::numbers("Rotation", header.rotation.to_array()).with_suffix("degrees"),
    ];
    if let ThingData::Console { user_position: Some(position), .. } = thing.data {
        rows.push(Property::lengths("User stands at", position.to_array()));
    }
    rows
}

/// Lists what only the thing's kind has. The caller drops the blank rows.
fn settings(thing: &Thing) -> Vec<Property> {
    match &thing.data {
        ThingData::Character(record) => character(record),
        ThingData::Door { record, .. } => door(record),
        ThingData::Console { record, .. } => console(record),
        ThingData::Trigger(record) => trigger(record),
        ThingData::Turret { record, field_of_fire } => turret(record.targets, field_of_fire.as_ref()),
        ThingData::Volume(record) => volume(record),
        ThingData::Sound(record) => sound(record),
        ThingData::Path { steps, .. } => {
            let rows = thing.numbered_steps();
            let rows = rows.map(|(number, step)| Property::new(format!("Step {number}"), step_words::sentence(step)));
            vec![Property::new("Steps", steps.len()).with_children(rows)]
        }
        ThingData::Flag { note } => vec![Property::new("Note", note)],
        ThingData::Pickup { fall, .. } => pickup(thing, *fall),
        ThingData::Talk { .. } => vec![Property::new("Purpose", "says how a character talks to the player")],
        ThingData::ScriptedCharacter { flag } => vec![created_at(flag)],
        ThingData::Mover { blocks, animation, .. } => mover(*blocks, animation.as_ref()),
        ThingData::Camera { frames, .. } => vec![running_time(*frames)],
        ThingData::Particle(particle) => {
            let when = if particle.record.is_created_at_first() { "as the level starts" } else { "by a script" };
            vec![Property::new("Created", when)]
        }
        _ => Vec::new(),
    }
}

fn created_at(flag: impl std::fmt::Display) -> Property {
    Property::new("Created", format!("by a script, at flag {flag}"))
}

/// An animation plays a frame in each tick.
fn running_time(frames: u32) -> Property {
    let seconds = decimal((frames as f32 / TICKS_A_SECOND * 10.0).round() / 10.0);
    Property::new("Length", format!("{} ({seconds} s)", counted(frames as usize, "frame")))
}

fn joined_or(words: &[impl AsRef<str>], otherwise: &str) -> String {
    if words.is_empty() { otherwise.into() } else { Vec::from_iter(words.iter().map(AsRef::as_ref)).join(", ") }
}

fn teams(mask: u32) -> String {
    let names = TEAMS.into_iter().enumerate().filter(|(team, _)| mask >> team & 1 != 0).map(|(_, name)| name);
    let names: Vec<&str> = names.collect();
    if names.len() == TEAMS.len() { "every team".into() } else { joined_or(&names, "no team") }
}

fn character(record: &Character) -> Vec<Property> {
    let word = |words: &[&str], index: u32| {
        words.get(index as usize).map_or(format!("unknown ({index})"), |word| word.to_string())
    };
    let points = counted(record.extra_health.unsigned_abs() as usize, "point");
    let health = match record.extra_health {
        0 => "normal for its class".into(),
        1.. => format!("{points} more than normal"),
        _ => format!("{points} less than normal"),
    };
    vec![
        Property::new("Team", word(&TEAMS, record.team)),
        Property::new("Job", word(&JOBS, record.job)),
        Property::new("Health", health),
        Property::new("Weapon", record.weapon_class().unwrap_or("none")),
        Property::new("Carries", inventory(record.inventory.map(|[carried, _]| carried))),
        Property::new("Drops", inventory(record.inventory.map(|[_, dropped]| dropped))),
    ]
}

fn inventory(amounts: [u16; 5]) -> String {
    let [clips, cells, hypos, shield, invisibility] = amounts.map(usize::from);
    let words = [
        counted(clips, "clip"),
        counted(cells, "energy cell"),
        counted(hypos, "hypo"),
        format!("a shield ({shield})"),
        format!("invisibility ({invisibility})"),
    ];
    let held = words.into_iter().zip(amounts).filter(|&(_, amount)| amount > 0).map(|(words, _)| words);
    joined_or(&Vec::from_iter(held), "nothing")
}

fn door(record: &Door) -> Vec<Property> {
    vec![
        Property::new("Needs key", if record.key == 0 { String::new() } else { record.key.to_string() }),
        Property::lengths("Opens within", [record.opens_within_squared.max(0.0).sqrt()]),
    ]
}

fn console(record: &Console) -> Vec<Property> {
    let screens = ["Inactive", "Active", "Used"].into_iter().zip(&record.screens);
    let screen = |(state, name): (&str, &String)| {
        Property::new(state, if name.is_empty() { "its mesh's own texture" } else { name })
    };
    vec![Property::new("Screens", "a texture for each state").with_children(screens.map(screen))]
}

fn trigger(record: &LaserTrigger) -> Vec<Property> {
    let [b, g, r, _] = record.bgra;
    let blinking = match record.ticks_off {
        0 => "never".into(),
        off => format!("on for {}, then off for {off}", counted(record.ticks_on.into(), "tick")),
    };
    vec![
        Property::new("Beams", record.emitters.clamp(1, 32)),
        Property::colour("Colour", [r, g, b]),
        Property::new("Starts", format!("{}% along its rail", decimal(record.start * 100.0))),
        Property::numbers("Speed", [record.speed]).with_suffix("(1 is normal)"),
        Property::new("Blinks", blinking),
    ]
}

fn turret(targets: u32, field: Option<&FieldOfFire>) -> Vec<Property> {
    let degrees = |name, [least, most]: [f32; 2]| {
        Property::new(name, format!("{:.0} to {:.0}", least.to_degrees(), most.to_degrees())).with_suffix("degrees")
    };
    let limits = field.into_iter().flat_map(|field| [degrees("Pitch", field.pitch), degrees("Yaw", field.yaw)]);
    [Property::new("Shoots at", teams(targets))].into_iter().chain(limits).collect()
}

fn volume(record: &TriggerVolume) -> Vec<Property> {
    let is_for_player = record.flags & TriggerVolume::PLAYER_ONLY != 0;
    let parent = record.parent_id().map(|id| format!("the volume with the id {id}, whose scripts run too"));
    vec![
        Property::lengths("Size", record.size.to_array()),
        Property::new("Set off by", if is_for_player { "the player".into() } else { teams(record.teams) }),
        Property::new("Parent", parent.unwrap_or_default()),
        Property::new("Note", &record.note),
    ]
}

fn sound(record: &Sound) -> Vec<Property> {
    let mut rows = match record.extent {
        SoundExtent::Box(corners) => {
            vec![Property::lengths("Size", Aabb::around(corners).size().to_array())]
        }
        SoundExtent::Spheres { full, silent } => {
            vec![Property::lengths("Full within", [full]), Property::lengths("Silent beyond", [silent])]
        }
    };
    rows.push(Property::numbers("Volume", [record.volume]).with_suffix("(1 is as recorded)"));
    rows.push(Property::numbers("Pitch", [record.pitch]).with_suffix("(1 is as recorded)"));
    rows
}

fn pickup(thing: &Thing, fall: Option<f32>) -> Vec<Property> {
    let is_own = |letters: &str| thing.kind == ThingKind::PowerUp && thing.class.as_deref() == Some(letters);
    let gift = POWER_UP_TYPES.into_iter().position(is_own).map(|index| Property::new("Gives", POWER_UPS[index]));
    let fall = fall.map(|fall| Property::numbers("Falls by", [fall]).with_suffix("units, to the floor"));
    [gift, thing.spawn().map(|spawn| created_at(spawn.flag)), fall].into_iter().flatten().collect()
}

fn mover(blocks: bool, animation: Option<&MoverAnimation>) -> Vec<Property> {
    let mut rows = vec![
        Property::new("Stops", if blocks { "characters" } else { "nothing" }),
        Property::new("Animation", animation.map_or("none", |animation| &animation.name)),
    ];
    if let Some(animation) = animation {
        rows.push(running_time(animation.frames));
        rows.push(Property::new("Plays", if animation.starts_by_itself { "by itself" } else { "when a script says" }));
    }
    rows
}
