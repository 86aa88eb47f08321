//! Long work and its results, as plain data, since a browser has to post them to another thread.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::analysis::budget::{self, BudgetSample, CostBreakdown, CostMeter, Sampling};
use crate::analysis::check::{self, Baselines, CheckReport};
use crate::export::{Export, ExportedLevel};
use crate::import::{LoadOptions, Source};
use crate::play::Setup;
use crate::play::collision::Solids;
use crate::play::reach::{self, Reach};
use crate::play::walker::Terrain;
use crate::scene::World;
use crate::support::progress::Progress;
use crate::viewer::findings::Answer;

const WORST_VIEWS: usize = 6;
const PREVIEW_SIDE: u32 = 96;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LevelTask {
    Check,
    Budget,
    Reach { from: Vec3 },
    Export(Export),
}

/// The open level, as a task needs it.
#[derive(Clone)]
pub struct TaskLevel {
    pub world: Arc<World>,
    pub name: String,
    pub source: Source,
    pub options: LoadOptions,
    pub setup: Setup,
    /// The warnings of the search that found it.
    pub passed_over: Vec<String>,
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
    /// Worst first.
    pub samples: Vec<BudgetSample>,
    /// Of the first few.
    pub makeups: Vec<CostBreakdown>,
}

/// A small picture of a level that is not open. It has no pixels if the level has no picture.
#[derive(Serialize, Deserialize)]
pub struct Preview {
    pub source: Source,
    pub size: [usize; 2],
    pub rgba: Vec<u8>,
}

impl LevelTask {
    pub fn run(&self, level: TaskLevel, progress: &Progress) -> Result<Finding> {
        let world = &*level.world;
        Ok(match self {
            Self::Check => {
                let installed = level.source.load_installed(world, &level.options, progress)?;
                let baselines = Baselines { installed: installed.as_ref(), older: None };
                let value = check::run(world, &level.setup, &level.passed_over, baselines, progress)?;
                Finding::Problems(Answer { value, setup: level.setup })
            }
            Self::Budget => {
                let state = &level.setup.state(world);
                let samples = budget::survey(world, state, Sampling::default(), progress)?;
                let mut meter = CostMeter::new(world, state);
                let makeups = samples.iter().take(WORST_VIEWS).map(|sample| meter.makeup(&sample.camera)).collect();
                Finding::Budget(Answer { value: Budget { samples, makeups }, setup: level.setup })
            }
            Self::Reach { from } => {
                let solids = &Solids::new(world, &level.setup.state(world));
                let value = reach::explore(Terrain { world, solids }, *from, progress)?;
                Finding::Reach(Answer { value, setup: level.setup })
            }
            Self::Export(export) => {
                let state = &level.setup.state(world);
                let subject =
                    ExportedLevel { world, state, name: &level.name, identity: &level.source.identity(world)? };
                Finding::Exported(export.write(subject, progress)?)
            }
        })
    }
}

impl Preview {
    pub fn blank(source: Source) -> Self {
        Self { source, size: [0; 2], rgba: Vec::new() }
    }

    pub fn of(source: Source) -> Self {
        let small = source
            .picture()
            .map_or_else(Default::default, |picture| crate::scene::texture::shrunk(&picture, PREVIEW_SIDE));
        Self { source, size: [small.width() as usize, small.height() as usize], rgba: small.into_raw() }
    }
}
