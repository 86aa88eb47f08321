//! What the blocks of an actor mean.

use glam::{EulerRot, Quat, Vec3};

use super::{Block, Payload, Value};
use crate::formats::limits::is_in_range;
use crate::formats::reader::padded_text;

/// Where an actor or a marker is. The community's editor applies translation, Rx, Ry, Rz and scale, in that order.
#[derive(Clone, Copy)]
pub struct Pose {
    pub position: Vec3,
    pub orientation: Quat,
    pub scale: Vec3,
}

impl Block {
    /// Whether this block is an actor, given that it is at the top level.
    pub(crate) fn is_actor(&self) -> bool {
        self.is("ACTOR")
    }

    pub(crate) fn integer(&self) -> Option<i64> {
        if let Some(Value::Integer(number)) = self.value() { Some(number) } else { None }
    }

    pub(crate) fn id(&self) -> Option<i64> {
        self.child("ID")?.integer()
    }

    pub(crate) fn given_name(&self) -> Option<String> {
        self.child("NAME").map(Self::summary).filter(|name| !name.is_empty())
    }

    /// An actor's type is the file name of its definition.
    pub(crate) fn actor_type(&self) -> String {
        let Payload::Labelled { label, .. } = &self.payload else { return self.name_text() };
        let file = label.rsplit(|byte| b"/\\".contains(byte)).next().filter(|file| !file.is_empty());
        file.map_or_else(|| self.name_text(), padded_text)
    }

    pub(crate) fn position(&self) -> Option<Vec3> {
        self.vector("POS").or_else(|| self.vector("POSITION"))
    }

    /// `None` if a number is out of range.
    pub(crate) fn actor_pose(&self) -> Option<Pose> {
        self.pose_with_scale(self.vector("SCALE").unwrap_or(Vec3::ONE))
    }

    pub(crate) fn pose_with_scale(&self, scale: Vec3) -> Option<Pose> {
        let position = self.position().unwrap_or_default();
        let degrees = self.vector("ROT").unwrap_or_default();
        let [x, y, z] = degrees.to_array().map(f32::to_radians);
        let is_usable = [position, degrees, scale].into_iter().all(is_in_range);
        is_usable.then(|| Pose { position, orientation: Quat::from_euler(EulerRot::XYZ, x, y, z), scale })
    }

    fn vector(&self, name: &str) -> Option<Vec3> {
        let Value::Floats(floats) = self.child(name)?.value()? else { return None };
        <[f32; 3]>::try_from(floats).ok().map(Vec3::from)
    }
}
