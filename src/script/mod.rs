//! Analyses and runs a level's scripts, with or without the level. A run changes nothing itself: it yields a list of
//! effects.
//!
//! A [`Program`] is the parsed files with an index of their calls. A [`Machine`] runs it from a save point, and gives a
//! [`ScriptOutcome`]. The same machine then runs functions in time, and hands their commands to a [`Stage`].

mod arguments;
pub mod builtins;
mod code;
pub mod direction;
pub mod effect;
mod machine;
mod mention;
pub mod outcome;
mod program;
mod question;
mod survey;
mod value;

pub use self::machine::{Command, Event, MOST_TICKS, Machine, Reply, RunOptions, Stage};
pub use self::outcome::ScriptOutcome;
pub use self::program::{CallSite, Fault, Program, SourceFile, Warning};
pub use self::question::{Assumption, Assumptions, Question};
pub use crate::formats::bsl::syntax::{ScriptValue, SourcePosition};
