//! The tools whose work holds for one build of one level: checks, surveys and the comparison with an older build.

use std::sync::Arc;

use anyhow::Result;
use web_time::{Duration, Instant};

use super::surveys::Surveys;
use crate::analysis::diff::Diff;
use crate::overlay::legend;
use crate::play::Setup;
use crate::scene::{State, World};
use crate::support::job::Job;
use crate::support::keyed::ByAddress;
use crate::support::progress::Progress;
use crate::view::annotations::{Drawing, Mark};
use crate::viewer::findings::revising::Unchanged;
use crate::viewer::findings::{CheckTool, Findings, SurveyKind};
use crate::viewer::notices::Notices;
use crate::viewer::request::Baseline;
use crate::viewer::task::{BaselineTask, LevelTask, OlderBuild, Task, TaskLevel};

/// Each key that is typed is an edit, and a walk sets off one thing after another. The surveys, which copy the whole
/// level in a browser, wait for a pause this long.
pub const PAUSE: Duration = Duration::from_millis(700);

/// The tools of one world and its revisions. Each load gets a new value, which takes over what has been asked for.
#[derive(Default)]
pub struct LevelTools {
    pub found: Findings,
    pub comparison: Option<Comparison>,
    /// The tool whose list the Check tab shows, which is the last that the user ran or chose.
    pub listed: Option<CheckTool>,
    pub surveys: Surveys,
    /// When to look at the level again, after it has changed.
    pub due: Option<Instant>,
    /// Whether there have been edits since it was last checked and compared.
    has_edits: bool,
    /// The setup in the last frame.
    setup: Option<Setup>,
    ui: egui::Context,
    loading_older: Option<Job<Result<OlderBuild>>>,
    comparing: Option<Job<Result<Differences>>>,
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

    /// Makes the tools for a new build of the same level, which repeat all that was asked of the previous build.
    pub fn for_new_build(previous: Self, level: TaskLevel) -> Self {
        let Self { found, comparison, listed, surveys, ui, loading_older, .. } = previous;
        let mut tools =
            Self { found: found.for_new_build(), comparison, listed, surveys, loading_older, ..Self::new(&ui) };
        tools.compare(&level.world);
        tools.surveys.void(|_| true, &mut tools.found);
        tools.surveys.catch_up(&level, &mut tools.found, &ui);
        tools
    }

    /// Drops the answers and the jobs that may be wrong in a revision of the world.
    pub fn follow_revision(&mut self, worlds @ [old, new]: [&World; 2], states: [&State; 2]) {
        let unchanged = Unchanged::between(worlds, states);
        self.found.follow_revision(worlds, unchanged);
        // A job's answer would name things by the ids that they had when it began.
        let keeps_ids = new.numbers_things_like(old);
        let is_void = |kind: SurveyKind| match kind {
            SurveyKind::Check => true,
            SurveyKind::Budget => !(keeps_ids && unchanged.obstacles),
            SurveyKind::Reach => !(keeps_ids && unchanged.ways),
        };
        self.surveys.void(is_void, &mut self.found);
        self.comparing = None;
        if let Some(comparison) = self.comparison.as_mut().filter(|_| !keeps_ids || old.quads.len() != new.quads.len())
        {
            comparison.differences = None;
        }
    }

    /// Notes that an edit is done, so that the level is looked at again after a pause.
    pub fn note_edit(&mut self, pause: Duration) {
        self.has_edits = true;
        self.due = Some(Instant::now() + pause);
    }

    /// Whether [`Self::catch_up`] should be called now. `setup` is only called if some answer depends on it.
    pub fn is_due(&mut self, setup: impl FnOnce() -> Setup) -> bool {
        let setup = (!self.surveys.is_empty()).then(setup);
        let is_behind = setup.as_ref().is_some_and(|setup| self.surveys.are_behind(setup));
        if is_behind && (self.setup != setup || self.due.is_none()) {
            self.due = self.due.max(Some(Instant::now() + PAUSE));
        }
        self.setup = setup;
        if let Some(wait) = self.due.and_then(|due| due.checked_duration_since(Instant::now())) {
            self.ui.request_repaint_after(wait);
            return false;
        }
        self.due.take().is_some()
    }

    /// Repeats what has been asked for, as far as its answer no longer holds.
    pub fn catch_up(&mut self, level: &TaskLevel) {
        if self.take_edits() {
            self.compare(&level.world);
        }
        self.surveys.catch_up(level, &mut self.found, &self.ui);
    }

    /// Drops the check and the differences if there have been edits since, and returns whether there have.
    fn take_edits(&mut self) -> bool {
        if self.has_edits {
            self.found.drop_answer(SurveyKind::Check);
            self.surveys.void(|kind| kind == SurveyKind::Check, &mut self.found);
            if let Some(comparison) = &mut self.comparison {
                comparison.differences = None;
            }
        }
        std::mem::take(&mut self.has_edits)
    }

    /// The progress of one of the running jobs, if there are any.
    pub fn progress(&self) -> Option<&Progress> {
        let loading = self.loading_older.as_ref().map(Job::progress);
        self.surveys.progress().or(loading).or(self.comparing.as_ref().map(Job::progress))
    }

    pub fn is_comparing(&self) -> bool {
        self.comparing.is_some() || self.loading_older.is_some()
    }

    pub fn drawings(&self, setup: &Setup) -> impl Iterator<Item = &ByAddress<Drawing>> + use<'_> {
        let differences = self.comparison.iter().flat_map(|comparison| &comparison.differences);
        self.found.drawings(setup).chain(differences.map(|differences| &differences.drawing))
    }

    pub fn survey(&mut self, level: TaskLevel, task: LevelTask) {
        let Some(kind) = SurveyKind::of(&task) else { return };
        match kind {
            SurveyKind::Check => self.listed = Some(CheckTool::Problems),
            SurveyKind::Budget => self.listed = Some(CheckTool::Budget),
            SurveyKind::Reach => {}
        }
        self.found.begin_afresh(kind);
        self.surveys.ask_for(kind, task, level, &self.ui);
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
        self.comparing = Some(task.start_then(&self.ui, async move |diff, _| Ok(Differences::new(diff, &old, &new))));
    }

    pub fn end_comparison(&mut self) {
        self.listed = self.listed.filter(|&tool| tool != CheckTool::Differences).or(Some(CheckTool::Problems));
        self.comparison = None;
        self.comparing = None;
        self.loading_older = None;
    }

    /// Stops what is running, and with it what waits for a pause, until the level or its setup next changes.
    pub fn cancel(&mut self, setup: &Setup) {
        self.take_edits();
        self.due = None;
        self.surveys.cancel(setup, &mut self.found);
        self.comparing = None;
        self.loading_older = None;
    }

    /// Collects the results of the jobs that have finished.
    pub fn poll(&mut self, world: &Arc<World>, notices: &mut Notices) {
        self.surveys.poll(world, &mut self.found, notices);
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
