//! How particles make others: when an emitter bursts, and where each child starts.

use std::f32::consts::TAU;

use glam::{FloatExt, Mat3, Vec3};

use super::motion::axes_along;
use super::pool::{Handle, Pose};
use super::runner::{Birth, Outcome, Runner, finite};
use crate::formats::oni::particle::*;
use crate::scene::TICKS_A_SECOND;
use crate::scene::particles::ClassId;

const INSTANT_BURSTS: u32 = 100;

/// An offset or a direction, with the draw that chose how far out it lies.
#[derive(Clone, Copy)]
struct Drawn {
    vector: Vec3,
    chance: Option<f32>,
}

impl Drawn {
    fn fixed(vector: Vec3) -> Self {
        Self { vector, chance: None }
    }
}

/// The unit vector that is `tilt` from +y, and `heading` round from +x towards +z. Both are in radians.
fn tilted(tilt: f32, heading: f32) -> Vec3 {
    Vec3::new(tilt.sin() * heading.cos(), tilt.cos(), tilt.sin() * heading.sin())
}

/// `parent` has the parent's axes. The direction and the offset are in the child's space.
fn axes_of_child(emitter: &Emitter, parent: Mat3, direction: Vec3, offset: Vec3) -> Mat3 {
    let vector = |axis: ChildAxis| match axis {
        ChildAxis::Parents(index, sign) => parent.col(index) * sign,
        ChildAxis::Spaces(index, sign) => Vec3::AXES[index] * sign,
        ChildAxis::Direction(sign) => direction * sign,
        ChildAxis::Offset(sign) => offset * sign,
    };
    let [y, up] = emitter.axes();
    let (y, next_axis) = match (vector(y).try_normalize(), y) {
        (None, _) => (parent.y_axis, Some(parent.z_axis)),
        (Some(unit), ChildAxis::Parents(index, _)) => (unit, Some(parent.col((index + 1) % 3))),
        (Some(unit), _) => (unit, None),
    };
    axes_along(y, vector(up), next_axis)
}

impl Runner<'_> {
    pub fn run_emitter(&mut self, me: Handle, index: usize) -> Outcome {
        let state = *self.effect.pool.emitter(me, index);
        let is_on = |runner: &Self| runner.effect.pool.emitter(me, index).is_on;
        let (kind, values) = &self.class_of(me).stored.emitters[index].rate;
        match kind {
            _ if !state.is_on => {}
            RateKind::Steady | RateKind::Random => {
                let mut wait = state.wait;
                while is_on(self) && wait < 1.0 {
                    self.burst(me, index)?;
                    let [least, most] = self.numbers(me, values)?;
                    let seconds = if *kind == RateKind::Random { least.lerp(most, self.chance()) } else { least };
                    let steps = TICKS_A_SECOND * seconds;
                    wait += if steps < 0.01 { 1.0 } else { steps };
                }
                self.effect.pool.emitter_mut(me, index).wait = wait - 1.0;
            }
            RateKind::Instant => {
                for _ in 0..INSTANT_BURSTS {
                    if is_on(self) {
                        self.burst(me, index)?;
                    }
                }
            }
            RateKind::Spaced => {
                let [spacing] = self.numbers(me, values)?;
                let place = |handle| self.pose_in(handle, false).position;
                let is_left_behind = |child| self.is_alive(child) && place(child).distance(place(me)) > spacing;
                if state.last_child.is_none_or(is_left_behind) {
                    self.burst(me, index)?;
                }
            }
            RateKind::Other(_) => {}
        }
        Ok(())
    }

    pub fn burst(&mut self, me: Handle, index: usize) -> Outcome {
        let emitter = &self.class_of(me).stored.emitters[index];
        let state = self.effect.pool.emitter_mut(me, index);
        state.bursts = state.bursts.saturating_add(1);
        if emitter.flags.contains(EmitterFlags::LIMITED) && state.bursts >= emitter.limit.into() {
            state.is_on = false;
        }
        let has_children = self.effect.random.u16(..u16::MAX) < emitter.chance;
        let copies = if has_children { finite(emitter.copies)?.max(0.0) } else { 0.0 };
        let count = (copies as u32).saturating_add((self.chance() < copies.fract()).into());
        // A burst without children counts too, or an action could ask for billions of them.
        if count == 0 {
            return self.count_work();
        }
        for number in 0..count {
            let Some((class, parent, hangs)) = self.conceive(me, emitter.child)? else { continue };
            let birth = self.launch(me, emitter, Birth::new(class, parent, hangs), number as f32 / count as f32)?;
            let child = self.bear(birth)?;
            self.effect.pool.emitter_mut(me, index).last_child = Some(child);
            self.run(child, ParticleEvent::Create, 0.0)?;
        }
        Ok(())
    }

    pub fn change_class(&mut self, me: Handle, emitter: &Emitter) -> Outcome {
        let Some((class, pose, hangs)) = self.conceive(me, emitter.child)? else { return Ok(()) };
        let link = self.particle(me).link;
        let child = self.bear(Birth { link, ..Birth::new(class, pose, hangs) })?;
        self.run(child, ParticleEvent::Create, 0.0)
    }

    pub fn leave_child(&mut self, me: Handle, action: &ParticleAction) -> Outcome {
        let ClassValue::Class(child) = action.values[0] else { return Ok(()) };
        let Some((class, Pose { mut position, mut axes, .. }, hangs)) = self.conceive(me, child)? else {
            return Ok(());
        };
        if let Some(hit) = self.hit.filter(|hit| hit.particle == me) {
            let [clearance] = self.numbers(me, &action.values[1..])?;
            // The normal turns with the parent, if that has been taken to the world.
            let normal = axes * self.particle(me).pose.axes.transpose() * hit.normal;
            position += normal * clearance;
            axes = axes_along(normal.normalize(), axes.z_axis, None);
        }
        let child = self.bear(Birth::new(class, Pose::at_rest(position, axes), hangs))?;
        self.run(child, ParticleEvent::Create, 0.0)
    }

    /// Counts a birth. Unless it fails, returns the child's class, the parent's pose in the child's space, and whether
    /// that is the moving object's.
    fn conceive(&mut self, me: Handle, child: u16) -> Outcome<Option<(ClassId, Pose, bool)>> {
        self.count_work()?;
        let library = self.source.library;
        // A decal exists only where a record places it.
        let class = self.class_of(me).children[usize::from(child)].filter(|&class| !library[class].is_decal());
        Ok(class.filter(|_| self.has_room()).map(|class| {
            let hangs = self.effect.pool[me].hangs && library[class].stored.has(ClassFlags::CAN_HANG);
            (class, self.pose_in(me, hangs), hangs)
        }))
    }

    /// Takes a child that stands as its parent does, and sends it off. `turn` is its share of the way round a ring.
    fn launch(&mut self, me: Handle, emitter: &Emitter, birth: Birth, turn: f32) -> Outcome<Birth> {
        let parent = birth.pose;
        let drawn_offset = self.offset(me, emitter)?;
        let drawn_direction = self.direction(me, emitter, turn)?;
        let [slowest, fastest] = self.numbers(me, &emitter.speed.1)?;
        let speed = match (emitter.speed.0, drawn_direction.chance.or(drawn_offset.chance)) {
            (SpeedKind::Layered, chance) => slowest.lerp(fastest, chance.unwrap_or_else(|| self.chance())),
            _ => slowest,
        };
        let offset = parent.axes * drawn_offset.vector;
        let direction = parent.axes * drawn_direction.vector;
        let has = |flag| emitter.flags.contains(flag);
        let inherited = if has(EmitterFlags::ADDS_VELOCITY) { parent.velocity } else { Vec3::ZERO };
        let class = &self.class_of(me).stored;
        let link = emitter.link().and_then(|link| match link {
            ChildLink::Parent => Some(me),
            ChildLink::LastChildOf(other) if other >= class.emitters.len() => None,
            ChildLink::LastChildOf(other) => self.effect.pool.emitter(me, other).last_child,
            ChildLink::ParentsLink => self.effect.pool[me].link,
        });
        Ok(Birth {
            pose: Pose {
                position: parent.position + offset,
                velocity: direction * speed + inherited,
                axes: axes_of_child(emitter, parent.axes, direction, offset),
            },
            link,
            offset,
            orients: has(EmitterFlags::ORIENTS),
            tint: has(EmitterFlags::PASSES_TINT).then(|| self.dice(me).colour(class.look.tint)),
            ..birth
        })
    }

    fn any_direction(&mut self) -> Vec3 {
        tilted((2.0 * self.chance() - 1.0).acos(), TAU * self.chance())
    }

    fn offset(&mut self, me: Handle, Emitter { offset: (kind, values), .. }: &Emitter) -> Outcome<Drawn> {
        if *kind == OffsetKind::None {
            return Ok(Drawn::fixed(Vec3::ZERO));
        }
        let [a, b, c] = self.numbers(me, values)?;
        let chance = self.chance();
        let level = tilted(TAU / 4.0, TAU * self.chance()).with_y(0.0);
        let vector = match kind {
            OffsetKind::Line => Vec3::X * (-a).lerp(a, chance),
            OffsetKind::Circle => level * a.lerp(b, chance),
            OffsetKind::Sphere => self.any_direction() * a.lerp(b, chance),
            OffsetKind::Cylinder => level * b.lerp(c, chance) + Vec3::Y * a * self.chance(),
            _ => return Ok(Drawn::fixed(Vec3::new(a, b, c))),
        };
        Ok(Drawn { vector, chance: Some(chance) })
    }

    fn direction(
        &mut self,
        me: Handle,
        Emitter { direction: (kind, values), .. }: &Emitter,
        turn: f32,
    ) -> Outcome<Drawn> {
        let (degrees, bias) = match kind {
            DirectionKind::Straight | DirectionKind::Other(_) => return Ok(Drawn::fixed(Vec3::Y)),
            DirectionKind::Any => return Ok(Drawn::fixed(self.any_direction())),
            DirectionKind::Given => return Ok(Drawn::fixed(self.numbers::<3>(me, values)?.into())),
            DirectionKind::Ring => {
                let [tilt, first] = self.numbers(me, values)?.map(f32::to_radians);
                return Ok(Drawn::fixed(tilted(tilt, first + TAU * turn)));
            }
            DirectionKind::Cone => self.numbers::<2>(me, values)?.into(),
            DirectionKind::Inaccurate => self.numbers::<2>(me, &[values[0], values[2]])?.into(),
        };
        let chance = self.chance();
        let power: f32 = if bias < 0.0 { 1.0 / (1.0 - bias) } else { 1.0 + bias };
        let vector = tilted(f32::to_radians(degrees) * chance.powf(power), TAU * self.chance());
        Ok(Drawn { vector, chance: Some(chance) })
    }
}
