//! The window's one wall clock. It only says how many ticks are due: what they do is the simulation's business.

use web_time::{Duration, Instant};

pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

pub struct Clock {
    last_reading: Instant,
    /// The time that has passed since the last whole tick.
    spare: Duration,
}

impl Clock {
    pub fn start() -> Self {
        Self { last_reading: Instant::now(), spare: Duration::ZERO }
    }

    /// The real time since the last call.
    pub fn lap(&mut self) -> Duration {
        let now = Instant::now();
        let elapsed = now - self.last_reading;
        self.last_reading = now;
        elapsed
    }

    pub fn last_reading(&self) -> Instant {
        self.last_reading
    }

    /// Adds elapsed time to the clock, and returns the number of whole ticks that it completes.
    pub fn count_ticks(&mut self, elapsed: Duration) -> u32 {
        let nanoseconds = (self.spare + elapsed).as_nanos();
        self.spare = Duration::from_nanos((nanoseconds % TICK.as_nanos()) as u64);
        (nanoseconds / TICK.as_nanos()).try_into().unwrap_or(u32::MAX)
    }

    /// The share of the next tick that has already passed, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.spare.div_duration_f32(TICK)
    }

    /// The real time until some ticks have passed, at `scale` times the usual pace.
    pub fn time_until(&self, ticks: u32, scale: f32) -> Duration {
        (TICK * ticks).saturating_sub(self.spare).div_f32(scale).saturating_sub(self.last_reading.elapsed())
    }
}
