//! The animations that a level's characters can play, and the pose of a body that plays one.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::clip::sample;
use super::id;
use super::rig::{Rig, stretch_of};
use crate::formats::oni::body::{BodyAnimation, PackedAnimation, STANDING_TYPE};

id!(MotionId);

/// It holds only what the level's scripts, films and classes name, since the game has thousands of animations.
#[derive(Default, Serialize, Deserialize)]
pub struct Repertoire {
    pub motions: Vec<Motion>,
    /// The animations that scripts and films name. An error says why one cannot be played.
    pub by_name: HashMap<String, Result<MotionId, String>>,
    /// By the name of the character's class.
    pub gaits: HashMap<String, Arc<Gaits>>,
}

/// An animation that is unpacked when it is first played.
#[derive(Serialize, Deserialize)]
pub struct Motion {
    pub packed: PackedAnimation,
    #[serde(skip)]
    unpacked: OnceLock<Result<BodyAnimation, String>>,
}

/// A way of moving, as the type of its animations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Gait(pub u16);

/// The animations by which one class of character gets about.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Gaits {
    pub bones: usize,
    /// A gait begins with the first of its list. Standing has one, or none if the rig's own pose must do.
    pub motions: BTreeMap<Gait, Vec<MotionId>>,
    /// Why each animation that is left out could not be read.
    pub faults: Vec<String>,
}

/// A character's body while time moves it. It takes the place of the rig's own animation.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    /// The parent of the pelvis, with the class's scale.
    pub root: Affine3A,
    /// A body that is carried hangs on its root, whatever its height.
    pub is_carried: bool,
    pub motion: MotionId,
    pub phase: Phase,
}

/// How far a body is through its animation.
#[derive(Clone, Debug, PartialEq)]
pub struct Phase {
    pub frame: u32,
    /// The pose that it is leaving, and how far it has come from there, from 0 to 1.
    pub blend: Option<(Arc<Posture>, f32)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Posture {
    pub height: f32,
    pub rotations: Vec<Quat>,
}

impl Gait {
    pub const STAND: Self = Self(STANDING_TYPE);
    pub const CROUCH: Self = Self(17);
    /// These go forward, backward, left and right.
    pub const WALK: [Self; 4] = [Self(2), Self(15), Self(13), Self(14)];
    pub const RUN: [Self; 4] = [Self(3), Self(9), Self(10), Self(11)];
    pub const CREEP: [Self; 4] = [Self(58), Self(60), Self(62), Self(63)];

    /// Every gait but standing.
    pub fn moving() -> impl Iterator<Item = Self> {
        [Self::WALK, Self::RUN, Self::CREEP].into_iter().flatten().chain([Self::CROUCH])
    }
}

impl From<PackedAnimation> for Motion {
    fn from(packed: PackedAnimation) -> Self {
        Self { packed, unpacked: OnceLock::new() }
    }
}

impl Repertoire {
    /// Fails with the cause if the animation is damaged.
    pub fn animation(&self, id: MotionId) -> Result<&BodyAnimation, &str> {
        let Motion { packed, unpacked } = &self.motions[id.index()];
        unpacked.get_or_init(|| packed.unpack().map_err(|error| error.to_string())).as_ref().map_err(String::as_str)
    }

    /// Why an animation could not be unpacked, if that has been tried.
    pub fn damage(&self, id: MotionId) -> Option<&str> {
        self.motions[id.index()].unpacked.get()?.as_ref().err().map(String::as_str)
    }

    /// Finds an animation that can be played.
    pub fn find(&self, name: &str) -> Result<(MotionId, &BodyAnimation), String> {
        let id = self.by_name.get(name).cloned().unwrap_or_else(|| Err(format!("the level has no TRAM {name}")))?;
        Ok((id, self.animation(id)?))
    }
}

impl Phase {
    pub fn height(&self, animation: &BodyAnimation) -> f32 {
        let own = animation.heights[self.frame as usize];
        self.blend.as_ref().map_or(own, |(from, share)| from.height + (own - from.height) * share)
    }

    fn rotation(&self, animation: &BodyAnimation, bone: usize) -> Quat {
        let own = sample(&animation.tracks[bone], self.frame, Quat::lerp);
        self.blend.as_ref().map_or(own, |(from, share)| from.rotations[bone].lerp(own, *share))
    }

    pub fn posture(&self, animation: &BodyAnimation) -> Posture {
        let rotations = (0..animation.tracks.len()).map(|bone| self.rotation(animation, bone)).collect();
        Posture { height: self.height(animation), rotations }
    }
}

impl Body {
    /// The matrix that the first bone hangs on.
    pub fn pelvis(&self, animation: &BodyAnimation) -> Affine3A {
        let height = if self.is_carried { 0.0 } else { self.phase.height(animation) };
        self.root * Affine3A::from_translation(Vec3::Y * height)
    }

    /// How much larger than its rig the body is at most. What carries it may scale it.
    pub fn stretch(&self, rig: &Rig) -> f32 {
        stretch_of(self.root) / rig.joints.first().map_or(1.0, |root| stretch_of(root.offset))
    }

    /// Replaces `pose` with the world-from-joint matrices. Joint 0 is the root, and bone n is joint n + 1.
    pub fn pose(&self, rig: &Rig, animation: &BodyAnimation, pose: &mut Vec<Affine3A>) {
        pose.clear();
        for (index, joint) in rig.joints.iter().enumerate() {
            pose.push(match joint.parent {
                None => self.pelvis(animation),
                Some(parent) if index <= animation.tracks.len() => {
                    let rotation = self.phase.rotation(animation, index - 1);
                    pose[parent] * Affine3A::from_rotation_translation(rotation, joint.offset.translation.into())
                }
                Some(parent) => pose[parent] * joint.offset,
            });
        }
    }
}
