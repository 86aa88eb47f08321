//! The names of an actor's fields.
//!
//! A field's name is those of the blocks that lead to it, joined by dots. A block that shares its name with a sibling is
//! followed by its index among those, as in `LINK.1.EVENTS.EVENT.0.TARGETID`.

use std::collections::HashMap;

use super::values;
use crate::formats::ati::Block;
use crate::formats::fields::{Field, IdSpace, Reference};

/// The field that holds the actor's own label, which is the path of its definition.
const OWN_LABEL: &str = "ACTOR";
/// Deep nesting would make the list of fields far larger than the file. A field with a longer name is not listed, and
/// can still be changed.
const LONGEST_LISTED_NAME: usize = 256;

pub fn is_id(name: &str) -> bool {
    ["ID", "ID.0"].iter().any(|own| name.eq_ignore_ascii_case(own))
}

pub fn fields(actor: &Block) -> Vec<Field> {
    let mut fields = Vec::from_iter(field(OWN_LABEL, actor));
    add_children(actor, "", &mut fields);
    fields
}

fn add_children(parent: &Block, prefix: &str, fields: &mut Vec<Field>) {
    let words: Vec<String> = parent.children().iter().map(word_for).collect();
    let mut totals: HashMap<&str, usize> = HashMap::new();
    for word in &words {
        *totals.entry(word).or_default() += 1;
    }
    let mut indices: HashMap<&str, usize> = HashMap::new();
    for (child, word) in parent.children().iter().zip(&words) {
        let index = *indices.entry(word).and_modify(|index| *index += 1).or_default();
        let is_repeated = totals[word.as_str()] > 1;
        let name = if is_repeated { format!("{prefix}{word}.{index}") } else { format!("{prefix}{word}") };
        if name.len() <= LONGEST_LISTED_NAME {
            fields.extend(field(&name, child));
            add_children(child, &format!("{name}."), fields);
        }
    }
}

fn field(name: &str, block: &Block) -> Option<Field> {
    let (kind, value) = values::read(block)?;
    let refers_to = match block.integer() {
        Some(_) if is_id(name) => Some(Reference::OwnId(IdSpace::Actor)),
        Some(_) if block.is("TARGETID") => Some(Reference::Id(IdSpace::Actor)),
        _ => None,
    };
    Some(Field { refers_to, ..Field::new(name, kind, value) })
}

/// A block's part of a field's name. An underscore keeps it from reading as two parts, as an index or as the label.
fn word_for(block: &Block) -> String {
    let word = block.name_text().to_ascii_uppercase().replace('.', "_");
    if word == OWN_LABEL || word.bytes().all(|byte| byte.is_ascii_digit()) { format!("_{word}") } else { word }
}

/// The indices of the children that lead to a field, whose name may be in any letter case. A block that has no
/// namesake may be given the index 0.
pub fn locate(actor: &Block, name: &str) -> Option<Vec<usize>> {
    let mut block = actor;
    let mut path = Vec::new();
    let mut words = name.split('.').filter(|_| !name.eq_ignore_ascii_case(OWN_LABEL)).peekable();
    while let Some(word) = words.next() {
        let children = block.children().iter().enumerate();
        let namesakes = Vec::from_iter(children.filter(|(_, child)| word_for(child).eq_ignore_ascii_case(word)));
        let among_them = match words.next_if(|word| word.bytes().all(|byte| byte.is_ascii_digit())) {
            Some(digits) => digits.parse().ok()?,
            None if namesakes.len() == 1 => 0,
            None => return None,
        };
        let &(index, child) = namesakes.get::<usize>(among_them)?;
        path.push(index);
        block = child;
    }
    values::read(block).map(|_| path)
}

pub fn follow<'a>(actor: &'a Block, path: &[usize]) -> &'a Block {
    path.iter().fold(actor, |block, &index| &block.children()[index])
}

pub fn follow_mut<'a>(actor: &'a mut Block, path: &[usize]) -> &'a mut Block {
    path.iter().fold(actor, |block, &index| &mut block.children_mut().expect("only a parent is on a path")[index])
}
