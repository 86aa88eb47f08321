//! The levels that a path holds, wherever users keep them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::oni::levels::{self, only_level0};
use super::recognise::{FileKind, recognise};
use super::source::Source;
use crate::files::Files;
use crate::formats::Within;
use crate::formats::ff7::field::Packaging;
use crate::formats::ff7::lgp::Archive;
use crate::support::paths::{folder_of, has_extension, have_one_name, name_of, stem_of};
use crate::support::text::abridged;

/// Zips are often made from a folder or two above their content.
const MOST_WRAPPERS: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelEntry {
    pub name: String,
    pub source: Source,
    /// Where an install has several games, the folder of each one after the first, such as `AE`.
    pub edition: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Catalog {
    /// What was opened; `None` for the built-in level.
    pub path: Option<PathBuf>,
    /// At least one.
    pub levels: Vec<LevelEntry>,
    /// The level that the path itself names. Its neighbours are listed too.
    named: Option<usize>,
}

impl LevelEntry {
    fn of(level: levels::Found) -> Self {
        let source = match level.package {
            Some(package) => Source::OniPatched { package, level: level.path },
            None if level.is_loose => Source::OniLoose(level.path),
            None => Source::OniPacked(level.path),
        };
        Self { name: level.name, source, edition: level.edition }
    }

    fn new(name: String, source: Source) -> Self {
        Self { name, source, edition: None }
    }
}

impl Catalog {
    pub fn built_in() -> Self {
        Self { path: None, levels: vec![LevelEntry::new("built-in".into(), Source::BuiltIn)], named: Some(0) }
    }

    pub fn open(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else { return Ok(Self::built_in()) };
        let mut files = Files::disk();
        let path = files.reach(path)?;
        Self::open_in(&files, &path)
    }

    pub fn open_in(files: &Files, path: &Path) -> Result<Self> {
        let (mut levels, own) =
            if files.is_folder(path) { (levels_in_folder(files, path)?, None) } else { levels_of_file(files, path)? };
        let named = own.map(|own| {
            let is_same_file = |(a, b): (&Path, &Path)| {
                have_one_name(a, b) && files.canonical(folder_of(a)) == files.canonical(folder_of(b))
            };
            let is_own = |level: &LevelEntry| level.source.path().zip(own.source.path()).is_some_and(is_same_file);
            match levels.iter().position(is_own) {
                Some(index) => index,
                None => {
                    levels.push(own);
                    levels.len() - 1
                }
            }
        });
        Ok(Self { path: Some(path.to_owned()), levels, named })
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let name = name.replace('\\', "/");
        let (edition, last) = name.rsplit_once('/').unwrap_or(("", &name));
        let is_called = |own: &str, asked: &str| {
            [asked, &format!("level{asked}")].iter().any(|name| own.eq_ignore_ascii_case(name))
        };
        let in_edition = |level: &LevelEntry| {
            level.edition.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(edition))
                && is_called(level.name.rsplit('/').next().unwrap_or_default(), last)
        };
        let by_file = |level: &LevelEntry| {
            let whole_file = level.source.path().map(|path| vec![stem_of(path), name_of(path)]);
            let names = level.source.member().map(|member| vec![member]).or(whole_file).unwrap_or_default();
            names
                .iter()
                .any(|file| file.eq_ignore_ascii_case(&name) || file.eq_ignore_ascii_case(&format!("AKEV{name}")))
        };
        let tests: [&dyn Fn(&LevelEntry) -> bool; 4] = [
            &|level| level.name == name,
            &|level| is_called(&level.name.replace('\\', "/"), &name),
            &in_edition,
            &by_file,
        ];
        tests.into_iter().find_map(|test| self.levels.iter().position(test))
    }

    /// Those of the first game in an install.
    pub fn main_levels(&self) -> impl Iterator<Item = &LevelEntry> {
        self.levels.iter().filter(|level| level.edition.is_none())
    }

    /// The level that is asked for, or else the only one that can be meant.
    pub fn choose(&self, name: Option<&str>) -> Result<usize> {
        let place = self.path.as_ref().map_or("the built-in level".into(), |path| path.display().to_string());
        let choices = || abridged(self.levels.iter().map(|level| &level.name), 40);
        match name {
            Some(name) => self.find(name).with_context(|| {
                let is_zero = name == "0" || name.eq_ignore_ascii_case("level0");
                let why = if is_zero { " (level 0 only holds what the levels share)" } else { "" };
                format!("{place} has no level '{name}'{why}; choose from {}", choices())
            }),
            None => self.named.or((self.main_levels().count() == 1).then_some(0)).with_context(|| {
                format!("{place} holds {} levels; pick one with --level: {}", self.levels.len(), choices())
            }),
        }
    }

    /// The level to compare one of this name with: the only one that can be meant, else its namesake.
    pub fn counterpart(&self, name: &str) -> Result<&Source> {
        Ok(&self.levels[self.choose(None).or_else(|_| self.choose(Some(name)))?].source)
    }

    /// As the window does it: without a name, the first level will do.
    pub fn choose_or_first(&self, name: Option<&str>) -> Result<usize> {
        if name.is_some() { self.choose(name) } else { Ok(self.named.unwrap_or(0)) }
    }
}

fn entries(found: Vec<levels::Found>) -> Vec<LevelEntry> {
    found.into_iter().map(LevelEntry::of).collect()
}

/// The levels beside a file, and its own.
fn levels_of_file(files: &Files, path: &Path) -> Result<(Vec<LevelEntry>, Option<LevelEntry>)> {
    if (has_extension(path, "raw") || has_extension(path, "sep")) && files.is_file(path) {
        let wanted = format!("{}.dat", stem_of(path));
        let Some(dat) = files.find(folder_of(path), &wanted) else {
            bail!("{}: only the bulk data of a level; it needs {wanted} beside it", path.display());
        };
        return levels_of_file(files, &dat);
    }
    let alone = |source| (Vec::new(), Some(LevelEntry::new(name_of(path), source)));
    Ok(match recognise(files, path)? {
        kind @ (FileKind::OniPacked | FileKind::OniLoose) => {
            let (beside, own) = levels::of_file(files, path, kind == FileKind::OniLoose)?;
            (entries(beside), own.map(LevelEntry::of))
        }
        FileKind::FieldArchive => (archived_fields(files, path)?, None),
        FileKind::Field => alone(Source::Field(path.into())),
        FileKind::FieldModel => alone(Source::FieldModel(path.into())),
        FileKind::Actors => alone(Source::Actors(path.into())),
    })
}

fn levels_in_folder(files: &Files, path: &Path) -> Result<Vec<LevelEntry>> {
    files.list(path)?;
    let only_child = |folder: &PathBuf| {
        let folders = files
            .entries(folder)
            .into_iter()
            .filter(|entry| files.is_folder(entry) && !name_of(entry).starts_with('.'));
        <[PathBuf; 1]>::try_from(folders.collect::<Vec<_>>()).ok().map(|[child]| child)
    };
    let nest: Vec<PathBuf> = std::iter::successors(Some(path.to_owned()), only_child).take(MOST_WRAPPERS + 1).collect();
    let some = |levels: Vec<LevelEntry>| Some(levels).filter(|levels| !levels.is_empty());
    let found = some(entries(levels::in_install(files, path)))
        .or_else(|| nest.iter().find_map(|folder| some(entries(levels::in_package(files, folder)))))
        .or_else(|| some(entries(levels::loose_under(files, path))))
        .or_else(|| some(other_games(files, path)))
        .or_else(|| {
            let inside = |folder: &PathBuf| {
                some(entries(levels::in_install(files, folder))).or_else(|| some(other_games(files, folder)))
            };
            nest[1..].iter().find_map(inside)
        });
    match (found, levels::level0_below(files, path)) {
        (Some(levels), _) => Ok(levels),
        (None, Some(level0)) => bail!(only_level0(&level0)),
        (None, None) => bail!(
            "{}: no levels here; open the game's folder, its GameDataFolder, or a folder with an AKEV .oni",
            path.display()
        ),
    }
}

fn other_games(files: &Files, folder: &Path) -> Vec<LevelEntry> {
    let is_other_game = |file: &PathBuf| {
        matches!(recognise(files, file), Ok(FileKind::FieldArchive | FileKind::Field | FileKind::Actors))
    };
    let opened =
        files.entries(folder).into_iter().filter(is_other_game).filter_map(|file| levels_of_file(files, &file).ok());
    opened.flat_map(|(listed, own)| listed.into_iter().chain(own)).collect()
}

fn archived_fields(files: &Files, path: &Path) -> Result<Vec<LevelEntry>> {
    let archive = Archive::open(files.open(path)?).within(path.display())?;
    let mut levels = Vec::new();
    for listed in archive.entries.iter().filter(|listed| listed.is_named_like_a_field()) {
        // An entry that cannot be read stays listed, so that opening it says why.
        let is_field = |start: Vec<u8>| matches!(Packaging::of(&start), Some(Packaging::Plain | Packaging::Compressed));
        if archive.start_of(listed, 64).ok().is_none_or(is_field) {
            let source = Source::ArchivedField { archive: path.into(), name: listed.name.clone() };
            levels.push(LevelEntry::new(listed.name.clone(), source));
        }
    }
    if levels.is_empty() {
        let names = abridged(archive.entries.iter().map(|listed| &listed.name), 8);
        bail!("{}: an LGP archive without fields (it holds: {names}); open flevel.lgp", path.display());
    }
    Ok(levels)
}
