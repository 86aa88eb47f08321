//! One level that can be loaded.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::field::{self, LightAxes, ModelFiles};
use super::oni::gather::{self, Gathered};
use super::workshop::Stock;
use super::{Workshop, actors, oni};
use crate::edit::file::EditsFile;
use crate::edit::{self, ActorRecords, FieldRecords, Records};
use crate::files::Files;
use crate::formats::ff7::field::Field;
use crate::formats::ff7::lgp::{self, Archive};
use crate::formats::oni::Level;
use crate::formats::oni::environment::Environment;
use crate::formats::oni::hash::LevelHash;
use crate::formats::oni::placed::Collection;
use crate::formats::{Within, ati};
use crate::layers::{self, FolderContent, FoundLayer, LayerScope, LayerSearch, layout};
use crate::scene::World;
use crate::support::paths::{folder_of, name_of, stem_of};
use crate::support::progress::Progress;

/// A level's own file, and the mods that were found with it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Source {
    pub file: LevelFile,
    pub mods: Vec<FoundLayer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum LevelFile {
    BuiltIn,
    /// An Oni level in a .dat file.
    OniPacked(PathBuf),
    /// An Oni level in an AKEV .oni file.
    OniLoose(PathBuf),
    Field(PathBuf),
    ArchivedField {
        archive: PathBuf,
        name: String,
    },
    /// One file of a field model: a .hrc, a .p or a .tex.
    FieldModel(PathBuf),
    Actors(PathBuf),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LoadOptions {
    /// More places to search for layers.
    pub data: Vec<PathBuf>,
    /// The scripts to read in place of the level's own.
    pub scripts: Option<PathBuf>,
    /// Which of the world's [`Variants`](crate::scene::Variants) to build.
    pub variant: usize,
    pub scope: LayerScope,
    pub edits: EditsFile,
    pub purpose: Purpose,
}

/// What a level is loaded for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// For one answer or picture. An edit that cannot be made fails the load.
    #[default]
    Answer,
    /// For the window, which lists the edits that cannot be made, and may make more.
    Show,
    /// Like `Show`, with every class that Edit mode offers.
    Edit,
}

pub struct ImportedLevel {
    pub world: World,
    /// `None` for a file that has nothing to edit.
    pub workshop: Option<Workshop>,
    /// The files and folders on disk that the world was made from.
    pub inputs: BTreeSet<PathBuf>,
}

impl LoadOptions {
    /// The options for another level that this one is compared with.
    pub fn without_edits(&self) -> Self {
        Self { edits: EditsFile::default(), purpose: Purpose::Answer, ..self.clone() }
    }

    pub(super) fn apply_edits(&self, stored: &Records) -> Result<Records> {
        let replayed = edit::replay(stored, &self.edits.entries);
        if self.purpose == Purpose::Answer {
            self.edits.require_applied(&replayed)?;
        }
        Ok(replayed.records)
    }

    /// Gives a field its edited models. Returns its records as they are stored, and as they are now.
    fn edit_field(&self, field: &mut Field) -> Result<[Records; 2]> {
        let stored = Records::Field(FieldRecords { loader: field.loader.clone().into() });
        let edited = self.apply_edits(&stored)?;
        if let Some(FieldRecords { loader }) = edited.field() {
            field.loader.clone_from(loader);
        }
        Ok([stored, edited])
    }
}

impl LevelFile {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::BuiltIn => None,
            Self::OniPacked(path) | Self::OniLoose(path) | Self::Field(path) | Self::Actors(path) => Some(path),
            Self::ArchivedField { archive: path, .. } | Self::FieldModel(path) => Some(path),
        }
    }

    /// The level's name within its file, if the file holds several.
    pub fn member(&self) -> Option<&str> {
        if let Self::ArchivedField { name, .. } = self { Some(name) } else { None }
    }

    pub fn is_field(&self) -> bool {
        matches!(self, Self::Field(_) | Self::ArchivedField { .. })
    }
}

impl From<LevelFile> for Source {
    fn from(file: LevelFile) -> Self {
        Self { file, mods: Vec::new() }
    }
}

impl Source {
    pub const BUILT_IN: Self = Self { file: LevelFile::BuiltIn, mods: Vec::new() };

    pub fn label(&self) -> String {
        self.file.path().map_or("the built-in level".into(), |path| path.display().to_string())
    }

    /// Tells a loaded level from every other, whichever way its path was spelled. Mods make it another level.
    pub fn identity(&self, world: &World) -> Result<String> {
        let Some(file) = self.file.path() else { return Ok(self.label()) };
        let files = self.mount()?;
        let layers =
            world.load.layers.iter().filter(|layer| !layer.supplies.is_empty()).map(|layer| Path::new(&layer.path));
        let paths = [file].into_iter().chain(layers).map(|path| files.canonical(path).display().to_string());
        Ok(paths.chain(self.file.member().map(String::from)).collect::<Vec<_>>().join("\n"))
    }

    /// The level's files as they are now, with any zips that hold them mounted.
    pub fn mount(&self) -> Result<Files> {
        let mut files = if *self == Self::BUILT_IN { crate::demo::baked::files()? } else { Files::disk() };
        for path in self.file.path().into_iter().chain(self.mods.iter().map(|found| &*found.path)) {
            files.reach(path)?;
        }
        Ok(files)
    }

    /// Returns the level's own mods and those at `--data`, with warnings of what the search there left out.
    fn all_mods(&self, files: &mut Files, options: &LoadOptions) -> Result<(Vec<FoundLayer>, Vec<String>)> {
        let mut mods = self.mods.clone();
        let mut warnings = Vec::new();
        let takes_archives = self.file.is_field() || matches!(self.file, LevelFile::FieldModel(_));
        for place in options.data.iter().filter(|_| *self != Self::BUILT_IN) {
            let place = files.reach(place)?;
            if takes_archives && files.is_file(&place) {
                mods.push(FoundLayer { content: FolderContent::Models, path: place.into() });
                continue;
            }
            let is_script = layout::is_script_file(files, &place);
            ensure!(files.is_folder(&place) || is_script, "--data {}: not a folder or a zip", place.display());
            let search = LayerSearch::under(files, &[place])?;
            mods.extend(search.lent().cloned());
            warnings.extend(search.warnings);
        }
        mods.retain(|found| found.content != FolderContent::Package || options.scope == LayerScope::All);
        Ok((mods, warnings))
    }

    fn gather(&self, files: &Files, mods: &[FoundLayer], scope: LayerScope) -> Result<Gathered> {
        match &self.file {
            LevelFile::BuiltIn => gather::level(files, Path::new(crate::demo::LEVEL_FILE), false, &[], scope),
            LevelFile::OniPacked(path) => gather::level(files, path, false, mods, scope),
            LevelFile::OniLoose(path) => gather::level(files, path, true, mods, scope),
            _ => bail!("{} is not an Oni level", self.label()),
        }
    }

    fn gather_afresh(&self, options: &LoadOptions) -> Result<Gathered> {
        Ok(self.open_instances(options)?.0)
    }

    /// An Oni level's instances as they are now, with the files in which they lie.
    pub fn open_instances(&self, options: &LoadOptions) -> Result<(Gathered, Files)> {
        let mut files = self.mount()?;
        let (mods, _) = self.all_mods(&mut files, options)?;
        Ok((self.gather(&files, &mods, options.scope)?, files))
    }

    pub fn load(&self, options: &LoadOptions, progress: &Progress) -> Result<ImportedLevel> {
        self.load_after(None, options, progress)
    }

    /// Like [`Self::load`], but quicker where the world can share parts with an earlier one.
    pub fn load_after(
        &self,
        earlier: Option<&World>,
        options: &LoadOptions,
        progress: &Progress,
    ) -> Result<ImportedLevel> {
        progress.begin("reading files", 0);
        let files = self.mount()?;
        self.load_from(files, options, earlier, progress)
    }

    /// Loads from the given files, so that files in memory take the same way as those on disk.
    pub fn load_from(
        &self,
        mut files: Files,
        options: &LoadOptions,
        earlier: Option<&World>,
        progress: &Progress,
    ) -> Result<ImportedLevel> {
        let (mods, warnings) = self.all_mods(&mut files, options)?;
        let files = &files;
        let (mut world, workshop) = match &self.file {
            LevelFile::Field(path) | LevelFile::ArchivedField { archive: path, .. } => {
                let (mut field, map_list) = read_field(self, files)?;
                let [stored, loaded] = options.edit_field(&mut field)?;
                let name = self.file.member().map_or_else(|| stem_of(path), str::to_owned);
                let models = ModelFiles::open(files, layers::of_models(files, folder_of(path), &mods));
                let (world, stock) =
                    field::world(name, &field, &map_list, LightAxes::of_variant(options.variant), &models);
                (models.account_for(world), Some(Workshop { stored, loaded, stock: Stock::Field(stock) }))
            }
            LevelFile::FieldModel(path) => {
                let own = FoundLayer { content: FolderContent::Models, path: folder_of(path).into() };
                let models =
                    ModelFiles::open(files, layers::of_models(files, folder_of(path), &[&[own], &*mods].concat()));
                (models.account_for(field::lone::world(files, path, &models)?), None)
            }
            LevelFile::Actors(path) => {
                let stored = read_actors(files, path)?;
                let loaded = options.apply_edits(&stored)?;
                let blocks = loaded.actors().into_iter().flat_map(ActorRecords::blocks);
                let world = actors::world(name_of(path), blocks).within(path.display())?;
                (world, Some(Workshop { stored, loaded, stock: Stock::Actors }))
            }
            _ => {
                let gathered = self.gather(files, &mods, options.scope)?;
                let (world, workshop) = oni::load(files, gathered, options, earlier, progress)?;
                (world, Some(workshop))
            }
        };
        for warning in warnings {
            world.load.leave_out(warning);
        }
        let has_nowhere_to_go = workshop.is_none() && !options.edits.entries.is_empty();
        ensure!(!has_nowhere_to_go || options.purpose != Purpose::Answer, "{} has nothing to edit", self.label());
        Ok(ImportedLevel { world, workshop, inputs: files.opened() })
    }

    /// The level that a world's packages lie over, as the game has it without them.
    pub fn load_installed(&self, world: &World, options: &LoadOptions, progress: &Progress) -> Result<Option<World>> {
        let Some(path) = world.load.installed.clone() else { return Ok(None) };
        let source = Self { file: LevelFile::OniPacked(path), mods: self.mods.clone() };
        let options = LoadOptions { scope: LayerScope::WithoutPackages, scripts: None, ..options.without_edits() };
        Ok(Some(source.load(&options, progress)?.world))
    }

    /// The field with its edits.
    pub fn read_field(&self, options: &LoadOptions) -> Result<Field> {
        let (mut field, _) = read_field(self, &self.mount()?)?;
        options.edit_field(&mut field)?;
        Ok(field)
    }

    /// The bytes of a field as its file or its archive has them.
    pub fn stored_field(&self) -> Result<Vec<u8>> {
        Ok(stored_field(self, &self.mount()?)?.0)
    }

    /// A field's composed background, if it has one.
    pub fn picture(&self) -> Option<image::RgbaImage> {
        let field = self.read_field(&LoadOptions::default()).ok()?;
        Some(field::painting::of(&field.background)?.compose(&Default::default()))
    }

    /// The actor file with its edits.
    pub fn read_actors(&self, options: &LoadOptions) -> Result<ati::Document> {
        let stored = read_actors(&self.mount()?, self.file.path().context("the built-in level has no actors")?)?;
        options.apply_edits(&stored)?.actors().map(ActorRecords::to_document).context("the file has no actors")
    }

    /// An Oni level as its files have it.
    pub fn read_level(&self, options: &LoadOptions) -> Result<Level> {
        let Gathered { library, roots, mut warnings, .. } = self.gather_afresh(options)?;
        let environment = Environment::read(&library, &roots.akev, &mut warnings)?;
        let collections = Collection::read_all(&library, &roots, &mut warnings)?;
        Ok(Level::read(&library, &roots, environment, &collections, &Default::default(), &mut warnings)?)
    }

    /// The reference hash, and warnings of what may have spoiled it.
    pub fn hash(&self, options: &LoadOptions) -> Result<(LevelHash, Vec<String>)> {
        let Gathered { library, roots, warnings, .. } = self.gather_afresh(options)?;
        Ok((LevelHash::compute(&library, &roots)?, warnings.messages))
    }
}

fn read_actors(files: &Files, path: &Path) -> Result<Records> {
    let document = ati::Document::parse(&files.read(path)?).within(path.display())?;
    Ok(Records::Actors(ActorRecords::new(document)))
}

fn read_field(source: &Source, files: &Files) -> Result<(Field, Vec<String>)> {
    let (bytes, map_list) = stored_field(source, files)?;
    let field = match source.file.member() {
        Some(name) => Field::parse(&bytes).within(name),
        None => Field::parse(&bytes),
    };
    Ok((field.within(source.label())?, map_list))
}

/// Reads a field's bytes, and the list of the names of the fields that gateways lead to.
fn stored_field(source: &Source, files: &Files) -> Result<(Vec<u8>, Vec<String>)> {
    match &source.file {
        LevelFile::Field(path) => {
            let list = files.find(folder_of(path), "maplist").and_then(|list| files.read(&list).ok());
            Ok((files.read(path)?.to_vec(), lgp::parse_map_list(&list.unwrap_or_default())))
        }
        LevelFile::ArchivedField { archive: path, name } => {
            let archive = Archive::open(files.open(path)?).within(path.display())?;
            let entry = archive.entries.iter().find(|entry| entry.name == *name);
            let entry = entry.with_context(|| format!("{}: has no entry {name}", path.display()))?;
            Ok((archive.data(entry).within(path.display())?, archive.map_list()))
        }
        _ => bail!("{} is not a Final Fantasy VII field", source.label()),
    }
}
