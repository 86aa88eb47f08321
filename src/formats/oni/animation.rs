//! OBAN: the keyframe animation of a rigid object, such as a door or a camera.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Quat, Vec3};

use super::instance_file::Instance;
use super::records::{MatrixRecord, QuaternionRecord};
use crate::formats::{Cause, Result, limits, require};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct AnimationFlags: u32 {
        const LOOP = 0x1;
        const BACK_AND_FORTH = 0x2;
        const STARTS_BY_ITSELF = 0x8;
        /// The keys are relative to the object that plays the animation, and have z up.
        const LOCAL = 0x10;
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct KeyRecord {
    pub rotation: QuaternionRecord,
    pub position: Vec3,
    pub frame: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RigidKey {
    pub frame: u32,
    pub rotation: Quat,
    pub position: Vec3,
}

/// An animation has at least one frame and one key, and its keys are in order.
#[derive(Clone, Debug, PartialEq)]
pub struct RigidAnimation {
    pub name: String,
    pub flags: AnimationFlags,
    /// This transform is applied before the keys, and holds the scale.
    pub base: Affine3A,
    pub frames: u16,
    /// The frame at which a door is fully open.
    pub open_frame: u16,
    pub keys: Vec<RigidKey>,
}

impl RigidAnimation {
    /// Whether the base matrix would flatten a mesh to no volume.
    pub fn is_flat(&self) -> bool {
        self.base.matrix3.determinant().abs() < 1e-15
    }

    pub fn read(oban: &Instance) -> Result<Self> {
        oban.parse(|data| {
            let [frames, open_frame, key_count] = data.at(0x72).read::<[u16; 3]>()?;
            require!(frames > 0 && key_count > 0, Cause::Lacks("has no frames or no keys"));
            let key = |KeyRecord { rotation, position, frame }| {
                Ok(RigidKey {
                    frame,
                    rotation: rotation.checked()?,
                    position: limits::check_point("position", position)?,
                })
            };
            let keys: Vec<RigidKey> = data.at(0x78).records(key_count.into())?.map(key).collect::<Result<_>>()?;
            require!(keys.is_sorted_by_key(|key| key.frame), Cause::Lacks("has its keys out of order"));
            Ok(Self {
                name: oban.short_name().unwrap_or_default(),
                flags: AnimationFlags::from_bits_retain(data.at(0x0c).u32()?),
                base: data.at(0x40).read::<MatrixRecord>()?.checked()?,
                frames,
                open_frame,
                keys,
            })
        })
    }
}
