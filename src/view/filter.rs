//! The search that decides which parts of a world a view leaves out.

use clap::Args;

use super::options::options_through;
use super::query::{Matches, Query};
use crate::scene::World;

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

    /// Hides what a term finds as well, or stops hiding it.
    pub fn toggled(filter: Option<&Self>, term: &Query) -> Option<Self> {
        let mut hidden = match filter {
            None => Vec::new(),
            Some(Self { mode: FilterMode::Isolate, query }) => vec![Query::Not(query.clone().into())],
            Some(Self { mode: FilterMode::Hide, query }) => query.alternatives().to_vec(),
        };
        if hidden.contains(term) {
            hidden.retain(|other| other != term);
        } else {
            hidden.push(term.clone());
        }
        Query::any_of(hidden).map(|query| Self { mode: FilterMode::Hide, query })
    }

    pub fn hides(&self, term: &Query) -> bool {
        self.mode == FilterMode::Hide && self.query.alternatives().contains(term)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilterMode {
    Isolate,
    Hide,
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
