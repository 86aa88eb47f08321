//! The interpreter. It runs threads in one of two ways.
//!
//! **At once**, nothing sleeps or waits, and each thread ends before the next one starts. That gives the state at a
//! save point. **In time**, each thread that is due runs until it pauses, and a [`Stage`] carries out the commands.

mod commands;
mod globals;
mod limits;
mod thread;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use self::globals::Globals;
pub use self::limits::MOST_TICKS;
use self::limits::{MOST_THREADS, Spent, stop};
use self::thread::{Job, Pause, Thread};
use super::code::{Callee, Code};
use super::effect::ScriptEffect;
use super::outcome::ScriptOutcome;
use super::program::{Program, Warning};
use super::question::Assumptions;
use crate::formats::bsl::syntax::{ScriptValue, SourcePosition};
use crate::support::log::Log;

/// What a run starts from, besides its program.
#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    pub save_point: u32,
    pub assumptions: Assumptions,
    /// The name of the player's character. It is `None` when the scripts are run without a level.
    pub player: Option<String>,
    /// The run to the save point ends where it would first enter this function.
    pub ends_before: Option<String>,
}

/// A built-in command, with the arguments that it takes.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub name: Arc<str>,
    pub arguments: Arc<[ScriptValue]>,
    pub place: SourcePosition,
}

/// A command that has run in time.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub tick: u32,
    pub command: Command,
    /// How long the move, the animation or the line that it started takes.
    pub lasts: u32,
}

/// What carries out commands in time.
pub trait Stage {
    fn perform(&mut self, command: &Command, effect: Option<&ScriptEffect>) -> Reply;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    /// Nothing was done, and the command is given again on the next tick.
    Wait,
    Done {
        lasts: u32,
    },
    /// The thread sleeps for as long as what it has started lasts.
    Hold {
        lasts: u32,
    },
}

/// A machine borrows no program, so it can be kept and copied. It must always be given the one that it started with.
#[derive(Clone)]
pub struct Machine {
    pub outcome: ScriptOutcome,
    pub events: Log<Event>,
    options: RunOptions,
    globals: Globals,
    threads: BTreeMap<Turn, Thread>,
    threads_made: u64,
    /// While running at once, the jobs that have been queued. None is queued twice, so a function that forks itself
    /// comes to an end.
    ever_queued: HashSet<(Callee, Vec<String>)>,
    /// The routine that `ends_before` names, until the play begins.
    forbidden: Option<usize>,
    has_met_forbidden: bool,
    /// Nobody sets off a function that is played, so `chr_is_player` is then a question like any other.
    knows_player: bool,
    /// Why the run up to the function that is played was cut short.
    pub set_up_stopped: Option<Warning>,
    spent: Spent,
    tick: u32,
    last_tick: u32,
    /// The last tick on which a thread ran, or the run was stopped.
    ended_at: u32,
}

/// Threads run in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    due: u32,
    /// An older thread has a lower number.
    number: u64,
}

/// What a thread runs with. Without a stage, it runs at once.
struct Context<'a, 'b> {
    code: &'a Code,
    stage: Option<&'b mut dyn Stage>,
}

impl std::fmt::Display for Command {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.name)?;
        self.arguments.iter().try_for_each(|argument| write!(f, " {argument}"))
    }
}

impl Machine {
    /// Gives the globals their values, and runs `main` and all that it starts at once.
    pub fn start(program: &Program, options: RunOptions) -> Self {
        let code = program.code();
        let globals = Globals::new(program, options.save_point);
        let mut machine = Self {
            outcome: ScriptOutcome::new(globals.atmosphere(0)),
            events: Log::default(),
            forbidden: options.ends_before.as_ref().and_then(|function| code.routine_of(function)),
            has_met_forbidden: false,
            knows_player: true,
            set_up_stopped: None,
            options,
            globals,
            threads: BTreeMap::new(),
            threads_made: 0,
            ever_queued: HashSet::new(),
            spent: Spent::default(),
            tick: 0,
            last_tick: 0,
            ended_at: 0,
        };
        for routine in code.routines_of_globals().chain(code.routine_of("main")) {
            machine.queue_once(Job::once(Callee::Routine(routine), Vec::new()));
        }
        machine.finish(program);
        machine
    }

    /// Runs a function at once, as a door or a trigger would, with the name of the character that set it off.
    pub fn call_for(&mut self, program: &Program, function: &str, character: &str) {
        let may_run = self.outcome.stopped.is_none() && !self.has_met_forbidden;
        if let Some(routine) = program.code().routine_of(function).filter(|_| may_run) {
            self.queue_once(Job::once(Callee::Routine(routine), vec![ScriptValue::Text(character.into())]));
            self.finish(program);
        }
    }

    /// Runs every thread to its end at once.
    pub fn finish(&mut self, program: &Program) {
        self.globals.end_glides();
        self.run_threads(&mut Context { code: program.code(), stage: None }, u32::MAX);
        self.ever_queued.clear();
    }

    /// Begins a run in time with this function.
    pub fn play(&mut self, program: &Program, function: &str) {
        self.set_up_stopped = self.outcome.stopped.clone();
        self.begin_run();
        self.knows_player = false;
        self.fork(program, function, None, 0);
    }

    /// Begins a run, which has the limits to itself. The threads that there are go on in it.
    pub fn begin_run(&mut self) {
        self.forbidden = None;
        self.has_met_forbidden = false;
        self.knows_player = true;
        if self.spent.begin_run() {
            self.outcome.stopped = None;
            self.last_tick = self.tick.saturating_add(MOST_TICKS);
        }
    }

    /// Makes a thread of a function, which is due after `delay` ticks.
    pub fn fork(&mut self, program: &Program, function: &str, character: Option<&str>, delay: u32) {
        if let Some(routine) = program.code().routine_of(function).filter(|_| self.outcome.stopped.is_none()) {
            let arguments = character.map(|name| ScriptValue::Text(name.into())).into_iter().collect();
            self.add_thread(Job::once(Callee::Routine(routine), arguments), self.tick.saturating_add(delay));
        }
    }

    pub fn end_threads(&mut self) {
        self.threads.clear();
    }

    /// The next tick on which [`Self::run_due`] has something to do.
    pub fn next_due(&self) -> Option<u32> {
        let (turn, _) = self.threads.first_key_value()?;
        Some(turn.due.min(self.last_tick).max(self.tick))
    }

    /// The tick on which the last thread ended, once none is left.
    pub fn ended_at(&self) -> Option<u32> {
        self.threads.is_empty().then_some(self.ended_at)
    }

    /// Whether the atmosphere goes on changing by itself.
    pub fn is_gliding(&self) -> bool {
        self.tick < self.globals.rests_at
    }

    /// Moves the clock on. It must not pass [`Self::next_due`].
    pub fn set_tick(&mut self, tick: u32) {
        let was_gliding = self.is_gliding();
        self.tick = tick;
        if was_gliding {
            self.outcome.atmosphere = self.globals.atmosphere(tick);
        }
    }

    /// Runs each thread that is due until it pauses, oldest first.
    pub fn run_due(&mut self, program: &Program, stage: &mut dyn Stage) {
        self.run_threads(&mut Context { code: program.code(), stage: Some(stage) }, self.tick);
        if let Some(thread) = self.threads.values().next().filter(|_| self.tick >= self.last_tick) {
            self.stop(stop(thread.place(), "it has lasted 36,000 ticks"));
        }
    }

    /// Where each thread has paused, the calls that led there, and the commands that have run on this tick.
    pub fn running_lines(&self) -> impl Iterator<Item = SourcePosition> {
        let of_this_tick = self.events.iter().rev().take_while(|event| event.tick == self.tick);
        self.threads.values().flat_map(Thread::places).chain(of_this_tick.map(|event| event.command.place))
    }

    fn run_threads(&mut self, context: &mut Context, until: u32) {
        while let Some(next) = self.threads.first_entry().filter(|next| next.key().due <= until) {
            let (turn, mut thread) = next.remove_entry();
            self.ended_at = self.tick;
            match self.run_thread(context, &mut thread) {
                // No tick follows the last one that can be counted.
                Pause::For(_) if self.tick == u32::MAX => {}
                Pause::For(ticks) => {
                    self.threads.insert(Turn { due: self.tick.saturating_add(ticks), ..turn }, thread);
                }
                Pause::End => {}
                Pause::EndAll => self.threads.clear(),
                Pause::Stop(warning) => self.stop(warning),
            }
        }
        self.outcome.atmosphere = self.globals.atmosphere(self.tick);
    }

    fn stop(&mut self, warning: Warning) {
        self.threads.clear();
        self.ended_at = self.tick;
        self.outcome.stopped = Some(warning);
    }

    fn add_thread(&mut self, job: Job, due: u32) {
        self.threads.insert(Turn { due, number: self.threads_made }, Thread::new(job));
        self.threads_made += 1;
    }

    fn queue_once(&mut self, job: Job) {
        if self.ever_queued.insert((job.callee.clone(), job.arguments.iter().map(identity).collect())) {
            // It comes after the threads that were asleep.
            self.add_thread(job, u32::MAX);
        }
    }

    fn queue_in_time(&mut self, job: Job, delay: u32) -> Result<(), Warning> {
        if self.threads.len() >= MOST_THREADS {
            return Err(stop(job.place, "there are 4,096 threads"));
        }
        if let Some(due) = self.tick.checked_add(delay) {
            self.add_thread(job, due);
        }
        Ok(())
    }
}

/// A key that is the same for values that `eq` finds equal, except that a string never has a number's key.
fn identity(value: &ScriptValue) -> String {
    value.number().map_or_else(|| format!("\"{value}"), |number| number.to_string())
}
