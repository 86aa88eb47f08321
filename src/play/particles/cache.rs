//! Keeps each effect where it was last asked for, so that the next tick costs one step.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::effect::{Effect, PERIOD, WARM_UP};
use super::source::EffectSource;
use crate::scene::particles::ParticleCue;
use crate::scene::{ThingId, World};
use crate::support::log::Log;

/// A stand-in starts afresh this often, so it is never far from any tick.
const STAND_IN_PERIOD: u32 = 300;

/// How long a caller waits for effects that are far behind, as one is when it first comes into view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    Endless,
    /// The work that may still be spent on catching up. An effect that stays behind is shown by a stand-in, which has
    /// had the same commands and has run for only a few seconds.
    Limited(usize),
}

#[derive(Default)]
pub struct EffectCache {
    /// The cues that the effects have been following.
    cues: Log<ParticleCue>,
    effects: FxHashMap<ThingId, CachedEffect>,
}

#[derive(Default)]
struct CachedEffect {
    exact: Effect,
    stand_in: Effect,
}

impl Patience {
    /// This much work takes a few milliseconds.
    pub const OF_A_FRAME: Self = Self::Limited(400_000);
}

impl EffectCache {
    /// Forgets the effects that other cues would have led elsewhere.
    pub fn follow(&mut self, cues: &Log<ParticleCue>) {
        let goes_on = cues.starts_with(&self.cues);
        if goes_on && cues.len() == self.cues.len() {
            return;
        }
        // What happens on tick 0 also decides where objects stand before it.
        let first_new = cues.iter_from(self.cues.len()).next().and_then(|cue| cue.tick).filter(|&tick| tick > 0);
        let valid_until = first_new.filter(|_| goes_on).map_or(i64::MIN, i64::from);
        for CachedEffect { exact, stand_in } in self.effects.values_mut() {
            exact.forget_from(valid_until);
            stand_in.forget_from(valid_until);
        }
        self.cues = cues.clone();
    }

    /// Brings an effect to a tick. Also returns whether it is exact, and not a stand-in.
    pub fn seek(&mut self, source: &EffectSource, tick: u32, patience: &mut Patience) -> (&Effect, bool) {
        let CachedEffect { exact, stand_in } = self.effects.entry(source.thing).or_default();
        exact.prepare(source, tick, PERIOD);
        let is_near = |effect: &Effect| i64::from(tick) - effect.tick <= i64::from(STAND_IN_PERIOD + WARM_UP);
        if let Patience::Limited(work_left) = patience
            && !is_near(exact)
        {
            *work_left = work_left.saturating_sub(exact.advance(source, tick, *work_left));
            if !is_near(exact) {
                stand_in.prepare(source, tick, STAND_IN_PERIOD);
                stand_in.advance(source, tick, usize::MAX);
                return (stand_in, false);
            }
        }
        exact.advance(source, tick, usize::MAX);
        (exact, true)
    }

    /// Moves out the effects that an edit has left as they were, under their ids in the new world.
    pub fn carry_over(&mut self, old: &World, new: &World) -> Self {
        let classes = old.oni().zip(new.oni());
        let is_alike = classes.is_some_and(|(old, new)| old.particles.is_shared_with(&new.particles))
            && old.shares_quads_with(new)
            && EffectSource::room_in(old) == EffectSource::room_in(new);
        let unchanged = |(id, effect): (ThingId, CachedEffect)| {
            let own = new.find(old.key_of(id)).filter(|_| is_alike)?;
            Arc::ptr_eq(&old.things[..][id.index()], &new.things[..][own.index()]).then_some((own, effect))
        };
        // With other ids, the same cues would be about other things.
        let keeps_cues = new.numbers_things_like(old) || self.cues.len() == 0;
        let effects = self.effects.drain().filter(|_| keeps_cues).filter_map(unchanged).collect();
        Self { cues: self.cues.clone(), effects }
    }
}
