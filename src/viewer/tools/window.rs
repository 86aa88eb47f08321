//! The tools whose work goes on when another level is opened: exports, verification and previews.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;

use crate::export::Export;
use crate::import::{Catalog, Source};
use crate::support::job::Job;
use crate::support::progress::Progress;
use crate::support::text::counted;
use crate::verify::VerifyReport;
use crate::viewer::notices::{NoticeLevel, Notices};
use crate::viewer::task::{Finding, LevelTask, Preview, Task, TaskLevel, Verification};

#[derive(Default)]
pub struct WindowTools {
    /// The report on the game that is listed, whichever of its levels is open.
    pub verification: Option<VerifyReport>,
    pub previews: HashMap<Source, Preview>,
    ui: egui::Context,
    verifying: Option<Job<Result<Verification>>>,
    exports: Vec<Job<Result<Finding>>>,
    previewing: Option<Job<Result<Vec<Preview>>>>,
}

impl WindowTools {
    pub fn new(ui: &egui::Context) -> Self {
        Self { ui: ui.clone(), ..Self::default() }
    }

    /// The progress of a job that the user has asked for, if any is running.
    pub fn progress(&self) -> Option<&Progress> {
        self.exports.first().map(Job::progress).or(self.verifying.as_ref().map(Job::progress))
    }

    pub fn is_exporting(&self) -> bool {
        !self.exports.is_empty()
    }

    pub fn is_previewing(&self) -> bool {
        self.previewing.is_some()
    }

    pub fn export(&mut self, level: TaskLevel, export: Export) {
        self.exports.push(Task::OnLevel(level, LevelTask::Export(export)).start(&self.ui));
    }

    pub fn verify(&mut self, paths: Vec<PathBuf>) {
        self.verification = None;
        self.verifying = Some(Task::Verify(paths).start(&self.ui));
    }

    /// Drops the report and cancels a running verification, for when files that it does not cover are opened.
    pub fn discard_verification(&mut self) {
        self.verification = None;
        self.verifying = None;
    }

    pub fn preview(&mut self, sources: Vec<Source>) {
        // The previews are blank until they arrive, so that the panel does not ask again if the job fails.
        for source in &sources {
            self.previews.insert(source.clone(), Preview::blank(source.clone()));
        }
        self.previewing = Some(Task::Preview(sources).start(&self.ui));
    }

    pub fn cancel(&mut self) {
        self.exports.clear();
        self.verifying = None;
    }

    /// Waits for the exports to stop. One that the end of the program cut off would leave half-written files behind.
    pub fn stop_exports(&mut self) {
        for job in self.exports.drain(..) {
            job.stop();
        }
    }

    /// Collects the results of the jobs that have finished. A report on another game than the listed one is dropped.
    pub fn poll(&mut self, catalog: &Catalog, notices: &mut Notices) {
        for job in self.exports.extract_if(.., |job| job.is_finished()) {
            if let Some(Finding::Exported(files)) = notices.accept(job.into_result()) {
                let first = files.first().map(|path| path.display().to_string()).unwrap_or_default();
                notices.post(NoticeLevel::Info, format!("Exported {}: {first}", counted(files.len(), "file")));
            }
        }
        if let Some(result) = Job::take_finished(&mut self.verifying)
            && let Some(Verification { paths, report }) = notices.accept(result)
            && paths == catalog.paths
        {
            notices.post(if report.has_failed() { NoticeLevel::Warning } else { NoticeLevel::Info }, report.verdict());
            self.verification = Some(report);
        }
        if let Some(result) = Job::take_finished(&mut self.previewing) {
            for preview in notices.accept(result).unwrap_or_default() {
                self.previews.insert(preview.source.clone(), preview);
            }
        }
    }
}
