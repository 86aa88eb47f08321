//! Particles, through the real files. A class is written as the built-in level's recipes are.

mod classes;
mod drawing;
mod effects;
mod frames;
mod tools;

use std::sync::Arc;

use glam::{Vec2, Vec3, vec3};

use super::kit::*;
use crate::demo::draft::Draft;
use crate::formats::oni::objects::Details;
use crate::formats::oni::texture::TextureFlags;
use crate::play::particles::{Effect, EffectSource};
use crate::scene::{Aabb, ThingId, ThingKind, World};

/// Looks along -z at the middle of the room, from 50 units away.
pub const AT_THE_MIDDLE: &str = "--camera 0,0,50,0,0";

/// Emits a spark in each step, which rises at 60 units a second for a sixth of a second.
pub const JET: &str = r#"
    [jet]
    flags = "NEVER_DRAWN | HAS_AXES"
    on.start = [{ do = "start_emitter", with = [0] }]
    on.stop = [{ do = "stop_emitter", with = [0] }]
    emitters = [{ class = "spark", flags = "ON_AT_FIRST", rate = ["steady", [0.0]], speed = 60.0 }]
    [spark]
    flags = "HAS_VELOCITY"
    texture = "WHITE"
    life = 0.1667
    on.update = [{ do = "move" }]
"#;

/// A grey box from -60 to 60, with these classes. They can use the textures WHITE and LIGHT, which is added.
pub fn room(classes: &str) -> Draft {
    let mut draft = draft();
    paint(&mut draft, "WHITE", [255; 4], TextureFlags::empty());
    paint(&mut draft, "LIGHT", [255; 4], TextureFlags::ADDITIVE);
    closed_box(&mut draft, Aabb::default().grown(60.0), GREY);
    add_classes(&mut draft, classes);
    draft
}

fn add_classes(draft: &mut Draft, classes: &str) {
    crate::demo::particles::add_classes(draft, &toml::from_str(classes).unwrap()).unwrap();
}

/// The record's tag is its class.
pub fn place(draft: &mut Draft, class: &str, position: Vec3) {
    let details = Details::Particle { class: class.into(), tag: class.into(), flags: 0, decal_size: Vec2::ONE };
    draft.add_object(position, 0.0, details);
}

/// The room with one record in its middle, and a script.
fn with_one(classes: &str, class: &str, script: &str) -> Arc<World> {
    let mut draft = room(classes);
    place(&mut draft, class, Vec3::ZERO);
    scripted(&draft.finish().unwrap(), script)
}

fn first(world: &World) -> ThingId {
    world.things_with(ThingKind::Particle, None)[0]
}

/// Where the first record's particles are, oldest first.
fn positions(world: &Arc<World>, options: &str) -> Vec<Vec3> {
    let simulation = view(world, options).time.simulate(world);
    let Some(source) = EffectSource::of(world, simulation.state(), first(world)) else { return Vec::new() };
    Effect::at(&source, simulation.tick()).particles(&source).map(|(.., pose)| pose.position).collect()
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.distance(expected) < 0.02, "{found} is not {expected}");
}
