//! What a player holds down, tick by tick. As text it is `YAW:KEYS:TICKS,...`.

use std::fmt;
use std::str::FromStr;

use crate::support::text::{grouped, parse_number};

/// The limit on a recording's length. This is over four hours of play, and takes a few seconds to replay.
pub const MOST_TICKS: u32 = 1_000_000;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Keys: u8 {
        const W = 1 << 0;
        const A = 1 << 1;
        const S = 1 << 2;
        const D = 1 << 3;
        /// Jump.
        const J = 1 << 4;
        /// Crouch, and so creep.
        const C = 1 << 5;
        /// Break the glass that is in the way.
        const B = 1 << 6;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WalkInput {
    /// The way that the player faces, in degrees: 0 faces -z, and 90 faces -x.
    pub yaw: f32,
    pub keys: Keys,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct HeldKeys {
    input: WalkInput,
    ticks: u32,
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct KeyRecording(Vec<HeldKeys>);

impl KeyRecording {
    /// Adds one tick.
    pub fn push(&mut self, input: WalkInput) {
        match self.0.last_mut().filter(|last| last.input == input) {
            Some(last) => last.ticks += 1,
            None => self.0.push(HeldKeys { input, ticks: 1 }),
        }
    }

    pub fn first(&self) -> WalkInput {
        self.inputs().next().unwrap_or_default()
    }

    /// Yields one input for each tick.
    pub fn inputs(&self) -> impl Iterator<Item = WalkInput> {
        self.0.iter().flat_map(|stretch| std::iter::repeat_n(stretch.input, stretch.ticks as usize))
    }
}

impl FromStr for HeldKeys {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let [yaw, keys, ticks] = text.split(':').map(str::trim).collect::<Vec<_>>()[..] else {
            return Err(format!("'{text}' is not YAW:KEYS:TICKS, such as 90:wj:30"));
        };
        let key = |letter: char| {
            Keys::from_name(&letter.to_ascii_uppercase().to_string()).ok_or_else(|| {
                format!("'{letter}' is not a key; choose from w, a, s, d, j (jump), c (crouch) and b (break glass)")
            })
        };
        let input = WalkInput { yaw: parse_number(yaw)?, keys: keys.chars().map(key).collect::<Result<_, _>>()? };
        let ticks: u64 = ticks.parse().map_err(|_| format!("'{ticks}' is not a number of ticks"))?;
        Ok(Self { input, ticks: ticks.try_into().unwrap_or(u32::MAX) })
    }
}

impl FromStr for KeyRecording {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split(',').filter(|part| !part.trim().is_empty());
        let stretches: Vec<HeldKeys> = parts.map(str::parse).collect::<Result<_, _>>()?;
        if stretches.iter().map(|stretch| u64::from(stretch.ticks)).sum::<u64>() > MOST_TICKS.into() {
            return Err(format!("that is over the limit of {} ticks", grouped(MOST_TICKS as usize)));
        }
        Ok(Self(stretches))
    }
}

impl fmt::Display for KeyRecording {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let part = |&HeldKeys { input: WalkInput { yaw, keys }, ticks }: &HeldKeys| {
            let letters: String = keys.iter_names().map(|(name, _)| name.to_lowercase()).collect();
            format!("{yaw}:{letters}:{ticks}")
        };
        f.write_str(&self.0.iter().map(part).collect::<Vec<_>>().join(","))
    }
}

impl From<KeyRecording> for String {
    fn from(recording: KeyRecording) -> Self {
        recording.to_string()
    }
}

impl TryFrom<String> for KeyRecording {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}
