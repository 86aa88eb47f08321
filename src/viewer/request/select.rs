//! Requests that change the selection or the search.

use crate::scene::{Item, QuadId};
use crate::view::query::Query;

#[derive(Clone, Debug, PartialEq)]
pub enum SelectRequest {
    Only(Item),
    /// Adds the item to the selection, or removes it if it is already selected.
    Toggle(Item),
    /// Selects everything that a query matches.
    Matches(Query),
    Quads(Option<Item>, Vec<QuadId>),
    Nothing,
    Search(String),
    /// Selects the match that is this many places on in the search results. A negative number goes back.
    NextMatch(isize),
}
