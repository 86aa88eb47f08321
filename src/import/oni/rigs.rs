//! The model that each of Oni's classes has at the origin, and how a record makes a rig from it.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::formats::oni::objects::{Door, LaserTrigger};
use crate::scene::clip::Playback;
use crate::scene::rig::{Beam, Joint, JointDriver, JointMotion, PartRole, Rig, RigPart};
use crate::scene::thing::FieldOfFire;
use crate::scene::{ClipId, Rgb, TextureId, World};

#[derive(Default, Serialize, Deserialize)]
pub struct CharacterModel {
    pub rig: Rig,
    /// The joint that holds a weapon. Only a human body has one.
    pub hand: Option<Joint>,
}

#[derive(Serialize, Deserialize)]
pub struct DoorModel {
    pub clip: Option<ClipId>,
    pub open_frame: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Leaf {
    pub origin: Affine3A,
    pub parts: Vec<RigPart>,
}

#[derive(Serialize, Deserialize)]
pub struct ConsoleModel {
    /// Where its user stands.
    pub stand: Vec3,
    pub screen: Option<RigPart>,
}

#[derive(Serialize, Deserialize)]
pub struct TriggerModel {
    pub emitter: Vec<RigPart>,
    pub beam_start: Vec3,
    pub beam_direction: Vec3,
    pub clip: Option<ClipId>,
}

#[derive(Serialize, Deserialize)]
pub struct TurretModel {
    pub rig: Rig,
    pub field_of_fire: FieldOfFire,
}

pub fn rooted(at: Affine3A) -> Rig {
    Rig { joints: vec![Joint::fixed(None, at)], ..Rig::default() }
}

pub fn upright(position: Vec3, degrees: f32) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_y(degrees.to_radians()), position)
}

pub fn attach(rig: &mut Rig, joint: usize, parts: &[RigPart]) {
    rig.parts.extend(parts.iter().map(|&part| RigPart { joint, ..part }));
}

/// A copy of a rig, moved from the origin to its place.
pub fn placed(model: &Rig, place: Affine3A) -> Rig {
    let mut rig = model.clone();
    for root in rig.joints.iter_mut().filter(|joint| joint.parent.is_none()) {
        root.offset = place * root.offset;
    }
    rig
}

impl CharacterModel {
    pub fn rig(&self, stance: Affine3A, weapon: Option<&Rig>) -> Rig {
        let mut rig = placed(&self.rig, stance);
        if let Some((hand, weapon)) = self.hand.zip(weapon) {
            let joint = match hand.parent {
                Some(fist) if hand.offset == Affine3A::IDENTITY => fist,
                _ => rig.add_joint(hand),
            };
            rig.parts.extend(weapon.parts.iter().map(|&part| RigPart { joint, role: PartRole::Carried, ..part }));
        }
        rig
    }
}

impl DoorModel {
    /// A door without an animation has no leaves, and just vanishes when it opens.
    pub fn rig(&self, door: &Door, leaves: [Option<&Leaf>; 2], shade: Rgb) -> Rig {
        let mut rig = Rig::default();
        let turned = usize::from(door.flags & Door::MIRRORED == 0);
        let Some(clip) = self.clip else { return rig };
        let motion = Some(JointMotion { clip, track: 0, drive: JointDriver::Opening });
        for (index, leaf) in leaves.into_iter().enumerate().filter_map(|(index, leaf)| Some((index, leaf?))) {
            let mut joint = rig.add_joint(Joint { parent: None, offset: leaf.origin, motion });
            if index == turned {
                joint = rig.add_joint(Joint::fixed(Some(joint), Affine3A::from_rotation_x(PI)));
            }
            rig.parts.extend(leaf.parts.iter().map(|&part| RigPart { joint, shade: Some(shade), ..part }));
        }
        rig
    }
}

impl ConsoleModel {
    /// The screen shows its own texture in place of each of `screens` that is missing.
    pub fn rig(&self, place: Affine3A, screens: [Option<TextureId>; 3]) -> Rig {
        let mut rig = rooted(place);
        if let Some(screen) = self.screen {
            let [texture, active, used] = screens.map(|named| named.unwrap_or(screen.texture));
            rig.parts.push(RigPart { texture, role: PartRole::Screen { active, used }, ..screen });
        }
        rig
    }
}

impl TriggerModel {
    pub fn rig(&self, world: &World, place: Affine3A, trigger: &LaserTrigger) -> Rig {
        let mut rig = Rig::default();
        let emitters = trigger.emitters.clamp(1, 32);
        let has = |flag| trigger.flags & flag != 0;
        let speed = f64::from(trigger.speed) * if has(LaserTrigger::BACKWARDS) { -1.0 } else { 1.0 };
        let playback = if has(LaserTrigger::BACK_AND_FORTH) { Playback::BackAndForth } else { Playback::Loop };
        for emitter in 0..emitters {
            let motion = self.clip.map(|clip| {
                let frames = f64::from(world[clip].frames);
                let start = f64::from(trigger.start);
                let spread = f64::from(emitter) * frames / f64::from(emitters) + (frames - 1.0) * start;
                let start = if start == 1.0 { frames - 1.0 } else { spread.rem_euclid((frames - 1.0).max(1.0)) };
                JointMotion { clip, track: 0, drive: JointDriver::Clock { start, speed, playback } }
            });
            let joint = rig.add_joint(Joint { parent: None, offset: place, motion });
            attach(&mut rig, joint, &self.emitter);
            let [b, g, r, _] = trigger.bgra;
            rig.beams.push(Beam {
                joint,
                start: self.beam_start,
                direction: self.beam_direction,
                longest: 500.0,
                gap: 2.0,
                half_width: 0.2,
                colour: [r, g, b],
                ticks_on: trigger.ticks_on.into(),
                ticks_off: trigger.ticks_off.into(),
            });
        }
        rig
    }
}
