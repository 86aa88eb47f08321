//! A particle's life: its birth, its steps, its events and its death.

use glam::{Mat3, Vec3};

use super::dice::{Datum, Dice};
use super::effect::{Effect, EffectFault};
use super::motion::{WallHit, axes_along};
use super::pool::{ActionSet, EmitterState, Handle, Particle, Pose};
use super::source::{EffectSource, Space};
use crate::formats::oni::particle::*;
use crate::scene::particles::{ClassId, LinkedClass};
use crate::scene::{Rgb, TICKS_A_SECOND};

/// The most actions and births in a step, or for one command.
const MOST_WORK: usize = 100_000;
/// The same for all of a tick. At the start of a period, that has every command which was ever given.
const MOST_WORK_IN_ALL: usize = 50 * MOST_WORK;
/// An event that would be nested deeper is not run.
const DEEPEST_EVENT: u8 = 8;

pub type Outcome<T = ()> = Result<T, EffectFault>;

/// Runs an effect's particles for one tick.
pub struct Runner<'a> {
    pub source: &'a EffectSource<'a>,
    pub effect: &'a mut Effect,
    pub space: Space,
    /// The actions and births so far.
    pub work: usize,
    /// The hit that a particle is answering.
    pub hit: Option<WallHit>,
    work_limit: usize,
    depth: u8,
}

/// All that a parent decides about a child.
pub struct Birth {
    pub class: ClassId,
    pub pose: Pose,
    pub hangs: bool,
    pub link: Option<Handle>,
    pub offset: Vec3,
    pub orients: bool,
    pub tint: Option<Rgb>,
}

impl Birth {
    pub fn new(class: ClassId, pose: Pose, hangs: bool) -> Self {
        Self { class, pose, hangs, link: None, offset: Vec3::ZERO, orients: false, tint: None }
    }
}

/// How many steps a life of so many seconds has.
pub fn steps_of(seconds: f32) -> u32 {
    ((TICKS_A_SECOND * seconds + 0.01) as u32).max(1)
}

pub fn finite(number: f32) -> Outcome<f32> {
    if number.is_finite() { Ok(number) } else { Err(EffectFault::NotFinite) }
}

impl<'a> Runner<'a> {
    pub fn new(source: &'a EffectSource<'a>, effect: &'a mut Effect) -> Self {
        Self { space: effect.space(source), source, effect, work: 0, hit: None, work_limit: MOST_WORK, depth: 0 }
    }

    pub fn class_of(&self, me: Handle) -> &'a LinkedClass {
        &self.source.library[self.effect.pool[me].class]
    }

    pub fn particle(&mut self, me: Handle) -> &mut Particle {
        &mut self.effect.pool[me]
    }

    pub fn is_alive(&self, handle: Handle) -> bool {
        self.effect.pool.is_alive(handle)
    }

    pub fn count_work(&mut self) -> Outcome {
        self.work += 1;
        if self.work > self.work_limit { Err(EffectFault::TooBusy) } else { Ok(()) }
    }

    /// A fresh draw from 0 to 1.
    pub fn chance(&mut self) -> f32 {
        self.effect.random.f32()
    }

    pub fn dice(&mut self, me: Handle) -> Dice<'_> {
        Dice { random: &mut self.effect.random, variables: self.effect.pool.variables(me), tick: self.effect.tick }
    }

    /// Draws the first few of some values.
    #[inline]
    pub fn numbers<const N: usize>(&mut self, me: Handle, values: &[ClassValue]) -> Outcome<[f32; N]> {
        let mut dice = self.dice(me);
        let mut numbers = [0.0; N];
        for (number, &value) in numbers.iter_mut().zip(values) {
            *number = finite(dice.number(value))?;
        }
        Ok(numbers)
    }

    pub fn obey(&mut self, verb: ParticleVerb) -> Outcome {
        self.work_limit = (self.work + MOST_WORK).min(MOST_WORK_IN_ALL);
        self.count_work()?;
        match (verb, self.effect.newest.filter(|&newest| self.is_alive(newest))) {
            (ParticleVerb::Kill | ParticleVerb::Reset, Some(newest)) => self.kill(newest)?,
            (ParticleVerb::Run(event), Some(newest)) => self.run(newest, event, 0.0)?,
            _ => {}
        }
        let creates = verb == ParticleVerb::Reset && self.source.record.is_created_at_first();
        if creates || verb == ParticleVerb::Create { self.create() } else { Ok(()) }
    }

    /// Creates a particle of the record's own.
    pub fn create(&mut self) -> Outcome {
        let source = self.source;
        let birth = if source.library[source.class].is_decal() {
            source.on_wall(self.space.pose_in_world(source.pose())).map(|pose| Birth::new(source.class, pose, false))
        } else {
            Some(Birth::new(source.class, source.pose(), source.carrier.is_some()))
        };
        self.count_work()?;
        let Some(birth) = birth.filter(|_| self.has_room()) else { return Ok(()) };
        let newest = self.bear(birth)?;
        self.effect.newest = Some(newest);
        self.run(newest, ParticleEvent::Create, 0.0)
    }

    pub fn has_room(&self) -> bool {
        self.effect.pool.len() < self.effect.room
    }

    /// Adds a particle, whose `create` event is left for the caller to run.
    pub fn bear(&mut self, Birth { class, mut pose, hangs, link, offset, orients, tint }: Birth) -> Outcome<Handle> {
        let linked = &self.source.library[class];
        let stored = &linked.stored;
        if !stored.has(ClassFlags::HAS_VELOCITY) {
            pose.velocity = Vec3::ZERO;
        }
        if !stored.has(ClassFlags::HAS_AXES) && !linked.is_decal() {
            pose.axes = Mat3::IDENTITY;
        }
        let is_unusable = |value: ClassValue| value.range().is_some_and(|ends| !ends.iter().all(|end| end.is_finite()));
        let look = [stored.look.scale, stored.look.rotation, stored.look.alpha];
        if !pose.is_finite() || (linked.shape.is_drawn() && look.into_iter().any(is_unusable)) {
            return Err(EffectFault::NotFinite);
        }
        let me = self.effect.pool.add(Particle {
            class,
            pose,
            hangs,
            is_hidden: stored.has(ClassFlags::HIDDEN_AT_FIRST),
            clock_began: self.effect.tick,
            frame: self.effect.random.u16(..),
            life: None,
            fade: None,
            link,
            offset,
            off: ActionSet::of_first(stored.off_at_first),
            orients,
            is_stuck: false,
            is_dying: false,
            has_stepped: false,
        });
        self.effect.pool.variables_mut(me).fill(Datum::NOTHING);
        self.reset_variables(me)?;
        if let (ClassValue::Variable(index), Some(tint)) = (stored.look.tint, tint) {
            self.set(me, Some(index), Datum::Colour(tint))?;
        }
        self.set_life(me, stored.life)?;
        for index in 0..stored.emitters.len() {
            self.renew_emitter(me, index, stored.emitters[index].flags.contains(EmitterFlags::ON_AT_FIRST));
        }
        self.follow_link(me);
        Ok(me)
    }

    pub fn renew_emitter(&mut self, me: Handle, index: usize, is_on: bool) {
        let is_skipped = self.class_of(me).stored.emitters[index].skipped().is_some();
        *self.effect.pool.emitter_mut(me, index) = EmitterState::new(is_on && !is_skipped);
    }

    pub fn reset_variables(&mut self, me: Handle) -> Outcome {
        for (variable, index) in self.class_of(me).stored.variables.iter().zip(0..) {
            let first = self.dice(me).datum(variable.first);
            self.set(me, Some(index), first)?;
        }
        Ok(())
    }

    /// Setting a variable that the class lacks does nothing.
    pub fn set(&mut self, me: Handle, slot: Option<u8>, datum: Datum) -> Outcome {
        if let Some(index) = slot {
            finite(datum.number())?;
            self.effect.pool.variables_mut(me)[usize::from(index)] = datum;
        }
        Ok(())
    }

    pub fn set_life(&mut self, me: Handle, seconds: ClassValue) -> Outcome {
        let [seconds] = self.numbers(me, &[seconds])?;
        self.particle(me).life = (seconds != 0.0).then(|| steps_of(seconds));
        Ok(())
    }

    pub fn kill(&mut self, me: Handle) -> Outcome {
        if !std::mem::replace(&mut self.particle(me).is_dying, true) {
            self.run(me, ParticleEvent::Die, 0.0)?;
        }
        // The `die` event may have killed it already.
        if self.is_alive(me) {
            self.effect.pool.remove(me);
        }
        Ok(())
    }

    /// Runs the event's actions that are on as it begins, until one kills. `seconds` is the time that passes.
    pub fn run(&mut self, me: Handle, event: ParticleEvent, seconds: f32) -> Outcome {
        let class = &self.class_of(me).stored;
        let actions = class.actions_of(event);
        if actions.is_empty() || self.depth == DEEPEST_EVENT {
            return Ok(());
        }
        let off = self.particle(me).off;
        self.depth += 1;
        for index in actions.filter(|&index| !off.contains(index)) {
            self.count_work()?;
            self.act(me, &class.actions[index], seconds)?;
            if !self.is_alive(me) {
                break;
            }
        }
        self.depth -= 1;
        if self.is_alive(me) && !self.particle(me).pose.is_finite() { Err(EffectFault::NotFinite) } else { Ok(()) }
    }

    /// Steps each particle that was born before this tick.
    pub fn step(&mut self) -> Outcome {
        for index in 0..self.effect.pool.handles().len() {
            let me = self.effect.pool.handles()[index];
            if self.is_alive(me) && !self.class_of(me).is_decal() {
                self.step_particle(me)?;
            }
        }
        Ok(())
    }

    fn step_particle(&mut self, me: Handle) -> Outcome {
        let class = &self.class_of(me).stored;
        let from = self.particle(me).pose.position;
        self.run(me, ParticleEvent::Update, 1.0 / TICKS_A_SECOND)?;
        if self.is_alive(me) && !self.follow_link(me) {
            self.particle(me).link = None;
            self.run(me, ParticleEvent::Brokenlink, 0.0)?;
        }
        if self.is_alive(me) && class.has(ClassFlags::HITS_WALLS) {
            self.meet_wall(me, from)?;
        }
        if !self.is_alive(me) {
            return Ok(());
        }
        let Particle { pose, orients, has_stepped, .. } = self.particle(me);
        *has_stepped = true;
        if *orients && class.has(ClassFlags::HAS_AXES) {
            pose.axes = pose.velocity.try_normalize().map_or(pose.axes, |y| axes_along(y, pose.axes.z_axis, None));
        }
        for index in 0..class.emitters.len() {
            self.run_emitter(me, index)?;
        }
        self.age(me)
    }

    fn age(&mut self, me: Handle) -> Outcome {
        let has_event = !self.class_of(me).stored.actions_of(ParticleEvent::Lifetime).is_empty();
        let particle = self.particle(me);
        match particle.life {
            Some(1) if has_event && particle.fade.is_none() => {
                particle.life = None;
                self.run(me, ParticleEvent::Lifetime, 0.0)
            }
            Some(1) => self.kill(me),
            life => {
                particle.life = life.map(|steps| steps - 1);
                Ok(())
            }
        }
    }
}
