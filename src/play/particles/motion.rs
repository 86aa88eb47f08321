//! How a particle moves: by its actions, with its link, and against walls.

use glam::{Mat3, Vec3};

use super::pool::{Handle, Pose};
use super::runner::{Outcome, Runner};
use super::source::stops_particles;
use crate::formats::oni::particle::*;
use crate::scene::{Quad, QuadId, Ray};

/// A particle that leaves a wall more slowly than this sticks to it.
const LEAST_BOUNCE: f32 = 1.0;
/// A particle that is born this near to a wall counts as in front of it, since rounding may put it on either side.
const ON_A_WALL: f32 = 0.002;

#[derive(Clone, Copy)]
pub struct WallHit {
    pub particle: Handle,
    /// In the particle's space, on the side that it came from.
    pub normal: Vec3,
    /// Whether the particle has stuck or bounced.
    has_stopped: bool,
}

/// Axes with this unit y, and with z as near to `up` as it can be. `other_up` serves if that is parallel to y.
pub fn axes_along(y: Vec3, up: Vec3, other_up: Option<Vec3>) -> Mat3 {
    let next_axis = Vec3::AXES[(y.abs().max_position() + 1) % 3];
    let across = |up: Vec3| Some(y.cross(up.normalize_or_zero())).filter(|across| across.length_squared() > 1e-10);
    let x = across(up).or_else(|| across(other_up?)).unwrap_or_else(|| y.cross(next_axis)).normalize();
    Mat3::from_cols(x, y, x.cross(y))
}

/// Where a number is after it has decayed towards a goal.
fn decayed(value: f32, goal: f32, rate: f32, seconds: f32) -> f32 {
    goal + (value - goal) * (-rate * seconds).exp()
}

impl Runner<'_> {
    /// A particle's pose in the world, or with `hangs` in the space of the moving object.
    pub fn pose_in(&self, handle: Handle, hangs: bool) -> Pose {
        let particle = &self.effect.pool[handle];
        match (particle.hangs, hangs) {
            (true, false) => self.space.pose_in_world(particle.pose),
            // Only a link's position is ever wanted in this direction.
            (false, true) => {
                Pose { position: self.space.matrix.inverse().transform_point3(particle.pose.position), ..particle.pose }
            }
            _ => particle.pose,
        }
    }

    pub fn turn(&mut self, me: Handle, action: &ParticleAction, seconds: f32) -> Outcome {
        let [in_space, rate, turns_velocity] = self.numbers(me, &action.values)?;
        let has_axes = self.class_of(me).stored.has(ClassFlags::HAS_AXES);
        let pose = &mut self.particle(me).pose;
        let index = (u32::from(action.kind) - u32::from(ActionKind::TurnAboutX)) as usize;
        let axis = if in_space == 0.0 { pose.axes.col(index).normalize() } else { Vec3::AXES[index] };
        let turn = Mat3::from_axis_angle(axis, (rate * seconds).to_radians());
        if has_axes {
            pose.axes = turn * pose.axes;
        }
        if turns_velocity != 0.0 {
            pose.velocity = turn * pose.velocity;
        }
        Ok(())
    }

    pub fn travel(&mut self, me: Handle, action: &ParticleAction, seconds: f32) -> Outcome {
        let class = &self.class_of(me).stored;
        let values = &action.values;
        let particle = self.particle(me);
        let Pose { velocity, axes, .. } = particle.pose;
        let velocity = match action.kind {
            _ if particle.is_stuck => return Ok(()),
            ActionKind::Move => {
                particle.pose.position += velocity * seconds;
                return Ok(());
            }
            ActionKind::DieBeyond => return self.die_beyond(me, action),
            _ if !class.has(ClassFlags::HAS_VELOCITY) => return Ok(()),
            ActionKind::Fall => {
                let [strength] = self.numbers(me, values)?;
                velocity - Vec3::Y * GRAVITY * strength * seconds
            }
            ActionKind::Drag => {
                let [rate, least] = self.numbers(me, values)?;
                let (way, speed) = velocity.normalize_and_length();
                if speed > least.max(0.0) { way * decayed(speed, least, rate, seconds) } else { velocity }
            }
            ActionKind::Drift => {
                let [rate, goal, sideways_decay, x, y, z, in_space] = self.numbers(me, values)?;
                let way = Vec3::new(x, y, z).normalize_or_zero();
                let way = if in_space == 0.0 { axes * way } else { way };
                let along = velocity.dot(way);
                let speed = if goal == 0.0 { along + rate * seconds } else { decayed(along, goal, rate, seconds) };
                way * speed + (velocity - way * along) * (-sideways_decay * seconds).exp()
            }
            ActionKind::SetSpeed => match self.numbers(me, values)? {
                [speed, 0.0, drops_rest] if class.has(ClassFlags::HAS_AXES) => {
                    let rest = if drops_rest == 0.0 { velocity.reject_from(axes.y_axis) } else { Vec3::ZERO };
                    axes.y_axis * speed + rest
                }
                [speed, ..] => velocity.normalize_or_zero() * speed,
            },
            _ => velocity,
        };
        self.particle(me).pose.velocity = velocity;
        Ok(())
    }

    fn die_beyond(&mut self, me: Handle, action: &ParticleAction) -> Outcome {
        let [side, limit] = self.numbers(me, &action.values)?;
        let position = self.pose_in(me, false).position;
        let is_beyond = match side as i32 {
            side @ (0 | 2 | 4) => position[side as usize / 2] > limit,
            side @ (1 | 3 | 5) => position[side as usize / 2] < limit,
            _ => false,
        };
        if is_beyond { self.kill(me) } else { Ok(()) }
    }

    /// Moves a locked particle to its link. Returns false if that has died.
    pub fn follow_link(&mut self, me: Handle) -> bool {
        let class = &self.class_of(me).stored;
        let particle = &self.effect.pool[me];
        let Some(link) = particle.link.filter(|_| class.has(ClassFlags::LOCKED)) else { return true };
        if self.is_alive(link) {
            let offset = if class.has(ClassFlags::KEEPS_OFFSET) { particle.offset } else { Vec3::ZERO };
            self.particle(me).pose.position = self.pose_in(link, particle.hangs).position + offset;
        }
        self.is_alive(link)
    }

    /// Looks for a wall on the way that a particle has come in this step.
    pub fn meet_wall(&mut self, me: Handle, from: Vec3) -> Outcome {
        let particle = self.effect.pool[me];
        let to = particle.pose.position;
        let Some(way) = (to - from).try_normalize() else { return Ok(()) };
        let slack = if particle.has_stepped { 0.0 } else { ON_A_WALL };
        let from = from - way * slack;
        let [start, end] =
            [from, to].map(|point| if particle.hangs { self.space.matrix.transform_point3(point) } else { point });
        let is_left_behind = |quad: &Quad| {
            let normal = quad.plane.normal;
            !particle.has_stepped && normal.dot(end - start) > 0.0 && normal.dot(quad.corners[0] - start) < 2.0 * slack
        };
        let world = self.source.world;
        let hidden = &self.effect.hidden;
        let is_in_the_way =
            |id: QuadId, quad: &Quad| stops_particles(quad) && !hidden.contains(id.index()) && !is_left_behind(quad);
        let Some((quad, share)) = world.first_quad(&Ray::between(start, end), is_in_the_way) else { return Ok(()) };
        let normal = world[quad].plane.normal.normalize_or(-way);
        let normal = if particle.hangs { self.space.direction_from_world(normal) } else { normal };

        self.particle(me).pose.position = from.lerp(to, share);
        self.hit = Some(WallHit { particle: me, normal: normal * -normal.dot(way).signum(), has_stopped: false });
        self.run(me, ParticleEvent::HitWall, 0.0)?;
        if self.hit.take().is_some_and(|hit| !hit.has_stopped) && self.is_alive(me) {
            self.particle(me).pose.position = to;
        }
        Ok(())
    }

    /// Sticks or bounces. Neither does anything unless the particle is at a hit.
    pub fn rebound(&mut self, me: Handle, action: &ParticleAction) -> Outcome {
        let Some(hit) = self.hit.as_mut().filter(|hit| hit.particle == me) else { return Ok(()) };
        hit.has_stopped = true;
        let normal = hit.normal;
        let [spring] = if action.kind == ActionKind::Bounce { self.numbers(me, &action.values)? } else { [0.0] };
        let particle = self.particle(me);
        if action.kind == ActionKind::Bounce {
            particle.pose.position += normal * BOUNCE_CLEARANCE;
        }
        particle.pose.velocity = particle.pose.velocity.reflect(normal) * spring;
        if particle.pose.velocity.length() < LEAST_BOUNCE {
            particle.pose.velocity = Vec3::ZERO;
            particle.is_stuck = true;
        }
        Ok(())
    }
}
