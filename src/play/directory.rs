//! Finds what a script's ids and names stand for in a world.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::scene::{ClipId, Item, Kind, TextureId, World};
use crate::script::effect::{EVERY_ID, Named, Numbered, Spawn, Subject};

#[derive(Default)]
pub struct Directory {
    numbered: HashMap<Numbered, BTreeMap<i32, Vec<Item>>>,
    named: HashMap<Named, HashMap<String, Vec<Item>>>,
    spawns: HashMap<Spawn, Item>,
    /// Those that have a record of their own.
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
        BTreeMap::from_iter(&world.script_ids)
            .into_iter()
            .for_each(|(&quad, &id)| number(Numbered::Quad, id, Item::Quad(quad)));
        for (id, thing) in world.things() {
            let (numbered, named) = match thing.kind {
                Kind::Mover => (Some(Numbered::Object), None),
                Kind::Door => (Some(Numbered::Door), None),
                Kind::Console => (Some(Numbered::Console), None),
                Kind::Trigger => (Some(Numbered::Trigger), None),
                Kind::Turret => (Some(Numbered::Turret), None),
                Kind::Flag => (Some(Numbered::Flag), None),
                Kind::Volume => (Some(Numbered::Volume), Some(Named::Volume)),
                Kind::Character => (Some(Numbered::Character), Some(Named::Character)),
                Kind::Path => (None, Some(Named::Patrol)),
                Kind::Particle => (None, Some(Named::Particle)),
                Kind::Camera => (None, Some(Named::Animation)),
                _ => (None, None),
            };
            if let Some((kind, own)) = numbered.zip(thing.script_id.or(thing.id).or(thing.is_player.then_some(0))) {
                number(kind, own, Item::Thing(id));
            }
            directory.spawns.extend(thing.spawn.clone().map(|spawn| (spawn, Item::Thing(id))));
            if thing.kind == Kind::Character && thing.object_id.is_some() {
                directory.characters.push(Item::Thing(id));
            }
            if let Some((kind, name)) = named.zip(thing.name.clone()) {
                directory.named.entry(kind).or_default().entry(name).or_default().push(Item::Thing(id));
            }
        }
        // Backwards, so that the first of two with one name counts. Only rigid clips can be swapped in.
        let clips = world.clips.iter().enumerate().rev().filter(|(_, clip)| clip.tracks.len() == 1);
        directory.clips = clips.map(|(index, clip)| (clip.name.clone(), ClipId(index as u32))).collect();
        directory.films = world.films.keys().cloned().collect();
        let textures = world.textures.iter().enumerate();
        directory.textures = textures.map(|(index, texture)| (texture.name.clone(), TextureId(index as u32))).collect();
        directory
    }

    pub fn items(&self, subject: &Subject) -> Box<dyn Iterator<Item = Item> + '_> {
        match subject {
            Subject::EveryCharacter => Box::new(self.characters.iter().copied()),
            Subject::Spawn(spawn) => Box::new(self.spawns.get(spawn).into_iter().copied()),
            Subject::Numbered(kind, ids) => {
                let ids = if subject.is_every_device() { 0..=EVERY_ID } else { ids.clone() };
                let found = self.numbered.get(kind).map(|by_id| by_id.range(ids));
                Box::new(found.into_iter().flatten().flat_map(|(_, items)| items).copied())
            }
            Subject::Named(kind, name) => {
                Box::new(self.named.get(kind).and_then(|by_name| by_name.get(&**name)).into_iter().flatten().copied())
            }
        }
    }

    pub fn names(&self, subject: &Subject, item: Item) -> bool {
        self.items(subject).any(|named| named == item)
    }

    pub fn has(&self, subject: &Subject) -> bool {
        match subject {
            Subject::Named(Named::Animation, name) => self.clip(name).is_some(),
            Subject::Named(Named::Texture, name) => self.texture(name).is_some(),
            Subject::Named(Named::Film, name) => self.films.contains(&**name),
            _ => self.items(subject).next().is_some(),
        }
    }

    pub fn clip(&self, name: &str) -> Option<ClipId> {
        self.clips.get(name).copied()
    }

    pub fn texture(&self, name: &str) -> Option<TextureId> {
        self.textures.get(name).copied()
    }
}
