//! The syntax tree.

use serde::{Deserialize, Serialize};

/// Lines and columns count from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SourcePosition {
    /// An index into the files of the program.
    pub file: usize,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Name {
    pub text: String,
    pub place: SourcePosition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Type {
    Int,
    Float,
    Bool,
    String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ScriptValue {
    Int(i32),
    Float(f32),
    Text(std::sync::Arc<str>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Module {
    pub functions: Vec<Function>,
    pub globals: Vec<Variable>,
    pub errors: Vec<SyntaxError>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("syntax error: expected {expected}, but found {found}")]
pub struct SyntaxError {
    pub place: SourcePosition,
    pub expected: &'static str,
    pub found: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    /// Of its `func`.
    pub place: SourcePosition,
    pub name: Name,
    pub result: Option<Type>,
    pub parameters: Vec<Variable>,
    pub body: Statement,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub place: SourcePosition,
    pub name: Name,
    pub declared: Type,
    pub initial: Option<Expression>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallExpression {
    pub name: Name,
    pub arguments: Vec<Expression>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    pub place: SourcePosition,
    pub action: StatementKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StatementKind {
    Block(Vec<Statement>),
    Declare(Variable),
    Assign(Name, Expression),
    If {
        condition: Expression,
        then: Box<Statement>,
        otherwise: Option<Box<Statement>>,
    },
    Iterate(Box<Statement>),
    Call(CallExpression),
    /// `fork`, or `schedule` with its times.
    Queue(CallExpression, Vec<Expression>),
    Sleep(Expression),
    Return(Option<Expression>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expression {
    pub place: SourcePosition,
    pub term: ExpressionKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ExpressionKind {
    Literal(ScriptValue),
    /// A variable if one exists, else a string.
    Name(String),
    Call(CallExpression),
    Not(Box<Expression>),
    Negate(Box<Expression>),
    /// Joined from the left. It is flat so that a long sum does not make a deep tree.
    Chain(Box<Expression>, Vec<Operation>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Operation {
    pub operator: Operator,
    pub operand: Expression,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    Greater,
    AtMost,
    AtLeast,
    Plus,
    Minus,
}
