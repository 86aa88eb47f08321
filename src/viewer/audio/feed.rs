//! Hands the mix from the window to the sound device.
//!
//! The window says what is to be heard for the next second or two, and when. The device takes its samples at its own
//! pace, so neither a slow frame nor a sleeping window makes a gap. If the window says no more, the sound ends.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use web_time::{Duration, Instant};

use crate::sound::{Passage, SILENCE, SampleClock, Stereo};

/// Sound is heard this much after its tick, so that a device's buffer does not swallow the start of a firing's sound.
pub const LAG: Duration = Duration::from_millis(80);
/// The sound jumps to where the clock is once it is further away than this, in seconds of real time.
const TOLERANCE: f64 = 0.1;
/// After a jump, the old sound fades into the new for this many frames.
const CROSSFADE_FRAMES: usize = 240;
/// The device stays open for this long after the window has last had something for it.
const LINGER: Duration = Duration::from_secs(4);

/// A passage, and the clock that it follows. The times are the level's, in seconds.
#[derive(Clone)]
pub struct Programme {
    pub passage: Arc<Passage>,
    /// The level's time was `time` at this instant.
    pub read_at: Instant,
    pub time: f64,
    pub speed: f64,
    /// Nothing is known of what comes after this time.
    pub end: f64,
}

#[derive(Default)]
pub struct Feed(Mutex<FeedState>);

/// A place in a passage, or `None` during silence.
type Playhead = Option<(Arc<Passage>, SampleClock)>;

#[derive(Default)]
struct FeedState {
    programme: Option<Programme>,
    /// What the last block came from, and where it ended.
    playhead: Playhead,
    has_changed_course: bool,
    wanted_until: Option<Instant>,
}

impl Programme {
    fn time_at(&self, instant: Instant) -> f64 {
        let [after, before] = [instant.duration_since(self.read_at), self.read_at.duration_since(instant)];
        self.time + (after.as_secs_f64() - before.as_secs_f64()) * self.speed
    }

    fn carries_on(&self, earlier: &Self) -> bool {
        self.speed == earlier.speed && (self.time - earlier.time_at(self.read_at)).abs() <= TOLERANCE * self.speed
    }
}

impl Feed {
    fn state(&self) -> MutexGuard<'_, FeedState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` is silence. `is_foreseen` says that the next moments sound as the last programme had them.
    pub fn set(&self, programme: Option<Programme>, is_foreseen: bool) {
        let mut state = self.state();
        state.has_changed_course |= match (&state.programme, &programme) {
            (Some(old), Some(new)) => !is_foreseen || !new.carries_on(old),
            (old, new) => old.is_some() != new.is_some(),
        };
        state.programme = programme;
        if state.programme.is_some() {
            state.wanted_until = Some(Instant::now() + LINGER);
        }
    }

    /// Whether the device should stay open.
    pub fn is_wanted(&self) -> bool {
        self.state().wanted_until.is_some_and(|until| Instant::now() < until)
    }

    /// Whether the blocks that wait to be heard have become wrong since the last call. If so, the caller drops them.
    #[allow(dead_code, reason = "only a page keeps enough of them waiting for that to matter")]
    pub fn take_change_of_course(&self) -> bool {
        let mut state = self.state();
        let has_changed = std::mem::take(&mut state.has_changed_course);
        state.playhead.take_if(|_| has_changed);
        has_changed
    }

    /// Fills the device's next block, whose first frame will be heard at `heard_at`.
    pub fn fill(&self, block: &mut [Stereo], device_rate: u32, heard_at: Instant) {
        let (earlier, next) = self.state().advance(block.len(), device_rate, heard_at);
        let goes_on = earlier.as_ref().map(|(_, clock)| clock) == next.as_ref().map(|(_, clock)| clock);
        match &next {
            Some((passage, clock)) => {
                let before = earlier.as_ref().filter(|_| goes_on).map_or(passage, |(before, _)| before);
                passage.mix(before, *clock, block);
            }
            None => block.fill(SILENCE),
        }
        if goes_on {
            return;
        }
        let mut tail = [SILENCE; CROSSFADE_FRAMES];
        if let Some((passage, clock)) = &earlier {
            passage.mix(passage, *clock, &mut tail);
        }
        let count = block.len().min(CROSSFADE_FRAMES) as f32;
        for (index, (new, old)) in block.iter_mut().zip(tail).enumerate() {
            *new = [0, 1].map(|ear| old[ear] + (new[ear] - old[ear]) * index as f32 / count);
        }
    }
}

impl FeedState {
    /// Moves on by a block. Returns where the last one ended, and where this one starts.
    fn advance(&mut self, frames: usize, device_rate: u32, heard_at: Instant) -> (Playhead, Playhead) {
        let earlier = self.playhead.take();
        let next = self.programme.as_ref().and_then(|programme| {
            let time = programme.time_at(heard_at) - LAG.as_secs_f64() * programme.speed;
            let rate = f64::from(device_rate) / programme.speed;
            let is_in_step = |clock: &SampleClock| {
                clock.rate == rate && (clock.time_of(0) - time).abs() <= TOLERANCE * programme.speed
            };
            let clock = earlier.as_ref().map(|(_, clock)| *clock).filter(is_in_step);
            let clock = clock.unwrap_or(SampleClock { first: (time * rate).round() as i64, rate });
            (clock.time_of(frames) <= programme.end).then(|| (programme.passage.clone(), clock))
        });
        self.playhead = next.clone().map(|(passage, clock)| (passage, clock.after(frames)));
        (earlier, next)
    }
}
