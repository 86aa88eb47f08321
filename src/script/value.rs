//! BSL's arithmetic and conversions.

use std::fmt;

use crate::formats::bsl::syntax::{Operator, ScriptValue, Type};

impl ScriptValue {
    pub const ZERO: Self = Self::Int(0);

    /// Returns `None` for a string.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Int(whole) => Some(whole.into()),
            Self::Float(real) => Some(real.into()),
            Self::Text(_) => None,
        }
    }

    /// The value as an integer. A float is truncated towards zero.
    pub fn whole(&self) -> Option<i32> {
        self.number().map(|number| number as i64 as i32)
    }

    /// The value as a count of ticks. A negative number or a string is 0.
    pub fn ticks(&self) -> u32 {
        self.whole().map_or(0, |ticks| ticks.max(0) as u32)
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn is_true(&self) -> bool {
        self.number().is_some_and(|number| number != 0.0)
    }

    pub fn from_bool(truth: bool) -> Self {
        Self::Int(truth.into())
    }

    pub fn converted(self, to: Type) -> Self {
        match to {
            Type::Int => Self::Int(self.whole().unwrap_or(0)),
            Type::Float => Self::Float(self.number().unwrap_or(0.0) as f32),
            Type::Bool => Self::from_bool(self.is_true()),
            Type::String if self.text().is_some() => self,
            Type::String => Self::Text("".into()),
        }
    }

    /// Applies a binary operator. Two strings can be compared for equality; anywhere else a string counts as 0.
    pub fn combined(&self, operator: Operator, other: &Self) -> Self {
        let [a, b] = [self, other].map(|value| value.number().unwrap_or(0.0));
        let are_equal = self.text().zip(other.text()).map_or(a == b, |(a, b)| a == b);
        let is_real = matches!(self, Self::Float(_)) || matches!(other, Self::Float(_));
        let sum = |total: f64| if is_real { Self::Float(total as f32) } else { Self::Int(total as i64 as i32) };
        match operator {
            Operator::Plus => sum(a + b),
            Operator::Minus => sum(a - b),
            Operator::Or => Self::from_bool(self.is_true() || other.is_true()),
            Operator::And => Self::from_bool(self.is_true() && other.is_true()),
            Operator::Equal => Self::from_bool(are_equal),
            Operator::NotEqual => Self::from_bool(!are_equal),
            Operator::Less => Self::from_bool(a < b),
            Operator::Greater => Self::from_bool(a > b),
            Operator::AtMost => Self::from_bool(a <= b),
            Operator::AtLeast => Self::from_bool(a >= b),
        }
    }
}

impl fmt::Display for ScriptValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(whole) => whole.fmt(f),
            Self::Float(real) => real.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
