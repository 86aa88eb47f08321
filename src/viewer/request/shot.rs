//! Requests for pictures and films.

use glam::UVec2;

use crate::film::FilmFormat;
use crate::view::Samples;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShotRequest {
    /// The size in pixels. `None` means the very pixels of the window that no panel covers.
    pub size: Option<UVec2>,
    /// `None` means the window's own antialiasing.
    pub samples: Option<Samples>,
    pub is_transparent: bool,
    /// Whether the selection and the camera path's line are in the picture.
    pub includes_selection: bool,
    pub to_clipboard: bool,
}

impl ShotRequest {
    pub const PLAIN: Self =
        Self { size: None, samples: None, is_transparent: false, includes_selection: false, to_clipboard: false };
}

#[derive(Clone, Debug, PartialEq)]
pub struct FilmRequest {
    pub course: FilmCourse,
    pub size: UVec2,
    pub fps: u32,
    pub samples: Samples,
    pub format: FilmFormat,
}

/// What moves a film's camera.
#[derive(Clone, Debug, PartialEq)]
pub enum FilmCourse {
    Path,
    /// The function that is played, with its own camera.
    Play,
    /// The level's camera animation of this name.
    Animation(String),
}
