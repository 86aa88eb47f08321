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

struct Scout<'a> {
    source: EffectSource<'a>,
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
        &self,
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
        let mut scouts = Vec::new();
        let mut effects = input.simulation.effects();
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
            scouts.push(Scout { source, effect: effect.clone(), fog_fade });
        }
        let horizon = soonest.map_or(HORIZON_TICKS, |soonest| soonest.min(HORIZON_TICKS));
        let until_change = look_ahead(&Sight::new(input, culler, visible), &mut scouts, now, horizon);
        until_change.into_iter().chain(until_restart).min()
    }
}

/// Returns the ticks until the scouts are first drawn differently, or until it gives up. `None` if they come to rest.
fn look_ahead(sight: &Sight, scouts: &mut [Scout], now: u32, horizon: u32) -> Option<u32> {
    let clipper = &mut DecalClipper::default();
    let mut lay_out = |scouts: &[Scout], tick: u32, picture: &mut ParticlePicture| {
        picture.clear();
        for Scout { source, effect, fog_fade } in scouts {
            Layout { sight, source, tick, fog_fade: *fog_fade, picture, clipper }.add(effect);
        }
    };
    let [mut shown, mut later] = <[ParticlePicture; 2]>::default();
    lay_out(scouts, now, &mut shown);
    let mut work = 0;
    for ticks in 1..horizon {
        let tick = now.checked_add(ticks)?;
        work +=
            scouts.iter_mut().map(|scout| scout.effect.seek(&scout.source, tick) + scout.effect.live()).sum::<usize>();
        lay_out(scouts, tick, &mut later);
        if later != shown || work > MOST_WORK {
            return Some(ticks);
        }
        if scouts.iter().all(|scout| is_still(&scout.source, &scout.effect, tick)) {
            return None;
        }
    }
    Some(horizon)
}
