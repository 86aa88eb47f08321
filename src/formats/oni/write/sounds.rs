//! Writes sounds in the PC's form: the samples, a group of that one take, and the record that scripts name.

use super::container::ContainerWriter;
use crate::formats::oni::samples::{MS_SMALLEST_STEP, MS_WEIGHTS, MsChannel};
use crate::formats::oni::sound::{AmbientRecord, GroupRecord, ImpulseRecord, NAME_BYTES};
use crate::formats::oni::waveform::{self, Encoding, MS_HEADER_BYTES, WaveFormat, Waveform};
use crate::formats::reader::Append;

const VERSION: u32 = 6;
/// What a PC's SNDD holds before its format.
const ADPCM_MARK: u32 = 8;
const NORMAL_PRIORITY: u32 = 1;
/// The distances at which a sound in the world is at its loudest, and is silent.
const HEARD_WITHIN: [f32; 2] = [10.0, 50.0];

/// It has one channel.
#[derive(Clone, Debug, PartialEq)]
pub struct SoundAsset {
    pub name: String,
    pub kind: SoundKind,
    /// Samples a second.
    pub rate: u32,
    pub samples: Vec<i16>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SoundKind {
    /// An ambient that plays until it is stopped.
    Loop,
    /// An ambient that ends by itself, such as a line of dialogue.
    Once,
    Impulse,
}

pub fn add_sound(file: &mut ContainerWriter, sound: &SoundAsset) {
    let name = &sound.name;
    let take = format!("{name}.aif");
    add_waveform(file, &take, &encoded(sound));
    add_record(file, &format!("{name}{}", GroupRecord::SUFFIX), group(&take));
    let (suffix, record) = match sound.kind {
        SoundKind::Loop => (AmbientRecord::SUFFIX, ambient(name, AmbientRecord::STOPS_AT_ONCE)),
        SoundKind::Once => {
            (AmbientRecord::SUFFIX, ambient(name, AmbientRecord::STOPS_AT_ONCE | AmbientRecord::PLAYS_ONCE))
        }
        SoundKind::Impulse => (ImpulseRecord::SUFFIX, impulse(name)),
    };
    add_record(file, &format!("{name}{suffix}"), record);
}

/// The CD's blocks have 512 bytes at 22,050 Hz. OniSplit works out their size from the rate, whatever a file states.
fn block_bytes(rate: u32) -> u16 {
    (512 * rate / 22_050) as u16
}

fn block_samples(rate: u32) -> usize {
    2 + 2 * (usize::from(block_bytes(rate)) - MS_HEADER_BYTES)
}

fn record(tag: &[u8; 4]) -> Vec<u8> {
    let mut record = tag.to_vec();
    record.put([0, VERSION]);
    record
}

fn add_record(file: &mut ContainerWriter, name: &str, mut record: Vec<u8>) {
    let size = record.len() as u32 - 8;
    record[4..8].copy_from_slice(&size.to_le_bytes());
    file.add_in_bulk(b"OSBD", name, &record);
}

fn group(take: &str) -> Vec<u8> {
    let mut group = record(GroupRecord::TAG);
    // The volume and the pitch; no flags, one channel and one take; the take's weight, volumes and pitches.
    group.put([1.0f32; 2]);
    group.put([0u32, 1, 1, 10]);
    group.put([1.0f32; 4]);
    group.put_text(take, NAME_BYTES);
    group
}

fn ambient(group: &str, flags: u32) -> Vec<u8> {
    let mut ambient = record(AmbientRecord::TAG);
    ambient.put([NORMAL_PRIORITY, flags]);
    ambient.put_at(0x20, HEARD_WITHIN);
    ambient.resize(AmbientRecord::BASE_OFFSET, 0);
    ambient.put_text(group, NAME_BYTES);
    ambient.resize(0xd0, 0);
    ambient
}

fn impulse(group: &str) -> Vec<u8> {
    let mut impulse = record(ImpulseRecord::TAG);
    impulse.put_text(group, NAME_BYTES);
    impulse.put(NORMAL_PRIORITY);
    impulse.put(HEARD_WITHIN);
    // It is as loud from every angle.
    impulse.put([360.0f32, 360.0, 1.0]);
    impulse.resize(0x70, 0);
    impulse
}

fn add_waveform(file: &mut ContainerWriter, name: &str, Waveform { channels, rate, ticks, bytes, .. }: &Waveform) {
    let mut sndd = Vec::new();
    sndd.put(ADPCM_MARK);
    sndd.put(WaveFormat {
        tag: WaveFormat::MS_ADPCM,
        channels: *channels,
        rate: *rate,
        bytes_a_second: rate * u32::from(block_bytes(*rate)) / block_samples(*rate) as u32,
        block_bytes: block_bytes(*rate),
        bits: 4,
    });
    // The format goes on with the size of the rest, the samples in a block, and the table of weights.
    sndd.put([4 + 4 * MS_WEIGHTS.len(), block_samples(*rate), MS_WEIGHTS.len()].map(|count| count as u16));
    sndd.put(MS_WEIGHTS.map(|pair| pair.map(|weight| weight as i16)));
    sndd.put_at(waveform::TICKS_OFFSET, *ticks);
    let section = file.add_raw(bytes);
    sndd.put([section.size, section.offset]);
    file.add(b"SNDD", Some(name), Some(&sndd));
}

/// Microsoft ADPCM, as on the CD. Each block takes the predictor that strays least.
fn encoded(SoundAsset { rate, samples, .. }: &SoundAsset) -> Waveform {
    let best = |block| (0..MS_WEIGHTS.len()).map(|predictor| encode_block(block, predictor)).min();
    Waveform {
        encoding: Encoding::MsAdpcm { block_bytes: block_bytes(*rate) },
        channels: 1,
        rate: *rate,
        ticks: (samples.len() * 60 / *rate as usize) as u16,
        bytes: samples.chunks(block_samples(*rate)).filter_map(best).flat_map(|(_, bytes)| bytes).collect(),
    }
}

/// Returns the sum of the squared errors, and the block. An odd count of samples gains one of silence.
fn encode_block(samples: &[i16], predictor: usize) -> (u64, Vec<u8>) {
    let sample = |index: usize| samples.get(index).copied().unwrap_or(0);
    let mut channel = MsChannel { weights: MS_WEIGHTS[predictor], step: 0, last: [1, 0].map(sample) };
    channel.step = ((i32::from(sample(2)) - channel.guess()).abs() / 2).clamp(MS_SMALLEST_STEP, i16::MAX.into());
    let mut bytes = vec![predictor as u8];
    bytes.put(channel.step as i16);
    bytes.put(channel.last);
    let mut error = 0;
    let mut code = |sample: i16| {
        let steps = (i32::from(sample) - channel.guess()) as f32 / channel.step as f32;
        let code = steps.round().clamp(-8.0, 7.0) as i8;
        error += u64::from(channel.next(code).abs_diff(sample)).pow(2);
        code.cast_unsigned() & 0xf
    };
    bytes.extend((2..samples.len()).step_by(2).map(|index| code(sample(index)) << 4 | code(sample(index + 1))));
    (error, bytes)
}
