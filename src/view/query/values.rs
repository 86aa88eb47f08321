//! Finds values in the blocks of Turok's actors.

use super::{Query, QueryField, QueryTerm};
use crate::scene::thing::{ActorBlock, BlockValue};
use crate::scene::{Thing, ThingData};

/// A term, ready to be compared with blocks.
pub(super) struct ValueMatcher {
    /// The name before the `=` of a term such as `HEALTH=100`.
    block: Option<String>,
    text: String,
    number: Option<f64>,
    allows_substring: bool,
}

/// The files write paths with either slash, and in either case.
fn folded(text: &str) -> String {
    text.to_lowercase().replace('\\', "/")
}

impl ValueMatcher {
    /// Returns `None` for a term that is not about values.
    pub(super) fn new(term: &QueryTerm) -> Option<Self> {
        let (block, text) = match term.text.split_once('=') {
            Some((block, text)) => (Some(block.trim().to_owned()), text.trim()),
            None => (None, term.text.as_str()),
        };
        let number = text.parse::<f64>().ok().filter(|number| number.is_finite()).or(term.number().map(f64::from));
        let has_text = block.is_some() || !text.is_empty();
        (has_text && matches!(term.field, QueryField::Any | QueryField::Value)).then(|| Self {
            block,
            text: folded(text),
            number,
            // A number is compared whole, or 7 would find every 17 and 0.75.
            allows_substring: term.field == QueryField::Any && number.is_none(),
        })
    }

    /// The first of a thing's blocks that matches.
    pub(super) fn find_in<'a>(&self, thing: &'a Thing) -> Option<&'a ActorBlock> {
        if let ThingData::Actor { block, .. } = &thing.data { self.find_under(block) } else { None }
    }

    fn find_under<'a>(&self, block: &'a ActorBlock) -> Option<&'a ActorBlock> {
        let has_the_name = self.block.as_ref().is_none_or(|name| name.eq_ignore_ascii_case(&block.name));
        if has_the_name && self.matches(&block.value) {
            return Some(block);
        }
        block.children.iter().find_map(|child| self.find_under(child))
    }

    fn matches(&self, value: &BlockValue) -> bool {
        match (value, self.number) {
            (&BlockValue::Integer(own), Some(number)) => own as f64 == number,
            (BlockValue::Floats(own), Some(number)) => own.contains(&(number as f32)),
            _ if self.allows_substring => folded(&value.to_string()).contains(&self.text),
            _ => folded(&value.to_string()) == self.text,
        }
    }
}

impl Query {
    /// The block of an actor in which this query finds a value.
    pub fn matching_block<'a>(&self, thing: &'a Thing) -> Option<&'a ActorBlock> {
        match self {
            Self::Term(term) => ValueMatcher::new(term)?.find_in(thing),
            Self::Not(_) => None,
            Self::All(parts) | Self::Any(parts) => parts.iter().find_map(|part| part.matching_block(thing)),
        }
    }
}
