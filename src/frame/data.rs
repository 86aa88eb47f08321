//! All that one picture holds, as plain data that borrows nothing.

use std::sync::Arc;

use super::pick::PickShapes;
use super::screen::Sprite;
use crate::overlay::canvas::Overlay;
use crate::scene::Rgb;
use crate::scene::look::Fog;
use crate::scene::painting::TileId;
use crate::scene::state::Repaints;
use crate::view::{Quality, Shading};
use crate::visibility::VisibleSet;

/// One picture. The ids in a frame are those of the world that it was built from.
pub struct Frame {
    /// The camera, the quads by pass, and the instances of meshes.
    pub visible: VisibleSet,
    /// How many effects of particles were brought to this tick for it.
    pub stepped_effects: usize,
    pub overlay: Overlay,
    /// What a cutscene lays over all the rest, from back to front.
    pub sprites: Vec<Sprite>,
    pub pick_shapes: PickShapes,
    /// The tiles of the world's painting that are switched on, far to near.
    pub tiles: Vec<TileId>,
    /// Whether the eye is where the painting was painted from, so that the tiles stand at their own depths.
    pub is_painting_in_place: bool,
    /// The tick that chooses the frames of animated textures.
    pub tick: u32,
    pub repaints: Arc<Repaints>,
    pub fog: Option<Fog>,
    /// While rooms are streamed, the loaded world ends in fog of this colour.
    pub haze: Option<Rgb>,
    /// How far each room has sunk into that fog. Without streaming, the whole world counts as one clear room.
    pub fog_fades: Vec<f32>,
    pub shading: Shading,
    /// In stops. Each doubles the level's colours.
    pub exposure: f32,
    pub quality: Quality,
    /// Whether the picture is transparent where nothing is drawn.
    pub is_transparent: bool,
}

#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct FrameCounts {
    pub marked: usize,
    pub solid: usize,
    pub jello: usize,
    pub alpha: usize,
    pub dropped: usize,
    /// How many things were posed. `meshes` counts those of their meshes that are drawn.
    pub posed: usize,
    pub meshes: usize,
    /// How many effects were stepped. `particles` counts their sprites, lines and flares that are drawn.
    pub effects: usize,
    pub particles: usize,
}

impl Frame {
    pub(super) fn empty(visible: VisibleSet) -> Self {
        Self {
            visible,
            stepped_effects: 0,
            overlay: Overlay::default(),
            sprites: Vec::new(),
            pick_shapes: PickShapes::default(),
            tiles: Vec::new(),
            is_painting_in_place: false,
            tick: 0,
            repaints: Arc::default(),
            fog: None,
            haze: None,
            fog_fades: Vec::new(),
            shading: Shading::default(),
            exposure: 0.0,
            quality: Quality::default(),
            is_transparent: false,
        }
    }

    pub fn counts(&self) -> FrameCounts {
        let VisibleSet { quads, posed, particles, .. } = &self.visible;
        FrameCounts {
            marked: quads.marked(),
            solid: quads.solid.len(),
            jello: quads.jello.len(),
            alpha: quads.alpha.len(),
            dropped: quads.dropped,
            posed: posed.posed_things(),
            meshes: posed.solid.len() + posed.blended.len(),
            effects: self.stepped_effects,
            particles: particles.sprites.len() + particles.flares.len(),
        }
    }
}
