//! A view together with the level that it is of, as a web address or a command line has them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use percent_encoding::percent_decode_str;

use super::platform::full_path;
use crate::import::{LevelEntry, LevelFile};
use crate::support::paths::name_of;
use crate::view::options::ViewOptions;

const SUBCOMMANDS: [&str; 14] = [
    "shot", "pick", "objects", "film", "bench", "walk", "route", "reach", "info", "script", "export", "check",
    "budget", "rooms",
];

#[derive(Clone, Debug, PartialEq)]
pub struct ViewLink {
    pub files: LevelLocation,
    pub level: Option<String>,
    /// What it gives to `--data` and `--scripts`.
    pub layers: Vec<PathBuf>,
    pub hides_panels: bool,
    /// The text that holds its view options, if it has any.
    pub view: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LevelLocation {
    BuiltIn,
    /// It is a bare place, in whichever level is open.
    Unsaid,
    /// A page has fetched them to here.
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "only a page fetches"))]
    Fetched(PathBuf),
    /// The sender had them, perhaps at a path that is known.
    WithSender(Option<PathBuf>),
}

/// How sure it is that a level is the one meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchQuality {
    SimilarName,
    SameName,
    SameFile,
}

impl LevelLocation {
    /// Of a file that was not fetched, by its address.
    pub fn named_by(address: &str) -> Self {
        Self::WithSender(Some(last_part(address.split('?').next().unwrap_or(address)).into()))
    }
}

impl ViewLink {
    /// From what follows `#` in an address. Without any files, one that names no level is of the built-in one.
    pub fn new(files: Option<LevelLocation>, options: &str) -> Self {
        let words = words_of(options);
        let level = words.iter().skip_while(|&word| word != "--level").nth(1).cloned();
        let is_of_a_level = level.as_ref().is_some_and(|level| level != "built-in");
        let is_bare = !options.contains("--") && !options.trim().is_empty();
        let usual = match (is_of_a_level, is_bare) {
            (true, _) => LevelLocation::WithSender(None),
            (_, true) => LevelLocation::Unsaid,
            _ => LevelLocation::BuiltIn,
        };
        let layers = words.array_windows().filter(|[option, _]| option == "--data" || option == "--scripts");
        let is_view_option = |word: &String| {
            word.starts_with("--") && !["--level", "--no-panels", "--data", "--scripts"].contains(&word.as_str())
        };
        // Text that cannot be split is a view too, whose reader says what is wrong with it.
        let has_view = is_bare || words.iter().any(is_view_option) || (words.is_empty() && !options.trim().is_empty());
        Self {
            files: files.unwrap_or(usual),
            level,
            layers: layers.map(|[_, path]| path.into()).collect(),
            hides_panels: words.iter().any(|word| word == "--no-panels"),
            view: has_view.then(|| options.into()),
        }
    }

    /// `None` for a text that says nothing of a level, such as a position or bare view options.
    pub fn in_text(text: &str) -> Option<Self> {
        let text = text.trim();
        if text.starts_with("http://") || text.starts_with("https://") {
            let (page, options) = text.split_once('#')?;
            let first_file = page.split(['?', '&']).find_map(|part| part.strip_prefix("open="));
            let files = first_file.map(|file| LevelLocation::named_by(&percent_decode_str(file).decode_utf8_lossy()));
            return Some(Self::new(files, &percent_decode_str(options).decode_utf8_lossy()));
        }
        let mut words = words_of(text);
        if !name_of(words.first()?.as_ref()).contains("gunkview") {
            return words.contains(&"--level".into()).then(|| Self::new(None, text));
        }
        let first = 1 + usize::from(words.get(1).is_some_and(|word| SUBCOMMANDS.contains(&word.as_str())));
        let is_path = |&at: &usize| !words[at].starts_with('-') && !takes_a_value(&words[at - 1]);
        let path = (first..words.len()).find(is_path).map(|at| words.remove(at));
        let files = path.map(|path| LevelLocation::WithSender(Some(path.into())));
        Some(Self::new(files, &shlex::try_join(words.iter().map(String::as_str)).ok()?))
    }

    pub fn view_options(&self) -> Result<Option<ViewOptions>> {
        self.view.as_deref().map(ViewOptions::from_text).transpose()
    }

    fn senders_path(&self) -> Option<&Path> {
        if let LevelLocation::WithSender(path) = &self.files { path.as_deref() } else { None }
    }

    pub fn level_name(&self) -> Option<String> {
        self.level.clone().or_else(|| self.senders_path().map(|path| last_part(&path.to_string_lossy()).to_owned()))
    }

    /// For a link whose files are with its sender. `None` if this is another level.
    pub fn likeness(&self, entry: &LevelEntry) -> Option<MatchQuality> {
        let file = entry.source.file.path()?;
        let is_called = |name: &str| {
            let own = last_part(&entry.name);
            let is_archived = matches!(entry.source.file, LevelFile::ArchivedField { .. });
            own.eq_ignore_ascii_case(name)
                || own.eq_ignore_ascii_case(&format!("level{name}"))
                || (!is_archived && name_of(file).eq_ignore_ascii_case(name))
        };
        // The sender's path is never looked up, since it could name another machine.
        let lies_there = |path: &Path| path.is_absolute() && full_path(file).starts_with(path);
        if self.senders_path().is_some_and(lies_there)
            && self.level.as_deref().is_none_or(|name| is_called(last_part(name)))
        {
            return Some(MatchQuality::SameFile);
        }
        match self.level_name()? {
            name if name == entry.name => Some(MatchQuality::SameName),
            name => is_called(last_part(&name)).then_some(MatchQuality::SimilarName),
        }
    }
}

fn takes_a_value(word: &str) -> bool {
    let is_a_switch =
        ViewOptions::has_switch(word) || ["--no-panels", "--json", "--ways", "--inherited"].contains(&word);
    word == "-o" || (word.starts_with("--") && !word.contains('=') && !is_a_switch)
}

fn words_of(text: &str) -> Vec<String> {
    shlex::split(&text.replace("--level=", "--level ")).unwrap_or_default()
}

/// Of a path from any system.
fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(path)
}
