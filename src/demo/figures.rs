//! Turns the plan's figures into classes of characters, and their poses into animations.
//!
//! A pose says where the feet are, and the legs are bent to reach them. So a foot that is on the ground stays put.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{Quat, Vec2, Vec3, vec3};

use super::models::Modeller;
use super::plan::{BonePlan, Plan, rotation};
use crate::formats::oni::body::{AnimationRole, BodyAnimation, BodyBone, TrackKey};
use crate::formats::oni::classes::{CharacterClass, Limb};

/// A part of a figure that has this texture gets the figure's own cloth instead.
const CLOTH: &str = "PLASTER";
const SWAY_FRAMES: u32 = 300;
const FRAMES_PER_SWAY_KEY: usize = 15;
/// How far an ankle is above the sole.
pub const ANKLE_HEIGHT: f32 = 0.8;
/// Rotations are rounded to this many steps, which halves their size in the zip.
const ROTATION_STEPS: f32 = 2048.0;
pub const SIDES: [&str; 2] = ["left", "right"];

pub struct Figure<'a> {
    pub name: &'a str,
    cloth: &'a str,
    pub carries: bool,
    pub bones: Vec<&'a BonePlan>,
    parents: Vec<Option<usize>>,
    /// The left and the right thigh, shin and foot.
    legs: [[usize; 3]; 2],
}

pub struct Pose {
    /// The height of the first bone.
    pub height: f32,
    /// The degrees that are added to each bone's own turn.
    pub turns: Vec<Vec3>,
    pub feet: [Foot; 2],
}

/// It is in the character's space, where +z is forward and +x is left.
#[derive(Clone, Copy)]
pub struct Foot {
    pub ankle: Vec3,
    pub rotation: Quat,
}

/// All of an animation but its poses.
pub struct Timing {
    pub frames: u32,
    pub frames_per_key: usize,
    /// How far each frame moves the character.
    pub travel: Vec2,
    pub role: AnimationRole,
}

fn index_of(bones: &[&BonePlan], name: &str) -> Result<usize> {
    bones.iter().position(|bone| bone.name == name).with_context(|| format!("there is no bone {name}"))
}

impl<'a> Figure<'a> {
    pub fn new(plan: &'a Plan, name: &'a str) -> Result<Self> {
        let named = |name: &str| plan.figures.get(name).with_context(|| format!("there is no figure {name}"));
        let figure = named(name)?;
        let inherited = figure.extends.as_deref().map(named).transpose()?;
        let bones: Vec<&BonePlan> = inherited.into_iter().chain([figure]).flat_map(|figure| &figure.bones).collect();
        let parent = |bone: &&BonePlan| bone.parent.as_ref().map(|parent| index_of(&bones, parent)).transpose();
        let parents = bones.iter().map(parent).collect::<Result<_>>()?;
        let mut legs = [[0; 3]; 2];
        for (leg, side) in legs.iter_mut().zip(SIDES) {
            for (index, part) in leg.iter_mut().zip(["thigh", "shin", "foot"]) {
                *index = index_of(&bones, &format!("{side}_{part}"))?;
            }
        }
        Ok(Self { name, cloth: &figure.cloth, carries: figure.carries, bones, parents, legs })
    }

    pub fn bone(&self, name: &str) -> Result<usize> {
        index_of(&self.bones, name)
    }

    pub fn class(&self, modeller: &Modeller) -> Result<CharacterClass> {
        let limb = |(bone, &parent): (&&BonePlan, &Option<usize>)| {
            let own_texture = &modeller.plan.prop(&bone.prop)?.parts[0].texture;
            Ok(Limb {
                // The first bone gets its height from the animation.
                bone: BodyBone { parent, offset: if parent.is_some() { bone.at } else { Vec3::ZERO } },
                mesh: modeller.mesh(&bone.prop)?,
                texture: Some(modeller.texture(if own_texture == CLOTH { self.cloth } else { own_texture })?),
            })
        };
        Ok(CharacterClass {
            name: self.name.into(),
            limbs: self.bones.iter().zip(&self.parents).map(limb).collect::<Result<_>>()?,
            scale: 1.0,
            is_left_handed: false,
            standing: Some(self.standing()),
        })
    }

    pub fn at_rest(&self) -> Pose {
        let foot = |[thigh, ..]: [usize; 3]| {
            let side = self.bones[thigh].at.x;
            Foot { ankle: vec3(side * 1.15, ANKLE_HEIGHT, 0.0), rotation: rotation(Vec3::Y * 7.0 * side.signum()) }
        };
        Pose { height: self.bones[0].at.y, turns: vec![Vec3::ZERO; self.bones.len()], feet: self.legs.map(foot) }
    }

    /// It starts at rest, where the other animations end.
    fn standing(&self) -> Arc<BodyAnimation> {
        let timing = Timing {
            frames: SWAY_FRAMES,
            frames_per_key: FRAMES_PER_SWAY_KEY,
            travel: Vec2::ZERO,
            role: AnimationRole::STANDING,
        };
        self.animation(format!("{}_stands", self.name), &timing, |frame| {
            let sway = |(index, bone): (usize, &&BonePlan)| {
                let offset = (index + self.name.len()) as f32;
                bone.sway * ((TAU * frame / SWAY_FRAMES as f32 + offset).sin() - offset.sin())
            };
            Pose { turns: self.bones.iter().enumerate().map(sway).collect(), ..self.at_rest() }
        })
    }

    pub fn animation(&self, name: String, timing: &Timing, pose_at: impl Fn(f32) -> Pose) -> Arc<BodyAnimation> {
        let last = timing.frames - 1;
        let mut tracks = vec![Vec::new(); self.bones.len()];
        for frame in (0..last).step_by(timing.frames_per_key).chain([last]) {
            for (track, exact) in tracks.iter_mut().zip(self.rotations(&pose_at(frame as f32))) {
                let value = Quat::from_array(exact.to_array().map(|part| (part * ROTATION_STEPS).round()));
                track.push(TrackKey { frame, value: value / ROTATION_STEPS });
            }
        }
        for track in &mut tracks {
            if track.iter().all(|key| key.value == track[0].value) {
                track.truncate(1);
            }
        }
        let heights = (0..timing.frames).map(|frame| pose_at(frame as f32).height).collect();
        let travel = vec![timing.travel; timing.frames as usize];
        Arc::new(BodyAnimation { name, heights, travel, tracks, role: timing.role })
    }

    /// Each bone's rotation from its parent.
    fn rotations(&self, pose: &Pose) -> Vec<Quat> {
        let mut rotations = Vec::new();
        let mut in_character: Vec<Quat> = Vec::new();
        for ((bone, parent), turn) in self.bones.iter().zip(&self.parents).zip(&pose.turns) {
            let parent = parent.map_or(Quat::IDENTITY, |parent| in_character[parent]);
            let own = rotation(bone.turn + *turn);
            let own = if bone.hangs { parent.inverse() * own } else { own };
            rotations.push(own);
            in_character.push(parent * own);
        }
        let hips = rotations[0];
        for ([thigh, shin, foot], place) in self.legs.into_iter().zip(pose.feet) {
            let to_ankle = hips.inverse() * (place.ankle - Vec3::Y * pose.height) - self.bones[thigh].at;
            [rotations[thigh], rotations[shin]] = bend([shin, foot].map(|bone| self.bones[bone].at.length()), to_ankle);
            rotations[foot] = (hips * rotations[thigh] * rotations[shin]).inverse() * place.rotation;
        }
        rotations
    }
}

/// The rotations of a thigh and a shin that put the ankle at `target`, or as near to it as they reach.
fn bend([thigh, shin]: [f32; 2], target: Vec3) -> [Quat; 2] {
    let reach = target.length().min(thigh + shin);
    let angle_opposite =
        |side: f32, [a, b]: [f32; 2]| ((a * a + b * b - side * side) / (2.0 * a * b)).clamp(-1.0, 1.0).acos();
    let aim = Quat::from_rotation_arc(Vec3::NEG_Y, target.normalize());
    let hip = aim * Quat::from_rotation_x(-angle_opposite(shin, [thigh, reach]));
    [hip, Quat::from_rotation_x(PI - angle_opposite(reach, [thigh, shin]))]
}
