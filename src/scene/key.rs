//! The name by which a thing is known from one load of a level to the next.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum ThingKind {
    Door,
    Console,
    Trigger,
    Turret,
    Mover,
    Weapon,
    PowerUp,
    Character,
    Corpse,
    Path,
    Flag,
    Volume,
    Sound,
    Particle,
    Furniture,
    Camera,
    Model,
    Gateway,
    Actor,
    /// Settings and other records that are not objects of the level.
    #[default]
    Other,
}

/// A thing's kind and its record, written as `character:21` or `camera:intro`.
///
/// A key is unique in its world. Unlike a [`ThingId`](super::ThingId), it stays the same when other things are added
/// or removed. The exception is a thing whose kind and record an earlier thing has too: it is told apart by its place
/// among those, as in `flag:7#2`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ThingKey {
    pub kind: ThingKind,
    pub record: RecordId,
    /// How many earlier things have the same kind and record.
    pub repeat: u32,
}

/// Identifies the record that a thing was made from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum RecordId {
    /// An Oni object's id, an actor's ID, or a field model's index.
    Number(u32),
    /// A name stands in where the file gives no number. Build it with [`Self::named`].
    Name(Arc<str>),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("'{0}' is not a key such as character:21")]
pub struct KeyError(String);

impl ThingKind {
    pub const ALL: [Self; 20] = [
        Self::Door,
        Self::Console,
        Self::Trigger,
        Self::Turret,
        Self::Mover,
        Self::Weapon,
        Self::PowerUp,
        Self::Character,
        Self::Corpse,
        Self::Path,
        Self::Flag,
        Self::Volume,
        Self::Sound,
        Self::Particle,
        Self::Furniture,
        Self::Camera,
        Self::Model,
        Self::Gateway,
        Self::Actor,
        Self::Other,
    ];

    /// The name that `objects` prints and that `kind:` finds.
    pub fn name(self) -> &'static str {
        match self {
            Self::Door => "door",
            Self::Console => "console",
            Self::Trigger => "trigger",
            Self::Turret => "turret",
            Self::Mover => "mover",
            Self::Weapon => "weapon",
            Self::PowerUp => "power-up",
            Self::Character => "character",
            Self::Corpse => "corpse",
            Self::Path => "path",
            Self::Flag => "flag",
            Self::Volume => "volume",
            Self::Sound => "sound",
            Self::Particle => "particle",
            Self::Furniture => "furniture",
            Self::Camera => "camera",
            Self::Model => "model",
            Self::Gateway => "gateway",
            Self::Actor => "actor",
            Self::Other => "other",
        }
    }
}

impl RecordId {
    /// Lowers the name's case, and replaces the characters that would need quotes in a query or a shell.
    pub fn named(name: &str) -> Self {
        let is_safe = |c: char| c.is_ascii_alphanumeric() || "-.,@".contains(c);
        let mut safe: String = name.chars().map(|c| if is_safe(c) { c.to_ascii_lowercase() } else { '_' }).collect();
        // A name must not read back as a number, or as nothing.
        if safe.bytes().all(|byte| byte.is_ascii_digit()) {
            safe.insert(0, '_');
        }
        Self::Name(safe.into())
    }

    /// Makes an id from a name and a position, for things that often share a name. The position is rounded to whole
    /// units.
    pub fn placed(name: &str, position: Vec3) -> Self {
        let [x, y, z] = position.round().as_ivec3().to_array();
        Self::named(&format!("{name}@{x},{y},{z}"))
    }
}

impl Default for RecordId {
    fn default() -> Self {
        Self::named("")
    }
}

impl fmt::Display for ThingKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.record {
            RecordId::Number(number) => write!(f, "{}:{number}", self.kind.name())?,
            RecordId::Name(name) => write!(f, "{}:{name}", self.kind.name())?,
        }
        if self.repeat > 0 {
            write!(f, "#{}", u64::from(self.repeat) + 1)?;
        }
        Ok(())
    }
}

impl FromStr for ThingKey {
    type Err = KeyError;

    /// Letter case is ignored.
    fn from_str(text: &str) -> Result<Self, KeyError> {
        parse_key(&text.to_ascii_lowercase()).ok_or_else(|| KeyError(text.into()))
    }
}

fn parse_key(text: &str) -> Option<ThingKey> {
    let (kind, rest) = text.split_once(':')?;
    let (record, ordinal) = rest.split_once('#').unwrap_or((rest, "1"));
    let record = match RecordId::named(record) {
        RecordId::Name(name) if *name == *record => RecordId::Name(name),
        _ => RecordId::Number(record.parse().ok()?),
    };
    Some(ThingKey {
        kind: ThingKind::ALL.into_iter().find(|known| known.name() == kind)?,
        record,
        repeat: ordinal.parse::<u32>().ok()?.checked_sub(1)?,
    })
}

impl From<ThingKey> for String {
    fn from(key: ThingKey) -> Self {
        key.to_string()
    }
}

impl TryFrom<String> for ThingKey {
    type Error = KeyError;

    fn try_from(text: String) -> Result<Self, KeyError> {
        text.parse()
    }
}
