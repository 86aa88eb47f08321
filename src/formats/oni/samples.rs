//! Decodes a waveform into samples of 16 bits.
//!
//! symphonia-codec-adpcm is not used, because its step size overflows on a damaged block.

use super::waveform::{Encoding, IMA4_PACKET_BYTES, IMA4_PACKET_FRAMES, MS_HEADER_BYTES, Waveform};
use crate::formats::Result;

/// The weights of the last sample and of the one before it, in 256ths. Every encoder writes these seven pairs.
pub(super) const MS_WEIGHTS: [[i32; 2]; 7] =
    [[256, 0], [512, -256], [0, 0], [192, 64], [240, 0], [460, -208], [392, -232]];
/// What the size of a code does to the step, in 256ths.
const MS_GROWTH: [i32; 9] = [230, 230, 230, 230, 307, 409, 512, 614, 768];
pub(super) const MS_SMALLEST_STEP: i32 = 16;
/// A larger step would overflow as it grows.
const MS_LARGEST_STEP: i32 = i32::MAX / 768;

#[rustfmt::skip]
const IMA_STEPS: [i32; 89] = [
    7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97, 107,
    118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796, 876, 963,
    1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894,
    6484, 7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794,
    32767,
];
/// How far the size of a code moves along [`IMA_STEPS`].
const IMA_MOVES: [isize; 8] = [-1, -1, -1, -1, 2, 4, 6, 8];
/// The bits of a packet's header that hold the step. The others are the top bits of the last sample.
const IMA_STEP_BITS: i16 = 0x7f;

pub(super) struct MsChannel {
    pub weights: [i32; 2],
    pub step: i32,
    /// The newest comes first.
    pub last: [i16; 2],
}

#[derive(Clone, Default)]
struct ImaChannel {
    last: i16,
    step: usize,
}

fn clipped(sample: i32) -> i16 {
    sample.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

impl Waveform {
    /// The channels take turns. Bytes at the end that make no whole frame are left out.
    pub fn decode(&self) -> Result<Vec<i16>> {
        self.check_blocks()?;
        let channels = usize::from(self.channels);
        let mut samples = Vec::with_capacity(self.frames() * channels);
        let mut ima = vec![ImaChannel::default(); channels];
        for block in self.blocks() {
            match self.encoding {
                Encoding::Pcm => samples.extend(block.as_chunks().0.iter().copied().map(i16::from_le_bytes)),
                Encoding::MsAdpcm { .. } => add_ms_block(&mut samples, block, channels),
                Encoding::Ima4 => add_ima4_block(&mut samples, block, &mut ima),
            }
        }
        Ok(samples)
    }
}

fn add_ms_block(samples: &mut Vec<i16>, block: &[u8], count: usize) {
    let (header, codes) = block.split_at(MS_HEADER_BYTES * count);
    let (predictors, words) = header.split_at(count);
    let channel = |index: usize| {
        let word = |field: usize| i16::from_le_bytes(words.as_chunks().0[field * count + index]);
        MsChannel { weights: MS_WEIGHTS[usize::from(predictors[index])], step: word(0).into(), last: [1, 2].map(word) }
    };
    let mut channels = Vec::from_iter((0..count).map(channel));
    for age in [1, 0] {
        samples.extend(channels.iter().map(|channel| channel.last[age]));
    }
    // Each half of a byte is a signed code. In stereo, the low half is for the right channel.
    for byte in codes.iter().map(|byte| byte.cast_signed()) {
        samples.push(channels[0].next(byte >> 4));
        samples.push(channels[count - 1].next(byte << 4 >> 4));
    }
}

impl MsChannel {
    pub fn guess(&self) -> i32 {
        let [newest, older] = self.last.map(i32::from);
        (newest * self.weights[0] + older * self.weights[1]) / 256
    }

    pub fn next(&mut self, code: i8) -> i16 {
        let sample = clipped(self.guess() + i32::from(code) * self.step);
        let growth = MS_GROWTH[usize::from(code.unsigned_abs())];
        self.step = (self.step * growth / 256).clamp(MS_SMALLEST_STEP, MS_LARGEST_STEP);
        self.last = [sample, self.last[0]];
        sample
    }
}

fn add_ima4_block(samples: &mut Vec<i16>, block: &[u8], channels: &mut [ImaChannel]) {
    let first = samples.len();
    let count = channels.len();
    samples.resize(first + IMA4_PACKET_FRAMES * count, 0);
    for (index, (channel, packet)) in channels.iter_mut().zip(block.chunks(IMA4_PACKET_BYTES)).enumerate() {
        channel.take_header(i16::from_be_bytes([packet[0], packet[1]]));
        let codes = packet[2..].iter().flat_map(|byte| [byte & 0xf, byte >> 4]);
        for (sample, code) in samples[first + index..].iter_mut().step_by(count).zip(codes) {
            *sample = channel.next(code);
        }
    }
}

impl ImaChannel {
    /// A header rounds the last sample. Where it agrees with the packet before, the exact one is kept, as the
    /// encoder kept it.
    fn take_header(&mut self, header: i16) {
        let stated = Self { last: header & !IMA_STEP_BITS, step: (header & IMA_STEP_BITS) as usize };
        if stated.step != self.step || stated.last.abs_diff(self.last) > IMA_STEP_BITS.cast_unsigned() {
            *self = stated;
        }
    }

    /// The top bit of a code is its sign, and the others stand for a whole step, a half and a quarter.
    fn next(&mut self, code: u8) -> i16 {
        let step = IMA_STEPS[self.step];
        let part = |halvings: u8| if code & (4 >> halvings) == 0 { 0 } else { step >> halvings };
        let size = part(0) + part(1) + part(2) + (step >> 3);
        self.last = clipped(i32::from(self.last) + if code & 8 == 0 { size } else { -size });
        self.step = self.step.saturating_add_signed(IMA_MOVES[usize::from(code & 7)]).min(IMA_STEPS.len() - 1);
        self.last
    }
}
