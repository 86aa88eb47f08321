//! The rows for a quad.

use super::{InspectContext, helpers, origin_rows, quad_flags};
use crate::play::collision;
use crate::scene::{Item, Property, PropertySheet, Quad, QuadId, Surface, Texture, ThingData, Topic, World};

/// A walkmesh's elements are known as triangles; a level's are quads even with three corners.
pub fn noun(quad: &Quad) -> &'static str {
    if quad.corner_count() == 3 && quad.stored_flags.is_empty() { "Triangle" } else { "Quad" }
}

pub fn sheet(InspectContext { world, state, .. }: InspectContext, id: QuadId) -> PropertySheet {
    let quad = &world[id];
    let mut sheet = PropertySheet::default();
    sheet.add(Topic::Identity, [Property::new(noun(quad), id)]);
    if let Some(cause) = world.broken.get(&id) {
        sheet.add(Topic::Identity, [Property::new("Broken", cause)]);
        return sheet;
    }
    sheet.add(Topic::Identity, helpers::rows(world, id));
    if world.is_oni() {
        sheet.add(Topic::Identity, [quad_flags::names_row(quad)]);
        sheet.add(Topic::Identity, names(world, id));
        sheet.add(Topic::Identity, [quad_flags::bits_row(quad)]);
    }
    sheet.add(Topic::Identity, state.hidden.contains(id.index()).then(|| Property::new("State", "hidden")));

    let texture = &world[state.repaints.texture_of(world, id)];
    if texture.real_name().is_some() {
        sheet.add(Topic::Texture, texture_rows(quad, texture));
    }

    let stops = world.has_collision().then(|| Property::new("Stops", collision::describe(world, state, id)));
    sheet.add(Topic::Geometry, stops);
    sheet.add(Topic::Geometry, geometry(quad));
    if let Some(frame) = world.oni().and_then(|oni| oni.door_frames.get(&id)) {
        let centre = Property::lengths("Frame centre", frame.centre.to_array());
        sheet.add(Topic::Geometry, [centre, Property::lengths("Frame size", frame.size.to_array())]);
    }
    if let Some(ThingData::Walkmesh(triangles)) = world.owner_of(id).map(|owner| &world[owner].data) {
        sheet.append(triangles[id.index()].sheet());
    }

    // A portal lies between two volumes, which its identity names.
    let volume = world.volume_of(id).filter(|_| !quad.is(Surface::GHOST | Surface::STAIR_END));
    let faced = |volume| Property::new("Faces into", format!("BNV {volume}")).with_link(Item::Volume(volume));
    sheet.add(Topic::Relations, volume.map(faced));
    sheet
}

fn names(world: &World, id: QuadId) -> impl Iterator<Item = Property> {
    let object = world[id].object.map(|object| format!("{} ({object:#010x})", world.object_name(object)));
    let object_row = Property::new("Object id", object.as_deref().unwrap_or("none"));
    let name = world.debug_name(id);
    let rows = [
        Some(object_row.with_link(world.owner_of(id).map(Item::Thing))),
        world.script_id(id).map(|id| Property::new("Script id", id)),
        name.map(|name| Property::new("Name", name.object)),
        name.map(|name| Property::new("Source file", name.file)),
    ];
    rows.into_iter().flatten().filter(|row| !row.is_blank())
}

fn per_corner(quad: &Quad, name: &str, row: impl Fn(String, usize) -> Property) -> Property {
    let corners = (0..quad.corner_count()).map(|corner| row(format!("Corner {}", corner + 1), corner));
    Property::new(name, format!("{} corners", quad.corner_count())).with_children(corners)
}

fn texture_rows(quad: &Quad, texture: &Texture) -> Vec<Property> {
    let mut rows = vec![Property::new("Texture", &texture.name), Property::new("Texels", texture.description())];
    rows.extend(origin_rows(texture));
    rows.push(per_corner(quad, "Shades", |name, corner| Property::colour(name, quad.shades[corner])));
    rows.push(per_corner(quad, "UVs", |name, corner| Property::numbers(name, quad.uvs[corner].to_array())));
    rows
}

fn geometry(quad: &Quad) -> [Property; 6] {
    let corner_row = |name, corner: usize| Property::lengths(name, quad.corners[corner].to_array());
    [
        Property::lengths("Centre", quad.centre().to_array()),
        Property::lengths("Box size", quad.bounds().size().to_array()),
        Property::numbers("Area", [quad.area_vector().length()]).with_suffix("square units"),
        Property::numbers("Normal", quad.plane.normal.to_array()),
        Property::lengths("Plane offset", [quad.plane.offset]),
        per_corner(quad, "Corners", corner_row),
    ]
}
