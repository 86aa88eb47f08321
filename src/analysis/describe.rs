//! What the inspector and `pick` say about a thing.

use super::relations;
use crate::play::{Simulation, collision};
use crate::scene::{Item, Property, QuadId, State, ThingData, ThingId, VolumeId, World};
use crate::support::text::{abridged, decimals};

/// A world as it stands at one tick. The state and the tick are the simulation's.
#[derive(Clone, Copy)]
pub struct InspectContext<'a> {
    pub world: &'a World,
    pub simulation: &'a Simulation,
    pub state: &'a State,
    pub tick: u32,
}

impl<'a> InspectContext<'a> {
    pub fn new(world: &'a World, simulation: &'a Simulation) -> Self {
        Self { world, simulation, state: simulation.state(), tick: simulation.tick() }
    }
}

pub fn title(world: &World, item: Item) -> String {
    match item {
        // A walkmesh's elements are known as triangles; a level's are quads even with three corners.
        Item::Quad(id) if world[id].corner_count() == 3 && world[id].stored_flags.is_empty() => {
            format!("Triangle {id}")
        }
        Item::Quad(id) => format!("Quad {id}"),
        Item::Thing(id) => world[id].label.clone(),
        Item::Volume(id) => format!("BNV {id}"),
        Item::Tile(_) => "Background tile".into(),
    }
}

pub fn properties(context: InspectContext, item: Item) -> Vec<Property> {
    match item {
        Item::Quad(id) => quad_properties(context, id),
        Item::Thing(id) => thing_properties(context, id),
        Item::Volume(id) => volume_properties(context.world, id),
        Item::Tile(id) => context
            .world
            .backdrop
            .painting
            .iter()
            .flat_map(|painting| painting.tiles[id.index()].properties())
            .collect(),
    }
}

/// The properties, then what the item is tied to.
pub fn everything(context: InspectContext, item: Item) -> Vec<Property> {
    let groups = relations::of(context, item).into_iter();
    let related = groups.map(|group| {
        Property::new(group.title, "")
            .with_children(group.relations.into_iter().map(|relation| Property::new(relation.words, "")))
    });
    properties(context, item).into_iter().chain(related).collect()
}

fn thing_properties(InspectContext { world, simulation, state, tick }: InspectContext, id: ThingId) -> Vec<Property> {
    let thing = &world[id];
    let own = &state[id];
    let either = |switch: Option<bool>, [on, off]: [&'static str; 2]| switch.map(|is_on| if is_on { on } else { off });
    let words = [
        (!own.exists).then_some("not there yet"),
        (own.exists && own.is_hidden).then_some("hidden"),
        either(own.is_locked, ["locked", "unlocked"]),
        either(thing.open_frame().map(|_| own.animation.opening > 0), ["open", "shut"]),
        either(own.is_active, ["active", "inactive"]),
        own.is_used.then_some("set off"),
    ];
    let words: Vec<&str> = words.into_iter().flatten().collect();
    let mut rows = vec![Property::new("Kind", thing.type_name()), Property::new("Key", world.key_of(id))];
    rows.extend((!words.is_empty()).then(|| Property::new("State", words.join(", "))));
    let position = state.position(world, id, tick);
    rows.extend((position != thing.position).then(|| Property::numbers("Now at", position.to_array())));
    let patrol = thing.route().and_then(|_| simulation.patrols(world).get(id));
    let blocked = patrol.iter().flat_map(|patrol| &patrol.blocked);
    let reasons: std::collections::BTreeSet<&String> = blocked.map(|leg| &leg.failure.reason).collect();
    rows.extend(reasons.into_iter().map(|reason| Property::new("Blocked", reason)));
    rows.extend(thing.properties());
    let textures: std::collections::BTreeSet<_> = thing.rig.parts.iter().map(|part| part.texture).collect();
    if !textures.is_empty() {
        let triangles = thing.rig.triangle_count(&world.meshes);
        let row = |id: crate::scene::TextureId| {
            Property::new(&world[id].name, world[id].description()).with_children(origin_rows(&world[id]))
        };
        rows.push(Property::new("Meshes", format!("{}, with {triangles} triangles", thing.rig.parts.len())));
        rows.push(Property::new("Textures", textures.len()).with_children(textures.into_iter().map(row)));
    }
    rows
}

fn origin_rows(texture: &crate::scene::Texture) -> impl Iterator<Item = Property> {
    let files = texture
        .files
        .iter()
        .enumerate()
        .map(|(index, file)| Property::new(if index == 0 { "From" } else { "Overrides" }, file));
    files.chain(texture.whereabouts().map(|words| Property::new("Note", words)))
}

fn quad_properties(InspectContext { world, state, .. }: InspectContext, id: QuadId) -> Vec<Property> {
    if let Some(cause) = world.broken.get(&id) {
        return vec![Property::new("Broken", cause)];
    }
    let quad = &world[id];
    let texture = &world[state.repaints.texture_of(world, id)];
    let is_textured = texture.real_name().is_some();
    let mut rows = Vec::new();
    rows.extend(state.hidden.contains(id.index()).then(|| Property::new("State", "hidden")));
    let or_none = |value: Option<String>| value.unwrap_or_else(|| "none".into());
    if is_textured {
        let name = world.debug_name(id);
        let bits = quad.flags | quad.stored_flags;
        let flags = bits.iter().map(|flag| {
            let when = if quad.stored_flags.contains(flag) { "" } else { ", set at load" };
            Property::new(flag.names().next().unwrap_or_else(|| "unknown".into()), format!("{:#x}{when}", flag.bits()))
        });
        rows.extend([Property::new("Texture", &texture.name), Property::new("Texels", texture.description())]);
        rows.extend(origin_rows(texture));
        rows.extend([
            Property::new(
                "Object",
                or_none(quad.object.map(|object| format!("{} ({object:#010x})", world.object_name(object)))),
            ),
            Property::new("Script id", or_none(world.script_id(id).map(|id| id.to_string()))),
            Property::new("Name", or_none(name.map(|name| name.object.into()))),
            Property::new("File", or_none(name.map(|name| name.file.into()))),
            Property::new("BNV", or_none(world.volume_of(id).map(|volume| volume.to_string()))),
            Property::new("Flags", format!("{:#010x}", quad.stored_flags.bits())).with_children(flags),
        ]);
    }
    rows.extend(world.has_collision().then(|| Property::new("Stops", collision::describe(world, state, id))));
    rows.extend(record_rows(world, id));
    let per_corner = |name: &str, row: &dyn Fn(usize) -> Property| {
        Property::new(name, "").with_children((0..quad.corner_count()).map(row))
    };
    rows.push(per_corner("Corners", &|corner| Property::numbers(corner.to_string(), quad.corners[corner].to_array())));
    if is_textured {
        rows.push(per_corner("Shades", &|corner| {
            let shade @ [r, g, b] = quad.shades[corner];
            Property::new(corner.to_string(), format!("{r}, {g}, {b}")).with_swatch(shade)
        }));
        rows.push(per_corner("UVs", &|corner| Property::numbers(corner.to_string(), quad.uvs[corner].to_array())));
    }
    rows.push(Property::numbers("Plane", quad.plane.normal.extend(quad.plane.offset).to_array()));
    rows
}

/// Lists what other records say about a quad: a door frame's box, or a walkmesh triangle's neighbours.
pub fn record_rows(world: &World, id: QuadId) -> Vec<Property> {
    if let Some(frame) = world.oni().and_then(|oni| oni.door_frames.get(&id)) {
        let rows =
            [Property::numbers("Centre", frame.centre.to_array()), Property::numbers("Size", frame.size.to_array())];
        return vec![Property::new("Door frame", "").with_children(rows)];
    }
    match world.owner_of(id).map(|owner| &world[owner].data) {
        Some(ThingData::Walkmesh(triangles)) => triangles[id.index()].rows(),
        _ => Vec::new(),
    }
}

fn volume_properties(world: &World, id: VolumeId) -> Vec<Property> {
    let volume = &world[id];
    let neighbours = volume
        .portals
        .iter()
        .map(|portal| Property::new(format!("BNV {}", portal.beyond), format!("through quad {}", portal.quad)));
    vec![
        Property::new("Kind", if volume.slope.is_some() { "stairs" } else { "room" }),
        Property::new(
            "Box",
            [volume.bounds.min, volume.bounds.max].map(|corner| decimals(corner.to_array(), ", ")).join(" to "),
        ),
        Property::new(
            "Grid",
            format!("{} x {} cells of {}", volume.grid.size.x, volume.grid.size.y, volume.grid.cell_size),
        ),
        Property::new("Neighbours", abridged(volume.portals.iter().map(|portal| portal.beyond), 12))
            .with_children(neighbours),
    ]
}
