//! Searches whatever was opened for levels and mods. It goes by names alone, breadth first, into zips and through
//! symbolic links.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::layout::{self, LEVEL0, LevelFileName, MODEL_ARCHIVE, is_called};
use crate::files::{self, Files, MOST_ENTRIES};
use crate::support::order::Order;
use crate::support::paths::{folder_of, has_extension, name_of};
use crate::support::text::{abridged, grouped};

const DEEPEST_FOLDER: usize = 24;
/// Zips are limited because each stays open, and one that lies in another is unpacked into memory.
const MOST_ZIPS: usize = 64;
const DEEPEST_ZIP: usize = 3;
/// The total size of all the zips that lie in other zips.
const MOST_NESTED_BYTES: u64 = 128 << 20;
/// The most mods that are kept. Each is tried for every level that is loaded.
const MOST_FOUND: usize = 512;
/// The subfolders that a package's installer reads. What they hold belongs to the package, and is not a mod of its own.
const PACKAGE_PARTS: [&str; 4] = ["oni", "bsl", "patches", "xml"];
const MODEL_EXTENSIONS: [&str; 5] = ["hrc", "rsd", "p", "tex", "a"];
const UNREAD_ARCHIVES: [&str; 3] = ["7z", "rar", "iro"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FolderContent {
    Package,
    /// A .dat, or a folder of .oni files.
    Level0,
    /// Plug-ins without the level that they belong to.
    TexturePack,
    /// A folder of .oni files.
    Instances,
    /// An IGMD, the folder that has a subfolder of scripts for each level, with no level beside it.
    ScriptHome,
    /// A folder of .bsl files, or one of them.
    Scripts,
    /// A folder or an archive of field models.
    Models,
}

/// Something that a level can be loaded with.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FoundLayer {
    pub content: FolderContent,
    pub path: Arc<Path>,
}

#[derive(Default)]
pub struct LayerSearch {
    /// The mods and shared data that were found, with the shallowest first.
    pub found: Vec<FoundLayer>,
    /// Every plain file that was met, with the shallowest first.
    pub files: Vec<PathBuf>,
    /// The folders in which a game is installed. The game ignores mods that merely lie in them, and so does gunkview.
    installs: HashSet<PathBuf>,
    /// Messages about the places that could not be searched.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Default)]
struct SearchContext {
    depth: usize,
    zip_depth: usize,
    /// The entries were dropped or opened together, so they may be only a part of their folder.
    is_drop: bool,
    is_in_package: bool,
    is_among_instances: bool,
}

struct FolderWalk<'a> {
    files: &'a mut Files,
    search: LayerSearch,
    pending: VecDeque<(PathBuf, SearchContext)>,
    /// Symbolic links can form a cycle.
    visited: HashSet<PathBuf>,
    entries: usize,
    zips: usize,
    nested_bytes: u64,
    is_cut_short: bool,
}

impl FoundLayer {
    /// The path to open for a search to find this layer again.
    pub fn place(&self) -> &Path {
        if is_called(&self.path, LEVEL0) { folder_of(&self.path) } else { &self.path }
    }
}

impl LayerSearch {
    /// Searches folders, zips and files that were opened together, and leaves the zips that it meets mounted.
    pub fn under(files: &mut Files, roots: &[PathBuf]) -> files::Result<Self> {
        let mut walk = FolderWalk::new(files);
        match roots {
            [folder] if walk.files.is_folder(folder) => {
                let context = SearchContext { is_drop: walk.files.is_drop(folder), ..SearchContext::default() };
                walk.visit(folder, walk.files.list(folder)?, context);
            }
            _ => {
                for together in roots.chunk_by(|a, b| folder_of(a) == folder_of(b)) {
                    let context = SearchContext { is_drop: true, ..SearchContext::default() };
                    walk.visit(folder_of(&together[0]), together.into(), context);
                }
            }
        }
        Ok(walk.finish(roots))
    }

    /// Lists the files of one folder, without searching its subfolders.
    pub fn files_in(files: &Files, folder: &Path) -> Self {
        Self { files: files.under(folder, 1), ..Self::default() }
    }

    pub fn is_installed(&self, path: &Path) -> bool {
        path.ancestors().any(|place| self.installs.contains(place))
    }

    pub fn all(&self, content: FolderContent) -> impl Iterator<Item = &FoundLayer> {
        self.found.iter().filter(move |found| found.content == content)
    }

    pub fn package_of(&self, file: &Path) -> Option<&Path> {
        self.all(FolderContent::Package).map(|found| &*found.path).filter(|package| file.starts_with(package)).last()
    }

    /// The layers that a level outside this search may use. An install gives its shared data, but not the mods that lie
    /// in it uninstalled.
    pub fn lent(&self) -> impl Iterator<Item = &FoundLayer> {
        let is_data = |found: &FoundLayer| {
            matches!(found.content, FolderContent::Level0 | FolderContent::Instances | FolderContent::Models)
        };
        self.found.iter().filter(move |found| is_data(found) || !self.is_installed(&found.path))
    }

    /// Lists the mods that each of `levels` is loaded with. A mod belongs to the levels that are nearest to it in the
    /// tree, so two downloads that each have a level and its scripts do not mix.
    pub fn mods_of(&self, files: &Files, levels: &[&Path]) -> Vec<Vec<FoundLayer>> {
        let level_ancestors: HashSet<&Path> = levels.iter().flat_map(|level| level.ancestors()).collect();
        let is_mod = |found: &&FoundLayer| found.content != FolderContent::Level0 && !self.is_installed(&found.path);
        let scopes = self.found.iter().filter(is_mod).map(|found| {
            (found, found.path.ancestors().find(|place| level_ancestors.contains(place)).unwrap_or(Path::new("")))
        });
        let scopes: Vec<(&FoundLayer, &Path)> = scopes.collect();
        let of_level = |level: &&Path| {
            let is_loose = has_extension(level, "oni");
            let in_scope = scopes.iter().filter(|(_, scope)| level.starts_with(scope)).map(|&(found, _)| found);
            // A compiled level takes no loose .oni files. Its sources may lie beside it, and would supply what the game
            // will find missing.
            let mods = in_scope.filter(|found| found.content != FolderContent::Instances || is_loose);
            mods.chain(self.level0_for(files, level)).cloned().collect()
        };
        levels.iter().map(of_level).collect()
    }

    /// Finds the nearest level 0 folder and the nearest level 0 .dat, unless the level has such a .dat near it already.
    fn level0_for(&self, files: &Files, level: &Path) -> Vec<&FoundLayer> {
        let nearby = || layout::level0_near(files, &files.canonical(folder_of(level)));
        if self.all(FolderContent::Level0).next().is_none() || nearby().is_some_and(|path| files.is_file(&path)) {
            return Vec::new();
        }
        let nearest = |is_packed: bool| {
            let candidates =
                || self.all(FolderContent::Level0).filter(|found| is_called(&found.path, LEVEL0) == is_packed);
            level.ancestors().find_map(|place| candidates().find(|found| found.path.starts_with(place)))
        };
        [false, true].into_iter().filter_map(nearest).collect()
    }

    /// Warnings about what was found and is not used.
    pub fn left_out(&self) -> Vec<String> {
        let is_unread = |path: &&PathBuf| UNREAD_ARCHIVES.iter().any(|extension| has_extension(path, extension));
        let archives = self.files.iter().filter(is_unread).filter(|path| !self.is_installed(path));
        let packages = self.all(FolderContent::Package).filter(|found| self.is_installed(&found.path));
        let lists = [
            (Vec::from_iter(archives.map(|path| name_of(path))), "archives that must be unpacked to be read"),
            (
                Vec::from_iter(packages.map(|found| name_of(&found.path))),
                "packages that lie in the game's folder uninstalled, and show only when they are opened",
            ),
        ];
        let lists = lists.into_iter().filter(|(names, _)| !names.is_empty());
        let said = lists.map(|(names, what)| format!("left out, as {what}: {}", abridged(names.iter(), 4)));
        self.warnings.iter().cloned().chain(said).collect()
    }
}

impl<'a> FolderWalk<'a> {
    fn new(files: &'a mut Files) -> Self {
        Self {
            files,
            search: LayerSearch::default(),
            pending: VecDeque::new(),
            visited: HashSet::new(),
            entries: 0,
            zips: 0,
            nested_bytes: 0,
            is_cut_short: false,
        }
    }

    fn finish(mut self, roots: &[PathBuf]) -> LayerSearch {
        while let Some((folder, context)) = self.pending.pop_front() {
            match self.files.list(&folder) {
                _ if self.entries > MOST_ENTRIES => {
                    self.is_cut_short = true;
                    break;
                }
                Ok(entries) => self.visit(&folder, entries, context),
                Err(error) => self.warn(error),
            }
        }
        if self.is_cut_short {
            self.search.warnings.push(format!(
                "{} was not searched to its end: the limits are {} entries, {DEEPEST_FOLDER} folders down, \
                 {MOST_ZIPS} zips, {} MiB of zips in zips and {MOST_FOUND} mods; open a folder further in",
                abridged(roots.iter().map(|root| root.display()), 2),
                grouped(MOST_ENTRIES),
                MOST_NESTED_BYTES >> 20
            ));
        }
        self.search
    }

    fn warn(&mut self, error: files::FileError) {
        const MOST_WARNINGS: usize = 8;
        if self.search.warnings.len() < MOST_WARNINGS {
            self.search.warnings.push(format!("{error} (it is left out)"));
        }
    }

    fn add(&mut self, content: FolderContent, path: &Path) {
        if self.search.found.len() < MOST_FOUND {
            self.search.found.push(FoundLayer { content, path: path.into() });
        } else {
            self.is_cut_short = true;
        }
    }

    fn visit(&mut self, folder: &Path, mut entries: Vec<PathBuf>, context: SearchContext) {
        self.entries += entries.len();
        // Version control and macOS keep their own data under names that start with a dot.
        entries.retain(|entry| !name_of(entry).starts_with('.') || context.is_drop);
        let mut zips = HashSet::new();
        for entry in &entries {
            if self.mount(entry, context) {
                zips.insert(entry.clone());
            }
        }
        let (mut folders, plain_files): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| self.files.is_folder(entry));
        folders.order_by_key(|folder| layout::data_folder_rank(folder).unwrap_or(usize::MAX));

        let is_game_folder = |child: &PathBuf| {
            let is_edition = is_called(child, "AE") && self.files.find(child, "GameDataFolder").is_some();
            is_edition || layout::data_folder_rank(child).is_some()
        };
        if !context.is_drop && (folders.iter().any(is_game_folder) || layout::data_folder_rank(folder).is_some()) {
            self.search.installs.insert(folder.into());
            // The installer's store has every package that was ever downloaded, and a copy of the plain game.
            folders.retain(|folder| !is_called(folder, "AEInstaller"));
        }
        let is_package = !context.is_in_package && self.is_package(folder, &folders, &plain_files);
        if is_package {
            self.add(FolderContent::Package, folder);
        }
        if !context.is_in_package {
            self.classify(folder, &plain_files, context);
        }

        let is_among_instances =
            context.is_among_instances || plain_files.iter().any(|path| has_extension(path, "oni"));
        for child in folders {
            let is_part = is_package && PACKAGE_PARTS.iter().any(|part| is_called(&child, part));
            let inner = SearchContext {
                depth: context.depth + 1,
                zip_depth: context.zip_depth + usize::from(zips.contains(&child)),
                is_drop: false,
                is_in_package: context.is_in_package || is_part,
                is_among_instances,
            };
            let is_levels_own_igmd = is_called(&child, "IGMD") && plain_files.iter().any(|path| is_final(path));
            if inner.depth > DEEPEST_FOLDER {
                self.is_cut_short = true;
            } else if !is_levels_own_igmd && self.is_new(&child) {
                self.pending.push_back((child, inner));
            }
        }
        self.search.files.extend(plain_files);
    }

    fn is_new(&mut self, folder: &Path) -> bool {
        !self.files.is_on_disk(folder) || self.visited.insert(self.files.canonical(folder))
    }

    /// Mounts an entry as a folder if it is a zip, and returns whether it did.
    fn mount(&mut self, entry: &Path, context: SearchContext) -> bool {
        if !has_extension(entry, "zip") || !self.files.is_file(entry) {
            return false;
        }
        let packed = (!self.files.is_on_disk(entry)).then(|| self.files.open(entry).ok()).flatten();
        let nested_bytes = self.nested_bytes + packed.map_or(0, |zip| zip.size());
        let is_full = self.zips == MOST_ZIPS || self.files.packed_count() > MOST_ENTRIES;
        if is_full || context.zip_depth == DEEPEST_ZIP || nested_bytes > MOST_NESTED_BYTES {
            self.is_cut_short = true;
            return false;
        }
        self.zips += 1;
        self.nested_bytes = nested_bytes;
        if let Err(error) = self.files.mount_if_zip(entry) {
            self.warn(error);
        }
        self.files.is_folder(entry)
    }

    fn is_package(&self, folder: &Path, folders: &[PathBuf], plain_files: &[PathBuf]) -> bool {
        let files = &*self.files;
        let part = |name| folders.iter().find(|child| is_called(child, name));
        // The game's own folder is also called Oni, so that name alone does not make a package.
        let has_instances = part("oni")
            .is_some_and(|oni| files.find(oni, LEVEL0).is_none() && !layout::package_folders(files, folder).is_empty());
        let has_scripts =
            || !layout::script_folders(files, &layout::package_platforms(files, folder, "bsl")).is_empty();
        plain_files.iter().any(|path| is_called(path, "Mod_Info.cfg"))
            || has_instances
            || (part("bsl").is_some() && has_scripts())
    }

    fn classify(&mut self, folder: &Path, plain_files: &[PathBuf], context: SearchContext) {
        let has = |extension: &str| plain_files.iter().any(|path| has_extension(path, extension));
        let has_level = plain_files.iter().any(|path| is_final(path));
        let has_plug_in =
            plain_files.iter().any(|path| has_extension(path, "dat") && LevelFileName::of(path).is_some());
        let is_level0 = is_called(folder, "level0_Final");
        let is_in_igmd = context.depth > 0 && is_called(folder_of(folder), "IGMD");
        let has_scripts = plain_files.iter().any(|path| layout::is_script(path));
        // The user wants the scripts that they opened directly, whatever their folder is called.
        let are_opened_directly = context.is_drop || (context.depth == 0 && !has("dat") && !has("oni"));
        let contents = [
            (FolderContent::Level0, is_level0),
            (FolderContent::TexturePack, has_plug_in && !has_level),
            (FolderContent::Instances, has("oni") && !is_level0 && !context.is_among_instances),
            (FolderContent::ScriptHome, is_called(folder, "IGMD")),
            (FolderContent::Scripts, has_scripts && !is_in_igmd && !are_opened_directly),
            (FolderContent::Models, MODEL_EXTENSIONS.into_iter().any(has)),
        ];
        for (content, is_present) in contents {
            if is_present {
                self.add(content, folder);
            }
        }
        for path in plain_files {
            if is_called(path, LEVEL0) {
                self.add(FolderContent::Level0, path);
            } else if is_called(path, MODEL_ARCHIVE) {
                self.add(FolderContent::Models, path);
            } else if are_opened_directly && layout::is_script(path) {
                self.add(FolderContent::Scripts, path);
            }
        }
    }
}

fn is_final(path: &Path) -> bool {
    has_extension(path, "dat") && LevelFileName::of(path).is_some_and(|name| name.is_final())
}
