//! The levels that a path holds, wherever users keep them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::oni::levels::{self, Listed, only_level0};
use super::recognise::{FileKind, INSTALL_FIRST, recognise};
use super::source::{LevelFile, Source};
use crate::files::Files;
use crate::formats::Within;
use crate::formats::ff7::field::Packaging;
use crate::formats::ff7::lgp::Archive;
use crate::layers::{FolderContent, FoundLayer, LayerSearch, layout};
use crate::support::paths::{folder_of, has_extension, have_one_name, name_of, stem_of};
use crate::support::system::advice;
use crate::support::text::{abridged, grouped};

/// Fields and actor files have any name, so each file must be looked into. An unpacked flevel.lgp has some 750.
const MOST_FILES_TRIED: usize = 4096;
const MOST_LEVELS: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LevelEntry {
    pub name: String,
    pub source: Source,
    /// Whether the level belongs to the game or the mod that was opened, and not to an edition or a copy inside it.
    pub is_main: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Catalog {
    /// The paths that were opened together. The built-in level has none.
    pub paths: Vec<PathBuf>,
    /// The levels that were found, of which there is at least one.
    pub levels: Vec<LevelEntry>,
    /// What the search left out.
    pub warnings: Vec<String>,
    /// The index of the level that the path itself names. That level's neighbours are listed too.
    named: Option<usize>,
}

impl LevelEntry {
    fn of(Listed { name, path, is_loose, is_main, .. }: Listed) -> Self {
        let file = if is_loose { LevelFile::OniLoose(path) } else { LevelFile::OniPacked(path) };
        Self { name, source: file.into(), is_main }
    }

    fn new(name: String, file: LevelFile) -> Self {
        Self { name, source: file.into(), is_main: true }
    }

    fn path(&self) -> &Path {
        self.source.file.path().unwrap_or(Path::new(""))
    }
}

impl Catalog {
    pub fn built_in() -> Self {
        Self { levels: vec![LevelEntry::new("built-in".into(), LevelFile::BuiltIn)], named: Some(0), ..Self::default() }
    }

    /// A mod that brings no level of its own changes those of the game that is at `data`.
    pub fn open(paths: &[PathBuf], data: &[PathBuf]) -> Result<Self> {
        if paths.is_empty() {
            return Ok(Self::built_in());
        }
        let mut files = Files::disk();
        let paths: Vec<PathBuf> = match paths {
            [only] => vec![files.reach(only)?],
            // The search mounts their zips, and goes on past a damaged one.
            several => several.into(),
        };
        Self::open_in(files, paths, data)
    }

    pub fn open_in(mut files: Files, paths: Vec<PathBuf>, data: &[PathBuf]) -> Result<Self> {
        match &paths[..] {
            [file] if files.is_file(file) && layout::is_called(file, "Mod_Info.cfg") => {
                Self::open_in(files.clone(), vec![folder_of(file).into()], data)
            }
            [file] if !files.is_folder(file) && !layout::is_script_file(&files, file) => Self::of_file(&files, file),
            _ => {
                let mut search = LayerSearch::under(&mut files, &paths)?;
                let mut levels = found_levels(&files, &mut search);
                levels.extend(changed_levels(&mut files, &search, &levels, data)?);
                let catalog =
                    Self { paths, levels: with_distinct_names(levels), warnings: search.left_out(), named: None };
                if catalog.levels.is_empty() {
                    bail!(why_none(&catalog, &search));
                }
                Ok(catalog)
            }
        }
    }

    fn of_file(files: &Files, path: &Path) -> Result<Self> {
        let (beside, own) = levels_of_file(files, path)?;
        let mut levels = with_distinct_names(beside);
        let named = own.map(|own| {
            let is_own = |level: &LevelEntry| have_one_name(level.path(), own.path());
            levels.iter().position(is_own).unwrap_or_else(|| {
                levels.push(own);
                levels.len() - 1
            })
        });
        Ok(Self { paths: vec![path.into()], levels, warnings: Vec::new(), named })
    }

    fn place(&self) -> String {
        if self.paths.is_empty() {
            "the built-in level".into()
        } else {
            abridged(self.paths.iter().map(|path| path.display()), 3)
        }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let name = name.replace('\\', "/");
        let (folder, last) = name.rsplit_once('/').unwrap_or(("", &name));
        let is_called = |own: &str, asked: &str| {
            [asked, &format!("level{asked}")].iter().any(|name| own.eq_ignore_ascii_case(name))
        };
        let in_folder = |level: &LevelEntry| {
            level.path().iter().any(|own| own.eq_ignore_ascii_case(folder))
                && is_called(level.name.rsplit('/').next().unwrap_or_default(), last)
        };
        let by_file = |level: &LevelEntry| {
            let names = [stem_of(level.path()), name_of(level.path())];
            let is_it =
                |file: &String| file.eq_ignore_ascii_case(&name) || file.eq_ignore_ascii_case(&format!("AKEV{name}"));
            !matches!(level.source.file, LevelFile::ArchivedField { .. }) && names.iter().any(is_it)
        };
        let tests: [&dyn Fn(&LevelEntry) -> bool; 4] =
            [&|level| level.name == name, &|level| is_called(&level.name, &name), &in_folder, &by_file];
        tests.into_iter().find_map(|test| self.levels.iter().position(test))
    }

    pub fn main_levels(&self) -> impl Iterator<Item = &LevelEntry> {
        self.levels.iter().filter(|level| level.is_main)
    }

    /// The level that is asked for, or else the only one that can be meant.
    pub fn choose(&self, name: Option<&str>) -> Result<usize> {
        let place = self.place();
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

    /// Finds the level to compare with one called `name`: the only level that can be meant, or else the one of that
    /// name.
    pub fn counterpart(&self, name: &str) -> Result<&Source> {
        Ok(&self.levels[self.choose(None).or_else(|_| self.choose(Some(name)))?].source)
    }

    /// Chooses a level as the window does: without a name, the first level will do.
    pub fn choose_or_first(&self, name: Option<&str>) -> Result<usize> {
        if name.is_some() { self.choose(name) } else { Ok(self.named.unwrap_or(0)) }
    }
}

/// Lists Oni's levels if there are any, and otherwise those of the other games, each with the mods that belong to it.
fn found_levels(files: &Files, search: &mut LayerSearch) -> Vec<LevelEntry> {
    let mut levels: Vec<LevelEntry> = levels::among(files, search).into_iter().map(LevelEntry::of).collect();
    if levels.is_empty() && search.all(FolderContent::Package).next().is_none() {
        levels = other_games(files, search);
    }
    if levels.len() > MOST_LEVELS {
        search.warnings.push(format!("only the first {} levels are listed", grouped(MOST_LEVELS)));
        levels.truncate(MOST_LEVELS);
    }
    let mods = search.mods_of(files, &Vec::from_iter(levels.iter().map(LevelEntry::path)));
    for (level, mods) in levels.iter_mut().zip(mods) {
        level.source.mods = mods;
    }
    levels
}

fn other_games(files: &Files, search: &mut LayerSearch) -> Vec<LevelEntry> {
    let mut levels = Vec::new();
    let mut skeletons = Vec::new();
    for path in search.files.iter().take(MOST_FILES_TRIED) {
        match recognise(files, path) {
            Ok(FileKind::FieldModel) if has_extension(path, "hrc") => {
                skeletons.push(LevelEntry::new(name_of(path), LevelFile::FieldModel(path.clone())));
            }
            Ok(FileKind::FieldArchive | FileKind::Field | FileKind::Actors) => {
                let (listed, own) = levels_of_file(files, path).unwrap_or_default();
                levels.extend(listed.into_iter().chain(own));
            }
            _ => {}
        }
    }
    if search.files.len() > MOST_FILES_TRIED {
        search.warnings.push(format!("only the first {} files were looked into", grouped(MOST_FILES_TRIED)));
    }
    if levels.is_empty() { skeletons } else { levels }
}

/// The mods that need a game, if no game was opened with them.
fn mods_without_game(search: &LayerSearch, levels: &[LevelEntry]) -> Vec<FoundLayer> {
    let has_game = levels.iter().any(|level| search.package_of(level.path()).is_none());
    let changes_levels = |found: &&FoundLayer| {
        matches!(
            found.content,
            FolderContent::Package | FolderContent::TexturePack | FolderContent::ScriptHome | FolderContent::Scripts
        )
    };
    search.lent().filter(changes_levels).filter(|_| !has_game).cloned().collect()
}

/// Lists the levels that the opened mods change. The game is sought at `data`, or else in the folders above the mods.
fn changed_levels(
    files: &mut Files,
    search: &LayerSearch,
    own: &[LevelEntry],
    data: &[PathBuf],
) -> Result<Vec<LevelEntry>> {
    let mods = mods_without_game(search, own);
    let Some(first) = mods.first() else { return Ok(Vec::new()) };
    let mut installed = Vec::new();
    for place in data {
        let place = files.reach(place)?;
        let game = LayerSearch::under(files, &[place])?;
        installed.extend(levels::among(files, &game));
    }
    if installed.is_empty()
        && let Some(level0) = layout::level0_above(files, &files.canonical(&first.path))
    {
        installed = levels::in_data_folder(files, folder_of(&level0));
    }
    installed.retain(|level| own.iter().all(|brought| brought.name != level.name));
    // A mod that brings a level need not change any other.
    let mut changed = levels::changed_by(files, &mods, installed)
        .or_else(|error| if own.is_empty() { Err(error) } else { Ok(Vec::new()) })?;
    let has_main = changed.iter().any(|level| level.is_main);
    for level in &mut changed {
        level.is_main = own.is_empty() && (level.is_main || !has_main);
    }
    let with_mods = |mut level: LevelEntry| {
        level.source.mods.clone_from(&mods);
        level
    };
    Ok(changed.into_iter().map(LevelEntry::of).map(with_mods).collect())
}

/// A level whose name is taken gets the folder that tells it from its namesake, as in `AE/level1`.
fn with_distinct_names(mut levels: Vec<LevelEntry>) -> Vec<LevelEntry> {
    let mut taken: HashMap<String, PathBuf> = HashMap::new();
    for level in &mut levels {
        if let Some(namesake) = taken.get(&level.name) {
            let shared = namesake.iter().zip(level.path()).take_while(|(a, b)| a == b).count();
            let own_part = level.path().with_extension("");
            let parts = own_part.iter().skip(shared).map(|part| part.to_string_lossy().into_owned());
            let parts: Vec<String> = parts.filter(|part| !part.eq_ignore_ascii_case("CustomLevels")).collect();
            let short = match &parts[..] {
                [folder, _, ..] => format!("{folder}/{}", level.name),
                _ => format!("{}/{}", level.name, stem_of(level.path())),
            };
            let long = format!("{}/{}", parts.join("/"), level.name);
            level.name = if taken.contains_key(&short) { long } else { short };
        }
        taken.insert(level.name.clone(), level.path().into());
    }
    levels
}

fn why_none(catalog: &Catalog, search: &LayerSearch) -> String {
    let place = catalog.place();
    let is_disc = |path: &PathBuf| stem_of(path).eq_ignore_ascii_case("ONISETUP") || has_extension(path, "iso");
    let noun = |found: &FoundLayer| match found.content {
        FolderContent::Package => "a mod package",
        FolderContent::TexturePack => "a pack of plug-ins",
        _ => "scripts",
    };
    let cause = if search.files.iter().any(is_disc) {
        format!("{place}: {INSTALL_FIRST}")
    } else if let Some(first) = mods_without_game(search, &[]).first() {
        let remedy = advice("name that with --data, or drop the two together", "drop the two together");
        format!(
            "{place}: no levels here, only {} for levels that are not at hand; it needs the game's folder, so {remedy}",
            noun(first)
        )
    } else if let Some(level0) = search.all(FolderContent::Level0).next() {
        only_level0(&level0.path)
    } else {
        format!("{place}: no levels here; open the game's folder, its GameDataFolder, or a folder with an AKEV .oni")
    };
    [&[cause], &catalog.warnings[..]].concat().join("; ")
}

/// Returns the levels beside a file, and the file's own level.
fn levels_of_file(files: &Files, path: &Path) -> Result<(Vec<LevelEntry>, Option<LevelEntry>)> {
    if (has_extension(path, "raw") || has_extension(path, "sep")) && files.is_file(path) {
        let wanted = format!("{}.dat", stem_of(path));
        let Some(dat) = files.find(folder_of(path), &wanted) else {
            let place = advice("beside it", "dropped along with it");
            bail!("{}: only the bulk data of a level; it needs {wanted} {place}", path.display());
        };
        return levels_of_file(files, &dat);
    }
    let alone = |file| (Vec::new(), Some(LevelEntry::new(name_of(path), file)));
    Ok(match recognise(files, path)? {
        kind @ (FileKind::OniPacked | FileKind::OniLoose) => {
            let (beside, own) = levels::of_file(files, path, kind == FileKind::OniLoose)?;
            (beside.into_iter().map(LevelEntry::of).collect(), own.map(LevelEntry::of))
        }
        FileKind::FieldArchive => (archived_fields(files, path)?, None),
        FileKind::Field => alone(LevelFile::Field(path.into())),
        FileKind::FieldModel => alone(LevelFile::FieldModel(path.into())),
        FileKind::Actors => alone(LevelFile::Actors(path.into())),
    })
}

fn archived_fields(files: &Files, path: &Path) -> Result<Vec<LevelEntry>> {
    let archive = Archive::open(files.open(path)?).within(path.display())?;
    let mut levels = Vec::new();
    for listed in archive.entries.iter().filter(|listed| listed.is_named_like_a_field()) {
        // An entry that cannot be read stays listed, so that opening it says why.
        let is_field = |start: Vec<u8>| matches!(Packaging::of(&start), Some(Packaging::Plain | Packaging::Compressed));
        if archive.start_of(listed, 64).ok().is_none_or(is_field) {
            let file = LevelFile::ArchivedField { archive: path.into(), name: listed.name.clone() };
            levels.push(LevelEntry::new(listed.name.clone(), file));
        }
    }
    if levels.is_empty() {
        let names = abridged(archive.entries.iter().map(|listed| &listed.name), 8);
        bail!("{}: an LGP archive without fields (it holds: {names}); open flevel.lgp", path.display());
    }
    Ok(levels)
}
