//! A level's scripts, parsed, with what can be learnt without running them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::code::Code;
use super::effect::{self, CommandTarget};
use super::{builtins, survey};
use crate::formats::bsl::lexer::{self, TokenKind};
use crate::formats::bsl::parser;
use crate::formats::bsl::syntax::{Function, ScriptValue, SourcePosition, Variable};
use crate::support::order::Order;

const LAST_SAVE_POINT: i32 = 99;
/// A file of noise could have an error on every line.
const MOST_WARNINGS: usize = 10_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceFile {
    /// Without its folder.
    pub name: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fault {
    Syntax,
    UnknownCall,
    /// Wrong arguments, an undeclared variable, a second definition. The game's own scripts have all of these.
    Slip,
    /// No `main`, a file that was skipped, a run that was stopped.
    Unfinished,
    /// It names something that the level lacks.
    MissingSubject,
    /// The level calls a function that no script defines.
    MissingFunction,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Warning {
    pub fault: Fault,
    pub place: Option<SourcePosition>,
    pub message: String,
}

/// A call as it is written, whether it runs or not.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CallSite {
    /// The function that it is in. `None` in the value of a global.
    pub caller: Option<String>,
    pub name: String,
    pub place: SourcePosition,
    /// `None` where the value is not known without running it.
    pub arguments: Vec<Option<ScriptValue>>,
    pub argument_places: Vec<SourcePosition>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Program {
    pub files: Vec<SourceFile>,
    pub functions: BTreeMap<String, Function>,
    /// In the order in which they were read.
    pub globals: Vec<Variable>,
    pub calls: Vec<CallSite>,
    pub warnings: Vec<Warning>,
    /// Why each file that is not among `files` could not be read.
    pub skipped: Vec<String>,
    #[serde(skip)]
    code: OnceLock<Code>,
}

impl CallSite {
    /// What it names, unless it is short of arguments and so does nothing.
    pub fn subjects(&self) -> impl Iterator<Item = CommandTarget> {
        let runs = builtins::arguments_of(&self.name).is_some_and(|counts| self.arguments.len() >= *counts.start());
        let named = [effect::subject_of, effect::object_of].map(|find| find(&self.name, &self.arguments));
        named.into_iter().flatten().filter(move |_| runs)
    }

    fn save_point(&self) -> Option<u32> {
        let number = self.arguments.first()?.as_ref()?.whole()?;
        (self.name == "save_game" && (0..=LAST_SAVE_POINT).contains(&number)).then_some(number as u32)
    }
}

impl Program {
    pub fn parse(files: Vec<SourceFile>, skipped: Vec<String>) -> Self {
        let mut program = Self { skipped: skipped.clone(), ..Self::default() };
        for message in skipped {
            program.warn(Fault::Unfinished, None, message);
        }
        let mut global_names = BTreeSet::new();
        // What lost to an earlier definition never runs, but is still read for slips.
        let (mut shadowed_functions, mut shadowed_globals) = (Vec::new(), Vec::new());
        for module in files.iter().enumerate().map(|(index, file)| parser::parse(&file.text, index)) {
            for error in &module.errors {
                program.warn(Fault::Syntax, Some(error.place), error.to_string());
            }
            for global in module.globals {
                let name = &global.name.text;
                if builtins::type_of(name).is_none() && global_names.insert(name.clone()) {
                    program.globals.push(global);
                } else {
                    program.warn_of_second(name, global.place);
                    shadowed_globals.push(global);
                }
            }
            for function in module.functions {
                let name = &function.name.text;
                if builtins::arguments_of(name).is_none() && !program.functions.contains_key(name) {
                    program.functions.insert(name.clone(), function);
                } else {
                    program.warn_of_second(name, function.place);
                    shadowed_functions.push(function);
                }
            }
        }
        let findings = survey::read_all(&program, &shadowed_functions, &shadowed_globals);
        for warning in findings.warnings {
            program.warn(warning.fault, warning.place, warning.message);
        }
        if !program.functions.contains_key("main") {
            program.warn(Fault::Unfinished, None, "no script defines main, so nothing runs".into());
        }
        program.warnings.order_by_key(|warning| (warning.place.is_none(), warning.place));
        Self { files, calls: findings.calls, ..program }
    }

    fn warn(&mut self, fault: Fault, place: Option<SourcePosition>, message: String) {
        if self.warnings.len() < MOST_WARNINGS || fault == Fault::Unfinished {
            self.warnings.push(Warning { fault, place, message });
        } else if self.warnings.len() == MOST_WARNINGS {
            self.warn(Fault::Unfinished, None, "there are over 10,000 warnings, and the rest are not listed".into());
        }
    }

    fn warn_of_second(&mut self, name: &str, place: SourcePosition) {
        self.warn(Fault::Slip, Some(place), format!("{name} is already defined, so this definition is ignored"));
    }

    pub(super) fn code(&self) -> &Code {
        self.code.get_or_init(|| Code::of(self))
    }

    /// The names that may reach one argument of the commands that start with `prefix`. If a variable is given there,
    /// that is every word of the scripts, since BSL cannot make a string that it does not spell.
    pub fn names_for(&self, prefix: &str, index: usize) -> BTreeSet<String> {
        let calls = self.calls.iter().filter(|call| call.name.starts_with(prefix));
        let given: Option<Vec<&ScriptValue>> =
            calls.filter_map(|call| call.arguments.get(index)).map(Option::as_ref).collect();
        if let Some(given) = given {
            return given.into_iter().filter_map(ScriptValue::text).map(str::to_owned).collect();
        }
        let tokens = self.files.iter().flat_map(|file| lexer::tokens(&file.text, 0));
        let words = tokens.filter(|token| matches!(token.kind, TokenKind::Word | TokenKind::Text));
        words.map(|token| token.text.trim_matches('"').to_owned()).collect()
    }

    /// The function that has a call at this place.
    pub fn function_at(&self, place: SourcePosition) -> Option<&str> {
        let index = self.calls.binary_search_by_key(&place, |call| call.place).ok()?;
        self.calls[index].caller.as_deref()
    }

    /// The functions that begin a cutscene or move the camera, in the order of their files.
    pub fn cutscenes(&self) -> Vec<&str> {
        let directs = |call: &&CallSite| {
            matches!(call.name.trim_end_matches("_block"), "begin_cutscene" | "cm_interpolate" | "cm_anim")
        };
        let mut seen = BTreeSet::new();
        let callers = self.calls.iter().filter(directs).filter_map(|call| call.caller.as_deref());
        callers.filter(|&name| seen.insert(name)).collect()
    }

    /// The highest that a `save_game` has as a literal.
    pub fn last_save_point(&self) -> u32 {
        self.calls.iter().filter_map(CallSite::save_point).max().unwrap_or(0)
    }

    /// The functions that save this point, directly or through others.
    pub fn savers(&self, save_point: u32) -> BTreeSet<&str> {
        let mut callers: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for call in &self.calls {
            callers.entry(&call.name).or_default().extend(call.caller.as_deref());
        }
        let direct = self.calls.iter().filter(|call| call.save_point() == Some(save_point));
        let mut pending: Vec<&str> = direct.filter_map(|call| call.caller.as_deref()).collect();
        let mut savers = BTreeSet::new();
        while let Some(function) = pending.pop() {
            if savers.insert(function) {
                pending.extend(callers.get(function).into_iter().flatten());
            }
        }
        savers
    }

    /// `works_main.bsl:44`.
    pub fn describe(&self, place: SourcePosition) -> String {
        format!("{}:{}", self.files[place.file].name, place.line)
    }

    pub fn line_text(&self, place: SourcePosition) -> &str {
        self.files[place.file].text.lines().nth(place.line as usize - 1).unwrap_or_default().trim()
    }

    /// `file:line: message`.
    pub fn report(&self, warning: &Warning) -> String {
        warning.place.map_or(warning.message.clone(), |place| format!("{}: {}", self.describe(place), warning.message))
    }
}
