//! A sheet as pixels. Every shape is painted from the distance to its edge, which makes it smooth.

use glam::{UVec2, Vec2};
use image::{Rgba, RgbaImage};
use rustc_hash::FxHashMap;

use crate::export::map::lettering::Lettering;
use crate::export::map::sheet::{Area, Shape, Sheet, Text};
use crate::scene::Rgb;

// The font is light, so its strokes are thickened on each side by these shares of the size.
const REGULAR: f32 = 0.017;
const BOLD: f32 = 0.04;

struct Canvas<'a> {
    picture: RgbaImage,
    lettering: &'a Lettering,
}

pub fn draw(sheet: &Sheet, lettering: &Lettering) -> RgbaImage {
    let [r, g, b] = sheet.paper;
    let picture = RgbaImage::from_pixel(sheet.size.x, sheet.size.y, Rgba([r, g, b, 255]));
    let mut canvas = Canvas { picture, lettering };
    for shape in sheet.layers.iter().flat_map(|(_, shapes)| shapes) {
        canvas.draw(shape);
    }
    canvas.picture
}

impl Canvas<'_> {
    fn draw(&mut self, shape: &Shape) {
        match shape {
            Shape::Picture { corner, picture } => {
                image::imageops::replace(&mut self.picture, picture, corner.x.into(), corner.y.into());
            }
            Shape::Lines { lines, width, colour } => self.stroke(lines, width / 2.0, *colour),
            Shape::Polygon { corners, colour, opacity } => {
                let area = corners.iter().copied().fold(Area::at(corners[0]), Area::including);
                self.paint(area, *colour, *opacity, |point| distance_to_polygon(corners, point));
            }
            &Shape::Disc { centre, radius, colour } => {
                self.paint(Area::at(centre).grown(radius), colour, 1.0, |point| point.distance(centre) - radius);
            }
            Shape::Text(text) => self.write(text),
            Shape::Group { shapes, .. } => {
                for shape in shapes {
                    self.draw(shape);
                }
            }
        }
    }

    /// Each pixel is painted once, or lines would thicken where they meet.
    fn stroke(&mut self, lines: &[Vec<Vec2>], radius: f32, colour: Rgb) {
        let mut covered: FxHashMap<UVec2, f32> = FxHashMap::default();
        for &[from, to] in lines.iter().flat_map(|line| line.array_windows()) {
            // A long diagonal line covers little of its box, so it is taken in pieces.
            let pieces = ((to - from).abs().min_element() / (8.0 * radius).max(24.0)).ceil().max(1.0);
            for piece in 0..pieces as u32 {
                let ends = [piece, piece + 1].map(|end| from.lerp(to, end as f32 / pieces));
                let area = Area::at(ends[0]).including(ends[1]).grown(radius);
                for (pixel, share) in coverage(area, |point| distance_to_segment(ends, point) - radius) {
                    covered.entry(pixel).and_modify(|most| *most = most.max(share)).or_insert(share);
                }
            }
        }
        for (pixel, share) in covered {
            self.blend(pixel, colour, share);
        }
    }

    fn write(&mut self, text: &Text) {
        let outline = self.lettering.outline(&text.words);
        let halo = text.halo.map(|colour| (colour, Text::HALO));
        let ink = (text.colour, if text.is_bold { BOLD } else { REGULAR });
        for (colour, spread) in halo.into_iter().chain([ink]) {
            let distance = |point: Vec2| (outline.distance((point - text.start) / text.size) - spread) * text.size;
            self.paint(text.area().grown(0.2 * text.size), colour, 1.0, distance);
        }
    }

    fn paint(&mut self, area: Area, colour: Rgb, opacity: f32, distance: impl Fn(Vec2) -> f32) {
        for (pixel, share) in coverage(area, distance) {
            self.blend(pixel, colour, share * opacity);
        }
    }

    fn blend(&mut self, pixel: UVec2, colour: Rgb, share: f32) {
        if let Some(Rgba(channels)) = self.picture.get_pixel_mut_checked(pixel.x, pixel.y) {
            for (old, new) in channels.iter_mut().zip(colour) {
                *old = (f32::from(*old) * (1.0 - share) + f32::from(new) * share).round() as u8;
            }
        }
    }
}

/// The pixels that a shape touches, each with the share that it covers. `distance` is negative inside the shape.
fn coverage(area: Area, distance: impl Fn(Vec2) -> f32) -> impl Iterator<Item = (UVec2, f32)> {
    let [first, last] = [area.min - 1.0, area.max + 1.0].map(|corner| corner.as_uvec2());
    let pixels = (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| UVec2::new(x, y)));
    let shares = pixels.map(move |pixel| (pixel, (0.5 - distance(pixel.as_vec2() + 0.5)).min(1.0)));
    shares.filter(|&(_, share)| share > 0.0)
}

fn distance_to_segment([from, to]: [Vec2; 2], point: Vec2) -> f32 {
    let way = to - from;
    point.distance(from + way * ((point - from).dot(way) / way.length_squared().max(1e-6)).clamp(0.0, 1.0))
}

fn distance_to_polygon(corners: &[Vec2], point: Vec2) -> f32 {
    let mut nearest = f32::MAX;
    let mut is_inside = false;
    for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        nearest = nearest.min(distance_to_segment([a, b], point));
        is_inside ^= (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x);
    }
    if is_inside { -nearest } else { nearest }
}
