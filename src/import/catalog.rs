//! The levels that a path holds, wherever users keep them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::Source;
use super::oni_files::{self, GAME_FOLDERS, LevelFileName};
use super::recognise::{FileKind, recognise};
use crate::formats::ff7::field::Packaging;
use crate::formats::ff7::lgp::Archive;
use crate::formats::oni::InstanceFile;
use crate::formats::oni::instance_file::name_in_file_name;
use crate::formats::{Within, read_file};
use crate::support::files::{entries, find_entry, folder_of, has_extension, name_of, stem_of};
use crate::support::text::{abridged, printable};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelEntry {
    pub name: String,
    pub source: Source,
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

impl Catalog {
    pub fn built_in() -> Self {
        Self {
            path: None,
            levels: vec![LevelEntry { name: "built-in".into(), source: Source::BuiltIn }],
            named: Some(0),
        }
    }

    pub fn open(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else { return Ok(Self::built_in()) };
        let (mut levels, own) = if path.is_dir() { (levels_in_folder(path)?, None) } else { levels_of_file(path)? };
        let named = own.map(|own| {
            levels.iter().position(|level| is_same_file(&level.source, &own.source)).unwrap_or_else(|| {
                levels.push(own);
                levels.len() - 1
            })
        });
        Ok(Self { path: Some(path.to_owned()), levels, named })
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let numbered = format!("level{name}");
        let by_file = |level: &LevelEntry| {
            let path = level.source.path().filter(|_| !matches!(level.source, Source::ArchivedField { .. }));
            path.is_some_and(|path| {
                [stem_of(path), name_of(path)]
                    .iter()
                    .any(|file| file.eq_ignore_ascii_case(name) || file.eq_ignore_ascii_case(&format!("AKEV{name}")))
            })
        };
        let loosely = |level: &LevelEntry| [name, &numbered].iter().any(|name| level.name.eq_ignore_ascii_case(name));
        let position = |test: &dyn Fn(&LevelEntry) -> bool| self.levels.iter().position(test);
        position(&|level| level.name == name).or_else(|| position(&loosely)).or_else(|| position(&by_file))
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
            None => self.named.or((self.levels.len() == 1).then_some(0)).with_context(|| {
                format!("{place} holds {} levels; pick one with --level: {}", self.levels.len(), choices())
            }),
        }
    }

    /// As the window does it: without a name, the first level will do.
    pub fn choose_or_first(&self, name: Option<&str>) -> Result<usize> {
        if name.is_some() { self.choose(name) } else { Ok(self.named.unwrap_or(0)) }
    }
}

fn is_same_file(a: &Source, b: &Source) -> bool {
    let absolute = |source: &Source| std::path::absolute(source.path()?).ok();
    absolute(a) == absolute(b)
}

fn entry(name: &str, source: Source) -> LevelEntry {
    LevelEntry { name: printable(name), source }
}

/// The levels beside a file, and its own.
fn levels_of_file(path: &Path) -> Result<(Vec<LevelEntry>, Option<LevelEntry>)> {
    let (folder, name) = (folder_of(path), path.display());
    if (has_extension(path, "raw") || has_extension(path, "sep")) && path.is_file() {
        let wanted = format!("{}.dat", stem_of(path));
        let Some(dat) = find_entry(folder, &wanted) else {
            bail!("{name}: only the bulk data of a level; it needs {wanted} beside it");
        };
        return levels_of_file(&dat);
    }
    Ok(match recognise(path)? {
        FileKind::OniPacked if LevelFileName::of(path).is_some_and(|name| name.number == 0) => bail!(only_level0(path)),
        FileKind::OniPacked => (packed_levels(folder), Some(packed_entry(path))),
        FileKind::OniLoose => {
            let Some(content) = InstanceFile::open(path)?.instances().next() else {
                bail!("{name}: holds no instance")
            };
            let mut beside = loose_levels(folder, 1);
            if content.is(b"AKEV") {
                let own = loose_entry(path);
                beside.retain(|level| level.name != own.name);
                (beside, Some(own))
            } else if content.is(b"ONLV") && !beside.is_empty() {
                (beside, None)
            } else {
                let what = if content.is(b"TXMP") { "a texture (TXMP)" } else { "one instance" };
                bail!("{name}: {what}, not a level; open the level's AKEV .oni, or the folder that holds it");
            }
        }
        FileKind::FieldArchive => (archived_fields(path)?, None),
        FileKind::Field => (Vec::new(), Some(entry(&name_of(path), Source::Field(path.into())))),
        FileKind::Actors => (Vec::new(), Some(entry(&name_of(path), Source::Actors(path.into())))),
    })
}

fn levels_in_folder(path: &Path) -> Result<Vec<LevelEntry>> {
    path.read_dir().with_context(|| format!("cannot list {}", path.display()))?;
    let folders: Vec<PathBuf> = GAME_FOLDERS.iter().filter_map(|parts| oni_files::descend(path, parts)).collect();
    for folder in &folders {
        let mut levels = packed_levels(folder);
        let custom = find_entry(folder, "CustomLevels")
            .or(name_of(folder).eq_ignore_ascii_case("CustomLevels").then(|| folder.clone()));
        for map in custom.iter().flat_map(|custom| entries(custom)) {
            for mut level in packed_levels(&map) {
                if levels.iter().any(|other| other.name == level.name) {
                    level.name = format!("{}/{}", printable(&name_of(&map)), level.name);
                }
                levels.push(level);
            }
        }
        if !levels.is_empty() {
            return Ok(levels);
        }
    }
    let mut levels = loose_levels(path, oni_files::DEEPEST_FOLDER);
    if levels.is_empty() {
        let is_other_game =
            |file: &PathBuf| matches!(recognise(file), Ok(FileKind::FieldArchive | FileKind::Field | FileKind::Actors));
        for (listed, own) in
            entries(path).into_iter().filter(is_other_game).filter_map(|file| levels_of_file(&file).ok())
        {
            levels.extend(listed.into_iter().chain(own));
        }
    }
    match folders.iter().find_map(|folder| oni_files::level0_in(folder)) {
        _ if !levels.is_empty() => Ok(levels),
        Some(level0) => bail!(only_level0(&level0)),
        None => bail!(
            "{}: no levels here; open the game's folder, its GameDataFolder, or a folder with an AKEV .oni",
            path.display()
        ),
    }
}

fn only_level0(path: &Path) -> String {
    let advice = "open another level, such as level1_Final.dat, with level 0 beside it";
    format!("{}: level 0 holds what the levels share and has no environment; {advice}", path.display())
}

/// Plug-ins are left out, since they load with their level.
fn packed_levels(folder: &Path) -> Vec<LevelEntry> {
    let is_level = |path: &PathBuf| match LevelFileName::of(path) {
        Some(name) => name.number != 0 && name.is_final(),
        None => recognise(path).is_ok_and(|kind| kind == FileKind::OniPacked),
    };
    let mut paths: Vec<PathBuf> =
        entries(folder).into_iter().filter(|path| has_extension(path, "dat")).filter(is_level).collect();
    paths.sort_by_key(|path| LevelFileName::of(path).map_or(u32::MAX, |name| name.number));
    paths.iter().map(|path| packed_entry(path)).collect()
}

fn packed_entry(path: &Path) -> LevelEntry {
    let number = LevelFileName::of(path).filter(LevelFileName::is_final).map(|name| format!("level{}", name.number));
    entry(&number.unwrap_or_else(|| stem_of(path)), Source::OniPacked(path.into()))
}

fn loose_levels(folder: &Path, depth: usize) -> Vec<LevelEntry> {
    let is_environment = |path: &PathBuf| name_of(path).to_ascii_uppercase().starts_with("AKEV");
    let mut levels: Vec<LevelEntry> = Vec::new();
    for path in oni_files::oni_files_under(folder, depth).into_iter().filter(is_environment) {
        let mut level = loose_entry(&path);
        if levels.iter().any(|other| other.name == level.name) {
            level.name =
                printable(&path.strip_prefix(folder).unwrap_or(&path).with_extension("").display().to_string());
        }
        levels.push(level);
    }
    levels.sort_by_key(|level| {
        level.source.path().and_then(|path| LevelFileName::of(folder_of(path))).map(|name| name.number)
    });
    levels
}

fn loose_entry(path: &Path) -> LevelEntry {
    let own_name = name_in_file_name(path);
    let untagged =
        own_name.split_at_checked(4).filter(|(tag, _)| tag.eq_ignore_ascii_case("AKEV")).map(|(_, rest)| rest);
    let number = LevelFileName::of(folder_of(path)).map(|name| format!("level{}", name.number));
    entry(number.as_deref().or(untagged).unwrap_or(&own_name), Source::OniLoose(path.into()))
}

fn archived_fields(path: &Path) -> Result<Vec<LevelEntry>> {
    let bytes = read_file(path)?;
    let archive = Archive::parse(&bytes).within(path.display())?;
    let mut levels = Vec::new();
    for listed in archive.entries.iter().filter(|listed| listed.is_named_like_a_field()) {
        // An entry that cannot be read stays listed, so that opening it says why.
        let is_field = |data: &[u8]| {
            matches!(Packaging::of(&data[..data.len().min(64)]), Some(Packaging::Plain | Packaging::Compressed))
        };
        if archive.data(listed).ok().is_none_or(is_field) {
            levels.push(entry(&listed.name, Source::ArchivedField { archive: path.into(), name: listed.name.clone() }));
        }
    }
    if levels.is_empty() {
        let names = abridged(archive.entries.iter().map(|listed| &listed.name), 8);
        bail!("{}: an LGP archive without fields (it holds: {names}); open flevel.lgp", path.display());
    }
    Ok(levels)
}
