//! Textures, their decoded images and their animation.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use image::{Rgba, RgbaImage};
use serde::{Deserialize, Serialize};

use super::id;

id!(TextureId);
id!(ImageId);

/// Solid quads discard the texels whose alpha is below this.
pub const CUTOUT_BELOW: u8 = 128;

/// A decoded image. Its clones share their texels.
#[derive(Clone, Serialize, Deserialize)]
pub struct Image {
    /// The mip chain, largest first.
    #[serde(with = "crate::support::wire::mip_chain")]
    pub levels: Arc<[RgbaImage]>,
    /// A hash of what it was decoded from, by which the next load of the level knows it again.
    pub fingerprint: Option<u64>,
    /// Whether some texel's alpha is under [`CUTOUT_BELOW`].
    pub has_holes: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Texture {
    pub name: String,
    pub state: TextureState,
    /// The image of each frame. There is at least one, since a texture without texels of its own has a flat stand-in.
    pub frames: Vec<ImageId>,
    pub ticks_per_frame: u32,
    pub order: FrameOrder,
    /// Whether the texture is clamped instead of repeated, in u and in v.
    pub clamp: [bool; 2],
    pub is_additive: bool,
    /// Solid quads with this texture have holes.
    pub is_cutout: bool,
    /// Meshes with this texture are blended by its alpha.
    pub is_translucent: bool,
    /// Meshes with this texture take no light.
    pub is_unlit: bool,
    /// The reflection map, which is added to a mesh's colour in proportion to the texel's alpha.
    pub reflection: Option<ImageId>,
    /// The files that have the texture. The first overrides the others.
    pub files: Vec<String>,
    /// For a missing texture, the other levels that have it. The game does not look there.
    pub elsewhere: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TextureState {
    /// Plain white, for quads that only have a colour.
    #[default]
    Blank,
    /// The texture is in the files. Its texels are decoded only if some quad uses it.
    Stored {
        size: [u32; 2],
        texel_type: String,
    },
    Missing,
    /// The bulk file with the texture's texels is absent or cut short.
    Unreadable,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum FrameOrder {
    #[default]
    Loop,
    BackAndForth,
    Random,
    Still,
}

pub fn shrunk(image: &RgbaImage, longest_side: u32) -> RgbaImage {
    let factor = image.width().max(image.height()).div_ceil(longest_side);
    image::imageops::thumbnail(image, image.width().div_ceil(factor), image.height().div_ceil(factor))
}

impl Image {
    pub fn new(levels: Vec<RgbaImage>) -> Self {
        let lowest_alpha =
            |level: &RgbaImage| level.as_chunks::<4>().0.iter().fold(255, |low, texel| texel[3].min(low));
        let has_holes = levels.iter().any(|level| lowest_alpha(level) < CUTOUT_BELOW);
        Self { levels: levels.into(), fingerprint: None, has_holes }
    }

    pub fn flat([r, g, b]: super::Rgb) -> Self {
        Self::new(vec![RgbaImage::from_pixel(1, 1, Rgba([r, g, b, 255]))])
    }

    pub fn top(&self) -> &RgbaImage {
        &self.levels[0]
    }

    pub fn bytes(&self) -> u64 {
        self.levels.iter().map(|level| level.len() as u64).sum()
    }

    /// The mean colour of the largest level, with each channel from 0 to 255.
    pub fn mean_colour(&self) -> Vec3 {
        let texels = self.top().pixels();
        let count = texels.len() as f64;
        let sum = texels.fold([0u64; 3], |sum, texel| std::array::from_fn(|c| sum[c] + u64::from(texel[c])));
        Vec3::from(sum.map(|channel| (channel as f64 / count) as f32))
    }

    pub fn nearest_texel(&self, uv: Vec2, clamp: [bool; 2]) -> Rgba<u8> {
        let along = |fraction: f32, clamp: bool, side: u32| {
            (((if clamp { fraction } else { fraction.rem_euclid(1.0) }) * side as f32) as u32).min(side - 1)
        };
        self.top()[(along(uv.x, clamp[0], self.top().width()), along(uv.y, clamp[1], self.top().height()))]
    }
}

impl Texture {
    pub fn is_animated(&self) -> bool {
        self.frames.len() > 1 && self.order != FrameOrder::Still
    }

    /// Which of `frames` shows at a time, at 60 ticks a second. Time 0 is always frame 0.
    pub fn frame_at(&self, ticks: u32) -> usize {
        self.frame_from(0, ticks)
    }

    /// Like [`Self::frame_at`], for an animation whose time starts at `first`. A still one stays there.
    pub fn frame_from(&self, first: u32, ticks: u32) -> usize {
        if self.frames.len() < 2 {
            return 0;
        }
        let ticks = if self.is_animated() { first.wrapping_add(ticks) } else { first };
        let step = (ticks / self.ticks_per_frame.max(1)) as usize;
        let count = self.frames.len();
        match self.order {
            FrameOrder::BackAndForth => (count - 1) - (step % (2 * count - 2)).abs_diff(count - 1),
            FrameOrder::Random if step > 0 => fastrand::Rng::with_seed(step as u64).u32(..count as u32) as usize,
            _ => step % count,
        }
    }

    /// Describes the texture, such as `128 x 64, DXT1`, or says what is wrong with it.
    pub fn description(&self) -> String {
        match &self.state {
            TextureState::Stored { size: [width, height], texel_type } if self.frames.len() > 1 => {
                format!("{width} x {height}, {texel_type}, {} frames", self.frames.len())
            }
            TextureState::Stored { size: [width, height], texel_type } => format!("{width} x {height}, {texel_type}"),
            TextureState::Missing => "missing".into(),
            TextureState::Unreadable => "its texels cannot be read".into(),
            TextureState::Blank => "no texture".into(),
        }
    }

    /// Says which other levels have the texture, to be added to a message that it is missing.
    pub fn whereabouts(&self) -> Option<String> {
        let levels = crate::support::text::abridged(self.elsewhere.iter(), 4);
        (!self.elsewhere.is_empty()).then(|| format!("{} is in {levels}, but the game will not look there", self.name))
    }

    pub fn real_name(&self) -> Option<&str> {
        (self.state != TextureState::Blank).then_some(&self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_follow_the_order() {
        let frames = |order| {
            let texture = Texture { frames: vec![ImageId(0); 3], ticks_per_frame: 10, order, ..Texture::default() };
            [0, 9, 10, 20, 30, 40, 50].map(|ticks| texture.frame_at(ticks))
        };
        assert_eq!(frames(FrameOrder::Loop), [0, 0, 1, 2, 0, 1, 2]);
        assert_eq!(frames(FrameOrder::BackAndForth), [0, 0, 1, 2, 1, 0, 1]);
        assert_eq!(frames(FrameOrder::Still), [0; 7]);
        assert_eq!(frames(FrameOrder::Random)[..2], [0, 0]);
    }
}
