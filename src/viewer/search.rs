//! The state of a search: the typed text, and everything that it finds.

use std::collections::BTreeSet;

use crate::scene::{Item, TextureId, Thing, World};
use crate::view::query::{Query, QueryError};

/// A long value is shown from this many characters before the match, so that a narrow panel does not cut the match off.
const LEAD_IN: usize = 8;

#[derive(Default)]
pub struct SearchState {
    pub text: String,
    /// The parsed text, or `None` while nothing is typed.
    pub query: Option<Result<Query, QueryError>>,
    /// The things and quads that the query matches.
    pub matches: Vec<Item>,
    pub quad_count: usize,
    /// Whether some actor matches by a value that is neither its label nor its type, which its row would not explain.
    pub has_values: bool,
    pub visiting: Option<usize>,
    /// The textures that have the text in their names. `classes` and `functions` are found in the same way.
    pub textures: Vec<TextureId>,
    pub classes: Vec<String>,
    pub functions: Vec<String>,
}

impl SearchState {
    pub fn new(world: &World, text: String) -> Self {
        let wanted = text.trim().to_lowercase();
        if wanted.is_empty() {
            return Self { text, ..Self::default() };
        }
        let query = text.parse::<Query>();
        let found = query.as_ref().map(|query| query.matches(world)).unwrap_or_default();
        let is_wanted = |name: &str| name.to_lowercase().contains(&wanted);
        let textures =
            (0..world.textures.len() as u32).map(TextureId).filter(|&id| world[id].real_name().is_some_and(is_wanted));
        let classes: BTreeSet<&String> = world.things.iter().filter_map(|thing| thing.class.as_ref()).collect();
        let functions = world.scripts().into_iter().flat_map(|program| program.functions.keys());
        let needs_its_value = |thing: &Thing| {
            !is_wanted(&thing.label)
                && !is_wanted(thing.type_name())
                && query.as_ref().is_ok_and(|query| query.matching_block(thing).is_some())
        };
        Self {
            has_values: found.things.ones().any(|index| needs_its_value(&world.things[index])),
            query: Some(query),
            matches: found.items(world),
            quad_count: found.quads.count_ones(..),
            visiting: None,
            textures: textures.collect(),
            classes: classes.into_iter().filter(|name| is_wanted(name)).cloned().collect(),
            functions: functions.filter(|name| is_wanted(name)).cloned().collect(),
            text,
        }
    }

    /// The block by which an actor matches, as its name and value.
    pub fn value_of(&self, world: &World, item: Item) -> Option<String> {
        let (Item::Thing(id), Some(Ok(query)), true) = (item, &self.query, self.has_values) else { return None };
        let block = query.matching_block(&world[id])?;
        let value = block.value.to_string();
        let start = value.to_ascii_lowercase().find(&self.text.trim().to_ascii_lowercase()).unwrap_or(0);
        Some(match value[..start].char_indices().nth_back(LEAD_IN) {
            Some((cut, _)) if cut > LEAD_IN => format!("{} = …{}", block.name, &value[cut..]),
            _ => format!("{} = {value}", block.name),
        })
    }

    /// Moves on by `step` matches, wrapping round at either end, and returns the match there.
    pub fn step(&mut self, step: isize) -> Option<Item> {
        let next = self.visiting.map_or(step.min(0), |current| current as isize + step);
        self.visiting = next.checked_rem_euclid(self.matches.len() as isize).map(|next| next as usize);
        self.visiting.map(|next| self.matches[next])
    }
}
