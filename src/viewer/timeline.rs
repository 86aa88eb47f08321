//! The clock, and the doors that are on their way.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use web_time::{Duration, Instant};

use crate::scene::{ClipId, State, ThingId, World};

pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// A count of ticks that runs with real time.
#[derive(Clone, Copy)]
struct Clock {
    from: u32,
    since: Instant,
}

struct Swing {
    /// Starts at the door's frame.
    clock: Clock,
    to: u32,
    /// As opposed to by a walker who passes.
    is_by_hand: bool,
}

#[derive(Default)]
pub struct Timeline {
    /// `None` while paused.
    clock: Option<Clock>,
    /// Doors move by hand even while the level is paused.
    swings: BTreeMap<ThingId, Swing>,
    /// Those that a walker holds open.
    held_open: BTreeSet<ThingId>,
    pub acts: Arc<BTreeMap<ThingId, ClipId>>,
}

impl Clock {
    fn start(from: u32) -> Self {
        Self { from, since: Instant::now() }
    }

    fn elapsed(self) -> u32 {
        self.since.elapsed().div_duration_f64(TICK) as u32
    }
}

impl Swing {
    fn frame(&self) -> u32 {
        let from = self.clock.from;
        let steps = self.clock.elapsed().min(self.clock.from.abs_diff(self.to));
        if self.to > from { from + steps } else { from - steps }
    }
}

impl Timeline {
    pub fn is_playing(&self) -> bool {
        self.clock.is_some()
    }

    pub fn set_playing(&mut self, is_playing: bool, from: u32) {
        self.clock = is_playing.then(|| Clock::start(from));
    }

    pub fn seek(&mut self, tick: u32) {
        self.set_playing(self.is_playing(), tick);
    }

    /// `None` while paused.
    pub fn now(&self) -> Option<u32> {
        self.clock.map(|clock| clock.from.saturating_add(clock.elapsed()))
    }

    /// With the fraction of a tick.
    pub fn exactly_now(&self) -> Option<f32> {
        self.clock.map(|clock| clock.from as f32 + clock.since.elapsed().div_duration_f32(TICK))
    }

    /// Opens the doors that a walker has come near, and shuts those that it has left.
    pub fn hold_open(&mut self, world: &World, state: &State, near: BTreeSet<ThingId>) {
        for &door in self.held_open.symmetric_difference(&near) {
            let to = world[door].open_frame().filter(|_| near.contains(&door)).unwrap_or(0);
            self.swings
                .insert(door, Swing { clock: Clock::start(state[door].animation.opening), to, is_by_hand: false });
        }
        self.held_open = near;
    }

    pub fn time_until(&self, tick: u32) -> Option<Duration> {
        self.clock.map(|clock| (TICK * tick.saturating_sub(clock.from)).saturating_sub(clock.since.elapsed()))
    }

    /// Sends a door the other way from `frame`.
    pub fn swing(&mut self, door: ThingId, frame: u32, open_frame: u32) {
        let was_bound_for = self.swings.get(&door).map_or(frame, |swing| swing.to);
        let to = if was_bound_for == 0 { open_frame } else { 0 };
        self.swings.insert(door, Swing { clock: Clock::start(frame), to, is_by_hand: true });
    }

    /// Each with the frame at which it comes to rest.
    pub fn doors_moved_by_hand(&self) -> impl Iterator<Item = (ThingId, u32)> {
        self.swings.iter().filter(|(_, swing)| swing.is_by_hand).map(|(&door, swing)| (door, swing.to))
    }

    pub fn door_frames(&self) -> Arc<BTreeMap<ThingId, u32>> {
        Arc::new(self.swings.iter().map(|(&door, swing)| (door, swing.frame())).collect())
    }

    /// Whether doors at these frames have farther to go.
    pub fn is_swinging(&self, frames: &BTreeMap<ThingId, u32>) -> bool {
        self.swings.iter().any(|(door, swing)| frames.get(door) != Some(&swing.to))
    }

    pub fn release_doors(&mut self) {
        self.swings.clear();
        self.held_open.clear();
    }
}
