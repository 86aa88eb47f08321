//! All that a load has taken from the files and that records are made into a world with.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::inventory::Inventory;
use super::models::ModelBuilder;
use super::rigs::*;
use super::scenery::SceneryThings;
use super::styles::QuadStyles;
use crate::formats::oni::Level;
use crate::formats::oni::classes::{ClassTable, Classes, StandIn};
use crate::formats::oni::instance_file::Tag;
use crate::formats::oni::objects::{Details, Object};
use crate::formats::oni::placed::Record;
use crate::scene::rig::Rig;
use crate::scene::{QuadId, TextureId, ThingKind};

/// Its meshes, clips and textures are those of the world that it was loaded with, and of every revision of that.
#[derive(Default, Serialize, Deserialize)]
pub struct Stock {
    pub characters: Shelf<CharacterModel>,
    pub weapons: Shelf<Rig>,
    pub power_ups: Shelf<Rig>,
    pub doors: Shelf<DoorModel>,
    pub consoles: Shelf<ConsoleModel>,
    pub triggers: Shelf<TriggerModel>,
    pub turrets: Shelf<TurretModel>,
    /// False if the files hold no class of any kind.
    pub has_classes: bool,
    /// The textures that records, scripts and edits name.
    pub textures: BTreeMap<String, TextureId>,
    /// The leaves by their door's id. Where two have one id, the first counts.
    pub leaves: HashMap<u32, Leaf>,
    pub scenery: SceneryThings,
    /// The quads of each object, by the id that they carry.
    pub baked: HashMap<u32, Vec<QuadId>>,
    pub styles: QuadStyles,
    pub inventory: Inventory,
    /// How many of the world's warnings come before those that depend on the records.
    pub earlier_warnings: usize,
}

/// The models of one kind, by the names of their classes.
#[derive(Serialize, Deserialize)]
pub struct Shelf<T> {
    /// `None` is a class that is there but damaged.
    models: BTreeMap<String, Option<T>>,
    /// What the game takes for a device whose class is in no file.
    stand_in: Option<T>,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self { models: BTreeMap::new(), stand_in: None }
    }
}

impl<T> Shelf<T> {
    fn of<C>(classes: &Classes, tag: &[u8; 4], table: &ClassTable<C>, mut make: impl FnMut(&C) -> T) -> Self {
        let mut shelf = Self::default();
        for (name, class) in table {
            if !classes.stand_ins.contains(&StandIn { tag: *tag, name: name.clone() }) {
                shelf.models.insert(name.clone(), class.as_deref().map(&mut make));
            } else if shelf.stand_in.is_none() {
                shelf.stand_in = class.as_deref().map(&mut make);
            }
        }
        shelf
    }

    pub fn has(&self, name: &str) -> bool {
        self.models.contains_key(name)
    }

    pub fn model(&self, name: &str) -> Option<&T> {
        self.models.get(name).unwrap_or(&self.stand_in).as_ref()
    }
}

impl Stock {
    /// Adds the meshes, clips and textures of the classes and the scenery to the world.
    pub fn of_models(models: &mut ModelBuilder, level: &Level) -> Self {
        let classes = &level.classes;
        let named =
            classes.textures.iter().map(|(name, texture)| (name.clone(), models.texture(Some(texture)))).collect();
        let mut leaves = HashMap::new();
        for leaf in level.scenery.movers.iter().filter(|mover| mover.door != 0) {
            leaves.entry(leaf.door).or_insert_with(|| models.leaf(leaf));
        }
        Self {
            scenery: SceneryThings::new(models, &level.scenery),
            characters: Shelf::of(classes, b"ONCC", &classes.characters, |class| models.character(class)),
            weapons: Shelf::of(classes, b"ONWC", &classes.weapons, |class| models.weapon(class)),
            power_ups: Shelf::of(classes, b"ONGS", &classes.power_ups, |class| models.power_up(class)),
            doors: Shelf::of(classes, b"DOOR", &classes.doors, |class| models.door(class)),
            consoles: Shelf::of(classes, b"CONS", &classes.consoles, |class| models.console(class)),
            triggers: Shelf::of(classes, b"TRIG", &classes.triggers, |class| models.trigger(class)),
            turrets: Shelf::of(classes, b"TURR", &classes.turrets, |class| models.turret(class)),
            has_classes: classes.are_at_hand,
            textures: named,
            leaves,
            ..Self::default()
        }
    }

    /// A power-up's class may be its four letters, or its name in a record's fields.
    pub fn model(&self, kind: ThingKind, class: &str) -> Option<Rig> {
        let rig = match kind {
            ThingKind::Character => &self.characters.model(class)?.rig,
            ThingKind::Weapon => self.weapons.model(class)?,
            ThingKind::PowerUp => self.power_ups.model(class).or_else(|| self.power_ups.model(&letters_of(class)?))?,
            _ => return None,
        };
        Some(rig.clone())
    }
}

fn letters_of(power_up: &str) -> Option<String> {
    let record = Record::blank(Tag::new(b"PWRU"), 0).with("Class", &power_up.into()).ok()?;
    if let Details::PowerUp { class } = Object::read(&record).ok()?.details { Some(class) } else { None }
}
