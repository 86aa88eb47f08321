//! What the inspector and `pick` say about an item, or about many.

pub mod fields;
mod helpers;
pub mod many;
pub mod mentions;
mod particle;
mod quad;
pub mod quad_flags;
mod thing;
mod volume;

use glam::Vec3;

use super::relations::{self, RelationGroup};
use crate::play::Simulation;
use crate::play::particles::Patience;
use crate::scene::{ClipId, Item, Property, PropertySheet, Ray, State, Texture, ThingId, Topic, World};

/// A world as it stands at one tick. The state and the tick are the simulation's.
#[derive(Clone, Copy)]
pub struct InspectContext<'a> {
    pub world: &'a World,
    pub simulation: &'a Simulation,
    pub state: &'a State,
    pub tick: u32,
    /// How long to wait for the exact count of an effect's particles.
    pub patience: Patience,
}

impl<'a> InspectContext<'a> {
    pub fn new(world: &'a World, simulation: &'a Simulation) -> Self {
        Self { world, simulation, state: simulation.state(), tick: simulation.tick(), patience: Patience::Endless }
    }

    /// The animation that a model plays: the one that the user chose, or else its own.
    pub fn playing(self, id: ThingId) -> Option<ClipId> {
        let own = self.world[id].rig.joints.first().and_then(|root| Some(root.motion?.clip));
        self.state[id].animation.act.or(own)
    }
}

/// Names an item above its rows, such as `Quad 12` or `Ghost between BNV 3 and 7`.
pub fn heading(world: &World, item: Item) -> String {
    match item {
        Item::Quad(id) => helpers::name(world, id).unwrap_or_else(|| format!("{} {id}", quad::noun(&world[id]))),
        Item::Thing(id) => world[id].label.clone(),
        Item::Volume(id) => format!("BNV {id}"),
        Item::Tile(_) => "Background tile".into(),
    }
}

/// Names an item where its rows are not in sight, so a quad always starts with its index.
pub fn title(world: &World, item: Item) -> String {
    if let Item::Quad(id) = item
        && let Some(name) = helpers::name(world, id)
    {
        return format!("Quad {id} ({name})");
    }
    heading(world, item)
}

/// The item's own rows, and what it is tied to.
pub fn sheet(context: InspectContext, item: Item) -> PropertySheet {
    let world = context.world;
    let mut sheet = match item {
        Item::Quad(id) => quad::sheet(context, id),
        Item::Thing(id) => thing::sheet(context, id),
        Item::Volume(id) => volume::sheet(world, id),
        Item::Tile(id) => {
            world.backdrop.painting.as_ref().map(|painting| painting.tiles[id.index()].sheet()).unwrap_or_default()
        }
    };
    for RelationGroup { topic, title, relations } in relations::of(context, item) {
        let entries =
            relations.into_iter().map(|relation| Property { link: relation.to, ..Property::entry(relation.words) });
        sheet.add(topic, [Property::list(title, entries)]);
    }
    sheet
}

/// Like [`sheet`], with the rows for the point at which a click hit the item, if one did.
pub fn clicked_sheet(context: InspectContext, item: Item, point: Option<Vec3>) -> PropertySheet {
    let mut sheet = sheet(context, item);
    let Some(point) = point else { return sheet };
    sheet.add(Topic::Click, [Property::lengths("Point", point.to_array())]);
    let world = context.world;
    if let Item::Quad(id) = item
        && world[world[id].texture].real_name().is_some()
    {
        let normal = world[id].area_vector().normalize_or_zero();
        let hit = world[id].intersect(&Ray::new(point + normal, -normal, 2.0));
        sheet.add(Topic::Click, hit.map(|hit| Property::numbers("UV", hit.uv.to_array())));
    }
    sheet
}

/// The rows of [`sheet`], without their groups.
pub fn everything(context: InspectContext, item: Item) -> Vec<Property> {
    sheet(context, item).into_rows()
}

/// Says which file a texture came from, and which it overrode.
fn origin_rows(texture: &Texture) -> impl Iterator<Item = Property> {
    let files = texture.files.iter().enumerate();
    let files = files.map(|(index, file)| Property::new(if index == 0 { "From" } else { "Overrides" }, file));
    files.chain(texture.whereabouts().map(|words| Property::new("Note", words)))
}
