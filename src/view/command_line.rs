//! Reads a command line that arrives as text: a pasted command, a bookmark, or what follows `#` in a link.
//!
//! The text may be that of any subcommand, and a browser has no subcommands compiled in. So the words are first sorted
//! into those that name the level, those of the view, and the rest. The view's words then go to the same clap
//! declarations that read the program's own arguments.

use std::error::Error as _;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, FromArgMatches};

use super::options::ViewOptions;
use crate::support::paths::name_of;

/// A path can look like a subcommand, so only a list tells them apart. A test in `cli` checks it against the program.
const SUBCOMMANDS: [&str; 21] = [
    "bench", "budget", "check", "demo", "diff", "dump", "edit", "export", "film", "hash", "info", "objects", "pick",
    "reach", "rooms", "route", "script", "shot", "timeline", "verify", "walk",
];
/// The subcommands' own options that take no value, so that a path may follow them. The same test checks this list.
const OTHER_SWITCHES: [&str; 4] = ["--inherited", "--json", "--svg", "--ways"];

/// What a command line says about a level and a view of it.
#[derive(Debug, Default)]
pub struct CommandLine {
    /// Whether the first word is this program. Only then is a bare word taken for the path.
    pub names_program: bool,
    pub path: Option<PathBuf>,
    pub level: Option<String>,
    /// The values of `--data` and `--scripts`.
    pub layers: Vec<PathBuf>,
    pub edits: Option<PathBuf>,
    pub hides_panels: bool,
    view_words: Vec<String>,
    has_unknown_options: bool,
}

impl CommandLine {
    /// Sorts the words. A mistake in the view is left for [`Self::view_options`], so that the level can still open.
    pub fn read(text: &str) -> Result<Self> {
        let mut words = shlex::split(text).context("a quote is not closed")?.into_iter().peekable();
        let is_program = |word: &String| !word.starts_with('-') && name_of(word.as_ref()).contains("gunkview");
        let mut line = Self { names_program: words.next_if(is_program).is_some(), ..Self::default() };
        if line.names_program {
            words.next_if(|word| SUBCOMMANDS.contains(&word.as_str()));
        }
        let parser = ViewOptions::parser();
        let mut follows_view_option = false;
        while let Some(word) = words.next() {
            if !word.starts_with("--") && word != "-o" {
                if line.names_program && line.path.is_none() && !word.starts_with('-') {
                    line.path = Some(word.into());
                } else if follows_view_option {
                    // The view's parser will refuse it, since it may be a misplaced value.
                    line.view_words.push(word);
                }
                continue;
            }
            let name = word.split('=').next().unwrap_or_default();
            let attached_value = word.split_once('=').map(|(_, value)| value.to_owned());
            let view_option = parser.get_arguments().find(|option| option.get_long() == name.strip_prefix("--"));
            let wants_value = attached_value.is_none() && takes_next_word(name, view_option);
            let next_word = words.next_if(|next| wants_value && !next.starts_with("--"));
            follows_view_option = view_option.is_some();
            if follows_view_option {
                line.view_words.push(word);
                if let Some(value) = next_word {
                    line.view_words.push(value);
                }
            } else {
                line.note_option(name, attached_value.or(next_word));
            }
        }
        Ok(line)
    }

    fn note_option(&mut self, name: &str, value: Option<String>) {
        match (name, value) {
            ("--level", Some(level)) => self.level = Some(level),
            ("--data" | "--scripts", Some(path)) => self.layers.push(path.into()),
            ("--edits", Some(path)) => self.edits = Some(path.into()),
            ("--no-panels", _) => self.hides_panels = true,
            _ => self.has_unknown_options = true,
        }
    }

    /// An unknown option counts, since it may be a misspelt view option that its writer should hear about.
    pub fn asks_for_view(&self) -> bool {
        !self.view_words.is_empty() || self.has_unknown_options
    }

    pub fn view_options(&self) -> Result<ViewOptions> {
        ensure!(!self.view_words.is_empty(), "there is no view option in it, such as --camera X,Y,Z,YAW,PITCH");
        let matches = ViewOptions::parser().try_get_matches_from(&self.view_words);
        matches.and_then(|matches| ViewOptions::from_arg_matches(&matches)).map_err(|error| anyhow!(one_line(&error)))
    }
}

fn takes_next_word(name: &str, view_option: Option<&Arg>) -> bool {
    match view_option {
        Some(option) => option.get_action().takes_values() && !option.is_require_equals_set(),
        None => name != "--no-panels" && !OTHER_SWITCHES.contains(&name),
    }
}

/// Words an error for a notice in the window. clap's own text has several lines, and is meant for a terminal.
fn one_line(error: &clap::Error) -> String {
    let context = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let option = context(ContextKind::InvalidArg);
    let value = context(ContextKind::InvalidValue);
    let other_option = context(ContextKind::PriorArg);
    match error.kind() {
        ErrorKind::ValueValidation => {
            let reason = error.source().map(ToString::to_string).unwrap_or_default();
            format!("invalid value '{value}' for '{option}': {reason}")
        }
        ErrorKind::InvalidValue if value.is_empty() => format!("'{option}' needs a value"),
        ErrorKind::InvalidValue => {
            format!("invalid value '{value}' for '{option}': choose from {}", context(ContextKind::ValidValue))
        }
        ErrorKind::TooManyValues => format!("'{option}' takes no value"),
        ErrorKind::ArgumentConflict if other_option == option => format!("'{option}' is given more than once"),
        ErrorKind::ArgumentConflict => format!("'{option}' cannot be used with '{other_option}'"),
        ErrorKind::MissingRequiredArgument => format!("'{option}' must be given as well"),
        ErrorKind::UnknownArgument => format!("unexpected argument '{option}'"),
        other => other.to_string(),
    }
}
