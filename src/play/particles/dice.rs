//! Draws the values of a class.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{FloatExt, Vec3};

use crate::formats::oni::particle::ClassValue;
use crate::scene::{Rgb, TICKS_A_SECOND};

/// What a variable holds. A colour is 0 as a number, and a number is white as a colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Datum {
    Number(f32),
    Colour(Rgb),
}

pub struct Dice<'a> {
    pub random: &'a mut Rng,
    /// Those of the particle that the values are drawn for.
    pub variables: &'a [Datum],
    pub tick: i64,
}

impl Datum {
    pub const NOTHING: Self = Self::Number(0.0);

    pub fn number(self) -> f32 {
        if let Self::Number(number) = self { number } else { 0.0 }
    }

    pub fn colour(self) -> Rgb {
        if let Self::Colour(colour) = self { colour } else { [u8::MAX; 3] }
    }

    pub fn mixed([from, to]: [Rgb; 2], share: f32) -> Self {
        Self::of_channels(channels(from).lerp(channels(to), share))
    }

    fn of_channels(channels: Vec3) -> Self {
        Self::Colour(channels.round().to_array().map(|channel| channel as u8))
    }
}

fn channels(colour: Rgb) -> Vec3 {
    colour.map(f32::from).into()
}

impl Dice<'_> {
    #[inline]
    pub fn number(&mut self, value: ClassValue) -> f32 {
        self.datum(value).number()
    }

    pub fn colour(&mut self, value: ClassValue) -> Rgb {
        self.datum(value).colour()
    }

    #[inline]
    pub fn datum(&mut self, value: ClassValue) -> Datum {
        match value {
            ClassValue::Nothing | ClassValue::Class(_) => Datum::NOTHING,
            ClassValue::Variable(index) => self.variables[usize::from(index)],
            ClassValue::Whole(whole) => Datum::Number(whole as f32),
            ClassValue::Number(number) => Datum::Number(number),
            ClassValue::Between([from, to]) => Datum::Number(from.lerp(to, self.random.f32())),
            ClassValue::Around { mean, deviation } => Datum::Number(mean + deviation * self.deviations()),
            ClassValue::Cycle { seconds, top } => {
                let cycles = self.tick as f64 / (f64::from(TICKS_A_SECOND) * f64::from(seconds));
                Datum::Number(top * cycles.rem_euclid(1.0) as f32)
            }
            ClassValue::Colour(colour) => Datum::Colour(colour),
            ClassValue::ColourBetween(ends) => Datum::mixed(ends, self.random.f32()),
            ClassValue::ColourAround { mean, deviation } => {
                let strays = Vec3::from([(); 3].map(|()| self.deviations()));
                Datum::of_channels(channels(mean) + channels(deviation) * strays)
            }
        }
    }

    /// A draw from the normal distribution, by Box and Muller's method.
    fn deviations(&mut self) -> f32 {
        let radius = (-2.0 * (1.0 - self.random.f32()).ln()).sqrt();
        (radius * (TAU * self.random.f32()).cos()).clamp(-ClassValue::MOST_DEVIATIONS, ClassValue::MOST_DEVIATIONS)
    }
}
