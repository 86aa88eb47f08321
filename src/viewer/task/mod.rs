//! Every long job of the window, as plain data with one [`Task::run`].
//!
//! A desktop moves a task to a thread, and a browser serialises it and posts it to a worker. Nothing else differs.

mod adapters;
mod edits;
mod level;
mod load;
mod preview;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

pub use self::edits::ModTask;
pub use self::level::{Answer, Budget, Finding, LevelTask, PackedMemory, ReachStart, TaskLevel};
pub use self::load::{BaselineTask, FoundLevel, LoadOutput, LoadTarget, LoadTask, OlderBuild};
pub use self::preview::Preview;
use super::platform;
use crate::analysis::diff::Diff;
use crate::edit::file::EditsFile;
use crate::export::SavedMod;
use crate::import::Source;
use crate::scene::World;
use crate::support::crew::Crew;
use crate::support::job::Job;
use crate::support::progress::Progress;
use crate::verify::{self, VerifyReport};
use crate::view::path::CameraPath;

#[derive(Serialize, Deserialize)]
pub enum Task {
    Load(LoadTask),
    LoadBaseline(BaselineTask),
    Compare { old: Arc<World>, new: Arc<World> },
    OnLevel(TaskLevel, LevelTask),
    Verify(Vec<PathBuf>),
    Preview(Vec<Source>),
    ReadPath(PathBuf),
    ReadEdits { file: PathBuf, is_optional: bool },
    SaveMod(ModTask),
}

/// Each kind of [`Task`] gives the output of the same name.
#[derive(Serialize, Deserialize)]
pub enum TaskOutput {
    Load(LoadOutput),
    LoadBaseline(OlderBuild),
    Compare(Diff),
    OnLevel(Finding),
    Verify(Verification),
    Preview(Vec<Preview>),
    ReadPath(#[serde(with = "adapters::camera_path")] CameraPath),
    ReadEdits(Option<EditsFile>),
    SaveMod(SavedMod),
}

#[derive(Serialize, Deserialize)]
pub struct Verification {
    /// The paths that were verified.
    pub paths: Vec<PathBuf>,
    #[serde(with = "adapters::json")]
    pub report: VerifyReport,
}

/// What a task is given where it runs.
#[derive(Clone, Copy)]
pub struct TaskSite<'a> {
    pub progress: &'a Progress,
    pub crew: &'a Crew,
    /// It takes what a long task has found so far.
    pub show: &'a dyn Fn(TaskOutput),
}

impl Task {
    /// It waits only for the crew, so without helpers it ends when it is first polled.
    pub async fn run(self, site: TaskSite<'_>) -> Result<TaskOutput> {
        let progress = site.progress;
        Ok(match self {
            Self::Load(task) => TaskOutput::Load(task.run(progress)?),
            Self::LoadBaseline(task) => TaskOutput::LoadBaseline(task.run(progress)?),
            Self::Compare { old, new } => {
                progress.begin("comparing", 0);
                TaskOutput::Compare(Diff::between(&old, &new))
            }
            Self::OnLevel(level, task) => TaskOutput::OnLevel(task.run(level, site).await?),
            Self::Verify(paths) => TaskOutput::Verify(Verification { report: verify::run(&paths, progress)?, paths }),
            Self::Preview(sources) => TaskOutput::Preview(sources.into_iter().map(Preview::of).collect()),
            Self::ReadPath(file) => TaskOutput::ReadPath(CameraPath::read(&file)?),
            Self::ReadEdits { file, is_optional } => TaskOutput::ReadEdits(edits::read(&file, is_optional)?),
            Self::SaveMod(ModTask { save, source, options }) => {
                TaskOutput::SaveMod(save.write(&source, &options, progress)?)
            }
        })
    }

    /// Starts the task in the background. The window is woken when it has finished.
    pub fn start<T: FromOutput + Send + 'static>(self, ui: &egui::Context) -> Job<Result<T>> {
        self.start_then(ui, async |output, _| Ok(output))
    }

    /// Like [`Self::start`], with a place where the task leaves what it has found so far.
    pub fn start_showing<T: FromOutput + Send + 'static>(self, ui: &egui::Context) -> (Job<Result<T>>, SoFar<T>) {
        let so_far = SoFar(Arc::default());
        let latest = SoFar(so_far.0.clone());
        let show = move |output| _ = latest.replace(T::from_output(output).ok());
        (platform::start_task(ui, self, show, async |output, _| T::from_output(output)), so_far)
    }

    /// Like [`Self::start`], with a last step that cannot be posted to a worker, such as an upload to the GPU. That
    /// step runs on the task's thread on a desktop, and on the page's thread in a browser.
    pub fn start_then<Output: FromOutput, T: Send + 'static>(
        self,
        ui: &egui::Context,
        finish: impl AsyncFnOnce(Output, &Progress) -> Result<T> + Send + 'static,
    ) -> Job<Result<T>> {
        platform::start_task(ui, self, drop, async |output, progress| {
            finish(Output::from_output(output)?, progress).await
        })
    }
}

/// The latest of a running task's results so far.
pub struct SoFar<T>(Arc<Mutex<Option<T>>>);

impl<T> SoFar<T> {
    pub fn take(&self) -> Option<T> {
        self.replace(None)
    }

    fn replace(&self, newer: Option<T>) -> Option<T> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), newer)
    }
}

/// The content of one variant of [`TaskOutput`].
pub trait FromOutput: Sized {
    fn from_output(output: TaskOutput) -> Result<Self>;
}

macro_rules! from_output {
    ($($variant:ident($content:ty)),+) => {$(
        impl FromOutput for $content {
            fn from_output(output: TaskOutput) -> Result<Self> {
                let TaskOutput::$variant(content) = output else { bail!("a task gave the wrong kind of result") };
                Ok(content)
            }
        }
    )+};
}

from_output!(
    Load(LoadOutput),
    LoadBaseline(OlderBuild),
    Compare(Diff),
    OnLevel(Finding),
    Verify(Verification),
    Preview(Vec<Preview>),
    ReadPath(CameraPath),
    ReadEdits(Option<EditsFile>),
    SaveMod(SavedMod)
);
