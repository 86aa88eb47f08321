//! Names the quads that are never drawn by what they are for: a portal by its BNVs, and a door frame by its door.

use std::collections::BTreeSet;

use crate::scene::{Item, Property, QuadId, Surface, ThingData, ThingId, ThingKind, VolumeId, World};
use crate::support::text::all_of;

/// A door's position is the middle of its sill. It may lie this far outside its frame's box, in a thick wall.
const SILL_MARGIN: f32 = 6.0;
/// The game's own match between a door's centre and its frame's is exact, but for rounding.
const SAME_CENTRE: f32 = 0.02;
/// A portal joins two BNVs. Only a damaged file has one that joins more than this.
const MOST_JOINED: usize = 8;

/// Returns `None` for a quad that is neither a portal nor a door frame.
pub fn name(world: &World, id: QuadId) -> Option<String> {
    let quad = &world[id];
    if quad.is(Surface::DOOR_FRAME) {
        let door = door_of(world, id);
        return Some(
            door.map_or("Door frame without a door".into(), |door| format!("Frame of door {}", world[door].label)),
        );
    }
    if !quad.is(Surface::GHOST | Surface::STAIR_END) {
        return None;
    }
    let noun = if quad.is(Surface::STAIR_END) { "Stair end" } else { "Ghost" };
    Some(match joined(&crossings(world, id))[..] {
        [] => format!("{noun} that joins no BNVs"),
        [only] => format!("{noun} from BNV {only} to itself"),
        ref several => format!("{noun} between BNV {}", all_of(several.iter())),
    })
}

/// Links to what the quad is named by.
pub fn rows(world: &World, id: QuadId) -> Vec<Property> {
    let mut rows = Vec::new();
    if world[id].is(Surface::DOOR_FRAME) {
        let door = door_of(world, id);
        rows.extend(door.map(|door| Property::new("Door", &world[door].label).with_link(Item::Thing(door))));
    }
    let crossings = crossings(world, id);
    if !crossings.is_empty() {
        let entry = |volume| Property::entry(format!("BNV {volume}")).with_link(Item::Volume(volume));
        rows.push(Property::list("Joins", joined(&crossings).into_iter().map(entry)));
    }
    if let [[from, to]] = crossings[..] {
        rows.push(Property::new("One way", format!("only from BNV {from} to BNV {to}")));
    }
    rows
}

/// Each way through a portal, as the volume that it leaves and the one that it enters.
fn crossings(world: &World, id: QuadId) -> Vec<[VolumeId; 2]> {
    let own = world.volumes.portals().filter(|(_, portal)| portal.quad == id);
    own.map(|(from, portal)| [from, portal.beyond]).collect()
}

fn joined(crossings: &[[VolumeId; 2]]) -> Vec<VolumeId> {
    BTreeSet::from_iter(crossings.as_flattened()).into_iter().copied().take(MOST_JOINED).collect()
}

/// The game finds a frame by its centre, in a table that mods leave empty. The door that stands in the frame serves then.
fn door_of(world: &World, frame: QuadId) -> Option<ThingId> {
    let doors = || world.things_with(ThingKind::Door, None).iter().copied();
    let listed = world.oni().and_then(|oni| oni.door_frames.get(&frame));
    let has_same_centre = |&door: &ThingId| match (&world[door].data, listed) {
        (ThingData::Door { record, .. }, Some(listed)) => record.centre.distance(listed.centre) < SAME_CENTRE,
        _ => false,
    };
    let nearest = || {
        let bounds = world[frame].bounds();
        let sill = bounds.centre().with_y(bounds.min.y);
        let distance = |&door: &ThingId| world[door].position.distance(sill);
        let near = doors().filter(|&door| bounds.distance(world[door].position) <= SILL_MARGIN);
        near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    };
    let owner = || world.owner_of(frame).filter(|&owner| world[owner].kind == ThingKind::Door);
    doors().find(has_same_centre).or_else(owner).or_else(nearest)
}

/// The frames that a door stands in.
pub fn frames_of(world: &World, door: ThingId) -> Vec<QuadId> {
    const MOST_TRIED: usize = 16;
    let position = world[door].position;
    let is_near =
        |&id: &QuadId| world[id].is(Surface::DOOR_FRAME) && world[id].bounds().distance(position) <= SILL_MARGIN;
    let near = world.derived.helpers.iter().copied().filter(is_near).take(MOST_TRIED);
    near.filter(|&frame| door_of(world, frame) == Some(door)).collect()
}
