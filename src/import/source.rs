//! One level that can be loaded.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::field::{self, LightAxes, ModelFiles};
use super::oni::gather::{self, Gathered};
use super::{actors, oni};
use crate::files::Files;
use crate::formats::ff7::field::Field;
use crate::formats::ff7::lgp::{self, Archive};
use crate::formats::oni::hash::LevelHash;
use crate::formats::{Within, ati};
use crate::scene::World;
use crate::support::paths::{folder_of, name_of, stem_of};
use crate::support::progress::Progress;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Source {
    BuiltIn,
    /// A .dat.
    OniPacked(PathBuf),
    /// An AKEV .oni.
    OniLoose(PathBuf),
    /// A level of the install, as a package that brings no environment of its own changes it.
    OniPatched {
        package: PathBuf,
        level: PathBuf,
    },
    Field(PathBuf),
    ArchivedField {
        archive: PathBuf,
        name: String,
    },
    /// A .hrc, .p or .tex.
    FieldModel(PathBuf),
    Actors(PathBuf),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LoadOptions {
    /// More places to look for shared instances, or for a field's models.
    pub data: Vec<PathBuf>,
    /// Read in place of the level's own scripts.
    pub scripts: Option<PathBuf>,
    /// Which of the world's [`Variants`](crate::scene::Variants) to build.
    pub variant: usize,
}

pub struct Loaded {
    pub world: World,
    /// The files and folders on disk that it was made from.
    pub inputs: BTreeSet<PathBuf>,
}

impl Source {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::BuiltIn => None,
            Self::OniPacked(path) | Self::OniLoose(path) | Self::Field(path) | Self::Actors(path) => Some(path),
            Self::OniPatched { package: path, .. } | Self::ArchivedField { archive: path, .. } => Some(path),
            Self::FieldModel(path) => Some(path),
        }
    }

    /// Which level it is, where its path holds several.
    pub fn member(&self) -> Option<String> {
        match self {
            Self::ArchivedField { name, .. } => Some(name.clone()),
            Self::OniPatched { level, .. } => Some(stem_of(level)),
            _ => None,
        }
    }

    pub fn is_field(&self) -> bool {
        matches!(self, Self::Field(_) | Self::ArchivedField { .. })
    }

    pub fn label(&self) -> String {
        self.path().map_or("the built-in level".into(), |path| path.display().to_string())
    }

    /// Its files as they are now, and the options with their paths as they are really spelled.
    fn mount(&self, options: &LoadOptions) -> Result<(Files, LoadOptions)> {
        let mut files = if *self == Self::BuiltIn { crate::demo::baked::files()? } else { Files::disk() };
        self.path().map(|path| files.reach(path)).transpose()?;
        let mut options = options.clone();
        for place in options.data.iter_mut().filter(|_| *self != Self::BuiltIn) {
            *place = files.reach(place)?;
            let may_be_archive = self.is_field() || matches!(self, Self::FieldModel(_));
            anyhow::ensure!(
                files.is_folder(place) || (may_be_archive && files.is_file(place)),
                "--data {}: not a folder",
                place.display()
            );
        }
        Ok((files, options))
    }

    fn gather(&self, files: &Files, data: &[PathBuf]) -> Result<Gathered> {
        match self {
            Self::BuiltIn => gather::packed(files, Path::new(crate::demo::LEVEL_FILE), None, &[]),
            Self::OniPacked(path) => gather::packed(files, path, None, data),
            Self::OniPatched { package, level } => gather::packed(files, level, Some(package), data),
            Self::OniLoose(path) => gather::loose(files, path, data),
            _ => bail!("{} is not an Oni level", self.label()),
        }
    }

    pub fn load(&self, options: &LoadOptions, progress: &Progress) -> Result<Loaded> {
        self.load_after(None, options, progress)
    }

    /// Gives the same world, but sooner where it can share parts with an earlier one.
    pub fn load_after(&self, earlier: Option<&World>, options: &LoadOptions, progress: &Progress) -> Result<Loaded> {
        progress.begin("reading files", 0);
        let (files, options) = self.mount(options)?;
        let world = load_from(self, &files, &options, earlier, progress)?;
        Ok(Loaded { world, inputs: files.opened() })
    }

    pub fn read_field(&self) -> Result<Field> {
        Ok(read_field(self, &self.mount(&LoadOptions::default())?.0)?.0)
    }

    /// A field's composed background, if it has one.
    pub fn picture(&self) -> Option<image::RgbaImage> {
        Some(field::painting::of(&self.read_field().ok()?.background)?.compose(&Default::default()))
    }

    pub fn read_actors(&self) -> Result<ati::Document> {
        let path = self.path().context("the built-in level has no actors")?;
        read_actors(&self.mount(&LoadOptions::default())?.0, path)
    }

    /// The reference hash, and warnings of what may have spoiled it.
    pub fn hash(&self, data: &[PathBuf]) -> Result<(LevelHash, Vec<String>)> {
        let (files, options) = self.mount(&LoadOptions { data: data.into(), ..LoadOptions::default() })?;
        let Gathered { library, roots, warnings, .. } = self.gather(&files, &options.data)?;
        Ok((LevelHash::compute(&library, &roots)?, warnings.messages))
    }
}

/// Files that are not on disk take the same way as those that are.
pub fn load_from(
    source: &Source,
    files: &Files,
    options: &LoadOptions,
    earlier: Option<&World>,
    progress: &Progress,
) -> Result<World> {
    match source {
        Source::Field(path) | Source::ArchivedField { archive: path, .. } => {
            let (field, map_list) = read_field(source, files)?;
            let name = source.member().unwrap_or_else(|| stem_of(path));
            let mut models = model_files(files, &options.data)?;
            let beside = models.add_archive_in(folder_of(path));
            let mut world = field::world(name, &field, &map_list, LightAxes::of_variant(options.variant), &models);
            world.warnings.extend(beside.err().map(|error| format!("{error:#} (its models are left out)")));
            Ok(world)
        }
        Source::FieldModel(path) => {
            let places: Vec<PathBuf> = [folder_of(path).into()].into_iter().chain(options.data.clone()).collect();
            field::lone::world(files, path, &model_files(files, &places)?)
        }
        Source::Actors(path) => Ok(actors::world(name_of(path), &read_actors(files, path)?).within(path.display())?),
        _ => oni::load(files, source.gather(files, &options.data)?, options.scripts.as_deref(), earlier, progress),
    }
}

fn model_files(files: &Files, places: &[PathBuf]) -> Result<ModelFiles> {
    let mut models = ModelFiles::new(files);
    places.iter().try_for_each(|place| models.add(place)).map(|()| models)
}

fn read_actors(files: &Files, path: &Path) -> Result<ati::Document> {
    Ok(ati::Document::parse(&files.read(path)?).within(path.display())?)
}

/// With the names of the fields that gateways lead to.
fn read_field(source: &Source, files: &Files) -> Result<(Field, Vec<String>)> {
    match source {
        Source::Field(path) => {
            let list = files.find(folder_of(path), "maplist").and_then(|list| files.read(&list).ok());
            let field = Field::parse(&files.read(path)?).within(path.display())?;
            Ok((field, lgp::parse_map_list(&list.unwrap_or_default())))
        }
        Source::ArchivedField { archive: path, name } => {
            let archive = Archive::open(files.open(path)?).within(path.display())?;
            let entry = archive.entries.iter().find(|entry| entry.name == *name);
            let entry = entry.with_context(|| format!("{}: has no entry {name}", path.display()))?;
            let field = archive.data(entry).and_then(|data| Field::parse(&data).within(name));
            Ok((field.within(path.display())?, archive.map_list()))
        }
        _ => bail!("{} is not a Final Fantasy VII field", source.label()),
    }
}
