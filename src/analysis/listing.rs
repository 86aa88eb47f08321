//! What `objects` says about each thing.

use glam::Vec3;
use serde::Serialize;

use crate::formats::oni::events::EventRecord;
use crate::scene::{Aabb, State, ThingId, ThingKey, ThingKind, World};

#[derive(Debug, Serialize)]
pub struct ListedThing {
    pub key: ThingKey,
    pub kind: &'static str,
    pub name: Option<String>,
    pub class: Option<String>,
    pub id: Option<u32>,
    pub object_id: Option<u32>,
    pub script_id: Option<u32>,
    pub position: Vec3,
    pub present: bool,
    pub locked: Option<bool>,
    pub active: Option<bool>,
    #[serde(rename = "box")]
    pub bounds: Option<[f32; 6]>,
    pub route: Option<Vec<Vec3>>,
    pub loops_to: Option<usize>,
    pub beams: Option<Vec<[f32; 6]>>,
    /// The thing's events, each as its type's number and its argument.
    pub events: Option<Vec<(u16, ListedArgument)>>,
    pub label: String,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum ListedArgument {
    None,
    Function(String),
    Id(u16),
}

impl ListedArgument {
    fn of(event: &EventRecord) -> Self {
        match event {
            EventRecord::Nothing => Self::None,
            EventRecord::Script(name) => Self::Function(name.clone()),
            EventRecord::Switch { id, .. } => Self::Id(*id),
        }
    }
}

pub fn entry(world: &World, state: &State, id: ThingId, tick: u32) -> ListedThing {
    let thing = &world[id];
    let pose = state.posed(world, id, tick);
    let of_quads = (!thing.is_marked()).then_some(thing.bounds);
    let beams = state.beams(world, id, &pose, tick).map(|(_, ends)| bytemuck::cast(ends));
    let events = thing.events().map(|event| (event.record.code(), ListedArgument::of(event.record)));
    ListedThing {
        key: world.key_of(id).clone(),
        kind: thing.kind.name(),
        name: thing.name.clone(),
        class: thing.class.clone(),
        id: thing.id,
        object_id: thing.object_id(),
        script_id: thing.script_id(),
        position: state.position(world, id, tick),
        present: state.is_present(world, id),
        locked: state[id].is_locked,
        active: state[id].is_active,
        bounds: thing.rig.tight_bounds(&world.meshes, &pose).or(of_quads).map(Aabb::to_array),
        route: thing.route().map(|route| route.points.clone()),
        loops_to: thing.route().and_then(|route| route.loops_to),
        beams: (thing.kind == ThingKind::Trigger).then(|| beams.collect()),
        events: matches!(thing.kind, ThingKind::Door | ThingKind::Console | ThingKind::Trigger)
            .then(|| events.collect()),
        label: thing.label.clone(),
    }
}
