//! The built-in commands: those that concern the machine itself, and the way of the others to the level.

use std::sync::Arc;

use super::thread::{Called, Pause};
use super::{Command, Context, Event, Machine, Reply};
use crate::formats::bsl::syntax::{ScriptValue, SourcePosition};
use crate::script::outcome::EffectRecord;
use crate::script::question::{self, Question};
use crate::script::{builtins, effect};

/// A loop could ask with other arguments each time. Questions past this many are answered, but not listed.
const MOST_QUESTIONS: usize = 256;

impl Machine {
    pub(super) fn command(
        &mut self,
        context: &mut Context,
        name: &Arc<str>,
        arguments: &[ScriptValue],
        place: SourcePosition,
    ) -> Result<Called, Pause> {
        // The game's own scripts leave out the time of `fade_in`.
        let counts =
            builtins::arguments_of(name).filter(|counts| arguments.len() >= *counts.start() || &**name == "fade_in");
        let Some(counts) = counts else { return Ok(Called::Made { then_sleeps: 0 }) };
        let arguments = &arguments[..arguments.len().min(*counts.end())];
        let effect = effect::effect_of(name, &Vec::from_iter(arguments.iter().cloned().map(Some)));
        let mut then_sleeps = 0;
        if let Some(stage) = &mut context.stage {
            let command = Command { name: name.clone(), arguments: arguments.into(), place };
            let lasts = match stage.perform(&command, effect.as_ref()) {
                Reply::Wait => return Ok(Called::Waits),
                Reply::Done { lasts } => lasts,
                Reply::Hold { lasts } => {
                    then_sleeps = lasts;
                    lasts
                }
            };
            self.events.push(Event { tick: self.tick, command, lasts });
        }
        if let Some(effect) = effect {
            self.outcome.records.push(EffectRecord { effect, place });
        }
        self.obey(name, arguments, context.stage.is_some())?;
        Ok(Called::Made { then_sleeps })
    }

    fn obey(&mut self, name: &str, arguments: &[ScriptValue], is_in_time: bool) -> Result<(), Pause> {
        let first = arguments.first().and_then(ScriptValue::number).map(|number| number as f32);
        let ticks = arguments.get(1).filter(|_| is_in_time).map_or(0, ScriptValue::ticks);
        match (name, first) {
            ("win" | "lose", _) if is_in_time => return Err(Pause::EndAll),
            ("win" | "lose", _) => return Err(Pause::End),
            // It waits for something that only happens in a game.
            _ if name.starts_with("chr_wait_") => return Err(Pause::End),
            ("gs_farclipplane_set", Some(far)) => self.globals.far = far,
            ("gs_fov_set", Some(fov)) => self.globals.fov = Some(fov),
            ("gl_fog_start_changeto" | "gl_fog_end_changeto", Some(goal)) => {
                self.globals.change(name.trim_end_matches("_changeto"), ScriptValue::Float(goal), self.tick, ticks);
            }
            ("save_game", Some(number)) => self.globals.write(&"save_point".into(), ScriptValue::Float(number)),
            _ => {}
        }
        Ok(())
    }

    /// The result of a command. Unless it is known here, it is a question for the assumptions to answer.
    pub(super) fn ask(&mut self, command: &str, arguments: &[ScriptValue], place: SourcePosition) -> ScriptValue {
        match (command, arguments.first(), &self.options.player) {
            _ if !self.knows_player => {}
            ("chr_is_player", Some(ScriptValue::Text(who)), Some(player)) => {
                return ScriptValue::from_bool(**who == *player);
            }
            ("chr_is_player", Some(&ScriptValue::Int(who)), _) => return ScriptValue::from_bool(who == 0),
            _ => {}
        }
        let text = question::text_of(command, arguments);
        let answer = self.options.assumptions.answer(command, arguments);
        let questions = &mut self.outcome.questions;
        if questions.len() < MOST_QUESTIONS && questions.iter().all(|asked| asked.text != text) {
            questions.push(Question { text, answer, place });
        }
        ScriptValue::Int(answer)
    }
}
