//! Turns a change to a part of a field into edits, which set whole fields.
//!
//! The part is one number of a position, one flag or one operand of a step. Each target keeps the rest of its own value.

use super::{Assignments, Edit, Records, Target, users};
use crate::formats::fields::{EntryKinds, Field, FieldKind, Names, Value};

/// The kind of entry that names another entry of its list, and the operand that holds the index of that.
pub const JUMP: (&str, &str) = ("LoopFrom", "Index");

/// A field, an item of its list, or a member of that item.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Address {
    pub field: String,
    pub item: Option<usize>,
    pub member: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Alteration {
    /// Setting the item after a list's last adds it.
    Set(Value),
    Flag {
        names: Names,
        bit: u32,
        is_on: bool,
    },
    Remove(usize),
    Swap(usize, usize),
}

impl Address {
    pub fn of(field: &str) -> Self {
        Self { field: field.into(), ..Self::default() }
    }

    pub fn item(&self, index: usize) -> Self {
        Self { item: Some(index), ..self.clone() }
    }

    pub fn member(&self, name: &str) -> Self {
        Self { member: Some(name.into()), ..self.clone() }
    }

    fn part_of<'a>(&self, whole: &'a mut Value) -> Option<&'a mut Value> {
        let Some(index) = self.item else { return Some(whole) };
        let Value::List(items) = whole else { return None };
        if index == items.len() {
            items.push("".into());
        }
        let item = items.get_mut(index)?;
        match &self.member {
            Some(name) => member_mut(item, name),
            None => Some(item),
        }
    }
}

impl Alteration {
    /// The edits that make this change to each of the targets. Those that it would not change get none.
    pub fn edits(&self, records: &Records, targets: &[Target], address: &Address) -> Vec<Edit> {
        let edit_of = |target: &Target| {
            let old = records.value(target, &address.field)?;
            let mut new = old.clone();
            self.apply(address.part_of(&mut new)?)?;
            let job = users::job_for(records, target, &address.field, &new);
            let own = (new != old).then(|| (address.field.clone(), storable(new)));
            let set: Assignments = own.into_iter().chain(job).collect();
            (!set.is_empty()).then(|| Edit::Change { target: target.clone(), set })
        };
        targets.iter().filter_map(edit_of).collect()
    }

    fn apply(&self, part: &mut Value) -> Option<()> {
        match (self, part) {
            (Self::Set(value), part) => part.clone_from(value),
            (&Self::Flag { names, bit, is_on }, part) => {
                let bits = part.to_flags(names, u32::MAX).ok()?;
                *part = Value::of_flags(if is_on { bits | bit } else { bits & !bit }, names);
            }
            (&Self::Remove(index), Value::List(items)) if index < items.len() => {
                items.remove(index);
                // A jump to the removed entry goes to the one that takes its place.
                let last = items.len().saturating_sub(1);
                redirect(items, |goal| if goal > index { goal - 1 } else { goal.min(last) });
            }
            (&Self::Swap(a, b), Value::List(items)) if a.max(b) < items.len() => {
                items.swap(a, b);
                redirect(items, |goal| if goal == a || goal == b { a + b - goal } else { goal });
            }
            _ => return None,
        }
        Some(())
    }
}

/// An entry of the named kind. It keeps each operand of `old` that means the same there.
pub fn new_entry(kinds: &EntryKinds, kind: &str, old: Option<&Value>) -> Value {
    let old_operands = old.map(|old| operands(kinds, old)).unwrap_or_default();
    let value_of = |new: &Field| {
        let fits = |old: &&Field| match &new.kind {
            FieldKind::Integer(range) => old.value.to_integer(range.clone()).is_ok(),
            other => *other == old.kind,
        };
        let same = old_operands.iter().find(|old| old.name == new.name && old.refers_to == new.refers_to);
        (new.name.clone(), same.filter(fits).unwrap_or(new).value.clone())
    };
    let members = blank_operands(kinds, kind).iter().map(value_of);
    Value::Table([(kinds.tag.to_owned(), kind.into())].into_iter().chain(members).collect())
}

pub fn kind_of<'a>(kinds: &EntryKinds, entry: &'a Value) -> &'a str {
    entry.member(kinds.tag).and_then(Value::as_text).unwrap_or_default()
}

/// The fields of an entry, with the values that it has.
pub fn operands(kinds: &EntryKinds, entry: &Value) -> Vec<Field> {
    let filled = |blank: &Field| Some(Field { value: entry.member(&blank.name)?.clone(), ..blank.clone() });
    blank_operands(kinds, kind_of(kinds, entry)).iter().filter_map(filled).collect()
}

fn blank_operands<'a>(kinds: &'a EntryKinds, kind: &str) -> &'a [Field] {
    kinds.kinds.iter().find(|(name, _)| *name == kind).map_or(&[], |(_, fields)| fields)
}

pub(super) fn member_mut<'a>(table: &'a mut Value, name: &str) -> Option<&'a mut Value> {
    let Value::Table(members) = table else { return None };
    members.iter_mut().find(|(own, _)| own == name).map(|(_, value)| value)
}

/// Makes each jump follow the entry that it led to.
fn redirect(entries: &mut [Value], new_index: impl Fn(usize) -> usize) {
    for entry in entries.iter_mut().filter(|entry| entry.member("step") == Some(&JUMP.0.into())) {
        if let Some(Value::Integer(goal)) = member_mut(entry, JUMP.1)
            && let Ok(old) = usize::try_from(*goal)
        {
            *goal = new_index(old) as i64;
        }
    }
}

/// Zeroes the numbers that are not finite. A list is stored whole, so two of those could never be mended one by one.
fn storable(value: Value) -> Value {
    match value {
        Value::Number(number) if !number.is_finite() => Value::Number(0.0),
        Value::List(items) => Value::list(items.into_iter().map(storable)),
        Value::Table(members) => Value::Table(members.into_iter().map(|(name, own)| (name, storable(own))).collect()),
        other => other,
    }
}
