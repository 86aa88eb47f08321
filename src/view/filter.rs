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
