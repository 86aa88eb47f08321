//! The named fields of a record, in one form for every game. The inspector and the edits file know only this form.

mod value;

use std::ops::RangeInclusive;

pub use self::value::Value;

/// The names of an enum's values, or of a mask's bits.
pub type Names = &'static [(&'static str, u32)];

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// The name that modders know. A dot parts a group from its member, as in `Scripts.Die`.
    pub name: String,
    pub kind: FieldKind,
    pub value: Value,
    pub refers_to: Option<Reference>,
    /// Why the field cannot be changed, as a sentence without its full stop.
    pub fixed: Option<&'static str>,
}

/// What a field holds, and so which [`Value`] it has.
#[derive(Clone, Debug, PartialEq)]
pub enum FieldKind {
    Integer(RangeInclusive<i64>),
    /// A list of integers, whose length is fixed.
    Integers(RangeInclusive<i64>),
    Number,
    /// A list of numbers, whose length is fixed.
    Numbers,
    /// A list of red, green, blue and perhaps alpha, each from 0 to 255.
    Colour,
    /// `longest` counts bytes of Windows-1252.
    Text {
        longest: usize,
    },
    /// A list of texts of any length.
    Texts {
        longest: usize,
    },
    /// Bytes of unknown meaning, as hexadecimal text.
    Bytes,
    /// One of the names. A stored number that has no name is an integer.
    Choice(Names),
    /// A list of the names whose bits are set. Any other bits follow as one integer.
    Flags(Names),
    /// A list of tables, such as a path's steps.
    Entries(EntryKinds),
}

#[derive(Clone, Debug, PartialEq)]
pub struct EntryKinds {
    /// The key under which each table names its kind, such as `step`.
    pub tag: &'static str,
    /// Each kind's name, and its fields with the values that a new entry has.
    pub kinds: Vec<(&'static str, Vec<Field>)>,
}

/// What a field's value stands for elsewhere in the level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference {
    Class(ClassKind),
    Function,
    Texture,
    /// The id of another record.
    Id(IdSpace),
    /// The id by which other records name this one.
    OwnId(IdSpace),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub enum ClassKind {
    Character,
    Weapon,
    Particle,
    Sound,
    Door,
    Console,
    Trigger,
    Turret,
    Furniture,
}

/// Each kind of record counts its ids separately.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdSpace {
    Flag,
    Path,
    Volume,
    Door,
    Console,
    Trigger,
    Turret,
    Combat,
    Melee,
    Talk,
    Actor,
}

/// Why a change cannot be made, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize)]
#[error("{0}")]
pub struct Refusal(pub String);

/// Returns a [`Refusal`] with a formatted message.
macro_rules! refuse {
    ($($words:tt)+) => {
        return Err($crate::formats::fields::Refusal(format!($($words)+)))
    };
}
pub(crate) use refuse;

impl Field {
    pub fn new(name: impl Into<String>, kind: FieldKind, value: impl Into<Value>) -> Self {
        Self { name: name.into(), kind, value: value.into(), refers_to: None, fixed: None }
    }
}

impl Refusal {
    /// Names the field or the thing that the refusal is about.
    pub fn about(self, subject: impl std::fmt::Display) -> Self {
        Self(format!("{subject}: {}", self.0))
    }

    /// Refuses a name that is none of `known`, and lists those.
    pub fn no_field(name: &str, known: impl IntoIterator<Item = impl ToString>) -> Self {
        let known: Vec<String> = known.into_iter().map(|name| name.to_string()).collect();
        Self(format!("there is no field {name}; there are {}", crate::support::text::abridged(known.iter(), 60)))
    }
}

impl From<super::Error> for Refusal {
    fn from(error: super::Error) -> Self {
        Self(error.to_string())
    }
}
