//! The fields that the selected things, or the selected quads, have in common.

use std::collections::HashMap;
use std::sync::Arc;

use egui::Id;

use crate::analysis::describe::fields;
use crate::edit::{Records, Target};
use crate::formats::fields::{Field, FieldKind, Reference, Value};
use crate::support::order::Order;

/// What one form edits. It is worked out once for each state of the selection and the records.
pub struct Subject {
    /// Tells this subject's controls from those of any other.
    pub id: Id,
    /// Words such as `guard` or `3 things`.
    pub title: String,
    pub targets: Vec<Target>,
    /// The important ones come first.
    pub fields: Vec<SharedField>,
}

pub struct SharedField {
    /// It has the value of the first target.
    pub field: Field,
    pub mixed: Mixed,
}

/// A bit for each flag or item in which the targets differ. A value without such parts sets every bit.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mixed(pub u32);

/// The fields, grouped by their dotted names.
pub enum Node {
    /// An index into the subject's fields.
    Field(usize),
    Group {
        path: String,
        members: Vec<Node>,
    },
}

impl Mixed {
    const WHOLLY: Self = Self(u32::MAX);

    pub fn any(self) -> bool {
        self.0 != 0
    }

    /// The items past the last bit share that one.
    fn bit(index: usize) -> u32 {
        1 << index.min(31)
    }

    pub fn of_item(self, index: usize) -> Self {
        if self.0 & Self::bit(index) == 0 { Self::default() } else { Self::WHOLLY }
    }

    fn between(a: &Field, b: &Field) -> Self {
        match (&a.kind, &a.value, &b.value) {
            (_, a, b) if a == b => Self::default(),
            (FieldKind::Flags(names), a, b) => {
                let [a, b] = [a, b].map(|value| value.to_flags(names, u32::MAX).unwrap_or(0));
                Self(a ^ b)
            }
            (FieldKind::Numbers | FieldKind::Integers(_), Value::List(a), Value::List(b)) if a.len() == b.len() => {
                Self((0..a.len()).filter(|&index| a[index] != b[index]).fold(0, |bits, index| bits | Self::bit(index)))
            }
            _ => Self::WHOLLY,
        }
    }
}

impl SharedField {
    /// Takes in another target's field of this name. Returns whether that is the same kind of field.
    fn merge(&mut self, other: &Field) -> bool {
        self.mixed.0 |= Mixed::between(&self.field, other).0;
        self.field.fixed = self.field.fixed.or(other.fixed);
        let is_alike = match (&mut self.field.kind, &other.kind) {
            (FieldKind::Text { longest }, FieldKind::Text { longest: other }) => {
                *longest = *other.min(longest);
                true
            }
            (FieldKind::Integer(range), FieldKind::Integer(other)) => {
                *range = *other.start().max(range.start())..=*other.end().min(range.end());
                true
            }
            (own, other) => own == other,
        };
        // No two things should be given one id.
        is_alike && self.field.refers_to == other.refers_to && !matches!(other.refers_to, Some(Reference::OwnId(_)))
    }
}

impl Subject {
    /// Leaves out the targets that have no record, and is `None` if that is all of them.
    pub fn of(
        records: &Records,
        mut targets: Vec<Target>,
        title: impl FnOnce(&[Target]) -> String,
    ) -> Option<Arc<Self>> {
        let mut shared: Option<Vec<SharedField>> = None;
        targets.retain(|target| {
            let Ok(own) = records.fields(target) else { return false };
            if let Some(shared) = &mut shared {
                let by_name: HashMap<&str, &Field> = own.iter().map(|field| (field.name.as_str(), field)).collect();
                shared.retain_mut(|kept| by_name.get(kept.field.name.as_str()).is_some_and(|own| kept.merge(own)));
            } else {
                shared = Some(own.into_iter().map(|field| SharedField { field, mixed: Mixed::default() }).collect());
            }
            true
        });
        let mut fields = shared?;
        fields.order_by_key(|shared| fields::rank(&shared.field));
        let id = Id::unique(("form", &targets));
        Some(Arc::new(Self { id, title: title(&targets), targets, fields }))
    }

    pub fn is_quads(&self) -> bool {
        matches!(self.targets[0], Target::Quad(_))
    }

    /// Groups the fields whose names have every word of the filter.
    pub fn tree(&self, filter: &str) -> Vec<Node> {
        let filter = filter.to_lowercase();
        let matches = |&index: &usize| {
            let name = self.fields[index].field.name.to_lowercase();
            filter.split_whitespace().all(|word| name.contains(word))
        };
        let mut nodes = self.grouped((0..self.fields.len()).filter(matches).collect(), 0);
        // Under a heading, a loose field would seem to belong to it. A list has a heading of its own.
        nodes.order_by_key(|node| match node {
            Node::Field(index) => {
                u8::from(matches!(self.fields[*index].field.kind, FieldKind::Entries(_) | FieldKind::Texts { .. }))
            }
            Node::Group { .. } => 2,
        });
        nodes
    }

    /// Groups fields whose names agree in their first `start` bytes.
    fn grouped(&self, indices: Vec<usize>, start: usize) -> Vec<Node> {
        let mut groups: Vec<(Option<&str>, Vec<usize>)> = Vec::new();
        let mut places = HashMap::new();
        for index in indices {
            let name = &self.fields[index].field.name;
            let path = name[start..].find('.').map(|dot| &name[..start + dot]);
            let place = path.map_or(groups.len(), |path| *places.entry(path).or_insert(groups.len()));
            if place == groups.len() {
                groups.push((path, Vec::new()));
            }
            groups[place].1.push(index);
        }
        let node = |(path, members): (Option<&str>, Vec<usize>)| match path {
            Some(path) => Node::Group { path: path.into(), members: self.grouped(members, path.len() + 1) },
            None => Node::Field(members[0]),
        };
        groups.into_iter().map(node).collect()
    }
}
