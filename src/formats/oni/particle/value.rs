//! The numbers and colours of a class, which are drawn anew at each use.

use serde::{Deserialize, Serialize};

type Rgb = [u8; 3];

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum ClassValue {
    /// It is 0 as a number, and white as a colour.
    #[default]
    Nothing,
    /// An index into the class's variables.
    Variable(u8),
    /// An index into the class's children.
    Class(u16),
    Whole(i32),
    Number(f32),
    Between([f32; 2]),
    Around {
        mean: f32,
        deviation: f32,
    },
    /// It rises from 0 to `top` again and again.
    Cycle {
        seconds: f32,
        top: f32,
    },
    Colour(Rgb),
    ColourBetween([Rgb; 2]),
    ColourAround {
        mean: Rgb,
        deviation: Rgb,
    },
}

impl ClassValue {
    /// A draw around a mean strays by at most this many deviations.
    pub const MOST_DEVIATIONS: f32 = 3.0;

    /// Whether two uses may differ, although no variable has changed.
    pub fn varies(self) -> bool {
        use ClassValue::*;
        matches!(self, Between(_) | Around { .. } | Cycle { .. } | ColourBetween(_) | ColourAround { .. })
    }

    /// The least and the most that it can be as a number. `None` for a variable.
    pub fn range(self) -> Option<[f32; 2]> {
        let [one, other] = match self {
            Self::Variable(_) => return None,
            Self::Whole(whole) => [whole as f32; 2],
            Self::Number(number) => [number; 2],
            Self::Between(ends) => ends,
            Self::Around { mean, deviation } => [-1.0, 1.0].map(|side| mean + side * Self::MOST_DEVIATIONS * deviation),
            Self::Cycle { top, .. } => [0.0, top],
            _ => [0.0; 2],
        };
        Some(if one <= other { [one, other] } else { [other, one] })
    }
}
