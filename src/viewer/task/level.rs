//! The tasks that work on the open level: checks, surveys and exports.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::analysis::budget::{self, BudgetSample, Sampling};
use crate::analysis::check::{self, Baselines, CheckReport};
use crate::export::{Export, ExportedLevel};
use crate::import::{LoadOptions, Source};
use crate::play::Setup;
use crate::play::collision::Solids;
use crate::play::reach::{self, Reach};
use crate::play::walker::Terrain;
use crate::scene::World;
use crate::support::progress::Progress;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LevelTask {
    Check,
    Budget,
    Reach { from: Vec3 },
    Export(Export),
}

/// The open level, as a task needs it.
#[derive(Serialize, Deserialize)]
pub struct TaskLevel {
    pub world: Arc<World>,
    pub name: String,
    pub source: Source,
    pub options: LoadOptions,
    pub setup: Setup,
    /// The warnings of the search that found the level.
    pub search_warnings: Vec<String>,
}

/// A result with the setup that it was computed for. It is out of date while the level's setup is a different one.
#[derive(Serialize, Deserialize)]
pub struct Answer<T> {
    pub value: T,
    pub setup: Setup,
}

#[derive(Serialize, Deserialize)]
pub enum Finding {
    Problems(Answer<CheckReport>),
    Budget(Answer<Budget>),
    Reach(Answer<Reach>),
    Exported(Vec<PathBuf>),
}

#[derive(Serialize, Deserialize)]
pub struct Budget {
    /// The most costly view comes first.
    pub samples: Vec<BudgetSample>,
}

impl LevelTask {
    pub(super) fn run(self, level: TaskLevel, progress: &Progress) -> Result<Finding> {
        let world = &*level.world;
        Ok(match self {
            Self::Check => {
                let installed = level.source.load_installed(world, &level.options, progress)?;
                let baselines = Baselines { installed: installed.as_ref(), older: None };
                let value = check::run(world, &level.setup, &level.search_warnings, baselines, progress)?;
                Finding::Problems(Answer { value, setup: level.setup })
            }
            Self::Budget => {
                let state = &level.setup.state(world);
                let samples = budget::survey(world, state, Sampling::default(), progress)?;
                Finding::Budget(Answer { value: Budget { samples }, setup: level.setup })
            }
            Self::Reach { from } => {
                let solids = &Solids::new(world, &level.setup.state(world));
                let value = reach::explore(Terrain { world, solids }, from, progress)?;
                Finding::Reach(Answer { value, setup: level.setup })
            }
            Self::Export(export) => {
                let state = &level.setup.state(world);
                let exported =
                    ExportedLevel { world, state, name: &level.name, identity: &level.source.identity(world)? };
                Finding::Exported(export.write(exported, progress)?)
            }
        })
    }
}
