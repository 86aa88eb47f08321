//! What surrounds the plan: the heading with its scale bar, and the key.

use glam::{Vec2, vec2};

use super::layout::{Layout, MARGIN};
use super::pen::Pen;
use super::sheet::{Shape, Text};
use super::words;
use crate::export::floor_plan::Barrier;
use crate::scene::{ThingKind, World};

// These are in the pen's units.
const ROW: f32 = 42.0;
const SYMBOL_WIDTH: f32 = 40.0;
const GAP: f32 = 30.0;
const LONGEST_BAR: f32 = 200.0;

#[derive(Clone, Copy)]
pub enum Symbol {
    Player,
    Kind { kind: ThingKind, count: usize },
    Absent,
    Patrol,
    Stairs,
    Barrier(Barrier),
}

impl Symbol {
    fn caption(self, pen: &Pen) -> Text {
        let words = match self {
            Self::Player => "Player, facing".into(),
            Self::Kind { kind, count } => format!("{} ({count})", words::kind_name(kind)),
            Self::Absent => "Not present".into(),
            Self::Patrol => words::kind_name(ThingKind::Path),
            Self::Stairs => "Stairs or ramp".into(),
            Self::Barrier(Barrier::Wall) => "Wall".into(),
            Self::Barrier(Barrier::Slight) => "Fence, glass or furniture".into(),
            Self::Barrier(Barrier::Door) => "Doorway".into(),
        };
        pen.text(&words, 18.0, pen.palette.ink)
    }

    fn draw(self, pen: &Pen, centre: Vec2) -> Vec<Shape> {
        let [left, right] = [-1.0, 1.0].map(|side| centre + Vec2::X * side * 14.0 * pen.unit);
        match self {
            Self::Player => Pen { unit: pen.unit * 0.85, ..*pen }.player(centre, Vec2::NEG_Y),
            Self::Kind { kind, .. } => pen.badge(kind, true, centre),
            Self::Absent => pen.badge(ThingKind::Other, false, centre),
            Self::Patrol => pen.patrol(vec![left, right]),
            Self::Stairs => pen.arrow(left, right),
            Self::Barrier(barrier) => vec![pen.barriers(barrier, vec![vec![left, right]])],
        }
    }
}

/// Sets the symbols in rows. Returns where each one starts, from the key's top left.
fn flow(symbols: &[Symbol], pen: &Pen, width: f32) -> Vec<Vec2> {
    let margin = MARGIN * pen.unit;
    let mut next = vec2(margin, 0.8 * ROW * pen.unit);
    let place = |symbol: &Symbol| {
        let length = SYMBOL_WIDTH * pen.unit + symbol.caption(pen).width;
        if next.x > margin && next.x + length > width - margin {
            next = vec2(margin, next.y + ROW * pen.unit);
        }
        let start = next;
        next.x += length + GAP * pen.unit;
        start
    };
    symbols.iter().map(place).collect()
}

pub fn height(symbols: &[Symbol], pen: &Pen, width: f32) -> f32 {
    flow(symbols, pen, width).last().map_or(0.0, |last| last.y + 0.8 * ROW * pen.unit)
}

pub fn draw(symbols: &[Symbol], pen: &Pen, layout: &Layout) -> Vec<Shape> {
    let mut shapes = vec![rule(pen, layout, layout.plan.max.y)];
    for (symbol, start) in symbols.iter().zip(flow(symbols, pen, layout.plan.max.x)) {
        let start = start + Vec2::Y * layout.plan.max.y;
        shapes.extend(symbol.draw(pen, start + Vec2::X * 15.0 * pen.unit));
        shapes.push(Shape::Text(symbol.caption(pen).starting_at(start + Vec2::X * SYMBOL_WIDTH * pen.unit)));
    }
    shapes
}

pub fn heading(title: &str, subtitle: &str, pen: &Pen, layout: &Layout) -> Vec<Shape> {
    let room = layout.plan.max.x - (2.0 * MARGIN + LONGEST_BAR + 100.0) * pen.unit;
    let line = |words: &str, size: f32, colour, y: f32| {
        let shrink = (room / pen.text(words, size, colour).width).min(1.0);
        pen.text(words, size * shrink, colour).starting_at(vec2(MARGIN, y) * pen.unit)
    };
    vec![
        Shape::Text(Text { is_bold: true, ..line(title, 34.0, pen.palette.ink, 38.0) }),
        Shape::Text(line(subtitle, 19.0, pen.palette.muted, 76.0)),
        rule(pen, layout, layout.plan.min.y),
    ]
}

/// The scale bar, and beside it an arrow that says which way is up the sheet.
pub fn scale(world: &World, pen: &Pen, layout: &Layout) -> Vec<Shape> {
    let from_right = |x: f32, y: f32| vec2(layout.plan.max.x, 0.0) + vec2(-MARGIN - x, y) * pen.unit;
    let units = round_length(LONGEST_BAR * pen.unit / layout.pixels_per_unit);
    let right = from_right(56.0, 48.0);
    let left = right - Vec2::X * units * layout.pixels_per_unit;
    let tick = |share: f32, height: f32| {
        let foot = left.lerp(right, share);
        vec![foot, foot - Vec2::Y * height * pen.unit]
    };
    let bar = vec![vec![left, right], tick(0.0, 12.0), tick(0.5, 7.0), tick(1.0, 12.0)];
    let length = pen.text(&world.scale.round_length_text(units), 17.0, pen.palette.muted);
    let start = from_right(56.0, 76.0) - Vec2::X * length.width;
    let mut shapes = vec![pen.lines(bar, 2.2, pen.palette.ink), Shape::Text(length.starting_at(start))];
    // A field's own coordinates have z up.
    let is_field = world.things.iter().any(|thing| thing.kind == ThingKind::Model);
    let upwards = if is_field { "+y" } else { "-z" };
    shapes.extend(pen.arrow(from_right(10.0, 54.0), from_right(10.0, 24.0)));
    shapes.push(Shape::Text(pen.text(upwards, 17.0, pen.palette.muted).centred_on(from_right(10.0, 76.0))));
    shapes
}

fn rule(pen: &Pen, layout: &Layout, y: f32) -> Shape {
    pen.lines(vec![vec![vec2(0.0, y), vec2(layout.plan.max.x, y)]], 1.5, pen.palette.rule)
}

/// The largest of 1, 2, 5, 10, 20 and so on that does not exceed `most`.
fn round_length(most: f32) -> f32 {
    let power = 10f32.powf(most.log10().floor());
    [5.0, 2.0].into_iter().map(|digit| digit * power).find(|&length| length <= most).unwrap_or(power)
}
