//! Reads every function, whether it runs or not, for its calls and its slips.

use std::collections::{HashMap, HashSet};

use super::program::{CallSite, Fault, Program, Warning};
use super::{builtins, effect};
use crate::formats::bsl::syntax::*;
use crate::support::order::Order;

#[derive(Default)]
pub struct ScriptFindings {
    pub calls: Vec<CallSite>,
    pub warnings: Vec<Warning>,
}

struct ScriptSurvey<'a> {
    program: &'a Program,
    globals: HashSet<&'a str>,
    /// Those that an assignment makes, without a declaration.
    undeclared: HashSet<&'a str>,
    caller: Option<&'a str>,
    /// How many locals in scope have each name.
    locals: HashMap<&'a str, usize>,
    findings: ScriptFindings,
}

pub fn read_all<'a>(
    program: &'a Program,
    more_functions: &'a [Function],
    more_globals: &'a [Variable],
) -> ScriptFindings {
    let mut survey = ScriptSurvey {
        program,
        globals: program.globals.iter().map(|global| global.name.text.as_str()).collect(),
        undeclared: HashSet::new(),
        caller: None,
        locals: HashMap::new(),
        findings: ScriptFindings::default(),
    };
    // The first reading learns the undeclared variables, so that the second does not take them for strings.
    for _ in 0..2 {
        survey.findings = ScriptFindings::default();
        survey.caller = None;
        survey.locals.clear();
        for global in program.globals.iter().chain(more_globals) {
            if let Some(value) = &global.initial {
                survey.expression(value);
            }
        }
        for function in program.functions.values().chain(more_functions) {
            survey.caller = Some(&function.name.text);
            survey.locals = function.parameters.iter().map(|parameter| (parameter.name.text.as_str(), 1)).collect();
            survey.scope(std::slice::from_ref(&function.body));
        }
    }
    survey.findings.calls.order_by_key(|call| call.place);
    survey.findings
}

impl<'a> ScriptSurvey<'a> {
    fn warn(&mut self, fault: Fault, place: SourcePosition, message: String) {
        self.findings.warnings.push(Warning { fault, place: Some(place), message });
    }

    fn is_declared(&self, name: &str) -> bool {
        self.locals.get(name).is_some_and(|&count| count > 0)
            || self.globals.contains(name)
            || builtins::type_of(name).is_some()
    }

    fn scope(&mut self, statements: &'a [Statement]) {
        for statement in statements {
            self.statement(statement);
        }
        for statement in statements {
            if let StatementKind::Declare(variable) = &statement.action {
                self.locals.entry(&variable.name.text).and_modify(|count| *count -= 1);
            }
        }
    }

    fn statement(&mut self, statement: &'a Statement) {
        match &statement.action {
            StatementKind::Block(statements) => self.scope(statements),
            StatementKind::Declare(variable) => {
                if let Some(value) = &variable.initial {
                    self.expression(value);
                }
                *self.locals.entry(&variable.name.text).or_default() += 1;
            }
            StatementKind::Assign(Name { text, place }, value) => {
                if !self.is_declared(text) {
                    self.undeclared.insert(text);
                    self.warn(Fault::Slip, *place, format!("{text} is set but never declared"));
                }
                self.expression(value);
            }
            StatementKind::If { condition, then, otherwise } => {
                self.expression(condition);
                for branch in [then].into_iter().chain(otherwise) {
                    self.scope(std::slice::from_ref(branch));
                }
            }
            StatementKind::Iterate(body) => self.scope(std::slice::from_ref(body)),
            StatementKind::Call(call) => self.call(call),
            StatementKind::Queue(call, times) => {
                self.call(call);
                for time in times {
                    self.expression(time);
                }
            }
            StatementKind::Sleep(value) | StatementKind::Return(Some(value)) => self.expression(value),
            StatementKind::Return(None) => {}
        }
    }

    fn expression(&mut self, expression: &'a Expression) {
        match &expression.term {
            ExpressionKind::Literal(_) | ExpressionKind::Name(_) => {}
            ExpressionKind::Call(call) => self.call(call),
            ExpressionKind::Not(operand) | ExpressionKind::Negate(operand) => self.expression(operand),
            ExpressionKind::Chain(first, rest) => {
                self.expression(first);
                for operation in rest {
                    self.expression(&operation.operand);
                }
            }
        }
    }

    fn call(&mut self, CallExpression { name: Name { text: name, place }, arguments }: &'a CallExpression) {
        // A script's own function runs without its arguments, and retail start-up needs that.
        let own = || self.program.functions.get(name).map(|function| 0..=function.parameters.len());
        match builtins::arguments_of(name).cloned().or_else(own) {
            None => self.warn(Fault::UnknownCall, *place, format!("{name} is neither a function nor a command")),
            Some(counts) if !counts.contains(&arguments.len()) => {
                let (amount, needed) =
                    if arguments.len() < *counts.start() { ("few", counts.start()) } else { ("many", counts.end()) };
                let message =
                    format!("too {amount} arguments for {name}: it has {} and takes {needed}", arguments.len());
                self.warn(Fault::Slip, *place, message);
            }
            Some(_) if name == "console_deactivate" && arguments.is_empty() => {
                self.warn(Fault::Slip, *place, format!("{name} has no id, so it acts on every console"));
            }
            Some(_) => {}
        }
        let constant = |argument: &Expression| match &argument.term {
            ExpressionKind::Literal(value) => Some(value.clone()),
            ExpressionKind::Name(word) if !self.is_declared(word) && !self.undeclared.contains(word.as_str()) => {
                Some(ScriptValue::Text(word.as_str().into()))
            }
            _ => None,
        };
        let values: Vec<Option<ScriptValue>> = arguments.iter().map(constant).collect();
        if name == "particle" && values.len() > 1 && !values.contains(&None) && effect::particle_verb(&values).is_none()
        {
            self.warn(
                Fault::Slip,
                *place,
                "particle has no event, create, kill or reset after its tag, so it does nothing".into(),
            );
        }
        self.findings.calls.push(CallSite {
            caller: self.caller.map(str::to_owned),
            name: name.clone(),
            place: *place,
            arguments: values,
            argument_places: arguments.iter().map(|argument| argument.place).collect(),
        });
        for argument in arguments {
            self.expression(argument);
        }
    }
}
