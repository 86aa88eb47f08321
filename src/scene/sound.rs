//! The sounds that a level can play.

use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct SoundBank {}

impl SoundBank {
    /// How long a line of dialogue lasts. An error says why it has no sound.
    pub fn line_ticks(&self, name: &str) -> Result<u32, String> {
        Err(format!("the level has no sound {name}"))
    }
}
