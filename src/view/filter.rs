//! The search that decides which parts of a world a view leaves out, and the edits that a user makes to it.
//!
//! A view has one filter, so that it prints as one option. An edit therefore rewrites the query: hiding `b` while `a` is
//! hidden gives `--hide 'a or b'`, and while `a` is isolated it gives `--isolate 'a and not b'`.

use std::collections::HashMap;

use clap::Args;

use super::Display;
use super::options::options_through;
use super::query::{Matches, Query};
use crate::scene::{Item, ThingId, World};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filter {
    pub mode: FilterMode,
    pub query: Query,
}

impl Filter {
    pub fn left_out(&self, world: &World) -> Matches {
        let found = self.query.matches(world);
        if self.mode == FilterMode::Hide { found } else { found.inverted() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilterMode {
    Isolate,
    Hide,
}

/// A filter taken apart, which is the form in which it is edited. However many edits follow, it nests no deeper.
#[derive(Default)]
struct FilterParts {
    isolated: Option<Query>,
    hidden: Vec<Query>,
}

impl FilterParts {
    fn isolating(query: Query) -> Self {
        let (isolated, hidden) = query.into_exceptions();
        Self { isolated: Some(isolated), hidden }
    }

    fn of(filter: Option<Filter>) -> Self {
        match filter {
            None => Self::default(),
            Some(Filter { mode: FilterMode::Isolate, query }) => Self::isolating(query),
            Some(Filter { mode: FilterMode::Hide, query }) => {
                Self { isolated: None, hidden: query.into_alternatives() }
            }
        }
    }

    fn into_filter(self) -> Option<Filter> {
        match self.isolated {
            Some(isolated) => Some(Filter { mode: FilterMode::Isolate, query: isolated.except(self.hidden) }),
            None => Query::any_of(self.hidden).map(|query| Filter { mode: FilterMode::Hide, query }),
        }
    }

    /// Stops hiding by these queries, whatever exceptions have been made to them since.
    fn unhide(&mut self, queries: &[Query]) {
        self.hidden.retain(|hidden| !queries.iter().any(|query| hidden.narrows(query)));
    }

    /// Lets through what `wanted` matches, and nothing else that was left out.
    fn let_through(&mut self, world: &World, wanted: &Query) {
        let found = wanted.matches(world);
        if let Some(isolated) = self.isolated.take_if(|isolated| isolated.matches(world).inverted().overlaps(&found)) {
            self.isolated = Query::any_of([isolated.into_alternatives(), vec![wanted.clone()]].concat());
        }
        self.unhide(std::slice::from_ref(wanted));
        for hidden in self.hidden.iter_mut().filter(|hidden| hidden.matches(world).overlaps(&found)) {
            let (rule, exceptions) = hidden.clone().into_exceptions();
            *hidden = rule.except([exceptions, vec![wanted.clone()]].concat());
        }
    }
}

impl Display {
    /// Adds an item to what is hidden. A BNV stands for its quads and things. A tile cannot be hidden alone.
    pub fn hide(&mut self, world: &World, item: Item) {
        if let Item::Thing(id) = item {
            self.hidden.hide(world, id);
        } else if let Some(query) = Query::for_item(world, item) {
            self.hide_matches(query);
        }
    }

    /// Draws only this item, even if it was hidden.
    pub fn isolate(&mut self, world: &World, item: Item) {
        if let Some(query) = Query::for_item(world, item) {
            self.isolate_matches(world, query);
        }
        if let Item::Thing(id) = item {
            self.show_thing(world, id);
        }
    }

    /// Shows a thing, whichever way it was hidden. All else stays as it is.
    pub fn show_thing(&mut self, world: &World, id: ThingId) {
        self.hidden.show(world, id);
        self.edit_filter(|parts| parts.let_through(world, &Query::for_thing(world, id)));
    }

    /// Shows every thing of a type, whichever way each was hidden.
    pub fn show_type(&mut self, world: &World, name: &str) {
        self.hidden.show_type(world, name);
        if let Some(query) = Query::for_type(world, name) {
            self.edit_filter(|parts| parts.let_through(world, &query));
        }
    }

    pub fn hide_matches(&mut self, query: Query) {
        let alternatives = query.into_alternatives();
        self.edit_filter(|parts| {
            parts.unhide(&alternatives);
            parts.hidden.extend(alternatives);
        });
    }

    /// Takes back [`Self::hide_matches`].
    pub fn stop_hiding(&mut self, query: Query) {
        self.edit_filter(|parts| parts.unhide(&query.into_alternatives()));
    }

    pub fn is_hiding(&self, query: &Query) -> bool {
        let FilterParts { hidden, .. } = FilterParts::of(self.filter.clone());
        query.clone().into_alternatives().iter().all(|alternative| hidden.contains(alternative))
    }

    /// Draws only what a query matches, in place of any earlier isolation. What a search was hiding stays hidden, unless
    /// that would leave nothing to see.
    pub fn isolate_matches(&mut self, world: &World, query: Query) {
        let before = FilterParts::of(self.filter.take());
        let mut parts = FilterParts::isolating(query.clone());
        if before.isolated.is_none() && !query.except(before.hidden.clone()).matches(world).is_empty() {
            parts.hidden.extend(before.hidden);
        }
        self.filter = parts.into_filter();
    }

    /// Takes back [`Self::isolate_matches`]. What was hidden before or meanwhile stays hidden.
    pub fn stop_isolating(&mut self, query: Query) {
        let own = FilterParts::isolating(query).hidden;
        self.edit_filter(|parts| {
            parts.isolated = None;
            parts.unhide(&own);
        });
    }

    pub fn is_isolating(&self, query: &Query) -> bool {
        self.filter.as_ref().is_some_and(|filter| filter.mode == FilterMode::Isolate && filter.query.narrows(query))
    }

    /// Whether a reload has to pair the things of the two builds, for [`Self::carry_over`].
    pub fn names_things(&self) -> bool {
        !self.hidden.is_empty() || self.filter.as_ref().is_some_and(|filter| filter.query.has_keys())
    }

    /// Follows the things that are hidden or isolated into a new build. `new_ids` pairs the builds' things.
    pub fn carry_over(&mut self, old: &World, new: &World, new_ids: &HashMap<ThingId, ThingId>) {
        self.hidden.carry_over(old, new, new_ids);
        if let Some(filter) = &mut self.filter {
            filter.query.replace_keys(&|key| Some(new.key_of(*new_ids.get(&old.find(key)?)?).clone()));
        }
    }

    fn edit_filter(&mut self, edit: impl FnOnce(&mut FilterParts)) {
        let mut parts = FilterParts::of(self.filter.take());
        edit(&mut parts);
        self.filter = parts.into_filter();
    }
}

#[derive(Args)]
struct FilterOptions {
    /// Draw only what matches a search, such as texture:CRATE or kind:door
    #[arg(long, value_name = "QUERY", conflicts_with = "hide", display_order = 16)]
    isolate: Option<Query>,
    /// Leave out what matches a search
    #[arg(long, value_name = "QUERY", display_order = 17)]
    hide: Option<Query>,
}

// A view holds an `Option<Filter>`, so clap only asks for a filter when one of the two options is given.
options_through!(FilterOptions => Filter, |given| match (given.isolate, given.hide) {
    (Some(query), _) => Filter { mode: FilterMode::Isolate, query },
    (None, Some(query)) => Filter { mode: FilterMode::Hide, query },
    (None, None) => return Err(clap::Error::new(clap::error::ErrorKind::MissingRequiredArgument)),
});
