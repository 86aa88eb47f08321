//! All that one picture holds.

use super::streamer::StreamStatus;
use crate::overlay::canvas::Overlay;
use crate::scene::look::Fog;
use crate::visibility::VisibleSet;

#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub visible: VisibleSet<'a>,
    pub overlay: &'a Overlay,
    /// The rooms that it is drawn from. Without this it needs the whole world.
    pub streaming: Option<&'a StreamStatus>,
}

#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct FrameCounts {
    pub marked: usize,
    pub solid: usize,
    pub jello: usize,
    pub alpha: usize,
    pub dropped: usize,
    /// Things that were posed, and their meshes that are drawn.
    pub posed: usize,
    pub meshes: usize,
}

impl Frame<'_> {
    pub fn counts(&self) -> FrameCounts {
        let list = self.visible.quads();
        let posed = self.visible.posed;
        FrameCounts {
            marked: list.marked(),
            solid: list.solid.len(),
            jello: list.jello.len(),
            alpha: list.alpha.len(),
            dropped: list.dropped,
            posed: posed.posed_things(),
            meshes: posed.solid.len() + posed.blended.len(),
        }
    }

    pub fn fog(&self) -> Option<Fog> {
        let VisibleSet { world, state, view, .. } = self.visible;
        state.fog.or(world.look.fog.filter(|_| view.display.fog)).filter(|_| view.has_games_air(world))
    }
}
