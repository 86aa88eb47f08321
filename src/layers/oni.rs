//! The layers of one Oni level: what lies around its file, and the mods that were opened with it.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::layout::{self, LevelFileName, is_called};
use super::{FolderContent, FoundLayer, Layer, LayerKind, Supply};
use crate::files::Files;
use crate::support::order::Order;
use crate::support::paths::{folder_of, has_extension, have_one_name, name_of};
use crate::support::text::abridged;

pub struct OniLayers<'a> {
    files: &'a Files,
    /// The level's file, which is a .dat or the .oni of an AKEV.
    file: &'a Path,
    is_loose: bool,
    /// The canonical path of the folder that holds `file`.
    folder: PathBuf,
    mods: &'a [FoundLayer],
    pub number: Option<u32>,
    packages: Vec<PathBuf>,
    /// Where level 0 is: a folder of .oni files, a .dat, or both with the folder first.
    level0: Vec<PathBuf>,
}

fn paths_of(files: &Files, mods: &[FoundLayer], content: FolderContent) -> Vec<PathBuf> {
    distinct(mods.iter().filter(|found| found.content == content).map(|found| files.canonical(&found.path)))
}

fn distinct(paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    paths.into_iter().filter(|path| seen.insert(path.clone())).collect()
}

impl<'a> OniLayers<'a> {
    pub fn new(files: &'a Files, file: &'a Path, is_loose: bool, mods: &'a [FoundLayer]) -> Self {
        let folder = files.canonical(folder_of(file));
        let own_package = layout::package_above(files, &folder).filter(|_| is_loose);
        let mut others = paths_of(files, mods, FolderContent::Package);
        // The installer lets the package with the higher number win.
        others.order_by_key(|package| Reverse((layout::package_number(package), name_of(package).to_lowercase())));

        // A package's own level0_Final holds only what it changes.
        let near = layout::level0_near(files, &folder).filter(|_| own_package.is_none());
        let found = paths_of(files, mods, FolderContent::Level0);
        let mut level0 = Vec::from_iter(near.or(found.first().cloned()));
        if level0.iter().all(|first| files.is_folder(first)) {
            let packed = found.into_iter().find(|path| files.is_file(path));
            if let Some(dat) = packed.or_else(|| layout::level0_above(files, &folder)) {
                level0.push(dat);
            }
        }
        let number = if is_loose {
            layout::level_number_above(&folder)
        } else {
            LevelFileName::of(file).map(|name| name.number)
        };
        let packages = distinct(own_package.into_iter().chain(others));
        Self { files, file, is_loose, folder, mods, number, packages, level0 }
    }

    pub fn has_level0(&self) -> bool {
        !self.level0.is_empty()
    }

    /// The folder of the level 0 .dat.
    pub fn data_folder(&self) -> Option<&Path> {
        self.level0.iter().find(|path| self.files.is_file(path)).map(|dat| folder_of(dat))
    }

    /// The level's file as the game has it without the packages. Returns `None` if there are no packages, or if they
    /// bring a new level.
    pub fn installed_level(&self) -> Option<PathBuf> {
        if self.packages.is_empty() {
            return None;
        }
        let in_game = || self.files.find(self.data_folder()?, &format!("level{}_Final.dat", self.number?));
        let level = if self.is_loose { in_game()? } else { self.file.into() };
        // A level that is kept together with a package is the modder's own work.
        let home = self.files.canonical(folder_of(&level));
        let is_kept_with = |package: &PathBuf| home.starts_with(package) || package.starts_with(&home);
        (!self.packages.iter().any(is_kept_with)).then_some(level)
    }

    fn found(&self, content: FolderContent) -> Vec<PathBuf> {
        paths_of(self.files, self.mods, content)
    }

    /// The layers that supply instances. With `file_wins`, the level's own file goes before its plug-ins, whatever its
    /// name.
    pub fn instances(&self, file_wins: bool) -> Vec<Layer> {
        let packages = self.packages.iter().map(|package| self.package(package));
        let is_packaged = self.packages.iter().any(|package| self.folder.starts_with(package));
        let own_folder =
            (self.is_loose && !is_packaged).then(|| Layer::single(LayerKind::Folder, &self.folder, Supply::Own));
        let split_level0 = self.level0.iter().filter(|path| self.files.is_folder(path));
        let folders = split_level0.map(|path| Layer::single(LayerKind::Folder, path, Supply::Shared)).chain(own_folder);
        let packs = self.texture_packs().into_iter().filter_map(|pack| self.texture_pack(pack));
        super::in_order(packages.chain(folders).chain(packs).chain(self.game_files(file_wins)).chain(self.spares()))
    }

    fn supply_for(&self, number: u32, path: PathBuf) -> Option<Supply> {
        match number {
            0 => Some(Supply::Shared(path)),
            _ => (Some(number) == self.number).then_some(Supply::Own(path)),
        }
    }

    fn package(&self, package: &Path) -> Layer {
        let folders = layout::package_folders(self.files, package).into_iter();
        let supplies = folders.filter_map(|(number, folder)| self.supply_for(number, folder)).collect();
        Layer { kind: LayerKind::Package, path: package.into(), supplies }
    }

    fn texture_packs(&self) -> Vec<PathBuf> {
        // A data folder may be a symbolic link, with the packs beside the link and not beside its target.
        let as_reached = folder_of(self.file).ancestors().filter(|place| layout::data_folder_rank(place).is_some());
        let data_folders = as_reached.take(1).chain(self.data_folder());
        let installed = data_folders.flat_map(|folder| layout::texture_packs(self.files, folder));
        let installed = installed.map(|pack| self.files.canonical(&pack));
        distinct(self.found(FolderContent::TexturePack).into_iter().chain(installed))
    }

    fn texture_pack(&self, pack: PathBuf) -> Option<Layer> {
        let of_level = |number: u32| {
            let paths = layout::level_files(self.files, &pack, number).into_iter();
            paths.filter_map(move |path| self.supply_for(number, path))
        };
        let supplies: Vec<Supply> = [0].into_iter().chain(self.number).flat_map(of_level).collect();
        (!supplies.is_empty() && pack != self.folder).then_some(Layer {
            kind: LayerKind::TexturePack,
            path: pack,
            supplies,
        })
    }

    fn game_files(&self, file_wins: bool) -> Vec<Layer> {
        let shared = self.data_folder().into_iter().flat_map(|folder| layout::level_files(self.files, folder, 0));
        let home = if self.is_loose { self.data_folder() } else { Some(folder_of(self.file)) };
        let mut own = match home.zip(self.number) {
            Some((folder, number)) => layout::level_files(self.files, folder, number),
            None => Vec::new(),
        };
        if !self.is_loose && !own.iter().any(|path| have_one_name(path, self.file)) {
            own.push(self.file.into());
        }
        own.order_by_key(|path| file_wins && !have_one_name(path, self.file));
        let shared = shared.map(|path| Layer::single(LayerKind::GameFile, &path, Supply::Shared));
        shared.chain(own.iter().map(|path| Layer::single(LayerKind::GameFile, path, Supply::Own))).collect()
    }

    fn spares(&self) -> Vec<Layer> {
        let other_level0 = self.found(FolderContent::Level0).into_iter().filter(|path| !self.level0.contains(path));
        let other_level0 = other_level0.flat_map(|path| {
            if self.files.is_file(&path) { layout::level_files(self.files, folder_of(&path), 0) } else { vec![path] }
        });
        let is_own = |path: &PathBuf| self.is_loose && path.starts_with(&self.folder);
        let folders = self.found(FolderContent::Instances).into_iter().filter(|path| !is_own(path));
        other_level0.chain(folders).map(|path| Layer::single(LayerKind::Spare, &path, Supply::Spare)).collect()
    }

    /// The layers that supply scripts. `name` is the name of the level's folder in IGMD.
    pub fn scripts(&self, name: &str) -> Vec<Layer> {
        let is_plain_name = !name.contains(['/', '\\', ':']) && !matches!(name, "" | "." | "..");
        let names = ["global"].into_iter().chain(is_plain_name.then_some(name));
        let layer = |kind: LayerKind, path: &Path, homes: &[PathBuf]| {
            let folders = names.clone().flat_map(|name| homes.iter().filter_map(|home| self.files.find(home, name)));
            let supplies: Vec<Supply> = distinct(folders).into_iter().map(Supply::Scripts).collect();
            (!supplies.is_empty()).then(|| Layer { kind, path: path.into(), supplies })
        };
        let of_package =
            |package: &PathBuf| layer(LayerKind::Package, package, &layout::package_script_homes(self.files, package));
        let places = layout::near(&self.folder).chain(self.data_folder());
        let own_homes = distinct(places.filter_map(|place| self.files.find(place, "IGMD")));
        let of_home = |home: &PathBuf| {
            let kind = if own_homes.contains(home) { LayerKind::GameScripts } else { LayerKind::LooseScripts };
            layer(kind, home, std::slice::from_ref(home))
        };
        let homes = distinct(own_homes.iter().cloned().chain(self.found(FolderContent::ScriptHome)));
        let from_homes: Vec<Layer> =
            self.packages.iter().filter_map(of_package).chain(homes.iter().filter_map(of_home)).collect();

        let loose = self.loose_scripts(name, !from_homes.is_empty());
        super::in_order(
            loose.iter().map(|path| Layer::single(LayerKind::LooseScripts, path, Supply::Scripts)).chain(from_homes),
        )
    }

    /// Finds the scripts that were opened with the level, that lie beside it, or whose folder has its name. If the
    /// level has no other scripts and only one set was found, it takes that.
    fn loose_scripts(&self, name: &str, has_others: bool) -> Vec<PathBuf> {
        let found = self.found(FolderContent::Scripts);
        let is_only_candidate = !has_others && found.len() == 1;
        let is_meant = |path: &PathBuf| is_only_candidate || self.files.is_file(path) || is_called(path, name);
        // The game never reads scripts that lie directly in its data folder.
        let are_strays = has_others && layout::data_folder_rank(&self.folder).is_some();
        let is_beside = !are_strays && !layout::scripts_in(self.files, &self.folder).is_empty();
        let elsewhere = found.into_iter().filter(is_meant).filter(|path| !is_beside || folder_of(path) != self.folder);
        distinct(elsewhere.chain(is_beside.then(|| self.folder.clone())))
    }

    /// Warns of what the installer would make of the packages' XML, which is not done here.
    pub fn unapplied(&self) -> Vec<String> {
        let is_for_level = |path: &PathBuf| {
            let number = layout::level_number_above(folder_of(path));
            number.is_none_or(|number| number == 0 || Some(number) == self.number)
        };
        let warning = |package: &PathBuf| {
            let paths = layout::package_xml(self.files, package).into_iter();
            let paths = paths.filter(|path| has_extension(path, "oni-patch") || has_extension(path, "xml"));
            let names: Vec<String> = paths.filter(is_for_level).map(|path| name_of(&path)).collect();
            let verb = if names.len() == 1 { "is" } else { "are" };
            let package = package.display();
            let list = abridged(names.iter(), 8);
            (!names.is_empty()).then(|| {
                format!("{package}: {list} {verb} not applied, since only the installer turns XML into game data")
            })
        };
        self.packages.iter().filter_map(warning).collect()
    }
}
