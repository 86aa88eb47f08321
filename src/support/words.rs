//! Quoting the words of a command line for a shell.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    Posix,
    /// Quotes in a way that both the command prompt and PowerShell understand.
    Windows,
}

impl Shell {
    pub const OWN: Self = if cfg!(windows) { Self::Windows } else { Self::Posix };

    pub fn quoted(self, word: &str) -> String {
        match self {
            Self::Posix => shlex::try_quote(&word.replace('\0', "")).unwrap_or_default().into_owned(),
            Self::Windows if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_.:/".contains(c)) => {
                word.into()
            }
            Self::Windows => {
                // The two shells expand these inside quotes, and have no escape in common.
                let word = word.replace(|c: char| c.is_control() || "\"%$`\u{201c}\u{201d}\u{201e}".contains(c), "_");
                let trailing_backslashes = word.len() - word.trim_end_matches('\\').len();
                format!("\"{word}{}\"", "\\".repeat(trailing_backslashes))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_gets_double_quotes_and_nothing_to_expand() {
        let quoted = ["level2", "C:\\My Oni\\", "a&b %x% $(y)\""].map(|word| Shell::Windows.quoted(word));
        assert_eq!(quoted, ["level2", "\"C:\\My Oni\\\\\"", "\"a&b _x_ _(y)_\""]);
    }
}
