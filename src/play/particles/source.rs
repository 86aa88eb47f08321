//! All that an effect follows from, other than the tick.

use glam::{Affine3A, Mat3, Vec3};

use super::pool::Pose;
use crate::formats::oni::flags::QuadFlags;
use crate::formats::oni::particle::ParticleRecord;
use crate::scene::particles::{ClassId, ParticleLibrary};
use crate::scene::rig::AnimationState;
use crate::scene::{Aabb, Quad, Ray, RecordId, State, ThingId, ThingKind, World};

const MOST_IN_AN_EFFECT: usize = 2000;
/// The records of a level share this many particles between them.
const MOST_IN_A_LEVEL: usize = 500_000;
/// A decal's wall is at most this far below its record.
const DECAL_REACH: f32 = 10.0;

#[derive(Clone, Copy)]
pub struct EffectSource<'a> {
    pub world: &'a World,
    pub state: &'a State,
    pub library: &'a ParticleLibrary,
    pub thing: ThingId,
    pub record: &'a ParticleRecord,
    pub class: ClassId,
    pub carrier: Option<ThingId>,
}

/// Takes what hangs from a moving object to the world. Its scale applies to positions alone.
#[derive(Clone, Copy)]
pub struct Space {
    pub matrix: Affine3A,
    turn: Mat3,
}

/// The axes of a matrix, without its scale.
fn turn_of(matrix: Affine3A) -> Mat3 {
    let [x, y, z] = [0, 1, 2].map(|axis| Vec3::from(matrix.matrix3.col(axis)).normalize_or(Vec3::AXES[axis]));
    Mat3::from_cols(x, y, z)
}

impl Space {
    pub const WORLD: Self = Self { matrix: Affine3A::IDENTITY, turn: Mat3::IDENTITY };

    pub fn pose_in_world(&self, Pose { position, velocity, axes }: Pose) -> Pose {
        Pose {
            position: self.matrix.transform_point3(position),
            velocity: self.turn * velocity,
            axes: self.turn * axes,
        }
    }

    pub fn direction_from_world(&self, direction: Vec3) -> Vec3 {
        self.turn.transpose() * direction
    }
}

impl<'a> EffectSource<'a> {
    /// `None` if the thing is no particle, its class is missing, or the object that it hangs from is not there.
    pub fn of(world: &'a World, state: &'a State, thing: ThingId) -> Option<Self> {
        let record = &world[thing].particle().filter(|_| state.is_present(world, thing))?.record;
        let library = world.particles()?;
        let class = library.find(&record.class)?;
        Some(Self { world, state, library, thing, record, class, carrier: world.carrier_of(thing) })
    }

    /// A box around all that the effect can ever draw. It is `None` if there is no telling.
    pub fn reach(&self) -> Option<Aabb> {
        let class = &self.library[self.class];
        let radius = class.reach.map_or(0.0, |reach| reach.radius);
        let size = self.record.decal_size.abs().max_element().max(1.0);
        let radius = if class.is_decal() { radius * size + DECAL_REACH } else { radius };
        // The margin covers rounding, which adds up over many steps.
        let bounds = Aabb::at(self.record.matrix.translation.into()).grown(radius * 1.01 + 1.0);
        (self.carrier.is_none() && radius < self.world.scale.far).then_some(bounds)
    }

    /// It comes from the record's key, so that adding another record leaves this effect as it is.
    pub(super) fn seed(&self) -> u64 {
        let key = self.world.key_of(self.thing);
        let record = match &key.record {
            RecordId::Number(number) => *number,
            RecordId::Name(name) => crc32fast::hash(name.as_bytes()),
        };
        u64::from(key.repeat) << 32 | u64::from(record)
    }

    /// The most particles that each effect of a level holds.
    pub fn room_in(world: &World) -> usize {
        (MOST_IN_A_LEVEL / world.things_with(ThingKind::Particle, None).len().max(1)).clamp(1, MOST_IN_AN_EFFECT)
    }

    /// Before tick 0, an object stands as it does at 0.
    pub(super) fn space(&self, motion: &AnimationState, tick: i64) -> Space {
        let root = |id: ThingId| self.world[id].rig.root(&self.world.clips, motion, tick.max(0) as u32);
        self.carrier.and_then(root).map_or(Space::WORLD, |matrix| Space { matrix, turn: turn_of(matrix) })
    }

    /// Where the record puts its particle.
    pub(super) fn pose(&self) -> Pose {
        Pose::at_rest(self.record.matrix.translation.into(), turn_of(self.record.matrix))
    }

    /// Whether it is a decal that has no wall below it. One on a moving object may yet meet one.
    pub fn lacks_wall(&self) -> bool {
        self.library[self.class].is_decal() && self.carrier.is_none() && self.on_wall(self.pose()).is_none()
    }

    /// Puts a decal on the wall below a pose in the world. Its y is then the wall's normal, and its z the record's.
    pub(super) fn on_wall(&self, Pose { position, axes, .. }: Pose) -> Option<Pose> {
        // The ray starts a hair above, since a record that lies on its wall may be rounded to either side.
        let ray = Ray::new(position + axes.y_axis * 0.01, -axes.y_axis, DECAL_REACH + 0.01);
        let (quad, distance) = self.world.first_quad(&ray, |_, quad| stops_particles(quad))?;
        let normal = self.world[quad].plane.normal.try_normalize()?;
        Some(Pose::at_rest(ray.at(distance), Mat3 { y_axis: normal, ..axes }))
    }
}

pub(super) fn stops_particles(quad: &Quad) -> bool {
    !quad.flags.intersects(QuadFlags::HIDDEN | QuadFlags::NO_OBJECT_COLLISION | QuadFlags::NO_COLLISION)
}
