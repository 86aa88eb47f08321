//! The state of a search: the typed text, and everything that it finds.

use std::collections::BTreeSet;

use crate::scene::{Item, TextureId, World};
use crate::view::query::{Query, QueryError};

#[derive(Default)]
pub struct SearchState {
    pub text: String,
    /// The parsed text, or `None` while nothing is typed.
    pub query: Option<Result<Query, QueryError>>,
    /// The things and quads that the query matches.
    pub matches: Vec<Item>,
    pub quad_count: usize,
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
        Self {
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

    /// Moves on by `step` matches, wrapping round at either end, and returns the match there.
    pub fn step(&mut self, step: isize) -> Option<Item> {
        let next = self.visiting.map_or(step.min(0), |current| current as isize + step);
        self.visiting = next.checked_rem_euclid(self.matches.len() as isize).map(|next| next as usize);
        self.visiting.map(|next| self.matches[next])
    }
}
