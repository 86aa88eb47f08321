//! The actions that change a particle's variables, life, emitters and look. Those that move it are in `motion`.

use super::dice::Datum;
use super::pool::{Fade, Handle};
use super::runner::{Outcome, Runner, steps_of};
use crate::formats::oni::particle::{ActionKind, ParticleAction, ParticleEvent};
use crate::scene::TICKS_A_SECOND;

impl Runner<'_> {
    pub fn act(&mut self, me: Handle, action: &ParticleAction, seconds: f32) -> Outcome {
        use ActionKind::*;
        let values = &action.values;
        match action.kind {
            Add | Accelerate | Wander | PingPong | Loop | Approach => self.animate(me, action, seconds)?,
            TurnAboutX | TurnAboutY | TurnAboutZ => self.turn(me, action, seconds)?,
            Move | Fall | Drag | Drift | SetSpeed | DieBeyond => self.travel(me, action, seconds)?,
            Stick | Bounce => self.rebound(me, action)?,
            OnNearDeath | OffNearDeath | OnIfOver | OnIfUnder | SwitchOn | SwitchOff => self.switch(me, action)?,
            StartEmitter | StopEmitter | Burst | ChangeClass | KillLastChild | ExplodeLastChild => {
                self.use_emitter(me, action)?;
            }
            LeaveChild => self.leave_child(me, action)?,
            MixColours => {
                let colours = [values[0], values[1]].map(|value| self.dice(me).colour(value));
                let [share] = self.numbers(me, &values[2..])?;
                self.set(me, action.slots[0], Datum::mixed(colours, share.clamp(0.0, 1.0)))?;
            }
            Set => {
                let datum = self.dice(me).datum(values[0]);
                self.set(me, action.slots[0], datum)?;
            }
            ResetVariables => self.reset_variables(me)?,
            FadeOut if self.particle(me).fade.is_some() => {}
            FadeOut => {
                let [length, alpha] = self.numbers(me, &[values[0], self.class_of(me).stored.look.alpha])?;
                if alpha <= 0.0 {
                    return self.kill(me);
                }
                let particle = self.particle(me);
                particle.life = Some(steps_of(length));
                particle.fade = Some(Fade { from_alpha: alpha, steps: steps_of(length) });
            }
            Die => self.kill(me)?,
            SetLife => self.set_life(me, values[0])?,
            Explode => self.run(me, ParticleEvent::Explode, 0.0)?,
            Stop => self.run(me, ParticleEvent::Stop, 0.0)?,
            Show | Hide => self.particle(me).is_hidden = action.kind == Hide,
            SetClock => {
                let [ticks] = self.numbers(me, values)?;
                self.particle(me).clock_began = self.effect.tick - i64::from(ticks as i32);
            }
            DrawFrame => self.particle(me).frame = self.effect.random.u16(..),
            Other(_) => {}
        }
        Ok(())
    }

    /// Changes a number over time.
    fn animate(&mut self, me: Handle, action: &ParticleAction, seconds: f32) -> Outcome {
        let variables = self.effect.pool.variables(me);
        let [value, second] = action.slots.map(|slot| slot.map_or(0.0, |index| variables[usize::from(index)].number()));
        let [a, b, c] = self.numbers(me, &action.values)?;
        let (value, second) = match action.kind {
            ActionKind::Add => (value + a * seconds, None),
            ActionKind::Accelerate => {
                let rate = second + a * seconds;
                (value + rate * seconds, Some(rate))
            }
            ActionKind::Wander => (value + c * seconds * wandering(value, [a, b], self.chance()), None),
            ActionKind::PingPong if second == 0.0 => match value + c * seconds {
                risen if risen > b => (b, Some(1.0)),
                risen => (risen, None),
            },
            ActionKind::PingPong => match value - c * seconds {
                fallen if fallen < a => (a, Some(0.0)),
                fallen => (fallen, None),
            },
            ActionKind::Loop => match value + c * seconds {
                risen if c > 0.0 && risen > b => (a, None),
                fallen if c < 0.0 && fallen < a => (b, None),
                moved => (moved, None),
            },
            ActionKind::Approach if a > 0.0 => ((value + a * seconds).min(b), None),
            ActionKind::Approach if a < 0.0 => ((value + a * seconds).max(b), None),
            _ => (value, None),
        };
        if let Some(second) = second {
            self.set(me, action.slots[1], Datum::Number(second))?;
        }
        self.set(me, action.slots[0], Datum::Number(value))
    }

    /// Switches another action on or off.
    fn switch(&mut self, me: Handle, action: &ParticleAction) -> Outcome {
        let [target, b, c] = self.numbers(me, &action.values)?;
        let seconds_left = self.particle(me).life.map_or(f32::INFINITY, |steps| steps as f32 / TICKS_A_SECOND);
        let is_on = match action.kind {
            ActionKind::OnNearDeath => seconds_left < b,
            ActionKind::OffNearDeath => seconds_left > b,
            ActionKind::OnIfOver => b > c,
            ActionKind::OnIfUnder => b < c,
            kind => kind == ActionKind::SwitchOn,
        };
        if let Some(target) = index_among(target, self.class_of(me).stored.actions.len()) {
            self.particle(me).off.set(target, !is_on);
        }
        Ok(())
    }

    fn use_emitter(&mut self, me: Handle, action: &ParticleAction) -> Outcome {
        let [index, bursts] = self.numbers(me, &action.values)?;
        let emitters = &self.class_of(me).stored.emitters;
        let Some(index) = index_among(index, emitters.len()).filter(|&index| emitters[index].skipped().is_none())
        else {
            return Ok(());
        };
        let last_child = self.effect.pool.emitter(me, index).last_child.filter(|&child| self.is_alive(child));
        match (action.kind, last_child) {
            (ActionKind::StartEmitter, _) => self.renew_emitter(me, index, true),
            (ActionKind::StopEmitter, _) => self.effect.pool.emitter_mut(me, index).is_on = false,
            (ActionKind::Burst, _) => {
                for _ in 0..bursts.round() as u32 {
                    self.burst(me, index)?;
                }
            }
            (ActionKind::ChangeClass, _) => self.change_class(me, &emitters[index])?,
            (ActionKind::KillLastChild, Some(child)) => self.kill(child)?,
            (ActionKind::ExplodeLastChild, Some(child)) => self.run(child, ParticleEvent::Explode, 0.0)?,
            _ => {}
        }
        Ok(())
    }
}

fn index_among(number: f32, count: usize) -> Option<usize> {
    (0.0..count as f32).contains(&number).then_some(number as usize)
}

/// A random pace from -1 to 1, which leads away from the nearer end of the range.
fn wandering(value: f32, [least, most]: [f32; 2], chance: f32) -> f32 {
    let place = if least == most { 0.5 } else { ((value - least) / (most - least)).clamp(0.0, 1.0) };
    if place < 0.5 { 1.0 - 4.0 * place * chance } else { 4.0 * (1.0 - place) * chance - 1.0 }
}
