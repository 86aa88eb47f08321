//! Lays a cutscene's bars, portraits, fade and words out as rectangles over the picture.

mod caption;

use std::sync::Arc;

use glam::{UVec2, Vec2};

use crate::scene::screen::{Portrait, Screen};
use crate::scene::{Image, World};

/// The letters' height, as a share of the picture's.
const LETTERS: f32 = 1.0 / 27.0;
const SMALLEST_LETTERS: f32 = 11.0;
/// Larger words are drawn at this size and then stretched, which keeps their images small.
const LARGEST_DRAWN: f32 = 64.0;
/// The longest row, as a share of the picture's width and in letters' heights.
const ROW_SHARE: f32 = 0.88;
const LONGEST_ROW: f32 = 40.0;

#[derive(Clone)]
pub struct Sprite {
    pub image: Image,
    /// In pixels. A mirrored image has the right corner first.
    pub corners: [Vec2; 2],
    /// The image is multiplied by this.
    pub rgba: [u8; 4],
}

/// It keeps the images of the last frame's words.
pub struct ScreenLayout {
    white: Image,
    subtitle: Option<Caption>,
    message: Option<Caption>,
}

struct Caption {
    text: Arc<str>,
    /// The size of the picture that it was drawn for.
    pixels: UVec2,
    image: Image,
    size: Vec2,
}

impl Caption {
    fn of<'a>(slot: &'a mut Option<Self>, text: Option<&Arc<str>>, pixels: UVec2) -> Option<&'a Self> {
        slot.take_if(|caption| Some(&caption.text) != text || caption.pixels != pixels);
        let text = text.filter(|text| !text.trim().is_empty())?;
        Some(slot.get_or_insert_with(|| {
            let letters = (pixels.y.min(pixels.x) as f32 * LETTERS).max(SMALLEST_LETTERS).round();
            let stretch = (letters / LARGEST_DRAWN).max(1.0);
            let widest = (pixels.x as f32 * ROW_SHARE).min(letters * LONGEST_ROW);
            let image = caption::draw(text, letters / stretch, widest / stretch);
            let size = UVec2::from(image.top().dimensions()).as_vec2() * stretch;
            Self { text: text.clone(), pixels, image, size }
        }))
    }

    fn standing_on(&self, bottom: f32) -> Sprite {
        let corner = Vec2::new((self.pixels.x as f32 - self.size.x) / 2.0, bottom - self.size.y).round();
        Sprite { image: self.image.clone(), corners: [corner, corner + self.size], rgba: [255; 4] }
    }
}

/// A portrait keeps its shape in any picture, and its place between the picture's edges.
fn place(portrait: &Portrait, pixels: Vec2) -> [Vec2; 2] {
    let scale = (pixels / Screen::LAYOUT).min_element();
    let centre = (portrait.top_left + portrait.size / 2.0) / Screen::LAYOUT;
    let share = portrait.top_left / (Screen::LAYOUT - portrait.size);
    let share = Vec2::select(portrait.size.cmplt(Screen::LAYOUT), share, centre);
    let min = portrait.top_left * scale + share * (pixels - Screen::LAYOUT * scale);
    let max = min + portrait.size * scale;
    if portrait.is_mirrored { [min.with_x(max.x), max.with_x(min.x)] } else { [min, max] }
}

impl ScreenLayout {
    pub fn new() -> Self {
        Self { white: Image::flat([255; 3]), subtitle: None, message: None }
    }

    /// Replaces `sprites`, from back to front.
    pub fn lay_out(&mut self, sprites: &mut Vec<Sprite>, world: &World, screen: &Screen, pixels: UVec2, tick: u32) {
        let whole = pixels.as_vec2();
        let band = |top: f32, bottom: f32, rgba| Sprite {
            image: self.white.clone(),
            corners: [Vec2::new(0.0, top), whole.with_y(bottom)],
            rgba,
        };
        sprites.clear();
        let bar = (whole.y * Screen::BAR * screen.letterbox).round();
        if bar > 0.0 {
            sprites.extend([band(0.0, bar, [0, 0, 0, 255]), band(whole.y - bar, whole.y, [0, 0, 0, 255])]);
        }
        for portrait in &screen.portraits {
            let texture = &world[portrait.texture];
            let image = world[texture.frames[texture.frame_at(tick)]].clone();
            sprites.push(Sprite { image, corners: place(portrait, whole), rgba: [255; 4] });
        }
        if screen.fade > 0.0 {
            let rgba = screen.fade_colour.extend(screen.fade).to_array().map(|channel| (channel * 255.0).round() as u8);
            sprites.push(band(0.0, whole.y, rgba));
        }

        // The subtitle is in the middle of the lower bar, and the message above both.
        let full_bar = whole.y * Screen::BAR;
        let mut free_above = whole.y - bar;
        if let Some(subtitle) = Caption::of(&mut self.subtitle, screen.subtitle.as_ref(), pixels) {
            let sprite = subtitle.standing_on(whole.y - ((full_bar - subtitle.size.y) / 2.0).max(0.0));
            free_above = free_above.min(sprite.corners[0].y);
            sprites.push(sprite);
        }
        let message = Caption::of(&mut self.message, screen.message.as_ref(), pixels);
        sprites.extend(message.map(|message| message.standing_on(free_above - whole.y * LETTERS / 2.0)));
    }
}
