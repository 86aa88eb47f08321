//! Requests about a function that is played, and about its timeline.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub enum CutsceneRequest {
    /// Plays a function from tick 0, through its camera.
    Play(String),
    /// Goes back to the level at its save point.
    Stop,
    /// Looks through the scripts' camera, or at it from outside.
    ToggleCamera,
    ToggleTimeline,
    /// Goes to the timeline's start.
    Rewind,
    /// Pauses, and goes to a tick.
    GoTo(u32),
    /// Pauses, and goes back or on by some ticks.
    Step(i32),
    /// Sets how many ticks pass in a sixtieth of a second.
    SetSpeed(f32),
    Loop(Option<Range<u32>>),
}
