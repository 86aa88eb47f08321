//! Which quads are in a body's way, and how a builder would tell them apart.

use std::collections::HashMap;

use glam::Vec3;

use crate::scene::geometry::BOX_FACES;
use crate::scene::{Aabb, Quad, QuadId, QuadSet, State, Surface, ThingId, ThingKind, World};

/// A normal with more y than this is a floor's. That is a slope of 60 degrees.
pub const LEAST_FLOOR: f32 = 0.5;
/// A normal with less y than this is a wall's.
pub const LEAST_SLOPE: f32 = 0.1;
/// The limit on objects' boxes, each of which is tried whenever a body looks ahead. A retail level has about a hundred
/// moving objects.
const MOST_BOXES: usize = 1024;

/// What stops a body in some state.
pub struct Solids {
    /// The quads that are let through, whatever their surface says.
    passed: QuadSet,
    hidden: QuadSet,
    of_doors: QuadSet,
    /// The quads of locked one-way doors, each with the only side from which it blocks.
    one_way: HashMap<QuadId, Vec3>,
    /// The sides of the boxes of objects at rest. Their ids follow those of the world's own quads.
    boxes: Vec<Quad>,
}

/// How a door meets a player who comes near.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Passage {
    Opens,
    /// The door opens only from the side that this vector points to.
    OpensFrom(Vec3),
    Locked,
    Jammed,
}

impl Passage {
    pub fn name(self) -> &'static str {
        match self {
            Self::Opens => "unlocked",
            Self::OpensFrom(_) => "one-way",
            Self::Locked => "locked",
            Self::Jammed => "jammed",
        }
    }

    pub fn of(world: &World, state: &State, door: ThingId) -> Self {
        match state[door].is_locked {
            _ if state[door].is_jammed => Self::Jammed,
            Some(true) => world[door].opens_from().map_or(Self::Locked, Self::OpensFrom),
            _ => Self::Opens,
        }
    }
}

impl Solids {
    pub fn new(world: &World, state: &State) -> Self {
        let mut solids = Self {
            passed: world.unlisted().clone(),
            hidden: state.hidden.clone(),
            of_doors: QuadSet::new(),
            one_way: HashMap::new(),
            boxes: Vec::new(),
        };
        solids.passed.union_with(&state.hidden);
        for &door in world.things_with(ThingKind::Door, None) {
            solids.add_door(world, &world[door].baked, Passage::of(world, state, door));
        }
        let stands_in_the_way = |&&id: &&ThingId| {
            world[id].blocks()
                && state[id].shows()
                && world[id].rig.settles_at(&world.clips, &state[id].animation) == Some(0)
        };
        for &id in world.things_with(ThingKind::Mover, None).iter().filter(stands_in_the_way).take(MOST_BOXES) {
            solids.add_box(world, state, id);
        }
        solids
    }

    fn add_door(&mut self, world: &World, quads: &[QuadId], passage: Passage) {
        for &id in quads {
            self.of_doors.grow_and_insert(id.index());
            let quad = &world[id];
            let faces = |side: Vec3| {
                let share = quad.plane.normal.dot(side);
                (if quad.is_two_sided() { share.abs() } else { share }) > 0.5
            };
            match passage {
                Passage::OpensFrom(side) if faces(-side) => {
                    self.one_way.insert(id, -side);
                }
                Passage::Opens | Passage::OpensFrom(_) => self.passed.insert(id.index()),
                Passage::Locked | Passage::Jammed => {}
            }
        }
    }

    fn add_box(&mut self, world: &World, state: &State, id: ThingId) {
        let meshes = world[id].rig.parts.iter().map(|part| world[part.mesh].bounds);
        let Some((bounds, &pose)) = meshes.reduce(Aabb::union).zip(state.posed(world, id, 0).first()) else { return };
        let corners = bounds.transformed_corners(pose);
        for mut face in BOX_FACES {
            if pose.matrix3.determinant() < 0.0 {
                face.reverse();
            }
            // The game seeks floors among the level's quads alone, so nobody stands on an object.
            let side = Quad::plain(&face.map(|corner| corners[corner]), [0; 3]);
            self.boxes.push(Quad { surface: Surface::BLOCKS_BODIES, ..side });
        }
    }

    pub fn block(&self, id: QuadId, quad: &Quad) -> bool {
        quad.is(Surface::BLOCKS_BODIES) && !self.passed.contains(id.index())
    }

    pub fn block_sight(&self, id: QuadId, quad: &Quad) -> bool {
        quad.blocks_sight() && !self.hidden.contains(id.index())
    }

    pub fn is_of_a_door(&self, id: QuadId) -> bool {
        self.of_doors.contains(id.index())
    }

    pub fn only_side_of(&self, id: QuadId) -> Option<Vec3> {
        self.one_way.get(&id).copied()
    }

    pub fn box_sides(&self, world: &World) -> impl Iterator<Item = QuadId> {
        (world.quads.len()..).take(self.boxes.len()).map(|index| QuadId(index as u32))
    }

    /// Looks up a quad, which is one of the world's or the side of a box.
    pub fn quad<'a>(&'a self, world: &'a World, id: QuadId) -> &'a Quad {
        world.quads.get(id.index()).unwrap_or_else(|| &self.boxes[id.index() - world.quads.len()])
    }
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
            // A player falls out of the level through a steep slope, which matters more than the other cases.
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
