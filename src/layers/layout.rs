//! Where an install of Oni, its editions and its mods keep their files.

use std::path::{Path, PathBuf};

use crate::files::Files;
use crate::support::order::Order;
use crate::support::paths::{folder_of, has_extension, name_of, stem_of};

/// The data folders of the game, of OniX and of the Mac port, in the order in which their levels are listed.
const DATA_FOLDER_NAMES: [&str; 3] = ["GameDataFolder", "GameDataFolderX", "gamedata"];
pub const LEVEL0: &str = "level0_Final.dat";
pub const MODEL_ARCHIVE: &str = "char.lgp";
pub const DEEPEST_FOLDER: usize = 6;
/// A package's subfolders for each platform, with the one that wins first. Old packages have no such subfolder.
const PLATFORMS: [&[&str]; 4] = [&["win_only"], &["mac_only"], &["common"], &[]];
/// How many folders count as near a level, its own included. A custom map lies two folders below its level 0.
const NEAR_FOLDERS: usize = 3;

/// A file name of the form `levelN_Suffix`, in any letter case.
pub struct LevelFileName {
    pub number: u32,
    suffix: String,
}

impl LevelFileName {
    pub fn of(path: &Path) -> Option<Self> {
        let stem = stem_of(path);
        let (head, suffix) = stem.split_once('_')?;
        let number = head.to_ascii_lowercase().strip_prefix("level")?.parse().ok()?;
        // Plug-ins are ordered by comparing their suffix with "Final", so its case is restored if copying has changed
        // it.
        Some(Self { number, suffix: if suffix.eq_ignore_ascii_case("Final") { "Final" } else { suffix }.into() })
    }

    pub fn is_final(&self) -> bool {
        self.suffix == "Final"
    }
}

/// The name of the instance that a .oni file holds. For example, `TXMPa%2Fb.oni` holds `TXMPa/b`.
pub fn name_in_file_name(path: &Path) -> String {
    percent_encoding::percent_decode_str(&stem_of(path)).decode_utf8_lossy().into_owned()
}

/// Lists the .oni files under a folder, with the shallowest first.
pub fn oni_files_under(files: &Files, folder: &Path, depth: usize) -> Vec<PathBuf> {
    files.under(folder, depth).into_iter().filter(|path| has_extension(path, "oni")).collect()
}

pub fn is_called(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

/// The folder's position among the data folders of an install, if it has the name of one.
pub fn data_folder_rank(folder: &Path) -> Option<usize> {
    DATA_FOLDER_NAMES.iter().position(|name| is_called(folder, name))
}

/// Whether a path names a script. macOS leaves a `._` file of metadata beside each file on foreign disks, which is not
/// one.
pub fn is_script(path: &Path) -> bool {
    has_extension(path, "bsl") && !name_of(path).starts_with("._")
}

pub fn is_script_file(files: &Files, path: &Path) -> bool {
    is_script(path) && files.is_file(path)
}

/// Lists the scripts in a folder, in the order in which the game reads them. `place` may also be a single script.
pub fn scripts_in(files: &Files, place: &Path) -> Vec<PathBuf> {
    let mut paths = if files.is_folder(place) { files.entries(place) } else { vec![place.to_owned()] };
    paths.retain(|path| is_script_file(files, path));
    paths.order_by_key(|path| name_of(path).to_lowercase());
    paths
}

/// The folder itself and those just above it. Its path must be canonical.
pub fn near(folder: &Path) -> impl Iterator<Item = &Path> {
    folder.ancestors().take(NEAR_FOLDERS)
}

/// Finds level 0 near a folder, as a .dat or as a folder of .oni files.
pub fn level0_near(files: &Files, folder: &Path) -> Option<PathBuf> {
    near(folder).find_map(|place| files.find(place, LEVEL0).or_else(|| files.find(place, "level0_Final")))
}

/// Finds the level 0 .dat of the nearest install above a folder, whose path must be canonical.
pub fn level0_above(files: &Files, folder: &Path) -> Option<PathBuf> {
    let inside = |place: &Path| {
        let in_edition = || files.descend(place, &["AE", DATA_FOLDER_NAMES[0], LEVEL0]);
        let in_data_folder = || DATA_FOLDER_NAMES.iter().find_map(|name| files.descend(place, &[name, LEVEL0]));
        files.find(place, LEVEL0).or_else(in_data_folder).or_else(in_edition)
    };
    folder.ancestors().find_map(inside)
}

/// The number of the `levelN_Final` that a folder is, or lies in.
pub fn level_number_above(folder: &Path) -> Option<u32> {
    let mut names = folder.ancestors().take(DEEPEST_FOLDER).filter_map(LevelFileName::of);
    names.find(LevelFileName::is_final).map(|name| name.number)
}

/// The number that a package's name starts with.
pub fn package_number(package: &Path) -> Option<u64> {
    name_of(package).split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

/// The folders for each platform in a package's `oni` or `bsl`.
pub fn package_platforms(files: &Files, package: &Path, part: &str) -> Vec<PathBuf> {
    let Some(part) = files.find(package, part) else { return Vec::new() };
    PLATFORMS.iter().filter_map(|names| files.descend(&part, names)).collect()
}

/// The folders of a package that hold one subfolder of scripts for each level.
pub fn package_script_homes(files: &Files, package: &Path) -> Vec<PathBuf> {
    let igmd =
        package_platforms(files, package, "oni").into_iter().filter_map(|platform| files.find(&platform, "IGMD"));
    package_platforms(files, package, "bsl").into_iter().chain(igmd).collect()
}

/// The files in a package's folders of XML, which only the installer turns into game data.
pub fn package_xml(files: &Files, package: &Path) -> Vec<PathBuf> {
    let parts = ["patches", "xml"].into_iter().filter_map(|part| files.find(package, part));
    parts.flat_map(|part| files.under(&part, DEEPEST_FOLDER + 2)).collect()
}

/// The folders below `homes` that hold scripts, each named for its level.
pub fn script_folders(files: &Files, homes: &[PathBuf]) -> Vec<PathBuf> {
    let folders = homes.iter().flat_map(|home| files.entries(home));
    folders.filter(|folder| files.is_folder(folder) && !scripts_in(files, folder).is_empty()).collect()
}

/// A package's `levelN_Final` folders with their numbers. Files in earlier folders win.
pub fn package_folders(files: &Files, package: &Path) -> Vec<(u32, PathBuf)> {
    let folders = package_platforms(files, package, "oni")
        .into_iter()
        .flat_map(|platform| files.entries(&platform))
        .filter(|entry| files.is_folder(entry));
    folders
        .filter_map(|folder| Some((LevelFileName::of(&folder).filter(LevelFileName::is_final)?.number, folder)))
        .collect()
}

/// Finds the package that a folder lies in. Its path must be canonical.
pub fn package_above(files: &Files, folder: &Path) -> Option<PathBuf> {
    let oni_folders = folder.ancestors().take(DEEPEST_FOLDER + 2).filter(|place| is_called(place, "oni"));
    let holds_it = |package: &&Path| package_folders(files, package).iter().any(|(_, level)| folder.starts_with(level));
    oni_folders.map(folder_of).find(holds_it).map(Path::to_owned)
}

/// The .dat files of one level in a folder, in the game's order.
pub fn level_files(files: &Files, folder: &Path, number: u32) -> Vec<PathBuf> {
    let is_loaded =
        |name: LevelFileName| name.number == number && !(number == 0 && name.suffix.eq_ignore_ascii_case("Tools"));
    let mut paths = files.entries(folder);
    paths.retain(|path| has_extension(path, "dat") && LevelFileName::of(path).is_some_and(is_loaded));
    paths.order_by_key(|path| LevelFileName::of(path).map(|name| name.suffix));
    paths
}

/// The texture packs beside a data folder.
pub fn texture_packs(files: &Files, data_folder: &Path) -> Vec<PathBuf> {
    let packs = data_folder.parent().and_then(|game| files.find(game, "TexturePacks"));
    packs.iter().flat_map(|packs| files.entries(packs)).collect()
}
