//! An interpreter that runs scripts to their end in no time. Nothing sleeps, and each thread finishes before the next
//! one starts.

use std::collections::{HashMap, HashSet, VecDeque};

use super::builtins;
use super::effect;
use super::outcome::{Atmosphere, EffectRecord, ScriptOutcome};
use super::program::{Fault, Program, Warning};
use super::question::{self, Assumptions, Question};
use crate::formats::bsl::syntax::*;

const MOST_STATEMENTS: usize = 100_000;
const DEEPEST_CALL: usize = 64;
/// One statement can be a whole file long, so statements alone do not bound the time.
const MOST_TERMS: usize = 10_000_000;
/// This limits calls, blocks and brackets together. Each has its own limit, but their product would overflow the stack.
const DEEPEST_RECURSION: usize = 1024;
const FOG_DEFAULTS: [(&str, f32); 5] =
    [("gl_fog_red", 0.25), ("gl_fog_green", 0.25), ("gl_fog_blue", 0.25), ("gl_fog_start", 0.975), ("gl_fog_end", 1.0)];
const DEFAULT_FAR: f32 = 10_000.0;

/// A loop could ask with other arguments each time. Questions past this many are answered, but not listed.
const MOST_QUESTIONS: usize = 256;

/// What a run starts from, besides its program.
#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    pub save_point: u32,
    pub assumptions: Assumptions,
    /// The name of the player's character. It is `None` when the scripts are run without a level.
    pub player: Option<String>,
}

/// Why a statement left the normal flow of control.
enum Exit {
    Return(ScriptValue),
    /// The thread waits for something that will not happen here.
    Wait,
    Stop(Warning),
}

type Flow<T> = Result<T, Exit>;

/// The storage of one variable.
#[derive(Clone)]
struct Slot {
    /// The type is `None` for a variable that was never declared, which takes any value.
    declared: Option<Type>,
    value: ScriptValue,
}

struct Thread<'a> {
    name: &'a str,
    place: SourcePosition,
    arguments: Vec<ScriptValue>,
}

/// The local variables by name. Of those that share a name, the innermost is last.
type Locals<'a> = HashMap<&'a str, Vec<Slot>>;

pub struct Machine<'a> {
    program: &'a Program,
    options: RunOptions,
    questions: Vec<Question>,
    /// Why the run was cut short, once it has met a limit.
    stopped: Option<Warning>,
    globals: HashMap<String, Slot>,
    locals: Locals<'a>,
    stack: Vec<&'a str>,
    queue: VecDeque<Thread<'a>>,
    ever_queued: HashSet<String>,
    records: Vec<EffectRecord>,
    far: f32,
    fov: Option<f32>,
    statements: usize,
    terms: usize,
    recursion: usize,
}

/// A machine between two calls. It borrows no program, so it can be kept and copied.
#[derive(Clone)]
pub struct SuspendedMachine {
    pub outcome: ScriptOutcome,
    options: RunOptions,
    globals: HashMap<String, Slot>,
    statements: usize,
    terms: usize,
}

impl Slot {
    fn new(declared: Type, value: ScriptValue) -> Self {
        Self { declared: Some(declared), value: value.converted(declared) }
    }
}

impl<'a> Machine<'a> {
    fn new(program: &'a Program, options: RunOptions) -> Self {
        Self {
            program,
            options,
            questions: Vec::new(),
            stopped: None,
            globals: HashMap::new(),
            locals: Locals::new(),
            stack: Vec::new(),
            queue: VecDeque::new(),
            ever_queued: HashSet::new(),
            records: Vec::new(),
            far: DEFAULT_FAR,
            fov: None,
            statements: 0,
            terms: 0,
            recursion: 0,
        }
    }

    /// Runs `main` and all that it starts.
    pub fn start(program: &'a Program, options: RunOptions) -> Self {
        let mut machine = Self::new(program, options);
        machine.stopped = machine.run_main().err();
        machine
    }

    /// `program` is the one that it was suspended in.
    pub fn resume(program: &'a Program, suspended: SuspendedMachine) -> Self {
        let SuspendedMachine { outcome, options, globals, statements, terms } = suspended;
        let ScriptOutcome { records, questions, atmosphere: Atmosphere { far, fov, .. }, stopped } = outcome;
        Self { questions, stopped, globals, records, far, fov, statements, terms, ..Self::new(program, options) }
    }

    /// Runs a function as a door or a trigger would, passing the name of the character that set it off.
    pub fn call_for(&mut self, function: &str, character: &str) {
        if self.stopped.is_some() {
            return;
        }
        let Some((name, _)) = self.program.functions.get_key_value(function) else { return };
        self.ever_queued.clear();
        self.enqueue(Thread {
            name,
            place: SourcePosition::default(),
            arguments: vec![ScriptValue::Text(character.into())],
        });
        self.stopped = self.run_queue().err();
    }

    /// The effects so far, in the order in which they happened.
    pub fn records(&self) -> &[EffectRecord] {
        &self.records
    }

    pub fn suspend(self) -> SuspendedMachine {
        let atmosphere = self.atmosphere();
        let Self { options, questions, stopped, globals, records, statements, terms, .. } = self;
        let outcome = ScriptOutcome { records, questions, atmosphere, stopped };
        SuspendedMachine { outcome, options, globals, statements, terms }
    }

    pub fn finish(self) -> ScriptOutcome {
        self.suspend().outcome
    }

    fn run_main(&mut self) -> Result<(), Warning> {
        for (name, value) in FOG_DEFAULTS {
            self.assign(name, ScriptValue::Float(value));
        }
        self.assign("gs_show_sky", ScriptValue::Int(1));
        self.assign("save_point", ScriptValue::Int(self.options.save_point as i32));
        for global in &self.program.globals {
            self.globals.insert(global.name.text.clone(), Slot::new(global.declared, ScriptValue::ZERO));
        }
        for global in &self.program.globals {
            match global.initial.as_ref().map(|initial| self.evaluate(initial)) {
                Some(Ok(value)) => self.assign(&global.name.text, value),
                Some(Err(Exit::Stop(warning))) => return Err(warning),
                _ => {}
            }
        }
        self.enqueue(Thread { name: "main", place: SourcePosition::default(), arguments: Vec::new() });
        self.run_queue()
    }

    /// Queues each function once for the same arguments, so that one which forks itself comes to an end.
    fn enqueue(&mut self, thread: Thread<'a>) {
        let arguments: Vec<String> = thread.arguments.iter().map(identity).collect();
        if self.ever_queued.insert(format!("{}{arguments:?}", thread.name)) {
            self.queue.push_back(thread);
        }
    }

    fn run_queue(&mut self) -> Result<(), Warning> {
        while let Some(Thread { name, place, arguments }) = self.queue.pop_front() {
            if let Err(Exit::Stop(warning)) = self.call(name, place, arguments) {
                return Err(warning);
            }
        }
        Ok(())
    }

    fn atmosphere(&self) -> Atmosphere {
        let number = |name: &str| self.read(name).number().unwrap_or(0.0) as f32;
        let [red, green, blue, fog_start, fog_end] = FOG_DEFAULTS.map(|(name, _)| number(name));
        let shows_sky = number("gs_show_sky") != 0.0;
        Atmosphere { fog_colour: [red, green, blue], fog_start, fog_end, far: self.far, fov: self.fov, shows_sky }
    }

    /// A name that is no variable reads as a string, which is how scripts pass names without quotes.
    fn read(&self, name: &str) -> ScriptValue {
        let slot = self.locals.get(name).and_then(|slots| slots.last()).or_else(|| self.globals.get(name));
        let unset = || {
            builtins::type_of(name)
                .map_or(ScriptValue::Text(name.into()), |declared| ScriptValue::ZERO.converted(declared))
        };
        slot.map_or_else(unset, |slot| slot.value.clone())
    }

    fn assign(&mut self, name: &'a str, value: ScriptValue) {
        let new = || Slot { declared: builtins::type_of(name), value: ScriptValue::ZERO };
        let local = self.locals.get_mut(name).and_then(|slots| slots.last_mut());
        let slot = local.unwrap_or_else(|| self.globals.entry(name.to_owned()).or_insert_with(new));
        slot.value = match slot.declared {
            Some(declared) => value.converted(declared),
            None => value,
        };
    }

    fn with_depth_limit<T>(&mut self, place: SourcePosition, work: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        if self.recursion == DEEPEST_RECURSION {
            return Err(stop(place, "its calls, blocks and brackets are 1,024 deep"));
        }
        self.recursion += 1;
        let result = work(self);
        self.recursion -= 1;
        result
    }

    /// Runs the statements, and then drops the local variables that they declared.
    fn run_block(&mut self, statements: &'a [Statement]) -> Flow<()> {
        let mut declared = Vec::new();
        let mut result = Ok(());
        for statement in statements {
            result = self.with_depth_limit(statement.place, |machine| machine.execute(statement));
            if result.is_err() {
                break;
            }
            if let StatementKind::Declare(variable) = &statement.action {
                declared.push(variable.name.text.as_str());
            }
        }
        for name in declared {
            if let Some(slots) = self.locals.get_mut(name) {
                slots.pop();
            }
        }
        result
    }

    fn execute(&mut self, statement: &'a Statement) -> Flow<()> {
        let only_groups_others = matches!(&statement.action, StatementKind::Block(inner) if !inner.is_empty());
        if !only_groups_others {
            self.statements += 1;
        }
        if self.statements > MOST_STATEMENTS {
            return Err(stop(statement.place, "100,000 statements have run"));
        }
        match &statement.action {
            StatementKind::Block(statements) => self.run_block(statements)?,
            StatementKind::Declare(Variable { name, declared, initial, .. }) => {
                let value = self.evaluate_or_zero(initial.as_ref())?;
                self.locals.entry(&name.text).or_default().push(Slot::new(*declared, value));
            }
            StatementKind::Assign(name, value) => {
                let value = self.evaluate(value)?;
                self.assign(&name.text, value);
            }
            StatementKind::If { condition, then, otherwise } => {
                let branch = if self.evaluate(condition)?.is_true() { Some(then) } else { otherwise.as_ref() };
                if let Some(branch) = branch {
                    self.run_block(std::slice::from_ref(branch))?;
                }
            }
            StatementKind::Call(call) => {
                self.make_call(call)?;
            }
            StatementKind::Queue(CallExpression { name, arguments }, _) => {
                let arguments = self.evaluate_all(arguments)?;
                self.enqueue(Thread { name: &name.text, place: name.place, arguments });
            }
            StatementKind::Iterate(_) | StatementKind::Sleep(_) => {}
            StatementKind::Return(value) => return Err(Exit::Return(self.evaluate_or_zero(value.as_ref())?)),
        }
        Ok(())
    }

    fn evaluate_or_zero(&mut self, expression: Option<&'a Expression>) -> Flow<ScriptValue> {
        expression.map_or(Ok(ScriptValue::ZERO), |expression| self.evaluate(expression))
    }

    fn evaluate_all(&mut self, expressions: &'a [Expression]) -> Flow<Vec<ScriptValue>> {
        expressions.iter().map(|expression| self.evaluate(expression)).collect()
    }

    fn evaluate(&mut self, expression: &'a Expression) -> Flow<ScriptValue> {
        let value = self.with_depth_limit(expression.place, |machine| match &expression.term {
            ExpressionKind::Literal(value) => Ok(value.clone()),
            ExpressionKind::Name(name) => Ok(machine.read(name)),
            ExpressionKind::Call(call) if builtins::arguments_of(&call.name.text).is_some() => machine.ask(call),
            ExpressionKind::Call(call) => machine.make_call(call),
            ExpressionKind::Not(operand) => Ok(ScriptValue::from_bool(!machine.evaluate(operand)?.is_true())),
            ExpressionKind::Negate(operand) => {
                Ok(ScriptValue::ZERO.combined(Operator::Minus, &machine.evaluate(operand)?))
            }
            ExpressionKind::Chain(first, rest) => machine.evaluate_chain(first, rest),
        })?;
        // A long string counts as several terms, since comparing and queueing it takes longer.
        self.terms += 1 + value.text().map_or(0, |text| text.len() / 8);
        if self.terms > MOST_TERMS {
            Err(stop(expression.place, "10,000,000 terms have been worked out"))
        } else {
            Ok(value)
        }
    }

    fn evaluate_chain(&mut self, first: &'a Expression, rest: &'a [Operation]) -> Flow<ScriptValue> {
        let mut value = self.evaluate(first)?;
        for Operation { operator, operand } in rest {
            if matches!((operator, value.is_true()), (Operator::Or, true) | (Operator::And, false)) {
                return Ok(ScriptValue::from_bool(value.is_true()));
            }
            value = value.combined(*operator, &self.evaluate(operand)?);
        }
        Ok(value)
    }

    /// Runs a command whose result is used. Unless the result is known here, it is a question for the assumptions to
    /// answer.
    fn ask(
        &mut self,
        CallExpression { name: Name { text: command, place }, arguments }: &'a CallExpression,
    ) -> Flow<ScriptValue> {
        let arguments = self.evaluate_all(arguments)?;
        self.command(command, *place, arguments.clone())?;
        match (command.as_str(), arguments.first(), &self.options.player) {
            ("chr_is_player", Some(ScriptValue::Text(who)), Some(player)) => {
                return Ok(ScriptValue::from_bool(**who == *player));
            }
            ("chr_is_player", Some(&ScriptValue::Int(who)), _) => return Ok(ScriptValue::from_bool(who == 0)),
            _ => {}
        }
        let text = question::text_of(command, &arguments);
        let answer = self.options.assumptions.answer(command, &arguments);
        if self.questions.len() < MOST_QUESTIONS && self.questions.iter().all(|asked| asked.text != text) {
            self.questions.push(Question { text, answer, place: *place });
        }
        Ok(ScriptValue::Int(answer))
    }

    fn make_call(&mut self, call: &'a CallExpression) -> Flow<ScriptValue> {
        let arguments = self.evaluate_all(&call.arguments)?;
        self.call(&call.name.text, call.name.place, arguments)
    }

    fn call(&mut self, name: &'a str, place: SourcePosition, arguments: Vec<ScriptValue>) -> Flow<ScriptValue> {
        let Some(function) = self.program.functions.get(name) else {
            self.command(name, place, arguments)?;
            return Ok(ScriptValue::ZERO);
        };
        if self.stack.contains(&name) {
            return Ok(ScriptValue::ZERO);
        }
        if self.stack.len() == DEEPEST_CALL {
            return Err(stop(place, "its calls are 64 deep"));
        }
        let values = arguments.into_iter().chain(std::iter::repeat(ScriptValue::ZERO));
        let bound = function.parameters.iter().zip(values);
        let parameters =
            bound.map(|(parameter, value)| (&*parameter.name.text, vec![Slot::new(parameter.declared, value)]));
        let outer = std::mem::replace(&mut self.locals, parameters.collect());
        self.terms += function.parameters.len();
        self.stack.push(name);
        let ended = self.execute(&function.body);
        self.stack.pop();
        self.locals = outer;
        let result = match ended {
            Ok(()) => ScriptValue::ZERO,
            Err(Exit::Return(value)) => value,
            Err(exit) => return Err(exit),
        };
        Ok(function.result.map_or(ScriptValue::ZERO, |declared| result.converted(declared)))
    }

    fn command(&mut self, name: &'a str, place: SourcePosition, arguments: Vec<ScriptValue>) -> Flow<()> {
        let Some(counts) = builtins::arguments_of(name).filter(|counts| arguments.len() >= *counts.start()) else {
            return Ok(());
        };
        let first = arguments.first().and_then(ScriptValue::number).map(|number| number as f32);
        match (name, first) {
            ("win" | "lose", _) => return Err(Exit::Wait),
            _ if name.starts_with("chr_wait_") => return Err(Exit::Wait),
            ("gs_farclipplane_set", Some(far)) => self.far = far,
            ("gs_fov_set", Some(fov)) => self.fov = Some(fov),
            ("gl_fog_start_changeto", Some(start)) => self.assign("gl_fog_start", ScriptValue::Float(start)),
            ("gl_fog_end_changeto", Some(end)) => self.assign("gl_fog_end", ScriptValue::Float(end)),
            ("save_game", Some(number)) => self.assign("save_point", ScriptValue::Float(number)),
            _ => {
                let known: Vec<Option<ScriptValue>> = arguments.into_iter().take(*counts.end()).map(Some).collect();
                if let Some(effect) = effect::effect_of(name, &known) {
                    self.records.push(EffectRecord { effect, place });
                }
            }
        }
        Ok(())
    }
}

/// A key that is the same for values that `eq` finds equal, except that a string never has a number's key.
fn identity(value: &ScriptValue) -> String {
    value.number().map_or_else(|| format!("\"{value}"), |number| number.to_string())
}

fn stop(place: SourcePosition, why: &str) -> Exit {
    Exit::Stop(Warning {
        fault: Fault::Unfinished,
        place: Some(place),
        message: format!("the run was stopped here, since {why}"),
    })
}
