//! What an Oni level's files hold, and which of it a load has read.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::sounds;
use crate::edit::OniRecords;
use crate::formats::fields::{ClassKind, Reference};
use crate::formats::oni::Library;
use crate::formats::oni::classes::Classes;
use crate::formats::oni::objects::POWER_UP_TYPES;
use crate::formats::oni::particle::{CLASS_PREFIX, ParticleShelf};
use crate::formats::reader::padded_text;
use crate::scene::oni::ScriptAssets;
use crate::scene::{Thing, ThingData, ThingKind, World};

type Tag = [u8; 4];

pub const TEXTURE: Tag = *b"TXMP";
const ANIMATION: Tag = *b"OBAN";
const BODY_ANIMATION: Tag = *b"TRAM";
const SOUND: Tag = *b"OSBD";
/// A class of particles is a BINA, whose data starts with this.
const PARTICLE: Tag = *b"3RAP";
const WEAPON: Tag = *b"ONWC";
const POWER_UP: Tag = *b"ONGS";

/// What comes before and after a class's name in the name of its instance.
const AFFIXES: [(ClassKind, &str, &str); 10] = [
    (ClassKind::Character, "ONCC", ""),
    (ClassKind::Weapon, "ONWC", ""),
    (ClassKind::Door, "DOOR", ""),
    (ClassKind::Console, "CONS", ""),
    (ClassKind::Trigger, "TRIG", ""),
    (ClassKind::Turret, "TURR", ""),
    (ClassKind::Furniture, "OFGA", ""),
    (ClassKind::Particle, CLASS_PREFIX, ""),
    (ClassKind::Sound, "OSBD", ".amb"),
    (ClassKind::Sound, "BINADBSO", ".amb"),
];

#[derive(Default, Serialize, Deserialize)]
pub struct Inventory {
    /// The classes in the files and those that the stored records name, sorted.
    classes: BTreeMap<ClassKind, Vec<String>>,
    /// The names of what a load can read, in lower case.
    in_files: HashMap<Tag, HashSet<String>>,
    /// The names that the load has looked for, whether it found them or not.
    read: HashMap<Tag, HashSet<String>>,
    /// Whether the load has read every class.
    pub has_spares: bool,
}

/// What must be read from the files to show a thing.
fn assets_of(thing: &Thing) -> impl Iterator<Item = (Tag, &str)> {
    let tag = match thing.data {
        ThingData::Character(_) => Some(*b"ONCC"),
        ThingData::Door { .. } => Some(*b"DOOR"),
        ThingData::Console { .. } => Some(*b"CONS"),
        ThingData::Trigger(_) => Some(*b"TRIG"),
        ThingData::Turret { .. } => Some(*b"TURR"),
        ThingData::Pickup { .. } if thing.kind == ThingKind::Weapon => Some(WEAPON),
        ThingData::Pickup { .. } => Some(POWER_UP),
        ThingData::Particle(_) => Some(PARTICLE),
        _ => None,
    };
    let weapon = if let ThingData::Character(record) = &thing.data { record.weapon_class() } else { None };
    let sound = if let ThingData::Sound(record) = &thing.data { Some((SOUND, record.name.as_str())) } else { None };
    let screens = screens_of(thing).iter().map(|name| (TEXTURE, name.as_str()));
    tag.zip(thing.class.as_deref()).into_iter().chain(weapon.map(|name| (WEAPON, name))).chain(screens).chain(sound)
}

fn named_by(scripts: &ScriptAssets) -> impl Iterator<Item = (Tag, &str)> {
    let lists = [
        (TEXTURE, &scripts.textures),
        (TEXTURE, &scripts.portraits),
        (ANIMATION, &scripts.animations),
        (BODY_ANIMATION, &scripts.body_animations),
        (SOUND, &scripts.sounds),
    ];
    lists.into_iter().flat_map(|(tag, names)| names.iter().map(move |name| (tag, name.as_str())))
}

pub fn screens_of(thing: &Thing) -> &[String] {
    if let ThingData::Console { record, .. } = &thing.data { &record.screens } else { &[] }
}

impl Inventory {
    pub fn of_files(library: &Library, stored: &OniRecords) -> Self {
        let mut classes: BTreeMap<ClassKind, BTreeSet<String>> = BTreeMap::new();
        for (kind, prefix, suffix) in AFFIXES {
            let names = library.names_after(prefix);
            classes
                .entry(kind)
                .or_default()
                .extend(names.iter().filter_map(|name| Some(name.strip_suffix(suffix)?.into())));
        }
        for record in stored.records() {
            for (spec, bytes) in record.layout().slots() {
                if let Some(Reference::Class(kind)) = spec.refers_to {
                    classes.entry(kind).or_default().insert(padded_text(bytes));
                }
            }
        }
        let listed = |names: BTreeSet<String>| {
            names.into_iter().filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case("none")).collect()
        };
        let lower_names = |tag: Tag| {
            let names = match tag {
                POWER_UP if library.has_any("ONGS") => POWER_UP_TYPES.map(String::from).into(),
                SOUND => sounds::names_in(library),
                PARTICLE => library.names_after(CLASS_PREFIX),
                _ => library.names_after(&String::from_utf8_lossy(&tag)),
            };
            (tag, names.iter().map(|name| name.to_lowercase()).collect())
        };
        let tags = [
            *b"ONCC",
            WEAPON,
            POWER_UP,
            *b"DOOR",
            *b"CONS",
            *b"TRIG",
            *b"TURR",
            TEXTURE,
            ANIMATION,
            BODY_ANIMATION,
            SOUND,
            PARTICLE,
        ];
        Self {
            classes: classes.into_iter().map(|(kind, names)| (kind, listed(names))).collect(),
            in_files: tags.map(lower_names).into(),
            ..Self::default()
        }
    }

    pub fn classes(&self, kind: ClassKind) -> &[String] {
        self.classes.get(&kind).map_or(&[], Vec::as_slice)
    }

    /// Notes the classes that are ready to use. A troubled one is not, since the level must then get its warnings.
    pub fn note_classes(&mut self, classes: &Classes) {
        let tables: [(Tag, Vec<&String>); 7] = [
            (*b"ONCC", classes.characters.keys().collect()),
            (WEAPON, classes.weapons.keys().collect()),
            (POWER_UP, classes.power_ups.keys().collect()),
            (*b"DOOR", classes.doors.keys().collect()),
            (*b"CONS", classes.consoles.keys().collect()),
            (*b"TRIG", classes.triggers.keys().collect()),
            (*b"TURR", classes.turrets.keys().collect()),
        ];
        for (tag, names) in tables {
            let is_sound = |&name: &&String| !classes.spares.troubled.contains(&(tag, name.clone()));
            self.read.entry(tag).or_default().extend(names.into_iter().filter(is_sound).cloned());
        }
    }

    /// Notes the classes that only other classes name, too.
    pub fn note_particles(&mut self, shelf: &ParticleShelf) {
        self.read.entry(PARTICLE).or_default().extend(shelf.classes.keys().cloned());
    }

    /// Notes all that the loaded world names, so that nothing of it asks for another load.
    pub fn note_loaded(&mut self, world: &World, records: &OniRecords) {
        let of_scripts = world.oni().into_iter().flat_map(|oni| named_by(&oni.from_records.script_assets));
        let of_quads = records.quad_changes.values().filter_map(|change| Some((TEXTURE, change.texture.as_deref()?)));
        let of_quads = of_quads.filter(|(_, name)| !records.quads.texture_table.iter().any(|own| own == name));
        let rigid_clips = world.clips.iter().filter(|clip| clip.tracks.len() == 1);
        let clips = rigid_clips.map(|clip| (ANIMATION, clip.name.as_str()));
        for (tag, name) in world.things.iter().flat_map(assets_of).chain(of_scripts).chain(of_quads).chain(clips) {
            self.read.entry(tag).or_default().insert(name.into());
        }
    }

    pub fn is_in_files(&self, tag: Tag, name: &str) -> bool {
        self.in_files.get(&tag).is_some_and(|names| names.contains(&name.to_lowercase()))
    }

    /// Whether another load would bring it.
    pub fn lacks(&self, tag: Tag, name: &str) -> bool {
        !self.read.get(&tag).is_some_and(|names| names.contains(name)) && self.is_in_files(tag, name)
    }

    /// The textures that scripts give to quads are left out, since the quads' own table may have them.
    pub fn lacks_assets_of_scripts(&self, scripts: &ScriptAssets) -> bool {
        named_by(scripts).skip(scripts.textures.len()).any(|(tag, name)| self.lacks(tag, name))
    }

    pub fn lacks_assets_of(&self, thing: &Thing) -> bool {
        assets_of(thing).any(|(tag, name)| self.lacks(tag, name))
    }
}
