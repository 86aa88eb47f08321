//! A field's model under its own lights: the real one, or a pawn that stands in for it.

use std::f32::consts::TAU;

use glam::{Affine3A, I16Vec3, Mat3, Quat, Vec2, Vec3, vec2, vec3};
use serde::{Deserialize, Serialize};

use super::model_files::ModelFiles;
use super::rigs::{self, FieldRigBuilder};
use super::space::to_world;
use crate::formats::ff7::Model;
use crate::formats::ff7::script::Owner;
use crate::formats::ff7::skeleton::{Skeleton, stem};
use crate::formats::reader::padded_text;
use crate::scene::look::{Lamp, Lamps};
use crate::scene::rig::Rig;
use crate::scene::sketch::{Sketch, SketchStyle, lathe};
use crate::scene::thing::{LoaderAnimation, LoaderEntry, LoaderLight, ModelData, ModelEntity};
use crate::scene::{Property, Quad, RecordId, Rgb, Thing, ThingData, ThingKind, Variants, World};

pub const COLOUR: Rgb = [235, 235, 245];
/// The height of a stand-in at scale 1, which is three times the radius with which the game's characters collide.
pub const HEIGHT: f32 = 90.0;
/// The length of one model unit in walkmesh units, at scale 1.
const MODEL_UNIT: f32 = 4.0;

/// Radius and height of a pawn, from its foot to its crown.
const PAWN_PROFILE: [[f32; 2]; 11] = [
    [0.0, 0.0],
    [0.19, 0.01],
    [0.17, 0.08],
    [0.11, 0.36],
    [0.15, 0.58],
    [0.13, 0.67],
    [0.05, 0.72],
    [0.11, 0.77],
    [0.135, 0.86],
    [0.1, 0.96],
    [0.0, 1.0],
];
const PAWN_SIDES: usize = 12;

/// How a light's vector maps onto the walkmesh.
#[derive(Clone, Copy, Default, clap::ValueEnum, Serialize, Deserialize)]
pub enum LightAxes {
    /// (x, z, -y), worked out from the game's code
    #[default]
    Derived,
    /// (-x, -y, z), as the early description has it
    Early,
}

impl LightAxes {
    pub fn of_variant(variant: usize) -> Self {
        if variant == 0 { Self::Derived } else { Self::Early }
    }

    /// The direction towards a light, or zero for a light that is switched off.
    pub fn direction(self, stored: [i16; 3]) -> Vec3 {
        self.world_from_stored().mul_vec3(I16Vec3::from(stored).as_vec3()).normalize_or_zero()
    }

    /// A stored vector that is as long as the old one, and points towards a light in this direction.
    pub fn turned(self, stored: [i16; 3], direction: Vec3) -> [i16; 3] {
        let length = I16Vec3::from(stored).as_vec3().length().min(i16::MAX.into());
        (self.world_from_stored().transpose() * direction * length).round().as_i16vec3().into()
    }

    fn world_from_stored(self) -> Mat3 {
        let in_field = match self {
            Self::Derived => [Vec3::X, Vec3::NEG_Z, Vec3::Y],
            Self::Early => [Vec3::NEG_X, Vec3::NEG_Y, Vec3::Z],
        };
        let [x, y, z] = in_field.map(to_world);
        Mat3::from_cols(x, y, z)
    }

    pub fn variants() -> Variants {
        Variants {
            title: "Light axes".into(),
            note: "The sources disagree on how a light's vector maps onto the walkmesh, \
                   and neither mapping has been compared with the running game."
                .into(),
            labels: vec!["(x, z, -y)".into(), "(-x, -y, z), the early description's".into()],
        }
    }
}

pub struct FieldFigure<'a> {
    pub index: usize,
    pub label: String,
    pub model: &'a Model,
    pub owner: Option<&'a Owner>,
    pub feet: Vec3,
    pub scale: f32,
    pub light_axes: LightAxes,
}

impl FieldFigure<'_> {
    fn lamps(&self) -> Lamps {
        let lamps = self
            .model
            .lights
            .map(|light| Lamp { colour: light.colour, towards: self.light_axes.direction(light.direction) });
        Lamps { ambient: self.model.ambient, lamps }
    }

    fn shade(&self, normal: Vec3) -> Rgb {
        (self.lamps().light(normal) * 255.0 + 1e-3).to_array().map(|channel| channel as u8)
    }

    /// Unturned, a model faces -y, which is +z here.
    fn turn(&self) -> Quat {
        Quat::from_rotation_y(f32::from(self.owner.map_or(0, |owner| owner.facing)) / 256.0 * TAU)
    }

    fn world_from_model(&self) -> Affine3A {
        let size = Vec3::splat(self.scale * MODEL_UNIT);
        Affine3A::from_scale_rotation_translation(size, self.turn(), self.feet) * rigs::upright()
    }

    /// Gives a rig that was built earlier the place and the size that the model has now.
    pub fn standing(&self, mut rig: Rig) -> Rig {
        rig.joints[0].offset = self.world_from_model();
        rig
    }

    /// Builds the model's rig, or `None` if no part of the model can be shown in a pose.
    pub fn rig(&self, world: &mut World, rigger: &mut FieldRigBuilder, files: &ModelFiles) -> Option<Rig> {
        let skeleton =
            rigger.tolerate(files.parse(stem(&padded_text(&self.model.skeleton)), "hrc", Skeleton::parse))?;
        let names: Vec<String> = self.model.animations.iter().map(|animation| padded_text(&animation.name)).collect();
        let stems: Vec<&str> = names.iter().map(|name| stem(name)).collect();
        let mut rig = rigger.rig(world, &skeleton, &stems, self.world_from_model());

        let idle = stems.get(self.owner.map_or(0, |owner| owner.idle.into()));
        if let Some(&idle) =
            rig.acts.iter().find(|&&act| idle.is_some_and(|idle| world[act].name.eq_ignore_ascii_case(idle)))
        {
            for motion in rig.joints.iter_mut().filter_map(|joint| joint.motion.as_mut()) {
                motion.clip = idle;
            }
        }
        (!rig.parts.is_empty() && (!rig.acts.is_empty() || skeleton.bones.len() == 1)).then_some(rig)
    }

    fn quads(&self) -> Vec<Quad> {
        let turn = self.turn();
        let place = |local: Vec3| self.feet + turn * local * self.scale * HEIGHT;
        let pawn = lathe(&PAWN_PROFILE.map(Vec2::from), PAWN_SIDES).into_iter().map(|facet| Quad {
            shades: facet.normals.map(|normal| self.shade(turn * normal)),
            ..Quad::plain(&facet.corners.map(place)[..facet.corner_count], [0; 3])
        });
        let rim = [vec2(0.05, 0.86), vec2(0.0, 0.91), vec2(-0.05, 0.86), vec2(0.0, 0.81)];
        let nose = (0..4).map(|side| {
            let facet = Quad::plain(
                &[rim[side].extend(0.1), rim[(side + 1) % 4].extend(0.1), vec3(0.0, 0.85, 0.25)].map(place),
                [0; 3],
            );
            Quad { shades: [self.shade(facet.plane.normal); 4], ..facet }
        });
        pawn.chain(nose).collect()
    }

    /// Without a rig, a pawn stands in for the model, and its quads are added to the sketch.
    pub fn thing(&self, sketch: &mut Sketch, rig: Option<Rig>) -> Thing {
        let number = self.index as u32;
        let pawn = if rig.is_some() { Vec::new() } else { self.quads() };
        let quads = pawn.into_iter().map(|quad| Quad { object: Some(number), ..quad });
        let data = ModelData {
            lamps: self.lamps(),
            height: Some(self.scale * HEIGHT),
            entry: Some(loader_entry(self.model)),
            entity: self.owner.map(entity),
        };
        let mut thing = Thing {
            kind: ThingKind::Model,
            record: RecordId::Number(number),
            id: Some(number),
            class: Some(padded_text(&self.model.skeleton)),
            position: self.feet,
            orientation: self.turn(),
            data: ThingData::Model(data.into()),
            ..sketch.thing_of_quads(self.label.clone(), COLOUR, quads, SketchStyle::Opaque)
        };
        if let Some(rig) = rig {
            rigs::set_rig(&sketch.world, &mut thing, rig);
        }
        thing
    }
}

fn entity(owner: &Owner) -> ModelEntity {
    ModelEntity {
        name: owner.entity.clone(),
        is_placed: owner.place.is_some(),
        triangle: owner.place.and_then(|place| place.triangle),
        party_member: owner.party_member,
        facing: owner.facing,
        is_hidden: owner.hidden,
    }
}

fn loader_entry(model: &Model) -> LoaderEntry {
    let animations = model.animations.iter();
    LoaderEntry {
        name: padded_text(&model.name),
        unknown: model.unknown,
        skeleton: padded_text(&model.skeleton),
        scale: padded_text(&model.scale_text),
        lights: model.lights.map(|light| LoaderLight { colour: light.colour, vector: light.direction }),
        ambient: model.ambient,
        animations: animations
            .map(|own| LoaderAnimation { name: padded_text(&own.name), unknown: own.unknown })
            .collect(),
    }
}

/// The inspector's rows for a model, which `dump` prints too.
pub fn model_properties(model: &Model) -> Vec<Property> {
    loader_entry(model).rows()
}
