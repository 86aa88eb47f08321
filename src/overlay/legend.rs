//! The colours of the overlays, which the panels share. Yellow is the selection and nothing else.

use crate::play::collision::Obstruction;
use crate::scene::{Rgb, World};
use crate::view::Show;
use crate::visibility::posed::GHOST_COLOUR;

pub const SELECTION: Rgb = [255, 214, 64];
pub const HIGHLIGHT: Rgb = [255, 70, 200];
pub const RULER: Rgb = [255, 255, 255];
pub const SECTION: Rgb = [250, 246, 235];
pub const PLAN_GRID: Rgb = [215, 228, 255];
pub const FROZEN: Rgb = [140, 225, 255];
pub const ADDED: Rgb = [70, 225, 110];
pub const REMOVED: Rgb = [255, 70, 70];
pub const CHANGED: Rgb = [80, 160, 255];
pub const PROBLEM: Rgb = [255, 70, 70];
pub const REACHED: Rgb = [70, 225, 110];
pub const ROUTE: Rgb = [255, 160, 205];
pub const CAMERA_PATH: Rgb = [200, 200, 255];

pub const SWITCHES_ON: Rgb = [110, 240, 170];
pub const SWITCHES_OFF: Rgb = [255, 130, 90];

pub struct OverlaySwitch {
    pub show: Show,
    pub label: &'static str,
    pub colour: Rgb,
    pub help: &'static str,
}

const fn switch(show: Show, label: &'static str, colour: Rgb, help: &'static str) -> OverlaySwitch {
    OverlaySwitch { show, label, colour, help }
}

/// The most used switches lead, and those lie far apart on the colour wheel.
pub const SWITCHES: [OverlaySwitch; 16] = [
    switch(Show::DOOR, "Door frames", [255, 145, 35], "Quads with the flag 0x1"),
    switch(Show::GHOST, "Ghosts", [40, 230, 230], "Portals between BNVs: the flag 0x2"),
    switch(Show::STAIRS, "Stair ends", [135, 245, 60], "Portals at the ends of stairs: the flags 0x4 and 0x8"),
    switch(Show::BNV_ROOMS, "Room BNVs", [160, 120, 255], "The boxes of the AI's volumes"),
    switch(Show::BNV_STAIRS, "Stair BNVs", [245, 95, 235], "The boxes of the AI's volumes on stairs"),
    switch(Show::OBJECTS, "Objects", [255, 110, 100], "Characters, flags, furniture, items and trigger volumes"),
    switch(Show::ROUTES, "Routes", ROUTE, "Patrol paths, and what each console, trigger and door switches"),
    switch(Show::COLLISION, "Collision", [90, 210, 120], "What each quad stops. The picture has the legend"),
    switch(
        Show::GRID,
        "Path grids",
        [0, 170, 0],
        "Green: near a wall. Blue: near danger. Orange: danger. Red: impassable",
    ),
    switch(Show::WIREFRAME, "Wireframe", [235, 240, 245], "The edges of the drawn quads"),
    switch(Show::INVISIBLE, "Invisible", [60, 140, 255], "Invisible or hidden quads, such as the ramps under stairs"),
    switch(Show::LINKS, "BNV links", [240, 60, 130], "Adjacencies, drawn through their ghosts"),
    switch(Show::ABSENT, "Absent", GHOST_COLOUR, "What the scripts have hidden or not yet created"),
    switch(Show::OCTREE, "Octree", [30, 175, 150], "The nearest leaves that hold quads"),
    switch(Show::BLACKNESS, "Black boxes", [0, 0, 0], "The shell that hides a level from outside"),
    switch(Show::MISSED, "Missed", [255, 40, 40], "On screen, but unmarked by the game's rays or dropped by its cap"),
];

/// How many quads, BNVs, links or things of the level one switch stands for. `None` where that depends on the view or
/// the time, or would take a pass over every quad.
pub fn count(show: Show, world: &World) -> Option<usize> {
    let helpers = world.derived.helpers.iter().map(|&id| &world[id]);
    let volumes = world.volumes.all.iter();
    Some(match show {
        Show::DOOR | Show::GHOST | Show::STAIRS | Show::INVISIBLE => {
            helpers.filter(|quad| show.helper_for(quad).is_some()).count()
        }
        Show::BNV => volumes.len(),
        Show::BNV_ROOMS => volumes.filter(|volume| volume.slope.is_none()).count(),
        Show::BNV_STAIRS => volumes.filter(|volume| volume.slope.is_some()).count(),
        Show::GRID => volumes.filter(|volume| volume.grid.size.min_element() > 0).count(),
        Show::LINKS => volumes.map(|volume| volume.portals.len()).sum(),
        Show::OBJECTS => world.things.iter().filter(|thing| thing.is_marked()).count(),
        Show::ROUTES => world.things.iter().filter(|thing| Show::draws_routes_of(thing)).count(),
        _ => return None,
    })
}

pub fn colour_of(show: Show) -> Rgb {
    SWITCHES.iter().find(|switch| switch.show == show).map_or(RULER, |switch| switch.colour)
}

/// A line of the legend in the picture.
#[derive(Clone, Copy)]
pub struct LegendEntry {
    pub words: &'static str,
    pub colour: Rgb,
}

#[derive(Clone, Copy)]
pub struct ObstructionKey {
    kind: Obstruction,
    pub key: LegendEntry,
}

const fn obstruction(kind: Obstruction, words: &'static str, colour: Rgb) -> ObstructionKey {
    ObstructionKey { kind, key: LegendEntry { words, colour } }
}

pub const OBSTRUCTIONS: [ObstructionKey; 9] = [
    obstruction(Obstruction::Floor, "floor", [90, 210, 120]),
    obstruction(Obstruction::TooSteep, "too steep", PROBLEM),
    obstruction(Obstruction::Wall, "wall", [90, 140, 230]),
    obstruction(Obstruction::Ceiling, "ceiling", [130, 135, 150]),
    obstruction(Obstruction::CharactersOnly, "blocks characters only", [255, 140, 40]),
    obstruction(Obstruction::ShotsOnly, "blocks shots only", [60, 230, 240]),
    obstruction(Obstruction::InvisibleButSolid, "invisible but solid", [190, 110, 255]),
    obstruction(Obstruction::DrawnButNotSolid, "drawn but not solid", [255, 130, 200]),
    obstruction(Obstruction::OneSided, "one-sided, from behind", [245, 245, 245]),
];

pub fn colour_of_obstruction(kind: Obstruction) -> Rgb {
    OBSTRUCTIONS.iter().find(|entry| entry.kind == kind).map_or(RULER, |entry| entry.key.colour)
}

/// The modders' colour for a value of a pathfinding grid. Clear cells have none.
pub fn grid_colour(value: u8) -> Option<Rgb> {
    const COLOURS: [Rgb; 9] = [
        [144, 238, 144],
        [173, 216, 230],
        [120, 180, 245],
        [0, 170, 0],
        [40, 80, 255],
        [0, 0, 150],
        [0, 100, 0],
        [255, 165, 0],
        [255, 0, 0],
    ];
    COLOURS.get(usize::from(value).checked_sub(1)?).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hue(colour: Rgb) -> f32 {
        let [r, g, b] = colour.map(f32::from);
        (3f32.sqrt() * (g - b)).atan2(2.0 * r - g - b).to_degrees()
    }

    #[test]
    fn the_debug_view_leads_in_hues_that_are_far_apart() {
        let leading = &SWITCHES[..5];
        let shows = Vec::from_iter(leading.iter().map(|switch| switch.show));
        assert_eq!(shows, [Show::DOOR, Show::GHOST, Show::STAIRS, Show::BNV_ROOMS, Show::BNV_STAIRS]);
        for (place, a) in leading.iter().enumerate() {
            for b in &leading[..place] {
                let turn = (hue(a.colour) - hue(b.colour)).abs();
                let least = if a.show | b.show == Show::BNV { 40.0 } else { 60.0 };
                assert!(turn.min(360.0 - turn) > least, "{} and {}", a.label, b.label);
            }
        }
    }

    #[test]
    fn only_the_selection_is_yellow() {
        let is_yellow = |[r, g, b]: Rgb| r > 200 && g > 175 && b < 150;
        let switches = SWITCHES.iter().map(|switch| switch.colour).chain(OBSTRUCTIONS.map(|entry| entry.key.colour));
        let ramps = (0..=20u8)
            .map(|step| super::super::heat::colour(f32::from(step) / 20.0))
            .chain((1..10).filter_map(grid_colour));
        let others = [HIGHLIGHT, ADDED, REMOVED, CHANGED, REACHED, SWITCHES_ON, SWITCHES_OFF, CAMERA_PATH];
        assert_eq!(
            switches.chain(ramps).chain(others).chain([SELECTION]).filter(|&colour| is_yellow(colour)).count(),
            1
        );
    }
}
