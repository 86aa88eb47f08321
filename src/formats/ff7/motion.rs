//! A field model's animation (.a).

use glam::{EulerRot, Quat, Vec3};

use crate::formats::reader::Reader;
use crate::formats::{Cause, Result, limits, require};

const HEADER_BYTES: usize = 36;

#[derive(Clone, Debug, PartialEq)]
pub struct Motion {
    /// There is at least one frame.
    pub frames: Vec<Frame>,
}

/// One pose. Each rotation is three angles in degrees, about x, y and z.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub root_rotation: Vec3,
    pub translation: Vec3,
    pub bones: Vec<Vec3>,
}

/// Converts a frame's angles. One retail file has absurd angles, which count as no rotation.
pub fn rotation(degrees: Vec3) -> Quat {
    let Vec3 { x, y, z } = if limits::is_in_range(degrees) { degrees.map(f32::to_radians) } else { Vec3::ZERO };
    Quat::from_euler(EulerRot::YXZ, y, x, z)
}

impl Motion {
    /// Whether a file with this start and length is an animation. The length is needed because an animation of one
    /// frame starts as a mesh does.
    pub fn fits(start: &[u8], length: u64) -> bool {
        let Ok([1, frames, bones]) = Reader::new(start).read::<[u32; 3]>() else { return false };
        let vectors = u128::from(frames) * (u128::from(bones) + 2);
        HEADER_BYTES as u128 + vectors * size_of::<Vec3>() as u128 == length.into()
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let [version, frames, bones] = Reader::new(bytes).read::<[u32; 3]>()?.map(|word| word as usize);
        require!(version == 1, Cause::OtherFormat { format: "a .a animation", length: bytes.len() });
        require!(frames > 0, Cause::Lacks("has no frames"));
        limits::check("bones", bones, limits::FIELD_BONES)?;
        let vectors = frames.saturating_mul(bones + 2);
        limits::check("keys", vectors, limits::KEYS_IN_ALL)?;
        let vectors: Vec<Vec3> = Reader::new(bytes).at(HEADER_BYTES).vec(vectors)?;
        let frame = |vectors: &[Vec3]| {
            let translation = limits::check_point("translation", vectors[1])?;
            Ok(Frame { root_rotation: vectors[0], translation, bones: vectors[2..].to_vec() })
        };
        Ok(Self { frames: vectors.chunks(bones + 2).map(frame).collect::<Result<_>>()? })
    }
}
