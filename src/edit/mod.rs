//! Changes to a level's records. The level that is shown is the stored records with a list of edits applied.
//!
//! [`Records`] applies one [`Edit`], [`replay`] a stored list of them, and [`History`] adds undo. [`file`] is the text
//! that keeps them.

mod actors;
pub mod alter;
mod field;
pub mod file;
mod history;
mod installed;
mod oni;
pub mod place;
mod records;
mod replay;
pub mod script_text;
pub mod spawning;
pub mod users;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub use self::actors::{ActorRecords, actor_record};
pub use self::field::FieldRecords;
pub use self::history::History;
pub use self::oni::{OniRecords, StoredQuads};
pub use self::records::{Origin, RecordSet, Records};
pub use self::replay::{Replayed, Unapplied, replay};
use crate::formats::fields::Value;
use crate::scene::{Item, KeyError, QuadId, ThingKey, ThingKind, World};

/// Fields by name, with the values to give them, in order.
pub type Assignments = Vec<(String, Value)>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    Change {
        target: Target,
        set: Assignments,
    },
    /// A copy and an addition get a free id, unless `set` gives one.
    Copy {
        source: ThingKey,
        set: Assignments,
    },
    Add {
        kind: ThingKind,
        set: Assignments,
    },
    Delete(ThingKey),
    /// Gives the mod a script file, which replaces any of the level's own that has this name.
    Script {
        name: String,
        text: String,
    },
}

/// What has fields.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Target {
    Thing(ThingKey),
    Quad(QuadId),
}

/// An edit as it is kept, with what lets it be made again on files that have changed since.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub edit: Edit,
    /// The key that a copy or an addition got. Later entries name it by this, whatever number it gets next time.
    pub made: Option<ThingKey>,
    /// What [`RecordSet::identity`] said of the target. The entry does not apply to another thing with that key.
    pub was: Option<String>,
    /// A digest of its thing at each save of a mod. Files in which the thing has one of these hold that mod.
    pub saved: Vec<String>,
    /// Its line in the file that it was read from.
    pub line: Option<usize>,
}

/// Builds [`Assignments`] from names and values.
pub fn assign<'a>(pairs: impl IntoIterator<Item = (&'a str, Value)>) -> Assignments {
    pairs.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

impl Edit {
    /// The edit that changes one field.
    pub fn of_field(target: impl Into<Target>, name: &str, value: impl Into<Value>) -> Self {
        Self::Change { target: target.into(), set: assign([(name, value.into())]) }
    }

    /// What must be there for the edit to be made.
    pub fn subject(&self) -> Option<Target> {
        match self {
            Self::Change { target, .. } => Some(target.clone()),
            Self::Copy { source: key, .. } | Self::Delete(key) => Some(key.clone().into()),
            Self::Add { .. } | Self::Script { .. } => None,
        }
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Change { target, set } => {
                let names = crate::support::text::abridged(set.iter().map(|(name, _)| name), 3);
                write!(f, "Change {names} of {target}")
            }
            Self::Copy { source, .. } => write!(f, "Copy {source}"),
            Self::Add { kind, .. } => write!(f, "Add a {}", kind.name()),
            Self::Delete(key) => write!(f, "Delete {key}"),
            Self::Script { name, .. } => write!(f, "Write {name}"),
        }
    }
}

impl Entry {
    /// What people know its thing by, which a key's number is not.
    fn name(&self) -> Option<&str> {
        match &self.edit {
            Edit::Add { set, .. } => {
                ["Name", "Class"].iter().find_map(|wanted| set.iter().find(|(field, _)| field == wanted)?.1.as_text())
            }
            _ => self.was.as_deref(),
        }
    }

    /// What the edit makes, changes or deletes.
    fn own_target(&self) -> Option<Target> {
        match &self.edit {
            Edit::Copy { .. } | Edit::Add { .. } => self.made.clone().map(Target::Thing),
            edit => edit.subject(),
        }
    }
}

impl From<Edit> for Entry {
    fn from(edit: Edit) -> Self {
        Self { edit, made: None, was: None, saved: Vec::new(), line: None }
    }
}

impl Target {
    /// `None` for an item that has no record, such as a BNV.
    pub fn of(world: &World, item: Item) -> Option<Self> {
        match item {
            Item::Thing(id) => Some(world.key_of(id).clone().into()),
            Item::Quad(id) => Some(Self::Quad(id)),
            Item::Volume(_) | Item::Tile(_) => None,
        }
    }
}

impl From<ThingKey> for Target {
    fn from(key: ThingKey) -> Self {
        Self::Thing(key)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Thing(key) => key.fmt(f),
            Self::Quad(id) => write!(f, "quad:{id}"),
        }
    }
}

impl FromStr for Target {
    type Err = KeyError;

    fn from_str(text: &str) -> Result<Self, KeyError> {
        let quad = text.to_ascii_lowercase().strip_prefix("quad:").and_then(|number| number.parse().ok());
        quad.map_or_else(|| text.parse().map(Self::Thing), |number| Ok(Self::Quad(QuadId(number))))
    }
}
