//! All that one listener hears during some ticks, and its samples.

use super::placed::PlacedVoice;
use super::voice::{CUT_FADE, Note, Voice};
use super::{SILENCE, Stereo};
use crate::scene::sound::SoundBank;
use crate::support::shared::Shared;

#[derive(Default)]
pub struct Passage {
    pub(super) bank: Shared<SoundBank>,
    pub(super) voices: Vec<Voice>,
    pub(super) placed: Vec<PlacedVoice>,
}

/// When the frames of a block are heard. They are counted from tick 0, so that it makes no difference where blocks end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SampleClock {
    pub first: i64,
    /// The frames in a second of the level's time. Half a device's rate plays twice as fast, and an octave higher.
    pub rate: f64,
}

impl SampleClock {
    pub fn time_of(self, frame: usize) -> f64 {
        (self.first + frame as i64) as f64 / self.rate
    }

    pub fn after(self, frames: usize) -> Self {
        Self { first: self.first + frames as i64, ..self }
    }
}

impl Passage {
    pub fn is_silent(&self) -> bool {
        self.voices.is_empty() && self.placed.is_empty()
    }

    /// Decodes what the passage plays, so that mixing need not wait for that. Returns a warning for each failure.
    pub fn prepare(&self) -> impl Iterator<Item = String> {
        let notes = self.voices.iter().map(|voice| &voice.notes).chain(self.placed.iter().map(|voice| &voice.notes));
        let faults = notes.flatten().filter_map(|note| self.bank.samples(note.group.waveform).err());
        faults.map(|why| format!("{why} (the sound is left out)"))
    }

    /// Replaces `block` with the mix. Across it, placed sounds glide from their volumes in the `earlier` passage, since
    /// a step would click.
    pub fn mix(&self, earlier: &Self, clock: SampleClock, block: &mut [Stereo]) {
        block.fill(SILENCE);
        for voice in &self.voices {
            for note in &voice.notes {
                self.add(note, clock, block, |_, time| [voice.volume_at(time); 2]);
            }
        }
        for voice in &self.placed {
            self.add_placed(voice, [earlier.gains_of(voice).unwrap_or(SILENCE), voice.gains], clock, block);
        }
        for voice in earlier.placed.iter().filter(|voice| self.gains_of(voice).is_none()) {
            earlier.add_placed(voice, [voice.gains, SILENCE], clock, block);
        }
        for sample in block.as_flattened_mut() {
            *sample = sample.clamp(-1.0, 1.0);
        }
    }

    fn gains_of(&self, voice: &PlacedVoice) -> Option<Stereo> {
        self.placed.iter().find(|own| own.thing == voice.thing).map(|own| own.gains)
    }

    fn add_placed(&self, voice: &PlacedVoice, [from, to]: [Stereo; 2], clock: SampleClock, block: &mut [Stereo]) {
        let count = block.len() as f32;
        let gains = |frame: usize, _| [0, 1].map(|ear| from[ear] + (to[ear] - from[ear]) * frame as f32 / count);
        for note in &voice.notes {
            self.add(note, clock, block, gains);
        }
    }

    /// `gains` is given a frame's place in the block, and its time.
    fn add(&self, note: &Note, clock: SampleClock, block: &mut [Stereo], gains: impl Fn(usize, f64) -> Stereo) {
        if !note.sounds_during(&(clock.time_of(0)..clock.time_of(block.len()))) {
            return;
        }
        let Ok(samples) = self.bank.samples(note.group.waveform) else { return };
        let waveform = &self.bank[note.group.waveform];
        let channels = usize::from(waveform.channels);
        let frames = (samples.len() / channels) as u64;
        let pace = f64::from(waveform.rate) * f64::from(note.group.pitch);
        let span = note.start..note.silent_from();
        let volume = note.group.volume / 32768.0;
        for (index, mixed) in block.iter_mut().enumerate() {
            let time = clock.time_of(index);
            if !span.contains(&time) {
                continue;
            }
            let place = (time - note.start) * pace;
            let share = place.fract() as f32;
            let before = (place as u64 % frames) as usize * channels;
            let after = (before + channels) % samples.len();
            let fade = ((note.cut - time) / CUT_FADE + 1.0).min(1.0) as f32;
            for (ear, gain) in gains(index, time).into_iter().enumerate() {
                let channel = ear % channels;
                let from = f32::from(samples[before + channel]);
                let to = f32::from(samples[after + channel]);
                mixed[ear] += (from + (to - from) * share) * volume * gain * fade;
            }
        }
    }
}
