//! Turns the scripts' cues into voices.

use std::ops::Range;

use super::passage::Passage;
use super::voice::{Note, Voice};
use super::{placed, seconds};
use crate::play::cutscene::cue::{SoundChange, SoundCue};
use crate::scene::sound::{Ambient, SoundBank};
use crate::scene::{Camera, World};
use crate::script::direction::SoundOrder;
use crate::support::log::Log;
use crate::support::shared::Shared;

/// While this many ambients and impulses play, no more start. A line always does.
const MOST_VOICES: usize = 32;

/// It keeps what it has made of the cues only to save time. Any mixer gives the same for the same cues.
#[derive(Default)]
pub struct Mixer {
    bank: Shared<SoundBank>,
    cues: Log<SoundCue>,
    voices: Vec<Voice>,
    /// The ambients and impulses that had not ended at the last cue.
    live: Vec<LiveVoice>,
    /// The index of the last line of dialogue.
    line: Option<usize>,
}

struct LiveVoice {
    index: usize,
    /// An ambient's name, in lower case. An impulse cannot be addressed.
    name: Option<String>,
    /// Whether it waits for a stop. It may be silent meanwhile, if it has no base.
    is_looping: bool,
    is_stopped: bool,
}

impl Mixer {
    /// Catches up with the cues. Returns the first tick that now sounds otherwise, if any does.
    pub fn follow(&mut self, world: &World, cues: &Log<SoundCue>) -> Option<u32> {
        let bank = world.oni().map_or(&self.bank, |oni| &oni.sounds).clone();
        let starts_over = !bank.is_shared_with(&self.bank) || !cues.starts_with(&self.cues);
        if starts_over {
            *self = Self { bank: bank.clone(), ..Self::default() };
        }
        let mut new_cues = cues.iter_from(self.cues.len()).peekable();
        let first_new = new_cues.peek().map(|cue| cue.tick);
        for cue in new_cues {
            self.take(&bank, cue);
        }
        self.cues = cues.clone();
        if starts_over { Some(0) } else { first_new }
    }

    /// What a listener at the camera hears during some ticks.
    pub fn passage(&self, world: &World, camera: &Camera, ticks: Range<u32>) -> Passage {
        let span = seconds(ticks.start)..seconds(ticks.end);
        Passage {
            bank: self.bank.clone(),
            voices: self.voices.iter().filter_map(|voice| voice.during(&span)).collect(),
            placed: placed::heard_at(world, &self.bank, camera),
        }
    }

    /// The simulation has warned of the names that lead nowhere, so here they are passed over.
    fn take(&mut self, bank: &SoundBank, cue: &SoundCue) {
        let time = seconds(cue.tick);
        self.live.retain(|live| live.is_looping || self.voices[live.index].silent_from() > time);
        match &cue.change {
            SoundChange::Line(name) => self.say(bank, name, time),
            SoundChange::Other(name, SoundOrder::Impulse { volume }) => {
                if let Ok(&group) = bank.impulse(name) {
                    self.start(Voice::new(Note::once(bank, group, time), *volume), None, false);
                }
            }
            SoundChange::Other(name, order) => {
                if let Ok(ambient) = bank.ambient(name) {
                    self.direct(bank, ambient, name.to_lowercase(), *order, time);
                }
            }
        }
    }

    /// A line is said once, whatever its flags.
    fn say(&mut self, bank: &SoundBank, name: &str, time: f64) {
        if let Some(last) = self.line.take() {
            self.voices[last].cut(time);
        }
        if let Ok(ambient) = bank.ambient(name) {
            self.line = Some(self.voices.len());
            self.voices.push(Voice::of_ambient(bank, &Ambient { plays_once: true, ..ambient.clone() }, time, 1.0));
        }
    }

    fn direct(&mut self, bank: &SoundBank, ambient: &Ambient, name: String, order: SoundOrder, time: f64) {
        let mut named = self.live.iter_mut().filter(|live| live.name.as_ref() == Some(&name));
        match order {
            SoundOrder::Start { volume } if !named.any(|live| live.is_looping) => {
                self.start(Voice::of_ambient(bank, ambient, time, volume), Some(name), !ambient.plays_once);
            }
            SoundOrder::Stop => {
                for live in named.filter(|live| !live.is_stopped) {
                    self.voices[live.index].stop(bank, ambient, time);
                    live.is_looping = false;
                    live.is_stopped = true;
                }
            }
            SoundOrder::Volume { to, ticks } => {
                for live in named {
                    self.voices[live.index].change_volume(time, seconds(ticks), to);
                }
            }
            SoundOrder::Start { .. } | SoundOrder::Impulse { .. } => {}
        }
    }

    fn start(&mut self, voice: Voice, name: Option<String>, is_looping: bool) {
        if self.live.len() < MOST_VOICES {
            self.live.push(LiveVoice { index: self.voices.len(), name, is_looping, is_stopped: false });
            self.voices.push(voice);
        }
    }
}
