//! Where a record is, how it is turned and how large it is, in one form for every kind of thing.
//!
//! [`Places`] reads that from the records' fields, and makes the edits that write it back. A number that a change
//! leaves alone keeps its bits, and any other is rounded so that it reads well in a file.

mod angles;
mod fields;

use glam::{Quat, Vec3};

use self::angles::Angles;
pub use self::fields::{Places, centre_of};
use crate::scene::ThingKey;

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub key: ThingKey,
    /// For a point that a path holds itself, the index of its step.
    pub step: Option<usize>,
    /// Whether a path that was asked for goes here.
    pub is_on_path: bool,
    pub position: Vec3,
    pub angles: Option<Angles>,
    pub extent: Option<Extent>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    /// A box from the position, along the turned axes.
    Size(Vec3),
    /// A box between two corners, which are relative to the position.
    Corners([Vec3; 2]),
    /// A box of this size around the position.
    Scale(Vec3),
    /// An inner and an outer sphere.
    Radii([f32; 2]),
}

/// A length that can be changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    /// A box's length along an axis of its own, changed at its first corner (0) or its second (1).
    Face {
        axis: usize,
        end: usize,
    },
    Radius(usize),
}

impl Place {
    /// The point that it turns about.
    pub fn centre(&self) -> Vec3 {
        self.position + self.to_centre()
    }

    /// The point with which it would stand on a floor: under its centre, as low as its box reaches.
    pub fn foot(&self) -> Vec3 {
        let [from, to] = self.corners();
        let height = (glam::Mat3::from_quat(self.orientation()).abs() * (to - from).abs()).y;
        self.centre() - Vec3::Y * height / 2.0
    }

    pub fn moved(&self, offset: Vec3) -> Self {
        Self { position: shifted(self.position, offset), ..self.clone() }
    }

    /// Turns about the line through `pivot` that follows one of the world's axes.
    pub fn turned(&self, pivot: Vec3, axis: usize, degrees: f32) -> Self {
        let turned = Self { angles: self.angles.map(|angles| angles.turned(axis, degrees)), ..self.clone() };
        // Only differences are added up, which keeps the precision far from the origin.
        let arm = self.centre() - pivot;
        let swing = Quat::from_axis_angle(Vec3::AXES[axis], (degrees % 360.0).to_radians()) * arm - arm;
        turned.moved(swing + self.to_centre() - turned.to_centre())
    }

    pub fn dimensions(&self) -> Vec<Dimension> {
        match self.extent {
            None => Vec::new(),
            Some(Extent::Radii(_)) => (0..2).map(Dimension::Radius).collect(),
            Some(_) => (0..6).map(|face| Dimension::Face { axis: face / 2, end: face % 2 }).collect(),
        }
    }

    pub fn length(&self, dimension: Dimension) -> f32 {
        let [from, to] = self.corners();
        match (dimension, self.extent) {
            (Dimension::Face { axis, .. }, _) => (to[axis] - from[axis]).abs(),
            (Dimension::Radius(sphere), Some(Extent::Radii(radii))) => radii[sphere],
            (Dimension::Radius(_), _) => 0.0,
        }
    }

    /// How much a length grows when its face moves out by one unit.
    pub fn leverage(&self) -> f32 {
        if matches!(self.extent, Some(Extent::Scale(_))) { 2.0 } else { 1.0 }
    }

    /// The direction in which a face of its box looks.
    pub fn face_normal(&self, axis: usize, end: usize) -> Vec3 {
        self.orientation() * self.outward(axis, end)
    }

    /// The opposite face stays where it is, unless the box is one around its position. A sphere pushes the other along.
    pub fn resized(&self, dimension: Dimension, length: f32) -> Self {
        let growth = length - self.length(dimension);
        let mut new = self.clone();
        match (dimension, &mut new.extent) {
            (Dimension::Face { axis, end }, Some(Extent::Size(size))) => {
                *size = shifted(*size, self.outward(axis, 1) * growth);
                if end == 0 {
                    new.position = shifted(self.position, self.face_normal(axis, end) * growth);
                }
            }
            (Dimension::Face { axis, end }, Some(Extent::Corners(corners))) => {
                corners[end] = shifted(corners[end], self.outward(axis, end) * growth);
            }
            (Dimension::Face { axis, .. }, Some(Extent::Scale(scale))) => {
                *scale = shifted(*scale, self.outward(axis, 1) * growth);
            }
            (Dimension::Radius(sphere), Some(Extent::Radii(radii))) if growth != 0.0 => {
                let radius = added(radii[sphere], growth);
                *radii = if sphere == 0 { [radius, radii[1].max(radius)] } else { [radii[0].min(radius), radius] };
            }
            _ => {}
        }
        new
    }

    fn orientation(&self) -> Quat {
        self.angles.map_or(Quat::IDENTITY, Angles::orientation)
    }

    /// Two corners of its box, along its own axes. A file may have them the wrong way round.
    fn corners(&self) -> [Vec3; 2] {
        match self.extent {
            Some(Extent::Size(size)) => [Vec3::ZERO, size],
            Some(Extent::Corners(corners)) => corners,
            Some(Extent::Scale(scale)) => [scale / -2.0, scale / 2.0],
            Some(Extent::Radii(_)) | None => [Vec3::ZERO; 2],
        }
    }

    fn to_centre(&self) -> Vec3 {
        let [from, to] = self.corners();
        self.orientation() * from.midpoint(to)
    }

    fn outward(&self, axis: usize, end: usize) -> Vec3 {
        let [from, to] = self.corners();
        Vec3::AXES[axis] * if (to[axis] >= from[axis]) == (end == 1) { 1.0 } else { -1.0 }
    }
}

fn shifted(vector: Vec3, offset: Vec3) -> Vec3 {
    Vec3::from(std::array::from_fn(|axis| added(vector[axis], offset[axis])))
}

/// The sum in thousandths, or the very bits of the number if the change is less than those can tell.
fn added(number: f32, change: f32) -> f32 {
    let sum = f64::from(number) + f64::from(change);
    if change.abs() < 0.0005 { number } else { ((sum * 1000.0).round() / 1000.0 + 0.0) as f32 }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::angles::Convention;
    use super::*;

    fn far_and_turned(extent: Extent) -> Place {
        Place {
            key: "volume:1".parse().unwrap(),
            step: None,
            is_on_path: false,
            position: vec3(-3_100.123_4, 88.25, 2900.5),
            angles: Some(Angles { degrees: vec3(10.0, 37.0, 0.0), convention: Convention::Zyx }),
            extent: Some(extent),
        }
    }

    #[test]
    fn a_box_turns_about_its_middle() {
        let old = far_and_turned(Extent::Size(vec3(40.0, 20.0, 10.0)));
        for axis in 0..3 {
            let new = old.turned(old.centre(), axis, 75.0);
            assert!(new.centre().distance(old.centre()) < 0.003 && new.position.distance(old.position) > 5.0);
            assert_eq!(old.turned(Vec3::ZERO, axis, 360.0), old);
        }
    }

    #[test]
    fn each_face_moves_by_itself_also_where_a_size_is_negative() {
        let size = vec3(40.0, -20.0, 10.0);
        for old in [Extent::Size(size), Extent::Corners([Vec3::ONE, size])].map(far_and_turned) {
            let face = |place: &Place, axis, end| {
                place.centre() + place.face_normal(axis, end) * place.length(Dimension::Face { axis, end }) / 2.0
            };
            for (axis, end) in (0..6).map(|face| (face / 2, face % 2)) {
                let dimension = Dimension::Face { axis, end };
                let new = old.resized(dimension, old.length(dimension) + 7.0);
                assert!(face(&new, axis, 1 - end).distance(face(&old, axis, 1 - end)) < 0.003);
                assert!(
                    face(&new, axis, end).distance(face(&old, axis, end) + old.face_normal(axis, end) * 7.0) < 0.003
                );
            }
        }
    }

    #[test]
    fn the_inner_sphere_stays_inside_the_outer() {
        let sound = far_and_turned(Extent::Radii([20.0, 60.0]));
        assert_eq!(sound.resized(Dimension::Radius(0), 70.0).extent, Some(Extent::Radii([70.0, 70.0])));
        assert_eq!(sound.resized(Dimension::Radius(1), 30.0).extent, Some(Extent::Radii([20.0, 30.0])));
        assert_eq!(sound.resized(Dimension::Radius(1), 5.0).extent, Some(Extent::Radii([5.0, 5.0])));
    }
}
