//! What an export gathers a quad under.

use crate::scene::{Item, QuadId, ThingId, World};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExportGroup {
    Environment,
    Thing(ThingId),
    Object(u32),
}

impl ExportGroup {
    pub fn of(world: &World, id: QuadId) -> Self {
        match (world.whole(Item::Quad(id)), world[id].object) {
            (Item::Thing(thing), _) => Self::Thing(thing),
            (_, Some(object)) => Self::Object(object),
            _ => world.owner_of(id).map_or(Self::Environment, Self::Thing),
        }
    }

    pub fn name(self, world: &World) -> String {
        match self {
            Self::Environment => "environment".into(),
            Self::Thing(id) => world[id].label.clone(),
            Self::Object(id) => world.object_name(id),
        }
    }
}
