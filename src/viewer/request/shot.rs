//! Requests for pictures.

use glam::UVec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShotRequest {
    /// The size in pixels. `None` means the size of the picture in the window.
    pub size: Option<UVec2>,
    pub is_transparent: bool,
    pub to_clipboard: bool,
}

impl ShotRequest {
    pub const PLAIN: Self = Self { size: None, is_transparent: false, to_clipboard: false };
}
