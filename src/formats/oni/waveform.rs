//! SNDD: the samples of one sound, as they are stored.

use std::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::instance_file::Instance;
use crate::formats::{Cause, Result, Within, fail, limits, require};

/// Where the PC's form has its [`WaveFormat`], its u16 ticks, and the size and offset of its bytes in the .raw.
pub const FORMAT_OFFSET: usize = 0x04;
pub const TICKS_OFFSET: usize = 0x36;
pub const DATA_OFFSET: usize = 0x38;

/// The short form, which the Mac game and the PC demo have, states neither a rate nor an encoding.
const SHORT_FORM_RATE: u32 = 22_050;
const SHORT_FORM_STEREO: u32 = 2;
/// The bytes of one channel in a block of the PC demo.
const DEMO_BLOCK_BYTES: u16 = 512;
const RATES: RangeInclusive<u32> = 1000..=192_000;

/// Each channel of a block of Microsoft ADPCM starts with a predictor, a step and two whole samples.
pub const MS_HEADER_BYTES: usize = 7;
const MS_PREDICTORS: u8 = 7;
pub const IMA4_PACKET_BYTES: usize = 34;
pub const IMA4_PACKET_FRAMES: usize = 64;
const IMA4_STEPS: u8 = 89;

/// The start of a WAV file's format chunk.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct WaveFormat {
    pub tag: u16,
    pub channels: u16,
    pub rate: u32,
    pub bytes_a_second: u32,
    pub block_bytes: u16,
    pub bits: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Encoding {
    /// Samples of 16 bits, with the low byte first.
    Pcm,
    /// A block holds all channels. The last one may be short.
    MsAdpcm { block_bytes: u16 },
    /// QuickTime's ADPCM, whose packets hold one channel each.
    Ima4,
}

/// A frame is one sample for each channel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waveform {
    pub encoding: Encoding,
    /// This is 1 or 2.
    pub channels: u16,
    /// Frames a second.
    pub rate: u32,
    /// How long the game takes the sound to be.
    pub ticks: u16,
    #[serde(with = "crate::support::wire::plain_data")]
    pub bytes: Vec<u8>,
}

impl WaveFormat {
    pub const PCM: u16 = 1;
    pub const MS_ADPCM: u16 = 2;

    pub fn encoding(&self) -> Result<Encoding> {
        require!(matches!(self.channels, 1 | 2), Cause::unusable("number of channels", self.channels));
        require!(RATES.contains(&self.rate), Cause::unusable("sample rate", self.rate));
        Ok(match (self.tag, self.bits) {
            (Self::PCM, 16) => Encoding::Pcm,
            (Self::MS_ADPCM, _) => {
                let headers = MS_HEADER_BYTES * usize::from(self.channels);
                require!(usize::from(self.block_bytes) >= headers, Cause::unusable("block size", self.block_bytes));
                Encoding::MsAdpcm { block_bytes: self.block_bytes }
            }
            (tag, bits) => fail!(Cause::unusable("sound format", format_args!("{tag}, of {bits} bits"))),
        })
    }
}

impl Waveform {
    /// Returns `None` for a WAV that OniSplit 0.9.99.2 has imported, whose fields are not where the game reads them.
    pub fn read(sndd: &Instance) -> Result<Option<Self>> {
        let bytes_at = |offset| {
            let [size, start] = sndd.field::<[u32; 2]>(offset)?;
            limits::check("bytes of a sound", size as usize, limits::WAVEFORM_BYTES).within(sndd)?;
            sndd.file.raw().read(start as usize, size as usize).within(sndd)
        };
        if !sndd.file.has_pc_checksum() {
            let channels = if sndd.field::<u32>(0)? & SHORT_FORM_STEREO == 0 { 1 } else { 2 };
            return Ok(Some(Self::of_short_form(channels, sndd.field(0x04)?, bytes_at(0x08)?)));
        }
        let format: WaveFormat = sndd.field(FORMAT_OFFSET)?;
        if format.tag == 0 {
            return Ok(None);
        }
        Ok(Some(Self {
            encoding: format.encoding().within(sndd)?,
            channels: format.channels,
            rate: format.rate,
            ticks: sndd.field(TICKS_OFFSET)?,
            bytes: bytes_at(DATA_OFFSET)?,
        }))
    }

    /// Only the bytes tell the Mac's sounds from the PC demo's. Where both readings work, the stated length decides.
    pub fn of_short_form(channels: u16, ticks: u16, bytes: Vec<u8>) -> Self {
        let mut waveform = Self { encoding: Encoding::Ima4, channels, rate: SHORT_FORM_RATE, ticks, bytes };
        let misfit = |own: &Self| {
            let is_cut = own.encoding == Encoding::Ima4 && !own.bytes.len().is_multiple_of(own.block_bytes());
            // The ticks are rounded down, so the true length is about half a tick more.
            let stated_frames = (2 * usize::from(ticks) + 1) * SHORT_FORM_RATE as usize / 120;
            (own.check_blocks().is_err(), is_cut, own.frames().abs_diff(stated_frames))
        };
        let as_ima4 = misfit(&waveform);
        waveform.encoding = Encoding::MsAdpcm { block_bytes: DEMO_BLOCK_BYTES * channels };
        if as_ima4 <= misfit(&waveform) {
            waveform.encoding = Encoding::Ima4;
        }
        waveform
    }

    /// The size of the smallest part that can be decoded alone.
    pub fn block_bytes(&self) -> usize {
        match self.encoding {
            Encoding::Pcm => size_of::<i16>() * usize::from(self.channels),
            Encoding::MsAdpcm { block_bytes } => block_bytes.into(),
            Encoding::Ima4 => IMA4_PACKET_BYTES * usize::from(self.channels),
        }
    }

    /// The frames in a block that has so many of its bytes.
    pub fn frames_in(&self, bytes: usize) -> usize {
        let channels = usize::from(self.channels);
        match self.encoding {
            Encoding::Pcm => bytes / self.block_bytes(),
            Encoding::MsAdpcm { .. } => {
                bytes.checked_sub(MS_HEADER_BYTES * channels).map_or(0, |rest| 2 + 2 * rest / channels)
            }
            Encoding::Ima4 => bytes / self.block_bytes() * IMA4_PACKET_FRAMES,
        }
    }

    pub fn frames(&self) -> usize {
        let block = self.block_bytes();
        self.bytes.len() / block * self.frames_in(block) + self.frames_in(self.bytes.len() % block)
    }

    pub(super) fn blocks(&self) -> impl Iterator<Item = &[u8]> {
        self.bytes.chunks(self.block_bytes()).filter(|block| self.frames_in(block.len()) > 0)
    }

    /// Checks the numbers at the head of each block, which index the decoder's tables.
    pub fn check_blocks(&self) -> Result<()> {
        for (index, block) in self.blocks().enumerate() {
            let (what, highest, count) = match self.encoding {
                Encoding::Pcm => break,
                Encoding::MsAdpcm { .. } => {
                    ("predictor", block[..self.channels.into()].iter().copied().max(), MS_PREDICTORS)
                }
                Encoding::Ima4 => {
                    ("step", block.chunks(IMA4_PACKET_BYTES).map(|packet| packet[1] & 0x7f).max(), IMA4_STEPS)
                }
            };
            limits::check_index(what, highest.unwrap_or(0).into(), count.into())
                .within(format_args!("block {index}"))?;
        }
        Ok(())
    }
}
