//! One sound from its start to its end: which waveforms play when, and how loudly. Times are the level's, in seconds.

use std::ops::Range;

use crate::scene::sound::{Ambient, SoundBank, SoundGroup};

/// A sound that is cut short fades for this long, since a sudden end would click.
pub const CUT_FADE: f64 = 0.005;
/// These keep a wild number in a file from stalling a sound or drowning all others.
const LOWEST_PITCH: f32 = 1.0 / 16.0;
const HIGHEST_PITCH: f32 = 16.0;
const HIGHEST_VOLUME: f32 = 4.0;

/// A waveform that plays once, or over and over.
#[derive(Clone, Copy, Debug)]
pub struct Note {
    pub group: SoundGroup,
    pub start: f64,
    /// How long it takes to play once.
    pub length: f64,
    /// This is infinite for a loop that nothing has stopped.
    pub end: f64,
    /// This is infinite unless the note is cut short.
    pub cut: f64,
}

/// A straight change of volume, which then stays.
#[derive(Clone, Copy, Debug)]
struct Ramp {
    start: f64,
    length: f64,
    from: f32,
    to: f32,
}

#[derive(Clone, Debug)]
pub struct Voice {
    pub notes: Vec<Note>,
    /// These are in order, and there is at least one.
    ramps: Vec<Ramp>,
}

impl Note {
    /// Returns `None` for a waveform without samples.
    pub fn once(bank: &SoundBank, group: SoundGroup, start: f64) -> Option<Self> {
        let pitch = group.pitch.clamp(LOWEST_PITCH, HIGHEST_PITCH);
        let group = SoundGroup { pitch, volume: group.volume.clamp(0.0, HIGHEST_VOLUME), ..group };
        let waveform = &bank[group.waveform];
        let length = waveform.frames() as f64 / (f64::from(waveform.rate) * f64::from(pitch));
        (length > 0.0).then_some(Self { group, start, length, end: start + length, cut: f64::INFINITY })
    }

    pub fn looped(self) -> Self {
        Self { end: f64::INFINITY, ..self }
    }

    pub fn silent_from(&self) -> f64 {
        self.end.min(self.cut + CUT_FADE)
    }

    pub fn sounds_during(&self, span: &Range<f64>) -> bool {
        self.start < span.end && self.silent_from() > span.start
    }
}

impl Ramp {
    fn volume_at(&self, time: f64) -> f32 {
        let share = if time < self.start + self.length { (time - self.start).max(0.0) / self.length } else { 1.0 };
        self.from + (self.to - self.from) * share.min(1.0) as f32
    }
}

impl Voice {
    pub fn new(notes: impl IntoIterator<Item = Note>, volume: f32) -> Self {
        Self { notes: Vec::from_iter(notes), ramps: vec![Ramp { start: 0.0, length: 0.0, from: volume, to: volume }] }
    }

    /// An ambient that plays once ends with its out sound, and needs no stop.
    pub fn of_ambient(bank: &SoundBank, ambient: &Ambient, start: f64, volume: f32) -> Self {
        let note = |group: Option<SoundGroup>, start: f64| Note::once(bank, group?, start);
        let intro = note(ambient.intro, start);
        let bases = ambient.bases.into_iter().filter_map(|base| note(base, intro.map_or(start, |intro| intro.end)));
        let bases = bases.map(|base| if ambient.plays_once { base } else { base.looped() });
        let mut voice = Self::new(intro.into_iter().chain(bases), volume);
        if ambient.plays_once {
            voice.notes.extend(note(ambient.outro, voice.silent_from().max(start)));
        }
        voice
    }

    pub fn silent_from(&self) -> f64 {
        self.notes.iter().map(Note::silent_from).fold(0.0, f64::max)
    }

    pub fn volume_at(&self, time: f64) -> f32 {
        self.ramps[self.ramp_at(time)].volume_at(time)
    }

    fn ramp_at(&self, time: f64) -> usize {
        self.ramps.partition_point(|ramp| ramp.start <= time).saturating_sub(1)
    }

    pub fn change_volume(&mut self, start: f64, length: f64, to: f32) {
        let from = self.volume_at(start);
        self.ramps.pop_if(|last| last.start == start);
        self.ramps.push(Ramp { start, length, from, to });
    }

    /// Ends what plays now, and drops what would have followed.
    pub fn cut(&mut self, time: f64) {
        self.notes.retain(|note| note.start < time);
        for note in &mut self.notes {
            note.cut = note.cut.min(time);
        }
    }

    /// Ends the loops as the ambient's flags say, and plays its out sound after them.
    pub fn stop(&mut self, bank: &SoundBank, ambient: &Ambient, time: f64) {
        let outro_start = self.notes.last().filter(|_| ambient.plays_once).map(|last| last.start);
        let has_outro = ambient.outro.and_then(|outro| Note::once(bank, outro, time)).is_some();
        if has_outro && outro_start.is_some_and(|start| start < time) {
            return;
        }
        let mut last_end = time;
        if ambient.stops_at_once {
            self.cut(time);
        } else {
            self.notes.retain(|note| note.start < time);
            for note in &mut self.notes {
                let rounds = ((time - note.start) / note.length).ceil();
                note.end = note.end.min(note.start + rounds * note.length);
                last_end = last_end.max(note.end);
            }
        }
        self.notes.extend(ambient.outro.and_then(|outro| Note::once(bank, outro, last_end)));
    }

    /// As much of the voice as bears on a span of time. Returns `None` if nothing of it is heard then.
    pub fn during(&self, span: &Range<f64>) -> Option<Self> {
        let notes = Vec::from_iter(self.notes.iter().copied().filter(|note| note.sounds_during(span)));
        if notes.is_empty() {
            return None;
        }
        let ramps = self.ramps[self.ramp_at(span.start)..=self.ramp_at(span.end)].to_vec();
        let is_heard = ramps[0].volume_at(span.start) > 0.0 || ramps.iter().any(|ramp| ramp.to > 0.0);
        is_heard.then_some(Self { notes, ramps })
    }
}
