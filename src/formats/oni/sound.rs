//! OSBD: the records that say how sounds are played. An ambient or an impulse names groups, and a group names SNDDs.
//!
//! Each version of an ambient or an impulse only adds fields at the end, and none of those is read.

use crate::formats::reader::Reader;
use crate::formats::{Cause, Result, limits, require};

/// The width of every name.
pub const NAME_BYTES: usize = 32;

/// A line of dialogue, a piece of music or the sound of a place. An empty name stands for no group.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AmbientRecord {
    pub flags: u32,
    pub base: String,
    pub second_base: String,
    /// The "in" sound, which comes before the base.
    pub intro: String,
    /// The "out" sound, which follows a stop.
    pub outro: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImpulseRecord {
    pub group: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GroupRecord {
    pub volume: f32,
    pub pitch: f32,
    pub channels: u32,
    /// The SNDDs among which the game draws lots.
    pub waveforms: Vec<String>,
}

/// Returns the version, and the data as far as its own size reaches.
fn open<'a>(bytes: &'a [u8], tag: &[u8; 4], format: &'static str) -> Result<(u32, Reader<'a>)> {
    let mut data = Reader::new(bytes);
    data.expect(tag, format)?;
    let size = data.u32()? as usize;
    let mut data = data.section(size.min(data.remaining()))?;
    Ok((data.u32()?, data))
}

impl AmbientRecord {
    /// The tag as it is stored, backwards.
    pub const TAG: &[u8; 4] = b"mASO";
    pub const SUFFIX: &str = ".amb";
    /// A stop does not wait for the end of the loop.
    pub const STOPS_AT_ONCE: u32 = 1;
    pub const PLAYS_ONCE: u32 = 2;
    pub const FLAGS_OFFSET: usize = 0x10;
    pub const BASE_OFFSET: usize = 0x48;

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let (_, data) = open(bytes, Self::TAG, "an ambient sound")?;
        let mut names = data.at(Self::BASE_OFFSET);
        Ok(Self {
            flags: data.at(Self::FLAGS_OFFSET).u32()?,
            base: names.text(NAME_BYTES)?,
            second_base: names.text(NAME_BYTES)?,
            intro: names.text(NAME_BYTES)?,
            outro: names.text(NAME_BYTES)?,
        })
    }
}

impl ImpulseRecord {
    pub const TAG: &[u8; 4] = b"mISO";
    pub const SUFFIX: &str = ".imp";

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let (_, mut data) = open(bytes, Self::TAG, "an impulse sound")?;
        Ok(Self { group: data.text(NAME_BYTES)? })
    }
}

impl GroupRecord {
    pub const TAG: &[u8; 4] = b"rGSO";
    pub const SUFFIX: &str = ".grp";
    /// An entry has a weight and the ranges of volume and pitch before its name.
    pub const ENTRY_NAME_OFFSET: usize = 0x14;

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let (version, mut data) = open(bytes, Self::TAG, "a group of sounds")?;
        let volume = if version >= 2 { data.f32()? } else { 1.0 };
        let pitch = if version >= 3 { data.f32()? } else { 1.0 };
        if version >= 6 {
            data.skip::<u16>(2)?;
        }
        require!(volume.is_finite(), Cause::unusable("volume", volume));
        require!(pitch.is_finite() && pitch > 0.0, Cause::unusable("pitch", pitch));
        let channels = data.u32()?;
        let count = data.u32()? as usize;
        limits::check("sounds in a group", count, limits::SOUNDS_OF_A_GROUP)?;
        let name = |_| {
            data.skip::<u8>(Self::ENTRY_NAME_OFFSET)?;
            data.text(NAME_BYTES)
        };
        Ok(Self { volume, pitch, channels, waveforms: (0..count).map(name).collect::<Result<_>>()? })
    }
}
