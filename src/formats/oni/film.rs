//! FILM: the keys and mouse moves that were recorded for a character.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::instance_file::Instance;
use crate::formats::limits::{self, check_number, check_point};
use crate::formats::{Cause, Result, require};

pub const LENGTH_OFFSET: usize = 0x1c;
pub const COUNT_OFFSET: usize = 0x34;
pub const MOUSE_UNITS_A_RADIAN: f32 = 64.0;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Buttons: u64 {
        const FIRST_ANIMATION = 1 << 3;
        const SECOND_ANIMATION = 1 << 4;
        /// The mouse turns only the head.
        const LOOK = 1 << 15;
        const FORWARD = 1 << 21;
        const BACKWARD = 1 << 22;
        const TURN_LEFT = 1 << 23;
        const TURN_RIGHT = 1 << 24;
        const LEFT = 1 << 25;
        const RIGHT = 1 << 26;
        const CROUCH = 1 << 28;
        const WALK = 1 << 32;
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FilmKeyRecord {
    pub mouse: [f32; 2],
    pub buttons: u64,
    pub tick: u32,
    pub unused: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FilmKey {
    pub tick: u32,
    /// They are held until the next key.
    #[serde(with = "crate::support::wire::flags")]
    pub buttons: Buttons,
    /// How far the mouse has moved to the right.
    pub mouse: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Film {
    pub name: String,
    pub position: Vec3,
    /// These two are in radians about y.
    pub facing: f32,
    pub aim: f32,
    pub ticks: u32,
    /// The names of the animations that two of the buttons play.
    pub animations: [Option<String>; 2],
    /// In the order of their ticks.
    pub keys: Vec<FilmKey>,
}

impl Film {
    pub fn read(film: &Instance) -> Result<Self> {
        let [ticks, first, second] = film.field::<[u32; 3]>(LENGTH_OFFSET)?;
        let name_of = |link| film.target(link, b"TRAM").map(|tram| tram?.short_name());
        let animations = [name_of(first)?, name_of(second)?];
        film.parse(|mut data| {
            let position = check_point("position", data.read()?)?;
            let facing = check_number("facing", data.f32()?)?;
            let aim = check_number("aim", data.f32()?)?;
            let mut data = data.at(COUNT_OFFSET);
            let count = data.u32()? as usize;
            limits::check("keys", count, limits::FILM_KEYS)?;
            let key = |FilmKeyRecord { mouse: [x, _], buttons, tick, .. }| {
                Ok(FilmKey { tick, buttons: Buttons::from_bits_retain(buttons), mouse: check_number("mouse move", x)? })
            };
            let keys: Vec<FilmKey> = data.records(count)?.map(key).collect::<Result<_>>()?;
            require!(keys.is_sorted_by_key(|key| key.tick), Cause::Lacks("has its keys out of order"));
            Ok(Self { name: film.short_name().unwrap_or_default(), position, facing, aim, ticks, animations, keys })
        })
    }
}
