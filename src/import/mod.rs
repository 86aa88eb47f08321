//! From a path to a scene. [`Catalog`] finds the levels there; one small adapter a game builds the scene.

mod actors;
mod catalog;
mod field;
mod oni_files;
mod oni_markers;
mod oni_scene;
mod recognise;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use self::catalog::{Catalog, LevelEntry};
pub use self::field::model_properties;
use crate::formats::ff7::field::Field;
use crate::formats::ff7::lgp::{self, Archive};
use crate::formats::oni::hash::LevelHash;
use crate::formats::oni::level::{Roots, Warnings};
use crate::formats::oni::write::Container;
use crate::formats::oni::{Level, Library};
use crate::formats::{Within, ati, read_file};
use crate::scene::Scene;
use crate::support::files::{find_entry, folder_of, has_extension, name_of, stem_of};
use crate::support::progress::Progress;
use crate::support::text::printable;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    BuiltIn,
    /// A .dat.
    OniPacked(PathBuf),
    /// An AKEV .oni.
    OniLoose(PathBuf),
    Field(PathBuf),
    ArchivedField {
        archive: PathBuf,
        name: String,
    },
    Actors(PathBuf),
}

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// More places to look for shared instances.
    pub data: Vec<PathBuf>,
    /// Which of the scene's [`Variants`](crate::scene::Variants) to build.
    pub variant: usize,
}

impl Source {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::BuiltIn => None,
            Self::OniPacked(path) | Self::OniLoose(path) | Self::Field(path) | Self::Actors(path) => Some(path),
            Self::ArchivedField { archive, .. } => Some(archive),
        }
    }

    /// Whether a change to `file`, in or under the source's folder, can change the scene.
    pub fn depends_on(&self, file: &Path) -> bool {
        match self {
            Self::OniPacked(own) => oni_files::belongs_with(own, file),
            Self::OniLoose(_) => has_extension(file, "oni"),
            _ => self.path().is_some_and(|own| own.file_name() == file.file_name()),
        }
    }

    pub fn load(&self, options: &LoadOptions, progress: &Progress) -> Result<Scene> {
        progress.begin("reading files", 0);
        match self {
            Self::BuiltIn => {
                progress.begin("baking the built-in level", 0);
                let files = crate::demo::files()?;
                load_from_memory(&files.level0, &files.level, progress)
            }
            Self::OniPacked(_) | Self::OniLoose(_) => {
                let mut warnings = Warnings::default();
                let (library, roots) = oni_files::open(self, &options.data, &mut warnings)?;
                load_oni(library, roots, warnings, progress)
            }
            Self::Field(path) => {
                let list = find_entry(folder_of(path), "maplist").and_then(|list| read_file(&list).ok());
                let map_list = lgp::parse_map_list(&list.unwrap_or_default());
                Ok(field::scene(printable(&stem_of(path)), &self.read_field()?, &map_list, options.variant))
            }
            Self::ArchivedField { archive, name } => {
                let (field, map_list) = read_archived_field(archive, name)?;
                Ok(field::scene(name.clone(), &field, &map_list, options.variant))
            }
            Self::Actors(path) => {
                Ok(actors::scene(printable(&name_of(path)), &read_actors(path)?).within(path.display())?)
            }
        }
    }

    pub fn read_field(&self) -> Result<Field> {
        match self {
            Self::Field(path) => Ok(Field::parse(&read_file(path)?).within(path.display())?),
            Self::ArchivedField { archive, name } => Ok(read_archived_field(archive, name)?.0),
            _ => anyhow::bail!("{} is not a Final Fantasy VII field", self.label()),
        }
    }

    /// The reference hash, and what may have spoiled it.
    pub fn hash(&self, data: &[PathBuf], warnings: &mut Warnings) -> Result<LevelHash> {
        let (library, roots) = oni_files::open(self, data, warnings)?;
        Ok(LevelHash::compute(&library, &roots)?)
    }

    pub fn label(&self) -> String {
        self.path().map_or("the built-in level".into(), |path| path.display().to_string())
    }
}

pub fn read_actors(path: &Path) -> Result<ati::Document> {
    Ok(ati::Document::parse(&read_file(path)?).within(path.display())?)
}

fn read_archived_field(path: &Path, name: &str) -> Result<(Field, Vec<String>)> {
    let bytes = read_file(path)?;
    let archive = Archive::parse(&bytes).within(path.display())?;
    let Some(entry) = archive.entries.iter().find(|entry| entry.name == name) else {
        anyhow::bail!("{}: has no entry {name}", path.display());
    };
    let data = archive.data(entry).within(path.display())?;
    Ok((Field::parse(data).within(format_args!("{}: {name}", path.display()))?, archive.map_list()))
}

/// Instance files that are not on disk take the same way as those that are.
pub fn load_from_memory(level0: &Container, level: &Container, progress: &Progress) -> Result<Scene> {
    let mut warnings = Warnings::default();
    let (library, roots) = oni_files::in_memory(level0, level, &mut warnings)?;
    load_oni(library, roots, warnings, progress)
}

fn load_oni(library: Library, roots: Roots, mut warnings: Warnings, progress: &Progress) -> Result<Scene> {
    progress.begin("parsing", 0);
    let level = Level::read(&library, &roots, &mut warnings)?;
    // The files' bytes are the largest thing in memory, and are done with.
    drop((library, roots));
    Ok(oni_scene::scene(level, warnings, progress))
}

#[cfg(any(test, fuzzing))]
pub use self::{actors::scene as actor_scene, field::scene as field_scene};
#[cfg(test)]
pub use oni_files::in_memory as library_in_memory;
