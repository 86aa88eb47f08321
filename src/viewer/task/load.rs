//! The tasks that find a level and build its world.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::import::{Catalog, ImportedLevel, LevelEntry, LoadOptions, Workshop};
use crate::scene::World;
use crate::support::progress::Progress;

#[derive(Serialize, Deserialize)]
pub struct LoadTask {
    pub target: LoadTarget,
    pub options: LoadOptions,
    /// An earlier build, with which the new world shares what has not changed. That only saves time and memory, and
    /// cannot reach across workers, so it is not posted.
    #[serde(skip)]
    pub earlier: Option<Arc<World>>,
}

#[derive(Serialize, Deserialize)]
pub enum LoadTarget {
    Entry(LevelEntry),
    /// Lists the levels at the paths, and loads the one that is named, or else the first.
    Search {
        paths: Vec<PathBuf>,
        level: Option<String>,
    },
}

#[derive(Serialize, Deserialize)]
pub struct LoadOutput {
    /// The levels that a search found. They are listed even if the one that was tried does not load.
    pub catalog: Option<Catalog>,
    /// The level, or the message that says why it did not load.
    pub level: Result<FoundLevel, String>,
}

#[derive(Serialize, Deserialize)]
pub struct FoundLevel {
    pub entry: LevelEntry,
    pub world: Arc<World>,
    pub workshop: Option<Arc<Workshop>>,
    /// The files and folders that the world was made from.
    pub inputs: BTreeSet<PathBuf>,
}

/// Loads the level at a path that the open level is to be compared with.
#[derive(Serialize, Deserialize)]
pub struct BaselineTask {
    pub path: PathBuf,
    /// The name of the open level, which chooses among several at the path.
    pub name: String,
    pub options: LoadOptions,
}

#[derive(Serialize, Deserialize)]
pub struct OlderBuild {
    /// A label that says where the world came from.
    pub label: String,
    pub world: Arc<World>,
}

impl LoadTask {
    pub(super) fn run(self, progress: &Progress) -> Result<LoadOutput> {
        let (catalog, entry) = match self.target {
            LoadTarget::Entry(entry) => (None, Ok(entry)),
            LoadTarget::Search { paths, level } => {
                let catalog = Catalog::open(&paths, &self.options.data)?;
                let entry = catalog.choose_or_first(level.as_deref()).map(|index| catalog.levels[index].clone());
                (Some(catalog), entry)
            }
        };
        let level = entry.and_then(|entry| {
            let ImportedLevel { world, workshop, inputs } =
                entry.source.load_after(self.earlier.as_deref(), &self.options, progress)?;
            Ok(FoundLevel { entry, world: world.into(), workshop: workshop.map(Arc::new), inputs })
        });
        Ok(LoadOutput { catalog, level: level.map_err(|error| format!("{error:#}")) })
    }
}

impl BaselineTask {
    pub(super) fn run(self, progress: &Progress) -> Result<OlderBuild> {
        let catalog = Catalog::open(&[self.path], &self.options.data)?;
        let source = catalog.counterpart(&self.name)?;
        Ok(OlderBuild { label: source.label(), world: source.load(&self.options, progress)?.world.into() })
    }
}
