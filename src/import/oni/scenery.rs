//! The things of an Oni level that no edit changes: moving objects, corpses, the level's particles and cameras.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::models::ModelBuilder;
use super::records;
use super::rigs::CharacterModel;
use super::things::fit_to_rig;
use crate::formats::oni::animation::{AnimationFlags, RigidAnimation};
use crate::formats::oni::particle::ParticleRecord;
use crate::formats::oni::scenery::{Extra, Mover, Scenery};
use crate::scene::particles::PlacedParticle;
use crate::scene::thing::{MissingReference, MoverAnimation, ThingData};
use crate::scene::{RecordId, Rgb, Thing, ThingKind, Things};

#[derive(Default, Serialize, Deserialize)]
pub struct SceneryThings {
    pub fixtures: Things,
    pub extras: Vec<ScriptedCharacter>,
    pub cameras: Things,
}

/// A character that scripts create at a flag, wherever that is.
#[derive(Serialize, Deserialize)]
pub struct ScriptedCharacter {
    pub name: String,
    pub id: u16,
    pub flag: u16,
    pub class: Option<String>,
    pub model: Option<CharacterModel>,
}

impl SceneryThings {
    pub fn new(models: &mut ModelBuilder, scenery: &Scenery) -> Self {
        let mut things = Self::default();
        let has_unresolved_meshes = models.world.load.unresolved.iter().any(|name| name.starts_with("M3G"));
        for record in scenery.movers.iter().filter(|mover| mover.door == 0) {
            let mut thing = mover(models, record);
            if record.meshes.is_empty() && has_unresolved_meshes {
                thing.missing.push(MissingReference::Mesh);
            }
            let space = thing.rig.root(&models.world.clips, &Default::default(), 0).unwrap_or_default();
            things.fixtures.push(fit_to_rig(models.world, thing));
            for (hanging, after_carrier) in record.particles.iter().zip(1..) {
                things.fixtures.push(particle(hanging, space, Some(after_carrier)));
            }
        }
        for corpse in &scenery.corpses {
            let position = corpse.limbs[0].translation.into();
            let thing = marker(ThingKind::Corpse, ThingData::Corpse, &corpse.name, position, [165, 100, 95]);
            let thing = Thing { class: Some(corpse.class.name.clone()), rig: models.corpse(corpse), ..thing };
            things.fixtures.push(fit_to_rig(models.world, thing));
        }
        for record in &scenery.particles {
            things.fixtures.push(particle(record, Affine3A::IDENTITY, None));
        }
        things.extras = scenery.extras.iter().map(|extra| ScriptedCharacter::new(models, extra)).collect();
        for animation in &scenery.named_animations {
            models.rigid_clip(animation);
        }
        for animation in &scenery.free_animations {
            // Scripts may give any of these to a mover. Those in the world's space are also cameras.
            models.rigid_clip(animation);
            if !animation.flags.contains(AnimationFlags::LOCAL) {
                things.cameras.push(camera(models, animation));
            }
        }
        things
    }
}

impl ScriptedCharacter {
    fn new(models: &mut ModelBuilder, extra: &Extra) -> Self {
        Self {
            name: extra.name.clone(),
            id: extra.id,
            flag: extra.flag,
            class: records::non_empty(&extra.class_name),
            model: extra.class.as_ref().map(|class| models.character(class)),
        }
    }
}

fn mover(models: &mut ModelBuilder, mover: &Mover) -> Thing {
    let rig = models.mover(mover.origin, mover.animation.as_ref(), &mover.meshes);
    let mut pose = Vec::new();
    rig.pose(&models.world.clips, &Default::default(), 0, &mut pose);
    let animation = mover.animation.as_ref().map(|animation| MoverAnimation {
        name: animation.name.clone(),
        frames: animation.frames.into(),
        starts_by_itself: animation.flags.contains(AnimationFlags::STARTS_BY_ITSELF),
    });
    let data = ThingData::Mover { script_id: mover.script_id, blocks: mover.blocks, animation };
    let thing = marker(ThingKind::Mover, data, &mover.name, pose[0].translation.into(), [110, 240, 195]);
    Thing { record: RecordId::named(&format!("{}-{}", mover.name, mover.script_id)), rig, ..thing }
}

fn particle(record: &ParticleRecord, space: Affine3A, after_carrier: Option<u32>) -> Thing {
    let position = (space * record.matrix).translation.into();
    let data = ThingData::Particle(PlacedParticle { record: record.clone(), after_carrier }.into());
    let mut thing = marker(ThingKind::Particle, data, &record.tag, position, records::PARTICLE_COLOUR);
    thing.record = RecordId::placed(&record.class, position);
    thing.class = Some(record.class.clone());
    thing.label = record.class.clone();
    thing
}

fn camera(models: &mut ModelBuilder, animation: &Arc<RigidAnimation>) -> Thing {
    let path = animation.keys.iter().map(|key| key.position).collect();
    let data = ThingData::Camera { frames: animation.frames.into(), path };
    let thing = marker(ThingKind::Camera, data, &animation.name, animation.keys[0].position, [200, 200, 255]);
    let rig = models.mover(Affine3A::IDENTITY, Some(animation), &[]);
    Thing { record: RecordId::named(&animation.name), rig, ..thing }
}

/// Starts a thing that is not a placed object.
pub fn marker(kind: ThingKind, data: ThingData, name: &str, position: Vec3, colour: Rgb) -> Thing {
    let record = RecordId::placed(name, position);
    let mut thing = Thing { kind, record, name: records::non_empty(name), position, colour, data, ..Thing::default() };
    thing.label = if name.is_empty() { thing.type_name() } else { name }.into();
    records::set_marker(&mut thing, records::MARKER_SIZE);
    thing
}
