//! The game's own commands and variables.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use crate::formats::bsl::syntax::Type;

pub enum Builtin {
    /// A command, with the least and the most arguments that it takes.
    Command(RangeInclusive<usize>),
    Variable(Type),
}

static BUILTINS: LazyLock<HashMap<&str, Builtin>> = LazyLock::new(|| {
    let entry = |line: &'static str| match line.split(' ').collect::<Vec<_>>()[..] {
        ["command", name, least, most] => {
            Some((name, Builtin::Command(least.parse().ok()?..=most.parse().unwrap_or(usize::MAX))))
        }
        ["variable", name, "int"] => Some((name, Builtin::Variable(Type::Int))),
        ["variable", name, "bool"] => Some((name, Builtin::Variable(Type::Bool))),
        ["variable", name, "string"] => Some((name, Builtin::Variable(Type::String))),
        ["variable", name, _] => Some((name, Builtin::Variable(Type::Float))),
        _ => None,
    };
    include_str!("../../assets/bsl-builtins.txt").lines().filter_map(entry).collect()
});

pub fn find(name: &str) -> Option<&'static Builtin> {
    BUILTINS.get(name)
}

pub fn arguments_of(command: &str) -> Option<&'static RangeInclusive<usize>> {
    if let Builtin::Command(arguments) = find(command)? { Some(arguments) } else { None }
}

pub fn type_of(variable: &str) -> Option<Type> {
    if let Builtin::Variable(declared) = find(variable)? { Some(*declared) } else { None }
}
