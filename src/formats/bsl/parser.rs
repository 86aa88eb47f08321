//! Builds the syntax tree by recursive descent. An error drops the function or global that it is in, and parsing goes
//! on at the next function.

use super::DEEPEST_NESTING;
use super::lexer::{self, ScriptToken, TokenKind};
use super::syntax::*;

type ParseResult<T> = Result<T, SyntaxError>;

/// The binary operators by precedence, from the loosest binding to the tightest.
const OPERATORS: [&[(&str, Operator)]; 4] = [
    &[("or", Operator::Or)],
    &[("and", Operator::And)],
    &[
        ("eq", Operator::Equal),
        ("ne", Operator::NotEqual),
        ("<", Operator::Less),
        (">", Operator::Greater),
        ("<=", Operator::AtMost),
        (">=", Operator::AtLeast),
    ],
    &[("+", Operator::Plus), ("-", Operator::Minus)],
];
const TYPES: [(&str, Type); 4] =
    [("int", Type::Int), ("float", Type::Float), ("bool", Type::Bool), ("string", Type::String)];

pub fn parse(text: &str, file: usize) -> Module {
    let mut tokens = lexer::tokens(text, file);
    tokens.retain(|token| token.kind != TokenKind::Comment);
    tokens.dedup_by(|next, first| next.kind == TokenKind::LineEnd && first.kind == TokenKind::LineEnd);
    let mut parser = ScriptParser { tokens, next: 0, depth: 0 };
    let mut module = Module::default();
    while parser.peek().kind != TokenKind::End {
        if let Err(error) = parser.definition(&mut module) {
            module.errors.push(error);
            parser.depth = 0;
            while parser.peek().kind != TokenKind::End && parser.peek().text != "func" {
                parser.advance();
            }
        }
    }
    module
}

struct ScriptParser<'a> {
    tokens: Vec<ScriptToken<'a>>,
    next: usize,
    depth: usize,
}

impl<'a> ScriptParser<'a> {
    /// The next token, even if it is the end of a line.
    fn peek_on_line(&self) -> &ScriptToken<'a> {
        &self.tokens[self.next]
    }

    /// The next token that is not the end of a line. Runs of line ends have been merged, so at most one is skipped.
    fn peek(&self) -> &ScriptToken<'a> {
        &self.tokens[self.next + usize::from(self.peek_on_line().kind == TokenKind::LineEnd)]
    }

    fn advance(&mut self) -> ScriptToken<'a> {
        let token = self.peek().clone();
        if self.peek_on_line().kind == TokenKind::LineEnd {
            self.next += 1;
        }
        if token.kind != TokenKind::End {
            self.next += 1;
        }
        token
    }

    /// Consumes the next token if it has this text, and returns whether it did.
    fn take(&mut self, text: &str) -> bool {
        let is_next = self.peek().text == text;
        if is_next {
            self.advance();
        }
        is_next
    }

    fn error<T>(&self, expected: &'static str) -> ParseResult<T> {
        let token = self.peek();
        let shown: String = token.text.chars().take(40).collect();
        let found = if token.kind == TokenKind::End { "the end of the file".into() } else { format!("'{shown}'") };
        Err(SyntaxError { place: token.place, expected, found })
    }

    /// Consumes a token that must come next. `quoted` is its text between apostrophes, as the error shows it.
    fn expect(&mut self, quoted: &'static str) -> ParseResult<()> {
        if self.take(quoted.trim_matches('\'')) { Ok(()) } else { self.error(quoted) }
    }

    /// Parses one level deeper. The limit on depth keeps a script from overflowing the stack.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> ParseResult<T>) -> ParseResult<T> {
        if self.depth > DEEPEST_NESTING {
            return self.error("at most 64 levels of nesting");
        }
        self.depth += 1;
        let parsed = parse(self)?;
        self.depth -= 1;
        Ok(parsed)
    }

    fn is_at_statement_end(&self) -> bool {
        matches!(self.peek_on_line().kind, TokenKind::LineEnd | TokenKind::End)
            || matches!(self.peek_on_line().text, ";" | "}")
    }

    fn end_statement(&mut self) -> ParseResult<()> {
        if !self.is_at_statement_end() {
            return self.error("the end of the statement");
        }
        if self.peek_on_line().text == ";" {
            self.next += 1;
        }
        Ok(())
    }

    fn name(&mut self) -> ParseResult<Name> {
        if self.peek().is_name() { Ok(name_of(self.advance())) } else { self.error("a name") }
    }

    fn optional_type(&mut self) -> Option<Type> {
        TYPES.into_iter().find(|(word, _)| self.take(word)).map(|(_, declared)| declared)
    }

    /// Parses items separated by commas, and the closing bracket after them.
    fn list<T>(&mut self, item: impl Fn(&mut Self) -> ParseResult<T>) -> ParseResult<Vec<T>> {
        let mut items = Vec::new();
        while self.peek().text != ")" && (items.is_empty() || self.take(",")) {
            items.push(item(self)?);
        }
        self.expect("')'")?;
        Ok(items)
    }

    fn definition(&mut self, module: &mut Module) -> ParseResult<()> {
        match self.peek().text {
            ";" => {
                self.advance();
            }
            "var" => module.globals.push(self.variable()?),
            "func" => module.functions.push(self.function()?),
            _ => return self.error("'func' or 'var'"),
        }
        Ok(())
    }

    fn typed_name(&mut self) -> ParseResult<Variable> {
        let place = self.peek().place;
        let Some(declared) = self.optional_type() else { return self.error("a type") };
        Ok(Variable { place, declared, name: self.name()?, initial: None })
    }

    fn variable(&mut self) -> ParseResult<Variable> {
        let place = self.advance().place;
        let variable = self.typed_name()?;
        let initial = if self.take("=") { Some(self.expression()?) } else { None };
        self.end_statement()?;
        Ok(Variable { place, initial, ..variable })
    }

    fn function(&mut self) -> ParseResult<Function> {
        let place = self.advance().place;
        let result = if self.take("void") { None } else { self.optional_type() };
        let name = self.name()?;
        let mut parameters = Vec::new();
        if self.take("(") {
            if self.take("void") {
                self.expect("')'")?;
            } else {
                parameters = self.list(Self::typed_name)?;
            }
        }
        if self.peek().text != "{" {
            return self.error("'{'");
        }
        Ok(Function { place, name, result, parameters, body: self.statement()? })
    }

    fn statement(&mut self) -> ParseResult<Statement> {
        let place = self.peek().place;
        Ok(Statement { place, action: self.nested(Self::action)? })
    }

    fn action(&mut self) -> ParseResult<StatementKind> {
        if self.take("{") {
            let mut statements = Vec::new();
            while !self.take("}") {
                statements.push(self.statement()?);
            }
            Ok(StatementKind::Block(statements))
        } else if self.take(";") {
            Ok(StatementKind::Block(Vec::new()))
        } else if self.peek().text == "var" {
            self.variable().map(StatementKind::Declare)
        } else if self.take("if") {
            self.expect("'('")?;
            let condition = self.expression()?;
            self.expect("')'")?;
            let then = self.statement()?.into();
            let otherwise = if self.take("else") { Some(Box::new(self.statement()?)) } else { None };
            Ok(StatementKind::If { condition, then, otherwise })
        } else if self.take("iterate") {
            for word in ["'over'", "'using'"] {
                self.expect(word)?;
                self.name()?;
            }
            Ok(StatementKind::Iterate(self.statement()?.into()))
        } else {
            let action = self.simple_action()?;
            self.end_statement()?;
            Ok(action)
        }
    }

    fn simple_action(&mut self) -> ParseResult<StatementKind> {
        if self.take("sleep") {
            self.expression().map(StatementKind::Sleep)
        } else if self.take("return") {
            let value = if self.is_at_statement_end() { None } else { Some(self.expression()?) };
            Ok(StatementKind::Return(value))
        } else if self.take("fork") {
            let name = self.name()?;
            Ok(StatementKind::Queue(self.call(name, &[])?, Vec::new()))
        } else if self.take("schedule") {
            let name = self.name()?;
            let call = self.call(name, &["at", "repeat"])?;
            let mut times = Vec::new();
            if self.take("repeat") {
                times.push(self.expression()?);
                self.expect("'every'")?;
            } else {
                self.expect("'at'")?;
            }
            times.push(self.expression()?);
            Ok(StatementKind::Queue(call, times))
        } else if self.peek().is_name() {
            let name = self.name()?;
            if self.take("=") {
                Ok(StatementKind::Assign(name, self.expression()?))
            } else {
                self.call(name, &[]).map(StatementKind::Call)
            }
        } else {
            self.error("a statement or '}'")
        }
    }

    /// Parses a call's arguments. Without brackets they run to the end of the statement, or to one of the words in
    /// `stops`.
    fn call(&mut self, name: Name, stops: &[&str]) -> ParseResult<CallExpression> {
        if self.peek_on_line().text == "(" {
            self.advance();
            return Ok(CallExpression { name, arguments: self.list(Self::expression)? });
        }
        let mut arguments = Vec::new();
        while !self.is_at_statement_end() && !stops.contains(&self.peek_on_line().text) {
            let token = self.peek();
            let term = match literal(token) {
                Some(value) => Some(ExpressionKind::Literal(value)),
                None if token.kind == TokenKind::Word => Some(ExpressionKind::Name(token.text.into())),
                None if token.text == "," => None,
                None => return self.error("an argument"),
            };
            let place = self.advance().place;
            if let Some(term) = term {
                arguments.push(Expression { place, term });
            }
        }
        Ok(CallExpression { name, arguments })
    }

    fn expression(&mut self) -> ParseResult<Expression> {
        self.chain(0)
    }

    /// Parses a run of operands joined by the operators of one level of precedence.
    fn chain(&mut self, level: usize) -> ParseResult<Expression> {
        let Some(operators) = OPERATORS.get(level) else { return self.term() };
        let first = self.chain(level + 1)?;
        let mut rest = Vec::new();
        loop {
            let is_negative_number =
                matches!(self.peek().kind, TokenKind::Integer | TokenKind::Float) && self.peek().text.starts_with('-');
            let operator = match operators.iter().find(|(word, _)| self.take(word)) {
                Some(&(_, operator)) => operator,
                // The lexer reads `n -1` as two operands, so they are added.
                None if level + 1 == OPERATORS.len() && is_negative_number => Operator::Plus,
                None => break,
            };
            rest.push(Operation { operator, operand: self.chain(level + 1)? });
        }
        Ok(if rest.is_empty() {
            first
        } else {
            Expression { place: first.place, term: ExpressionKind::Chain(first.into(), rest) }
        })
    }

    fn term(&mut self) -> ParseResult<Expression> {
        let place = self.peek().place;
        let term = if let Some(value) = literal(self.peek()) {
            self.advance();
            ExpressionKind::Literal(value)
        } else if self.take("(") {
            let inner = self.nested(Self::expression)?;
            self.expect("')'")?;
            return Ok(inner);
        } else if self.take("!") {
            ExpressionKind::Not(self.nested(Self::term)?.into())
        } else if self.take("-") {
            ExpressionKind::Negate(self.nested(Self::term)?.into())
        } else if self.peek().is_name() {
            let name = self.name()?;
            if self.peek_on_line().text == "(" {
                ExpressionKind::Call(self.nested(|parser| parser.call(name, &[]))?)
            } else {
                ExpressionKind::Name(name.text)
            }
        } else {
            return self.error("a value");
        };
        Ok(Expression { place, term })
    }
}

fn name_of(token: ScriptToken) -> Name {
    Name { text: token.text.into(), place: token.place }
}

pub fn literal(token: &ScriptToken) -> Option<ScriptValue> {
    match (token.kind, token.text) {
        (TokenKind::Integer, text) => {
            let digits = text.bytes().filter(u8::is_ascii_digit).map(|digit| i32::from(digit - b'0'));
            let size = digits.fold(0i32, |number, digit| number.wrapping_mul(10).wrapping_add(digit));
            Some(ScriptValue::Int(if text.starts_with('-') { size.wrapping_neg() } else { size }))
        }
        (TokenKind::Float, text) => text.trim_end_matches('f').parse().ok().map(ScriptValue::Float),
        (TokenKind::Text, text) => Some(ScriptValue::Text(text[1..text.len() - 1].into())),
        (TokenKind::Word, "true") => Some(ScriptValue::Int(1)),
        (TokenKind::Word, "false") => Some(ScriptValue::Int(0)),
        _ => None,
    }
}
