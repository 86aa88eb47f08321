//! Parses BSL, the language of Oni's level scripts, into a syntax tree with a source position on every node.

pub mod lexer;
pub mod parser;
pub mod syntax;

pub const MOST_FILE_BYTES: usize = 1 << 20;
/// Retail levels have under ten files.
pub const MOST_FILES: usize = 256;
pub const MOST_BYTES_IN_ALL: usize = 8 << 20;
pub const DEEPEST_NESTING: usize = 64;

/// Decodes a script, and turns every kind of line ending into LF.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::WINDOWS_1252.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}
