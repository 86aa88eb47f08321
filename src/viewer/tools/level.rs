//! The tools whose work holds for one build of one level: checks, surveys and the comparison with an older build.

use std::mem::discriminant;
use std::sync::Arc;

use anyhow::Result;

use crate::analysis::diff::Diff;
use crate::overlay::legend;
use crate::play::Setup;
use crate::scene::{State, World};
use crate::support::job::Job;
use crate::support::keyed::ByAddress;
use crate::support::progress::Progress;
use crate::view::annotations::{Drawing, Mark};
use crate::viewer::findings::revising::Unchanged;
use crate::viewer::findings::{CheckTool, Findings};
use crate::viewer::notices::Notices;
use crate::viewer::request::Baseline;
use crate::viewer::task::{BaselineTask, Finding, LevelTask, OlderBuild, Task, TaskLevel};

/// The tools of one world and its revisions. Each load gets a new value, and dropping the old one cancels its jobs.
#[derive(Default)]
pub struct LevelTools {
    pub found: Findings,
    pub comparison: Option<Comparison>,
    /// The tool whose list the Check tab shows, which is the last that the user ran or chose.
    pub listed: Option<CheckTool>,
    ui: egui::Context,
    surveys: Vec<RunningSurvey>,
    loading_older: Option<Job<Result<OlderBuild>>>,
    comparing: Option<Job<Result<Differences>>>,
}

struct RunningSurvey {
    task: LevelTask,
    job: Job<Result<Finding>>,
}

pub struct Comparison {
    pub label: String,
    pub old: Arc<World>,
    /// The result of the comparison, or `None` until the open world has been compared.
    pub differences: Option<Differences>,
}

pub struct Differences {
    pub diff: Diff,
    pub drawing: ByAddress<Drawing>,
}

impl LevelTools {
    pub fn new(ui: &egui::Context) -> Self {
        Self { ui: ui.clone(), ..Self::default() }
    }

    /// Makes the tools for a new build of the same level, which is checked and compared if the previous build was.
    /// The other surveys take too long to repeat unasked.
    pub fn for_new_build(previous: Self, level: TaskLevel) -> Self {
        let mut tools =
            Self { comparison: previous.comparison, loading_older: previous.loading_older, ..Self::new(&previous.ui) };
        tools.compare(&level.world);
        if previous.found.wants_report {
            tools.survey(level, LevelTask::Check);
        }
        tools.listed = previous.listed.filter(|&tool| tool != CheckTool::Budget).or(tools.listed);
        tools
    }

    /// Drops the answers and the jobs that may be wrong in a revision of the world.
    pub fn follow_revision(&mut self, worlds @ [old, new]: [&World; 2], states: [&State; 2]) {
        let unchanged = Unchanged::between(worlds, states);
        self.found.follow_revision(worlds, unchanged);
        // A job's answer would name things by the ids that they had when it began.
        let keeps_ids = new.numbers_things_like(old);
        self.surveys.retain(|survey| match survey.task {
            LevelTask::Check => false,
            LevelTask::Budget => keeps_ids && unchanged.sights,
            LevelTask::Reach { .. } => keeps_ids && unchanged.obstacles,
            LevelTask::Export(_) => true,
        });
        self.comparing = None;
        if let Some(comparison) = self.comparison.as_mut().filter(|_| !keeps_ids || old.quads.len() != new.quads.len())
        {
            comparison.differences = None;
        }
    }

    /// Checks and compares the edited level, if the user has asked for that before.
    pub fn repeat_for_edits(&mut self, level: TaskLevel) {
        self.compare(&level.world);
        if self.found.wants_report {
            let listed = self.listed;
            self.found.drop_report();
            self.survey(level, LevelTask::Check);
            self.listed = listed;
        }
    }

    /// The progress of one of the running jobs, if there are any.
    pub fn progress(&self) -> Option<&Progress> {
        let survey = self.surveys.first().map(|survey| survey.job.progress());
        survey.or(self.loading_older.as_ref().map(Job::progress)).or(self.comparing.as_ref().map(Job::progress))
    }

    pub fn is_checking(&self) -> bool {
        self.surveys.iter().any(|survey| survey.task == LevelTask::Check)
    }

    pub fn is_comparing(&self) -> bool {
        self.comparing.is_some() || self.loading_older.is_some()
    }

    pub fn drawings(&self, setup: &Setup) -> impl Iterator<Item = &ByAddress<Drawing>> + use<'_> {
        let differences = self.comparison.iter().flat_map(|comparison| &comparison.differences);
        self.found.drawings(setup).chain(differences.map(|differences| &differences.drawing))
    }

    pub fn survey(&mut self, level: TaskLevel, task: LevelTask) {
        self.found.wants_report |= task == LevelTask::Check;
        match task {
            LevelTask::Check => self.listed = Some(CheckTool::Problems),
            LevelTask::Budget => self.listed = Some(CheckTool::Budget),
            LevelTask::Reach { .. } | LevelTask::Export(_) => {}
        }
        // An earlier survey of the same kind could end later, and replace this one's answer.
        self.surveys.retain(|survey| discriminant(&survey.task) != discriminant(&task));
        self.surveys.push(RunningSurvey { task: task.clone(), job: Task::OnLevel(level, task).start(&self.ui) });
    }

    pub fn begin_comparison(&mut self, level: TaskLevel, baseline: Baseline) {
        self.listed = Some(CheckTool::Differences);
        match baseline {
            Baseline::Current => {
                self.loading_older = None;
                self.comparison = Some(Comparison::with("the level as it was".into(), level.world.clone()));
                self.compare(&level.world);
            }
            Baseline::Path(path) => {
                let task = BaselineTask { path, name: level.name, options: level.options };
                self.loading_older = Some(Task::LoadBaseline(task).start(&self.ui));
            }
        }
    }

    /// Compares the open world with the older one, if there is one.
    pub fn compare(&mut self, world: &Arc<World>) {
        let Some(comparison) = &mut self.comparison else { return };
        comparison.differences = None;
        let old = comparison.old.clone();
        let new = world.clone();
        let task = Task::Compare { old: old.clone(), new: new.clone() };
        self.comparing = Some(task.start_then(&self.ui, move |diff, _| Ok(Differences::new(diff, &old, &new))));
    }

    pub fn end_comparison(&mut self) {
        self.listed = self.listed.filter(|&tool| tool != CheckTool::Differences).or(Some(CheckTool::Problems));
        self.comparison = None;
        self.comparing = None;
        self.loading_older = None;
    }

    pub fn cancel(&mut self) {
        self.surveys.clear();
        self.comparing = None;
        self.loading_older = None;
    }

    /// Collects the results of the jobs that have finished.
    pub fn poll(&mut self, world: &Arc<World>, notices: &mut Notices) {
        for survey in self.surveys.extract_if(.., |survey| survey.job.is_finished()) {
            if let Some(finding) = notices.accept(survey.job.into_result()) {
                self.found.add(finding, world);
            }
        }
        if let Some(result) = Job::take_finished(&mut self.loading_older)
            && let Some(older) = notices.accept(result)
        {
            self.comparison = Some(Comparison::with(older.label, older.world));
            self.compare(world);
        }
        if let Some(result) = Job::take_finished(&mut self.comparing)
            && let Some(comparison) = &mut self.comparison
        {
            comparison.differences = notices.accept(result);
        }
    }
}

impl Comparison {
    fn with(label: String, old: Arc<World>) -> Self {
        Self { label, old, differences: None }
    }
}

impl Differences {
    fn new(diff: Diff, old: &World, new: &World) -> Self {
        let mut drawing = Drawing::default();
        drawing.add(legend::ADDED, diff.added.iter().map(|&id| Mark::Patch(new[id].corners)));
        drawing.add(legend::REMOVED, diff.removed.iter().map(|&id| Mark::Patch(old[id].corners)));
        drawing.add(legend::CHANGED, diff.changed.iter().map(|change| Mark::Patch(new[change.new].corners)));
        Self { diff, drawing: drawing.into() }
    }
}
