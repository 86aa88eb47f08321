//! A finished sheet as plain shapes, from which both the PNG and the SVG are made. Lengths are in pixels, with y down.

use glam::{UVec2, Vec2};
use image::RgbaImage;

use crate::scene::Rgb;

pub struct Sheet {
    pub title: String,
    pub size: UVec2,
    pub paper: Rgb,
    /// Each layer's name and shapes, from the bottom up.
    pub layers: Vec<(&'static str, Vec<Shape>)>,
}

pub enum Shape {
    Picture {
        corner: UVec2,
        picture: RgbaImage,
    },
    /// Open polylines with round ends.
    Lines {
        lines: Vec<Vec<Vec2>>,
        width: f32,
        colour: Rgb,
    },
    Polygon {
        corners: Vec<Vec2>,
        colour: Rgb,
        opacity: f32,
    },
    Disc {
        centre: Vec2,
        radius: f32,
        colour: Rgb,
    },
    Text(Text),
    /// Shapes that stand for one thing, with its name.
    Group {
        title: String,
        shapes: Vec<Shape>,
    },
}

pub struct Text {
    pub words: String,
    /// The left end of the baseline.
    pub start: Vec2,
    pub size: f32,
    pub width: f32,
    pub is_bold: bool,
    pub colour: Rgb,
    pub halo: Option<Rgb>,
}

#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub min: Vec2,
    pub max: Vec2,
}

impl Text {
    // These are shares of the size.
    pub const HALO: f32 = 0.19;
    const ASCENT: f32 = 0.8;
    const DESCENT: f32 = 0.25;
    const HALF_CAPITAL: f32 = 0.35;

    /// Moves the text so that its capitals are centred on a point.
    pub fn centred_on(self, point: Vec2) -> Self {
        let left = point - Vec2::X * self.width / 2.0;
        self.starting_at(left)
    }

    /// Moves the text so that it starts at a point, which is half way up its capitals.
    pub fn starting_at(self, point: Vec2) -> Self {
        Self { start: point + Vec2::Y * Self::HALF_CAPITAL * self.size, ..self }
    }

    /// What the text covers, with its halo.
    pub fn area(&self) -> Area {
        let min = self.start - Vec2::Y * Self::ASCENT * self.size;
        let max = self.start + Vec2::new(self.width, Self::DESCENT * self.size);
        Area { min, max }.grown(Self::HALO * self.size)
    }
}

impl Area {
    pub fn at(point: Vec2) -> Self {
        Self { min: point, max: point }
    }

    pub fn around(centre: Vec2, size: Vec2) -> Self {
        Self { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    pub fn including(self, point: Vec2) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn centre(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    /// The part of a segment that is inside.
    pub fn clip(self, [from, to]: [Vec2; 2]) -> Option<[Vec2; 2]> {
        let rate = (to - from).recip().clamp(Vec2::splat(-1e20), Vec2::splat(1e20));
        let [a, b] = [self.min, self.max].map(|corner| (corner - from) * rate);
        let enter = a.min(b).max_element().max(0.0);
        let exit = a.max(b).min_element().min(1.0);
        (enter < exit).then(|| [from.lerp(to, enter), from.lerp(to, exit)])
    }
}
