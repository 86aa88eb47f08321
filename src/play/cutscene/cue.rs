//! What a play tells the mixer.

use std::sync::Arc;

use crate::script::direction::SoundOrder;

#[derive(Clone, Debug, PartialEq)]
pub struct SoundCue {
    pub tick: u32,
    pub change: SoundChange,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SoundChange {
    /// A line of dialogue starts, and cuts short any other.
    Line(Arc<str>),
    /// An ambient, a piece of music or an impulse, by its name as the script spells it.
    Other(Arc<str>, SoundOrder),
}
