//! Text to a [`Query`].
//!
//! ```text
//! any = all {"or" all}      all = one {"and" one}      one = "not" one | "(" any ")" | term
//! term = [prefix ":"] (quoted | word {word}) | "key:" kind ":" word
//! ```

use std::iter::Peekable;
use std::ops::Range;
use std::str::FromStr;

use logos::Logos;

use super::{PREFIXES, Query, QueryField, QueryTerm};
use crate::formats::oni::flags::QuadFlags;
use crate::scene::ThingKey;

/// Terms need a limit, because each takes a pass over the world.
const MOST_TERMS: usize = 4096;
const DEEPEST_NESTING: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at character {column}: {problem}")]
pub struct QueryError {
    /// The character's place, counted from 1. It is one past the end if something is missing there.
    pub column: usize,
    problem: String,
}

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"\s+")]
enum QueryToken {
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("and", ignore(case))]
    And,
    #[token("or", ignore(case))]
    Or,
    #[token("not", ignore(case))]
    Not,
    #[regex(r#"([^\s():"'“‘][^\s():]*)?:"#)]
    Prefix,
    /// Text in quotes, where a doubled quote stands for itself. The curly quotes of word processors count too.
    #[regex(r#""([^"]|"")*"|'([^']|'')*'|“[^”]*”|‘[^’]*’"#)]
    Quoted,
    /// The colon of a path such as `Y:\Data` makes no prefix.
    #[regex(r"[A-Za-z]:[\\/][^\s():]*")]
    #[regex(r#"[^\s():"'“‘][^\s():]*"#, priority = 1)]
    Word,
}

pub fn needs_no_quotes(field: QueryField, text: &str) -> bool {
    // The colon after a key's kind is the only one that may stand outside quotes.
    let text = text.split_once(':').filter(|_| field == QueryField::Key).map_or(text, |(_kind, record)| record);
    QueryToken::lexer(text).spanned().eq([(Ok(QueryToken::Word), 0..text.len())])
}

struct Lexeme {
    token: QueryToken,
    span: Range<usize>,
}

struct QueryParser<'a> {
    text: &'a str,
    lexemes: Peekable<std::vec::IntoIter<Lexeme>>,
    terms: usize,
    depth: usize,
}

impl FromStr for Query {
    type Err = QueryError;

    fn from_str(text: &str) -> Result<Self, QueryError> {
        let lexeme = |(token, span): (Result<QueryToken, ()>, Range<usize>)| match token {
            Ok(token) => Ok(Lexeme { token, span }),
            Err(()) => Err(QueryError::at(text, span.start, "this quote is not closed".into())),
        };
        let lexemes: Vec<Lexeme> = QueryToken::lexer(text).spanned().map(lexeme).collect::<Result<_, _>>()?;
        let mut parser = QueryParser { text, lexemes: lexemes.into_iter().peekable(), terms: 0, depth: 0 };
        let query = parser.any()?;
        match parser.lexemes.peek() {
            None => Ok(query),
            Some(Lexeme { token: QueryToken::Close, span }) => {
                Err(QueryError::at(text, span.start, "this bracket closes nothing".into()))
            }
            Some(_) => Err(parser.unjoined()),
        }
    }
}

impl QueryError {
    fn at(text: &str, offset: usize, problem: String) -> Self {
        Self { column: text[..offset].chars().count() + 1, problem }
    }
}

impl QueryParser<'_> {
    fn take(&mut self, token: QueryToken) -> Option<Range<usize>> {
        self.lexemes.next_if(|next| next.token == token).map(|taken| taken.span)
    }

    fn offset(&mut self) -> usize {
        self.lexemes.peek().map_or(self.text.len(), |next| next.span.start)
    }

    fn error_here(&mut self, problem: String) -> QueryError {
        QueryError::at(self.text, self.offset(), problem)
    }

    fn expected(&mut self, what: &str) -> QueryError {
        let found = self.lexemes.peek().map_or("the end".into(), |next| format!("'{}'", &self.text[next.span.clone()]));
        self.error_here(format!("expected {what}, but found {found}"))
    }

    fn unjoined(&mut self) -> QueryError {
        let mut error = self.expected("'and' or 'or'");
        error.problem += "; put a name in quotes if it holds that";
        error
    }

    fn any(&mut self) -> Result<Query, QueryError> {
        self.joined(QueryToken::Or, Self::all, Query::Any)
    }

    fn all(&mut self) -> Result<Query, QueryError> {
        self.joined(QueryToken::And, Self::one, Query::All)
    }

    fn joined(
        &mut self,
        operator: QueryToken,
        operand: fn(&mut Self) -> Result<Query, QueryError>,
        node: fn(Vec<Query>) -> Query,
    ) -> Result<Query, QueryError> {
        let mut parts = vec![operand(self)?];
        while self.take(operator).is_some() {
            parts.push(operand(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { node(parts) })
    }

    fn one(&mut self) -> Result<Query, QueryError> {
        if self.depth > DEEPEST_NESTING {
            return Err(self.error_here(format!("brackets and 'not' are nested over {DEEPEST_NESTING} deep")));
        }
        self.depth += 1;
        let query = if self.take(QueryToken::Not).is_some() {
            Query::Not(self.one()?.into())
        } else if let Some(bracket) = self.take(QueryToken::Open) {
            self.bracketed(bracket.start)?
        } else {
            Query::Term(self.term()?)
        };
        self.depth -= 1;
        Ok(query)
    }

    fn bracketed(&mut self, opened_at: usize) -> Result<Query, QueryError> {
        let inner = self.any()?;
        match self.take(QueryToken::Close) {
            Some(_) => Ok(inner),
            None if self.lexemes.peek().is_some() => Err(self.unjoined()),
            None => Err(QueryError::at(self.text, opened_at, "this bracket is not closed".into())),
        }
    }

    fn term(&mut self) -> Result<QueryTerm, QueryError> {
        self.terms += 1;
        if self.terms > MOST_TERMS {
            return Err(self.error_here(format!("a query may have {MOST_TERMS} terms")));
        }
        let field = self.field()?;
        let start = self.offset();
        let mut text = String::new();
        if field == QueryField::Key
            && let Some(kind) = self.take(QueryToken::Prefix)
        {
            text += &self.text[kind];
        }
        text += &self.value()?;
        let term = QueryTerm { field, text };
        let wanted = match field {
            QueryField::Flag => {
                QuadFlags::parse_one(&term.text).is_none().then_some("a flag such as two-sided or 0x80")
            }
            QueryField::Quad
            | QueryField::Object
            | QueryField::Script
            | QueryField::Volume
            | QueryField::Id
            | QueryField::Thing => term.number().is_none().then_some("a number"),
            QueryField::Key => term.text.parse::<ThingKey>().is_err().then_some("a key such as character:21"),
            QueryField::Any
            | QueryField::Texture
            | QueryField::Name
            | QueryField::Kind
            | QueryField::Class
            | QueryField::Value => None,
        };
        match wanted {
            Some(wanted) => Err(QueryError::at(self.text, start, format!("'{}' is not {wanted}", term.text))),
            None => Ok(term),
        }
    }

    fn field(&mut self) -> Result<QueryField, QueryError> {
        let Some(span) = self.take(QueryToken::Prefix) else { return Ok(QueryField::Any) };
        let prefix = &self.text[span.start..span.end - 1];
        QueryField::with_prefix(prefix).ok_or_else(|| {
            let known = PREFIXES.map(|(known, _)| known).join(", ");
            let problem = format!("'{prefix}' is not a prefix; choose from {known}, or put the text in quotes");
            QueryError::at(self.text, span.start, problem)
        })
    }

    fn value(&mut self) -> Result<String, QueryError> {
        if let Some(span) = self.take(QueryToken::Quoted) {
            let mut inner = self.text[span].chars();
            let quote = String::from_iter(inner.next_back());
            inner.next();
            return Ok(inner.as_str().replace(&quote.repeat(2), &quote));
        }
        let Some(first) = self.take(QueryToken::Word) else { return Err(self.expected("a name or a number")) };
        let end = std::iter::from_fn(|| self.take(QueryToken::Word)).last().map_or(first.end, |last| last.end);
        Ok(self.text[first.start..end].into())
    }
}
