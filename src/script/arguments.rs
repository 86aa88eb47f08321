//! Reads a command's arguments as numbers, names and the things that those stand for.

use std::sync::Arc;

use super::effect::{CommandTarget, NamedKind, NumberedKind};
use super::{Command, ScriptValue};

/// Each reader gives `None` for an argument that is missing, or of another type.
pub trait Arguments {
    fn get(&self, index: usize) -> Option<&ScriptValue>;

    fn whole(&self, index: usize) -> Option<i32> {
        self.get(index)?.whole()
    }

    fn text(&self, index: usize) -> Option<Arc<str>> {
        if let ScriptValue::Text(text) = self.get(index)? { Some(text.clone()) } else { None }
    }

    fn one(&self, kind: NumberedKind, index: usize) -> Option<CommandTarget> {
        self.whole(index).map(|id| CommandTarget::Numbered(kind, id..=id))
    }

    fn named(&self, kind: NamedKind, index: usize) -> Option<CommandTarget> {
        self.text(index).map(|name| CommandTarget::Named(kind, name))
    }

    fn who(&self, index: usize) -> Option<CommandTarget> {
        self.named(NamedKind::Character, index).or_else(|| self.one(NumberedKind::Character, index))
    }
}

impl Arguments for Command {
    fn get(&self, index: usize) -> Option<&ScriptValue> {
        self.arguments.get(index)
    }
}
