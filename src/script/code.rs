//! Functions as flat lists of instructions. A thread that runs these is plain data, so it can pause and be copied.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Program, builtins};
use crate::formats::bsl::syntax::*;

#[derive(Debug)]
pub struct Code {
    /// The program's functions in the order of their names, and then one for the first value of each global.
    pub routines: Vec<Routine>,
    by_name: HashMap<String, usize>,
}

#[derive(Debug)]
pub struct Routine {
    /// Each parameter is the local with its index.
    pub parameters: Vec<Type>,
    pub result: Option<Type>,
    pub instructions: Vec<Instruction>,
}

#[derive(Debug)]
pub struct Instruction {
    pub action: Action,
    pub place: SourcePosition,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Routine(usize),
    Command(Arc<str>),
    Unknown,
}

/// Operands are taken from the top of the thread's stack, and results are put there.
#[derive(Debug)]
pub enum Action {
    /// Counts a statement against the limit.
    BeginStatement,
    Push(ScriptValue),
    Drop,
    ReadLocal(usize),
    WriteLocal(usize, Type),
    ReadGlobal(Arc<str>),
    WriteGlobal(Arc<str>),
    Not,
    Negate,
    Combine(Operator),
    Jump(usize),
    JumpUnless(usize),
    /// If the truth of the top value is `truth`, leaves that truth and jumps. This is how `and` and `or` stop early.
    StopEarly {
        truth: bool,
        to: usize,
    },
    Call {
        callee: Callee,
        arguments: usize,
        is_result_used: bool,
    },
    /// `fork` has no times, `schedule at` one, and `schedule repeat` two. They lie above the arguments.
    Fork {
        callee: Callee,
        arguments: usize,
        times: usize,
    },
    Sleep,
    Return,
}

struct Compiler<'a> {
    by_name: &'a HashMap<String, usize>,
    /// The slots and types of the locals in scope. Of those that share a name, the innermost is last.
    locals: HashMap<&'a str, Vec<(usize, Type)>>,
    slots_in_use: usize,
    instructions: Vec<Instruction>,
}

impl Code {
    pub fn of(program: &Program) -> Self {
        let by_name: HashMap<String, usize> = program.functions.keys().cloned().zip(0..).collect();
        let compiler = || Compiler { by_name: &by_name, locals: HashMap::new(), slots_in_use: 0, instructions: vec![] };
        let functions = program.functions.values().map(|function| compiler().function(function));
        let globals = program.globals.iter().map(|global| compiler().global(global));
        Self { routines: functions.chain(globals).collect(), by_name }
    }

    pub fn routine_of(&self, function: &str) -> Option<usize> {
        self.by_name.get(function).copied()
    }

    pub fn routines_of_globals(&self) -> impl Iterator<Item = usize> + use<> {
        self.by_name.len()..self.routines.len()
    }
}

impl<'a> Compiler<'a> {
    fn function(mut self, function: &'a Function) -> Routine {
        for parameter in &function.parameters {
            self.declare(parameter);
        }
        self.statement(&function.body);
        let parameters = function.parameters.iter().map(|parameter| parameter.declared).collect();
        self.finish(function.place, parameters, function.result)
    }

    fn global(mut self, global: &'a Variable) -> Routine {
        if let Some(initial) = &global.initial {
            self.expression(initial);
            self.emit(global.place, Action::WriteGlobal(global.name.text.as_str().into()));
        }
        self.finish(global.place, Vec::new(), None)
    }

    fn finish(mut self, place: SourcePosition, parameters: Vec<Type>, result: Option<Type>) -> Routine {
        self.emit(place, Action::Push(ScriptValue::ZERO));
        self.emit(place, Action::Return);
        Routine { parameters, result, instructions: self.instructions }
    }

    /// Returns the instruction's index.
    fn emit(&mut self, place: SourcePosition, action: Action) -> usize {
        self.instructions.push(Instruction { action, place });
        self.instructions.len() - 1
    }

    /// Aims an earlier jump at the next instruction.
    fn land(&mut self, jump: usize) {
        let here = self.instructions.len();
        if let Action::Jump(to) | Action::JumpUnless(to) | Action::StopEarly { to, .. } =
            &mut self.instructions[jump].action
        {
            *to = here;
        }
    }

    fn declare(&mut self, variable: &'a Variable) -> usize {
        self.locals.entry(&variable.name.text).or_default().push((self.slots_in_use, variable.declared));
        self.slots_in_use += 1;
        self.slots_in_use - 1
    }

    fn local(&self, name: &str) -> Option<(usize, Type)> {
        self.locals.get(name)?.last().copied()
    }

    fn block(&mut self, statements: &'a [Statement]) {
        let outer_slots = self.slots_in_use;
        for statement in statements {
            self.statement(statement);
        }
        for statement in statements {
            if let StatementKind::Declare(variable) = &statement.action {
                self.locals.get_mut(variable.name.text.as_str()).and_then(Vec::pop);
            }
        }
        self.slots_in_use = outer_slots;
    }

    fn statement(&mut self, &Statement { place, ref action }: &'a Statement) {
        let only_groups_others = matches!(action, StatementKind::Block(inner) if !inner.is_empty());
        if !only_groups_others {
            self.emit(place, Action::BeginStatement);
        }
        let last = match action {
            StatementKind::Block(statements) => return self.block(statements),
            StatementKind::If { condition, then, otherwise } => {
                return self.branch(condition, then, otherwise.as_deref());
            }
            StatementKind::Iterate(_) => return,
            StatementKind::Declare(variable) => {
                self.expression_or_zero(place, variable.initial.as_ref());
                Action::WriteLocal(self.declare(variable), variable.declared)
            }
            StatementKind::Assign(Name { text: name, .. }, value) => {
                self.expression(value);
                match self.local(name) {
                    Some((slot, declared)) => Action::WriteLocal(slot, declared),
                    None => Action::WriteGlobal(name.as_str().into()),
                }
            }
            StatementKind::Call(call) => {
                self.call(call, false);
                Action::Drop
            }
            StatementKind::Queue(call, times) => return self.fork(call, times),
            StatementKind::Sleep(ticks) => {
                self.expression(ticks);
                Action::Sleep
            }
            StatementKind::Return(value) => {
                self.expression_or_zero(place, value.as_ref());
                Action::Return
            }
        };
        self.emit(place, last);
    }

    fn branch(&mut self, condition: &'a Expression, then: &'a Statement, otherwise: Option<&'a Statement>) {
        self.expression(condition);
        let past_then = self.emit(condition.place, Action::JumpUnless(0));
        self.block(std::slice::from_ref(then));
        let past_otherwise = self.emit(condition.place, Action::Jump(0));
        self.land(past_then);
        self.block(otherwise.map_or(&[], std::slice::from_ref));
        self.land(past_otherwise);
    }

    fn callee(&self, name: &str) -> Callee {
        match self.by_name.get(name) {
            Some(&routine) => Callee::Routine(routine),
            None if builtins::arguments_of(name).is_some() => Callee::Command(name.into()),
            None => Callee::Unknown,
        }
    }

    fn call(&mut self, CallExpression { name, arguments }: &'a CallExpression, is_result_used: bool) {
        for argument in arguments {
            self.expression(argument);
        }
        let callee = self.callee(&name.text);
        self.emit(name.place, Action::Call { callee, arguments: arguments.len(), is_result_used });
    }

    fn fork(&mut self, CallExpression { name, arguments }: &'a CallExpression, times: &'a [Expression]) {
        for operand in arguments.iter().chain(times) {
            self.expression(operand);
        }
        let callee = self.callee(&name.text);
        self.emit(name.place, Action::Fork { callee, arguments: arguments.len(), times: times.len() });
    }

    fn expression_or_zero(&mut self, place: SourcePosition, expression: Option<&'a Expression>) {
        match expression {
            Some(expression) => self.expression(expression),
            None => _ = self.emit(place, Action::Push(ScriptValue::ZERO)),
        }
    }

    fn expression(&mut self, &Expression { place, ref term }: &'a Expression) {
        let last = match term {
            ExpressionKind::Literal(value) => Action::Push(value.clone()),
            ExpressionKind::Name(name) => match self.local(name) {
                Some((slot, _)) => Action::ReadLocal(slot),
                None => Action::ReadGlobal(name.as_str().into()),
            },
            ExpressionKind::Call(call) => return self.call(call, true),
            ExpressionKind::Not(operand) => {
                self.expression(operand);
                Action::Not
            }
            ExpressionKind::Negate(operand) => {
                self.expression(operand);
                Action::Negate
            }
            ExpressionKind::Chain(first, rest) => return self.chain(first, rest),
        };
        self.emit(place, last);
    }

    fn chain(&mut self, first: &'a Expression, rest: &'a [Operation]) {
        self.expression(first);
        let mut early_stops = Vec::new();
        for &Operation { operator, ref operand } in rest {
            if matches!(operator, Operator::Or | Operator::And) {
                let truth = operator == Operator::Or;
                early_stops.push(self.emit(operand.place, Action::StopEarly { truth, to: 0 }));
            }
            self.expression(operand);
            self.emit(operand.place, Action::Combine(operator));
        }
        for stop in early_stops {
            self.land(stop);
        }
    }
}
