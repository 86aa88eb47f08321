//! Which moment of a game a level is taken at.

use crate::script::Assumptions;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Scenario {
    pub save_point: SavePoint,
    pub assumptions: Assumptions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doors {
    Open,
    /// Of their animation; 0 is shut.
    Frame(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum SavePoint {
    /// As the scripts leave the level, if it has any.
    At(u32),
    /// All that is stored.
    None,
}

impl Doors {
    pub fn frame(self, open_frame: u32) -> u32 {
        if let Self::Frame(frame) = self { frame } else { open_frame }
    }
}

impl SavePoint {
    pub fn number(self) -> Option<u32> {
        if let Self::At(number) = self { Some(number) } else { None }
    }
}

impl Default for SavePoint {
    fn default() -> Self {
        Self::At(0)
    }
}

impl From<SavePoint> for Scenario {
    fn from(save_point: SavePoint) -> Self {
        Self { save_point, ..Self::default() }
    }
}
