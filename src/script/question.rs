//! What scripts ask about a game in progress. No game is in progress here, so each answer is an assumption.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{ScriptValue, SourcePosition, builtins};
use crate::support::system::advice;

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    /// The command with its arguments, such as `trigvolume_count(30)`.
    pub text: String,
    pub answer: i32,
    /// Where the question was first asked.
    pub place: SourcePosition,
}

/// An answer that the user gives, written as `did_kill_griffen` or `trigvolume_count(30)=2`. Without arguments it
/// answers every call of the command, and without a number the answer is 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assumption {
    pub question: String,
    pub answer: i32,
}

/// The answers by question. Any other question is answered with 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assumptions(BTreeMap<String, i32>);

pub fn text_of<T: fmt::Display>(command: &str, arguments: &[T]) -> String {
    let arguments: Vec<String> = arguments.iter().map(T::to_string).collect();
    if arguments.is_empty() { command.into() } else { format!("{command}({})", arguments.join(",")) }
}

impl Assumption {
    pub fn answers(&self, question: &Question) -> bool {
        question.text.strip_prefix(&self.question).is_some_and(|rest| rest.is_empty() || rest.starts_with('('))
    }
}

impl Assumptions {
    pub fn answer(&self, command: &str, arguments: &[ScriptValue]) -> i32 {
        self.0.get(&text_of(command, arguments)).or(self.0.get(command)).copied().unwrap_or(0)
    }

    pub fn set(&mut self, Assumption { question, answer }: Assumption) {
        let command = question.split('(').next().unwrap_or_default();
        let is_default = answer == 0 && (command == question || !self.0.contains_key(command));
        if is_default {
            self.0.remove(&question);
        } else {
            self.0.insert(question, answer);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Assumption> {
        self.0.iter().map(|(question, &answer)| Assumption { question: question.clone(), answer })
    }
}

impl FromIterator<Assumption> for Assumptions {
    fn from_iter<I: IntoIterator<Item = Assumption>>(all: I) -> Self {
        Self(all.into_iter().map(|Assumption { question, answer }| (question, answer)).collect())
    }
}

impl FromStr for Assumption {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (call, answer) = text.rsplit_once('=').filter(|(_, rest)| !rest.contains(')')).unwrap_or((text, "1"));
        let answer = match answer.trim().to_lowercase().as_str() {
            "yes" | "true" => 1,
            "no" | "false" => 0,
            number => {
                number.parse().map_err(|_| format!("'{answer}' is not an answer; give a whole number, yes or no"))?
            }
        };
        let (command, arguments) = call.split_once('(').unwrap_or((call, ")"));
        let command = command.trim();
        if builtins::arguments_of(command).is_none() {
            let hint = advice("; `gunkview script` lists what is asked", "");
            return Err(format!("'{command}' is not a command of the game{hint}"));
        }
        let arguments = arguments.trim().strip_suffix(')').ok_or("a bracket is not closed")?;
        let arguments = arguments.split(',').map(|argument| argument.trim().trim_matches('"'));
        let arguments: Vec<&str> = arguments.filter(|argument| !argument.is_empty()).collect();
        Ok(Self { question: text_of(command, &arguments), answer })
    }
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.question, self.answer)
    }
}
