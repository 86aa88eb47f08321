//! One thread, and the instructions that it runs.

use super::limits::{DEEPEST_CALL, stop};
use super::{Context, Machine};
use crate::formats::bsl::syntax::{Operator, ScriptValue, SourcePosition};
use crate::script::Warning;
use crate::script::code::{Action, Callee, Code, Instruction};

/// A call that is made again counts its arguments past this many as terms, since handling them takes time.
const USUAL_ARGUMENTS: usize = 8;

/// The call that a thread exists to make.
#[derive(Clone)]
pub struct Job {
    pub callee: Callee,
    pub arguments: Vec<ScriptValue>,
    pub place: SourcePosition,
    /// `None` is without end.
    calls_left: Option<u32>,
    /// The pause between two calls.
    every: u32,
}

#[derive(Clone)]
pub struct Thread {
    job: Job,
    /// Whether the job's call has begun, and has yet to be counted.
    is_in_call: bool,
    /// The innermost call is last.
    calls: Vec<Call>,
    stack: Vec<ScriptValue>,
}

#[derive(Clone)]
struct Call {
    routine: usize,
    /// The index of the next instruction.
    next: usize,
    /// The place of the instruction that ran last, or that waits.
    place: SourcePosition,
    locals: Vec<ScriptValue>,
}

/// Why a thread has stopped running.
pub enum Pause {
    For(u32),
    End,
    EndAll,
    Stop(Warning),
}

/// A call that has been made, or that must be made again on the next tick.
pub enum Called {
    Made { then_sleeps: u32 },
    Waits,
}

impl From<Warning> for Pause {
    fn from(warning: Warning) -> Self {
        Self::Stop(warning)
    }
}

impl Job {
    pub fn once(callee: Callee, arguments: Vec<ScriptValue>) -> Self {
        Self { callee, arguments, place: SourcePosition::default(), calls_left: Some(1), every: 1 }
    }
}

impl Thread {
    pub fn new(job: Job) -> Self {
        Self { job, is_in_call: false, calls: Vec::new(), stack: Vec::new() }
    }

    pub fn places(&self) -> impl Iterator<Item = SourcePosition> {
        self.calls.iter().map(|call| call.place)
    }

    /// The place at which the thread has paused, or else that of its `fork`.
    pub fn place(&self) -> SourcePosition {
        self.places().last().unwrap_or(self.job.place)
    }

    fn pop(&mut self) -> ScriptValue {
        self.stack.pop().unwrap_or(ScriptValue::ZERO)
    }

    fn pop_several(&mut self, count: usize) -> Vec<ScriptValue> {
        self.stack.split_off(self.stack.len() - count)
    }

    fn call(&mut self) -> &mut Call {
        let innermost = self.calls.len() - 1;
        &mut self.calls[innermost]
    }
}

impl Machine {
    pub(super) fn run_thread(&mut self, context: &mut Context, thread: &mut Thread) -> Pause {
        loop {
            let stepped = match thread.calls.last() {
                Some(call) => {
                    let instruction = &context.code.routines[call.routine].instructions[call.next];
                    self.execute(context, thread, instruction)
                }
                None => self.do_job(context, thread),
            };
            if let Err(pause) = stepped {
                return pause;
            }
        }
    }

    /// Begins the job's call, or goes on after one has ended.
    fn do_job(&mut self, context: &mut Context, thread: &mut Thread) -> Result<(), Pause> {
        thread.stack.clear();
        if std::mem::take(&mut thread.is_in_call) {
            let job = &mut thread.job;
            job.calls_left = job.calls_left.map(|left| left - 1);
            if job.calls_left == Some(0) || context.stage.is_none() {
                return Err(Pause::End);
            }
            // A function counts its own statements.
            if !matches!(job.callee, Callee::Routine(_)) {
                self.spent.count_statement(job.place)?;
            }
            return Err(Pause::For(job.every));
        }
        let Job { callee, arguments, place, .. } = thread.job.clone();
        self.spent.count_terms(arguments.len().saturating_sub(USUAL_ARGUMENTS), place)?;
        match self.call(context, thread, &callee, &arguments, place, false)? {
            Called::Made { then_sleeps } => {
                thread.is_in_call = true;
                sleep(context, then_sleeps)
            }
            Called::Waits => Err(Pause::For(1)),
        }
    }

    fn execute(&mut self, context: &mut Context, thread: &mut Thread, instruction: &Instruction) -> Result<(), Pause> {
        let &Instruction { ref action, place } = instruction;
        thread.call().next += 1;
        thread.call().place = place;
        match *action {
            Action::BeginStatement => self.spent.count_statement(place)?,
            Action::Push(ref value) => self.push(thread, value.clone(), place)?,
            Action::Drop => _ = thread.pop(),
            Action::ReadLocal(slot) => {
                let value = thread.call().locals[slot].clone();
                self.push(thread, value, place)?;
            }
            Action::WriteLocal(slot, declared) => {
                let value = thread.pop().converted(declared);
                let locals = &mut thread.call().locals;
                locals.resize(locals.len().max(slot + 1), ScriptValue::ZERO);
                locals[slot] = value;
            }
            Action::ReadGlobal(ref name) => self.push(thread, self.globals.read(name, self.tick), place)?,
            Action::WriteGlobal(ref name) => self.globals.write(name, thread.pop()),
            Action::Not => {
                let operand = thread.pop();
                self.push(thread, ScriptValue::from_bool(!operand.is_true()), place)?;
            }
            Action::Negate => {
                let operand = thread.pop();
                self.push(thread, ScriptValue::ZERO.combined(Operator::Minus, &operand), place)?;
            }
            Action::Combine(operator) => {
                let right = thread.pop();
                let left = thread.pop();
                thread.stack.push(left.combined(operator, &right));
            }
            Action::Jump(to) => thread.call().next = to,
            Action::JumpUnless(to) => {
                if !thread.pop().is_true() {
                    thread.call().next = to;
                }
            }
            Action::StopEarly { truth, to } => {
                if let Some(top) = thread.stack.last_mut().filter(|top| top.is_true() == truth) {
                    *top = ScriptValue::from_bool(truth);
                    thread.call().next = to;
                }
            }
            Action::Call { ref callee, arguments, is_result_used } => {
                let arguments = thread.pop_several(arguments);
                match self.call(context, thread, callee, &arguments, place, is_result_used)? {
                    Called::Made { then_sleeps } => sleep(context, then_sleeps)?,
                    Called::Waits => {
                        self.spent.count_terms(arguments.len().saturating_sub(USUAL_ARGUMENTS), place)?;
                        thread.stack.extend(arguments);
                        thread.call().next -= 1;
                        return Err(Pause::For(1));
                    }
                }
            }
            Action::Fork { ref callee, arguments, times } => {
                let times = thread.pop_several(times);
                let job = Job { place, ..Job::once(callee.clone(), thread.pop_several(arguments)) };
                self.queue(context, job, &times)?;
            }
            Action::Sleep => sleep(context, thread.pop().ticks())?,
            Action::Return => {
                let value = thread.pop();
                let result = thread.calls.pop().and_then(|call| context.code.routines[call.routine].result);
                thread.stack.push(result.map_or(ScriptValue::ZERO, |declared| value.converted(declared)));
            }
        }
        Ok(())
    }

    fn push(&mut self, thread: &mut Thread, value: ScriptValue, place: SourcePosition) -> Result<(), Warning> {
        // A long string counts as several terms, since comparing and queueing it takes longer.
        self.spent.count_terms(1 + value.text().map_or(0, |text| text.len() / 8), place)?;
        thread.stack.push(value);
        Ok(())
    }

    fn queue(&mut self, context: &Context, job: Job, times: &[ScriptValue]) -> Result<(), Warning> {
        match times {
            _ if context.stage.is_none() => {
                self.queue_once(job);
                Ok(())
            }
            [count, every] => {
                let calls_left = Some(count.ticks()).filter(|&count| count > 0);
                self.queue_in_time(Job { calls_left, every: every.ticks().max(1), ..job }, 1)
            }
            _ => self.queue_in_time(job, times.first().map_or(0, ScriptValue::ticks).max(1)),
        }
    }

    /// Unless the call waits, its result will be on the stack when the caller goes on.
    fn call(
        &mut self,
        context: &mut Context,
        thread: &mut Thread,
        callee: &Callee,
        arguments: &[ScriptValue],
        place: SourcePosition,
        is_result_used: bool,
    ) -> Result<Called, Pause> {
        match *callee {
            Callee::Routine(routine) if thread.calls.iter().all(|call| call.routine != routine) => {
                self.enter(context.code, thread, routine, arguments, place)?;
            }
            Callee::Command(ref name) => {
                let called = self.command(context, name, arguments, place)?;
                if let Called::Waits = called {
                    self.spent.count_wait(place)?;
                } else {
                    thread.stack.push(if is_result_used {
                        self.ask(name, arguments, place)
                    } else {
                        ScriptValue::ZERO
                    });
                }
                return Ok(called);
            }
            Callee::Routine(_) | Callee::Unknown => thread.stack.push(ScriptValue::ZERO),
        }
        Ok(Called::Made { then_sleeps: 0 })
    }

    fn enter(
        &mut self,
        code: &Code,
        thread: &mut Thread,
        routine: usize,
        arguments: &[ScriptValue],
        place: SourcePosition,
    ) -> Result<(), Pause> {
        if self.forbidden == Some(routine) {
            self.has_met_forbidden = true;
            return Err(Pause::EndAll);
        }
        if thread.calls.len() == DEEPEST_CALL {
            return Err(stop(place, "its calls are 64 deep").into());
        }
        let parameters = &code.routines[routine].parameters;
        self.spent.count_terms(parameters.len(), place)?;
        let values = arguments.iter().cloned().chain(std::iter::repeat(ScriptValue::ZERO));
        let locals = values.zip(parameters).map(|(value, &declared)| value.converted(declared)).collect();
        thread.calls.push(Call { routine, next: 0, place, locals });
        Ok(())
    }
}

fn sleep(context: &Context, ticks: u32) -> Result<(), Pause> {
    if ticks > 0 && context.stage.is_some() { Err(Pause::For(ticks)) } else { Ok(()) }
}
