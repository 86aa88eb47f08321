//! Decoding text from files, making it safe to show, and formatting numbers and lists.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::Write;

use super::system::without_made_up_folders;

/// The games were made for Western Windows. Its code page gives each byte a character, so names stay distinct.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned()
}

/// The inverse of [`decode`]. A character that the code page lacks becomes a reference such as `&#937;`.
pub fn encode(text: &str) -> Cow<'_, [u8]> {
    encoding_rs::WINDOWS_1252.encode(text).0
}

/// Spells out what would steer a terminal or reorder a line. The escapes are also valid inside JSON strings.
/// In a browser it also takes the folders that the page made up off any paths.
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in without_made_up_folders(text).chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            let _ = write!(out, "\\u{:04x}", u32::from(c));
        } else {
            out.push(c);
        }
    }
    out
}

/// Writes `12345` as `12,345`.
pub fn grouped(number: usize) -> String {
    let digits = number.to_string();
    let mut out = String::new();
    for (i, digit) in digits.chars().enumerate() {
        if i > 0 && (digits.len() - i).is_multiple_of(3) {
            out.push(',');
        }
        out.push(digit);
    }
    out
}

/// Writes a number with its noun: `1 quad`, `1,200 quads`.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// Lists at most `most` items, and says how many are left out.
pub fn abridged<T: ToString>(items: impl ExactSizeIterator<Item = T>, most: usize) -> String {
    let rest = items.len().saturating_sub(most);
    let shown = items.take(most).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    if rest == 0 { shown } else { format!("{shown} and {} more", grouped(rest)) }
}

/// Yields `name`, then `name-2`, `name-3` and so on, with the given separator.
pub fn numbered(name: &str, separator: char) -> impl Iterator<Item = String> {
    [name.to_owned()].into_iter().chain((2u64..).map(move |number| format!("{name}{separator}{number}")))
}

/// Lists items as `a, b and c`. A very long list, which only a damaged file gives, is cut short.
pub fn all_of<T: ToString>(items: impl ExactSizeIterator<Item = T>) -> String {
    const MOST: usize = 1000;
    let count = items.len();
    let mut items = items.map(|item| item.to_string());
    if !(2..=MOST).contains(&count) {
        return abridged(items, MOST);
    }
    let first = abridged(items.by_ref().take(count - 1), MOST);
    format!("{first} and {}", items.collect::<String>())
}

/// Describes the error on one line, starting with its line number.
pub fn toml_error(text: &str, error: &toml::de::Error) -> String {
    let line = error.span().map_or(1, |span| text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1);
    format!("line {line}: {}", error.message())
}

pub fn byte_size(bytes: u64) -> String {
    indicatif::HumanBytes(bytes).to_string()
}

pub fn parse_number(text: &str) -> Result<f32, String> {
    /// This is far beyond any world, and still small enough to square.
    const LARGEST: f32 = 1e8;
    let number = text.trim().parse().ok().filter(|number: &f32| number.abs() <= LARGEST);
    number.ok_or_else(|| format!("'{text}' is not a usable number"))
}

/// A coordinate with at most three decimals, and no `-0`.
pub fn decimal(value: f32) -> String {
    ((f64::from(value) * 1000.0).round() / 1000.0 + 0.0).to_string()
}

pub fn decimals(values: impl IntoIterator<Item = f32>, separator: &str) -> String {
    values.into_iter().map(decimal).collect::<Vec<_>>().join(separator)
}

/// Hands out file stems that are safe in a path or an MTL line, and distinct on a case-insensitive disk.
#[derive(Default)]
pub struct SafeNames {
    taken: HashSet<String>,
}

impl SafeNames {
    pub fn claim(&mut self, name: &str) -> String {
        let keep = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
        let mut stem: String = name.chars().take(64).map(keep).collect();
        // A leading dash reads as an option in an MTL line.
        if stem.is_empty() || stem.starts_with('-') || is_windows_device(&stem) {
            stem.insert(0, '_');
        }
        while !self.taken.insert(stem.to_ascii_lowercase()) {
            let _ = write!(stem, "_{}", self.taken.len());
        }
        stem
    }
}

pub fn is_windows_device(stem: &str) -> bool {
    let lower = stem.to_ascii_lowercase();
    matches!(
        lower.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_codes_are_spelled_out() {
        assert_eq!(printable("a\x1b[2J\n\u{9b}é"), "a\\u001b[2J\\u000a\\u009bé");
    }

    #[test]
    fn names_neither_escape_nor_collide() {
        let mut names = SafeNames::default();
        let claimed = ["../x", "Wall", "WALL", "a b\nc", "NUL", "-o", ""].map(|name| names.claim(name));
        assert_eq!(claimed, ["___x", "Wall", "WALL_2", "a_b_c", "_NUL", "_-o", "_"]);
    }

    #[test]
    fn numbers_read_well() {
        assert_eq!(counted(1_048_575, "quad"), "1,048,575 quads");
        assert_eq!(decimals([-0.0001, 18.0, 0.1], ","), "0,18,0.1");
    }
}
