//! A record's three angles, and how a turn about one of the world's axes changes them.

use glam::{DQuat, DVec3, EulerRot, Quat, Vec3};

/// Two rotations are the same if their quaternions' product is this near to 1. That is half a thousandth of a degree.
const SAME_ROTATION: f64 = 1e-11;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Angles {
    pub degrees: Vec3,
    pub convention: Convention,
}

/// What a game makes of the three angles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Convention {
    /// The thing turns about y by the angle with this index, and the other two mean nothing.
    Upright(usize),
    /// Rz·Ry·Rx, as in Oni.
    Zyx,
    /// Rx·Ry·Rz, as in Turok.
    Xyz,
}

impl Angles {
    pub fn orientation(self) -> Quat {
        self.rotation(self.degrees.into()).as_quat()
    }

    pub fn can_tilt(self) -> bool {
        !matches!(self.convention, Convention::Upright(_))
    }

    /// Turns about one of the world's axes. As few of the angles change as can.
    pub fn turned(self, axis: usize, degrees: f32) -> Self {
        let old = DVec3::from(self.degrees);
        let degrees = f64::from(degrees);
        let wanted = DQuat::from_axis_angle(DVec3::AXES[axis], degrees.to_radians()) * self.rotation(old);
        // Taking a rotation apart is ambiguous where y is 90 degrees, so a change of one angle is tried first.
        let mut simple = DVec3::AXES.into_iter().flat_map(|angle| [old + angle * degrees, old - angle * degrees]);
        let simple = simple.find(|&new| self.rotation(new).dot(wanted).abs() > 1.0 - SAME_ROTATION);
        let new = simple.unwrap_or_else(|| self.nearest_angles(wanted));
        let degrees = Vec3::from(std::array::from_fn(|index| tidied(self.degrees[index], new[index])));
        Self { degrees, ..self }
    }

    fn rotation(self, degrees: DVec3) -> DQuat {
        let radians = degrees.map(f64::to_radians);
        match self.convention {
            Convention::Upright(angle) => DQuat::from_rotation_y(radians[angle]),
            Convention::Zyx => DQuat::from_euler(EulerRot::ZYX, radians.z, radians.y, radians.x),
            Convention::Xyz => DQuat::from_euler(EulerRot::XYZ, radians.x, radians.y, radians.z),
        }
    }

    /// Of the two sets of angles that give a rotation, the one that is nearer to the present set.
    fn nearest_angles(self, rotation: DQuat) -> DVec3 {
        let old = DVec3::from(self.degrees);
        let radians = match self.convention {
            Convention::Upright(_) => return old,
            Convention::Zyx => glam::Vec3Swizzles::zyx(DVec3::from(rotation.to_euler(EulerRot::ZYX))),
            Convention::Xyz => rotation.to_euler(EulerRot::XYZ).into(),
        };
        let first = radians.map(f64::to_degrees);
        let second = DVec3::new(first.x + 180.0, 180.0 - first.y, first.z + 180.0);
        let change = |new: DVec3| (new - old).map(gap).element_sum();
        if change(first) <= change(second) { first } else { second }
    }
}

/// The size of a turn, the short way round.
fn gap(degrees: f64) -> f64 {
    ((degrees + 180.0).rem_euclid(360.0) - 180.0).abs()
}

/// The new angle in hundredths from 0 to 360, or the very bits of the old one if they mean the same.
fn tidied(old: f32, new: f64) -> f32 {
    if gap(new - f64::from(old)) < 0.005 {
        old
    } else {
        ((new * 100.0).round().rem_euclid(36_000.0) / 100.0 + 0.0) as f32
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn a_turn_about_y_changes_one_angle_where_that_will_do() {
        for (convention, old, new) in [
            (Convention::Upright(1), vec3(7.0, 350.0, 9.0), vec3(7.0, 20.0, 9.0)),
            (Convention::Upright(0), vec3(7.0, 350.0, 9.0), vec3(37.0, 350.0, 9.0)),
            (Convention::Zyx, vec3(12.345_678, 60.0, 0.0), vec3(12.345_678, 90.0, 0.0)),
            (Convention::Zyx, vec3(180.0, 100.0, 180.0), vec3(180.0, 70.0, 180.0)),
            (Convention::Xyz, vec3(0.0, 90.0, -5.0), vec3(0.0, 120.0, -5.0)),
        ] {
            assert_eq!(Angles { degrees: old, convention }.turned(1, 30.0).degrees, new);
        }
    }

    #[test]
    fn any_turn_is_about_the_worlds_axis_and_a_full_one_changes_nothing() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..600 {
            let mut angle = || if round % 5 < 2 { random.i32(-4..4) as f32 * 90.0 } else { random.f32() * 360.0 };
            let convention = [Convention::Zyx, Convention::Xyz][round % 2];
            let old = Angles { degrees: vec3(angle(), angle(), angle()), convention };
            let (axis, degrees) = (round % 3, angle());
            let wanted = Quat::from_axis_angle(Vec3::AXES[axis], degrees.to_radians()) * old.orientation();
            let found = old.turned(axis, degrees).orientation();
            assert!(Vec3::AXES.iter().all(|&way| (found * way).distance(wanted * way) < 1e-3), "{old:?} {degrees}");
            assert_eq!(old.turned(axis, 360.0), old);
        }
    }
}
