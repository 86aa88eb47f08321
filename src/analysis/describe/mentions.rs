//! The script lines that know a thing by the value of one of its fields.

use crate::analysis::relations::{self, Relation};
use crate::formats::fields::{Field, IdSpace, Reference, Value};
use crate::scene::ThingKind;
use crate::script::Program;
use crate::script::effect::{CommandTarget, NamedKind, NumberedKind};

/// Lists the lines that have this field's value where a command takes the id or the name of such a thing.
pub fn lines(program: &Program, kind: ThingKind, field: &Field) -> Vec<Relation> {
    let Some(wanted) = target_of(kind, field) else { return Vec::new() };
    let is_wanted = |named: CommandTarget| match (&named, &wanted) {
        (CommandTarget::Numbered(kind, ids), CommandTarget::Numbered(own, id)) => {
            kind == own && ids.contains(id.start())
        }
        _ => named == wanted,
    };
    let calls = program.calls.iter().filter(|call| call.mentions().any(is_wanted));
    let mut lines: Vec<Relation> = calls.map(|call| relations::to_line(program, "", call.place)).collect();
    lines.dedup_by(|a, b| a.words == b.words);
    lines
}

fn target_of(kind: ThingKind, field: &Field) -> Option<CommandTarget> {
    match (&field.value, field.refers_to) {
        (&Value::Integer(id), Some(Reference::OwnId(space))) => {
            let numbered = match space {
                IdSpace::Flag => NumberedKind::Flag,
                IdSpace::Volume => NumberedKind::Volume,
                IdSpace::Door => NumberedKind::Door,
                IdSpace::Console => NumberedKind::Console,
                IdSpace::Trigger => NumberedKind::Trigger,
                IdSpace::Turret => NumberedKind::Turret,
                _ => return None,
            };
            Some(CommandTarget::Numbered(numbered, id as i32..=id as i32))
        }
        (Value::Text(name), _) => {
            let named = match (kind, field.name.as_str()) {
                (ThingKind::Character, "Name") => NamedKind::Character,
                (ThingKind::Volume, "Name") => NamedKind::Volume,
                (ThingKind::Path, "Name") => NamedKind::Patrol,
                (ThingKind::Particle, "Tag") => NamedKind::Particle,
                _ => return None,
            };
            Some(CommandTarget::Named(named, name.as_str().into()))
        }
        _ => None,
    }
}
