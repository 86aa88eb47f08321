//! The overlays that a view can switch on.

use clap::Args;

use super::options::{list_items, options_through};
use crate::scene::{Quad, Surface, Thing, Volume, World};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Show: u16 {
        const DOOR = 1 << 0;
        const GHOST = 1 << 1;
        const STAIRS = 1 << 2;
        const INVISIBLE = 1 << 3;
        const BLACKNESS = 1 << 4;
        const BNV_ROOMS = 1 << 5;
        const BNV_STAIRS = 1 << 6;
        const GRID = 1 << 7;
        const LINKS = 1 << 8;
        const OCTREE = 1 << 9;
        const WIREFRAME = 1 << 10;
        const OBJECTS = 1 << 11;
        const MISSED = 1 << 12;
        const ABSENT = 1 << 13;
        const ROUTES = 1 << 14;
        const COLLISION = 1 << 15;
    }
}

impl Show {
    pub const BNV: Self = Self::BNV_ROOMS.union(Self::BNV_STAIRS);

    /// The switches of the debug view, with the quads that each brings in.
    pub const HELPERS: [(Self, Surface); 4] = [
        (Self::DOOR, Surface::DOOR_FRAME),
        (Self::GHOST, Surface::GHOST),
        (Self::STAIRS, Surface::STAIR_END),
        (Self::INVISIBLE, Surface::INVISIBLE),
    ];

    /// Whether one switch could show anything in a world.
    pub fn applies_to(self, world: &World) -> bool {
        match self {
            Self::WIREFRAME => true,
            Self::BNV_ROOMS | Self::BNV_STAIRS | Self::GRID | Self::LINKS => !world.volumes.all.is_empty(),
            Self::OBJECTS => world.things.iter().any(|thing| thing.is_marked()),
            Self::ROUTES => world.things.iter().any(Self::draws_routes_of),
            Self::COLLISION => world.has_collision(),
            Self::ABSENT => world.scripts().is_some(),
            Self::OCTREE | Self::MISSED => world.engine_octree().is_ok(),
            Self::BLACKNESS => world.census().surfaces.contains(Surface::BLACK_BOX),
            _ => world.census().has_stored_flags,
        }
    }

    /// Whether a thing is a patrol path, or switches or aims at another.
    pub fn draws_routes_of(thing: &Thing) -> bool {
        thing.route().is_some() || thing.has_events() || !thing.targets().is_empty()
    }

    /// The switch that shows a volume's box.
    pub fn for_volume(volume: &Volume) -> Self {
        if volume.slope.is_some() { Self::BNV_STAIRS } else { Self::BNV_ROOMS }
    }

    /// The first switch that is on and brings in this undrawn quad.
    pub fn helper_for(self, quad: &Quad) -> Option<Self> {
        let applies = |&(switch, bits): &(Self, Surface)| self.contains(switch) && quad.is(bits);
        Self::HELPERS.into_iter().find(applies).map(|(switch, _)| switch)
    }

    /// The names by which `--show` knows the switches that are on.
    pub(super) fn names(self) -> impl Iterator<Item = String> {
        self.iter_names().map(|(name, _)| name.to_lowercase().replace('_', "-"))
    }
}

#[derive(Args)]
struct ShowOption {
    /// Overlays: door, ghost, stairs, invisible, blackness, bnv (or bnv-rooms, bnv-stairs), grid, links, octree,
    /// wireframe, objects, missed, routes, absent, collision
    #[arg(long, value_name = "LIST", value_parser = parse_show, display_order = 4)]
    show: Vec<Show>,
}

options_through!(ShowOption => Show, |given| given.show.into_iter().collect());

fn parse_show(text: &str) -> Result<Show, String> {
    let overlay = |item: &str| match item.to_uppercase().replace('-', "_").as_str() {
        "BNV" => Ok(Show::BNV),
        name => Show::from_name(name).ok_or_else(|| {
            let known: Vec<String> = Show::all().names().collect();
            format!("'{item}' is not an overlay; choose from bnv, {}", known.join(", "))
        }),
    };
    list_items(text).map(overlay).collect()
}
