//! The value of a field, and its conversion to what a record stores.
//!
//! Each conversion also takes the text that OniSplit's XML would have, such as `"1 2 3"` for a position.

use std::fmt;
use std::ops::RangeInclusive;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Names, Refusal, refuse};
use crate::support::text::{decode, encode};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Integer(i64),
    Number(f32),
    Text(String),
    List(Vec<Value>),
    Table(Vec<(String, Value)>),
}

type Result<T> = std::result::Result<T, Refusal>;

impl Value {
    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    /// The value of a [`Choice`](super::FieldKind::Choice).
    pub fn of_choice(number: u32, names: Names) -> Self {
        names.iter().find(|(_, own)| *own == number).map_or(Self::Integer(number.into()), |(name, _)| (*name).into())
    }

    /// The value of [`Flags`](super::FieldKind::Flags).
    pub fn of_flags(bits: u32, names: Names) -> Self {
        let named = names.iter().filter(|(_, bit)| bits & bit != 0).map(|&(name, _)| name.into());
        let others = names.iter().fold(bits, |rest, (_, bit)| rest & !bit);
        Self::List(named.chain((others != 0).then_some(Self::Integer(others.into()))).collect())
    }

    /// A member of a table, by its name in any letter case.
    pub fn member(&self, name: &str) -> Option<&Self> {
        let Self::Table(members) = self else { return None };
        members.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// The items of a list, or the words of a text. Anything else is a list of one.
    pub fn items(&self) -> Vec<Self> {
        match self {
            Self::List(items) => items.clone(),
            Self::Text(text) => text.split([' ', ',']).filter(|word| !word.is_empty()).map(Self::from).collect(),
            other => vec![other.clone()],
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn to_integer(&self, range: RangeInclusive<i64>) -> Result<i64> {
        let integer = match self {
            Self::Integer(integer) => Some(*integer),
            Self::Number(number) => Some(*number as i64).filter(|_| number.fract() == 0.0),
            Self::Text(text) => text.trim().parse().ok(),
            Self::List(_) | Self::Table(_) => None,
        };
        let Some(integer) = integer.filter(|integer| range.contains(integer)) else {
            refuse!("{self} is not a whole number from {} to {}", range.start(), range.end())
        };
        Ok(integer)
    }

    pub fn to_number(&self) -> Result<f32> {
        let number = match self {
            Self::Integer(integer) => Some(*integer as f32),
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.trim().parse().ok(),
            Self::List(_) | Self::Table(_) => None,
        };
        let Some(number) = number.filter(|number| number.is_finite()) else { refuse!("{self} is not a usable number") };
        Ok(number)
    }

    pub fn to_numbers(&self, count: usize) -> Result<Vec<f32>> {
        let items = self.items();
        if items.len() != count {
            refuse!("{self} is not a list of {count} numbers");
        }
        items.iter().map(Self::to_number).collect()
    }

    pub fn to_vector(&self) -> Result<Vec3> {
        Ok(Vec3::from_slice(&self.to_numbers(3)?))
    }

    /// Red, green, blue and alpha. The alpha is 255 unless it is given.
    pub fn to_colour(&self) -> Result<[u8; 4]> {
        let items = self.items();
        if !matches!(items.len(), 3 | 4) {
            refuse!("{self} is not a list of red, green and blue");
        }
        let mut rgba = [u8::MAX; 4];
        for (channel, item) in rgba.iter_mut().zip(items) {
            *channel = item.to_integer(0..=255)? as u8;
        }
        Ok(rgba)
    }

    /// The text as the games store it, without its NUL.
    pub fn to_stored_text(&self, longest: usize) -> Result<Vec<u8>> {
        let Self::Text(text) = self else { refuse!("{self} is not text; put it in quotes") };
        let bytes = encode(text);
        if decode(&bytes) != *text || text.chars().any(|letter| letter.is_ascii_control()) {
            refuse!("{self} has a character that the game cannot store");
        }
        if bytes.len() > longest {
            refuse!("{self} is too long: it has {} characters, and {longest} fit", bytes.len());
        }
        Ok(bytes.into_owned())
    }

    /// The number that one of the names stands for. A number up to `largest` stands for itself.
    pub fn to_choice(&self, names: Names, largest: u32) -> Result<u32> {
        let named = names.iter().find(|(name, _)| self.as_text().is_some_and(|text| text.eq_ignore_ascii_case(name)));
        let number = || self.to_integer(0..=largest.into()).ok().map(|number| number as u32);
        let Some(number) = named.map(|&(_, number)| number).or_else(number) else {
            refuse!("{self} is none of {}", Vec::from_iter(names.iter().map(|(name, _)| *name)).join(", "))
        };
        Ok(number)
    }

    pub fn to_flags(&self, names: Names, largest: u32) -> Result<u32> {
        let is_none = |item: &Self| item.as_text().is_some_and(|text| text.eq_ignore_ascii_case("None"));
        let mut items = self.items().into_iter().filter(|item| !is_none(item));
        items.try_fold(0, |bits, item| Ok(bits | item.to_choice(names, largest)?))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer(integer) => integer.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => write!(f, "\"{text}\""),
            Self::List(items) => write!(f, "[{}]", Vec::from_iter(items.iter().map(Self::to_string)).join(", ")),
            Self::Table(members) => {
                let members = members.iter().map(|(name, value)| format!("{name} = {value}"));
                write!(f, "{{ {} }}", Vec::from_iter(members).join(", "))
            }
        }
    }
}

macro_rules! value_from {
    ($($variant:ident: $($source:ty),+;)+) => {$($(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )+)+};
}

value_from! {
    Integer: u8, i16, u16, i32, u32, i64;
    Number: f32;
    Text: &str, &String, String;
}

impl From<Vec3> for Value {
    fn from(vector: Vec3) -> Self {
        Self::list(vector.to_array())
    }
}
