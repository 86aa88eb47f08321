//! Splits a script into tokens.

use std::ops::Range;

use logos::Logos;

use super::syntax::SourcePosition;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\x0b\x0c\x1a\u{a0}]+")]
pub enum TokenKind {
    #[regex(r"#[^\n]*", allow_greedy = true)]
    Comment,
    #[token("\n")]
    LineEnd,
    /// A name or a keyword.
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    /// A duration in frames, such as `f30`, is an integer too.
    #[regex("-?[0-9]+|f[0-9]+", priority = 9)]
    Integer,
    #[regex(r"-?([0-9]+\.[0-9]*|\.[0-9]+)f?")]
    Float,
    #[regex(r#""[^"\n]*""#)]
    Text,
    #[regex("[-+!(){},;=]|[<>]=?")]
    Punctuation,
    /// A character that belongs to no token.
    Stray,
    End,
}

const KEYWORDS: [&str; 25] = [
    "and", "at", "bool", "else", "eq", "every", "false", "float", "fork", "func", "if", "int", "iterate", "ne", "or",
    "over", "repeat", "return", "schedule", "sleep", "string", "true", "using", "var", "void",
];

#[derive(Clone, Debug)]
pub struct ScriptToken<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub bytes: Range<usize>,
    pub place: SourcePosition,
}

impl ScriptToken<'_> {
    pub fn is_keyword(&self) -> bool {
        self.kind == TokenKind::Word && KEYWORDS.contains(&self.text)
    }

    pub fn is_name(&self) -> bool {
        self.kind == TokenKind::Word && !self.is_keyword()
    }
}

/// Returns all the tokens. The last is always [`TokenKind::End`].
pub fn tokens(text: &str, file: usize) -> Vec<ScriptToken<'_>> {
    let mut place = SourcePosition { file, line: 1, column: 1 };
    let mut counted_to = 0;
    let spans = TokenKind::lexer(text).spanned().map(|(kind, bytes)| (kind.unwrap_or(TokenKind::Stray), bytes));
    let mut tokens = Vec::new();
    for (kind, bytes) in spans.chain([(TokenKind::End, text.len()..text.len())]) {
        place.column += text[counted_to..bytes.start].chars().count() as u32;
        counted_to = bytes.start;
        tokens.push(ScriptToken { kind, text: &text[bytes.clone()], bytes, place });
        if kind == TokenKind::LineEnd {
            place.line += 1;
            place.column = 0;
        }
    }
    tokens
}
