//! Picks out the Oni levels among the files that a search found, and names them.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::gather::open_file;
use crate::files::Files;
use crate::formats::oni::instance_file::FileFormat;
use crate::layers::layout::{self, LevelFileName, is_called};
use crate::layers::{FolderContent, FoundLayer, LayerSearch};
use crate::support::order::Order;
use crate::support::paths::{folder_of, has_extension, name_of, stem_of};
use crate::support::system::advice;
use crate::support::text::abridged;

#[derive(Clone)]
pub struct Listed {
    pub name: String,
    pub path: PathBuf,
    pub is_loose: bool,
    /// Whether the level belongs to the game or the mod that was opened, and not to an edition or a copy inside it.
    pub is_main: bool,
    number: Option<u32>,
}

impl Listed {
    fn packed(path: &Path) -> Self {
        let number = LevelFileName::of(path).filter(LevelFileName::is_final).map(|name| name.number);
        let name = number.map_or_else(|| stem_of(path), |number| format!("level{number}"));
        Self { name, path: path.into(), is_loose: false, is_main: true, number }
    }

    fn loose(path: &Path, is_packaged: bool) -> Self {
        let own_name = layout::name_in_file_name(path);
        let untagged = own_name.split_at_checked(4).filter(|(tag, _)| tag.eq_ignore_ascii_case("AKEV"));
        let number = if is_packaged {
            layout::level_number_above(folder_of(path))
        } else {
            LevelFileName::of(folder_of(path)).map(|name| name.number)
        };
        let plain = untagged.map_or(&*own_name, |(_, rest)| rest);
        let name = number.map_or(plain.into(), |number| format!("level{number}"));
        Self { name, path: path.into(), is_loose: true, is_main: true, number }
    }

    /// The folder whose levels this one is listed with. For a custom map, that is its data folder.
    fn home(&self) -> &Path {
        let folder = folder_of(&self.path);
        if is_called(folder_of(folder), "CustomLevels") { folder_of(folder_of(folder)) } else { folder }
    }

    /// The game's folder if the level's home is named like a data folder, and otherwise the home itself.
    fn territory(&self) -> &Path {
        let home = self.home();
        home.parent().filter(|_| layout::data_folder_rank(home).is_some()).unwrap_or(home)
    }
}

/// Lists the levels that a search found. Those of packages come first, and then each game's, outermost first.
pub fn among(files: &Files, search: &LayerSearch) -> Vec<Listed> {
    let is_opened_mod = |level: &Listed| search.package_of(&level.path).is_some() && !search.is_installed(&level.path);
    let listed = |path: &PathBuf| match LevelFileName::of(path) {
        _ if has_extension(path, "oni") => {
            let is_environment = name_of(path).to_ascii_uppercase().starts_with("AKEV");
            is_environment.then(|| Listed::loose(path, search.package_of(path).is_some()))
        }
        _ if !has_extension(path, "dat") => None,
        // Plug-ins load with their level.
        Some(name) => (name.number != 0 && name.is_final()).then(|| Listed::packed(path)),
        None => is_packed(files, path).then(|| Listed::packed(path)),
    };
    let mut levels: Vec<Listed> = search.files.iter().filter_map(listed).collect();
    levels.order_by_key(|level| {
        let game = (!level.is_loose).then(|| {
            let home = level.home();
            let is_custom = level.home() != folder_of(&level.path);
            (level.territory().iter().count(), layout::data_folder_rank(home), home.to_owned(), is_custom)
        });
        (!is_opened_mod(level), level.is_loose, game, level.number.unwrap_or(u32::MAX))
    });
    // A package may have one environment for each platform, of which the layers take the first.
    let mut packaged = BTreeSet::new();
    levels.retain(|level| {
        let package = search.package_of(&level.path).filter(|_| level.is_loose);
        package.is_none_or(|package| packaged.insert((package, level.number, name_of(&level.path).to_lowercase())))
    });

    let has_opened_mod = levels.first().is_some_and(is_opened_mod);
    let mut first_homes: HashMap<PathBuf, PathBuf> = HashMap::new();
    for level in levels.iter_mut().filter(|level| !is_opened_mod(level)) {
        let outer = level.path.ancestors().filter_map(|place| first_homes.get(place)).last();
        level.is_main = !has_opened_mod && outer.is_none_or(|home| !level.is_loose && home == level.home());
        if !level.is_loose && outer.is_none() {
            first_homes.insert(level.territory().into(), level.home().into());
        }
    }
    levels
}

fn is_packed(files: &Files, path: &Path) -> bool {
    files
        .read_start(path, 12)
        .is_ok_and(|start| matches!(FileFormat::of(&start), Some(Ok(FileFormat::Pc | FileFormat::Separate))))
}

/// Lists the levels in a data folder, with its custom maps.
pub fn in_data_folder(files: &Files, folder: &Path) -> Vec<Listed> {
    let mut search = LayerSearch::files_in(files, folder);
    search.files.extend(files.find(folder, "CustomLevels").iter().flat_map(|maps| files.under(maps, 2)));
    among(files, &search).into_iter().filter(|level| !level.is_loose).collect()
}

/// Returns the levels beside a file, and the file's own level.
pub fn of_file(files: &Files, path: &Path, is_loose: bool) -> Result<(Vec<Listed>, Option<Listed>)> {
    let mut beside = among(files, &LayerSearch::files_in(files, folder_of(path)));
    beside.retain(|level| level.is_loose == is_loose);
    if !is_loose {
        if LevelFileName::of(path).is_some_and(|name| name.number == 0) {
            bail!(only_level0(path));
        }
        return Ok((beside, Some(Listed::packed(path))));
    }
    let name = path.display();
    let Some(content) = open_file(files, path)?.instances().next() else { bail!("{name}: holds no instance") };
    if content.is(b"AKEV") {
        let own = Listed::loose(path, false);
        beside.retain(|level| level.name != own.name);
        Ok((beside, Some(own)))
    } else if content.is(b"ONLV") && !beside.is_empty() {
        Ok((beside, None))
    } else {
        let what = if content.is(b"TXMP") { "a texture (TXMP)" } else { "one instance" };
        bail!("{name}: {what}, not a level; open the level's AKEV .oni, or the folder that holds it");
    }
}

pub fn only_level0(path: &Path) -> String {
    let remedy = advice(
        "open another level, such as level1_Final.dat, with level 0 beside it",
        "drop another level, such as level1_Final.dat, along with it",
    );
    format!("{}: level 0 holds what the levels share and has no environment; {remedy}", path.display())
}

/// The levels that some mods change. Scripts go by a level's name, and all else by its number. If they change none,
/// the error says what they are for.
pub fn changed_by(files: &Files, mods: &[FoundLayer], levels: Vec<Listed>) -> Result<Vec<Listed>> {
    let mut numbers = BTreeSet::new();
    let mut script_folders = Vec::new();
    for FoundLayer { content, path } in mods {
        match content {
            FolderContent::Package => {
                numbers.extend(layout::package_folders(files, path).into_iter().map(|(number, _)| number));
                let xml = layout::package_xml(files, path).into_iter();
                numbers.extend(xml.filter_map(|file| layout::level_number_above(folder_of(&file))));
                script_folders.extend(layout::script_folders(files, &layout::package_script_homes(files, path)));
            }
            FolderContent::TexturePack => {
                numbers.extend(files.entries(path).iter().filter_map(|file| Some(LevelFileName::of(file)?.number)));
            }
            FolderContent::ScriptHome => script_folders.extend(layout::script_folders(files, &[path.to_path_buf()])),
            FolderContent::Scripts if files.is_file(path) => {
                script_folders.push(folder_of(&files.canonical(path)).into());
            }
            FolderContent::Scripts => script_folders.push(path.to_path_buf()),
            FolderContent::Level0 | FolderContent::Instances | FolderContent::Models => {}
        }
    }
    let has_scripts_for = |name: &str| script_folders.iter().any(|folder| is_called(folder, name));
    if numbers.contains(&0) || has_scripts_for("global") {
        return Ok(levels);
    }
    let (changed, others): (Vec<_>, Vec<_>) = levels.into_iter().partition(|level| {
        level.number.is_some_and(|number| numbers.contains(&number))
            || (!script_folders.is_empty() && script_name(files, level).is_some_and(|name| has_scripts_for(&name)))
    });
    if !changed.is_empty() || others.is_empty() {
        return Ok(changed);
    }
    // Nothing says which level a lone script is for, so the user picks.
    if mods.iter().any(|found| found.content == FolderContent::Scripts && files.is_file(&found.path)) {
        return Ok(others);
    }
    let of_scripts =
        script_folders.iter().map(|folder| format!("the level whose scripts are in '{}'", name_of(folder)));
    let targets: BTreeSet<String> = numbers.iter().map(|number| format!("level{number}")).chain(of_scripts).collect();
    let what = if targets.is_empty() { "no level".into() } else { abridged(targets.iter(), 4) };
    bail!("{}: changes none of the game's levels, since it is for {what}", mods[0].path.display())
}

/// The name of the level's script folder in IGMD.
fn script_name(files: &Files, level: &Listed) -> Option<String> {
    let is_onlv = |path: &PathBuf| name_of(path).to_ascii_uppercase().starts_with("ONLV");
    let holder = if level.is_loose {
        files.entries(folder_of(&level.path)).into_iter().find(is_onlv)?
    } else {
        level.path.clone()
    };
    let onlv = open_file(files, &holder).ok()?.instances().find(|instance| instance.is(b"ONLV"))?;
    onlv.parse(|mut data| data.text(64)).ok()
}
