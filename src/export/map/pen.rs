//! How each symbol looks. The plan and its key both draw with this, so they cannot differ.

use glam::{Vec2, vec2};

use super::Paper;
use super::lettering::Lettering;
use super::sheet::{Shape, Text};
use crate::export::floor_plan::Barrier;
use crate::scene::{Rgb, ThingKind};

// Lengths here are in the pen's units, which are pixels on a sheet of the usual size.
pub const BADGE_RADIUS: f32 = 13.0;
pub const PLAYER_RADIUS: f32 = 19.0;
pub const NAME_SIZE: f32 = 19.0;
const BLACK: Rgb = [16, 18, 23];
const WHITE: Rgb = [255, 255, 255];

#[derive(Clone, Copy)]
pub struct Palette {
    pub paper: Rgb,
    pub ink: Rgb,
    pub muted: Rgb,
    /// The colour of the lines that divide the sheet.
    pub rule: Rgb,
    pub patrol: Rgb,
    pub door: Rgb,
    /// The value, out of 255, that the ground's brightest channel is raised to.
    pub ground_brightness: f32,
}

impl Palette {
    pub fn of(paper: Paper) -> Self {
        match paper {
            Paper::Dark => Self {
                paper: [18, 20, 25],
                ink: [246, 244, 236],
                muted: [160, 167, 180],
                rule: [58, 63, 74],
                patrol: [255, 150, 215],
                door: [110, 165, 255],
                ground_brightness: 145.0,
            },
            Paper::Light => Self {
                paper: [252, 251, 247],
                ink: [28, 31, 38],
                muted: [92, 98, 110],
                rule: [205, 205, 200],
                patrol: [190, 30, 130],
                door: [35, 100, 225],
                ground_brightness: 215.0,
            },
        }
    }
}

pub struct Pen<'a> {
    pub palette: Palette,
    /// The pixels in one of the pen's units.
    pub unit: f32,
    pub lettering: &'a Lettering,
}

impl Pen<'_> {
    /// The text still has to be moved to its place.
    pub fn text(&self, words: &str, size: f32, colour: Rgb) -> Text {
        let size = size * self.unit;
        let width = self.lettering.width(words) * size;
        Text { words: words.into(), start: Vec2::ZERO, size, width, is_bold: false, colour, halo: None }
    }

    /// Text that can be read over any floor.
    pub fn name(&self, words: &str, colour: Rgb) -> Text {
        Text { halo: Some(self.palette.paper), ..self.text(words, NAME_SIZE, colour) }
    }

    pub fn lines(&self, lines: Vec<Vec<Vec2>>, width: f32, colour: Rgb) -> Shape {
        Shape::Lines { lines, width: width * self.unit, colour }
    }

    fn disc(&self, centre: Vec2, radius: f32, colour: Rgb) -> Shape {
        Shape::Disc { centre, radius: radius * self.unit, colour }
    }

    /// A shape whose corners are given with x ahead and y to the side.
    fn turned(&self, at: Vec2, ahead: Vec2, corners: impl IntoIterator<Item = Vec2>) -> Vec<Vec2> {
        corners.into_iter().map(|corner| at + ahead.rotate(corner * self.unit)).collect()
    }

    /// Lines with an edge in the paper's colour, which sets them off from the floor.
    fn cased(&self, lines: Vec<Vec<Vec2>>, width: f32, colour: Rgb) -> Vec<Shape> {
        vec![self.lines(lines.clone(), width + 3.0, self.palette.paper), self.lines(lines, width, colour)]
    }

    pub fn barriers(&self, barrier: Barrier, lines: Vec<Vec<Vec2>>) -> Shape {
        match barrier {
            Barrier::Wall => self.lines(lines, 3.2, self.palette.ink),
            Barrier::Slight => self.lines(lines, 1.2, self.palette.ink),
            Barrier::Door => self.lines(lines, 4.5, self.palette.door),
        }
    }

    /// A thing that is not present is a hollow ring.
    pub fn badge(&self, kind: ThingKind, is_present: bool, centre: Vec2) -> Vec<Shape> {
        let (letter, colour) = letter_and_colour(kind);
        let mut shapes = vec![self.disc(centre, BADGE_RADIUS, BLACK), self.disc(centre, BADGE_RADIUS - 1.8, colour)];
        shapes.extend((!is_present).then(|| self.disc(centre, BADGE_RADIUS - 4.2, self.palette.paper)));
        let letter =
            Text { is_bold: true, ..self.text(letter, 14.0, if is_present { BLACK } else { self.palette.ink }) };
        shapes.extend((!letter.words.is_empty()).then(|| Shape::Text(letter.centred_on(centre))));
        shapes
    }

    pub fn player(&self, centre: Vec2, ahead: Vec2) -> Vec<Shape> {
        let needle = [vec2(13.5, 0.0), vec2(-9.5, 9.5), vec2(-4.5, 0.0), vec2(-9.5, -9.5)];
        let corners = self.turned(centre, ahead, needle);
        let outline = corners.iter().chain(&corners[..1]).copied().collect();
        vec![
            self.disc(centre, PLAYER_RADIUS, BLACK),
            self.disc(centre, PLAYER_RADIUS - 2.2, WHITE),
            self.lines(vec![outline], 2.4, BLACK),
            Shape::Polygon { corners, colour: letter_and_colour(ThingKind::Character).1, opacity: 1.0 },
        ]
    }

    /// The wedge of what the player sees.
    pub fn gaze(&self, centre: Vec2, ahead: Vec2) -> Shape {
        let arc = (-4..=4i8).map(|step| Vec2::from_angle(f32::from(step) * 0.13) * 58.0);
        Shape::Polygon { corners: self.turned(centre, ahead, arc.chain([Vec2::ZERO])), colour: WHITE, opacity: 0.55 }
    }

    /// A line from a badge or a name that had to move aside, to the true place.
    pub fn leader(&self, from: Vec2, to: Vec2) -> Vec<Shape> {
        let mut shapes = self.cased(vec![vec![from, to]], 1.2, self.palette.ink);
        shapes.push(self.disc(to, 2.5, self.palette.ink));
        shapes
    }

    fn chevron(&self, tip: Vec2, ahead: Vec2, size: f32) -> Vec<Vec2> {
        self.turned(tip, ahead, [vec2(-size, 0.75 * size), Vec2::ZERO, vec2(-size, -0.75 * size)])
    }

    pub fn arrow(&self, from: Vec2, to: Vec2) -> Vec<Shape> {
        let head = self.chevron(to, (to - from).normalize_or(Vec2::X), 9.0);
        self.cased(vec![vec![from, to], head], 2.6, self.palette.ink)
    }

    /// A line with chevrons that show which way it is walked.
    pub fn patrol(&self, points: Vec<Vec2>) -> Vec<Shape> {
        let spacing = 110.0 * self.unit;
        let length: f32 = points.array_windows().map(|[from, to]| from.distance(*to)).sum();
        let mut ahead = (length / 2.0).min(spacing / 2.0) + 3.0 * self.unit;
        let mut lines = Vec::new();
        for &[from, to] in points.array_windows() {
            while ahead < from.distance(to) {
                lines.push(self.chevron(from.move_towards(to, ahead), (to - from).normalize(), 7.0));
                ahead += spacing;
            }
            ahead -= from.distance(to);
        }
        lines.push(points);
        self.cased(lines, 2.4, self.palette.patrol)
    }
}

fn letter_and_colour(kind: ThingKind) -> (&'static str, Rgb) {
    match kind {
        ThingKind::Character | ThingKind::Model => ("C", [255, 120, 110]),
        ThingKind::Console => ("K", [90, 225, 235]),
        ThingKind::Door | ThingKind::Gateway => ("D", [130, 170, 255]),
        ThingKind::Weapon => ("W", [255, 165, 70]),
        ThingKind::PowerUp => ("P", [120, 235, 140]),
        ThingKind::Trigger => ("L", [255, 130, 210]),
        ThingKind::Turret => ("T", [235, 110, 160]),
        ThingKind::Volume => ("V", [205, 150, 255]),
        ThingKind::Flag | ThingKind::Path => ("F", [200, 225, 160]),
        ThingKind::Sound => ("S", [140, 210, 195]),
        ThingKind::Corpse => ("X", [200, 165, 165]),
        ThingKind::Mover => ("M", [110, 225, 215]),
        ThingKind::Actor => ("A", [205, 210, 220]),
        ThingKind::Furniture => ("U", [215, 180, 130]),
        ThingKind::Particle => ("E", [190, 245, 225]),
        ThingKind::Camera => ("R", [200, 200, 255]),
        ThingKind::Other => ("", [205, 210, 220]),
    }
}
