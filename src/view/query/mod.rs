//! The language of the search box, `--isolate` and `--hide`. Text is parsed to a tree, or fails with the place.
//!
//! Bare text is tried as everything that it could be. A prefix such as `texture:` narrows it to one thing, and
//! asks for a whole name rather than a part. Terms join with `and`, `or`, `not` and brackets, and quotes hold a name
//! that has those in it.

mod editing;
mod matching;
mod parser;
mod values;
mod volume;

use std::fmt;

pub use self::matching::Matches;
pub use self::parser::QueryError;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    Term(QueryTerm),
    Not(Box<Query>),
    /// `All` and `Any` have at least two parts.
    All(Vec<Query>),
    Any(Vec<Query>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QueryTerm {
    field: QueryField,
    text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueryField {
    Any,
    Quad,
    Object,
    Script,
    Texture,
    Name,
    Flag,
    Volume,
    Kind,
    Class,
    Id,
    /// A thing by its index in the world.
    Thing,
    /// A thing by its [`ThingKey`](crate::scene::ThingKey).
    Key,
    /// A value in one of an actor's blocks.
    Value,
}

const PREFIXES: [(&str, QueryField); 13] = [
    ("kind", QueryField::Kind),
    ("class", QueryField::Class),
    ("name", QueryField::Name),
    ("id", QueryField::Id),
    ("thing", QueryField::Thing),
    ("key", QueryField::Key),
    ("texture", QueryField::Texture),
    ("flag", QueryField::Flag),
    ("quad", QueryField::Quad),
    ("object", QueryField::Object),
    ("script", QueryField::Script),
    ("bnv", QueryField::Volume),
    ("value", QueryField::Value),
];

impl QueryField {
    fn with_prefix(prefix: &str) -> Option<Self> {
        PREFIXES.iter().find(|(known, _)| known.eq_ignore_ascii_case(prefix)).map(|&(_, field)| field)
    }

    fn prefix(self) -> Option<&'static str> {
        PREFIXES.iter().find(|(_, field)| *field == self).map(|&(prefix, _)| prefix)
    }
}

impl QueryTerm {
    fn number(&self) -> Option<u32> {
        let text = self.text.to_lowercase();
        text.strip_prefix("0x").map_or(text.parse(), |hex| u32::from_str_radix(hex, 16)).ok()
    }
}

impl Query {
    /// Makes a query for one name or number, whatever characters it has.
    pub fn term(field: QueryField, text: impl ToString) -> Self {
        Self::Term(QueryTerm { field, text: text.to_string() })
    }

    /// Makes a query for the name that the text spells, after its prefix if it has one. The text need not be a valid
    /// query.
    pub fn literal(text: &str) -> Self {
        let prefixed =
            text.split_once(':').and_then(|(prefix, rest)| Some((QueryField::with_prefix(prefix)?, rest.trim())));
        let term = prefixed.map(|(field, rest)| Self::term(field, rest));
        term.filter(|term| term.to_string().parse::<Self>().is_ok())
            .unwrap_or_else(|| Self::term(QueryField::Any, text))
    }

    /// Lists the terms from left to right.
    pub fn terms(&self) -> Vec<&Self> {
        match self {
            Self::Term(_) => vec![self],
            Self::Not(inner) => inner.terms(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::terms).collect(),
        }
    }

    /// How tightly the query's operator binds its operands. A higher number binds tighter.
    fn precedence(&self) -> u8 {
        match self {
            Self::Any(_) => 0,
            Self::All(_) => 1,
            Self::Not(_) | Self::Term(_) => 2,
        }
    }
}

/// The printed text parses to the same tree.
impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let operand =
            |part: &Self, least: u8| if part.precedence() < least { format!("({part})") } else { part.to_string() };
        let joined = |parts: &[Self], word: &str| {
            parts.iter().map(|part| operand(part, self.precedence() + 1)).collect::<Vec<_>>().join(word)
        };
        match self {
            Self::Term(term) => term.fmt(f),
            Self::Not(inner) => write!(f, "not {}", operand(inner, self.precedence())),
            Self::All(parts) => f.write_str(&joined(parts, " and ")),
            Self::Any(parts) => f.write_str(&joined(parts, " or ")),
        }
    }
}

impl fmt::Display for QueryTerm {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(prefix) = self.field.prefix() {
            write!(f, "{prefix}:")?;
        }
        if parser::needs_no_quotes(self.field, &self.text) {
            f.write_str(&self.text)
        } else {
            write!(f, "'{}'", self.text.replace('\'', "''"))
        }
    }
}
