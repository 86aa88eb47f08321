//! Where an install of Oni, its editions and its mods keep their files.

use std::path::{Path, PathBuf};

use crate::files::Files;
use crate::support::paths::{folder_of, has_extension, have_one_name, stem_of};

/// Where levels lie, from a folder that a user might open.
pub const DATA_FOLDERS: [&[&str]; 4] = [&[], &["GameDataFolder"], &["GameDataFolderX"], &["AE", "GameDataFolder"]];
pub const DEEPEST_FOLDER: usize = 6;
/// Below a package, in the order in which their files count. Old packages have no folder for the platform.
const PLATFORMS: [&[&str]; 4] = [&["oni", "win_only"], &["oni", "mac_only"], &["oni", "common"], &["oni"]];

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

/// `TXMPa%2Fb.oni` holds `TXMPa/b`.
pub fn name_in_file_name(path: &Path) -> String {
    percent_encoding::percent_decode_str(&stem_of(path)).decode_utf8_lossy().into_owned()
}

/// Shallow files first.
pub fn oni_files_under(files: &Files, folder: &Path, depth: usize) -> Vec<PathBuf> {
    files.under(folder, depth).into_iter().filter(|path| has_extension(path, "oni")).collect()
}

pub fn data_folders(files: &Files, folder: &Path) -> Vec<PathBuf> {
    DATA_FOLDERS
        .iter()
        .filter_map(|names| files.descend(folder, names))
        .filter(|found| files.is_folder(found))
        .collect()
}

/// Level 0 as a .dat or as a folder of .oni files.
pub fn level0_in(files: &Files, folder: &Path) -> Option<PathBuf> {
    let is_level0 = LevelFileName::of(folder).is_some_and(|name| name.number == 0);
    let own = || is_level0.then(|| folder.to_owned());
    files.find(folder, "level0_Final.dat").or_else(|| files.find(folder, "level0_Final")).or_else(own)
}

/// The data folder of the nearest install above a canonical folder.
pub fn install_above(files: &Files, folder: &Path) -> Option<PathBuf> {
    let candidates = folder.ancestors().flat_map(|place| data_folders(files, place));
    { candidates }.find(|data| files.find(data, "level0_Final.dat").is_some())
}

/// The number of the `levelN_Final` that a folder is, or lies in.
pub fn level_number_above(folder: &Path) -> Option<u32> {
    let names = folder.ancestors().take(DEEPEST_FOLDER).filter_map(LevelFileName::of);
    { names }.find(LevelFileName::is_final).map(|name| name.number)
}

pub fn package_platforms(files: &Files, package: &Path) -> Vec<PathBuf> {
    PLATFORMS.iter().filter_map(|names| files.descend(package, names)).collect()
}

/// A package's folders `levelN_Final`, in the order in which their files count.
pub fn package_folders(files: &Files, package: &Path) -> Vec<(u32, PathBuf)> {
    let folders = package_platforms(files, package)
        .into_iter()
        .flat_map(|platform| files.entries(&platform))
        .filter(|entry| files.is_folder(entry));
    folders
        .filter_map(|folder| Some((LevelFileName::of(&folder).filter(LevelFileName::is_final)?.number, folder)))
        .collect()
}

/// The package that a canonical folder lies in.
pub fn package_above(files: &Files, folder: &Path) -> Option<PathBuf> {
    let oni_folders =
        folder.ancestors().take(DEEPEST_FOLDER + 2).filter(|place| have_one_name(place, Path::new("oni")));
    let holds_it = |package: &&Path| package_folders(files, package).iter().any(|(_, level)| folder.starts_with(level));
    oni_folders.map(folder_of).find(holds_it).map(Path::to_owned)
}

/// The .dat files of one level in a folder, in the game's order.
pub fn level_files(files: &Files, folder: &Path, number: u32) -> Vec<PathBuf> {
    let is_loaded =
        |name: LevelFileName| name.number == number && !(number == 0 && name.suffix.eq_ignore_ascii_case("Tools"));
    let mut paths = files.entries(folder);
    paths.retain(|path| has_extension(path, "dat") && LevelFileName::of(path).is_some_and(is_loaded));
    paths.sort_by_key(|path| LevelFileName::of(path).map(|name| name.suffix));
    paths
}

/// The files of one level in the texture packs beside a data folder.
pub fn texture_pack_files(files: &Files, data_folder: &Path, number: u32) -> Vec<PathBuf> {
    let packs = data_folder.parent().and_then(|game| files.find(game, "TexturePacks"));
    packs.iter().flat_map(|packs| files.entries(packs)).flat_map(|pack| level_files(files, &pack, number)).collect()
}
