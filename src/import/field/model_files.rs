//! Where the files of field models are: in archives and folders, under names of any letter case.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::Files;
use crate::formats::ff7::lgp::Archive;
use crate::formats::{self, Within, limits};
use crate::layers::{self, Layer};
use crate::scene::World;
use crate::support::paths::{has_extension, name_of};

enum Location {
    Loose(PathBuf),
    Archived { archive: usize, entry: usize },
}

pub struct ModelFiles {
    files: Files,
    archives: Vec<Archive>,
    /// Where each file is, by its name in lower case. Of two with one name, the first that was added counts.
    locations: HashMap<String, Location>,
    /// Whether any layer is meant to hold models, as an archive or a folder with a skeleton is.
    pub are_at_hand: bool,
    layers: Vec<Layer>,
    /// The warnings about layers that cannot be read.
    warnings: Vec<String>,
}

impl ModelFiles {
    pub fn open(files: &Files, layers: Vec<Layer>) -> Self {
        let mut models = Self {
            files: files.clone(),
            archives: Vec::new(),
            locations: HashMap::new(),
            are_at_hand: false,
            layers: Vec::new(),
            warnings: Vec::new(),
        };
        for layer in layers {
            let added = if files.is_folder(&layer.path) {
                models.add_folder(&layer.path)
            } else {
                models.add_archive(&layer.path)
            };
            match added {
                Ok(()) => models.layers.push(layer),
                Err(error) => models.warnings.push(format!("{error:#} (its models are left out)")),
            }
        }
        models
    }

    /// Tells a world where its models came from.
    pub fn account_for(&self, mut world: World) -> World {
        world.load.layers = layers::summaries(&self.layers);
        world.load.warnings.extend_from_slice(&self.warnings);
        world
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        for path in self.files.list(folder)? {
            self.are_at_hand |= has_extension(&path, "hrc");
            self.locations.entry(name_of(&path).to_lowercase()).or_insert(Location::Loose(path));
        }
        Ok(())
    }

    fn add_archive(&mut self, path: &Path) -> Result<()> {
        let opened = Archive::open(self.files.open(path)?).within(path.display())?;
        for (entry, listed) in opened.entries.iter().enumerate() {
            self.locations
                .entry(listed.name.to_lowercase())
                .or_insert(Location::Archived { archive: self.archives.len(), entry });
        }
        self.archives.push(opened);
        self.are_at_hand = true;
        Ok(())
    }

    /// The stems of the files with this extension, sorted and in lower case.
    pub fn stems_with(&self, extension: &str) -> Vec<&str> {
        let mut stems: Vec<&str> =
            self.locations.keys().filter_map(|name| name.strip_suffix(extension)?.strip_suffix('.')).collect();
        stems.sort_unstable();
        stems
    }

    pub fn parse<T>(&self, stem: &str, extension: &str, parse: impl FnOnce(&[u8]) -> formats::Result<T>) -> Result<T> {
        let name = format!("{stem}.{extension}").to_lowercase();
        let bytes = match self.locations.get(&name).with_context(|| format!("{name} is missing"))? {
            Location::Loose(path) => self.files.read_start(path, limits::UNPACKED_FIELD_BYTES)?,
            &Location::Archived { archive, entry } => {
                self.archives[archive].data(&self.archives[archive].entries[entry])?
            }
        };
        Ok(parse(&bytes).within(name)?)
    }
}
