//! What `objects` says about each thing, and about a cutscene.

use std::sync::Arc;

use glam::Vec3;
use serde::Serialize;

use crate::formats::oni::events::EventRecord;
use crate::play::Simulation;
use crate::play::particles::{Effect, EffectSource};
use crate::scene::screen::{Portrait, Screen};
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
    /// Only a particle has these keys.
    #[serde(flatten)]
    pub effect: Option<ListedEffect>,
}

#[derive(Debug, Serialize)]
pub struct ListedEffect {
    pub live: usize,
    skipped: usize,
    /// The warning with which the effect has ended, if it has.
    pub ended: Option<String>,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum ListedArgument {
    None,
    Function(String),
    Id(u16),
}

#[derive(Debug, Serialize)]
pub struct ListedCutscene {
    camera: ListedCamera,
    fade: ListedFade,
    letterbox: f32,
    subtitle: Option<Arc<str>>,
    message: Option<Arc<str>>,
    portraits: Vec<ListedPortrait>,
}

#[derive(Debug, Serialize)]
struct ListedCamera {
    eye: Vec3,
    forward: Vec3,
    up: Vec3,
    fov: f32,
}

#[derive(Debug, Serialize)]
struct ListedFade {
    colour: Vec3,
    alpha: f32,
}

#[derive(Debug, Serialize)]
struct ListedPortrait {
    name: Arc<str>,
    x: f32,
    y: f32,
}

impl ListedCutscene {
    /// `None` while the scripts have no camera.
    pub fn of(world: &World, simulation: &Simulation) -> Option<Self> {
        let camera = simulation.camera(world)?;
        let up = camera.orientation().y_axis;
        let Screen { fade_colour, fade, letterbox, subtitle, message, portraits } = simulation.screen();
        let listed = |Portrait { name, top_left, .. }| ListedPortrait { name, x: top_left.x, y: top_left.y };
        Some(Self {
            camera: ListedCamera { eye: camera.position, forward: camera.forward(), up, fov: camera.fov },
            fade: ListedFade { colour: fade_colour, alpha: fade },
            letterbox,
            subtitle,
            message,
            portraits: portraits.into_iter().map(listed).collect(),
        })
    }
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
    let running = EffectSource::of(world, state, id).map(|source| (Effect::at(&source, tick), source));
    let of_particles = running.as_ref().and_then(|(effect, source)| effect.bounds(source));
    let effect = thing.particle().zip(world.particles()).map(|(placed, library)| ListedEffect {
        live: running.as_ref().map_or(0, |(effect, _)| effect.live()),
        skipped: library.find(&placed.record.class).map_or(0, |class| library.skipped(class).count()),
        ended: running.and_then(|(effect, _)| Some(effect.fault()?.warning(world, id))),
    });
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
        bounds: thing.rig.tight_bounds(&world.meshes, &pose).or(of_quads).or(of_particles).map(Aabb::to_array),
        route: thing.route().map(|route| route.points.clone()),
        loops_to: thing.route().and_then(|route| route.loops_to),
        beams: (thing.kind == ThingKind::Trigger).then(|| beams.collect()),
        events: matches!(thing.kind, ThingKind::Door | ThingKind::Console | ThingKind::Trigger)
            .then(|| events.collect()),
        label: thing.label.clone(),
        effect,
    }
}
