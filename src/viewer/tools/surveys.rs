//! Keeps Check, the budget and reach current in the background, once they have been asked for.

use std::sync::Arc;

use anyhow::Result;

use crate::play::Setup;
use crate::scene::World;
use crate::support::job::Job;
use crate::support::progress::Progress;
use crate::viewer::findings::{Findings, SurveyKind};
use crate::viewer::notices::Notices;
use crate::viewer::task::{Finding, LevelTask, PackedMemory, SoFar, Task, TaskLevel};

#[derive(Default)]
pub struct Surveys {
    /// At most one of each kind.
    wanted: Vec<Survey>,
    reach_memory: Option<Arc<PackedMemory>>,
}

struct Survey {
    kind: SurveyKind,
    task: LevelTask,
    /// The setup for which it was last started, unless the world has changed since. One that failed or was cancelled
    /// is not started again for the same.
    tried: Option<Setup>,
    run: Option<SurveyRun>,
}

struct SurveyRun {
    job: Job<Result<Finding>>,
    so_far: SoFar<Finding>,
}

impl Surveys {
    /// What has been asked for, of one kind.
    pub fn task(&self, kind: SurveyKind) -> Option<&LevelTask> {
        self.wanted.iter().find(|survey| survey.kind == kind).map(|survey| &survey.task)
    }

    /// Whether a survey is running, or will start by itself.
    pub fn is_under_way(&self, kind: SurveyKind, setup: &Setup) -> bool {
        let mut of_that_kind = self.wanted.iter().filter(|survey| survey.kind == kind);
        of_that_kind.any(|survey| survey.run.is_some() || survey.tried.as_ref() != Some(setup))
    }

    pub fn is_empty(&self) -> bool {
        self.wanted.is_empty()
    }

    /// Whether some survey has yet to be started for a setup.
    pub fn are_behind(&self, setup: &Setup) -> bool {
        self.wanted.iter().any(|survey| survey.tried.as_ref() != Some(setup))
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.wanted.iter().find_map(|survey| Some(survey.run.as_ref()?.job.progress()))
    }

    /// Starts a survey in place of any other of its kind.
    pub fn ask_for(&mut self, kind: SurveyKind, task: LevelTask, level: TaskLevel, ui: &egui::Context) {
        self.wanted.retain(|survey| survey.kind != kind);
        let mut survey = Survey { kind, task, tried: None, run: None };
        survey.start(level, self.reach_memory.as_ref(), ui);
        self.wanted.push(survey);
    }

    /// Starts each survey whose answer does not hold for the level as it stands.
    pub fn catch_up(&mut self, level: &TaskLevel, found: &mut Findings, ui: &egui::Context) {
        for survey in self.wanted.iter_mut().filter(|survey| survey.tried.as_ref() != Some(&level.setup)) {
            found.drop_unfinished(survey.kind);
            if found.holds(survey.kind, &level.setup) {
                survey.tried = Some(level.setup.clone());
                survey.run = None;
            } else {
                survey.start(level.clone(), self.reach_memory.as_ref(), ui);
            }
        }
    }

    /// Stops the surveys that a change of the world has made wrong, so that [`Self::catch_up`] looks at them again.
    pub fn void(&mut self, is_void: impl Fn(SurveyKind) -> bool, found: &mut Findings) {
        for survey in self.wanted.iter_mut().filter(|survey| is_void(survey.kind)) {
            found.drop_unfinished(survey.kind);
            survey.tried = None;
            survey.run = None;
        }
    }

    /// Stops the surveys that are running, and those that are about to start for a setup.
    pub fn cancel(&mut self, setup: &Setup, found: &mut Findings) {
        for survey in &mut self.wanted {
            found.drop_unfinished(survey.kind);
            survey.tried = Some(setup.clone());
            survey.run = None;
        }
    }

    /// No longer keeps an answer current.
    pub fn give_up(&mut self, kind: SurveyKind, found: &mut Findings) {
        self.wanted.retain(|survey| survey.kind != kind);
        self.reach_memory.take_if(|_| kind == SurveyKind::Reach);
        found.begin_afresh(kind);
    }

    /// Collects what the surveys have found since the last call.
    pub fn poll(&mut self, world: &World, found: &mut Findings, notices: &mut Notices) {
        for survey in &mut self.wanted {
            let finding = match survey.run.take_if(|run| run.job.is_finished()) {
                Some(run) => {
                    let finding = notices.accept(run.job.into_result());
                    if finding.is_none() {
                        found.drop_unfinished(survey.kind);
                    }
                    finding
                }
                None => survey.run.as_ref().and_then(|run| run.so_far.take()),
            };
            if let Some(Finding::Reach(_, Some(memory))) = &finding {
                self.reach_memory = Some(memory.clone());
            }
            if let Some(finding) = finding {
                found.add(finding, world);
            }
        }
    }
}

impl Survey {
    fn start(&mut self, mut level: TaskLevel, reach_memory: Option<&Arc<PackedMemory>>, ui: &egui::Context) {
        level.reach_memory = reach_memory.filter(|_| self.kind == SurveyKind::Reach).cloned();
        self.tried = Some(level.setup.clone());
        let (job, so_far) = Task::OnLevel(level, self.task.clone()).start_showing(ui);
        self.run = Some(SurveyRun { job, so_far });
    }
}
