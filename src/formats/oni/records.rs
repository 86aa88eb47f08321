//! Planes, boxes, matrices and quaternions as the files store them.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Quat, Vec3, Vec4};

use super::HIGH_BIT;
use crate::formats::limits::{check_point, is_in_range};
use crate::formats::{Cause, Result, fail};

/// An affine matrix by columns: the x, y and z axes, and then the translation.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct MatrixRecord([Vec3; 4]);

impl MatrixRecord {
    pub fn of(matrix: Affine3A) -> Self {
        Self(matrix.to_cols_array_2d().map(Vec3::from))
    }

    pub fn checked(self) -> Result<Affine3A> {
        for column in self.0 {
            check_point("matrix column", column)?;
        }
        Ok(Affine3A::from_cols_array_2d(&self.0.map(Vec3::into)))
    }
}

/// Oni stores the inverse of the usual quaternion, so converting either way negates w.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct QuaternionRecord([f32; 4]);

impl QuaternionRecord {
    pub fn of(rotation: Quat) -> Self {
        Self([rotation.x, rotation.y, rotation.z, -rotation.w])
    }

    pub fn checked(self) -> Result<Quat> {
        let [x, y, z, w] = self.0;
        match Vec4::new(x, y, z, -w).try_normalize() {
            Some(unit) => Ok(Quat::from_vec4(unit)),
            None => fail!(Cause::unusable("quaternion", Vec4::from(self.0))),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct PlaneRecord {
    pub normal: Vec3,
    pub offset: f32,
}

/// An index into the planes, whose top bit asks for the negated plane.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct PlaneLink(pub u32);

impl PlaneLink {
    pub fn is_negated(self) -> bool {
        self.0 & HIGH_BIT != 0
    }

    pub fn index(self) -> usize {
        (self.0 & !HIGH_BIT) as usize
    }

    pub fn lookup(self, planes: &[PlaneRecord]) -> Option<PlaneRecord> {
        let sign = if self.is_negated() { -1.0 } else { 1.0 };
        let plane = planes.get(self.index()).filter(|plane| plane.normal.is_finite() && plane.offset.is_finite())?;
        Some(PlaneRecord { normal: plane.normal * sign, offset: plane.offset * sign })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct BoxRecord {
    pub min: Vec3,
    pub max: Vec3,
}

impl BoxRecord {
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let boxes = points.into_iter().map(|point| Self { min: point, max: point });
        boxes.reduce(|a, b| Self { min: a.min.min(b.min), max: a.max.max(b.max) }).unwrap_or_default()
    }

    /// Whether the corners are in range and in order.
    pub fn is_sound(&self) -> bool {
        is_in_range(self.min) && is_in_range(self.max) && self.min.cmple(self.max).all()
    }
}
