//! What a shape is drawn with: its colour, what may hide it, and how it fades with distance.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::scene::{Aabb, Projection, Rgb, Scale};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OverlayLayer {
    OnTop,
    /// The depth is tested, so the world's solid surfaces hide what is drawn behind them.
    Tested,
    /// Drawn in full where nothing hides it, and dimly where it is hidden but near.
    ShowsThrough,
    /// Only the dim part of `ShowsThrough`.
    Hidden,
}

/// A smooth ramp of opacity between two distances from the eye. In a plan they are depths below the cut.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Fade {
    pub gone: f32,
    pub full: f32,
}

impl Fade {
    /// No distance is negative, so this is full everywhere.
    pub const NONE: Self = Self { gone: -2.0, full: -1.0 };

    /// Clears the few steps around the eye, so that what the camera passes through does not colour the picture.
    pub fn near_the_eye(scale: &Scale, projection: &Projection) -> Self {
        if projection.is_orthographic { Self::NONE } else { Self::in_eye_heights(scale, 0.5, 4.0) }
    }

    /// Lets the next room or two show through walls. A plan shows what is just under its floor, and no lower storey.
    pub fn when_hidden(scale: &Scale, projection: &Projection, reach: f32) -> Self {
        if projection.is_orthographic {
            Self::in_eye_heights(scale, 2.0, 1.25)
        } else {
            Self::in_eye_heights(scale, 13.0 * reach, 4.0 * reach)
        }
    }

    fn in_eye_heights(scale: &Scale, gone: f32, full: f32) -> Self {
        Self { gone: gone * scale.eye_height, full: full * scale.eye_height }
    }

    /// How far up the ramp a distance is, from 0 to 1.
    pub fn at(self, distance: f32) -> f32 {
        ((distance - self.gone) / (self.full - self.gone)).clamp(0.0, 1.0)
    }
}

/// The least distance, as a [`Fade`] measures it, of anything in the box.
pub fn fade_distance(projection: &Projection, bounds: Aabb) -> f32 {
    if projection.is_orthographic {
        (projection.eye.y - bounds.max.y).max(0.0)
    } else {
        bounds.distance(projection.eye)
    }
}

#[derive(Clone, Copy)]
pub struct Ink {
    pub layer: OverlayLayer,
    pub colour: Rgb,
    pub alpha: u8,
    /// The fade of the part that nothing hides.
    pub fade: Fade,
    /// How far away the hidden part still shows, as a share of the usual distance.
    pub reach: f32,
    /// What is less than this far in front of the shape does not hide it.
    pub lift: f32,
    /// Whether a single click passes through what is filled with this.
    pub is_see_through: bool,
}

impl Ink {
    pub const fn new(layer: OverlayLayer, colour: Rgb, alpha: u8) -> Self {
        Self { layer, colour, alpha, fade: Fade::NONE, reach: 1.0, lift: 0.0, is_see_through: false }
    }

    /// Moves a point towards the eye along its line of sight, which changes its depth and not its pixel.
    pub fn lifted(&self, projection: &Projection, point: Vec3) -> Vec3 {
        if self.lift == 0.0 {
            return point;
        }
        let distance = fade_distance(projection, Aabb::at(point));
        point - projection.sight_line(point).normalize_or_zero() * self.lift.min(distance / 2.0)
    }
}
