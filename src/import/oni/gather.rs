//! Gathers the files that the game would load with a level, in the order in which it would ask them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::layout::{self, DEEPEST_FOLDER, LevelFileName};
use crate::files::Files;
use crate::formats::oni::bulk::Bulk;
use crate::formats::oni::instance_file::Instance;
use crate::formats::oni::level::Roots;
use crate::formats::oni::library::Provider;
use crate::formats::oni::{InstanceFile, Library, Warnings};
use crate::formats::{self, Cause, Error};
use crate::support::paths::{folder_of, have_one_name, stem_of};

pub struct Gathered {
    pub library: Library,
    pub roots: Roots,
    pub warnings: Warnings,
    pub number: Option<u32>,
    /// The folder of the level 0 .dat.
    pub data_folder: Option<PathBuf>,
    /// The folders that may hold an IGMD, those that count first.
    pub script_homes: Vec<PathBuf>,
}

pub fn open_file(files: &Files, path: &Path) -> formats::Result<Arc<InstanceFile>> {
    let bulk = |extension: &str| {
        let (folder, name) = (folder_of(path), format!("{}.{extension}", stem_of(path)));
        let bytes = match files.find(folder, &name) {
            Some(found) => files.open(&found).map_err(Error::unreadable),
            None => {
                Err(Error::new(Cause::Lacks("is missing; it holds the level's bulk data, so copy it beside the .dat")))
            }
        };
        Bulk { label: folder.join(name).display().to_string(), bytes }
    };
    let bytes = files.read(path).map_err(Error::unreadable)?;
    InstanceFile::parse(path.display().to_string(), layout::name_in_file_name(path), bytes, bulk)
}

/// A .dat, with the files of `package` before its own.
pub fn packed(files: &Files, path: &Path, package: Option<&Path>, data: &[PathBuf]) -> Result<Gathered> {
    let (file, name) = (open_file(files, path)?, LevelFileName::of(path));
    let mut search = Search::new(files, path, package.map(Path::to_owned), data);
    // A plug-in may replace the Final file's environment. Any other file that has one is shown as it is.
    let akev = file
        .instances()
        .find(|instance| instance.is(b"AKEV"))
        .filter(|_| !name.as_ref().is_some_and(LevelFileName::is_final));
    let number = name.map(|name| name.number);
    let mut siblings =
        number.map_or(vec![path.to_owned()], |number| layout::level_files(files, folder_of(path), number));
    siblings.sort_by_key(|other| akev.is_some() && !have_one_name(other, path));

    let mut own = number
        .map(|number| [search.of_package(number), search.of_texture_packs(number)])
        .into_iter()
        .flatten()
        .flatten()
        .collect::<Vec<_>>();
    for sibling in siblings {
        own.extend(if have_one_name(&sibling, path) { Some(Provider::packed(&file)) } else { search.open(&sibling) });
    }
    search.finish(&file, own, akev, number)
}

/// An AKEV .oni.
pub fn loose(files: &Files, path: &Path, data: &[PathBuf]) -> Result<Gathered> {
    let (file, folder) = (open_file(files, path)?, files.canonical(folder_of(path)));
    let mut search = Search::new(files, path, layout::package_above(files, &folder), data);
    let number = layout::level_number_above(&folder);
    let mut own = vec![Provider::packed(&file)];
    own.extend(number.into_iter().flat_map(|number| search.of_package(number)));
    own.push(search.of_folder(&folder));
    if let Some((number, data_folder)) = number.zip(search.data_folder()) {
        own.extend(search.of_texture_packs(number));
        own.extend(search.of_level(&data_folder, number));
    }
    let akev = file.instances().find(|instance| instance.is(b"AKEV"));
    search.finish(&file, own, akev, number)
}

struct Search<'a> {
    files: &'a Files,
    folder: PathBuf,
    package: Option<PathBuf>,
    data: &'a [PathBuf],
    /// A folder of .oni files, a .dat, or the one and then the other.
    level0: Vec<PathBuf>,
    warnings: Warnings,
}

impl<'a> Search<'a> {
    fn new(files: &'a Files, path: &Path, package: Option<PathBuf>, data: &'a [PathBuf]) -> Self {
        let folder = files.canonical(folder_of(path));
        // A custom map lies two folders below level 0.
        let near = folder.ancestors().take(if package.is_some() && !files.is_file(&folder.join("level0_Final.dat")) {
            0
        } else {
            3
        });
        let added = data.iter().flat_map(|place| layout::data_folders(files, &files.canonical(place)));
        let mut level0 =
            Vec::from_iter(near.map(Path::to_owned).chain(added).find_map(|place| layout::level0_in(files, &place)));
        if level0.iter().all(|found| files.is_folder(found)) {
            level0.extend(layout::install_above(files, &folder).and_then(|install| layout::level0_in(files, &install)));
        }
        Self { files, folder, package, data, level0, warnings: Warnings::default() }
    }

    fn data_folder(&self) -> Option<PathBuf> {
        self.level0.iter().find(|found| self.files.is_file(found)).map(|dat| folder_of(dat).to_owned())
    }

    fn open(&mut self, path: &Path) -> Option<Provider> {
        self.warnings.tolerate("shared data", open_file(self.files, path).map(|file| Some(Provider::packed(&file))))
    }

    fn of_folder(&self, folder: &Path) -> Provider {
        self.files.note_opened(folder);
        let mut provider = Provider::default();
        for path in layout::oni_files_under(self.files, folder, DEEPEST_FOLDER) {
            let (files, name, label) =
                (self.files.clone(), layout::name_in_file_name(&path), path.display().to_string());
            provider.add_loose(name, label, Box::new(move || open_file(&files, &path)));
        }
        provider
    }

    fn of_package(&self, number: u32) -> Vec<Provider> {
        let folders = self.package.iter().flat_map(|package| layout::package_folders(self.files, package));
        folders.filter(|(own, _)| *own == number).map(|(_, folder)| self.of_folder(&folder)).collect()
    }

    fn of_texture_packs(&mut self, number: u32) -> Vec<Provider> {
        let paths = self.data_folder().map(|data| layout::texture_pack_files(self.files, &data, number));
        paths.iter().flatten().filter_map(|path| self.open(path)).collect()
    }

    fn of_level(&mut self, folder: &Path, number: u32) -> Vec<Provider> {
        layout::level_files(self.files, folder, number).iter().filter_map(|path| self.open(path)).collect()
    }

    fn of_level0(&mut self, level0: &Path) -> Vec<Provider> {
        if self.files.is_folder(level0) { vec![self.of_folder(level0)] } else { self.of_level(folder_of(level0), 0) }
    }

    fn finish(
        mut self,
        file: &InstanceFile,
        own: Vec<Provider>,
        akev: Option<Instance>,
        number: Option<u32>,
    ) -> Result<Gathered> {
        let (files, label) = (self.files, file.label());
        let mut library = Library { level0: self.of_package(0), own, extra: Vec::new() };
        for level0 in self.level0.clone() {
            library.level0.extend(if files.is_file(&level0) { self.of_texture_packs(0) } else { Vec::new() });
            library.level0.extend(self.of_level0(&level0));
        }
        if self.level0.is_empty() {
            self.warnings.add(format!(
                "{label}: level 0 was not found, so shared textures, the sky and breakable glass may be missing; \
                 put level0_Final.dat and its .raw beside the level, or name their folder with --data"
            ));
        }
        let mut script_homes =
            Vec::from_iter(self.package.iter().flat_map(|package| layout::package_platforms(files, package)));
        script_homes.extend(self.folder.ancestors().take(3).map(Path::to_owned).chain(self.data_folder()));
        for place in self.data {
            let folders = layout::data_folders(files, &files.canonical(place));
            let other = folders.iter().find_map(|folder| layout::level0_in(files, folder));
            if let Some(other) = other.filter(|other| !self.level0.contains(other)) {
                library.extra.extend(self.of_level0(&other));
            }
            library.extra.push(self.of_folder(place));
        }
        let roots = Roots::find(&library, akev, label, &mut self.warnings)?;
        let shown = roots.akev.file.label();
        if shown != label {
            self.warnings.add(format!("{label}: the environment shown is that of the plug-in {shown}"));
        }
        Ok(Gathered { library, roots, number, data_folder: self.data_folder(), script_homes, warnings: self.warnings })
    }
}
