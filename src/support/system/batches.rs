//! A page puts each batch of files in a folder that it makes up, so that two builds of a level can lie side by side.
//! The user knows no such folder, so it is taken out of all that is shown. This is built for tests on a desktop too.

use std::borrow::Cow;

/// A made-up folder's name is this and a number, as web/page.js has it. Unicode keeps this character for a program's
/// own use, so it is in no real name.
const MARK: char = '\u{fdd0}';

/// The text with the made-up folder taken off each path in it.
pub fn without_made_up_folders(text: &str) -> Cow<'_, str> {
    let Some((start, marked)) = text.split_once(MARK) else { return text.into() };
    let mut shown = start.to_owned();
    for part in marked.split(MARK) {
        let rest = part.trim_start_matches(|letter: char| letter.is_ascii_digit());
        match rest.strip_prefix('/') {
            Some(path) => shown += path,
            None => shown.extend(["this set of files", rest]),
        }
    }
    shown.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_starts_at_what_was_dropped_and_a_whole_batch_gets_words() {
        let cases = [
            ("cannot open \u{fdd0}14/9.dat or \u{fdd0}2/Oni/a.raw", "cannot open 9.dat or Oni/a.raw"),
            ("\u{fdd0}14: no levels here", "this set of files: no levels here"),
            ("files-14/a.dat", "files-14/a.dat"),
        ];
        for (text, shown) in cases {
            assert_eq!(without_made_up_folders(text), shown);
        }
    }
}
