//! Which quads are in a body's way, and how a builder would tell them apart.

use crate::scene::{Kind, Quad, QuadId, QuadSet, State, Surface, ThingState, World};

/// A normal with more y than this is a floor's. That is a slope of 60 degrees.
pub const LEAST_FLOOR: f32 = 0.5;
/// With less it is a wall's.
const LEAST_SLOPE: f32 = 0.1;

/// The quads that stop a body in some state.
pub struct Solids {
    /// Those that are let through, whatever their surface says.
    passed: QuadSet,
}

impl Solids {
    /// A door opens as one comes, unless it is locked.
    pub fn new(world: &World, state: &State) -> Self {
        let mut passed = world.unlisted().clone();
        passed.union_with(&state.hidden);
        for &door in world.things_with(Kind::Door, None).iter().filter(|&&door| gives_way(&state[door])) {
            passed.extend(world[door].baked.iter().map(|quad| quad.index()));
        }
        Self { passed }
    }

    pub fn block(&self, id: QuadId, quad: &Quad) -> bool {
        quad.is(Surface::BLOCKS_BODIES) && !self.passed.contains(id.index())
    }
}

/// Whether a door opens for a player who comes near.
pub fn gives_way(door: &ThingState) -> bool {
    door.is_locked != Some(true)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstruction {
    Floor,
    TooSteep,
    Wall,
    Ceiling,
    CharactersOnly,
    ShotsOnly,
    InvisibleButSolid,
    DrawnButNotSolid,
    /// The back of a solid quad, through which everything passes.
    OneSided,
}

impl Obstruction {
    /// What is most worth knowing about a quad's front. `None` if it is neither drawn nor solid.
    pub fn of(quad: &Quad) -> Option<Self> {
        match [Surface::BLOCKS_BODIES, Surface::BLOCKS_SHOTS].map(|bit| quad.is(bit)) {
            [false, false] => quad.is_scenery().then_some(Self::DrawnButNotSolid),
            [false, true] => Some(Self::ShotsOnly),
            // One falls out of the level through these, which matters more than the rest.
            [true, _] if Self::by_slope(quad) == Self::TooSteep => Some(Self::TooSteep),
            [true, false] => Some(Self::CharactersOnly),
            [true, true] if !quad.is_drawn() => Some(Self::InvisibleButSolid),
            [true, true] => Some(Self::by_slope(quad)),
        }
    }

    fn by_slope(quad: &Quad) -> Self {
        match if quad.is_two_sided() { quad.plane.normal.y.abs() } else { quad.plane.normal.y } {
            rise if rise > LEAST_FLOOR && quad.is(Surface::BEARS_FEET) => Self::Floor,
            rise if rise > LEAST_SLOPE => Self::TooSteep,
            rise if rise < -LEAST_SLOPE => Self::Ceiling,
            _ => Self::Wall,
        }
    }
}

/// What a quad stops, in words.
pub fn describe(world: &World, state: &State, id: QuadId) -> String {
    let quad = &world[id];
    let whom = match [Surface::BLOCKS_BODIES, Surface::BLOCKS_SHOTS].map(|bit| quad.is(bit)) {
        _ if state.hidden.contains(id.index()) => return "nothing, while it is hidden".into(),
        _ if world.unlisted().contains(id.index()) => return "nothing, since it is in no leaf of the octree".into(),
        [false, false] => return "nothing".into(),
        [true, true] => "characters and shots",
        [true, false] => "characters but not shots",
        [false, true] => "shots but not characters",
    };
    let sides = if quad.is_two_sided() { "from both sides" } else { "from its front only" };
    let footing = match Obstruction::by_slope(quad) {
        _ if !quad.is(Surface::BLOCKS_BODIES) => "",
        Obstruction::Floor => "; one can stand on it",
        Obstruction::TooSteep => "; it is too steep to stand on, and one sinks through",
        _ => "",
    };
    format!("{whom}, {sides}{footing}")
}
