//! Requests of the tools that add things in Edit mode. Points of the picture are in fractions of its size.

use glam::Vec2;

use crate::viewer::editor::footprint::VolumeBox;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlaceRequest {
    /// A click with the current tool. With `repeats`, the tool stays in hand after it has added its thing.
    Click {
        at: Vec2,
        repeats: bool,
    },
    /// Adds the volume that a click at `at` has finished.
    Volume {
        shape: VolumeBox,
        at: Vec2,
        repeats: bool,
    },
    LoopPatrol(bool),
    TakeBackPoint,
    /// Takes back all the points that the patrol tool has added, and puts it away.
    CancelPatrol,
    /// Puts the tool away, and keeps what it has added.
    Finish,
}
