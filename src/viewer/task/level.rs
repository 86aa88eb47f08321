//! The tasks that work on the open level: checks, surveys and exports.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{TaskOutput, TaskSite};
use crate::analysis::budget::{self, BudgetSample, Sampling, ViewCounter};
use crate::analysis::check::{self, Baselines, CheckReport};
use crate::export::{Export, ExportedLevel};
use crate::import::{LoadOptions, Source};
use crate::play::Setup;
use crate::play::collision::Solids;
use crate::play::reach::{self, Exploration, Reach, SearchMeans, SearchMemory};
use crate::play::walker::Terrain;
use crate::scene::World;
use crate::support::crew::Interim;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LevelTask {
    Check,
    Budget,
    Reach(ReachStart),
    Export(Export),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ReachStart {
    /// Wherever the player starts, which an edit or a save point may change.
    Player,
    At(Vec3),
}

/// A [`SearchMemory`] as bytes, which a page passes from one worker to the next without looking into them.
#[derive(Serialize, Deserialize)]
pub struct PackedMemory(#[serde(with = "crate::support::wire::plain_data")] Vec<u8>);

impl PackedMemory {
    fn of(memory: &SearchMemory) -> Result<Self> {
        postcard::to_stdvec(memory).map(Self).context("cannot keep a search")
    }

    fn unpacked(&self) -> Result<SearchMemory> {
        postcard::from_bytes(&self.0).context("cannot recall the last search")
    }
}

/// The open level, as a task needs it.
#[derive(Clone, Serialize, Deserialize)]
pub struct TaskLevel {
    pub world: Arc<World>,
    pub name: String,
    pub source: Source,
    pub options: LoadOptions,
    pub setup: Setup,
    /// The warnings of the search that found the level.
    pub search_warnings: Vec<String>,
    /// What the last search for a player's reach has left.
    pub reach_memory: Option<Arc<PackedMemory>>,
}

/// A result with the setup that it was computed for. It is out of date while the level's setup is a different one.
#[derive(Serialize, Deserialize)]
pub struct Answer<T> {
    pub value: T,
    pub setup: Setup,
    /// False for what a task has found so far.
    pub is_final: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Finding {
    Problems(Answer<CheckReport>),
    Budget(Answer<Budget>),
    Reach(Answer<Reach>, Option<Arc<PackedMemory>>),
    Exported(Vec<PathBuf>),
}

#[derive(Serialize, Deserialize)]
pub struct Budget {
    /// The most costly view comes first.
    pub samples: Vec<BudgetSample>,
}

impl TaskLevel {
    fn answer<T>(&self, value: T, is_final: bool) -> Answer<T> {
        Answer { value, setup: self.setup.clone(), is_final }
    }

    fn check(&self, TaskSite { progress, show, .. }: TaskSite) -> Result<Finding> {
        let installed = self.source.load_installed(&self.world, &self.options, progress)?;
        let baselines = Baselines { installed: installed.as_ref(), older: None };
        let show = |report| show(TaskOutput::OnLevel(Finding::Problems(self.answer(report, false))));
        let report =
            check::run(&self.world, &self.setup, &self.search_warnings, baselines, progress, Interim::to(&show))?;
        Ok(Finding::Problems(self.answer(report, true)))
    }

    async fn budget(&self, TaskSite { progress, crew, show }: TaskSite<'_>) -> Result<Finding> {
        let work = ViewCounter { world: &self.world, state: &self.setup.state(&self.world), progress };
        let show = |samples| show(TaskOutput::OnLevel(Finding::Budget(self.answer(Budget { samples }, false))));
        let samples = budget::survey_with(&work, Sampling::default(), crew, Interim::to(&show)).await?;
        Ok(Finding::Budget(self.answer(Budget { samples }, true)))
    }

    async fn reach(&self, start: ReachStart, TaskSite { progress, crew, show }: TaskSite<'_>) -> Result<Finding> {
        let world = &*self.world;
        let state = self.setup.state(world);
        let from = match start {
            ReachStart::Player => {
                state.start(world).context("the level has no player whose reach could be searched")?
            }
            ReachStart::At(from) => from,
        };
        let earlier = self.reach_memory.as_deref().map(PackedMemory::unpacked).transpose()?.unwrap_or_default();
        let show = |reach| show(TaskOutput::OnLevel(Finding::Reach(self.answer(reach, false), None)));
        let means = SearchMeans { progress, crew, interim: Interim::to(&show), memory: Some(&earlier) };
        let terrain = Terrain { world, solids: &Solids::new(world, &state) };
        let Exploration { reach, memory, .. } = reach::explore_with(terrain, from, means).await?;
        Ok(Finding::Reach(self.answer(reach, true), Some(PackedMemory::of(&memory)?.into())))
    }

    fn export(&self, export: &Export, site: TaskSite) -> Result<Finding> {
        let world = &*self.world;
        let identity = &self.source.identity(world)?;
        let exported = ExportedLevel { world, state: &self.setup.state(world), name: &self.name, identity };
        Ok(Finding::Exported(export.write(exported, site.progress)?))
    }
}

impl LevelTask {
    pub(super) async fn run(self, level: TaskLevel, site: TaskSite<'_>) -> Result<Finding> {
        match self {
            Self::Check => level.check(site),
            Self::Budget => level.budget(site).await,
            Self::Reach(start) => level.reach(start, site).await,
            Self::Export(export) => level.export(&export, site),
        }
    }
}
