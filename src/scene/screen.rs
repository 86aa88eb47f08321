//! What a cutscene lays over the picture at one tick.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::TextureId;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Screen {
    pub fade_colour: Vec3,
    /// From 0, which is clear, to 1.
    pub fade: f32,
    /// How far the black bars have come in, from 0 to 1.
    pub letterbox: f32,
    /// These two are as stored, with their colour marks.
    pub subtitle: Option<Arc<str>>,
    pub message: Option<Arc<str>>,
    /// Oldest first.
    pub portraits: Vec<Portrait>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Portrait {
    pub name: Arc<str>,
    pub texture: TextureId,
    /// These two are within [`Screen::LAYOUT`], with y down.
    pub top_left: Vec2,
    pub size: Vec2,
    pub is_mirrored: bool,
}

impl Screen {
    /// The size of the screen on which the game lays out portraits.
    pub const LAYOUT: Vec2 = Vec2::new(1024.0, 728.0);
    /// The share of the picture's height that each bar covers once it is in.
    pub const BAR: f32 = 75.0 / 480.0;
}
