//! Draws what a search for a player's reach has found: the floor that is reached, the islands, and the escapes.

use glam::{Vec3, vec3};

use crate::overlay::legend;
use crate::play::reach::{Escape, Island, Reach, SPACING};
use crate::scene::Rgb;
use crate::view::annotations::{Drawing, Mark};

pub const ISLAND_COLOUR: Rgb = [255, 110, 30];
pub const APPROACH_COLOUR: Rgb = [255, 255, 255];
/// Paint is this far above its floor, and a trail is above the paint.
const PAINT_LIFT: f32 = 0.4;
const TRAIL_LIFT: f32 = 1.0;
const HEAD_HEIGHT: f32 = 16.0;

/// What stands out from the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReachFocus {
    Escape(usize),
    Island(usize),
    AllIslands,
}

impl Default for ReachFocus {
    fn default() -> Self {
        Self::Escape(0)
    }
}

pub fn paint(reach: &Reach, focus: ReachFocus) -> Drawing {
    let mut drawing = Drawing::default();
    drawing.add(legend::REACHED, reach.places.iter().copied().map(tile));
    for (index, island) in reach.islands.iter().enumerate() {
        let stands_out = focus == ReachFocus::AllIslands || focus == ReachFocus::Island(index);
        paint_island(&mut drawing, island, index + 1, stands_out);
    }
    for (index, escape) in reach.escapes.iter().enumerate() {
        // Most of the ways from the start overlap, so only one is drawn.
        if focus == ReachFocus::Escape(index)
            && let Some(&start) = escape.approach.0.first()
        {
            drawing.add(APPROACH_COLOUR, escape.approach.legs().map(lifted).map(Mark::Line));
            drawing.add(APPROACH_COLOUR, [Mark::Dot(start), Mark::Note { at: start, text: "start".into() }]);
        }
        paint_escape(&mut drawing, escape, index + 1);
    }
    drawing
}

/// Each place is drawn as the grid cell that it lies in, so that the tiles line up.
fn tile(feet: Vec3) -> Mark {
    let corner = ((feet / SPACING).floor() * SPACING).with_y(feet.y + PAINT_LIFT);
    Mark::Tile([[0.1, 0.1], [0.1, 0.9], [0.9, 0.9], [0.9, 0.1]].map(|[x, z]| corner + vec3(x, 0.0, z) * SPACING))
}

fn lifted(leg: [Vec3; 2]) -> [Vec3; 2] {
    leg.map(|end| end + Vec3::Y * TRAIL_LIFT)
}

fn paint_island(drawing: &mut Drawing, island: &Island, number: usize, stands_out: bool) {
    let area = |floor: &Vec<Vec3>| Mark::Area {
        outline: floor.iter().map(|corner| corner + Vec3::Y * PAINT_LIFT).collect(),
        shows_through: stands_out,
    };
    drawing.add(ISLAND_COLOUR, island.floors.iter().map(area));
    drawing
        .add(ISLAND_COLOUR, stands_out.then(|| Mark::Note { at: island.middle(), text: format!("island {number}") }));
}

fn paint_escape(drawing: &mut Drawing, escape: &Escape, number: usize) {
    let mut legs = escape.trail.legs().map(lifted);
    let last = legs.next_back().map(Mark::Arrow);
    drawing.add(legend::PROBLEM, legs.map(Mark::Line).chain(last));
    let cause = Mark::Note { at: escape.exit, text: format!("escape {number}: {}", escape.cause.name()) };
    // The keys are at head height, which keeps them clear of the cause when the way out is one step long.
    let head = escape.from + Vec3::Y * HEAD_HEIGHT;
    let keys = Mark::Note { at: head, text: escape.keys_in_brief() };
    let post = Mark::Line([escape.from, head]);
    drawing.add(legend::PROBLEM, [Mark::Dot(escape.exit), cause]);
    drawing.add(APPROACH_COLOUR, [Mark::Dot(escape.from), post, keys]);
}
