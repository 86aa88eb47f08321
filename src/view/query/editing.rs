//! Queries that the program writes: for what a user has pointed at, and from other queries.

use super::{Query, QueryField, QueryTerm};
use crate::scene::{Item, ThingId, ThingKey, World};

impl Query {
    pub fn for_thing(world: &World, id: ThingId) -> Self {
        Self::term(QueryField::Key, world.key_of(id))
    }

    /// The language has no term for a tile.
    pub fn for_item(world: &World, item: Item) -> Option<Self> {
        match item {
            Item::Quad(id) => Some(Self::term(QueryField::Quad, id.0)),
            Item::Thing(id) => Some(Self::for_thing(world, id)),
            Item::Volume(id) => Some(Self::term(QueryField::Volume, id.0)),
            Item::Tile(_) => None,
        }
    }

    /// Matches exactly the things of a type. Where `kind:` would find others too, each thing is named.
    pub fn for_type(world: &World, name: &str) -> Option<Self> {
        let ids = || world.things().filter(|(_, thing)| thing.type_name().eq_ignore_ascii_case(name)).map(|(id, _)| id);
        let by_kind = Self::term(QueryField::Kind, name.to_lowercase());
        if by_kind.matches(world).things.ones().eq(ids().map(ThingId::index)) {
            return Some(by_kind);
        }
        Self::any_of(ids().map(|id| Self::for_thing(world, id)).collect())
    }

    /// Joins queries with `or`. It returns `None` if there are none.
    pub fn any_of(mut alternatives: Vec<Self>) -> Option<Self> {
        if alternatives.len() > 1 { Some(Self::Any(alternatives)) } else { alternatives.pop() }
    }

    /// The reverse of [`Self::any_of`].
    pub fn into_alternatives(self) -> Vec<Self> {
        match self {
            Self::Any(alternatives) => alternatives,
            single => vec![single],
        }
    }

    /// Adds `and not` for each exception.
    pub fn except(self, exceptions: Vec<Self>) -> Self {
        if exceptions.is_empty() {
            return self;
        }
        let negations = exceptions.into_iter().map(|exception| Self::Not(exception.into()));
        Self::All([self].into_iter().chain(negations).collect())
    }

    /// The reverse of [`Self::except`].
    pub fn into_exceptions(self) -> (Self, Vec<Self>) {
        let negated = |part: &Self| if let Self::Not(inner) = part { Some((**inner).clone()) } else { None };
        if let Self::All(parts) = &self
            && let Some(exceptions) = parts[1..].iter().map(negated).collect()
        {
            return (parts[0].clone(), exceptions);
        }
        (self, Vec::new())
    }

    /// Whether this is `other`, with or without further exceptions.
    pub fn narrows(&self, other: &Self) -> bool {
        let (rule, exceptions) = self.clone().into_exceptions();
        let (other_rule, other_exceptions) = other.clone().into_exceptions();
        rule == other_rule && exceptions.starts_with(&other_exceptions)
    }

    pub fn has_keys(&self) -> bool {
        self.terms().iter().any(|term| matches!(term, Self::Term(QueryTerm { field: QueryField::Key, .. })))
    }

    /// Rewrites each `key:` term for which `new_key` has an answer.
    pub fn replace_keys(&mut self, new_key: &impl Fn(&ThingKey) -> Option<ThingKey>) {
        match self {
            Self::Term(QueryTerm { field: QueryField::Key, text }) => {
                if let Some(key) = text.parse().ok().and_then(|key| new_key(&key)) {
                    *text = key.to_string();
                }
            }
            Self::Term(_) => {}
            Self::Not(inner) => inner.replace_keys(new_key),
            Self::All(parts) | Self::Any(parts) => {
                for part in parts {
                    part.replace_keys(new_key);
                }
            }
        }
    }
}
