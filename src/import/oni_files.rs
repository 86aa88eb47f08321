//! Gathers the files that the game would load with a level: level 0, plug-ins, and .oni files.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::Source;
use crate::formats::oni::level::{Roots, Warnings};
use crate::formats::oni::library::Shelf;
use crate::formats::oni::write::Container;
use crate::formats::oni::{InstanceFile, Library};
use crate::support::files::{entries, find_entry, folder_of, has_extension, stem_of};

/// Where levels lie, from a folder that a user might open.
pub const GAME_FOLDERS: [&[&str]; 4] = [&[], &["GameDataFolder"], &["GameDataFolderX"], &["AE", "GameDataFolder"]];
pub const DEEPEST_FOLDER: usize = 6;
/// A lone .oni may lie in a home folder, which is not to be searched to its end. The whole game is 17,000 files.
const MOST_ENTRIES: usize = 100_000;

/// `levelN_Suffix`, in any letter case.
pub struct LevelFileName {
    pub number: u32,
    suffix: String,
}

impl LevelFileName {
    pub fn of(path: &Path) -> Option<Self> {
        let stem = stem_of(path);
        let (head, suffix) = stem.split_once('_')?;
        let number = head.to_ascii_lowercase().strip_prefix("level")?.parse().ok()?;
        // Plug-ins sort around this spelling, whatever a copy has done to the file's.
        Some(Self { number, suffix: if suffix.eq_ignore_ascii_case("Final") { "Final" } else { suffix }.into() })
    }

    pub fn is_final(&self) -> bool {
        self.suffix == "Final"
    }
}

pub fn descend(folder: &Path, parts: &[&str]) -> Option<PathBuf> {
    parts.iter().try_fold(folder.to_owned(), |folder, part| find_entry(&folder, part))
}

/// Shallow files first.
pub fn oni_files_under(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).min_depth(2).max_depth(depth).into_iter().flatten().take(MOST_ENTRIES);
    let mut deeper: Vec<PathBuf> =
        if depth > 1 { walk.map(|entry| entry.path().to_owned()).collect() } else { Vec::new() };
    deeper.sort_by_cached_key(|path| (path.components().count(), path.clone()));
    entries(folder).into_iter().chain(deeper).filter(|path| has_extension(path, "oni")).collect()
}

/// Level 0 as a .dat or as a folder of .oni files.
pub fn level0_in(folder: &Path) -> Option<PathBuf> {
    let is_level0 = LevelFileName::of(folder).is_some_and(|name| name.number == 0);
    let own = || is_level0.then(|| folder.to_owned());
    find_entry(folder, "level0_Final.dat").or_else(|| find_entry(folder, "level0_Final")).or_else(own)
}

pub fn belongs_with(level: &Path, file: &Path) -> bool {
    let number = |path| LevelFileName::of(path).map(|name| name.number);
    let is_related = stem_of(level).eq_ignore_ascii_case(&stem_of(file))
        || number(file).is_some_and(|own| own == 0 || Some(own) == number(level));
    is_related && ["dat", "raw", "sep"].iter().any(|extension| has_extension(file, extension))
}

pub fn open(source: &Source, data: &[PathBuf], warnings: &mut Warnings) -> Result<(Library, Roots)> {
    let (Source::OniPacked(path) | Source::OniLoose(path)) = source else {
        bail!("{} is not an Oni level", source.label())
    };
    let file = InstanceFile::open(path)?;
    let folder = folder_of(path).canonicalize().unwrap_or_else(|_| folder_of(path).to_owned());
    let mut library = Library::default();
    let mut akev = file.instances().find(|instance| instance.is(b"AKEV"));
    if matches!(source, Source::OniLoose(_)) {
        library.own = vec![Shelf::packed(&file), Shelf::loose(oni_files_under(&folder, DEEPEST_FOLDER))];
    } else {
        let shelf = |other: &Path| {
            if other.file_name() == path.file_name() { Some(Shelf::packed(&file)) } else { open_shelf(other, warnings) }
        };
        // A plug-in may replace the Final file's environment. Any other file that has one is shown as it is.
        akev = akev.filter(|_| !LevelFileName::of(path).is_some_and(|name| name.is_final()));
        let mut files = with_plug_ins(path);
        files.sort_by_key(|other| akev.is_some() && other != path);
        library.own = files.iter().map(PathBuf::as_path).filter_map(shelf).collect();
    }

    if let Some(absent) = data.iter().find(|place| !place.is_dir()) {
        bail!("--data {}: not a folder", absent.display());
    }
    let added = data.iter().flat_map(|place| GAME_FOLDERS.iter().filter_map(|parts| descend(place, parts)));
    // A custom map lies two folders below level 0.
    let level0 = folder.ancestors().take(3).map(Path::to_owned).chain(added).find_map(|place| level0_in(&place));
    match &level0 {
        Some(level0) => library.level0 = shared_shelves(level0, warnings),
        None => warnings.add(format!(
            "{}: level 0 was not found, so shared textures, the sky and breakable glass may be missing; \
             put level0_Final.dat and its .raw beside the level, or name their folder with --data",
            path.display()
        )),
    }
    for place in data {
        let other_level0 = GAME_FOLDERS.iter().find_map(|parts| level0_in(&descend(place, parts)?));
        if let Some(other) = other_level0.filter(|other| Some(other) != level0.as_ref()) {
            library.extra.extend(shared_shelves(&other, warnings));
        }
        library.extra.push(Shelf::loose(oni_files_under(place, DEEPEST_FOLDER)));
    }
    let roots = Roots::find(&library, akev, file.label(), warnings)?;
    if roots.akev.file.label() != file.label() {
        warnings.add(format!(
            "{}: the environment shown is that of the plug-in {}",
            file.label(),
            roots.akev.file.label()
        ));
    }
    Ok((library, roots))
}

pub fn in_memory(level0: &Container, level: &Container, warnings: &mut Warnings) -> Result<(Library, Roots)> {
    let shelves = |name, container: &Container| {
        InstanceFile::in_memory(name, container.dat.clone(), &container.raw).map(|file| vec![Shelf::packed(&file)])
    };
    let level0 = warnings.tolerate("shared data", shelves("level0_Final.dat", level0));
    let library = Library { level0, own: shelves("level1_Final.dat", level)?, extra: Vec::new() };
    let roots = Roots::find(&library, None, "level1_Final.dat", warnings)?;
    Ok((library, roots))
}

fn shared_shelves(level0: &Path, warnings: &mut Warnings) -> Vec<Shelf> {
    if level0.is_dir() {
        return vec![Shelf::loose(oni_files_under(level0, DEEPEST_FOLDER))];
    }
    with_plug_ins(level0).iter().filter_map(|path| open_shelf(path, warnings)).collect()
}

fn open_shelf(path: &Path, warnings: &mut Warnings) -> Option<Shelf> {
    warnings.tolerate("shared data", InstanceFile::open(path).map(|file| Some(Shelf::packed(&file))))
}

/// The files of `dat`'s level number, in the game's order.
fn with_plug_ins(dat: &Path) -> Vec<PathBuf> {
    let Some(own) = LevelFileName::of(dat) else { return vec![dat.to_owned()] };
    let is_loaded = |path: &PathBuf| {
        let is_plug_in = |name: LevelFileName| {
            name.number == own.number && !(name.number == 0 && name.suffix.eq_ignore_ascii_case("Tools"))
        };
        has_extension(path, "dat")
            && path.file_name() != dat.file_name()
            && LevelFileName::of(path).is_some_and(is_plug_in)
    };
    let mut paths: Vec<PathBuf> =
        entries(folder_of(dat)).into_iter().filter(is_loaded).chain([dat.to_owned()]).collect();
    paths.sort_by_key(|path| LevelFileName::of(path).map(|name| name.suffix));
    paths
}
