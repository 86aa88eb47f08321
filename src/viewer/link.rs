//! A link names a level and a view of it. It arrives as a web address or as a pasted command line.

use std::path::{Path, PathBuf};

use anyhow::Result;
use percent_encoding::percent_decode_str;

use super::platform::full_path;
use crate::import::{LevelEntry, LevelFile};
use crate::support::paths::name_of;
use crate::view::command_line::CommandLine;
use crate::view::options::ViewOptions;

#[derive(Clone, Debug, PartialEq)]
pub struct ViewLink {
    pub files: LevelLocation,
    pub level: Option<String>,
    /// The values of `--data` and `--scripts`.
    pub layers: Vec<PathBuf>,
    /// The value of `--edits`.
    pub edits: Option<PathBuf>,
    pub hides_panels: bool,
    /// The text to read the view options from. It is `None` for a link that only names a level.
    pub view: Option<String>,
}

/// Where the files of a link's level are.
#[derive(Clone, Debug, PartialEq)]
pub enum LevelLocation {
    BuiltIn,
    /// The link is only a camera, which applies to whichever level is open.
    Unsaid,
    /// A page has fetched the files to this path.
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "only a page fetches"))]
    Fetched(PathBuf),
    /// The files are on the sender's machine, at this path if the link gives one.
    WithSender(Option<PathBuf>),
}

/// How well a local level matches the one that a link names, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchQuality {
    SimilarName,
    SameName,
    SameFile,
}

impl LevelLocation {
    /// The location of a file that has not been fetched from its address. Only its name is of use.
    pub fn named_by(address: &str) -> Self {
        Self::WithSender(Some(last_part(address.split('?').next().unwrap_or(address)).into()))
    }
}

impl ViewLink {
    /// Reads what follows `#` in an address. A link with no files and no level is to the built-in level.
    pub fn new(files: Option<LevelLocation>, options: &str) -> Self {
        let line = CommandLine::read(options);
        // Text that cannot be split counts as a view, so that `view_options` says what is wrong with it.
        let asks_for_view = line.as_ref().map_or(true, CommandLine::asks_for_view);
        let line = line.unwrap_or_default();
        let is_bare_camera = !line.names_program && !options.contains("--") && !options.trim().is_empty();
        let names_level = line.level.as_ref().is_some_and(|level| level != "built-in");
        let implied_files = if line.path.is_some() || names_level {
            LevelLocation::WithSender(line.path)
        } else if is_bare_camera {
            LevelLocation::Unsaid
        } else {
            LevelLocation::BuiltIn
        };
        Self {
            files: files.unwrap_or(implied_files),
            level: line.level,
            layers: line.layers,
            edits: line.edits,
            hides_panels: line.hides_panels,
            view: (is_bare_camera || asks_for_view).then(|| options.into()),
        }
    }

    /// Finds the link in pasted text. Returns `None` if the text names no level, as with a position or bare view options.
    pub fn in_text(text: &str) -> Option<Self> {
        let text = text.trim();
        if text.starts_with("http://") || text.starts_with("https://") {
            let (page, options) = text.split_once('#')?;
            let first_file = page.split(['?', '&']).find_map(|part| part.strip_prefix("open="));
            let files = first_file.map(|file| LevelLocation::named_by(&percent_decode_str(file).decode_utf8_lossy()));
            return Some(Self::new(files, &percent_decode_str(options).decode_utf8_lossy()));
        }
        let line = CommandLine::read(text).ok()?;
        (line.names_program || line.level.is_some()).then(|| Self::new(None, text))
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

    /// Compares a local level with the sender's. Returns `None` if it is another level.
    pub fn match_quality(&self, entry: &LevelEntry) -> Option<MatchQuality> {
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

/// The last component of a path, whichever system's separators it has.
fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(path)
}
