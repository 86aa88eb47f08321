//! Finds how long a window may sleep before particles change its picture, by running copies of the effects ahead.

use super::decals::DecalClipper;
use super::layout::Layout;
use super::{ParticleFinder, ParticlePicture, Sight};
use crate::play::particles::{Effect, EffectSource, PERIOD, Patience};
use crate::scene::ThingId;
use crate::view::input::FrameInput;
use crate::visibility::{Culler, VisibleSet};

/// The look ahead ends after this many ticks, or after work that takes about as long as a frame.
const HORIZON_TICKS: u32 = 1200;
const MOST_WORK: usize = 500_000;
/// A flare casts a ray whenever it is laid out, which takes as long as this many actions.
const WORK_OF_A_FLARE: usize = 50;

/// The copies and their pictures, whose memory is used again.
#[derive(Default)]
pub(super) struct Lookout {
    /// Only the first `count` are in use.
    scouts: Vec<Scout>,
    count: usize,
    shown: ParticlePicture,
    later: ParticlePicture,
    clipper: DecalClipper,
}

#[derive(Default)]
struct Scout {
    thing: ThingId,
    effect: Effect,
    fog_fade: f32,
}

/// Whether an effect looks the same from a tick on, for as long as nothing commands it.
fn is_still(source: &EffectSource, effect: &Effect, tick: u32) -> bool {
    let EffectSource { world, state, library, carrier, .. } = *source;
    let stands =
        |id: ThingId| world[id].rig.settles_at(&world.clips, &state[id].animation).is_some_and(|end| end <= tick);
    effect.is_at_rest()
        && (effect.live() == 0 || carrier.is_none_or(stands))
        && !effect.particles(source).any(|(_, particle, _)| library[particle.class].flickers(world))
}

impl ParticleFinder {
    /// How many ticks pass before particles change the last frame, if the camera stays. The answer may be too low, and
    /// is not looked for beyond `soonest`, when something else changes the frame.
    pub fn ticks_until_change(
        &mut self,
        input: FrameInput,
        culler: &Culler,
        visible: &VisibleSet,
        soonest: Option<u32>,
    ) -> Option<u32> {
        if self.is_behind || soonest == Some(1) {
            return Some(1);
        }
        let now = input.tick();
        let mut until_restart = None;
        let mut effects = input.simulation.effects();
        self.lookout.count = 0;
        for &(id, fog_fade) in &self.stepped {
            let Some(source) = EffectSource::of(input.world, input.state(), id) else { continue };
            let (effect, _) = effects.seek(&source, now, &mut Patience::Endless);
            until_restart = until_restart.or(effect.has_stirred().then_some(PERIOD - now % PERIOD));
            if is_still(&source, effect, now) {
                continue;
            }
            // Looking ahead is only worth it once the picture has come to rest.
            if self.has_changed {
                return Some(1);
            }
            self.lookout.send(id, effect, fog_fade);
        }
        let horizon = soonest.map_or(HORIZON_TICKS, |soonest| soonest.min(HORIZON_TICKS));
        let until_change = self.lookout.look_ahead(&Sight::new(input, culler, visible), now, horizon);
        until_change.into_iter().chain(until_restart).min()
    }
}

impl Lookout {
    fn send(&mut self, thing: ThingId, effect: &Effect, fog_fade: f32) {
        self.scouts.resize_with(self.scouts.len().max(self.count + 1), Scout::default);
        let scout = &mut self.scouts[self.count];
        scout.thing = thing;
        scout.effect.copy_from(effect);
        scout.fog_fade = fog_fade;
        self.count += 1;
    }

    /// Returns the ticks until the scouts are first drawn differently, or until it gives up. `None` if they come to rest.
    fn look_ahead(&mut self, sight: &Sight, now: u32, horizon: u32) -> Option<u32> {
        let mut work = 0;
        for ticks in 0..horizon {
            let tick = now.checked_add(ticks)?;
            let picture = if ticks == 0 { &mut self.shown } else { &mut self.later };
            picture.clear();
            let mut are_still = true;
            for Scout { thing, effect, fog_fade } in &mut self.scouts[..self.count] {
                let source = &EffectSource::of(sight.world, sight.state, *thing)?;
                let has_flares = source.library[source.class].reach.is_some_and(|reach| reach.has_flares);
                work += effect.seek(source, tick) + effect.live() * if has_flares { WORK_OF_A_FLARE } else { 1 };
                Layout { sight, source, tick, fog_fade: *fog_fade, picture, clipper: &mut self.clipper }.add(effect);
                are_still &= is_still(source, effect, tick);
            }
            if ticks > 0 && (self.later != self.shown || work > MOST_WORK) {
                return Some(ticks);
            }
            if are_still {
                return None;
            }
        }
        Some(horizon)
    }
}
