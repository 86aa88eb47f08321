//! One record's particles at one tick, and how they get there.

use fastrand::Rng;

use super::dice::Dice;
use super::pool::{Handle, Particle, Pool, Pose};
use super::runner::Runner;
use super::source::{EffectSource, Space};
use crate::formats::oni::particle::{ClassFlags, ParticleEvent};
use crate::scene::particles::CueChange;
use crate::scene::rig::AnimationState;
use crate::scene::{Aabb, QuadSet, ThingId, World};

/// Every effect starts afresh after this many ticks, which bounds the steps to any tick.
pub const PERIOD: u32 = 18_000;
/// An effect starts this long before its period, so that steam is already rising.
pub(super) const WARM_UP: u32 = 300;

/// Why an effect has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EffectFault {
    #[error("it has over 100,000 actions and births in one tick")]
    TooBusy,
    #[error("one of its numbers is not finite")]
    NotFinite,
}

impl EffectFault {
    pub fn warning(self, world: &World, thing: ThingId) -> String {
        format!("the effect of {} ({}) has ended, since {self}", world[thing].title(), world.key_of(thing))
    }
}

#[derive(Debug, PartialEq)]
pub struct Effect {
    /// `None` until it is started.
    began: Option<i64>,
    pub(super) tick: i64,
    cues_taken: usize,
    seed: u64,
    pub(super) random: Rng,
    pub(super) pool: Pool,
    /// The most particles that it holds.
    pub(super) room: usize,
    /// The record's particle that commands act on.
    pub(super) newest: Option<Handle>,
    /// How the moving object that it hangs from is animated.
    pub(super) motion: AnimationState,
    /// The quads that scripts have hidden.
    pub(super) hidden: QuadSet,
    /// Whether a step would change nothing.
    is_at_rest: bool,
    has_stirred: bool,
    fault: Option<EffectFault>,
}

impl Default for Effect {
    fn default() -> Self {
        Self {
            began: None,
            tick: 0,
            cues_taken: 0,
            seed: 0,
            random: Rng::with_seed(0),
            pool: Pool::default(),
            room: 0,
            newest: None,
            motion: AnimationState::default(),
            hidden: QuadSet::new(),
            is_at_rest: true,
            has_stirred: false,
            fault: None,
        }
    }
}

impl Effect {
    pub fn at(source: &EffectSource, tick: u32) -> Self {
        let mut effect = Self::default();
        effect.seek(source, tick);
        effect
    }

    /// Goes to a tick, and returns a measure of the work that this took. The cues that it has taken must be unchanged.
    pub fn seek(&mut self, source: &EffectSource, tick: u32) -> usize {
        self.prepare(source, tick, PERIOD);
        self.advance(source, tick, usize::MAX)
    }

    pub fn live(&self) -> usize {
        self.pool.len()
    }

    pub fn fault(&self) -> Option<EffectFault> {
        self.fault
    }

    /// Whether only a command, a texture or a moving object can change how it looks before the period is over.
    pub fn is_at_rest(&self) -> bool {
        self.is_at_rest
    }

    /// Whether it may look different after it has started afresh.
    pub fn has_stirred(&self) -> bool {
        self.has_stirred
    }

    /// The space of the particles that hang.
    pub fn space(&self, source: &EffectSource) -> Space {
        source.space(&self.motion, self.tick)
    }

    /// Each particle with its pose in the world, oldest first.
    pub fn particles(&self, source: &EffectSource) -> impl Iterator<Item = (Handle, &Particle, Pose)> {
        let space = self.space(source);
        self.pool.handles().iter().map(move |&handle| {
            let particle = &self.pool[handle];
            (handle, particle, if particle.hangs { space.pose_in_world(particle.pose) } else { particle.pose })
        })
    }

    /// The box around the particles' positions.
    pub fn bounds(&self, source: &EffectSource) -> Option<Aabb> {
        self.particles(source).map(|(.., pose)| Aabb::at(pose.position)).reduce(Aabb::union)
    }

    /// Dice for drawing a particle, which leave the effect's own generator alone. They are the same for the same tick.
    pub fn dice<'a>(&'a self, handle: Handle, tick: u32, random: &'a mut Rng) -> Dice<'a> {
        let moment = u64::from(handle.serial) << 32 | u64::from(tick);
        random.seed(Rng::with_seed(self.seed).u64(..) ^ Rng::with_seed(moment).u64(..));
        Dice { random, variables: self.pool.variables(handle), tick: tick.into() }
    }

    /// Makes the next seek start afresh, if a new cue with this tick comes too late.
    pub(super) fn forget_from(&mut self, tick: i64) {
        self.began.take_if(|began| *began >= tick || self.tick > tick);
    }

    /// Becomes a copy of another effect, in the memory that it has.
    pub fn copy_from(&mut self, other: &Self) {
        self.pool.copy_from(&other.pool);
        self.hidden.clone_from(&other.hidden);
        let (pool, hidden) = (std::mem::take(&mut self.pool), std::mem::take(&mut self.hidden));
        *self = Self { pool, hidden, random: other.random.clone(), ..*other };
    }

    /// Starts afresh, unless it is on its way to the tick already.
    pub(super) fn prepare(&mut self, source: &EffectSource, tick: u32, period: u32) {
        let appeared = source.carrier.map(|carrier| source.state[carrier].present_since).filter(|&since| since > 0);
        let first = i64::from(tick - tick % period) - i64::from(WARM_UP);
        let first = appeared.map_or(first, |since| first.max(since.into()));
        if self.began != Some(first) || self.tick > i64::from(tick) {
            self.begin(source, first);
        }
    }

    /// Takes steps towards a tick until it is there, or has done `most_work`. Returns the work that it has done.
    pub(super) fn advance(&mut self, source: &EffectSource, tick: u32, most_work: usize) -> usize {
        let cues = &source.state.particle_cues;
        let mut work = self.carry_out(source, |runner| runner.take_cues());
        while self.tick < i64::from(tick) && (self.is_at_rest || work < most_work) {
            if self.is_at_rest {
                let next_cue = cues.iter_from(self.cues_taken).next().and_then(|cue| cue.tick);
                self.tick = self.tick.max(next_cue.map_or(tick, |next| next.min(tick)).into());
                work += self.carry_out(source, |runner| runner.take_cues());
            } else {
                self.tick += 1;
                work += self.live() + self.carry_out(source, |runner| runner.step().and_then(|()| runner.take_cues()));
            }
        }
        work
    }

    fn begin(&mut self, source: &EffectSource, first: i64) {
        self.pool.clear(source.library);
        self.hidden.clear();
        *self = Self {
            began: Some(first),
            tick: first,
            seed: source.seed(),
            random: Rng::with_seed(source.seed()),
            pool: std::mem::take(&mut self.pool),
            room: EffectSource::room_in(source.world),
            motion: source.world[source.carrier.unwrap_or(source.thing)].initial.animation,
            hidden: std::mem::take(&mut self.hidden),
            ..Self::default()
        };
        // Its first particle is born among objects and walls that already stand as they will at tick 0.
        for cue in source.state.particle_cues.iter().take_while(|cue| cue.is_due(first.max(0))) {
            self.note(source, &cue.change);
        }
        if source.record.is_created_at_first() {
            self.carry_out(source, |runner| runner.create());
        }
    }

    /// Takes in a change to its surroundings.
    fn note(&mut self, source: &EffectSource, change: &CueChange) {
        match *change {
            CueChange::Motion(thing, ref motion) if Some(thing) == source.carrier => self.motion = **motion,
            CueChange::Wall { quad, is_hidden: true } => self.hidden.grow_and_insert(quad.index()),
            CueChange::Wall { quad, .. } if self.hidden.contains(quad.index()) => self.hidden.remove(quad.index()),
            _ => {}
        }
    }

    /// Runs particles' code within the limits of one tick. Returns how many actions and births there were.
    fn carry_out(&mut self, source: &EffectSource, job: impl FnOnce(&mut Runner) -> Result<(), EffectFault>) -> usize {
        let mut runner = Runner::new(source, self);
        let outcome = job(&mut runner);
        let work = runner.work;
        self.pool.sweep();
        if let Err(fault) = outcome {
            self.fault = Some(fault);
            self.newest = None;
            self.room = 0;
            self.pool.clear(source.library);
        }
        let is_restless = |&handle: &Handle| self.is_restless(source, handle);
        if work > 0 || !self.is_at_rest {
            self.is_at_rest = !self.pool.handles().iter().any(is_restless);
        }
        self.has_stirred |= !self.is_at_rest;
        work
    }

    fn is_restless(&self, source: &EffectSource, handle: Handle) -> bool {
        let particle = &self.pool[handle];
        let class = &source.library[particle.class];
        let stored = &class.stored;
        !class.is_decal()
            && (particle.life.is_some()
                || !stored.actions_of(ParticleEvent::Update).is_empty()
                || (particle.link.is_some() && stored.has(ClassFlags::LOCKED))
                || (particle.orients && particle.pose.velocity != glam::Vec3::ZERO)
                || (0..stored.emitters.len()).any(|index| self.pool.emitter(handle, index).is_on))
    }
}

impl Runner<'_> {
    /// Takes the cues that are due, in order.
    fn take_cues(&mut self) -> Result<(), EffectFault> {
        let source = self.source;
        for cue in source.state.particle_cues.iter_from(self.effect.cues_taken) {
            if !cue.is_due(self.effect.tick) {
                break;
            }
            self.effect.cues_taken += 1;
            match cue.change {
                CueChange::Command(thing, verb) if thing == source.thing => self.obey(verb)?,
                // `begin` has taken in the earlier ones.
                _ if cue.is_due(self.effect.began.unwrap_or(0).max(0)) => {}
                ref change => {
                    self.effect.note(source, change);
                    self.space = self.effect.space(source);
                }
            }
        }
        Ok(())
    }
}
