//! The tools whose work goes on when another level is opened: exports, mods, films, verification and previews.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::film::{FilmJob, FilmOrder};
use super::mod_order::ModOrder;
use crate::export::{Export, SavedMod};
use crate::film::SavedFilm;
use crate::import::{Catalog, Source};
use crate::render::Gpu;
use crate::support::job::Job;
use crate::support::progress::{Cancelled, Progress};
use crate::support::text::counted;
use crate::verify::VerifyReport;
use crate::viewer::notices::{NoticeLevel, Notices};
use crate::viewer::task::{Finding, LevelTask, ModTask, Preview, Task, TaskLevel, Verification};

#[derive(Default)]
pub struct WindowTools {
    /// The report on the game that is listed, whichever of its levels is open.
    pub verification: Option<VerifyReport>,
    pub previews: HashMap<Source, Preview>,
    ui: egui::Context,
    verifying: Option<Job<Result<Verification>>>,
    exports: Vec<Job<Result<Finding>>>,
    saving_mod: Option<(ModOrder, Job<Result<SavedMod>>)>,
    filming: Option<FilmJob>,
    previewing: Option<Job<Result<Vec<Preview>>>>,
}

impl WindowTools {
    pub fn new(ui: &egui::Context) -> Self {
        Self { ui: ui.clone(), ..Self::default() }
    }

    /// The progress of a job that the user has asked for, if any is running.
    pub fn progress(&self) -> Option<&Progress> {
        let writing =
            self.exports.first().map(Job::progress).or(self.saving_mod.as_ref().map(|(_, job)| job.progress()));
        let jobs = writing.or(self.verifying.as_ref().map(Job::progress));
        jobs.or(self.filming.as_ref().map(FilmJob::progress))
    }

    /// Whether files are being written, by an export, a mod or a film.
    pub fn is_exporting(&self) -> bool {
        !self.exports.is_empty() || self.saving_mod.is_some() || self.is_filming()
    }

    pub fn is_filming(&self) -> bool {
        self.filming.is_some()
    }

    pub fn is_verifying(&self) -> bool {
        self.verifying.is_some()
    }

    pub fn is_previewing(&self) -> bool {
        self.previewing.is_some()
    }

    pub fn export(&mut self, level: TaskLevel, export: Export) {
        self.exports.push(Task::OnLevel(level, LevelTask::Export(export)).start(&self.ui));
    }

    pub fn save_mod(&mut self, order: ModOrder, task: ModTask) -> Result<()> {
        ensure!(self.saving_mod.is_none(), "another mod is still being saved");
        self.saving_mod = Some((order, Task::SaveMod(task).start(&self.ui)));
        Ok(())
    }

    pub fn take_saved_mod(&mut self) -> Option<(ModOrder, Result<SavedMod>)> {
        self.saving_mod.take_if(|(_, job)| job.is_finished()).map(|(order, job)| (order, job.into_result()))
    }

    pub fn film(&mut self, order: FilmOrder, gpu: &Gpu, notices: &mut Notices) -> Result<()> {
        ensure!(!self.is_filming(), "another film is still being made");
        for warning in order.film.path.warnings_for(&order.film.world) {
            notices.post(NoticeLevel::Warning, warning);
        }
        self.filming = Some(FilmJob::start(order, gpu, &self.ui)?);
        Ok(())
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

    /// Cancels the job whose progress is shown.
    pub fn cancel(&mut self) {
        if !self.exports.is_empty() {
            self.exports.remove(0);
        } else if self.saving_mod.is_some() {
            self.saving_mod = None;
        } else if self.verifying.is_some() {
            self.verifying = None;
        } else if let Some(film) = &self.filming {
            // The film is kept until it has removed its files, so that closing the window waits for that.
            film.progress().cancel();
        }
    }

    /// Waits for the exports to stop. One that the end of the program cut off would leave half-written files behind.
    pub fn stop_exports(&mut self) {
        for job in self.exports.drain(..) {
            job.stop();
        }
        if let Some((_, job)) = self.saving_mod.take() {
            job.stop();
        }
        if let Some(film) = self.filming.take() {
            film.stop();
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
        if let Some(result) = FilmJob::take_finished(&mut self.filming, &self.ui)
            && !result.as_ref().is_err_and(anyhow::Error::is::<Cancelled>)
            && let Some(SavedFilm { path, warnings }) = notices.accept(result)
        {
            notices.post_warnings(&warnings);
            notices.post(NoticeLevel::Info, format!("Saved the film: {}", path.display()));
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
