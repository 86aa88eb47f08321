//! Finds what a script's ids and names stand for in a world.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::scene::{ClipId, Item, TextureId, ThingKind, World};
use crate::script::effect::{CommandTarget, EVERY_ID, NamedKind, NumberedKind, Spawn};

#[derive(Default)]
pub struct Directory {
    numbered: HashMap<NumberedKind, BTreeMap<i32, Vec<Item>>>,
    named: HashMap<NamedKind, HashMap<String, Vec<Item>>>,
    spawns: HashMap<Spawn, Item>,
    /// The characters that have an object record of their own.
    characters: Vec<Item>,
    films: HashSet<String>,
    clips: HashMap<String, ClipId>,
    textures: HashMap<String, TextureId>,
}

impl Directory {
    pub fn of(world: &World) -> Self {
        let mut directory = Self::default();
        let mut number =
            |kind, id: u32, item| directory.numbered.entry(kind).or_default().entry(id as i32).or_default().push(item);
        for (&quad, &id) in BTreeMap::from_iter(world.oni().into_iter().flat_map(|oni| oni.script_ids.iter())) {
            number(NumberedKind::Quad, id, Item::Quad(quad));
        }
        for (id, thing) in world.things() {
            let (numbered, named) = match thing.kind {
                ThingKind::Mover => (Some(NumberedKind::Object), None),
                ThingKind::Door => (Some(NumberedKind::Door), None),
                ThingKind::Console => (Some(NumberedKind::Console), None),
                ThingKind::Trigger => (Some(NumberedKind::Trigger), None),
                ThingKind::Turret => (Some(NumberedKind::Turret), None),
                ThingKind::Flag => (Some(NumberedKind::Flag), None),
                ThingKind::Volume => (Some(NumberedKind::Volume), Some(NamedKind::Volume)),
                // One that `chr_create` makes goes by its id alone.
                ThingKind::Character => {
                    (Some(NumberedKind::Character), thing.object_id().map(|_| NamedKind::Character))
                }
                ThingKind::Path => (None, Some(NamedKind::Patrol)),
                ThingKind::Particle => (None, Some(NamedKind::Particle)),
                ThingKind::Camera => (None, Some(NamedKind::Animation)),
                _ => (None, None),
            };
            if let Some((kind, own)) = numbered.zip(thing.script_id().or(thing.id).or(thing.is_player().then_some(0))) {
                number(kind, own, Item::Thing(id));
            }
            directory.spawns.extend(thing.spawn().cloned().map(|spawn| (spawn, Item::Thing(id))));
            if thing.kind == ThingKind::Character && thing.object_id().is_some() {
                directory.characters.push(Item::Thing(id));
            }
            if let Some((kind, name)) = named.zip(thing.name.clone()) {
                directory.named.entry(kind).or_default().entry(name).or_default().push(Item::Thing(id));
            }
        }
        // The clips are read backwards, so that the first of two with one name counts. Only rigid clips can be swapped
        // in.
        let clips = world.clips.iter().enumerate().rev().filter(|(_, clip)| clip.tracks.len() == 1);
        directory.clips = clips.map(|(index, clip)| (clip.name.clone(), ClipId(index as u32))).collect();
        directory.films = world.oni().into_iter().flat_map(|oni| oni.films.keys()).cloned().collect();
        let textures = world.textures.iter().enumerate();
        directory.textures = textures.map(|(index, texture)| (texture.name.clone(), TextureId(index as u32))).collect();
        directory
    }

    pub fn items(&self, subject: &CommandTarget) -> Box<dyn Iterator<Item = Item> + '_> {
        match subject {
            CommandTarget::EveryCharacter => Box::new(self.characters.iter().copied()),
            CommandTarget::Spawn(spawn) => Box::new(self.spawns.get(spawn).into_iter().copied()),
            CommandTarget::Numbered(kind, ids) => {
                let ids = if subject.is_every_device() { 0..=EVERY_ID } else { ids.clone() };
                let found = self.numbered.get(kind).map(|by_id| by_id.range(ids));
                Box::new(found.into_iter().flatten().flat_map(|(_, items)| items).copied())
            }
            CommandTarget::Named(kind, name) => {
                Box::new(self.named.get(kind).and_then(|by_name| by_name.get(&**name)).into_iter().flatten().copied())
            }
        }
    }

    pub fn names(&self, subject: &CommandTarget, item: Item) -> bool {
        self.items(subject).any(|named| named == item)
    }

    pub fn has(&self, subject: &CommandTarget) -> bool {
        match subject {
            CommandTarget::Named(NamedKind::Animation, name) => self.clip(name).is_some(),
            CommandTarget::Named(NamedKind::Texture, name) => self.texture(name).is_some(),
            CommandTarget::Named(NamedKind::Film, name) => self.films.contains(&**name),
            _ => self.items(subject).next().is_some(),
        }
    }

    pub fn clip(&self, name: &str) -> Option<ClipId> {
        self.clips.get(name).copied()
    }

    pub fn clip_or_why(&self, name: &str) -> Result<ClipId, String> {
        self.clip(name).ok_or_else(|| format!("the level has no OBAN {name}"))
    }

    pub fn texture(&self, name: &str) -> Option<TextureId> {
        self.textures.get(name).copied()
    }
}
