//! Lists the Oni levels in a folder, or beside a file.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::gather::open_file;
use super::layout::{self, DATA_FOLDERS, DEEPEST_FOLDER, LevelFileName};
use crate::files::Files;
use crate::formats::oni::instance_file::Form;
use crate::support::paths::{folder_of, has_extension, name_of, stem_of};

pub struct Found {
    pub name: String,
    pub path: PathBuf,
    pub is_loose: bool,
    /// The package whose files go before the level's own.
    pub package: Option<PathBuf>,
    pub edition: Option<String>,
}

impl Found {
    fn packed(path: PathBuf) -> Self {
        let number =
            LevelFileName::of(&path).filter(LevelFileName::is_final).map(|name| format!("level{}", name.number));
        Self { name: number.unwrap_or_else(|| stem_of(&path)), path, is_loose: false, package: None, edition: None }
    }

    fn loose(path: PathBuf) -> Self {
        let own_name = layout::name_in_file_name(&path);
        let untagged =
            own_name.split_at_checked(4).filter(|(tag, _)| tag.eq_ignore_ascii_case("AKEV")).map(|(_, rest)| rest);
        let number = LevelFileName::of(folder_of(&path)).map(|name| format!("level{}", name.number));
        let name = number.as_deref().or(untagged).unwrap_or(&own_name).to_owned();
        Self { name, path, is_loose: true, package: None, edition: None }
    }
}

/// The levels beside a file, and its own.
pub fn of_file(files: &Files, path: &Path, is_loose: bool) -> Result<(Vec<Found>, Option<Found>)> {
    let (folder, name) = (folder_of(path), path.display());
    if !is_loose {
        if LevelFileName::of(path).is_some_and(|name| name.number == 0) {
            bail!(only_level0(path));
        }
        return Ok((packed_in(files, folder), Some(Found::packed(path.into()))));
    }
    let Some(content) = open_file(files, path)?.instances().next() else { bail!("{name}: holds no instance") };
    let mut beside = loose_levels(files, folder, 1);
    if content.is(b"AKEV") {
        let own = Found::loose(path.into());
        beside.retain(|level| level.name != own.name);
        Ok((beside, Some(own)))
    } else if content.is(b"ONLV") && !beside.is_empty() {
        Ok((beside, None))
    } else {
        let what = if content.is(b"TXMP") { "a texture (TXMP)" } else { "one instance" };
        bail!("{name}: {what}, not a level; open the level's AKEV .oni, or the folder that holds it");
    }
}

/// The first game's levels keep their plain names. Those of later editions do too, where the name is free.
pub fn in_install(files: &Files, path: &Path) -> Vec<Found> {
    let mut levels: Vec<Found> = Vec::new();
    for names in DATA_FOLDERS {
        let Some(folder) = files.descend(path, names) else { continue };
        let edition = names.first().filter(|_| !levels.is_empty()).map(|name| name.to_string());
        for mut level in in_data_folder(files, &folder) {
            if let Some(edition) = edition.as_ref().filter(|_| levels.iter().any(|other| other.name == level.name)) {
                level.name = format!("{edition}/{}", level.name);
            }
            levels.push(Found { edition: edition.clone(), ..level });
        }
    }
    levels
}

pub fn in_data_folder(files: &Files, folder: &Path) -> Vec<Found> {
    let mut levels = packed_in(files, folder);
    let itself = name_of(folder).eq_ignore_ascii_case("CustomLevels").then(|| folder.to_owned());
    for map in files.find(folder, "CustomLevels").or(itself).iter().flat_map(|custom| files.entries(custom)) {
        for mut level in packed_in(files, &map) {
            if levels.iter().any(|other| other.name == level.name) {
                level.name = format!("{}/{}", name_of(&map), level.name);
            }
            levels.push(level);
        }
    }
    levels
}

/// The package's own levels. If it has none, those of the install that it changes.
pub fn in_package(files: &Files, package: &Path) -> Vec<Found> {
    let mut folders = layout::package_folders(files, package);
    folders.sort_by_key(|(number, _)| *number);
    let (mut levels, mut seen) = (Vec::<Found>::new(), HashSet::new());
    for (number, folder) in &folders {
        for mut level in loose_levels(files, folder, DEEPEST_FOLDER) {
            if seen.insert((*number, name_of(&level.path).to_lowercase())) {
                let plain = format!("level{number}");
                let is_taken = levels.iter().any(|other| other.name == plain);
                level.name = if is_taken { format!("{plain}/{}", stem_of(&level.path)) } else { plain };
                levels.push(level);
            }
        }
    }
    let touched: BTreeSet<u32> = folders.iter().map(|(number, _)| *number).collect();
    let is_touched = |level: &Found| {
        touched.contains(&0) || LevelFileName::of(&level.path).is_some_and(|name| touched.contains(&name.number))
    };
    if levels.is_empty() && !touched.is_empty() {
        let installed = layout::install_above(files, &files.canonical(package))
            .into_iter()
            .flat_map(|data| in_data_folder(files, &data));
        levels.extend(installed.filter(is_touched).map(|level| Found { package: Some(package.into()), ..level }));
    }
    levels
}

pub fn loose_under(files: &Files, folder: &Path) -> Vec<Found> {
    loose_levels(files, folder, DEEPEST_FOLDER)
}

pub fn level0_below(files: &Files, path: &Path) -> Option<PathBuf> {
    layout::data_folders(files, path).iter().find_map(|folder| layout::level0_in(files, folder))
}

pub fn only_level0(path: &Path) -> String {
    let advice = "open another level, such as level1_Final.dat, with level 0 beside it";
    format!("{}: level 0 holds what the levels share and has no environment; {advice}", path.display())
}

/// Plug-ins are left out, since they load with their level.
fn packed_in(files: &Files, folder: &Path) -> Vec<Found> {
    let is_level = |path: &PathBuf| match LevelFileName::of(path) {
        Some(name) => name.number != 0 && name.is_final(),
        None => files
            .read_start(path, 12)
            .is_ok_and(|start| matches!(Form::of(&start), Some(Ok(Form::Pc | Form::Separate)))),
    };
    let mut paths: Vec<PathBuf> =
        files.entries(folder).into_iter().filter(|path| has_extension(path, "dat")).filter(is_level).collect();
    paths.sort_by_key(|path| LevelFileName::of(path).map_or(u32::MAX, |name| name.number));
    paths.into_iter().map(Found::packed).collect()
}

fn loose_levels(files: &Files, folder: &Path, depth: usize) -> Vec<Found> {
    let is_environment = |path: &PathBuf| name_of(path).to_ascii_uppercase().starts_with("AKEV");
    let (mut levels, mut names) = (Vec::new(), HashSet::new());
    for mut level in layout::oni_files_under(files, folder, depth).into_iter().filter(is_environment).map(Found::loose)
    {
        if !names.insert(level.name.clone()) {
            level.name =
                level.path.strip_prefix(folder).unwrap_or(&level.path).with_extension("").display().to_string();
        }
        levels.push(level);
    }
    levels.sort_by_key(|level| LevelFileName::of(folder_of(&level.path)).map(|name| name.number));
    levels
}
