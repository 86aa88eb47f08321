//! The colours of the overlays, which the panel's legend shares.

use crate::scene::Rgb;
use crate::view::Show;

pub const SELECTION: Rgb = [255, 214, 64];
pub const HIGHLIGHT: Rgb = [255, 70, 200];
pub const RULER: Rgb = [255, 255, 255];
pub const SECTION: Rgb = [250, 246, 235];
pub const FROZEN: Rgb = [140, 225, 255];
pub const TARGET: Rgb = [190, 140, 255];
pub const ADDED: Rgb = [70, 225, 110];
pub const REMOVED: Rgb = [255, 70, 70];
pub const CHANGED: Rgb = [255, 190, 50];

pub const SWITCHES_ON: Rgb = [110, 240, 170];
pub const SWITCHES_OFF: Rgb = [255, 130, 90];

pub struct Switch {
    pub show: Show,
    pub label: &'static str,
    pub colour: Rgb,
    pub help: &'static str,
}

const fn switch(show: Show, label: &'static str, colour: Rgb, help: &'static str) -> Switch {
    Switch { show, label, colour, help }
}

pub const SWITCHES: [Switch; 15] = [
    switch(Show::DOOR, "Door frames", [255, 150, 40], "Quads with the flag 0x1"),
    switch(Show::GHOST, "Ghosts", [60, 220, 240], "Portals between BNVs: the flag 0x2"),
    switch(Show::STAIRS, "Stair ends", [130, 240, 80], "Portals at the ends of stairs: the flags 0x4 and 0x8"),
    switch(Show::INVISIBLE, "Invisible", [190, 110, 255], "Invisible or hidden quads, such as the ramps under stairs"),
    switch(Show::BNV_ROOMS, "Room BNVs", [90, 160, 255], "The boxes of the AI's volumes"),
    switch(Show::BNV_STAIRS, "Stair BNVs", [255, 225, 90], "The boxes of the AI's volumes on stairs"),
    switch(
        Show::GRID,
        "Path grids",
        [144, 238, 144],
        "Green: near a wall. Blue: near danger. Orange: danger. Red: impassable",
    ),
    switch(Show::LINKS, "BNV links", [255, 130, 190], "Adjacencies, drawn through their ghosts"),
    switch(Show::OBJECTS, "Objects", [255, 110, 100], "Characters, flags, furniture, items and trigger volumes"),
    switch(Show::ROUTES, "Routes", [255, 150, 210], "Patrol paths, and what each console, trigger and door switches"),
    switch(
        Show::ABSENT,
        "Absent",
        crate::visibility::cast::GHOST_COLOUR,
        "What the scripts have hidden or not yet created",
    ),
    switch(Show::OCTREE, "Octree", [80, 235, 190], "The nearest leaves that hold quads"),
    switch(Show::WIREFRAME, "Wireframe", [235, 240, 245], "The edges of the drawn quads"),
    switch(Show::BLACKNESS, "Black boxes", [0, 0, 0], "The shell that hides a level from outside"),
    switch(Show::MISSED, "Missed", [255, 40, 40], "On screen, but unmarked by the game's rays or dropped by its cap"),
];

pub fn colour_of(show: Show) -> Rgb {
    SWITCHES.iter().find(|switch| switch.show == show).map_or(RULER, |switch| switch.colour)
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

/// Blue through green and yellow to red, which is reached at 1.
pub fn heat_colour(load: f32) -> Rgb {
    const STOPS: [[f32; 3]; 5] =
        [[50., 90., 230.], [40., 200., 170.], [160., 225., 60.], [255., 190., 40.], [255., 40., 40.]];
    let along = load.clamp(0.0, 1.0) * 4.0;
    let low = (along as usize).min(3);
    glam::Vec3::from(STOPS[low]).lerp(STOPS[low + 1].into(), along - low as f32).to_array().map(|channel| channel as u8)
}
