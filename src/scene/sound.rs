//! The sounds that a level can play.

use std::collections::HashMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::id;
use crate::formats::Within;
use crate::formats::oni::waveform::Waveform;

id!(WaveformId);

/// It holds only what the level's scripts and placed sounds name, since the game has thousands of sounds.
#[derive(Default, Serialize, Deserialize)]
pub struct SoundBank {
    pub waveforms: Vec<NamedWaveform>,
    /// These two go by names in lower case. An error says why one cannot be played.
    pub ambients: HashMap<String, Result<Ambient, String>>,
    pub impulses: HashMap<String, Result<SoundGroup, String>>,
}

/// A waveform that is decoded when it is first played.
#[derive(Serialize, Deserialize)]
pub struct NamedWaveform {
    /// The file and the instance, for messages.
    pub origin: String,
    pub waveform: Waveform,
    #[serde(skip)]
    samples: OnceLock<Result<Vec<i16>, String>>,
}

/// A group of the game's, of which the first waveform that exists is always played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SoundGroup {
    pub waveform: WaveformId,
    pub volume: f32,
    pub pitch: f32,
}

/// A line of dialogue, a piece of music or the sound of a place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ambient {
    pub intro: Option<SoundGroup>,
    /// These two play side by side.
    pub bases: [Option<SoundGroup>; 2],
    pub outro: Option<SoundGroup>,
    pub plays_once: bool,
    /// A stop does not wait for the end of the loop.
    pub stops_at_once: bool,
    /// Why the first part that is left out cannot be played.
    pub fault: Option<String>,
}

impl NamedWaveform {
    pub fn new(origin: String, waveform: Waveform) -> Self {
        Self { origin, waveform, samples: OnceLock::new() }
    }
}

impl std::ops::Index<WaveformId> for SoundBank {
    type Output = Waveform;

    fn index(&self, id: WaveformId) -> &Waveform {
        &self.waveforms[id.index()].waveform
    }
}

fn find<'a, T>(table: &'a HashMap<String, Result<T, String>>, kind: &str, name: &str) -> Result<&'a T, String> {
    let found = table.get(&name.to_lowercase()).ok_or_else(|| format!("the level has no {kind} {name}"))?;
    found.as_ref().map_err(String::clone)
}

impl SoundBank {
    pub fn ambient(&self, name: &str) -> Result<&Ambient, String> {
        find(&self.ambients, "sound", name)
    }

    pub fn impulse(&self, name: &str) -> Result<&SoundGroup, String> {
        find(&self.impulses, "impulse sound", name)
    }

    /// See [`Waveform::decode`]. Fails with the cause if the waveform is damaged.
    pub fn samples(&self, id: WaveformId) -> Result<&[i16], &str> {
        let NamedWaveform { origin, waveform, samples } = &self.waveforms[id.index()];
        let decode = || waveform.decode().within(origin).map_err(|error| error.to_string());
        samples.get_or_init(decode).as_deref().map_err(String::as_str)
    }

    /// An error says why an ambient, or a part of it, cannot be played.
    pub fn check_ambient(&self, name: &str) -> Result<(), String> {
        self.ambient(name)?.fault.clone().map_or(Ok(()), Err)
    }

    /// How long a line of dialogue lasts. An error says why it has no sound.
    pub fn line_ticks(&self, name: &str) -> Result<u32, String> {
        let Ambient { bases: [base, _], fault, .. } = self.ambient(name)?;
        let base = base.ok_or_else(|| fault.clone().unwrap_or_else(|| format!("the sound {name} has no base")))?;
        match self[base.waveform].ticks {
            0 => Err(format!("the sound {name} has a length of 0")),
            ticks => Ok(ticks.into()),
        }
    }
}
