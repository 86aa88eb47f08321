//! The mixer. A sample depends only on the scripts' cues, the listener and its own time, so a tick sounds the same
//! however it is reached. Nothing here knows a device or a wall clock.
//!
//! A [`Mixer`] turns cues into voices, and cuts from them a [`Passage`] for some ticks and one listener. A passage
//! owns all that it needs, so any thread can take its samples.

mod mixer;
mod passage;
mod placed;
mod voice;

pub use self::mixer::Mixer;
pub use self::passage::{Passage, SampleClock};

/// One sample for the left ear and one for the right, from -1 to 1.
pub type Stereo = [f32; 2];

pub const SILENCE: Stereo = [0.0; 2];

/// The level's time at a tick.
pub fn seconds(tick: u32) -> f64 {
    f64::from(tick) / 60.0
}

pub fn to_16_bits(frame: Stereo) -> [i16; 2] {
    frame.map(|sample| (sample * 32768.0).round() as i16)
}
