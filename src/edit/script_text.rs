//! Small changes to the text of a script, which leave the rest as its author wrote it.

use crate::formats::bsl::lexer::{self, ScriptToken, TokenKind};

/// The file in which the window writes a mod's own functions.
pub const OWN_FILE: &str = "my_mod.bsl";

/// Whether the text is one name, and so can be written into a script as it is.
pub fn is_name(text: &str) -> bool {
    matches!(&lexer::tokens(text, 0)[..], [only, _end] if only.is_name() && only.text == text)
}

/// The tokens of a function's body, from its opening brace to its closing one. `None` if either is missing.
fn body<'a>(text: &'a str, function: &str) -> Option<Vec<ScriptToken<'a>>> {
    let tokens = lexer::tokens(text, 0);
    // A function's name is the first name after `func`, since its type is a keyword.
    let is_start = |(index, token): &(usize, &ScriptToken)| {
        token.text == "func"
            && tokens[*index..].iter().find(|own| own.is_name()).is_some_and(|own| own.text == function)
    };
    let start = tokens.iter().enumerate().find(is_start)?.0;
    let mut depth = 0;
    let mut body = Vec::new();
    for token in tokens.into_iter().skip(start).skip_while(|token| token.text != "{") {
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        body.push(token);
        if depth == 0 {
            return Some(body);
        }
    }
    None
}

/// Adds a statement at the start of a function, where no `sleep` or `return` can come before it.
pub fn with_first_statement(text: &str, function: &str, statement: &str) -> Option<String> {
    let body = body(text, function)?;
    let (before, after) = text.split_at(body[0].bytes.end);
    let line_end = if body[1].kind == TokenKind::LineEnd { "" } else { "\n" };
    Some(format!("{before}\n\t{statement}{line_end}{after}"))
}

/// Removes the lines of a function that do nothing but call `command` with `argument`. `None` if there are none.
pub fn without_calls(text: &str, function: &str, command: &str, argument: &str) -> Option<String> {
    let body = body(text, function)?;
    let mut shorter = text.to_owned();
    for line in body.split_inclusive(|token| token.kind == TokenKind::LineEnd).rev() {
        let words = line.iter().filter(|token| !matches!(token.text, "(" | ")" | ";" | "\n"));
        if let [first, second] = Vec::from_iter(words)[..]
            && first.text == command
            && second.text.trim_matches('"').eq_ignore_ascii_case(argument)
        {
            let start = text[..first.bytes.start].trim_end_matches([' ', '\t']).len();
            shorter.replace_range(start..line[line.len() - 1].bytes.end, "");
        }
    }
    (shorter != text).then_some(shorter)
}

/// Replaces a quoted name. `None` if the text lacks it, or the new one cannot be quoted.
pub fn with_renamed(text: &str, old: &str, new: &str) -> Option<String> {
    let [old, quoted] = [old, new].map(|name| format!("\"{name}\""));
    let mut renamed = text.to_owned();
    for token in lexer::tokens(text, 0).into_iter().rev().filter(|token| token.text == old) {
        renamed.replace_range(token.bytes, &quoted);
    }
    (renamed != text && !new.contains(['"', '\n', '\r'])).then_some(renamed)
}

/// Adds a function after all that the text has.
pub fn with_function(text: &str, function: &str, statements: &[String]) -> String {
    let gap = if text.trim().is_empty() { "" } else { "\n\n" };
    let body: String = statements.iter().map(|statement| format!("\t{statement}\n")).collect();
    format!("{}{gap}func void {function}(string who)\n{{\n{body}}}\n", text.trim_end())
}
