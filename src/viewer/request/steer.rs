//! Requests that move the camera.

use glam::{Vec2, Vec3};

use crate::play::keys::KeyRecording;
use crate::scene::Camera;
use crate::viewer::camera::fly::Control;

/// A request to move the camera. Points of the picture are in fractions of its size, and drags are in pixels.
#[derive(Clone, Debug, PartialEq)]
pub enum SteerRequest {
    Mode(Mode),
    ToggleThirdPerson,
    Look(Vec2),
    /// Tilts the stick of a touch screen.
    Stick(Vec2),
    /// Presses one of its buttons.
    Press(Control),
    Release(Control),
    /// Takes hold of what is under a point, for the orbit or pan that follows.
    Grab(Vec2),
    Orbit(Vec2),
    Pan(Vec2),
    Zoom {
        at: Vec2,
        notches: f32,
    },
    /// Changes the flying speed by a number of notches of the wheel.
    Throttle(f32),
    GlideTo(Vec2),
    Back,
    Forward,
    /// Goes to a position, a camera or the view of a whole command line, given as text.
    GoTo(String),
    Visit(Camera),
    /// Moves the camera to these X and Z coordinates of the world, keeping its height and angles.
    MoveOver(Vec2),
    Face(Vec3),
    /// Goes to the world's viewpoint with this index.
    UseViewpoint(usize),
    FrameSelection,
    FrameLevel,
    /// Walks from the floor under a point.
    DropIn(Vec2),
    /// Puts the player back where they last stood, after a deadly fall.
    Recover,
    /// Walks by the keys that a search of the level found.
    Replay {
        from: Vec3,
        keys: KeyRecording,
    },
    PlayPath,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Fly,
    Plan,
    Walk,
}

impl SteerRequest {
    /// Whether the request brings something to the middle of the picture.
    pub fn aims_at_something(&self) -> bool {
        matches!(
            self,
            Self::Mode(_)
                | Self::GlideTo(_)
                | Self::GoTo(_)
                | Self::Visit(_)
                | Self::MoveOver(_)
                | Self::UseViewpoint(_)
                | Self::FrameSelection
                | Self::FrameLevel
                | Self::DropIn(_)
                | Self::Replay { .. }
                | Self::PlayPath
        )
    }

    /// Whether the request needs to know what the picture shows at a point.
    pub fn points_at_picture(&self) -> bool {
        matches!(self, Self::Grab(_) | Self::Zoom { .. } | Self::GlideTo(_) | Self::DropIn(_))
    }
}
