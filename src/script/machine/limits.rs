//! What a run may spend before it is stopped.

use crate::formats::bsl::syntax::SourcePosition;
use crate::script::{Fault, Warning};

pub const DEEPEST_CALL: usize = 64;
/// A run in time stops this many ticks after it began, which is ten minutes.
pub const MOST_TICKS: u32 = 36_000;
pub const MOST_THREADS: usize = 4096;
const MOST_STATEMENTS: usize = 100_000;
/// One statement can be a whole file long, so statements alone do not bound the time.
const MOST_TERMS: usize = 10_000_000;
/// A thread that waits tries its command on every tick. This lets 500 do so for as long as a run may last.
const MOST_WAITS: usize = 20_000_000;
/// Each firing begins a run, and a recording may have thousands. Together they may spend as much as this many runs.
const MOST_FULL_RUNS: usize = 10;

#[derive(Clone, Copy, Default)]
pub struct Spent {
    statements: usize,
    terms: usize,
    /// This is never counted anew.
    waits: usize,
    earlier_statements: usize,
    earlier_terms: usize,
}

impl Spent {
    /// Starts the count of another run. Returns false if all that may be spent is gone.
    pub fn begin_run(&mut self) -> bool {
        let earlier_statements = self.earlier_statements + self.statements;
        let earlier_terms = self.earlier_terms + self.terms;
        let has_room =
            earlier_statements < MOST_FULL_RUNS * MOST_STATEMENTS && earlier_terms < MOST_FULL_RUNS * MOST_TERMS;
        if has_room {
            *self = Self { statements: 0, terms: 0, earlier_statements, earlier_terms, ..*self };
        }
        has_room
    }

    pub fn count_statement(&mut self, place: SourcePosition) -> Result<(), Warning> {
        self.statements += 1;
        if self.statements > MOST_STATEMENTS { Err(stop(place, "100,000 statements have run")) } else { Ok(()) }
    }

    pub fn count_wait(&mut self, place: SourcePosition) -> Result<(), Warning> {
        self.waits += 1;
        if self.waits > MOST_WAITS { Err(stop(place, "threads have waited for 20,000,000 ticks")) } else { Ok(()) }
    }

    pub fn count_terms(&mut self, terms: usize, place: SourcePosition) -> Result<(), Warning> {
        self.terms += terms;
        if self.terms > MOST_TERMS { Err(stop(place, "10,000,000 terms have been worked out")) } else { Ok(()) }
    }
}

pub fn stop(place: SourcePosition, why: &str) -> Warning {
    // A call that the level makes is on no line.
    let place = Some(place).filter(|place| place.line > 0);
    Warning { fault: Fault::Unfinished, place, message: format!("the run was stopped here, since {why}") }
}
