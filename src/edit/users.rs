//! The records that name an id, and the edits that make them follow a change of it.

use super::alter::{self, member_mut};
use super::{Edit, Records, Target};
use crate::formats::fields::{Field, FieldKind, IdSpace, Reference, Value};
use crate::scene::ThingKey;

const JOB: &str = "Job.Type";
const PATH: &str = "Job.PatrolPathId";
const PATROL: &str = "Patrol";

/// A field of a record that names an id.
#[derive(Clone, Debug, PartialEq)]
pub struct User {
    pub key: ThingKey,
    pub field: Field,
    /// If the field is a list, each entry that names the id, as its index and the name of its operand.
    pub operands: Vec<(usize, String)>,
}

/// Finds all that name this id.
pub fn of(records: &Records, space: IdSpace, id: i64) -> Vec<User> {
    let names_it = |field: &Field| field.refers_to == Some(Reference::Id(space)) && field.value == id.into();
    let mut users = Vec::new();
    for key in records.keys() {
        let fields = records.fields(&key.clone().into()).unwrap_or_default();
        for field in &fields {
            let mut operands = Vec::new();
            if let (FieldKind::Entries(kinds), Value::List(entries)) = (&field.kind, &field.value) {
                for (index, entry) in entries.iter().enumerate() {
                    let naming = alter::operands(kinds, entry).into_iter().filter(names_it);
                    operands.extend(naming.map(|operand| (index, operand.name)));
                }
            }
            if !operands.is_empty() || (names_it(field) && !is_unset(field, &fields)) {
                users.push(User { key: key.clone(), field: field.clone(), operands });
            }
        }
    }
    users
}

/// The key that a change has given a thing, if it has lost its old one. An actor's key is its id.
pub fn new_key(old: &ThingKey, [before, after]: [&Records; 2]) -> Option<ThingKey> {
    if after.identity(&old.clone().into()).is_some() {
        return None;
    }
    before.keys().into_iter().zip(after.keys()).find(|(own, _)| own == old).map(|(_, new)| new)
}

impl User {
    /// The edit after which it names `id`. A field that cannot be changed has none.
    pub fn following(&self, id: i64) -> Option<Edit> {
        let mut value = self.field.value.clone();
        match &mut value {
            Value::List(entries) => {
                for (index, operand) in &self.operands {
                    *member_mut(&mut entries[*index], operand)? = id.into();
                }
            }
            whole => *whole = id.into(),
        }
        self.field.fixed.is_none().then(|| Edit::of_field(self.key.clone(), &self.field.name, value))
    }
}

/// Whether a field that could name an id names none. `record` has all the fields of its record.
pub fn is_unset<'a>(field: &Field, record: impl IntoIterator<Item = &'a Field>) -> bool {
    let is_blank = matches!(field.value, Value::Integer(0 | -1));
    match field.refers_to {
        Some(Reference::Id(IdSpace::Path)) => {
            is_blank && !record.into_iter().any(|other| other.name == JOB && other.value == PATROL.into())
        }
        Some(Reference::Id(IdSpace::Volume)) => is_blank,
        _ => false,
    }
}

/// The change of job that goes with giving a character a path, or with taking its path away.
pub(super) fn job_for(records: &Records, target: &Target, field: &str, value: &Value) -> Option<(String, Value)> {
    let (PATH, &Value::Integer(id)) = (field, value) else { return None };
    let has_path = !matches!(id, 0 | -1) || records.ids(IdSpace::Path).iter().any(|&(_, own)| own == id);
    let patrols = records.value(target, JOB)? == PATROL.into();
    (has_path != patrols).then(|| (JOB.into(), if has_path { PATROL } else { "None" }.into()))
}
