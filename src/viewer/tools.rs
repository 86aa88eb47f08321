//! The builder's tools, each a background job with a result that the panels show.

use std::collections::HashMap;
use std::mem::discriminant;
use std::path::PathBuf;
use std::sync::Arc;

use super::findings::{Answer, Findings};
use super::job::Job;
use super::notices::{NoticeLevel, Notices};
use super::platform::{self, Reading};
use super::request::{Baseline, WorkRequest};
use super::task::{Finding, Origin, Preview, Task};
use crate::analysis::diff::Diff;
use crate::import::{Catalog, Source};
use crate::overlay::drawing::{Drawing, Mark};
use crate::overlay::legend;
use crate::play::Setup;
use crate::scene::World;
use crate::support::keyed::ByAddress;
use crate::support::progress::Progress;
use crate::support::text::counted;
use crate::verify;

#[derive(Default)]
pub struct Tools {
    pub found: Findings,
    pub comparison: Option<Comparison>,
    /// Of the game that is listed, whichever of its levels is open.
    pub verification: Option<verify::VerifyReport>,
    pub previews: HashMap<Source, Preview>,
    ui: egui::Context,
    /// Of the open world. They end with it.
    surveys: Vec<RunningTask>,
    comparing: Option<Job<Differences>>,
    /// These outlive a reload.
    loading_older: Option<Job<Comparison>>,
    verifying: Option<Job<verify::VerifyReport>>,
    exports: Vec<RunningTask>,
    previewing: Option<Job<Vec<Preview>>>,
}

struct RunningTask {
    task: Task,
    setup: Setup,
    job: Option<Job<Finding>>,
}

pub struct Comparison {
    pub label: String,
    pub old: Arc<World>,
    /// `None` until the open world has been compared.
    pub differences: Option<Differences>,
}

pub struct Differences {
    pub diff: Diff,
    pub drawing: ByAddress<Drawing>,
}

impl Tools {
    pub fn new(ui: &egui::Context) -> Self {
        Self { ui: ui.clone(), ..Self::default() }
    }

    pub fn running(&self) -> Option<&Progress> {
        let runs = self.surveys.iter().chain(&self.exports).map(|run| Job::progress_of(&run.job));
        let others = [
            Job::progress_of(&self.loading_older),
            Job::progress_of(&self.comparing),
            Job::progress_of(&self.verifying),
        ];
        runs.chain(others).flatten().next()
    }

    pub fn is_checking(&self) -> bool {
        self.surveys.iter().any(|run| run.task == Task::Check)
    }

    pub fn is_comparing(&self) -> bool {
        self.comparing.is_some() || self.loading_older.is_some()
    }

    pub fn is_exporting(&self) -> bool {
        !self.exports.is_empty()
    }

    pub fn is_previewing(&self) -> bool {
        self.previewing.is_some()
    }

    pub fn drawings(&self, setup: &Setup) -> impl Iterator<Item = &ByAddress<Drawing>> + use<'_> {
        let differences = self.comparison.iter().flat_map(|comparison| &comparison.differences);
        self.found.drawings(setup).chain(differences.map(|differences| &differences.drawing))
    }

    pub fn apply(&mut self, request: WorkRequest, world: &Arc<World>, origin: Origin) {
        match request {
            WorkRequest::Run(task) => self.run(task, world, origin),
            WorkRequest::Cancel => self.cancel(),
            WorkRequest::MarkProblem(index) => self.found.mark(Some(index)),
            WorkRequest::ShowHeatMap(is_shown) => self.found.show_heat_map(world, is_shown),
            WorkRequest::ShowReach(is_shown) => self.found.show_reach(is_shown),
            WorkRequest::Compare(Baseline::Current) => {
                self.loading_older = None;
                self.comparison = Some(Comparison::with("the level as it was".into(), world.clone()));
                self.compare(world);
            }
            WorkRequest::Compare(Baseline::Path(path)) => {
                let Origin { name, options, .. } = origin;
                let reading = Reading::Counterpart(path.clone(), name.clone(), options.clone());
                self.loading_older = Some(platform::read(&self.ui, reading, move |progress| {
                    let catalog = Catalog::open(&[path], &options.data)?;
                    let source = catalog.counterpart(&name)?;
                    Ok(Comparison::with(source.label(), source.load(&options, progress)?.world.into()))
                }));
            }
            WorkRequest::CompareAgain => self.compare(world),
            WorkRequest::EndComparison => self.end_comparison(),
            WorkRequest::Preview(sources) => {
                // Blank until they come, so that a job that fails is not asked for again.
                self.previews.extend(sources.iter().map(|source| {
                    (source.clone(), Preview { source: source.clone(), size: [0; 2], rgba: Vec::new() })
                }));
                self.previewing = Some(platform::preview(&self.ui, sources));
            }
        }
    }

    fn run(&mut self, task: Task, world: &Arc<World>, origin: Origin) {
        self.found.wants_report |= task == Task::Check;
        // An earlier survey of the same kind could end later, and replace this one's answer.
        self.surveys.retain(|run| discriminant(&run.task) != discriminant(&task));
        let runs = if matches!(task, Task::Export(_)) { &mut self.exports } else { &mut self.surveys };
        let setup = origin.setup.clone();
        runs.push(RunningTask { job: Some(platform::survey(&self.ui, world, origin, task.clone())), task, setup });
    }

    pub fn cancel(&mut self) {
        self.surveys.clear();
        self.exports.clear();
        self.comparing = None;
        self.loading_older = None;
        self.verifying = None;
    }

    pub fn verify(&mut self, paths: Vec<PathBuf>) {
        self.verification = None;
        self.verifying = Some(platform::verify(&self.ui, paths));
    }

    pub fn forget_game(&mut self) {
        self.verification = None;
        self.verifying = None;
    }

    /// It needs no level to be open, since it is most wanted when none opens.
    pub fn poll_verification(&mut self, notices: &mut Notices) {
        if let Some(report) = Job::finish(&mut self.verifying).and_then(|result| notices.accept(result)) {
            notices.post(if report.has_failed() { NoticeLevel::Warning } else { NoticeLevel::Info }, report.verdict());
            self.verification = Some(report);
        }
    }

    fn compare(&mut self, world: &Arc<World>) {
        let Some(comparison) = &mut self.comparison else { return };
        comparison.differences = None;
        let old = comparison.old.clone();
        let new = world.clone();
        self.comparing = Some(platform::read(&self.ui, Reading::Nothing, move |progress| {
            progress.begin("comparing", 0);
            Ok(Differences::between(&old, &new))
        }));
    }

    fn end_comparison(&mut self) {
        self.comparison = None;
        self.comparing = None;
        self.loading_older = None;
    }

    /// An export that the program's end cut off would leave its half-written files behind.
    pub fn stop(&mut self) {
        for job in self.exports.drain(..).filter_map(|run| run.job) {
            job.stop();
        }
    }

    /// Drops all that was found out about the level before.
    pub fn forget(&mut self) {
        self.found = Findings::default();
        self.surveys.clear();
        self.end_comparison();
    }

    /// Checks and compares a new build of the same level. The other surveys take too long to repeat unasked.
    pub fn refresh(&mut self, world: &Arc<World>, origin: Origin) {
        self.surveys.clear();
        if std::mem::take(&mut self.found).wants_report {
            self.run(Task::Check, world, origin);
        }
        self.compare(world);
    }

    /// Takes in what has finished.
    pub fn poll(&mut self, world: &Arc<World>, notices: &mut Notices) {
        let runs = self.surveys.iter_mut().chain(&mut self.exports);
        let finished: Vec<_> = runs.filter_map(|run| Some((Job::finish(&mut run.job)?, run.setup.clone()))).collect();
        self.surveys.retain(|run| run.job.is_some());
        self.exports.retain(|run| run.job.is_some());
        for (result, setup) in finished {
            match notices.accept(result) {
                Some(Finding::Problems(value)) => {
                    self.found.report = Some(Answer { value, setup });
                    self.found.mark(None);
                }
                Some(Finding::Budget(value)) => {
                    self.found.budget = Some(Answer { value, setup });
                    self.found.show_heat_map(world, true);
                }
                Some(Finding::Reach(value)) => {
                    self.found.reach = Some(Answer { value, setup });
                    self.found.show_reach(true);
                }
                Some(Finding::Exported(files)) => {
                    let first = files.first().map(|path| path.display().to_string()).unwrap_or_default();
                    notices.post(NoticeLevel::Info, format!("Exported {}: {first}", counted(files.len(), "file")));
                }
                None => {}
            }
        }
        if let Some(comparison) = Job::finish(&mut self.loading_older).and_then(|result| notices.accept(result)) {
            self.comparison = Some(comparison);
            self.compare(world);
        }
        if let Some((result, comparison)) = Job::finish(&mut self.comparing).zip(self.comparison.as_mut()) {
            comparison.differences = notices.accept(result);
        }
        let previews = Job::finish(&mut self.previewing).and_then(|result| notices.accept(result));
        self.previews.extend(previews.into_iter().flatten().map(|preview| (preview.source.clone(), preview)));
    }
}

impl Comparison {
    fn with(label: String, old: Arc<World>) -> Self {
        Self { label, old, differences: None }
    }
}

impl Differences {
    fn between(old: &World, new: &World) -> Self {
        let diff = Diff::between(old, new);
        let mut drawing = Drawing::default();
        drawing.add(legend::ADDED, diff.added.iter().map(|&id| Mark::Patch(new[id].corners)));
        drawing.add(legend::REMOVED, diff.removed.iter().map(|&id| Mark::Patch(old[id].corners)));
        drawing.add(legend::CHANGED, diff.changed.iter().map(|change| Mark::Patch(new[change.new].corners)));
        Self { diff, drawing: drawing.into() }
    }
}
