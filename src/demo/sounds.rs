//! Synthesises the sounds from their recipes: notes, played on instruments that are sums of sines and noise.
//!
//! It works in f64, so that the last bits of a system's sines do not reach the samples.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::Deserialize;

use crate::formats::oni::write::{SoundAsset, SoundKind};

/// The delays of a hall's echoes, in seconds. None is a multiple of another.
const ECHO_DELAYS: [f64; 4] = [0.0531, 0.0713, 0.0977, 0.1249];
/// An echo falls to 1/e of its loudness in this many seconds.
const ECHO_DECAY: f64 = 0.3;
/// A note has died away after this many times its `release`.
const RELEASES_HEARD: f64 = 5.0;
const VIBRATO_HERTZ: f64 = 5.2;
/// The seconds in which a bend falls to 1/e.
const BEND_TIME: f64 = 0.06;
/// A vowel's resonances are about this many hertz wide.
const FORMANT_WIDTH: f64 = 160.0;
/// What plays once fades out over its last so many seconds.
const FADE_OUT: f64 = 0.3;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SoundPlans {
    instruments: BTreeMap<String, Instrument>,
    sounds: BTreeMap<String, SoundPlan>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Instrument {
    /// Each sine's multiple of the note's pitch, and its loudness.
    partials: Vec<[f64; 2]>,
    /// The loudness of noise that is muffled above the note's pitch.
    noise: f64,
    /// The seconds in which a note swells.
    attack: f64,
    /// The seconds in which a held note falls to 1/e. Higher partials fall sooner. Without this, it is sustained.
    decay: Option<f64>,
    /// The same, once the note has ended.
    release: f64,
    /// The semitones from which a note slides to its pitch, and by which it wavers.
    bend: f64,
    vibrato: f64,
    /// The two resonances of each vowel, in hertz. The notes take them in turn.
    vowels: Vec<[f64; 2]>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SoundPlan {
    kind: SoundKind,
    rate: u32,
    seconds: f64,
    /// The seconds that a beat lasts.
    beat: f64,
    /// The loudest sample, as a share of the loudest that there can be.
    peak: f64,
    echo: f64,
    parts: Vec<Part>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Part {
    instrument: String,
    volume: f64,
    /// Words such as `F#4`, or `-` for a rest. Each lasts a beat, or as many as follow a colon. Bar lines are ignored.
    notes: String,
}

pub fn synthesise(recipes: &str) -> Result<Vec<SoundAsset>> {
    let SoundPlans { instruments, sounds } = toml::from_str(recipes)?;
    let sound = |(name, plan): (&String, &SoundPlan)| {
        let samples = plan.samples(&instruments).with_context(|| format!("the sound {name}"))?;
        Ok(SoundAsset { name: name.clone(), kind: plan.kind, rate: plan.rate, samples })
    };
    sounds.par_iter().map(sound).collect()
}

fn hertz(note: &str) -> Option<f64> {
    const NAMES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];
    let (name, octave) = note.split_at(note.find(|letter: char| letter.is_ascii_digit())?);
    let semitone = NAMES.iter().position(|&known| known == name)? as f64 + 12.0 * octave.parse::<f64>().ok()?;
    Some(440.0 * ((semitone - 57.0) / 12.0).exp2())
}

impl SoundPlan {
    fn samples(&self, instruments: &BTreeMap<String, Instrument>) -> Result<Vec<i16>> {
        let rate = f64::from(self.rate);
        let length = (self.seconds * rate) as usize;
        let is_loop = self.kind == SoundKind::Loop;
        let mut mix = vec![0.0; if is_loop { 2 * length } else { length }];
        for part in &self.parts {
            let instrument = instruments.get(&part.instrument).context("it names an unknown instrument")?;
            self.add_part(&mut mix, part, instrument)?;
        }
        add_echoes(&mut mix, rate, self.echo);
        // What rings on past a loop's end is heard at its start.
        let overhang = mix.split_off(length);
        for (index, sample) in mix.iter_mut().enumerate() {
            let fade = ((length - index) as f64 / rate / FADE_OUT).min(1.0);
            *sample = overhang.get(index).map_or(*sample * fade, |late| *sample + late);
        }
        let gain = self.peak * f64::from(i16::MAX) / mix.iter().fold(0.0, |loudest, sample| sample.abs().max(loudest));
        Ok(mix.iter().map(|sample| (sample * gain).round() as i16).collect())
    }

    fn add_part(&self, mix: &mut [f64], part: &Part, instrument: &Instrument) -> Result<()> {
        let rate = f64::from(self.rate);
        let mut start = 0.0;
        for (index, word) in part.notes.split_whitespace().filter(|&word| word != "|").enumerate() {
            let (note, beats) = word.split_once(':').unwrap_or((word, "1"));
            let seconds = self.beat * beats.parse::<f64>().with_context(|| format!("{word} has no length"))?;
            if note != "-" {
                let pitch = hertz(note).with_context(|| format!("{word} is no note"))?;
                let played = instrument.play(pitch, seconds, index, rate);
                for (sample, own) in mix.iter_mut().skip((start * rate) as usize).zip(played) {
                    *sample += own * part.volume;
                }
            }
            start += seconds;
        }
        Ok(())
    }
}

struct Partial {
    multiple: f64,
    loudness: f64,
    /// What each sample leaves of the loudness.
    kept: f64,
}

impl Instrument {
    /// `index` counts the part's notes.
    fn play(&self, pitch: f64, seconds: f64, index: usize, rate: f64) -> impl Iterator<Item = f64> {
        let vowel = self.vowels.get(index % self.vowels.len().max(1));
        let partial = |&[multiple, loudness]: &[f64; 2]| {
            let resonance = |formant: &f64| 1.0 / (1.0 + ((pitch * multiple - formant) / FORMANT_WIDTH).powi(2));
            let shaped = vowel.map_or(1.0, |formants| 0.08 + formants.iter().map(resonance).sum::<f64>());
            let kept = self.decay.map_or(1.0, |decay| (-multiple.sqrt() / decay / rate).exp());
            Partial { multiple, loudness: loudness * shaped, kept }
        };
        let fits_rate = |[multiple, _]: &&[f64; 2]| pitch * multiple < 0.4 * rate;
        let mut partials: Vec<Partial> = self.partials.iter().filter(fits_rate).map(partial).collect();
        let mut random = fastrand::Rng::with_seed(index as u64);
        let muffling = 1.0 - (-TAU * pitch / rate).exp();
        let mut hiss = [0.0; 2];
        let mut phase = 0.0;
        (0..((seconds + RELEASES_HEARD * self.release) * rate) as usize).map(move |sample| {
            let time = sample as f64 / rate;
            let waver = self.vibrato * time.min(0.5) * 2.0 * (TAU * VIBRATO_HERTZ * time).sin();
            phase += TAU * pitch / rate * ((self.bend * (-time / BEND_TIME).exp() + waver) / 12.0).exp2();
            hiss[0] += (random.f64() * 2.0 - 1.0 - hiss[0]) * muffling;
            hiss[1] += (hiss[0] - hiss[1]) * muffling;
            let mut sum = self.noise * hiss[1];
            for partial in &mut partials {
                sum += partial.loudness * (phase * partial.multiple).sin();
                partial.loudness *= partial.kept;
            }
            sum * (time / self.attack).min(1.0) * ((seconds - time).min(0.0) / self.release).exp()
        })
    }
}

fn add_echoes(mix: &mut [f64], rate: f64, loudness: f64) {
    let dry = mix.to_vec();
    for delay in ECHO_DELAYS {
        let gap = (delay * rate) as usize;
        let kept = (-delay / ECHO_DECAY).exp();
        let mut echo = vec![0.0; mix.len()];
        for index in gap..mix.len() {
            echo[index] = kept * (dry[index - gap] + echo[index - gap]);
            mix[index] += echo[index] * loudness / ECHO_DELAYS.len() as f64;
        }
    }
}
