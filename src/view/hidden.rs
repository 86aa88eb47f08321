//! The things that a user has hidden, one by one or a whole type at a time.

use std::collections::{BTreeSet, HashMap};

use clap::Args;

use super::options::options_through;
use crate::scene::{KeyError, Thing, ThingId, ThingKey, World};
use crate::support::words::Shell;

/// The separator between the keys of `--hide-things`. A key may hold a comma, but never this.
const KEY_SEPARATOR: &str = "+";

/// Things are held by key and not by index, so the same ones stay hidden in another build of the level.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HiddenThings {
    things: BTreeSet<ThingKey>,
    /// The types are the outliner's groups, named in lower case.
    types: BTreeSet<String>,
}

impl HiddenThings {
    pub fn is_empty(&self) -> bool {
        self.things.is_empty() && self.types.is_empty()
    }

    pub fn has(&self, world: &World, id: ThingId) -> bool {
        self.things.contains(world.key_of(id)) || self.has_type(world[id].type_name())
    }

    fn has_type(&self, name: &str) -> bool {
        !self.types.is_empty() && self.types.contains(&name.to_lowercase())
    }

    pub fn ids(&self, world: &World) -> impl Iterator<Item = ThingId> {
        world.things().map(|(id, _)| id).filter(|&id| self.has(world, id))
    }

    /// Lists the keys and types that nothing in this world has.
    pub fn unknown_in(&self, world: &World) -> Vec<String> {
        let known_types: BTreeSet<String> = world.things.iter().map(|thing| thing.type_name().to_lowercase()).collect();
        let keys = self.things.iter().filter(|key| world.find(key).is_none()).map(ThingKey::to_string);
        keys.chain(self.types.difference(&known_types).cloned()).collect()
    }

    pub fn hide(&mut self, world: &World, id: ThingId) {
        if !self.has(world, id) {
            self.things.insert(world.key_of(id).clone());
        }
    }

    /// Showing one thing of a hidden type leaves the others of that type hidden.
    pub(super) fn show(&mut self, world: &World, id: ThingId) {
        let type_name = world[id].type_name();
        if self.types.remove(&type_name.to_lowercase()) {
            self.things.extend(keys_of_type(world, type_name).cloned());
        }
        self.things.remove(world.key_of(id));
    }

    pub fn hide_type(&mut self, world: &World, name: &str) {
        self.show_type(world, name);
        self.types.insert(name.to_lowercase());
    }

    /// Shows every thing of a type, including those that were hidden one by one.
    pub(super) fn show_type(&mut self, world: &World, name: &str) {
        for key in keys_of_type(world, name) {
            self.things.remove(key);
        }
        self.types.remove(&name.to_lowercase());
    }

    /// Follows the things into a new build, in which their records may have other numbers. `new_ids` pairs them.
    pub(super) fn carry_over(&mut self, old: &World, new: &World, new_ids: &HashMap<ThingId, ThingId>) {
        let new_key = |key: ThingKey| match old.find(&key) {
            Some(id) => new_ids.get(&id).map(|&id| new.key_of(id).clone()),
            None => Some(key),
        };
        self.things = std::mem::take(&mut self.things).into_iter().filter_map(new_key).collect();
    }

    pub(super) fn options(&self, shell: Shell) -> Vec<String> {
        let mut options = Vec::new();
        if !self.things.is_empty() {
            let keys: Vec<String> = self.things.iter().map(ThingKey::to_string).collect();
            options.push(format!("--hide-things {}", shell.quoted(&keys.join(KEY_SEPARATOR))));
        }
        options.extend(self.types.iter().map(|name| format!("--hide-type={}", shell.quoted(name))));
        options
    }
}

fn keys_of_type<'a>(world: &'a World, name: &str) -> impl Iterator<Item = &'a ThingKey> {
    let name = name.to_lowercase();
    world.things().filter(move |(_, thing)| thing.type_name().to_lowercase() == name).map(|(id, _)| world.key_of(id))
}

#[derive(Args)]
struct HiddenOptions {
    /// Leave out things by their keys, such as door:63+character:46
    #[arg(long, value_name = "KEYS", value_parser = parse_keys, display_order = 18)]
    hide_things: Vec<BTreeSet<ThingKey>>,
    /// Leave out every thing of a type that the outliner lists, such as 'Trigger Volume'; may be repeated
    #[arg(long, value_name = "TYPE", display_order = 18)]
    hide_type: Vec<String>,
}

options_through!(HiddenOptions => HiddenThings, |given| HiddenThings {
    things: given.hide_things.into_iter().flatten().collect(),
    types: given.hide_type.iter().map(|name| Thing::type_name_of(name).to_lowercase()).collect(),
});

fn parse_keys(text: &str) -> Result<BTreeSet<ThingKey>, KeyError> {
    text.split(KEY_SEPARATOR).map(|key| key.trim().parse()).collect()
}
