//! The rows for a thing: what its files say, and how it stands now.

use std::collections::{BTreeMap, BTreeSet};

use super::{InspectContext, helpers, origin_rows, particle};
use crate::scene::{
    Item, Property, PropertySheet, Texture, Thing, ThingData, ThingId, ThingKind, ThingState, Topic, World,
};
use crate::support::text::{all_of, counted};

pub fn sheet(context: InspectContext, id: ThingId) -> PropertySheet {
    let InspectContext { world, state, tick, .. } = context;
    let thing = &world[id];
    let mut sheet = PropertySheet::default();
    sheet.add(Topic::Identity, [Property::new("Kind", thing.type_label())]);
    sheet.append(thing.sheet());
    sheet.add(Topic::Identity, state_row(thing, &state[id]));
    sheet.add(Topic::Identity, blocked_legs(context, id));
    sheet.add(Topic::Identity, [Property::new("Search key", world.key_of(id))]);
    sheet.append(particle::sheet(context, id));

    let position = state.position(world, id, tick);
    sheet.add(Topic::Place, (position != thing.position).then(|| Property::lengths("Now at", position.to_array())));
    if !thing.rig.acts.is_empty() {
        let playing = context.playing(id).map_or("nothing", |clip| &world[clip].name);
        sheet.add(Topic::Animation, [Property::new("Playing", playing)]);
    }
    sheet.add(Topic::Texture, textures(world, thing));
    sheet.add(Topic::Geometry, geometry(world, thing));
    if thing.kind == ThingKind::Door {
        let frame_row = |quad| Property::new("Door frame", format!("Quad {quad}")).with_link(Item::Quad(quad));
        sheet.add(Topic::Relations, helpers::frames_of(world, id).into_iter().map(frame_row));
    }
    sheet
}

fn state_row(thing: &Thing, own: &ThingState) -> Option<Property> {
    let either = |switch: Option<bool>, [on, off]: [&'static str; 2]| switch.map(|is_on| if is_on { on } else { off });
    let words = [
        (!own.exists).then_some("not in the level now"),
        (own.exists && own.is_hidden).then_some("hidden"),
        either(own.is_locked, ["locked", "unlocked"]),
        either(thing.open_frame().map(|_| own.animation.opening > 0), ["open", "shut"]),
        own.is_jammed.then_some("jammed"),
        either(own.is_active.filter(|_| thing.particle().is_none()), ["active", "inactive"]),
        own.is_used.then_some("has been set off"),
    ];
    let words: Vec<&str> = words.into_iter().flatten().collect();
    (!words.is_empty()).then(|| Property::new("State", words.join(", ")))
}

/// Gives each reason why a path cannot be walked, with the steps that it bars.
fn blocked_legs(InspectContext { world, simulation, .. }: InspectContext, id: ThingId) -> Vec<Property> {
    let Some(patrol) = world[id].route().and_then(|_| simulation.patrols(world).get(id)) else { return Vec::new() };
    let numbers: Vec<usize> = world[id].route_step_numbers().collect();
    let mut steps_by_reason: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
    for leg in &patrol.blocked {
        steps_by_reason.entry(&leg.failure.reason).or_default().extend(numbers.get(leg.goal));
    }
    let row = |(reason, steps): (&str, BTreeSet<usize>)| {
        let noun = if steps.len() == 1 { "step" } else { "steps" };
        Property::new("Blocked", format!("at {noun} {}: {reason}", all_of(steps.iter())))
    };
    steps_by_reason.into_iter().map(row).collect()
}

fn textures(world: &World, thing: &Thing) -> Option<Property> {
    let of_quads = thing.baked.iter().map(|&quad| world[quad].texture);
    let used = thing.rig.parts.iter().map(|part| part.texture).chain(of_quads);
    // A door has each texture twice, for its quads and for its leaves.
    let used: BTreeMap<&str, &Texture> = used.filter_map(|id| Some((world[id].real_name()?, &world[id]))).collect();
    let row = |(texture, number): (&&Texture, u32)| {
        let texels = Property::new("Texels", texture.description());
        Property::new(format!("Texture {number}"), &texture.name)
            .with_children([texels].into_iter().chain(origin_rows(texture)))
    };
    (!used.is_empty()).then(|| Property::new("Textures", used.len()).with_children(used.values().zip(1..).map(row)))
}

fn geometry(world: &World, thing: &Thing) -> Vec<Property> {
    let mut rows = Vec::new();
    if !thing.rig.parts.is_empty() {
        let triangles = counted(thing.rig.triangle_count(&world.meshes), "triangle");
        rows.push(Property::new("Meshes", format!("{}, with {triangles}", thing.rig.parts.len())));
    }
    if world.is_oni() && !thing.baked.is_empty() {
        rows.push(Property::new("Quads", thing.baked.len()).with_suffix("built into the level"));
    }
    if let ThingData::Walkmesh(triangles) = &thing.data {
        rows.push(Property::new("Triangles", triangles.len()));
    }
    // The box of a bare marker is the viewer's own, and says nothing of the level.
    if !rows.is_empty() || !thing.is_marked() {
        rows.push(Property::lengths("Box size", thing.bounds.size().to_array()));
    }
    rows
}
