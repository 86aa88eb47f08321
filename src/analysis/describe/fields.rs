//! How a record's fields are put before people: in which order, under which words, and how finely they are dragged.
//!
//! These go by the fields' names. A name that is not known here gets a sound default, so any game's fields can be shown.

use crate::formats::fields::{ClassKind, Field, FieldKind, Reference};

/// The fields and groups that come first, in this order, after a name, a class and an id.
#[rustfmt::skip]
const LEADING: [&str; 15] = [
    "Team", "Weapon", "Position", "Rotation", "Center", "Size", "POS", "ROT", "SCALE", "scale", "ambient", "Job",
    "Scripts", "Script", "lights",
];
/// The editor that Bungie used keeps its own state here, and the game ignores it.
const TRAILING: &str = "Header";
/// A record with no more fields than this starts with its groups open.
const FEW_FIELDS: usize = 24;

/// Sorts the important fields first. Fields of one rank keep the order in which they are stored.
pub fn rank(field: &Field) -> usize {
    let group = field.name.split('.').next().unwrap_or_default();
    let leading = LEADING.iter().position(|&name| name == group);
    match (group, field.refers_to) {
        ("Name" | "NAME" | "name", _) => 0,
        ("Class" | "Texture" | "ACTOR", _) => 1,
        (_, Some(Reference::OwnId(_))) => 2,
        (TRAILING, _) => usize::MAX,
        _ => 3 + leading.unwrap_or(LEADING.len() + usize::from(matches!(field.kind, FieldKind::Flags(_)))),
    }
}

/// Whether a group, named by its whole dotted path, starts open in a record with this many fields.
pub fn starts_open(path: &str, field_count: usize) -> bool {
    LEADING.contains(&path) || (path != TRAILING && field_count <= FEW_FIELDS)
}

/// What an edit of this field leaves as it was, as a sentence.
pub fn caveat(field: &Field) -> Option<&'static str> {
    let Some(Reference::Class(kind)) = field.refers_to else { return None };
    matches!(kind, ClassKind::Furniture | ClassKind::Console | ClassKind::Trigger | ClassKind::Turret)
        .then_some("Its quads take a new class's shape only when the level is compiled again.")
}

/// The words for the last part of a dotted name. An index keeps the part before it, as in `Lights 0`.
pub fn last_words(path: &str) -> String {
    let mut parts = path.rsplit('.');
    match (parts.next().unwrap_or_default(), parts.next()) {
        (index, Some(list)) if index.parse::<usize>().is_ok() => format!("{} {index}", in_words(list)),
        (last, _) => in_words(last),
    }
}

/// Writes `PatrolPathId` as `Patrol path id`. A name in capitals, such as `W_SP`, stays as it is.
pub fn in_words(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let is_small = |index: usize| letters.get(index).is_some_and(char::is_ascii_lowercase);
    let mut words = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        if index == 0 {
            words.push(letter.to_ascii_uppercase());
        } else if letter.is_ascii_uppercase() && is_small(index - 1) {
            words.extend([' ', if is_small(index + 1) { letter.to_ascii_lowercase() } else { letter }]);
        } else {
            words.push(letter);
        }
    }
    words
}

/// By how much a number changes for each point that it is dragged. `start` is its value before the drag.
pub fn drag_speed(name: &str, kind: &FieldKind, start: f64) -> f64 {
    match (kind, name) {
        (FieldKind::Integer(_), _) => (start.abs() / 200.0).clamp(0.1, 100.0),
        (_, "Rotation" | "ROT") => 1.0,
        (_, "Position" | "POS" | "Size" | "X" | "Y" | "Z" | "Distance") => 0.25,
        _ => (start.abs() / 100.0).clamp(0.01, 10.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_become_words_unless_they_are_in_capitals() {
        let words = ["PatrolPathId", "HasLSI", "ACTOR_VARIABLES", "ambient", "Texture1", ""].map(in_words);
        assert_eq!(words, ["Patrol path id", "Has LSI", "ACTOR_VARIABLES", "Ambient", "Texture1", ""]);
    }
}
